"""A coupling to MuJoCo is saved, copied and stepped in batches, with the same bits."""

import copy
import pickle

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import Batch, add_terrain, attach

DIGGER = """<mujoco><option timestep=".004" integrator="implicitfast"/><worldbody>
  <body name="hull" pos="0 0 .1"><freejoint/><geom type="box" size=".3 .2 .1" mass="60"/><site name="s" size=".5"/>
    <body pos=".3 0 .15"><joint name="arm" axis="0 1 0" damping="5" range="-1 60"/>
      <geom type="box" pos=".35 0 0" size=".15 .1 .01" mass="3"/></body></body>
  <body name="crate" pos="-.8 0 .1"><freejoint/><geom type="box" size=".1 .1 .1"/></body>
  <body name="plough" mocap="true" pos="0 .8 0"><geom type="box" size=".05 .05 .05"/></body>
</worldbody><actuator><position joint="arm" kp="300" kv="20"/></actuator><sensor><touch site="s"/></sensor>
<keyframe><key time="0.02"/></keyframe></mujoco>"""
CONTROLS = np.sin(np.arange(12.0))[:, None] + 0.3


def digger(has_props=False, model="dynamic"):
    spec = mujoco.MjSpec.from_string(DIGGER)
    field = ts.Field.flat((81, 81), 0.03, origin=(-1.2, -1.2), materials=["loam", "dry_sand"], bank=True, model=model)
    field.write_stratum(1, -0.02)
    if has_props:
        add_terrain(spec, field, supports=["crate"])
    compiled = spec.compile()
    return attach(compiled, mujoco.MjData(compiled), field)


def play(coupling, controls=CONTROLS):
    for control in controls:
        coupling.data.ctrl = control
        coupling.data.mocap_pos[0, 0] += 0.01
        coupling.step(10)
    data = coupling.data
    return [it.tobytes() for it in (data.qpos, data.qvel, data.sensordata, coupling.wrenches, coupling.field.heights)]


@pytest.mark.parametrize(("has_props", "model"), [(False, "dynamic"), (True, "static")])
def test_a_restored_or_copied_coupling_replays_bit_for_bit(has_props, model):
    coupling = digger(has_props, model)
    play(coupling)
    state, copies = (
        coupling.save(),
        [copy.copy(coupling), copy.deepcopy(coupling), pickle.loads(pickle.dumps(coupling))],
    )
    assert (copies[0].model is coupling.model) != has_props
    first = play(coupling)
    assert [play(it) for it in copies] == [first] * 3
    for restored, saved in (coupling, state), (coupling, pickle.loads(pickle.dumps(state))), (copies[0], state):
        assert play(restored, -CONTROLS) != first
        restored.restore(saved)
        assert play(restored) == first


def test_a_restore_brings_back_what_a_policy_reads():
    coupling = digger()
    play(coupling)
    data, state = coupling.data, coupling.save()
    sensed, places = data.sensordata.copy(), data.xpos.copy()
    play(coupling, -CONTROLS)
    assert (data.sensordata != sensed).all()
    coupling.restore(state)
    assert (data.sensordata == sensed).all() and data.xpos == pytest.approx(places, abs=0.01)


def test_steps_give_the_same_bits_however_they_are_called():
    whole, halves = digger(), digger()
    whole.step(60)
    for _ in range(60):
        halves.step1()
        halves.step2()
        halves.forward()
    assert whole.data.qpos.tolist() == halves.data.qpos.tolist()
    with pytest.raises(ts.InvalidArgumentError, match="follow the first"):
        halves.step2()


def test_a_rewind_is_refused_unless_it_is_a_reset():
    coupling = digger()
    play(coupling)
    dug = coupling.field.heights
    coupling.data.time -= 0.02
    with pytest.raises(ts.InvalidArgumentError, match="gone back.*restore"):
        coupling.step()
    assert np.array_equal(coupling.field.heights, dug) and dug.min() < -0.02
    mujoco.mj_resetDataKeyframe(coupling.model, coupling.data, 0)
    coupling.forward()
    assert not coupling.field.heights.any()


