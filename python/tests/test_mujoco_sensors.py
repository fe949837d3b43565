"""What reads a floor in MuJoCo reads the soil."""

import pickle

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import add_terrain, attach

FLOOR = '<geom name="floor" type="plane" size="5 5 1"/>'
FEET = {
    "box": '<geom name="foot" type="box" size=".08 .05 .02" mass="5"/>',
    "sphere": '<geom name="foot" size=".02" mass="0.5"/>',
    "capsule": '<geom name="foot" type="capsule" size=".02 .06" zaxis="1 0 0" mass="2"/>',
    "cylinder": '<geom name="foot" type="cylinder" size=".07 .02" mass="5"/>',
}
SITES = """<site name="all" type="box" size=".1 .1 .05"/><site name="toe" type="box" pos=".06 0 0" size=".04 .1 .05"/>
    <body name="shin" pos="0 0 .03"><inertial pos="0 0 0" mass="0.2" diaginertia="1e-4 1e-4 1e-4"/>
    <site name="shin"/></body>"""
SENSORS = """<touch name="touch" site="all"/><accelerometer name="imu" site="all"/><force name="ankle" site="all"/>
    <force name="knee" site="shin"/>"""
OF_CONTACTS = """<contact name="net" geom1="floor" geom2="foot" data="found force" reduce="netforce"/>
    <contact name="first" geom1="foot" geom2="floor" data="normal" reduce="mindist"/>"""


def ground(soil="road", **options):
    return ts.Field.flat((101, 101), 0.01, origin=(-0.5, -0.5), materials=[soil], bank=True, **options)


def standing(foot="box", floor=FLOOR, sensors=SENSORS + OF_CONTACTS, options=""):
    body = f'<body name="foot" pos="0 0 .02"><freejoint/>{FEET[foot]}{SITES}</body>'
    xml = f"<mujoco><option {options}/><worldbody>{floor}{body}</worldbody><sensor>{sensors}</sensor></mujoco>"
    model = mujoco.MjModel.from_xml_string(xml)
    return model, mujoco.MjData(model)


def readings(model, data):
    forces = np.zeros((data.ncon, 6))
    for index, force in enumerate(forces):
        mujoco.mj_contactForce(model, data, index, force)
    mujoco.mj_rnePostConstraint(model, data)
    return np.concatenate([data.sensordata, data.cfrc_ext[1], [forces[:, 0].sum()]])


@pytest.mark.parametrize("options", ["", 'cone="elliptic" jacobian="sparse" integrator="implicitfast"', 'solver="PGS"'])
@pytest.mark.parametrize("foot", FEET)
def test_each_sensor_reads_what_it_does_on_a_floor(foot, options):
    sensors = SENSORS + OF_CONTACTS + ('<touch site="toe"/>' if foot in ("box", "capsule") else "")
    model, data = standing(foot, sensors=sensors, options=options)
    mujoco.mj_step(model, data, 500)
    on_floor = pytest.approx(readings(model, data), rel=0.05, abs=0.1)
    coupling = attach(*standing(foot, sensors=sensors, options=options), ground(), replace_floor=True)
    coupling.step(500)
    assert readings(coupling.model, coupling.data) == on_floor
    assert readings(coupling.model, pickle.loads(pickle.dumps(coupling.data))) == on_floor
    coupling.forward()
    assert readings(coupling.model, coupling.data) == on_floor
    assert not coupling.data.qfrc_applied.any() and not coupling.data.xfrc_applied.any()


@pytest.mark.parametrize("integrator", ["Euler"] + ["discrete"] * hasattr(mujoco.mjtIntegrator, "mjINT_DISCRETE"))
@pytest.mark.parametrize("floor", ["", FLOOR])
def test_a_foot_feels_its_weight_with_any_floor_or_none(floor, integrator):
    model, data = standing(floor=floor, sensors=SENSORS, options=f'integrator="{integrator}"')
    coupling = attach(model, data, ground("loam"), replace_floor=True)
    for call in lambda: coupling.step(500), coupling.forward:
        call()
        felt = data.sensor("touch").data[0], data.cfrc_ext[1, 5], 5.2 * data.sensor("imu").data[2]
        assert felt == pytest.approx([5.2 * 9.81] * 3, rel=0.01)
    data.qpos[2] = 1
    coupling.forward()
    assert data.sensor("touch").data[0] == 0 and abs(data.sensor("imu").data[2]) < 1e-9


