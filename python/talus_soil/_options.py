"""A field's keywords into its C options, and back."""

from collections.abc import Sequence
from typing import Any

from ._abi import ffi, lib
from ._errors import invalid
from ._keywords import FieldOptions
from ._materials import Material, material_struct
from ._structs import described, fill, initialised, known, vector

_AUTOMATIC = {"neighbours": 0, "max_iterations": lib.TALUS_AUTOMATIC_ITERATIONS}


def options_struct(shape: tuple[int, ...], cell_size: float, options: FieldOptions, keep: list[Any]) -> Any:
    """The `talus_field_options`. What it points at goes into `keep`."""
    values = known(options, FieldOptions)
    values |= {name: default for name, default in _AUTOMATIC.items() if values.get(name) is None}
    if "origin" in values:
        values["origin_x"], values["origin_y"] = vector("origin", values.pop("origin"), 2)
    listed = values.pop("materials", ())
    if isinstance(listed, str | Material):
        raise invalid("materials", repr(listed), "be a list, even of one")
    listed = list(listed)
    materials = ffi.new("talus_material[]", [material_struct(material)[0] for material in listed])
    keep.append(materials)
    if "repose_angle" in values and listed and isinstance(listed[0], str):
        # The library takes 34° as not given. Beside a preset's name it cannot have come from `Field.options`.
        fill(materials[0], {"repose_angle": values["repose_angle"]})
    struct = initialised("talus_field_options", lib.talus_field_options_init)
    struct.materials, struct.material_count = materials, len(materials)
    return fill(struct, {"height": shape[0], "width": shape[1], "cell_size": cell_size, **values})


def options_of(struct: Any, materials: Sequence[Material]) -> FieldOptions:
    automatic = {name: None for name, default in _AUTOMATIC.items() if getattr(struct, name) == default}
    options: FieldOptions = described(struct, FieldOptions) | automatic
    options["origin"], options["materials"] = (struct.origin_x, struct.origin_y), materials[: struct.material_count]
    return options
