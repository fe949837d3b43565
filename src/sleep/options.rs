//! What a controller can be told, and the three places to start from.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::{Grain, period::Period, volume::LARGEST};
use crate::{
    Result,
    error::{finite, in_range, invalid},
};

/// About 80°. A wedge any flatter is the whole pool.
const WIDEST_WEDGE: f64 = 1.4;

/// The default `wedge_angle`, of 34°. Grains that are pushed aside from below heave the surface over about this width.
const USUAL_WEDGE: f64 = 0.6;

/// Each batch looks ahead over its own length, so one much longer would keep the whole pool awake.
const LONGEST_BATCH: u32 = 1000;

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

/// A controller's settings. The defaults need neither the grains' radii nor the volumes' velocities.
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
    /// The axis that heights are measured along, and that each reach rises along. The default, Z, gives way to a
    /// pool's [`gravity`](super::Pool::gravity).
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
    /// Under [`Policy::Quiet`], a grain that is slow only because it is at the top of its flight does not sleep.
    #[serde(default)]
    pub guard_apex: bool,
    /// Once the sleepers have changed, they next change this many updates later at the soonest, unless a volume or a
    /// removal cannot wait. Each change wakes ahead for that long. From 0, which acts as 1, to 1,000.
    #[serde(default)]
    pub batch_updates: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self { wake_upward: true, wedge_angle: USUAL_WEDGE, guard_apex: true, ..Self::specified() }
    }
}

impl Options {
    /// RaiSim's controller: a reach is the bare volume with its halo. Frozen grains then roof in a buried object.
    pub fn specified() -> Self {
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
            guard_apex: false,
            batch_updates: 1,
        }
    }

    /// The preset for digging and avalanches: a leaning wedge, every guard, and batches. It needs the grains' radii.
    pub fn accurate() -> Self {
        Self {
            wedge_lean: 0.6,
            impact_speed: 0.025,
            support_shift: 0.04,
            guard_mid_air: true,
            batch_updates: 5,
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
        for (field, angle, default) in
            [("wedge_angle", self.wedge_angle, USUAL_WEDGE), ("wedge_lean", self.wedge_lean, 0.0)]
        {
            if in_range(field, angle, 0.0..=WIDEST_WEDGE)? > 0.0 && angle != default && !self.wake_upward {
                return Err(invalid(field, angle, "be 0 or its default unless wake_upward is on"));
            }
        }
        in_range("batch_updates", self.batch_updates, 0..=LONGEST_BATCH)?;
        in_range("contact_margin", self.contact_margin, 0.0..=1.0)?;
        finite("keep_above_z", self.keep_above_z.unwrap_or_default())?;
        for (axis, length) in self.period.into_iter().enumerate() {
            if length != 0.0 && !(SHORTEST_PERIOD..=LARGEST).contains(&length) {
                return Err(invalid(format_args!("period[{axis}]"), length, "be 0, or from 1e-9 to 1e12"));
            }
        }
        Ok(())
    }

    /// These options for a pool whose gravity is given.
    pub(super) fn under(self, gravity: [f64; 3]) -> Result<Self> {
        for value in gravity {
            finite("the pool's gravity", value)?;
        }
        let is_up = |&axis: &UpAxis| -gravity[axis as usize] > gravity[2].abs().max(gravity[1 - axis as usize].abs());
        let told = [UpAxis::X, UpAxis::Y].into_iter().find(is_up).filter(|_| self.up_axis == UpAxis::Z);
        Ok(Self { up_axis: told.unwrap_or(self.up_axis), ..self })
    }

    pub(super) fn period(&self) -> Period {
        Period(self.period.into())
    }

    pub(super) fn needs_radii(&self) -> bool {
        self.guard_mid_air || self.impact_speed > 0.0 || self.support_shift > 0.0
    }

    /// The updates that follow a change of the sleepers and wait for the next batch.
    pub(super) fn held_updates(&self) -> u32 {
        self.batch_updates.saturating_sub(1)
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
