"""Finds what would keep a model from working, and says what to change."""

import warnings

import mujoco
import numpy as np

from .._arrays import Floats
from .._coupling import Coupling
from .._errors import InvalidArgumentError, invalid
from ._geoms import Kind
from ._names import body_label, geom_label

LEVEL = 0.9
"""A plane whose normal rises less than this is a wall."""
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


def check_field(model: mujoco.MjModel, data: mujoco.MjData, soil: Coupling, bodies: list[int]) -> None:
    field = soil.field
    options = field.options
    if options["up"] != "z":
        raise invalid("the field's up", repr(options["up"]), 'be "z", as in MuJoCo')
    try:
        soil.check_gravity(model.opt.gravity)
    except InvalidArgumentError as error:
        warn(str(error))
    if bodies and (is_off := np.isnan(field.sample(data.xipos[bodies])[0])).any():
        warn(
            f"{body_label(model, bodies[is_off.argmax()])} starts where the field has no ground: "
            "make the field larger, or give it the origin that its lowest x and y should have"
        )


def check_support(
    model: mujoco.MjModel, data: mujoco.MjData, soil: Coupling, bodies: list[int], terrain: list[int]
) -> None:
    """Refuses a body that a floor, or one of the geoms that follow the `terrain`, would hold up as well as the soil."""
    if model.opt.disableflags & (mujoco.mjtDisableBit.mjDSBL_CONTACT | mujoco.mjtDisableBit.mjDSBL_CONSTRAINT):
        return
    fixed = np.flatnonzero(model.body_weldid[model.geom_bodyid] == 0).tolist()
    for body in bodies:
        if model.body_treeid[body] < 0:
            continue
        ray = soil.floor_ray(data.xipos[body])
        for floor in fixed:
            if (remedy := _how_to_part(model, floor, body)) and (
                floor in terrain or _is_floor(model, data, floor, ray)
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


def _is_floor(model: mujoco.MjModel, data: mujoco.MjData, geom: int, ray: Floats | None) -> bool:
    kind, place, axes = model.geom_type[geom], data.geom_xpos[geom], data.geom_xmat[geom]
    if ray is None or kind in (Kind.mjGEOM_HFIELD, Kind.mjGEOM_SDF):
        return False
    if kind == Kind.mjGEOM_PLANE:
        # A plane is solid all the way down.
        return bool(axes[8] > LEVEL and (ray[1] - place) @ axes[2::3] <= 0)
    if kind == Kind.mjGEOM_MESH:
        share = mujoco.mj_rayMesh(model, data, geom, ray[0], ray[1] - ray[0])
    else:
        share = mujoco.mju_rayGeom(place, axes, model.geom_size[geom], ray[0], ray[1] - ray[0], kind)
    return bool(0 <= share <= 1)


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=CALLER)
