"""A program that ends while daemon threads are in Talus. Its arguments are a job, and the seconds to let it run."""

import atexit
import functools
import os
import queue
import sys
import threading
import time

orders = queue.Queue()
# Registered before Talus is imported, so it runs after the handler that Talus registers.
if sys.argv[1:2] == ["awaited_at_exit"]:
    atexit.register(lambda: (orders.put("settle"), orders.join()))

import numpy as np  # noqa: E402

import talus_soil as ts  # noqa: E402

started = threading.Event()


def tower(size=400):
    """Ground that takes far longer to settle than Python takes to exit."""
    heights = np.zeros((size, size))
    heights[2 * size // 5 : 3 * size // 5, 2 * size // 5 : 3 * size // 5] = 200
    return ts.Field(heights, 0.05)


field = tower()


def spin(*_):
    started.set()
    while True:
        pass


def doze(*_):
    started.set()
    while True:
        time.sleep(0.001)


def block(*_):
    started.set()
    threading.Event().wait()


def update_for_ever(pool_type=ts.ArrayPool):
    positions = np.random.default_rng(0).random((5000, 3))
    pool, controller = pool_type(positions, np.zeros_like(positions)), ts.SleepController(halo=0.05, quiet_steps=1)
    controller.arm(pool)
    while True:
        for position in positions:
            controller.update(pool, [ts.WakeSphere(position, 0.1)], 0.01)
            started.set()


def repeat(call):
    started.set()
    while True:
        call()


def settle_without_callback():
    site = tower(1500)
    started.set()
    site.settle()


def wait_behind_blocked():
    in_background(lambda: field.settle(block))
    started.wait()
    in_background(field.step)
    field.settle(lambda *_: None)


def step_batch():
    batch = ts.Batch([field, tower()], threads=2)
    repeat(batch.step)


def serve():
    started.set()
    orders.get()
    tower(10).settle(lambda *_: None)
    orders.task_done()


JOBS = {
    "settle": lambda: field.settle(lambda *_: started.set()),
    "settle_often": lambda: repeat(lambda: ts.Field.flat((8, 8), 1).settle(lambda *_: None)),
    "settle_without_callback": settle_without_callback,
    "step": lambda: repeat(field.step),
    "batch": step_batch,
    "update": update_for_ever,
    "progress_spins": lambda: field.settle(spin),
    "progress_dozes": lambda: field.settle(doze),
    "progress_blocks": lambda: field.settle(block),
    "read_dozes": lambda: update_for_ever(type("Slow", (ts.ArrayPool,), {"read": doze})),
    "set_fixed_dozes": lambda: update_for_ever(type("Slow", (ts.ArrayPool,), {"set_fixed": doze})),
    "nested": lambda: field.settle(lambda *_: update_for_ever()),
    "nested_dozes": lambda: field.settle(lambda *_: tower().settle(doze)),
    "waits_behind_blocked": wait_behind_blocked,
    "awaited_at_exit": serve,
    "forked": lambda: field.settle(lambda *_: started.set()),
}


def in_background(job):
    threading.Thread(target=job, daemon=True).start()


class Finaliser:
    """Uses the field while the interpreter is torn down, and makes that last long enough for the threads to meet it."""

    def __init__(self):
        self.calls = field.step, ts.Batch([field], threads=1).step, functools.partial(field.settle, lambda *_: False)
        self.sleep, self.write, self.error = time.sleep, os.write, ts.TalusError

    def __del__(self):
        self.sleep(0.02)
        for call in self.calls:
            try:  # noqa: SIM105
                call()
            except self.error:
                pass
        self.write(1, b"finalised")


if __name__ == "__main__":
    # The threads keep this module's names alive, but `sys` loses these early in the teardown.
    sys.last_value = Finaliser()
    in_background(JOBS[sys.argv[1]])
    started.wait()
    time.sleep(float(sys.argv[2]))
    if sys.argv[1] == "forked":
        # The child must not use the field that the thread was in.
        sys.last_value.calls = ()
        if child := os.fork():
            sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
