"""What is new in an episode, as the C ABI takes it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import ArrayLike, packed, pointer, spread, unrepeated, unsigned, whole
from ._enums import Preset
from ._errors import invalid
from ._help import short_name
from ._materials import Material, material_struct
from ._structs import initialised

if TYPE_CHECKING:
    Materials = Sequence[Material | Preset]
else:
    Materials = short_name("Materials")


def episode_struct(
    shape: tuple[int, int],
    seed: int,
    heights: ArrayLike | None,
    materials: Materials | None,
    material_map: ArrayLike | None,
    keep: list[Any],
) -> Any:
    """The `talus_episode` for a field of `shape`. What it points at goes into `keep`."""
    episode = initialised("talus_episode", lib.talus_episode_init)
    episode.seed = unsigned("seed", seed, 64)
    if heights is not None:
        grid = spread("heights", heights, shape)
        keep.append(pointer("double", packed(unrepeated(grid) if unrepeated(grid).size == 1 else grid)))
        episode.heights, episode.height_count = keep[-1], len(keep[-1])
    if material_map is not None:
        keep.append(pointer("uint8_t", whole("material_map", spread("material_map", material_map, shape), np.uint8)))
        episode.material_map, episode.material_map_count = keep[-1], len(keep[-1])
    if materials is not None:
        if isinstance(materials, str | Material) or not materials:
            raise invalid("materials", repr(materials), "be a list of at least one")
        structs = [material_struct(material) for material in materials]
        keep.append(ffi.new("talus_material[]", [struct[0] for struct in structs]))
        episode.materials, episode.material_count = keep[-1], len(structs)
    return episode
