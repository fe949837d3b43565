"""A field's options."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

from ._abi import ffi, lib
from ._arrays import ArrayLike
from ._errors import invalid
from ._materials import Material, Preset, material_struct
from ._structs import described, fill, initialised, known, vector

Instructions = Literal["widest", "baseline", "avx2", "avx512"]
_ENUMS = {"order": "TALUS_ORDER_", "instructions": "TALUS_INSTRUCTIONS_", "up": "TALUS_UP_", "model": "TALUS_MODEL_"}
_AUTOMATIC = {"neighbours": 0, "max_iterations": lib.TALUS_AUTOMATIC_ITERATIONS}


class FieldOptions(TypedDict, total=False):
    """The keywords of `Field` and `Field.flat`. Units are SI, and angles are radians."""

    height_step: float
    """Every height is a whole number of these. Default 0.001."""
    origin: ArrayLike
    """Where sample (0, 0) is, along the columns' axis and the rows'. Default (0, 0)."""
    base_height: float
    """The height of flat ground. Default 0."""
    repose_angle: float
    """The slope of the soil. The default, 34°, leaves a `Material` its own. Any other replaces the first material's."""
    max_iterations: int | None
    """The most iterations in a step, or in each of its sub-steps.

    With None, the default, the soil of a field with materials or forces flows in real time, and any other makes 3.
    """
    iterations_per_second: float
    """If above 0, a step runs this many for each second of `dt`, in place of `max_iterations`."""
    cell_buffer: int
    """The cells by which reported areas are padded. Default 4."""
    neighbours: int | None
    """4 makes diamond-shaped piles, and 8 and 16 make rounder ones.

    None, the default, stands for 8 in a field with materials or forces, and for 4 in any other.
    """
    order: Literal["sweep", "shuffled", "multigrid"]
    """The order in which cells are relaxed. Default "sweep". "multigrid" settles wide piles and sites far faster."""
    threads: int
    """The most threads that "multigrid" uses, or 0 for one on each core. It changes speed alone. Default 1."""
    seed: int
    """The same seed gives the same bits. Default 0."""
    instructions: Instructions
    """The widest vector instructions to use. It changes speed alone."""
    up: Literal["z", "y"]
    """The vertical axis. Rows run along y if it is "z", the default, and along z if it is "y"."""
    gravity: float
    """Default 9.81."""
    materials: Sequence[Material | Preset]
    """Every column starts as the first. With none, the soil is cohesionless and does not swell."""
    bank: bool
    """Whether the ground starts undisturbed, so that it holds walls and swells when dug. Default False."""
    model: Literal["static", "dynamic"]
    """With "dynamic" soil flies, loads feel acceleration, and wheels dig in. Default "static"."""
    max_parcels: int
    """The most parcels in flight. Beyond it neighbours merge. Default 8192."""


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
    return fill(struct, {"height": shape[0], "width": shape[1], "cell_size": cell_size, **values}, _ENUMS)


def options_of(struct: Any, materials: Sequence[Material]) -> FieldOptions:
    automatic = {name: None for name, default in _AUTOMATIC.items() if getattr(struct, name) == default}
    options: FieldOptions = described(struct, FieldOptions, _ENUMS) | automatic
    options["origin"], options["materials"] = (struct.origin_x, struct.origin_y), materials[: struct.material_count]
    return options
