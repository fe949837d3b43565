"""The field that the command's flags ask for, and how it is brought to rest."""

import argparse
import math
import sys
from typing import Any

import numpy as np
from tqdm import tqdm

from .._arrays import Floats
from .._field import Field, Progress
from .._materials import Material
from ._raster import Raster
from ._survey import Survey
from ._surveyed_field import MOST_STEPS, SurveyedField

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


def _material(preset: Any, degrees: float | None) -> Material:
    if preset is not None:
        return Material.preset(preset, **({} if degrees is None else {"repose_angle": math.radians(degrees)}))
    angle = math.radians(_DEFAULT_DEGREES if degrees is None else degrees)
    return Field.flat((1, 1), 1.0, repose_angle=angle).materials[0]


def _height_step(rise: float, relief: float) -> float:
    """A power of ten that is fine beside the `rise` over one cell, and lets a field hold the `relief`."""
    finest, coarsest = _STEP_RANGE
    wanted = min(10.0 ** math.floor(math.log10(rise / _STEPS_IN_A_RISE)), coarsest)
    return float(max(wanted, 10.0 ** math.ceil(math.log10(max(relief / 2 / MOST_STEPS, finest)))))


def _steep_pairs(heights: Floats, rise: float) -> int:
    return sum(int(np.count_nonzero(np.abs(np.diff(heights, axis=axis)) > rise)) for axis in (0, 1))


def field_for(heights: Raster, arguments: argparse.Namespace) -> SurveyedField:
    survey = Survey(heights, arguments.xy_unit, arguments.z_unit)
    soils = {
        code: _material(soil, None) if isinstance(soil, str) else _material(None, soil)
        for code, soil in arguments.material
    }
    # Codes of one soil share a material, so that there is no border between them.
    materials = list(dict.fromkeys([_material(arguments.preset, arguments.repose_degrees), *soils.values()]))
    rise = survey.cell * max(_LEAST_SLOPE, min(math.tan(material.repose_angle) for material in materials))
    step = arguments.height_step or _height_step(rise, survey.highest - survey.lowest)
    if (error := math.degrees(step * survey.cell / (survey.cell**2 + rise**2))) > 1:
        print(f"note: slopes may be {error:.0f} degrees out: give a smaller --height-step", file=sys.stderr)
    site = SurveyedField(
        survey,
        datum=(survey.lowest + survey.highest) / 2,
        rows_run_north=False,
        height_step=step,
        neighbours=arguments.neighbours,
        order=arguments.order,
        threads=arguments.threads,
        materials=materials,
        bank=arguments.bank,
    )
    if arguments.materials:
        with survey.beside(arguments.materials, "--materials") as codes:
            indices = {code: materials.index(soil) for code, soil in soils.items()}
            site.write_materials(codes, indices, "give one, as in --material={code}=loam")
    if arguments.bedrock:
        with survey.beside(arguments.bedrock, "--bedrock", arguments.nodata) as bedrock:
            site.write_bedrock(bedrock)
    return site


def fail_walls(site: SurveyedField, is_quiet: bool) -> None:
    """Brings down the faces of bank that are too tall to stand, which a field leaves as they were surveyed."""
    field, steep = site.field, 0
    rise = site.survey.cell * min(math.tan(material.friction_angle) for material in field.materials)
    bands = [site.rect(strip) for strip in site.survey.heights.strips(_WALL_CELLS)]
    for band in tqdm(bands, desc="walls", bar_format=BAR, disable=is_quiet):
        # Faces that fail at different times fill each other's hollows, so they all wait while memory allows.
        if steep > _STEEP_PAIRS:
            field.step()
            steep = 0
        steep += _steep_pairs(field.read_heights(band), rise)
        field.disturb(band)
    field.step()


def relax(field: Field, is_quiet: bool) -> None:
    with tqdm(total=1, desc="settling", miniters=0, bar_format=BAR, disable=is_quiet) as bar:

        def show(progress: Progress) -> None:
            bar.set_postfix_str(f"{progress.iterations} iterations", refresh=False)
            bar.update(progress.share - bar.n)

        field.settle(on_progress=show)
