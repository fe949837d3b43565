"""Steps a MuJoCo model and a field together."""

import copy
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import mujoco
import numpy as np

from .._abi import ffi, lib
from .._arrays import ArrayLike, Floats, fetch, pointer, unsigned
from .._body import Body
from .._errors import check, invalid
from .._field import Field
from .._structs import vector
from ._colours import Colour, Palette
from ._drawing import canvas_of, draw
from ._names import Key, body_id, body_ids, body_label, heightfield_ids
from ._scenery import write_patches
from ._symbols import symbols

STEPS_A_CALL = 1000
"""Python hears of Ctrl-C only between two calls."""
USUAL_STATE = 16_384
"""The bytes that a robot's state fits in, so that it is saved only once."""


def attach(
    model: mujoco.MjModel,
    data: mujoco.MjData,
    field: Field,
    bodies: Key | Iterable[Key] | None = None,
    *,
    carriers: Key | Iterable[Key] = (),
    heightfields: Iterable[str] | None = None,
    replace_floor: bool = False,
) -> "Coupling":
    """Puts a model's bodies in a field, by name or id, with shapes and friction from their geoms.

    `bodies` dig, and the soil bears them. By default they are all that can move, less the `supports` of `add_terrain`.
    `carriers` only carry soil and feel its weight, so MuJoCo has to support them. `heightfields` names the geoms that
    follow the terrain, which by default are all that overlap it. A floor at the soil's surface is refused, unless
    `replace_floor` lets its contact be taken off in the model. The state as it is now becomes the one that a reset
    returns to.
    """
    coupling = Coupling(model, data, field)
    carrying = body_ids(model, carriers)
    movable = fetch("int32_t", lib.talus_mujoco_list_movable, coupling._handle).tolist()
    digging = [body for body in (movable if bodies is None else body_ids(model, bodies)) if body not in carrying]
    if bare := [body for body in digging + carrying if not model.body_geomnum[body]]:
        labels = ", ".join(body_label(model, body) for body in bare)
        warnings.warn(f"the soil will not touch what has no geoms: {labels}", stacklevel=2)
    geoms = [] if heightfields is None else heightfield_ids(model, heightfields)
    coupling._call(lib.talus_mujoco_follow, ffi.NULL if heightfields is None else [*geoms, 0], len(geoms))
    size = ffi.sizeof("talus_mujoco_body")
    rows = [(size, body, body in carrying) for body in digging + carrying if body not in bare]
    coupling._call(lib.talus_mujoco_attach, ffi.new("talus_mujoco_body[]", rows), len(rows), bool(replace_floor))
    coupling.mark_start()
    write_patches(model, field)
    said = fetch("uint8_t", _get_warnings, coupling._handle, field._handle)
    for line in said.tobytes().decode(errors="replace").splitlines():
        warnings.warn(line, stacklevel=2)
    return coupling


def checked(call: Any, *arguments: Any) -> None:
    try:
        check(call(*arguments))
    except SystemError as error:
        # One of MuJoCo's callbacks has raised, and has left its exception for the caller.
        raise error.__cause__ or error from None


def _get_warnings(coupling: Any, field: Any, text: Any, *sizes: Any) -> int:
    return int(lib.talus_mujoco_get_warnings(coupling, field, ffi.cast("char *", text), *sizes))


@dataclass(frozen=True, eq=False)
class State:
    """MuJoCo's state and the soil's at one moment, from `Coupling.save`. It can be pickled."""

    _field: Field
    _engine: bytes


