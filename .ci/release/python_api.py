"""Fails if griffe finds that the Python package breaks a release's API: python_api.py RELEASED_FOLDER TODAYS_FOLDER"""

import sys

import griffe

if __name__ == "__main__":
    # The folders hold no compiled module, and need none.
    released, today = (
        griffe.load("talus_soil", search_paths=[folder], allow_inspection=False, try_relative_path=False)
        for folder in sys.argv[1:]
    )
    breakages = [breakage.explain() for breakage in griffe.find_breaking_changes(released, today)]
    sys.exit("\n".join(breakages) or 0)
