"""Prints each way in which griffe finds that the Python package breaks a release's: python_api.py RELEASED TODAYS"""

import sys

import griffe

if __name__ == "__main__":
    # The folders hold no compiled module, and need none.
    released, today = (
        griffe.load("talus_soil", search_paths=[folder], allow_inspection=False, try_relative_path=False)
        for folder in sys.argv[1:]
    )
    for breakage in griffe.find_breaking_changes(released, today):
        old = breakage.old_value
        parameter = f"({old.name})" if isinstance(old, griffe.Parameter) else ""
        print(f"{breakage.obj.path}{parameter}: {breakage.kind.value}")
