"""How many metres a raster's cells and heights are."""

import math
import sys
from typing import Any

import numpy as np
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.warp import transform

from .._arrays import Floats
from ._raster import Raster

_TRUE_TO_SCALE = 0.005
"""A map within this share of the ground is taken at its word, as surveyors take UTM and national grids."""
_MOST_STRETCH = 0.02
"""The share by which a cell's width, in any direction and place, may differ from the one used: 0.4° in 20°."""
_DOUBTFUL_CELL = 0.01
"""Smaller cells are more often degrees, of up to a kilometre, than metres."""
_HEIGHT_UNITS = {
    name: metres
    for metres, names in {
        1.0: "m, metre, meter, metres, meters",
        0.01: "cm, centimetre, centimeter, centimetres, centimeters",
        0.001: "mm, millimetre, millimeter, millimetres, millimeters",
        0.3048: "ft, foot, feet, international foot",
        1200 / 3937: "us survey foot, us survey feet, ftus, us-ft, foot_us",
    }.items()
    for name in names.split(", ")
}


def _parts(description: dict[str, Any]) -> list[dict[str, Any]]:
    """The plain systems in a CRS's PROJJSON, the horizontal one first."""
    if inner := description.get("components") or [description[key] for key in ("source_crs",) if key in description]:
        return [plain for part in inner for plain in _parts(part)]
    return [description]


def _systems(raster: Raster) -> list[dict[str, Any]]:
    return _parts(raster.file.crs.to_dict(projjson=True)) if raster.file.crs else []


def _remedy(raster: Raster) -> str:
    west, east, south, north = raster.extent
    try:
        (longitude,), (latitude,) = transform(raster.file.crs, "EPSG:4326", [(west + east) / 2], [(south + north) / 2])
    except CPLE_BaseError:
        longitude = latitude = math.nan
    is_in_utm = abs(latitude) <= 84
    zone = f"EPSG:{(32601 if latitude >= 0 else 32701) + int((longitude + 180) % 360 // 6)}" if is_in_utm else "CRS"
    # The corners that the warp adds need a value, and nearest neighbours would leave steps that then slide.
    void = np.iinfo(raster.dtype).max if np.dtype(raster.dtype).kind in "iu" else -9999
    voids = f" --src-nodata {void} --dst-nodata {void}" if raster.no_data is None else ""
    return f"project it with `rio warp IN projected.tif --dst-crs {zone} --resampling bilinear{voids}`"


def _ground_widths(raster: Raster, projected: dict[str, Any]) -> Floats:
    """The least and the greatest width of a cell on the ellipsoid, at the corners, the edges and the middle."""
    axes = [{"name": axis, "abbreviation": axis, "direction": f"geocentric{axis}", "unit": "metre"} for axis in "XYZ"]
    datum = {key: value for key, value in projected["base_crs"].items() if key.startswith("datum")}
    system = {"subtype": "Cartesian", "axis": axes}
    solid = CRS.from_dict({"type": "GeodeticCRS", "name": "geocentric", **datum, "coordinate_system": system})
    west, east, south, north = raster.extent
    x, y = (grid.ravel() for grid in np.meshgrid(np.linspace(west, east, 3), np.linspace(south, north, 3)))
    across, along = raster.file.res
    here, to_east, to_north = (
        np.transpose(transform(CRS.from_dict(projected), solid, x + dx, y + dy, np.zeros_like(x)))
        for dx, dy in [(0, 0), (across, 0), (0, along)]
    )
    return np.linalg.svd(np.stack([to_east - here, to_north - here], axis=-1), compute_uv=False).astype(np.float64)


def _projected_cell(raster: Raster, stated: float, projected: dict[str, Any]) -> float:
    try:
        with np.errstate(invalid="raise"):
            widths = _ground_widths(raster, projected)
    except (CPLE_BaseError, FloatingPointError, np.linalg.LinAlgError):
        raise ValueError("it lies outside its CRS: mend that, or give --xy-unit, the metres in a unit of x") from None
    if np.allclose(widths, stated, rtol=_TRUE_TO_SCALE, atol=0):
        return stated
    if np.allclose(widths, cell := math.sqrt(widths.min() * widths.max()), rtol=_MOST_STRETCH, atol=0):
        print(f"note: cells of {stated:.4g} m on the map are {cell:.4g} m on the ground", file=sys.stderr)
        return cell
    sizes = f"{widths.min():.4g} to {widths.max():.4g} m"
    raise ValueError(f"its projection stretches the ground, so that cells are {sizes} wide: {_remedy(raster)}")


