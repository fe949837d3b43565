"""Finds values that mean no data in a raster that does not say so. As heights they would swallow or bury the site.

examples/scene/no_data.rs has the same rule, and tests/cases/ascii_grids.json holds both to it.
"""

import numpy as np

from .._arrays import Floats
from ._raster import Raster

_MARKERS = (-999999, -99999, -32768, -32767, -9999.9, -9999, -999.9, -999, 9999, 32767, 65535, 99999)
_MARKER_GAP = 0.01
"""A marker is a real height if other heights come within a metre, or within this share of their range."""
_FARTHEST = 25_000.0
"""Metres from the datum. No ground of the Earth, the Moon or Mars is farther."""
_PIT, _TOWER = 100.0, 1000.0
"""The metres of empty range under and over all other ground that give any value away. Piles are poured as towers."""
_RELIEF_GAP = 0.1
"""In mountains the gap must also be this share of the relief, since a lone summit or sinkhole is real."""
_PIT_AT_ZERO = 20.0
"""The metres for 0, with which most tools fill the corners of a warped or clipped raster."""
_ENDS = 16
"""How many of the lowest and of the highest values are kept. A raster with fewer is drawn, and not surveyed."""


def _ends(raster: Raster) -> Floats:
    """The lowest and the highest distinct stored values, in order."""
    ends = np.empty(0)
    for strip in raster.strips():
        values, is_void = raster.stored(strip)
        found = np.unique(values[~is_void])
        ends = np.unique(np.concatenate([ends, found[:_ENDS], found[-_ENDS:]]))
    return np.union1d(ends[:_ENDS], ends[-_ENDS:])


def _suspects(stored: Floats, metres: Floats) -> Floats:
    is_marker = np.isclose(stored[:, None], _MARKERS, rtol=1e-7).any(axis=1)
    is_suspect = np.abs(metres) > _FARTHEST
    if not (others := metres[~is_marker & ~is_suspect]).size:
        return stored
    margin = max(1.0, _MARKER_GAP * float(np.ptp(others)))
    is_suspect |= is_marker & ((metres < others.min() - margin) | (metres > others.max() + margin))
    if not is_suspect.any() and len(metres) >= _ENDS:
        lowest, low, *_, high, highest = np.sort(metres)
        pit, tower = (max(gap, _RELIEF_GAP * (high - low)) for gap in (_PIT, _TOWER))
        is_suspect |= (metres == lowest) & (low - lowest > np.where(stored == 0, _PIT_AT_ZERO, pit))
        is_suspect |= (metres == highest) & (highest - high > tower)
    return stored[is_suspect]


def checked_range(raster: Raster, z_unit: float) -> tuple[float, float] | None:
    """The lowest and the highest height in metres, if it has any. A value that looks like no-data is refused."""
    stored = _ends(raster)
    if not stored.size:
        return None
    with np.errstate(over="ignore"):
        metres = (stored * raster.scale + raster.offset) * z_unit
    is_trusted = bool(np.isnan(raster.more_no_data).any()) and np.isfinite(metres).all()
    if not is_trusted and (suspects := _suspects(stored, metres)).size:
        value = f"{suspects[np.abs(suspects).argmax()]:.10g}"
        if np.abs(metres).max() > _FARTHEST and len(suspects) >= _ENDS:
            raise ValueError(f"its heights reach {value}: give --z-unit if they are not metres, or else --nodata none")
        raise ValueError(
            f"it holds {value}, which it does not call no-data: give --nodata={value}, or --nodata none if it is ground"
        )
    return float(metres.min()), float(metres.max())
