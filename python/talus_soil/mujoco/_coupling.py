"""Steps a MuJoCo model and a field together."""

import math
import warnings
from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from .._arrays import ArrayLike, Floats
from .._body import Body
from .._errors import invalid
from .._field import Field
from .._structs import vector
from ._checks import check_field, check_options, check_support
from ._drawing import Colour, canvas_of, draw_loads, draw_parcels, draw_terrain
from ._geoms import geoms_of, is_round, shapes_of
from ._heightfields import Heightfield, find_heightfields
from ._links import Links, Placed
from ._names import Key, body_id, body_ids, body_label
from ._scenery import is_supported

COPY_INTERVAL = 0.04
"""The seconds between copies of the terrain into a heightfield that collides. A prop falls 8 mm in that time."""
JUMP = 0.1
"""A body that an edit of `qpos` moves by more metres than this, beyond its own travel, is not swept through soil."""


def attach(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    field: Field,
    bodies: Key | Iterable[Key] | None = None,
    *,
    carriers: Key | Iterable[Key] = (),
    heightfields: Iterable[str] | None = None,
) -> "Coupling":
    """Puts a model's bodies in a field, by name or id, with shapes made from their geoms.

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
    check_field(model, data, field, digging)
    followers = find_heightfields(model, data, field, None if heightfields is None else list(heightfields))
    check_support(model, data, field, digging, [follower.geom for follower in followers])
    for follower in followers:
        follower.copy(field)

    prepared = {body: field.prepare_shape(shapes_of(model, body)) for body in digging + carrying}
    added = {}
    for body, shape in prepared.items():
        digs = body in digging
        # One column or parcel can outweigh a thin limb, which would be flung by its blow.
        carries = not (digs and is_round(model, body))
        added[body] = field.add_body(shape, data.xipos[body], data.xquat[body], displaces=digs, carries=carries)
        added[body].enable_forces(load=carries, cutting=digs, bearing=digs, traction=digs)
    field.mark_start()
    return Coupling(model, data, field, added, digging, followers)


class Coupling:
    """A MuJoCo model in a field, from `attach`. Keep it to one thread at a time."""

    def __init__(
        self,
        model: mujoco.MjModel,
        data: mujoco.MjData,
        field: Field,
        bodies: dict[int, Body],
        digging: list[int],
        heightfields: list[Heightfield],
    ) -> None:
        self.model, self.data, self.field = model, data, field
        self._bodies, self._heightfields = bodies, heightfields
        self._footings = [heightfield for heightfield in heightfields if heightfield.collides]
        jointed = {id: body for id, body in bodies.items() if model.body_treeid[id] >= 0}
        driven = {id: body for id, body in bodies.items() if id not in jointed}
        self._links = Links(model, data, jointed, digging) if jointed else None
        self._driven = Placed(data, driven) if driven else None
        self._belts: Floats | None = None
        self._options, self._positions, self._applied = model.opt, data.qpos, data.xfrc_applied
        self._wrenches, self._users_own = np.zeros((model.nbody, 6)), np.zeros((model.nbody, 6))
        self._start_episode()

    def _start_episode(self) -> None:
        # Midway through the last step, when the heightfields are next due, and `qpos` as that step left it.
        self._time, self._next_copy, self._left_at = -math.inf, -math.inf, b""
        self._wrenches[:] = 0
        if self._links:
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
        if self._links is None or body not in self._links.ids:
            raise invalid(body_label(self.model, body), "fixed or a mocap body", "be moved by a joint to have a belt")
        if not np.isfinite(speeds).all():
            raise invalid("velocity", speeds, "be finite")
        if self._belts is None:
            self._belts = np.zeros((len(self._links.ids), 3, 1))
        self._belts[self._links.ids == body, :, 0] = speeds

    def step(self, count: int = 1) -> None:
        """Does what `mj_step` does, with the soil. If `data.time` has gone back, it first does a `reset`."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise invalid("count", repr(count), "be a whole number of steps: their length is model.opt.timestep")
        model, data, links, applied = self.model, self.data, self._links, self._applied
        for _ in range(count):
            was_moved, dt = self._positions.tobytes() != self._left_at, self._options.timestep
            if data.time < self._time:
                self.reset()
            # Between MuJoCo's two halves the poses are up to date, so the soil's answer comes with no delay.
            mujoco.mj_step1(model, data)
            if (time := data.time) < self._time:
                # MuJoCo has reset itself, for a bad number.
                self.reset()
            self._step_soil(dt, was_moved and self._time > -math.inf)
            self._users_own[...] = applied
            if links:
                applied += self._wrenches
            try:
                mujoco.mj_step2(model, data)
            finally:
                applied[...] = self._users_own
            self._time, self._left_at = time + dt / 2, self._positions.tobytes()
            if self._footings and time >= self._next_copy:
                self._next_copy = time + COPY_INTERVAL
                self._copy_changes()

    def reset(self, seed: int | None = None) -> None:
        """Returns the soil to its start, with a new `seed` if there is one. It leaves MuJoCo's own state to you."""
        check_options(self.model)
        self.field.reset(self.field.options["seed"] if seed is None else seed)
        for heightfield in self._footings:
            heightfield.copy(self.field)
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

    def _step_soil(self, dt: float, was_moved: bool) -> None:
        links, driven = self._links, self._driven
        if driven:
            driven.place()
            driven.group.write()
        if links:
            links.describe(dt)
            if self._belts is not None:
                turns = self.data.xmat.take(links.ids, 0).reshape(-1, 3, 3)
                links.group.belts[:] = (turns @ self._belts)[..., 0]
            if was_moved:
                self._teleport_jumpers(links, dt)
            self._wrenches[links.ids] = links.group.step(dt)
        else:
            self.field.step(dt)
        if driven:
            driven.group.read()
            self._wrenches[driven.ids] = driven.group.wrenches

    def _teleport_jumpers(self, links: Links, dt: float) -> None:
        for body, pose, twist in zip(links.group.bodies, links.group.poses, links.group.velocities, strict=True):
            if math.dist(body.pose.position, pose[:3]) > JUMP + math.hypot(*twist[:3]) * dt:
                body.teleport(pose[:3], pose[3:])

    def _copy_changes(self) -> None:
        if changes := self.field.take_changes():
            for heightfield in self._footings:
                heightfield.copy(self.field, changes)
