#!/usr/bin/env python3
"""Plans a scoop in MuJoCo by sampling: copies of the coupling try moves from one state, and the best is played."""

import argparse
import copy
import json
import sys

import mujoco
import numpy as np
from numpy.typing import NDArray
from tqdm import trange

import talus_soil
from talus_soil.mujoco import Batch, Coupling, attach

Floats = NDArray[np.float64]

LOADER = """<mujoco><option timestep="0.01" integrator="implicitfast"/>
  <default><geom type="box" mass="8" friction="0.5"/><position kp="2e4" kv="1500" forcerange="-1500 1500"/></default>
  <worldbody><body name="bucket" pos="0 0 0.15" gravcomp="1">
    <joint name="reach" type="slide" axis="1 0 0"/><joint name="lift" type="slide"/><joint name="tip" axis="0 1 0"/>
    <geom size=".2 .25 .005" pos=".2 0 0"/><geom size=".005 .25 .12" pos="0 0 .12"/>
    <geom size=".2 .005 .12" pos=".2 .25 .12"/><geom size=".2 .005 .12" pos=".2 -.25 .12"/>
  </body></worldbody>
  <actuator><position joint="reach"/><position joint="lift"/><position joint="tip" kp="3e3" kv="200"/></actuator>
</mujoco>"""
FIRST_GUESS = np.array([[0.2, -0.05, 0.0], [0.4, -0.05, 0.0], [0.6, 0.05, -0.2]])
"""Three places to pass: the reach and the lift in metres, and the tip in radians. It barely touches the heap."""
RAISED = [0.6, 0.8, -0.5]
SPREAD = np.array([0.2, 0.06, 0.15])
FRAMES_A_LEG, STEPS_A_FRAME = 20, 4
ELITE = 4
"""The best samples, whose mean is the next guess."""
GOAL = 2
"""The plan has to lift so many times what the first guess does."""


def site() -> Coupling:
    field = talus_soil.Field.flat((51, 76), 0.04, origin=(-0.6, -1), materials=["gravel"])
    field.pour([1.3, 0, 1], 0.25)
    field.settle()
    model = mujoco.MjModel.from_xml_string(LOADER)
    return attach(model, mujoco.MjData(model), field)


def controls(places: Floats) -> Floats:
    corners = np.vstack([np.zeros(3), places, RAISED, RAISED])
    legs = np.linspace(0, len(corners) - 1, FRAMES_A_LEG * (len(corners) - 1))
    return np.stack([np.interp(legs, np.arange(len(corners)), axis) for axis in corners.T], axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--samples", type=int, default=16)
    given = parser.parse_args()
    if given.rounds < 1 or given.samples < ELITE:
        parser.error(f"--rounds must be at least 1, and --samples at least {ELITE}")
    coupling, random = site(), np.random.default_rng(0)
    now, batch = coupling.save(), Batch(copy.copy(coupling) for _ in range(given.samples))
    guess, best, first_kg = FIRST_GUESS, FIRST_GUESS, 0.0
    for number in trange(given.rounds, unit="round", disable=None):
        plans = guess + SPREAD * 0.8**number * random.normal(size=(given.samples, *guess.shape))
        plans[0] = best
        batch.restore(now)
        batch.rollout([controls(plan) for plan in plans], STEPS_A_FRAME)
        loads = np.array([copied.body("bucket").load.mass for copied in batch.couplings])
        guess, best = plans[np.argsort(-loads)[:ELITE]].mean(axis=0), plans[loads.argmax()]
        first_kg = first_kg if number else loads[0]

    for control in controls(best):
        coupling.data.ctrl = control
        coupling.step(STEPS_A_FRAME)
    played = coupling.body("bucket").load.mass
    print(json.dumps({"first_guess_kg": first_kg, "planned_kg": loads.max(), "played_kg": played}))
    if played < GOAL * first_kg:
        sys.exit(f"The plan does not lift {GOAL} times what the first guess does: take more rounds.")


if __name__ == "__main__":
    main()
