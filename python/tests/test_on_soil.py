"""Gymnasium's own MuJoCo environments, on soil."""

import copy
import os

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import talus_soil as ts
from talus_soil.gym import OnSoil

ROBOTS = ["Ant-v5", "Humanoid-v5", "Walker2d-v5", "HalfCheetah-v5"]
pytestmark = pytest.mark.filterwarnings("ignore:.*settotalmass", "ignore:.*WARN")


def site(side=801, soil="loam"):
    return ts.Field.flat((side, side), 0.05, origin=(-0.025 * (side - 1),) * 2, materials=[soil])


@pytest.mark.parametrize("name", ROBOTS)
def test_it_passes_the_checker_and_survives_a_minute_of_random_actions(name):
    check_env(OnSoil(gymnasium.make(name), site()), skip_render_check=True)
    env = OnSoil(gymnasium.make(name), field := site())
    assert env.observation_space == gymnasium.make(name).observation_space
    env.reset(seed=0)
    env.action_space.seed(0)
    data, deepest = env.unwrapped.data, 0
    for _ in range(round(60 / env.unwrapped.dt)):
        seen, reward, has_ended, is_truncated, _ = env.step(env.action_space.sample())
        assert np.isfinite([*seen, reward]).all() and data.xipos[1:, 2].min() > -0.2
        deepest = min(deepest, field.sample(data.xipos[1:])[0].min())
        if has_ended or is_truncated:
            env.reset()
    assert deepest < 0 and not data.warning.number.any()


def test_the_ants_contact_forces_bear_its_weight():
    env = OnSoil(gymnasium.make("Ant-v5"), site())
    env.reset(seed=0)
    for _ in range(60):
        seen, *_ = env.step(np.zeros(8))
    weight = 9.81 * env.unwrapped.model.body_mass.sum()
    assert env.unwrapped.data.cfrc_ext[1:, 5].sum() == pytest.approx(weight, rel=0.05) and seen[27:].any()


def test_environments_that_are_given_one_field_or_are_copied_each_have_soil():
    field = site(201)
    envs = [OnSoil(gymnasium.make("Hopper-v5"), field) for _ in range(2)]
    envs.append(copy.deepcopy(envs[0]))
    ends = []
    for env in envs:
        env.reset(seed=1)
        ends.append([env.step(np.full(3, 0.1))[0] for _ in range(30)][-1].tolist())
    assert ends == [ends[0]] * 3 and envs[0].field is field and len({id(it.field) for it in envs}) == 3


def test_an_episode_is_truncated_at_the_fields_edge():
    env = OnSoil(gymnasium.make("HalfCheetah-v5"), site(61))
    env.reset(seed=0)
    assert not env.step(np.zeros(6))[3]
    env.unwrapped.data.qpos[0] = 1.4
    assert env.step(np.zeros(6))[3]
    with pytest.raises(ts.InvalidArgumentError, match="MuJoCo environments"):
        OnSoil(gymnasium.make("CartPole-v1"), site(61))


@pytest.mark.skipif(os.environ.get("MUJOCO_GL") not in ("osmesa", "egl"), reason="it needs MUJOCO_GL=osmesa or egl")
def test_the_picture_shows_the_soil_as_it_changes():
    env = OnSoil(gymnasium.make("Ant-v5", render_mode="rgb_array", width=64, height=64), site(161, "dry_sand"))
    env.reset(seed=0)
    level = env.render().astype(int)
    red, green, blue = np.median(level[40:], axis=(0, 1))
    env.field.write_heights(-0.3, (60, 60, 15, 40))
    assert red > green > blue > 40 and (np.abs(env.render() - level).max(axis=-1) > 20).sum() > 30
    env.close()
