"""Decides what may happen to the files beside the output, which the user has not named."""

import filecmp
import os
import shutil
import zlib
from collections.abc import Sequence
from pathlib import Path

import rasterio
from rasterio.errors import RasterioError

PRJ_TAG = "TALUS_PRJ_CRC32"
"""The output's tag for the .prj that was made with it. A .prj has no room for a mark of its own."""
_ADDED = (".aux.xml", ".msk", ".ovr")
"""What GDAL adds to a raster's whole name, so that no other raster can share the file."""
_PLACING = (".prj", ".PRJ", ".tfw", ".TFW", ".tifw", ".wld")
"""What may take the place of a raster's extension, and say where it is."""


def is_among(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def prj_checksum(raster: Path) -> str | None:
    prj = raster.with_suffix(".prj")
    return f"{zlib.crc32(prj.read_bytes()):08x}" if prj.is_file() else None


def _is_used_by(file: Path, other: Path) -> bool:
    try:
        with rasterio.open(other) as raster:
            return is_among(file, [Path(name) for name in raster.files])
    except RasterioError:
        # Shapefiles, point clouds and drawings have a .prj too.
        return file.suffix == ".prj"


def _parts(target: Path, inputs: Sequence[Path]) -> list[Path]:
    """The files that go with the raster that is being replaced, since they are of use to nothing else."""
    if not target.is_file():
        return []
    try:
        with rasterio.open(target) as old:
            listed, checksum = [Path(name) for name in old.files], old.tags().get(PRJ_TAG)
    except RasterioError:
        listed, checksum = [], None
    namesakes = [file for file in target.parent.iterdir() if file.stem == target.stem and file.is_file()]
    others = [file for file in namesakes if not is_among(file, listed)]
    parts = [Path(f"{target}{suffix}") for suffix in _ADDED]
    for file in namesakes:
        is_ours = checksum == prj_checksum(target) if file.suffix == ".prj" else file.suffix not in _PLACING
        if is_ours and file not in (target, *others) and not any(_is_used_by(file, other) for other in others):
            parts.append(file)
    return [file for file in parts if file.is_file() and not is_among(file, inputs)]


def _meaning(path: Path) -> str:
    """All that a file beside a raster can change of how it is read. Formats spell one CRS differently."""
    with rasterio.open(path) as file:
        system = (sorted(file.crs.to_dict().items()), file.crs.units_factor[1]) if file.crs else None
        return repr((system, file.transform, file.nodata, file.scales, file.offsets, file.units))


def _in_the_way(file: Path, target: Path, harm: str) -> ValueError:
    return ValueError(f"{file} is not part of an older {target.name}, and {harm}: move it, or choose another name")


def _places(folder: Path, target: Path, inputs: Sequence[Path]) -> dict[Path, Path]:
    """Where each file in `folder` belongs. The target comes last, so that it is never there without the others."""
    files = sorted(folder.iterdir(), key=lambda file: file.name == target.name)
    places = {file: target.with_name(file.name) for file in files}
    for place in places.values():
        if place.is_dir():
            raise ValueError(f"{place} is a folder")
        if place.suffix != ".prj" and is_among(place, inputs):
            raise ValueError(f"writing {target} would replace {place}, which is an input: choose another name")
    return places


def check(folder: Path, target: Path, inputs: Sequence[Path]) -> list[Path]:
    """Refuses a file that would stay and misdescribe the sample in `folder`. Gives the places that the output takes."""
    places, sample = list(_places(folder, target, inputs).values()), folder / target.name
    meant, known = _meaning(sample), [*_parts(target, inputs), *inputs]
    for file in [Path(f"{target}{suffix}") for suffix in _ADDED] + list(map(target.with_suffix, _PLACING)):
        if not file.is_file() or is_among(file, known):
            continue
        # A mask or an overview is of other heights, whatever it holds.
        if is_harmless := file.suffix not in (".msk", ".ovr"):
            (folder / file.with_suffix(file.suffix.lower()).name).unlink(missing_ok=True)
            shutil.copyfile(file, folder / file.name)
            is_harmless = _meaning(sample) == meant
        if not is_harmless:
            raise _in_the_way(file, target, "would describe the new one wrongly")
    return places


def plan(folder: Path, target: Path, inputs: Sequence[Path]) -> tuple[dict[Path, Path], list[Path]]:
    """Where to move the output's files in `folder`, and what to remove of the old output."""
    parts, moves = _parts(target, inputs), {}
    for file, place in _places(folder, target, inputs).items():
        if place == target or place in parts or not os.path.lexists(place):
            moves[file] = place
        # Another's .prj stays, since `check` has found that it says the same.
        elif not (place.is_file() and (place.suffix == ".prj" or filecmp.cmp(file, place, shallow=False))):
            raise _in_the_way(place, target, "would be replaced")
    return moves, [file for file in parts if file.name.endswith((*_ADDED, ".prj"))]
