"""MuJoCo's equalities, joint friction, limits and contacts as a coupling's constraints."""

from typing import Any

import mujoco
import numpy as np

from .._arrays import dtype_of, pointer
from .._group import sized_rows

_ELLIPTIC = int(mujoco.mjtCone.mjCONE_ELLIPTIC)
_ELLIPTIC_CONTACT = int(mujoco.mjtConstraint.mjCNSTR_CONTACT_ELLIPTIC)


class Constraints:
    """Each row of MuJoCo's solver is a damper with bounds, which pulls towards the speed that its reference gives."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model, self._data, self._options = model, data, model.opt
        self._reserve(0, 0)

    def _reserve(self, rows: int, terms: int) -> None:
        self._rows, self._c_rows = sized_rows("talus_constraint", rows)
        self._terms = np.zeros(terms, dtype_of("talus_term"))
        self._c_terms = pointer("talus_term", self._terms)

    def describe(self, machines: Any, dt: float) -> None:
        """Points a `talus_machines` at them. It comes after the update of `Implicit`."""
        data = self._data
        count = machines.constraint_count = data.nefc
        if not count:
            machines.term_count = 0
            return
        if mujoco.mj_isSparse(self._model):
            lengths = data.efc_J_rownnz
            entries = np.arange(lengths.sum()) + np.repeat(data.efc_J_rowadr - lengths.cumsum() + lengths, lengths)
            weights, freedoms = data.efc_J.take(entries), data.efc_J_colind.take(entries)
        else:
            jacobian = data.efc_J
            entries = (jacobian != 0).nonzero()[0]
            owners, freedoms = np.divmod(entries, len(jacobian) // count)
            weights, lengths = jacobian.take(entries), np.bincount(owners, minlength=count)
        if count > len(self._rows) or len(entries) > len(self._terms):
            self._reserve(2 * count, 2 * len(entries))
        rows, terms = self._rows[:count], self._terms[: len(entries)]
        terms["axis"], terms["weight"], rows["term_count"] = freedoms, weights, lengths
        rows["speed"], rows["damping"] = data.efc_vel + dt * data.efc_aref, data.efc_D / dt

        least, most, friction = rows["least"], rows["most"], slice(data.ne, data.ne + data.nf)
        least[: friction.start], least[friction.stop :], most[:] = -np.inf, 0, np.inf
        most[friction] = loss = data.efc_frictionloss[friction]
        least[friction] = -loss
        if self._options.cone == _ELLIPTIC:
            # No bounds on its rows make an elliptic cone, so its friction is left to be inferred.
            is_contact, ids = data.efc_type == _ELLIPTIC_CONTACT, data.efc_id
            most[1:][is_contact[1:] & is_contact[:-1] & (ids[1:] == ids[:-1])] = 0
        machines.constraints, machines.terms, machines.term_count = self._c_rows, self._c_terms, len(entries)
