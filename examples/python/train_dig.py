#!/usr/bin/env python3
"""Trains a policy for TalusDig-v0 with CMA-ES, and tries it on seeds that it has not seen."""

import argparse
import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cma
import gymnasium
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from tqdm import trange

Floats = NDArray[np.float64]
Observations = dict[str, Any]

ID = "talus_soil.gym:TalusDig-v0"
FEATURES, ACTIONS = 6, 3
POPULATION = 16
"""Policies in a generation: a little over CMA-ES's default for this many weights, since returns are noisy."""
TEST_SITES = 64
"""They have the seeds from 0, and training has those after."""
LITRES = 1000
GOAL = 40
"""The litres that the trained policy has to lift, of the bucket's 50."""


def act(weights: Floats, seen: Observations) -> Floats:
    """A linear policy for each site, on features that are scaled to about 1."""
    x, _, sine, *_ = seen["bucket"].T
    under_teeth = seen["heights"][:, 2, -2]
    drag, volume = seen["wrench"][:, 0], seen["load"][:, 0]
    features = np.column_stack(
        [np.ones_like(x), x - 2.5, 4 * (under_teeth + 0.45), 2 * sine, drag / 4e3, volume / 0.03]
    )
    sums: Floats = np.einsum("sf,sfa->sa", features, weights.reshape(len(x), FEATURES, ACTIONS))
    return np.tanh(sums)


def lifted(envs: Any, seeds: list[int], policy: Callable[[Observations], Floats]) -> Floats:
    """The litres that one episode lifts in each environment."""
    (seen, _), total, ended = envs.reset(seed=seeds), np.zeros(len(seeds)), np.zeros(1, bool)
    while not ended.all():
        seen, rewards, _, ended, _ = envs.step(policy(seen))
        total += LITRES * rewards
    return total


def train(generations: int, sites: int, threads: int) -> tuple[Floats, Floats]:
    """The weights, and each generation's returns. All of a generation's policies dig the same new sites."""
    envs = gymnasium.make_vec(ID, num_envs=POPULATION * sites, threads=threads)
    search = cma.CMAEvolutionStrategy(
        np.zeros(FEATURES * ACTIONS), 0.7, {"popsize": POPULATION, "seed": 1, "verbose": -9}
    )
    history, bar = [], trange(generations, unit="generation")
    for generation in bar:
        policies, first = search.ask(), TEST_SITES + generation * sites
        weights, seeds = np.repeat(policies, sites, axis=0), list(range(first, first + sites)) * POPULATION
        history.append(lifted(envs, seeds, partial(act, weights)).reshape(POPULATION, sites).mean(axis=1))
        search.tell(policies, (-history[-1]).tolist())
        bar.set_postfix(litres=f"{history[-1].mean():.1f}")
    return search.result.xfavorite, np.array(history)


def plot(history: Floats, trained: float, random: float, path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, generations = figure.subplots(), np.arange(1, len(history) + 1)
    axes.fill_between(generations, history.min(axis=1), history.max(axis=1), alpha=0.2, label="worst to best policy")
    axes.plot(generations, history.mean(axis=1), label="mean policy")
    axes.axhline(trained, color="C2", linestyle="--", label=f"trained, on unseen seeds: {trained:.1f}")
    axes.axhline(random, color="C3", linestyle="--", label=f"random actions: {random:.2f}")
    axes.set(xlabel="Generation", ylabel="Return: litres lifted clear", title="TalusDig-v0")
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.06))
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--generations", type=int, default=40)
    parser.add_argument("--sites", type=int, default=4, help="episodes for each policy of a generation")
    parser.add_argument("--threads", type=int, default=0, help="0 is one for each core")
    parser.add_argument("--plot", type=Path, default=Path("out/train_dig.png"))
    parser.add_argument("--weights", type=Path, default=Path("out/train_dig.npy"))
    arguments = parser.parse_args()
    if min(arguments.generations, arguments.sites) < 1:
        parser.error("--generations and --sites must be at least 1")
    weights, history = train(arguments.generations, arguments.sites, arguments.threads)

    envs, unseen = gymnasium.make_vec(ID, num_envs=TEST_SITES, threads=arguments.threads), list(range(TEST_SITES))
    envs.action_space.seed(0)
    trained = lifted(envs, unseen, partial(act, np.tile(weights, (TEST_SITES, 1)))).mean()
    random = lifted(envs, unseen, lambda _: envs.action_space.sample()).mean()
    plot(history, trained, random, arguments.plot)
    arguments.weights.parent.mkdir(parents=True, exist_ok=True)
    # Given a name, NumPy would add its own extension.
    with arguments.weights.open("wb") as file:
        np.save(file, weights)
    print(json.dumps({"trained_litres": round(trained, 2), "random_litres": round(random, 2)}))
    if trained < GOAL:
        sys.exit(f"The policy lifts under {GOAL} litres: train for more generations.")


if __name__ == "__main__":
    main()
