"""Plots depth against rate, beside this file: plot_contact.py [FOLDER]

FOLDER has the tables of `TALUS_SWEEP=full cargo test --release --test rust contact::`, and is target/contact by
default. It needs matplotlib.
"""

import csv
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

IMAGES = Path(__file__).resolve().parent
SOILS = {"sand": "o", "loam": "s", "clay": "^"}


@dataclass(frozen=True)
class Panel:
    title: str
    table: str
    body: str
    label: str


@dataclass(frozen=True)
class Plot:
    file: str
    # The column along the x axis, and what takes it to the label's unit.
    column: str
    scale: float
    label: str
    panels: tuple[Panel, ...]


PLOTS = [
    Plot(
        file="depth-against-rate.svg",
        column="rate_hz",
        scale=1,
        label="rate, Hz. Lines are means, and bands the range over cell sizes and headings.",
        panels=(
            Panel("A bucket pressed by 8 kN", "steady_depth", "bucket", "depth at rest, mm"),
            Panel("A round foot pressed by 31 N", "steady_depth", "round foot", "depth at rest, mm"),
            Panel("A 20 kg plate dropped 0.5 m", "dropped_depth", "20 kg plate", "depth at rest, mm"),
        ),
    ),
]


def draw(axes: Axes, plot: Plot, panel: Panel, folder: Path) -> None:
    with (folder / f"{panel.table}.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["body"] == panel.body]
    values: dict[tuple[str, float], list[float]] = defaultdict(list)
    for row in rows:
        values[row["soil"], plot.scale * float(row[plot.column])].append(float(row["value"]))
    ticks = sorted({tick for _, tick in values})
    for soil, marker in SOILS.items():
        groups = [values[soil, tick] for tick in ticks]
        (line,) = axes.plot(ticks, [fmean(group) for group in groups], marker=marker, label=soil)
        lows, highs = [min(group) for group in groups], [max(group) for group in groups]
        axes.fill_between(ticks, lows, highs, color=line.get_color(), alpha=0.25, linewidth=0)
    axes.set(title=panel.title, ylabel=panel.label, xscale="log")
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_ylim(0, 1.05 * axes.get_ylim()[1])
    axes.grid(alpha=0.3)


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else IMAGES.parents[1] / "target" / "contact"
    tables = [folder / f"{panel.table}.csv" for plot in PLOTS for panel in plot.panels]
    if len(sys.argv) > 2 or not all(table.is_file() for table in tables):
        sys.exit(__doc__)
    # Text stays text, which is small, and the same tables give the same bytes.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "contact"})
    for plot in PLOTS:
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        for column, panel in enumerate(plot.panels, start=1):
            draw(figure.add_subplot(1, len(plot.panels), column), plot, panel, folder)
        figure.supxlabel(plot.label, fontsize="medium")
        figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
        figure.savefig(IMAGES / plot.file, metadata={"Date": None})


if __name__ == "__main__":
    main()
