//! How a pad rubs on soil: by its own friction where it is smooth, and by the soil's where it has lugs.

use glam::FloatExt;

use super::{pad::Bed, ploughing::Footprint};
use crate::soil::base::lanes::laned;

/// The most cohesion for each pascal of pressure, so that a pad that barely touches does not stick.
const COHESION_ONSET: f64 = 10.0;
/// A face has all of the soil's cohesion once its coefficient of friction is the soil's own, or at least this.
const STICKY: f64 = 0.25;
/// The width in metres from which a contact has the material's own K, which is measured under plates of that size.
const TRACK_WIDTH: f64 = 0.2;

laned! {
    /// The values of Janosi's curve for one pad.
    pub struct Shear {
        friction: f64,
        /// In pascals.
        adhesion: f64,
        /// K, in metres.
        pub modulus: f64,
    }
}

impl Shear {
    /// For a face whose coefficient of `friction` is that where it is smooth.
    #[inline(always)]
    pub fn new(soil: Bed, friction: f64, roughness: f64, Footprint { width, depth, .. }: Footprint) -> Self {
        let (sticking, size) = (friction / soil.traction_friction.max(STICKY), (width / TRACK_WIDTH).min(1.0));
        Self {
            friction: friction.min(soil.traction_friction).lerp(soil.traction_friction, roughness),
            adhesion: soil.traction_cohesion * sticking.min(1.0).lerp(1.0, roughness),
            // A small foot shears little soil, and a body that has sunk deep shears much.
            modulus: (soil.shear_modulus * size * size).max(depth),
        }
    }

    /// The force at full slip, under a normal `force` on that `area`.
    #[inline(always)]
    pub fn most(&self, force: f64, area: f64) -> f64 {
        (self.adhesion * area).min(COHESION_ONSET * force) + self.friction * force
    }
}
