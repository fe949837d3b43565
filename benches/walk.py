"""Walks Unitree's Go1 or G1 under its public policy, on a floor and on soil. It prints falls and costs.

The folder has go1.xml, g1.xml and their ONNX policies, from google-deepmind/mujoco_playground. It needs onnxruntime.
"""

import argparse
import math
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
import onnxruntime
from numpy.typing import NDArray

import talus_soil
from talus_soil._enums import Preset
from talus_soil.mujoco import Coupling, attach

# What the policies were trained with.
STANCES = {"go1": "home", "g1": "knees_bent"}
POLICY_SECONDS, STRIDES_A_SECOND, RADIANS_AN_ACTION = 0.02, 1.5, 0.5
# The cosine of the trunk's tilt under which it has fallen, and the metres by which soil may add to its straying.
FALLEN, MOST_STRAYING = 0.6, 1.0
CELL = 0.02
REWOUND = 50


@dataclass(frozen=True)
class Walk:
    is_up: bool
    end: NDArray[np.float64]
    step_seconds: float
    """Of processor time, without the policy's."""
    footfalls: int
    """The fewest that any foot's contact sensor has counted."""
    rewind_steps: float
    """What saving and then restoring after `REWOUND` steps costs, in steps."""


def observe(robot: str, data: mujoco.MjData, motion: list[NDArray[np.float64]], speed: float) -> NDArray[np.float32]:
    """`motion` has the joints' angles from the stance, their speeds and the last action."""
    command = np.array([speed, 0, 0])
    if robot == "go1":
        senses = [data.sensor("local_linvel").data, data.sensor("gyro").data, -data.site("imu").xmat[6:]]
        return np.concatenate([*senses, *motion, command], dtype=np.float32)
    senses = [data.sensor(f"{name}_pelvis").data for name in ("local_linvel", "gyro")]
    legs = math.tau * STRIDES_A_SECOND * data.time + np.array([0, math.pi])
    down = -data.site("imu_in_pelvis").xmat[6:]
    return np.concatenate([*senses, down, command, *motion, np.cos(legs), np.sin(legs)], dtype=np.float32)


def rewind_cost(coupling: Coupling) -> float:
    began = time.thread_time()
    state, saved = coupling.save(), time.thread_time()
    coupling.step(REWOUND)
    stepped = time.thread_time()
    coupling.restore(state)
    return (time.thread_time() - stepped + saved - began) / (stepped - saved) * REWOUND


class Walker:
    """A robot with its policy, on a preset's soil or else on its own floor."""

    def __init__(
        self, folder: Path, robot: str, soil: Preset | None, seed: int = 0, half_side: float = 8, **options: Any
    ) -> None:
        model = mujoco.MjModel.from_xml_path(str(folder / f"{robot}.xml"))
        data, nudge = mujoco.MjData(model), np.random.default_rng(seed).uniform(-1, 1, 4)
        mujoco.mj_resetDataKeyframe(model, data, model.key(STANCES[robot]).id)
        self.robot, self.model, self.data = robot, model, data
        self.stance, self.action = data.qpos[7:].copy(), np.zeros(model.nu)
        data.qvel[:2] = 0.05 * nudge[:2]
        data.qpos[:3] += [*0.02 * nudge[2:], 0.005]
        mujoco.mj_forward(model, data)
        self.coupling = None
        if soil:
            size, origin = (round(2 * half_side / CELL) + 1,) * 2, (-half_side,) * 2
            field = talus_soil.Field.flat(
                size, CELL, origin=origin, materials=[soil], **{"model": "dynamic", **options}
            )
            self.coupling = attach(model, data, field, replace_floor=True)
        one_thread = onnxruntime.SessionOptions()
        one_thread.intra_op_num_threads = one_thread.inter_op_num_threads = 1
        self.policy = onnxruntime.InferenceSession(folder / f"{robot}_policy.onnx", one_thread)

    def stride(self, speed: float) -> tuple[NDArray[np.float64], float]:
        """Acts once and steps until it is time for the next action. It gives the controls and the steps' seconds."""
        data, count = self.data, round(POLICY_SECONDS / self.model.opt.timestep)
        seen = observe(self.robot, data, [data.qpos[7:] - self.stance, data.qvel[6:], self.action], speed)
        self.action = self.policy.run(None, {"obs": seen[None]})[0][0]
        data.ctrl = controls = self.stance + RADIANS_AN_ACTION * self.action
        began = time.thread_time()
        self.coupling.step(count) if self.coupling else mujoco.mj_step(self.model, data, count)
        return controls, time.thread_time() - began


def walk(given: argparse.Namespace, soil: Preset | None, seed: int) -> Walk:
    walker = Walker(given.robots, given.robot, soil, seed, bank=given.bank, model=given.model)
    model, data, coupling, spent = walker.model, walker.data, walker.coupling, 0.0
    feet = [model.sensor_adr[it] for it in range(model.nsensor) if model.sensor(it).name.endswith("floor_found")]
    touches = []
    while data.time < given.seconds and data.xmat[1, 8] > FALLEN:
        is_timed = data.time >= given.untimed
        spent += walker.stride(given.speed)[1] * is_timed
        touches.append(data.sensordata[feet] > 0)
    footfalls = (np.diff(np.array(touches, int), axis=0) > 0).sum(axis=0).min()
    steps = max(data.time - given.untimed, POLICY_SECONDS) / model.opt.timestep
    ended = bool(data.xmat[1, 8] > FALLEN), data.qpos[:2].copy(), spent / steps
    return Walk(*ended, footfalls, min(rewind_cost(coupling) for _ in range(3)) if coupling else 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robots", type=Path, help="the folder")
    parser.add_argument("robot", choices=list(STANCES))
    parser.add_argument("--soils", nargs="+", default=["loam"], help="presets")
    parser.add_argument("--bank", action="store_true", help="the ground is undisturbed, and not loose")
    parser.add_argument("--model", choices=["static", "dynamic"], default="dynamic")
    parser.add_argument("--walks", type=int, default=8)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--untimed", type=float, default=0, help="the first of those seconds, in which it settles")
    parser.add_argument("--speed", type=float, default=0.6, help="in m/s")
    parser.add_argument("--check", action="store_true", help="fail if it falls, strays, or does not feel its footfalls")
    given = parser.parse_args()
    goal, missed = np.array([given.speed * given.seconds, 0]), []
    print(f"{'':12}{'up':>6}{'strays':>9}{'a step':>10}{'over a floor':>14}{'footfalls':>11}{'rewind':>14}")
    for soil in given.soils:
        floor, walks = zip(*((walk(given, None, it), walk(given, soil, it)) for it in range(given.walks)), strict=True)
        more = max(math.dist(it.end, goal) - math.dist(hard.end, goal) for it, hard in zip(walks, floor, strict=True))
        up, (step, bare) = sum(it.is_up for it in walks), (min(it.step_seconds for it in of) for of in (walks, floor))
        felt, on_floor, rewind = walks[0].footfalls, floor[0].footfalls, min(it.rewind_steps for it in walks)
        figures = f"{more:+7.2f} m{1e6 * step:7.0f} µs{step / bare:13.1f}×{felt:8}/{on_floor:2}{rewind:8.1f} steps"
        print(f"{soil:12}{up:4}/{given.walks}{figures}", flush=True)
        missed += [soil] if up < given.walks or more > MOST_STRAYING or not on_floor / 2 < felt < 2 * on_floor else []
    if given.check and missed:
        sys.exit(f"missed: {', '.join(missed)}")


if __name__ == "__main__":
    main()
