"""Shapes that are prepared once, for many bodies and many fields."""

from typing import Any, Self

from ._abi import ffi, lib
from ._errors import check
from ._shapes import Description, Mesh, shape_structs
from ._structs import asked, fill, initialised

_GRID_OPTIONS = ("cell_size", "height_step", "up")
"""The options of a field on which a prepared shape depends."""
_KEPT_PER_MESH = 4
"""Enough for a mesh that is used on a few grids or in a few bodies. Each holds a copy of the mesh's arrays."""


def _grid_of(field: Any) -> dict[str, float]:
    options = asked("talus_field_options", lib.talus_field_get_options, field)
    return {name: getattr(options, name) for name in _GRID_OPTIONS}


class PreparedShape:
    """The shapes of one body, checked and thinned for a grid. `Field.prepare_shape` makes one for `Field.add_body`.

    It suits every field with the same `cell_size`, `height_step` and `up`. It never changes, even if the arrays that
    it was made from do, and any number of threads may use it at once. Unpickling prepares it again.
    """

    _handle: Any
    _grid: dict[str, float]
    _parts: list[Description]

    def __init__(self) -> None:
        raise TypeError("a PreparedShape is made by Field.prepare_shape")

    @classmethod
    def _of(cls, field: Any, parts: list[Description]) -> Self:
        prepared = cls.__new__(cls)
        prepared._prepare(field, parts)
        return prepared

    def _prepare(self, field: Any, parts: list[Description]) -> None:
        made = ffi.new("talus_prepared_shape **")
        check(lib.talus_prepared_shape_create(field, shape_structs(parts), len(parts), made))
        self._handle = ffi.gc(made[0], lib.talus_prepared_shape_destroy)
        self._grid, self._parts = _grid_of(field), parts

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {"grid": self._grid, "parts": self._parts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        options, field = initialised("talus_field_options", lib.talus_field_options_init), ffi.new("talus_field **")
        check(lib.talus_field_create(fill(options, {"width": 1, "height": 1, **state["grid"]}), ffi.NULL, field))
        try:
            self._prepare(field[0], state["parts"])
        finally:
            lib.talus_field_destroy(field[0])


def prepared_once(mesh: Mesh, field: Any, parts: list[Description]) -> PreparedShape:
    """`parts` prepared for a `talus_field`. The result is kept on `mesh`, which is one of them, for the next call."""
    grid = _grid_of(field)
    kept: tuple[PreparedShape, ...] = getattr(mesh, "_prepared", ())
    for prepared in kept:
        # Every byte is compared, since the caller may have changed an array in place.
        if prepared._grid == grid and prepared._parts == parts:
            return prepared
    prepared = PreparedShape._of(field, parts)
    # One assignment needs no lock: at worst, two threads both prepare it.
    object.__setattr__(mesh, "_prepared", (prepared, *kept)[:_KEPT_PER_MESH])
    return prepared
