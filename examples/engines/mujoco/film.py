"""Records the scene as an animated GIF."""

from pathlib import Path

import machines
import mujoco
import numpy as np
from mujoco.osmesa import GLContext
from PIL import Image

import talus_soil as ts

SIZE, MILLISECONDS = (720, 430), 70
TURF, SOIL = np.array([0.56, 0.66, 0.4]), np.array([0.56, 0.41, 0.27])


class Film:
    def __init__(self, model: mujoco.MjModel, path: Path) -> None:
        self.model, self.path = model, path
        self.frames: list[Image.Image] = []
        self.gl = GLContext(*SIZE)
        self.gl.make_current()
        self.context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.scene, self.camera = mujoco.MjvScene(model, maxgeom=5000), mujoco.MjvCamera()
        self.camera.lookat, self.camera.distance = (1.35, 1.5, 1.0), 12.9
        self.camera.azimuth, self.camera.elevation = 128, -30

    def _show_terrain(self, field: ts.Field) -> None:
        view, texture = self.model.hfield("view"), self.model.texture("soil")
        field.export(view.data, offset=machines.LOWEST, scale=machines.RANGE, lowest=0, highest=1)
        mujoco.mjr_uploadHField(self.model, self.context, view.id)
        is_disturbed = field.terrain_mesh().disturbed.reshape(field.shape)
        texture.data[:] = 255 * np.where(is_disturbed[::-1, :, None], SOIL, TURF)
        mujoco.mjr_uploadTexture(self.model, self.context, texture.id)

    def _show_load(self, name: str, load: ts.SurfaceMesh) -> None:
        """Writes a load over one of the model's spare meshes, since MuJoCo cannot add a mesh to a compiled model."""
        model, spare = self.model, self.model.mesh(name).id
        if len(load.triangles) == 0:
            return
        if max(len(load.vertices), len(load.triangles) / 2) > machines.LOAD_MESH_SIDE**2:
            raise RuntimeError("a load has outgrown its mesh in the model: raise LOAD_MESH_SIDE")
        model.mesh_vert[model.mesh_vertadr[spare] :][: len(load.vertices)] = load.vertices
        model.mesh_normal[model.mesh_normaladr[spare] :][: len(load.normals)] = load.normals
        for faces in model.mesh_face, model.mesh_facenormal:
            faces[model.mesh_faceadr[spare] :][: len(load.triangles)] = load.triangles
        model.mesh_facenum[spare] = len(load.triangles)
        mujoco.mjr_uploadMesh(model, self.context, spare)
        geom, colour = self.scene.geoms[self.scene.ngeom], np.append(SOIL, 1).astype(np.float32)
        mujoco.mjv_initGeom(geom, mujoco.mjtGeom.mjGEOM_MESH, np.ones(3), np.zeros(3), np.eye(3).ravel(), colour)
        # The renderer numbers each mesh and then its convex hull.
        geom.dataid, geom.specular = 2 * spare, 0
        self.scene.ngeom += 1

    def _show_parcels(self, field: ts.Field) -> None:
        colour, unturned = np.append(SOIL, 1).astype(np.float32), np.eye(3).ravel()
        for parcel in field.parcels()[: self.scene.maxgeom - self.scene.ngeom]:
            geom, size = self.scene.geoms[self.scene.ngeom], np.full(3, parcel["radius"])
            mujoco.mjv_initGeom(geom, mujoco.mjtGeom.mjGEOM_SPHERE, size, parcel["position"], unturned, colour)
            geom.specular = 0
            self.scene.ngeom += 1

    def shoot(self, data: mujoco.MjData, field: ts.Field) -> None:
        self._show_terrain(field)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(self.model, data, mujoco.MjvOption(), None, self.camera, everything, self.scene)
        for name, body in zip(machines.LOAD_MESHES, field.bodies, strict=True):
            self._show_load(name, body.load_mesh())
        self._show_parcels(field)
        window, pixels = mujoco.MjrRect(0, 0, *SIZE), np.empty((SIZE[1], SIZE[0], 3), np.uint8)
        mujoco.mjr_render(window, self.scene, self.context)
        mujoco.mjr_readPixels(pixels, None, window, self.context)
        self.frames.append(Image.fromarray(pixels[::-1]))

    def save(self) -> None:
        self.context.free()
        self.gl.free()
        # One palette and no dither leave most pixels the same from frame to frame, which keeps the file small.
        samples = np.vstack([np.asarray(frame) for frame in self.frames[:: len(self.frames) // 8 + 1]])
        palette = Image.fromarray(samples).quantize(96, Image.Quantize.FASTOCTREE)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        first.save(self.path, save_all=True, append_images=rest, duration=MILLISECONDS, loop=0, optimize=True)
