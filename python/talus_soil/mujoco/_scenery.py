"""Adds to a model what shows the soil, and what props stand on. MuJoCo cannot add either once it has compiled."""

from collections.abc import Iterable

import mujoco
import numpy as np

from .._errors import invalid
from .._field import Field

TERRAIN, FOOTING, LOADS = "talus_terrain", "talus_footing", "talus_loads"
FOOTING_BIT = 1 << 30
"""The contact type of what stands on the footing. Models use the low bits."""
HIDDEN_GROUP = 3
"""MuJoCo draws the groups below this one by default."""
BASE = 0.1
"""The metres of solid under a heightfield's lowest level."""
LOAD_MESH_SIDE = 128
"""The spare mesh that loads are written over is a torus with this many vertices each way round."""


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

    def add_heightfield(name: str, coarsening: int, **settings: object) -> None:
        cells = np.array([columns - 1, rows - 1]) // coarsening
        half, (ncol, nrow) = cells * coarsening * field.cell_size / 2, cells + 1
        spec.add_hfield(name=name, nrow=nrow, ncol=ncol, size=[*half, span, BASE], userdata=np.zeros(nrow * ncol))
        place, kind = [*(half + field.options["origin"]), lowest], mujoco.mjtGeom.mjGEOM_HFIELD
        holder.add_geom(name=name, type=kind, hfieldname=name, pos=place, contype=0, mass=0, **settings)

    flat, plane = mujoco.mjtBuiltin.mjBUILTIN_FLAT, mujoco.mjtTexture.mjTEXTURE_2D
    spec.add_texture(name=TERRAIN, type=plane, builtin=flat, width=columns, height=rows)
    spec.add_material(name=TERRAIN, specular=0).textures[mujoco.mjtTextureRole.mjTEXROLE_RGB] = TERRAIN
    add_heightfield(TERRAIN, 1, conaffinity=0, group=0, material=TERRAIN, rgba=[1, 1, 1, 1])
    spec.add_mesh(name=LOADS).make_supertorus(LOAD_MESH_SIDE, 0.5, 1, 1)
    if props:
        coarsening = int(np.clip(round(footing_cell / field.cell_size), 1, min(rows, columns) - 1))
        add_heightfield(FOOTING, coarsening, conaffinity=FOOTING_BIT, group=HIDDEN_GROUP)
    for geom in (geom for prop in props.values() for geom in prop.geoms if geom.contype or geom.conaffinity):
        geom.contype |= FOOTING_BIT


def is_supported(model: mujoco.MjModel) -> np.ndarray:
    """For each body, whether `add_terrain` has given it a heightfield to stand on."""
    has_footing = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, FOOTING) >= 0
    return np.asarray(has_footing & (model.body_contype & FOOTING_BIT != 0))
