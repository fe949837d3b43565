"""Plots error against speed-up for each sleep policy and the preset: plot.py OUT.png

It runs the LAMMPS drop and drag at several halos, which takes about twenty minutes. It needs matplotlib.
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
    command: list[str]
    halos: list[float]
    error: str
    spread: str
    scale: float
    label: str


PANELS = [
    Panel(
        "Ball dropped into a shallow pool",
        ["drop"],
        [0.1, 0.2, 0.3, 0.45],
        "ball_error_mm",
        "height_spread_mm",
        1,
        "ball's error, mm",
    ),
    Panel(
        "Ball dragged through a deep bed",
        ["drag", "--no-release"],
        [0.2, 0.3, 0.45],
        "drag_error",
        "drag_spread",
        100,
        "error in the drag, %",
    ),
]


def measure(panel: Panel) -> dict[str, dict[str, float]]:
    modes = [word for mode in MODES for halo in panel.halos for word in ("--mode", f"{mode}:halo={halo}")]
    command = [str(Path(__file__).with_name("run.sh")), "lammps", *panel.command, *modes]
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
    axes.set(title=panel.title, xlabel="speed-up (beside each point, its halo in metres)", ylabel=panel.label)
    axes.set(xscale="log", yscale="log")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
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
