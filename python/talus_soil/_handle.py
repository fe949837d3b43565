"""What a field, a sleep controller, an exchange and a coupling share: a C handle that is freed, saved and copied."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from ._abi import ffi
from ._errors import check


class Handle(ABC):
    _handle: Any
    _turn: threading.RLock
    """Held through each `long_call`."""

    def _open(self, c_type: str, destroy: Callable[..., int], make: Callable[..., int], *arguments: Any) -> None:
        made = ffi.new(f"{c_type} **")
        check(make(*arguments, made))
        self._handle, self._turn = ffi.gc(made[0], destroy), threading.RLock()

    @abstractmethod
    def save(self) -> bytes: ...

    @abstractmethod
    def _load(self, snapshot: bytes) -> None: ...

    def __getstate__(self) -> dict[str, Any]:
        state = {**vars(self), "_handle": self.save()}
        del state["_turn"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._load(state["_handle"])
