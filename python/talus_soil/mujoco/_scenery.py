"""Adds to a model what shows the soil, and what props stand on. MuJoCo cannot add either once it has compiled."""

import math
from collections.abc import Iterable, Iterator
from itertools import product

import mujoco
import numpy as np

from .._errors import invalid
from .._field import Field
from .._structs import Rect
from ._colours import Palette

TERRAIN, FOOTING, LOADS = "talus_terrain", "talus_footing", "talus_loads"
FOOTING_BIT = 1 << 30
"""The contact type of what stands on the footing. Models use the low bits."""
HIDDEN_GROUP = 3
"""MuJoCo draws the groups below this one by default."""
BASE = 0.1
"""The metres of solid under a heightfield's lowest level."""
SPARE_MESH_SIDE, SPARE_MESHES = 160, 3
"""Loads and parcels are written over spare meshes, one for each material up to that many. Each is a torus with this
many vertices each way round."""
LEAST_PATCH, MOST_PATCHES = 96, 12
"""The terrain is drawn in patches, so that only those that change are sent again: their cells and number a side."""
FINEST_TEXEL, MOST_TEXELS = 0.005, 3000
"""In metres, and along the whole terrain."""


def patches(field: Field) -> Iterator[tuple[str, Rect]]:
    """The name and the samples of each. Neighbours share an edge."""
    rows, columns = field.shape
    side = max(LEAST_PATCH, math.ceil((max(rows, columns) - 1) / MOST_PATCHES))
    for y, x in product(range(0, rows - 1, side), range(0, columns - 1, side)):
        yield f"{TERRAIN}_{x}_{y}", Rect(x, y, min(side + 1, columns - x), min(side + 1, rows - y))


def add_terrain(
    spec: mujoco.MjSpec, field: Field, *, supports: Iterable[str] = (), room: float = 2.0, footing_cell: float = 0.2
) -> None:
    """Adds what `Coupling.draw` needs to show the field's terrain and loads. Call it before `spec.compile()`.

    The bodies named in `supports` get a heightfield to stand on, which follows the soil. Its cells are about
    `footing_cell` metres wide, since MuJoCo keeps few contacts with a fine one. There is `room` to dig that many metres
    under the lowest ground, and to pile as much over the highest.
    """
    for name, value in ("room", room), ("footing_cell", footing_cell):
        if not 0 < value < np.inf:
            raise invalid(name, value, "be above 0")
    props = {name: spec.body(name) for name in ([supports] if isinstance(supports, str) else supports)}
    if footing_cell != 0.2 and not props:
        raise invalid("footing_cell", footing_cell, "come with supports, the bodies that stand on the footing")
    for name, prop in props.items():
        if prop is None or not any(geom.contype or geom.conaffinity for geom in prop.geoms):
            raise invalid("an item of supports", repr(name), "name a body with a geom that can collide")
    heights, (rows, columns) = field.heights, field.shape
    lowest, span = np.nanmin(heights) - room, np.nanmax(heights) - np.nanmin(heights) + 2 * room
    # In a body of their own, which comes last, the geoms leave the model's ids as they were.
    holder = spec.worldbody.add_body(name=TERRAIN)

    # A URDF has this set, and it would drop all that is only there to be seen.
    spec.compiler.discardvisual = False

    def add_heightfield(
        name: str, first: tuple[int, int], cells: np.ndarray, spacing: float, **settings: object
    ) -> None:
        half, (ncol, nrow) = cells * spacing / 2, cells + 1
        spec.add_hfield(name=name, nrow=nrow, ncol=ncol, size=[*half, span, BASE], userdata=np.zeros(nrow * ncol))
        place = [*(half + field.options["origin"] + np.multiply(first, field.cell_size)), lowest]
        holder.add_geom(
            name=name, type=mujoco.mjtGeom.mjGEOM_HFIELD, hfieldname=name, pos=place, contype=0, mass=0, **settings
        )

    flat, plane, colour = (
        mujoco.mjtBuiltin.mjBUILTIN_FLAT,
        mujoco.mjtTexture.mjTEXTURE_2D,
        Palette.of(field).untouched[0],
    )
    texels = max(1, min(round(field.cell_size / FINEST_TEXEL), MOST_TEXELS // max(rows, columns)))
    for name, patch in patches(field):
        cells = np.array(patch[2:]) - 1
        spec.add_texture(
            name=name, type=plane, builtin=flat, rgb1=colour, width=texels * cells[0], height=texels * cells[1]
        )
        spec.add_material(name=name, specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = name
        add_heightfield(
            name, patch[:2], cells, field.cell_size, conaffinity=0, group=0, material=name, rgba=[1, 1, 1, 1]
        )
    for index in range(min(len(field.materials), SPARE_MESHES)):
        spec.add_mesh(name=f"{LOADS}_{index}").make_supertorus(SPARE_MESH_SIDE, 0.5, 1, 1)
    if props:
        every = int(np.clip(round(footing_cell / field.cell_size), 1, min(rows, columns) - 1))
        cells = np.array([columns - 1, rows - 1]) // every
        add_heightfield(FOOTING, (0, 0), cells, every * field.cell_size, conaffinity=FOOTING_BIT, group=HIDDEN_GROUP)
    for geom in (geom for prop in props.values() for geom in prop.geoms if geom.contype or geom.conaffinity):
        geom.contype |= FOOTING_BIT


def patch_geoms(model: mujoco.MjModel, field: Field) -> list[tuple[int, Rect]]:
    """The geom that shows each patch, or none if the model lacks `add_terrain`."""
    if mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, f"{TERRAIN}_0_0") < 0:
        return []
    found = [(mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, name), patch) for name, patch in patches(field)]
    if any(geom < 0 or model.hfield(model.geom_dataid[geom]).data.shape != patch[:1:-1] for geom, patch in found):
        raise invalid("the field", "not the size of the model's terrain", "be like the one that add_terrain was given")
    return found


def write_patch(model: mujoco.MjModel, field: Field, geom: int, patch: Rect) -> None:
    asset = model.hfield(model.geom_dataid[geom])
    shares = (field.read_heights(patch) - model.geom_pos[geom, 2]) / asset.size[2]
    asset.data[...] = np.nan_to_num(shares).clip(0, 1)


def write_patches(model: mujoco.MjModel, field: Field) -> None:
    for geom, patch in patch_geoms(model, field):
        write_patch(model, field, geom, patch)
