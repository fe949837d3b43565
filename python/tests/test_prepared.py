"""Shapes that are prepared once: on request, and unasked for a `Mesh`."""

import copy
import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import talus_soil as ts

ORIGIN = [0, 0, 0]
UNLIKE = [{"cell_size": 0.1}, {"height_step": 0.01}, {"up": "y"}]


def flat(cell_size=0.05, **options):
    return ts.Field.flat((41, 41), cell_size, **options)


def drawn(shapes, **options):
    return flat(**options).add_body(shapes, ORIGIN).triangles().tolist()


@pytest.fixture
def mesh():
    return ts.Mesh(np.vstack([np.zeros(3), 0.5 * np.eye(3)]), np.array([[0, 1, 2], [0, 1, 3]]), np.ones(3))


@pytest.fixture
def preparations(monkeypatch):
    """Gains an item whenever a shape is prepared."""
    calls, prepare = [], ts.PreparedShape._prepare
    monkeypatch.setattr(ts.PreparedShape, "_prepare", lambda *arguments: calls.append(prepare(*arguments)))
    return calls


def test_a_mesh_is_prepared_once_for_each_kind_of_grid(mesh, preparations):
    for seed in range(3):
        for options in [{}, *UNLIKE]:
            flat(seed=seed, **options).add_body(mesh, [seed, 0, 0])
    assert len(preparations) == 4


def test_a_mesh_among_other_shapes_is_prepared_again_only_if_they_differ(mesh, preparations):
    first, same, other = (drawn([ts.Sphere(radius), mesh]) for radius in (0.2, 0.2, 0.3))
    assert first == same != other and len(preparations) == 2


@pytest.mark.parametrize("as_lists", [False, True])
@pytest.mark.parametrize("name", ["vertices", "triangles", "scale"])
def test_a_change_in_place_is_seen(mesh, name, as_lists):
    if as_lists:
        mesh = ts.Mesh(mesh.vertices.tolist(), mesh.triangles.tolist(), mesh.scale.tolist())
    before = drawn(mesh)
    (mesh.scale if name == "scale" else getattr(mesh, name)[1])[1] = 2
    assert before != drawn(mesh) == drawn(dataclasses.replace(mesh))


@pytest.mark.parametrize("index", [-1, 4, 1 << 32])
def test_a_mesh_that_was_spoilt_in_place_is_refused(mesh, index):
    drawn(mesh)
    mesh.triangles[0, 0] = index
    with pytest.raises(ts.InvalidArgumentError):
        drawn(mesh)


def test_use_leaves_no_trace_in_a_pickle(mesh):
    unused = pickle.dumps(mesh)
    expected = drawn(mesh)
    assert pickle.dumps(mesh) == unused
    assert drawn(pickle.loads(unused)) == drawn(copy.deepcopy(mesh)) == drawn(ts.Mesh(**vars(mesh))) == expected


def test_a_prepared_shape_digs_as_its_shapes_do_on_any_thread():
    shapes = [ts.Sphere(0.2), ts.Box([0.05, 0.4, 0.2])]

    def dig(tool):
        field = flat()
        body = field.add_body(tool, [0.6, 1, 0.1], carries=False)
        field.step()
        body.set_pose([1.2, 1, 0.1])
        field.step()
        return field.save()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(dig, 8 * [flat().prepare_shape(shapes)])) == {dig(shapes)}


@pytest.mark.parametrize("options", UNLIKE)
def test_a_prepared_shape_never_changes_and_pickles_with_its_grid(mesh, options):
    prepared, expected = flat(**options).prepare_shape(mesh), drawn(mesh, **options)
    mesh.vertices[:] *= 2
    pickled = pickle.dumps(prepared)
    assert b"talus_soil._" not in pickled
    for shape in prepared, copy.deepcopy(prepared), pickle.loads(pickled):
        assert drawn(shape, **options) == expected
        with pytest.raises(ts.InvalidArgumentError, match="prepared for"):
            drawn(shape)


def test_bad_shapes_are_refused(field):
    for shapes, words in ([], "number of shapes"), (ts.Sphere(-1), "radius"), ("wheel.obj", "Mesh"):
        with pytest.raises(ts.InvalidArgumentError, match=words):
            field.prepare_shape(shapes)
    with pytest.raises(ts.InvalidArgumentError, match="PreparedShape"):
        field.add_body([field.prepare_shape(ts.Sphere(1))], ORIGIN)
    with pytest.raises(TypeError, match="prepare_shape"):
        ts.PreparedShape()
