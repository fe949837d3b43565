//! What soil is made of.

use std::{f64::consts::FRAC_PI_2, ops::RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::{Result, error::in_range};

/// A kind of soil. Start from a [`Preset`] or from [`Material::derive`], and change what differs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// Bank density in kg/m³, from 10 to 30,000. It is rounded to a whole number.
    pub density: f64,
    /// The slope of loose soil in radians, from 0 to π/2.
    pub repose_angle: f64,
    /// Bank cohesion in Pa, for cutting and for walls. Loose soil has none.
    pub cohesion: f64,
    /// Internal friction in radians, from 0 to 1.2, for cutting and for walls.
    pub friction_angle: f64,
    /// How much bank soil grows when it is loosened: 0.25 is a quarter. From 0 to 2.
    pub swell: f64,
    /// Bekker's exponent n, from 0.1 to 3.
    pub bekker_n: f64,
    /// Bekker's cohesive modulus kc, in N/m^(n+1). It is negative in a soil that bears more under a wider plate.
    pub bekker_kc: f64,
    /// Bekker's frictional modulus kφ, in N/m^(n+2).
    pub bekker_kphi: f64,
    /// Cohesion for traction, in Pa.
    pub traction_cohesion: f64,
    /// Friction for traction in radians, from 0 to 1.2.
    pub traction_angle: f64,
    /// Janosi's shear modulus K, in metres.
    pub shear_modulus: f64,
}

/// Typical soils. They stand for kinds of soil, and not for any one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Preset {
    DrySand,
    Gravel,
    Loam,
    StiffClay,
    LunarRegolith,
    FineSand,
    Road,
}

impl From<Preset> for Material {
    fn from(preset: Preset) -> Self {
        let (own, bekker): ([f64; 5], [f64; 6]) = match preset {
            Preset::DrySand => ([1600.0, 0.0, 34.0, 34.0, 0.12], [1.1, 990.0, 1_528_430.0, 1040.0, 28.0, 0.02]),
            Preset::Loam => ([1700.0, 8000.0, 28.0, 35.0, 0.25], [0.4, 11_420.0, 808_960.0, 9650.0, 35.0, 0.02]),
            Preset::LunarRegolith => ([1660.0, 500.0, 40.0, 36.0, 0.15], [1.0, 1400.0, 820_000.0, 170.0, 35.0, 0.02]),
            Preset::FineSand => ([1330.0, 0.0, 37.0, 30.0, 0.0], [1.3, -102e3, 6.74e6, 0.0, 37.0, 0.02]),
            // A crushed base with fines, which a plate of 0.3 m sinks 1 mm into under 1 MPa.
            Preset::Road => ([2200.0, 30_000.0, 45.0, 38.0, 0.25], [1.0, 0.0, 1e9, 10_000.0, 35.0, 0.01]),
            // It reaches its bearing capacity at the sinkage that a derived soil does, but has more of it at once.
            Preset::StiffClay => {
                ([1900.0, 25_000.0, 15.0, 38.0, 0.4], [0.4, 27_600.0, 720_000.0, 25_000.0, 15.0, 0.01])
            }
            // We have no plate test of gravel.
            Preset::Gravel => {
                let on_earth = Self::derive_in_range(1900.0, 40_f64.to_radians(), 0.0, 9.81);
                return Self { repose_angle: 38_f64.to_radians(), swell: 0.12, ..on_earth };
            }
        };
        let [density, cohesion, friction, repose, swell] = own;
        let [bekker_n, bekker_kc, bekker_kphi, traction_cohesion, traction, shear_modulus] = bekker;
        Self {
            density,
            repose_angle: repose.to_radians(),
            cohesion,
            friction_angle: friction.to_radians(),
            swell,
            bekker_n,
            bekker_kc,
            bekker_kphi,
            traction_cohesion,
            traction_angle: traction.to_radians(),
            shear_modulus,
        }
    }
}

impl Material {
    pub(crate) const STEEPEST_FRICTION: f64 = 1.2;
    pub(super) const DENSITIES: RangeInclusive<f64> = 10.0..=30_000.0;
    pub(super) const COHESIONS: RangeInclusive<f64> = 0.0..=1e9;
    pub(super) const SOFTEST_KPHI: f64 = 1.0;
    pub(super) const STIFFEST_BEKKER: f64 = 1e12;

    /// The soil of a field that names no material: dry sand that does not swell, at the field's repose angle.
    pub(crate) fn plain(repose_angle: f64) -> Self {
        let friction_angle = repose_angle.min(Self::STEEPEST_FRICTION);
        Self { repose_angle, friction_angle, swell: 0.0, ..Preset::DrySand.into() }
    }

    /// The mass units in one height step of bank soil, which is its density in whole kg/m³.
    pub fn bank_density(&self) -> u32 {
        libm::round(self.density) as u32
    }

    /// The mass units in one height step of loose soil, which is its density in whole kg/m³.
    pub fn loose_density(&self) -> u32 {
        libm::round(self.density / (1.0 + self.swell)) as u32
    }

    /// Bekker's `kc / b + kφ` under a contact of that `width`. A negative `kc` would bring it to 0, so from half of `kφ`
    /// down it follows the root of the width.
    #[inline]
    pub(crate) fn bekker_modulus(&self, width: f64) -> f64 {
        let (modulus, half) = (self.bekker_kc / width + self.bekker_kphi, self.bekker_kphi / 2.0);
        if modulus >= half { modulus } else { half * (half * width / -self.bekker_kc).sqrt() }
    }

    /// The tallest vertical cut that stands in bank soil, in metres.
    pub fn critical_height(&self, gravity: f64) -> f64 {
        2.67 * self.cohesion / (self.density * gravity) * self.wedge_slope()
    }

    /// The slope of the plane along which a wall fails.
    pub(crate) fn wedge_slope(&self) -> f64 {
        libm::tan((FRAC_PI_2 + self.friction_angle) / 2.0)
    }

    pub(crate) fn validate(&self, index: usize) -> Result<()> {
        for (name, value, range) in [
            ("density", self.density, Self::DENSITIES),
            ("repose_angle", self.repose_angle, 0.0..=FRAC_PI_2),
            ("cohesion", self.cohesion, Self::COHESIONS),
            ("friction_angle", self.friction_angle, 0.0..=Self::STEEPEST_FRICTION),
            ("swell", self.swell, 0.0..=2.0),
            ("bekker_n", self.bekker_n, 0.1..=3.0),
            ("bekker_kc", self.bekker_kc, -Self::STIFFEST_BEKKER..=Self::STIFFEST_BEKKER),
            ("bekker_kphi", self.bekker_kphi, Self::SOFTEST_KPHI..=Self::STIFFEST_BEKKER),
            ("traction_cohesion", self.traction_cohesion, Self::COHESIONS),
            ("traction_angle", self.traction_angle, 0.0..=Self::STEEPEST_FRICTION),
            ("shear_modulus", self.shear_modulus, 1e-4..=1.0),
        ] {
            in_range(format_args!("materials[{index}].{name}"), value, range)?;
        }
        Ok(())
    }
}
