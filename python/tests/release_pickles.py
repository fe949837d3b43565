"""What each pickle of a release shows on opening. It is also put to use."""

import numpy as np
import release_snapshots as snapshots
from release_records import checksum, flat_record

import talus_soil as ts


def python_field(field, body, batch):
    assert body.field is field and batch.fields == (field,) and batch.bodies == (body,)
    opened = {
        "heights": checksum(field.heights),
        "totals": field.totals(),
        "ids": [other.id for other in field.bodies],
        **snapshots.observe_body(body),
        "options": field.options,
    }
    mass = field.totals().mass
    for step in range(10):
        batch.step(0.01, [[0.55 + 0.02 * step, 0.6, 0.2 + 0.03 * step, 1, 0, -0.02 * step, 0]])
    field.settle()
    assert field.totals().mass == mass
    field.reset()
    return {"opened": opened, "reset": {"heights": checksum(field.heights)}}


def python_dynamic(field, group, prepared, batch):
    assert batch.fields == (field,) and list(batch.bodies) == list(group.bodies) == field.bodies
    rows = ("poses", "velocities", "belts", "mobilities", "other_forces", "free_accelerations", "wrenches")
    record = {
        "group": {name: checksum(getattr(group, name)) for name in rows},
        "prepared": checksum(field.clone().add_body(prepared, [1.8, 0.8, 2]).triangles()),
        **snapshots.record_field(field.clone()),
    }
    mass = field.totals().mass
    assert np.isfinite(group.step(0.01)).all() and len(batch.step(0.01)) == 1 and field.totals().mass == mass
    return record


def python_sleep(controller, pool, unarmed):
    more = {
        "pool": checksum(pool.positions, pool.velocities, pool.angular_velocities, pool.radii, pool.fixed),
        "unarmed": [unarmed.options, unarmed.stats],
    }
    return {"opened": snapshots.record_sleep(controller, pool)["opened"] | more}


def python_gym(single, vector):
    """An environment shows its state only by a step, so the field inside is read."""
    opened = [snapshots.observe_field(env._task.batch.fields[0]) for env in (single, vector)]
    assert single.step([1, 0, 0])[0] in single.observation_space
    assert vector.step([[1, 0, 0]])[0] in vector.observation_space
    return {"opened": opened}


def python_values(**values):
    _, body_options, force_options = values["options"]
    field = ts.Field.flat((8, 8), 0.05, materials=values["materials"])
    bodies = [field.add_body(shape, [0, 0, 2], **body_options) for shape in values["shapes"]]
    bodies[0].enable_forces(**force_options)
    assert field.materials == values["materials"] and all(len(body.triangles()) for body in bodies)
    pool, controller = ts.ArrayPool(np.outer(range(10), [1.0, 0, 0]), np.zeros((10, 3))), ts.SleepController()
    controller.arm(pool)
    controller.update(pool, values["volumes"], 0.1)
    assert not pool.fixed[[0, 1, 4, 7]].any()
    return {"opened": values}


def record(name, things):
    """What the unpickled fixture of this name shows."""
    observe = {
        "python_field": python_field,
        "python_dynamic": python_dynamic,
        "python_sleep": python_sleep,
        "python_exchange": snapshots.record_exchange,
        "python_gym": python_gym,
        "python_values": python_values,
    }[name]
    return flat_record(observe(**things))
