"""Puts one of Gymnasium's MuJoCo environments on soil."""

from typing import Any, SupportsFloat
from weakref import WeakKeyDictionary

import gymnasium
import numpy as np

from .._errors import invalid
from .._field import Field

_UNUSED: WeakKeyDictionary[Field, Field] = WeakKeyDictionary()
"""For each field that an environment has taken, a clone from before."""


class OnSoil(gymnasium.Wrapper[Any, Any, Any, Any], gymnasium.utils.RecordConstructorArgs):
    """Replaces the floor of a MuJoCo environment with a field, and keeps its rewards, observations and rendering.

    The field's surface should be at the floor's height. If another environment has the field, this one gets a copy
    of it as it was at first. An episode is truncated when a body leaves the field. `implicitfast` replaces RK4.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], field: Field) -> None:
        # The package's other environment needs no MuJoCo.
        from ..mujoco import attach  # isort: skip
        import mujoco
        from gymnasium.envs.mujoco import MujocoEnv

        from ._soil_renderer import SoilRenderer

        if not isinstance(robot := getattr(env, "unwrapped", env), MujocoEnv):
            raise invalid("env", robot, "be one of Gymnasium's MuJoCo environments, as gymnasium.make gives it")
        if not isinstance(field, Field):
            raise invalid("field", f"of type {type(field).__name__}", "be a Field")
        self._unused = _UNUSED[field] if field in _UNUSED else field.clone()
        field = self._unused.clone() if field in _UNUSED else field
        gymnasium.utils.RecordConstructorArgs.__init__(self, field=self._unused)
        gymnasium.Wrapper.__init__(self, env)
        if robot.model.opt.integrator == mujoco.mjtIntegrator.mjINT_RK4:
            robot.model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
        self.coupling = coupling = attach(robot.model, robot.data, field, replace_floor=True)
        self.field, _UNUSED[field] = field, self._unused
        self._movable = np.flatnonzero(robot.model.body_treeid >= 0)

        def simulate(ctrl: Any, n_frames: int) -> None:
            coupling.data.ctrl[:] = ctrl
            coupling.step(n_frames)

        robot._step_mujoco_simulation = simulate  # type: ignore[method-assign]
        robot.mujoco_renderer = SoilRenderer(robot.mujoco_renderer, robot.fullpath, field)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        self.coupling.reset(seed)
        return super().reset(seed=seed, options=options)

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        seen, reward, has_ended, is_truncated, info = super().step(action)
        has_left = bool(np.isnan(self.field.sample(self.coupling.data.xipos[self._movable])[0]).any())
        return seen, reward, has_ended, is_truncated or has_left, info

    def __reduce__(self) -> tuple[Any, ...]:
        # Gymnasium copies a MuJoCo environment by making a new one.
        return type(self), (self.env, self._unused)
