"""Shows terrain, loads and parcels in MuJoCo's renderer and in its passive viewer."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import mujoco
import numpy as np

from .._errors import InvalidArgumentError, invalid
from .._field import Field
from ._heightfields import Heightfield
from ._scenery import LOAD_MESH_SIDE, LOADS, TERRAIN

Colour = tuple[float, float, float]
CLODS, SCATTER = 3, 1.5
"""A parcel is drawn as this many balls, up to this many radii from it, since parcels leave an edge in neat rows."""
_SCATTERS = np.random.default_rng(0).uniform(-SCATTER, SCATTER, (251, CLODS, 3))
_UNTURNED = np.eye(3).ravel()


class Canvas(NamedTuple):
    """A scene to add geoms to, and the calls that send an asset to the graphics card by its id."""

    scene: mujoco.MjvScene
    upload_heightfield: Callable[[int], None]
    upload_texture: Callable[[int], None]
    upload_mesh: Callable[[int], None]


def canvas_of(model: mujoco.MjModel, target: Any, context: mujoco.MjrContext | None) -> Canvas:
    if context is not None and not isinstance(target, mujoco.MjvScene):
        raise invalid("context", "given", "come only with an MjvScene, since a Renderer or a viewer has its own")
    if hasattr(target, "user_scn"):
        target.user_scn.ngeom = 0
        return Canvas(target.user_scn, target.update_hfield, target.update_texture, target.update_mesh)
    # A Renderer has no public way to upload.
    if getattr(target, "_mjr_context", None) is not None:
        if target._gl_context:
            target._gl_context.make_current()
        target, context = target.scene, target._mjr_context
    if not isinstance(target, mujoco.MjvScene) or context is None:
        must = "be an open Renderer, a passive viewer, or an MjvScene that comes with its MjrContext"
        raise invalid("the target", repr(target), must)
    return Canvas(
        target,
        lambda asset: mujoco.mjr_uploadHField(model, context, asset),
        lambda asset: mujoco.mjr_uploadTexture(model, context, asset),
        lambda asset: mujoco.mjr_uploadMesh(model, context, asset),
    )


def draw_terrain(
    canvas: Canvas, model: mujoco.MjModel, field: Field, heightfields: list[Heightfield], ground: Colour, soil: Colour
) -> None:
    if not heightfields:
        raise InvalidArgumentError("the model has nothing to show the terrain on: call add_terrain before compiling it")
    for heightfield in heightfields:
        # What props stand on is not quite the terrain, and drawing must not change it.
        footing = model.hfield(heightfield.id).data.copy() if heightfield.collides else None
        heightfield.copy(field)
        canvas.upload_heightfield(heightfield.id)
        if footing is not None:
            model.hfield(heightfield.id).data[...] = footing
    if (texture := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_TEXTURE, TERRAIN)) >= 0:
        is_disturbed = field.terrain_mesh().disturbed.reshape(field.shape)
        model.texture(texture).data[:] = 255 * np.where(is_disturbed[::-1, :, None], soil, ground)
        canvas.upload_texture(texture)


def draw_loads(canvas: Canvas, model: mujoco.MjModel, field: Field, colour: Colour) -> None:
    if (spare := mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_MESH, LOADS)) < 0:
        return
    points = faces = 0
    for load in (body.load_mesh() for body in field.bodies):
        if max(points + len(load.vertices), (faces + len(load.triangles)) / 2) > LOAD_MESH_SIDE**2:
            warnings.warn(f"a load is not drawn, since all must fit in {LOAD_MESH_SIDE**2} vertices", stacklevel=3)
            continue
        model.mesh_vert[model.mesh_vertadr[spare] + points :][: len(load.vertices)] = load.vertices
        model.mesh_normal[model.mesh_normaladr[spare] + points :][: len(load.normals)] = load.normals
        for indices in model.mesh_face, model.mesh_facenormal:
            indices[model.mesh_faceadr[spare] + faces :][: len(load.triangles)] = load.triangles + points
        points, faces = points + len(load.vertices), faces + len(load.triangles)
    if faces and (geom := _add_geom(canvas.scene, mujoco.mjtGeom.mjGEOM_MESH, 1.0, np.zeros(3), colour)):
        # The viewer keeps its own copy of the count, so the spare triangles are collapsed rather than left out.
        model.mesh_face[model.mesh_faceadr[spare] :][faces : model.mesh_facenum[spare]] = 0
        canvas.upload_mesh(spare)
        # The renderer numbers each mesh and then its convex hull.
        geom.dataid = 2 * spare


def draw_parcels(canvas: Canvas, field: Field, colour: Colour) -> None:
    """The largest come first, since a scene has only so much room."""
    parcels, scene = field.parcels(), canvas.scene
    for parcel in parcels[np.argsort(-parcels["radius"])[: (scene.maxgeom - scene.ngeom) // CLODS]]:
        for place in parcel["position"] + parcel["radius"] * _SCATTERS[parcel["id"] % len(_SCATTERS)]:
            _add_geom(scene, mujoco.mjtGeom.mjGEOM_SPHERE, parcel["radius"] / CLODS ** (1 / 3), place, colour)


def _add_geom(scene: mujoco.MjvScene, kind: mujoco.mjtGeom, size: float, place: np.ndarray, colour: Colour) -> Any:
    """None if the scene is full."""
    if scene.ngeom == scene.maxgeom:
        return None
    geom = scene.geoms[scene.ngeom]
    mujoco.mjv_initGeom(geom, kind, np.full(3, size), place, _UNTURNED, np.array([*colour, 1], np.float32))
    # That leaves these as the memory was. A depth image is a segmented one, which skips a geom with no number.
    geom.segid, geom.objid, geom.objtype = scene.ngeom, -1, mujoco.mjtObj.mjOBJ_UNKNOWN
    geom.category, geom.specular = mujoco.mjtCatBit.mjCAT_DYNAMIC, 0
    scene.ngeom += 1
    return geom
