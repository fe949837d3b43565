"""A raster of heights in metres, and the rasters that lie on its grid."""

import contextlib
import math
from collections.abc import Iterator, Sequence

from ._no_data import checked_range
from ._raster import Raster, open_raster
from ._units import cell_size, height_unit


def _projection(raster: Raster) -> dict[str, object]:
    return dict(raster.file.crs.to_dict()) if raster.file.crs else {}


class Survey:
    def __init__(self, heights: Raster, xy_unit: float | None, z_unit: float | None) -> None:
        self.heights, self.files = heights, list(heights.files)
        self.cell = cell_size(heights, xy_unit)
        self.z_unit = height_unit(heights, xy_unit, z_unit)
        if (found := checked_range(heights, self.z_unit)) is None:
            raise ValueError("every cell is no-data")
        self.lowest, self.highest = found
        self.reach = max(map(math.fabs, found))
        """The metres from 0 of the farthest height."""

    @contextlib.contextmanager
    def beside(self, name: str, role: str, no_data: Sequence[float] = ()) -> Iterator[Raster]:
        """Opens a raster that must lie on the heights' grid, and names it in what goes wrong."""
        try:
            with open_raster(name, no_data=no_data) as raster:
                if raster.has_unread_prj and self.heights.file.crs:
                    raise ValueError("its .prj is not a coordinate system that GDAL knows: mend or remove it")
                ours, theirs = _projection(self.heights), _projection(raster)
                # Formats spell one CRS differently, and only one of the two may have a vertical part.
                keys = ours.keys() & theirs.keys() & {"proj", "zone", "lon_0", "lat_0", "x_0", "y_0", "units"}
                if not raster.has_grid_of(self.heights) or any(ours[key] != theirs[key] for key in keys):
                    raise ValueError("it is not on the grid of the heights: put it there with `rio warp --like`")
                self.files += [file for file in raster.files if file not in self.files]
                yield raster
        except ValueError as error:
            raise ValueError(f"in {role} {name}: {error}") from None
