"""The calls of a field that read, write and count the terrain."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import (
    Array,
    ArrayLike,
    Floats,
    Labels,
    fetch,
    grid,
    packed,
    pointer,
    spread,
    unrepeated,
    unsigned,
    whole,
    writable,
)
from ._errors import check, invalid
from ._handle import Handle
from ._meshes import SurfaceMesh, fetch_mesh
from ._structs import Record, Rect, RectLike, asked, checked_rect, vector


class Totals(Record, c_type="talus_totals"):
    """Where the soil is, exactly. Volumes are in height steps of one cell."""

    steps: int
    """The sum of the next four, `flying` and `compacted`.

    With one material and no swell, only writes and pours change it.
    """
    terrain: int
    loads: int
    held: int
    """With nowhere to go. It returns where it was once there is room."""
    exported: int
    """Dropped off the grid or on no-data."""
    mass: int
    """In units of `step_volume` kilograms. Only writes and pours change it."""
    remainders: int
    """The part of `mass` that is less than a height step of each material."""
    step_volume: float
    """The cubic metres in one height step of one cell."""
    flying: int
    """In the air, in the dynamic model."""
    compacted: int
    """Pressed into the terrain and into loads, as the loose soil that it was."""


class Strata(Record, c_type="talus_strata"):
    """What one column of terrain is made of."""

    height: float
    floor: float
    """The top of what does not avalanche: the bank, or else the bedrock, or else minus infinity."""
    bedrock: float
    bank_material: int
    """At the top of the bank."""
    loose_material: int
    """At the top of the loose soil, or of the bank where that lies bare."""


class Terrain(Handle):
    def _options(self) -> Any:
        return asked("talus_field_options", lib.talus_field_get_options, self._handle)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        options = self._options()
        return options.height, options.width

    @property
    def cell_size(self) -> float:
        """The distance between samples, in metres."""
        return float(self._options().cell_size)

    def _window(self, rect: RectLike | None) -> tuple[Any, tuple[int, int]]:
        """The `talus_rect` and its shape, checked before an array of that shape is made."""
        rows, columns = self.shape
        area = Rect(0, 0, columns, rows) if rect is None else checked_rect(rect)
        if area.x + area.width > columns or area.y + area.height > rows:
            raise invalid("rect", area, f"lie within the grid of {columns} by {rows}")
        return ffi.new("talus_rect *", area), (area.height, area.width)

    @property
    def heights(self) -> Floats:
        """A copy of the ground as [y, x], with the cover on buried bodies, and NaN for no data.

        Change the field with `write_heights`.
        """
        return self.read_heights()

    def read_heights(self, rect: RectLike | None = None, *, out: Array | None = None) -> Array:
        """The terrain in `rect`, or all of it, in a new float64 array or in `out`, which may be float32 or a view."""
        return self._read(lib.talus_field_read_heights, rect, out)

    @property
    def compaction(self) -> Floats:
        """The metres of loose soil that bodies have pressed into each column beyond its height, as [y, x].

        It is a copy, with 0 for no data.
        """
        return self.read_compaction()

    def read_compaction(self, rect: RectLike | None = None, *, out: Array | None = None) -> Array:
        """Like `read_heights`, for the `compaction`."""
        return self._read(lib.talus_field_read_compaction, rect, out)

    def _read(self, call: Callable[..., int], rect: RectLike | None, out: Array | None) -> Array:
        window, shape = self._window(rect)
        values = np.empty(shape) if out is None else writable("out", out, shape)
        check(call(self._handle, window, grid("talus_buffer", values)))
        return values

    def terrain_mesh(self, rect: RectLike | None = None) -> SurfaceMesh:
        """The terrain in `rect`, or all of it, to draw it. Each sample has a vertex, so arrays reshape to [y, x].

        No triangle uses a sample with no data. A vertex is disturbed if its height, or in bank ground the top of its
        bank, is not what `reset` would return it to, or if it lies between two such.
        """
        window, (rows, columns) = self._window(rect)
        # One that is too large is left for the library to refuse.
        room = rows * columns if rows * columns <= lib.TALUS_MAX_MESH_SAMPLES else 0
        return fetch_mesh(lib.talus_field_get_terrain_mesh, self._handle, window, room=room)

    def terrain_checksum(self, rect: RectLike | None = None) -> int:
        """A number that changes when the `terrain_mesh` of `rect` does, and costs far less. Draw only when it has."""
        window, (rows, columns) = self._window(rect)
        found = ffi.new("uint64_t *")
        check(
            lib.talus_field_get_terrain_checksum(
                self._handle, [(0, 0, columns, rows)] if rect is None else window, found
            )
        )
        return int(found[0])

    def write_heights(self, heights: ArrayLike, rect: RectLike | None = None, *, survey: bool = False) -> None:
        """Sets the terrain in `rect`, or everywhere, from an array of its shape or from one number.

        In bank ground a lower height is a cut and a higher one is loose soil, unless `survey` makes it all bank.
        On the whole grid, one number costs only what is not flat, as does an array that is broadcast from one.
        """
        window, shape = self._window(rect)
        array, write = spread("heights", heights, shape), lib.TALUS_WRITE_SURVEY if survey else lib.TALUS_WRITE_EDIT
        check(lib.talus_field_write_heights(self._handle, window, grid("talus_array", array), write))

    def read_materials(self, rect: RectLike | None = None) -> tuple[Labels, Labels]:
        """The index of the bank's material and of the surface's, each as [y, x], in `rect` or everywhere.

        The surface's is that of the loose soil, or the bank's where that lies bare.
        """
        window, shape = self._window(rect)
        bank, top = np.empty(shape, np.uint8), np.empty(shape, np.uint8)
        check(lib.talus_field_read_materials(self._handle, window, pointer("uint8_t", bank), pointer("uint8_t", top)))
        return bank, top

    def write_materials(self, materials: ArrayLike, rect: RectLike | None = None) -> None:
        """Gives each column a material by its index: the bank's in bank ground, and the loose soil's otherwise.

        On the whole grid, one number costs only what is not flat, as does an array that is broadcast from one.
        """
        window, shape = self._window(rect)
        stored = whole("materials", unrepeated(spread("materials", materials, shape)), np.uint8)
        if stored.size == 1:
            check(lib.talus_field_fill_materials(self._handle, window, stored.item()))
        else:
            array = packed(np.broadcast_to(stored, shape), np.uint8)
            check(lib.talus_field_write_materials(self._handle, window, pointer("uint8_t", array)))

    def write_stratum(self, material: int, top: ArrayLike, rect: RectLike | None = None) -> None:
        """Makes the bank one material, by its index, under the heights `top`: a number, or an array for the rect.

        NaN leaves a column as it is. In loose ground it is the loose soil. Write the heights first, and then the strata
        from the top one down. On the whole grid, one number costs only what is not flat.
        """
        window, shape = self._window(rect)
        index, array = unsigned("material", material), spread("top", top, shape)
        check(lib.talus_field_write_stratum(self._handle, window, index, grid("talus_array", array)))

    def write_bedrock(self, heights: ArrayLike, rect: RectLike | None = None) -> None:
        """Sets the height under which nothing avalanches or is dug. NaN means no bedrock.

        On the whole grid, one number costs only what is not flat, as does an array that is broadcast from one.
        """
        window, shape = self._window(rect)
        array = spread("heights", heights, shape)
        check(lib.talus_field_write_bedrock(self._handle, window, grid("talus_array", array)))

    def disturb(self, rect: RectLike | None = None) -> None:
        """Has the bank checked as if it had just been cut, so that surveyed walls that are too tall fail."""
        check(lib.talus_field_disturb(self._handle, self._window(rect)[0]))

    def pour(self, point: ArrayLike, volume: float, material: int = 0, *, velocity: ArrayLike | None = None) -> int:
        """Drops `volume` m³ of loose soil from `point`, and gives the whole height steps that fell.

        It lands on the first surface under the point, or on the terrain if that is higher, and passes through no solid.
        In the dynamic model it flies as one parcel in the steps that follow, from a `velocity` of up to 1,000 m/s. The
        static model's soil drops straight down.
        """
        start, index, steps = vector("point", point), unsigned("material", material), ffi.new("int64_t *")
        if velocity is None:
            check(lib.talus_field_pour(self._handle, start, volume, index, steps))
        else:
            check(lib.talus_field_pour_moving(self._handle, start, vector("velocity", velocity), volume, index, steps))
        return int(steps[0])

    def parcels(self) -> Array:
        """The soil in flight, oldest first, as a structured array: `parcels["position"]` is (n, 3).

        The others are "velocity", "volume", the "radius" of a ball of that volume, "material", and an "id" that lasts
        until the parcel lands or merges into an older one. The static model has none.
        """
        return fetch("talus_parcel", lib.talus_field_get_parcels, self._handle)

    def totals(self) -> Totals:
        """Counts all soil afresh, at a cost that follows the area touched."""
        return Totals._ask(lib.talus_field_get_totals, self._handle)

    def masses(self) -> Array:
        """Each material's part of `totals().mass`, wherever it is, as exact integers.

        They count from height 0, in units of `cell_size`² × `height_step` × 1 kg/m³. `composition` gives kilograms.
        """
        return fetch("int64_t", lib.talus_field_get_masses, self._handle, room=lib.TALUS_MAX_MATERIALS)

    def composition(self, rect: RectLike | None = None) -> Floats:
        """The kilograms of each material in the ground of `rect`, or of the whole grid, by index.

        That is the terrain, what has been packed into it, and the cover on buried bodies. Where there is no bedrock
        the lowest stratum has no bottom. It then counts from height 0, and is negative if its top is lower.
        """
        window, room = self._window(rect)[0], lib.TALUS_MAX_MATERIALS
        return fetch("double", lib.talus_field_get_composition, self._handle, window, room=room)

    def strata(self, x: int, y: int) -> Strata:
        """What the terrain at column `x` and row `y` is made of."""
        return Strata._ask(lib.talus_field_get_strata, self._handle, unsigned("x", x), unsigned("y", y))
