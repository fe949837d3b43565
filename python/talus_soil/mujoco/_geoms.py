"""A MuJoCo body's geoms as Talus's shapes, about its centre of mass."""

import math
from dataclasses import replace

import mujoco
import numpy as np

from .._errors import invalid
from .._shapes import Box, Capsule, Cylinder, Mesh, Shape, Sphere
from ._names import geom_label

Kind = mujoco.mjtGeom
ROUND = Kind.mjGEOM_SPHERE, Kind.mjGEOM_CAPSULE, Kind.mjGEOM_ELLIPSOID
STEEPEST_FRICTION = 1.2
"""The largest `tool_friction`, in radians."""
ELLIPSOID_RINGS = 16
"""From pole to pole, with twice as many points round each. The facets then lie within 1% of the true surface."""


def geoms_of(model: mujoco.MjModel, body: int) -> list[int]:
    """Those that can collide, since the others are only to look at. If none can, all of them."""
    geoms = np.flatnonzero(model.geom_bodyid == body)
    is_paired = np.isin(geoms, [model.pair_geom1, model.pair_geom2])
    solid = geoms[((model.geom_contype[geoms] | model.geom_conaffinity[geoms]) != 0) | is_paired]
    return [int(geom) for geom in (solid if len(solid) else geoms)]


def friction_of(model: mujoco.MjModel, body: int) -> float:
    """The angle of the largest sliding friction of its geoms."""
    return min(math.atan(model.geom_friction[geoms_of(model, body), 0].max()), STEEPEST_FRICTION)


def is_wheel_or_foot(model: mujoco.MjModel, body: int) -> bool:
    """Whether it is a round link of a machine. A round body by itself may be a boulder or a pipe, and be buried."""
    is_link = model.body_parentid[body] != 0 or body in model.body_parentid[1:]
    is_hinged = any(model.jnt_type[model.jnt_bodyid == body] == mujoco.mjtJoint.mjJNT_HINGE)
    is_round = all(Kind(model.geom_type[geom]) in ROUND for geom in geoms_of(model, body))
    return is_round and (is_hinged or (is_link and model.body_weldid[body] != 0))


def shapes_of(model: mujoco.MjModel, body: int) -> list[Shape]:
    return [
        replace(_shape(model, geom), position=model.geom_pos[geom] - model.body_ipos[body], wxyz=model.geom_quat[geom])
        for geom in geoms_of(model, body)
    ]


def _shape(model: mujoco.MjModel, geom: int) -> Shape:
    size = model.geom_size[geom]
    match Kind(model.geom_type[geom]):
        case Kind.mjGEOM_SPHERE:
            return Sphere(size[0])
        case Kind.mjGEOM_CAPSULE:
            return Capsule(size[0], size[1])
        case Kind.mjGEOM_CYLINDER:
            return Cylinder(size[0], size[1])
        case Kind.mjGEOM_BOX:
            return Box(size)
        case Kind.mjGEOM_ELLIPSOID:
            return replace(_unit_ball(), scale=size)
        case Kind.mjGEOM_MESH | Kind.mjGEOM_SDF:
            # The true triangles, and not the convex hull that MuJoCo collides with, so that a bucket is hollow.
            mesh = model.geom_dataid[geom]
            vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            return Mesh(vertices, model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]])
    raise invalid(geom_label(model, geom), "a plane or a heightfield", "not be in a body that is attached")


def _unit_ball() -> Mesh:
    around = 2 * ELLIPSOID_RINGS
    tilt, turn = np.meshgrid(np.linspace(0, np.pi, ELLIPSOID_RINGS + 1), np.arange(around) * 2 * np.pi / around)
    points = np.stack([np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)], axis=-1)
    here = np.arange(tilt.size).reshape(tilt.shape)
    beside = np.roll(here, 1, axis=0)
    upper = np.stack([here[:, 1:-1], beside[:, 1:-1], beside[:, 2:]], axis=-1)
    lower = np.stack([here[:, :-2], beside[:, 1:-1], here[:, 1:-1]], axis=-1)
    return Mesh(points.reshape(-1, 3), np.concatenate([upper, lower]).reshape(-1, 3))
