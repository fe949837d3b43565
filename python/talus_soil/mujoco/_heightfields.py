"""Keeps a model's heightfields equal to the terrain."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import mujoco
import numpy as np

from .._coupling import Coupling
from .._errors import InvalidArgumentError, invalid
from .._field import Field
from ._geoms import Kind
from ._names import geom_label

MISFIT = 0.01
"""The share of a cell by which a heightfield's samples may miss the field's, for numbers rounded in a model's file."""


@dataclass(frozen=True)
class Heightfield:
    model: mujoco.MjModel
    geom: int
    id: int
    coarsening: int
    lowest: float

    @property
    def collides(self) -> bool:
        model, geom = self.model, self.geom
        is_paired = geom in model.pair_geom1 or geom in model.pair_geom2
        return bool(model.geom_contype[geom] or model.geom_conaffinity[geom] or is_paired)

    @property
    def span(self) -> float:
        return float(self.model.hfield_size[self.id, 2])

    def copy(self, field: Field) -> None:
        samples, coarsening = self.model.hfield(self.id).data, self.coarsening
        field.export(
            samples, offset=self.lowest, scale=self.span, lowest=0, highest=1, no_data=0, coarsening=coarsening
        )


class Footings:
    """The heightfields that collide. They take their heights from the coupling, which keeps those out of the props."""

    def __init__(
        self, model: mujoco.MjModel, data: mujoco.MjData, soil: Coupling, colliding: list[Heightfield]
    ) -> None:
        self._model, self._data, self._soil, self._colliding = model, data, soil, colliding
        for footing in colliding:
            with self._advising():
                soil.add_heightfield(footing.coarsening, (footing.lowest, footing.lowest + footing.span))

    def __len__(self) -> int:
        return len(self._colliding)

    def update(self) -> None:
        model, data, own = self._model, self._data, [footing.geom for footing in self._colliding]
        types, affinities = (np.bitwise_or.reduce(bits[own]) for bits in (model.geom_contype, model.geom_conaffinity))
        stands = (model.geom_contype & affinities | model.geom_conaffinity & types) != 0
        stands[model.pair_geom1[np.isin(model.pair_geom2, own)]] = True
        stands[model.pair_geom2[np.isin(model.pair_geom1, own)]] = True
        geoms = np.flatnonzero(stands & (model.body_treeid[model.geom_bodyid] >= 0))
        turns, boxes = data.geom_xmat[geoms].reshape(-1, 3, 3), model.geom_aabb[geoms, :, np.newaxis]
        centres, halves = data.geom_xpos[geoms] + (turns @ boxes[:, :3])[..., 0], (abs(turns) @ boxes[:, 3:])[..., 0]
        try:
            with self._advising():
                self._soil.update_ground(np.stack([centres - halves, centres + halves], axis=1))
        finally:
            self.copy_patches()

    def copy_patches(self) -> None:
        for index, footing in enumerate(self._colliding):
            samples = self._model.hfield(footing.id).data
            for patch in self._soil.patches(index):
                shares = (self._soil.read_patch(patch, index) - footing.lowest) / footing.span
                samples[patch.slices] = np.nan_to_num(shares).clip(0, 1)

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except InvalidArgumentError as error:
            labels = " and ".join(geom_label(self._model, footing.geom) for footing in self._colliding)
            error.add_note(f"For {labels}, lower the geom and raise its elevation, or give add_terrain more room.")
            raise


def find_heightfields(
    model: mujoco.MjModel, data: mujoco.MjData, field: Field, names: Iterable[str] | None
) -> list[Heightfield]:
    """Those of the named geoms, or else all that overlap the field."""
    geoms = [int(geom) for geom in np.flatnonzero(model.geom_type == Kind.mjGEOM_HFIELD)]
    origin, extent = np.asarray(field.options["origin"]), field.cell_size * (np.array(field.shape[::-1]) - 1)
    if names is None:
        gaps = np.abs(data.geom_xpos[geoms, :2] - origin - extent / 2) - extent / 2 - model.geom_size[geoms, :2]
        geoms = [geom for geom, gap in zip(geoms, gaps, strict=True) if gap.max() < -MISFIT * field.cell_size]
    else:
        named = {model.geom(geom).name: geom for geom in geoms}
        if strangers := [name for name in names if name not in named]:
            raise invalid("a heightfield", repr(strangers[0]), f"be the name of such a geom: {', '.join(named)}")
        geoms = [named[name] for name in names]
    return [_fitted(model, data, field, geom) for geom in geoms]


def _fitted(model: mujoco.MjModel, data: mujoco.MjData, field: Field, geom: int) -> Heightfield:
    asset, cell, place = model.hfield(model.geom_dataid[geom]), field.cell_size, data.geom_xpos[geom]
    origin, cells = np.asarray(field.options["origin"]), np.array(field.shape[::-1]) - 1
    own_cells, half = np.array(asset.data.shape[::-1]) - 1, asset.size[:2]
    coarsening = max(1, round(2 * half[0] / own_cells[0] / cell))
    misses = np.abs([place[:2] - half - origin, 2 * half - own_cells * coarsening * cell])
    is_upright = np.allclose(data.geom_xmat[geom], np.eye(3).ravel())
    if misses.max() > MISFIT * cell or (cells // coarsening != own_cells).any() or not is_upright:
        (columns, rows), (x, y), (half_x, half_y) = cells + 1, origin + cells * cell / 2, cells * cell / 2
        raise InvalidArgumentError(
            f"the samples of {geom_label(model, geom)} are not on the field's: give it nrow={rows}, ncol={columns}, "
            f"radii of {half_x:g} and {half_y:g}, its centre at x={x:g}, y={y:g} and no turn; or replace it through "
            "add_terrain; or pass heightfields=[] to leave it as it is"
        )
    return Heightfield(model, geom, asset.id, coarsening, float(place[2]))
