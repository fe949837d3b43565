//! Soil that a fast tool throws.

use glam::DVec3;

use super::sway::{FASTEST, Sway};
use crate::soil::{
    base::{NONE, frame::Frame},
    solve::intrude::{Fate, Intrusion, Moves},
    store::Store,
};

/// A tool starts to throw at the speed that would lift soil this many metres, which is 2 m/s on Earth. Slower soil only
/// rolls down the heap ahead of it.
const LEAST_RISE: f64 = 0.2;
/// The gradient at which soil leaves the ground, which is that of the plane on which sand fails.
pub(super) const ELEVATION: f64 = 0.6;

/// The share of the soil that is moved at `speed` which is thrown.
pub(super) fn thrown_share(speed: f64, gravity: f64) -> f64 {
    (1.0 - 2.0 * gravity * LEAST_RISE / (speed * speed)).max(0.0)
}

/// A number from 0 to 1 that differs from one parcel to the next, so that thrown soil fans out.
pub(super) fn scatter(store: &Store) -> f64 {
    /// The golden ratio less 1, in 32 bits. Its multiples spread evenly.
    const GOLDEN: u32 = 0x9E37_79B9;
    f64::from((store.last_parcel() as u32).wrapping_mul(GOLDEN)) / f64::from(u32::MAX)
}

/// Throws some of the ground that bodies have run into, for which room has been reserved.
pub fn throw_ahead(
    store: &mut Store,
    intrusions: &mut [Intrusion],
    moves: &Moves,
    sways: &[Sway],
    frame: &Frame,
    gravity: f64,
) {
    for intrusion in intrusions.iter_mut().filter(|it| it.fate == Fate::Pushed && it.place.layer == NONE) {
        let cause = &moves.list[intrusion.cause as usize];
        let velocity = sways[cause.slot as usize].velocity.linear.truncate();
        let steps = (intrusion.lump.steps as f64 * thrown_share(velocity.length(), gravity)) as i64;
        // Only a face with open ground ahead of it throws.
        let ahead = store.beside(intrusion.place.spot, cause.shift()).filter(|&it| store.first_layer(it) == NONE);
        let Some(ahead) = ahead.filter(|_| steps > 0) else { continue };
        let level = store.height_at(ahead).max(intrusion.high) + moves.cell / 2;
        let point = (ahead.cell + cause.shift()).extend(level).as_dvec3() * frame.unit;
        let share = scatter(store);
        let thrown = (velocity * (1.0 + share / 4.0)).extend(0.0) + DVec3::Z * (velocity.length() * ELEVATION * share);
        store.throw(&mut intrusion.lump, steps, point, thrown.clamp_length_max(FASTEST));
    }
}
