"""A site from above, over its section through the bucket."""

import numpy as np

from .._arrays import Array, Floats
from .._body import Body
from ._sites import CELL_SIZE, SHAPE

ZOOM = 4
"""Pixels along a cell."""
PIXEL = CELL_SIZE / ZOOM
FLOOR, CEILING = -0.9, 2.3
"""The heights in metres that the section shows, which take in the bucket's whole reach."""
SKY, GROUND, LOAD, STEEL = (222, 235, 245), (176, 141, 100), (115, 78, 45), (35, 45, 60)
EDGE_POINTS = 100
"""Dots along an edge of the bucket: more than its longest has pixels."""


def _dots(picture: Array, across: Floats, up: Floats, colour: tuple[int, int, int], size: int) -> None:
    """Squares of `size` pixels, at metres from the lower left sample."""
    offsets = np.arange(size) + (ZOOM - size) // 2
    rows = np.rint(up / PIXEL).astype(int).reshape(-1, 1, 1) + offsets[:, None]
    columns = np.rint(across / PIXEL).astype(int).reshape(-1, 1, 1) + offsets
    picture[rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)] = colour


def draw(bucket: Body) -> Array:
    heights = bucket.field.heights
    slope_y, slope_x = np.gradient(heights, CELL_SIZE)
    light = (1 + 0.3 * (slope_x - slope_y) + 0.5 * heights).clip(0.4, 1.4)
    plan = (light[..., None] * GROUND).astype(np.uint8).repeat(ZOOM, 0).repeat(ZOOM, 1)

    row = min(max(round(bucket.pose.position[1] / CELL_SIZE), 0), SHAPE[0] - 1)
    levels = FLOOR + PIXEL * np.arange(round((CEILING - FLOOR) / PIXEL))
    section = np.where((levels[:, None] <= heights[row].repeat(ZOOM))[..., None], GROUND, SKY).astype(np.uint8)

    columns, corners = bucket.columns(), bucket.triangles()
    loaded = columns[columns["soil"] > 0]
    soil = np.linspace(loaded["top"], loaded["surface"], EDGE_POINTS // ZOOM)
    edges = np.linspace(corners, np.roll(corners, 1, axis=1), EDGE_POINTS)
    for points, colour, size in ((soil, LOAD, ZOOM), (edges, STEEL, 1)):
        _dots(plan, points[..., 0], points[..., 1], colour, size)
        _dots(section, points[..., 0], points[..., 2] - FLOOR, colour, size)
    return np.concatenate([plan[::-1], section[::-1]])
