"""A live field from a site's rasters, written back with their georeferencing. It needs the `tools` extra."""

import contextlib
import math
import os
import re
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self, Unpack

import numpy as np
from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError

from .._arrays import ArrayLike, Floats, numbers, spread
from .._errors import InvalidArgumentError, invalid
from .._field import Field
from .._keywords import FieldOptions
from .._structs import Rect
from . import _side_files, _staging
from ._earthworks import Earthworks
from ._output import Output
from ._picture import check_format
from ._raster import gdal_settings, open_raster
from ._survey import Survey
from ._surveyed_field import SurveyedField

__all__ = ["CutAndFill", "Site"]

FileName = str | os.PathLike[str]


class CutAndFill(NamedTuple):
    """The earthworks between two surfaces."""

    cut: float
    """The m³ by which the ground goes down."""
    fill: float
    """The m³ by which it goes up."""
    rise: Floats
    """The metres by which each sample goes up, as the field's [y, x], with NaN where either surface has no data."""


@contextlib.contextmanager
def _doing(job: str) -> Iterator[None]:
    """Names the job in what goes wrong, and the keywords in place of the command's flags."""
    try:
        with gdal_settings():
            yield
    except ValueError as error:
        message = re.sub(r"--(xy|z)-unit", r"\1_unit", str(error)).replace("--nodata none", "nodata=math.nan")
        raise InvalidArgumentError(
            f"cannot {job}: {re.sub('--(nodata|band)', lambda flag: flag[1], message)}"
        ) from None
    except (RasterioError, CPLE_BaseError) as error:
        raise OSError(f"cannot {job}: {error.__cause__ or error}") from None


