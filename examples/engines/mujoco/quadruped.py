"""A 12 kg quadruped in MuJoCo trots over sand. The last line printed is JSON."""

import argparse
import json
import time
from pathlib import Path

import mujoco
import numpy as np
from film import STAGE, Film

import talus_soil as ts
from talus_soil.mujoco import Coupling, add_terrain, attach

LEGS = {"fl": (0.24, 0.15), "fr": (0.24, -0.15), "hl": (-0.24, 0.15), "hr": (-0.24, -0.15)}
BONE, HEIGHT, FOOT_RADIUS = 0.2, 0.3, 0.03
STRIDE_RATE, STRIDE, LIFT = 2.5, 0.14, 0.08
"""In Hz and metres."""


def leg_xml(name: str, x: float, y: float) -> str:
    bone = f'type="capsule" fromto="0 0 0 0 0 {-BONE}"'
    return f"""
    <body pos="{x} {y} 0"><joint name="hip_{name}"/><geom {bone} size="0.022" mass="1"/>
      <body pos="0 0 {-BONE}"><joint name="knee_{name}"/><geom {bone} size="0.012" mass="0.2"/>
        <body name="{name}" pos="0 0 {-BONE}"><geom size="{FOOT_RADIUS}" mass="0.05"/></body>
      </body>
    </body>"""


def angles(ahead: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Those of the hip and the knee of each leg in turn, that put its foot there."""
    bend = np.arccos(np.hypot(ahead, below) / (2 * BONE))
    return np.stack([bend - np.arctan2(ahead, below), -2 * bend], axis=-1).reshape(*ahead.shape[:-1], -1)


def build(soil: ts.Material) -> Coupling:
    spec = mujoco.MjSpec.from_string(f"""
<mujoco>{STAGE}
  <option timestep="0.002" integrator="implicitfast"/><statistic extent="3" center="1.5 0 0"/>
  <default>
    <joint axis="0 1 0" armature="0.01"/><position kp="200" kv="2"/>
    <geom contype="0" conaffinity="0" rgba=".2 .2 .22 1"/>
  </default>
  <worldbody>
    <body name="trunk" pos="0 0 {HEIGHT + FOOT_RADIUS}">
      <freejoint/><geom type="box" size="0.27 0.13 0.05" mass="7" rgba="0.9 0.4 0.1 1"/>
      {"".join(leg_xml(name, *place) for name, place in LEGS.items())}
    </body>
  </worldbody>
  <actuator>{"".join(f'<position joint="hip_{name}"/><position joint="knee_{name}"/>' for name in LEGS)}</actuator>
</mujoco>""")
    field = ts.Field.flat((201, 351), 0.02, origin=(-1, -2), materials=[soil], model="dynamic")
    add_terrain(spec, field)
    model = spec.compile()
    data = mujoco.MjData(model)
    data.qpos[7:] = data.ctrl = angles(np.zeros(4), np.full(4, HEIGHT))
    return attach(model, data, field, LEGS)


def trot(coupling: Coupling, seconds: float) -> None:
    """Diagonal pairs of legs swing in turn, and the stride grows over the first second."""
    times = np.arange(0, seconds, coupling.model.opt.timestep)[:, None]
    phases, effort = 2 * np.pi * STRIDE_RATE * times + [0, np.pi, np.pi, 0], times.clip(max=1)
    controls = coupling.data.ctrl
    for targets in angles(-effort * STRIDE / 2 * np.cos(phases), HEIGHT - effort * LIFT * np.sin(phases).clip(min=0)):
        controls[:] = targets
        coupling.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soil", default="dry_sand", choices=["dry_sand", "gravel", "loam", "stiff_clay"])
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="needs OSMesa (Debian: libosmesa6)")
    arguments = parser.parse_args()
    coupling = build(ts.Material.preset(arguments.soil))
    trunk, began = coupling.data.body("trunk"), time.process_time()
    trot(coupling, 6)
    speed = coupling.data.time / (time.process_time() - began)
    if arguments.picture:
        view = Film(coupling, lookat=trunk.xpos - [0.45, 0, 0.2], distance=2.6, azimuth=115, elevation=-28)
        view.shoot().save(arguments.picture)
    figures = {"distance": trunk.xpos[0], "uprightness": trunk.xmat[8], "print_depth": -coupling.field.heights.min()}
    print(json.dumps({**figures, "real_time_factor": speed}))


if __name__ == "__main__":
    main()
