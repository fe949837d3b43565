"""`talus settle`."""

import argparse
import contextlib
import sys
import warnings
from pathlib import Path

import rasterio
from rasterio._err import CPLE_BaseError
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from tqdm import tqdm

from .._errors import TalusError
from .._field import Field, Progress
from . import _side_files, _staging
from ._output import Output
from ._picture import Picture, check_format, default_path
from ._raster import open_raster
from ._site import BAR, Site

_GDAL_CACHE_BYTES = 128 << 20
"""Room for a row of tiles of each raster. GDAL's default is a twentieth of the machine's memory."""


def _relax(field: Field, is_quiet: bool) -> None:
    with tqdm(total=1, desc="settling", miniters=0, bar_format=BAR, disable=is_quiet) as bar:

        def show(progress: Progress) -> None:
            bar.set_postfix_str(f"{progress.iterations} iterations", refresh=False)
            bar.update(progress.share - bar.n)

        field.settle(on_progress=show)


def _write(site: Site, output: Output, folder: Path, picture: Picture | None, is_quiet: bool) -> tuple[float, float]:
    """Writes the settled raster, and gives the cut and the fill in m³."""
    source, levels, cut, fill = site.heights, site.levels, 0.0, 0.0
    with output.writing(folder) as write:
        for strip in tqdm(source.strips(), desc="writing", bar_format=BAR, disable=is_quiet):
            stored, is_void = source.stored(strip)
            before = source.scaled(stored, is_void)
            steps = site.moved_steps(strip, before)
            cut, fill = cut - steps[steps < 0].sum(), fill + steps[steps > 0].sum()
            # Adding the change, rather than writing rounded heights, keeps the file's own volume.
            change = steps * levels.step
            write(strip, stored, is_void, change / (levels.z_unit * source.scale))
            if picture:
                picture.add(strip, before * levels.z_unit + change, change)
    volume = site.cell**2 * levels.step
    return cut * volume, fill * volume


def _check_outputs(site: Site, output: Output, target: Path) -> list[Path]:
    """Gives the files that the picture must keep clear of."""
    with _staging.folder_near(target) as folder:
        output.try_format(folder)
        return _side_files.check(folder, target, site.files) + site.files


def _picture_path(named: Path | None, target: Path, taken: list[Path]) -> Path:
    def is_taken(path: Path) -> bool:
        return path.is_dir() or _side_files.is_among(path, taken) or path.resolve() in map(Path.resolve, taken)

    path = named or default_path(target, is_taken)
    check_format(path)
    if is_taken(path):
        raise ValueError(f"the picture would replace {path}: give --picture another name, or --no-picture")
    if not named and path != (usual := target.with_suffix(".png")):
        print(f"note: {usual} is another file, so the map goes to {path}", file=sys.stderr)
    with _staging.folder_near(path):
        return path


def _settle(arguments: argparse.Namespace) -> str:
    target: Path = arguments.target
    with contextlib.ExitStack() as stack:
        site = Site(stack.enter_context(open_raster(arguments.source, arguments.band, arguments.nodata)), arguments)
        output = Output(site, target, arguments.driver)
        taken = _check_outputs(site, output, target)
        map_path = None if arguments.no_picture else _picture_path(arguments.picture, target, taken)

        before = site.field.totals()
        if arguments.bank:
            site.fail_walls(arguments.quiet)
        _relax(site.field, arguments.quiet)
        after = site.field.totals()

        picture = Picture(site.heights, site.cell) if map_path else None
        folder = stack.enter_context(_staging.folder_near(target))
        cut, fill = _write(site, output, folder, picture, arguments.quiet)
        files, stale = _side_files.plan(folder, target, site.files)
        if picture and map_path:
            drawn = stack.enter_context(_staging.folder_near(map_path)) / map_path.name
            picture.save(drawn, f"cut {cut:,.2f} m³, fill {fill:,.2f} m³")
            files = {drawn: map_path, **files}
        _staging.publish(files, stale)
    # Soil that swells, or that becomes another material, keeps its mass and not its volume.
    if arguments.bank or arguments.materials:
        drift = f"{(after.mass - before.mass) * after.step_volume:g} kg"
    else:
        drift = f"{after.steps - before.steps} height steps"
    return f"cut {cut:.2f} m3, fill {fill:.2f} m3, drift {drift}"


def run(arguments: argparse.Namespace) -> None:
    try:
        with rasterio.Env(GDAL_CACHEMAX=_GDAL_CACHE_BYTES, GDAL_TIFF_INTERNAL_MASK=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", NotGeoreferencedWarning)
            print(_settle(arguments))
    except MemoryError:
        sys.exit(f"cannot settle {arguments.source}: there is not enough memory")
    except (ValueError, OSError, RasterioError, CPLE_BaseError, TalusError) as error:
        sys.exit(f"cannot settle {arguments.source}: {error.__cause__ or error}")
