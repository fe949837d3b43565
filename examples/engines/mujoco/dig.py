"""An excavator in MuJoCo digs a trench and loads a truck. The last line printed is JSON."""

import argparse
import json
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import machines
import mujoco
import numpy as np

import talus_soil as ts

EXPORT_EVERY = 10
PASS_DEPTH, NEAR_END = 0.2, 2.95
STREAM, SLOW_MOTION = 0.004, 3.5
"""A bucket empties in a second, so the animation is this much slower while that many m³ are in the air."""


class Move(NamedTuple):
    """The bucket takes `seconds` to get to a place: a slew, its teeth's reach and height, and its tip in degrees."""

    name: str
    seconds: float
    place: tuple[float, float, float, float]


def cycle(number: int) -> list[Move]:
    """One bucketful. The teeth go in less steeply than the bucket's back, which would else lift the machine."""
    depth, truck = PASS_DEPTH * (number + 1), 82 + 7 * (number % 3)
    return [
        Move("return", 1.5, (0, 4.7, 0.2, 108)),
        Move("enter", 1.4, (0, 4.5 - depth, -depth, 95)),
        Move("drag", 2.0, (0, NEAR_END, -depth, 57)),
        Move("curl", 1.4, (0, NEAR_END - 0.4, 0.75 - depth, 0)),
        Move("lift", 1.2, (0, 2.6, 2.0, -15)),
        Move("weigh", 0.6, (0, 2.6, 2.0, -15)),
        Move("swing", 2.8, (truck, 3.05, 2.5, -15)),
        Move("dump", 2.8, (truck, 4.4, 2.0, 125)),
        Move("empty", 0.4, (truck, 4.4, 2.0, 125)),
        Move("leave", 1.0, (55, 4.5, 1.9, 120)),
    ]


class Coupled:
    """A body that is in both MuJoCo and the soil."""

    def __init__(self, data: mujoco.MjData, name: str, soil: ts.Field, shapes: ts.Shape | list[ts.Box]) -> None:
        self.data, self.state, self.twist = data, data.body(name), np.zeros(6)
        self.body = soil.add_body(shapes, self.state.xpos, self.state.xquat)

    def tell_soil(self) -> None:
        # XBODY is the body's own frame, where BODY is the one at its centre of mass.
        mujoco.mj_objectVelocity(self.data.model, self.data, mujoco.mjtObj.mjOBJ_XBODY, self.state.id, self.twist, 0)
        self.body.set_pose(self.state.xpos, self.state.xquat)
        self.body.set_velocity(self.twist[3:], self.twist[:3])

    def feel_soil(self) -> None:
        # MuJoCo takes the torque about the centre of mass, and Talus gives it about the origin.
        wrench, applied = self.body.forces.total, self.state.xfrc_applied
        applied[:3] = wrench.force
        mujoco.mju_cross(applied[3:], self.state.xpos - self.state.xipos, applied[:3])
        applied[3:] += wrench.torque


@dataclass
class Tally:
    lifted: list[float] = field(default_factory=list)
    weight_errors: list[float] = field(default_factory=list)
    dragged: list[float] = field(default_factory=list)
    peak_force: float = 0.0


