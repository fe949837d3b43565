"""Runs each scene in turns with the yardstick, and prints the estimated speed-up over the peer.

With --against, runs each in turns with another commit's scene runner instead, and prints the ratios of time and memory.
"""

import argparse
import filecmp
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
RUNNER = "release/examples/scene"
ROUNDS = 12

# A scene, the runner's flags, and what the peer takes for it (or for a step of it) in yardsticks.
RUNS = [
    ("column", "--instructions avx512", 1790),
    ("column", "--instructions avx2", 1790),
    ("column", "--instructions baseline", 1790),
    ("column", "--order multigrid", 1790),
    ("lidar", "--order multigrid", 5570),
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


def build_runner(source: Path, target: Path) -> Path:
    manifest = source / "Cargo.toml"
    output("cargo", "build", "--release", "--example", "scene", "--manifest-path", manifest, "--target-dir", target)
    return target / RUNNER


def export_commit(commit: str) -> Path:
    """The commit's files, in a folder that is kept so that its build is too."""
    source = TARGET / "against" / commit
    if not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        # The folder appears whole or not at all, so an interrupted run leaves nothing to mistake for it.
        with tempfile.TemporaryDirectory(dir=source.parent) as scratch:
            archive, files = Path(scratch, "files.tar"), Path(scratch, "files")
            files.mkdir()
            output("git", "archive", "--output", archive, commit)
            output("tar", "-xf", archive, "-C", files)
            files.rename(source)
    return source


def run_scene(runner: Path, scene: str, flags: str, *more: str | Path) -> dict[str, Any]:
    figures: dict[str, Any] = json.loads(output(runner, f"scenes/{scene}.json", *flags.split(), *more))
    return figures


def peak_memory(runner: Path, scene: str, flags: str) -> int:
    """The most kilobytes that are resident, by GNU time. A child of Python would start with Python's."""
    command = ["/usr/bin/time", "--format", "%M", str(runner), f"scenes/{scene}.json", *flags.split()]
    return int(subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stderr.split()[-1])


def has_same_heights(runners: list[Path], scene: str, flags: str) -> bool:
    with tempfile.TemporaryDirectory(dir=TARGET) as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        for runner, heights in zip(runners, (ours, theirs), strict=True):
            run_scene(runner, scene, flags, "--heights", heights)
        return filecmp.cmp(ours, theirs, shallow=False)


def compare_with_commit(runner: Path, commit: str, round_count: int) -> None:
    source = export_commit(commit)
    runners = [runner, build_runner(source, source / "target")]
    runs = [run for run in RUNS if "multigrid" not in run[1] or "multigrid" in output(runners[1], "--help")]
    times: dict[tuple[Path, str, str], list[float]] = {}
    for number in range(round_count):
        for scene, flags, _ in runs:
            # They take turns to go first, since the second finds the scene's files in the cache.
            for each in runners[:: -1 if number % 2 else 1]:
                times.setdefault((each, scene, flags), []).append(milliseconds(run_scene(each, scene, flags)))
    for scene, flags, _ in runs:
        ours, theirs = (min(times[each, scene, flags]) for each in runners)
        name = f"{scene} {flags}".strip()
        bits = "the same heights" if has_same_heights(runners, scene, flags) else "DIFFERENT heights"
        memory = peak_memory(runner, scene, flags) / peak_memory(runners[1], scene, flags)
        print(f"{name}: {ours:.3f} ms, {ours / theirs:.3f} times the {theirs:.3f} ms of {commit[:7]}, {bits}", end="")
        print(f", and {memory:.2f} times the memory")


def compare_with_peer(runner: Path, round_count: int) -> None:
    yardstick = TARGET / "yardstick"
    output("cc", "-O2", "-Wall", "-Wextra", "-Werror", "benches/yardstick.c", "-o", yardstick)
    # Each round takes every scene, so that a slow spell of the machine spoils no scene's every run.
    rounds, units = [], []
    for _ in range(round_count):
        rounds.append([run_scene(runner, scene, flags) for scene, flags, _ in RUNS])
        units += [float(output(yardstick)) for _ in range(3)]
    print(f"yardstick: {min(units):.1f} ms")
    for (scene, flags, peer), runs in zip(RUNS, zip(*rounds, strict=True), strict=True):
        best = min(runs, key=milliseconds)
        tail = f", p99 {best['p99_us'] / 1000:.3f} ms" if "p99_us" in best else ""
        speed_up = peer * min(units) / milliseconds(best)
        name = f"{scene} multigrid" if "multigrid" in flags else scene
        print(f"{name} ({best['instructions']}): {milliseconds(best):.3f} ms{tail}, {speed_up:.0f} times the peer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", metavar="COMMIT", help="compare with this commit, which is built under target/")
    parser.add_argument("--rounds", metavar="N", type=int, default=ROUNDS, help="take the best of N runs of each scene")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.against is None:
        compare_with_peer(build_runner(ROOT, TARGET), arguments.rounds)
        return
    try:
        commit = output("git", "rev-parse", "--verify", "--quiet", f"{arguments.against}^{{commit}}").strip()
    except subprocess.CalledProcessError:
        parser.error(f"{arguments.against} is not a commit")
    compare_with_commit(build_runner(ROOT, TARGET), commit, arguments.rounds)


if __name__ == "__main__":
    main()
