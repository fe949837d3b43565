//! Format 1 of a coupling, which this library writes. Once a release has written it, never edit this file: add a format.

use serde::{Deserialize, Serialize};

use crate::snapshot::List;

#[derive(Serialize, Deserialize)]
pub struct Coupling {
    pub dt: f64,
    pub links: List<(u32, Option<Expectation<[f64; 6]>>)>,
    pub freedoms: List<Option<Expectation<f64>>>,
    pub freedom_counts: List<u32>,
    pub belts: List<(u64, [f64; 3])>,
    pub jumpers: List<u64>,
    pub heightfields: List<Heightfield>,
}

#[derive(Serialize, Deserialize)]
pub struct Expectation<T> {
    pub velocity: T,
    pub assumed: T,
    pub measured: Option<T>,
}

#[derive(Serialize, Deserialize)]
pub struct Heightfield {
    pub coarsening: u32,
    pub fixed_range: Option<[f64; 2]>,
    pub size: [u32; 2],
    pub range: [f32; 2],
    pub heights: List<f32>,
    /// The first column and row of each, and its width and height.
    pub held: List<[u32; 4]>,
}
