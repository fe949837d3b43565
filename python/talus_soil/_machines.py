"""What a host tells a `Coupling` in each step. Every vector is in world axes."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from ._abi import ffi, lib
from ._arrays import ArrayLike, numbers, packed, pointer, shaped, spread, unsigned
from ._body import Body
from ._enums import JointKind, TermKind
from ._errors import InvalidArgumentError, invalid
from ._structs import UNTURNED, choose, fill, initialised, pose, vector

ZERO = (0.0, 0.0, 0.0)


def _integers(name: str, values: ArrayLike, count: int) -> Any:
    array = shaped(name, numbers(name, values), (count,))
    if not (np.abs(array) < 2**31).all() or (array != np.floor(array)).any():
        raise invalid(name, array.tolist(), "be whole numbers")
    return pointer("int32_t", packed(array, np.int32))


@dataclass
class Mechanism:
    """A machine in joint coordinates. Each array but `mass_matrix` has an item for each degree of freedom."""

    mass_matrix: ArrayLike
    """The square matrix. With `parents` it is flat: row after row, the entries for its ancestors and then its own."""
    speeds: ArrayLike
    forces: ArrayLike
    """What acts in the next step, besides the soil and the constraints."""
    _: KW_ONLY
    damping: ArrayLike | None = None
    """What an implicit integrator adds to the diagonal: the time step times the damping. Under 0 counts as 0."""
    parents: ArrayLike | None = None
    """The next degree of freedom towards the root, which has a lower index, or -1."""
    row_lengths: ArrayLike | None = None
    """For rows that leave their farthest ancestors out, how many entries each has."""
    axes: ArrayLike | None = None
    """(n, 6): the motion that a unit of its speed gives, angular and then linear at its tree's reference point."""

    def _struct(self, keep: list[Any]) -> Any:
        struct = initialised("talus_mechanism", lib.talus_mechanism_init)
        count = struct.freedom_count = len(shaped("speeds", numbers("speeds", self.speeds), (None,)))
        matrix = (count, count) if self.parents is None else (None,)
        shapes = {
            "mass_matrix": matrix,
            "speeds": (count,),
            "forces": (count,),
            "damping": (count,),
            "axes": (count, 6),
        }
        for name in *shapes, "parents", "row_lengths":
            if (values := getattr(self, name)) is None:
                continue
            if name in shapes:
                keep.append(pointer("double", packed(shaped(name, numbers(name, values), shapes[name]))))
            else:
                keep.append(_integers(name, values, count))
            setattr(struct, name, keep[-1])
        struct.entry_count = np.size(self.mass_matrix)
        return struct


@dataclass
class Link:
    """A rigid body of the host."""

    position: ArrayLike
    """Of its centre of mass."""
    mass: ArrayLike
    """One number, or one for each axis. Infinity locks an axis."""
    inertia: ArrayLike | None = None
    """Its tensor about its centre of mass, as it is now turned, or the diagonal of that. With None it cannot turn."""
    _: KW_ONLY
    velocity: ArrayLike = ZERO
    angular_velocity: ArrayLike = ZERO
    force: ArrayLike = ZERO
    """What acts on it in the next step, such as its weight, besides the soil, the joints and the constraints."""
    torque: ArrayLike = ZERO
    id: int = 0
    """Its name. What has been inferred about a link is dropped when another takes its place in the list."""

    def _struct(self, keep: list[Any]) -> Any:
        mass, inverse = spread("mass", self.mass, (3,)), np.zeros((3, 3))
        if not (mass > 0).all():
            raise invalid("mass", self.mass, "be above 0")
        if self.inertia is not None:
            inertia = numbers("inertia", self.inertia)
            inertia = shaped("inertia", np.diag(inertia) if inertia.ndim == 1 else inertia, (3, 3))
            free = np.ix_(*[np.diag(inertia) != math.inf] * 2)
            if not np.isfinite(inertia[free]).all() or (np.linalg.eigvalsh(inertia[free]) <= 0).any():
                raise invalid("inertia", inertia.tolist(), "be positive definite")
            inverse[free] = np.linalg.inv(inertia[free])
        given = {name: getattr(self, name) for name in ("id", "position", "velocity", "angular_velocity")}
        struct = initialised("talus_link", lib.talus_link_init)
        struct.wrench = vector("force", self.force), vector("torque", self.torque)
        return fill(struct, {**given, "inverse_mass": 1 / mass, "inverse_inertia": inverse.ravel()})


@dataclass
class Joint:
    """Holds two links together. It has six axes: 0, 1 and 2 are along `axis`, `normal` and their cross product, and 3,
    4 and 5 are about those. The speed on each is that of the second link relative to the first."""

    locked: JointKind | int
    """A hinge leaves axis 3 free, and a slider axis 0. A number has a bit for each axis that is locked."""
    first: int | None
    """The index of a link, or None for the world."""
    second: int | None
    anchor: ArrayLike
    axis: ArrayLike = (1.0, 0.0, 0.0)
    normal: ArrayLike = ZERO
    """With 0 any is taken."""

    def _struct(self, keep: list[Any]) -> Any:
        given = {name: value for name, value in vars(self).items() if value is not None}
        enums = {"locked": "TALUS_JOINT_"} if isinstance(self.locked, str) else None
        return fill(initialised("talus_joint", lib.talus_joint_init), given, enums)


class Term(NamedTuple):
    """One speed of a machine, times a weight."""

    kind: TermKind
    of: int
    """The index of the mechanism, link or joint."""
    axis: int
    """A mechanism's degree of freedom, or one of the six axes of a link or a joint."""
    weight: float = 1.0


