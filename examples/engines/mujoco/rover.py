"""A rover in MuJoCo drives up 10° of sand, and digs itself in on 30°. The last line printed is JSON."""

import argparse
import json
import math
import time
from pathlib import Path

import mujoco
import numpy as np
from film import STAGE, Film

import talus_soil as ts
from talus_soil.mujoco import Coupling, add_terrain, attach

WHEELS = {"fl": (0.55, 0.5), "fr": (0.55, -0.5), "hl": (-0.55, 0.5), "hr": (-0.55, -0.5)}
RADIUS, RIM_SPEED, GROUSERS = 0.25, 0.5, 6
SLOPES = (1.0, 3.5, 10), (3.5, 6.0, 30)
"""Where each starts and ends, in metres, and its degrees."""


def wheel_xml(mesh: Path | None) -> str:
    if mesh:
        return '<geom type="mesh" mesh="wheel" mass="4"/>'
    # Each bar goes through the drum, and so makes two grousers.
    bars = (f'<geom type="box" size="{RADIUS} .1 .008" euler="0 {180 * i / GROUSERS} 0"/>' for i in range(GROUSERS))
    return f'<geom type="cylinder" size="{RADIUS - 0.025} 0.1" zaxis="0 1 0" mass="4"/>{"".join(bars)}'


def describe(mesh: Path | None = None) -> mujoco.MjSpec:
    wheels = (
        f'<body name="{name}" pos="{x} {y} 0"><joint type="slide" stiffness="6000" damping="400"/>'
        f'<joint name="{name}" axis="0 1 0" armature="0.5"/>{wheel_xml(mesh)}</body>'
        for name, (x, y) in WHEELS.items()
    )
    spec = mujoco.MjSpec.from_string(f"""
<mujoco>{STAGE}
  <option timestep="0.002" integrator="implicitfast"/><statistic extent="6" center="3 0 0"/>
  <default><geom contype="0" conaffinity="0" density="0" rgba="0.45 0.46 0.5 1"/></default>
  <worldbody>
    <body name="chassis" pos="0 0 {RADIUS}">
      <freejoint/><geom type="box" size="0.6 0.38 0.12" pos="0 0 0.14" mass="55" rgba="0.92 0.92 0.9 1"/>
      <geom type="box" size="0.4 0.36 0.01" pos="-0.15 0 0.27" rgba="0.12 0.2 0.45 1"/>
      <geom type="capsule" size="0.02" fromto="0.45 0 0.2 0.45 0 0.7"/>
      <geom type="box" size=".04 .1 .04" pos=".45 0 .7"/>
      {"".join(wheels)}
    </body>
  </worldbody>
  <actuator>{"".join(f'<velocity joint="{name}" kv="200" forcerange="-120 120"/>' for name in WHEELS)}</actuator>
</mujoco>""")
    if mesh:
        spec.add_mesh(name="wheel", file=str(mesh.resolve()))
    return spec


def build(mesh: Path | None = None) -> Coupling:
    spec, x = describe(mesh), np.arange(-1.2, 9, 0.02)
    rise = sum(math.tan(math.radians(slope)) * (x.clip(start, end) - start) for start, end, slope in SLOPES)
    field = ts.Field(np.tile(rise, (151, 1)), 0.02, origin=(x[0], -1.5), materials=["dry_sand"], model="dynamic")
    add_terrain(spec, field)
    model = spec.compile()
    return attach(model, mujoco.MjData(model), field, WHEELS)


def drive(coupling: Coupling, seconds: float) -> float:
    """Gives the metres gained."""
    start, coupling.data.ctrl = coupling.data.qpos[0], RIM_SPEED / RADIUS
    coupling.step(round(seconds / coupling.model.opt.timestep))
    return float(coupling.data.qpos[0] - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wheel", type=Path, metavar="MESH", help="an OBJ or STL, 0.5 m across and with its axle on y")
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="needs OSMesa (Debian: libosmesa6)")
    arguments = parser.parse_args()
    if arguments.wheel and not arguments.wheel.is_file():
        parser.error(f"there is no mesh at {arguments.wheel}")
    coupling = build(arguments.wheel)
    began = time.process_time()
    distance, last = drive(coupling, 16), drive(coupling, 2)
    speed = coupling.data.time / (time.process_time() - began)
    if arguments.picture:
        view = Film(coupling, lookat=coupling.data.qpos[:3] - [0.5, 0, 0.1], distance=5, azimuth=55, elevation=-22)
        view.shoot().save(arguments.picture)
    sinkage = max(coupling.body(name).forces.sinkage for name in WHEELS)
    print(
        json.dumps({"distance": distance + last, "last_speed": last / 2, "sinkage": sinkage, "real_time_factor": speed})
    )


if __name__ == "__main__":
    main()
