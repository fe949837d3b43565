"""The parts that bodies are made of. Lengths are in metres."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, numbers, packed, shaped, spread, whole
from ._errors import invalid
from ._structs import UNTURNED, fill, initialised, pose

Description = tuple[bytes, bytes, bytes]
"""A shape as it was at one moment: its `talus_shape` without arrays, its vertices in f64, and its indices in u32."""

_VERTEX_BYTES, _TRIANGLE_BYTES = ffi.sizeof("double[3]"), ffi.sizeof("uint32_t[3]")


@dataclass(frozen=True, eq=False, kw_only=True)
class Shape:
    """The base of every shape. `position` and `wxyz` place it in its body."""

    position: ArrayLike = (0.0, 0.0, 0.0)
    wxyz: ArrayLike = UNTURNED
    _kind: ClassVar[int]

    def _description(self) -> Description:
        struct = initialised("talus_shape", lib.talus_shape_init)
        struct.kind, struct.offset = self._kind, pose(self.position, self.wxyz)[0]
        fill(struct, self._dimensions())
        return bytes(ffi.buffer(struct)), *self._arrays()

    def _dimensions(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self) if not field.kw_only}

    def _arrays(self) -> tuple[bytes, bytes]:
        return b"", b""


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
    """Any triangles, in any winding, closed or not. `scale` is the metres in a unit: one number, or one an axis.

    `Field.add_body` prepares it once for all like fields, and again only if its arrays have changed. To tell, it keeps
    a copy of them.
    """

    # What `prepared_once` keeps. As a slot it stays out of `vars`.
    __slots__ = ("_prepared",)

    vertices: ArrayLike
    triangles: ArrayLike
    scale: ArrayLike = 1.0
    _kind = lib.TALUS_SHAPE_MESH

    def _dimensions(self) -> dict[str, Any]:
        return {"scale": spread("scale", self.scale, (3,))}

    def _arrays(self) -> tuple[bytes, bytes]:
        vertices = packed(shaped("vertices", numbers("vertices", self.vertices), (None, 3)))
        return vertices.tobytes(), _indices(self.triangles).tobytes()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


def _indices(triangles: ArrayLike) -> Array:
    # The usual case needs no detour through floats, which would cost more than the rest of `add_body`.
    if (
        type(triangles) is np.ndarray
        and triangles.dtype.kind in "iu"
        and 0 <= triangles.min(initial=0) <= int(triangles.max(initial=0)) < 1 << 32
    ):
        return packed(shaped("triangles", triangles, (None, 3)), np.uint32)
    return whole("triangles", shaped("triangles", numbers("triangles", triangles), (None, 3)), np.uint32)


def shape_list(shapes: Shape | Iterable[Shape]) -> list[Shape]:
    listed = list(shapes) if isinstance(shapes, Iterable) else [shapes]
    if strangers := [type(shape).__name__ for shape in listed if not isinstance(shape, Shape)]:
        raise invalid("a shape", f"of type {strangers[0]}", "be a Shape, such as Box or Mesh(vertices, triangles)")
    return listed


def shape_structs(parts: list[Description]) -> Any:
    """An array of `talus_shape` that points into `parts`, which the caller has to keep alive."""
    structs, size = ffi.new("talus_shape[]", len(parts)), ffi.sizeof("talus_shape")
    for index, (head, vertices, indices) in enumerate(parts):
        # A pickle may hold the struct of another release.
        ffi.memmove(structs + index, head, min(len(head), size))
        struct = structs[index]
        struct.struct_size = size
        struct.vertices, struct.vertex_count = ffi.from_buffer(vertices), len(vertices) // _VERTEX_BYTES
        struct.indices, struct.triangle_count = ffi.from_buffer("uint32_t[]", indices), len(indices) // _TRIANGLE_BYTES
    return structs
