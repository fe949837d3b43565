"""The export of one rectangle into an array of its own size."""

import numpy as np
import pytest

import talus_soil as ts


@pytest.fixture
def piled():
    field = ts.Field.flat((41, 65), 0.1)
    field.pour([5.8, 3.5, 0], 0.5)
    field.settle()
    return field


def test_patches_of_the_changes_add_up_to_the_whole_export(piled):
    layout = {"offset": -1, "scale": 2, "block": 4, "coarsening": 2}
    whole, patched = np.empty((21, 33), np.float32), np.full((21, 33), 0.5, np.float32)
    piled.export(whole, **layout)
    for change in piled.take_changes():
        patch = piled.export_patch(change, **layout)
        x, y, width, height = patch.rect
        patched[y : y + height, x : x + width] = patch.samples
    assert whole.max() > 0.6
    np.testing.assert_array_equal(patched, whole)


def test_whole_blocks_reach_past_the_edge_with_no_data(piled):
    patch = piled.export_patch((61, 37, 4, 4), block=4, whole_blocks=True, dtype=np.float64)
    assert patch.rect == (60, 36, 8, 8)
    np.testing.assert_array_equal(patch.samples[:5, :5], piled.heights[36:, 60:])
    assert np.isnan(patch.samples).sum() == 64 - 25


def test_a_patch_holds_floats(piled):
    with pytest.raises((TypeError, ValueError), match="dtype"):
        piled.export_patch((0, 0, 2, 2), dtype=np.int32)
