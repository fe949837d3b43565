"""Gymnasium's renderer for MuJoCo, with the soil."""

from typing import Any

import mujoco
from gymnasium.envs.mujoco.mujoco_rendering import MujocoRenderer

from .._field import Field
from ..mujoco import add_terrain
from ..mujoco._colours import Palette
from ..mujoco._drawing import canvas_of, draw


class SoilRenderer(MujocoRenderer):
    """It draws a model of its own, since adding the terrain to the environment's would change its observations."""

    def __init__(self, plain: MujocoRenderer, model_path: str, field: Field) -> None:
        plain.close()  # type: ignore[no-untyped-call]
        vars(self).update(vars(plain), _viewers={}, viewer=None)
        self._simulated, self._path, self._field = (plain.model, plain.data), model_path, field

    def _add_terrain(self) -> None:
        spec, simulated = mujoco.MjSpec.from_file(self._path), self._simulated[0]
        add_terrain(spec, self._field)
        # The view's limits follow the model's size, which the terrain would change.
        spec.stat.extent, spec.stat.center = simulated.stat.extent, simulated.stat.center
        self.model = spec.compile()
        self.data, sizes = mujoco.MjData(self.model), simulated.vis.global_
        self.model.vis.global_.offwidth, self.model.vis.global_.offheight = sizes.offwidth, sizes.offheight
        is_floor = (simulated.geom_type == mujoco.mjtGeom.mjGEOM_PLANE) & (
            simulated.geom_contype | simulated.geom_conaffinity == 0
        )
        self.model.geom_matid[: simulated.ngeom][is_floor], self.model.geom_rgba[: simulated.ngeom][is_floor] = -1, 0

    def render(self, render_mode: str | None) -> Any:
        if self.model is self._simulated[0]:
            self._add_terrain()
        simulated = self._simulated[1]
        self.data.time, self.data.qpos, self.data.mocap_pos, self.data.mocap_quat = (
            simulated.time,
            simulated.qpos,
            simulated.mocap_pos,
            simulated.mocap_quat,
        )
        mujoco.mj_fwdKinematics(self.model, self.data)
        viewer = self._get_viewer(render_mode)
        viewer.make_context_current()

        # A viewer adds its markers between making a scene and drawing it.
        def add(marker: dict[str, Any]) -> None:
            if "soil" in marker:
                draw(canvas_of(self.model, viewer.scn, viewer.con), self.model, self._field, Palette.of(self._field))
            else:
                type(viewer)._add_marker_to_scene(viewer, marker)

        viewer._add_marker_to_scene = add
        viewer.add_marker(soil=True)
        return super().render(render_mode)
