//! What the soil's tests share: poses, checks of the invariants, and a seeded player of random digs.

#![allow(dead_code, reason = "each benchmark uses its own part")]

pub mod player;

use glam::{DQuat, DVec3, EulerRot};
use talus::soil::{BodyId, BodyOptions, Field, Geometry, Options, Pair, Pose, Quaternion};

pub const BUCKET: Geometry =
    Geometry::Bucket { joint: [0.0; 3], base: [0.0, 0.0, -0.5], teeth: [0.7, 0.0, -0.5], width: 0.5 };

pub fn pose_of(position: DVec3, rotation: DQuat) -> Pose {
    let [x, y, z, w] = rotation.to_array();
    Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
}

pub fn parts_of(Pose { position, rotation: Quaternion { w, x, y, z } }: Pose) -> (DVec3, DQuat) {
    (position.into(), DQuat::from_xyzw(x, y, z, w).normalize())
}

/// A pose with roll, pitch and yaw in degrees.
pub fn pose(position: [f64; 3], degrees: [f64; 3]) -> Pose {
    let [roll, pitch, yaw] = degrees.map(f64::to_radians);
    pose_of(position.into(), DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll))
}

/// The poses of the `scoop` scene, for `BUCKET`.
pub fn scoop_poses() -> Vec<Pose> {
    let scene: serde_json::Value = serde_json::from_str(include_str!("../../scenes/scoop.json")).unwrap();
    let poses: Vec<[f64; 7]> = serde_json::from_value(scene["poses"].clone()).unwrap();
    poses
        .into_iter()
        .map(|[px, py, pz, w, x, y, z]| pose_of(DVec3::new(px, py, pz), DQuat::from_xyzw(x, y, z, w)))
        .collect()
}

/// A square field of 5 cm cells and 1 cm steps, centred on the origin.
pub fn site(cells: u32, repose_angle: f64) -> Options {
    let mut options = Options::new(cells, cells, 0.05);
    (options.height_step, options.repose_angle, options.origin) =
        (0.01, repose_angle, [-0.05 * f64::from(cells / 2); 2]);
    options
}

pub fn add(field: &mut Field, geometry: Geometry, pose: Pose) -> BodyId {
    let body = field.add_body(&[geometry.into()], pose, BodyOptions::default()).unwrap();
    field.step(0.0).unwrap();
    body
}

pub fn play(field: &mut Field, body: BodyId, poses: impl IntoIterator<Item = Pose>) {
    for pose in poses {
        field.set_pose(body, pose).unwrap();
        field.step(0.0).unwrap();
    }
}

/// The poses of a straight move in `steps` steps.
pub fn glide(from: Pose, to: Pose, steps: u32) -> impl Iterator<Item = Pose> {
    let (from, to) = (parts_of(from), parts_of(to));
    (1..=steps)
        .map(move |step| f64::from(step) / f64::from(steps))
        .map(move |t| pose_of(from.0.lerp(to.0, t), from.1.slerp(to.1, t)))
}

pub fn settle(field: &mut Field) {
    assert!(field.settle(|progress| progress.iterations < 1_000_000).unwrap().equilibrium);
}

pub fn height(field: &Field, x: f64, y: f64) -> f64 {
    field.sample([x, y, 0.0], false).unwrap().height
}

pub fn volume(field: &Field, body: BodyId) -> f64 {
    field.load(body).unwrap().volume
}

pub fn cells(field: &Field) -> impl Iterator<Item = (u32, u32)> + use<> {
    let [width, height] = field.options().size;
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

/// No layer of any column shares a height with the terrain's soil or a load.
pub fn assert_no_soil_in_layers(field: &Field) {
    let slack = field.options().height_step / 2.0;
    for (x, y) in cells(field) {
        let layers: Vec<_> = field.layers(x, y).unwrap().map(|(layer, _)| layer).collect();
        let Some(strata) = (!layers.is_empty()).then(|| field.strata(x, y).unwrap()) else { continue };
        let loads = layers.iter().map(|layer| (layer.top, layer.top + layer.soil));
        for (low, high) in loads.chain([(strata.bedrock, strata.height)]) {
            let is_inside = layers.iter().any(|layer| high.min(layer.top) - low.max(layer.bottom) > slack);
            assert!(high >= low && !is_inside, "soil from {low} to {high} at ({x}, {y}) is inside one of {layers:?}");
        }
    }
}

/// The rule finds nothing to move from any surface to any neighbour.
pub fn assert_stable(field: &Field) {
    let [width, height] = field.options().size;
    let default = if field.options().materials.is_empty() { 4 } else { 8 };
    let neighbours = Some(field.options().neighbours).filter(|&it| it > 0).unwrap_or(default);
    let reach = |squared: i32| {
        [1, 2, 5].iter().position(|&length| length == squared).is_some_and(|rank| 4 << rank <= neighbours)
    };
    let offsets: Vec<(i32, i32)> =
        (-2..=2).flat_map(|y| (-2..=2).map(move |x| (x, y))).filter(|(x, y)| reach(x * x + y * y)).collect();
    for (x, y) in cells(field) {
        for layer in (0..field.layers(x, y).unwrap().count()).map(Some).chain([None]) {
            let around = offsets.iter().map(|&(dx, dy)| [x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)]);
            for to in around.filter(|to| to[0] < width && to[1] < height) {
                let pair = Pair { from: [x, y], layer, to };
                assert_eq!(field.check_pair(pair), Ok(0), "{pair:?}");
            }
        }
    }
}

/// A checksum of all that a host can see of the soil.
pub fn fingerprint(field: &Field) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    let mut add = |value: f64| hasher.update(&(if value.is_nan() { 0.5 } else { value }).to_le_bytes());
    field.heights(field.grid()).unwrap().into_iter().for_each(&mut add);
    for (x, y) in cells(field) {
        field.layers(x, y).unwrap().for_each(|(layer, _)| add(layer.top + layer.soil));
    }
    for body in field.bodies() {
        field.body_columns(body).unwrap().flat_map(|column| column.surface).for_each(&mut add);
    }
    let totals = field.totals();
    [totals.held, totals.exported, totals.remainders].into_iter().for_each(|steps| add(steps as f64));
    hasher.finalize()
}
