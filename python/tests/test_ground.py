"""Strata, compositions and the options of real soil. The Rust tests have how the ground behaves."""

import copy
import pickle

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import attach


def site(**options):
    return ts.Field.flat((20, 30), 0.1, materials=["loam", "stiff_clay", "road"], bank=True, **options)


def test_a_stratum_takes_a_number_or_an_array_with_gaps():
    field = site()
    field.write_bedrock(-1)
    field.write_stratum(1, -0.2)
    field.write_stratum(2, np.array([[-0.5, np.nan]], np.float32), rect=(3, 4, 2, 1))
    for kept in field, pickle.loads(pickle.dumps(field)):
        assert kept.composition((3, 4, 2, 1)) == pytest.approx([2 * 0.002 * 1700, 0.011 * 1900, 0.005 * 2200])
        assert kept.masses().sum() == kept.totals().mass


@pytest.mark.parametrize(
    ("material", "top", "cause"),
    [(3, 0, "material"), (-1, 0, "material"), (1, np.zeros((3, 3)), "top"), (1, "a", "top")],
)
def test_a_wrong_stratum_is_refused_by_name(material, top, cause):
    field = site()
    before = field.save()
    with pytest.raises(ValueError, match=cause):
        field.write_stratum(material, top)
    assert field.save() == before


def test_a_load_keeps_its_composition_in_a_copy():
    field = site()
    tray = field.add_body(ts.Box([0.8, 0.8, 0.05]), [1, 1, 1])
    field.pour([1, 1, 2], 0.02, 0)
    field.pour([1, 1, 2], 0.01, 2)
    field.settle()
    load = tray.load
    for kept in load, copy.deepcopy(load), pickle.loads(pickle.dumps(load)):
        assert kept.composition == pytest.approx([0.02 * 1360, 0, 0.01 * 1760]) and kept.mass == load.mass


def test_options_that_are_left_to_the_field_make_the_same_field_again():
    options = site().options
    assert options["neighbours"] is None and options["max_iterations"] is None
    assert ts.Field.flat((20, 30), 0.1, **options).save() == site().save()
    assert site(neighbours=4, max_iterations=0).options.items() >= {"neighbours": 4, "max_iterations": 0}.items()


@pytest.mark.parametrize("geom", ['size="0.4"', 'type="capsule" size="0.2 0.6" zaxis="1 1 0"'])
def test_a_round_prop_stays_buried_in_mujoco(geom):
    body = f'<body name="prop" pos="0 0 -1"><freejoint/><geom {geom} density="2700"/></body>'
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{body}</worldbody></mujoco>")
    field = ts.Field.flat((61, 61), 0.1, origin=(-3, -3), materials=["dry_sand"], model="dynamic")
    coupling = attach(model, mujoco.MjData(model), field, ["prop"])
    coupling.step(500)
    assert np.abs(field.heights).max() < 0.1 and coupling.body("prop").load.volume > 0.2
