"""The coupling, under hosts of a few lines."""

import copy
import pickle

import numpy as np
import pytest

import talus_soil as ts

MASS, WEIGHT, DT = 60.0, 600.0, 1 / 240
CORNERS = [(x, y) for x in (-0.4, 0.4) for y in (-0.3, 0.3)]
UP = [[0], [0], [1], [0], [0], [0]]


class Table:
    """It can only sink. `way` is how it is described."""

    def __init__(self, way):
        field = ts.Field.flat((81, 81), 0.02, origin=(-0.8, -0.8), materials=["dry_sand"])
        self.way, self.coupling, self.height, self.speed = way, ts.Coupling(field), 0.02, 0.0
        self.feet = [field.add_body(ts.Box([0.05, 0.05, 0.02]), [*corner, 0.02]) for corner in CORNERS]
        for foot in self.feet:
            foot.enable_forces()

    def step(self, push=0.0, constraints=()):
        place, velocity, force = [0, 0, self.height], [0, 0, self.speed], [0, 0, -WEIGHT]
        slider = ts.Joint("slider", None, 0, place, [0, 0, 1])
        tree = ts.Mechanism([MASS], [self.speed], [-WEIGHT], parents=[-1], axes=[[0, 0, 0, 0, 0, 1]])
        mover, machine = {
            "locked link": (
                {"link": 0},
                {"links": [ts.Link(place, [np.inf, np.inf, MASS], velocity=velocity, force=force)]},
            ),
            "joint": (
                {"link": 0},
                {"links": [ts.Link(place, MASS, [3, 4, 5], velocity=velocity, force=force)], "joints": [slider]},
            ),
            "jacobian": (
                {"mechanism": 0, "jacobian": UP},
                {"mechanisms": [ts.Mechanism([[MASS]], [self.speed], [-WEIGHT])]},
            ),
            "axes": ({"mechanism": 0, "freedom": 0}, {"mechanisms": [tree]}),
        }[self.way]
        mounts = [
            ts.Mount(foot, [*corner, self.height], **mover) for foot, corner in zip(self.feet, CORNERS, strict=True)
        ]
        lift = self.coupling.step(DT, mounts, constraints=constraints, **machine)[:, 2].sum()
        self.speed += DT * (lift + push - WEIGHT) / MASS
        self.height += DT * self.speed
        return lift


def test_a_table_rests_alike_however_it_is_described():
    tables = [Table(way) for way in ("locked link", "joint", "jacobian", "axes")]
    for table in tables:
        lifts = [table.step() for _ in range(240)]
        assert lifts[120:] == pytest.approx([WEIGHT] * 120, rel=1e-3)
    assert [table.height for table in tables] == pytest.approx([tables[0].height] * 4, abs=1e-4)
    assert tables[1].coupling.reactions.shape == (1, 6)


@pytest.mark.parametrize(
    ("constraint", "push"),
    [
        (ts.Constraint.motor(ts.Term("freedom", 0, 0), -5, 200), -200),
        (ts.Constraint.spring(ts.Term("freedom", 0, 0), 1, 100), -100),
        (ts.Constraint.limit(ts.Term("freedom", 0, 0, -1), 1), 0),
    ],
)
def test_a_constraint_is_foreseen_from_the_first_step(constraint, push):
    told, pushed = Table("jacobian"), Table("jacobian")
    for table in told, pushed:
        table.coupling.field.write_bedrock(0)
        table.height -= 1e-3
    assert told.step(push, [constraint]) - pushed.step() == pytest.approx(-push, abs=10)


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_goes_on_bit_for_bit(copier):
    table = Table("axes")
    table.coupling.add_heightfield(2)
    table.coupling.set_belt(table.feet[0], [-0.1, 0, 0])
    for step in range(20):
        table.step(push=-step)
    other = copier(table)
    assert [other.step() for _ in range(20)] == [table.step() for _ in range(20)]
    assert ts.Coupling.restore(table.coupling.field, table.coupling.save()).save() == other.coupling.save()


def test_a_heightfield_follows_the_prints_and_a_reset():
    table = Table("axes")
    coupling = table.coupling
    coupling.add_heightfield()
    heights = coupling.read_patch((0, 0, 81, 81))
    for _ in range(120):
        table.step()
        coupling.update_ground()
        for patch in coupling.patches():
            heights[patch.slices] = coupling.read_patch(patch)
    assert heights == pytest.approx(coupling.field.heights) and heights.min() < -0.01
    coupling.reset()
    assert coupling.heightfield().is_new and coupling.changes() and not coupling.read_patch((0, 0, 81, 81)).any()


def test_mistakes_are_named():
    table = Table("axes")
    coupling, foot, stranger = table.coupling, table.feet[0], Table("axes").feet[0]
    for words, call in [
        ("coupling's field", lambda: coupling.step(DT, [ts.Mount(stranger, [0, 0, 0])])),
        (
            r"mounts\[0\].*`link` and `mechanism`",
            lambda: coupling.step(DT, [ts.Mount(foot, [0, 0, 0], link=0, mechanism=0)]),
        ),
        (r"links\[0\] is of type Joint", lambda: coupling.step(DT, [], links=[ts.Joint("ball", 0, 1, [0, 0, 0])])),
        ("mass is 0", lambda: coupling.step(DT, [], links=[ts.Link([0, 0, 0], 0)])),
        ("inertia", lambda: coupling.step(DT, [], links=[ts.Link([0, 0, 0], 1, [1, -1, 1])])),
        ("shape of mass_matrix", lambda: coupling.step(DT, [], mechanisms=[ts.Mechanism([1], [0], [0])])),
        ("positive definite", lambda: coupling.step(DT, [], mechanisms=[ts.Mechanism([[-1]], [0], [0])])),
        ("no loop", lambda: coupling.step(DT, [], mechanisms=[ts.Mechanism([1], [0], [0], parents=[0])])),
        ("number of heightfields", lambda: coupling.read_patch((0, 0, 1, 1))),
        ("option `gravity`", lambda: coupling.check_gravity([0, 0, -1.62])),
    ]:
        with pytest.raises(ts.InvalidArgumentError, match=words):
            call()
