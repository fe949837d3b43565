"""Diggable soil and affordable grain pools. Units are SI, angles are radians, and grids are [y, x]."""

from . import _abi
from ._batch import Batch, Readings, step_all
from ._body import Body, Load, Pose
from ._coupling import Coupling, Heightfield
from ._errors import (
    BusyError,
    CancelledError,
    InvalidArgumentError,
    OutOfMemoryError,
    PoisonedError,
    PoolFullError,
    SnapshotError,
    StaleBodyError,
    StateError,
    TalusError,
)
from ._exchange import Exchange, ExchangeStats, GrainState
from ._exchange_pool import ArrayExchangePool, ExchangePool
from ._field import Field, PhaseTimes, Progress, Report
from ._forces import Forces, Wrench
from ._group import BodyGroup
from ._help import list_attributes
from ._keywords import BodyOptions, ExchangeOptions, FieldOptions, ForceOptions, SleepOptions
from ._layers import Layer
from ._machines import Constraint, Joint, Link, Mechanism, Mount, Term
from ._materials import Material
from ._meshes import SurfaceMesh
from ._pool import ArrayPool, Pool
from ._prepared import PreparedShape
from ._queries import Export, Patch
from ._shapes import Blade, Box, Bucket, Capsule, Cylinder, Mesh, Shape, Sphere
from ._sleep import SleepController, SleepStats
from ._structs import Rect
from ._terrain import Strata, Totals
from ._wake import WakeBox, WakeCapsule, WakeSphere, WakeVolume

__all__ = [
    "ArrayExchangePool",
    "ArrayPool",
    "Batch",
    "Blade",
    "Body",
    "BodyGroup",
    "BodyOptions",
    "Box",
    "Bucket",
    "BusyError",
    "CancelledError",
    "Capsule",
    "Constraint",
    "Coupling",
    "Cylinder",
    "Exchange",
    "ExchangeOptions",
    "ExchangePool",
    "ExchangeStats",
    "Export",
    "Field",
    "FieldOptions",
    "ForceOptions",
    "Forces",
    "GrainState",
    "Heightfield",
    "InvalidArgumentError",
    "Joint",
    "Layer",
    "Link",
    "Load",
    "Material",
    "Mechanism",
    "Mesh",
    "Mount",
    "OutOfMemoryError",
    "Patch",
    "PoisonedError",
    "Pool",
    "PoolFullError",
    "Pose",
    "PreparedShape",
    "PhaseTimes",
    "Progress",
    "Readings",
    "Rect",
    "Report",
    "Shape",
    "SleepController",
    "SleepOptions",
    "SleepStats",
    "SnapshotError",
    "Sphere",
    "StaleBodyError",
    "StateError",
    "Strata",
    "SurfaceMesh",
    "TalusError",
    "Term",
    "Totals",
    "WakeBox",
    "WakeCapsule",
    "WakeSphere",
    "WakeVolume",
    "Wrench",
    "step_all",
]
__version__: str = _abi.ffi.string(_abi.lib.talus_version()).decode()

for _name in __all__:
    list_attributes(globals()[_name])
    # A pickle names each class's module, and has to outlive a move between the private ones.
    globals()[_name].__module__ = __name__
