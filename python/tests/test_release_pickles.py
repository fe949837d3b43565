"""What release 0.1.0 pickled opens, shows what it showed then, and continues to the same bits."""

import json
import pickle
import sys
from pathlib import Path

import pytest
from release_pickles import record

import talus_soil as ts

FIXTURES = Path(__file__).resolve().parents[2] / "tests/fixtures/format1"


@pytest.mark.parametrize("pickled_again", [False, True])
@pytest.mark.parametrize("name", ["python_field", "python_sleep", "python_values"])
def test_a_pickle_shows_what_the_release_recorded(name, pickled_again):
    things = pickle.loads((FIXTURES / f"{name}.pickle").read_bytes())
    if pickled_again:
        things = pickle.loads(pickle.dumps(things))
    recorded, today = json.loads((FIXTURES / f"{name}.json").read_text()), record(name, things)
    assert {key: today.get(key) for key in recorded} == recorded


def test_a_record_that_has_gained_fields_equals_the_one_that_the_release_pickled():
    totals = pickle.loads((FIXTURES / "python_field.pickle").read_bytes())["field"].totals()
    old, size_in_release = ts.Totals.__new__(ts.Totals), 72
    old.__setstate__(size_in_release.to_bytes(4, sys.byteorder) + totals.__getstate__()[4:size_in_release])
    assert old == totals and (old.flying, old.compacted) == (0, 0)
