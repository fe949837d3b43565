"""Plots error against speed-up for each sleep policy and the preset: plot.py OUT.png

It runs the LAMMPS drop and wall scenes at several halos, which takes about ten minutes. It needs matplotlib.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

MODES = {"radius": "RADIUS", "quiet": "QUIET", "wake_once": "WAKE_ONCE", "preset": "preset"}


@dataclass
class Panel:
    title: str
    scene: str
    halos: list[float]
    error: str
    spread: str
    scale: float
    label: str


PANELS = [
    Panel("Ball dropped into a pool", "drop", [0.15, 0.25, 0.35], "ball_error_mm", "height_spread_mm", 1, "ball, mm"),
    Panel("Retaining wall pulled away", "wall", [0.25, 0.5], "run_out_error", "run_out_spread", 100, "run-out, %"),
]


def measure(panel: Panel) -> dict[str, dict[str, float]]:
    modes = [word for mode in MODES for halo in panel.halos for word in ("--mode", f"{mode}:halo={halo}")]
    command = [str(Path(__file__).with_name("run.sh")), "lammps", panel.scene, *modes]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(printed, end="", flush=True)
    return {report["mode"]: report for report in map(json.loads, printed.splitlines())}


def draw(axes: Axes, panel: Panel, reports: dict[str, dict[str, float]]) -> None:
    for (mode, name), marker in zip(MODES.items(), "s^vo", strict=True):
        rows = [reports[f"{mode}:halo={halo}"] for halo in panel.halos]
        points = [(row["speed_up"], abs(row[panel.error]) * panel.scale) for row in rows]
        (line,) = axes.plot(*zip(*points, strict=True), marker=marker, label=name)
        for halo, point in zip(panel.halos, points, strict=True):
            axes.annotate(f"{halo}", point, xytext=(5, -9), textcoords="offset points", size=7, color=line.get_color())
    spread = next(iter(reports.values()))[panel.spread] * panel.scale
    axes.axhline(spread, color="grey", linestyle=":", label="range of the fully dynamic runs")
    axes.set(
        title=panel.title,
        xlabel="speed-up (beside each point, its halo in metres)",
        ylabel=f"error in the {panel.label}",
    )
    axes.set(xscale="log", ylim=(0, None))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.grid(alpha=0.3)


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).parent.is_dir() or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for index, panel in enumerate(PANELS):
        draw(figure.add_subplot(1, len(PANELS), index + 1), panel, measure(panel))
    figure.axes[0].legend(fontsize=8)
    figure.savefig(sys.argv[1], dpi=110)


if __name__ == "__main__":
    main()
