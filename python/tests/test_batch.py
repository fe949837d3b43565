"""A batch gives what the calls for each field give, on any number of threads."""

import numpy as np
import pytest

import talus_soil as ts

SHAPE = (41, 45)
UPRIGHT = [1, 0, 0, 0]
SLOPE = np.add.outer(0.002 * np.arange(SHAPE[0]), 0.003 * np.arange(SHAPE[1]))


def sites(count=4, threads=2):
    """Two boxes in each field, in rows that are not in the fields' order."""
    fields = [ts.Field.flat(SHAPE, 0.05, materials=["loam"], bank=True, seed=seed) for seed in range(count)]
    bodies = [field.add_body(ts.Box([0.1] * 3), [x, 1, 0.1]) for x in (0.6, 1.5) for field in fields[::-1]]
    for body in bodies:
        body.enable_forces()
    return ts.Batch(fields, bodies, threads=threads)


def poses_of(batch):
    return np.array([np.concatenate(body.pose) for body in batch.bodies])


def saved(batch):
    return [field.save() for field in batch.fields]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_steps_and_readings_are_those_of_single_calls(threads):
    batch, alone = sites(threads=threads), sites()
    poses, rows = poses_of(batch), np.arange(1, 9)[:, None]
    velocities, mobilities = rows * [0.1, 0, -0.05, 0, 0, 0], np.eye(6) / (20 * rows[..., None])
    others, free, belt = rows * [0, 0, -100, 0, 0, 0], [0, 1, 0, 0, 0, 0], [0.1, 0, 0]
    for _ in range(10):
        poses[:, :3] += 0.01 * velocities[:, :3]
        dynamics = {"mobilities": mobilities, "other_forces": others, "free_accelerations": free}
        batch.step(0.01, poses, velocities, belts=belt, **dynamics)
        for row, body in enumerate(alone.bodies):
            body.set_pose(poses[row, :3])
            body.set_velocity(velocities[row, :3], belt=belt)
            body.set_dynamics(mobilities[row], other_forces=others[row], free_acceleration=free)
        ts.step_all(alone.fields, 0.01, threads=1)
    assert saved(batch) == saved(alone)
    found = batch.read((3, 5), 0.1)
    for row, body in enumerate(alone.bodies):
        assert found.wrenches[row].tolist() == [*body.forces.total.force, *body.forces.total.torque] != [0] * 6
        assert found.loads["center"][row].tolist() == list(body.load.center)
        assert np.array_equal(found.patches[row], body.field.height_patch(*body.pose, shape=(3, 5), spacing=0.1))


def test_a_masked_reset_gives_new_fields_and_leaves_the_others():
    batch, stripes = sites(), np.indices(SHAPE)[1] // 8 % 2
    poses = poses_of(batch)
    batch.step(0.01, poses - [0, 0, 0.05, 0, 0, 0, 0])
    before, mask, soils = saved(batch), np.array([False, True, False, True]), [["gravel", "loam"], ["dry_sand"]]
    poses[:, 2] = 0.4
    poses[0::4, 0], poses[1::2, 0] = 1.0, np.nan
    batch.reset(mask, seeds=[7, 8], heights=[SLOPE, 0.2], materials=soils, material_maps=[stripes, 0], poses=poses)
    assert saved(batch)[::2] == before[::2]

    fresh = ts.Field(SLOPE, 0.05, materials=soils[0], bank=True, seed=7)
    fresh.write_materials(stripes)
    for row in (2, 6):
        fresh.add_body(ts.Box([0.1] * 3), poses[row, :3])
    for field in (fresh, batch.fields[1]):
        field.pour([1, 0.4, 1], 0.05)
        field.settle()
    assert np.array_equal(fresh.heights, batch.fields[1].heights) and fresh.totals() == batch.fields[1].totals()
    assert np.array_equal(fresh.read_materials(), batch.fields[1].read_materials())
    assert (batch.fields[3].heights == 0.2).all() and batch.fields[3].materials == [ts.Material.preset("dry_sand")]
    assert poses_of(batch)[::2].tolist() == poses[::2].tolist()


def test_new_ground_is_a_change_and_the_new_start():
    field = ts.Field(SLOPE, 0.05)
    field.take_changes()
    field.reset(heights=0)
    assert field.take_changes() == [(0, 0, 45, 41)]
    field.pour([1, 1, 1], 0.01)
    field.settle()
    field.reset()
    assert not field.heights.any()


def test_a_slope_that_stood_slides_in_a_gentler_second_material():
    field = ts.Field(5 * SLOPE, 0.05, materials=["loam", "loam"])
    field.write_materials(1)
    field.settle()
    field.mark_start()
    field.reset(materials=["loam", ts.Material.preset("loam", repose_angle=0.1)])
    for _ in range(2):
        field.settle()
        assert np.ptp(field.heights) < 0.5 * np.ptp(5 * SLOPE)
        field.reset()


def spoilt(values, row):
    values = np.array(values, float)
    values[row] = np.inf
    return values


MOTORS = {"commands": np.zeros((8, 6)), "inertias": np.ones((8, 6)), "limits": np.ones((8, 6))}
SOILS = [["loam"]] * 3 + [[ts.Material.preset("loam", density=-1)]]


