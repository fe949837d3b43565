"""Bodies and their loads."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from numpy.typing import ArrayLike, NDArray

from ._abi import lib
from ._arrays import Floats, fetch
from ._errors import check
from ._structs import UNTURNED, Record, asked, described, fill, known, pose

if TYPE_CHECKING:
    from ._field import Field


class BodyOptions(TypedDict, total=False):
    """The keywords of `Field.add_body` and `Body.set_options`."""

    displaces: bool
    """Whether it pushes soil aside. Default True."""
    carries: bool
    """Whether soil can rest on it. Default True."""


class Load(Record, c_type="talus_load"):
    """The soil on a body."""

    steps: int
    """In height steps of one cell, exactly."""
    volume: float
    mass: float
    centre: Floats
    """Its centre of mass in the world, or the body's origin if there is no soil."""
    axis: Floats
    """The direction of one side of its columns, which are squares one cell wide."""


@dataclass(frozen=True)
class Body:
    """A tool or vehicle in a field, from `Field.add_body`. Rotations are quaternions in the order w, x, y, z."""

    field: "Field"
    id: int

    def set_pose(self, position: ArrayLike, wxyz: ArrayLike = UNTURNED) -> None:
        """Has the next step sweep the body to a pose."""
        check(lib.talus_field_set_pose(self.field._handle, self.id, pose(position, wxyz)))

    def teleport(self, position: ArrayLike, wxyz: ArrayLike = UNTURNED) -> None:
        """Has the next step put the body and its load at a pose, and disturb nothing on the way."""
        check(lib.talus_field_teleport(self.field._handle, self.id, pose(position, wxyz)))

    def remove(self) -> None:
        """Takes the body out of its field. Its load falls where it is."""
        check(lib.talus_field_remove_body(self.field._handle, self.id))

    @property
    def load(self) -> Load:
        """The soil on it, as of the last step."""
        return Load._ask(lib.talus_field_get_load, self.field._handle, self.id)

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

    def columns(self) -> NDArray[Any]:
        """Its layers, to draw the load: the world points "bottom", "top" and "surface", and "soil" and "material"."""
        return fetch("talus_body_column", lib.talus_field_get_body_columns, self.field._handle, self.id)

    def triangles(self) -> Floats:
        """Its triangles in the world as (n, 3, 3), after a mesh has been thinned to what the grid can show."""
        return fetch("double", lib.talus_field_get_body_triangles, self.field._handle, self.id, item_shape=(3, 3))
