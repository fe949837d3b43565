//! A whole material from its density, friction and cohesion. `docs/reference/materials.md` says how well it agrees.

use std::f64::consts::PI;

use super::material::Material;
use crate::{Result, error::in_range};

/// The width in metres of the plate whose bearing capacity sets Bekker's moduli: between a foot's and a track's.
const PLATE_WIDTH: f64 = 0.2;
/// The sinkage in metres at which that plate meets its capacity. Half its width fits the presets' plate tests.
const FAILURE_SINKAGE: f64 = PLATE_WIDTH / 2.0;
/// Hansen's depth factor: cohesion bears this much more for each width that a plate has sunk.
const DEPTH_FACTOR: f64 = 0.4;
/// How many times more a compacted soil bears than a loose one, beyond what its density and friction say. It fits scoria.
const DENSE_OVER_LOOSE: f64 = 3.0;
/// Below this tangent of the friction angle, Nc is its limit to seven digits and its formula nears 0 / 0.
const LEAST_FRICTION: f64 = 1e-9;

/// The cohesion in Pa over which loose grains give way to clods. It leaves regolith grains, and makes loam clods.
const CLOD_COHESION: f64 = 3e3;
/// Bekker's n for grains, whose strength grows as their depth, and for clods, which have most of theirs at once.
const EXPONENT: [f64; 2] = [1.0, 0.5];
/// Janosi's K in metres for grains and for clods: the middle and the stiff end of its usual range.
const SHEAR_MODULUS: [f64; 2] = [0.02, 0.01];
/// The friction of loose sand in radians. Friction beyond it comes partly from packing, which digging undoes.
const LOOSE_FRICTION: f64 = 34_f64.to_radians();
/// The share of that further friction that comes from the grains' shape, and so stays. It fits gravel and regolith.
const KEPT_FRICTION: f64 = 0.5;
/// The slope of a pile of clods in radians. They stack as rubble does, whatever the friction inside them.
const CLOD_REPOSE: f64 = 37_f64.to_radians();
/// The swell of sand and that of broken rock, whose lumps leave the most voids.
const SWELL: [f64; 2] = [0.12, 0.55];
/// The cohesion in Pa at which the swell is midway between those. It fits loam and clay.
const MIDWAY_SWELL_COHESION: f64 = 15e3;
/// The share of the bank's cohesion that is left in the soil that a tread has kneaded.
const REMOULDED_COHESION: f64 = 0.5;

impl Material {
    /// Estimates a soil from its bank density in kg/m³, friction angle in radians and cohesion in Pa, for a field
    /// with this `gravity` in m/s². Replace any value that has been measured.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::Error::InvalidArgument) names an argument that a field would refuse.
    pub fn derive(density: f64, friction_angle: f64, cohesion: f64, gravity: f64) -> Result<Self> {
        in_range("density", density, Self::DENSITIES)?;
        in_range("friction_angle", friction_angle, 0.0..=Self::STEEPEST_FRICTION)?;
        in_range("cohesion", cohesion, Self::COHESIONS)?;
        in_range("gravity", gravity, 1e-6..=1e3)?;
        Ok(Self::derive_in_range(density, friction_angle, cohesion, gravity))
    }

    /// Like [`derive`](Self::derive), for a soil whose `packing` is known: 0 if it has been poured loose, 1 if it has been
    /// compacted, and 0.5 for what `derive` takes it to be.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::Error::InvalidArgument) names an argument that is out of its range.
    pub fn from_packing(density: f64, friction_angle: f64, cohesion: f64, gravity: f64, packing: f64) -> Result<Self> {
        let (usual, excess) =
            (Self::derive(density, friction_angle, cohesion, gravity)?, in_range("packing", packing, 0.0..=1.0)? - 0.5);
        // Dense grains have most of their strength at once, as clods do.
        let bekker_n = mix([usual.bekker_n, EXPONENT[1]], 2.0 * excess.max(0.0));
        let scale = libm::pow(DENSE_OVER_LOOSE, excess) * libm::pow(FAILURE_SINKAGE, usual.bekker_n - bekker_n);
        let bekker_kphi = (usual.bekker_kphi * scale).clamp(Self::SOFTEST_KPHI, Self::STIFFEST_BEKKER);
        Ok(Self { bekker_n, bekker_kc: (usual.bekker_kc * scale).min(Self::STIFFEST_BEKKER), bekker_kphi, ..usual })
    }

    /// What it bears with no surcharge: `c Nc` in Pa, and `½ ρ Nγ`, which gravity and a width turn into Pa. Soil that flows
    /// round a body has been loosened, so its friction is that of its repose.
    pub(crate) fn surface_capacity(&self) -> [f64; 2] {
        let loose = BearingFactors::new(self.repose_angle.min(Self::STEEPEST_FRICTION));
        [self.cohesion * BearingFactors::new(self.friction_angle).cohesion, self.density * loose.weight / 2.0]
    }

    pub(super) fn derive_in_range(density: f64, friction_angle: f64, cohesion: f64, gravity: f64) -> Self {
        let clods = clods(cohesion);
        let grain_repose = friction_angle.min(mix([LOOSE_FRICTION, friction_angle], KEPT_FRICTION));

        // Bekker's curve passes through the capacity at the failure sinkage. The depth factor is its one term in 1 / b.
        let factors = BearingFactors::new(friction_angle);
        let from_cohesion = cohesion * factors.cohesion;
        let from_weight =
            density * gravity * (FAILURE_SINKAGE * factors.surcharge + PLATE_WIDTH / 2.0 * factors.weight);
        let bekker_n = mix(EXPONENT, clods);
        let at_failure = libm::pow(FAILURE_SINKAGE, bekker_n);
        let (softest, stiffest) = (Self::SOFTEST_KPHI, Self::STIFFEST_BEKKER);

        Self {
            density,
            repose_angle: mix([grain_repose, CLOD_REPOSE], clods),
            cohesion,
            friction_angle,
            swell: mix(SWELL, cohesion / (cohesion + MIDWAY_SWELL_COHESION)),
            bekker_n,
            bekker_kc: (from_cohesion * DEPTH_FACTOR * FAILURE_SINKAGE / at_failure).min(stiffest),
            bekker_kphi: ((from_cohesion + from_weight) / at_failure).clamp(softest, stiffest),
            traction_cohesion: REMOULDED_COHESION * cohesion,
            traction_angle: friction_angle,
            shear_modulus: mix(SHEAR_MODULUS, clods),
        }
    }
}

/// The bearing-capacity factors of a strip footing.
struct BearingFactors {
    /// Prandtl's Nc.
    cohesion: f64,
    /// Reissner's Nq.
    surcharge: f64,
    /// Vesić's Nγ.
    weight: f64,
}

impl BearingFactors {
    fn new(friction_angle: f64) -> Self {
        let friction = libm::tan(friction_angle);
        // Nq − 1, in a form that keeps its digits at small angles: ln tan(45° + φ / 2) is asinh(tan φ).
        let excess = libm::expm1(PI * friction + 2.0 * libm::asinh(friction));
        Self {
            cohesion: if friction < LEAST_FRICTION { PI + 2.0 } else { excess / friction },
            surcharge: excess + 1.0,
            weight: 2.0 * (excess + 2.0) * friction,
        }
    }
}

/// The share of a soil with that `cohesion` that breaks into clods, and not into grains.
pub(super) fn clods(cohesion: f64) -> f64 {
    -libm::expm1(-cohesion / CLOD_COHESION)
}

pub(super) fn mix([from, to]: [f64; 2], share: f64) -> f64 {
    from + (to - from) * share
}
