"""The map of cut and fill."""

import itertools
import math
import os
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.colors import LightSource
from matplotlib.figure import Figure

from .._arrays import Floats
from .._structs import Rect
from ._raster import Raster

_MOST_SAMPLES = 1000
"""Along a side: about the pixels that the map has."""
_END_BYTES = 12
"""Of the chunk that ends a PNG file."""


def _signature(body: bytes) -> bytes:
    """A PNG text chunk that vouches for the bytes before it, so that a map which has been drawn on is not ours."""
    chunk = b"tEXtComment\0Drawn by talus settle, %08x" % zlib.crc32(body)
    return (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


def _is_ours(path: Path) -> bool:
    data = path.read_bytes()[:-_END_BYTES] if path.is_file() and os.access(path, os.R_OK) else b""
    return data.endswith(_signature(data[: -len(_signature(b""))]))


def default_path(target: Path, is_taken: Callable[[Path], bool]) -> Path:
    """The first of site.png, site-2.png and so on that is free, or is an older map."""
    ends = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    paths = (target.with_name(f"{target.stem}{end}.png") for end in ends)
    return next(path for path in paths if not is_taken(path) and (not os.path.lexists(path) or _is_ours(path)))


def check_format(path: Path) -> None:
    if path.suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"the picture cannot be {path}: give it the extension .png, .jpg, .pdf or .svg")


class Picture:
    """Gathers a site strip by strip, in square blocks of cells."""

    def __init__(self, raster: Raster, cell: float) -> None:
        self._block = math.ceil(max(raster.shape) / _MOST_SAMPLES)
        self._extent, self._spacing = raster.extent, cell * self._block
        rows, columns = (math.ceil(side / self._block) for side in raster.shape)
        self._sum, self._count, self._cut, self._fill = np.zeros((4, rows, columns))

    def add(self, strip: Rect, heights: Floats, change: Floats) -> None:
        """Takes a strip's heights, with NaN for no data, and how far they rose, both in metres."""
        rows = np.arange(strip.y, strip.y + strip.height) // self._block
        starts = np.arange(0, strip.width, self._block)
        # A block shows its largest change, since a mean would hide a small slide, and let cut cancel fill.
        for join, blocks, values in [
            (np.add, self._sum, np.nan_to_num(heights)),
            (np.add, self._count, np.isfinite(heights).astype(np.float64)),
            (np.minimum, self._cut, change),
            (np.maximum, self._fill, change),
        ]:
            join.at(blocks, rows, join.reduceat(values, starts, axis=1))

    def save(self, path: Path, title: str) -> None:
        figure = Figure(figsize=(11, 9), layout="compressed")
        axes = figure.subplots()
        west, east, south, north = self._extent
        place = {"extent": (west, east, south, north), "origin": "upper"}
        is_void = self._count == 0
        heights = np.where(is_void, np.nan, self._sum / np.maximum(self._count, 1))
        shade = np.full(heights.shape, 0.7)
        if min(heights.shape) > 1:
            southwards, eastwards = np.nan_to_num(np.gradient(heights, self._spacing))
            normals = np.stack([-eastwards, southwards, np.ones_like(heights)], axis=-1)
            shade = normals @ LightSource().direction / np.linalg.norm(normals, axis=-1)
        axes.imshow(np.where(is_void, np.nan, shade), cmap="gray", vmin=0, vmax=1, **place)  # type: ignore[arg-type]
        moved = np.ma.masked_equal(np.where(self._fill > -self._cut, self._fill, self._cut), 0)
        limit = float(np.percentile(np.abs(moved.compressed()), 99)) if moved.count() else 1.0
        image = axes.imshow(moved, cmap="RdBu", vmin=-limit, vmax=limit, alpha=0.85, **place)  # type: ignore[arg-type]
        axes.ticklabel_format(style="plain", useOffset=False)
        axes.set(title=title, xlabel="east", ylabel="north")
        figure.colorbar(image, label="cut (red) and fill (blue), m. Grey ground has neither.", extend="both")
        figure.savefig(path, dpi=130, bbox_inches="tight")
        if path.suffix.lower() == ".png":
            data = path.read_bytes()
            body, end = data[:-_END_BYTES], data[-_END_BYTES:]
            path.write_bytes(body + _signature(body) + end)
