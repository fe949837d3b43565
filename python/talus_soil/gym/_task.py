"""The digging task, for any number of sites at once. Its arithmetic is only + − × ÷, which every CPU rounds alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from .._arrays import Array, ArrayLike, Floats, Mask, numbers, shaped
from .._batch import Batch
from .._errors import invalid
from .._field import Field
from .._shapes import Bucket
from ._sites import CELL_SIZE, RELIEF, SHAPE, random_heights, random_soil

Observation = dict[str, Array]

DT, STEPS_AN_ACTION = 0.01, 5
ACTION_SECONDS = DT * STEPS_AN_ACTION

DEPTH, LENGTH, WIDTH = 0.4, 0.55, 0.45
"""Of the bucket in metres, from its joint: that of a three-tonne excavator, which holds 0.05 m³ level."""
AXES = [0, 2, 4]
"""What an action moves, of a velocity's six: along x, along z, and about y, which tips the teeth down."""
SPEEDS = np.array([1.0, 0.6, 1.0])
"""In m/s and rad/s at an action of 1, so that a scoop takes about four seconds."""
INERTIAS = (400.0, 0.0, 400.0, 0.0, 60.0, 0.0)
"""In kg and kg m², of the bucket with its arm. The arm holds the other three axes rigidly."""
LIMITS = (8e3, 0.0, 8e3, 0.0, 4e3, 0.0)
"""In N and N m: enough for a shallow cut in the firmest soil, and not for a deep one."""
REACH = np.array([[1.0, 0.0, -0.9], [3.75, 1.5, 0.8]])
"""The least and the most x, z and sine of the pitch that the motors aim for. It keeps the patch on the grid."""
START = np.array([[1.1, 1.0], [1.9, 2.15]])
"""The least and the most x and y of the joint at a reset, in metres, with room ahead for a scoop."""
START_GAP = 0.02
"""The metres from the highest possible ground to the bucket at a reset."""

PATCH, SPACING = (5, 11), 0.15
"""Rows and columns, and the metres between them. It covers the bucket at any pitch."""
CLEARANCE = 0.08
"""The metres by which a bucket must be over its whole patch: as high as a heap can stand between four samples."""

_BOUNDS = {
    "heights": np.full(PATCH, 3.0),
    "bucket": np.array([6.0, 3.0, 1.0, 1.0, 5.0, 5.0, 10.0]),
    "wrench": np.full(6, 5e4),
    "load": np.array([1.0, 2e3, 1.0]),
}
"""Observations are clipped to these sizes, which are several times what an episode reaches."""


def observation_space() -> spaces.Space[Any]:
    bounds = {name: most.astype(np.float32) for name, most in _BOUNDS.items()}
    return spaces.Dict({name: spaces.Box(-most, most) for name, most in bounds.items()})


def action_space() -> spaces.Box:
    return spaces.Box(-1, 1, (len(AXES),), np.float32)


class Task:
    """Sites with a bucket each. A site's results depend only on its own generator and actions."""

    def __init__(self, count: int, threads: int) -> None:
        fields = [Field.flat(SHAPE, CELL_SIZE, materials=["loam"], bank=True) for _ in range(count)]
        shape = fields[0].prepare_shape(Bucket([0, 0, 0], [0, 0, -DEPTH], [LENGTH, 0, -DEPTH], WIDTH))
        self.poses = np.tile([*START[0], DEPTH + RELIEF + START_GAP, 1, 0, 0, 0], (count, 1))
        self.batch = Batch(fields, [field.add_body(shape, self.poses[0, :3]) for field in fields], threads=threads)
        for bucket in self.batch.bodies:
            bucket.enable_forces()
        self.velocities, self.lifted = np.zeros((count, 6)), np.zeros(count)

    def reset(self, mask: Mask, generators: Sequence[np.random.Generator]) -> None:
        chosen, poses = np.flatnonzero(mask).tolist(), self.poses.copy()
        seeds, heights, materials = [], [], []
        for site in chosen:
            random = generators[site]
            seeds.append(int(random.integers(1 << 63)))
            heights.append(random_heights(random))
            materials.append([random_soil(random)])
            poses[site, :2] = START[0] + (START[1] - START[0]) * random.random(2)
        poses[mask, 2:] = DEPTH + RELIEF + START_GAP, 1, 0, 0, 0
        self.batch.reset(mask, seeds=seeds, heights=heights, materials=materials, poses=poses)
        self.poses, self.velocities[mask], self.lifted[mask] = poses, 0, 0

    def pitch(self) -> tuple[Floats, Floats]:
        """Its sine and cosine."""
        w, y = self.poses[:, 3], self.poses[:, 5]
        return 2 * w * y, w * w - y * y

    def act(self, actions: ArrayLike) -> None:
        given = shaped("actions", numbers("actions", actions), (len(self.poses), len(AXES)))
        if len(bad := np.flatnonzero(~np.isfinite(given).all(axis=1))):
            raise invalid(f"the action in row {bad[0]}", given[bad[0]], "be finite")
        place = np.column_stack([self.poses[:, 0], self.poses[:, 2], self.pitch()[0]])
        # Half of what is left in each action, since the motors need time to brake.
        least, most = ((bound - place) / (2 * ACTION_SECONDS) for bound in REACH)
        commands = np.zeros_like(self.velocities)
        commands[:, AXES] = (given * SPEEDS).clip(least, most).clip(-SPEEDS, SPEEDS)
        self.poses, self.velocities = self.batch.drive(
            DT, self.poses, self.velocities, commands=commands, inertias=INERTIAS, limits=LIMITS, steps=STEPS_AN_ACTION
        )

    def observe(self) -> tuple[Observation, Floats]:
        """What each site shows, and the m³ by which it has just beaten the most that it had lifted clear."""
        found, (sine, cosine) = self.batch.read(PATCH, SPACING), self.pitch()
        # A bucket in the ground also holds the soil that leans on its load, which falls away as it rises.
        underside = -DEPTH * cosine + np.minimum(0, -LENGTH * sine)
        is_clear = underside > found.patches.max(axis=(1, 2)) + CLEARANCE
        lifted = np.maximum(self.lifted, np.where(is_clear, found.loads["volume"], 0))
        gains, self.lifted = lifted - self.lifted, lifted
        parts = {
            "heights": found.patches,
            "bucket": np.column_stack([self.poses[:, 0], self.poses[:, 2], sine, cosine, self.velocities[:, AXES]]),
            "wrench": found.wrenches,
            "load": np.column_stack([found.loads["volume"], found.loads["mass"], lifted]),
        }
        return {name: parts[name].clip(-most, most).astype(np.float32) for name, most in _BOUNDS.items()}, gains
