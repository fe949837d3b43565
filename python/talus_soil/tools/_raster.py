"""One band of a raster, read a strip at a time with north up, so that no whole copy of it is ever in memory."""

import contextlib
import math
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import NotGeoreferencedWarning
from rasterio.windows import Window

from .._arrays import Array, Floats, Mask
from .._structs import Rect
from . import _ascii_grid
from ._ascii_grid import is_mark

MOST_CELLS = 1 << 31
"""About 46,000 a side, which takes 9 GB."""
_GDAL_CACHE_BYTES = 128 << 20
"""Room for a row of tiles of each raster. GDAL's default is a twentieth of the machine's memory."""
_STRIP_CELLS = 1 << 20
"""Enough that Python's share of the time is small, and few enough that a strip's arrays are a few tens of MB."""
_SAME_PLACE_CELLS = 0.01
"""How far apart the edges of two grids may be, in cells. Text formats round them."""


class Raster:
    def __init__(self, file: rasterio.DatasetReader, band: int | None, no_data: Sequence[float] = ()) -> None:
        self.file, self.band, self.more_no_data = file, _band(file, band), no_data
        self.files = [Path(name) for name in file.files]
        self.shape: tuple[int, int] = file.shape
        if math.prod(self.shape) > MOST_CELLS:
            raise ValueError(f"it has {file.width} by {file.height} cells, and the most is {MOST_CELLS:,}: clip it")
        index = self.band - 1
        self.dtype, self.no_data = file.dtypes[index], file.nodatavals[index]
        self.scale, self.offset, self.unit = file.scales[index], file.offsets[index], file.units[index]
        # GDAL heeds an alpha band only if it is of whole numbers, is the last, and has no mask or no-data beside it.
        self._alphas = [band for band in _alpha_bands(file) if band != self.band]
        colours = file.colormap(self.band) if file.colorinterp[index] == ColorInterp.palette else {}
        self._clear = [value for value, (*_, alpha) in colours.items() if not alpha]
        is_plain = file.mask_flag_enums[index] in ([MaskFlags.all_valid], [MaskFlags.nodata])
        self.has_mask = bool(not is_plain or self._alphas or self._clear)
        """Whether anything but a no-data value hides cells."""
        self.has_unread_prj = False
        if "complex" in self.dtype:
            raise ValueError("it holds complex numbers")
        if not self.scale or not math.isfinite(self.scale + self.offset):
            raise ValueError(f"its scale is {self.scale} and its offset {self.offset}")
        # A picture with no georeferencing has its top row first.
        self._is_south_up = file.transform.e > 0 and not file.transform.is_identity
        across, _, x, _, along, y = file.transform[:6]
        self.extent = (*sorted((x, x + across * file.width)), *sorted((y, y + along * file.height)))
        """West, east, south and north."""

    def strips(self, cells: int | None = None) -> list[Rect]:
        """Bands of whole rows that cover it, from the north, each of up to so many `cells`."""
        rows, columns = self.shape
        most = max(1, (cells or _STRIP_CELLS) // columns)
        return [Rect(0, top, columns, min(most, rows - top)) for top in range(0, rows, most)]

    def window(self, strip: Rect) -> Window:
        """Where a strip is in the file."""
        top = self.shape[0] - strip.y - strip.height if self._is_south_up else strip.y
        return Window(0, top, strip.width, strip.height)

    def turned(self, values: Array) -> Array:
        """Turns a strip from the file's order to north up and west left, or back."""
        return values[:: -1 if self._is_south_up else 1, :: -1 if self.file.transform.a < 0 else 1]

    def stored(self, strip: Rect) -> tuple[Array, Mask]:
        """The values as the file has them, and which of them are no-data."""
        window = self.window(strip)
        values = self.file.read(self.band, window=window)
        is_void = (self.file.read_masks(self.band, window=window) == 0) | np.isnan(values)
        for band in self._alphas:
            alpha = self.file.read(band, window=window)
            is_void |= ~(alpha > 0) | (alpha == self.file.nodatavals[band - 1])
        if self._clear:
            is_void |= np.isin(values, self._clear)
        # A mask band hides the no-data value from GDAL.
        for value in [*self.more_no_data, *([] if self.no_data is None else [self.no_data])]:
            is_void |= is_mark(values, value)
        return self.turned(values), self.turned(is_void)

    def scaled(self, values: Array, is_void: Mask) -> Floats:
        """Stored values in the band's unit, with NaN for no data."""
        return np.asarray(np.where(is_void, np.nan, values.astype(np.float64)) * self.scale + self.offset)

    def read(self, strip: Rect) -> Floats:
        return self.scaled(*self.stored(strip))

    def has_grid_of(self, other: "Raster") -> bool:
        tolerance = _SAME_PLACE_CELLS * other.file.res[0]
        is_straight = not (self.file.transform.b or self.file.transform.d)
        return is_straight and self.shape == other.shape and np.allclose(self.extent, other.extent, 0, tolerance)


def _alpha_bands(file: rasterio.DatasetReader) -> list[int]:
    return [band for band, kind in zip(file.indexes, file.colorinterp, strict=True) if kind == ColorInterp.alpha]


def _band(file: rasterio.DatasetReader, band: int | None) -> int:
    if file.count == 0:
        raise ValueError(f"it has no band: give one of its parts, {', '.join(file.subdatasets)}")
    bands = [band for band in file.indexes if band not in _alpha_bands(file)]
    if band is None and len(bands) > 1:
        raise ValueError(f"it has {file.count} bands: pick one with `rio stack --bidx`, or for IN with --band")
    if band is not None and band not in file.indexes:
        raise ValueError(f"--band is {band}, and its bands are 1 to {file.count}")
    if not bands or (band and band not in bands):
        raise ValueError(f"band {band or 1} is an alpha band, which hides cells and holds no heights")
    return band or int(bands[0])


@contextlib.contextmanager
def gdal_settings() -> Iterator[None]:
    """Rasters are read and written within this."""
    with rasterio.Env(GDAL_CACHEMAX=_GDAL_CACHE_BYTES, GDAL_TIFF_INTERNAL_MASK=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", NotGeoreferencedWarning)
        yield


@contextlib.contextmanager
def open_raster(name: str, band: int | None = None, no_data: Sequence[float] = ()) -> Iterator[Raster]:
    with contextlib.ExitStack() as stack:
        path, files = Path(name), list[Path]()
        if path.is_file() and not path.stat().st_size:
            raise ValueError("it is empty")
        if _ascii_grid.is_ascii_grid(path):
            path, files = _ascii_grid.convert(path, Path(stack.enter_context(TemporaryDirectory(prefix="talus-"))))
        raster = Raster(stack.enter_context(rasterio.open(path if files else name)), band, no_data)
        raster.files += files
        raster.has_unread_prj = not raster.file.crs and any(file.suffix.lower() == ".prj" for file in files)
        yield raster
