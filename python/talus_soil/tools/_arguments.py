"""The command line."""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from .. import __version__
from .._enums import Order, Preset

PRESETS: tuple[str, ...] = get_args(Preset)


def _number(is_valid: Callable[[float], bool], must: str) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not is_valid(value := float(text)):
            raise argparse.ArgumentTypeError(f"{text} must be {must}")
        return value

    return number


_positive = _number(lambda value: 1e-9 <= value <= 1e9, "from 1e-9 to 1e9")
_degrees = _number(lambda value: 0 <= value <= 90, "from 0 to 90")


def _preset(text: str) -> str:
    return text.lower().replace("-", "_")


def _material(text: str) -> tuple[int, str | float]:
    code, _, soil = (part.strip() for part in text.partition("="))
    try:
        return int(code), _preset(soil) if _preset(soil) in PRESETS else _degrees(soil)
    except ValueError:
        must = f"be a whole number, then =, then degrees or one of {', '.join(PRESETS)}"
        raise argparse.ArgumentTypeError(f"{text} must {must}") from None


def no_data(text: str) -> float:
    # NaN always is no-data, so naming it names nothing.
    return math.nan if text.lower() == "none" else float(text)


def _add_settle(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", help="a raster of heights, in any format that rasterio reads")
    parser.add_argument("target", metavar="OUT", type=Path, help="the settled raster, in the format of its extension")

    add = parser.add_argument_group("the soil").add_argument
    add("--repose-degrees", type=_degrees, metavar="D", help="the steepest slope; by default the preset's, or 34")
    add("--preset", type=_preset, choices=PRESETS, metavar="NAME", help=f"a typical soil: {', '.join(PRESETS)}")
    add("--bank", action="store_true", help="the ground is undisturbed: only walls that are too tall for it fail")
    add("--bedrock", metavar="RASTER", help="heights under which nothing moves, on the grid of IN")
    add("--materials", metavar="RASTER", help="a whole-number code for each cell's soil, on the grid of IN")
    add(
        "--material",
        type=_material,
        action="append",
        default=[],
        metavar="CODE=SOIL",
        help="the preset or the degrees of repose for a code, such as 1=loam or 2=28; give one for each code",
    )

    add = parser.add_argument_group("what the file does not say").add_argument
    add("--xy-unit", type=_positive, metavar="M", help="the metres on the ground in one unit of x and y")
    add("--z-unit", type=_positive, metavar="M", help="the metres in one unit of height, such as 0.3048 for feet")
    add(
        "--nodata",
        type=no_data,
        action="append",
        default=[],
        metavar="VALUE",
        help="a height that means no data, or `none` if every value that looks like one is a real height",
    )
    add("--band", type=int, metavar="N", help="the band of IN that holds the heights, from 1")

    add = parser.add_argument_group("the solver").add_argument
    add(
        "--order",
        type=str.lower,
        choices=get_args(Order),
        default="multigrid",
        help="default: %(default)s, the fastest",
    )
    add("--threads", type=int, default=0, metavar="N", help="for multigrid; 0, the default, is every core")
    add("--neighbours", type=int, choices=(4, 8, 16), default=16, help="16, the default, makes round piles")
    add("--height-step", type=_positive, metavar="M", help="soil moves in whole steps; by default to suit the cells")

    add = parser.add_argument_group("the output").add_argument
    add("--driver", metavar="NAME", help="GDAL's name for the format of OUT, such as COG")
    add("--picture", type=Path, metavar="FILE", help="the map of cut and fill; by default a .png beside OUT")
    add("--no-picture", action="store_true", help="draw no map")
    add("--quiet", action="store_true", help="show no progress")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="talus", description="Tools for soil.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"talus {__version__}")
    about = "Lets a raster's soil slide until it is at rest, and prints and draws the cut and the fill."
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _add_settle(settle := commands.add_parser("settle", help=about, description=about, allow_abbrev=False))
    parsed = parser.parse_args(arguments)
    if parsed.material and not parsed.materials:
        settle.error("--material needs --materials, the raster of codes")
    if len(dict(parsed.material)) < len(parsed.material):
        settle.error("--material names a code twice")
    if parsed.threads < 0:
        settle.error("--threads must be 0, for every core, or more")
    if parsed.threads > 1 and parsed.order != "multigrid":
        settle.error(f"--order {parsed.order} runs on one thread: leave out --threads, or use --order multigrid")
    if parsed.picture and parsed.no_picture:
        settle.error("give --picture or --no-picture, not both")
    if not parsed.target.name or parsed.target.is_dir():
        settle.error(f"OUT must name a file, and {parsed.target} is a folder")
    return parsed
