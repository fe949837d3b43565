"""Soil for a MuJoCo model: `attach` it to a field, and call the coupling's `step` in place of `mj_step`."""

try:
    import mujoco as _mujoco  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('talus_soil.mujoco needs MuJoCo: pip install "talus-soil[mujoco]"') from error

from ._batch import Batch
from ._coupling import Coupling, State, attach
from ._scenery import add_terrain

__all__ = ["Batch", "Coupling", "State", "add_terrain", "attach"]

for _name in __all__:
    globals()[_name].__module__ = __name__
