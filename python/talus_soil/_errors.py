"""Statuses as exceptions, and exceptions carried across callbacks."""

import threading

from ._abi import ffi, lib


class TalusError(Exception):
    """The base of every error that Talus raises."""


class InvalidArgumentError(TalusError, ValueError):
    """A value is missing, unknown, not finite, out of range or of the wrong shape. Nothing changed."""


class StaleBodyError(InvalidArgumentError):
    """The body has been removed."""


class SnapshotError(InvalidArgumentError):
    """The bytes are truncated, altered, of another kind or of a newer format."""


class OutOfMemoryError(TalusError, MemoryError):
    """The system refused an allocation. The object is still usable, and no soil or grain is lost."""


class StateError(TalusError, RuntimeError):
    """A controller or an exchange was called out of turn, with another pool, or after an unannounced new count."""


class PoolFullError(TalusError, RuntimeError):
    """An exchange's windows need more than `max_grains`. Some did not grow, and the rest of the update was done."""


class BusyError(TalusError, RuntimeError):
    """An object was called from inside one of its own callbacks."""


class CancelledError(TalusError):
    """The progress callback cancelled the call. The next one resumes the work."""


class PoisonedError(TalusError, RuntimeError):
    """A fault inside the library. The object that met it cannot be used again."""


_ERRORS: dict[int, type[TalusError]] = {
    lib.TALUS_ERROR_INVALID_ARGUMENT: InvalidArgumentError,
    lib.TALUS_ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    lib.TALUS_ERROR_ALREADY_ARMED: StateError,
    lib.TALUS_ERROR_NOT_ARMED: StateError,
    lib.TALUS_ERROR_COUNT_CHANGED: StateError,
    lib.TALUS_ERROR_WRONG_POOL: StateError,
    lib.TALUS_ERROR_BUSY: BusyError,
    lib.TALUS_ERROR_CANCELLED: CancelledError,
    lib.TALUS_ERROR_STALE_BODY: StaleBodyError,
    lib.TALUS_ERROR_BAD_SNAPSHOT: SnapshotError,
    lib.TALUS_ERROR_POISONED: PoisonedError,
    lib.TALUS_ERROR_POOL_FULL: PoolFullError,
}

_thread = threading.local()


def invalid(name: str, value: object, must: str) -> InvalidArgumentError:
    return InvalidArgumentError(f"{name} is {value}: it must {must}")


def raise_caught() -> None:
    """Raises what a callback raised during the last call, if anything."""
    if (caught := vars(_thread).pop("caught", None)) is not None:
        raise caught


def check(status: int) -> None:
    """Raises what a callback raised during the call, or else what its status stands for."""
    if status:
        raise_caught()
        raise _ERRORS.get(status, TalusError)(ffi.string(lib.talus_last_error()).decode(errors="replace"))


def keep_caught(_kind: object, exception: BaseException, _traceback: object) -> None:
    """Keeps what a callback raised for `check`. An exchange calls back again after a failure, and the first counts."""
    vars(_thread).setdefault("caught", exception)
