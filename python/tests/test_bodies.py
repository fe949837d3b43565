import numpy as np
import pytest

import talus_soil as ts

CORNERS = [[-1, -1, -1], [1, -1, -1], [1, 1, -1], [-1, 1, -1]]
TOOL = {"joint": [-0.2, 0, 0.2], "base": [-0.2, 0, -0.2], "teeth": [0.2, 0, -0.2], "width": 0.4}


@pytest.mark.parametrize(
    "shape",
    [
        ts.Box([0.2, 0.2, 0.2]),
        ts.Sphere(0.2),
        ts.Cylinder(0.3, 0.2),
        ts.Capsule(0.1, 0.1),
        ts.Bucket(**TOOL),
        ts.Blade(joint=[0, 0, 0], base=[0, 0, 0.3], teeth=[0.1, 0, -0.2], width=0.4),
        ts.Mesh(CORNERS, [[0, 1, 2], [0, 2, 3]], scale=0.2),
        [ts.Sphere(0.1), ts.Box([0.3, 0.1, 0.1], position=[0, 0, 0.1], wxyz=[0.5**0.5, 0, 0.5**0.5, 0])],
    ],
)
def test_every_shape_cuts_to_its_lowest_point(field, shape):
    body = field.add_body(shape, [-1, 0, 0.5])
    for position in np.linspace([-1, 0, 0.1], [0, 0, 0.1], 20):
        body.set_pose(position)
        field.step(0.01)
    assert body.triangles()[..., 2].min() == pytest.approx(-0.1, abs=0.005)
    assert -0.13 < field.heights.min() < -0.05 and field.totals().steps == 0


def test_a_load_rides_and_is_tipped(field, tray):
    tray.teleport([1, 0.5, 0.95])
    field.step()
    load, columns = tray.load, tray.columns()
    assert (load.volume, load.mass) == pytest.approx((0.01, 16), rel=1e-3)
    np.testing.assert_allclose(load.center, [1, 0.5, 1.03], atol=0.03)
    assert columns["soil"].sum() * 0.05**2 == pytest.approx(load.volume)
    assert field.sample([1, 0.5, 0], with_loads=True)[0] > 1
    tray.set_pose([1, 0.5, 0.95], np.array([np.cos(0.6), 0, np.sin(0.6), 0], np.float32))
    field.settle()
    assert tray.load.steps == 0 and field.totals().terrain == load.steps


def test_options_change_one_at_a_time(field, tray):
    tray.set_options(displaces=False)
    tray.set_options(carries=False)
    field.step()
    assert (tray.options["displaces"], tray.options["carries"], tray.load.steps) == (False, False, 0)


def test_a_removed_body_is_stale(field, tray):
    assert field.bodies == [tray]
    tray.remove()
    assert field.bodies == []
    with pytest.raises(ts.StaleBodyError, match="removed"):
        tray.set_pose([0, 0, 0])


@pytest.mark.parametrize("threads", [0, 1, 3])
def test_a_batch_gives_the_bits_of_single_steps(threads):
    def make():
        return [ts.Field.flat((41, 41), 0.05, seed=seed).add_body(ts.Sphere(0.2), [1, 1, 0.3]) for seed in range(5)]

    alone, together = make(), make()
    batch = ts.Batch([body.field for body in together], together[::-1], threads=threads)
    for x in np.linspace(1, 1.3, 10):
        poses = [[x, 1, 0.02 * index, 1, 0, 0, 0] for index in range(5)]
        reports = batch.step(0.01, poses[::-1])
        for body, pose, report in zip(alone, poses, reports, strict=True):
            body.set_pose(pose[:3], pose[3:])
            assert body.field.step(0.01).relax_area == report["relax_area"].tolist()
    assert [body.field.save() for body in alone] == [field.save() for field in batch.fields]


def test_a_bad_batch_is_refused(field, tray):
    with pytest.raises(ts.InvalidArgumentError, match="another field"):
        ts.Batch([], [tray])
    with pytest.raises(ts.InvalidArgumentError, match="twice"):
        ts.Batch([field, field]).step()
    with pytest.raises(ts.InvalidArgumentError, match=r"\(1, 7\)"):
        ts.Batch([field], [tray]).step(0, [[0, 0, 0]])
    assert len(ts.Batch([]).step()) == 0


def test_a_pose_is_that_of_the_last_step_once_there_has_been_one(field):
    body = field.add_body(ts.Sphere(0.2), [0, 0, 1])
    first, second = [0.5, -0.25, 1, 0.7, 0.1, -0.5, 0.5], [1, 0, 2, 1, 0, 0, 0]
    body.set_pose(first[:3], first[3:])
    np.testing.assert_allclose([*body.pose.position, *body.pose.wxyz], first)
    field.step()
    body.set_pose(second[:3])
    np.testing.assert_allclose(np.concatenate(body.pose), first)
    field.reset()
    np.testing.assert_allclose(np.concatenate(body.pose), second, atol=1e-12)
    body.remove()
    with pytest.raises(ts.StaleBodyError):
        _ = body.pose
