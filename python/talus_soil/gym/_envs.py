"""The digging task behind Gymnasium's two interfaces."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from .._arrays import Array, ArrayLike, Floats, Mask, numbers, shaped
from .._errors import invalid
from ._picture import draw
from ._task import ACTION_SECONDS, AXES, Observation, Task, action_space, observation_space

EPISODE_STEPS = 100
"""Five seconds: one scoop, with time to spare."""
_METADATA = {"render_modes": ["rgb_array"], "render_fps": round(1 / ACTION_SECONDS)}


def _checked_mode(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise invalid("render_mode", repr(render_mode), 'be "rgb_array" or None')
    return render_mode


def _checked_autoreset(mode: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(mode)
    except ValueError:
        words = ", ".join(repr(known.value) for known in AutoresetMode)
        raise invalid("autoreset_mode", repr(mode), f"be an AutoresetMode, or one of {words}") from None


def _row(observations: Observation, site: int) -> Observation:
    return {name: rows[site] for name, rows in observations.items()}


class DigEnv(gymnasium.Env[Observation, ArrayLike]):
    """A force-limited bucket over random ground. The return is the most soil that it lifts clear, in m³.

    An action is the speed forwards, the speed upwards and the rate of tipping, each from -1 to 1. An observation has:

        heights  (5, 11)  the ground above the bucket's joint, 0.15 m apart
        bucket   (7,)     x, z, the sine and cosine of the pitch, and the three speeds
        wrench   (6,)     the soil's force, and its torque about the joint
        load     (3,)     its volume and mass, and the most volume lifted clear so far
    """

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None) -> None:
        self.render_mode, self._task, self._has_reset = _checked_mode(render_mode), Task(1, 1), False
        self.observation_space, self.action_space = observation_space(), action_space()

    def _observe(self) -> tuple[Observation, float]:
        observations, gains = self._task.observe()
        return _row(observations, 0), float(gains[0])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Draws new terrain, soil and a place to start."""
        if options:
            raise invalid("options", sorted(options), "be empty, since the task has none")
        super().reset(seed=seed)
        self._task.reset(np.ones(1, bool), [self.np_random])
        self._has_reset = True
        return self._observe()[0], {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Takes five steps of 10 ms. Only the time limit that `gymnasium.make` adds ends an episode."""
        if not self._has_reset:
            raise ResetNeeded("call reset before step")
        self._task.act(shaped("action", numbers("action", action), (3,))[None])
        return *self._observe(), False, False, {}

    def render(self) -> Any:
        """With the mode "rgb_array", the site from above and in section."""
        return draw(self._task.batch.bodies[0]) if self.render_mode else None


class DigVectorEnv(VectorEnv[Observation, ArrayLike, Any]):
    """`num_envs` of `DigEnv` in one batch, on `threads` threads or on every core. Each gives the bits of a single one.

    `autoreset_mode` is Gymnasium's. By default an episode that has ended is reset by the next step, which ignores its
    action.
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        threads: int = 0,
        max_episode_steps: int = EPISODE_STEPS,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.metadata = self.metadata | {"autoreset_mode": _checked_autoreset(autoreset_mode)}
        for name, value in (("num_envs", num_envs), ("max_episode_steps", max_episode_steps)):
            if value < 1:
                raise invalid(name, value, "be at least 1")
        self.num_envs, self.render_mode, self._most_steps = num_envs, _checked_mode(render_mode), max_episode_steps
        self.single_observation_space, self.single_action_space = observation_space(), action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._task, self._steps, self._has_reset = Task(num_envs, threads), np.zeros(num_envs, int), False
        self._generators = [seeding.np_random()[0] for _ in range(num_envs)]

    def _reset(self, mask: Mask) -> None:
        self._task.reset(mask, self._generators)
        self._steps[mask] = 0

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Resets all, or those where `options["reset_mask"]` is True. One `seed` gives environment i `seed + i`."""
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, seed + self.num_envs)
        elif seed is not None:
            seeds = seed
        if len(seeds) != self.num_envs:
            raise invalid("the number of seeds", len(seeds), f"be {self.num_envs}")
        if unknown := set(options or {}) - {"reset_mask"}:
            raise invalid("options", sorted(unknown), 'have only "reset_mask"')
        mask = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.dtype != bool or mask.shape != (self.num_envs,):
            raise invalid("reset_mask", repr(mask), f"be {self.num_envs} of True or False")
        if not (self._has_reset or mask.all()):
            raise ResetNeeded("reset every environment before resetting some")
        self._generators = [
            seeding.np_random(int(one))[0] if is_reset and one is not None else generator
            for generator, one, is_reset in zip(self._generators, seeds, mask, strict=True)
        ]
        self._reset(mask)
        self._has_reset = True
        return self._task.observe()[0], {}

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Mask, Mask, dict[str, Any]]:
        """Takes five steps of 10 ms in each."""
        if not self._has_reset:
            raise ResetNeeded("call reset before step")
        mode, ended = self.metadata["autoreset_mode"], self._steps >= self._most_steps
        if mode is AutoresetMode.DISABLED and ended.any():
            raise ResetNeeded(f'episode {ended.argmax()} has ended: reset it with options={{"reset_mask": truncated}}')
        given = shaped("actions", numbers("actions", actions), (self.num_envs, len(AXES)))
        if not ended.all():
            self._task.act(np.where(ended[:, None], 0, given))
        self._steps += 1
        if ended.any():
            self._reset(ended)
        (observations, rewards), truncated = self._task.observe(), self._steps >= self._most_steps
        infos: dict[str, Any] = {}
        if mode is AutoresetMode.SAME_STEP and truncated.any():
            for site in np.flatnonzero(truncated).tolist():
                infos = self._add_info(infos, {"final_obs": _row(observations, site), "final_info": {}}, site)
            self._reset(truncated)
            observations = self._task.observe()[0]
        return observations, rewards, np.zeros(self.num_envs, bool), truncated, infos

    def render(self) -> tuple[Array, ...] | None:
        """With the mode "rgb_array", a picture of each site."""
        return tuple(map(draw, self._task.batch.bodies)) if self.render_mode else None
