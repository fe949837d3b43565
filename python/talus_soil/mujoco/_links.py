"""Tells a coupling of a MuJoCo model, as one mechanism whose arrays are read in place."""

import mujoco
import numpy as np

from .._abi import ffi, lib
from .._arrays import Floats, pointer
from .._body import Body
from .._coupling import Coupling
from .._group import sized_rows
from .._structs import initialised
from ._constraints import Constraints
from ._implicit import Implicit


class Links:
    """The bodies that are in the field. The origin of each is its centre of mass, where MuJoCo applies forces."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, bodies: dict[int, Body]) -> None:
        self.ids = np.array(list(bodies), np.intp)
        self._roots = model.body_rootid[self.ids].astype(np.intp)
        self._centres, self._turns, self._tree_centres = data.xipos, data.xquat, data.subtree_com
        self._implicit, self._constraints = Implicit(model, data), Constraints(model, data)

        mounts, c_mounts = sized_rows("talus_mount", len(bodies))
        welds, is_jointed = model.body_weldid[self.ids], model.body_treeid[self.ids] >= 0
        mounts["body"] = [body.id for body in bodies.values()]
        mounts["mover"] = np.where(is_jointed, lib.TALUS_MOVER_AXES, lib.TALUS_MOVER_PATH)
        mounts["freedom"] = np.where(is_jointed, model.body_dofadr[welds] + model.body_dofnum[welds] - 1, 0)
        poses = mounts["pose"].view(np.dtype((np.float64, 7)))
        self._positions, self._rotations, self._offsets = poses[:, :3], poses[:, 3:], mounts["offset"]

        doubles = {"mass_matrix": data.M, "axes": data.cdof, "speeds": data.qvel}
        doubles.update(damping=self._implicit.damping, forces=self._implicit.forces)
        arrays = {name: pointer("double", array) for name, array in doubles.items()}
        arrays.update(parents=pointer("int32_t", model.dof_parentid), row_lengths=pointer("int32_t", model.M_rownnz))
        mechanism = initialised("talus_mechanism", lib.talus_mechanism_init)
        mechanism.freedom_count, mechanism.entry_count = model.nv, len(data.M)
        for name, array in arrays.items():
            setattr(mechanism, name, array)
        self._machines = machines = initialised("talus_machines", lib.talus_machines_init)
        machines.mechanisms, machines.mounts, machines.mount_count = mechanism, c_mounts, len(bodies)
        machines.mechanism_count = int(is_jointed.any())
        self._wrenches = np.zeros((len(bodies), 6))
        self._outputs = pointer("talus_wrench", self._wrenches), ffi.NULL, ffi.NULL
        self._pointed_at = arrays, mechanism, c_mounts

    def step(self, coupling: Coupling, dt: float) -> Floats:
        """Steps the soil, and gives each body's wrench. It comes after `mj_step1`."""
        self._positions[...] = centres = self._centres.take(self.ids, 0)
        self._rotations[...] = self._turns.take(self.ids, 0)
        if self._machines.mechanism_count:
            np.subtract(centres, self._tree_centres.take(self._roots, 0), self._offsets)
            self._implicit.update(dt)
            self._constraints.describe(self._machines, dt)
        coupling._call(lib.talus_coupling_step, self._machines, dt, *self._outputs)
        return self._wrenches

    def forget(self) -> None:
        self._implicit.forget()
