"""Settles a GeoTIFF of heights to a repose angle, and writes it back with a cut-and-fill picture beside it."""

import argparse
import math
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from matplotlib.colors import LightSource
from matplotlib.figure import Figure
from numpy.typing import NDArray
from rasterio.errors import NotGeoreferencedWarning, RasterioError
from rasterio.plot import plotting_extent
from tqdm import tqdm

import talus_soil

# Taken as heights, these would be pits that swallow the site.
UNDECLARED_NO_DATA = (-9999, -32767, -32768, -99999, float(np.finfo(np.float32).min))


def cell_size(source: rasterio.DatasetReader, z_unit: float | None) -> float:
    """The side of the raster's cells in metres. A raster with no CRS is taken to be in metres."""
    if source.count != 1:
        raise ValueError(f"it has {source.count} bands: pick the heights with `rio stack --bidx`")
    if source.crs and source.crs.is_geographic:
        raise ValueError("its cells are geographic, in degrees: project it with `rio warp --dst-crs`")
    if source.transform.is_identity:
        raise ValueError("it has no georeferencing, so its cell size is unknown: set one with `rio edit-info`")
    if source.transform.b or source.transform.d:
        raise ValueError("its grid is rotated or sheared: straighten it with `rio warp`")
    if not math.isclose(*source.res, rel_tol=1e-3):
        raise ValueError(
            "its cells are {:g} by {:g}, not square: resample it with `rio warp --res`".format(*source.res)
        )
    unit, metres = source.crs.units_factor if source.crs else ("metre", 1.0)
    if z_unit is None and (
        metres != 1.0 or source.units[0] not in (None, "", "m", "metre", "meter", "metres", "meters")
    ):
        raise ValueError(f"it measures in {source.units[0] or unit}: give --z-unit, the metres in one unit of height")
    return math.sqrt(math.prod(source.res)) * metres


def settle(field: talus_soil.Field) -> None:
    # The iterations that are needed cannot be known, so the bar shows how much of the busy area has come to rest.
    with tqdm(total=1, desc="at rest", bar_format="{l_bar}{bar}| {elapsed}{postfix}") as bar:

        def show(iterations: int, active_cells: int) -> None:
            bar.total = max(bar.total, active_cells)
            bar.set_postfix_str(f"{iterations} iterations", refresh=False)
            bar.update(max(0, bar.total - active_cells - bar.n))

        show(field.settle(show).iterations, 0)


def write(source: rasterio.DatasetReader, values: NDArray[Any], path: Path) -> None:
    # Whole numbers could not hold the new heights.
    dtype = np.result_type(source.dtypes[0], np.float32)
    with rasterio.open(path, "w", **{**source.profile, "driver": "GTiff", "dtype": dtype}) as target:
        target.write(values.astype(dtype), 1)
        target.update_tags(**source.tags())
        target.scales, target.offsets, target.units = source.scales, source.offsets, source.units
        if source.nodata is None and not (mask := source.read_masks(1)).all():
            target.write_mask(mask)


def draw(source: rasterio.DatasetReader, heights: NDArray[Any], change: NDArray[Any], cell: float, path: Path) -> None:
    figure = Figure(figsize=(9, 7.5), layout="constrained")
    axes, extent = figure.subplots(), plotting_extent(source)
    if min(heights.shape) > 1:
        shade = LightSource().hillshade(np.nan_to_num(heights, nan=np.nanmean(heights)), dx=cell, dy=cell)
        axes.imshow(np.where(np.isnan(heights), np.nan, shade), cmap="gray", extent=extent)
    moved = np.ma.masked_equal(change, 0)
    limit = np.percentile(np.abs(moved.compressed()), 99) if moved.count() else 1.0
    image = axes.imshow(moved, cmap="RdBu", vmin=-limit, vmax=limit, alpha=0.85, extent=extent)
    axes.ticklabel_format(style="plain", useOffset=False)
    figure.colorbar(image, label="cut (red) and fill (blue), m", extend="both")
    figure.savefig(path, dpi=110, bbox_inches="tight")


def run(arguments: argparse.Namespace) -> None:
    with rasterio.open(arguments.source) as source:
        cell, z_unit = cell_size(source, arguments.z_unit), arguments.z_unit or 1.0
        scale, offset = source.scales[0] * z_unit, source.offsets[0] * z_unit
        stored = source.read(1, masked=True)
        if (marker := stored.min()) in UNDECLARED_NO_DATA:
            raise ValueError(f"it holds {marker}, which it does not call no-data: say so with `rio edit-info --nodata`")
        angle = math.radians(arguments.repose_degrees)
        field = talus_soil.Field(
            stored.astype(float) * scale + offset, cell, repose_angle=angle, height_step=arguments.height_step
        )
        before, steps = field.heights, field.totals().steps
        if np.isnan(before).all():
            raise ValueError("every cell is no-data")
        settle(field)
        after = field.heights
        change = np.nan_to_num(after - before)
        # No-data and ground that did not move keep the very values that they had.
        write(source, np.where(change == 0, stored.data, (after - offset) / scale), arguments.target)
        draw(source, after, change, cell, arguments.target.with_suffix(".png"))
    cut, fill = (cell**2 * np.maximum(sign * change, 0).sum() for sign in (-1, 1))
    print(f"cut {cut:.2f} m3, fill {fill:.2f} m3, drift {field.totals().steps - steps} height steps")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--repose-degrees", type=float, default=34.0, help="default: %(default)s")
    parser.add_argument("--height-step", type=float, default=0.01, help="in metres; default: %(default)s")
    parser.add_argument("--z-unit", type=float, help="the metres in one unit of height, such as 0.3048 for feet")
    arguments = parser.parse_args()
    if not 0 <= arguments.repose_degrees <= 90:
        parser.error("--repose-degrees must be from 0 to 90")
    if arguments.z_unit is not None and not arguments.z_unit > 0:
        parser.error("--z-unit must be above 0")
    if arguments.target.resolve() == arguments.source.resolve() or arguments.target.suffix.lower() == ".png":
        parser.error("the target must be a GeoTIFF other than the source")
    warnings.simplefilter("ignore", NotGeoreferencedWarning)
    try:
        arguments.target.parent.mkdir(parents=True, exist_ok=True)
        run(arguments)
    except (ValueError, OSError, RasterioError) as error:
        sys.exit(f"cannot settle {arguments.source}: {error.__cause__ or error}")


if __name__ == "__main__":
    main()
