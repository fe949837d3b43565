//! Format 3 of a field, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use super::format2::{self, Area, Patch, Plane, Pose, Spatial};
use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Field {
    /// It has a sway for each slot in both models, whose `sheared` is the ground that is dug and not the slip.
    pub base: format2::Field,
    /// The mass that the surface has gained from the grains of its windows, less what it has lost to them. It is `None`
    /// for the open windows of format 2, until their exchange tells it.
    pub surplus: Option<i64>,
    /// For each slot. These stand in for the `coupling` and the `account` of its forces, which are left empty.
    pub integrated: List<Integrated>,
    pub ground: Ground,
    /// For each mesh, if there are any: what its triangles stand for.
    pub capsules: List<List<Capsule>>,
}

/// Its ends and its radius.
pub type Capsule = ([[f64; 3]; 2], f64);

/// What is known of a body that the host integrates, and of what it and others do to each other through soil.
#[derive(Default, Serialize, Deserialize)]
pub struct Integrated {
    pub soil_pose: Option<SoilPose>,
    pub expectation: Option<Expectation>,
    pub load: Option<LoadMotion>,
    pub borne: Spatial,
    pub rest_spring: Spatial,
    /// A slot, a wrench, and whether the two were solved together.
    pub passed: List<(u32, Spatial, bool)>,
    pub uplift: [f64; 4],
    pub drift: [f64; 3],
    /// For each reference cell, or for none.
    pub hardness: List<f32>,
    /// For each grip, or for none. It stands in for the `slip` of the forces, which is left at 0.
    pub sliding: List<f64>,
    pub digging: [f64; 2],
}

#[derive(Serialize, Deserialize)]
pub struct SoilPose {
    pub pose: Pose,
    pub velocity: Option<Spatial>,
}

#[derive(Serialize, Deserialize)]
pub struct Expectation {
    pub velocity: Spatial,
    pub assumed: Spatial,
    pub measured: Option<Spatial>,
    pub dt: f64,
}

#[derive(Serialize, Deserialize)]
pub struct LoadMotion {
    pub kilograms: f64,
    pub spread: f64,
    pub velocity: Spatial,
    pub centre_velocity: [f64; 3],
    pub wrench: Option<Spatial>,
}

/// What format 2 could not say of the soil. In `base`, a tile's loose material is that of each column's top run, and it
/// has no bank material and no packed soil. Soil off the terrain has the material that it has most of.
#[derive(Default, Serialize, Deserialize)]
pub struct Ground {
    /// For each tile of `base`, and for its start if it has one.
    pub tiles: List<(Tile, Option<Tile>)>,
    /// The buried runs of the background, now and at the start.
    pub backgrounds: [Runs; 2],
    pub mixtures: List<Mixture>,
    /// The soil that holds one of those, by its rank among all that is not empty: on spans by slot, on the host's layers,
    /// held, flying, and packed in loads.
    pub holders: List<(u32, u32)>,
    /// For each slot.
    pub loads: List<Load>,
    /// The part of `surplus` that each material but the first has.
    pub gains: List<i64>,
    pub has_had_forces: bool,
    /// The ground that may have been given spoil since the brinks were looked at, and the seconds since then.
    pub burdened: Option<Area>,
    pub waited: f64,
}

/// The top and the material of each, from the bottom up.
pub type Runs = List<(i32, u8)>;
/// Steps of a material, and whether they are bank.
pub type Part = (i64, u8, bool);

#[derive(Default, Serialize, Deserialize)]
pub struct Tile {
    /// Each column whose buried runs differ from those of the column before, with its index.
    pub buried: List<(u16, Runs)>,
    /// For each material in order, the mass units that each column holds beyond its height.
    pub packed: List<(u8, Plane)>,
    pub packed_from: Option<Plane>,
    pub hardness: Option<Plane>,
}

#[derive(Serialize, Deserialize)]
pub struct Mixture {
    /// From the bottom up.
    pub parts: List<Part>,
    pub density: f64,
    pub limits: [i32; 3],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Load {
    /// The steps that are packed in it, their main material, and the steps of load that hold them.
    pub packed: (i64, u8, i64),
    pub seat: Option<[i32; 3]>,
    /// The steps of it that its body has dug up.
    pub scooped: i64,
    pub sliding: [f64; 2],
    pub start: Option<StartLoad>,
}

#[derive(Serialize, Deserialize)]
pub struct StartLoad {
    /// With no soil.
    pub patch: Patch,
    pub pose: Pose,
    pub anchor: Option<[i32; 3]>,
    pub seat: Option<[i32; 3]>,
    pub scooped: i64,
    /// Each with its span, or the largest number if it is packed.
    pub parts: List<(u32, Part)>,
}
