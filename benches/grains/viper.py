"""The slope that the VIPER wheel climbs at each slip, from its pull over its load, against NASA's tests on GRC-1."""

import argparse
import itertools
import math
import sys
from pathlib import Path

import numpy as np
from rigs import Setup, pitched

import talus_soil
from talus_soil.tools import read_mesh

MESH = Path(__file__).resolve().parents[3] / "shared/data/viper_wheel.obj"
# Slip, and the degrees climbed, as read off a plot.
MEASURED = {0.03: 0.3, 0.05: 5.2, 0.135: 10.0, 0.43: 15.0, 0.76: 20.2}
# In degrees, on the RMS error.
TOLERANCE = 5.0
# GRC-1 is a dry sand without cohesion, so this is the nearest preset.
SOIL = talus_soil.Material.preset("dry_sand")
GRAVITY = 9.81
# In kg. Assumed: on Earth it weighs what a quarter of a 430 kg rover does on the Moon.
MASS = 430 / 4 * 1.62 / GRAVITY
# In m/s. Assumed: a rover's crawl.
RIM_SPEED = 0.2
# In metres. The first diameter of travel lets the sinkage become steady, and the second is measured.
RUN_IN, MEASURED_RUN = 0.5, 0.5
# In metres: the room for soil all round the path.
MARGIN = 0.7


def climb(setup: Setup, mesh: talus_soil.Mesh, radius: float, slip: float) -> tuple[float, float]:
    """Drives the wheel on level ground, free to sink. Gives the slope in degrees, and the mean depth of its lugs."""
    speed, spin, dt = RIM_SPEED * (1 - slip), RIM_SPEED / radius, 1 / setup.rate
    field = setup.field(RUN_IN + MEASURED_RUN + 2 * MARGIN, 2 * MARGIN)
    height, rising = radius, 0.0
    wheel = field.add_body(mesh, (MARGIN, MARGIN, height))
    wheel.enable_forces(mass=MASS)
    samples = []
    for time in np.arange(0, (RUN_IN + MEASURED_RUN) / speed, dt).tolist():
        wheel.set_pose((MARGIN + speed * time, MARGIN, height), pitched(spin * time))
        wheel.set_velocity((speed, 0, rising), (0, spin, 0))
        field.step(dt)
        pull, _, lift = wheel.forces.total.force
        rising += dt * (lift / MASS - GRAVITY)
        height += dt * rising
        if speed * time >= RUN_IN:
            samples.append((pull, radius - height))
    pull, sinkage = np.mean(samples, axis=0)
    return math.degrees(math.atan(pull / (MASS * GRAVITY))), sinkage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mesh", type=Path, default=MESH, help="viper_wheel.obj from projectchrono/chrono")
    parser.add_argument("--model", choices=["static", "dynamic"], default="static", help="the field's model of soil")
    parser.add_argument("--cell-size", type=float, nargs="+", default=[0.01], help="in metres")
    parser.add_argument("--rate", type=float, nargs="+", default=[240], help="steps a second")
    parser.add_argument("--check", action="store_true", help="fail if an RMS error is over 5 degrees")
    arguments = parser.parse_args()
    if not arguments.mesh.is_file():
        parser.error(f"there is no mesh at {arguments.mesh}")
    if not all(0 < value < math.inf for value in arguments.cell_size + arguments.rate):
        parser.error("cell sizes and rates must be above 0")

    vertices, triangles = read_mesh(arguments.mesh)
    mesh = talus_soil.Mesh(vertices, triangles)
    radius = float(np.hypot(vertices[:, 0], vertices[:, 2]).max())
    for cell_size, rate in itertools.product(arguments.cell_size, arguments.rate):
        print(f"{arguments.model}, {cell_size:g} m cells, {rate:g} Hz")
        print(f"{'slip':>6}{'measured':>10}{'Talus':>8}{'sinkage':>11}")
        errors = []
        for slip, measured in MEASURED.items():
            slope, sinkage = climb(Setup(SOIL, arguments.model, cell_size, rate), mesh, radius, slip)
            errors.append(slope - measured)
            print(f"{slip:6.1%}{measured:9.1f}°{slope:7.1f}°{1000 * sinkage:8.1f} mm")
        error = math.sqrt(np.mean(np.square(errors)))
        print(f"RMS error {error:.1f}°\n")
        if arguments.check and not error <= TOLERANCE:
            sys.exit("missed")


if __name__ == "__main__":
    main()
