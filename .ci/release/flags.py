"""Fails if a command's help has lost an option, one of its choices or its default: flags.py RELEASED_HELP TODAYS_HELP

It reads the help that clap, argparse and the engine examples print.
"""

import re
import sys


def promises(help_text: str) -> set[str]:
    found = set()
    for flag, text in re.findall(r"^ {2,6}(?:-\w, )?(--[\w-]+)(.*(?:\n {7,}.*)*)", help_text, re.MULTILINE):
        text = " ".join(text.split())
        found.add(flag)
        for listed in re.findall(r"(?:\{|possible values: )([^]}]+)", text):
            found.update(f"{flag} {choice.strip()}" for choice in listed.split(","))
        found.update(f"{flag}, by default {value}" for value in re.findall(r"(?:default:|\(default) ([\w.]+)", text))
    return found


if __name__ == "__main__":
    released, today = map(promises, sys.argv[1:])
    if not released:
        sys.exit(f"This help was not understood:\n{sys.argv[1]}")
    if gone := released - today:
        sys.exit(f"These are gone or changed: {'; '.join(sorted(gone))}")
