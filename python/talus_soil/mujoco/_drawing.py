"""Shows terrain, loads and parcels in MuJoCo's renderer and in its passive viewer."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import mujoco
import numpy as np

from .._arrays import Floats
from .._errors import InvalidArgumentError, invalid
from .._field import Field
from .._meshes import SurfaceMesh
from ._colours import Palette, paint
from ._grains import streaks
from ._scenery import LOADS, SPARE_MESH_SIDE, SPARE_MESHES, patch_geoms, write_patch

_SHOWN: WeakKeyDictionary[Any, dict[int, object]] = WeakKeyDictionary()
"""For each context or viewer, what it was last sent of each geom."""


class Canvas(NamedTuple):
    """A scene to add geoms to, and the calls that send an asset to the graphics card by its id."""

    scene: mujoco.MjvScene
    upload_heightfield: Callable[[int], None]
    upload_texture: Callable[[int], None]
    upload_mesh: Callable[[int], None]
    shown: dict[int, object]


def canvas_of(model: mujoco.MjModel, target: Any, context: mujoco.MjrContext | None) -> Canvas:
    if context is not None and not isinstance(target, mujoco.MjvScene):
        raise invalid("context", "given", "come only with an MjvScene, since a Renderer or a viewer has its own")
    if hasattr(target, "user_scn"):
        target.user_scn.ngeom = 0
        return Canvas(
            target.user_scn,
            target.update_hfield,
            target.update_texture,
            target.update_mesh,
            _SHOWN.setdefault(target, {}),
        )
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
        _SHOWN.setdefault(context, {}),
    )


def draw(
    canvas: Canvas, model: mujoco.MjModel, field: Field, palette: Palette, heightfields: Sequence[int] = ()
) -> None:
    """`heightfields` are the model's own geoms that follow the terrain."""
    patches = patch_geoms(model, field)
    if not patches and not heightfields:
        raise InvalidArgumentError("the model has nothing to show the terrain on: call add_terrain before compiling it")
    colours = np.stack(palette).tobytes()
    for geom, patch in patches:
        if canvas.shown.get(geom) != (look := (field.terrain_checksum(patch), colours)):
            write_patch(model, field, geom, patch)
            texture = model.texture(model.mat_texid[model.geom_matid[geom], mujoco.mjtTextureRole.mjTEXROLE_RGB])
            texture.data[:] = paint(field, palette, patch, texture.data.shape[:2])[::-1]
            canvas.upload_heightfield(model.geom_dataid[geom])
            canvas.upload_texture(texture.id)
            canvas.shown[geom] = look
    for geom in heightfields:
        if canvas.shown.get(geom) != (checksum := field.terrain_checksum()):
            _draw_heightfield(canvas, model, field, geom)
            canvas.shown[geom] = checksum
    if patches:
        _draw_meshes(
            canvas, model, [*(body.load_mesh() for body in field.bodies), streaks(field.parcels())], palette.worked
        )


def _draw_heightfield(canvas: Canvas, model: mujoco.MjModel, field: Field, geom: int) -> None:
    asset, data = model.hfield(model.geom_dataid[geom]), mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    # What props stand on is not quite the terrain, and drawing must not change it.
    footing, every = asset.data.copy(), round(2 * asset.size[0] / (asset.data.shape[1] - 1) / field.cell_size)
    field.export(
        asset.data,
        offset=data.geom_xpos[geom, 2],
        scale=asset.size[2],
        lowest=0,
        highest=1,
        no_data=0,
        coarsening=every,
    )
    canvas.upload_heightfield(asset.id)
    if model.geom_contype[geom] or model.geom_conaffinity[geom] or geom in (*model.pair_geom1, *model.pair_geom2):
        asset.data[...] = footing


def _draw_meshes(canvas: Canvas, model: mujoco.MjModel, meshes: list[SurfaceMesh], colours: Floats) -> None:
    """A geom has one colour, so each of the commonest materials gets a spare mesh. The rest share the last of those."""
    kept: list[SurfaceMesh] = []
    for mesh in meshes:
        if all(sum(len(it[part]) for it in (*kept, mesh)) <= (part + 1) * SPARE_MESH_SIDE**2 for part in (0, 1)):
            kept.append(mesh)
        else:
            warnings.warn(f"some soil is not drawn, since all must fit in {SPARE_MESH_SIDE**2} vertices", stacklevel=4)
    vertices, normals = np.concatenate([it.vertices for it in kept]), np.concatenate([it.normals for it in kept])
    starts = np.cumsum([0, *(len(it.vertices) for it in kept)])
    triangles = np.concatenate([it.triangles + start for it, start in zip(kept, starts, strict=False)])
    materials = np.concatenate([it.materials for it in kept])[triangles[:, 0]]
    ranked = np.argsort(-np.bincount(materials, minlength=len(colours)))
    ranks = np.minimum(ranked.argsort(), SPARE_MESHES - 1)[materials]
    for rank in np.unique(ranks):
        spare, faces = model.mesh(f"{LOADS}_{rank}").id, triangles[ranks == rank]
        model.mesh_vert[model.mesh_vertadr[spare] :][: len(vertices)] = vertices
        model.mesh_normal[model.mesh_normaladr[spare] :][: len(normals)] = normals
        for indices in model.mesh_face, model.mesh_facenormal:
            # The viewer keeps its own copy of the count, so the spare triangles are collapsed as well as left out.
            indices[model.mesh_faceadr[spare] :][: model.mesh_facenum[spare]] = 0
            indices[model.mesh_faceadr[spare] :][: len(faces)] = faces
        whole, model.mesh_facenum[spare] = model.mesh_facenum[spare], len(faces)
        try:
            canvas.upload_mesh(spare)
        finally:
            model.mesh_facenum[spare] = whole
        _add_mesh(canvas.scene, spare, colours[ranked[rank]])


def _add_mesh(scene: mujoco.MjvScene, mesh: int, colour: Floats) -> None:
    if scene.ngeom == scene.maxgeom:
        return
    geom, rgba = scene.geoms[scene.ngeom], np.array([*colour, 1], np.float32)
    mujoco.mjv_initGeom(geom, mujoco.mjtGeom.mjGEOM_MESH, np.ones(3), np.zeros(3), np.eye(3).ravel(), rgba)
    # That leaves these as the memory was. A depth image is a segmented one, which skips a geom with no number.
    geom.segid, geom.objid, geom.objtype = scene.ngeom, -1, mujoco.mjtObj.mjOBJ_UNKNOWN
    # The renderer numbers each mesh and then its convex hull.
    geom.category, geom.specular, geom.dataid = mujoco.mjtCatBit.mjCAT_DYNAMIC, 0, 2 * mesh
    scene.ngeom += 1
