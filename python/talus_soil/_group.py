"""Many bodies of one field, moved and read through arrays that are made once."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, Floats, dtype_of, pointer
from ._body import Body
from ._errors import check, invalid


def sized_rows(c_type: str, count: int) -> tuple[Array, Any]:
    """Zeroed structs with their `struct_size` set, as NumPy and as C see them."""
    size = ffi.sizeof(c_type)
    words = np.zeros((count, size // 4), np.uint32)
    words[:, 0] = size
    return words.view(dtype_of(c_type))[:, 0], pointer(c_type, words)


def six_of(wrenches: Array) -> Floats:
    """A view of `talus_wrench` items as rows of six numbers."""
    return wrenches.view(np.dtype((np.float64, 6)))


class BodyGroup:
    """Bodies of one field, with a row for each in arrays that last. Fill the inputs in place, and call `step`.

    Inputs, as for `Body.set_pose`, `Body.set_velocity` and `Body.set_dynamics`:

        poses               (n, 7)     x, y, z, qw, qx, qy, qz. They start as the bodies' own.
        velocities          (n, 6)     linear and then angular, and `belts` (n, 3). Sent if `velocities` is True.
        mobilities          (n, 6, 6)  with `other_forces` and `free_accelerations` (n, 6). Sent if `dynamics` is True.

    Outputs, which the next `step` or `read` overwrites:

        wrenches            (n, 6)     the soil's total force, and its torque about the body's origin
        forces, loads       (n,)       structured, with the names of `Forces` and of `Load`: `loads["mass"]`

    A bad row is named, and then no row is set. Keep a group to one thread at a time.
    """

    # No other attribute can be set, and the arrays are properties, so `group.poses = ...` cannot be silently ignored.
    __slots__ = ("_bodies", "_dynamics", "_field", "_forces", "_given", "_inputs", "_loads", "_outputs", "_views")

    def __init__(self, bodies: Iterable[Body], *, velocities: bool = True, dynamics: bool = False) -> None:
        self._bodies, self._given = tuple(bodies), {"velocities": velocities, "dynamics": dynamics}
        if not self._bodies:
            raise invalid("bodies", "empty", "hold at least one body")
        self._field, count = self._bodies[0].field, len(self._bodies)
        for index, body in enumerate(self._bodies):
            if body.field is not self._field:
                raise invalid(
                    f"bodies[{index}]", "in another field", "be in that of the first: use a Batch for several"
                )
        poses, twists = np.array([np.concatenate(body.pose) for body in self._bodies]), np.zeros((count, 9))
        self._dynamics, c_dynamics = sized_rows("talus_dynamics", count)
        (self._forces, c_forces), (self._loads, c_loads) = (
            sized_rows("talus_forces", count),
            sized_rows("talus_load", count),
        )
        ids = ffi.new("talus_body[]", [body.id for body in self._bodies])
        c_twists = pointer("talus_velocity", twists) if velocities else ffi.NULL
        self._inputs = ids, count, pointer("talus_pose", poses), c_twists, c_dynamics if dynamics else ffi.NULL
        self._outputs = ids, count, c_forces, c_loads
        self._views: dict[str, Floats] = {
            "poses": poses,
            "velocities": twists[:, :6],
            "belts": twists[:, 6:],
            "mobilities": self._dynamics["mobility"].reshape(count, 6, 6),
            "other_forces": six_of(self._dynamics["other_forces"]),
            "free_accelerations": self._dynamics["free_acceleration"],
            "wrenches": six_of(self._forces["total"]),
        }
        self.read()

    def _input(self, name: str, option: str) -> Floats:
        """An array that is not sent cannot be had, since filling it would do nothing."""
        if not self._given[option]:
            raise invalid(option, False, f"be True for the group to send its {name}")
        return self._views[name]

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The body of each row."""
        return self._bodies

    @property
    def poses(self) -> Floats:
        """(n, 7): x, y, z, qw, qx, qy, qz."""
        return self._views["poses"]

    @property
    def velocities(self) -> Floats:
        """(n, 6): linear and then angular, in world axes."""
        return self._input("velocities", "velocities")

    @property
    def belts(self) -> Floats:
        """(n, 3): the velocity of a track's ground run relative to its body."""
        return self._input("belts", "velocities")

    @property
    def mobilities(self) -> Floats:
        """(n, 6, 6): the acceleration that each unit of wrench gives."""
        return self._input("mobilities", "dynamics")

    @property
    def other_forces(self) -> Floats:
        """(n, 6): the force and torque of what else acts in the host's next step."""
        return self._input("other_forces", "dynamics")

    @property
    def free_accelerations(self) -> Floats:
        """(n, 6): the same as an acceleration. The two are added."""
        return self._input("free_accelerations", "dynamics")

    @property
    def wrenches(self) -> Floats:
        """(n, 6): the soil's total force, and its torque about the body's origin."""
        return self._views["wrenches"]

    @property
    def forces(self) -> Array:
        """(n,), with the names of `Forces`: `forces["sinkage"]`, `forces["bearing"]["force"]`."""
        return self._forces

    @property
    def loads(self) -> Array:
        """(n,), with the names of `Load`: `loads["mass"]`."""
        return self._loads

    def write(self) -> None:
        """Gives the field the inputs, for its next step."""
        check(lib.talus_field_set_bodies(self._field._handle, *self._inputs))

    def read(self) -> None:
        """Fills the outputs, as of the field's last step."""
        check(lib.talus_field_read_bodies(self._field._handle, *self._outputs))

    def step(self, dt: float = 0.0) -> Floats:
        """Does `write`, the field's `step` and `read`, and gives `wrenches`."""
        handle = self._field._handle
        check(
            lib.talus_field_set_bodies(handle, *self._inputs)
            or lib.talus_field_step(handle, dt, ffi.NULL)
            or lib.talus_field_read_bodies(handle, *self._outputs)
        )
        return self._views["wrenches"]

    def __getstate__(self) -> dict[str, Any]:
        return {"bodies": self._bodies, "given": self._given, "views": self._views}

    def __setstate__(self, state: dict[str, Any]) -> None:
        BodyGroup.__init__(self, state["bodies"], **state["given"])
        for name, values in state["views"].items():
            self._views[name][:] = values
