"""Writes files out of sight, and puts them in place only when all are whole."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import rasterio
from rasterio.errors import RasterioError

_SIDECARS = (".aux.xml", ".msk", ".ovr", ".prj", ".tfw")
"""Files beside a raster that would describe the new one wrongly."""


@contextlib.contextmanager
def folder_near(path: Path) -> Iterator[Path]:
    """A hidden, temporary folder on the file system that `path` will be on."""
    parent = next(folder for folder in path.absolute().parents if folder.exists())
    try:
        folder = TemporaryDirectory(prefix=".talus-", dir=parent)
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from None
    with folder as name:
        yield Path(name)


def is_among(path: Path, files: Sequence[Path]) -> bool:
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def moves(folder: Path, target: Path, inputs: Sequence[Path]) -> dict[Path, Path]:
    """Where each file in `folder` goes. The target comes last, so that it is never there without its sidecars."""
    found = {}
    for file in sorted(folder.iterdir(), key=lambda file: file.name == target.name):
        if (place := target.with_name(file.name)).is_dir():
            raise ValueError(f"{place} is a folder")
        if not is_among(place, inputs):
            found[file] = place
        elif file.suffix != ".prj":
            raise ValueError(f"writing {target} would replace {place}, which is an input: choose another name")
    return found


def old_sidecars(target: Path) -> list[Path]:
    try:
        with rasterio.open(target) as old:
            files = [Path(name) for name in old.files]
    except RasterioError:
        files = [Path(f"{target}{suffix}") for suffix in _SIDECARS]
    return [file for file in files if file.name.startswith(f"{target.stem}.") and file.name.endswith(_SIDECARS)]


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Puts off requests to stop. Only the main thread gets them."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = [stop for stop in signal.Signals if is_main and stop.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    caught: list[int] = []
    handlers = {stop: signal.signal(stop, lambda number, _: caught.append(number)) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in caught:
            signal.raise_signal(number)


def publish(files: dict[Path, Path], stale: Sequence[Path]) -> None:
    with _undisturbed():
        for place in files.values():
            place.parent.mkdir(parents=True, exist_ok=True)
        for file in stale:
            file.unlink(missing_ok=True)
        for file, place in files.items():
            os.replace(file, place)
