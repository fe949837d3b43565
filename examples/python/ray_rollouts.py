#!/usr/bin/env python3
"""Shares rollouts of TalusDig-v0 between Ray workers, and checks that they give the bits of one process."""

import argparse
import hashlib
import json
import os
import sys
from typing import Any

import gymnasium
import numpy as np


class Rollouts:
    """Some environments, each named by its seed. What one gives does not depend on which others are beside it."""

    def __init__(self, seeds: list[int], threads: int) -> None:
        envs: Any = gymnasium.make_vec("talus_soil.gym:TalusDig-v0", num_envs=len(seeds), threads=threads)
        envs.reset(seed=seeds)
        self.envs = envs
        self.generators = [np.random.default_rng([seed, 1]) for seed in seeds]

    def collect(self, steps: int) -> dict[str, Any]:
        """Observations and rewards as [environment, step, ...]. Put your policy in place of the random one."""
        rows = []
        for _ in range(steps):
            actions = np.array([random.uniform([-0.5, -1, -1], [1, 0.5, 1]) for random in self.generators])
            seen, rewards, *_ = self.envs.step(actions)
            rows.append({**seen, "reward": rewards})
        return {name: np.stack([row[name] for row in rows], axis=1) for name in rows[0]}


def digest(parts: list[dict[str, Any]]) -> str:
    return hashlib.sha256(b"".join(part[name].tobytes() for name in parts[0] for part in parts)).hexdigest()[:16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--address", default="local", help="of a Ray cluster whose nodes have talus-soil[gym]")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--threads", type=int, default=1, help="for each worker")
    parser.add_argument("--envs", type=int, default=32)
    parser.add_argument("--steps", type=int, default=150)
    arguments = parser.parse_args()
    if not 1 <= arguments.workers <= arguments.envs or min(arguments.threads, arguments.steps) < 1:
        parser.error("every count must be at least 1, and --envs at least --workers")

    # Ray reads this as it starts.
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    cpus, is_local = arguments.workers * arguments.threads, arguments.address == "local"
    ray.init(arguments.address, **({"num_cpus": cpus, "include_dashboard": False} if is_local else {}))
    try:
        remote: Any = ray.remote(num_cpus=arguments.threads)(Rollouts)
        shares = np.array_split(np.arange(arguments.envs), arguments.workers)
        workers = [remote.remote(seeds.tolist(), arguments.threads) for seeds in shares]
        on_ray = digest(ray.get([worker.collect.remote(arguments.steps) for worker in workers]))
    finally:
        ray.shutdown()
    alone = digest([Rollouts(list(range(arguments.envs)), threads=0).collect(arguments.steps)])
    print(json.dumps({"on_ray": on_ray, "in_one_process": alone}))
    if on_ray != alone:
        sys.exit("The rollouts differ.")


if __name__ == "__main__":
    main()
