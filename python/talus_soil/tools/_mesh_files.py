"""Reads STL and OBJ files by the rules of examples/scene/files, since trimesh misreads what CAD programs write."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .._arrays import Floats, Uint32s

_HEADER_BYTES = 84
_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
_GAPS = re.compile("[\0\x1a\ufeff]")
"""What pads a text file, ends one from DOS, or is left where two were joined."""

Point = list[float]


def _lines(data: bytes) -> Iterator[tuple[int, str]]:
    return enumerate((_GAPS.sub(" ", line.decode(errors="replace")) for line in data.splitlines()), 1)


def _point(words: list[str], line: int) -> Point:
    try:
        # Tools set to some languages write a decimal comma.
        x, y, z = (float(word.replace(",", ".", 1)) for word in words)
    except ValueError:
        raise ValueError(f"in line {line}: a vertex needs 3 numbers, and has {' '.join(words)[:80]!r}") from None
    return [x, y, z]


def _triangles(corners: list[Point]) -> list[list[Point]]:
    """A fan from the first corner, unless that would fold over, as it can in a concave face."""
    fan = [[corners[0], *corners[second : second + 2]] for second in range(1, len(corners) - 1)]
    if len(fan) < 2:
        return fan
    spokes = np.subtract(corners, corners[0])
    normals = np.cross(spokes[1:-1], spokes[2:])
    if not (normals @ (normal := normals.sum(axis=0)) < 0).any():
        return fan
    from mapbox_earcut import triangulate_float64

    ears = triangulate_float64(np.delete(spokes, np.abs(normal).argmax(), 1), np.array([len(corners)], np.uint32))
    return [[corners[index] for index in ear] for ear in ears.reshape(-1, 3)]


def _ascii_stl(data: bytes) -> Iterator[list[Point]]:
    """Names and normals are skipped, whatever they hold."""
    corners, is_in_solid = list[Point](), False
    for number, line in _lines(data):
        match line.lower().split():
            case []:
                pass
            case ["vertex", *words]:
                corners.append(_point(words, number))
            case ["endloop", *_] if len(corners) >= 3:
                yield corners
                corners = []
            case ["solid" | "facet" | "endsolid" | "end" as word, *_] if not corners:
                is_in_solid = not word.startswith("end")
            case ["outer" | "endfacet" | "color", *_] if not corners:
                pass
            case [word, *_] if is_in_solid or corners:
                raise ValueError(f"in line {number}: {word[:40]!r} is out of place after {len(corners)} vertices")
    if is_in_solid or corners:
        raise ValueError("it ends before its endsolid, so it is not a whole STL file")


def _stl(data: bytes) -> Floats:
    """The size tells binary from ASCII, since a binary header may start with `solid`."""
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    held, odd = divmod(len(data) - _HEADER_BYTES, _RECORD.itemsize)
    if count > held and (held < 0 or b"\0" not in data.rstrip(b"\0")):
        return np.array([triangle for face in _ascii_stl(data) for triangle in _triangles(face)])
    # Some writers pad the end, but whole records there are triangles that the count leaves out.
    if count > held or (not odd and any(data[_HEADER_BYTES + count * _RECORD.itemsize :])):
        raise ValueError(f"as a binary STL its header counts {count} triangles, and it holds {held}")
    return np.frombuffer(data, _RECORD, count, _HEADER_BYTES)["corners"].astype(np.float64)


def _obj_statements(data: bytes) -> list[tuple[int, list[str]]]:
    statements, is_continued = list[tuple[int, list[str]]](), False
    for number, line in _lines(data):
        code = line.partition("#")[0].rstrip().lower()
        words = code.rstrip("\\").split()
        # A name may end in a backslash, so a line that starts a vertex or a face continues nothing.
        if is_continued and words[:1] not in (["v"], ["f"]):
            statements[-1][1].extend(words)
        else:
            statements.append((number, words))
        is_continued = code.endswith("\\")
    return statements


def _obj(data: bytes) -> Floats:
    vertices, faces = list[Point](), []
    for number, statement in _obj_statements(data):
        match statement:
            case ["v", *words]:
                vertices.append(_point(words[:3], number))
            case ["f" | "fo", *words]:
                faces.append((number, len(vertices), words))
            case ["surf", *_]:
                raise ValueError(f"in line {number}: it has a curved surface: export it as polygons")
            case [word, *_] if re.match("[^a-z]|[vf][^a-z]", word):
                raise ValueError(f"in line {number}: {word[:40]!r} is not a word of OBJ")
    triangles = []
    for number, known, words in faces:
        corners = []
        for word in words:
            # The file counts from 1, or back from the vertices that it has given so far.
            index = int(found[1]) if (found := re.match(r"([-+]?\d+)(/|$)", word)) else 0
            if not index or not -known <= index <= len(vertices):
                raise ValueError(f"in line {number}: {word[:40]!r} is not one of its {len(vertices)} vertices")
            corners.append(vertices[index - 1 if index > 0 else known + index])
        triangles += _triangles(corners)
    return np.array(triangles)


def read_mesh(path: str | os.PathLike[str]) -> tuple[Floats, Uint32s]:
    """The vertices and triangles of an .stl or .obj file, for `Mesh`. A bad file raises `ValueError` with its cause."""
    if (parse := {".stl": _stl, ".obj": _obj}.get(Path(path).suffix.lower())) is None:
        raise ValueError("a mesh must be an .stl or an .obj file")
    corners = parse(Path(path).read_bytes()).reshape(-1, 3)
    if not corners.size:
        raise ValueError("it has no triangles")
    if not np.isfinite(corners).all():
        raise ValueError("a vertex is not finite")
    vertices, indices = np.unique(corners, axis=0, return_inverse=True)
    return vertices, indices.reshape(-1, 3).astype(np.uint32)