@pytest.mark.parametrize(
    ("named", "call"),
    [
        ("row 6, pose", lambda batch, poses: batch.step(0.01, spoilt(poses, 6))),
        ("row 5, velocity", lambda batch, poses: batch.step(0.01, poses, spoilt(np.zeros((8, 6)), 5))),
        ("row 4, mobility", lambda batch, poses: batch.step(0.01, poses, mobilities=spoilt([np.eye(6)] * 8, 4))),
        ("row 3, pose", lambda batch, poses: batch.drive(0.01, spoilt(poses, 3), [0] * 6, **MOTORS)),
        *(
            ("row 2, drive", lambda b, p, it=it: b.drive(0.01, p, [0] * 6, **MOTORS | {it: spoilt(MOTORS[it], 2)}))
            for it in MOTORS
        ),
        ("row 7, pose", lambda batch, poses: batch.reset(seeds=range(4), poses=spoilt(poses, 7))),
        ("field 3, the height", lambda batch, _: batch.reset(seeds=range(4), heights=spoilt([SLOPE] * 4, (3, 9, 9)))),
        ("field 3, the shape", lambda batch, _: batch.reset(seeds=range(4), heights=[0, 0, 0, SLOPE.T])),
        ("field 3, materials", lambda batch, _: batch.reset(seeds=range(4), materials=SOILS)),
        ("field 0, the number", lambda batch, _: batch.reset(seeds=range(4), materials=[["loam"] * 2] * 4)),
        ("field 0, material_map", lambda batch, _: batch.reset(seeds=range(4), material_maps=[0] * 4)),
        (
            "field 1, the material",
            lambda batch, _: batch.reset(seeds=range(4), heights=[0] * 4, material_maps=range(4)),
        ),
        ("length of seeds", lambda batch, _: batch.reset([True, False, False, False], seeds=range(4))),
        ("mask", lambda batch, _: batch.reset(range(4), seeds=range(3))),
    ],
)
def test_a_bad_row_is_named_and_changes_nothing(named, call):
    batch = sites()
    batch.step(0.01)
    before = saved(batch)
    with pytest.raises(ts.InvalidArgumentError, match=named):
        call(batch, poses_of(batch) - [0, 0, 0.05, 0, 0, 0, 0])
    assert saved(batch) == before


def test_a_motor_accelerates_at_its_limit_and_a_rigid_axis_keeps_its_command():
    batch = sites(1)
    start, motors = (
        [[0.6, 1, 1, *UPRIGHT], [1.5, 1, 1, *UPRIGHT]],
        {"inertias": [0, 0, 50, 0, 0, 0], "limits": [100] * 6},
    )
    poses, velocities = batch.drive(0.01, start, [0] * 6, commands=[0, 0.2, 9, 0, 0, 1], steps=50, **motors)
    np.testing.assert_allclose(velocities, [[0, 0.2, 2 * 0.5, 0, 0, 1]] * 2)
    np.testing.assert_allclose(poses[0], [0.6, 1.1, 1.255, np.cos(0.25), 0, 0, np.sin(0.25)])


def test_a_motor_stalls_at_bekkers_depth_however_the_steps_are_grouped():
    limits, soil = np.array([1000.0, 2000.0]), ts.Material.preset("dry_sand")
    motors = {"commands": [0, 0, -0.05, 0, 0, 0], "inertias": [0, 0, 20, 0, 0, 0], "limits": np.outer(limits, [1] * 6)}
    whole, pieces = sites(1), sites(1)
    for batch in (whole, pieces):
        batch.reset(seeds=[0], materials=[[soil]])
    state = poses_of(whole), [0] * 6
    poses, velocities = whole.drive(0.01, *state, steps=200, **motors)
    for _ in range(40):
        state = pieces.drive(0.01, *state, steps=5, **motors)
    assert saved(whole) == saved(pieces) and np.abs(velocities).max() < 1e-3
    np.testing.assert_allclose(whole.read().wrenches[:, 2], limits, rtol=0.01)
    depths = (limits / 0.2**2 / (soil.bekker_kc / 0.2 + soil.bekker_kphi)) ** (1 / soil.bekker_n)
    np.testing.assert_allclose(0.1 - poses[:, 2], depths, rtol=0.1)


@pytest.mark.parametrize("new", [{}, {"repose_angle": 0.4}, {"heights": 0.5}, {"materials": ["gravel"]}])
def test_a_reset_with_no_seed_keeps_the_fields_own(new):
    field = ts.Field.flat((9, 9), 0.1, seed=7)
    field.reset(**new)
    assert field.options["seed"] == 7
    field.reset(0, **new)
    assert field.options["seed"] == 0


def test_a_batch_keeps_the_seeds_that_it_is_not_given():
    batch = ts.Batch(ts.Field.flat((9, 9), 0.1, seed=seed) for seed in (7, 8, 9))
    batch.reset(heights=[0, 1, 2])
    batch.reset([False, True, True], seeds=[None, 0])
    assert [field.options["seed"] for field in batch.fields] == [7, 8, 0]
