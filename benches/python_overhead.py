"""What Python adds to a step of the scoop scene: `set_pose` and `step`, against the same two calls from C."""

import ctypes
import json
import runpy
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from talus_soil._abi import ffi, lib

ROOT = Path(__file__).resolve().parents[1]
EXAMPLE = runpy.run_path(str(ROOT / "examples/python/batch.py"))
POSES = np.array(EXAMPLE["SCENE"]["poses"])
ROUNDS = 60

# It is handed the wheel's own functions, so that both sides run the very same library.
LOOP = """
#include <talus.h>
int play(__typeof__(talus_field_set_pose) set_pose, __typeof__(talus_field_step) step,
         talus_field *field, talus_body body, const talus_pose *poses, size_t count) {
    talus_report report = {.struct_size = sizeof report};
    for (size_t k = 0; k < count; ++k)
        if (set_pose(field, body, poses + k) || step(field, 0.01, &report)) return 1;
    return 0;
}
"""


def from_c(loop: ctypes.CDLL) -> float:
    bucket = EXAMPLE["make_bucket"]()
    words = [int(ffi.cast("uintptr_t", it)) for it in (lib.talus_field_set_pose, lib.talus_field_step)]
    words += int(ffi.cast("uintptr_t", bucket.field._handle)), bucket.id, POSES.ctypes.data, len(POSES)
    start = time.thread_time()
    if loop.play(*map(ctypes.c_uint64, words)):
        raise RuntimeError("a call failed")
    return time.thread_time() - start


def from_python() -> float:
    bucket = EXAMPLE["make_bucket"]()
    start = time.thread_time()
    for pose in POSES:
        bucket.set_pose(pose[:3], pose[3:])
        bucket.field.step(0.01)
    return time.thread_time() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build = ["cc", "-O2", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC", f"-I{ROOT}/include", "-xc", "-"]
        subprocess.run([*build, "-o", f"{folder}/loop.so"], input=LOOP, text=True, check=True)
        loop = ctypes.CDLL(f"{folder}/loop.so")
    c, python = 1e6 * np.min([(from_c(loop), from_python()) for _ in range(ROUNDS)], axis=0) / len(POSES)
    print(json.dumps({"c_us": round(c, 2), "python_us": round(python, 2), "added_us": round(python - c, 2)}))


if __name__ == "__main__":
    main()
