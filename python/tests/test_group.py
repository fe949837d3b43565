"""A group gives what the calls for each body give."""

import pickle

import numpy as np
import pytest

import talus_soil as ts


def feet():
    field = ts.Field.flat((41, 61), 0.05, materials=["dry_sand"], model="dynamic")
    bodies = [field.add_body(ts.Box([0.1, 0.1, 0.1]), [0.6 + 0.8 * row, 1, 0.1]) for row in range(3)]
    for body in bodies:
        body.enable_forces()
    return field, bodies


def fill(group, step):
    rows = np.arange(1, 4)
    group.poses[:, 2] = 0.1 - 0.001 * step * rows
    group.velocities[:, 2], group.velocities[:, 5], group.belts[:, 0] = -0.1 * rows, 0.2, 0.05
    group.mobilities[:] = np.eye(6) / (20 * rows[:, None, None])
    group.other_forces[:, 2], group.free_accelerations[:, 0] = -200 * rows, 0.5


def test_a_group_gives_the_bits_of_single_calls():
    (field, bodies), (other, singles) = feet(), feet()
    group = ts.BodyGroup(bodies, dynamics=True)
    for step in range(20):
        fill(group, step)
        wrenches = group.step(0.01)
        for row, body in enumerate(singles):
            body.set_pose(group.poses[row, :3], group.poses[row, 3:])
            body.set_velocity(group.velocities[row, :3], group.velocities[row, 3:], belt=group.belts[row])
            others, free = group.other_forces[row], group.free_accelerations[row]
            body.set_dynamics(group.mobilities[row], other_forces=others, free_acceleration=free)
        other.step(0.01)
    assert field.save() == other.save() and wrenches[:, 2].min() > 10
    assert wrenches.tolist() == [[*body.forces.total.force, *body.forces.total.torque] for body in singles]
    assert group.forces["sinkage"].tolist() == [body.forces.sinkage for body in singles]
    assert group.loads["center"].tolist() == [list(body.load.center) for body in singles]


@pytest.mark.parametrize("array", ["poses", "velocities", "belts", "mobilities", "other_forces", "free_accelerations"])
def test_a_bad_row_is_named_and_changes_nothing(array):
    field, bodies = feet()
    group, before = ts.BodyGroup(bodies, dynamics=True), field.save()
    fill(group, 1)
    getattr(group, array)[2] = np.nan
    with pytest.raises(ts.InvalidArgumentError, match="in row 2, "):
        group.step(0.01)
    assert field.save() == before


def test_a_removed_body_is_named():
    _, bodies = feet()
    group = ts.BodyGroup(bodies)
    bodies[1].remove()
    for call in (group.write, group.read):
        with pytest.raises(ts.StaleBodyError, match="in row 1, "):
            call()


def test_a_copy_carries_on_alike():
    group = ts.BodyGroup(feet()[1], dynamics=True)
    fill(group, 5)
    copy = pickle.loads(pickle.dumps(group))
    assert copy.step(0.01).tolist() == group.step(0.01).tolist() and copy.wrenches.any()


@pytest.mark.parametrize("array", ["velocities", "belts", "mobilities", "other_forces", "free_accelerations"])
def test_an_array_that_is_not_sent_cannot_be_filled(array):
    with pytest.raises(ts.InvalidArgumentError, match=f"send its {array}"):
        getattr(ts.BodyGroup(feet()[1], velocities=False), array)[:] = 1
