//! What contact costs: a wheel that rolls through sand, against Chrono's SCM, each other kind of body, and rocks at rest.
//!
//! Arguments pick figures by a part of their names: `cargo bench --bench contact -- viper rocks`. The VIPER wheel is read
//! from `../shared/data`, and is left out if it is not there.

#[path = "../examples/scene/files/mod.rs"]
#[allow(dead_code, reason = "only its meshes are read here")]
mod files;
#[path = "contact/kinds.rs"]
mod kinds;
mod timing;

use std::{f64::consts::FRAC_PI_2, hint::black_box, path::Path};

use glam::{DQuat, DVec3};
use serde_json::{Map, Value, json};
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Options, Pose, Preset, Shape};
use timing::{ROOT, RUNS, best, pose, seconds, yardstick};

/// The work on which SCM was timed, in metres, radians and seconds.
const RADIUS: f64 = 0.25;
const WIDTH: f64 = 0.2;
const DEPTH: f64 = 0.03;
const SPEED: f64 = 0.5;
const SPIN: f64 = 2.5;
const TIME_STEP: f64 = 1.0 / 500.0;
const UNTIMED_STEPS: u32 = 500;
const TIMED_STEPS: u32 = 1500;
/// What a step of it takes SCM, in yardsticks.
const SCM_CYLINDER: f64 = 0.02;
const SCM_VIPER: f64 = 0.1;

const ROCKS: u32 = 200;
const RESTING_STEPS: u32 = 20;

/// How a wheel is driven.
#[derive(Clone, Copy)]
struct Drive {
    has_forces: bool,
    carries: bool,
    /// In rad/s.
    steering: f64,
    /// In radians.
    camber: f64,
    /// From the body's origin to the wheel's centre.
    hub: DVec3,
}

impl Drive {
    const AS_SCM: Self = Self { has_forces: true, carries: false, steering: 0.0, camber: 0.0, hub: DVec3::ZERO };

    /// For a wheel whose axle is y.
    fn poses(self) -> impl Iterator<Item = Pose> {
        let mut position = DVec3::new(0.0, 0.0, RADIUS - DEPTH);
        (0..).map(move |step| {
            let time = f64::from(step) * TIME_STEP;
            let heading = DQuat::from_rotation_z(self.steering * time);
            position += heading * DVec3::X * (SPEED * TIME_STEP);
            let rotation = heading * DQuat::from_rotation_x(self.camber) * DQuat::from_rotation_y(SPIN * time);
            pose(position - rotation * self.hub, rotation)
        })
    }
}

fn sand(side: u32, cell_size: f64) -> Field {
    let mut options = Options::new(side, side, cell_size);
    (options.origin, options.materials) = ([-1.0; 2], vec![Preset::DrySand.into()]);
    Field::new(&options).unwrap()
}

/// The seconds of a mean step, with setting the pose and reading the forces.
fn wheel_step(mut shape: Shape, drive: Drive) -> f64 {
    shape.offset.position = drive.hub.into();
    let (mut field, mut options) = (sand(201, 0.02), BodyOptions::default());
    let poses: Vec<_> = drive.poses().take((UNTIMED_STEPS + TIMED_STEPS) as usize).collect();
    options.carries = drive.carries;
    let wheel = field.add_body(&[shape], poses[0], options).unwrap();
    if drive.has_forces {
        field.set_force_options(wheel, ForceOptions::default()).unwrap();
    }
    let mut play = |poses: &[Pose]| {
        for &pose in poses {
            field.set_pose(wheel, pose).unwrap();
            field.step(TIME_STEP).unwrap();
            black_box(field.forces(wheel).unwrap());
        }
    };
    let (untimed, timed) = poses.split_at(UNTIMED_STEPS as usize);
    play(untimed);
    seconds(|| play(timed)) / f64::from(TIMED_STEPS)
}

fn wheel(shape: Shape, drive: Drive, scm: f64) -> Value {
    let (before, step) = (yardstick(), best(|| wheel_step(shape, drive)));
    let yardsticks = step / before.min(yardstick());
    json!({"step_us": step * 1e6, "yardsticks": yardsticks, "times_scm": scm / yardsticks})
}

/// The seconds of enabling forces on all the rocks, and of a step after they have settled.
fn rest(has_forces: bool) -> [f64; 2] {
    let (mut field, mut options) = (sand(601, 0.05), ForceOptions::default());
    options.mass = 37.0;
    let add = |index: u32| {
        let pose = Pose::at([f64::from(1 + index % 20), f64::from(1 + index / 20), 0.11]);
        field.add_body(&[Geometry::Sphere { radius: 0.15 }.into()], pose, BodyOptions::default()).unwrap()
    };
    let rocks: Vec<_> = (0..ROCKS).map(add).filter(|_| has_forces).collect();
    let enabling = seconds(|| rocks.iter().for_each(|&rock| field.set_force_options(rock, options).unwrap()));
    field.settle(|_| true).unwrap();
    let steps = seconds(|| (0..RESTING_STEPS).for_each(|_| _ = field.step(1.0 / 240.0).unwrap()));
    [enabling, steps / f64::from(RESTING_STEPS)]
}

fn resting_rocks() -> Value {
    let runs: Vec<_> = (0..RUNS).map(|_| [rest(true), rest(false)]).collect();
    let least = |case: usize, part: usize| runs.iter().map(|run| run[case][part] * 1e3).fold(f64::MAX, f64::min);
    json!({"enable_forces_ms": least(0, 0), "step_ms": least(0, 1), "step_without_forces_ms": least(1, 1)})
}

fn read_viper() -> Option<files::Mesh> {
    let path = Path::new(ROOT).join("../shared/data/viper_wheel.obj");
    files::mesh(&path).inspect_err(|error| eprintln!("leaving out {}: {error:#}", path.display())).ok()
}

fn main() {
    let mut figures = Map::new();
    let mut measure = |name: String, case: &dyn Fn() -> Value| {
        if timing::is_picked(&name) {
            figures.insert(name, case());
        }
    };
    let mut measure_wheel = |name: &str, shape: Shape, scm: f64| {
        let drives = [
            ("as_scm", Drive::AS_SCM),
            ("without_forces", Drive { has_forces: false, ..Drive::AS_SCM }),
            ("carrying", Drive { carries: true, ..Drive::AS_SCM }),
            ("steered_and_cambered", Drive { steering: 0.4, camber: 0.1, ..Drive::AS_SCM }),
            ("off_the_axle", Drive { hub: DVec3::new(0.2, 0.1, -0.15), ..Drive::AS_SCM }),
        ];
        for (how, drive) in drives {
            measure(format!("{name}_{how}"), &|| wheel(shape, drive, scm));
        }
    };
    let (geometry, on_its_side) =
        (Geometry::Cylinder { radius: RADIUS, half_length: WIDTH / 2.0 }, DQuat::from_rotation_x(FRAC_PI_2));
    measure_wheel("cylinder", Shape { geometry, offset: pose(DVec3::ZERO, on_its_side) }, SCM_CYLINDER);
    if let Some(mesh) = read_viper() {
        let geometry = Geometry::Mesh { vertices: &mesh.vertices, triangles: &mesh.triangles, scale: [1.0; 3] };
        measure_wheel("viper", geometry.into(), SCM_VIPER);
    }
    for kind in kinds::all() {
        measure(format!("kind_{}", kind.name), &|| json!({"step_us": 1e6 * best(|| kind.step_seconds())}));
    }
    measure("resting_rocks".into(), &resting_rocks);
    println!("{}", Value::Object(figures));
}
