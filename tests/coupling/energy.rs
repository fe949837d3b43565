//! No throw, drop or pour gives a body energy. `TALUS_TRIALS` sets how many there are.

use std::env;

use glam::{DQuat, DVec3};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::soil::{Field, Geometry, Preset};

use super::free_body::{FreeBody, GRAVITY, MODELS, TELLINGS, pose, sand};

const QUICK_TRIALS: u64 = 120;
const SECONDS: f64 = 0.6;
/// The share of its energy that a body may gain.
const GAIN: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Job {
    Throw,
    Drop,
    Pour,
}

/// A shape about `size` metres across, its moments for a kilogram, and how far it reaches from its centre.
fn shape(random: &mut Xoshiro256PlusPlus, size: f64) -> (Geometry<'static>, DVec3, f64) {
    let half = DVec3::from([0; 3].map(|_| size * random.random_range(0.2..0.6)));
    let (radius, half_length, squares) = (half.x, half.z, half * half);
    let round = DVec3::new(1.0, 1.0, 0.0) * (squares.z / 3.0 - squares.x / 4.0) + squares.x / 2.0;
    match random.random_range(0..5) {
        0 => (Geometry::Sphere { radius }, DVec3::splat(0.4 * squares.x), radius),
        1 => (Geometry::Cylinder { radius, half_length }, round, radius.hypot(half_length)),
        2 => (Geometry::Capsule { radius, half_length }, round, radius + half_length),
        _ => (Geometry::Box { half_extents: half.into() }, (squares.element_sum() - squares) / 3.0, half.length()),
    }
}

/// What went wrong in one trial, if anything did.
fn trial(seed: u64) -> Option<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut pick = |count: usize| random.random_range(0..count);
    let (job, model, telling) = ([Job::Throw, Job::Drop, Job::Pour][pick(3)], MODELS[pick(2)], TELLINGS[pick(3)]);
    let (soil, rate) =
        ([Preset::DrySand, Preset::Loam, Preset::StiffClay][pick(3)], [60, 120, 240, 500, 1000][pick(5)]);
    // From 10 g to 10 t, and from a tenth as dense as soil to five times.
    let mass = 10_f64.powf(random.random_range(-2.0..4.0));
    let size = (mass / 10_f64.powf(random.random_range(2.2..3.9))).cbrt().max(0.03);
    let (geometry, gyration, reach) = shape(&mut random, size);
    let (cell, dt) = (size / random.random_range(3.0..7.0), 1.0 / f64::from(rate));
    let mut options = sand(model, cell, 6.0 + 9.0 * size);
    (options.materials, options.bank) = (vec![soil.into()], soil != Preset::DrySand);
    let mut field = Field::new(&options).unwrap();
    if job == Job::Throw && options.bank {
        let (middle, face) = (options.size[0] / 2, (2.0 * reach / cell) as u32 + 2);
        let wall = talus::soil::Rect::new(middle + face, middle - 25, 12, 50);
        field.fill_heights(wall, talus::soil::Write::Survey, (4.0 * reach).min(0.8)).unwrap();
    }
    let mut vector = |most: f64| DVec3::from([0; 3].map(|_| random.random_range(-most..most)));
    let (turn, spin, aim, stray) = (vector(2.0), vector(5.0), vector(1.0), vector(0.3 * size));
    let height = reach + if job == Job::Drop { 0.05 + aim.z.abs() } else { 0.01 };
    let start = pose(DVec3::Z * height, DQuat::from_scaled_axis(turn));
    let mut host = FreeBody::new(field, &[geometry.into()], start, mass, gyration * mass, telling);
    if job == Job::Throw {
        (host.velocity, host.spin) = (DVec3::new(5.0 + 2.0 * aim.x, aim.y, aim.z), spin);
    }
    let (first, source, mut brought) = (host.energy(), stray.with_z(2.0 * reach + 0.3), 0.0);
    for step in 0..(SECONDS / dt) as u32 {
        if job == Job::Pour && f64::from(step) * dt > 0.1 {
            let before = host.field.totals().mass;
            host.field.pour(source.into(), 4.0 * size.powi(3) * dt, 0).unwrap();
            let totals = host.field.totals();
            brought += (totals.mass - before) as f64 * totals.step_volume * GRAVITY * source.z;
        }
        host.step(host.weight(), dt);
        // Poured soil has far more energy than a light body, but cannot make it much faster than itself.
        let fastest = 2.0 * (2.0 * (first / mass).max(GRAVITY * source.z)).sqrt();
        let (energy, speed) = (host.energy(), host.velocity.length());
        if !(energy <= first * (1.0 + GAIN) + brought && speed <= fastest) {
            let case = format!("{job:?}, {model:?}, {telling:?}, {soil:?}, {rate} Hz, {mass:.3} kg, {geometry:.3?}");
            return Some(format!(
                "seed {seed}: {:.3} times the energy at {speed:.2} m/s in step {step}: {case}",
                energy / first
            ));
        }
    }
    None
}

#[test]
fn no_throw_drop_or_pour_gives_a_body_energy() {
    let count = env::var("TALUS_TRIALS").map_or(QUICK_TRIALS, |it| it.parse().expect("TALUS_TRIALS must be a count"));
    let faults: Vec<_> = (0..count).filter_map(trial).collect();
    assert!(faults.is_empty(), "{} of {count} fail:\n{}", faults.len(), faults.join("\n"));
}
