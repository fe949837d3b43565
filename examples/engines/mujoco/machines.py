"""A five-tonne excavator and a tipper truck, as a MuJoCo model."""

import math
from itertools import pairwise

from film import STAGE

TIME_STEP = 0.004

BOOM_FOOT, BOOM, STICK = (0.5, 1.3), 3.0, 1.7
PROFILE = ((0.0, 0.0), (0.08, -0.25), (0.0, -0.45), (-0.2, -0.52), (-0.42, -0.44), (-0.9, 0.0))
"""The bucket from its pin to its teeth, as (x, z), when it is level."""
BUCKET_WIDTH, BUCKET_MASS = 0.7, 120.0
TRUCK = (0.0, 3.9, 0.9)
BED = (
    ((1.3, 1.0, 0.04), (0.0, 0.0, 0.0)),
    ((1.3, 0.04, 0.22), (0.0, -0.96, 0.22)),
    ((1.3, 0.04, 0.22), (0.0, 0.96, 0.22)),
    ((0.04, 1.0, 0.22), (1.26, 0.0, 0.22)),
    ((0.04, 1.0, 0.35), (-1.26, 0.0, 0.35)),
)
"""The half extents and the centre of each of the plates of the truck's bed."""

# For each joint: its torque limit in N·m, its servo's stiffness, and its armature.
JOINTS = {"slew": (30e3, 5e5, 500), "boom": (200e3, 2e6, 800), "stick": (35e3, 8e5, 300), "bucket": (30e3, 3e5, 60)}
YELLOW, DARK, BLUE, GLASS = "0.95 0.68 0.08 1", "0.17 0.17 0.19 1", "0.16 0.38 0.66 1", "0.6 0.78 0.88 1"


def joint_angles(slew: float, reach: float, height: float, tip: float) -> tuple[float, float, float, float]:
    """The angles that put the bucket's teeth at a reach and a height, tipped down by `tip`."""
    length = -PROFILE[-1][0]
    x, z = reach + length * math.cos(tip) - BOOM_FOOT[0], height + length * math.sin(tip) - BOOM_FOOT[1]
    stick = -math.acos((x * x + z * z - BOOM**2 - STICK**2) / (2 * BOOM * STICK))
    boom = math.atan2(z, x) - math.atan2(STICK * math.sin(stick), BOOM + STICK * math.cos(stick))
    return slew, boom, stick, tip - boom - stick


def _words(*numbers: float) -> str:
    return " ".join(f"{number:.5g}" for number in numbers)


def _box(half: tuple[float, ...], centre: tuple[float, ...], colour: str, mass: float = 0) -> str:
    return f'<geom type="box" size="{_words(*half)}" pos="{_words(*centre)}" rgba="{colour}" mass="{mass}"/>'


def _beams(line: tuple[tuple[float, float], ...], width: float, depth: float, colour: str, mass: float) -> str:
    """Boxes along a line of (x, z)."""
    return "".join(
        f'<geom type="box" size="{_words(math.dist(a, b) / 2 + depth / 6, width / 2, depth / 2)}" rgba="{colour}" '
        f'pos="{_words((a[0] + b[0]) / 2, 0, (a[1] + b[1]) / 2)}" mass="{mass / (len(line) - 1)}" '
        f'axisangle="0 -1 0 {math.atan2(b[1] - a[1], b[0] - a[0])}"/>'
        for a, b in pairwise(line)
    )


def _wheel(x: float, y: float, z: float, radius: float, width: float) -> str:
    """What is seen of a wheel or a roller, and the sphere in it that stands on the heightfield."""
    return (
        f'<geom type="cylinder" size="{radius} {width / 2}" pos="{x} {y} {z}" zaxis="0 1 0" rgba="{DARK}" mass="60"/>'
        f'<geom size="{radius}" pos="{x} {y} {z}" contype="1" group="3" mass="0"/>'
    )


def _joint(name: str, axis: str = "0 -1 0") -> str:
    return f'<joint name="{name}" axis="{axis}" armature="{JOINTS[name][2]}"/>'


