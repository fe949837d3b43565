"""The dynamic model's calls."""

import pickle

import numpy as np
import pytest

import talus_soil as ts


def dynamic(**options):
    return ts.Field.flat((41, 101), 0.05, model="dynamic", **options)


@pytest.mark.parametrize(("up", "axes"), [("z", [0, 1, 2]), ("y", [0, 2, 1])])
def test_a_parcel_tells_where_it_is_and_what_it_holds(up, axes):
    field = dynamic(up=up, materials=["dry_sand", "gravel"])
    assert field.pour(np.take([0.5, 1, 3], axes), 0.001, 1, velocity=np.take([3, -1, 0], axes)) == 400
    assert not field.step(0.5).equilibrium and field.totals().flying == 400
    parcels = field.parcels()
    assert parcels.dtype.names == ("id", "position", "velocity", "volume", "radius", "material")
    assert parcels["position"][:, axes] == pytest.approx(np.array([[2, 0.5, 3 - 9.81 / 8]]))
    assert parcels["velocity"][:, axes] == pytest.approx(np.array([[3, -1, -9.81 / 2]]))
    assert parcels[["id", "material", "volume", "radius"]][0].item() == pytest.approx((1, 1, 0.001, 0.062035))
    assert field.settle().equilibrium and field.parcels()["position"].shape == (0, 3)


def test_the_static_model_drops_soil_straight_down(field):
    field.pour([0, 0, 3], 0.001, velocity=[3, 0, 0])
    assert len(field.parcels()) == 0 and field.heights[30, 40] > 0


def test_parcels_beyond_the_cap_merge_and_lose_nothing():
    field = dynamic(max_parcels=5)
    poured = sum(field.pour([0.1 * place, 1, 2], 1e-4) for place in range(40))
    assert 0 < len(field.parcels()) <= field.options["max_parcels"] == 5
    assert field.totals().flying == poured and field.parcels()["volume"].sum() == pytest.approx(0.004)


def test_compaction_is_read_as_heights_are():
    field = dynamic()
    plate = field.add_body(ts.Box([0.2, 0.2, 0.2]), [3, 1, 0.2])
    for step in range(40):
        plate.set_pose([3, 1, 0.2 - 0.001 * step])
        field.step(0.01)
    whole, rect, out = field.compaction, ts.Rect(50, 18, 12, 5), np.zeros((12, 5), np.float32).T
    assert whole[20, 60] > 0 and whole[20, 20] == 0
    assert whole.sum() == pytest.approx(0.001 * field.totals().compacted)
    assert field.read_compaction(rect, out=out) is out and out == pytest.approx(whole[rect.slices])


def test_a_pickle_in_mid_air_continues_bit_for_bit():
    field = dynamic()
    field.pour([1, 1, 1], 0.01, velocity=[2, 0, 1])
    field.step(0.1)
    copy = pickle.loads(pickle.dumps(field))
    assert copy.options["model"] == "dynamic" and copy.parcels().tolist() != []
    for _ in range(10):
        assert copy.step(0.1) == field.step(0.1) and np.array_equal(copy.parcels(), field.parcels())
    assert copy.save() == field.save()


def test_a_batch_may_mix_the_models_and_then_needs_a_time_step(field):
    batch = ts.Batch([field, dynamic()])
    batch.fields[1].pour([1, 1, 3], 0.001, velocity=[1, 0, 0])
    with pytest.raises(ts.InvalidArgumentError, match="dt"):
        batch.step()
    assert batch.step(0.25)["equilibrium"].tolist() == [1, 0]
    assert batch.fields[1].parcels()["position"][0, 0] == pytest.approx(1.25)


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("velocity", lambda: dynamic().pour([1, 1, 1], 0.001, velocity=[0, np.nan, 0])),
        ("velocity", lambda: dynamic().pour([1, 1, 1], 0.001, velocity=[1, 0])),
        ("dt", lambda: dynamic().step()),
        ("max_parcels", lambda: dynamic(max_parcels=0)),
        ("model", lambda: ts.Field.flat((4, 4), 0.1, model="fluid")),
        ("rect", lambda: dynamic().read_compaction((100, 0, 2, 1))),
    ],
)
def test_a_refusal_names_the_argument(name, call):
    with pytest.raises(ts.InvalidArgumentError, match=name):
        call()
