"""The ground of an episode, drawn at random."""

import numpy as np

from .._arrays import Floats, Indices
from .._materials import Material

SHAPE = (64, 96)
CELL_SIZE = 0.05
RELIEF = 0.15
"""The metres by which the ground rises and falls, so that a fixed path misses it or stalls."""
KNOT_CELLS = 24
"""Between the heights that are drawn: humps of about two buckets' length, gentler than any soil's repose."""
SOILS = ((1500.0, 0.5, 0.0), (2000.0, 0.7, 8000.0))
"""The least and the most density in kg/m³, friction angle, and cohesion in Pa: from dry sand to a firm loam."""


def _blend(samples: int) -> tuple[Indices, Floats]:
    """For each sample along a side, the knot before it and the smoothed share of the next."""
    knot, rest = np.divmod(np.arange(samples), KNOT_CELLS)
    share = rest / KNOT_CELLS
    return knot, share * share * (3 - 2 * share)


(_ROW, _ROW_SHARE), (_COLUMN, _COLUMN_SHARE) = map(_blend, SHAPE)


def random_heights(random: np.random.Generator) -> Floats:
    knots = random.uniform(-RELIEF, RELIEF, (_ROW[-1] + 2, _COLUMN[-1] + 2))
    # A matrix product would round differently from one CPU to the next.
    lines = knots[:, _COLUMN] + (knots[:, _COLUMN + 1] - knots[:, _COLUMN]) * _COLUMN_SHARE
    return lines[_ROW] + (lines[1:] - lines[:-1])[_ROW] * _ROW_SHARE[:, None]


def random_soil(random: np.random.Generator) -> Material:
    density, friction_angle, cohesion = (
        least + (most - least) * share for least, most, share in zip(*SOILS, random.random(3).tolist(), strict=True)
    )
    return Material(density=density, friction_angle=friction_angle, cohesion=cohesion)
