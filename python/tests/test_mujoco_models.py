"""Gymnasium's robots on soil, with only the floor's contact off and RK4 replaced."""

from importlib import resources

import mujoco
import numpy as np
import pytest

import talus_soil as ts
from talus_soil.mujoco import attach

ACTION_SECONDS = 0.05


def on_soil(name, soil, soil_model, rate=None):
    xml = resources.files("gymnasium").joinpath(f"envs/mujoco/assets/{name}.xml").read_text()
    model = mujoco.MjModel.from_xml_string(xml)
    model.geom("floor").contype = model.geom("floor").conaffinity = 0
    if model.opt.integrator == mujoco.mjtIntegrator.mjINT_RK4:
        model.opt.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    model.opt.timestep = 1 / rate if rate else model.opt.timestep
    field = ts.Field.flat((1201, 1201), 0.05, origin=(-30, -30), materials=[soil], model=soil_model)
    return attach(model, mujoco.MjData(model), field)


@pytest.mark.filterwarnings("ignore:.*settotalmass")
@pytest.mark.parametrize(
    ("name", "soil", "soil_model"),
    [("ant", "dry_sand", "dynamic"), ("half_cheetah", "dry_sand", "dynamic"), ("walker2d_v5", "loam", "static")],
)
def test_it_comes_to_rest_and_survives_a_minute_of_random_actions(name, soil, soil_model):
    coupling = on_soil(name, soil, soil_model)
    model, data, field = coupling.model, coupling.data, coupling.field
    second = round(1 / model.opt.timestep)

    coupling.step(7 * second)
    before = data.xipos.copy()
    coupling.step(second)
    assert np.abs(data.xipos - before).max() < 0.01
    assert coupling.wrenches[:, 2].sum() == pytest.approx(9.81 * model.body_mass.sum(), rel=0.05)

    random = np.random.default_rng(0)
    for _ in range(round(60 / ACTION_SECONDS)):
        data.ctrl = random.uniform(*model.actuator_ctrlrange.T)
        coupling.step(round(ACTION_SECONDS * second))
        assert (data.xipos[1:, 2] > field.sample(data.xipos[1:])[0]).all()
        assert 0 < data.subtree_com[1, 2] < 2
    assert data.time == pytest.approx(68)


@pytest.mark.parametrize(("ankle", "height"), [(0.53, 0.75), (0.87, 0.52)])
def test_the_ant_stands_still_at_one_height(ankle, height):
    """The model starts outside its ankles' limits. Their kick follows the rate, on a floor too, so it is left out."""
    heights = []
    for rate in 200, 500, 1000:
        coupling = on_soil("ant", "dry_sand", "dynamic", rate)
        coupling.data.qpos[2], coupling.data.qpos[8::2] = height, [ankle, -ankle, -ankle, ankle]
        coupling.step(3 * rate)
        speeds = [coupling.step() or np.abs(coupling.data.qvel).max() for _ in range(rate)]
        assert max(speeds) < 1e-3
        heights.append(coupling.data.qpos[2])
    assert np.ptp(heights) < 0.005
