"""Writes a field as a raster: a GeoTIFF, which takes a strip at a time, and from that any other format."""

import contextlib
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio._err import CPLE_BaseError
from rasterio.drivers import driver_from_extension
from rasterio.errors import RasterioError

from .._arrays import Array, Mask
from .._structs import Rect
from . import _side_files, _staging
from ._earthworks import Earthworks
from ._raster import Raster, open_raster
from ._side_files import PRJ_TAG, prj_checksum
from ._surveyed_field import SurveyedField

_LOSSLESS = ("lzw", "deflate", "zstd", "lzma", "packbits")
_FORMAT_OPTIONS: dict[str, dict[str, Any]] = {"AAIGrid": {"significant_digits": 15}, "COG": {"bigtiff": "if_safer"}}
_DRIVERS = {".grd": "GS7BG", ".flt": "EHdr"}
"""What GIS programs mean by extensions that GDAL has several formats for, or none."""
_SINGLE_PRECISION = float(np.finfo(np.float32).eps)
_NO_DATA = float(np.float32(-1e38))
"""For hidden cells in a format with no mask. The lowest float, once a header has rounded it, is no float."""
_TRIAL_SIDE = 16
"""Cells. Any format takes this many at once."""


def _driver(target: Path, name: str | None) -> str:
    if name is None:
        try:
            name = _DRIVERS.get(target.suffix.lower()) or driver_from_extension(target.name.lower())
        except ValueError:
            raise ValueError(f"no format has the extension of {target}: use .tif, or give --driver") from None
    with rasterio.Env() as environment:
        known: dict[str, str] = {driver.lower(): driver for driver in environment.drivers()}
    if name.lower() not in known:
        raise ValueError(f"GDAL has no driver {name}: try GTiff, COG or AAIGrid")
    if name.lower() in ("vrt", "mem"):
        raise ValueError(f"a {name} file holds no heights of its own: write a .tif")
    return known[name.lower()]


