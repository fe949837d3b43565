"""What a release stored opens, shows what it showed then, and runs on with no mass lost."""

import pickle
import sys

import pytest
import release_pickles
import release_snapshots
from release_records import FIXTURES, assert_as_recorded

import talus_soil as ts

PICKLES = sorted(FIXTURES.glob("format*/*.pickle"))
SNAPSHOTS = sorted(set(FIXTURES.glob("format*/*.json")) - {path.with_suffix(".json") for path in PICKLES})


def name_of(fixture):
    return f"{fixture.parent.name}/{fixture.stem}"


def test_no_fixture_is_missing():
    assert (len(PICKLES), len(SNAPSHOTS)) == (8, 20)


@pytest.mark.parametrize("pickled_again", [False, True])
@pytest.mark.parametrize("fixture", PICKLES, ids=name_of)
def test_a_pickle_shows_what_the_release_recorded(fixture, pickled_again):
    things = pickle.loads(fixture.read_bytes())
    if pickled_again:
        things = pickle.loads(pickle.dumps(things))
    assert_as_recorded(fixture, release_pickles.record(fixture.stem, things))


@pytest.mark.parametrize("saved_again", [False, True])
@pytest.mark.parametrize("fixture", SNAPSHOTS, ids=name_of)
def test_a_snapshot_shows_what_the_release_recorded(fixture, saved_again):
    files = release_snapshots.read(fixture)
    if saved_again:
        files |= {kind: thing.save() for kind, thing in release_snapshots.restore(files).items() if kind != "pool"}
    assert_as_recorded(fixture, release_snapshots.record(files))


def test_a_record_that_has_gained_fields_equals_the_one_that_the_release_pickled():
    totals = pickle.loads((FIXTURES / "format1/python_field.pickle").read_bytes())["field"].totals()
    old, size_in_release = ts.Totals.__new__(ts.Totals), 72
    old.__setstate__(size_in_release.to_bytes(4, sys.byteorder) + totals.__getstate__()[4:size_in_release])
    assert old == totals and (old.flying, old.compacted) == (0, 0)
