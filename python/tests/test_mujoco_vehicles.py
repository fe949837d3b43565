"""Vehicles hold one speed and cover one distance in MuJoCo, whatever the rate and however light their wheels."""

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import attach

RADIUS, SPIN, MASS = 0.3, 3.0, 400
CASES = [(1000, 300), (240, 30), (60, 10), (60, 300)]
"""The rate, and the ratio of the chassis' mass to a wheel's."""
HINGE = '<joint axis="0 1 0"/>'


def wheel(x, y):
    tyre = f'<geom type="cylinder" size="{RADIUS} 0.12" zaxis="0 1 0" mass="{{part}}"/>'
    return f'<body pos="{x} {y} 0"><joint name="axle{x}{y}" axis="0 1 0"/>{tyre}</body>'


def beam(x, y, joint, inside):
    return f'<body pos="{x} {y} 0">{joint}<inertial pos="0 0 0" mass="{{part}}" diaginertia=".1 .1 .1"/>{inside}</body>'


def rocker(y, joint):
    return beam(0, 0, joint, wheel(0.8, y) + beam(-0.4, 0, HINGE, wheel(0.4, y) + wheel(-0.4, y)))


def track(y, joint):
    box = '<geom type="box" size=".8 .12 .15" mass="{part}"/>'
    return f'<body name="track{y}" pos="0 {y} -0.15">{joint}{box}</body>'


def chain(count):
    link = f'<body pos="-0.12 0 0">{HINGE}<geom type="box" size=".05 .05 .04" mass="0.5"/>'
    return beam(-1, 0, HINGE, f'<body pos="-0.4 0 -0.26">{link * count}{"</body>" * count}</body>')


CAR = "".join(wheel(x, y) for x in (-0.7, 0.7) for y in (-0.6, 0.6))
MACHINES = {
    "car": CAR,
    "rover": rocker(-0.6, "") + rocker(0.6, HINGE),
    "crawler": track(-0.6, "") + track(0.6, HINGE),
    "chain": CAR + chain(40),
}


def drive(name, rate, ratio, torque):
    """The chassis' speeds over the last two of four seconds, and its distance."""
    part = MASS / (ratio + MACHINES[name].count("{part}"))
    spec = mujoco.MjSpec.from_string(f"""<mujoco><option timestep="{1 / rate}" integrator="implicitfast"/>
        <default><geom conaffinity="0"/></default><worldbody><body pos="0 0 {RADIUS}"><freejoint/>
        <inertial pos="0 0 0.15" mass="{part * ratio}" diaginertia="30 110 130"/>{MACHINES[name].format(part=part)}
        </body></worldbody></mujoco>""")
    for joint in (joint for joint in spec.joints if joint.name):
        motor = spec.add_actuator(target=joint.name, trntype=mujoco.mjtTrn.mjTRN_JOINT, forcerange=[-torque, torque])
        motor.set_to_velocity(kv=300)
    model = spec.compile()
    field = ts.Field.flat((61, 261), 0.05, origin=(-7, -1.5), materials=["dry_sand"])
    coupling, speeds = attach(model, mujoco.MjData(model), field), []
    for side in (-0.6, 0.6) if name == "crawler" else ():
        coupling.set_belt(f"track{side}", [-SPIN * RADIUS, 0, 0])
    coupling.data.ctrl = SPIN
    for _ in range(4 * rate):
        coupling.step()
        speeds.append(coupling.data.qvel[0])
    return np.array(speeds[2 * rate :]), coupling.data.qpos[0]


@pytest.mark.parametrize("name", MACHINES)
def test_it_holds_its_speed(name):
    trips = [drive(name, *case, torque=1000) for case in CASES]
    for speeds, _ in trips:
        assert speeds == pytest.approx(speeds.mean(), rel=0.05) and speeds.mean() > 0.6 * SPIN * RADIUS
    distances = [distance for _, distance in trips]
    assert max(distances) < 1.05 * min(distances)


@pytest.mark.parametrize("name", ["car", "rover", "chain"])
def test_motors_that_are_too_weak_stall(name):
    for case in (60, 300), (240, 10):
        speeds, distance = drive(name, *case, torque=5)
        assert np.abs(speeds).max() < 0.005 and abs(distance) < 0.05


@pytest.mark.parametrize("soil", ["loam", "dry_sand"])
@pytest.mark.parametrize("model_of_soil", ["static", "dynamic"])
def test_a_light_wheel_under_a_steady_torque_slips_alike_at_any_rate(model_of_soil, soil):
    def slip(rate):
        model = mujoco.MjModel.from_xml_string(f"""<mujoco><option timestep="{1 / rate}"/><worldbody><body pos="0 0 .4">
          <joint type="slide" axis="1 0 0"/><joint type="slide"/><inertial pos="0 0 0" mass="260" diaginertia="1 1 1"/>
          <body name="wheel"><joint name="axle" axis="0 1 0"/>
            <geom type="cylinder" size=".4 .15" zaxis="0 1 0" mass="30"/></body>
          </body></worldbody><actuator><motor joint="axle"/></actuator></mujoco>""")
        data = mujoco.MjData(model)
        field = ts.Field.flat((31, 251), 0.04, origin=(-1, -0.6), materials=[soil], model=model_of_soil)
        coupling = attach(model, data, field, ["wheel"])
        for share in np.linspace(0, 1, rate):
            data.qfrc_applied[1] = (1 - share) * 290 * 9.81
            coupling.step()
        data.ctrl[0] = 200 if soil == "loam" else 330
        coupling.step(2 * rate)
        start = data.qpos.copy()
        coupling.step(rate)
        way, _, turn = data.qpos - start
        assert way > 0.3
        return 1 - way / (0.4 * turn)

    assert np.ptp([slip(rate) for rate in (60, 120, 480)]) < 0.05
