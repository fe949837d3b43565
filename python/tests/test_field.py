import dataclasses
import math
import signal
import threading

import numpy as np
import pytest

import talus_soil as ts


def test_settling_keeps_the_volume_and_reaches_the_repose_angle(spike):
    field = ts.Field(spike, cell_size=1.0, repose_angle=0.35, height_step=0.01)
    report = field.settle()
    assert report.equilibrium is True and report.iterations > 1
    assert field.totals().steps == 2000 and field.heights.sum() == pytest.approx(20)
    assert np.abs(np.diff(field.heights)).max() == pytest.approx(math.tan(0.35), abs=0.02)
    assert field.heights[report.relax_area.slices].sum() == pytest.approx(20)


def test_options_come_back_and_make_the_same_field():
    given = {"order": "shuffled", "up": "y", "seed": 2**63, "origin": (1, 2), "bank": True, "instructions": "baseline"}
    field = ts.Field.flat((2, 3), 0.5, materials=["loam"], **given)
    assert field.shape == (2, 3) and given.items() <= field.options.items()
    assert ts.Field.flat(field.shape, field.cell_size, **field.options).save() == field.save()


@pytest.mark.parametrize(
    "bad", [{"order": "fast"}, {"neighbours": 5}, {"seed": -1}, {"repose_angle": 34}, {"gravity": "9"}, {"bank": 2}]
)
def test_a_bad_option_is_named(bad):
    with pytest.raises(ts.InvalidArgumentError, match=next(iter(bad))):
        ts.Field([[0]], 1.0, **bad)


def test_an_unknown_option_lists_the_real_ones():
    with pytest.raises(TypeError, match="'neighbors'.*neighbours"):
        ts.Field([[0]], 1.0, neighbors=8)


def test_progress_cancels_raises_and_cannot_re_enter(spike):
    field = ts.Field(spike, 0.002)
    with pytest.raises(ts.CancelledError):
        field.settle(lambda iterations, _: np.bool_(iterations < 2))
    with pytest.raises(ZeroDivisionError):
        field.settle(lambda *_: 1 / 0)
    with pytest.raises(ts.BusyError):
        field.settle(lambda *_: field.step())
    assert field.settle().equilibrium and field.totals().steps == 20_000
    with pytest.raises(ZeroDivisionError):
        field.settle(lambda *_: 1 / 0)


def test_multigrid_reports_a_share_and_resumes_on_other_threads():
    heights = np.random.default_rng(1).normal(size=(25, 25)).repeat(20, 0).repeat(20, 1)
    whole, broken = (ts.Field(heights, 0.05, order="multigrid", threads=threads) for threads in (1, 0))
    reports = []
    assert whole.settle(on_progress=reports.append).equilibrium
    shares = [report.share for report in reports]
    assert shares == sorted(shares) and 0 < shares[-2] < shares[-1] == 1 and reports[-1].active_cells == 0
    with pytest.raises(ts.CancelledError):
        broken.settle(on_progress=lambda now: now.share < 0.4)
    broken = ts.Field.restore(broken.save())
    broken.set_threads(3)
    assert (broken.options["order"], broken.options["threads"]) == ("multigrid", 3)
    broken.settle()
    assert np.array_equal(broken.heights, whole.heights)
    with pytest.raises(ValueError, match="threads"):
        broken.set_threads(-1)


def test_a_signal_interrupts_settling():
    # A shell has its background jobs ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    field = ts.Field.flat((2001, 2001), 0.01)
    field.write_heights(50.0, (900, 900, 200, 200))
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        field.settle()
    assert not field.step().equilibrium


def test_a_call_that_waits_for_the_field_lets_other_threads_run(spike):
    # Were the GIL held by the waiting step, the callback could never return.
    field, stepped = ts.Field(spike, 0.2), threading.Event()
    waiter = threading.Thread(target=lambda: (field.step(), stepped.set()))

    def progress(*_):
        if waiter.ident is None:
            waiter.start()
            assert not stepped.wait(0.05)

    field.settle(progress)
    waiter.join()
    assert stepped.is_set()


