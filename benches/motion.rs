//! What the dynamic model costs: a dig and wheels against the static model, and parcels against the yardstick.
//!
//! Arguments pick figures by a part of their names: `cargo bench --bench motion -- scoop parcels`.

mod timing;

use std::{f64::consts::FRAC_PI_2, hint::black_box};

use glam::{DQuat, DVec3};
use serde_json::{Map, Value, json};
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Model, Options, Pose, Preset, Rect, Shape, Write};
use timing::{RUNS, best, pose, seconds, yardstick};

/// The `scoop` scene has no time step of its own. At this one its bucket moves at about 1 m/s.
const SCOOP_STEP: f64 = 0.01;
const WHEEL_STEP: f64 = 0.002;
const PARCELS: u32 = 100_000;
const PARCEL_STEPS: u32 = 60;

/// The seconds of a mean step of one body along `poses`.
fn play(options: &Options, shape: Shape, has_forces: bool, poses: &[Pose], dt: f64) -> f64 {
    let mut field = Field::new(options).unwrap();
    let body = field.add_body(&[shape], poses[0], BodyOptions::default()).unwrap();
    field.set_force_options(body, if has_forces { ForceOptions::default() } else { ForceOptions::NONE }).unwrap();
    let step = |&pose: &Pose| {
        field.set_pose(body, pose).unwrap();
        field.step(dt).unwrap();
        black_box(field.forces(body).unwrap());
    };
    seconds(|| poses.iter().for_each(step)) / poses.len() as f64
}

/// Times the two models in turn, so that both meet the same noise.
fn compare(options: &Options, run: impl Fn(&Options) -> f64) -> Value {
    let in_model = |model| {
        let mut options = options.clone();
        options.model = model;
        run(&options)
    };
    let runs: Vec<_> = (0..3 * RUNS).map(|_| [Model::Static, Model::Dynamic].map(in_model)).collect();
    let [still, moving] = [0, 1].map(|model| runs.iter().map(|run| run[model]).fold(f64::MAX, f64::min));
    json!({"static_us": still * 1e6, "dynamic_us": moving * 1e6, "ratio": moving / still})
}

fn scoop(has_forces: bool) -> Value {
    let scene: Value = serde_json::from_str(include_str!("../scenes/scoop.json")).unwrap();
    let poses: Vec<[f64; 7]> = serde_json::from_value(scene["poses"].clone()).unwrap();
    let poses: Vec<_> = poses
        .into_iter()
        .map(|[x, y, z, w, i, j, k]| pose(DVec3::new(x, y, z), DQuat::from_xyzw(i, j, k, w)))
        .collect();
    let mut options = Options::new(161, 161, 0.05);
    (options.origin, options.height_step, options.repose_angle) = ([-4.0; 2], 0.01, 0.85);
    let bucket = Geometry::Bucket { joint: [0.0; 3], base: [0.0, 0.0, -0.5], teeth: [0.7, 0.0, -0.5], width: 0.5 };
    compare(&options, |options| play(options, bucket.into(), has_forces, &poses, SCOOP_STEP))
}

/// The wheel of the `contact` benchmark, with its rim at `rim` m/s and its hub at 0.5.
fn wheel(rim: f64) -> Value {
    let at = |time: f64| pose(DVec3::new(0.5 * time, 0.0, 0.22), DQuat::from_rotation_y(rim / 0.25 * time));
    let poses: Vec<_> = (0..2000).map(|step| at(f64::from(step) * WHEEL_STEP)).collect();
    let mut options = Options::new(201, 201, 0.02);
    (options.origin, options.materials) = ([-1.0; 2], vec![Preset::DrySand.into()]);
    let geometry = Geometry::Cylinder { radius: 0.25, half_length: 0.1 };
    let shape = Shape { geometry, offset: pose(DVec3::ZERO, DQuat::from_rotation_x(FRAC_PI_2)) };
    compare(&options, |options| play(options, shape, true, &poses, WHEEL_STEP))
}

/// A second's flight of parcels that are strewn over a square with that `side`, in metres, on 5 cm cells. A `peak`
/// that is higher than they are has those near it look at the ground under them.
fn parcels(side: f64, peak: f64) -> Value {
    let mut options = Options::new(4096, 4096, 0.05);
    (options.model, options.max_parcels) = (Model::Dynamic, PARCELS);
    options.max_iterations = 0;
    let mut start = Field::new(&options).unwrap();
    start.fill_heights(Rect::new(20, 20, 240, 240), Write::Survey, 0.001).unwrap();
    start.fill_heights(Rect::new(58, 58, 1, 1), Write::Survey, peak).unwrap();
    for index in (0..PARCELS).map(f64::from) {
        let [x, y, turn] = [0.754_877_666, 0.569_840_291, 0.618_033_989].map(|step| (index * step).fract());
        let velocity = DQuat::from_rotation_z(6.0 * turn) * DVec3::new(2.0, 0.0, 1.0);
        start.pour_moving([3.0 + side * x, 3.0 + side * y, 10.0 + turn], velocity.into(), 1e-5, 0).unwrap();
    }
    let fly = || {
        let mut field = start.try_clone().unwrap();
        let took = seconds(|| (0..PARCEL_STEPS).for_each(|_| _ = field.step(1.0 / 60.0).unwrap()));
        assert!(field.parcels().len() > PARCELS as usize - 100);
        took / f64::from(PARCELS * PARCEL_STEPS)
    };
    let (before, each) = (yardstick(), best(fly));
    json!({"parcel_step_ns": each * 1e9, "yardsticks": each / before.min(yardstick())})
}

fn main() {
    let cases: [(&str, &dyn Fn() -> Value); 8] = [
        ("scoop", &|| scoop(false)),
        ("scoop_with_forces", &|| scoop(true)),
        ("wheel", &|| wheel(0.625)),
        ("wheel_spinning", &|| wheel(2.5)),
        ("wheel_locked", &|| wheel(0.0)),
        ("parcels", &|| parcels(10.0, 0.0)),
        ("parcels_under_a_peak", &|| parcels(10.0, 20.0)),
        ("parcels_far_apart", &|| parcels(190.0, 0.0)),
    ];
    let picked = cases.into_iter().filter(|(name, _)| timing::is_picked(name));
    println!("{}", Value::Object(picked.map(|(name, case)| (name.into(), case())).collect::<Map<_, _>>()));
}
