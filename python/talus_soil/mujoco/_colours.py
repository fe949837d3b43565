"""The colours of soil, and the picture that covers a patch of terrain."""

import functools
import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from .._arrays import Array, Floats, numbers, shaped
from .._enums import Preset
from .._field import Field
from .._materials import Material
from .._structs import Rect

Colour = tuple[float, float, float]
PRESETS: dict[Preset, Colour] = {
    "dry_sand": (0.80, 0.69, 0.50),
    "fine_sand": (0.85, 0.77, 0.60),
    "gravel": (0.58, 0.56, 0.52),
    "loam": (0.45, 0.34, 0.23),
    "stiff_clay": (0.66, 0.44, 0.30),
    "lunar_regolith": (0.50, 0.50, 0.51),
    "road": (0.42, 0.41, 0.40),
}
WORKED = 0.92
"""Soil that has been worked is so much darker."""
GRAIN, STEEP = 0.07, 0.35
"""The spread of its grain's brightness, and what an upright face loses. MuJoCo's lights alone show little relief."""
BLEND = 2
"""The cells each way over which two colours blend."""


def _traits(soil: Material) -> list[float]:
    return [soil.density / 500, soil.friction_angle / 0.15, math.log1p(soil.cohesion / 500)]


@functools.lru_cache
def _colour_of(soil: Material) -> Colour:
    return PRESETS[min(PRESETS, key=lambda name: math.dist(_traits(Material.preset(name)), _traits(soil)))]


class Palette(NamedTuple):
    """Each has a colour for each material."""

    untouched: Floats
    worked: Floats

    @classmethod
    def of(cls, field: Field, colours: Sequence[Colour] | None = None, *overall: Colour | None) -> Self:
        """`overall` has the colours that replace all of the untouched ones and all of the worked ones, or None."""
        soils = field.materials
        own = shaped(
            "colours", numbers("colours", [*map(_colour_of, soils)] if colours is None else colours), (len(soils), 3)
        )
        rows = [own, WORKED * own]
        for row, (name, colour) in enumerate(zip(("ground", "soil"), overall, strict=False)):
            if colour is not None:
                rows[row] = np.tile(shaped(name, numbers(name, colour), (3,)), (len(soils), 1))
        return cls(*rows)


@functools.cache
def _grain() -> Array:
    """A brightness that repeats with no seam. Specks of every size count alike, as in real ground."""
    side = 512
    frequencies = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))
    noise = np.fft.irfft2(
        np.fft.rfft2(np.random.default_rng(0).normal(size=(side, side))) / (frequencies + 0.02) ** 0.8
    )
    return np.asarray(1 + GRAIN * noise / noise.std(), np.float32)


def _resampling(samples: int, places: Floats, reach: float) -> Array:
    """The matrix that gives the means of a row of samples round each of `places`."""
    weights = np.maximum(1 - np.abs(places[:, None] - np.arange(samples)) / reach, 0)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


def paint(field: Field, palette: Palette, patch: Rect, shape: tuple[int, int]) -> Array:
    """A picture of that `shape`, from the first sample of `patch` to its last, with the lowest y first."""
    first = np.maximum([patch.y - BLEND, patch.x - BLEND], 0)
    size = np.minimum([patch.y + patch.height + BLEND, patch.x + patch.width + BLEND], field.shape) - first
    mesh = field.terrain_mesh((*first[::-1].tolist(), *size[::-1].tolist()))
    colours = np.stack(palette).astype(np.float32)[mesh.disturbed.astype(np.intp), mesh.materials]
    colours *= (1 - STEEP * np.hypot(mesh.normals[:, :1], mesh.normals[:, 1:2])).astype(np.float32)
    rows, columns = (
        _resampling(samples, start + (np.arange(count) + 0.5) * (length - 1) / count, BLEND)
        for samples, start, length, count in zip(size, (patch.y, patch.x) - first, patch[:1:-1], shape, strict=True)
    )
    smooth = rows @ colours.T.reshape(3, *size) @ columns.T
    y, x = (
        start * count // (length - 1) + np.arange(count)
        for start, length, count in zip(patch[1::-1], patch[:1:-1], shape, strict=True)
    )
    grain = _grain().take(y, 0, mode="wrap").take(x, 1, mode="wrap")
    return np.asarray(np.moveaxis(255 * smooth * grain, 0, -1).clip(0, 255), np.uint8)
