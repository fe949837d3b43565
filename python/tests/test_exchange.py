import copy
import gc
import pickle

import numpy as np
import pytest

import talus_soil as ts

SIZES = {"smallest_radius": 0.018, "largest_radius": 0.022, "margin": 0.1, "depth": 0.1}
NEW_GRAIN = np.dtype([("position", "f8", 3), ("radius", "f8"), ("mass", "f8")])


def site(pool=None, **options):
    field = ts.Field.flat((101, 101), 0.04)
    return ts.Exchange(field, **SIZES, **options), ts.ArrayExchangePool() if pool is None else pool


def move(exchange, pool, x):
    exchange.update(pool, [ts.WakeSphere([x, 2, 0.1], 0.1)], 0.01)


def drift(exchange, pool):
    stats = exchange.stats
    return exchange.field.totals().mass + stats.remainder + int(np.rint(pool.masses / stats.mass_unit).sum())


class Failing(ts.ArrayExchangePool):
    """Adds or removes half of a batch, and then calls `fail`."""

    fail = None

    def add(self, grains):
        self.halfway(super().add, grains)

    def remove(self, indices):
        self.halfway(super().remove, indices)

    def halfway(self, change, items):
        change(items[: len(items) // 2] if self.fail else items)
        if self.fail:
            self.fail()


def test_a_window_follows_a_ball_and_leaves_untouched_ground_as_it_was():
    exchange, pool = site()
    for x in np.arange(1, 3, 0.1):
        move(exchange, pool, x)
        assert drift(exchange, pool) == 0
    stats, states = exchange.stats, exchange.grain_states()
    assert stats.grain_count == len(pool) and stats.grains_removed > 0 and pool.positions[:, 0].min() > 2
    assert np.array_equal(pool.fixed, states != ts.GrainState.AWAKE)
    assert np.count_nonzero(states == ts.GrainState.RIM) == stats.rim_count > 0
    assert exchange.sleep_stats.awake_count == stats.awake_count > 0
    assert pool.masses == pytest.approx(exchange.options["density"] * 4 / 3 * np.pi * pool.radii**3)
    exchange.release(pool)
    assert len(pool) == 0 and not exchange.field.heights.any()


def test_grains_that_the_host_moves_become_a_hollow_and_a_heap():
    exchange, pool = site()
    move(exchange, pool, 2)
    pool.positions[~pool.fixed & (pool.positions[:, 0] < 2) & (pool.positions[:, 2] > -0.04), 0] += 0.2
    exchange.release(pool)
    heights = exchange.field.heights
    assert heights[50, 47] < -0.005 < 0.005 < heights[50, 53] and drift(exchange, pool) == 0


def test_the_array_pool_removes_as_a_list_would():
    pool, expected = ts.ArrayExchangePool(), list(range(8))
    pool.add(np.array([((k, 0, 0), k, k) for k in expected], NEW_GRAIN))
    pool.remove(np.array([7, 5, 2, 1]))
    for index in (7, 5, 2, 1):
        expected[index] = expected[-1]
        expected.pop()
    assert pool.masses.tolist() == pool.positions[:, 0].tolist() == expected


def test_what_the_pool_raises_first_is_passed_on_and_loses_no_soil():
    exchange, pool = site(Failing())
    for x in (1, 2, 3):
        errors = [LookupError("a later one"), LookupError("a later one"), KeyError("the engine's own")]

        def fail(errors=errors):
            raise errors.pop()

        pool.fail = fail
        with pytest.raises(KeyError):
            move(exchange, pool, x)
        assert drift(exchange, pool) == 0
        pool.fail = None
        move(exchange, pool, x)
        assert drift(exchange, pool) == 0 and exchange.stats.awake_count > 0


@pytest.mark.parametrize(
    ("fail", "error", "words"),
    [
        (lambda exchange: None, ValueError, "add changed its length by"),
        (lambda exchange: exchange.stats, ts.BusyError, None),
        (lambda exchange: exchange.field.totals(), ts.BusyError, None),
    ],
)
def test_a_pool_that_stops_short_or_calls_back_in_is_told(fail, error, words):
    exchange, pool = site(Failing())
    pool.fail = lambda: fail(exchange)
    with pytest.raises(error, match=words):
        move(exchange, pool, 2)
    assert drift(exchange, pool) == 0


def test_a_full_pool_has_its_own_error():
    exchange, pool = site(max_grains=100)
    with pytest.raises(ts.PoolFullError, match="100"):
        move(exchange, pool, 2)
    assert len(pool) == 0 and drift(exchange, pool) == 0


def restored(exchange, pool):
    rebuilt = ts.ArrayExchangePool()
    rebuilt.add(np.rec.fromarrays([pool.positions, pool.radii, pool.masses], NEW_GRAIN))
    rebuilt.fixed[:] = False
    again = ts.Exchange.restore(ts.Field.restore(exchange.field.save()), exchange.save())
    with pytest.raises(ts.StateError):
        again.release(rebuilt)
    again.attach(rebuilt)
    return again, rebuilt


@pytest.mark.parametrize(
    "copied", [restored, lambda *both: copy.deepcopy(both), lambda *both: pickle.loads(pickle.dumps(both))]
)
def test_a_copy_carries_on_as_the_original_does(copied):
    original = site()
    move(*original, 1)
    twin = copied(*original)
    for pair in (original, twin):
        move(*pair, 1.4)
    assert twin[0].field is not original[0].field and twin[0].field.save() == original[0].field.save()
    assert np.array_equal(twin[1].positions, original[1].positions) and np.array_equal(twin[1].fixed, original[1].fixed)


def ploughed():
    """Some of its grains have been thrown out of the window, so that putting back what was taken would be too much."""
    exchange, pool = site()
    move(exchange, pool, 1)
    pool.positions[np.flatnonzero(~pool.fixed)[::5], 0] += 2
    move(exchange, pool, 1)
    assert exchange.stats.grains_thrown > 0
    return exchange, pool


def is_whole(field):
    return not np.isnan(field.heights).any() and field.totals().mass == 0


@pytest.mark.parametrize(
    "copied", [lambda it: it, copy.copy, copy.deepcopy, lambda it: ts.Exchange.restore(it.field, it.save())]
)
def test_a_field_is_whole_once_its_last_exchange_is_collected(copied):
    exchange = copied(ploughed()[0])
    field, exchange.cycle = exchange.field, exchange
    gc.collect()
    assert not is_whole(field)
    del exchange
    gc.collect()
    assert is_whole(field)


def test_a_field_that_refers_to_its_exchange_is_pickled_with_it():
    exchange, pool = ploughed()
    exchange.field.exchange = exchange
    field, pool = pickle.loads(pickle.dumps((exchange.field, pool)))
    field.exchange.release(pool)
    assert is_whole(field) and field.exchange.stats.restarts == 0


@pytest.mark.parametrize("copied", [ts.Field.clone, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_of_the_field_alone_can_close_its_windows(copied):
    exchange, _ = ploughed()
    field = copied(exchange.field)
    field.close_windows()
    assert is_whole(field) and not is_whole(exchange.field)


def test_snapshots_of_two_moments_lose_no_soil():
    exchange, pool = ploughed()
    early = exchange.field.save()
    move(exchange, pool, 2)
    mixed = ts.Exchange.restore(ts.Field.restore(early), exchange.save())
    mixed.attach(pool)
    move(mixed, pool, 2)
    assert drift(mixed, pool) == 0 and mixed.stats.restarts == 1
    mixed.release(pool)
    assert is_whole(mixed.field)


@pytest.mark.parametrize("reset", [ts.Field.reset, lambda field: ts.Batch([field], threads=1).reset(seeds=[1])])
def test_a_reset_strands_no_grain(reset):
    exchange, pool = ploughed()
    reset(exchange.field)
    exchange.release(pool)
    assert len(pool) == 0 and not exchange.field.heights.any()


def test_the_host_s_own_grain_stays_as_it_is():
    exchange, pool = site()
    pool.add(np.array([((1, 2, 0), 0.02, 7)], NEW_GRAIN))
    pool.fixed[0] = False
    for x in (1, 2):
        move(exchange, pool, x)
        assert exchange.grain_states()[0] == ts.GrainState.HOST and len(pool) == 1 + exchange.stats.grain_count > 1
    exchange.release(pool)
    assert pool.masses.tolist() == [7] and not pool.fixed[0] and is_whole(exchange.field)


def test_a_pool_with_no_grains_can_be_stepped():
    exchange, emptied = ploughed()
    exchange.release(emptied)
    plain = ts.ArrayPool(np.zeros((0, 3)), np.zeros((0, 3)))
    for pool in (ts.ArrayExchangePool(), emptied, copy.deepcopy(emptied), plain):
        pool.velocities[~pool.fixed, 2] -= 0.1
        assert all(it.flags.writeable for it in vars(pool).values() if isinstance(it, np.ndarray))


def test_options_read_back_and_make_the_same_exchange():
    exchange = ts.Exchange(ts.Field.flat((9, 9), 0.04, up="y"), **SIZES, sleep={"halo": 0.2}, seed=3)
    sleep = exchange.sleep_options
    assert (sleep["halo"], sleep["wake_upward"], sleep["up_axis"], exchange.options["seed"]) == (0.2, True, "y", 3)
    assert ts.Exchange(exchange.field, sleep=sleep, **exchange.options).save() == exchange.save()


def test_an_export_shows_the_window_as_asked():
    exchange, pool = site()
    move(exchange, pool, 2)
    whole = np.zeros((101, 101))
    exchange.field.export(whole, window="floor")
    hole, filled = (
        exchange.field.export_patch((50, 50, 1, 1), window=way).samples.item() for way in ("hole", "filled")
    )
    assert np.isnan(hole) and whole[50, 50] < -0.1 and filled == 0
    with pytest.raises(ts.InvalidArgumentError, match="window"):
        exchange.field.export(whole, window="open")


def test_mistakes_are_named():
    exchange, pool = site()
    for words, mistake in {
        "smallest_radius": lambda: ts.Exchange(exchange.field),
        "be a Field": lambda: ts.Exchange(None, **SIZES),
        "ExchangePool": lambda: exchange.update(ts.ArrayPool(np.zeros((0, 3)), np.zeros((0, 3))), []),
        "a volume": lambda: exchange.update(pool, [(0, 0, 0)]),
        "halo": lambda: site(sleep={"halo": -1}),
    }.items():
        with pytest.raises(ts.InvalidArgumentError, match=words):
            mistake()
    with pytest.raises(TypeError, match="no option 'halo'"):
        site(halo=0.2)
