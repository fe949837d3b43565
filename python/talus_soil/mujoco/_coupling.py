"""Steps a MuJoCo model and a field together."""

import math
import warnings
from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from .._arrays import ArrayLike, Floats
from .._body import Body
from .._coupling import Coupling as SoilCoupling
from .._errors import invalid
from .._field import Field
from .._structs import vector
from ._checks import check_field, check_options, check_support
from ._drawing import Colour, canvas_of, draw_loads, draw_parcels, draw_terrain
from ._geoms import friction_of, geoms_of, is_wheel_or_foot, shapes_of
from ._heightfields import Footings, Heightfield, find_heightfields
from ._links import Links
from ._names import Key, body_id, body_ids, body_label
from ._scenery import is_supported

COPY_INTERVAL = 0.04
"""The seconds between copies of the terrain into a heightfield that collides. A prop falls 8 mm in that time."""


def attach(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    field: Field,
    bodies: Key | Iterable[Key] | None = None,
    *,
    carriers: Key | Iterable[Key] = (),
    heightfields: Iterable[str] | None = None,
) -> "Coupling":
    """Puts a model's bodies in a field, by name or id, with shapes and friction from their geoms.

    `bodies` dig, and the soil bears them. By default they are all that can move, less the `supports` of `add_terrain`.
    `carriers` only carry soil and feel its weight, so MuJoCo has to support them. `heightfields` names the geoms that
    follow the terrain, which by default are all that overlap it. The terrain as it is now becomes the one that a reset
    returns to.
    """
    if (len(data.qpos), len(data.xpos)) != (model.nq, model.nbody):
        raise invalid("data", "that of another model", "be made by MjData(model)")
    check_options(model)
    mujoco.mj_kinematics(model, data)
    carrying = body_ids(model, carriers)
    if bodies is None:
        can_move = np.flatnonzero((model.body_weldid != 0) & (model.body_geomnum > 0) & ~is_supported(model))
        digging = [int(body) for body in can_move if body not in carrying]
    else:
        digging = [body for body in body_ids(model, bodies) if body not in carrying]
    if bare := [body for body in digging + carrying if not geoms_of(model, body)]:
        labels = ", ".join(body_label(model, body) for body in bare)
        warnings.warn(f"the soil will not touch what has no geoms: {labels}", stacklevel=2)
        digging, carrying = ([body for body in listed if body not in bare] for listed in (digging, carrying))
    soil = SoilCoupling(field)
    check_field(model, data, soil, digging)
    followers = find_heightfields(model, data, field, None if heightfields is None else list(heightfields))
    check_support(model, data, soil, digging, [follower.geom for follower in followers])
    for follower in followers:
        follower.copy(field)
    footings = Footings(model, data, soil, [follower for follower in followers if follower.collides])

    prepared = {body: field.prepare_shape(shapes_of(model, body)) for body in digging + carrying}
    added = {}
    for body, shape in prepared.items():
        digs = body in digging
        carries = not (digs and is_wheel_or_foot(model, body))
        added[body] = field.add_body(shape, data.xipos[body], data.xquat[body], displaces=digs, carries=carries)
        added[body].enable_forces(cutting=digs, bearing=digs, traction=digs, tool_friction=friction_of(model, body))
    field.mark_start()
    return Coupling(model, data, soil, added, followers, footings)


class Coupling:
    """A MuJoCo model in a field, from `attach`. Keep it to one thread at a time."""

    def __init__(
        self,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        soil: SoilCoupling,
        bodies: dict[int, Body],
        heightfields: list[Heightfield],
        footings: Footings,
    ) -> None:
        self.model, self.data, self.field = model, data, soil.field
        self._soil, self._bodies, self._heightfields, self._footings = soil, bodies, heightfields, footings
        self._links = Links(model, data, bodies)
        self._belts: dict[int, list[float]] = {}
        self._options, self._applied = model.opt, data.xfrc_applied
        self._wrenches, self._users_own = np.zeros((model.nbody, 6)), np.zeros((model.nbody, 6))
        self._start_episode()

    def _start_episode(self) -> None:
        # Midway through the last step, and when the heightfields are next due.
        self._time, self._next_copy = -math.inf, -math.inf
        self._wrenches[:] = 0
        self._links.forget()

    @property
    def wrenches(self) -> Floats:
        """The soil's force and torque on each of the model's bodies in the last step, laid out like `xfrc_applied`."""
        return self._wrenches

    def body(self, key: Key) -> Body:
        """The field's body for one of the model's, with its `load` and `forces`. Its origin is the centre of mass."""
        return self._bodies[self._attached(key)]

    def set_belt(self, key: Key, velocity: ArrayLike) -> None:
        """Makes a body a track. `velocity` is that of its ground run, in its own axes: backwards to drive forwards."""
        body, speeds = self._attached(key), vector("velocity", velocity)
        if self.model.body_treeid[body] < 0:
            raise invalid(body_label(self.model, body), "fixed or a mocap body", "be moved by a joint to have a belt")
        self._soil.set_belt(self._bodies[body], speeds)
        self._belts[body] = speeds

    def step(self, count: int = 1) -> None:
        """Does what `mj_step` does, with the soil. If `data.time` has gone back, it first does a `reset`."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise invalid("count", repr(count), "be a whole number of steps: their length is model.opt.timestep")
        model, data, links, applied = self.model, self.data, self._links, self._applied
        for _ in range(count):
            dt = self._options.timestep
            if data.time < self._time:
                self.reset()
            # Between MuJoCo's two halves the poses are up to date, so the soil's answer comes with no delay.
            mujoco.mj_step1(model, data)
            if (time := data.time) < self._time:
                # MuJoCo has reset itself, for a bad number.
                self.reset()
            self._wrenches[links.ids] = links.step(self._soil, dt)
            self._users_own[...] = applied
            applied += self._wrenches
            try:
                mujoco.mj_step2(model, data)
            finally:
                applied[...] = self._users_own
            self._time = time + dt / 2
            if self._footings and time >= self._next_copy:
                self._next_copy = time + COPY_INTERVAL
                self._footings.update()

    def reset(self, seed: int | None = None) -> None:
        """Returns the soil to its start, with a new `seed` if there is one. It leaves MuJoCo's own state to you."""
        check_options(self.model)
        # With no heightfield that collides, the field's changes are still the user's to take.
        if self._footings:
            self._soil.reset(seed)
            self._footings.copy_patches()
        else:
            self.field.reset(seed)
        for body, speeds in self._belts.items():
            self._soil.set_belt(self._bodies[body], speeds)
        self._start_episode()

    def draw(
        self,
        target: Any,
        context: mujoco.MjrContext | None = None,
        *,
        ground: Colour = (0.76, 0.66, 0.48),
        soil: Colour = (0.56, 0.41, 0.27),
    ) -> None:
        """Shows the terrain, the loads and the soil in flight, for which the model needs `add_terrain`.

        `target` is a `mujoco.Renderer` after its `update_scene`, or a passive viewer before its `sync` and outside its
        `lock`, or an `MjvScene` with its `context`. A viewer's `user_scn` is emptied first. `ground` is the colour of
        what is untouched, and `soil` that of the rest.
        """
        canvas = canvas_of(self.model, target, context)
        if self.data.time < self._time:
            self.reset()
        draw_terrain(canvas, self.model, self.field, self._heightfields, ground, soil)
        draw_loads(canvas, self.model, self.field, soil)
        draw_parcels(canvas, self.field, soil)

    def _attached(self, key: Key) -> int:
        if (body := body_id(self.model, key)) not in self._bodies:
            raise invalid(body_label(self.model, body), "not in the field", "be given to attach")
        return body
