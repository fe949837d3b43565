"""A record holds what a release showed of a fixture, by name. The release ran this same code to write it."""

import dataclasses
import inspect
import json
import zlib
from pathlib import Path

import numpy as np

import talus_soil as ts

FIXTURES = Path(__file__).resolve().parents[2] / "tests/fixtures"
# The ends of names: the bits of further steps, which may change, and an option that only chose between such bits.
UNCHECKED = ("continued", "pairwise_mixing")
# Release 0.2.0 named a stale loose material for some columns that have no loose soil. Each of its checksums here leads
# to that of its own strata with the bank's material in that place.
WITHOUT_STALE_MATERIALS = {"1687ee15": "854b3def", "9893cf62": "41c34f23"}


def checksum(*arrays):
    """All NaNs are alike in it, as are both zeros."""
    values = np.concatenate([np.ravel(array) for array in arrays]).astype("<f8") + 0.0
    return f"{zlib.crc32(np.where(np.isnan(values), ~np.uint64(0), values.view('<u8')).tobytes()):08x}"


def flatten(name, value):
    """Each public value inside `value` under a name of its own, so that a later release may add others."""
    kind = type(value)
    if isinstance(value, type) or inspect.isfunction(value):
        yield name, value.__name__
    elif isinstance(value, Exception):
        yield name, [kind.__name__, *value.args]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(f"{name}.{key}", item)
    elif isinstance(value, np.ndarray) and value.dtype.names:
        yield from flatten(name, {key: value[key] for key in value.dtype.names if key != "struct_size"})
    elif kind.__module__ == ts.__name__ and not isinstance(value, int):
        is_data = dataclasses.is_dataclass(value)
        keys = [field.name for field in dataclasses.fields(value)] if is_data else inspect.get_annotations(kind)
        yield from flatten(f"{name}.{kind.__name__}", {key: getattr(value, key) for key in keys})
    elif isinstance(value, list) and not all(isinstance(item, int | float | list) for item in value):
        yield from flatten(name, dict(enumerate(value)))
    else:
        # As text, since JSON has no infinity.
        yield name, str(np.asarray(value).tolist())


def flat_record(parts):
    return dict(pair for part, value in parts.items() for pair in flatten(part, value))


def assert_as_recorded(fixture, today):
    record = json.loads(fixture.with_suffix(".json").read_text())
    promised = {key: value for key, value in record.items() if not key.endswith(UNCHECKED)}
    promised |= {key: WITHOUT_STALE_MATERIALS.get(it, it) for key, it in promised.items() if key.endswith("strata")}
    # A load's torque is not stored but worked out from the load, so it may round otherwise.
    for key in [key for key in promised if key.endswith(("load.Wrench.torque", "total.Wrench.torque"))]:
        np.testing.assert_allclose(json.loads(today[key]), json.loads(promised.pop(key)), rtol=1e-14, atol=1e-12)
    assert promised and {key: today.get(key) for key in promised} == promised