def test_a_floor_under_a_layer_of_soil_is_replaced_too():
    model, data = standing(floor=FLOOR.replace("/>", ' pos="0 0 -.1"/>'))
    attach(model, data, ground(), replace_floor=True).step(200)
    assert model.geom_conaffinity[0] == 0 and data.sensor("net").data[0] == 4


def test_a_floor_that_the_user_has_taken_off_is_the_one_that_sensors_name():
    model, data = standing(floor=FLOOR.replace("/>", ' pos="0 0 -5" contype="0" conaffinity="0"/>'))
    attach(model, data, ground()).step(200)
    assert data.sensor("net").data[0] == 4 and {tuple(it.geom) for it in data.contact} == {(0, 1)}


def test_a_contact_names_the_geom_that_touches():
    geoms = '<geom name="heel" pos="-.1 0 0" size=".03"/><geom name="toe" pos=".1 0 .05" size=".03"/>'
    sensors = "".join(f'<contact geom1="{name}" geom2="floor"/>' for name in ("heel", "toe"))
    model = mujoco.MjModel.from_xml_string(
        f"""<mujoco><worldbody>{FLOOR}<body pos="0 0 .03"><joint type="slide"/>{geoms}</body></worldbody>
        <sensor>{sensors}</sensor><contact><pair geom1="floor" geom2="heel"/></contact></mujoco>"""
    )
    coupling = attach(model, mujoco.MjData(model), ground("dry_sand"), replace_floor=True)
    coupling.step(200)
    assert coupling.data.sensordata.tolist() == [1, 0]
    assert coupling.wrenches[1, 2] == pytest.approx(9.81 * model.body_mass[1], rel=0.01)


RANGES = """<mujoco><worldbody>{}<geom type="box" pos=".2 .1 .05" size=".05 .05 .05"/>
    <body name="mast"><site name="eye" pos="0 0 .5" zaxis=".1 0 -1"/><site name="sky" pos="0 0 .5"/>
    <camera name="wide" pos="0 0 .5" euler="10 5 0" resolution="6 4" fovy="50"/>
    <camera name="lens" pos="0 0 .5" resolution="4 3" sensorsize=".004 .003" focal=".005 .006"
        principal=".0004 -.0002"/></body>
    <body pos="-.4 -.4 .1"><freejoint/><geom size=".02"/></body></worldbody>
    <sensor><rangefinder site="eye"/><rangefinder site="eye" cutoff=".3"/>{}</sensor></mujoco>"""
ALL_PARTS = "".join(
    f'<rangefinder {source} data="dist dir origin point normal depth"/>'
    for source in ('site="eye"', 'site="sky"', 'camera="wide"', 'camera="lens"')
)


@pytest.mark.parametrize(("floor", "is_drawn"), [("", False), (FLOOR, False), (FLOOR, True)])
def test_rangefinders_see_the_soil_as_it_is_now(floor, is_drawn):
    lowered = mujoco.MjModel.from_xml_string(RANGES.format(FLOOR.replace("/>", ' pos="0 0 -.1"/>'), ALL_PARTS))
    expected = mujoco.MjData(lowered)
    mujoco.mj_forward(lowered, expected)
    spec, field = mujoco.MjSpec.from_string(RANGES.format(floor, ALL_PARTS)), ground()
    if is_drawn:
        add_terrain(spec, field)
    model = spec.compile()
    coupling = attach(model, mujoco.MjData(model), field, replace_floor=True)
    field.write_heights(-0.1)
    coupling.step(2)
    assert coupling.data.sensordata == pytest.approx(expected.sensordata, abs=1e-5)


@pytest.mark.parametrize(
    ("bodies", "more", "said"),
    [
        (
            '<flexcomp name="f" type="grid" count="2 2 2" dim="3" pos="0 0 1"><edge equality="true"/></flexcomp>',
            "",
            "flex",
        ),
        ('<body name="crate"><freejoint/><geom size=".1"/></body>', "", "nothing holds up body 'crate'"),
        (
            '<site name="s"/>',
            '<sensor><rangefinder site="s" nsample="3" delay=".004"/></sensor>',
            "will not see the soil",
        ),
    ],
)
def test_what_the_soil_will_miss_gets_a_warning(bodies, more, said):
    model = mujoco.MjModel.from_xml_string(f"<mujoco><worldbody>{bodies}</worldbody>{more}</mujoco>")
    with pytest.warns(UserWarning, match=said):
        attach(model, mujoco.MjData(model), ground(), [])
