"""Writes files out of sight, and puts them in place only when all are whole."""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory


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
