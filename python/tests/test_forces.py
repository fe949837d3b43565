import numpy as np
import pytest

import talus_soil as ts


def test_a_load_weighs_on_its_body_only_while_forces_are_on(field, tray):
    assert not tray.forces.total.force.any()
    tray.enable_forces(cutting=False, mass=50, inertia=[1, 2, 3])
    # It takes some steps to infer that the host holds the tray still.
    for _ in range(100):
        field.step(0.01)
    # A body at rest keeps its force, with the last trace of the load's inertia in it.
    weight = 9.81 * tray.load.mass
    np.testing.assert_allclose(tray.forces.total.force, [0, 0, -weight], atol=1e-5 * weight)
    options = tray.force_options
    assert (options["load"], options["cutting"], list(options["inertia"])) == (True, False, [1, 2, 3])
    tray.disable_forces()
    field.step(0.01)
    assert not tray.forces.total.force.any()


def test_a_blade_is_resisted_and_twisted(field):
    blade = field.add_body(ts.Box([0.02, 0.3, 0.3], position=[0, 0.5, 0]), [-1, 0, 0.2])
    blade.enable_forces()
    for x in np.linspace(-1, -0.5, 100):
        blade.set_pose([x, 0, 0.2])
        field.step(0.01)
    cutting = blade.forces.cutting
    assert cutting.force[0] < -50
    assert cutting.torque[2] == pytest.approx(-0.5 * cutting.force[0], rel=0.2)


def test_a_belt_drives_a_track_forwards(field):
    track = field.add_body(ts.Box([0.4, 0.15, 0.1]), [0, 0, 0.11])
    track.enable_forces()
    for z in np.linspace(0.11, 0.08, 60):
        track.set_pose([0, 0, z])
        track.set_velocity(np.array([0, 0, -0.05]), belt=[-1, 0, 0])
        field.step(0.01)
    forces = track.forces
    # It is 2 cm deep, less what its belt has dug from under it.
    assert forces.bearing.force[2] > 0 and 0.01 < forces.sinkage < 0.02
    assert forces.traction.force[0] == pytest.approx(forces.traction_limit, rel=0.1)


def test_bad_force_arguments_are_named(tray):
    with pytest.raises(ts.InvalidArgumentError, match="mass"):
        tray.enable_forces(mass=-1)
    with pytest.raises(ts.InvalidArgumentError, match="3 numbers"):
        tray.set_velocity([1, 0])
