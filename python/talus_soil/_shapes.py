"""The parts that bodies are made of. Lengths are in metres."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ._abi import lib
from ._arrays import numbers, packed, pointer, shaped, spread, whole
from ._structs import UNTURNED, fill, initialised, pose


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape:
    """The base of every shape. `position` and `wxyz` place it in its body."""

    position: ArrayLike = (0.0, 0.0, 0.0)
    wxyz: ArrayLike = UNTURNED
    _kind: ClassVar[int]

    def _struct(self, keep: list[Any]) -> Any:
        """The `talus_shape`. What it points at goes into `keep`."""
        struct = initialised("talus_shape", lib.talus_shape_init)
        struct.kind, struct.offset = self._kind, pose(self.position, self.wxyz)[0]
        self._describe(struct, keep)
        return struct

    def _describe(self, struct: Any, keep: list[Any]) -> None:
        fill(struct, {field.name: getattr(self, field.name) for field in fields(self) if not field.kw_only})


@dataclass(frozen=True, eq=False)
class _Tool(Shape):
    joint: ArrayLike
    base: ArrayLike
    teeth: ArrayLike
    width: float


class Bucket(_Tool):
    """The plates from `joint` to `base` and from `base` to `teeth`, with two triangular sides, `width` apart."""

    _kind = lib.TALUS_SHAPE_BUCKET


class Blade(_Tool):
    """The plates from `base` to `joint` and from `joint` to `teeth`, `width` wide."""

    _kind = lib.TALUS_SHAPE_BLADE


@dataclass(frozen=True, eq=False)
class Box(Shape):
    """A solid box, centred on its origin."""

    half_extents: ArrayLike
    _kind = lib.TALUS_SHAPE_BOX


@dataclass(frozen=True, eq=False)
class Sphere(Shape):
    """A solid sphere, centred on its origin."""

    radius: float
    _kind = lib.TALUS_SHAPE_SPHERE


@dataclass(frozen=True, eq=False)
class _Rod(Shape):
    radius: float
    half_length: float


class Cylinder(_Rod):
    """A solid cylinder along the up axis, centred on its origin."""

    _kind = lib.TALUS_SHAPE_CYLINDER


class Capsule(_Rod):
    """A `Cylinder` with a half sphere added to each end."""

    _kind = lib.TALUS_SHAPE_CAPSULE


@dataclass(frozen=True, eq=False)
class Mesh(Shape):
    """Any triangles, in any winding, closed or not. `scale` is the metres in a unit: one number, or one an axis."""

    vertices: ArrayLike
    triangles: ArrayLike
    scale: ArrayLike = 1.0
    _kind = lib.TALUS_SHAPE_MESH

    def _describe(self, struct: Any, keep: list[Any]) -> None:
        vertices = packed(shaped("vertices", numbers("vertices", self.vertices), (None, 3)))
        triangles = whole("triangles", shaped("triangles", numbers("triangles", self.triangles), (None, 3)), np.uint32)
        keep += vertices, triangles
        struct.vertices, struct.vertex_count = pointer("double", vertices), len(vertices)
        struct.indices, struct.triangle_count = pointer("uint32_t", triangles), len(triangles)
        fill(struct, {"scale": spread("scale", self.scale, (3,))})
