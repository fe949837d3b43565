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
# In metres: the width for which `Material` derives Bekker's values. Sand bears more under a wider plate, which his
# formula cannot express.
USUAL_SIDE = 0.2
# Janosi's K in grains. Neither test measures it, and a bed cannot shear without moving by a few of them.
SHEAR_GRAINS = 3


def pressure_curve(plates: list[Run]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Rising sinkages, and the mean pressure of the beds at each."""
    depths = sorted(int(found[1]) for key in plates[0] if (found := re.fullmatch(r"pressure_at_(\d+)_mm", key)))
    pressures = [[run[f"pressure_at_{depth}_mm"] for depth in depths] for run in plates]
    return np.array(depths) / 1000, np.mean(pressures, axis=0)


def bearing_capacity(
    friction: float, density: float, sinkage: NDArray[np.float64], side: float = PLATE_SIDE
) -> NDArray[np.float64]:
    """Of a square footing in cohesionless soil, with Vesić's factors for bearing, shape and depth."""
    tangent = math.tan(friction)
    n_q = math.exp(math.pi * tangent) * math.tan(math.pi / 4 + friction / 2) ** 2
    n_gamma = 2 * (n_q + 1) * tangent
    embedment = 1 + 2 * tangent * (1 - math.sin(friction)) ** 2 * sinkage / side
    return density * GRAVITY * (0.6 * n_gamma * side / 2 + (1 + tangent) * n_q * embedment * sinkage)


def friction_under_plate(density: float, sinkage: NDArray[np.float64], pressure: NDArray[np.float64]) -> float:
    """The angle whose bearing capacity has the same mean as the pressure."""
    angles = np.radians(np.arange(5, 55, 0.05))
    capacities = [bearing_capacity(angle, density, sinkage).mean() for angle in angles]
    return float(np.interp(pressure.mean(), capacities, angles))


def calibrate(piles: list[Run], plates: list[Run], *, scaled: bool) -> Material:
    """`scaled` allows for the sizes of the plate and of the grains. Otherwise K is dry sand's."""
    density = round(float(np.mean([run["bulk_density"] for run in plates])))
    sinkage, pressure = pressure_curve(plates)
    seated = sinkage > GRAIN
    friction = friction_under_plate(density, sinkage[seated], pressure[seated])
    if scaled:
        pressure *= bearing_capacity(friction, density, sinkage, USUAL_SIDE) / bearing_capacity(
            friction, density, sinkage
        )
    exponent, log_modulus = np.polyfit(np.log(sinkage), np.log(pressure), 1, w=pressure)
    # The grains do not stick, and were poured loose.
    return Material.preset(
        "dry_sand",
        density=density,
        repose_angle=math.radians(np.mean([run["repose_degrees"] for run in piles])),
        friction_angle=friction,
        traction_angle=friction,
        bekker_n=float(exponent),
        bekker_kphi=math.exp(log_modulus),
        bekker_kc=0,
        cohesion=0,
        traction_cohesion=0,
        swell=0,
        shear_modulus=SHEAR_GRAINS * GRAIN if scaled else Material.preset("dry_sand").shear_modulus,
    )
