"""A host's grains, as the exchange adds and removes them."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from ._abi import ffi, lib
from ._arrays import Array, Indices, dtype_of
from ._callbacks import callback
from ._pool import ArrayPool, Pool, copied_indices
from ._structs import initialised


class ExchangePool(Pool):
    """The base of an exchange's pool whose grains live in an engine. For NumPy arrays, use `ArrayExchangePool`.

    Grains that it starts with stay the host's own, and while the exchange has grains only that adds or removes any.
    If `add` or `remove` raises partway, its length tells the exchange how far it got.
    """

    @abstractmethod
    def add(self, grains: Array) -> None:
        """Appends the grains in order, at rest and fixed. The array's names are "position", "radius" and "mass"."""

    @abstractmethod
    def remove(self, indices: Indices) -> None:
        """Removes the grains in turn, each time moving the last grain into the gap. The indices descend."""

    def _exchange_struct(self, keep: list[Any]) -> Any:
        """The `talus_exchange_pool`. What it points at goes into `keep`."""
        # An add may replace the host's arrays in the middle of a call, so they are always read through `read`.
        struct = self._connect(initialised("talus_exchange_pool", lib.talus_exchange_pool_init), keep)
        struct.add, struct.remove = _add, _remove
        return struct


def _resize(pool: ExchangePool, change: Callable[[Array], None], items: Array, done: Any) -> int:
    before = len(pool)
    try:
        change(items)
    finally:
        done[0] = abs(len(pool) - before)
    if done[0] < len(items):
        raise ValueError(f"the pool's {change.__name__} changed its length by {done[0]}, and not by {len(items)}")
    return 0


@callback("talus_add_grains")
def _add(context: Any, grains: Any, count: int, done: Any) -> int:
    pool, dtype = ffi.from_handle(context), dtype_of("talus_new_grain")
    return _resize(pool, pool.add, np.frombuffer(ffi.buffer(grains, dtype.itemsize * count), dtype).copy(), done)


@callback("talus_remove_grains")
def _remove(context: Any, indices: Any, count: int, done: Any) -> int:
    pool = ffi.from_handle(context)
    return _resize(pool, pool.remove, copied_indices(indices, count), done)


class ArrayExchangePool(ArrayPool, ExchangePool):
    """An exchange's grains in the arrays of an `ArrayPool`, and in `masses`.

    An update may replace the arrays and reorder the grains, so take the attributes afresh after each one.
    """

    angular_velocities: Array
    radii: Array
    _PER_GRAIN = ("positions", "velocities", "angular_velocities", "radii", "masses", "fixed")

    def __init__(self) -> None:
        super().__init__(np.zeros((0, 3)), np.zeros((0, 3)), angular_velocities=np.zeros((0, 3)), radii=np.zeros(0))
        self.masses: Array = np.zeros(0)

    def add(self, grains: Array) -> None:
        """Lengthens each array."""
        still, fixed = np.zeros((len(grains), 3)), np.ones(len(grains), bool)
        added = grains["position"], still, still, grains["radius"], grains["mass"], fixed
        pairs = zip(self._PER_GRAIN, added, strict=True)
        vars(self).update({name: np.concatenate([getattr(self, name), more]) for name, more in pairs})

    def remove(self, indices: Indices) -> None:
        """Shortens each array."""
        order = np.arange(len(self))
        for count, index in enumerate(indices.tolist(), 1):
            order[index] = order[-count]
        kept = order[: len(self) - len(indices)]
        vars(self).update({name: getattr(self, name)[kept] for name in self._PER_GRAIN})
