"""Calibrates a material on LAMMPS's pile and plate, and compares a blade, a wheel and a dig with LAMMPS's."""

import argparse
import dataclasses
import itertools
import math
import sys

import reference
import rigs
from calibration import calibrate

import talus_soil

TOLERANCE = 0.25
LEAST_SPEED_RATIO = 1000
TARGETS = [("blade", "drag"), ("wheel", "drag"), ("wheel", "lift"), ("dig", "payload"), ("dig", "force")]
# The dig's time is the best of this many, since other programs can only add to it.
TIMINGS = 3


def describe(material: talus_soil.Material) -> str:
    return ", ".join(
        f"{name} {math.degrees(value):.1f}°" if name.endswith("angle") else f"{name} {value:.4g}"
        for name, value in dataclasses.asdict(material).items()
    )


def compare(setup: rigs.Setup, detail: bool) -> list[str]:
    """Prints a table, and gives the targets that were missed."""
    results = {"blade": rigs.blade(setup), "wheel": rigs.wheel(setup)}
    results["dig"] = min((rigs.dig(setup) for _ in range(TIMINGS)), key=lambda figures: figures["seconds"])
    rows = list(TARGETS)
    if detail:
        results["plate"] = rigs.plate(setup)
        every = [(scene, name) for scene in results for name in results[scene] if name != "seconds"]
        rows += [row for row in every if row not in TARGETS]
    misses = []
    print(f"{'':28}{'LAMMPS':>9}{'spread':>8}{'Talus':>9}{'error':>8}")
    for scene, name in rows:
        theirs, ours = reference.mean(scene, name), results[scene][name]
        # The bucket drags nothing while it is in the air.
        if abs(theirs) < 1:
            continue
        error, spread = ours / theirs - 1, reference.spread(scene, name)
        missed = (scene, name) in TARGETS and not abs(error) <= TOLERANCE
        print(f"{scene + ' ' + name:28}{theirs:9.1f}{spread:8.0%}{ours:9.1f}{error:+8.0%}{'  missed' * missed}")
        if missed:
            misses.append(f"{scene} {name}")
    theirs, ours = reference.mean("dig", "seconds"), results["dig"]["seconds"]
    slow = theirs / ours < LEAST_SPEED_RATIO
    print(f"{'dig seconds':28}{theirs:9.1f}{'':8}{ours:9.3f}{theirs / ours:7.0f}x{'  missed' * slow}")
    return misses + ["dig speed"] * slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=["static", "dynamic"], default="static", help="the field's model of soil")
    parser.add_argument("--cell-size", type=float, nargs="+", default=[0.04], help="in metres; a grain is 0.04")
    parser.add_argument("--rate", type=float, nargs="+", default=[120], help="steps a second")
    parser.add_argument("--detail", action="store_true", help="add the figures that have no target")
    parser.add_argument("--check", action="store_true", help="fail if any run misses a target")
    parser.add_argument("--any-speed", action="store_true", help="leave the speed out of the check")
    arguments = parser.parse_args()
    if not all(0 < value < math.inf for value in arguments.cell_size + arguments.rate):
        parser.error("cell sizes and rates must be above 0")

    material = calibrate(reference.runs("pile"), reference.runs("plate"))
    print(describe(material))
    misses: set[str] = set()
    for cell_size, rate in itertools.product(arguments.cell_size, arguments.rate):
        print(f"\n{arguments.model}, {cell_size:g} m cells, {rate:g} Hz")
        misses.update(compare(rigs.Setup(material, arguments.model, cell_size, rate), arguments.detail))
    if arguments.any_speed:
        misses.discard("dig speed")
    if arguments.check and misses:
        sys.exit(f"missed: {', '.join(sorted(misses))}")


if __name__ == "__main__":
    main()
