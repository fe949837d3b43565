"""A model's parts, by name or by id."""

import operator
from collections.abc import Iterable

import mujoco

from .._errors import invalid

Key = str | int
"""A name or an id."""


def body_id(model: mujoco.MjModel, key: Key) -> int:
    found = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, key) if isinstance(key, str) else operator.index(key)
    if not 0 < found < model.nbody:
        names = ", ".join(filter(None, (model.body(body).name for body in range(1, model.nbody))))
        raise invalid("a body", repr(key), f"be an id from 1 to {model.nbody - 1}, or one of these names: {names}")
    return int(found)


def body_ids(model: mujoco.MjModel, keys: Key | Iterable[Key]) -> list[int]:
    """Each only once, in the order given."""
    listed = [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else keys
    return list(dict.fromkeys(body_id(model, key) for key in listed))


def body_label(model: mujoco.MjModel, body: int) -> str:
    return f"body {model.body(body).name or int(body)!r}"


def heightfield_ids(model: mujoco.MjModel, names: Iterable[str]) -> list[int]:
    known = {
        model.geom(it).name: it for it in range(model.ngeom) if model.geom_type[it] == mujoco.mjtGeom.mjGEOM_HFIELD
    }
    listed = [names] if isinstance(names, str) else list(names)
    if strangers := [name for name in listed if name not in known]:
        raise invalid("a heightfield", repr(strangers[0]), f"be the name of such a geom: {', '.join(known)}")
    return [known[name] for name in listed]
