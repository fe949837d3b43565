"""What MuJoCo's integrator makes of the next step: the forces, and the damping that it adds to the mass matrix."""

import mujoco
import numpy as np

from .._arrays import Floats

Integrator = mujoco.mjtIntegrator
_EULER, _DISCRETE = int(Integrator.mjINT_EULER), int(Integrator.mjINT_DISCRETE)
_NO_DAMPING = int(mujoco.mjtDisableBit.mjDSBL_DAMPER) | int(mujoco.mjtDisableBit.mjDSBL_EULERDAMP)
_AFFINE = int(mujoco.mjtBias.mjBIAS_AFFINE)
_STIFFNESS, _DAMPING = 1, 2
"""Their places in an affine bias."""


class Implicit:
    """Only the diagonal of the damping is given. The coupling infers the effect of the rest."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self.forces, self.damping = np.zeros(model.nv), np.zeros(model.nv)
        self._model, self._data, self._options = model, data, model.opt
        self._smooth, self._joint_damping, self._derivatives = data.qfrc_smooth, model.dof_damping, data.qDeriv
        self._diagonal = (model.D_rowadr + model.D_diag).astype(np.intp)
        counts = model.actuator_outnum
        # The actuator of each output. A slice copies nothing.
        self._actuators = slice(None) if (counts == 1).all() else np.repeat(np.arange(len(counts)), counts)
        self._least, self._most = model.actuator_forcerange.T
        self._is_limited, self._bias_types = model.actuator_forcelimited, model.actuator_biastype
        self._biases, self._outputs = model.actuator_biasprm, data.actuator_force
        self._moments = data.moment_rownnz, data.moment_colind, data.actuator_moment
        self._last_servos: Floats | float = 0.0

    def update(self, dt: float) -> None:
        """It comes after `mj_step1`."""
        model, data, integrator = self._model, self._data, self._options.integrator
        if integrator == _DISCRETE:
            # No single stage gives this integrator's constraints their softness.
            mujoco.mj_forwardSkip(model, data, mujoco.mjtStage.mjSTAGE_VEL, 1)
        else:
            mujoco.mj_fwdActuation(model, data)
            mujoco.mj_fwdAcceleration(model, data)
        self.forces[...] = self._smooth
        if integrator == _EULER:
            np.multiply(self._joint_damping, 0.0 if self._options.disableflags & _NO_DAMPING else dt, self.damping)
        elif integrator == _DISCRETE:
            stiffness, damping = self._gain(_STIFFNESS), self._gain(_DAMPING)
            self.forces += data.efm_c + data.efm_ca
            self.damping[...] = data.efm_diag + self._at_joints(dt * (damping + dt * stiffness))
        else:
            # MuJoCo works the derivatives out as it integrates. The last step's do, but for servos, which may saturate.
            others = np.maximum(-self._derivatives.take(self._diagonal) - self._last_servos, self._joint_damping)
            self._last_servos = self._at_joints(self._gain(_DAMPING))
            np.multiply(others + self._last_servos, dt, self.damping)

    def forget(self) -> None:
        self._derivatives[:] = self._last_servos = 0.0

    def _gain(self, place: int) -> Floats:
        """The stiffness or the damping of each of the actuators' outputs. One at its force's limit has neither."""
        each, force = self._actuators, self._outputs
        is_held = self._is_limited[each] & ((force <= self._least[each]) | (force >= self._most[each]))
        return np.asarray(-self._biases[each, place] * ((self._bias_types[each] == _AFFINE) & ~is_held))

    def _at_joints(self, values: Floats) -> Floats:
        """Sums a value of each output at the joints that it moves, by the square of its moment arm."""
        lengths, joints, arms = self._moments
        each = values.repeat(lengths)
        arms = arms[: len(each)]
        return np.bincount(joints[: len(each)], each * (arms * arms), len(self.forces)).astype(np.float64, copy=False)
