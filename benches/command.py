"""What `talus settle` takes for a large raster of rough ground, and how steep a raster is. It needs Linux."""

import argparse
import math
import resource
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rasterio
from rasterio.windows import Window

TILE = 256
REACH = 8
"""Slopes are measured between cells up to this far apart along each axis, which gives 176 directions."""


def write_site(folder: Path, side: int) -> None:
    """Hills of 1 m cells with terraces 3 m high and up to 1 m of roughness, over rock, in patches of two soils."""
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(1, 0, 500_000, 0, -1, 5_000_000), "tiled": True}
    random, x = np.random.default_rng(0), np.arange(side)
    with (
        rasterio.open(folder / "site.tif", "w", "GTiff", side, side, 1, dtype="float32", **place) as site,
        rasterio.open(folder / "rock.tif", "w", "GTiff", side, side, 1, dtype="float32", **place) as rock,
        rasterio.open(folder / "soils.tif", "w", "GTiff", side, side, 1, dtype="uint8", **place) as soils,
    ):
        for top in range(0, side, TILE):
            y = np.arange(top, min(top + TILE, side))[:, None]
            hills = 300 + 60 * np.sin(x / 700) * np.cos(y / 900) + 8 * np.sin(x / 90 + y / 130)
            window = Window(0, top, side, len(y))
            site.write(3 * np.round(hills / 3) + random.uniform(0, 1, hills.shape), 1, window=window)
            rock.write(hills - 1, 1, window=window)
            soils.write(1 + (hills // 40 % 2).astype(np.uint8), 1, window=window)


def cost(side: int, flags: list[str]) -> None:
    with TemporaryDirectory() as folder:
        # A child starts with its parent's peak, which GDAL's cache would raise.
        with rasterio.Env(GDAL_CACHEMAX=32 << 20):
            write_site(Path(folder), side)
        began = time.perf_counter()
        subprocess.run(["talus", "settle", "site.tif", "out.tif", "--quiet", *flags], cwd=folder, check=True)
        seconds, used = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
        with rasterio.open(Path(folder, "site.tif")) as before, rasterio.open(Path(folder, "out.tif")) as after:
            moved = sum(
                np.count_nonzero(before.read(window=w) != after.read(window=w)) for _, w in after.block_windows()
            )
    print(f"{side} by {side}: {moved / side**2:.0%} of the cells moved, peak {used.ru_maxrss * 1024 / 1e9:.2f} GB")
    print(f"{seconds:.0f} s, and {used.ru_utime + used.ru_stime:.0f} s of CPU time")


def slopes(path: Path) -> dict[str, float]:
    """The steepest slope by three measures, as tangents, for a raster in metres."""
    with rasterio.open(path) as file:
        heights = file.read(1, masked=True).astype(float).filled(np.nan) / file.res[0]
    padded, (rows, columns) = np.pad(heights, REACH, constant_values=np.nan), heights.shape
    rises = (
        np.nanmax(padded[y : y + rows, x : x + columns] - heights) / math.hypot(x - REACH, y - REACH)
        for y, x in np.ndindex(2 * REACH + 1, 2 * REACH + 1)
        if math.gcd(x - REACH, y - REACH) == 1
    )
    down, across = (heights[2:] - heights[:-2]) / 2, (heights[:, 2:] - heights[:, :-2]).T / 2
    smooth = [(rise[:, :-2] + 2 * rise[:, 1:-1] + rise[:, 2:]) / 4 for rise in (down, across)]
    return {
        "pairs": max(rises),
        "Horn": np.nanmax(np.hypot(smooth[0], smooth[1].T)),
        "central": np.nanmax(np.hypot(down[:, 1:-1], across[:, 1:-1].T)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to the command.", allow_abbrev=False)
    parser.add_argument("--side", type=int, default=10_000, help="in cells; default: %(default)s")
    parser.add_argument("--slope-of", type=Path, help="measures this raster's steepest slope instead")
    parser.add_argument("--most", type=float, default=90, help="fails if two cells are steeper than these degrees")
    arguments, others = parser.parse_known_args()
    if arguments.slope_of:
        degrees = {name: math.degrees(math.atan(slope)) for name, slope in slopes(arguments.slope_of).items()}
        print(", ".join(f"{name} {value:.2f}" for name, value in degrees.items()))
        raise SystemExit(not degrees["pairs"] <= arguments.most)
    cost(arguments.side, others)
