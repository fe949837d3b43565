//! Finds where a load ends beside its outermost posts.

use glam::{DVec2, DVec3, dvec2};

use super::{CLEARANCE, STEEPEST, section::Solid};
use crate::Result;

/// In cells: a rim that is this far over its post's foot is held up by the body, and follows it into corners.
const HELD_UP: f64 = 0.25;
/// In cells: how far soil is shown round a post that has no body beside it, which is its own cell.
const UNSUPPORTED: f64 = 0.5;

/// A point of a load's top, and the one of its underside that is straight below it.
#[derive(Clone, Copy)]
pub struct Stake {
    pub place: DVec2,
    pub bottom: f64,
    pub top: f64,
}

impl Stake {
    pub fn halfway_to(self, other: Self) -> Self {
        self.towards(other, 0.5)
    }

    pub fn towards(self, other: Self, share: f64) -> Self {
        let mix = |ours: f64, theirs: f64| ours + (theirs - ours) * share;
        Self {
            place: self.place + (other.place - self.place) * share,
            bottom: mix(self.bottom, other.bottom),
            top: mix(self.top, other.top),
        }
    }

    pub fn ends(self) -> [DVec3; 2] {
        [self.top, self.bottom].map(|height| self.place.extend(height))
    }
}

#[derive(Clone, Copy)]
pub struct Rim {
    pub stake: Stake,
    /// Whether the soil leans on the body there, and does not just run out.
    pub is_held: bool,
}

/// The rim on the terrain's sample at `ground`, one `step` from `from`, unless the body is in the way.
pub fn on_ground(solid: &mut Solid, from: Stake, step: DVec2, ground: DVec3, film: f64) -> Result<Option<Rim>> {
    let top = ground.z.min(from.top + STEEPEST).max(from.bottom + film);
    let is_clear = solid.cut(from.place, step, 1.0)?.first_hit(dvec2(0.0, from.top), dvec2(1.0, top)).is_none();
    let stake = Stake { place: ground.truncate() - step * CLEARANCE, bottom: from.bottom, top };
    Ok(is_clear.then_some(Rim { stake, is_held: false }))
}

/// The rim between `from` and the point `step` further on, to which the surface would rise by `rise`. It is at least
/// `film` thick.
pub fn find(solid: &mut Solid, from: Stake, step: DVec2, rise: f64, film: f64) -> Result<Rim> {
    let (length, lowest) = (step.length(), from.bottom - STEEPEST);
    let (way, head, foot) = (step / length, dvec2(0.0, from.top), dvec2(0.0, from.bottom));
    let mut look = |reach: f64| -> Result<_> {
        let section = solid.cut(from.place, way, reach)?;
        let end = section.landing(head, head + dvec2(reach, rise * reach / length), lowest);
        let end = end.unwrap_or(dvec2(UNSUPPORTED.min(reach), from.bottom));
        // It stops short of the body, and of the next centre, where another rim may end.
        let distance = (end.x.min(length) - CLEARANCE).max(end.x / 2.0);
        let top = head + (end - head) * (distance / end.x);
        let floor = section.floor_under(top + dvec2(0.0, CLEARANCE), lowest);
        let bottom = floor.map_or(from.bottom.min(top.y), |floor| floor + CLEARANCE);
        let stake = Stake { place: from.place + way * distance, bottom, top: top.y.max(bottom + film) };
        let is_held = end.x < length + CLEARANCE && end.y > from.bottom + HELD_UP;
        Ok((Rim { stake, is_held }, section.first_hit(foot, dvec2(distance, bottom))))
    };
    match look(length + CLEARANCE)? {
        // The top has passed over a wall that the underside would pass through.
        (_, Some(wall)) => look(wall.x + CLEARANCE / 2.0).map(|(rim, _)| rim),
        (rim, None) => Ok(rim),
    }
}
