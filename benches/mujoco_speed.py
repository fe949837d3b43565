"""Times the MuJoCo quadruped and rover with the share of each phase, and the rover parked on soil and on a floor."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import mujoco

from talus_soil import Material
from talus_soil.mujoco import Coupling

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT / "examples/engines/mujoco"))
import quadruped  # noqa: E402
import rover  # noqa: E402

SECONDS = 6
PARKED_STEPS = 2000


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(name: str, coupling: Coupling, run: Callable[[Coupling, float], object]) -> None:
    coupling.field.time_phases()
    total, times = seconds(lambda: run(coupling, SECONDS)), coupling.field.phase_times()
    moving = times.contacts + times.displacement + times.landing + times.flight
    parts = {"forces": times.forces, "moving": moving, "sliding": times.walls + times.avalanches + times.loads}
    shares = ", ".join(f"{part} {spent / total:.0%}" for part, spent in parts.items())
    print(f"{name:24}{SECONDS / total:5.1f} times real time: {shares}, the rest {1 - sum(parts.values()) / total:.0%}")


def parked() -> None:
    coupling, spec = rover.build(), rover.describe()
    for geom in spec.geoms:
        geom.conaffinity = 1
    spec.worldbody.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], contype=1)
    model = spec.compile()
    data = mujoco.MjData(model)
    steps = (lambda: coupling.step(PARKED_STEPS), lambda: mujoco.mj_step(model, data, PARKED_STEPS))
    soil, floor = (min(seconds(step) for _ in range(5)) for step in steps)
    print(f"{'rover, parked':24}{1e6 * soil / PARKED_STEPS:5.0f} µs a step, {soil / floor:.1f} times a floor")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    wheel = ROOT.parent / "shared/data/viper_wheel.obj"
    parser.add_argument("--wheel", type=Path, default=wheel, help="viper_wheel.obj from projectchrono/chrono")
    arguments = parser.parse_args()
    if not arguments.wheel.is_file():
        parser.error(f"there is no mesh at {arguments.wheel}")
    measure("quadruped on loam", quadruped.build(Material.preset("loam")), quadruped.trot)
    measure("quadruped on dry sand", quadruped.build(Material.preset("dry_sand")), quadruped.trot)
    measure("rover, its own wheels", rover.build(), rover.drive)
    measure("rover, VIPER wheels", rover.build(arguments.wheel), rover.drive)
    parked()


if __name__ == "__main__":
    main()
