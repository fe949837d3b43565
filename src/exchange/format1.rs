//! Format 1 of an exchange. Once a release has written it, never edit this file: add a format.
//!
//! The block is not saved, since it follows from the options: a change to it needs a new format too.
//! Positions have z up, and sample (0, 0) at the origin.

use serde::{Deserialize, Serialize};

use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Exchange {
    pub options: Options,
    pub grid: Grid,
    pub soil_per_grain: f64,
    /// The controller's own snapshot, with its options.
    pub sleep: List<u8>,
    /// By row, and then by column.
    pub patches: List<Patch>,
    pub grains: List<Grain>,
    pub leaving: List<u32>,
    pub ledger: Ledger,
}

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub smallest_radius: f64,
    pub largest_radius: f64,
    pub density: f64,
    pub margin: f64,
    pub depth: f64,
    pub max_grains: u32,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub struct Grid {
    pub size: [i32; 2],
    pub cell: f64,
    pub height_step: f64,
    pub origin: [f64; 2],
    pub is_y_up: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Patch {
    pub key: [i32; 2],
    pub lowest: f64,
    pub rock: f64,
    pub is_whole: bool,
    pub bottom: f64,
    pub wanted: f64,
    /// Each grain's place and mass.
    pub births: List<([f64; 2], i64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Grain {
    pub birthplace: [f64; 3],
    /// `None` if it is still there.
    pub position: Option<[f64; 3]>,
    pub radius: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub taken: i64,
    pub moved: i64,
    pub reshaped: i64,
    pub window_cells: u64,
    pub added: u64,
    pub removed: u64,
    pub thrown: u64,
}
