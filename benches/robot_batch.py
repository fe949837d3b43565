"""Walks many Go1s on dry sand as one batch. It prints the time and memory of each, and the gain of a second thread.

The folder is that of walk.py. Every robot replays the controls of one walk, so no policy is timed. It needs Linux.
"""

import argparse
import copy
import json
import resource
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from walk import POLICY_SECONDS, Walker

from talus_soil.mujoco import Batch, Coupling


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def seconds_each(couplings: list[Coupling], controls: NDArray[np.float64], threads: int) -> float:
    """Of one robot's step, by the wall clock."""
    batch, count = Batch(couplings, threads=threads), round(POLICY_SECONDS / couplings[0].model.opt.timestep)
    began = time.perf_counter()
    for control in controls:
        batch.step(control, count)
    return (time.perf_counter() - began) / int(len(couplings) * len(controls) * count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("robots", type=Path, help="the folder")
    parser.add_argument("--many", type=int, default=4096, help="the size of the batch that is set against 256")
    given = parser.parse_args()
    walker = Walker(given.robots, "go1", "dry_sand", half_side=16)
    assert walker.coupling
    start = copy.copy(walker.coupling)
    controls = np.array([walker.stride(0.6)[0] for _ in range(round(20 / POLICY_SECONDS))])

    # A copy of a field has none of the memory that its steps reuse, so the walk itself is repeated.
    walkers = [copy.copy(start) for _ in range(8)]
    before = resident_bytes()
    seconds_each(walkers, controls, 1)
    figures = {"megabytes_after_20_s": (resident_bytes() - before) / len(walkers) / 1e6}

    def fresh(count: int, threads: int) -> float:
        couplings = [copy.copy(start) for _ in range(count)]
        seconds_each(couplings, controls[:3], threads)
        return seconds_each(couplings, controls[3:9], threads)

    one, two = (min(fresh(256, threads) for _ in range(3)) for threads in (1, 2))
    figures |= {"step_us": 1e6 * one, "two_threads": one / two, "many_over_256": fresh(given.many, 1) / one}
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
