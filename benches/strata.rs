//! What strata cost: the same dig in bank of three strata and of one.

#[allow(dead_code, reason = "other benchmarks use the rest")]
mod timing;

#[path = "../tests/soil_support/mod.rs"]
mod soil_support;

use std::hint::black_box;

use soil_support::{BUCKET, add, glide, pose, scoop_poses};
use talus::soil::{Field, ForceOptions, Geometry, Material, Options, Pose, Preset};
use timing::{RUNS, seconds};

/// The seconds that a body takes along `poses`, in ground whose further strata start at those `tops`.
fn dig(tops: &[f64], shape: Geometry, poses: &[Pose], has_forces: bool) -> f64 {
    let mut options = Options::new(241, 241, 0.05);
    (options.origin, options.bank) = ([-6.0; 2], true);
    // They swell and stand alike, so that the same soil moves.
    let stratum = |index: usize| {
        let mut material = Material::from(Preset::Loam);
        (material.density, material.cohesion) = (material.density + 100.0 * index as f64, 8e3 * (1 + index) as f64);
        material
    };
    options.materials = (0..=tops.len()).map(stratum).collect();
    let mut field = Field::new(&options).unwrap();
    (1..).zip(tops).for_each(|(material, &top)| field.fill_stratum(field.grid(), material, top).unwrap());
    let body = add(&mut field, shape, poses[0]);
    field.set_force_options(body, if has_forces { ForceOptions::default() } else { ForceOptions::NONE }).unwrap();
    seconds(|| {
        for &pose in poses {
            field.set_pose(body, pose).unwrap();
            field.step(0.01).unwrap();
            black_box(field.forces(body).unwrap());
        }
    })
}

fn main() {
    let blade = Geometry::Box { half_extents: [0.03, 1.5, 0.5] };
    let [start, end] = [-3.0, 3.0].map(|x| pose([x, 0.0, 0.35], [0.0; 3]));
    let jobs = [("scoop", BUCKET, scoop_poses()), ("blade", blade, glide(start, end, 600).collect())];
    for ((name, shape, poses), has_forces) in jobs.iter().flat_map(|job| [(job, false), (job, true)]) {
        let grounds: [&[f64]; 3] = [&[], &[-1.0, -2.0], &[-0.05, -0.1]];
        let runs = (0..3 * RUNS).map(|_| grounds.map(|tops| dig(tops, *shape, poses, has_forces)));
        let [one, deep, cut] = runs.fold([f64::MAX; 3], |best, run| [0, 1, 2].map(|at| best[at].min(run[at])));
        let (step, deep, cut) = (1e6 * one / poses.len() as f64, deep / one, cut / one);
        println!("{name}, forces {has_forces}: {step:.0} µs; {deep:.2} times over three strata, {cut:.2} through them");
    }
}
