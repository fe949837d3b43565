"""How a pickle of release 0.1.0 is observed and continued. That release ran this same code to write the records."""

import dataclasses
import inspect
import zlib

import numpy as np

import talus_soil as ts


def checksum(*arrays):
    values = np.concatenate([np.ravel(array) for array in arrays]).astype("<f8")
    return f"{zlib.crc32((values + 0.0).tobytes()):08x}"


def flatten(name, value):
    """Each public value inside `value` under a name of its own, so that a later release may add others."""
    kind = type(value)
    if isinstance(value, type):
        yield name, value.__name__
    elif isinstance(value, Exception):
        yield name, [kind.__name__, *value.args]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from flatten(f"{name}.{key}", item)
    elif kind.__module__ == ts.__name__:
        is_data = dataclasses.is_dataclass(value)
        keys = [field.name for field in dataclasses.fields(value)] if is_data else inspect.get_annotations(kind)
        yield from flatten(f"{name}.{kind.__name__}", {key: getattr(value, key) for key in keys})
    elif isinstance(value, list) and not all(isinstance(item, int | float | list) for item in value):
        yield from flatten(name, dict(enumerate(value)))
    else:
        # As text, since JSON has no infinity.
        yield name, str(np.asarray(value).tolist())


def soil_checksum(field, body):
    return checksum(field.heights, body.columns()["surface"], body.forces.total.force, body.forces.total.torque)


def record_field(field, body, batch):
    assert body.field is field and batch.fields == (field,) and batch.bodies == (body,)
    opened = {
        "options": {name: value for name, value in field.options.items() if name != "instructions"},
        "heights": checksum(field.heights),
        "totals": field.totals(),
        "ids": [other.id for other in field.bodies],
        "load": body.load,
        "columns": checksum(*(body.columns()[name] for name in ("bottom", "top", "surface", "soil", "material"))),
        "forces": body.forces,
        "force_options": body.force_options,
    }
    mass = field.totals().mass
    for step in range(10):
        batch.step(0.01, [[0.55 + 0.02 * step, 0.6, 0.2 + 0.03 * step, 1, 0, -0.02 * step, 0]])
    field.settle()
    assert field.totals().mass == mass
    continued = soil_checksum(field, body)
    field.reset()
    return {"opened": opened, "continued": continued, "reset": {"heights": checksum(field.heights)}}


def record_sleep(controller, pool, unarmed):
    opened = {
        "options": controller.options,
        "stats": controller.stats,
        "sleepers": controller.sleeping_grains(),
        "pool": checksum(pool.positions, pool.velocities, pool.angular_velocities, pool.radii, pool.fixed),
        "unarmed": [unarmed.options, unarmed.stats],
    }
    history = []
    for step in range(20):
        controller.update(pool, [ts.WakeSphere([0.02 * step, 0, 0], 0.03)], 0.001)
        history.append(pool.fixed.copy())
    return {"opened": opened, "continued": checksum(*history)}


def record_values(**values):
    """The shapes, materials, options and volumes are also put to use."""
    field_options, body_options, force_options = values["options"]
    field = ts.Field.flat((8, 8), 0.05, **{**field_options, "materials": values["materials"]})
    bodies = [field.add_body(shape, [0, 0, 2], **body_options) for shape in values["shapes"]]
    bodies[0].enable_forces(**force_options)
    pool, controller = ts.ArrayPool(np.outer(range(10), [1.0, 0, 0]), np.zeros((10, 3))), ts.SleepController()
    controller.arm(pool)
    controller.update(pool, values["volumes"], 0.1)
    return {"opened": values, "continued": checksum(pool.fixed, *(body.triangles() for body in bodies))}


def record(name, things):
    """What the unpickled fixture of this name shows, on opening and after it has been used."""
    observe = {"python_field": record_field, "python_sleep": record_sleep, "python_values": record_values}[name]
    return dict(pair for part, value in observe(**things).items() for pair in flatten(part, value))