class Site:
    def __init__(self, material: ts.Material, strength: float) -> None:
        self.model = mujoco.MjModel.from_xml_string(machines.model_xml(strength))
        self.data, self.steps = mujoco.MjData(self.model), 0
        self.place = np.array(cycle(0)[0].place)
        for name, angle in zip(machines.JOINTS, self.angles(self.place), strict=True):
            self.data.joint(name).qpos = self.data.ctrl[self.model.joint(name).id - 1] = angle
        self.soil = ts.Field.flat(
            machines.SHAPE,
            machines.CELL,
            origin=machines.ORIGIN,
            materials=[material],
            bank=True,
            neighbours=8,
            model="dynamic",
        )
        self.footing = self.model.hfield("footing").data
        self.export(None)
        mujoco.mj_forward(self.model, self.data)
        self.bucket = Coupled(self.data, "bucket", self.soil, machines.bucket_shape())
        self.truck = Coupled(self.data, "truck", self.soil, machines.bed_shapes())
        # The bucket moves with part of the arm, and the truck stands on MuJoCo's heightfield and only feels its load.
        self.bucket.body.enable_forces(mass=250, inertia=(60, 60, 60))
        self.truck.body.enable_forces(cutting=False, bearing=False, traction=False)

    @staticmethod
    def angles(place: np.ndarray) -> tuple[float, ...]:
        slew, reach, height, tip = place.tolist()
        return machines.joint_angles(math.radians(slew), reach, height, math.radians(tip))

    def export(self, rects: list[ts.Rect] | None) -> None:
        low, span, every = machines.LOWEST, machines.RANGE, machines.COARSENING
        if self.soil.export(self.footing, rects, offset=low, scale=span, lowest=0, highest=1, coarsening=every).clamped:
            raise RuntimeError("the terrain has left the range of MuJoCo's heightfield")

    def step(self) -> None:
        # Between these two halves MuJoCo's poses are up to date, so the soil's answer comes with no delay.
        mujoco.mj_step1(self.model, self.data)
        for body in self.bucket, self.truck:
            body.tell_soil()
        self.soil.step(machines.TIME_STEP)
        for body in self.bucket, self.truck:
            body.feel_soil()
        mujoco.mj_step2(self.model, self.data)
        self.steps += 1
        if self.steps % EXPORT_EVERY == 0 and (changes := self.soil.take_changes()):
            self.export(changes)

    def weighed_load(self) -> float:
        """The kilograms in the bucket, from the force sensor at the wrist."""
        force = self.data.site("wrist").xmat.reshape(3, 3) @ self.data.sensor("wrist").data
        return float(force[2] / -self.model.opt.gravity[2] - machines.BUCKET_MASS)

    def perform(self, move: Move, tally: Tally, after_step: Callable[[], None]) -> None:
        start, count = self.place, round(move.seconds / machines.TIME_STEP)
        teeth, readings, force = self.data.site("teeth").xpos.copy(), [], self.bucket.state.xfrc_applied[:3]
        limits, is_digging, done = self.model.actuator_forcerange[:, 1], move.name in ("enter", "drag"), 0
        for _ in range(2 * count):
            # In the ground the driver waits for a joint that is at its limit, and gives up after twice the time.
            done += not (is_digging and (np.abs(self.data.actuator_force) >= limits).any())
            self.place = start + (move.place - start) * ((1 - math.cos(math.pi * done / count)) / 2)
            self.data.ctrl = self.angles(self.place)
            self.step()
            after_step()
            tally.peak_force = max(tally.peak_force, math.hypot(*force))
            if move.name == "weigh" and done > count * 3 / 4:
                readings.append(self.weighed_load())
            if done == count:
                break
        if move.name == "drag":
            tally.dragged.append(float(teeth[0] - self.data.site("teeth").xpos[0]) / (start[1] - NEAR_END))
        if readings:
            tally.lifted.append(load := self.bucket.body.load.mass)
            tally.weight_errors.append(abs(np.mean(readings).item() - load) / max(load, 1.0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soil", default="loam", choices=["dry_sand", "gravel", "loam", "stiff_clay"])
    parser.add_argument("--strength", type=float, default=1.0, help="scales the arm's torques; 0.15 is weak")
    parser.add_argument("--cycles", type=int, default=4, choices=range(1, 5), help="the number of bucketfuls")
    parser.add_argument("--animation", type=Path, metavar="OUT.gif", help="needs OSMesa (Debian: libosmesa6)")
    parser.add_argument("--frame-every", type=int, default=85, metavar="STEPS", help="of the animation")
    arguments = parser.parse_args()
    if not 0 < arguments.strength <= 10:
        parser.error("--strength must be above 0 and at most 10")
    if arguments.frame_every < 1:
        parser.error("--frame-every must be at least 1")

    site, tally, film = Site(ts.Material.preset(arguments.soil), arguments.strength), Tally(), None
    if arguments.animation:
        from film import Film

        film = Film(site.model, arguments.animation)

    next_frame = 0.0

    def after_step() -> None:
        nonlocal next_frame
        if film and site.steps >= next_frame:
            film.shoot(site.data, site.soil)
            is_pouring = site.soil.parcels()["volume"].sum() > STREAM
            next_frame = site.steps + arguments.frame_every / (SLOW_MOTION if is_pouring else 1)

    mass, began = site.soil.totals().mass, time.perf_counter()
    for number in range(arguments.cycles):
        for move in cycle(number)[number == 0 :]:
            site.perform(move, tally, after_step)
        print(
            f"bucketful {number + 1}: {tally.lifted[-1]:.0f} kg, and the truck has {site.truck.body.load.mass:.0f} kg"
        )
    spent = time.perf_counter() - began
    if film:
        film.save()
    figures = {
        "mass_drift": site.soil.totals().mass - mass,
        "payload_kg": sum(tally.lifted),
        "delivered_kg": site.truck.body.load.mass,
        "weight_error": max(tally.weight_errors),
        "real_time_factor": site.data.time / spent,
        "drag_share": min(tally.dragged),
        "peak_force": tally.peak_force,
        "trench_depth": -site.soil.heights.min(),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
