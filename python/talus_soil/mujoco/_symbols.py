"""Describes the installed MuJoCo to the library, which steps it without being linked to it."""

import ctypes
import functools
from pathlib import Path
from typing import Any

import mujoco
from mujoco.introspect import ast_nodes, enums, functions, structs

from .._abi import ffi
from .._errors import TalusError

OLDEST = 3_011_000
"""As `mj_version` gives it."""
_STRUCTS = "mjModel", "mjData", "mjOption", "mjContact", "mjLogMessage"
_LOG_FUNCTIONS = "_mjPRIVATE_setTlsLogHandler", "_mjPRIVATE_getGlobalLogHandler"
_SCALARS: dict[str, Any] = {
    **dict.fromkeys(["char", "mjtBool", "mjtByte"], ctypes.c_uint8),
    **dict.fromkeys(["mjtSize", "uint64_t"], ctypes.c_int64),
    **dict.fromkeys(["size_t", "uintptr_t"], ctypes.c_size_t),
    **{"int": ctypes.c_int, "float": ctypes.c_float, "double": ctypes.c_double, "mjtNum": ctypes.c_double},
}


def _c_type(node: Any) -> Any:
    if isinstance(node, ast_nodes.PointerType):
        return ctypes.c_void_p
    if isinstance(node, ast_nodes.ArrayType):
        return functools.reduce(lambda inner, extent: inner * extent, node.extents, _c_type(node.inner_type))
    if isinstance(node, ast_nodes.ValueType):
        return _SCALARS.get(node.name) or _c_type(structs.STRUCTS[node.name])
    return type("Struct", (ctypes.Structure,), {"_fields_": [(it.name, _c_type(it.type)) for it in node.fields]})


def _item_size(node: Any) -> int:
    scalar = _SCALARS.get(getattr(getattr(node, "inner_type", node), "name", ""))
    return ctypes.sizeof(scalar) if scalar else 0


@functools.cache
def symbols() -> tuple[Any, list[Any]]:
    """A list of `talus_mujoco_symbol`, and the names that it points at."""
    if mujoco.mj_version() < OLDEST:
        raise TalusError(f"MuJoCo is {mujoco.__version__}: it must be 3.11 or later")
    facts = {name: (value, 0) for name, value in vars(mujoco).items() if type(value) is int and value >= 0}
    facts |= {name: (value, 0) for enum in enums.ENUMS.values() for name, value in enum.values.items() if value >= 0}
    for name in _STRUCTS:
        laid_out = _c_type(structs.STRUCTS[name])
        facts[name] = ctypes.sizeof(laid_out), 0
        for member in structs.STRUCTS[name].fields:
            facts[f"{name}.{member.name}"] = getattr(laid_out, member.name).offset, _item_size(member.type)
    folder = Path(mujoco.__file__).parent
    library = ctypes.CDLL(str(next(it for name in ("libmujoco.*", "mujoco.dll") for it in folder.glob(name))))
    for name in (*functions.FUNCTIONS, *_LOG_FUNCTIONS):
        if hasattr(library, name):
            facts[name] = ctypes.cast(library[name], ctypes.c_void_p).value or 0, 0
    names = [ffi.new("char[]", name.encode()) for name in facts]
    return ffi.new(
        "talus_mujoco_symbol[]", [(name, *it) for name, it in zip(names, facts.values(), strict=True)]
    ), names
