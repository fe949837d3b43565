"""The MuJoCo adapter, on small models."""

import gc
import os

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import add_terrain, attach

GRAVITY, DT = 9.81, 0.004
DISCRETE = ["discrete"] * hasattr(mujoco.mjtIntegrator, "mjINT_DISCRETE")
FOOT = (
    '<body name="foot" pos="0 0 0.05"><freejoint/><geom name="foot" type="box" size="0.1 0.1 0.05" mass="60"/></body>'
)
TRAY = '<geom type="box" size="0.4 0.4 0.02" mass="50"/>'


def spec_of(bodies, more="", integrator="implicitfast"):
    option = f'<option timestep="{DT}" integrator="{integrator}"/>'
    return mujoco.MjSpec.from_string(f"<mujoco>{option}<worldbody>{bodies}</worldbody>{more}</mujoco>")


def sand(**options):
    return ts.Field.flat((61, 61), 0.05, origin=(-1.5, -1.5), materials=["dry_sand"], **options)


def couple(spec, field=None, *bodies, **options):
    model = spec.compile()
    return attach(model, mujoco.MjData(model), field or sand(), *bodies, **options)


def test_a_prop_falls_into_a_pit_dug_under_it():
    spec, field = spec_of(FOOT), sand()
    add_terrain(spec, field, supports=["foot"])
    coupling = couple(spec, field, [])
    coupling.step(100)
    assert coupling.data.qpos[2] == pytest.approx(0.05, abs=0.005)
    field.write_heights(-0.2, (15, 15, 31, 31))
    coupling.step(300)
    assert coupling.data.qpos[2] == pytest.approx(-0.15, abs=0.005)
    field.write_heights(-3, (15, 15, 31, 31))
    with pytest.raises(ts.InvalidArgumentError, match="more room"):
        coupling.step(20)


@pytest.mark.parametrize("integrator", ["Euler", "implicit", "implicitfast", *DISCRETE])
def test_a_foot_rests_at_bekkers_depth(integrator):
    coupling = couple(spec_of(FOOT, integrator=integrator))
    soil, weight = coupling.field.materials[0], 60 * GRAVITY
    # A load that came on all at once would drive it deeper.
    for lift in np.linspace(weight, 0, 500):
        coupling.data.xfrc_applied[1, 2] = lift
        coupling.step()
        assert coupling.data.xfrc_applied[1].tolist() == [0, 0, lift, 0, 0, 0]
    coupling.step(100)
    depth = (weight / 0.2**2 / (soil.bekker_kc / 0.2 + soil.bekker_kphi)) ** (1 / soil.bekker_n)
    assert 0.05 - coupling.data.qpos[2] == pytest.approx(depth, rel=0.03)
    assert coupling.wrenches[1, 2] == pytest.approx(weight, rel=1e-3)


@pytest.mark.parametrize(("friction", "slides"), [(0.02, True), (2, False)])
def test_a_foot_rubs_by_its_geoms_friction(friction, slides):
    joints = '<joint type="slide" axis="1 0 0"/><joint type="slide" axis="0 0 1"/>'
    foot = f'<body pos="0 0 .008">{joints}<geom type="box" size=".09 .03 .008" mass="33" friction="{friction}"/></body>'
    coupling = couple(spec_of(foot), ts.Field.flat((61, 61), 0.05, origin=(-1.5, -1.5), materials=["loam"], bank=True))
    coupling.step(100)
    for share in np.linspace(0, 0.3, 300):
        coupling.data.qfrc_applied[0] = share * 33 * GRAVITY
        coupling.step()
    assert coupling.data.qpos[0] > 0.02 if slides else coupling.data.qpos[0] < 0.002


