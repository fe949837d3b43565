"""The package keeps up with the C ABI."""

import inspect
import re
from pathlib import Path

import pytest

import talus_soil as ts
from talus_soil._abi import ffi, lib
from talus_soil._structs import Record


def test_every_c_function_is_wrapped():
    source = "".join(path.read_text("utf-8") for path in Path(ts.__file__).parent.rglob("*.py"))
    # `talus_field_settle_watched`, `talus_coupling_step` and `talus_material_from_packing` do all that these do.
    wrapped = {"talus_field_settle", "talus_mechanism_solve", "talus_material_derive"}
    wrapped |= set(re.findall(r"lib\.(talus_\w+)", source))
    assert wrapped == {name for name in dir(lib) if name.startswith("talus_")}


@pytest.mark.parametrize(
    ("kind", "c_type", "spelt_otherwise"),
    [
        *((record, record._c_type, "") for record in Record.__subclasses__()),
        (ts.FieldOptions, "talus_field_options", "width height cell_size origin origin_x origin_y material_count"),
        (ts.BodyOptions, "talus_body_options", ""),
        (ts.ForceOptions, "talus_force_options", ""),
        (ts.SleepOptions, "talus_sleep_options", "has_keep_above_z"),
        (ts.ExchangeOptions, "talus_exchange_options", ""),
        (ts.Material, "talus_material", ""),
    ],
)
def test_every_c_field_is_offered(kind, c_type, spelt_otherwise):
    in_c = {name for name, _ in ffi.typeof(c_type).fields} - {"struct_size", "reserved"}
    assert in_c ^ set(inspect.get_annotations(kind)) == set(spelt_otherwise.split())