def test_reset_returns_to_the_mark(field):
    field.write_heights(0.25, (0, 0, 1, 1))
    field.mark_start()
    marked = field.heights
    field.settle()
    field.reset(seed=3, repose_angle=0.5)
    np.testing.assert_array_equal(field.heights, marked)
    assert (field.options["seed"], field.materials[0].repose_angle) == (3, 0.5)


def test_bank_stands_until_disturbed_and_keeps_its_mass():
    loam = ts.Material.preset("loam", density=1800)
    assert loam == dataclasses.replace(ts.Material.preset("loam"), density=1800)
    field = ts.Field.flat((8, 80), 0.2, materials=["gravel", loam], bank=True)
    field.write_heights(5.0, (0, 0, 40, 8), survey=True)
    field.write_materials(1)
    field.write_bedrock(-1.0)
    field.settle()
    strata, before = field.strata(39, 0), field.totals()
    assert (strata.height, strata.floor, strata.bedrock, strata.bank_material) == (5, 5, -1, 1)
    field.disturb()
    field.settle()
    assert field.totals().mass == before.mass and field.totals().steps > before.steps
    assert field.materials[1] == loam


def test_queries_see_a_slope():
    field = ts.Field(np.tile(0.5 * np.arange(11), (7, 1)), 1.0)
    heights, normals = field.sample([[2.5, 1, 0], [-1, 0, 0]])
    np.testing.assert_allclose(heights, [1.25, np.nan])
    np.testing.assert_allclose(normals[0], np.array([-1, 0, 2]) / math.sqrt(5))
    assert field.sample([4, 1, 0])[0] == 2 and field.sample([])[0].shape == (0,)
    np.testing.assert_allclose(field.height_patch([4, 3, 2], shape=(2, 3), spacing=1), [[-0.5, 0, 0.5]] * 2)
    np.testing.assert_allclose(field.cast_rays([4, 3, 5], [[0, 0, -1], [0, 0, 1]])[0], [3, np.inf])
    assert field.cast_rays([4, 3, 5], [0, 0, -1], reach=1)[0] == np.inf


def test_export_keeps_a_hosts_heightfield_in_step(field):
    host, layout = np.zeros(field.shape, np.float32), {"offset": -1, "scale": 2, "lowest": 0, "highest": 1}
    field.export(host, **layout)
    field.take_changes()
    field.write_heights([[0.5, 3.0]], (70, 5, 2, 1))
    result = field.export(host, field.take_changes(), **layout)
    np.testing.assert_allclose(host, np.clip((field.heights + 1) / 2, 0, 1))
    assert (result.clamped, result.highest) == (1, 3) and host[result.written[0].slices].max() == 1
    assert field.take_changes() == []


def test_soil_slides_off_a_layer(field):
    field.set_layers(3, 4, [ts.Layer(bottom=0.5, top=1.0, soil=0.25)])
    assert field.layers(3, 4) == [ts.Layer(0.5, 1.0, 0.25)]
    assert field.check_pair((3, 4), (4, 4)) == 0 and field.move_pair((3, 4), (4, 4), layer=0) == 40
    assert field.heights[4, 4] == 0.25


def test_materials_are_read_back():
    field = ts.Field.flat((3, 4), 1.0, materials=["loam", "gravel", "dry_sand"], bank=True)
    written = np.arange(12).reshape(3, 4) % 2
    field.write_materials(written)
    field.pour([2, 1, 1], 0.1, 2)
    np.testing.assert_array_equal(field.read_materials()[0], written)
    bank, surface = field.read_materials((1, 1, 3, 1))
    assert bank.tolist() == [[1, 0, 1]] and surface.tolist() == [[1, 2, 1]]
    with pytest.raises(ts.InvalidArgumentError, match="within the grid"):
        field.read_materials((3, 0, 2, 1))


def test_the_phases_are_timed_only_when_asked(spike):
    field = ts.Field(spike, cell_size=1.0)
    field.step(0.01)
    assert field.phase_times().avalanches == 0
    field.time_phases()
    field.settle()
    assert field.phase_times().avalanches > 0 and field.phase_times().forces == 0
