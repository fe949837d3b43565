//! A load has inertia, and momentum passes whole between bodies, loads and parcels.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use talus::soil::{Field, Geometry, Model, Shape};

use super::free_body::{FreeBody, GRAVITY, MODELS, TELLINGS, Telling, pose, sand};
use crate::forces::rig::assert_near;

/// In metres: far enough over the ground to fall for a second.
const HEIGHT: f64 = 8.0;
const HALF: f64 = 0.3;

/// An empty bin that cannot turn.
fn bin(model: Model, telling: Telling, mass: f64, wall: f64) -> FreeBody {
    let plate = |half_extents: [f64; 3], at: DVec3| Shape {
        offset: pose(at, DQuat::IDENTITY),
        ..Geometry::Box { half_extents }.into()
    };
    let mut plates = vec![plate([HALF, HALF, 0.02], DVec3::ZERO)];
    for side in [-HALF, HALF].into_iter().filter(|_| wall > 0.0) {
        plates.push(plate([0.03, HALF, wall], DVec3::new(side, 0.0, wall)));
        plates.push(plate([HALF, 0.03, wall], DVec3::new(0.0, side, wall)));
    }
    let field = Field::new(&sand(model, 0.04, 4.0)).unwrap();
    FreeBody::new(field, &plates, pose(DVec3::Z * HEIGHT, DQuat::IDENTITY), mass, DVec3::ZERO, telling)
}

/// Runs a check on bins with 1, 20 and 100 times their own mass of sand, and gives it the whole mass and a time step.
fn each_loaded_bin(check: impl Fn(FreeBody, f64, f64)) {
    for (model, telling) in MODELS.into_iter().flat_map(|model| TELLINGS.map(|telling| (model, telling))) {
        for (ratio, rate) in [(1.0, 1000.0), (20.0, 60.0), (100.0, 240.0)] {
            let mut host = bin(model, telling, 28.0 / ratio, 0.15);
            host.field.pour([0.0, 0.0, HEIGHT + 0.2], 0.02, 0).unwrap();
            host.field.settle(|_| true).unwrap();
            println!("{model:?}, {telling:?}, {ratio} times its mass, {rate} Hz");
            assert!(host.load() > ratio * host.mass);
            let whole = host.mass + host.load();
            check(host, whole, 1.0 / rate);
        }
    }
}

/// The acceleration over half a second, once a push that has to be inferred has been.
fn acceleration(host: &mut FreeBody, push: DVec3, dt: f64) -> DVec3 {
    (0..10).for_each(|_| host.step(push, dt));
    let (before, steps) = (host.velocity, (0.5 / dt) as u32);
    (0..steps).for_each(|_| host.step(push, dt));
    (host.velocity - before) / (f64::from(steps) * dt)
}

#[test]
fn a_loaded_tray_falls_at_one_g() {
    each_loaded_bin(|mut host, _, dt| {
        let weight = host.weight();
        assert_near("the fall", -acceleration(&mut host, weight, dt).z, GRAVITY, 0.02);
    });
}

#[test]
fn a_cart_accelerates_as_its_whole_mass_says() {
    each_loaded_bin(|mut host, whole, dt| {
        host.slides = DVec3::X;
        // A host with only a mass cannot tell of its rails, so there the push bears the load.
        let push = DVec3::new(0.5, 0.0, GRAVITY) * whole + host.weight();
        assert_near("the acceleration", acceleration(&mut host, push, dt).x, 0.5, 0.02);
    });
}

#[test]
fn a_tray_on_a_spring_swings_as_its_whole_mass_says() {
    /// In seconds and metres.
    const PERIOD: f64 = 1.0;
    const SWING: f64 = 0.05;
    each_loaded_bin(|mut host, whole, dt| {
        // A spring that has to be inferred is known a step late, which only a short step makes up for.
        let dt = if matches!(host.telling, Telling::Mass) { 1e-3 } else { dt };
        let (stiffness, mut crossings) = (whole * (TAU / PERIOD).powi(2), Vec::new());
        for step in 0..(3.0 * PERIOD / dt) as u32 {
            let before = host.position.z - (HEIGHT - SWING);
            host.step(host.weight() + DVec3::Z * (whole * GRAVITY - stiffness * before), dt);
            let after = host.position.z - (HEIGHT - SWING);
            crossings
                .extend((before > 0.0 && after <= 0.0).then(|| (f64::from(step) + before / (before - after)) * dt));
        }
        assert_near("the period", crossings[2] - crossings[1], PERIOD, 0.02);
    });
}

#[test]
fn a_host_may_add_the_loads_mass_itself() {
    each_loaded_bin(|mut host, whole, dt| {
        let mut options = host.field.force_options(host.body).unwrap();
        (options.load, options.mass, host.mass) = (false, options.mass * whole / host.mass, whole);
        host.field.set_force_options(host.body, options).unwrap();
        let found = acceleration(&mut host, DVec3::X * 0.5 * whole, dt);
        assert!(found.distance(DVec3::X * 0.5) < 1e-9, "{found}");
    });
}

#[test]
fn momentum_passes_whole_between_a_body_its_load_and_parcels() {
    const DT: f64 = 0.002;
    for (mass, wall) in [(0.05, 0.15), (5.0, 0.15), (500.0, 0.15), (0.05, 0.0), (5.0, 0.0)] {
        // Soil lands in the bin and glances off its walls, and runs off the bare plate.
        let mut host = bin(Model::Dynamic, Telling::Coupling, mass, wall);
        host.slides = DVec3::X;
        let (mut thrown, mut most_load) = (0.0, 0.0_f64);
        for step in 0..400 {
            let flying = |host: &FreeBody| {
                let totals = host.field.totals();
                let density = totals.mass as f64 / totals.steps().max(1) as f64;
                host.field.parcels().map(|it| density * it.volume * it.velocity[0]).sum::<f64>()
            };
            if step < 250 {
                let before = flying(&host);
                let point = [host.position.x - 0.1 + 0.05 * f64::from(step % 7), 0.2, HEIGHT + 0.2];
                host.field.pour_moving(point, [1.0, 0.0, -1.0], 6e-5, 0).unwrap();
                thrown += flying(&host) - before;
            }
            host.step(DVec3::ZERO, DT);
            most_load = most_load.max(host.load());
            let found = (mass + host.load()) * host.velocity.x + flying(&host);
            assert!((found - thrown).abs() < 1e-3 * thrown, "{mass} kg has {found} of {thrown} in step {step}");
        }
        assert!(most_load > 3.0 && host.velocity.x > 0.0, "{most_load}");
    }
}
