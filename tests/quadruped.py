"""A 12 kg quadruped in MuJoCo stands and trots on the spot, with the default forces, and sinks alike at any rate."""

import itertools
import sys

import mujoco
import numpy as np

import talus_soil
from talus_soil.mujoco import attach

RATES = (120, 200, 500, 1000)
FOOT_RADIUS = 0.03
SECONDS = 5
# In Hz and radians: diagonal pairs of legs lift in turn.
STRIDE_RATE, HIP_LIFT = 2.5, 0.3
HIPS = list(itertools.product((0.2, -0.2), (0.13, -0.13)))


def robot(rate):
    spec = mujoco.MjSpec()
    spec.option.timestep, spec.option.integrator = 1 / rate, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
    trunk = spec.worldbody.add_body(pos=[0, 0, 0.335])
    trunk.add_freejoint()
    trunk.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=[0.22, 0.1, 0.05], mass=7)
    for leg, (x, y) in enumerate(HIPS):
        link, start = trunk, [x, y, 0]
        for name, end, radius, mass in (("hip", [-0.13, 0, -0.15], 0.02, 1), ("knee", [0.13, 0, -0.15], 0.01, 0.2)):
            link = link.add_body(pos=start)
            link.add_joint(name=f"{name}{leg}", axis=[0, 1, 0], armature=0.01)
            link.add_geom(type=mujoco.mjtGeom.mjGEOM_CAPSULE, fromto=[0, 0, 0, *end], size=[radius, 0, 0], mass=mass)
            spec.add_actuator(target=f"{name}{leg}", trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(kp=80, kv=2)
            start = end
        link.add_body(name=f"foot{leg}", pos=start).add_geom(size=[FOOT_RADIUS, 0, 0], mass=0.05)
    return spec.compile()


def deepest_foot(rate, soil, trots):
    """In mm, over the last second. It is infinite if the robot has fallen."""
    model = robot(rate)
    data = mujoco.MjData(model)
    field = talus_soil.Field.flat((201, 201), 0.02, origin=(-2, -2), materials=[soil], neighbours=8)
    links = [data.body(f"foot{leg}") for leg in range(4)]
    coupling, depths = attach(model, data, field, [link.id for link in links]), []
    for step in range(SECONDS * rate):
        if trots and step > rate:
            swing = np.sin(2 * np.pi * STRIDE_RATE * step / rate) * np.sign(np.prod(HIPS, axis=1))
            data.ctrl = np.outer(HIP_LIFT * swing.clip(min=0), [1, -2]).ravel()
        coupling.step()
        depths.append(1e3 * (FOOT_RADIUS - min(link.xpos[2] for link in links)))
        if data.body(1).xmat[8] < 0.9:
            return np.inf
    return max(depths[-rate:])


def main():
    holds = True
    for soil, trots in ("loam", False), ("dry_sand", True):
        depths = np.array([deepest_foot(rate, soil, trots) for rate in RATES])
        error = np.abs(depths - depths.mean()).max()
        print(f"{'trots' if trots else 'stands'} on {soil}: {depths.round(1)} mm at {RATES} Hz, within {error:.1f} mm")
        holds &= error <= 0.2 * depths.mean()
    sys.exit(not holds)


if __name__ == "__main__":
    main()
