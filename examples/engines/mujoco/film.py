"""Records a scene as a picture or an animated GIF, with no display."""

from pathlib import Path

import mujoco
import numpy as np
from PIL import Image

from talus_soil.mujoco import Coupling

SIZE, MILLISECONDS, COLOURS = (720, 430), 70, 128
STAGE = """
  <visual>
    <global offwidth="1280" offheight="800" fovy="30"/>
    <headlight ambient="0.42 0.42 0.42" diffuse="0.2 0.2 0.2" specular="0 0 0"/>
    <quality shadowsize="2048" numslices="18" numstacks="6"/>
    <map shadowclip="1.1"/>
  </visual>
  <asset><texture type="skybox" builtin="flat" rgb1="1 1 1" rgb2="1 1 1" width="8" height="48"/></asset>
  <worldbody>
    <light directional="true" pos="4.6 -5.4 12" dir="-0.3 0.45 -1" diffuse="0.55 0.55 0.55" specular="0 0 0"/>
  </worldbody>"""
"""The light and the sky of every scene."""


class Film:
    def __init__(self, coupling: Coupling, **camera: object) -> None:
        # Importing this fails where OSMesa is missing, and most runs take no picture.
        from mujoco.osmesa import GLContext

        self.coupling, self.camera = coupling, mujoco.MjvCamera()
        for name, value in camera.items():
            setattr(self.camera, name, value)
        self.frames: list[Image.Image] = []
        self.gl = GLContext(*SIZE)
        self.gl.make_current()
        self.context = mujoco.MjrContext(coupling.model, mujoco.mjtFontScale.mjFONTSCALE_100)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self.context)
        self.scene = mujoco.MjvScene(coupling.model, maxgeom=5000)

    def shoot(self) -> "Film":
        model, data, everything = self.coupling.model, self.coupling.data, mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(model, data, mujoco.MjvOption(), None, self.camera, everything, self.scene)
        self.coupling.draw(self.scene, self.context)
        window, pixels = mujoco.MjrRect(0, 0, *SIZE), np.empty((SIZE[1], SIZE[0], 3), np.uint8)
        mujoco.mjr_render(window, self.scene, self.context)
        mujoco.mjr_readPixels(pixels, None, window, self.context)
        self.frames.append(Image.fromarray(pixels[::-1]))
        return self

    def save(self, path: Path) -> None:
        self.context.free()
        self.gl.free()
        # One palette and no dither leave most pixels the same from frame to frame, which keeps the file small.
        samples = np.vstack([np.asarray(frame) for frame in self.frames[:: len(self.frames) // 8 + 1]])
        method = Image.Quantize.FASTOCTREE if len(self.frames) > 1 else Image.Quantize.MAXCOVERAGE
        palette = Image.fromarray(samples).quantize(COLOURS, method)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        path.parent.mkdir(parents=True, exist_ok=True)
        first.save(path, save_all=bool(rest), append_images=rest, duration=MILLISECONDS, loop=0, optimize=True)
