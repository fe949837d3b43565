"""One value for the whole grid is never expanded."""

import subprocess
import sys

import numpy as np
import pytest

import talus_soil as ts

# The cap turns an expansion into an error at once, and not into gigabytes.
HUGE_SITE = """
import resource
import numpy as np
import talus_soil as ts

with open("/proc/self/statm") as statm:
    cap = int(statm.read().split()[0]) * resource.getpagesize() + (16 << 20)
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
shape = 40_001, 40_001
one = {one}
field = ts.Field(np.broadcast_to(one, shape), 0.05, materials=["loam", "gravel"], bank=True)
assert field.strata(40_000, 40_000).height == 1
field.write_heights(2, survey=True)
field.write_heights(1.9, (5, 5, 2, 2))
field.write_bedrock(one)
field.write_materials(one)
field.disturb()
field.step()
assert field.strata(40_000, 40_000).height == 2
field.write_heights(one)
far = field.clone().strata(40_000, 40_000)
assert (far.height, far.bedrock, far.bank_material) == (1, 1, 1)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
@pytest.mark.parametrize(
    "one", ["1", *(f"np.broadcast_to(np.{kind}(1), shape)" for kind in ("float64", "float32", "uint8"))]
)
def test_a_huge_site_takes_under_16_mb(one):
    subprocess.run([sys.executable, "-c", HUGE_SITE.format(one=one)], check=True)


@pytest.mark.parametrize("stored", [1, [0, 1, 1, 0], [[1], [0], [1]]])
def test_a_broadcast_array_means_what_its_copy_does(stored):
    def saved(array):
        field = ts.Field(array, 1.0, materials=["loam", "gravel"], bank=True)
        field.write_materials(array)
        field.write_bedrock(array)
        return field.save()

    array = np.broadcast_to(stored, (3, 4))
    assert saved(array) == saved(array.copy())


def test_a_mask_on_a_broadcast_array_is_kept():
    mask = np.eye(3, dtype=bool)
    heights = ts.Field(np.ma.array(np.broadcast_to(1, (3, 3)), mask=mask), 1.0).heights
    np.testing.assert_array_equal(heights, np.where(mask, np.nan, 1))


def test_a_bad_value_or_shape_is_refused(field):
    before = field.save()
    for materials in 1, np.broadcast_to(-1, field.shape), np.broadcast_to(0, (2, 2)):
        with pytest.raises(ts.InvalidArgumentError, match="material"):
            field.write_materials(materials)
    assert field.save() == before