class Output:
    def __init__(self, site: SurveyedField, target: Path, driver: str | None) -> None:
        self._site, self._target = site, target
        self._source = source = site.survey.heights
        self._name, self._driver = target.name, _driver(target, driver)
        self._cell = site.survey.cell
        self._step = abs(site.levels.step / site.levels.z_unit)
        """In the band's unit."""
        # Whole numbers could not hold the new heights, and 32 bits cannot hold fine steps on high ground.
        largest = (site.survey.reach / abs(site.levels.z_unit) + abs(source.offset)) / abs(source.scale)
        is_fine = largest * _SINGLE_PRECISION > self._step / abs(source.scale)
        self._dtype = np.result_type(source.dtype, np.float64 if is_fine else np.float32)
        self._tags = {key: value for key, value in source.file.tags().items() if key != PRJ_TAG}
        self._keeps_mask = source.has_mask and self._driver in ("GTiff", "COG")
        named = [source.no_data, *(value for value in source.more_no_data if not math.isnan(value))]
        named += [_NO_DATA] if source.has_mask and not self._keeps_mask else []
        self._no_data = next((value for value in named if value is not None), None)

    @contextlib.contextmanager
    def _geotiff(self, path: Path, shape: tuple[int, int]) -> Iterator[Any]:
        source, file = self._source, self._source.file
        layout = {}
        if file.driver == "GTiff" and self._driver == "GTiff":
            kept = ("tiled", "blockxsize", "blockysize") if file.profile.get("tiled") else ()
            layout = {key: file.profile[key] for key in kept}
            if compress := file.profile.get("compress"):
                layout["compress"] = compress if compress in _LOSSLESS else "deflate"
        place = {"crs": file.crs, "transform": None if file.transform.is_identity else file.transform}
        if file.transform.is_identity and self._driver != "GTiff":
            # Other formats would take the rows to run north.
            place["transform"] = rasterio.Affine(self._cell, 0, 0, 0, -self._cell, self._cell * shape[0])
        values = {"dtype": self._dtype, "nodata": self._no_data, "bigtiff": "if_safer"}
        with rasterio.open(path, "w", "GTiff", shape[1], shape[0], 1, **place, **values, **layout) as made:
            made.update_tags(**self._tags)
            tags = file.tags(source.band).items()
            made.update_tags(1, **{key: value for key, value in tags if not key.startswith("STATISTICS_")})
            made.scales, made.offsets, made.units = [source.scale], [source.offset], [source.unit or ""]
            made.descriptions = [file.descriptions[source.band - 1] or ""]
            yield made

    def _values(self, stored: Array, is_void: Mask, change: Array) -> Array:
        """Ground that did not move keeps the very values that it had."""
        values: Array = np.where(change == 0, stored, stored + change).astype(self._dtype)
        if self._no_data is not None and math.isfinite(self._no_data):
            # Ground may come to rest at the no-data value, which GDAL matches to a few bits.
            nudge = 16 * _SINGLE_PRECISION * max(abs(self._no_data), self._step)
            values[(change != 0) & np.isclose(values, self._no_data, rtol=0, atol=nudge / 2)] += nudge
        values[is_void] = math.nan if self._no_data is None else self._no_data
        return values

    def check(self) -> list[Path]:
        """Refuses, before the work, an output that cannot be written. Gives the files that it reads or takes."""
        inputs = self._site.survey.files
        with _staging.folder_near(self._target) as folder:
            self._try_format(folder)
            return _side_files.check(folder, self._target, inputs) + inputs

    def write(
        self, folder: Path, strips: Iterable[Rect], works: Earthworks | None = None
    ) -> tuple[dict[Path, Path], list[Path]]:
        """Writes in `folder`, and adds what has moved to any `works`. Gives what `_staging.publish` takes."""
        source, levels = self._source, self._site.levels
        with self._staged(folder, source.shape) as file:
            for strip in strips:
                stored, was_void = source.stored(strip)
                before, now = levels.steps(source.scaled(stored, was_void)), self._site.steps(strip)
                if works:
                    works.add(strip, now, now - before)
                # Adding the change, rather than writing rounded heights, keeps the file's own volume.
                change = np.nan_to_num(now - before) * levels.step / (levels.z_unit * source.scale)
                if (is_new := was_void & ~np.isnan(now)).any():
                    height = (now + levels.datum_steps) * levels.step / levels.z_unit
                    stored = np.where(is_new, 0, stored)
                    change = np.where(is_new, (height - source.offset) / source.scale, change)
                is_void, window = np.isnan(now), source.window(strip)
                file.write(source.turned(self._values(stored, is_void, change)), 1, window=window)
                if self._keeps_mask:
                    file.write_mask(source.turned(~is_void), window=window)
        return _side_files.plan(folder, self._target, self._site.survey.files)

    def _try_format(self, folder: Path) -> None:
        sample = np.sqrt(np.arange(_TRIAL_SIDE**2, dtype=self._dtype) + 2).reshape(_TRIAL_SIDE, -1)
        if self._no_data is not None:
            sample[1, 1] = self._no_data
        with self._staged(folder, (_TRIAL_SIDE, _TRIAL_SIDE)) as file:
            file.write(sample, 1)
        if checksum := prj_checksum(folder / self._name):
            self._tags[PRJ_TAG] = checksum

    @contextlib.contextmanager
    def _staged(self, folder: Path, shape: tuple[int, int]) -> Iterator[Any]:
        """A GeoTIFF to fill, which then becomes the output in `folder`."""
        path = folder / self._name
        plain = path if self._driver == "GTiff" else folder / f"plain-{self._name}.tif"
        try:
            with self._geotiff(plain, shape) as file:
                yield file
            if plain != path:
                rasterio.shutil.copy(plain, path, self._driver, strict=True, **_FORMAT_OPTIONS.get(self._driver, {}))
            # GDAL rounds or drops what a format cannot hold, and a full disk may go unreported.
            with open_raster(str(plain)) as wanted:
                lost = self._lost(wanted, path)
        # rasterio raises SystemError when a driver fails without a word.
        except (RasterioError, CPLE_BaseError, SystemError) as error:
            raise OSError(f"cannot write {self._name} as {self._driver}: {error.__cause__ or error}") from None
        if lost:
            raise ValueError(f"the format {self._driver} would not keep {lost}: write a .tif")
        if plain != path:
            rasterio.shutil.delete(plain)

    def _lost(self, wanted: Raster, path: Path) -> str | None:
        try:
            with open_raster(str(path), band=1) as written:
                return self._difference(wanted, written)
        except ValueError:
            # An ASCII grid cannot start in the east.
            return "the georeferencing"

    def _difference(self, wanted: Raster, written: Raster) -> str | None:
        if not written.has_grid_of(wanted) or (wanted.file.crs and not written.file.crs):
            return "the georeferencing"
        for strip in wanted.strips():
            ours, theirs = wanted.read(strip), written.read(strip)
            # Other programs are less lenient than `read` with a no-data value that has been rounded.
            shown = written.file.read(1, window=written.window(strip), masked=True).astype(np.float64).filled(np.nan)
            if not np.array_equal(np.isnan(ours), np.isnan(written.turned(shown))):
                return "the no-data"
            if not np.allclose(ours, theirs, rtol=0, atol=self._step / 2, equal_nan=True):
                return "the heights"
        return None
