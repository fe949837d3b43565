"""Soil in flight as a spray of fine streaks, since a parcel is many grains."""

import numpy as np

from .._arrays import Array
from .._meshes import SurfaceMesh

MOST_STREAKS, MOST_OF_A_PARCEL = 3000, 400
GRAIN = 0.006
"""In metres: the width of a streak, while there are few enough."""
BLUR = 0.03
"""The seconds of flight that a streak is long. Parcels leave an edge so far apart, so they join into one stream."""
SCATTER = 1.3
"""In a parcel's radii."""
_SCATTERS = np.random.default_rng(0).normal(size=(4093, 4)) / 2
_SPIKE = np.array([[1, 0, -0.3], [-0.5, 0.87, -0.3], [-0.5, -0.87, -0.3], [0, 0, 0.7]])
_FACES = np.array([[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]], np.uint32)


def streaks(parcels: Array) -> SurfaceMesh:
    wanted = np.clip((parcels["radius"] / GRAIN) ** 2, 1, MOST_OF_A_PARCEL)
    # Rounding the running sum keeps the total.
    counts = np.diff(np.round(np.cumsum(wanted) * min(1, MOST_STREAKS / max(wanted.sum(), 1))), prepend=0).astype(
        np.intp
    )
    each = parcels.repeat(counts)
    places = np.arange(len(each)) - (counts.cumsum() - counts).repeat(counts)
    scatter = _SCATTERS[((each["id"] % len(_SCATTERS)).astype(np.intp) * 97 + places) % len(_SCATTERS)]
    radius, blur = each["radius"][:, None], BLUR * each["velocity"]
    width = radius / np.sqrt(counts.repeat(counts))[:, None]
    along = blur + [0, 0, -2] * width
    length = np.linalg.norm(along, axis=1, keepdims=True) + 1e-12
    aside = np.cross(along / length, scatter[:, :3])
    aside *= width / (np.linalg.norm(aside, axis=1, keepdims=True) + 1e-12)
    axes = np.stack([aside, np.cross(along / length, aside), along], axis=1)
    vertices = (
        (each["position"] + SCATTER * radius * scatter[:, :3] + blur * scatter[:, 3:])[:, None] + _SPIKE @ axes
    ).reshape(-1, 3)
    triangles = (_FACES + 4 * np.arange(len(each), dtype=np.uint32)[:, None, None]).reshape(-1, 3)
    # They are lit about as level ground is, each a little otherwise.
    normals = (scatter[:, :3] / 2 + [0, 0, 1]).repeat(4, axis=0)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return SurfaceMesh(vertices, triangles, normals, each["material"].repeat(4), np.ones(len(vertices), bool))
