import numpy as np
import pytest

import talus_soil as ts

MASS, GRAVITY, DT = 200.0, 9.81, 1 / 240
MOBILITY = np.diag([1 / MASS] * 3 + [0.5] * 3)
WEIGHT = np.array([0, 0, -MASS * GRAVITY, 0, 0, 0])


def new_plate(**options):
    plate = ts.Field.flat((61, 61), 0.05, origin=(-1.5, -1.5)).add_body(ts.Box([0.15, 0.15, 0.05]), [0, 0, 0.05])
    plate.enable_forces(**options)
    return plate


def resting_depth(plate):
    """The weight comes on slowly, so that the plate does not overshoot."""
    z, speed = 0.05, 0.0
    for step in range(720):
        plate.set_pose([0, 0, z])
        plate.set_velocity([0, 0, speed])
        plate.field.step(DT)
        speed += DT * (plate.forces.total.force[2] / MASS - GRAVITY * min(1, step * DT / 2))
        z += DT * speed
    assert abs(speed) < 1e-5
    return 0.05 - z


def first_wrench(**others):
    """The soil's force on a plate that only touches it, and so is all due to what the dynamics foretell."""
    plate = new_plate()
    plate.set_dynamics(MOBILITY, **others)
    plate.field.step(DT)
    return plate.forces.total


def changed(row, column, value):
    mobility = MOBILITY.copy()
    mobility[row, column] = value
    return mobility


def test_a_plate_given_its_mobility_rests_as_deep_as_one_given_its_mass():
    plate, by_mass = new_plate(), resting_depth(new_plate(mass=MASS))
    plate.set_dynamics(MOBILITY)
    assert by_mass > 0.01 and resting_depth(plate) == pytest.approx(by_mass, abs=1e-4)


def test_a_weight_is_met_a_step_ahead_as_a_force_or_as_an_acceleration():
    lift = first_wrench(other_forces=WEIGHT).force[2]
    assert lift > 1 and first_wrench().force[2] == pytest.approx(0, abs=1e-6)
    assert first_wrench(free_acceleration=MOBILITY @ WEIGHT).force[2] == pytest.approx(lift)
    assert first_wrench(other_forces=WEIGHT + [0, 0, 0, 20, 0, 0]).torque[0] < -0.01


def test_any_kind_of_array_gives_the_same_dynamics_and_none_clears_them():
    plate, mobility = new_plate(), np.eye(6) + 1
    without = plate.field.save()
    plate.set_dynamics(mobility)
    expected, strided = plate.field.save(), np.kron(mobility, np.ones((2, 2)))[::2, ::2]
    for alike in (mobility.tolist(), mobility.astype(np.float32), mobility.astype(int), mobility.T, strided):
        plate.set_dynamics(None)
        assert plate.field.save() == without
        plate.set_dynamics(alike)
        assert plate.field.save() == expected != without


@pytest.mark.parametrize(
    ("mobility", "others", "cause"),
    [
        (changed(5, 5, np.nan), {}, "mobility is NaN"),
        (changed(4, 1, 1), {}, "row 4, column 1: it must be symmetric"),
        (changed(0, 0, -1), {}, "positive semi-definite"),
        (np.eye(3), {}, r"shape of mobility is \(3, 3\): it must be \(6, 6\)"),
        (MOBILITY.ravel(), {}, r"shape of mobility is \(36,\)"),
        ([[1] * 6, [1]], {}, "mobility is ragged"),
        ("light", {}, "mobility .* real numbers"),
        (MOBILITY, {"other_forces": [0, 0, -1]}, r"shape of other_forces is \(3,\): it must be \(6,\)"),
        (MOBILITY, {"other_forces": [np.nan] * 6}, "other_forces is NaN"),
        (MOBILITY, {"free_acceleration": -9.81}, "shape of free_acceleration"),
        (MOBILITY, {"free_acceleration": [np.inf] * 6}, "free_acceleration is inf"),
        (None, {"other_forces": WEIGHT}, "mobility is None"),
    ],
)
def test_bad_dynamics_are_refused_by_name_and_change_nothing(mobility, others, cause):
    plate = new_plate()
    plate.set_dynamics(2 * MOBILITY)
    before = plate.field.save()
    with pytest.raises(ts.InvalidArgumentError, match=cause):
        plate.set_dynamics(mobility, **others)
    assert plate.field.save() == before


def test_a_body_with_no_forces_and_a_removed_one_are_refused():
    plate = new_plate()
    plate.set_dynamics(MOBILITY)
    plate.disable_forces()
    with pytest.raises(ts.InvalidArgumentError, match="forces enabled"):
        plate.set_dynamics(MOBILITY)
    plate.remove()
    with pytest.raises(ts.StaleBodyError):
        plate.set_dynamics(MOBILITY)
