"""Reads the ASCII grids of ESRI and of GRASS.

GDAL's reader takes any word for 0, ignores values beyond the last row, and reads an indented header as heights. So it
is given a clean header alone, for the georeferencing, and NumPy reads the values.
"""

import itertools
import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import rasterio
from rasterio.windows import Window

from .._arrays import Floats

_ESRI = ("ncols", "nrows", "xllcorner xllcenter", "yllcorner yllcenter", "cellsize dx", "cellsize dy")
_GRASS = ("cols", "rows", "north", "south", "east", "west")
"""What a header needs: one of each group of keys."""
_KEYS = {*" ".join(_ESRI + _GRASS).split(), "nodata_value", "null", "type", "multiplier"}
_NO_NUMBER = re.compile(r"\*|null|[-+]?(1\.#(qnan|snan|ind)0*|nan(\(\w*\))?)", re.IGNORECASE)
"""How GRASS and Microsoft's C library write NaN."""
_DEFAULT_NO_DATA = -9999.0
"""The format's own."""


def _open(path: Path) -> TextIO:
    return path.open(encoding="utf-8-sig", errors="replace")


def is_ascii_grid(path: Path) -> bool:
    if not path.is_file():
        return False
    with _open(path) as file:
        start = file.read(1024).lower().split()
    return {"ncols", "nrows"} <= set(start) or {"north:", "rows:"} <= {
        "".join(word.partition(":")[:2]) for word in start
    }


def _number(word: str, place: str) -> float:
    try:
        # Tools set to some languages write a decimal comma.
        return math.nan if _NO_NUMBER.fullmatch(word) else float(word.replace(",", ".", 1))
    except ValueError:
        raise ValueError(f"{word[:40]!r} in {place} is not a number") from None


def _header(words: Iterator[str]) -> tuple[dict[str, float], Iterator[str]]:
    """The header, and the words after it."""
    header: dict[str, float] = {}
    for word in words:
        key, colon, text = word.lower().partition(":")
        # With no colon, `null` is the first cell.
        if key not in _KEYS or (key == "null" and not colon):
            if word[0].isalpha() and not _NO_NUMBER.fullmatch(word):
                raise ValueError(f"{word[:40]!r} is not a header key; those are {', '.join(sorted(_KEYS))}")
            words = itertools.chain([word], words)
            break
        if key in header:
            raise ValueError(f"the header has {word} twice")
        text = text or next(words, "")
        header[key] = 0 if key == "type" else _number(text, f"the header's {key}")
    for choices in map(str.split, _GRASS if "north" in header else _ESRI):
        if not (key := next((key for key in choices if key in header), "")):
            raise ValueError(f"the header has no {choices[0]}")
        value, is_count = header[key], key.endswith(("cols", "rows"))
        if not math.isfinite(value) or (value <= 0 and (is_count or "cellsize" in choices)) or (is_count and value % 1):
            raise ValueError(f"{key} cannot be {value:g}")
    return _as_esri(header) if "north" in header else header, words


def _as_esri(grass: dict[str, float]) -> dict[str, float]:
    if grass.get("multiplier", 1) != 1:
        raise ValueError("it has a multiplier: remove that line, and give it as --z-unit")
    columns, rows, north, south, east, west = (grass[key] for key in _GRASS)
    if north <= south or east <= west:
        raise ValueError("its north and east must be above its south and west")
    place = {"xllcorner": west, "yllcorner": south, "dx": (east - west) / columns, "dy": (north - south) / rows}
    return {"ncols": columns, "nrows": rows, **place, "nodata_value": grass.get("null", math.nan)}


def _row(words: list[str], row: int, no_data: float) -> Floats:
    try:
        values = np.array(words, np.float64)
    except ValueError:
        values = np.array([_number(word, f"row {row + 1}, column {at}") for at, word in enumerate(words, 1)])
    # Tools round the header's no-data value differently from the cells'.
    is_void = np.isclose(values, no_data, rtol=1e-4 if abs(no_data) > 1e37 else 1e-7, atol=0) | np.isnan(values)
    return np.where(is_void, no_data, values)


def convert(path: Path, folder: Path) -> tuple[Path, list[Path]]:
    """Writes the grid into `folder` as a GeoTIFF. Gives that, and the files that were read."""
    stub, converted, files = folder / "header.asc", folder / "grid.tif", [path]
    for beside in map(path.with_suffix, (".PRJ", ".prj")):
        if beside.is_file():
            with _open(beside) as file:
                (folder / "header.prj").write_text(file.read().strip(), encoding="utf-8")
            files.append(beside)
    if (beside := Path(f"{path}.aux.xml")).is_file():
        shutil.copyfile(beside, f"{stub}.aux.xml")
        files.append(beside)
    with _open(path) as file:
        header, words = _header(itertools.chain.from_iterable(map(str.split, file)))
        columns, rows = int(header.pop("ncols")), int(header.pop("nrows"))
        no_data = header.pop("nodata_value", _DEFAULT_NO_DATA)
        if columns * rows > path.stat().st_size:
            raise ValueError(f"it is too short for {columns} by {rows} values")
        lines = "".join(f"{key} {value!r}\n" for key, value in header.items())
        stub.write_text(f"ncols {columns}\nnrows {rows}\n{lines}{'0 ' * columns}\n")
        with rasterio.open(stub, driver="AAIGrid", DATATYPE="Float64") as place:
            if (folder / "header.prj").exists() and not place.crs:
                raise ValueError("its .prj is not a coordinate system that GDAL knows: mend or remove it")
            profile = {"crs": place.crs, "transform": place.transform, "nodata": no_data, "dtype": "float64"}
            with rasterio.open(converted, "w", "GTiff", columns, rows, 1, **profile) as grid:
                grid.scales, grid.offsets, grid.units = place.scales, place.offsets, place.units
                count = 0
                for row in range(rows):
                    values = _row(list(itertools.islice(words, columns)), row, no_data)
                    count += len(values)
                    if len(values) < columns:
                        break
                    grid.write(values[None], 1, window=Window(0, row, columns, 1))
        if (count := count + sum(1 for _ in words)) != columns * rows:
            raise ValueError(f"it has {count} values, and ncols times nrows is {columns * rows}")
    return converted, files
