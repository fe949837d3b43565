"""Soil as triangles to draw."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._abi import ffi
from ._arrays import Floats, Mask, Uint32s, dtype_of, pointer
from ._errors import check

# Each call makes its mesh afresh, so the first has room for a load of about 8,000 cells. Unused memory is not touched.
USUAL_VERTICES = 20_000


class SurfaceMesh(NamedTuple):
    """Soil to draw, in the world. All but `triangles` have an item for each vertex."""

    vertices: Floats
    """(n, 3) points."""
    triangles: Uint32s
    """(m, 3) indices into `vertices`. For corners a, b and c, `cross(b - a, c - a)` points out of the soil."""
    normals: Floats
    """(n, 3), of unit length and out of the soil."""
    materials: Uint32s
    """The index of the material that shows."""
    disturbed: Mask
    """Whether the terrain has been worked there since the start. All of a load has."""


def fetch_mesh(call: Callable[..., int], *arguments: Any, room: int = USUAL_VERTICES) -> SurfaceMesh:
    """Asks for a mesh until it fits, at first with room for `room` vertices."""
    vertex_count, triangle_count = ffi.new("size_t *", room), ffi.new("size_t *", 2 * room)
    while True:
        vertices = np.empty(vertex_count[0], dtype_of("talus_vertex"))
        triangles = np.empty((triangle_count[0], 3), np.uint32)
        for_vertices = pointer("talus_vertex", vertices), len(vertices), vertex_count
        check(call(*arguments, *for_vertices, pointer("uint32_t", triangles), len(triangles), triangle_count))
        if vertex_count[0] <= len(vertices) and triangle_count[0] <= len(triangles):
            found = vertices[: vertex_count[0]]
            points, normals, materials = (found[name].copy() for name in ("position", "normal", "material"))
            return SurfaceMesh(
                points, triangles[: triangle_count[0]].copy(), normals, materials, found["disturbed"] != 0
            )
