"""The volumes round moving objects, within which grains are awake."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ._abi import ffi, lib
from ._arrays import ArrayLike
from ._errors import invalid
from ._structs import UNTURNED, fill, vector


@dataclass(frozen=True, eq=False, kw_only=True)
class WakeVolume:
    """The base of every wake volume. One with a velocity is swept over the update's `dt`."""

    velocity: ArrayLike = (0.0, 0.0, 0.0)
    angular_velocity: ArrayLike = (0.0, 0.0, 0.0)
    _shape: ClassVar[int]

    def _describe(self, struct: Any) -> None:
        values = dict(vars(self))
        struct.shape = self._shape
        struct.qw, struct.qx, struct.qy, struct.qz = vector("wxyz", values.pop("wxyz", UNTURNED), 4)
        fill(struct, values)


@dataclass(frozen=True, eq=False)
class WakeSphere(WakeVolume):
    """Everything within `radius` of the centre."""

    center: ArrayLike
    radius: float
    _shape = lib.TALUS_WAKE_SPHERE


@dataclass(frozen=True, eq=False)
class WakeCapsule(WakeVolume):
    """Everything within `radius` of its own z axis, between `-half_length` and `half_length`."""

    center: ArrayLike
    radius: float
    half_length: float
    wxyz: ArrayLike = UNTURNED
    _shape = lib.TALUS_WAKE_CAPSULE


@dataclass(frozen=True, eq=False)
class WakeBox(WakeVolume):
    """A box of `half_extents` round the centre."""

    center: ArrayLike
    half_extents: ArrayLike
    wxyz: ArrayLike = UNTURNED
    _shape = lib.TALUS_WAKE_BOX


def volume_structs(volumes: Sequence[WakeVolume]) -> Any:
    structs = ffi.new("talus_wake_volume[]", len(volumes))
    for struct, volume in zip(structs, volumes, strict=True):
        if not isinstance(volume, WakeVolume):
            raise invalid("a volume", repr(volume), "be a WakeSphere, WakeCapsule or WakeBox")
        volume._describe(struct)
    return structs
