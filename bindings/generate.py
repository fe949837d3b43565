#!/usr/bin/env python3
"""Writes the parts of the C# and Python layers that follow from include/talus.h. It needs pycparser."""

import argparse
import sys
from pathlib import Path

from c_header import Header
from csharp_raw import raw_layer
from csharp_vectors import vector_properties
from python_options import enums_module, keywords_module
from unity_package import manifest, meta_files

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "csharp"


def generated_files() -> dict[Path, str]:
    header = Header((ROOT / "include/talus.h").read_text("utf-8"))
    files = {
        PACKAGE / "Runtime/Talus.cs": raw_layer(header),
        PACKAGE / "Runtime/Safe/Vectors.cs": vector_properties(header),
        PACKAGE / "package.json": manifest(header),
        ROOT / "python/talus_soil/_enums.py": enums_module(header),
        ROOT / "python/talus_soil/_keywords.py": keywords_module(header),
    }
    return files | meta_files(PACKAGE, {*PACKAGE.rglob("*"), *files})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    is_check, files = parser.parse_args().check, generated_files()
    stale = [path for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text]
    orphans = [path for path in PACKAGE.rglob("*.meta") if path not in files]
    if not is_check:
        for path in stale:
            path.write_text(files[path], "utf-8", newline="\n")
        for path in orphans:
            path.unlink()
    elif stale or orphans:
        names = ", ".join(str(path.relative_to(ROOT)) for path in stale + orphans)
        sys.exit(f"Run bindings/generate.py, since these are out of date: {names}")


if __name__ == "__main__":
    main()
