"""Plots error against speed-up for each sleep policy and the preset: plot.py OUT.png

It runs the LAMMPS drop and drag at several halos, which takes about half an hour. It needs matplotlib.
"""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

MODES = {"radius": "RADIUS", "quiet": "QUIET", "wake_once": "WAKE_ONCE", "preset": "preset"}
Reports = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Panel:
    title: str
    scene: tuple[str, ...]
    halos: tuple[float, ...]
    label: str
    # The keys of the error and of the fully dynamic runs' range, and what takes both to the label's unit.
    error: str
    spread: str
    scale: float


PANELS = [
    Panel(
        title="A ball dropped into a shallow pool",
        scene=("drop",),
        halos=(0.35, 0.25, 0.15),
        label="error in the ball's place, mm",
        error="ball_error_mm",
        spread="height_spread_mm",
        scale=1,
    ),
    Panel(
        title="A ball driven through a deep bed",
        scene=("drag", "--no-release"),
        halos=(0.5, 0.35, 0.2),
        label="error in the drag, %",
        error="drag_error",
        spread="drag_spread",
        scale=100,
    ),
]


def measure(panel: Panel) -> Reports:
    modes = [word for mode in MODES for halo in panel.halos for word in ("--mode", f"{mode}:halo={halo}")]
    command = [str(Path(__file__).with_name("run.sh")), "lammps", *panel.scene, *modes]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    print(lines, end="", flush=True)
    return {report["mode"]: report for report in map(json.loads, lines.splitlines())}


def draw(axes: Axes, panel: Panel, reports: Reports) -> None:
    for (mode, name), marker in zip(MODES.items(), "s^vo", strict=True):
        rows = [reports[f"{mode}:halo={halo}"] for halo in panel.halos]
        errors = [panel.scale * abs(row[panel.error]) for row in rows]
        axes.plot([row["speed_up"] for row in rows], errors, marker=marker, label=name)
    spread = panel.scale * next(iter(reports.values()))[panel.spread]
    axes.axhspan(1, spread, color="grey", alpha=0.25, linewidth=0, label="range of the fully dynamic runs")
    halos = ", ".join(map(str, panel.halos))
    axes.set(title=panel.title, xlabel=f"speed-up, with halos of {halos} m along each line", ylabel=panel.label)
    axes.set(xscale="log", yscale="log")
    for axis, ticks in [(axes.xaxis, [1, 2, 3, 5, 10, 20]), (axes.yaxis, [3, 10, 30, 100, 300])]:
        axis.set_ticks(ticks, [str(tick) for tick in ticks])
        axis.set_minor_formatter(NullFormatter())
    axes.set_ylim(3, 400)
    axes.grid(alpha=0.3)
    axes.legend(fontsize=8, loc="upper left")


def main() -> None:
    if len(sys.argv) != 2 or not Path(sys.argv[1]).parent.is_dir() or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    figure = Figure(figsize=(10, 4.2), layout="constrained")
    for column, panel in enumerate(PANELS, start=1):
        draw(figure.add_subplot(1, len(PANELS), column), panel, measure(panel))
    figure.savefig(sys.argv[1], dpi=100)


if __name__ == "__main__":
    main()
