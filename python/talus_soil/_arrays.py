"""Whatever a caller has, as arrays that the C ABI can read."""

import functools
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, SupportsIndex

import numpy as np
from numpy import ma  # As `np.ma`, it would be imported inside the first call, which would then take 50 ms.
from numpy.typing import DTypeLike, NDArray

from ._abi import ffi, lib
from ._errors import check, invalid
from ._help import short_name

if TYPE_CHECKING:
    from numpy.typing import ArrayLike as ArrayLike

    Array = NDArray[Any]
    Floats = NDArray[np.float64]
    Indices = NDArray[np.intp]
    Labels = NDArray[np.uint8]
    Mask = NDArray[np.bool_]
    Uint32s = NDArray[np.uint32]
else:
    # NumPy's own aliases print as unions of several lines, which would swamp every signature in `help`.
    ArrayLike, Array, Floats, Indices, Labels, Mask, Uint32s = (
        short_name(name) for name in ("ArrayLike", "Array", "Floats", "Indices", "Labels", "Mask", "Uint32s")
    )

Dimensions = tuple[int | None, ...]


def unrepeated(array: NDArray[Any]) -> NDArray[Any]:
    """A view in which each axis that is broadcast has a length of 1, so that work on it costs only what is stored."""
    # NumPy gives an empty array strides of 0 too.
    if 0 not in array.strides or array.size == 0:
        return array
    mask = ma.getmask(array)
    mask_strides = mask.strides or (0,) * array.ndim
    return array[tuple(slice(None if any(pair) else 1) for pair in zip(array.strides, mask_strides, strict=True))]


def numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of f32 or f64 with NaN where it was masked, which is no copy if it already was one.

    An axis that is broadcast stays so.
    """
    try:
        array = np.asanyarray(values)
    except ValueError as error:
        raise invalid(name, "ragged", "have rows of one length") from error
    if array.dtype.kind not in "fiub":
        raise invalid(name, f"an array of {array.dtype}", "hold real numbers")
    stored = unrepeated(array)
    if stored.dtype not in (np.float32, np.float64):
        stored = stored.astype(np.float64)
    stored = np.asarray(stored.filled(np.nan) if isinstance(stored, ma.MaskedArray) else stored)
    return stored if stored.shape == array.shape else np.broadcast_to(stored, array.shape)


def shaped(name: str, array: NDArray[Any], shape: Dimensions) -> NDArray[Any]:
    """Passes an array of `shape`, in which None stands for any length."""
    if array.shape == (0,) and len(shape) == 2 and not shape[0]:
        return array.reshape(0, shape[1] or 0)
    if array.ndim != len(shape) or any(want not in (None, have) for want, have in zip(shape, array.shape, strict=True)):
        raise invalid(f"the shape of {name}", array.shape, f"be {str(shape).replace('None', 'n')}")
    return array


def spread(name: str, values: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    """An array of `shape`, for which one number may stand."""
    array = numbers(name, values)
    return np.broadcast_to(array, shape) if array.ndim == 0 else shaped(name, array, shape)


def packed(array: NDArray[Any], dtype: DTypeLike = np.float64) -> NDArray[Any]:
    return np.require(array, dtype, ["C", "A"])


def vectors(name: str, values: ArrayLike) -> Floats:
    """Any number of x, y, z, in any leading dimensions."""
    array = numbers(name, values)
    return packed(shaped(name, array, (*array.shape[:-1], 3) if array.shape != (0,) else (0, 3)))


def whole(name: str, array: NDArray[Any], dtype: type[np.unsignedinteger[Any]]) -> NDArray[Any]:
    """Narrows numbers without wrapping or rounding any."""
    highest = np.iinfo(dtype).max
    fits = (array >= 0) & (array < float(highest + 1)) & (array == np.floor(array))
    if not fits.all():
        raise invalid(f"an item of {name}", array[~fits][0], f"be a whole number from 0 to {highest}")
    return packed(array, dtype)


def unsigned(name: str, value: SupportsIndex, bits: int = 32) -> int:
    if not hasattr(value, "__index__") or not 0 <= operator.index(value) < 1 << bits:
        raise invalid(name, repr(value), f"be an integer from 0 to {(1 << bits) - 1}")
    return operator.index(value)


def pointer(c_type: str, array: NDArray[Any]) -> Any:
    """The items of a packed array, which the result keeps alive."""
    return ffi.from_buffer(f"{c_type}[]", array)


def address(array: NDArray[Any]) -> Any:
    """The first item of an array, which the caller has to keep alive."""
    return ffi.cast("void *", array.ctypes.data)


def grid(c_type: str, array: NDArray[Any]) -> Any:
    """A `talus_array` or `talus_buffer` over an array of [y, x], which the caller has to keep alive."""
    scalar = lib.TALUS_F32 if array.dtype == np.float32 else lib.TALUS_F64
    return ffi.new(f"{c_type} *", (address(array), array.strides[1], array.strides[0], scalar))


def writable(name: str, array: NDArray[Any], shape: tuple[int, int]) -> NDArray[Any]:
    if not isinstance(array, np.ndarray) or array.dtype not in (np.float32, np.float64) or not array.flags.writeable:
        raise invalid(name, "not an array that can be filled", "be a writable NumPy array of float32 or float64")
    return shaped(name, array, shape)


@functools.cache
def dtype_of(c_type: Any) -> np.dtype[Any]:
    """NumPy's view of a C type, without the fields that only the ABI needs."""
    if isinstance(c_type, str):
        return dtype_of(ffi.typeof(c_type))
    if c_type.kind == "array":
        return np.dtype((dtype_of(c_type.item), (c_type.length,)))
    if c_type.kind == "pointer":
        return np.dtype(np.uintp)
    if c_type.kind == "primitive":
        return np.dtype(str(c_type.cname).removesuffix("_t"))
    kept = {name: field for name, field in c_type.fields if name not in ("struct_size", "reserved")}
    formats, offsets = [dtype_of(field.type) for field in kept.values()], [field.offset for field in kept.values()]
    return np.dtype({"names": list(kept), "formats": formats, "offsets": offsets, "itemsize": ffi.sizeof(c_type)})


def fetch(
    c_type: str, call: Callable[..., int], *arguments: Any, item_shape: tuple[int, ...] = (), room: int = 0
) -> NDArray[Any]:
    """Asks for a list until it fits, since another thread may lengthen it between two calls."""
    count = ffi.new("size_t *", room)
    while True:
        items = np.zeros((count[0], *item_shape), dtype_of(c_type))
        check(call(*arguments, pointer(c_type, items), len(items), count))
        if count[0] <= len(items):
            return items[: count[0]]
