"""Plots error against speed-up for each sleep policy and the preset: plot.py OUT.png

It runs the LAMMPS ball drop at several halos, which takes about five minutes. It needs matplotlib.
"""

import json
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

MODES = {"radius": "RADIUS", "quiet": "QUIET", "wake_once": "WAKE_ONCE", "preset": "preset"}
HALOS = [0.15, 0.25, 0.35]


def measure() -> str:
    """Gives a line of JSON for each mode and halo."""
    modes = [word for mode in MODES for halo in HALOS for word in ("--mode", f"{mode}:halo={halo}")]
    command = [str(Path(__file__).with_name("run.sh")), "lammps", "drop", *modes]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def draw(lines: str) -> Figure:
    reports = {report["mode"]: report for report in map(json.loads, lines.splitlines())}
    figure = Figure(figsize=(7, 4.4), layout="constrained")
    axes = figure.add_subplot()
    for (mode, name), marker in zip(MODES.items(), "s^vo", strict=True):
        rows = [reports[f"{mode}:halo={halo}"] for halo in HALOS]
        points = [(row["speed_up"], row["ball_error_mm"]) for row in rows]
        axes.plot(*zip(*points, strict=True), marker=marker, label=name)
    spread = next(iter(reports.values()))["height_spread_mm"]
    axes.axhline(spread, color="grey", linestyle=":", label="range of the fully dynamic ball's height")
    axes.set(title="A ball dropped into 16,000 grains in LAMMPS", xlim=(1, None), ylim=(0, None))
    halos = ", ".join(map(str, reversed(HALOS)))
    axes.set(xlabel=f"speed-up, with halos of {halos} m from left to right", ylabel="error in the ball's place, mm")
    axes.grid(alpha=0.3)
    axes.legend(fontsize=8)
    return figure


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).parent.is_dir() or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    draw(measure()).savefig(sys.argv[1], dpi=110)


if __name__ == "__main__":
    main()
