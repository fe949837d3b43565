//! The soil sees a body that the host integrates at the *soil pose*, where the last solution put it.
//!
//! What the host does beyond that is an *overshoot*, which presses no soil and is slowly given back. A host that has told
//! everything has none.

use crate::soil::{
    base::frame::Rigid,
    forces::{spatial::Spatial, tolerances::LONGEST_LAG},
};

/// The most of an overshoot that is given back in a step. That is stable while the share is below the mass that the host
/// has told of over the true one, so this allows a tenth.
const GIVE_BACK: f64 = 0.08;

#[derive(Clone, Copy)]
pub struct SoilPose {
    pub pose: Rigid,
    /// `None` if the soil did not push the body.
    pub velocity: Option<Spatial>,
}

/// Where a step starts from, and the part of the overshoot that it gives back. `inferred` is the acceleration that the
/// host has not told of, in multiples of gravity.
pub fn start(last: Option<&SoilPose>, host: Rigid, radius: f64, inferred: f64) -> (Rigid, Spatial) {
    let Some(last) = last else { return (host, Spatial::ZERO) };
    let lag = Spatial::between(last.pose, host);
    let overshoot = Spatial {
        linear: lag.linear.clamp_length_max(LONGEST_LAG * radius),
        angular: lag.angular.clamp_length_max(LONGEST_LAG / 4.0),
    };
    let pose = if overshoot == lag { last.pose } else { (overshoot * -1.0).apply(host) };
    // A body that is pushed by many times its weight may be carrying that much mass.
    (pose, overshoot * GIVE_BACK.min(0.5 / inferred))
}
