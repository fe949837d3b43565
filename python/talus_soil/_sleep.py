"""The sleep controller."""

from collections.abc import Callable, Sequence
from typing import Any, Self, Unpack

import numpy as np

from ._abi import ffi, lib
from ._arrays import ArrayLike, Indices, fetch, numbers, pointer, shaped, unsigned, whole
from ._callbacks import long_call
from ._enums import Removal
from ._errors import check, invalid
from ._handle import Handle
from ._keywords import SleepOptions
from ._pool import Pool
from ._structs import Record, asked, choose, described, fill, initialised, known
from ._wake import WakeVolume, volume_structs


def options_struct(init: Callable[..., int], options: SleepOptions) -> Any:
    values = known(options, SleepOptions)
    if (height := values.pop("keep_above_z", None)) is not None:
        values |= {"has_keep_above_z": True, "keep_above_z": height}
    return fill(initialised("talus_sleep_options", init), values)


def options_of(call: Callable[..., int], handle: Any) -> SleepOptions:
    struct = asked("talus_sleep_options", call, handle)
    options: SleepOptions = described(struct, SleepOptions)
    x, y, z = struct.period
    options["period"] = (x, y, z)
    if not struct.has_keep_above_z:
        options["keep_above_z"] = None
    return options


class SleepStats(Record, c_type="talus_sleep_stats"):
    """Where a controller stands, and what it has done since its last `arm`."""

    armed: bool
    awake_count: int
    sleeping_count: int
    last_wakes: int
    last_sleeps: int
    updates: int
    wake_transitions: int
    sleep_transitions: int
    impact_wakes: int
    support_wakes: int
    awake_share: float
    mean_awake_share: float


class SleepController(Handle):
    """Freezes the quiet grains of one pool, and wakes those that moving objects disturb.

    What the pool's methods raise is passed on. Dropping an armed controller leaves its sleepers fixed.
    """

    def __init__(self, **options: Unpack[SleepOptions]) -> None:
        self._create(lib.talus_sleep_options_init, options)

    @classmethod
    def accurate(cls, **options: Unpack[SleepOptions]) -> Self:
        """Starts from the preset for digging and avalanches, which needs radii."""
        return cls.__new__(cls)._create(lib.talus_sleep_options_init_accurate, options)

    @classmethod
    def specified(cls, **options: Unpack[SleepOptions]) -> Self:
        """Starts from RaiSim's controller, whose reach is the bare volume with its halo, with no wedge above it."""
        return cls.__new__(cls)._create(lib.talus_sleep_options_init_specified, options)

    def _create(self, init: Callable[..., int], options: SleepOptions) -> Self:
        self._open("talus_sleep", lib.talus_sleep_destroy, lib.talus_sleep_create, options_struct(init, options))
        return self

    def _call(self, call: Callable[..., int], pool: Pool, *arguments: Any) -> None:
        if not isinstance(pool, Pool):
            raise invalid("pool", f"of type {type(pool).__name__}", "be an ArrayPool, or a subclass of Pool")
        keep: list[Any] = []
        check(long_call(self, True, call, pool._struct(keep), *arguments))

    def arm(self, pool: Pool) -> None:
        """Attaches to a settled pool, and freezes the grains that are quiet now."""
        self._call(lib.talus_sleep_arm, pool)

    def update(self, pool: Pool, volumes: Sequence[WakeVolume] = (), dt: float = 0.0) -> None:
        """Wakes and freezes grains. Call it before every step, with the seconds until the next update."""
        structs = volume_structs(volumes)
        self._call(lib.talus_sleep_update, pool, structs, len(structs), dt)

    def release(self, pool: Pool) -> None:
        """Wakes every sleeper and detaches. It does nothing when not armed."""
        self._call(lib.talus_sleep_release, pool)

    def detach(self) -> None:
        """Forgets the pool without touching it. The sleepers stay fixed, so take `sleeping_grains` first."""
        check(lib.talus_sleep_detach(self._handle))

    def attach(self, pool: Pool) -> None:
        """Moves an armed controller, usually a restored one, to a rebuilt pool, and freezes the sleepers there."""
        self._call(lib.talus_sleep_attach, pool)

    def grains_added(self, pool: Pool, count: int) -> None:
        """Announces that `count` grains have been appended to the pool."""
        self._call(lib.talus_sleep_grains_added, pool, unsigned("count", count))

    def grains_removed(self, indices: ArrayLike, removal: Removal) -> None:
        """Announces that grains have gone: as `numpy.delete` does it, or each in turn replaced by the last."""
        array = whole("indices", shaped("indices", numbers("indices", indices), (None,)), np.uint32)
        way = choose("removal", removal, "TALUS_REMOVAL_")
        check(lib.talus_sleep_grains_removed(self._handle, pointer("uint32_t", array), len(array), way))

    def sleeping_grains(self) -> Indices:
        """The fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic."""
        return fetch("uint32_t", lib.talus_sleep_list_sleeping, self._handle).astype(np.intp)

    @property
    def stats(self) -> SleepStats:
        """The sleeping count, the wake transitions and the other figures."""
        return SleepStats._ask(lib.talus_sleep_get_stats, self._handle)

    @property
    def options(self) -> SleepOptions:
        """A copy of its options."""
        return options_of(lib.talus_sleep_get_options, self._handle)

    def save(self) -> bytes:
        """The controller as bytes, without its pool."""
        return fetch("uint8_t", lib.talus_sleep_save, self._handle).tobytes()

    @classmethod
    def restore(cls, snapshot: bytes) -> Self:
        """A controller that continues as the saved one would. If that was armed, `attach` this one to the pool."""
        controller = cls.__new__(cls)
        controller._load(snapshot)
        return controller

    def _load(self, snapshot: bytes) -> None:
        data = ffi.from_buffer("uint8_t[]", snapshot)
        self._open("talus_sleep", lib.talus_sleep_destroy, lib.talus_sleep_restore, data, len(data))
