"""`talus settle`."""

import argparse
import contextlib
import sys
from pathlib import Path

from rasterio._err import CPLE_BaseError
from rasterio.errors import RasterioError
from tqdm import tqdm

from .._errors import TalusError
from . import _side_files, _staging
from ._earthworks import Earthworks
from ._output import Output
from ._picture import check_format, default_path
from ._raster import gdal_settings, open_raster
from ._settling import BAR, fail_walls, field_for, relax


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
        heights = stack.enter_context(open_raster(arguments.source, arguments.band, arguments.nodata))
        site = field_for(heights, arguments)
        output = Output(site, target, arguments.driver)
        taken = output.check()
        map_path = None if arguments.no_picture else _picture_path(arguments.picture, target, taken)

        before = site.field.totals()
        if arguments.bank:
            fail_walls(site, arguments.quiet)
        relax(site.field, arguments.quiet)
        after = site.field.totals()

        works = Earthworks(site, is_drawn=map_path is not None)
        strips = tqdm(heights.strips(), desc="writing", bar_format=BAR, disable=arguments.quiet)
        files, stale = output.write(stack.enter_context(_staging.folder_near(target)), strips, works)
        if map_path:
            drawn = stack.enter_context(_staging.folder_near(map_path)) / map_path.name
            works.draw(drawn)
            files = {drawn: map_path, **files}
        _staging.publish(files, stale)
    # Soil that swells, or that becomes another material, keeps its mass and not its volume.
    if arguments.bank or arguments.materials:
        drift = f"{(after.mass - before.mass) * after.step_volume:g} kg"
    else:
        drift = f"{after.steps - before.steps} height steps"
    return f"cut {works.cut:.2f} m3, fill {works.fill:.2f} m3, drift {drift}"


def run(arguments: argparse.Namespace) -> None:
    try:
        with gdal_settings():
            print(_settle(arguments))
    except MemoryError:
        sys.exit(f"cannot settle {arguments.source}: there is not enough memory")
    except (ValueError, OSError, RasterioError, CPLE_BaseError, TalusError) as error:
        sys.exit(f"cannot settle {arguments.source}: {error.__cause__ or error}")
