"""Exiting with daemon threads inside Talus, and child processes."""

import multiprocessing
import subprocess
import sys

import daemon_jobs
import numpy as np
import pytest

import talus_soil as ts

HANG_SECONDS = 120
"""Only so that a hang fails rather than stalls the run."""


@pytest.mark.parametrize("job", daemon_jobs.JOBS)
@pytest.mark.parametrize("seconds", [0, 0.013])
def test_python_exits_quietly_with_a_daemon_thread_inside(job, seconds):
    command = [sys.executable, "-W", "ignore::DeprecationWarning", daemon_jobs.__file__, job, str(seconds)]
    ended = subprocess.run(command, capture_output=True, text=True, timeout=HANG_SECONDS)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "finalised" in ended.stdout


def step_and_send(batch, pipe):
    batch.step(0.01)
    batch.fields[0].settle(lambda *_: None)
    pipe.send([field.heights for field in batch.fields])


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_child_process_continues_its_own_copy_of_a_batch(method, spike):
    batch = ts.Batch([ts.Field(spike, 0.5), ts.Field(2 * spike, 0.5)], threads=2)
    batch.step(0.01)
    context = multiprocessing.get_context(method)
    results, pipe = context.Pipe()
    child = context.Process(target=step_and_send, args=(batch, pipe), daemon=True)
    child.start()
    assert results.poll(HANG_SECONDS)
    in_child = results.recv()
    child.join()

    assert not np.array_equal(in_child, [field.heights for field in batch.fields])
    step_and_send(batch, pipe)
    assert np.array_equal(in_child, results.recv())
