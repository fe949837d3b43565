"""A field that is filled from a survey's rasters, and read against them, a strip at a time."""

import dataclasses
import math
import sys
from collections.abc import Mapping
from typing import Unpack

import numpy as np

from .._arrays import Array, Floats
from .._field import Field
from .._keywords import FieldOptions
from .._structs import Rect
from ._no_data import checked_range
from ._raster import Raster
from ._survey import Survey
from ._units import surface_unit

MOST_STEPS = 1 << 27
"""The most steps from the datum to either end of the relief: half of what a field holds."""


@dataclasses.dataclass(frozen=True)
class Levels:
    """Turns a raster's heights into a field's, which are whole steps from a datum."""

    z_unit: float
    step: float
    datum_steps: int

    def steps(self, heights: Floats) -> Floats:
        return np.rint(heights * self.z_unit / self.step) - self.datum_steps


class SurveyedField:
    """Strips and their arrays are the raster's, with north up, whichever way the field's rows run."""

    def __init__(self, survey: Survey, datum: float, rows_run_north: bool, **options: Unpack[FieldOptions]) -> None:
        self.survey, self.rows_run_north = survey, rows_run_north
        self.field = Field.flat(survey.heights.shape, survey.cell, **options)
        step = self.field.options["height_step"]
        self.levels = Levels(survey.z_unit, step, round(datum / step))
        for strip in survey.heights.strips():
            heights = self.levels.steps(survey.heights.read(strip)) * step
            self.field.write_heights(self.turned(heights), self.rect(strip), survey=True)

    def rect(self, strip: Rect) -> Rect:
        """Where a strip is in the field."""
        return strip._replace(y=self.survey.heights.shape[0] - strip.y - strip.height) if self.rows_run_north else strip

    def turned(self, values: Array) -> Array:
        """Turns a strip's values into the field's order, or back."""
        return values[::-1] if self.rows_run_north else values

    def write_materials(self, codes: Raster, indices: Mapping[int, int], remedy: str) -> None:
        """`remedy` tells how to give a soil to a `{code}` that has none."""
        for strip in codes.strips():
            values = codes.read(strip)
            labels, is_known = np.zeros(values.shape, np.uint8), np.isnan(values)
            for code, index in indices.items():
                is_code = values == code
                labels[is_code], is_known = index, is_known | is_code
            if (unknown := values[~is_known & ~np.isnan(self.survey.heights.read(strip))]).size:
                if not float(unknown[0]).is_integer():
                    raise ValueError(f"it holds {unknown[0]:g}, and codes must be whole numbers")
                raise ValueError(f"code {int(unknown[0])} has no soil: {remedy.format(code=int(unknown[0]))}")
            self.field.write_materials(self.turned(labels), self.rect(strip))

    def levels_of(self, surface: Raster) -> Levels:
        """For another raster of heights on the survey's grid."""
        z_unit = surface_unit(surface, self.survey.heights, self.survey.z_unit)
        checked_range(surface, z_unit)
        return dataclasses.replace(self.levels, z_unit=z_unit)

    def write_bedrock(self, bedrock: Raster) -> None:
        levels, has_soil = self.levels_of(bedrock), False
        for strip in bedrock.strips():
            steps = np.clip(levels.steps(bedrock.read(strip)), -MOST_STEPS - 1, MOST_STEPS + 1)
            self.field.write_bedrock(self.turned(steps * levels.step), self.rect(strip))
            # Rock with no data is no rock, and ground with no data is no soil.
            rock = np.nan_to_num(steps, nan=-math.inf)
            has_soil = has_soil or bool((self.levels.steps(self.survey.heights.read(strip)) > rock).any())
        if not has_soil:
            print("note: the bedrock is nowhere under the ground, so no soil can move", file=sys.stderr)

    def steps(self, strip: Rect) -> Floats:
        """The ground as it is now, with NaN for no data. A window of grains is still ground."""
        heights = self.field.export_patch(self.rect(strip), dtype=np.float64, window="filled").samples
        return np.rint(self.turned(heights) / self.levels.step)
