"""Sets Talus against measured blades, plates, footpads and wheels, and fails if an RMS error is over its bound."""

import argparse
import math
import sys
from pathlib import Path

from measured_sets import SETS, Figure
from soil_bin import Bin


def plot(figures: list[Figure], path: Path) -> None:
    import matplotlib.pyplot as plt

    rows = math.ceil(len(figures) / 4)
    sheet, panels = plt.subplots(rows, 4, figsize=(12, 3 * rows), layout="constrained", squeeze=False)
    for panel, figure in zip(panels.flat, figures, strict=False):
        for chosen, style, label in [(~figure.is_aside, "o", "Fitted"), (figure.is_aside, "s", "Set aside")]:
            panel.plot(figure.measured[chosen], figure.found[chosen], style, markersize=5, label=label)
        ends = [0, *figure.measured, *figure.found]
        panel.plot(*[[min(ends), max(ends)]] * 2, color="grey", linewidth=1, zorder=0)
        panel.set(title=figure.name, xlabel="Measured", ylabel="Talus")
    panels[0, 0].legend()
    sheet.savefig(path, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that has single_wheel.csv and measured/")
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=list(SETS))
    parser.add_argument("--model", choices=["static", "dynamic"], default="static")
    parser.add_argument("--coarseness", type=float, default=1, help="scales every cell")
    parser.add_argument("--rate", type=float, default=1, help="scales the steps in a second")
    parser.add_argument("--heading", type=float, default=0, help="degrees from the grid's x axis")
    parser.add_argument("--plot", type=Path)
    given = parser.parse_args()
    rig, figures, misses = Bin(given.model, given.coarseness, given.rate, math.radians(given.heading)), [], []
    print(f"{'':30}{'fitted':>8}{'aside':>8}{'bound':>8}")
    for figure in (figure for name in given.sets for figure in SETS[name](given.data, rig)):
        errors = [figure.error(rows) for rows in (~figure.is_aside, figure.is_aside) if rows.any()]
        print(f"{figure.name:30}{''.join(f'{it:8.1%}' for it in errors):16}{figure.bound:8.0%}", flush=True)
        figures.append(figure)
        misses += [] if all(error <= figure.bound for error in errors) else [figure.name]
    if given.plot:
        plot(figures, given.plot)
    sys.exit(f"missed: {'; '.join(misses)}" if misses else 0)


if __name__ == "__main__":
    main()
