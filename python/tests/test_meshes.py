"""Loads and terrain as meshes."""

import numpy as np
import pytest
import trimesh

import talus_soil as ts
from talus_soil._meshes import USUAL_VERTICES


def assert_holds_its_load(body):
    mesh = body.load_mesh()
    solid = trimesh.Trimesh(mesh.vertices, mesh.triangles)
    assert solid.is_volume and solid.volume == pytest.approx(body.load.volume, rel=0.01)
    return mesh


def test_a_load_is_a_solid_of_its_volume(tray):
    mesh = assert_holds_its_load(tray)
    assert mesh.normals[mesh.vertices[:, 2].argmax(), 2] > 0.9 and mesh.disturbed.all()


def test_a_load_may_outgrow_the_first_guess():
    field = ts.Field.flat((161, 161), 0.01, origin=(-0.8, -0.8))
    plate = field.add_body(ts.Box([0.75, 0.75, 0.01]), [0, 0, 1])
    for x, y in np.mgrid[-0.6:0.6:0.01, -0.6:0.6:0.01].reshape(2, -1).T:
        field.pour([x, y, 2], 1e-6)
    assert len(assert_holds_its_load(plate).vertices) > USUAL_VERTICES


def test_no_load_is_an_empty_mesh_and_no_body_an_error(field):
    body = field.add_body(ts.Sphere(0.1), [0, 0, 1])
    assert [array.shape for array in body.load_mesh()] == [(0, 3), (0, 3), (0, 3), (0,), (0,)]
    body.remove()
    with pytest.raises(ts.StaleBodyError):
        body.load_mesh()


def test_terrain_reshapes_to_the_grid(field):
    field.pour([0.5, 0, 0], 0.05)
    field.settle()
    mesh = field.terrain_mesh()
    assert np.array_equal(mesh.vertices[:, 2].reshape(field.shape), field.heights)
    assert np.array_equal(mesh.disturbed.reshape(field.shape), field.heights != 0)
    assert field.terrain_mesh((2, 3, 4, 5)).triangles.shape == (2 * 3 * 4, 3)


def test_a_vast_rectangle_is_refused():
    with pytest.raises(ts.InvalidArgumentError, match="samples in rect"):
        ts.Field.flat((100_000, 100_000), 0.1).terrain_mesh()
