"""Kinds of soil."""

import dataclasses
from typing import Any, Self

import numpy as np

from ._abi import lib
from ._arrays import ArrayLike, numbers, pointer, shaped
from ._enums import Preset
from ._errors import invalid
from ._structs import choose, described, fill, initialised


@dataclasses.dataclass(frozen=True, kw_only=True, init=False)
class Material:
    """A kind of soil. Give its density, friction angle and cohesion, or start from `Material.preset`.

    Each value that is left out is estimated from those three, for a field with the given `gravity`. That happens once:
    `dataclasses.replace` changes only what it is told to. `packing` is 0 for soil that has been poured loose, and 1 for
    soil that has been compacted. `Material.from_plate` tells far better how much a soil bears.
    """

    density: float
    """Of the bank, in kg/m³."""
    repose_angle: float
    """The slope of loose soil, in radians."""
    cohesion: float
    """Of the bank, in Pa, for cutting and for walls."""
    friction_angle: float
    """In radians, for cutting and for walls."""
    swell: float
    """How much bank soil grows when it is loosened: 0.25 is a quarter."""
    bekker_n: float
    bekker_kc: float
    """In N/m^(n+1)."""
    bekker_kphi: float
    """In N/m^(n+2)."""
    traction_cohesion: float
    """In Pa."""
    traction_angle: float
    """In radians."""
    shear_modulus: float
    """Janosi's K, in metres."""

    def __init__(
        self,
        *,
        density: float,
        friction_angle: float,
        cohesion: float,
        gravity: float = 9.81,
        packing: float = 0.5,
        repose_angle: float | None = None,
        swell: float | None = None,
        bekker_n: float | None = None,
        bekker_kc: float | None = None,
        bekker_kphi: float | None = None,
        traction_cohesion: float | None = None,
        traction_angle: float | None = None,
        shear_modulus: float | None = None,
    ) -> None:
        known = {"density": density, "friction_angle": friction_angle, "cohesion": cohesion}
        others = {
            "repose_angle": repose_angle,
            "swell": swell,
            "bekker_n": bekker_n,
            "bekker_kc": bekker_kc,
            "bekker_kphi": bekker_kphi,
            "traction_cohesion": traction_cohesion,
            "traction_angle": traction_angle,
            "shear_modulus": shear_modulus,
        }
        if bekker_n is not None and (bekker_kc is None or bekker_kphi is None):
            raise invalid("bekker_n", bekker_n, "come with bekker_kc and bekker_kphi, whose units depend on it")
        if bekker_kphi is not None and packing != 0.5:
            raise invalid("packing", packing, "be left out when Bekker's values are given, since it sets only those")
        values = known | {name: value for name, value in others.items() if value is not None}
        if any(value is None for value in others.values()):
            values = _made(lib.talus_material_from_packing, known | {"gravity": gravity, "packing": packing}) | values
        elif gravity != 9.81:
            raise invalid("gravity", gravity, "be left out when no value is left to estimate, as in a preset")
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @classmethod
    def preset(cls, name: Preset, **changes: float) -> Self:
        """A typical soil, with any of its values changed."""
        struct = initialised("talus_material", lib.talus_material_init, choose("preset", name, "TALUS_PRESET_"))
        return cls(**described(struct, Material) | changes)

    @classmethod
    def from_plate(
        cls,
        *,
        density: float,
        friction_angle: float,
        cohesion: float,
        diameter: ArrayLike,
        force: ArrayLike,
        depth: ArrayLike,
        **changes: float,
    ) -> Self:
        """A soil that bears as a flat, round plate has found it to, with any of its other values changed.

        `diameter`, `force` and `depth` are in metres and newtons. Each is one number, or one for each reading. One
        reading sets how much the soil bears. Several depths also set how that grows with depth, and several plates how
        it changes with width.
        """
        given = {"diameter": diameter, "force": force, "depth": depth}
        columns = {name: numbers(name, value) for name, value in given.items()}
        if len({it.shape for it in columns.values() if it.ndim}) > 1:
            shapes = ", ".join(f"{it.shape} for {name}" for name, it in columns.items())
            raise invalid("the readings' shapes", shapes, "be the same for all three, or one number for them all")
        readings = np.stack(np.broadcast_arrays(*columns.values()), axis=-1, dtype=np.float64).reshape(-1, 3)
        if fitted := [name for name in changes if name.startswith("bekker_")]:
            raise invalid(fitted[0], changes[fitted[0]], "be left out, since the readings set it")
        known = {"density": density, "friction_angle": friction_angle, "cohesion": cohesion}
        return cls(
            **_made(lib.talus_material_from_plate, known, pointer("talus_plate_reading", readings), len(readings))
            | changes
        )


def _made(make: Any, arguments: dict[str, float], *more: Any) -> Any:
    in_order = (float(shaped(name, numbers(name, value), ())) for name, value in arguments.items())
    return described(initialised("talus_material", make, *in_order, *more), Material)


def material_struct(material: Material | Preset) -> Any:
    values = vars(material if isinstance(material, Material) else Material.preset(material))
    return fill(initialised("talus_material", lib.talus_material_init, lib.TALUS_PRESET_DRY_SAND), values)
