//! Format 1 of a field, as release 0.1.0 wrote it. Never edit this file: postcard stores no names, so the order and the
//! type of every field are the format.
//!
//! Levels are height steps, vectors have z up and start from sample (0, 0), and quaternions are x, y, z, w.

use serde::{Deserialize, Serialize};

use crate::snapshot::List;

pub type Cell = [i32; 2];
pub type Vector = [f64; 3];
/// The 1,024 values of a tile, each as the difference from the one before, which is mostly one byte.
pub type Plane = List<i32>;

#[derive(Deserialize)]
pub struct Field {
    pub options: Options,
    /// The state of Xoshiro256++.
    pub random: [u64; 4],
    pub iteration_credit: f64,
    pub pour_credit: f64,
    pub tiles: List<Tile>,
    pub pending: List<Area>,
    pub undercut: List<Area>,
    /// A reset has these checked, and the cells that an avalanche can reach from them.
    pub work_at_start: List<Area>,
    pub limits_at_start: [i32; 3],
    pub host_layers: List<HostLayer>,
    pub held: List<Parcel>,
    pub exported: List<i64>,
    pub remainders: List<i64>,
    pub slots: List<Slot>,
    /// A tile's corner, and a bit for each of its columns whose layers have to be checked.
    pub active: List<(Cell, [u32; 32])>,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub size: [u32; 2],
    pub cell_size: f64,
    pub height_step: f64,
    pub origin: [f64; 2],
    pub base_height: f64,
    pub repose_angle: f64,
    pub max_iterations: u32,
    pub iterations_per_second: f64,
    pub cell_buffer: u32,
    pub neighbours: u32,
    pub order: Order,
    pub seed: u64,
    pub up: Up,
    pub gravity: f64,
    pub materials: List<Material>,
    pub bank: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Order {
    Sweep,
    Shuffled,
}

#[derive(Serialize, Deserialize)]
pub enum Up {
    Z,
    Y,
}

#[derive(Serialize, Deserialize)]
pub struct Material {
    pub density: f64,
    pub repose_angle: f64,
    pub cohesion: f64,
    pub friction_angle: f64,
    pub swell: f64,
    pub bekker_n: f64,
    pub bekker_kc: f64,
    pub bekker_kphi: f64,
    pub traction_cohesion: f64,
    pub traction_angle: f64,
    pub shear_modulus: f64,
}

/// From `min` up to but not including `max`.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Area {
    pub min: Cell,
    pub max: Cell,
}

#[derive(Serialize, Deserialize)]
pub struct Tile {
    pub corner: Cell,
    pub planes: Planes,
    /// Whether it has been written since the start.
    pub is_open: bool,
    /// What it was then, if it is open and was not flat.
    pub start: Option<Planes>,
}

#[derive(Serialize, Deserialize)]
pub struct Planes {
    pub heights: Plane,
    pub floor: Option<Plane>,
    pub bedrock: Option<Plane>,
    pub stood: Option<Plane>,
    pub pressed_to: Option<Plane>,
    pub pressed_by: Option<Plane>,
    pub bank_material: Option<Plane>,
    pub loose_material: Option<Plane>,
    pub kinds: u32,
}

#[derive(Serialize, Deserialize)]
pub struct HostLayer {
    pub cell: Cell,
    pub bottom: i32,
    pub top: i32,
    pub soil: i32,
    pub material: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Parcel {
    pub cell: Cell,
    pub level: i32,
    pub steps: i64,
    pub material: u8,
}

/// A body's id is its generation times 2³², plus the index of its slot.
#[derive(Deserialize)]
pub struct Slot {
    pub generation: u32,
    pub body: Option<Body>,
}

#[derive(Deserialize)]
pub struct Body {
    pub displaces: bool,
    pub carries: bool,
    pub mesh: Mesh,
    pub pose: Pose,
    pub target: Pose,
    pub teleports: bool,
    pub patch: Patch,
    pub anchor: Option<[i32; 3]>,
    /// A bit for each column of the patch that has to be checked. They count only if `is_active`.
    pub active: List<u64>,
    pub is_active: bool,
    pub forces: Option<(ForceOptions, Option<Twist>, ForceState)>,
}

#[derive(Serialize, Deserialize)]
pub struct Mesh {
    pub vertices: List<Vector>,
    pub triangles: List<[u32; 3]>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pose {
    pub position: Vector,
    pub rotation: [f64; 4],
}

#[derive(Serialize, Deserialize)]
pub struct Patch {
    pub rotation: [f64; 4],
    pub origin: Vector,
    pub size: Cell,
    pub height: i32,
    pub spans: List<Span>,
}

#[derive(Serialize, Deserialize)]
pub struct Span {
    pub cell: Cell,
    pub bottom: i32,
    pub top: i32,
    pub ceiling: i32,
    pub soil: i32,
    pub fraction: u8,
    pub material: u8,
}

#[derive(Serialize, Deserialize)]
pub struct ForceOptions {
    pub load: bool,
    pub cutting: bool,
    pub bearing: bool,
    pub traction: bool,
    pub mass: f64,
    pub inertia: Vector,
    pub tool_friction: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Twist {
    pub linear: Vector,
    pub angular: Vector,
    pub belt: Vector,
}

#[derive(Serialize, Deserialize)]
pub struct ForceState {
    /// The force and the torque of cutting, bearing, traction and the cutting limit, in the host's axes.
    pub wrenches: [[Vector; 2]; 4],
    pub contact: Contact,
    pub reference_area: Area,
    pub reference_cells: List<ReferenceCell>,
    pub grips: List<Grip>,
    pub cutting: Cutting,
    pub work: [f64; 3],
}

/// In the host's axes.
#[derive(Serialize, Deserialize)]
pub struct Contact {
    pub area: f64,
    pub sinkage: f64,
    pub offset: Vector,
    pub normal: Vector,
    pub bearing_limit: f64,
    pub traction_limit: f64,
}

#[derive(Serialize, Deserialize)]
pub struct ReferenceCell {
    pub level: f64,
    pub firmness: f64,
    pub seen: i32,
    pub deepest: i32,
}

#[derive(Serialize, Deserialize)]
pub struct Grip {
    pub pad: u32,
    pub pressure: f64,
    pub gap: f64,
    pub shear: Vector,
    pub slip: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Cutting {
    pub anchor: Option<Vector>,
    pub reach: [f64; 2],
    pub shift: Vector,
    pub yaw: f64,
    pub flow: f64,
    pub draft: f64,
}
