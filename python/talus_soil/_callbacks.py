"""Calls that call back into Python, and how they end when Python exits with daemon threads inside them.

A callback that starts once the interpreter is being torn down crashes it. So just before that, `_close` has the next
callback of each such call fail, and waits for it. A thread that stays in the host's own code is not waited for. If
Python ends it there, `ParkIfExiting` in the library's src/ffi/guard.rs keeps the process alive.
"""

import atexit
import os
import time
from collections.abc import Callable
from threading import get_ident
from typing import Any

from ._abi import ffi, keep_for_ever
from ._errors import keep_caught
from ._handle import Handle

_GRACE_SECONDS = 0.25
"""How long the exit waits for the other calls: enough for a busy callback, and short since a blocked one never ends."""
_POLL_SECONDS = 0.001
"""Short beside the time that Python takes to exit."""

_calls: dict[object, tuple[int, Handle]] = {}
"""The thread and the object of each call in progress."""
_may_call_back: set[int] = set()
"""The threads that are in the library's own code, and may yet start a callback."""
_exiting_thread: int | None = None


def _enter_library(thread: int) -> None:
    # In this order, either `_close` sees the thread or the thread sees `_close`.
    _may_call_back.add(thread)
    if _exiting_thread not in (None, thread):
        _may_call_back.discard(thread)
        # It ends a thread without a word.
        raise SystemExit


def long_call(owner: Handle, calls_back: bool, call: Callable[..., int], *arguments: Any) -> int:
    """Makes a call on `owner` that calls back, or may last too long for the exit to wait, and gives its status."""
    thread, key = get_ident(), object()
    if thread == _exiting_thread:
        # A thread that Python has ended may have the turn.
        return call(owner._handle, *arguments)
    # Waiting here rather than in the library keeps `_close` from waiting behind a call that does not end.
    with owner._turn:
        try:
            _calls[key] = thread, owner
            _enter_library(thread)
            if not calls_back:
                _may_call_back.discard(thread)
            return call(owner._handle, *arguments)
        finally:
            _may_call_back.discard(thread)
            _calls.pop(key, None)


def callback(c_type: str) -> Callable[[Callable[..., int]], Any]:
    """Makes a C callback for `long_call`. It fails when the function raises, and `check` raises that again."""

    def make(function: Callable[..., int]) -> Any:
        def called(*arguments: Any) -> int:
            thread = get_ident()
            _may_call_back.discard(thread)
            try:
                return function(*arguments)
            finally:
                # An exchange calls back again even after a failure.
                _enter_library(thread)

        return ffi.callback(c_type, called, error=1, onerror=keep_caught)

    return make


def _close() -> None:
    global _exiting_thread
    _exiting_thread, deadline = get_ident(), time.monotonic() + _GRACE_SECONDS
    while _may_call_back - {_exiting_thread} or (_calls and time.monotonic() < deadline):
        time.sleep(_POLL_SECONDS)
    for _, owner in _calls.copy().values():
        # It may never be free again, so a finaliser that uses it gets an error rather than waiting.
        keep_for_ever(owner._handle)
        owner._handle = ffi.NULL


class _AfterExitHandlers:
    """Calls `_close` after the last exit handler, since any of them may wait for a thread to finish its work.

    `atexit` drops its handlers only when it has run them all, or unused in a child of `multiprocessing`.
    """

    is_exiting = False

    def __call__(self) -> None:
        self.is_exiting = True

    def __del__(self) -> None:
        if self.is_exiting:
            _close()


def _forget_other_threads() -> None:
    _may_call_back.clear()
    for key, (thread, _) in _calls.copy().items():
        if thread != get_ident():
            del _calls[key]


atexit.register(_AfterExitHandlers())
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_other_threads)
