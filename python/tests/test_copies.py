import copy
import pickle

import numpy as np
import pytest

import talus_soil as ts

COPIERS = pytest.mark.parametrize("copier", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])


@COPIERS
def test_a_copy_of_a_field_and_its_body_continues_bit_for_bit(field, tray, copier):
    field.pour([1, 1, 1], 0.05)
    field.step()
    other_field, other_tray, batch = copier((field, tray, ts.Batch([field], [tray])))
    assert other_tray.field is other_field is batch.fields[0] and other_field is not field
    pose = [0, 0, 0.9, 0.8, 0.6, 0, 0]
    batch.step(0, [pose])
    assert other_field.save() != field.save()
    tray.set_pose(pose[:3], pose[3:])
    field.step()
    assert other_field.save() == field.save()


@COPIERS
def test_a_controller_copied_with_its_pool_carries_on(copier):
    pool, controller = ts.ArrayPool(5 * np.eye(3), np.zeros((3, 3))), ts.SleepController()
    controller.arm(pool)
    other_pool, other_controller = copier((pool, controller))
    other_controller.update(other_pool, [ts.WakeSphere([0, 0, 5], 1)])
    assert other_pool.fixed.tolist() == [True, True, False] and pool.fixed.all()


def test_a_restored_controller_attaches_to_a_rebuilt_pool():
    pool, rebuilt = (ts.ArrayPool(np.eye(3), np.zeros((3, 3))) for _ in range(2))
    controller = ts.SleepController()
    controller.arm(pool)
    ts.SleepController.restore(controller.save()).attach(rebuilt)
    assert rebuilt.fixed.all()


@COPIERS
def test_results_are_values(field, tray, copier):
    for result in field.step(), field.totals(), tray.load, field.materials[0], ts.StateError("why").args:
        assert copier(result) == result
    assert field.totals() != ts.Field([[1]], 1).totals()
    assert "equilibrium=True" in repr(field.step())


def test_pickles_name_only_public_modules(tray):
    assert b"talus_soil._" not in pickle.dumps((tray, tray.load, ts.SleepController()))


def test_damaged_snapshots_are_refused(field):
    good = field.save()
    assert ts.Field.restore(bytearray(good), instructions="baseline").save() == good
    for bad in b"", good[:-1], good[:20] + b"\xff" + good[21:], ts.SleepController().save():
        with pytest.raises(ts.SnapshotError):
            ts.Field.restore(bad)


def test_a_clone_is_independent_and_continues_bit_for_bit(field, tray):
    field.label = "pit"
    clone, before = field.clone(), field.save()
    assert clone.label == "pit"
    clone.bodies[0].set_pose([0, 0, 0.9], [0.8, 0.6, 0, 0])
    clone.step()
    assert clone.save() != before == field.save()
    tray.set_pose([0, 0, 0.9], [0.8, 0.6, 0, 0])
    field.step()
    assert clone.save() == field.save()


@pytest.mark.parametrize("copier", [copy.copy, copy.deepcopy])
def test_a_copy_reports_all_dug_ground_as_changed_and_a_clone_only_what_was_waiting(field, copier):
    field.write_heights(-0.1, (1, 1, 2, 2))
    field.take_changes()
    assert len(copier(field).take_changes()) == 1 and len(field.clone().take_changes()) == 0