class Coupling:
    """A MuJoCo model in a field, from `attach`. Keep it to one thread at a time.

    It can be pickled. `copy.deepcopy` copies the model too, and `copy.copy` shares one that no step writes to.
    """

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, field: Field) -> None:
        for name, value, kind in (
            ("model", model, mujoco.MjModel),
            ("data", data, mujoco.MjData),
            ("field", field, Field),
        ):
            if not isinstance(value, kind):
                raise invalid(name, f"of type {type(value).__name__}", f"be a {kind.__name__}")
        if (data.nbuffer, len(data.qpos), len(data.xpos)) != (mujoco.MjData(model).nbuffer, model.nq, model.nbody):
            raise invalid("data", "that of another model", "be made by MjData(model)")
        self._model, self._data, self._field, self._wrenches = model, data, field, np.zeros((model.nbody, 6))
        self._out = pointer("talus_wrench", self._wrenches)
        (listed, _), made = symbols(), ffi.new("talus_mujoco **")
        check(
            lib.talus_mujoco_create(
                listed, len(listed), *(ffi.cast("void *", it._address) for it in (model, data)), made
            )
        )
        self._handle = ffi.gc(made[0], lib.talus_mujoco_destroy)

    def _call(self, call: Any, *arguments: Any) -> None:
        checked(call, self._handle, self._field._handle, *arguments)

    def _read_wrenches(self) -> None:
        self._call(lib.talus_mujoco_get_wrenches, self._out, len(self._wrenches))

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def data(self) -> mujoco.MjData:
        return self._data

    @property
    def field(self) -> Field:
        return self._field

    @property
    def wrenches(self) -> Floats:
        """The soil's force and torque on each of the model's bodies in the last step, laid out like `xfrc_applied`."""
        self._read_wrenches()
        return self._wrenches

    def body(self, key: Key) -> Body:
        """The field's body for one of the model's, with its `load` and `forces`. Its origin is the centre of mass."""
        found = ffi.new("talus_body *")
        check(lib.talus_mujoco_get_body(self._handle, body_id(self._model, key), found))
        return Body(self._field, found[0])

    def set_belt(self, key: Key, velocity: ArrayLike) -> None:
        """Makes a body a track. `velocity` is that of its ground run, in its own axes: backwards to drive forwards."""
        self._call(lib.talus_mujoco_set_belt, body_id(self._model, key), vector("velocity", velocity))

    def teleport(self, key: Key) -> None:
        """Has the next step put a body where MuJoCo has it, and plough no furrow. It is for a mocap body that jumps."""
        self._call(lib.talus_mujoco_teleport, body_id(self._model, key))

    def detach(self, key: Key) -> None:
        """Takes a body out of the field. Its load falls."""
        self._call(lib.talus_mujoco_detach, body_id(self._model, key))

    def step(self, count: int = 1) -> None:
        """Does what `mj_step` does, with the soil, and without the GIL.

        If `data.time` has gone back to the start, it first does a `reset`. It refuses any other rewind.
        """
        if not isinstance(count, int | np.integer) or count < 0:
            raise invalid("count", repr(count), "be a whole number of steps: their length is model.opt.timestep")
        for done in range(0, count, STEPS_A_CALL):
            self._call(lib.talus_mujoco_step, min(count - done, STEPS_A_CALL))
        self._read_wrenches()

    def step1(self) -> None:
        """Does what `mj_step1` does. Set the controls, and then call `step2`."""
        self._call(lib.talus_mujoco_step1)

    def step2(self) -> None:
        """Steps the soil, and does what `mj_step2` does."""
        self._call(lib.talus_mujoco_step2)
        self._read_wrenches()

    def forward(self) -> None:
        """Does what `mj_forward` does, with the soil's surface and its wrenches of the last step."""
        self._call(lib.talus_mujoco_forward)

    def mark_start(self) -> None:
        """Makes the soil as it is now what a reset returns to, and MuJoCo's state what a batch's reset does."""
        self._call(lib.talus_mujoco_mark_start)

    def reset(self, seed: int | None = None) -> None:
        """Returns the soil to its start, with a new `seed` if there is one. It leaves MuJoCo's own state to you."""
        self._call(
            lib.talus_mujoco_reset,
            self._field._options().seed if seed is None else unsigned("seed", seed, 64),
            ffi.NULL,
            0,
        )
        self._read_wrenches()

    def _save_engine(self) -> bytes:
        return fetch("uint8_t", lib.talus_mujoco_save, self._handle, room=USUAL_STATE).tobytes()

    def save(self) -> State:
        """MuJoCo's state and the soil's, to come back to any number of times."""
        return State(self._field.clone(), self._save_engine())

    def restore(self, state: State) -> None:
        """Returns to a state of this coupling or of a copy, at the cost of the soil that differs.

        The sensors and the bodies' positions go back too, and the same controls then give the same bits.
        """
        if not isinstance(state, State):
            raise invalid("state", f"of type {type(state).__name__}", "come from a coupling's save")
        self._call(lib.talus_mujoco_restore, state._field._handle, state._engine, len(state._engine))
        self._read_wrenches()

    def __getstate__(self) -> tuple[mujoco.MjModel, mujoco.MjData, Field, bytes]:
        return self._model, self._data, self._field, self._save_engine()

    def __setstate__(self, state: tuple[mujoco.MjModel, mujoco.MjData, Field, bytes]) -> None:
        Coupling.__init__(self, *state[:3])
        self._call(lib.talus_mujoco_restore, ffi.NULL, state[3], len(state[3]))

    def __copy__(self) -> Self:
        model, twin = self._model, type(self).__new__(type(self))
        if any(model.geom_contype[geom] or model.geom_conaffinity[geom] for geom in self._heightfields()):
            model = copy.copy(model)
        data = mujoco.MjData(model)
        mujoco.mj_copyData(data, model, self._data)
        twin.__setstate__((model, data, self._field.clone(), self._save_engine()))
        return twin

    def _heightfields(self) -> list[int]:
        return [int(geom) for geom in fetch("int32_t", lib.talus_mujoco_list_heightfields, self._handle)]

    def draw(
        self,
        target: Any,
        context: mujoco.MjrContext | None = None,
        *,
        colours: Sequence[Colour] | None = None,
        ground: Colour | None = None,
        soil: Colour | None = None,
    ) -> None:
        """Shows the terrain, the loads and the soil in flight, for which the model needs `add_terrain`.

        `target` is a `mujoco.Renderer` after its `update_scene`, or a passive viewer before its `sync` and outside its
        `lock`, or an `MjvScene` with its `context`. A viewer's `user_scn` is emptied first. `colours` has one for each
        material, in place of the nearest preset's. `ground` replaces them all where the soil is untouched, and `soil`
        where it has been worked.
        """
        canvas = canvas_of(self._model, target, context)
        # With no steps it only follows the clock.
        self._call(lib.talus_mujoco_step, 0)
        draw(canvas, self._model, self._field, Palette.of(self._field, colours, ground, soil), self._heightfields())
