//! Format 2 of a field, which release 0.2.0 wrote. Never edit this file: add a format.
//!
//! The parts that have not changed are those of format 1.

use serde::{Deserialize, Serialize};

pub use super::format1::{
    Area, Cell, Contact, ForceOptions, HostLayer, Material, Mesh, Options, Parcel, Patch, Plane, Planes, Pose, Span,
    Twist, Up,
};
use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub options: Options,
    /// It overrides the one in `options`.
    pub order: Order,
    pub pairwise_mixing: bool,
    pub model: Model,
    pub max_parcels: u32,
    /// The state of Xoshiro256++.
    pub random: [u64; 4],
    pub iteration_credit: f64,
    /// What a cancelled settle has left: sub-steps, and iterations before the next of them. Then the multigrid
    /// corrections that it has made, and the rounds before the next.
    pub paused: Option<[u32; 4]>,
    pub terrain: Terrain,
    pub soil: Soil,
    pub window: List<Lent>,
    pub bodies: Bodies,
}

/// A column that an exchange has turned into grains. Its tile shows no data there.
#[derive(Serialize, Deserialize)]
pub struct Lent {
    pub cell: Cell,
    pub height: i32,
    pub floor: i32,
    pub bedrock: i32,
    /// The steps of loose `material` that have been taken from under `height`.
    pub taken: i64,
    pub material: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Order {
    Sweep,
    Shuffled,
    Multigrid,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Model {
    Static,
    Dynamic,
}

#[derive(Serialize, Deserialize)]
pub struct Tile {
    pub corner: Cell,
    /// With the mass units that each column holds beyond its height.
    pub planes: (Planes, Option<Plane>),
    /// Whether it has been written since the start.
    pub is_open: bool,
    /// What it was then, if it is open and was not the background.
    pub start: Option<(Planes, Option<Plane>)>,
}

#[derive(Serialize, Deserialize)]
pub struct Terrain {
    /// The ground where there is no tile, now and at the start. `None` is flat, as the options make it.
    pub backgrounds: Option<[Profile; 2]>,
    pub tiles: List<Tile>,
    pub host_layers: List<HostLayer>,
    pub work: Work,
}

#[derive(Serialize, Deserialize)]
pub struct Profile {
    pub height: i32,
    pub floor: i32,
    pub bedrock: i32,
    pub stood: i32,
    pub bank_material: u8,
    pub loose_material: u8,
    pub kinds: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Work {
    pub pending: List<Area>,
    pub undercut: List<Area>,
    /// A tile's corner, and a bit for each of its columns whose layers have to be checked.
    pub active: List<(Cell, [u32; 32])>,
    /// The corners of the tiles whose last sweep moved nothing.
    pub calm: List<Cell>,
    pub pending_at_start: List<Area>,
    pub undercut_at_start: List<Area>,
}

#[derive(Serialize, Deserialize)]
pub struct Soil {
    pub held: List<Parcel>,
    pub flight: Flight,
    pub exported: List<i64>,
    pub remainders: List<i64>,
    pub pour_credit: f64,
    pub limits_at_start: [i32; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Flight {
    pub fliers: List<Flier>,
    pub last_id: u64,
}

/// In local axes.
#[derive(Serialize, Deserialize)]
pub struct Flier {
    pub point: [f64; 3],
    pub velocity: [f64; 3],
    pub age: f64,
    pub steps: i64,
    pub id: u64,
    pub material: u8,
    pub is_spill: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Sway {
    pub velocity: Spatial,
    pub belt: [f64; 3],
    pub lagged: Option<[Spatial; 3]>,
    pub gained: f64,
    pub pass_credit: f64,
    pub conveyed: [f64; 2],
    pub sheared: [f64; 2],
    pub impact: Spatial,
}

#[derive(Serialize, Deserialize)]
pub struct Bodies {
    /// For each low half of an id, the last high half that was given out with it.
    pub generations: List<u32>,
    pub meshes: List<Mesh>,
    pub slots: List<Option<Body>>,
    /// One for each slot in the dynamic model, and otherwise none.
    pub sways: List<Sway>,
}

#[derive(Serialize, Deserialize)]
pub struct Body {
    /// The low half of its id.
    pub index: u32,
    pub displaces: bool,
    pub carries: bool,
    /// An index into the meshes.
    pub mesh: u32,
    pub pose: Pose,
    pub target: Pose,
    pub arrival: Arrival,
    pub velocity: Option<Twist>,
    pub tilt_axis: Option<[f64; 3]>,
    /// `None` for a follower in an assembly, which is drawn on its leader's.
    pub carrier: Option<Carrier>,
    pub forces: Option<(ForceOptions, ForceState)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Arrival {
    Sweep,
    Teleport,
    Appear,
}

#[derive(Serialize, Deserialize)]
pub struct Carrier {
    pub patch: Patch,
    /// The slots of the other bodies on the patch, in order, each with its pose in this one's frame.
    pub followers: List<(u32, Pose)>,
    /// If there are any, the slot of the body that each span belongs to.
    pub span_bodies: List<u16>,
    pub anchor: Option<[i32; 3]>,
    /// A bit for each column of the patch that has to be checked, or nothing if none has.
    pub active: List<u64>,
}

/// Along the three local axes, and then about them.
pub type Spatial = [f64; 6];

#[derive(Serialize, Deserialize)]
pub struct ForceState {
    pub dynamics: Option<Dynamics>,
    /// The force and the torque of cutting, bearing, traction and the cutting limit, in the host's axes.
    pub wrenches: [[[f64; 3]; 2]; 4],
    pub contact: Contact,
    pub reference_area: Area,
    pub reference_cells: List<ReferenceCell>,
    pub grips: List<Grip>,
    /// The recent travel, and the recent move of the rim.
    pub slip: [[f64; 2]; 2],
    pub cutting: Cutting,
    pub coupling: Option<Coupling>,
    pub account: Account,
    pub rest: Option<Rest>,
}

/// In the host's axes.
#[derive(Serialize, Deserialize)]
pub struct Dynamics {
    pub mobility: [[f64; 6]; 6],
    pub other_forces: [[f64; 3]; 2],
    pub free_acceleration: [f64; 6],
}

#[derive(Serialize, Deserialize)]
pub struct ReferenceCell {
    pub level: f64,
    pub firmness: f64,
    pub seen: i32,
    pub deepest: i32,
    pub spoil: i32,
    pub is_borne: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Grip {
    pub pad: u32,
    pub is_on_rock: bool,
    pub pressure: f64,
    pub gap: f64,
    pub shear: [f64; 3],
    pub slip: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Cutting {
    pub strain: Spatial,
    pub path: Spatial,
    pub energy: f64,
    pub draft: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Coupling {
    pub soil_pose: Option<Pose>,
    pub soil_velocity: Spatial,
    pub expected_velocity: Spatial,
    pub unexplained: Spatial,
    pub dt: f64,
    pub was_pushed: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Account {
    pub work: [f64; 3],
    pub peak: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Rest {
    pub pose: Pose,
    pub ground: u64,
}
