"""A material from a pile and a pressed plate. It is given nothing else, so it cannot fit what it is checked on."""

import math
import re

import numpy as np
from numpy.typing import NDArray
from reference import Run

from talus_soil import Material

GRAVITY = 9.81
# In metres, as in examples/engines/lammps/plate.cpp.
PLATE_SIDE = 0.3
# In metres. Until it is one grain deep a plate rests on the few tallest, and has not yet made the bed fail.
GRAIN = 0.04


def pressure_curve(plates: list[Run]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Rising sinkages, and the mean pressure of the beds at each."""
    depths = sorted(int(found[1]) for key in plates[0] if (found := re.fullmatch(r"pressure_at_(\d+)_mm", key)))
    pressures = [[run[f"pressure_at_{depth}_mm"] for depth in depths] for run in plates]
    return np.array(depths) / 1000, np.mean(pressures, axis=0)


def bearing_capacity(friction: float, density: float, sinkage: NDArray[np.float64]) -> NDArray[np.float64]:
    """Of a square footing in cohesionless soil, with Vesić's factors for bearing, shape and depth."""
    tangent = math.tan(friction)
    n_q = math.exp(math.pi * tangent) * math.tan(math.pi / 4 + friction / 2) ** 2
    n_gamma = 2 * (n_q + 1) * tangent
    embedment = 1 + 2 * tangent * (1 - math.sin(friction)) ** 2 * sinkage / PLATE_SIDE
    return density * GRAVITY * (0.6 * n_gamma * PLATE_SIDE / 2 + (1 + tangent) * n_q * embedment * sinkage)


def friction_under_plate(density: float, sinkage: NDArray[np.float64], pressure: NDArray[np.float64]) -> float:
    """The angle whose bearing capacity has the same mean as the pressure."""
    angles = np.radians(np.arange(5, 55, 0.05))
    capacities = [bearing_capacity(angle, density, sinkage).mean() for angle in angles]
    return float(np.interp(pressure.mean(), capacities, angles))


def calibrate(piles: list[Run], plates: list[Run]) -> Material:
    density = round(float(np.mean([run["bulk_density"] for run in plates])))
    sinkage, pressure = pressure_curve(plates)
    seated = sinkage > GRAIN
    # The grains do not stick, and were poured loose.
    return Material.from_plate(
        density=density,
        friction_angle=friction_under_plate(density, sinkage[seated], pressure[seated]),
        cohesion=0,
        diameter=PLATE_SIDE / math.sqrt(math.pi / 4),
        force=pressure * PLATE_SIDE**2,
        depth=sinkage,
        repose_angle=math.radians(np.mean([run["repose_degrees"] for run in piles])),
        swell=0,
    )
