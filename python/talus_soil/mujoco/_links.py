"""Tells the soil where MuJoCo's bodies are, how they move, and how they would answer a push."""

import math

import mujoco
import numpy as np

from .._arrays import Floats
from .._body import Body
from .._group import BodyGroup
from .._mechanism import Mechanism

Integrator = mujoco.mjtIntegrator
_IMPLICIT = int(Integrator.mjINT_IMPLICIT), int(Integrator.mjINT_IMPLICITFAST)
_NO_DAMPING = int(mujoco.mjtDisableBit.mjDSBL_DAMPER) | int(mujoco.mjtDisableBit.mjDSBL_EULERDAMP)
LEAST_SHARE = 4
"""A joint's inertia is always shared among up to this many of the bodies beyond it, since so many often land at once.

Further ones count only while they touch the soil: a body that is told of a tenth of its mass sways for seconds.
"""
TOUCH_MEMORY = 0.2
"""The seconds over which a body that has left the soil stops counting, so that one which bounces still does."""


class Placed:
    """Bodies that take their poses from MuJoCo. Their origin is the centre of mass, where MuJoCo applies forces."""

    def __init__(self, data: mujoco.MjData, bodies: dict[int, Body], *, is_jointed: bool = False) -> None:
        self.ids = np.array(list(bodies), np.intp)
        self.group = BodyGroup(bodies.values(), velocities=is_jointed, dynamics=is_jointed)
        self._all_centres, self._all_turns = data.xipos, data.xquat
        self._centres, self._turns = self.group.poses[:, :3], self.group.poses[:, 3:]

    def place(self) -> Floats:
        """Fills in the poses, and gives the positions."""
        self._centres[...] = centres = self._all_centres.take(self.ids, 0)
        self._turns[...] = self._all_turns.take(self.ids, 0)
        return np.asarray(centres)


class Links(Placed):
    """Bodies that joints move. `pushing` has those among them that the ground can push."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, bodies: dict[int, Body], pushing: list[int]) -> None:
        super().__init__(data, bodies, is_jointed=True)
        self._model, self._data, self._options = model, data, model.opt
        welds = model.body_weldid[self.ids]
        freedoms = model.body_dofadr[welds] + model.body_dofnum[welds] - 1
        self._mechanism = Mechanism(
            self.group,
            freedoms,
            parents=model.dof_parentid,
            row_lengths=model.M_rownnz,
            mass_matrix=data.M,
            axes=data.cdof,
            speeds=data.qvel,
        )
        moves = np.zeros((model.nv, len(bodies)))
        for row, freedom in enumerate(freedoms):
            while freedom >= 0 and self.ids[row] in pushing:
                moves[freedom, row], freedom = 1, model.dof_parentid[freedom]
        self._moves, self._least_shares = moves, moves.sum(axis=1).clip(1, LEAST_SHARE)
        self._is_crowded, self._touching = moves.sum(axis=1).max() > LEAST_SHARE, np.zeros(len(bodies))
        self._mechanism.shares[:] = self._least_shares
        self._roots, self._tree_centres = model.body_rootid[self.ids].astype(np.intp), data.subtree_com
        self._diagonal = (model.D_rowadr + model.D_diag).astype(np.intp)
        self._derivatives, self._joint_damping = data.qDeriv, model.dof_damping
        self._smooth, self._constraint = data.qfrc_smooth, data.qfrc_constraint

    def describe(self, dt: float) -> None:
        """Fills in all of the group's inputs. It comes after `mj_step1`."""
        model, data, mechanism = self._model, self._data, self._mechanism
        np.subtract(self.place(), self._tree_centres.take(self._roots, 0), mechanism.offsets)
        mujoco.mj_fwdActuation(model, data)
        mujoco.mj_fwdAcceleration(model, data)
        if data.nefc:
            # A motor that presses on a joint's limit, or the weight of a base that stands on a geom, moves nothing.
            mujoco.mj_fwdConstraint(model, data)
            np.add(self._smooth, self._constraint, mechanism.forces)
        else:
            mechanism.forces[...] = self._smooth
        if self._options.integrator in _IMPLICIT:
            # These are the last step's, since MuJoCo works them out as it integrates.
            np.multiply(self._derivatives.take(self._diagonal), -dt, mechanism.damping)
        else:
            np.multiply(self._joint_damping, 0.0 if self._options.disableflags & _NO_DAMPING else dt, mechanism.damping)
        if self._is_crowded:
            self._share_out(dt)
        mechanism.solve()

    def forget(self) -> None:
        self._derivatives[:] = self._touching[:] = self.group.wrenches[:] = 0

    def _share_out(self, dt: float) -> None:
        self._touching *= math.exp(-dt / TOUCH_MEMORY)
        self._touching[self.group.wrenches[:, 2] != 0] = 1
        np.maximum(self._moves @ self._touching, self._least_shares, out=self._mechanism.shares)
