//! Format 1 of a coupling to MuJoCo, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Adapter {
    /// The model's numbers of bodies and of geoms.
    pub counts: [u64; 2],
    /// A snapshot of its own.
    pub coupling: List<u8>,
    /// Each one's id in the model and in the field.
    pub bodies: List<(u32, u64)>,
    pub belts: List<(u64, [f64; 3])>,
    pub floors: List<u32>,
    /// Each one's geom, its coarsening, its lowest height, and whether it is a footing.
    pub heightfields: List<(u32, u32, f64, bool)>,
    /// MuJoCo's `mjSTATE_INTEGRATION`, now and at the start.
    pub states: [List<f64>; 2],
    /// The arrays that a step works out and a host reads, one after another.
    pub readings: List<f64>,
    pub time: Option<f64>,
    pub damping: List<f64>,
}
