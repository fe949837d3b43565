"""Kinds of soil."""

import dataclasses
from typing import Any, Literal, Self

from ._abi import lib
from ._structs import choose, described, fill, initialised

Preset = Literal["dry_sand", "gravel", "loam", "stiff_clay", "lunar_regolith"]


@dataclasses.dataclass(frozen=True, kw_only=True)
class Material:
    """A kind of soil. Start from `Material.preset`, and change what differs."""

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

    @classmethod
    def preset(cls, name: Preset, **changes: float) -> Self:
        """A typical soil, with any of its values changed."""
        struct = initialised("talus_material", lib.talus_material_init, choose("preset", name, "TALUS_PRESET_"))
        return cls(**described(struct, Material) | changes)


def material_struct(material: Material | Preset) -> Any:
    values = dataclasses.asdict(material if isinstance(material, Material) else Material.preset(material))
    return fill(initialised("talus_material", lib.talus_material_init, lib.TALUS_PRESET_DRY_SAND), values)
