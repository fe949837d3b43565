//! Format 2 of a field, which this library writes. Once a release has written it, never edit this file: add a format.
//!
//! The parts that have not changed are those of format 1.

use serde::{Deserialize, Serialize};

pub use super::format1::{
    Area, Cell, Contact, ForceOptions, HostLayer, Material, Mesh, Options, Order, Parcel, Patch, Plane, Planes, Pose,
    ReferenceCell, Span, Tile, Twist, Up,
};
use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub options: Options,
    /// The state of Xoshiro256++.
    pub random: [u64; 4],
    pub iteration_credit: f64,
    /// What a cancelled settle has left: sub-steps, and iterations before the next of them.
    pub paused: Option<[u32; 2]>,
    pub terrain: Terrain,
    pub soil: Soil,
    pub bodies: Bodies,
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
    pub exported: List<i64>,
    pub remainders: List<i64>,
    pub pour_credit: f64,
    pub limits_at_start: [i32; 3],
}

#[derive(Serialize, Deserialize)]
pub struct Bodies {
    /// For each low half of an id, the last high half that was given out with it.
    pub generations: List<u32>,
    pub meshes: List<Mesh>,
    pub slots: List<Option<Body>>,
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