def model_xml(strength: float, others: str = "") -> str:
    """The whole scene. `strength` scales the arm's torque limits, and `others` is more of the model."""
    side = " ".join(_words(x, y, z) for y in (-0.012, 0.012) for x, z in PROFILE)
    tracks = "".join(
        _box((1.05, 0.19, 0.24), (0, y, 0.25), DARK, 500)
        + "".join(_wheel(x, y, 0.25, 0.25, 0.36) for x in (-1.05, 0, 1.05))
        for y in (-0.8, 0.8)
    )
    servos = "".join(
        f'<position joint="{name}" kp="{stiffness}" kv="{stiffness / 10}" '
        f'forcerange="{_words(-share * limit, share * limit)}"/>'
        for share, (name, (limit, stiffness, _)) in zip((1, strength, strength, strength), JOINTS.items(), strict=True)
    )
    return f"""
<mujoco model="excavator">{STAGE}
  <compiler angle="radian"/>
  <option timestep="{TIME_STEP}" integrator="implicitfast" cone="elliptic" impratio="10"/>
  <statistic extent="10" center="2 1.5 0"/>
  <default><geom contype="0" conaffinity="0"/></default>
  <asset><mesh name="side" vertex="{side}"/></asset>
  <worldbody>
    <body name="undercarriage">
      <freejoint/>{tracks}{_box((0.6, 0.62, 0.2), (0, 0, 0.45), DARK, 600)}
      <body name="house">
        {_joint("slew", "0 0 1")}
        {_box((1.0, 0.9, 0.2), (-0.3, 0, 0.87), YELLOW, 900)}{_box((0.4, 0.9, 0.25), (-0.9, 0, 1.3), YELLOW, 1200)}
        {_box((0.48, 0.34, 0.5), (0.1, 0.54, 1.55), GLASS)}{_box((0.52, 0.37, 0.04), (0.1, 0.54, 2.08), YELLOW)}
        {_box((0.2, 0.16, 0.2), (0.45, 0, 1.2), DARK)}
        <body name="boom" pos="{BOOM_FOOT[0]} 0 {BOOM_FOOT[1]}">
          {_joint("boom")}{_beams(((0, 0), (1.4, 0.5), (BOOM, 0)), 0.22, 0.26, YELLOW, 250)}
          <body name="stick" pos="{BOOM} 0 0">
            {_joint("stick")}{_beams(((-0.35, 0), (STICK, 0)), 0.16, 0.18, YELLOW, 130)}
            <body name="bucket" pos="{STICK} 0 0">
              {_joint("bucket")}{_beams(PROFILE, BUCKET_WIDTH, 0.025, DARK, BUCKET_MASS)}
              <geom type="mesh" mesh="side" pos="0 {-BUCKET_WIDTH / 2} 0" rgba="{DARK}" mass="0"/>
              <geom type="mesh" mesh="side" pos="0 {BUCKET_WIDTH / 2} 0" rgba="{DARK}" mass="0"/>
              <site name="wrist" group="3"/><site name="teeth" pos="{PROFILE[-1][0]} 0 {PROFILE[-1][1]}" group="3"/>
            </body>
          </body>
        </body>
      </body>
    </body>
    <body name="truck" pos="{_words(*TRUCK)}">
      <freejoint/><body name="bed">{"".join(_box(half, centre, BLUE, 80) for half, centre in BED)}</body>
      {_box((1.9, 0.5, 0.12), (-0.6, 0, -0.2), DARK, 1200)}{_box((0.55, 0.9, 0.35), (-1.95, 0, 0.2), BLUE, 400)}
      {_box((0.5, 0.85, 0.22), (-1.93, 0, 0.77), GLASS)}{_box((0.53, 0.88, 0.03), (-1.93, 0, 1.02), BLUE)}
      {"".join(_wheel(x, y, 0.4 - TRUCK[2], 0.4, 0.3) for x in (-1.9, 0.6) for y in (-0.8, 0.8))}
    </body>
  </worldbody>
  <actuator>{servos}</actuator>
  <sensor><force name="wrist" site="wrist"/></sensor>{others}
</mujoco>"""
