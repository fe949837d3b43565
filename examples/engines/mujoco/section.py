"""Draws upright sections through a field, in the colours of its materials."""

from pathlib import Path

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from numpy.typing import NDArray

import talus_soil as ts

LEVELS = np.arange(0.9, -1.2, -0.01)
AIR, SOLID = -2, -1


def section(field: ts.Field, column: int) -> NDArray[np.int64]:
    """What is at each of `LEVELS` along one column of the grid. It shaves a copy down, and reads what shows."""
    copy, rect = field.clone(), (column, 0, 1, field.shape[0])
    heights, found = copy.read_heights(rect), np.full((len(LEVELS), field.shape[0]), AIR)
    for y in range(field.shape[0]):
        for layer in field.layers(column, y):
            found[(layer.bottom < LEVELS) & (layer.top >= LEVELS), y] = SOLID
    for index, level in enumerate(LEVELS):
        # Soil that is written into a solid would be displaced, so such a column is shaved to under the solid.
        under = LEVELS[index + np.argmax(found[index:] != SOLID, axis=0)]
        copy.write_heights(np.minimum(heights, under[:, None]), rect)
        is_soil = (heights[:, 0] >= level) & (found[index] != SOLID)
        found[index, is_soil] = copy.read_materials(rect)[1][is_soil, 0]
    return found


def save(sections: dict[str, NDArray[np.int64]], ends: tuple[float, float], soils: dict[str, str], path: Path) -> None:
    """`ends` are the metres of the first and the last row, and `soils` has each material's name and colour."""
    figure = Figure(figsize=(7.2, 2.05 * len(sections)), layout="constrained")
    colours = {"air": "white", "boulder, pipe": "#5b6068", **soils}
    for axes, (title, found) in zip(figure.subplots(len(sections), sharex=True), sections.items(), strict=True):
        extent = (*ends, LEVELS[-1], LEVELS[0])
        shades = ListedColormap(list(colours.values()))
        axes.imshow(found, shades, vmin=AIR, vmax=len(soils) - 1, extent=extent, interpolation="nearest")
        axes.set(title=title, xlim=(-3.2, 3.8), ylabel="height, m")
    axes.set_xlabel("metres north")
    keys = [Patch(color=colour, label=name) for name, colour in colours.items() if name != "air"]
    figure.legend(handles=keys, loc="outside lower center", ncols=len(keys), frameon=False)
    figure.savefig(path)
