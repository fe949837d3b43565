"""Steps many fields as a learning job would, on one thread and then on every core, and compares the bits."""

import argparse
import hashlib
import json
import sys
import time
from pathlib import Path

import numpy as np

import talus_soil

SCENE = json.loads((Path(__file__).resolve().parents[2] / "scenes/scoop.json").read_text("utf-8"))


def make_bucket() -> talus_soil.Body:
    """The bucket of the scoop scene, in a field of its own."""
    cells, cell_size, tool = SCENE["cells"], SCENE["cell_size"], SCENE["body"]
    options = {name: SCENE[name] for name in ("height_step", "repose_angle", "max_iterations")}
    field = talus_soil.Field.flat(cells[::-1], cell_size, origin=np.array(cells) // 2 * -cell_size, **options)
    shape, first = talus_soil.Bucket(tool["joint"], tool["base"], tool["teeth"], tool["width"]), SCENE["poses"][0]
    return field.add_body(shape, first[:3], first[3:])


def episode(buckets: list[talus_soil.Body], threads: int) -> str:
    """Each field has its own soil and digs to its own depth. Gives a hash of the terrain at the end."""
    batch = talus_soil.Batch([bucket.field for bucket in buckets], buckets, threads=threads)
    random = np.random.default_rng(0)
    for seed, field in enumerate(batch.fields):
        field.reset(seed, repose_angle=random.uniform(0.6, 0.9))
    offsets = np.zeros((len(buckets), 7))
    offsets[:, 2] = random.uniform(-0.05, 0.15, len(buckets))

    start = time.perf_counter()
    for index, pose in enumerate(SCENE["poses"]):
        batch.step(0.01, pose + offsets)
        if index == SCENE["marks"]["lifted"]:
            rewards = [bucket.load.volume for bucket in buckets]
    rate = len(buckets) * len(SCENE["poses"]) / (time.perf_counter() - start)
    print(f"threads={threads}: {rate:,.0f} steps a second, loads of {min(rewards):.3f} to {max(rewards):.3f} m3")
    return hashlib.sha256(np.array([field.heights for field in batch.fields])).hexdigest()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fields", type=int, default=256)
    parser.add_argument("--threads", type=int, default=0, help="0, the default, is every core")
    arguments = parser.parse_args()
    if arguments.fields < 1:
        parser.error("--fields must be at least 1")
    buckets = [make_bucket() for _ in range(arguments.fields)]
    if episode(buckets, 1) != episode(buckets, arguments.threads):
        sys.exit("the bits differ")
    print("the bits are the same")


if __name__ == "__main__":
    main()
