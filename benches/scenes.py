"""Runs each scene in turns with the yardstick, and prints the estimated speed-up over the peer."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
ROUNDS = 12

# A scene, the runner's flags, and what the peer takes for it (or for a step of it) in yardsticks.
RUNS = [
    ("column", "--instructions avx512", 1790),
    ("column", "--instructions avx2", 1790),
    ("column", "--instructions baseline", 1790),
    ("lidar", "--instructions avx512", 5570),
    ("lidar", "--instructions avx2", 5570),
    ("lidar", "--instructions baseline", 5570),
    ("scoop", "", 0.12),
    ("scoop_site", "", 0.12),
    ("doze", "", 2.7),
    ("scoop_fine", "", 18),
    ("scoop_mesh", "", 0.12),
]


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def milliseconds(figures: dict[str, Any]) -> float:
    return float(figures["mean_us"] / 1000 if "mean_us" in figures else figures["settle_ms"])


def main() -> None:
    runner, yardstick = TARGET / "release/examples/scene", TARGET / "yardstick"
    output("cargo", "build", "--release", "--example", "scene")
    output("cc", "-O2", "-Wall", "-Wextra", "-Werror", "benches/yardstick.c", "-o", yardstick)
    # Each round takes every scene, so that a slow spell of the machine spoils no scene's every run.
    rounds, units = [], []
    for _ in range(ROUNDS):
        rounds.append([json.loads(output(runner, f"scenes/{scene}.json", *flags.split())) for scene, flags, _ in RUNS])
        units += [float(output(yardstick)) for _ in range(3)]
    print(f"yardstick: {min(units):.1f} ms")
    for (scene, _, peer), runs in zip(RUNS, zip(*rounds, strict=True), strict=True):
        best = min(runs, key=milliseconds)
        tail = f", p99 {best['p99_us'] / 1000:.3f} ms" if "p99_us" in best else ""
        speed_up = peer * min(units) / milliseconds(best)
        print(f"{scene} ({best['instructions']}): {milliseconds(best):.3f} ms{tail}, {speed_up:.0f} times the peer")


if __name__ == "__main__":
    main()
