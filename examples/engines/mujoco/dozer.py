"""A tracked dozer in MuJoCo strips loam, and its angled blade leaves it on one side. The last line printed is JSON."""

import argparse
import json
import time
from pathlib import Path

import mujoco
import numpy as np
from film import STAGE, Film

import talus_soil as ts
from talus_soil.mujoco import Coupling, add_terrain, attach

ORIGIN = (-2, -3.5)
TRACKS = {"left": 0.7, "right": -0.7}
SPEED, CUT, BLADE_ANGLE = 0.8, 0.05, 30
"""In m/s, metres and degrees."""
STEERING, GRADING = 3.0, 2.0
"""The share by which a belt speeds up for a radian off course, and the blade's rate of closing on its depth in 1/s."""
DRIVER_STEPS = 5


def machine(blade_angle: float) -> str:
    """Its part of a model whose angles are radians."""
    tracks = (
        f'<body name="{name}" pos="0 {y} 0.25"><geom type="box" size="0.9 0.2 0.25" mass="600"/>'
        + "".join(f'<geom type="cylinder" size="0.25 0.2" pos="{x} 0 0" zaxis="0 1 0"/>' for x in (-0.9, 0.9))
        + "</body>"
        for name, y in TRACKS.items()
    )
    return f"""
  <default><default class="dozer">
    <geom contype="0" conaffinity="0" density="0" rgba="0.17 0.17 0.19 1"/>
    <default class="paint"><geom type="box" rgba="0.95 0.68 0.08 1"/></default>
  </default></default>
  <worldbody>
    <body name="hull" childclass="dozer">
      <freejoint/><geom class="paint" size="1.05 0.48 0.35" pos="0 0 0.7" mass="2800"/>{"".join(tracks)}
      <geom type="box" size="0.42 0.44 0.35" pos="-0.55 0 1.4" rgba="0.6 0.78 0.88 1"/>
      <geom class="paint" size="0.48 0.5 0.03" pos="-0.55 0 1.78"/><geom type="box" size=".45 .12 .08" pos="1.4 0 .5"/>
      <body name="blade" pos="1.9 0 0" euler="0 0 {blade_angle}">
        <joint name="lift" type="slide"/><site name="edge" pos="0.12 0 0" group="3"/>
        <geom class="paint" size="0.015 1.25 0.13" pos="0.06 0 0.12" euler="0 -0.524 0" mass="100"/>
        <geom class="paint" size="0.015 1.25 0.25" pos="0.02 0 0.47" euler="0 0.105 0" mass="150"/>
      </body>
    </body>
  </worldbody>
  <actuator><position name="lift" joint="lift" kp="1e6" kv="5e4" ctrlrange="-0.3 0.3"/></actuator>"""


def build() -> Coupling:
    spec = mujoco.MjSpec.from_string(f"""
<mujoco>{STAGE}
  <compiler angle="radian"/><option timestep="0.004" integrator="implicitfast"/><statistic extent="10" center="4 0 0"/>
  {machine(np.radians(BLADE_ANGLE))}
</mujoco>""")
    field = ts.Field.flat((141, 241), 0.05, origin=ORIGIN, materials=["loam"], bank=True, model="dynamic")
    add_terrain(spec, field)
    model = spec.compile()
    return attach(model, mujoco.MjData(model), field, [*TRACKS, "blade"])


def doze(coupling: Coupling, seconds: float, course: float = 0, edge: float = -CUT) -> None:
    """The soil pushes an angled blade sideways, so the driver steers, and holds the edge level as the hull pitches."""
    data, interval, began = coupling.data, DRIVER_STEPS * coupling.model.opt.timestep, coupling.data.time
    while data.time < began + seconds:
        speed, axes = SPEED * min(data.time - began, 1), data.body("hull").xmat
        astray = axes[3] * np.cos(course) - axes[0] * np.sin(course)
        for name, side in TRACKS.items():
            coupling.set_belt(name, [-speed * (1 + np.sign(side) * STEERING * astray), 0, 0])
        data.actuator("lift").ctrl -= GRADING * interval * (data.site("edge").xpos[2] - edge)
        coupling.step(DRIVER_STEPS)
    for name in TRACKS:
        coupling.set_belt(name, [0, 0, 0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--picture", type=Path, metavar="OUT.png", help="needs OSMesa (Debian: libosmesa6)")
    arguments = parser.parse_args()
    coupling = build()
    field, hull, began = coupling.field, coupling.data.body("hull"), time.process_time()
    mass = field.totals().mass
    doze(coupling, 9)
    speed = coupling.data.time / (time.process_time() - began)
    if arguments.picture:
        view = Film(coupling, lookat=hull.xpos + [0.3, 0.3, 0.3], distance=9, azimuth=235, elevation=-28)
        view.shoot().save(arguments.picture)
    spoil = field.heights.clip(min=0)[:, : round((hull.xpos[0] - ORIGIN[0]) / field.cell_size)] * field.cell_size**2
    right, left = (side.sum() for side in np.array_split(spoil, 2))
    figures = {"distance": hull.xpos[0], "left_m3": left, "right_m3": right, "mass_drift": field.totals().mass - mass}
    print(json.dumps({**figures, "real_time_factor": speed}))


if __name__ == "__main__":
    main()
