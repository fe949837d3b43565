"""Prints each promise of a release's C++ headers that today's do not keep: cpp_api.py RELEASED TODAYS"""

import functools
import sys
from pathlib import Path

from cpp_declarations import Headers


@functools.cache
def promises(folder: Path) -> set[str]:
    return Headers(folder).promises()


def broken_promises(released: Path, today: Path) -> list[str]:
    promised = promises(released)
    if not any(line.startswith("talus::") for line in promised):
        raise ValueError(f"no class was found in {released}")
    return sorted(promised - promises(today))


if __name__ == "__main__":
    for line in broken_promises(*map(Path, sys.argv[1:])):
        print(line)
