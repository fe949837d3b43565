"""The files that make a folder a Unity package."""

import json
import uuid
from collections.abc import Iterable
from pathlib import Path

from c_header import Header

NAME = "com.talus-soil.talus"


def manifest(header: Header) -> str:
    values = {constant.name: constant.value for constant, _ in header.constants()}
    package = {
        "name": NAME,
        "version": ".".join(values[f"TALUS_VERSION_{part}"] for part in ("MAJOR", "MINOR", "PATCH")),
        "displayName": "Talus",
        "description": "Diggable soil and affordable grain pools. It needs the Talus library in Assets/Plugins.",
        "unity": "2021.3",
        "license": "MIT OR Apache-2.0",
    }
    return json.dumps(package, indent=2) + "\n"


def meta_files(package: Path, paths: Iterable[Path]) -> dict[Path, str]:
    """Unity cannot write to a package that it has fetched, and there ignores whatever has no .meta file beside it."""
    files = {}
    for path in sorted(path for path in paths if path.is_relative_to(package) and path.suffix != ".meta"):
        inside = path.relative_to(package)
        if not any(part.startswith(".") or part.endswith("~") for part in inside.parts):
            guid = uuid.uuid5(uuid.NAMESPACE_URL, f"{NAME}/{inside.as_posix()}").hex
            folder = "folderAsset: yes\n" if path.is_dir() else ""
            files[path.with_name(f"{path.name}.meta")] = f"fileFormatVersion: 2\nguid: {guid}\n{folder}"
    return files