@dataclass
class Constraint:
    """A force that the host's solver finds, along one direction. If s is the sum of its terms at the end of the step,
    the force is `damping * (speed - s) - stiffness * (position + s * dt)`, held from `least` to `most`."""

    terms: Sequence[Term]
    _: KW_ONLY
    speed: float = 0.0
    damping: float = math.inf
    position: float = 0.0
    stiffness: float = 0.0
    least: float = -math.inf
    most: float = math.inf

    @classmethod
    def motor(cls, term: Term, speed: float, most: float) -> Self:
        """Holds `speed` with at most that force. With a speed of 0 it is a brake, or a joint's friction."""
        if not most >= 0:
            raise invalid("most", most, "be 0 or more")
        return cls([term], speed=speed, least=-most, most=most)

    @classmethod
    def limit(cls, term: Term, gap: float) -> Self:
        """Stops a move backwards once it has closed `gap`. With a weight of -1 it stops one forwards."""
        return cls([term], position=gap, stiffness=math.inf, damping=0.0, least=0.0)

    @classmethod
    def spring(cls, term: Term, stretch: float, stiffness: float, damping: float = 0.0) -> Self:
        """A spring and damper that the host steps implicitly. One that it steps explicitly is just a force."""
        return cls([term], position=stretch, stiffness=stiffness, damping=damping)

    def _struct(self, keep: list[Any]) -> Any:
        given = {name: value for name, value in vars(self).items() if name != "terms"}
        return fill(
            initialised("talus_constraint", lib.talus_constraint_init), {**given, "term_count": len(self.terms)}
        )


@dataclass
class Mount:
    """One of the field's bodies in one step. With no `link` and no `mechanism` it is on a set path."""

    body: Body
    position: ArrayLike
    wxyz: ArrayLike = UNTURNED
    _: KW_ONLY
    link: int | None = None
    """The index of the link that it is fixed to."""
    mechanism: int | None = None
    """The index of the mechanism that moves it, by a `jacobian` or else by its axes."""
    jacobian: ArrayLike | None = None
    """(6, n): the velocity of its origin that a unit of each speed gives, and then its angular velocity."""
    freedom: int | None = None
    """The last degree of freedom that moves it."""
    offset: ArrayLike = ZERO
    """From its tree's reference point to its origin."""

    def _struct(self, keep: list[Any], freedom_counts: list[int]) -> Any:
        struct = initialised("talus_mount", lib.talus_mount_init)
        place = pose(self.position, self.wxyz)
        struct.body, struct.pose = self.body.id, place[0]
        given = [name for name in ("link", "mechanism", "jacobian", "freedom") if getattr(self, name) is not None]
        link, mechanism = (unsigned(name, getattr(self, name) or 0) for name in ("link", "mechanism"))
        if given == ["link"]:
            fill(struct, {"mover": lib.TALUS_MOVER_LINK, "index": link})
        elif given == ["mechanism", "freedom"]:
            fill(struct, {"mover": lib.TALUS_MOVER_AXES, "index": mechanism, "freedom": self.freedom})
        elif given == ["mechanism", "jacobian"]:
            fill(struct, {"mover": lib.TALUS_MOVER_JACOBIAN, "index": mechanism})
            count = freedom_counts[struct.index] if struct.index < len(freedom_counts) else None
            jacobian = shaped("jacobian", numbers("jacobian", np.asarray(self.jacobian)), (6, count))
            keep.append(pointer("double", packed(jacobian)))
            struct.jacobian = keep[-1]
        elif given:
            must = "be a link alone, or a mechanism with a jacobian or a freedom"
            raise invalid("what is given to move the body", " and ".join(f"`{name}`" for name in given), must)
        struct.offset = vector("offset", self.offset)
        if any(struct.offset) and "freedom" not in given:
            raise invalid("offset", self.offset, "come with a freedom")
        return struct


def _term_struct(term: Term) -> tuple[int, int, int, int, float]:
    kind, index, axis, weight = Term(*term)
    return choose("a term's kind", kind, "TALUS_TERM_"), unsigned("of", index), unsigned("axis", axis), 0, weight


def machines_struct(keep: list[Any], **lists: Sequence[Any]) -> Any:
    """A `talus_machines`. What it points at is added to `keep`."""
    struct = initialised("talus_machines", lib.talus_machines_init)
    for kind in Mechanism, Link, Joint, Constraint, Mount:
        name = kind.__name__.lower()
        items = ffi.new(f"talus_{name}[]", len(lists[f"{name}s"]))
        counts = (
            [[struct.mechanisms[at].freedom_count for at in range(struct.mechanism_count)]] if kind is Mount else []
        )
        for index, item in enumerate(lists[f"{name}s"]):
            if not isinstance(item, kind):
                raise invalid(f"{name}s[{index}]", f"of type {type(item).__name__}", f"be a {kind.__name__}")
            try:
                made = item._struct(keep, *counts)
            except InvalidArgumentError as error:
                raise InvalidArgumentError(f"in {name}s[{index}], {error}") from None
            items[index] = made[0]
        setattr(struct, f"{name}s", items)
        setattr(struct, f"{name}_count", len(items))
        keep.append(items)
    keep.append(ffi.new("talus_term[]", [_term_struct(term) for it in lists["constraints"] for term in it.terms]))
    struct.terms, struct.term_count = keep[-1], len(keep[-1])
    return struct
