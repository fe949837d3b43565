"""Soil for a MuJoCo model: `attach` it to a field, and call the coupling's `step` in place of `mj_step`."""

try:
    import mujoco as _mujoco  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('talus_soil.mujoco needs MuJoCo: pip install "talus-soil[mujoco]"') from error

from ._coupling import Coupling, attach
from ._scenery import add_terrain

__all__ = ["Coupling", "add_terrain", "attach"]

for _name in __all__:
    globals()[_name].__module__ = __name__
