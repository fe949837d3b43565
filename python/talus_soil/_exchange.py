"""The exchange, which makes an endless bed of a host's own grains."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, Self, Unpack

from ._abi import ffi, lib
from ._arrays import Array, fetch
from ._callbacks import long_call
from ._errors import check, invalid
from ._exchange_pool import ExchangePool
from ._field import Field
from ._handle import Handle
from ._keywords import ExchangeOptions, SleepOptions
from ._sleep import SleepStats, options_of, options_struct
from ._structs import Record, asked, described, fill, initialised, known
from ._wake import WakeVolume, volume_structs


class ExchangeStats(Record, c_type="talus_exchange_stats"):
    """An exchange's counts. The field's `totals().mass`, `grain_mass` and `remainder` always have the same sum."""

    grain_count: int
    """The grains that the exchange has made: awake, asleep and rim."""
    awake_count: int
    sleeping_count: int
    rim_count: int
    window_cells: int
    grains_added: int
    grains_removed: int
    grains_thrown: int
    """Those removed because they left a window while awake."""
    grain_mass: int
    """The sum over the exchange's grains of each grain's mass, rounded to the nearest `mass_unit`."""
    remainder: int
    """What the field has lost and the grains do not have, in the same units."""
    mass_unit: float
    """The kilograms in a unit of mass."""
    bulk_density: float
    """Of a new bed with its voids, in kg/m³."""
    host_count: int
    """The host's own grains, which come before the exchange's in the pool."""
    restarts: int
    """How often the field's windows were not the exchange's, as after a reset, so that it began anew."""


class GrainState(IntEnum):
    """What a grain of an exchange's pool is. The rim is the wall and floor of a window, and nothing wakes it."""

    AWAKE = lib.TALUS_STATE_AWAKE
    ASLEEP = lib.TALUS_STATE_ASLEEP
    RIM = lib.TALUS_STATE_RIM
    HOST = lib.TALUS_STATE_HOST


def _checked(field: Field) -> Field:
    if not isinstance(field, Field):
        raise invalid("field", f"of type {type(field).__name__}", "be a Field")
    return field


def _struct_of(pool: ExchangePool, keep: list[Any]) -> Any:
    if not isinstance(pool, ExchangePool):
        must = "be an ArrayExchangePool, or a subclass of ExchangePool"
        raise invalid("pool", f"of type {type(pool).__name__}", must)
    return pool._exchange_struct(keep)


class Exchange(Handle):
    """Turns a field's soil into a pool's grains round moving objects, and back behind them.

    It has its own sleep controller, for which `sleep` gives changes to the accurate preset. What the pool's methods
    raise is passed on, and loses no soil. Dropping it closes the field's windows with no soil lost, but leaves its
    grains in the pool: `release` removes them.
    """

    field: Field

    def __init__(self, field: Field, *, sleep: SleepOptions | None = None, **options: Unpack[ExchangeOptions]) -> None:
        self.field = _checked(field)
        struct = initialised("talus_exchange_options", lib.talus_exchange_options_init)
        fill(struct, known(options, ExchangeOptions))
        sleep_struct = options_struct(lib.talus_sleep_options_init_accurate, sleep or {})
        self._open(
            "talus_exchange", lib.talus_exchange_destroy, lib.talus_exchange_create, field._handle, struct, sleep_struct
        )

    def _call(self, call: Callable[..., int], pool: ExchangePool, *arguments: Any) -> None:
        keep: list[Any] = []

        def with_field(field: Any) -> int:
            return long_call(self, True, call, field, _struct_of(pool, keep), *arguments)

        # The call holds both handles, and the library takes the field first.
        check(long_call(self.field, False, with_field))

    def update(self, pool: ExchangePool, volumes: Sequence[WakeVolume], dt: float = 0.0) -> None:
        """Moves the windows to the volumes, and wakes and freezes grains.

        Call it before every step, with the seconds until the next update. Grains that the pool starts with stay the
        host's own. After a reset of the field, the exchange removes its grains and begins anew. `PoolFullError` means
        that the windows could not grow; the rest was done.
        """
        structs = volume_structs(volumes)
        self._call(lib.talus_exchange_update, pool, structs, len(structs), dt)

    def release(self, pool: ExchangePool) -> None:
        """Turns every grain back into soil, and closes the windows. A later update opens new ones."""
        self._call(lib.talus_exchange_release, pool)

    def attach(self, pool: ExchangePool) -> None:
        """Moves an exchange, usually a restored one, to a rebuilt pool, and fixes the sleepers and the rim there."""
        keep: list[Any] = []
        check(long_call(self, True, lib.talus_exchange_attach, _struct_of(pool, keep)))

    def grain_states(self) -> Array:
        """The `GrainState` of each grain of the pool, as uint8."""
        return fetch("uint8_t", lib.talus_exchange_list_states, self._handle)

    @property
    def stats(self) -> ExchangeStats:
        """The counts and masses, at a cost that follows the grains."""
        return ExchangeStats._ask(lib.talus_exchange_get_stats, self._handle)

    @property
    def sleep_stats(self) -> SleepStats:
        """The figures of its sleep controller, which leave out the rim."""
        return SleepStats._ask(lib.talus_exchange_get_sleep_stats, self._handle)

    @property
    def options(self) -> ExchangeOptions:
        """A copy of its options, with the values that were chosen for those left out."""
        struct = asked("talus_exchange_options", lib.talus_exchange_get_options, self._handle)
        options: ExchangeOptions = described(struct, ExchangeOptions)
        return options

    @property
    def sleep_options(self) -> SleepOptions:
        """A copy of its sleep controller's options. Their up axis is the field's."""
        return options_of(lib.talus_exchange_get_sleep_options, self._handle)

    def save(self) -> bytes:
        """The exchange as bytes. Save the field and the pool at the same moment."""
        return fetch("uint8_t", lib.talus_exchange_save, self._handle).tobytes()

    @classmethod
    def restore(cls, field: Field, snapshot: bytes) -> Self:
        """An exchange that continues as the saved one would, over the restored field. `attach` it to the pool."""
        exchange = cls.__new__(cls)
        exchange.field = _checked(field)
        exchange._load(snapshot)
        return exchange

    def _load(self, snapshot: bytes) -> None:
        data = ffi.from_buffer("uint8_t[]", snapshot)
        self._open("talus_exchange", lib.talus_exchange_destroy, lib.talus_exchange_restore, data, len(data))
        # A field that refers to its exchange is unpickled after it, and hears of it in the first update.
        if hasattr(self.field, "_handle"):
            check(lib.talus_exchange_claim(self._handle, self.field._handle))
