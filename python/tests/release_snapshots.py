"""What a field, a sleep controller and an exchange show on opening, and that they run on with no mass lost."""

import io

import numpy as np
from release_records import checksum, flat_record

import talus_soil as ts

DT = 0.01
_VECTORS = ("positions", "velocities", "angular_velocities")
_GRAIN = np.dtype([*((name, "<f8", 3) for name in _VECTORS), ("radii", "<f8"), ("masses", "<f8"), ("fixed", "?")])


def grains_of(pool):
    """What a host would store of its pool."""
    grains = np.zeros(len(pool), _GRAIN)
    for name in _GRAIN.names:
        grains[name] = getattr(pool, name, 0)
    return grains


def rebuilt(pool, grains):
    for name in _GRAIN.names:
        setattr(pool, name, grains[name].copy())
    return pool


def read(fixture):
    """The bytes of each of a fixture's files, by its kind."""
    paths = {kind: fixture.with_suffix(f".{kind}") for kind in ("field", "sleep", "exchange", "pool")}
    return {kind: path.read_bytes() for kind, path in paths.items() if path.exists()}


def restore(files):
    """Each thing by its kind. A pool is rebuilt with its sleepers dynamic, so that attaching has to fix them."""
    things = {"field": ts.Field.restore(files["field"])} if "field" in files else {}
    if "pool" in files:
        pool = things["pool"] = rebuilt(ts.ArrayExchangePool(), np.load(io.BytesIO(files["pool"])))
    if "sleep" in files:
        things["sleep"] = ts.SleepController.restore(files["sleep"])
        pool.fixed[things["sleep"].sleeping_grains()] = False
        things["sleep"].attach(pool)
    if "exchange" in files:
        things["exchange"] = ts.Exchange.restore(things["field"], files["exchange"])
        pool.fixed[:] = False
        things["exchange"].attach(pool)
    return things


def columns_checksum(items, *names):
    return checksum(*(items[name] for name in names))


def observe_terrain(field):
    strata = (field.strata(x, y) for y, x in np.ndindex(field.shape))
    return {
        "heights": checksum(field.heights),
        "strata": checksum([(it.floor, it.bedrock, it.bank_material, it.loose_material) for it in strata]),
        "compaction": checksum(field.compaction),
        "totals": field.totals(),
    }


def observe_body(body):
    return {
        "id": body.id,
        "pose": body.pose,
        "options": body.options,
        "load": body.load,
        "columns": columns_checksum(body.columns(), "bottom", "top", "surface", "soil", "material"),
        "triangles": checksum(body.triangles()),
        "force_options": body.force_options,
        "forces": body.forces,
    }


def observe_field(field):
    whole = (0, 0, *field.shape[::-1])
    windows = (field.export_patch(whole, dtype=np.float64, window=way).samples for way in ("floor", "filled"))
    return {
        **observe_terrain(field),
        "options": {name: value for name, value in field.options.items() if name not in ("instructions", "materials")},
        "materials": field.materials,
        "windows": checksum(*windows),
        "parcels": columns_checksum(field.parcels(), "id", "position", "velocity", "volume", "radius", "material"),
        "bodies": {"count": len(field.bodies), **dict(enumerate(map(observe_body, field.bodies)))},
    }


def observe_pool(pool):
    return columns_checksum(grains_of(pool), *_GRAIN.names)


def record_field(field):
    record, mass, again = {"opened": observe_field(field)}, field.totals().mass, field.clone()
    for step in range(10):
        field.step(DT)
        assert field.totals().mass == mass
        for body in field.bodies:
            assert np.isfinite([body.forces.total.force, body.forces.total.torque]).all()
            body.set_pose(body.pose.position + [0.002 * step, 0, 0], body.pose.wxyz)
    assert field.settle().equilibrium and field.totals().mass == mass and field.totals().flying == 0
    again.reset(7)
    return record | {"reset": observe_terrain(again)}


def record_sleep(sleep, pool):
    sleepers = sleep.sleeping_grains()
    opened = {"options": sleep.options, "stats": sleep.stats, "sleepers": sleepers, "pool": observe_pool(pool)}
    hosts_own = np.setdiff1d(np.flatnonzero(pool.fixed), sleepers)
    for position in pool.positions[sleepers[::8]]:
        sleep.update(pool, [ts.WakeSphere(position, 0.01)], DT)
        assert not pool.fixed[sleepers[(pool.positions[sleepers] == position).all(axis=1)]].any()
    sleep.release(pool)
    assert np.array_equal(np.flatnonzero(pool.fixed), hosts_own)
    return {"opened": opened}


def record_exchange(exchange, pool):
    field = exchange.field
    grains = {
        "options": exchange.options,
        "stats": exchange.stats,
        "sleep_options": exchange.sleep_options,
        "sleep_stats": exchange.sleep_stats,
        "states": checksum(exchange.grain_states()),
        "pool": observe_pool(pool),
    }
    opened = observe_field(field) | {"exchange": grains}

    def mass():
        stats = exchange.stats
        return field.totals().mass + stats.remainder + int(np.rint(pool.masses / stats.mass_unit).sum())

    before, axes = mass(), [0, 2, 1] if field.options["up"] == "y" else [0, 1, 2]
    for x in np.arange(1.6, 2.6, 0.1):
        exchange.update(pool, [ts.WakeSphere(np.take([x, 1.2, 0.05], axes), 0.08)], DT)
        assert mass() == before and exchange.stats.awake_count > 0
    exchange.release(pool)
    assert mass() == before and len(pool) == 0 and np.isfinite(field.heights).all()
    return {"opened": opened}


def record(files):
    """What the fixture of these files shows. It is also run on."""
    things = restore(files)
    if "exchange" in things:
        return flat_record(record_exchange(things["exchange"], things["pool"]))
    return flat_record(record_sleep(**things) if "sleep" in things else record_field(**things))
