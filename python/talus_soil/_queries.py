"""The calls of a field that a robot simulator makes each step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, Floats, dtype_of, grid, numbers, pointer, unsigned, vectors, writable
from ._enums import Window
from ._errors import check, invalid
from ._structs import UNTURNED, Rect, RectLike, asked, checked_rect, fill, initialised, pose, rect_of
from ._terrain import Terrain


@dataclass(frozen=True)
class Export:
    """What `Field.export` wrote."""

    written: list[Rect]
    """The rectangles of the host's grid."""
    clamped: int
    """The samples outside the host's range. If there are any, it needs a heightfield with a wider one."""
    lowest: float
    """In metres, before clamping."""
    highest: float


@dataclass(frozen=True)
class Patch:
    """What `Field.export_patch` gives."""

    samples: Array
    """The stored values, as [y, x]."""
    rect: Rect
    """Where they go in the host's grid."""
    clamped: int
    """The samples outside the host's range. If there are any, it needs a heightfield with a wider one."""
    lowest: float
    """In metres, before clamping."""
    highest: float


def _format(**values: float | str) -> Any:
    layout = initialised("talus_format", lib.talus_format_init)
    fill(layout, values, {"window": "TALUS_WINDOW_"})
    return layout


class Queries(Terrain):
    def sample(self, points: ArrayLike, *, with_loads: bool = False) -> tuple[Floats, Floats]:
        """The heights and unit normals over or under points of (..., 3). Both are NaN off the grid and by no-data."""
        places = vectors("points", points)
        heights, normals = np.empty(places.shape[:-1]), np.empty(places.shape)
        given, *found = (pointer("double", array) for array in (places, heights, normals))
        check(lib.talus_field_sample(self._handle, given, heights.size, bool(with_loads), *found))
        return heights, normals

    def height_patch(
        self,
        position: ArrayLike,
        wxyz: ArrayLike = UNTURNED,
        *,
        shape: tuple[int, int],
        spacing: float,
        with_loads: bool = False,
    ) -> Floats:
        """Heights above a robot's own, on a level grid centred on it. The columns run along its heading."""
        rows, columns = (unsigned("shape", count) for count in shape)
        heights, robot = np.empty((rows, columns)), pose(position, wxyz)
        out = pointer("double", heights)
        check(lib.talus_field_height_patch(self._handle, robot, columns, rows, spacing, bool(with_loads), out))
        return heights

    def cast_rays(
        self, origins: ArrayLike, directions: ArrayLike, reach: ArrayLike = np.inf, *, with_loads: bool = False
    ) -> tuple[Floats, Floats]:
        """The distance to the first soil along each ray, or infinity, and the normal there. The arguments broadcast."""
        starts, headings, reaches = (
            vectors("origins", origins),
            vectors("directions", directions),
            numbers("reach", reach),
        )
        shapes = starts.shape[:-1], headings.shape[:-1], reaches.shape
        try:
            rays = np.empty(np.broadcast_shapes(*shapes), dtype_of("talus_ray"))
        except ValueError as error:
            raise invalid("the number of origins, directions and reaches", shapes, "agree") from error
        rays["origin"], rays["direction"], rays["reach"] = starts, headings, reaches
        hits = np.empty(rays.shape, dtype_of("talus_hit"))
        given, found = pointer("talus_ray", rays), pointer("talus_hit", hits)
        check(lib.talus_field_cast_rays(self._handle, given, rays.size, bool(with_loads), found))
        return hits["distance"], hits["normal"]

    def take_changes(self, limit: int = 64) -> list[Rect]:
        """The rectangles whose terrain has changed since the last call. More than `limit` are joined."""
        rects, count = ffi.new("talus_rect[]", unsigned("limit", limit)), ffi.new("size_t *")
        check(lib.talus_field_take_changes(self._handle, rects, len(rects), count))
        return [rect_of(rect) for rect in rects[0 : count[0]]]

    def export(
        self,
        out: Array,
        rects: list[Rect] | list[RectLike] | None = None,
        *,
        offset: float = 0.0,
        scale: float = 1.0,
        lowest: float = -np.inf,
        highest: float = np.inf,
        no_data: float = np.nan,
        block: int = 1,
        coarsening: int = 1,
        window: Window = "hole",
    ) -> Export:
        """Writes `(height - offset) / scale` for `rects`, or everywhere, into an engine's whole heightfield.

        Values are clamped to `lowest` and `highest`, and rectangles grow to multiples of `block`. `out` has a sample
        at every `coarsening` of the field's, so `(n - 1) // coarsening + 1` along a side of n. Where an `Exchange`
        has turned soil into grains, `window` shows no data, the soil left under them, or the ground without them.
        """
        layout = _format(
            offset=offset,
            scale=scale,
            lowest=lowest,
            highest=highest,
            no_data=no_data,
            block=block,
            coarsening=coarsening,
            window=window,
        )
        # The library refuses a coarsening of 0.
        (rows, columns), every = self.shape, layout.coarsening or 1
        samples = grid("talus_buffer", writable("out", out, ((rows - 1) // every + 1, (columns - 1) // every + 1)))
        areas = ffi.new("talus_rect[]", [(0, 0, columns, rows)] if rects is None else list(map(checked_rect, rects)))
        report = asked(
            "talus_export_report", lib.talus_field_export, self._handle, areas, len(areas), layout, samples, areas
        )
        return Export([rect_of(area) for area in areas], report.clamped, report.lowest, report.highest)

    def export_patch(
        self,
        rect: RectLike,
        *,
        dtype: DTypeLike = np.float32,
        offset: float = 0.0,
        scale: float = 1.0,
        lowest: float = -np.inf,
        highest: float = np.inf,
        no_data: float = np.nan,
        block: int = 1,
        coarsening: int = 1,
        window: Window = "hole",
        whole_blocks: bool = False,
    ) -> Patch:
        """Like `export` for one rectangle of the field, into a new array of just the samples that it affects.

        With `whole_blocks`, the last blocks reach past the grid's edge, as in a padded heightfield, and hold `no_data`.
        """
        layout = _format(
            offset=offset,
            scale=scale,
            lowest=lowest,
            highest=highest,
            no_data=no_data,
            block=block,
            coarsening=coarsening,
            window=window,
        )
        area = ffi.new("talus_rect *", checked_rect(rect))
        check(lib.talus_field_export_rect(self._handle, area, layout, area))
        if whole_blocks:
            area.width += -area.width % layout.block
            area.height += -area.height % layout.block
        shape = area.height, area.width
        samples = writable("an array of dtype", np.empty(shape, dtype), shape)
        buffer = grid("talus_buffer", samples)
        report = asked("talus_export_report", lib.talus_field_export_patch, self._handle, area, layout, buffer)
        return Patch(samples, rect_of(area), report.clamped, report.lowest, report.highest)
