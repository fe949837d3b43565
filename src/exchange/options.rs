//! What an exchange can be told.

use crate::sleep;

/// An exchange's settings. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Radii are spread evenly from this to `largest_radius`.
    pub smallest_radius: f64,
    /// At most 3 times `smallest_radius`, since finer grains would trickle through the rim.
    pub largest_radius: f64,
    /// Of a solid grain, in kg/m³. With 0, the default, the bed is as dense as the field's first material when loose.
    pub density: f64,
    /// How far to the side of a wake volume grains may wake. The default, 0, is the halo and two grains more.
    pub margin: f64,
    /// How far under a wake volume, or under the surface if that is lower, grains may wake. The default, 0, is the halo,
    /// and at least two grains.
    pub depth: f64,
    /// The most grains that the pool may have. The default is 200,000.
    pub max_grains: u32,
    /// The same seed gives the same packing.
    pub seed: u64,
    /// For the exchange's own controller. The default is the accurate preset. Its up axis is taken from the field.
    pub sleep: sleep::Options,
}

impl Options {
    /// The defaults, for grains in a range of radii.
    pub fn new(smallest_radius: f64, largest_radius: f64) -> Self {
        let (density, margin, depth, sleep) = (0.0, 0.0, 0.0, sleep::Options::accurate());
        Self { smallest_radius, largest_radius, density, margin, depth, max_grains: 200_000, seed: 0, sleep }
    }
}
