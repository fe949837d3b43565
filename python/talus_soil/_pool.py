"""A host's grains, as the sleep controller reaches them."""

import functools
import secrets
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, ArrayLike, Indices, address, dtype_of, numbers, shaped, spread, unsigned
from ._callbacks import callback
from ._errors import invalid
from ._structs import initialised


class Pool(ABC):
    """The base of a pool whose grains live in an engine. For grains in NumPy arrays, use `ArrayPool`."""

    @abstractmethod
    def __len__(self) -> int:
        """The number of grains."""

    @abstractmethod
    def read(self, indices: Indices, grains: Array) -> None:
        """Fills `grains[k]`, which starts as zeros, for grain `indices[k]`.

        Its names are "position", "velocity", "angular_velocity", "radius" and "fixed".
        """

    @abstractmethod
    def set_fixed(self, indices: Indices, fixed: bool) -> None:
        """Makes grains fixed, clearing their velocities and contact history, or makes them dynamic."""

    @functools.cached_property
    def _pool_id(self) -> int:
        # Unlike an address it goes with a copy, so a controller copied together with its pool carries on.
        return secrets.randbits(64)

    def _struct(self, keep: list[Any]) -> Any:
        """The `talus_pool`. What it points at goes into `keep`."""
        return self._connect(initialised("talus_pool", lib.talus_pool_init), keep)

    def _connect(self, struct: Any, keep: list[Any]) -> Any:
        """Sets the fields that a controller's pool and an exchange's both have."""
        context = ffi.new_handle(self)
        keep.append(context)
        struct.count, struct.id, struct.context = unsigned("the pool's count", len(self)), self._pool_id, context
        struct.read, struct.set_fixed = _read, _set_fixed
        return struct


def copied_indices(indices: Any, count: int) -> Indices:
    return np.frombuffer(ffi.buffer(indices, 4 * count), np.uint32).astype(np.intp)


@callback("talus_read_grains")
def _read(context: Any, indices: Any, count: int, out: Any) -> int:
    # The host gets arrays of its own, since it may keep them after the library's are gone.
    grains = np.zeros(count, dtype_of("talus_grain"))
    ffi.from_handle(context).read(copied_indices(indices, count), grains)
    ffi.memmove(out, grains, grains.nbytes)
    return 0


@callback("talus_set_fixed")
def _set_fixed(context: Any, indices: Any, count: int, fixed: int) -> int:
    ffi.from_handle(context).set_fixed(copied_indices(indices, count), bool(fixed))
    return 0


class ArrayPool(Pool):
    """Grains in arrays of (n, 3). `radii`, which only the guards need, is one number or one for each grain.

    Arrays of float32 or float64, and a `fixed` of bool or uint8, are used in place with any strides. Anything else is
    copied once, so simulate on the attributes, which may also be replaced. Skip the grains that are `fixed`.
    """

    def __init__(
        self,
        positions: ArrayLike,
        velocities: ArrayLike,
        *,
        angular_velocities: ArrayLike | None = None,
        radii: ArrayLike | None = None,
        fixed: ArrayLike | None = None,
    ) -> None:
        self.positions = shaped("positions", numbers("positions", positions), (None, 3))
        self.velocities = numbers("velocities", velocities)
        self.angular_velocities = (
            None if angular_velocities is None else numbers("angular_velocities", angular_velocities)
        )
        self.radii = None if radii is None else numbers("radii", radii)
        flags = np.zeros(len(self), bool) if fixed is None else np.asarray(fixed)
        self.fixed: Array = flags if flags.dtype in (bool, np.uint8) else numbers("fixed", flags) != 0
        self._arrays()

    def __len__(self) -> int:
        return len(self.positions)

    def read(self, indices: Indices, grains: Array) -> None:
        """Gives what the controller finds. It reads the arrays itself, unless a subclass replaces this."""
        names = {"positions": "position", "velocities": "velocity", "angular_velocities": "angular_velocity"}
        for name, array in self._arrays().items():
            grains[names.get(name, "radius")] = array[indices]
        grains["fixed"] = self.fixed[indices]

    def set_fixed(self, indices: Indices, fixed: bool) -> None:
        """Sets the flags, and stops the grains that become fixed. Extend it to clear contact history too."""
        if fixed:
            self.velocities[indices] = 0.0
            if self.angular_velocities is not None:
                self.angular_velocities[indices] = 0.0
        self.fixed[indices] = fixed

    def _arrays(self) -> dict[str, Array]:
        """The arrays of numbers by their C names, checked afresh since the library trusts their lengths."""
        count = len(self)
        if not isinstance(self.fixed, np.ndarray) or self.fixed.dtype not in (bool, np.uint8):
            raise invalid("fixed", "of another type", "be a NumPy array of bool or uint8")
        shaped("fixed", self.fixed, (count,))
        arrays = {} if self.radii is None else {"radii": spread("radii", self.radii, (count,))}
        for name in ("positions", "velocities", "angular_velocities"):
            if (values := getattr(self, name)) is not None:
                arrays[name] = shaped(name, numbers(name, values), (count, 3))
        return arrays

    def _struct(self, keep: list[Any]) -> Any:
        struct, arrays = super()._struct(keep), self._arrays()
        # A stride of 0 means "packed" to the library, and "repeated" to NumPy.
        if type(self).read is not ArrayPool.read or 0 in (*self.fixed.strides, *self._vector_strides(arrays)):
            return struct
        keep += arrays, self.fixed
        for name, array in arrays.items():
            scalar = lib.TALUS_GRAIN_F32 if array.dtype == np.float32 else lib.TALUS_GRAIN_F64
            setattr(struct, name, (address(array), array.strides[0], array.strides[-1], scalar))
        struct.read, struct.fixed, struct.fixed_stride = ffi.NULL, address(self.fixed), self.fixed.strides[0]
        return struct

    @staticmethod
    def _vector_strides(arrays: dict[str, Array]) -> list[int]:
        return [stride for array in arrays.values() if array.ndim == 2 for stride in array.strides]
