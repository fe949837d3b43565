#!/usr/bin/env python3
"""Trains one of Gymnasium's walkers on soil with PPO, and plots its returns. It needs stable-baselines3 and rich."""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from talus_soil import Field
from talus_soil._enums import Preset
from talus_soil.gym import OnSoil

COPIES = 8
TEST_SEEDS = range(1000, 1020)
GOAL = 3
"""How many times a random policy's return the trained one has to get."""


def make(walker: str, soil: Preset) -> Monitor[Any, Any]:
    # Flat ground takes no memory, so the strip can be longer than any walk.
    field = Field.flat((4001, 1001), 0.025, origin=(-20, -12.5), materials=[soil], bank=True)
    return Monitor(OnSoil(gymnasium.make(walker), field))


def mean_return(env: gymnasium.Env[Any, Any], policy: Callable[[Any], Any]) -> float:
    total = 0.0
    for seed in TEST_SEEDS:
        (seen, _), has_ended = env.reset(seed=seed), False
        while not has_ended:
            seen, reward, has_fallen, is_cut_short, _ = env.step(policy(seen))
            total, has_ended = total + float(reward), has_fallen or is_cut_short
    return total / len(TEST_SEEDS)


def plot(monitors: list[Monitor[Any, Any]], trained: float, random: float, title: str, path: Path) -> None:
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    steps = np.concatenate([np.cumsum(it.get_episode_lengths()) * COPIES for it in monitors])
    returns = np.concatenate([it.get_episode_rewards() for it in monitors])
    axes.plot(steps, returns, ".", color="peru", markersize=3, label="an episode of training")
    axes.axhline(trained, color="tab:green", label=f"the trained policy: {trained:.0f}")
    axes.axhline(random, color="grey", linestyle="--", label=f"random actions: {random:.0f}")
    axes.set(xlabel="steps", ylabel="return", title=title, ymargin=0.1)
    axes.legend()
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walker", default="Hopper-v5")
    parser.add_argument("--soil", choices=get_args(Preset), default="loam")
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--plot", type=Path, default=Path("out/train_walker.png"))
    given, began = parser.parse_args(), time.monotonic()
    # The networks are too small to share out.
    torch.set_num_threads(1)
    monitors = [make(given.walker, given.soil) for _ in range(COPIES)]
    envs = VecNormalize(DummyVecEnv([lambda it=it: it for it in monitors]))
    agent = PPO("MlpPolicy", envs, n_steps=256, batch_size=256, learning_rate=1e-3, seed=0)
    agent.learn(given.steps, progress_bar=True)

    env = make(given.walker, given.soil)
    env.action_space.seed(0)
    random = mean_return(env, lambda _: env.action_space.sample())
    trained = mean_return(env, lambda seen: agent.predict(envs.normalize_obs(seen), deterministic=True)[0])
    plot(monitors, trained, random, f"{given.walker} on {given.soil}", given.plot)
    print(json.dumps({"trained": round(trained), "random": round(random), "seconds": round(time.monotonic() - began)}))
    if trained < GOAL * abs(random):
        sys.exit(f"the trained policy gets under {GOAL} times a random one's return: try more --steps")


if __name__ == "__main__":
    main()
