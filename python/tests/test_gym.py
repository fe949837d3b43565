"""TalusDig-v0. It is skipped without the `gym` extra."""

import copy

import numpy as np
import pytest

import talus_soil as ts

gymnasium = pytest.importorskip("gymnasium")
checker = pytest.importorskip("gymnasium.utils.env_checker")

ID = "talus_soil.gym:TalusDig-v0"


def scoop(step):
    """Enters, drags, curls and lifts."""
    return [0.6, -1, 0.1] if step < 14 else [1, 0, 0] if step < 45 else [0.2, 0, -1] if step < 60 else [0, 1, 0]


def test_the_single_environment_passes_the_checker():
    checker.check_env(gymnasium.make(ID, render_mode="rgb_array").unwrapped)


def test_one_of_a_vector_passes_the_checker():
    """Gymnasium's checker takes only single environments."""

    class Last(gymnasium.Env):
        def __init__(self):
            self.envs = gymnasium.make_vec(ID, num_envs=3, threads=2)
            self.observation_space, self.action_space = (
                self.envs.single_observation_space,
                self.envs.single_action_space,
            )

        def last(self, observations):
            assert observations in self.envs.observation_space
            return {name: rows[-1] for name, rows in observations.items()}

        def reset(self, *, seed=None, options=None):
            super().reset(seed=seed)
            observations, info = self.envs.reset(seed=seed, options=options)
            return self.last(observations), info

        def step(self, action):
            observations, rewards, ended, truncated, info = self.envs.step([action] * 3)
            return self.last(observations), rewards[-1], bool(ended[-1]), bool(truncated[-1]), info

    checker.check_env(Last(), skip_render_check=True, skip_close_check=True)


@pytest.mark.parametrize(
    ("threads", "mode"), [(1, "NextStep"), (2, "NextStep"), (7, "NextStep"), (2, "SameStep"), (2, "Disabled")]
)
def test_a_vector_gives_the_bits_of_gymnasiums_own_loop_over_single_environments(threads, mode):
    ours = gymnasium.make_vec(ID, num_envs=5, threads=threads, max_episode_steps=20, autoreset_mode=mode)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make(ID, max_episode_steps=20)] * 5, autoreset_mode=mode)
    assert ours.metadata["autoreset_mode"] is theirs.metadata["autoreset_mode"]
    random, some, felt = np.random.default_rng(0), np.array([True, False, False, True, False]), 0
    assert checker.data_equivalence(ours.reset(seed=3), theirs.reset(seed=3), exact=True)
    for step in range(50):
        if step == 7:
            pair = (envs.reset(options={"reset_mask": some}) for envs in (ours, theirs))
            assert checker.data_equivalence(*pair, exact=True)
        actions = random.uniform([-1, -1, -1], [1, 0, 1], (5, 3)).astype(np.float32)
        result = ours.step(actions)
        assert checker.data_equivalence(result, theirs.step(actions), exact=True)
        felt += np.count_nonzero(result[0]["wrench"])
        if mode == "Disabled" and result[3].any():
            with pytest.raises(gymnasium.error.ResetNeeded):
                ours.step(actions)
            pair = (envs.reset(options={"reset_mask": result[3]}) for envs in (ours, theirs))
            assert checker.data_equivalence(*pair, exact=True)
    assert felt > 100


def test_the_action_of_an_episode_that_has_ended_is_ignored():
    results = []
    for ignored in 0, 1, np.nan, np.inf:
        envs = gymnasium.make_vec(ID, num_envs=2, max_episode_steps=2)
        envs.reset(seed=0)
        envs.step(np.ones((2, 3)))
        envs.reset(options={"reset_mask": np.array([False, True])})
        assert envs.step(np.ones((2, 3)))[3].tolist() == [True, False]
        results.append(envs.step([[ignored] * 3, [1, 1, 1]]))
    assert all(checker.data_equivalence(result, results[0], exact=True) for result in results)


def test_an_option_that_the_task_lacks_is_refused():
    for env in gymnasium.make(ID), gymnasium.make_vec(ID):
        with pytest.raises(ts.InvalidArgumentError, match="relief"):
            env.reset(options={"relief": 0})
    with pytest.raises(ts.InvalidArgumentError, match="'SameStep'"):
        gymnasium.make_vec(ID, autoreset_mode="never")


def test_only_soil_that_is_lifted_clear_is_rewarded():
    envs, rewards = gymnasium.make_vec(ID, num_envs=8), []
    envs.reset(seed=0)
    for step in range(100):
        seen, reward, *_ = envs.step([scoop(step)] * 8)
        rewards.append(reward)
        if step == 44:
            assert seen["load"][:, 0].mean() > 0.02 and not np.any(rewards)
    assert seen["load"][:, 0].mean() > 0.02
    np.testing.assert_allclose(np.sum(rewards, axis=0), seen["load"][:, 0], atol=0.005)


def test_the_bucket_stalls_in_the_ground_and_stays_in_reach():
    envs = gymnasium.make_vec(ID, num_envs=4)
    envs.reset(seed=0)
    for _ in range(100):
        seen, *_ = envs.step([[0, -1, 0], [1, 1, 1], [-1, 1, -1], [-1, -1, 1]])
        assert seen in envs.observation_space
    assert seen["bucket"][0, 1] > 0.1 and seen["wrench"][0, 2] == pytest.approx(8e3, rel=0.01)
    np.testing.assert_allclose(seen["bucket"][1:3, :3], [[3.75, 1.5, 0.8], [1, 1.5, -0.9]], atol=0.02)


def test_each_reset_draws_new_ground_and_soil():
    env = gymnasium.make(ID).unwrapped
    field, drawn = env._task.batch.fields[0], set()
    for seed in (0, None, None, 0):
        env.reset(seed=seed)
        drawn |= {field.heights.tobytes(), *field.materials}
    assert len(drawn) == 6
    assert (field.shape, field.cell_size, field.options["bank"]) == ((64, 96), 0.05, 1)


def test_a_bad_action_is_named_and_a_copy_carries_on_alike():
    envs = gymnasium.make_vec(ID, num_envs=2, render_mode="rgb_array")
    envs.reset(seed=1)
    first = envs.render()
    for step in range(20):
        envs.step([scoop(step)] * 2)
    other = copy.deepcopy(envs)
    with pytest.raises(ts.InvalidArgumentError, match="row 1"):
        envs.step([[1, 1, 1], [0, np.nan, 0]])
    assert checker.data_equivalence(envs.step([scoop(20)] * 2), other.step([scoop(20)] * 2), exact=True)
    assert np.array_equal(envs.render(), other.render()) and not np.array_equal(envs.render(), first)
