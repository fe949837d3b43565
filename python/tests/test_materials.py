"""Materials from presets, and from density, friction and cohesion."""

import dataclasses
import pickle
import typing

import numpy as np
import pytest

import talus_soil as ts
from talus_soil._enums import Preset
from talus_soil._structs import choices

KNOWN = {"density": 1750, "friction_angle": 0.55, "cohesion": 4e3}


def test_three_values_make_a_material_that_a_field_keeps():
    soil = ts.Material(**KNOWN)
    assert dataclasses.asdict(soil).items() >= KNOWN.items()
    assert ts.Field.flat((4, 4), 0.1, materials=[soil]).materials == [soil]
    assert pickle.loads(pickle.dumps(soil)) == soil == ts.Material(**KNOWN | {"density": np.float32(1750)})


def test_sand_bears_in_proportion_to_gravity():
    sand = KNOWN | {"cohesion": 0}
    assert ts.Material(**sand, gravity=1.62).bekker_kphi / ts.Material(**sand).bekker_kphi == pytest.approx(1.62 / 9.81)


@pytest.mark.parametrize("name", sorted(ts.Material.__annotations__.keys() - {*KNOWN, "bekker_n"}))
def test_a_given_value_replaces_its_estimate_alone(name):
    estimated = dataclasses.asdict(ts.Material(**KNOWN))
    assert dataclasses.asdict(ts.Material(**KNOWN, **{name: 0})) == estimated | {name: 0}


def test_an_exponent_needs_the_moduli_that_go_with_it():
    with pytest.raises(ValueError, match="bekker_n .* bekker_kphi"):
        ts.Material(**KNOWN, bekker_n=1.3, bekker_kc=0)
    assert ts.Material(**KNOWN, bekker_n=1.3, bekker_kc=0, bekker_kphi=2e6).bekker_n == 1.3


@pytest.mark.parametrize("name", [*KNOWN, "gravity"])
@pytest.mark.parametrize("wrong", [-1, float("nan"), "soft", None, [1, 2]])
def test_a_wrong_value_is_refused_by_name(name, wrong):
    with pytest.raises(ValueError, match=name):
        ts.Material(**KNOWN | {name: wrong})


def test_a_whole_material_is_not_checked_until_a_field_takes_it():
    weightless = ts.Material.preset("loam", density=0)
    with pytest.raises(ValueError, match=r"materials\[0\].density"):
        ts.Field.flat((4, 4), 0.1, materials=[weightless])


def test_every_preset_is_named_and_makes_a_field():
    names = typing.get_args(Preset)
    assert set(names) == set(choices("TALUS_PRESET_"))
    assert len(set(ts.Field.flat((4, 4), 0.1, materials=names).materials)) == len(names)


def test_a_gravity_that_nothing_is_estimated_from_is_refused():
    with pytest.raises(ts.InvalidArgumentError, match="gravity"):
        ts.Material.preset("lunar_regolith", gravity=1.62)


@pytest.mark.parametrize("degrees", [10, 34])
def test_a_repose_angle_beside_materials_is_that_of_the_first(degrees):
    angle = np.radians(degrees)
    field = ts.Field.flat((61, 61), 0.1, materials=["stiff_clay", "gravel"], repose_angle=angle)
    field.pour([3, 3, 5], 1)
    field.settle()
    assert np.arctan(np.abs(np.diff(field.heights)).max() / 0.1) == pytest.approx(angle, abs=0.02)
    assert field.options["repose_angle"] == angle and field.materials[1] == ts.Material.preset("gravel")


@pytest.mark.parametrize("options", [{}, {"repose_angle": 0.2}])
def test_a_fields_options_make_a_field_of_the_same_materials(options):
    field = ts.Field.flat((4, 4), 0.1, materials=["stiff_clay"], **options)
    assert ts.Field.flat((4, 4), 0.1, **field.options).materials == field.materials


PLATE = {"diameter": 0.1, "force": 400, "depth": 0.02}


def test_a_plate_takes_one_reading_or_several():
    soil = ts.Material.from_plate(**KNOWN, **PLATE, swell=0.05)
    width = 0.1 * np.sqrt(np.pi / 4)
    assert (soil.bekker_kc / width + soil.bekker_kphi) * 0.02**soil.bekker_n * width**2 == pytest.approx(400)
    assert soil.swell == 0.05 and soil.density == 1750
    depths = np.array([0.005, 0.01, 0.02, 0.04])
    logged = ts.Material.from_plate(**KNOWN, diameter=0.1, force=400 * (depths / 0.02) ** 1.3, depth=list(depths))
    assert logged.bekker_n == pytest.approx(1.3, abs=0.01)


@pytest.mark.parametrize(
    ("wrong", "name"),
    [
        ({"depth": 20}, "depth"),
        ({"diameter": 100}, "diameter"),
        ({"force": [1, 2, 3], "depth": [0.01, 0.02]}, "depth"),
        ({"force": [], "depth": []}, "readings"),
        ({"bekker_n": 1}, "bekker_n"),
    ],
)
def test_a_bad_reading_is_refused_by_name(wrong, name):
    with pytest.raises(ts.InvalidArgumentError, match=name):
        ts.Material.from_plate(**KNOWN, **PLATE | wrong)


def test_packing_sets_the_bearing_unless_that_is_given():
    assert ts.Material(**KNOWN, packing=0).bekker_kphi < ts.Material(**KNOWN).bekker_kphi
    with pytest.raises(ts.InvalidArgumentError, match="packing"):
        ts.Material(**KNOWN, packing=1, bekker_kphi=1e6)
