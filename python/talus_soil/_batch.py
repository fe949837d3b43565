"""Many fields stepped in one call."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._abi import ffi, lib
from ._arrays import dtype_of, numbers, pointer, shaped, unsigned
from ._body import Body
from ._errors import check, invalid
from ._field import Field


class Batch:
    """Steps fields together on `threads` threads, or on every core if that is 0. The number changes no result.

    `bodies` are those that `step` takes poses for, from any of the fields and in any order.
    """

    def __init__(self, fields: Iterable[Field], bodies: Iterable[Body] = (), *, threads: int = 0) -> None:
        self._fields, self._bodies, self._threads = tuple(fields), tuple(bodies), unsigned("threads", threads)
        self._handles = self._list_handles()
        places = {field: place for place, field in enumerate(self._fields)}
        self._moves = np.zeros(len(self._bodies), [("field", "u8"), ("body", "u8"), ("pose", "f8", 7)])
        for index, body in enumerate(self._bodies):
            if body.field not in places:
                raise invalid(f"bodies[{index}]", "in another field", "be in one of the batch's fields")
            self._moves[index] = places[body.field], body.id, 0.0

    def _list_handles(self) -> Any:
        return ffi.new("talus_field *[]", [field._handle for field in self._fields])

    @property
    def fields(self) -> tuple[Field, ...]:
        return self._fields

    @property
    def bodies(self) -> tuple[Body, ...]:
        return self._bodies

    def step(self, dt: float = 0.0, poses: ArrayLike | None = None) -> NDArray[Any]:
        """Sets the poses, a row of x, y, z, qw, qx, qy, qz for each body, and steps every field.

        The result has an item for each field, with the names of `Report`: `reports["equilibrium"].all()`. Each field
        keeps its own `model`, and a dynamic one needs `dt`.
        """
        moves = self._moves[:0] if poses is None else self._moves.copy()
        if poses is not None:
            moves["pose"] = shaped("poses", numbers("poses", poses), (len(moves), 7))
        reports = np.zeros(len(self._fields), dtype_of("talus_report"))
        given, out = pointer("talus_move", moves), pointer("talus_report", reports)
        if len(out):
            out[0].struct_size = reports.itemsize
        # At exit, a field that a daemon thread is stuck in gives up its handle.
        handles = self._list_handles() if sys.is_finalizing() else self._handles
        check(lib.talus_field_step_batch(handles, len(out), given, len(given), dt, self._threads, out))
        return reports

    def __getstate__(self) -> dict[str, Any]:
        return {"fields": self._fields, "bodies": self._bodies, "threads": self._threads}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Batch.__init__(self, **state)