def _check_not_degrees(raster: Raster, cell: float) -> None:
    """Stops at a raster with no CRS that could as well be in degrees. examples/scene/units.rs has the same rule."""
    west, _, south, _ = raster.extent
    is_round, half_minutes = math.isclose(cell, round(cell, 3), rel_tol=1e-6), cell * 120
    is_minutes = cell < 0.1 and not is_round and math.isclose(half_minutes, round(half_minutes), rel_tol=1e-4)
    if (cell < _DOUBTFUL_CELL or is_minutes) and abs(west) <= 360 + cell and abs(south) <= 90 + cell:
        doubt = f"it has no CRS, and cells of {cell:g} could be degrees"
        if not (is_round and min(map(abs, raster.extent[:2])) < cell and min(map(abs, raster.extent[2:])) < cell):
            raise ValueError(f"{doubt}: if so project it, and if they are metres give --xy-unit 1 or a .prj")
        # Whole millimetres from (0, 0) are a laboratory's bed.
        print(f"note: {doubt}. They are taken as metres, which --xy-unit 1 confirms.", file=sys.stderr)


def cell_size(raster: Raster, xy_unit: float | None) -> float:
    """The side of the cells on the ground, in metres."""
    file, crs = raster.file, raster.file.crs
    if xy_unit is None and raster.has_unread_prj:
        raise ValueError("its .prj is not a coordinate system that GDAL knows: mend or remove it, or give --xy-unit")
    if xy_unit is None and crs and crs.is_geographic:
        raise ValueError(f"its cells are geographic, in degrees: {_remedy(raster)}")
    if xy_unit is None and file.transform.is_identity:
        raise ValueError("it has no georeferencing, so its cell size is unknown: give that in metres as --xy-unit")
    if file.transform.b or file.transform.d:
        raise ValueError("its grid is rotated or sheared: straighten it with `rio warp`")
    if not math.isclose(*file.res, rel_tol=1e-3):
        raise ValueError("its cells are {:g} by {:g}, not square: resample it with `rio warp --res`".format(*file.res))
    cell = math.sqrt(math.prod(file.res))
    if xy_unit is not None:
        return cell * xy_unit
    if not crs:
        _check_not_degrees(raster, cell)
        return cell
    stated, horizontal = cell * float(crs.units_factor[1]), _systems(raster)[0]
    return _projected_cell(raster, stated, horizontal) if horizontal["type"] == "ProjectedCRS" else stated


def _vertical_axis(raster: Raster) -> dict[str, Any]:
    axes = [axis for part in _systems(raster) for axis in part.get("coordinate_system", {}).get("axis", [])]
    return next((axis for axis in axes if axis["direction"] in ("up", "down")), {})


def _vertical_datum(raster: Raster) -> str | None:
    datums = [part.get("datum") or part["datum_ensemble"] for part in _systems(raster) if part["type"] == "VerticalCRS"]
    return next((str(datum["name"]) for datum in datums if datum["name"].lower() != "unknown"), None)


def _sign(raster: Raster) -> int:
    return -1 if _vertical_axis(raster).get("direction") == "down" else 1


def _stated_unit(raster: Raster) -> float | str | None:
    """What the band or a vertical CRS says of the heights: the metres in a unit, or a name that is not known."""
    if name := (raster.unit or "").strip():
        return _HEIGHT_UNITS.get(name.lower(), name)
    if not (axis := _vertical_axis(raster)):
        return None
    return 1.0 if axis["unit"] == "metre" else float(axis["unit"]["conversion_factor"])


def surface_unit(surface: Raster, heights: Raster, z_unit: float) -> float:
    """Like `height_unit`. Rock or a design that states no unit, or that of the `heights`, is in their `z_unit`."""
    ours, theirs = _vertical_datum(heights), _vertical_datum(surface)
    # Formats spell one name differently.
    if ours and theirs and len({"".join(filter(str.isalnum, name.lower())) for name in (ours, theirs)}) > 1:
        raise ValueError(f"its vertical datum is {theirs}, and that of the heights is {ours}: convert one of them")
    stated = _stated_unit(surface)
    if stated is None:
        return z_unit
    if stated == _stated_unit(heights):
        return _sign(surface) * abs(z_unit)
    if isinstance(stated, str):
        raise ValueError(f"it measures in {stated}: give it a known unit with `rio edit-info --units`")
    return _sign(surface) * stated


def height_unit(raster: Raster, xy_unit: float | None, z_unit: float | None) -> float:
    """The metres in one unit of height, which are negative for depths."""
    stated = z_unit or _stated_unit(raster)
    if isinstance(stated, str):
        raise ValueError(f"it measures in {stated}: give --z-unit, the metres in one unit of height")
    if stated:
        return _sign(raster) * stated
    # A map in feet may have heights in either, so it has to say which.
    crs = raster.file.crs
    name, metres = crs.units_factor if crs and not crs.is_geographic else ("metre", 1.0)
    if not crs and xy_unit is not None and math.isclose(xy_unit, _HEIGHT_UNITS["foot"], rel_tol=1e-3):
        name, metres = "foot", xy_unit
    if metres != 1.0:
        raise ValueError(f"it measures in {name}: give --z-unit, the metres in one unit of height")
    return 1.0