class Site:
    """A field with a sample at the centre of each cell of a raster of heights. Its columns run east.

    It reads that raster again to write, so it keeps the file open until `close` or the end of a `with` block.
    """

    def __init__(
        self,
        heights: FileName,
        *,
        bedrock: FileName | None = None,
        material_map: FileName | None = None,
        material_codes: Mapping[int, int] | None = None,
        datum: float = 0.0,
        rows_run: Literal["north", "south"] = "north",
        xy_unit: float | None = None,
        z_unit: float | None = None,
        nodata: float | Sequence[float] = (),
        band: int | None = None,
        **options: Unpack[FieldOptions],
    ) -> None:
        """Reads `heights` as `talus settle` does, and makes that ground the start of a field with these `options`.

        `bedrock` and `material_map` are rasters on the same grid. The map holds indices into the `materials`, or else
        codes that `material_codes` turns into them. `datum` is the elevation in metres that becomes the height 0.
        `xy_unit`, `z_unit`, `nodata` and `band` are the command's flags, and a `nodata` of NaN is its `none`.
        """
        if rows_run not in ("north", "south"):
            raise invalid("rows_run", repr(rows_run), 'be "north" or "south"')
        if not math.isfinite(datum):
            raise invalid("datum", datum, "be finite")
        for name, unit in (("xy_unit", xy_unit), ("z_unit", z_unit)):
            if unit is not None and not 0 < unit < math.inf:
                raise invalid(name, unit, "be above 0 and finite")
        if material_codes is not None and material_map is None:
            raise invalid("material_codes", "given alone", "come with a material_map")
        if "base_height" in options:
            raise invalid("base_height", options["base_height"], "be left out: `datum` moves the ground up or down")
        self._no_data = numbers("nodata", nodata).ravel().tolist()
        with _doing(f"read {heights}"), contextlib.ExitStack() as stack:
            survey = Survey(stack.enter_context(open_raster(os.fspath(heights), band, self._no_data)), xy_unit, z_unit)
            self._site = SurveyedField(survey, datum, rows_run == "north", **options)
            if material_map is not None:
                self._write_materials(os.fspath(material_map), material_codes)
            if bedrock is not None:
                with survey.beside(os.fspath(bedrock), "bedrock", self._no_data) as rock:
                    self._site.write_bedrock(rock)
            self.field.mark_start()
            self._closer = weakref.finalize(self, stack.pop_all().close)

    def _write_materials(self, name: str, codes: Mapping[int, int] | None) -> None:
        indices = range(len(self.field.materials))
        codes = {index: index for index in indices} if codes is None else codes
        for code, index in codes.items():
            if index not in indices:
                raise invalid(f"material_codes[{code}]", repr(index), f"be an index into the {len(indices)} materials")
        with self._site.survey.beside(name, "material_map") as raster:
            self._site.write_materials(raster, codes, "give its index, as in material_codes={{{code}: 0}}")

    @property
    def field(self) -> Field:
        """The live ground. It outlasts `close`."""
        return self._site.field

    def _placing(self) -> tuple[Floats, Floats]:
        """The field's metres in one unit of the map along each axis, and the map's point at the field's origin."""
        raster, survey = self._site.survey.heights, self._site.survey
        west, east, south, north = raster.extent
        start, end = np.array(
            [[west, south], [east, north]] if self._site.rows_run_north else [[west, north], [east, south]]
        )
        scale = survey.cell * np.array(raster.shape[::-1]) / (end - start)
        return scale, start + (survey.cell / 2 - np.asarray(self.field.options["origin"])) / scale

    def to_field(self, points: ArrayLike) -> Floats:
        """Turns (easting, northing) in the raster's units into the field's metres along its columns and its rows."""
        scale, origin = self._placing()
        return (_pairs(points) - origin) * scale

    def to_map(self, points: ArrayLike) -> Floats:
        """The inverse of `to_field`."""
        scale, origin = self._placing()
        return _pairs(points) / scale + origin

    def write(self, path: FileName, *, driver: str | None = None) -> None:
        """Writes the ground as it is now, as `talus settle` writes its output. Loads and parcels are not ground."""
        target = Path(path)
        with self._reading(f"write {path}"):
            output = Output(self._site, target, driver)
            output.check()
            with _staging.folder_near(target) as folder:
                _staging.publish(*output.write(folder, self._site.survey.heights.strips()))

    def cut_and_fill(
        self, design: FileName | ArrayLike | None = None, *, picture: FileName | None = None
    ) -> CutAndFill:
        """What is left to do to reach a `design`, or with none, what has been done since the survey.

        A design is a raster on the survey's grid, or heights in the field's own terms: one number, or an array of its
        shape. Where it has no data, nothing is counted. `picture` names a file for the map.
        """
        site, survey = self._site, self._site.survey
        with self._reading("find cut and fill"), contextlib.ExitStack() as stack:
            other = self._surface(design, stack)
            works, rise = Earthworks(site, is_drawn=picture is not None), np.empty(survey.heights.shape)
            for strip in survey.heights.strips():
                now = site.steps(strip)
                steps = now - other(strip) if design is None else other(strip) - now
                works.add(strip, now, steps)
                site.turned(rise)[strip.y : strip.y + strip.height] = steps * site.levels.step
            if picture is not None:
                self._draw(works, Path(picture))
        return CutAndFill(works.cut, works.fill, rise)

    def _surface(self, design: FileName | ArrayLike | None, stack: contextlib.ExitStack) -> Callable[[Rect], Floats]:
        """Gives the height steps of a strip of the design, or of the survey."""
        site, raster, levels = self._site, self._site.survey.heights, self._site.levels
        if isinstance(design, str | os.PathLike):
            raster = stack.enter_context(site.survey.beside(os.fspath(design), "design", self._no_data))
            levels = site.levels_of(raster)
        elif design is not None:
            heights = site.turned(spread("design", design, raster.shape))
            if np.isinf(heights).any():
                raise invalid("design", "infinite", "be finite, or NaN for no data")
            return lambda strip: np.rint(heights[strip.y : strip.y + strip.height].astype(np.float64) / levels.step)
        return lambda strip: levels.steps(raster.read(strip))

    def _draw(self, works: Earthworks, path: Path) -> None:
        check_format(path)
        if _side_files.is_among(path, self._site.survey.files):
            raise ValueError(f"the picture would replace {path}, which is an input")
        with _staging.folder_near(path) as folder:
            works.draw(folder / path.name)
            _staging.publish({folder / path.name: path}, [])

    @contextlib.contextmanager
    def _reading(self, job: str) -> Iterator[None]:
        with _doing(job):
            if not self._closer.alive:
                raise ValueError("the site is closed")
            yield

    def close(self) -> None:
        """Closes the raster of heights."""
        self._closer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _pairs(points: ArrayLike) -> Floats:
    pairs = numbers("points", points).astype(np.float64)
    if pairs.shape[-1:] != (2,):
        raise invalid("points", f"of shape {pairs.shape}", "be a pair of numbers, or an array of pairs")
    return pairs
