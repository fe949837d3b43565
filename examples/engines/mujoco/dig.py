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
from film import Film

import talus_soil as ts
from talus_soil.mujoco import add_terrain, attach

PASS_DEPTH, NEAR_END = 0.18, 2.95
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


@dataclass
class Tally:
    lifted: list[float] = field(default_factory=list)
    weight_errors: list[float] = field(default_factory=list)
    dragged: list[float] = field(default_factory=list)
    peak_force: float = 0.0


class Site:
    def __init__(self, material: ts.Material, strength: float) -> None:
        self.soil = ts.Field.flat(
            (201, 221), 0.05, origin=(-3.5, -3.5), materials=[material], bank=True, model="dynamic"
        )
        spec = mujoco.MjSpec.from_string(machines.model_xml(strength))
        add_terrain(spec, self.soil, supports=["undercarriage", "truck"])
        self.model = spec.compile()
        self.data, self.place = mujoco.MjData(self.model), np.array(cycle(0)[0].place)
        for name, angle in zip(machines.JOINTS, self.angles(self.place), strict=True):
            self.data.joint(name).qpos = self.data.ctrl[self.model.joint(name).id - 1] = angle
        self.coupling = attach(self.model, self.data, self.soil, ["bucket"], carriers=["bed"])
        self.bucket, self.bed = self.coupling.body("bucket"), self.coupling.body("bed")

    @staticmethod
    def angles(place: np.ndarray) -> tuple[float, ...]:
        slew, reach, height, tip = place.tolist()
        return machines.joint_angles(math.radians(slew), reach, height, math.radians(tip))

    def weighed_load(self) -> float:
        """The kilograms in the bucket, from the force sensor at the wrist."""
        force = self.data.site("wrist").xmat.reshape(3, 3) @ self.data.sensor("wrist").data
        return float(force[2] / -self.model.opt.gravity[2] - machines.BUCKET_MASS)

    def perform(self, move: Move, tally: Tally, after_step: Callable[[], None]) -> None:
        start, count = self.place, round(move.seconds / machines.TIME_STEP)
        teeth, readings = self.data.site("teeth").xpos.copy(), []
        force = self.coupling.wrenches[self.model.body("bucket").id, :3]
        limits, is_digging, done = self.model.actuator_forcerange[:, 1], move.name in ("enter", "drag"), 0
        for _ in range(2 * count):
            # In the ground the driver waits for a joint that is at its limit, and gives up after twice the time.
            done += not (is_digging and (np.abs(self.data.actuator_force) >= limits).any())
            self.place = start + (move.place - start) * ((1 - math.cos(math.pi * done / count)) / 2)
            self.data.ctrl = self.angles(self.place)
            self.coupling.step()
            after_step()
            tally.peak_force = max(tally.peak_force, math.hypot(*force))
            if move.name == "weigh" and done > count * 3 / 4:
                readings.append(self.weighed_load())
            if done == count:
                break
        if move.name == "drag":
            tally.dragged.append(float(teeth[0] - self.data.site("teeth").xpos[0]) / (start[1] - NEAR_END))
        if readings:
            tally.lifted.append(load := self.bucket.load.mass)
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
        film = Film(site.coupling, lookat=(1.35, 1.5, 1.0), distance=12.9, azimuth=128, elevation=-30)
    next_frame = 0.0

    def after_step() -> None:
        nonlocal next_frame
        if film and site.data.time >= next_frame:
            film.shoot()
            is_pouring = site.soil.parcels()["volume"].sum() > STREAM
            next_frame = site.data.time + machines.TIME_STEP * arguments.frame_every / (
                SLOW_MOTION if is_pouring else 1
            )

    mass, began = site.soil.totals().mass, time.perf_counter()
    for number in range(arguments.cycles):
        for move in cycle(number)[number == 0 :]:
            site.perform(move, tally, after_step)
        print(f"bucketful {number + 1}: {tally.lifted[-1]:.0f} kg, and the truck has {site.bed.load.mass:.0f} kg")
    spent = time.perf_counter() - began
    if film:
        film.save(arguments.animation)
    figures = {
        "mass_drift": site.soil.totals().mass - mass,
        "payload_kg": sum(tally.lifted),
        "delivered_kg": site.bed.load.mass,
        "weight_error": max(tally.weight_errors),
        "real_time_factor": site.data.time / spent,
        "drag_share": min(tally.dragged),
        "peak_force": tally.peak_force,
        "trench_depth": -site.soil.heights.min(),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
