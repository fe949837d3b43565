"""What MuJoCo's integrator makes of the next step: the forces, and the damping that it adds to the mass matrix."""

import mujoco
import numpy as np

from .._arrays import Floats

Integrator = mujoco.mjtIntegrator
_EULER, _DISCRETE = int(Integrator.mjINT_EULER), int(Integrator.mjINT_DISCRETE)
_NO_DAMPING = int(mujoco.mjtDisableBit.mjDSBL_DAMPER) | int(mujoco.mjtDisableBit.mjDSBL_EULERDAMP)
_AFFINE = int(mujoco.mjtBias.mjBIAS_AFFINE)


class Implicit:
    """Only the diagonal of the damping is given. The coupling infers the effect of the rest."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self.forces, self.damping = np.zeros(model.nv), np.zeros(model.nv)
        self._model, self._data, self._options = model, data, model.opt
        self._smooth, self._joint_damping, self._derivatives = data.qfrc_smooth, model.dof_damping, data.qDeriv
        self._diagonal = (model.D_rowadr + model.D_diag).astype(np.intp)
        self._actuators = np.repeat(np.arange(len(model.actuator_outnum)), model.actuator_outnum)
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
            stiffness, damping = self._gains()
            self.forces += data.efm_c + data.efm_ca
            self.damping[...] = data.efm_diag + self._at_joints(dt * (damping + dt * stiffness))
        else:
            # MuJoCo works the derivatives out as it integrates. The last step's do, but for servos, which may saturate.
            others = np.maximum(-self._derivatives.take(self._diagonal) - self._last_servos, self._joint_damping)
            self._last_servos = self._at_joints(self._gains()[1])
            np.multiply(others + self._last_servos, dt, self.damping)

    def forget(self) -> None:
        self._derivatives[:] = self._last_servos = 0.0

    def _gains(self) -> Floats:
        """The stiffness and the damping of each of the actuators' outputs. One at its force's limit has neither."""
        model, force = self._model, self._data.actuator_force
        least, most = model.actuator_forcerange.take(self._actuators, 0).T
        is_held = model.actuator_forcelimited.take(self._actuators) & ((force <= least) | (force >= most))
        is_servo = (model.actuator_biastype.take(self._actuators) == _AFFINE) & ~is_held
        return np.asarray(model.actuator_biasprm[self._actuators, 1:3].T * -1.0 * is_servo)

    def _at_joints(self, values: Floats) -> Floats:
        """Sums a value of each output at the joints that it moves, by the square of its moment arm."""
        data = self._data
        each = np.repeat(values, data.moment_rownnz)
        weights = each * data.actuator_moment[: len(each)] ** 2
        return np.bincount(data.moment_colind[: len(each)], weights, len(self.forces)).astype(np.float64, copy=False)
