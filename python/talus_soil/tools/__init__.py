"""The `talus` command, a reader of mesh files, and in `site` a field from rasters. They need the `tools` extra."""

import signal
import sys
from collections.abc import Sequence

from ._arguments import parse
from ._mesh_files import read_mesh

__all__ = ["main", "read_mesh"]

_EXTRA = ("matplotlib", "rasterio", "tqdm")


def main(arguments: Sequence[str] | None = None) -> None:
    """Runs the command with `arguments`, or with the process's own. A failure raises `SystemExit` with its message."""
    parsed = parse(arguments)
    try:
        from ._settle import run
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _EXTRA:
            raise
        sys.exit(f'talus settle needs the tools extra: pip install "talus-soil[tools]", or {" ".join(_EXTRA)}')
    run(parsed)


def _script() -> None:
    """`main` as a whole process, in which each request to stop unwinds, so that unfinished files are removed."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if (stop := getattr(signal, name, None)) and signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, lambda number, _: sys.exit(128 + number))
    main()
