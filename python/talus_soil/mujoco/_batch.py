"""Many couplings stepped, reset and read in one call each."""

from collections.abc import Iterable
from typing import Any

import mujoco
import numpy as np

from .._abi import ffi, lib
from .._arrays import ArrayLike, Floats, numbers, packed, pointer, shaped, unsigned
from .._errors import check, invalid
from ._coupling import Coupling, State


class Batch:
    """Works on couplings together on `threads` threads, or on every core if that is 0. The number changes no result.

    Their models are of one size, as those of `copy.copy(coupling)` are. Arrays have a row for each coupling, and a
    *state* is `mjSTATE_FULLPHYSICS`, as in `mujoco.rollout`.
    """

    def __init__(self, couplings: Iterable[Coupling], *, threads: int = 0) -> None:
        self._couplings, self._threads = tuple(couplings), unsigned("threads", threads)
        if not self._couplings or not all(isinstance(it, Coupling) for it in self._couplings):
            raise invalid("couplings", "empty or of other things", "be what attach gives")
        if len({id(it) for it in self._couplings}) < len(self._couplings):
            raise invalid("couplings", "a list that has one twice", "have each once: copy.copy makes another")
        model, made = self._couplings[0].model, ffi.new("talus_threads **")
        self._state_size = mujoco.mj_stateSize(model, mujoco.mjtState.mjSTATE_FULLPHYSICS)
        self._control_size, self._sensor_size = model.nu, model.nsensordata
        check(lib.talus_threads_create(self._threads, made))
        self._parts = (
            ffi.new("talus_mujoco *[]", [it._handle for it in self._couplings]),
            ffi.new("talus_field *[]", [it.field._handle for it in self._couplings]),
            len(self._couplings),
            ffi.gc(made[0], lib.talus_threads_destroy),
        )
        self._struct = ffi.new("talus_mujoco_batch *", (ffi.sizeof("talus_mujoco_batch"), 0, *self._parts))
        self._play(0, 0, None)

    @property
    def couplings(self) -> tuple[Coupling, ...]:
        """The coupling of each row."""
        return self._couplings

    def _each(self, name: str, values: ArrayLike | None, *shape: int) -> Any:
        """Points at a row of `shape` for each coupling. One row may stand for them all."""
        if values is None:
            return ffi.NULL
        array, whole = numbers(name, values), (len(self._couplings), *shape)
        return pointer(
            "double", packed(np.broadcast_to(array, whole) if array.shape == shape else shaped(name, array, whole))
        )

    def _play(self, frames: int, steps: int, controls: Any) -> tuple[Floats, Floats]:
        states, sensors = (np.empty((len(self._couplings), frames, it)) for it in (self._state_size, self._sensor_size))
        outputs = pointer("double", states), pointer("double", sensors)
        check(
            lib.talus_mujoco_batch_step(self._struct, frames, unsigned("count", steps), controls or ffi.NULL, *outputs)
        )
        return states, sensors

    def step(self, controls: ArrayLike | None = None, count: int = 1) -> tuple[Floats, Floats]:
        """Sets each `ctrl` if `controls` are given, takes `count` steps, and gives the states and the `sensordata`."""
        states, sensors = self._play(1, count, self._each("controls", controls, self._control_size))
        return states[:, 0], sensors[:, 0]

    def rollout(self, controls: ArrayLike, count: int = 1) -> tuple[Floats, Floats]:
        """Plays `controls` of (couplings, frames, nu), each for `count` steps. Gives what `step` does for each."""
        if (array := numbers("controls", controls)).ndim != 3:
            raise invalid("controls", f"of shape {array.shape}", "be of shape (couplings, frames, nu)")
        frames = array.shape[1]
        return self._play(frames, count, self._each("controls", array, frames, self._control_size))

    def read(self) -> tuple[Floats, Floats]:
        """The states and the `sensordata` as they are."""
        return self.step(count=0)

    @property
    def wrenches(self) -> Floats:
        """(couplings, nbody, 6): the soil's force and torque on each body in the last step."""
        return np.array([it.wrenches for it in self._couplings])

    def reset(
        self, mask: ArrayLike | None = None, *, states: ArrayLike | None = None, seeds: Iterable[int] | None = None
    ) -> None:
        """Returns the soil and MuJoCo to the start where `mask` is True, or in all, and does `forward` there.

        `states` replace those of the start, and `seeds` the fields' own. Both have a row for every coupling.
        """
        count, c_seeds = len(self._couplings), ffi.NULL
        flags = np.ones(count, bool) if mask is None else shaped("mask", np.asarray(mask), (count,))
        if flags.dtype != bool:
            raise invalid("mask", f"an array of {flags.dtype}", "hold True or False for each coupling")
        if seeds is not None and len(c_seeds := [unsigned("a seed", seed, 64) for seed in seeds]) != count:
            raise invalid("the length of seeds", len(c_seeds), f"be {count}, one for each coupling")
        c_mask, c_states = pointer("uint8_t", packed(flags, np.uint8)), self._each("states", states, self._state_size)
        check(lib.talus_mujoco_batch_reset(self._struct, c_mask, c_seeds, c_states))

    def restore(self, state: State) -> None:
        """Returns every coupling to one state."""
        for coupling in self._couplings:
            coupling.restore(state)

    def __getstate__(self) -> dict[str, Any]:
        return {"couplings": self._couplings, "threads": self._threads}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Batch.__init__(self, **state)
