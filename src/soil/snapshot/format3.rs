//! Format 3 of a field, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use super::format2::{self, Pose, Spatial};
use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Field {
    pub base: format2::Field,
    /// The mass that the surface has gained from the grains of its windows, less what it has lost to them. It is `None`
    /// for the open windows of format 2, until their exchange tells it.
    pub surplus: Option<i64>,
    /// For each slot. These stand in for the `coupling` and the `account` of its forces, which are left empty.
    pub integrated: List<Integrated>,
}

/// What is known of a body that the host integrates.
#[derive(Default, Serialize, Deserialize)]
pub struct Integrated {
    pub soil_pose: Option<SoilPose>,
    pub expectation: Option<Expectation>,
    pub load: Option<LoadMotion>,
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
