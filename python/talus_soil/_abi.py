"""The C ABI through cffi. maturin generates `_native` from the same declarations as talus.h."""

from typing import Any

import talus_soil._native as generated

ffi: Any = generated.ffi
lib: Any = generated.lib
