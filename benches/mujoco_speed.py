"""Times the MuJoCo quadruped and rover by processor time, and finds the share of it that is spent in Python."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import mujoco

from talus_soil import Material
from talus_soil._abi import lib
from talus_soil.mujoco import Coupling

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "examples/engines/mujoco"))
import quadruped  # noqa: E402
import rover  # noqa: E402

SECONDS = 6


class Stopwatch:
    """Stands in for a native library, and adds up the time spent in its functions."""

    def __init__(self, library: Any) -> None:
        self.library, self.spent = library, 0.0

    def __getattr__(self, name: str) -> Any:
        native = getattr(self.library, name)

        def timed(*arguments: Any) -> Any:
            began = time.process_time()
            result = native(*arguments)
            self.spent += time.process_time() - began
            return result

        setattr(self, name, timed if callable(native) else native)
        return getattr(self, name)


def measure(name: str, build: Callable[[], Coupling], run: Callable[[Coupling, float], object]) -> None:
    def seconds(coupling: Coupling) -> float:
        began = time.process_time()
        run(coupling, SECONDS)
        return time.process_time() - began

    speed, coupling, soil, engine = SECONDS / seconds(build()), build(), Stopwatch(lib), Stopwatch(mujoco)
    with (
        mock.patch("talus_soil._coupling.lib", soil),
        mock.patch("talus_soil.mujoco._links.lib", soil),
        mock.patch("talus_soil.mujoco._coupling.mujoco", engine),
        mock.patch("talus_soil.mujoco._implicit.mujoco", engine),
    ):
        total = seconds(coupling)
    # Most of the stopwatches' own time counts as Python's.
    python = total - soil.spent - engine.spent
    shares = f"Talus {soil.spent / total:.0%}, MuJoCo {engine.spent / total:.0%}, Python {python / total:.0%}"
    print(f"{name:24}{speed:5.1f} times real time: {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    wheel = ROOT.parent / "shared/data/viper_wheel.obj"
    parser.add_argument("--wheel", type=Path, default=wheel, help="viper_wheel.obj from projectchrono/chrono")
    arguments = parser.parse_args()
    if not arguments.wheel.is_file():
        parser.error(f"there is no mesh at {arguments.wheel}")
    measure("quadruped on loam", lambda: quadruped.build(Material.preset("loam")), quadruped.trot)
    measure("quadruped on dry sand", lambda: quadruped.build(Material.preset("dry_sand")), quadruped.trot)
    measure("rover, its own wheels", rover.build, rover.drive)
    measure("rover, VIPER wheels", lambda: rover.build(arguments.wheel), rover.drive)


if __name__ == "__main__":
    main()
