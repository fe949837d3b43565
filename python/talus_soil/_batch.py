"""Many fields stepped, read and reset in one call each."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, Floats, numbers, packed, pointer, shaped, unsigned
from ._body import Body
from ._episodes import Materials, episode_struct
from ._errors import InvalidArgumentError, check, invalid
from ._field import Field
from ._group import six_of, sized_rows
from ._structs import initialised


@dataclass(frozen=True, eq=False)
class Readings:
    """What `Batch.read` gives, with a row for each body."""

    wrenches: Floats
    """(n, 6): the soil's total force, and its torque about the body's origin."""
    forces: Array
    """(n,), with the names of `Forces`: `forces["sinkage"]`."""
    loads: Array
    """(n,), with the names of `Load`: `loads["mass"]`."""
    patches: Floats
    """(n, rows, columns): the heights round each body, above its own, as from `Field.height_patch`."""


def step_all(fields: Iterable[Field], dt: float = 0.0, *, threads: int = 0) -> Array:
    """Steps every field, on threads that last only for this call. The result is that of `Batch.step`."""
    kept = tuple(fields)
    handles, (reports, out) = [field._handle for field in kept], sized_rows("talus_report", len(kept))
    check(lib.talus_field_step_batch(handles, len(kept), ffi.NULL, 0, dt, unsigned("threads", threads), out))
    return reports


class Batch:
    """Works on fields together on `threads` threads, or on every core if that is 0. The number changes no result.

    `bodies` are from any of the fields and in any order, and arrays have a row for each. A bad row is named, and then
    no field changes. The threads last as long as the batch.
    """

    def __init__(self, fields: Iterable[Field], bodies: Iterable[Body] = (), *, threads: int = 0) -> None:
        self._fields, self._bodies, self._threads = tuple(fields), tuple(bodies), unsigned("threads", threads)
        for index, field in enumerate(self._fields):
            if not isinstance(field, Field):
                must = "be a Field: MuJoCo's couplings go in a talus_soil.mujoco.Batch"
                raise invalid(f"fields[{index}]", f"of type {type(field).__name__}", must)
        places = {field: place for place, field in enumerate(self._fields)}
        for index, body in enumerate(self._bodies):
            if body.field not in places:
                raise invalid(f"bodies[{index}]", "in another field", "be in one of the batch's fields")
        self._shapes = [field.shape for field in self._fields]
        self._rows = ffi.new("talus_batch_body[]", [(places[body.field], body.id) for body in self._bodies])
        made = ffi.new("talus_threads **")
        check(lib.talus_threads_create(self._threads, made))
        self._pool = ffi.gc(made[0], lib.talus_threads_destroy)
        self._handles = ffi.new("talus_field *[]", [field._handle for field in self._fields])
        self._struct = initialised("talus_batch", lib.talus_batch_init)
        self._struct.fields, self._struct.field_count = self._handles, len(self._fields)
        self._struct.bodies, self._struct.body_count, self._struct.threads = self._rows, len(self._rows), self._pool

    def _batch(self) -> Any:
        if sys.is_finalizing():
            # At exit, a field that a daemon thread is stuck in gives up its handle.
            self._handles[0 : len(self._fields)] = [field._handle for field in self._fields]
        return self._struct

    def _each(self, name: str, values: ArrayLike, *shape: int) -> Floats:
        """A row of `shape` for each body. One row may stand for them all."""
        array, whole = numbers(name, values), (len(self._rows), *shape)
        return np.broadcast_to(array, whole) if array.shape == shape else shaped(name, array, whole)

    def _twists(self, velocities: ArrayLike | None, belts: ArrayLike | None) -> Floats:
        twists = np.zeros((len(self._rows), 9))
        if velocities is not None:
            twists[:, :6] = self._each("velocities", velocities, 6)
        if belts is not None:
            twists[:, 6:] = self._each("belts", belts, 3)
        return twists

    @property
    def fields(self) -> tuple[Field, ...]:
        """Its fields, in the order of masks and reports."""
        return self._fields

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The body of each row."""
        return self._bodies

    def step(
        self,
        dt: float = 0.0,
        poses: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        *,
        belts: ArrayLike | None = None,
        mobilities: ArrayLike | None = None,
        other_forces: ArrayLike | None = None,
        free_accelerations: ArrayLike | None = None,
    ) -> Array:
        """Sets what is given, in the shapes of `BodyGroup`'s arrays, and steps every field.

        A pose is x, y, z, qw, qx, qy, qz. The result has an item for each field, with the names of `Report`:
        `reports["equilibrium"].all()`. Each field keeps its own `model`, and a dynamic one needs `dt`.
        """
        c_poses = c_twists = c_dynamics = ffi.NULL
        if poses is not None:
            c_poses = pointer("talus_pose", packed(self._each("poses", poses, 7)))
        if velocities is not None:
            c_twists = pointer("talus_velocity", self._twists(velocities, belts))
        elif belts is not None:
            raise invalid("velocities", None, "be given along with belts")
        if mobilities is not None:
            dynamics, c_dynamics = sized_rows("talus_dynamics", len(self._rows))
            dynamics["mobility"] = self._each("mobilities", mobilities, 6, 6).reshape(-1, 36)
            if other_forces is not None:
                six_of(dynamics["other_forces"])[:] = self._each("other_forces", other_forces, 6)
            if free_accelerations is not None:
                dynamics["free_acceleration"] = self._each("free_accelerations", free_accelerations, 6)
        elif other_forces is not None or free_accelerations is not None:
            raise invalid("mobilities", None, "be given along with other_forces or free_accelerations")
        reports, out = sized_rows("talus_report", len(self._fields))
        check(lib.talus_batch_step(self._batch(), c_poses, c_twists, c_dynamics, dt, out))
        return reports

    def drive(
        self,
        dt: float,
        poses: ArrayLike,
        velocities: ArrayLike,
        *,
        commands: ArrayLike,
        inertias: ArrayLike,
        limits: ArrayLike,
        steps: int = 1,
    ) -> tuple[Floats, Floats]:
        """Takes `steps` of `dt` with no engine, and gives the poses (n, 7) and velocities (n, 6) for the next call.

        Each body needs its forces on, and has six motors: along the world's axes and about them. Each aims for the
        velocity in `commands`, with at most the force or torque in `limits`, and moves the mass or moment in
        `inertias`. With an inertia of 0 it keeps to its command, whatever the soil does. The motors bear the body's own
        weight for free, but not its load's.
        """
        places, twists = np.array(self._each("poses", poses, 7), np.float64, order="C"), self._twists(velocities, None)
        drives, c_drives = sized_rows("talus_drive", len(self._rows))
        if len(drives):
            check(lib.talus_drive_init(c_drives, drives.itemsize))
        drives["command"], drives["inertia"] = self._each("commands", commands, 6), self._each("inertias", inertias, 6)
        drives["limit"] = self._each("limits", limits, 6)
        state = pointer("talus_pose", places), pointer("talus_velocity", twists)
        check(lib.talus_batch_drive(self._batch(), c_drives, *state, dt, unsigned("steps", steps)))
        return places, twists[:, :6]

    def read(self, patch: tuple[int, int] = (0, 0), spacing: float = 1.0, *, with_loads: bool = False) -> Readings:
        """Each body's wrench and load, and the heights on a `patch` of (rows, columns) round it, `spacing` m apart."""
        count, (rows, columns) = len(self._rows), (unsigned("patch", side) for side in patch)
        (forces, c_forces), (loads, c_loads) = sized_rows("talus_forces", count), sized_rows("talus_load", count)
        patches, layout = np.empty((count, rows, columns)), ffi.new("talus_patch *", (columns, rows, spacing))
        layout.with_loads = bool(with_loads)
        check(lib.talus_batch_read(self._batch(), c_forces, c_loads, layout, pointer("double", patches)))
        return Readings(six_of(forces["total"]), forces, loads, patches)

    def reset(
        self,
        mask: ArrayLike | None = None,
        *,
        seeds: Sequence[int | None] | Array | None = None,
        heights: Sequence[ArrayLike] | Floats | None = None,
        materials: Sequence[Materials] | None = None,
        material_maps: Sequence[ArrayLike] | Array | None = None,
        poses: ArrayLike | None = None,
    ) -> None:
        """Does `Field.reset` in the fields where `mask` is True, or in all.

        `seeds`, `heights`, `materials` and `material_maps` have an item for each of those fields only. A field with
        no seed keeps its own. `poses` has a row for every body, and those of the other fields are ignored.
        """
        count = len(self._fields)
        flags = np.ones(count, bool) if mask is None else shaped("mask", np.asarray(mask), (count,))
        if flags.dtype != bool:
            raise invalid("mask", f"an array of {flags.dtype}", "hold True or False for each field")
        chosen = np.flatnonzero(flags).tolist()
        parts: dict[str, Any] = dict(seeds=seeds, heights=heights, materials=materials, material_maps=material_maps)
        for name, part in parts.items():
            if part is not None and len(part) != len(chosen):
                raise invalid(f"the length of {name}", len(part), f"be {len(chosen)}, one for each field to reset")
        episodes, keep = ffi.new("talus_episode[]", [(ffi.sizeof("talus_episode"),)] * count), list[Any]()
        for item, field in enumerate(chosen):
            seed, grid, soils, labels = (None if part is None else part[item] for part in parts.values())
            if seed is None:
                seed = self._fields[field]._options().seed
            try:
                episodes[field] = episode_struct(self._shapes[field], seed, grid, soils, labels, keep)[0]
            except InvalidArgumentError as error:
                raise InvalidArgumentError(f"in the episode of field {field}, {error}") from None
        c_poses = ffi.NULL if poses is None else pointer("talus_pose", packed(self._each("poses", poses, 7)))
        check(lib.talus_batch_reset(self._batch(), pointer("uint8_t", packed(flags, np.uint8)), episodes, c_poses))

    def __getstate__(self) -> dict[str, Any]:
        return {"fields": self._fields, "bodies": self._bodies, "threads": self._threads}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Batch.__init__(self, **state)
