//! The soil sees a body that the host integrates at the *soil pose*, where the last solution put it.
//!
//! What the host does beyond that is an *overshoot*, which presses no soil and is slowly given back. A host that has told
//! everything has none.

use crate::soil::{
    base::frame::Rigid,
    forces::{spatial::Spatial, tolerances::LONGEST_LAG},
};

pub fn knob(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |it| it.parse().unwrap())
}
static KNOBS: std::sync::LazyLock<[f64; 4]> =
    std::sync::LazyLock::new(|| [knob("K_BACK", 0.08), knob("K_LOAD", 0.5), knob("K_TURN", 1.0), knob("K_MISS", 1e9)]);

#[derive(Clone, Copy)]
pub struct SoilPose {
    pub pose: Rigid,
    /// `None` if the soil did not push the body.
    pub velocity: Option<Spatial>,
}

/// Where a step starts from, and the part of the overshoot that it gives back. `inferred` is in multiples of gravity.
pub fn start(last: Option<&SoilPose>, host: Rigid, radius: f64, inferred: f64, miss: f64) -> (Rigid, Spatial) {
    let Some(last) = last else { return (host, Spatial::ZERO) };
    let lag = Spatial::between(last.pose, host);
    let overshoot = Spatial {
        linear: lag.linear.clamp_length_max(LONGEST_LAG * radius),
        angular: lag.angular.clamp_length_max(LONGEST_LAG / 4.0),
    };
    let pose = if overshoot == lag { last.pose } else { (overshoot * -1.0).apply(host) };
    let rate = KNOBS[0].min(KNOBS[1] / inferred);
    let tolerated = KNOBS[3] * overshoot.linear.length() * rate;
    let rate = if miss > tolerated && KNOBS[3] < 1e8 { rate * tolerated / miss } else { rate };
    (pose, Spatial { linear: overshoot.linear * rate, angular: overshoot.angular * (rate * KNOBS[2]) })
}
