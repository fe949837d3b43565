"""A field that is filled from rasters."""

import argparse
import contextlib
import dataclasses
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from tqdm import tqdm

from .._arrays import Floats
from .._field import Field
from .._materials import Material
from .._structs import Rect
from ._no_data import checked_range
from ._raster import Raster, open_raster
from ._units import bedrock_unit, cell_size, height_unit

BAR = "{l_bar}{bar}| {elapsed}{postfix}"
_WALL_CELLS = 1 << 23
"""The cells of a band whose walls are checked together. The field lists every failing face, in about 100 bytes each."""
_STEEP_PAIRS = 1 << 21
"""The steep pairs of cells that may wait for the next band."""
_DEFAULT_DEGREES = 34.0
_STEPS_IN_A_RISE = 100
"""The least height steps by which the repose slope rises over a cell. Rounding then moves 20° by under 0.3°."""
_LEAST_SLOPE = 0.01
"""Soil that lies flatter than this, as a tangent, gets no finer step."""
_STEP_RANGE = (1e-7, 0.01)
"""In metres: the library's finest step, and the coarsest that is lost in a survey's own error."""
_MOST_STEPS = 1 << 27
"""The most steps from the middle of the relief to either end: half of what a field holds."""


def _material(preset: Any, degrees: float | None) -> Material:
    if preset is not None:
        return Material.preset(preset, **({} if degrees is None else {"repose_angle": math.radians(degrees)}))
    angle = math.radians(_DEFAULT_DEGREES if degrees is None else degrees)
    return Field.flat((1, 1), 1.0, repose_angle=angle).materials[0]


def _projection(raster: Raster) -> dict[str, object]:
    return dict(raster.file.crs.to_dict()) if raster.file.crs else {}


def _height_step(rise: float, relief: float) -> float:
    """A power of ten that is fine beside the `rise` over one cell, and lets a field hold the `relief`."""
    finest, coarsest = _STEP_RANGE
    wanted = min(10.0 ** math.floor(math.log10(rise / _STEPS_IN_A_RISE)), coarsest)
    return float(max(wanted, 10.0 ** math.ceil(math.log10(max(relief / 2 / _MOST_STEPS, finest)))))


def _steep_pairs(heights: Floats, rise: float) -> int:
    return sum(int(np.count_nonzero(np.abs(np.diff(heights, axis=axis)) > rise)) for axis in (0, 1))


@dataclasses.dataclass(frozen=True)
class Levels:
    """Turns a raster's heights into a field's, which are whole steps from a datum in the middle of the relief."""

    z_unit: float
    step: float
    datum_steps: int

    def steps(self, heights: Floats) -> Floats:
        return np.rint(heights * self.z_unit / self.step) - self.datum_steps


