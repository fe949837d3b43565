"""Tows a smooth wheel through fine sand as Catherine Pavlov did at Carnegie Mellon, and compares the two.

It prints each row beside the measurement, and fails if an RMS error is over its target.
"""

import argparse
import csv
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

import talus_soil as talus

RADIUS, WIDTH = 0.058, 0.05  # m
SPEED, RUN = 0.01, 0.7  # m/s, m
AVERAGED = 0.15  # m at the end of the run
LOADING = 1.0  # s over which the load comes on, before the wheel starts
GRAVITY = 9.81
TARGETS = {"pull": 0.15, "side force": 0.20, "sinkage": 0.25}


@dataclass(frozen=True)
class Run:
    slip_angle: float  # degrees
    slip: float
    rim_speed: float  # m/s
    load: float  # N
    measured: tuple[float, float, float]  # pull in N, side force in N, sinkage in m


def read_runs(path: Path) -> list[Run]:
    with path.open(newline="") as file:
        rows = [{name: float(value) for name, value in row.items() if name != "wheel"} for row in csv.DictReader(file)]
    return [
        Run(
            row["slip_angle_deg"],
            row["slip"],
            row["rim_speed_mm_s"] / 1e3,
            row["load_n"],
            (row["pull_n"], row["side_n"], row["sinkage_mm"] / 1e3),
        )
        for row in rows
    ]


@dataclass(frozen=True)
class Rig:
    """What should not matter, and the model."""

    model: Literal["static", "dynamic"]
    cell: float  # m
    height_step: float  # m
    rate: float  # steps a second
    heading: float  # degrees
    only_mass: bool  # whether Talus is told the wheel's mass, and not that a carriage guides it


def tow(run: Run, rig: Rig) -> np.ndarray:
    """The pull, the side force and the sinkage of a wheel that is free to sink."""
    cell, dt, heading = rig.cell, 1 / rig.rate, math.radians(rig.heading)
    way = np.array([math.cos(heading), math.sin(heading), 0.0])
    low, high = np.minimum(0, RUN * way[:2]) - 0.25, np.maximum(0, RUN * way[:2]) + 0.25
    columns, rows = np.ceil((high - low) / cell).astype(int)
    field = talus.Field.flat(
        (rows, columns),
        cell,
        origin=low,
        height_step=rig.height_step,
        materials=["fine_sand"],
        model=rig.model,
    )
    yaw = heading + math.radians(run.slip_angle)
    ahead, axle = np.array([math.cos(yaw), math.sin(yaw), 0.0]), np.array([-math.sin(yaw), math.cos(yaw), 0.0])
    steer = math.cos(yaw / 2), math.sin(yaw / 2)

    def rotation(turn: float) -> list[float]:
        cos, sin = math.cos(turn / 2), math.sin(turn / 2)
        return [steer[0] * cos, -steer[1] * sin, steer[0] * sin, steer[1] * cos]

    shape = talus.Cylinder(RADIUS, WIDTH / 2, wxyz=[math.sqrt(0.5), math.sqrt(0.5), 0, 0])
    wheel = field.add_body(shape, [0, 0, RADIUS], rotation(0))
    mass = run.load / GRAVITY
    wheel.enable_forces(mass=mass)
    if not rig.only_mass:
        wheel.set_dynamics(np.diag([0, 0, 1 / mass, 0, 0, 0]))
    height, rising, samples = RADIUS, 0.0, []
    for time in np.arange(dt, LOADING + RUN / SPEED, dt):
        rolled, is_rolling = max(time - LOADING, 0), time > LOADING
        wheel.set_pose(SPEED * rolled * way + [0, 0, height], rotation(run.rim_speed * rolled / RADIUS))
        wheel.set_velocity(SPEED * is_rolling * way + [0, 0, rising], run.rim_speed * is_rolling / RADIUS * axle)
        field.step(dt)
        force = wheel.forces.total.force
        rising += dt * (force[2] / mass - GRAVITY * min(time / LOADING, 1))
        height += dt * rising
        if SPEED * rolled > RUN - AVERAGED:
            samples.append([force @ ahead, force @ axle, RADIUS - height])
    return np.mean(samples, axis=0)


def errors(runs: list[Run], found: np.ndarray) -> np.ndarray:
    """The RMS errors: of the forces over the load, and of the sinkage over the measured one."""
    measured = np.array([run.measured for run in runs])
    scales = np.array([[run.load, run.load, run.measured[2]] for run in runs])
    return np.sqrt(np.mean(((found - measured) / scales) ** 2, axis=0))


def plot(runs: list[Run], found: np.ndarray, path: Path) -> None:
    import matplotlib.pyplot as plt

    figure, panels = plt.subplots(1, 3, figsize=(11, 3.6), layout="constrained")
    for angle in sorted({run.slip_angle for run in runs}):
        rows = [index for index, run in enumerate(runs) if run.slip_angle == angle]
        slips = [runs[row].slip for row in rows]
        label = f"{angle:.0f}°, {'fitted' if angle == 0 else 'not fitted'}"
        for column, (panel, scale) in enumerate(zip(panels, [1, 1, 1e3], strict=True)):
            (line,) = panel.plot(slips, scale * found[rows, column], label=label)
            panel.plot(slips, [scale * runs[row].measured[column] for row in rows], "o", color=line.get_color())
    for panel, name in zip(panels, ["Pull, N", "Side force, N", "Sinkage, mm"], strict=True):
        panel.set(xlabel="Slip", title=name)
        panel.grid(alpha=0.3)
    panels[0].legend(title="Slip angle")
    figure.suptitle("Lines: Talus. Dots: measured by Catherine Pavlov, Carnegie Mellon University.", fontsize=10)
    figure.savefig(path, dpi=90)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", type=Path, help="single_wheel.csv")
    parser.add_argument("--model", choices=["static", "dynamic"], default="dynamic")
    parser.add_argument("--cell", type=float, default=0.005, help="metres")
    parser.add_argument("--height-step", type=float, default=1e-4, help="metres")
    parser.add_argument("--only-mass", action="store_true", help="do not tell Talus of the carriage")
    parser.add_argument("--rate", type=float, default=25, help="steps a second")
    parser.add_argument("--heading", type=float, default=0, help="degrees from the grid's x axis")
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    runs = read_runs(given.measurements)
    rig = Rig(given.model, given.cell, given.height_step, given.rate, given.heading, given.only_mass)
    found = np.array([tow(run, rig) for run in runs])
    print("angle  slip     pull, N      side, N   sinkage, mm  (Talus, measured)")
    for run, own in zip(runs, found, strict=True):
        pairs = zip(own * [1, 1, 1e3], np.multiply(run.measured, [1, 1, 1e3]), strict=True)
        print(f"{run.slip_angle:5.0f} {run.slip:5.2f} " + " ".join(f"{a:6.1f}{b:6.1f}" for a, b in pairs))
    for name, is_fitted in [("fitted rows", True), ("other rows", False)]:
        rows = [index for index, run in enumerate(runs) if (run.slip_angle == 0) == is_fitted]
        print(f"{name}:", ", ".join(f"{it:.1%}" for it in errors([runs[row] for row in rows], found[rows])))
    whole = dict(zip(TARGETS, errors(runs, found), strict=True))
    print("all rows:", ", ".join(f"{name} {error:.1%} ({TARGETS[name]:.0%})" for name, error in whole.items()))
    if given.plot:
        plot(runs, found, given.plot)
    return int(any(error > TARGETS[name] for name, error in whole.items()))


if __name__ == "__main__":
    sys.exit(main())
