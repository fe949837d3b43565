"""The rigs on which the measurements were made: a bin of level soil, with a tool on a set path or on a carriage."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import talus_soil as talus

Floats = NDArray[np.float64]
GRAVITY = 9.81
TOOL_FRICTION = math.atan(0.5)
UPRIGHT_TO_AXLE = (math.sqrt(0.5), math.sqrt(0.5), 0.0, 0.0)


def revolved(profile: Sequence[tuple[float, float]], sides: int = 32) -> talus.Mesh:
    """What a profile of radii and heights sweeps round the z axis."""
    turns = np.linspace(0, 2 * math.pi, sides, endpoint=False)
    return _skinned(np.array([[(r * math.cos(turn), r * math.sin(turn), z) for turn in turns] for r, z in profile]))


def footpad(diameter: float, height: float) -> talus.Mesh:
    """Half an ellipsoid under its origin."""
    angles = np.linspace(0, math.pi / 2, 9)
    return revolved([*((diameter / 2 * math.sin(it), -height * math.cos(it)) for it in angles), (0, 0)])


def lugged_wheel(root: float, tip: float, width: float, lugs: int) -> talus.Mesh:
    """A wheel about y, whose square lugs are as long as the gaps between them."""
    tooth = [(0, root), (0, tip), (0.5, tip), (0.5, root)]
    corners = [(2 * math.pi * (lug + along) / lugs, radius) for lug in range(lugs) for along, radius in tooth]
    rings = [(0, -0.5), (1, -0.5), (1, 0.5), (0, 0.5)]
    points = [[(out * r * math.cos(a), side * width, out * r * math.sin(a)) for a, r in corners] for out, side in rings]
    return _skinned(np.array(points))


def _skinned(rings: Floats) -> talus.Mesh:
    here = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    beside = np.roll(here, 1, axis=1)
    halves = [here[:-1], beside[:-1], beside[1:]], [here[:-1], beside[1:], here[1:]]
    return talus.Mesh(rings.reshape(-1, 3), np.concatenate([np.stack(it, axis=-1) for it in halves]).reshape(-1, 3))


@dataclass(frozen=True)
class Bin:
    """The model, and what should not matter."""

    model: Literal["static", "dynamic"] = "static"
    coarseness: float = 1.0
    """Scales every cell."""
    rate: float = 1.0
    """Scales the steps in a second."""
    heading: float = 0.0
    """In radians from the grid's x axis."""

    def _ground(self, soil: talus.Material, cell: float, reach: float) -> talus.Field:
        cell *= self.coarseness
        half = math.ceil(reach / cell)
        origin = ((0.3 - half) * cell,) * 2
        size = (2 * half + 1,) * 2
        return talus.Field.flat(size, cell, origin=origin, height_step=cell / 50, materials=[soil], model=self.model)

    def _axes(self, yaw: float = 0.0) -> Floats:
        """Ahead, left and up, as rows."""
        cos, sin = math.cos(self.heading + yaw), math.sin(self.heading + yaw)
        return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])

    def _turn(self, pitch: float, yaw: float = 0.0) -> list[float]:
        cos, sin = math.cos((self.heading + yaw) / 2), math.sin((self.heading + yaw) / 2)
        nod = math.cos(pitch / 2), math.sin(pitch / 2)
        return [cos * nod[0], -sin * nod[1], cos * nod[1], sin * nod[0]]

    def drag(
        self,
        soil: talus.Material,
        shape: talus.Shape,
        cell: float,
        path: Sequence[tuple[float, float]],
        speed: float,
        pitch: float = 0.0,
        friction: float = TOOL_FRICTION,
    ) -> Floats:
        """Takes a tool along corners of x and z. Each row of the result is x, z, the drag and the lift."""
        corners, axes = np.array(path), self._axes()
        gone = np.append(0, np.cumsum(np.linalg.norm(np.diff(corners, axis=0), axis=1)))
        marks = np.linspace(0, gone[-1], round(max(120, 3 * gone[-1] / cell) * self.rate))
        points = np.stack([np.interp(marks, gone, it) for it in corners.T], axis=1)
        field = self._ground(soil, cell, corners[:, 0].max() + 1)
        tool = field.add_body(shape, points[0] @ axes[::2], self._turn(pitch), carries=False)
        tool.enable_forces(tool_friction=friction)
        forces = []
        for point in points:
            tool.set_pose(point @ axes[::2], self._turn(pitch))
            field.step(marks[1] / speed)
            forces.append(axes[::2] @ tool.forces.total.force * [-1, 1])
        return np.hstack([points, forces])

    def land(
        self, soil: talus.Material, pad: talus.Shape, height: float, mass: float, push: float, speed: float
    ) -> Floats:
        """Drops a guided pad whose origin is `height` over its bottom. Each row is a time, a depth and a force."""
        field, dt, depth = self._ground(soil, 0.01, 0.3), 2.5e-4 / self.rate, 0.0
        body = field.add_body(pad, [0, 0, height], carries=False)
        body.enable_forces()
        body.set_dynamics(np.diag([0, 0, 1 / mass, 0, 0, 0]), other_forces=[0, 0, -push, 0, 0, 0])
        rows: list[tuple[float, float, float]] = []
        while speed > 1e-3:
            body.set_pose([0, 0, height - depth])
            body.set_velocity([0, 0, -speed])
            field.step(dt)
            lift = float(body.forces.total.force[2])
            speed += dt * (push - lift) / mass
            depth += dt * speed
            rows.append((dt * (len(rows) + 1), depth, lift))
        return np.array(rows)

    def tow(
        self,
        soil: talus.Material,
        wheel: talus.Shape,
        radius: float,
        cell: float,
        load: float,
        rim_speed: float,
        slip_angle: float,
    ) -> Floats:
        """The pull, the side force and the sinkage of a wheel that is free to sink, over the end of its run."""
        speed, run, averaged, loading = 0.01, 0.7, 0.15, 1.0
        way, axes, mass = self._axes()[0], self._axes(slip_angle), load / GRAVITY
        field, dt = self._ground(soil, cell, run + 0.25), 0.04 / self.rate
        body = field.add_body(wheel, [0, 0, radius], self._turn(0, slip_angle), carries=False)
        body.enable_forces()
        body.set_dynamics(np.diag([0, 0, 1 / mass, 0, 0, 0]))
        height, rising, samples = radius, 0.0, []
        for time in np.arange(dt, loading + run / speed, dt).tolist():
            rolled, is_rolling = max(time - loading, 0), time > loading
            body.set_pose(speed * rolled * way + [0, 0, height], self._turn(rim_speed * rolled / radius, slip_angle))
            body.set_velocity(speed * is_rolling * way + [0, 0, rising], rim_speed * is_rolling / radius * axes[1])
            field.step(dt)
            force = axes @ body.forces.total.force
            rising += dt * (force[2] / mass - GRAVITY * min(time / loading, 1))
            height += dt * rising
            if speed * rolled > run - averaged:
                samples.append([force[0], force[1], radius - height])
        return np.asarray(np.mean(samples, axis=0))
