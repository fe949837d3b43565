"""Finds what would keep a model from working, and says what to change."""

import warnings

import mujoco
import numpy as np

from .._errors import InvalidArgumentError, invalid
from .._field import Field
from ._geoms import Kind
from ._names import body_label, geom_label

FLOOR_RANGE = (-0.25, 0.02)
"""In metres from the soil's surface. A geom with a deeper top is a bed under the soil, and a higher one a platform."""
LEVEL = 0.9
"""A plane whose normal rises less than this is a wall."""
GRAVITY_TOLERANCE = 0.02
"""As a share. It passes 9.8 and 10 for 9.81."""
CALLER = 4
"""The stack level of the user's call to `attach`."""


def check_options(model: mujoco.MjModel) -> None:
    if model.opt.integrator == mujoco.mjtIntegrator.mjINT_RK4:
        raise InvalidArgumentError(
            "the integrator is RK4, whose four stages the soil cannot follow: "
            "set model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST"
        )
    if model.opt.enableflags & mujoco.mjtEnableBit.mjENBL_SLEEP:
        raise InvalidArgumentError(
            "the sleep flag is on, so bodies would float over ground that is dug away: "
            "set model.opt.enableflags &= ~int(mujoco.mjtEnableBit.mjENBL_SLEEP)"
        )


def check_field(model: mujoco.MjModel, data: mujoco.MjData, field: Field, bodies: list[int]) -> None:
    options = field.options
    if options["up"] != "z":
        raise invalid("the field's up", repr(options["up"]), 'be "z", as in MuJoCo')
    if np.linalg.norm(model.opt.gravity - [0, 0, -options["gravity"]]) > GRAVITY_TOLERANCE * options["gravity"]:
        warn(
            f"the model's gravity is {model.opt.gravity.tolist()} and the soil's is {options['gravity']} downwards: "
            "make the field with the same gravity, and slope its heights rather than tilt gravity"
        )
    if bodies and (is_off := np.isnan(field.sample(data.xipos[bodies])[0])).any():
        warn(
            f"{body_label(model, bodies[is_off.argmax()])} starts where the field has no ground: "
            "make the field larger, or give it the origin that its lowest x and y should have"
        )


def check_support(
    model: mujoco.MjModel, data: mujoco.MjData, field: Field, bodies: list[int], terrain: list[int]
) -> None:
    """Refuses a body that a floor, or one of the geoms that follow the `terrain`, would hold up as well as the soil."""
    if model.opt.disableflags & (mujoco.mjtDisableBit.mjDSBL_CONTACT | mujoco.mjtDisableBit.mjDSBL_CONSTRAINT):
        return
    fixed = np.flatnonzero(model.body_weldid[model.geom_bodyid] == 0).tolist()
    for body in bodies:
        if model.body_treeid[body] < 0:
            continue
        ground = float(field.sample(data.xipos[body])[0])
        for floor in fixed:
            if (remedy := _how_to_part(model, floor, body)) and (
                floor in terrain or _is_floor(model, data, floor, data.xipos[body], ground)
            ):
                raise InvalidArgumentError(
                    f"{body_label(model, body)} collides with {geom_label(model, floor)}, "
                    f"which would hold it up as well as the soil does: {remedy}, or list the body in carriers"
                )


def _how_to_part(model: mujoco.MjModel, floor: int, body: int) -> str | None:
    """None if they do not collide."""
    geoms = np.flatnonzero(model.geom_bodyid == body)
    for one, other in (model.pair_geom1, model.pair_geom2), (model.pair_geom2, model.pair_geom1):
        if np.isin(other[one == floor], geoms).any():
            return "delete the contact pairs between them"
    first, second = sorted((int(model.geom_bodyid[floor]), body))
    types, affinities = model.geom_contype, model.geom_conaffinity
    matches = (types[geoms] & affinities[floor]) | (affinities[geoms] & types[floor])
    if matches.any() and (first << 16) + second not in model.exclude_signature:
        return f"set model.geom_contype[{floor}] = model.geom_conaffinity[{floor}] = 0, or exclude their contact"
    return None


def _is_floor(model: mujoco.MjModel, data: mujoco.MjData, geom: int, over: np.ndarray, ground: float) -> bool:
    kind, place, axes = model.geom_type[geom], data.geom_xpos[geom], data.geom_xmat[geom]
    if kind == Kind.mjGEOM_PLANE:
        return bool(axes[8] > LEVEL and not (over - place) @ axes[2::3] - (over[2] - ground) > -FLOOR_RANGE[0])
    if kind in (Kind.mjGEOM_HFIELD, Kind.mjGEOM_SDF):
        return False
    start, down = np.array([over[0], over[1], ground + FLOOR_RANGE[1]]), np.array([0.0, 0.0, -1.0])
    if kind == Kind.mjGEOM_MESH:
        depth = mujoco.mj_rayMesh(model, data, geom, start, down)
    else:
        depth = mujoco.mju_rayGeom(place, axes, model.geom_size[geom], start, down, kind)
    return bool(0 <= depth <= FLOOR_RANGE[1] - FLOOR_RANGE[0])


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=CALLER)
