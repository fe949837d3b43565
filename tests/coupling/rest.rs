//! A machine at rest is held by springs in place of the law. That must not show, except in the time that it saves.

use glam::{DQuat, DVec3};
use talus::soil::{Field, Geometry, Model};

use super::free_body::{FreeBody, GRAVITY, MODELS, Telling, pose, sand};

const MASS: f64 = 50.0;

/// A block that has stood on sand for two seconds.
fn block(model: Model, telling: Telling, dt: f64) -> FreeBody {
    let (field, shape) =
        (Field::new(&sand(model, 0.04, 2.0)).unwrap(), Geometry::Box { half_extents: [0.2, 0.2, 0.05] });
    let mut host =
        FreeBody::new(field, &[shape.into()], pose(DVec3::Z * 0.05, DQuat::IDENTITY), MASS, DVec3::ONE, telling);
    (0..(2.0 / dt) as u32).for_each(|step| host.step(host.weight() * (f64::from(step) * dt).min(1.0), dt));
    host
}

#[test]
fn a_machine_stays_at_rest_under_a_force_that_wavers() {
    for (model, dt) in MODELS.into_iter().flat_map(|model| [(model, 0.001), (model, 0.01)]) {
        let mut host = block(model, Telling::Coupling, dt);
        let (start, contact) = (host.position, host.field.forces(host.body).unwrap().contact);
        for step in 0..(5.0 / dt) as u32 {
            let push = host.weight() + DVec3::splat(0.2 * (f64::from(step) * dt * 3.0).sin());
            host.step(push, dt);
            let forces = host.field.forces(host.body).unwrap();
            assert_eq!(forces.contact, contact, "it has woken in step {step}");
            assert!((DVec3::from(forces.total.force) + push).length() < 0.01, "{forces:?}");
        }
        assert!(host.position.distance(start) < 1e-7, "{} {start}", host.position);
    }
}

#[test]
fn a_force_that_grows_slowly_sinks_and_slides_a_machine_as_if_it_never_rested() {
    const DT: f64 = 0.005;
    for (model, way) in MODELS.into_iter().flat_map(|model| [(model, DVec3::NEG_Z), (model, DVec3::X)]) {
        // Dynamics that change in each step keep a body awake.
        let [resting, awake] = [Telling::Coupling, Telling::Dynamics].map(|telling| {
            let mut host = block(model, telling, DT);
            let (start, mut force) = (host.position, 0.0);
            while (host.position - start).dot(way) < 0.002 {
                force += 0.05;
                host.step(host.weight() + way * force, DT);
            }
            force
        });
        // A spring may hold a thousandth of the force on it, and as much again is left for the catching up.
        assert!((resting - awake).abs() < 2e-3 * (MASS * GRAVITY + awake), "{resting} N against {awake}");
    }
}
