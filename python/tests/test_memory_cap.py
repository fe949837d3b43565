"""Near a cap on the address space, a call that starts threads works or raises `MemoryError`."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

import talus_soil as ts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")

STACK, PAGE = 2 << 20, 4096
WORKED, REFUSED = 0, 3


def status_under_cap(spare: int, call: Callable[[], object]) -> int:
    import resource

    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 1
    try:
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + spare, resource.RLIM_INFINITY))
        call()
        status = WORKED
    except MemoryError:
        status = REFUSED
    finally:
        os._exit(status)


def batch() -> ts.Batch:
    fields = [ts.Field.flat((40, 40), 0.05, materials=["loam"]) for _ in range(4)]
    return ts.Batch(fields, [field.add_body(ts.Sphere(0.2), [1, 1, 0.15]) for field in fields], threads=4)


def step_a_batch() -> Callable[[], object]:
    made = batch()
    return lambda: made.step(0.01)


def reset_a_batch() -> Callable[[], object]:
    return batch().reset


def step_the_multigrid() -> Callable[[], object]:
    ridges = np.broadcast_to(np.arange(640) % 2, (640, 640))
    return ts.Field(ridges, 0.05, order="multigrid", threads=4, max_iterations=1).step


@pytest.mark.parametrize("prepare", [step_a_batch, reset_a_batch, step_the_multigrid])
def test_the_process_outlives_every_cap(prepare):
    call = prepare()
    # The worst caps leave room for some threads' stacks and for next to nothing else.
    spares = [stacks * STACK + pages * PAGE for stacks in range(4) for pages in range(6)]
    statuses = {spare: status_under_cap(spare, call) for spare in spares}
    assert set(statuses.values()) <= {WORKED, REFUSED}, statuses
    assert status_under_cap(1 << 30, call) == WORKED


def test_threads_outlive_the_memory_that_their_work_uses_up():
    fields = [ts.Field.flat((200, 200), 0.02) for _ in range(16)]
    made = ts.Batch(fields, [field.add_body(ts.Sphere(0.4), [2, 2, 0.3]) for field in fields], threads=8)
    spares = range(STACK, 10 * STACK, STACK // 16)
    statuses = {spare: status_under_cap(spare, lambda: made.step(0.01)) for spare in spares}
    assert set(statuses.values()) <= {WORKED, REFUSED}, statuses
