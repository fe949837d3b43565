"""Sums cut and fill, a strip at a time."""

from pathlib import Path

import numpy as np

from .._arrays import Floats
from .._structs import Rect
from ._picture import Picture
from ._surveyed_field import SurveyedField


class Earthworks:
    def __init__(self, site: SurveyedField, is_drawn: bool) -> None:
        self._step, self._volume = site.levels.step, site.levels.step * site.survey.cell**2
        self._picture = Picture(site.survey.heights, site.survey.cell) if is_drawn else None
        self.cut = self.fill = 0.0
        """In m³."""

    def add(self, strip: Rect, ground: Floats, rise: Floats) -> None:
        """Takes the ground to shade, and the fill less the cut, both in height steps with NaN for no data."""
        self.cut += float(np.sum(-rise[rise < 0])) * self._volume
        self.fill += float(np.sum(rise[rise > 0])) * self._volume
        if self._picture:
            self._picture.add(strip, ground * self._step, np.nan_to_num(rise) * self._step)

    def draw(self, path: Path) -> None:
        assert self._picture
        self._picture.save(path, f"cut {self.cut:,.2f} m³, fill {self.fill:,.2f} m³")