def test_a_state_of_another_model_is_refused():
    coupling = digger()
    before = play(coupling), coupling.save()
    with pytest.raises(ts.SnapshotError, match="another model"):
        coupling.restore(digger(has_props=True).save())
    assert coupling.field.heights.tobytes() == before[0][-1]


def test_a_batch_gives_what_each_coupling_would_on_any_threads():
    first, controls = digger(), np.stack([CONTROLS, -CONTROLS, CONTROLS / 2])
    alone = copy.copy(first)
    for control in controls[2]:
        alone.data.ctrl = control
        alone.step(5)
    results = []
    for threads in 1, 3:
        batch = Batch([copy.copy(first) for _ in range(3)], threads=threads)
        states, sensors = batch.rollout(controls, count=5)
        assert states[2, -1, 1 : 1 + first.model.nq].tolist() == alone.data.qpos.tolist()
        assert sensors[2, -1].tolist() == alone.data.sensordata.tolist() != [0]
        assert np.array_equal(batch.wrenches[2], alone.wrenches) and np.array_equal(batch.read()[0], states[:, -1])
        results.append(states.tobytes())
        batch.reset([True, False, True])
        assert batch.read()[0][:, 0].tolist() == [0, states[1, -1, 0], 0]
        assert [bool(it.field.heights.any()) for it in batch.couplings] == [False, True, False]
        assert np.array_equal(batch.step(controls[:, 0], 5)[0][::2], states[::2, 0])
        batch.reset(states=states[:, 3], seeds=[4, 5, 6])
        assert np.array_equal(batch.read()[0], states[:, 3]) and batch.couplings[1].field.options["seed"] == 5
    assert results[0] == results[1]


def test_a_batch_refuses_what_its_threads_would_share():
    one, props = digger(), digger(has_props=True)
    shares_data = attach(one.model, one.data, one.field.clone(), [], carriers=[1, 2, 3])
    shares_model = attach(props.model, mujoco.MjData(props.model), props.field.clone())
    for couplings, said in (
        ([one, one], "twice"),
        ([one, shares_data], "mjData"),
        ([props, shares_model], "heightfield"),
    ):
        with pytest.raises(ts.InvalidArgumentError, match=said):
            Batch(couplings)
    with pytest.raises(ts.InvalidArgumentError, match="controls"):
        Batch([one]).step([[np.nan]])


def test_an_error_in_mujoco_is_an_exception():
    coupling = digger()
    solver, coupling.model.opt.solver = coupling.model.opt.solver, 77
    # It meets the solver only once it has a constraint, such as a limit.
    coupling.data.joint("arm").qpos = -1
    for _ in range(2):
        with pytest.raises(ts.TalusError, match="MuJoCo stopped.*solver"):
            coupling.step()
    coupling.model.opt.solver = solver
    coupling.step()
    assert coupling.data.joint("arm").qvel > 0


def test_a_control_callback_runs_and_its_exception_comes_through():
    coupling = digger()

    def control(_, data):
        data.ctrl = 1 / int(data.time < 0.01)

    mujoco.set_mjcb_control(control)
    try:
        with pytest.raises(ZeroDivisionError):
            coupling.step(10)
    finally:
        mujoco.set_mjcb_control(None)
    assert coupling.data.ctrl[0] == 1
    coupling.step()


def test_a_body_can_be_teleported_and_detached():
    coupling = digger()
    coupling.step()
    coupling.data.mocap_pos[0, 0] = 0.8
    coupling.teleport("plough")
    coupling.step()
    assert coupling.field.sample([0.4, 0.8, 0])[0] == 0
    coupling.detach("plough")
    coupling.step()
    with pytest.raises(ts.InvalidArgumentError, match="not attached"):
        coupling.body("plough")
