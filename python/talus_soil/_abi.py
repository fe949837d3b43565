"""The C ABI through cffi. maturin generates `_native` from the same declarations as talus.h."""

import ctypes
from typing import Any

import talus_soil._native as generated

ffi: Any = generated.ffi
lib: Any = generated.lib


def keep_for_ever(value: object) -> None:
    """Keeps an object alive even while the interpreter is torn down."""
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(value))


# cffi unloads the library with `lib`, and at exit a daemon thread may still be running its code.
keep_for_ever(lib)
