#!/usr/bin/env python3
"""Times TalusDig-v0 under random actions and under a policy that digs, resets included.

It runs in turns with the yardstick, which needs a C compiler.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

import gymnasium
import numpy as np

from talus_soil import _abi, _batch
from talus_soil.gym._envs import EPISODE_STEPS


class Stopwatch:
    """Stands in for the C library, and adds up the CPU time inside its batch calls. All else counts as Python."""

    def __init__(self, library: Any) -> None:
        self.library, self.seconds = library, 0.0

    def __getattr__(self, name: str) -> Callable[..., int]:
        def timed(*arguments: Any) -> int:
            start = time.process_time()
            status: int = getattr(self.library, name)(*arguments)
            self.seconds += time.process_time() - start
            return status

        return timed


def scooping(step: int) -> list[float]:
    """Lowers the bucket, drags it through the ground, curls it and lifts it."""
    return [0.6, -1, 0.1] if step < 14 else [1, 0, 0] if step < 45 else [0.2, 0, -1] if step < 60 else [0, 1, 0]


def episode(envs: Any, act: Callable[[int], Any]) -> tuple[float, float, float]:
    """The seconds of an episode and of the step that resets it: by the clock, of CPU, and of CPU in the library."""
    with mock.patch.object(_batch, "lib", Stopwatch(_abi.lib)) as library:
        clock, cpu = time.perf_counter(), time.process_time()
        for step in range(EPISODE_STEPS + 1):
            envs.step(np.broadcast_to(act(step), envs.action_space.shape).astype(np.float32))
        return time.perf_counter() - clock, time.process_time() - cpu, library.seconds


def yardstick(program: Path) -> float:
    printed = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"[\d.]+", printed)[0]) / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=256)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    pair = [gymnasium.make_vec("talus_soil.gym:TalusDig-v0", arguments.envs, threads=threads) for threads in (1, 2)]
    for envs in pair:
        envs.reset(seed=0)
    sticks, times, digs = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "yardstick")
        subprocess.run(["cc", "-O2", Path(__file__).with_name("yardstick.c"), "-o", program], check=True)
        for turn in range(arguments.rounds):
            sticks.append(yardstick(program))
            actions = np.random.default_rng(turn).uniform(-1, 1, (EPISODE_STEPS + 1, arguments.envs, 3))
            times.append([episode(envs, actions.__getitem__) for envs in pair])
            digs.append(episode(pair[0], scooping)[1])
    (clock, cpu, library), (clock_of_two, cpu_of_two, library_of_two) = np.transpose(times, (1, 2, 0))
    rate = arguments.envs * EPISODE_STEPS / cpu.min()
    figures = {
        "yardstick_ms": 1000 * min(sticks),
        "steps_a_second": rate,
        "steps_a_yardstick": rate * min(sticks),
        "digging_steps_a_yardstick": arguments.envs * EPISODE_STEPS / min(digs) * min(sticks),
        "python_share": 1 - library.sum() / cpu.sum(),
        "two_threads": min(clock.min(), cpu.min()) / clock_of_two.min(),
        # For a busy machine: what two threads would give if the library's time were shared out evenly.
        "two_threads_at_most": cpu.min() / (cpu_of_two - library_of_two / 2).min(),
    }
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
