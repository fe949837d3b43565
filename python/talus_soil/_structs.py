"""Keywords into C structs, and C structs into read-only records."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ._abi import ffi, lib
from ._arrays import ArrayLike, numbers, shaped, unsigned
from ._enums import PREFIXES
from ._errors import check, invalid
from ._help import attribute_docs

UNTURNED = (1.0, 0.0, 0.0, 0.0)
_POSE = ffi.typeof("talus_pose *")


class Rect(NamedTuple):
    """A rectangle of samples: the first column and row, and how many of each."""

    x: int
    y: int
    width: int
    height: int

    @property
    def slices(self) -> tuple[slice, slice]:
        """Picks the rectangle from an array of [y, x]."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


RectLike = tuple[int, int, int, int]


def rect_of(c: Any) -> Rect:
    return Rect(c.x, c.y, c.width, c.height)


def checked_rect(rect: RectLike) -> Rect:
    if len(rect) != 4:
        raise invalid("rect", rect, "be x, y, width and height")
    return Rect(*(unsigned(f"rect.{name}, in samples,", value) for name, value in zip(Rect._fields, rect, strict=True)))


def pose(position: Any, wxyz: Any) -> Any:
    # This runs every step, so it leaves NumPy out. Unpacking stops cffi from padding a short list with zeros.
    try:
        x, y, z = position.tolist() if type(position) is np.ndarray else position
        w, i, j, k = wxyz.tolist() if type(wxyz) is np.ndarray else wxyz
        return ffi.new(_POSE, ((x, y, z), (w, i, j, k)))
    except (TypeError, ValueError) as error:
        raise invalid("the pose", (position, wxyz), "be a position of 3 numbers and a wxyz of 4") from error


def velocity(*parts: Any) -> Any:
    try:
        listed = (part.tolist() if type(part) is np.ndarray else part for part in parts)
        return ffi.new("talus_velocity *", [(x, y, z) for x, y, z in listed])
    except (TypeError, ValueError) as error:
        raise invalid("the velocity", parts, "have 3 numbers in each of linear, angular and belt") from error


def dynamics(mobility: ArrayLike, other_forces: list[float], free_acceleration: list[float]) -> Any:
    struct = initialised("talus_dynamics", lib.talus_dynamics_init)
    struct.mobility = shaped("mobility", numbers("mobility", mobility), (6, 6)).ravel().tolist()
    struct.other_forces = other_forces[:3], other_forces[3:]
    struct.free_acceleration = free_acceleration
    return struct


@functools.cache
def choices(prefix: str) -> dict[str, int]:
    """The C constants that start with `prefix`, by the rest of their names in lower case."""
    return {name.removeprefix(prefix).lower(): getattr(lib, name) for name in dir(lib) if name.startswith(prefix)}


def choose(name: str, value: object, prefix: str) -> int:
    if not isinstance(value, str) or value not in choices(prefix):
        raise invalid(name, repr(value), f"be one of {', '.join(map(repr, choices(prefix)))}")
    return choices(prefix)[value]


def vector(name: str, values: ArrayLike, length: int = 3) -> list[float]:
    return list(shaped(name, numbers(name, values), (length,)).tolist())


def initialised(c_type: str, init: Callable[..., int], *arguments: Any) -> Any:
    struct = ffi.new(f"{c_type} *")
    check(init(struct, ffi.sizeof(c_type), *arguments))
    return struct


def asked(c_type: str, call: Callable[..., int], *arguments: Any) -> Any:
    """The struct that a call's last parameter gets."""
    struct = ffi.new(f"{c_type} *", (ffi.sizeof(c_type),))
    check(call(*arguments, struct))
    return struct


def fill(struct: Any, values: Mapping[str, Any], enums: Mapping[str, str] | None = None) -> Any:
    """Sets fields by name. `enums` gives the prefix of the constants for each field that takes a word."""
    for name, value in values.items():
        present = getattr(struct, name)
        if enums and name in enums:
            setattr(struct, name, choose(name, value, enums[name]))
        elif isinstance(present, ffi.CData):
            setattr(struct, name, vector(name, value, len(present)))
        else:
            try:
                setattr(struct, name, value)
            except (TypeError, OverflowError) as error:
                must = "be a number" if isinstance(present, float) else "be an integer that is not negative or huge"
                raise invalid(name, repr(value), must) from error
    return struct


def known(options: Mapping[str, Any], keywords: type) -> dict[str, Any]:
    """A copy of `options`, all of which are keys of the TypedDict `keywords`, with a number for each word."""
    names = inspect.get_annotations(keywords)
    for name in options:
        if name not in names:
            raise TypeError(f"there is no option {name!r}: the options are {', '.join(names)}")
    enums = PREFIXES.get(keywords.__name__, {})
    return {name: choose(name, value, enums[name]) if name in enums else value for name, value in options.items()}


def _convert(value: Any, annotation: Any) -> Any:
    if not isinstance(value, ffi.CData):
        return bool(value) if annotation is bool else value
    if (c_type := ffi.typeof(value)).kind == "struct":
        return annotation(*(_convert(getattr(value, name), None) for name, _ in c_type.fields))
    return np.array(list(value)) if c_type.kind == "array" else value


def described(struct: Any, keywords: type) -> Any:
    """The keys of `keywords` that the struct has, as `known` would take them."""
    values = {
        name: _convert(getattr(struct, name), annotation)
        for name, annotation in inspect.get_annotations(keywords).items()
        if hasattr(struct, name)
    }
    for name, prefix in PREFIXES.get(keywords.__name__, {}).items():
        values[name] = next(word for word, number in choices(prefix).items() if number == values[name])
    return values


class Record:
    """A result whose annotated attributes are read from its C struct on demand, so an unused one costs nothing."""

    __slots__ = ("_struct",)
    _c_type: ClassVar[str]

    def __init__(self, struct: Any) -> None:
        self._struct = struct

    def __init_subclass__(cls, c_type: str) -> None:
        cls._c_type = c_type
        docs = attribute_docs(cls)
        for name, annotation in inspect.get_annotations(cls).items():
            doc = f"({getattr(annotation, '__name__', annotation)}) {docs.get(name, '')}".strip()
            setattr(cls, name, property(functools.partial(Record._read, name=name, annotation=annotation), doc=doc))

    def _read(self, name: str, annotation: Any) -> Any:
        return _convert(getattr(self._struct, name), annotation)

    @classmethod
    def _ask(cls, call: Callable[..., int], *arguments: Any) -> Self:
        return cls(asked(cls._c_type, call, *arguments))

    def __getstate__(self) -> bytes:
        return bytes(ffi.buffer(self._struct))

    def __setstate__(self, state: bytes) -> None:
        self._struct = ffi.new(f"{self._c_type} *")
        ffi.memmove(self._struct, state, min(len(state), ffi.sizeof(self._c_type)))
        # A stored pickle may hold a shorter struct. The fields that it lacks are 0, as in a new record.
        self._struct.struct_size = ffi.sizeof(self._c_type)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.__getstate__() == other.__getstate__()

    def __repr__(self) -> str:
        values = (f"{name}={getattr(self, name)!r}" for name in inspect.get_annotations(type(self)))
        return f"{type(self).__name__}({', '.join(values)})"
