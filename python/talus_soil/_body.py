"""Bodies and their loads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack, cast

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, Floats, fetch
from ._errors import check, invalid
from ._forces import Forces
from ._keywords import BodyOptions, ForceOptions
from ._meshes import SurfaceMesh, fetch_mesh
from ._structs import UNTURNED, Record, asked, described, dynamics, fill, initialised, known, pose, vector, velocity

if TYPE_CHECKING:
    from ._field import Field

_STILL = (0.0, 0.0, 0.0)
_SIX_ZEROS = (0.0,) * 6


class Load(Record, c_type="talus_load"):
    """The soil on a body."""

    steps: int
    """In height steps of one cell, exactly."""
    volume: float
    mass: float
    center: Floats
    """Its centre of mass in the world, or the body's origin if there is no soil."""
    axis: Floats
    """The direction of one side of its columns, which are squares one cell wide."""

    # An annotation would make it a field of the struct.
    _kilograms = cast(tuple[float, ...], ())

    @property
    def composition(self) -> Floats:
        """The kilograms of each material in it, by index."""
        return np.array(self._kilograms)

    def __getstate__(self) -> Any:
        return super().__getstate__(), self._kilograms

    def __setstate__(self, state: Any) -> None:
        # A pickle of an earlier release has only the struct.
        struct, self._kilograms = (state, ()) if isinstance(state, bytes) else state
        super().__setstate__(struct)


class Pose(NamedTuple):
    """Where a body is. `body.set_pose(*pose)` takes it."""

    position: Floats
    wxyz: Floats
    """The rotation from the body into the world, of unit length."""


@dataclass(frozen=True)
class Body:
    """A tool or vehicle in a field, from `Field.add_body`. Rotations are quaternions in the order w, x, y, z."""

    field: "Field"
    id: int

    @property
    def pose(self) -> Pose:
        """Where the last step left it. Before its first step, or the first since a reset, the last pose given to it."""
        found = ffi.new("talus_pose *")
        check(lib.talus_field_get_body_pose(self.field._handle, self.id, found))
        turn = found.rotation
        return Pose(np.array(list(found.position)), np.array([turn.w, turn.x, turn.y, turn.z]))

    def set_pose(self, position: ArrayLike, wxyz: ArrayLike = UNTURNED) -> None:
        """Has the next step sweep the body to a pose."""
        check(lib.talus_field_set_pose(self.field._handle, self.id, pose(position, wxyz)))

    def teleport(self, position: ArrayLike, wxyz: ArrayLike = UNTURNED) -> None:
        """Has the next step put the body and its load at a pose, and disturb nothing on the way.

        That ends its contact with the soil, in `Field.settle` as in a step.
        """
        check(lib.talus_field_teleport(self.field._handle, self.id, pose(position, wxyz)))

    def remove(self) -> None:
        """Takes the body out of its field. Its load falls where it is."""
        check(lib.talus_field_remove_body(self.field._handle, self.id))

    @property
    def load(self) -> Load:
        """The soil on it, as of the last step."""
        load = Load._ask(lib.talus_field_get_load, self.field._handle, self.id)
        kilograms, count = ffi.new("double[]", lib.TALUS_MAX_MATERIALS), ffi.new("size_t *")
        check(lib.talus_field_get_load_composition(self.field._handle, self.id, kilograms, len(kilograms), count))
        load._kilograms = tuple(kilograms[0 : count[0]])
        return load

    def _options(self) -> Any:
        return asked("talus_body_options", lib.talus_field_get_body_options, self.field._handle, self.id)

    @property
    def options(self) -> BodyOptions:
        """A copy of its options."""
        options: BodyOptions = described(self._options(), BodyOptions)
        return options

    def set_options(self, **changes: Unpack[BodyOptions]) -> None:
        """Changes the options that are named. A body that stops carrying drops its load."""
        options = fill(self._options(), known(changes, BodyOptions))
        check(lib.talus_field_set_body_options(self.field._handle, self.id, options))

    def enable_forces(self, **options: Unpack[ForceOptions]) -> None:
        """Has each step work out the soil's force on it. Options that are not named return to their defaults."""
        struct = fill(initialised("talus_force_options", lib.talus_force_options_init), known(options, ForceOptions))
        check(lib.talus_field_set_force_options(self.field._handle, self.id, struct))

    def disable_forces(self) -> None:
        """Turns every part of the force off, as it is in a new body. That costs nothing."""
        self.enable_forces(load=False, cutting=False, bearing=False, traction=False)

    @property
    def force_options(self) -> ForceOptions:
        """A copy of its force options."""
        struct = asked("talus_force_options", lib.talus_field_get_force_options, self.field._handle, self.id)
        options: ForceOptions = described(struct, ForceOptions)
        return options

    def set_velocity(self, linear: ArrayLike, angular: ArrayLike = _STILL, *, belt: ArrayLike = _STILL) -> None:
        """Gives its velocity in world axes for the next step, in place of its change of pose over `dt`.

        `belt` is that of a track's ground run relative to the body: backwards when it drives forwards. The belt runs
        round the whole body at that speed. A rim or a belt that slips digs, and a belt conveys. In the dynamic model
        the velocity also sways the load and throws what spills.
        """
        check(lib.talus_field_set_velocity(self.field._handle, self.id, velocity(linear, angular, belt)))

    def set_dynamics(
        self,
        mobility: ArrayLike | None,
        *,
        other_forces: ArrayLike = _SIX_ZEROS,
        free_acceleration: ArrayLike = _SIX_ZEROS,
    ) -> None:
        """Tells how it responds, in place of the `mass` and `inertia` of `enable_forces`, which has to come first.

        Six numbers are three along the world's axes and three about them, at the body's origin. `mobility` is the
        (6, 6) acceleration that each unit of wrench gives: `J @ inv(M) @ J.T` for a link with Jacobian J in a mechanism
        with mass matrix M. `other_forces` is the force and torque of what else acts in the host's next step, such as
        the body's weight, and `free_acceleration` is the same as an acceleration. The two are added, and what they
        leave out is inferred a step late.

        It holds until the next call, `disable_forces` or a reset. None goes back to `mass` and `inertia`.
        """
        others, free = vector("other_forces", other_forces, 6), vector("free_acceleration", free_acceleration, 6)
        if mobility is None and any(others + free):
            raise invalid("mobility", None, "be given along with other_forces or free_acceleration")
        struct = ffi.NULL if mobility is None else dynamics(mobility, others, free)
        check(lib.talus_field_set_dynamics(self.field._handle, self.id, struct))

    @property
    def forces(self) -> Forces:
        """The soil's force on it as of the last step, to apply until the next.

        With a `mass` or dynamics it is solved one step ahead, for the move that the host is about to make. With neither
        it is that of the move just made.
        """
        return Forces._ask(lib.talus_field_get_forces, self.field._handle, self.id)

    def load_mesh(self) -> SurfaceMesh:
        """The soil on it as a closed, smooth mesh of about its volume, to draw it. With no load it is empty."""
        return fetch_mesh(lib.talus_field_get_load_mesh, self.field._handle, self.id)

    def columns(self) -> Array:
        """Its layers, loaded or not: the world points "bottom", "top" and "surface", and "soil" and "material"."""
        return fetch("talus_body_column", lib.talus_field_get_body_columns, self.field._handle, self.id)

    def triangles(self) -> Floats:
        """Its triangles in the world as (n, 3, 3), after a mesh has been thinned to what the grid can show."""
        return fetch("double", lib.talus_field_get_body_triangles, self.field._handle, self.id, item_shape=(3, 3))
