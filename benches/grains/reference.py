"""What LAMMPS measured. Run this to measure the named scenes again, or all of them, which takes about 35 minutes."""

import argparse
import json
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORD = HERE / "lammps.jsonl"
SCENES = ("pile", "plate", "blade", "wheel", "dig")

Run = dict[str, float]


def lines() -> list[str]:
    return RECORD.read_text().splitlines()


def runs(scene: str) -> list[Run]:
    """The figures of each bed, or one summary of several, which has `mean_of_beds` and each figure's spread."""
    return [run for run in map(json.loads, lines()) if run.pop("scene") == scene]


def mean(scene: str, figure: str) -> float:
    values = [run[figure] for run in runs(scene)]
    return sum(values) / len(values)


def spread(scene: str, figure: str) -> float:
    """From the lowest bed to the highest, over their mean."""
    if "mean_of_beds" in (first := runs(scene)[0]):
        return first[f"{figure}_spread"]
    values = [run[figure] for run in runs(scene)]
    return (max(values) - min(values)) / abs(mean(scene, figure))


def store(scene: str, output: str) -> None:
    """Replaces a scene's runs with those that it printed."""
    kept = [line for line in lines() if json.loads(line)["scene"] != scene]
    for run in map(json.loads, output.splitlines()):
        del run["mode"]
        kept.append(json.dumps({"scene": scene, "seed": run.pop("seed")} | run))
    kept.sort(key=lambda line: SCENES.index(json.loads(line)["scene"]))
    RECORD.write_text("\n".join(kept) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--seeds", type=int, default=3, help="the beds of each scene")
    arguments = parser.parse_args()
    for scene in arguments.scenes:
        command = [str(HERE.parents[1] / "examples/engines/run.sh"), "lammps", scene, "--no-sleep"]
        command += ["--seeds", str(arguments.seeds)]
        store(scene, subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout)


if __name__ == "__main__":
    main()
