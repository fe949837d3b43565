"""The coupling, which solves a host's machines together with the soil."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, Floats, fetch, numbers, packed, pointer, shaped, unsigned
from ._body import Body
from ._errors import check, invalid
from ._field import Field
from ._handle import Handle
from ._machines import Constraint, Joint, Link, Mechanism, Mount, machines_struct
from ._structs import Record, Rect, RectLike, checked_rect, vector


class Heightfield(Record, c_type="talus_heightfield"):
    """Ground for the bodies that the soil does not bear. Its first sample is on the field's first."""

    is_new: bool
    """Whether the engine has to make its heightfield anew, with this range. Its one patch is then the whole."""
    width: int
    height: int
    lowest: float
    """The lowest height in metres that the engine must make room for."""
    highest: float


def _rects(call: Any, *arguments: Any) -> list[Rect]:
    return [Rect(*rect) for rect in fetch("talus_rect", call, *arguments).tolist()]


class Coupling(Handle):
    """Solves a host's machines together with the soil of one field. A call that is refused changes nothing."""

    field: Field
    reactions: Floats
    """(links, 6): the last step's wrench of the joints on each link, for a host whose solver iterates to apply too."""

    def __init__(self, field: Field) -> None:
        self._adopt(field)
        self._open("talus_coupling", lib.talus_coupling_destroy, lib.talus_coupling_create)

    def _adopt(self, field: Field) -> None:
        if not isinstance(field, Field):
            raise invalid("field", f"of type {type(field).__name__}", "be a Field")
        self.field, self.reactions = field, np.zeros((0, 6))

    def _call(self, call: Any, *arguments: Any) -> None:
        check(call(self._handle, self.field._handle, *arguments))

    def _id(self, body: Body) -> int:
        if not isinstance(body, Body) or body.field is not self.field:
            raise invalid("the body", repr(body), "be a Body of the coupling's field")
        return body.id

    def step(
        self,
        dt: float,
        mounts: Sequence[Mount],
        *,
        mechanisms: Sequence[Mechanism] = (),
        links: Sequence[Link] = (),
        joints: Sequence[Joint] = (),
        constraints: Sequence[Constraint] = (),
    ) -> Floats:
        """Moves the mounted bodies to their poses, and steps the field.

        It gives a row for each mount: the soil's force, and its torque about the body's origin, to apply in the step of
        `dt` seconds that the host is about to take. A body that is far from where its velocity has taken it is
        teleported.
        """
        keep: list[Any] = []
        machines = machines_struct(
            keep, mechanisms=mechanisms, links=links, joints=joints, constraints=constraints, mounts=mounts
        )
        for mount in mounts:
            self._id(mount.body)
        wrenches, reactions = np.zeros((len(mounts), 6)), np.zeros((len(links), 6))
        outputs = pointer("talus_wrench", wrenches), pointer("talus_wrench", reactions), ffi.NULL
        self._call(lib.talus_coupling_step, machines, dt, *outputs)
        self.reactions = reactions
        return wrenches

    def set_belt(self, body: Body, velocity: ArrayLike) -> None:
        """Makes a body a track until the next call or reset. `velocity` is its ground run's, in its own axes."""
        self._call(lib.talus_coupling_set_belt, self._id(body), vector("velocity", velocity))

    def teleport(self, body: Body) -> None:
        """Has the next step put a body at the pose that it is then given, and disturb nothing on the way."""
        self._call(lib.talus_coupling_teleport, self._id(body))

    def mark_start(self) -> None:
        """Does the field's `mark_start`, reads the heightfields anew, and forgets what has been inferred."""
        self._call(lib.talus_coupling_mark_start)

    def reset(self, seed: int | None = None, repose_angle: float | None = None) -> None:
        """Does the field's `reset`, stops the belts, and reads the heightfields anew."""
        seed = self.field.options["seed"] if seed is None else unsigned("seed", seed, 64)
        self._call(lib.talus_coupling_reset, seed, ffi.NULL if repose_angle is None else [repose_angle])

    def add_heightfield(self, coarsening: int = 1, range: tuple[float, float] | None = None) -> None:
        """Adds a heightfield, with a sample at every one in `coarsening` of the field's. The first has the index 0.

        `range` is the lowest and highest height, for an engine that cannot make its heightfield again.
        """
        ends = ffi.NULL if range is None else vector("range", range, 2)
        self._call(lib.talus_coupling_add_heightfield, unsigned("coarsening", coarsening), ends)

    def update_ground(self, props: ArrayLike | None = None) -> None:
        """Brings the heightfields up to date. It calls the field's `take_changes`, so you must not.

        `props` is (n, 2, 3): the lowest and highest corner of the box round each body that stands on a heightfield. The
        heights under one do not rise into it.
        """
        boxes = numbers("props", [] if props is None else props)
        boxes = packed(shaped("props", boxes, (None, 2, 3)) if boxes.size else boxes)
        self._call(lib.talus_coupling_update_ground, pointer("talus_prop", boxes), len(boxes))

    def changes(self) -> list[Rect]:
        """The rectangles of the field that the last update, mark or reset found to have changed."""
        return _rects(lib.talus_coupling_list_changes, self._handle)

    def heightfield(self, index: int = 0) -> Heightfield:
        """A heightfield's size and range."""
        return Heightfield._ask(lib.talus_coupling_get_heightfield, self._handle, unsigned("index", index))

    def patches(self, index: int = 0) -> list[Rect]:
        """The rectangles of a heightfield whose samples the last update changed."""
        return _rects(lib.talus_coupling_list_patches, self._handle, unsigned("index", index))

    def read_patch(self, patch: RectLike, index: int = 0) -> Array:
        """A rectangle of a heightfield as [y, x], in metres with NaN for no data."""
        rect, ground = checked_rect(patch), self.heightfield(index)
        heights = np.zeros((min(rect.height, ground.height), min(rect.width, ground.width)), np.float32)
        check(lib.talus_coupling_read_patch(self._handle, index, [rect], pointer("float", heights)))
        return heights

    def check_gravity(self, gravity: ArrayLike) -> None:
        """Refuses an engine's gravity unless it is 0, or points down the field's up axis as strongly as the field's."""
        check(lib.talus_coupling_check_gravity(self.field._handle, vector("gravity", gravity)))

    def floor_ray(self, point: ArrayLike) -> Floats | None:
        """The upper and lower ends of a ray through the soil's surface at `point`, or None where there is no ground.

        If the engine finds a floor on it that a body there collides with, the body would be held up twice.
        """
        ends = np.zeros((2, 3))
        check(lib.talus_coupling_floor_ray(self.field._handle, vector("point", point), pointer("double", ends)))
        return None if np.isnan(ends[0, 0]) else ends

    def save(self) -> bytes:
        """The coupling as bytes. Save the field and the engine at the same moment."""
        return fetch("uint8_t", lib.talus_coupling_save, self._handle).tobytes()

    @classmethod
    def restore(cls, field: Field, snapshot: bytes) -> Self:
        """A coupling that continues bit for bit as the saved one would, over the restored field."""
        coupling = cls.__new__(cls)
        coupling._adopt(field)
        coupling._load(snapshot)
        return coupling

    def _load(self, snapshot: bytes) -> None:
        data = ffi.from_buffer("uint8_t[]", snapshot)
        self._open("talus_coupling", lib.talus_coupling_destroy, lib.talus_coupling_restore, data, len(data))
