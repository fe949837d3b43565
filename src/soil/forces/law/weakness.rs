//! The share of Bekker's pressure that a pad meets. His plate is level, and goes straight down into ground that is all alike.

use glam::{DVec2, DVec3};

use super::ground::Surroundings;
use crate::soil::base::powers::raised;

/// A metre of sinkage in loose soil that lies on bank bears as much as this many in the bank.
const SPOIL: f64 = 0.4;
/// In metres. Curves with different exponents are not compared nearer to 0.
const LEAST_SINKAGE: f64 = 1e-3;
/// What each radian of tilt takes from the root of the pressure, which is fitted, and the least that it leaves.
const TILTING: f64 = 0.45;
const LEAST_FOR_TILT: f64 = 0.35;

/// For a pad with a share of its depth in `loose` soil that lies on bank, whose curve has that `exponent`.
#[inline(always)]
pub fn of_spoil(exponent: f64, loose: f64) -> f64 {
    raised(1.0 - (1.0 - SPOIL) * loose.min(1.0), exponent)
}

/// The material at the surface over a local point, and the share that its pads meet when they are `sinkage` deep. The
/// layers down to the contact's `width` give way in series, so a thin skin neither holds a body up nor lets it down.
pub fn of_layers(around: &Surroundings, point: DVec2, width: f64, sinkage: f64) -> (u8, f64) {
    let (store, cell, top) = (around.store, around.nearest(point), around.uppermost(point));
    let pressure = |material: u8| {
        let soil = &store.palette().get(material).material;
        (soil.bekker_modulus(width) * raised(sinkage.max(LEAST_SINKAGE), soil.bekker_n)).max(1e-9)
    };
    let (surface, mut depth, mut softness) = (store.profile(cell), 0.0, 0.0);
    let level = (f64::from(surface.height) - width / around.frame.unit.z).max(surface.bedrock.into()) as i32;
    if surface.height <= level || around.carrier(point).is_some() {
        return (top, 1.0);
    }
    for run in store.runs(cell).take_while(|run| run.top > level) {
        let steps = f64::from(run.within(level, i32::MAX));
        let ratio = if run.material == top { 1.0 } else { pressure(top) / pressure(run.material) };
        (depth, softness) = (depth + steps, softness + steps * ratio);
    }
    (top, if softness > 0.0 { depth / softness } else { 1.0 })
}

/// For a pad that presses along `normal` on ground whose own is `lie`. It is Vesić's factor for a tilted base, with the
/// chord for the angle.
#[inline(always)]
pub fn of_tilt(normal: DVec3, lie: DVec3) -> f64 {
    let root = (1.0 - TILTING * (normal + lie).length_squared().sqrt()).max(LEAST_FOR_TILT);
    root * root
}
