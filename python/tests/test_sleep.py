import numpy as np
import pytest

import talus_soil as ts

ROW = np.outer(np.arange(10.0), [1, 0, 0])
BALL = [ts.WakeSphere([0, 0, 0], 1.0)]


def row(**arrays):
    return ts.ArrayPool(**{"positions": ROW.copy(), "velocities": np.zeros((10, 3)), **arrays})


def awake(pool):
    return np.flatnonzero(pool.fixed == 0).tolist()


class Engine(ts.Pool):
    def __init__(self):
        self.fixed, self.on_toggle = np.zeros(10, bool), lambda: None

    def __len__(self):
        return 10

    def read(self, indices, grains):
        grains["position"], grains["fixed"] = ROW[indices], self.fixed[indices]

    def set_fixed(self, indices, fixed):
        self.on_toggle()
        self.fixed[indices] = fixed


POOLS = {
    "f64": row,
    "lists": lambda: row(positions=ROW.tolist(), velocities=[[0, 0, 0]] * 10, fixed=[0] * 10),
    "f32 fortran": lambda: row(positions=np.asfortranarray(ROW, np.float32), radii=0.5),
    "views": lambda: row(positions=ROW[::-1, ::-1].copy()[::-1, ::-1], fixed=np.zeros(20, np.uint8)[::2]),
    "repeated": lambda: row(positions=np.broadcast_to(-np.arange(10.0)[:, None] / 3**0.5, (10, 3))),
    "engine": Engine,
}


@pytest.mark.parametrize("kind", POOLS)
def test_grains_sleep_wake_and_are_released(kind):
    pool, controller = POOLS[kind](), ts.SleepController()
    controller.arm(pool)
    assert awake(pool) == []
    controller.update(pool, BALL)
    assert awake(pool) == [0, 1] and controller.sleeping_grains().tolist() == list(range(2, 10))
    assert (controller.stats.armed, controller.stats.wake_transitions) == (True, 2)
    controller.release(pool)
    assert len(awake(pool)) == 10


def test_the_callers_arrays_are_used_in_place():
    velocities, spins, fixed = np.full((10, 3), 0.001, np.float32), np.zeros((10, 3)), np.arange(10) == 9
    velocities[3], spins[4] = 1, 9
    pool, controller = row(velocities=velocities, angular_velocities=spins, fixed=fixed), ts.SleepController()
    controller.arm(pool)
    assert np.flatnonzero(~fixed).tolist() == [3, 4] and not velocities[0].any()
    controller.release(pool)
    assert np.flatnonzero(fixed).tolist() == [9]


@pytest.mark.parametrize(
    ("volume", "woken"),
    [
        (ts.WakeSphere([2, 0, 0], 0.1, velocity=[20, 0, 0]), [2, 3, 4]),
        (ts.WakeCapsule([5, 0, 0], 0.1, 1.0), [5]),
        (ts.WakeCapsule([5, 0, 0], 0.1, 1.0, wxyz=[1, 0, 1, 0]), [4, 5, 6]),
        (ts.WakeBox([7, 0, 0], [2, 0.1, 0.1]), [5, 6, 7, 8, 9]),
    ],
)
def test_volumes_wake_what_they_hold(volume, woken):
    pool, controller = row(), ts.SleepController(halo=0.1)
    controller.arm(pool)
    controller.update(pool, [volume], dt=0.1)
    assert awake(pool) == woken


def test_options_come_back():
    given = {"policy": "wake_once", "up_axis": "y", "keep_above_z": 0.0, "quiet_steps": 3}
    options = ts.SleepController.accurate(**given).options
    assert given.items() <= options.items() and options["guard_mid_air"] is True
    assert ts.SleepController(**options).options == options
    assert ts.SleepController().options["keep_above_z"] is None


def test_the_default_reach_rises_to_the_surface_and_the_specified_one_does_not():
    for controller, woken in [(ts.SleepController(up_axis="x"), 10), (ts.SleepController.specified(up_axis="x"), 1)]:
        pool = row()
        controller.arm(pool)
        controller.update(pool, [ts.WakeSphere([0, 0, 0], 0.1)])
        assert len(awake(pool)) == woken


def test_an_axis_is_a_word_that_means_the_same_to_a_field_and_a_controller(field):
    assert ts.SleepController(up_axis=field.options["up"]).options["up_axis"] == "z"
    with pytest.raises(ts.InvalidArgumentError, match="up_axis"):
        ts.SleepController(up_axis=0)


def test_calls_out_of_turn_and_bad_arrays_raise():
    pool, controller = row(), ts.SleepController()
    with pytest.raises(ts.StateError, match="not armed"):
        controller.update(pool)
    controller.arm(pool)
    with pytest.raises(ts.StateError, match="already armed"):
        controller.arm(pool)
    with pytest.raises(ts.StateError, match="not the armed pool"):
        controller.update(row())
    pool.velocities = pool.velocities[:5]
    with pytest.raises(ts.InvalidArgumentError, match="shape of velocities"):
        controller.update(pool)


def test_a_pools_exception_is_passed_on_and_re_entry_is_busy():
    pool, controller = Engine(), ts.SleepController()
    controller.arm(pool)
    for hook, error in (lambda: {}["x"], KeyError), (controller.detach, ts.BusyError):
        pool.on_toggle = hook
        with pytest.raises(error):
            controller.update(pool, BALL)
    pool.on_toggle = lambda: None
    controller.release(pool)
    assert len(awake(pool)) == 10


def test_a_change_of_count_has_to_be_announced():
    pool, controller = row(), ts.SleepController()
    controller.arm(pool)

    def keep(indices):
        pool.positions, pool.velocities, pool.fixed = (
            a[indices] for a in (pool.positions, pool.velocities, pool.fixed)
        )

    keep([*range(2, 10)])
    with pytest.raises(ts.StateError, match="from 10 to 8"):
        controller.update(pool)
    controller.grains_removed([0, 1], "keep_order")
    keep([*range(8), 7])
    pool.fixed[8] = False
    controller.grains_added(pool, 1)
    controller.update(pool, [ts.WakeSphere([2, 0, 0], 0.1)])
    assert awake(pool) == [0, 8]


def test_a_volume_wraps_round_the_period():
    pool, controller = row(), ts.SleepController(period=(10, 0, 0))
    controller.arm(pool)
    controller.update(pool, [ts.WakeSphere([9.9, 0, 0], 0)])
    assert awake(pool) == [0]
    assert ts.SleepController(**controller.options).options == controller.options
    with pytest.raises(ValueError, match="period"):
        ts.SleepController(period=(10, 0))


@pytest.mark.parametrize("radii", [None, 0.02])
def test_a_stack_comes_down_when_its_foot_is_removed(radii):
    pool = ts.ArrayPool(np.outer(np.arange(5), [0, 0, 0.04]), np.zeros((5, 3)), radii=radii)
    controller = ts.SleepController()
    controller.arm(pool)
    pool.positions, pool.velocities, pool.fixed = pool.positions[1:], pool.velocities[1:], pool.fixed[1:]
    controller.grains_removed([0], "keep_order")
    for _ in range(80):
        controller.update(pool, [], 0.001)
        pool.velocities[~pool.fixed, 2] -= 9.81 * 0.001
        pool.positions += pool.velocities * 0.001
    assert awake(pool) == [0, 1, 2, 3]