class Site:
    """The field for a raster of heights, with its northern row first."""

    def __init__(self, heights: Raster, arguments: argparse.Namespace) -> None:
        self.heights, self.files = heights, list(heights.files)
        self.cell = cell_size(heights, arguments.xy_unit)
        z_unit = height_unit(heights, arguments.xy_unit, arguments.z_unit)
        if (found := checked_range(heights, z_unit)) is None:
            raise ValueError("every cell is no-data")
        lowest, highest = found
        self.reach = max(-lowest, highest)
        """The metres from 0 of the farthest height."""

        soils = {
            code: _material(soil, None) if isinstance(soil, str) else _material(None, soil)
            for code, soil in arguments.material
        }
        # Codes of one soil share a material, so that there is no border between them.
        materials = list(dict.fromkeys([_material(arguments.preset, arguments.repose_degrees), *soils.values()]))
        rise = self.cell * max(_LEAST_SLOPE, min(math.tan(material.repose_angle) for material in materials))
        step = arguments.height_step or _height_step(rise, highest - lowest)
        if (error := math.degrees(step * self.cell / (self.cell**2 + rise**2))) > 1:
            print(f"note: slopes may be {error:.0f} degrees out: give a smaller --height-step", file=sys.stderr)
        self.levels = Levels(z_unit, step, round((lowest + highest) / 2 / step))
        self.field = Field.flat(
            heights.shape,
            self.cell,
            height_step=step,
            neighbours=arguments.neighbours,
            order=arguments.order,
            threads=arguments.threads,
            materials=materials,
            bank=arguments.bank,
        )
        for strip in heights.strips():
            self.field.write_heights(self.levels.steps(heights.read(strip)) * step, strip, survey=True)
        if arguments.materials:
            with self._beside(arguments.materials, "--materials", []) as codes:
                self._write_materials(codes, {code: materials.index(soil) for code, soil in soils.items()})
        if arguments.bedrock:
            with self._beside(arguments.bedrock, "--bedrock", arguments.nodata) as bedrock:
                self._write_bedrock(bedrock, bedrock_unit(bedrock, heights, z_unit))

    def fail_walls(self, is_quiet: bool) -> None:
        """Brings down the faces of bank that are too tall to stand, which a field leaves as they were surveyed."""
        rise = self.cell * min(math.tan(material.friction_angle) for material in self.field.materials)
        steep = 0
        for band in tqdm(self.heights.strips(_WALL_CELLS), desc="walls", bar_format=BAR, disable=is_quiet):
            # Faces that fail at different times fill each other's hollows, so they all wait while memory allows.
            if steep > _STEEP_PAIRS:
                self.field.step()
                steep = 0
            steep += _steep_pairs(self.field.read_heights(band), rise)
            self.field.disturb(band)
        self.field.step()

    @contextlib.contextmanager
    def _beside(self, name: str, flag: str, no_data: list[float]) -> Iterator[Raster]:
        """Opens a raster that must lie on the heights' grid, and names it in what goes wrong."""
        try:
            with open_raster(name, no_data=no_data) as raster:
                if raster.has_unread_prj and self.heights.file.crs:
                    raise ValueError("its .prj is not a coordinate system that GDAL knows: mend or remove it")
                ours, theirs = _projection(self.heights), _projection(raster)
                # Formats spell one CRS differently, and only one of the two may have a vertical part.
                keys = ours.keys() & theirs.keys() & {"proj", "zone", "lon_0", "lat_0", "x_0", "y_0", "units"}
                if not raster.has_grid_of(self.heights) or any(ours[key] != theirs[key] for key in keys):
                    raise ValueError("it is not on the grid of the heights: put it there with `rio warp --like`")
                self.files += raster.files
                yield raster
        except ValueError as error:
            raise ValueError(f"in {flag} {name}: {error}") from None

    def _write_materials(self, codes: Raster, indices: dict[int, int]) -> None:
        for strip in codes.strips():
            values = codes.read(strip)
            labels, is_known = np.zeros(values.shape, np.uint8), np.isnan(values)
            for code, index in indices.items():
                is_code = values == code
                labels[is_code], is_known = index, is_known | is_code
            if (unknown := values[~is_known & ~np.isnan(self.heights.read(strip))]).size:
                if not float(unknown[0]).is_integer():
                    raise ValueError(f"it holds {unknown[0]:g}, and codes must be whole numbers")
                raise ValueError(f"code {unknown[0]:g} has no soil: give one, as in --material={unknown[0]:g}=loam")
            self.field.write_materials(labels, strip)

    def _write_bedrock(self, bedrock: Raster, z_unit: float) -> None:
        checked_range(bedrock, z_unit)
        levels = dataclasses.replace(self.levels, z_unit=z_unit)
        has_soil = False
        for strip in bedrock.strips():
            steps = np.clip(levels.steps(bedrock.read(strip)), -_MOST_STEPS - 1, _MOST_STEPS + 1)
            self.field.write_bedrock(steps * levels.step, strip)
            # Rock with no data is no rock, and ground with no data is no soil.
            rock = np.nan_to_num(steps, nan=-math.inf)
            has_soil = has_soil or bool((self.levels.steps(self.heights.read(strip)) > rock).any())
        if not has_soil:
            print("note: the bedrock is nowhere under the ground, so no soil can move", file=sys.stderr)

    def moved_steps(self, strip: Rect, before: Floats) -> Floats:
        """The whole steps by which each cell has risen from the heights `before`, and 0 for no data."""
        return np.nan_to_num(np.rint(self.field.read_heights(strip) / self.levels.step) - self.levels.steps(before))
