"""Settles a GeoTIFF of heights to a repose angle, and writes it back with a cut-and-fill picture beside it.

It runs `talus settle`, and passes on any other flag of that command.
"""

import argparse

import talus_soil.tools

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("target")
    parser.add_argument("--repose-degrees", type=float, default=34.0, help="default: %(default)s")
    parser.add_argument("--height-step", type=float, default=0.01, help="in metres; default: %(default)s")
    parser.add_argument("--z-unit", type=float, help="the metres in one unit of height, such as 0.3048 for feet")
    ours, others = parser.parse_known_args()
    flags = [f"--repose-degrees={ours.repose_degrees}", f"--height-step={ours.height_step}", "--driver=GTiff"]
    flags += [] if ours.z_unit is None else [f"--z-unit={ours.z_unit}"]
    talus_soil.tools.main(["settle", *flags, *others, "--", ours.source, ours.target])
