import numpy as np
import pytest

import talus_soil as ts

HEIGHTS = np.arange(12.0).reshape(3, 4)
FORMS = {
    "lists": HEIGHTS.tolist(),
    "f32": HEIGHTS.astype(np.float32),
    "f16": HEIGHTS.astype(np.float16),
    "int16": HEIGHTS.astype(np.int16),
    "uint64": HEIGHTS.astype(np.uint64),
    "big-endian": HEIGHTS.astype(">f8"),
    "fortran": np.asfortranarray(HEIGHTS),
    "slice": HEIGHTS.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "backwards": HEIGHTS[::-1, ::-1].copy()[::-1, ::-1],
    "unaligned": np.frombuffer(b"x" + HEIGHTS.tobytes(), offset=1).reshape(3, 4),
    "unmasked": np.ma.array(HEIGHTS),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_array_gives_the_same_heights(form):
    np.testing.assert_array_equal(ts.Field(FORMS[form], 1.0, height_step=0.5).heights, HEIGHTS)
    field = ts.Field.flat((3, 4), 1.0, height_step=0.5)
    field.write_heights(FORMS[form])
    np.testing.assert_array_equal(field.heights, HEIGHTS)


@pytest.mark.parametrize("dtype", [np.int16, np.float32])
def test_a_mask_is_no_data_and_the_callers_array_is_untouched(dtype):
    given = np.ma.masked_equal(HEIGHTS.astype(dtype), 5)
    field = ts.Field(given, 1.0)
    field.settle()
    np.testing.assert_array_equal(np.isnan(field.heights), HEIGHTS == 5)
    np.testing.assert_array_equal(given.data, HEIGHTS)


def test_rectangles_are_read_and_written_in_place():
    field, rect = ts.Field(HEIGHTS, 1.0, height_step=0.5), ts.Rect(1, 0, 2, 3)
    out = np.zeros((2, 3), np.float32)
    field.read_heights(rect, out=out.T)
    np.testing.assert_array_equal(out.T, HEIGHTS[rect.slices])
    field.write_heights(-1, (3, 1, 1, 2))
    assert field.heights[:, 3].tolist() == [3, -1, -1]


@pytest.mark.parametrize(
    ("heights", "words"),
    [
        ([1, 2], r"shape of heights is \(2,\)"),
        ([], "shape of heights|width|height"),
        (np.zeros((2, 2, 2)), "shape of heights"),
        ([[1, 2], [3]], "ragged"),
        ([["a"]], "real numbers"),
        ([[1j]], "real numbers"),
        (None, "real numbers"),
        ([[np.inf]], "inf"),
        ([[1e12]], "height"),
    ],
)
def test_bad_heights_are_named(heights, words):
    with pytest.raises(ts.InvalidArgumentError, match=words):
        ts.Field(heights, 1.0)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda f: f.write_heights(np.zeros((81, 61))), r"\(61, 81\)"),
        (lambda f: f.write_heights(np.zeros(81)), "shape"),
        (lambda f: f.write_heights(1, (80, 0, 2, 1)), "within the grid"),
        (lambda f: f.read_heights((-1, 0, 1, 1)), "rect.x"),
        (lambda f: f.read_heights(out=np.zeros((61, 81), int)), "float32"),
        (lambda f: f.read_heights(out=np.zeros((61, 80))), "shape of out"),
        (lambda f: f.export(np.zeros((30, 41)), coarsening=2), r"\(31, 41\)"),
        (lambda f: f.write_materials(256), "whole number"),
        (lambda f: f.write_materials(0.5), "whole number"),
        (lambda f: f.pour([0, 0], 1), "point"),
        (lambda f: f.sample([[0, 0]]), "points"),
        (lambda f: f.cast_rays(np.zeros((2, 3)), np.ones((3, 3))), "agree"),
        (lambda f: f.add_body(ts.Sphere(1), [0, 0]), "3 numbers"),
        (lambda f: f.add_body(ts.Sphere(1), [0, 0, 0], [0, 0, 0, 0]), "rotation|quaternion"),
        (lambda f: f.add_body(ts.Box([1, 1]), [0, 0, 0]), "half_extents"),
        (lambda f: f.add_body("bucket.stl", [0, 0, 0]), "Mesh"),
        (lambda f: f.add_body(ts.Mesh(np.eye(3), [[0, 1, -1]]), [0, 0, 0]), "triangles is -1"),
        (lambda f: f.add_body(ts.Mesh(np.eye(3), [[0, 1, 3]]), [0, 0, 0]), "3"),
        (lambda f: f.add_body(ts.Mesh(1000 * np.eye(3), [[0, 1, 2]]), [0, 0, 0]), "millimetres"),
        (lambda f: f.step(-1), "dt"),
        (lambda f: f.reset(-1), "seed"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(field, call, words):
    before = field.save()
    with pytest.raises(ValueError, match=words):
        call(field)
    assert field.save() == before
