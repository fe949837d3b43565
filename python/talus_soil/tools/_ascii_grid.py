"""Reads the ASCII grids of ESRI and of GRASS.

GDAL's reader takes any word for 0, ignores values beyond the last row, and reads an indented header as heights. So it
is given a clean header alone, for the georeferencing, and NumPy reads the values. The scene runner reads these
files too, and tests/cases/ascii_grids.json holds both to one rule.
"""

import contextlib
import itertools
import json
import math
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import rasterio
from rasterio.crs import CRS
from rasterio.errors import CRSError
from rasterio.windows import Window

from .._arrays import Array, Floats, Mask

_ESRI = ("ncols", "nrows", "xllcorner xllcenter", "yllcorner yllcenter", "cellsize dx", "cellsize dy")
_GRASS = ("cols", "rows", "north", "south", "east", "west")
"""What a header needs: one of each group of keys."""
_KEYS = {*" ".join(_ESRI + _GRASS).split(), "nodata_value", "null", "type", "multiplier"}
_NO_NUMBER = re.compile(r"\*|null|[-+]?(1\.#(qnan|snan|ind)0*|nan(\(\w*\))?)", re.IGNORECASE)
"""How GRASS and Microsoft's C library write NaN."""
_THOUSANDS = re.compile(r"[-+]?[1-9]\d?,\d{3}")
"""A height whose comma may as well part thousands as start decimals."""
_DEFAULT_NO_DATA = -9999.0
"""The format's own."""


def _open(path: Path) -> TextIO:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    return path.open(encoding=encoding, errors="replace")


def is_mark(values: Array, mark: float) -> Mask:
    """Which values are a no-data `mark`. Tools round it to 32 bits, and the limits of a float to a few digits."""
    return np.isclose(values, np.float64(mark), rtol=1e-3 if abs(mark) > 1e30 else 1e-7, atol=0)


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


def _lines(file: TextIO) -> Iterator[list[str]]:
    """The words of each line. After the last, it stops at commas that nothing has shown to be decimal ones."""
    doubtful, is_decimal = None, False
    for line in file:
        words = line.split()
        if not is_decimal and "," in line:
            commas = [word for word in words if "," in word]
            doubtful, is_decimal = doubtful or commas[0], not all(map(_THOUSANDS.fullmatch, commas))
        yield words
    if doubtful and not is_decimal:
        raise ValueError(f"the comma in {doubtful} may part thousands: remove the commas, or make them points")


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
        if not (given := [key for key in choices if key in header]):
            raise ValueError(f"the header has no {choices[0]}")
        key, *more = given
        if more:
            raise ValueError(f"the header has both {key} and {more[0]}")
        value, is_count = header[key], key.endswith(("cols", "rows"))
        if not math.isfinite(value) or (value <= 0 and (is_count or "cellsize" in choices)) or (is_count and value % 1):
            raise ValueError(f"{key} cannot be {value:g}")
    if header.get("multiplier", 1) != 1:
        raise ValueError("it has a multiplier: remove that line, and give it as --z-unit")
    place, no_data = (_grass_place(header), math.nan) if "north" in header else (_esri_place(header), _DEFAULT_NO_DATA)
    return {**place, "nodata_value": header.get("nodata_value", header.get("null", no_data))}, words


def _esri_place(esri: dict[str, float]) -> dict[str, float]:
    """By its corner, since GDAL puts a grid that gives one corner and one centre at (0, 0)."""
    place = {"ncols": esri["ncols"], "nrows": esri["nrows"]}
    for axis in "xy":
        cell = place[f"d{axis}"] = esri.get("cellsize") or esri[f"d{axis}"]
        corner = f"{axis}llcorner"
        place[corner] = esri[corner] if corner in esri else esri[f"{axis}llcenter"] - cell / 2
    return place