@pytest.mark.parametrize("model", ["static", "dynamic"])
def test_a_driven_wheel_pulls_as_it_does_with_no_engine(model):
    radius, mass, speed, spin, steps = 0.25, 50, 0.3, 2.0, 750
    field, height, rising, alone = sand(model=model), radius, 0.0, []
    wheel = field.add_body(ts.Cylinder(radius, 0.1, wxyz=[1, 1, 0, 0]), [0, 0, height])
    wheel.enable_forces(mass=mass, tool_friction=np.arctan(1))
    for time in DT * np.arange(steps):
        wheel.set_pose([speed * time, 0, height], [np.cos(spin * time / 2), 0, np.sin(spin * time / 2), 0])
        wheel.set_velocity([speed, 0, rising], [0, spin, 0])
        field.step(DT)
        pull, _, lift = wheel.forces.total.force
        rising += DT * (lift / mass - GRAVITY)
        height += DT * rising
        alone.append(pull)

    joints = '<joint name="x" type="slide" axis="1 0 0"/><joint type="slide"/><joint name="spin" axis="0 1 0"/>'
    geom = f'<geom type="cylinder" size="{radius} 0.1" zaxis="0 1 0" mass="{mass}"/>'
    motors = '<actuator><velocity joint="x" kv="1e5"/><velocity joint="spin" kv="1e4"/></actuator>'
    coupling = couple(spec_of(f'<body pos="0 0 {radius}">{joints}{geom}</body>', motors), sand(model=model))
    coupling.data.ctrl, coupling.data.qvel = [speed, spin], [speed, 0, spin]
    driven = [coupling.step() or coupling.wrenches[1, 0] for _ in range(steps)]
    assert np.mean(alone[steps // 2 :]) > 20
    assert np.mean(driven[steps // 2 :]) == pytest.approx(np.mean(alone[steps // 2 :]), rel=0.1)


def test_a_mesh_buckets_load_weighs_on_its_body():
    corners = "-.3 -.3 0  .3 -.3 0  .3 .3 0  -.3 .3 0  0 0 -.3"
    asset = f'<asset><mesh name="cup" inertia="shell" vertex="{corners}" face="0 4 1 1 4 2 2 4 3 3 4 0"/></asset>'
    cup = '<geom type="mesh" mesh="cup" pos="0.5 0 0" mass="20"/>'
    arm = f'<body name="cup" pos="0 0 1"><joint axis="0 1 0" stiffness="1e5" damping="3e3"/>{cup}<site/></body>'
    coupling = couple(spec_of(arm, asset), sand(model="dynamic"))
    for _ in range(20):
        coupling.field.pour([0.5, 0, 1.2], 0.001)
        coupling.step(10)
    coupling.step(300)
    load = coupling.body("cup").load
    assert load.volume == pytest.approx(0.02, rel=0.01) and load.center[2] < 1
    moment = GRAVITY * (load.mass * load.center[0] + 20 * coupling.data.xipos[1, 0])
    assert 1e5 * coupling.data.qpos[0] == pytest.approx(moment, rel=0.01)


@pytest.mark.parametrize("model", ["static", "dynamic"])
def test_a_reset_gives_the_same_episode(model):
    field = sand(model=model, order="shuffled", seed=3)
    field.write_heights(0.02, (20, 20, 20, 20))
    bone = '<geom type="capsule" fromto="0 0 0 0.4 0 0" size="0.05"/>'
    leg = f'<body pos="0 0 0.3"><joint name="j" axis="0 1 0"/>{bone}</body>'
    servo = '<actuator><position joint="j" kp="300" kv="20"/></actuator>'
    spec = spec_of(FOOT.replace("</body>", leg + "</body>"), servo)
    add_terrain(spec, field)
    coupling = couple(spec, field)

    def episode():
        coupling.data.qvel[0], coupling.data.ctrl = 2, 1.5
        coupling.step(150)
        return coupling.data.qpos.tolist(), field.heights.tolist()

    first = episode()
    assert field.heights.min() < -0.005
    mujoco.mj_resetData(coupling.model, coupling.data)
    assert episode() == first
    mujoco.mj_resetData(coupling.model, coupling.data)
    coupling.reset(seed=4)
    assert field.heights.min() == 0 and field.options["seed"] == 4


def test_a_body_that_is_put_elsewhere_ploughs_no_furrow():
    coupling = couple(spec_of(FOOT))
    coupling.step(100)
    coupling.data.qpos[0] = 1
    coupling.step(50)
    assert coupling.field.sample([0.5, 0, 0])[0] == 0 and coupling.field.sample([1, 0, 0])[0] < 0


def test_a_mocap_body_digs_and_feels_it():
    coupling = couple(spec_of('<body mocap="true"><geom type="box" size="0.02 0.3 0.1"/></body>'))
    for x in np.linspace(0, 0.5, 200):
        coupling.data.mocap_pos[0, 0] = x
        coupling.step()
    assert coupling.field.sample([0.25, 0, 0])[0] < -0.02 and coupling.wrenches[1, 0] < -100


def test_a_belt_drives_a_track_the_way_that_it_faces():
    coupling = couple(spec_of(FOOT.replace("pos=", 'euler="0 0 90" pos=').replace("0.1 0.1", "0.4 0.2")))
    coupling.set_belt("foot", [-0.5, 0, 0])
    coupling.step(400)
    assert coupling.data.qvel[:2] == pytest.approx([0, 0.5], abs=0.05)


@pytest.mark.parametrize("kind", ["sphere", "capsule", "ellipsoid", "cylinder", "box"])
def test_shapes_lie_where_the_geoms_that_collide_do(kind):
    geom = f'<geom type="{kind}" size="0.1 0.2 0.3" pos="0.1 0.2 0.3" euler="20 30 40"/>'
    ornament = '<geom size="0.2" pos="-0.5 0 0" contype="0" conaffinity="0"/>'
    coupling = couple(spec_of(f'<body pos="0 0 1" euler="50 0 10"><freejoint/>{geom}{ornament}</body>'))
    data, corners = coupling.data, coupling.body(1).triangles().reshape(-1, 3)
    outwards = corners - data.geom_xpos[0]
    middle, axes, size = data.geom_xpos[0], data.geom_xmat[0], coupling.model.geom_size[0]
    reach = [
        mujoco.mju_rayGeom(middle, axes, size, middle, way + 1e-7, coupling.model.geom_type[0]) for way in outwards
    ]
    assert np.median(reach) == pytest.approx(1, abs=1e-3) and max(reach) < 1.01


def tangle(integrator, jacobian):
    """Two trees with every kind of joint, a welded body and a branch, and servos, a limit, friction and an equality."""
    geom = '<geom type="box" size="0.1 0.05 0.08" pos="0.05 0.02 0" contype="0" conaffinity="0"/>'
    return spec_of(f"""
        <body pos="0 0 3"><freejoint/>{geom}
          <body pos=".3 0 0"><joint type="ball" damping="2"/>{geom}<body name="tip" pos="0 .3 0">{geom}</body></body>
          <body pos="-.3 0 0"><joint name="a" type="slide" armature="1"/><joint name="b" axis="1 1 0"/>{geom}</body>
          <body pos="0 -.3 0"><joint name="c" axis="0 1 0" frictionloss="0.5"/>{geom}
            <body pos="0 -.3 0"><joint name="d" type="slide" range="0.002 1"/>{geom}</body>
          </body>
        </body>
        <body name="ball" pos="1 0 3"><freejoint/><geom size="0.1"/></body>""", f"""
        <actuator><position joint="a" kp="300" kv="20"/><velocity joint="b" kv="50" forcerange="-9 9"/></actuator>
        <equality><joint joint1="c" joint2="d" polycoef="0.01 1 0 0 0"/></equality><option jacobian="{jacobian}"/>
        """, integrator)  # fmt: skip


@pytest.mark.parametrize("jacobian", ["dense", "sparse"])
@pytest.mark.parametrize("integrator", ["Euler", "implicitfast", *DISCRETE])
def test_the_coupling_foresees_mujocos_own_step(integrator, jacobian):
    """A load has its own momentum, so it pushes its body by the error in the step that was foreseen for that."""
    spec, field = tangle(integrator, jacobian), sand()
    coupling = couple(spec, field, ["tip", "ball"])
    model, data = coupling.model, coupling.data
    gc.collect()
    field.pour(data.body("tip").xipos + [0, 0, 0.2], 1e-4)
    load = coupling.body("tip").load
    data.ctrl, rows = [0.5, -3], np.zeros((3, model.nv))
    coupling.step()
    mujoco.mj_jac(model, data, rows, None, load.center, model.body("tip").id)
    gained = load.mass * (rows @ data.qvel / DT + [0, 0, GRAVITY])
    assert data.nefc >= 3 and np.linalg.norm(gained) > 0.1
    # The other integrators solve their constraints before they add the damping, so their step is not one problem's.
    allowed = (0.01 if integrator == "discrete" else 0.05) * np.linalg.norm(gained)
    assert coupling.wrenches[model.body("tip").id, :3] == pytest.approx(-gained, abs=allowed)


@pytest.mark.parametrize("count", [4, 9])
def test_feet_that_are_joined_rigidly_do_not_chatter(count):
    turns = np.arange(count) * 2 * np.pi / count
    feet = "".join(f'<body pos="{np.cos(a)} {np.sin(a)} 0"><geom size="0.1" mass="1"/></body>' for a in turns)
    table = f'<body pos="0 0 0.15"><freejoint/><geom type="box" size=".8 .8 .02" mass="80"/>{feet}</body>'
    coupling = couple(spec_of(table), None, range(2, 2 + count))
    coupling.step(500)
    lifts = [coupling.step() or coupling.wrenches[:, 2].sum() for _ in range(50)]
    assert lifts == pytest.approx([(80 + count) * GRAVITY] * 50, rel=0.01)


PLANE = '<geom name="floor" type="plane" size="5 5 1"/>'
HEIGHTFIELD = '<asset><hfield name="h" nrow="16" ncol="16" size="1.5 1.5 2 0.1"/></asset>'
PAIR = '<contact><pair geom1="floor" geom2="foot"/></contact>'


@pytest.mark.parametrize(
    ("floor", "more", "advice"),
    [
        ("", '<option integrator="RK4"/>', "IMPLICITFAST"),
        ("", '<option><flag sleep="enable"/></option>', "sleep"),
        (PLANE, "", r"'foot' collides with geom 'floor'.*geom_contype\[0\]"),
        (PLANE.replace("/>", ' contype="0" conaffinity="0"/>'), PAIR, "delete the contact pair"),
        ('<geom type="box" size="5 5 0.1" pos="0 0 -0.1"/>', "", "collides"),
        ('<geom type="hfield" hfield="h" pos="0 0 -1"/>', HEIGHTFIELD, "collides"),
        ('<geom type="hfield" hfield="h" pos="0.3 0 -1"/>', HEIGHTFIELD, "nrow=61, ncol=61"),
    ],
)
def test_a_model_that_cannot_work_is_told_what_to_change(floor, more, advice):
    field = sand()
    with pytest.raises(ts.InvalidArgumentError, match=advice):
        couple(spec_of(floor + FOOT, more), field)
    assert not field.bodies


@pytest.mark.parametrize(
    ("floor", "more"),
    [
        (PLANE.replace("/>", ' pos="0 0 -1"/>'), ""),
        (PLANE.replace("/>", ' pos="1 0 0" zaxis="-1 0 0"/>'), ""),
        (PLANE, '<contact><exclude body1="world" body2="foot"/></contact>'),
        (PLANE, '<option><flag contact="disable"/></option>'),
    ],
)
def test_a_geom_that_does_not_hold_a_body_up_may_stay(floor, more):
    coupling = couple(spec_of(floor + FOOT, more))
    coupling.step(200)
    assert coupling.wrenches[1, 2] == pytest.approx(60 * GRAVITY, rel=0.01)


def test_mistakes_are_named():
    with pytest.raises(ts.InvalidArgumentError, match="'fot'.*foot"):
        couple(spec_of(FOOT), None, ["fot"])
    with pytest.raises(ts.InvalidArgumentError, match="up"):
        couple(spec_of(FOOT), sand(up="y"))
    with pytest.raises(ts.InvalidArgumentError, match="supports"):
        add_terrain(spec_of(FOOT), sand(), supports=["fot"])
    with pytest.warns(UserWarning, match="gravity"):
        couple(spec_of(FOOT), sand(gravity=1.62))
    with pytest.warns(UserWarning, match="no ground"):
        couple(spec_of(FOOT), ts.Field.flat((9, 9), 0.05, origin=(1, 1)))
    with pytest.warns(UserWarning, match="no geoms: body 'frame'"):
        couple(spec_of(FOOT + '<body name="frame"/>'), None, [1, 2])


def test_a_models_own_heightfield_follows_and_a_carrier_feels_its_load():
    ground = '<geom type="hfield" hfield="h" pos="0 0 -1"/>'
    tray = f'<body name="tray" pos="0 0 0.02"><freejoint/>{TRAY}</body>'
    coupling = couple(spec_of(ground + tray, HEIGHTFIELD), None, carriers="tray")
    coupling.field.pour([0, 0, 1], 0.01)
    coupling.field.write_heights(-0.02, (0, 0, 9, 9))
    coupling.step(200)
    assert coupling.model.hfield("h").data[[1, 8], [1, 8]] == pytest.approx([0.49, 0.5])
    assert coupling.wrenches[1, 2] == pytest.approx(-0.01 * 1600 / 1.12 * GRAVITY, rel=0.01)
    assert coupling.data.qpos[2] == pytest.approx(0.02, abs=0.005)


@pytest.mark.skipif(os.environ.get("MUJOCO_GL") not in ("osmesa", "egl"), reason="it needs MUJOCO_GL=osmesa or egl")
def test_the_renderer_shows_a_pit_a_load_and_a_parcel():
    spec, field = spec_of(f'<body name="tray" mocap="true" pos="-1 0 0.5">{TRAY}</body>'), sand(model="dynamic")
    spec.worldbody.add_camera(name="above", pos=[0, 0, 50], fovy=np.degrees(4 / 50))
    spec.stat.extent = 10
    add_terrain(spec, field)
    coupling = couple(spec, field)
    field.write_heights(-0.1, (45, 45, 11, 11))
    field.pour([-1, 0, 1], 0.05)
    field.settle()
    field.pour([1, -1, 2], 0.01)
    with mujoco.Renderer(coupling.model, 80, 80) as renderer:
        mujoco.mj_forward(coupling.model, coupling.data)
        renderer.update_scene(coupling.data, "above")
        for unused in renderer.scene.geoms[renderer.scene.ngeom :][:50]:
            unused.segid = -1
        coupling.draw(renderer, ground=(0, 1, 0), soil=(1, 0, 0))
        colours = renderer.render().argmax(axis=-1)
        renderer.enable_depth_rendering()
        heights = 50 - renderer.render()
    assert (colours[20, 20], colours[20, 60], colours[40, 20]) == (1, 0, 0)
    assert (
        heights[20, 60] == pytest.approx(-0.1, abs=0.02) and heights[40, 20] > 0.6 and heights[54:66, 54:66].max() > 1.8
    )
    with pytest.raises(ts.InvalidArgumentError, match="open Renderer"):
        coupling.draw(renderer)


@pytest.mark.skipif(os.environ.get("MUJOCO_GL") not in ("osmesa", "egl"), reason="it needs MUJOCO_GL=osmesa or egl")
def test_a_urdf_gets_terrain_of_which_only_what_has_changed_is_sent_again(monkeypatch):
    inertia = '<inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/>'
    spec = mujoco.MjSpec.from_string(f"""<robot name="r"><link name="base"/>
        <joint name="free" type="floating"><parent link="base"/><child link="block"/></joint><link name="block">
        <collision><geometry><box size=".3 .3 .3"/></geometry></collision>
        <inertial><mass value="20"/>{inertia}</inertial>
        </link></robot>""")
    field, sent = ts.Field.flat((201, 201), 0.05, origin=(-1, -1), base_height=-0.2), []
    add_terrain(spec, field)
    coupling = couple(spec, field)
    monkeypatch.setattr(mujoco, "mjr_uploadHField", lambda *given: sent.append(given[2]))
    with mujoco.Renderer(coupling.model, 16, 16) as renderer:
        coupling.draw(renderer)
        coupling.draw(renderer)
        assert len(sent) == coupling.model.nhfield > 4
        sent.clear()
        coupling.step(200)
        coupling.draw(renderer)
        assert len(sent) == 1


def test_supports_are_left_out_by_default():
    spec, field = spec_of(f'<body name="crate" pos="0 0 0.05"><freejoint/>{TRAY}</body>'), sand()
    add_terrain(spec, field, supports=["crate"])
    coupling = couple(spec, field)
    coupling.step(round(1 / DT))
    assert not field.bodies and coupling.data.qpos[2] == pytest.approx(0.02, abs=0.005)


def test_a_time_step_as_a_count_and_another_models_data_are_named():
    coupling = couple(spec_of(f'<body pos="0 0 0.05"><freejoint/>{TRAY}</body>'))
    with pytest.raises(ts.InvalidArgumentError, match="count"):
        coupling.step(DT)
    with pytest.raises(ts.InvalidArgumentError, match="another model"):
        attach(coupling.model, mujoco.MjData(spec_of("").compile()), sand())


def test_an_argument_that_would_do_nothing_is_refused():
    with pytest.raises(ts.InvalidArgumentError, match="come with supports"):
        add_terrain(spec_of(FOOT), sand(), footing_cell=0.1)
    with pytest.raises(ts.InvalidArgumentError, match="only with an MjvScene"):
        couple(spec_of(FOOT), sand()).draw(object(), object())


@pytest.mark.skipif(not DISCRETE, reason="this MuJoCo has no discrete integrator")
def test_a_cloth_under_the_discrete_integrator_changes_nothing():
    cloth = """<flexcomp name="cloth" type="grid" count="3 3 1" spacing=".1 .1 .1" pos="2 0 3" dim="2" radius=".01">
        <edge equality="true"/><pin id="0"/></flexcomp>"""
    with pytest.warns(UserWarning, match="flex"):
        couplings = [couple(spec_of(FOOT + more, integrator="discrete"), None, ["foot"]) for more in ("", cloth)]
    for coupling in couplings:
        coupling.step(500)
        assert not coupling.data.warning.number.any()
    assert couplings[1].data.qpos[:7] == pytest.approx(couplings[0].data.qpos, abs=1e-6)


def test_soil_that_is_poured_on_a_prop_does_not_throw_it():
    spec, field = spec_of(FOOT), sand()
    add_terrain(spec, field, supports=["foot"])
    coupling = couple(spec, field, [])
    field.pour([-0.1, 0, 2], 0.3)
    speeds = [coupling.step() or np.linalg.norm(coupling.data.qvel[:3]) for _ in range(100)]
    assert max(speeds) < 0.5 and field.sample([0, 0, 0])[0] > 0.2


@pytest.mark.parametrize("cone", ["pyramidal", "elliptic"])
def test_a_light_tray_with_a_heavy_load_rests_on_a_geom(cone):
    table = '<geom type="box" size="1 1 0.1" pos="0 0 0.9"/>'
    tray = f'<body name="tray" pos="0 0 1.02"><freejoint/>{TRAY.replace("50", "0.5")}</body>'
    coupling = couple(spec_of(table + tray, f'<option cone="{cone}"/>'), None, carriers="tray")
    coupling.field.pour([0, 0, 2], 0.02)
    coupling.step(500)
    weights = [coupling.step() or -coupling.wrenches[1, 2] for _ in range(50)]
    assert weights == pytest.approx([coupling.body("tray").load.mass * GRAVITY] * 50, rel=0.01)
