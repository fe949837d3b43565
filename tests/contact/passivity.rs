//! The law itself adds no energy. A body on a set path has no account, so nothing here could hide a spring that did.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::soil::Geometry;

use super::{
    bodies::{Body, bucket, cube, mesh_wheel, round_foot},
    check::{Check, conclude},
    host::Host,
    sweep::Sweep,
};

/// In metres: from well inside the soil's elastic range to far past it.
const SIZES: [f64; 4] = [1e-6, 3e-5, 1e-3, 1e-2];
const STEPS_A_LOOP: u32 = 24;
/// The first loops may give back what pressing the body in has stored.
const WARM_UP: u32 = 6;
const LOOPS: u32 = 3;

/// The soil's work on the body over whole loops, in percent of the sum of its sizes in each step.
///
/// A loop is an ellipse in a random plane of shifts and turns. The force is the mean of a step's two ends, since that at
/// its end alone would make any spring look lossy. A preload that drifts from loop to loop seems to do work, which
/// is at most its drift times the loop's reach. That is taken off, and is nothing once the loops repeat.
fn loop_work(host: &mut Host, axes: [[DVec3; 2]; 2]) -> f64 {
    let (centre, rest) = (host.position, host.rotation);
    let wrench = |host: &Host| {
        let forces = host.field.forces(host.body).unwrap();
        let soil = forces.cutting + forces.bearing + forces.traction;
        [soil.force, soil.torque].map(|it| host.case.to_field().inverse() * DVec3::from(it))
    };
    let (mut work, mut turnover, mut offset) = (0.0, 0.0, [DVec3::ZERO; 2]);
    let mut preload = [DVec3::ZERO; 2];
    for step in 1..=(WARM_UP + LOOPS) * STEPS_A_LOOP {
        let (sine, cosine) = (TAU * f64::from(step) / f64::from(STEPS_A_LOOP)).sin_cos();
        let (before, next) = (wrench(host), [0, 1].map(|at| axes[0][at] * sine + axes[1][at] * (1.0 - cosine)));
        host.place(centre + next[0], DQuat::from_scaled_axis(next[1]) * rest);
        let after = wrench(host);
        let done: f64 = (0..2).map(|at| (before[at] + after[at]).dot(next[at] - offset[at]) / 2.0).sum();
        if step > WARM_UP * STEPS_A_LOOP {
            (work, turnover) = (work + done, turnover + done.abs());
        } else {
            preload = after;
        }
        offset = next;
    }
    let drift = |at: usize| preload[at].distance(wrench(host)[at]);
    let released: f64 = (0..2).map(|at| drift(at) * (axes[0][at].length() + 2.0 * axes[1][at].length())).sum();
    100.0 * (work - released) / turnover.max(1e-15)
}

#[test]
fn no_closed_loop_draws_work_from_the_soil() {
    let mut gain = Check::at_most("the soil's work round a loop, % of its turnover", 0.05);
    let blade = Geometry::Blade { teeth: [0.0; 3], joint: [-0.1, 0.0, 0.2], base: [-0.2, 0.0, 0.4], width: 0.6 };
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    for body in [cube(), round_foot(), bucket(), mesh_wheel(), Body::tool("blade", blade, 0.0, 0.1)] {
        for case in Sweep::of(body.weighing(0.0)).starting_at(1000).cases() {
            let mut pressed = Host::on_level(&case, 2.0, 0.0);
            pressed.drag(DVec3::new(0.06, 0.01, -0.03), 1.0);
            for size in SIZES {
                let mut vector = |size: f64| DVec3::from([0; 3].map(|_| random.random_range(-size..size)));
                let axes = [0; 2].map(|_| [vector(size), vector(3.0 * size)]);
                // A spring that adds energy one way round takes it the other way.
                for axes in [axes, [axes[0].map(|it| -it), axes[1]]] {
                    gain.record(format_args!("{case}, loops of {size} m"), loop_work(&mut pressed.fork(), axes));
                }
            }
        }
    }
    conclude([gain]);
}