def _grass_place(grass: dict[str, float]) -> dict[str, float]:
    columns, rows, north, south, east, west = (grass[key] for key in _GRASS)
    if north <= south or east <= west:
        raise ValueError("its north and east must be above its south and west")
    place = {"xllcorner": west, "yllcorner": south, "dx": (east - west) / columns, "dy": (north - south) / rows}
    return {"ncols": columns, "nrows": rows, **place}


def _row(words: list[str], row: int, no_data: float) -> Floats:
    try:
        values = np.array(words, np.float64)
    except ValueError:
        values = np.array([_number(word, f"row {row + 1}, column {at}") for at, word in enumerate(words, 1)])
    return np.where(is_mark(values, no_data) | np.isnan(values), no_data, values)


def _newer_system(prj: str) -> CRS | None:
    """GDAL reads only the first version of well-known text from a .prj."""
    try:
        return CRS.from_wkt(prj)
    except CRSError:
        return None


def _arcinfo_height_unit(prj: str) -> str | None:
    """GDAL passes over this line of ArcInfo's .prj. A number in it is the units in a metre."""
    found = re.search(r"^\s*zunits\s+(?!no\b)(\S+)", prj.lower(), re.MULTILINE)
    names = {"feet": "US survey foot", "1": "m", "100": "cm", "1000": "mm"}
    return names.get(re.sub(r"\.0*$", "", found[1]), found[1]) if found else None


def convert(path: Path, folder: Path) -> tuple[Path, list[Path]]:
    """Writes the grid into `folder` as a GeoTIFF. Gives that, and the files that were read."""
    stub, converted, files = folder / "header.asc", folder / "grid.tif", [path]
    prj = ""
    for beside in map(path.with_suffix, (".PRJ", ".prj")):
        if beside.is_file():
            with _open(beside) as file:
                (folder / "header.prj").write_text(prj := file.read().strip(), encoding="utf-8")
            files.append(beside)
    if (beside := Path(f"{path}.aux.xml")).is_file():
        shutil.copyfile(beside, f"{stub}.aux.xml")
        files.append(beside)
    with _open(path) as file, contextlib.ExitStack() as stack:
        header, words = _header(itertools.chain.from_iterable(_lines(file)))
        columns, rows = int(header.pop("ncols")), int(header.pop("nrows"))
        no_data = header.pop("nodata_value")
        if columns * rows > path.stat().st_size:
            raise ValueError(f"it is too short for {columns} by {rows} values")
        mask = None
        if (beside := Path(f"{path}.msk")).is_file():
            mask = stack.enter_context(rasterio.open(beside))
            files.append(beside)
            if mask.shape != (rows, columns):
                raise ValueError(f"its mask {beside} is of another size: mend or remove it")
        lines = "".join(f"{key} {value!r}\n" for key, value in header.items())
        stub.write_text(f"ncols {columns}\nnrows {rows}\n{lines}{'0 ' * columns}\n")
        with rasterio.open(stub, driver="AAIGrid", DATATYPE="Float64") as place:
            crs = place.crs or _newer_system(prj)
            # As a baseline TIFF it has its CRS beside it and whole. GeoTIFF's keys can lose that the values are depths.
            profile = {
                "crs": crs,
                "transform": place.transform,
                "nodata": no_data,
                "dtype": "float64",
                "profile": "baseline",
            }
            with rasterio.open(converted, "w", "GTiff", columns, rows, 1, **profile) as grid:
                grid.scales, grid.offsets = place.scales, place.offsets
                grid.units = [place.units[0] or _arcinfo_height_unit(prj) or ""]
                count = 0
                for row in range(rows):
                    values = _row(list(itertools.islice(words, columns)), row, no_data)
                    count += len(values)
                    if len(values) < columns:
                        break
                    window = Window(0, row, columns, 1)
                    if mask:
                        values[mask.read(1, window=window)[0] == 0] = no_data
                    grid.write(values[None], 1, window=window)
        if (count := count + sum(1 for _ in words)) != columns * rows:
            raise ValueError(f"it has {count} values, and ncols times nrows is {columns * rows}")
    return converted, files
