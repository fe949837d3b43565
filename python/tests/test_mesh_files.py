"""Mesh files as CAD programs and editors save them."""

import numpy as np
import pytest
import trimesh

from talus_soil.tools import read_mesh

SOLID = "solid part\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2.5 0 0\nvertex 0 2 0\nendloop\nendfacet\n"
SOLID += "endsolid part\n"
BINARY = trimesh.creation.box().export(file_type="stl")
CORNERS = np.array([[0, 0, 0], [3, 0, 0], [3, 3, 0], [2, 3, 0], [2, 1, 0], [1, 1, 0], [1, 3, 0], [0, 3, 0]])


def polygon(corners):
    return "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f 1 2 3 4 5 6 7 8\n"


U = polygon(CORNERS)


@pytest.fixture
def area(tmp_path):
    def area(extension, content):
        path = tmp_path / f"part.{extension}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return round(trimesh.Trimesh(*read_mesh(path)).area, 9)

    return area


@pytest.mark.parametrize(
    ("extension", "content", "expected"),
    [
        ("stl", SOLID + "\ufeff" + SOLID.replace("2.5", "4"), 6.5),
        ("stl", SOLID.replace(" part", ""), 2.5),
        ("STL", "\ufeff  " + SOLID.upper().replace("\n", "\r"), 2.5),
        ("stl", SOLID.replace("part", "pièce vertex").encode("latin-1"), 2.5),
        ("stl", SOLID.replace("0 0 1", "nan -nan(ind) -1.#IND"), 2.5),
        ("stl", b"solid " + BINARY[6:], 6),
        ("stl", BINARY + b"\r\n", 6),
        ("obj", U.replace("4 5", "4 \\\r\n 5").replace("f ", "usemtl\nf "), 7),
        ("obj", "\ufeffmtllib C:\\parts\\\n" + U.upper().replace("\n", " # note\r ").replace(" ", "\t"), 7),
        ("obj", U.replace("f 1 2", "vn 0 0 1\nf -8//1 2/1/1"), 7),
    ],
)
def test_every_dialect_is_read(area, extension, content, expected):
    assert area(extension, content) == expected


def test_a_concave_face_keeps_its_shape_from_any_corner_in_any_plane(area):
    for first, axis, sense in np.ndindex(8, 3, 2):
        assert area("obj", polygon(np.roll(CORNERS, (first, axis), (0, 1))[:: 1 - 2 * sense])) == 7


@pytest.mark.parametrize(
    ("extension", "content", "cause"),
    [
        ("stl", SOLID + SOLID[:-14], "not a whole STL"),
        ("stl", SOLID.replace("2.5", "x"), "line 5"),
        ("stl", SOLID.replace("vertex 0 2 0", ""), "line 7"),
        ("stl", SOLID.replace("2.5", "nan"), "not finite"),
        ("stl", BINARY[:-50], "counts 12 triangles, and it holds 11"),
        ("stl", BINARY + BINARY[-50:], "counts 12 triangles, and it holds 13"),
        ("stl", "", "no triangles"),
        ("obj", U.replace("7 8", "7 9"), "line 9: '9' is not one of its 8"),
        ("obj", U.replace("4 5", "4\n5"), "line 10"),
        ("ply", "", ".stl or an .obj"),
    ],
)
def test_a_bad_file_gets_its_cause(area, extension, content, cause):
    with pytest.raises(ValueError, match=cause):
        area(extension, content)
