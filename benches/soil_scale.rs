//! How the soil's cost grows: with a second machine far away, with threads, and with a mesh's triangles.

#[path = "../tests/soil_support/mod.rs"]
mod soil_support;

use std::{f64::consts::PI, time::Instant};

use glam::DVec3;
use soil_support::{BUCKET, add, pose, scoop_poses, site};
use talus::soil::{self, Field, Geometry, Pose};

/// The shortest time in seconds of several runs of each of `jobs`, taken in turns.
fn best_of<T: Copy, const N: usize>(runs: usize, jobs: [T; N], time: impl Fn(T) -> f64) -> [f64; N] {
    let rounds = (0..runs).map(|_| jobs.map(&time));
    rounds.fold([f64::MAX; N], |best, round| std::array::from_fn(|job| best[job].min(round[job])))
}

fn timed(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64()
}

/// `scoop` for each of `machines`, 150 m apart on one site.
fn machines(machines: u32) -> f64 {
    let (mut field, poses) = (Field::new(&site(4001, 0.85)).unwrap(), scoop_poses());
    let shifted = |pose: Pose, machine: u32| {
        let position = DVec3::from(pose.position) + DVec3::X * (150.0 * f64::from(machine) - 75.0);
        Pose { position: position.into(), ..pose }
    };
    let buckets: Vec<_> = (0..machines).map(|machine| add(&mut field, BUCKET, shifted(poses[0], machine))).collect();
    timed(|| {
        for &pose in &poses {
            (0..).zip(&buckets).for_each(|(machine, &bucket)| field.set_pose(bucket, shifted(pose, machine)).unwrap());
            field.step(0.01).unwrap();
        }
    })
}

/// `scoop` on 256 fields.
fn batch(threads: u32) -> f64 {
    let poses = scoop_poses();
    let mut fields: Vec<_> = (0..256).map(|_| Field::new(&site(161, 0.85)).unwrap()).collect();
    let buckets: Vec<_> = fields.iter_mut().map(|field| add(field, BUCKET, poses[0])).collect();
    timed(|| {
        for &pose in &poses {
            fields.iter_mut().zip(&buckets).for_each(|(field, &bucket)| field.set_pose(bucket, pose).unwrap());
            soil::step_all(&mut fields, 0.01, threads).unwrap();
        }
    })
}

/// A ball of `2 × rings²` triangles, rolled through the ground for 200 steps.
fn ball(rings: u32) -> f64 {
    let corner = |index: u32| {
        let [up, round] =
            [index / (rings + 1), 2 * (index % (rings + 1))].map(|part| PI * f64::from(part) / f64::from(rings));
        [up.sin() * round.cos(), up.sin() * round.sin(), up.cos()]
    };
    let vertices: Vec<_> = (0..(rings + 1).pow(2)).map(corner).collect();
    let quads = (0..rings * rings).map(|quad| quad + quad / rings);
    let triangles: Vec<_> =
        quads.flat_map(|at| [[at, at + 1, at + rings + 1], [at + 1, at + rings + 2, at + rings + 1]]).collect();
    let at = |step: u32| pose([0.01 * f64::from(step) - 1.0, 0.0, 0.4], [0.0, f64::from(step), 0.0]);
    let mut field = Field::new(&site(161, 0.65)).unwrap();
    let body = add(&mut field, Geometry::Mesh { vertices: &vertices, triangles: &triangles, scale: [0.5; 3] }, at(0));
    timed(|| soil_support::play(&mut field, body, (1..=200).map(at)))
}

fn main() {
    let [one, two] = best_of(15, [1, 2], machines);
    let [serial, parallel] = best_of(2, [1, 2], batch);
    let [coarse, fine] = best_of(3, [100, 708], ball);
    let figures = serde_json::json!({
        "two_machines_over_one": two / one,
        "batch_speed_up_on_two_threads": serial / parallel,
        "step_us_20k_triangles": coarse / 200.0 * 1e6,
        "step_us_1m_triangles": fine / 200.0 * 1e6,
    });
    println!("{figures}");
}
