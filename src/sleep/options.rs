//! What a controller can be told, and the preset.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Grain, period::Period, volume::LARGEST};
use crate::{
    Result,
    error::{finite, in_range, invalid},
};

/// About 80°. A wedge any flatter is the whole pool.
const WIDEST_WEDGE: f64 = 1.4;

/// In metres. It keeps the number of periods in any length far from overflow.
const SHORTEST_PERIOD: f64 = 1e-9;

/// When an awake grain goes back to sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Policy {
    /// As soon as it is out of every reach, even if it moves.
    Radius,
    /// After `quiet_steps` quiet updates in a row, out of every reach.
    Quiet,
    /// Never. The reach grows by `extra_wake_distance`.
    WakeOnce,
}

/// The axis that points against gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum UpAxis {
    X,
    Y,
    Z,
}

/// A controller's settings. Everything after `keep_above_z` is off by default.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Options {
    /// When an awake grain goes back to sleep.
    pub policy: Policy,
    /// Metres added round each wake volume. Less is faster and less accurate.
    pub halo: f64,
    /// A quiet grain moves slower than this, in m/s.
    pub speed_threshold: f64,
    /// A quiet grain spins slower than this, in rad/s.
    pub angular_speed_threshold: f64,
    /// Quiet updates in a row before a grain sleeps under [`Policy::Quiet`]. 0 acts as 1.
    pub quiet_steps: u32,
    /// Metres added to the halo under [`Policy::WakeOnce`].
    pub extra_wake_distance: f64,
    /// Grains whose centre is at or above this height, along `up_axis`, stay awake.
    pub keep_above_z: Option<f64>,
    /// The axis that heights are measured along.
    pub up_axis: UpAxis,
    /// Extends each reach up to the surface, so that frozen grains form no lid over a buried object.
    pub wake_upward: bool,
    /// With `wake_upward`, how far the extension opens on every side, in radians from the vertical, up to 1.4.
    pub wedge_angle: f64,
    /// With `wake_upward`, how far the extension also stretches along the volume's velocity, in radians, up to 1.4.
    pub wedge_lean: f64,
    /// An awake grain that closes on a sleeper faster than this, in m/s, wakes it. 0 is off.
    pub impact_speed: f64,
    /// An awake grain that has moved this many of its radii wakes the sleepers that leant on it. 0 is off.
    pub support_shift: f64,
    /// Freezes only grains that are quiet and held up, under every policy.
    pub guard_mid_air: bool,
    /// Two grains touch when their gap is at most this share of their summed radii, from 0 to 1.
    pub contact_margin: f64,
    /// The length of a periodic box along each axis, in metres, or 0 where it does not repeat. Reaches and guards wrap
    /// round it, wherever it starts.
    #[serde(default)]
    pub period: [f64; 3],
}

impl Default for Options {
    fn default() -> Self {
        Self {
            policy: Policy::Quiet,
            halo: 0.35,
            speed_threshold: 0.02,
            angular_speed_threshold: 2.0,
            quiet_steps: 20,
            extra_wake_distance: 0.08,
            keep_above_z: None,
            up_axis: UpAxis::Z,
            wake_upward: false,
            wedge_angle: 0.0,
            wedge_lean: 0.0,
            impact_speed: 0.0,
            support_shift: 0.0,
            guard_mid_air: false,
            contact_margin: 0.1,
            period: [0.0; 3],
        }
    }
}

impl Options {
    /// The preset for deep beds, digging and avalanches: the wedge and every guard. It needs the grains' radii.
    pub fn accurate() -> Self {
        Self {
            wake_upward: true,
            wedge_angle: 0.3,
            wedge_lean: 0.6,
            impact_speed: 0.025,
            support_shift: 0.04,
            guard_mid_air: true,
            ..Self::default()
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        for (field, value) in [
            ("halo", self.halo),
            ("speed_threshold", self.speed_threshold),
            ("angular_speed_threshold", self.angular_speed_threshold),
            ("extra_wake_distance", self.extra_wake_distance),
            ("impact_speed", self.impact_speed),
            ("support_shift", self.support_shift),
        ] {
            non_negative(field, value)?;
        }
        for (field, angle) in [("wedge_angle", self.wedge_angle), ("wedge_lean", self.wedge_lean)] {
            if in_range(field, angle, 0.0..=WIDEST_WEDGE)? > 0.0 && !self.wake_upward {
                return Err(invalid(field, angle, "be 0 unless wake_upward is on"));
            }
        }
        in_range("contact_margin", self.contact_margin, 0.0..=1.0)?;
        finite("keep_above_z", self.keep_above_z.unwrap_or_default())?;
        for (axis, length) in self.period.into_iter().enumerate() {
            if length != 0.0 && !(SHORTEST_PERIOD..=LARGEST).contains(&length) {
                return Err(invalid(format_args!("period[{axis}]"), length, "be 0, or from 1e-9 to 1e12"));
            }
        }
        Ok(())
    }

    pub(super) fn period(&self) -> Period {
        Period(self.period.into())
    }

    pub(super) fn needs_radii(&self) -> bool {
        self.guard_mid_air || self.impact_speed > 0.0 || self.support_shift > 0.0
    }

    pub(super) fn up(&self) -> usize {
        self.up_axis as usize
    }

    /// Whether a grain is finite and not kept awake by its height.
    pub(super) fn may_sleep(&self, grain: &Grain) -> bool {
        [grain.position, grain.velocity, grain.angular_velocity].as_flattened().iter().all(|value| value.is_finite())
            && self.keep_above_z.is_none_or(|height| grain.position[self.up()] < height)
    }

    pub(super) fn is_quiet(&self, grain: &Grain) -> bool {
        DVec3::from(grain.velocity).length() < self.speed_threshold
            && DVec3::from(grain.angular_velocity).length() < self.angular_speed_threshold
    }
}

pub(super) fn non_negative(field: impl std::fmt::Display, value: f64) -> Result<()> {
    if value.is_finite() && value >= 0.0 { Ok(()) } else { Err(invalid(field, value, "be finite and not negative")) }
}
