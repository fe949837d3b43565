//! The share of Bekker's pressure that a pad meets in the dynamic model. His plate is level, and goes straight down into
//! ground that is all alike.

use glam::{DVec2, DVec3};

use super::{
    slip::{Rolling, Slip},
    springs::raised,
};
use crate::soil::store::palette::Entry;

/// A metre of sinkage in loose soil that lies on bank bears as much as this many in the bank.
const SPOIL: f64 = 0.4;
/// The least that a tilt leaves of the root of the pressure. The formula is meant for tilts up to 45°, and ends at 0.
const LEAST_FOR_TILT: f64 = 0.35;

pub struct Weakness {
    /// How many times deeper slip has the body sink.
    deepening: f64,
    /// The shares of its recent path in which it travelled along the ground, and in which its rim moved.
    travelling: f64,
    turning: f64,
    rim: DVec2,
    /// The normal of the ground, which tilts are measured from.
    lie: DVec3,
    /// The last exponent, and the share that slip leaves with it.
    known: (f64, f64),
}

impl Weakness {
    pub fn new(slip: &Slip, lie: DVec3) -> Self {
        let Slip(Rolling { travel, rim }) = *slip;
        Self {
            deepening: slip.deepening(),
            travelling: travel.length(),
            turning: rim.length(),
            rim,
            lie,
            known: (0.0, 1.0),
        }
    }

    /// For a pad that presses along `normal`, with a share of its depth in `loose` soil that lies on bank.
    #[inline]
    pub fn of(&mut self, soil: &Entry, normal: DVec3, loose: f64) -> f64 {
        let exponent = soil.material.bekker_n;
        if self.known.0 != exponent {
            self.known = (exponent, raised(self.deepening, -exponent));
        }
        // Vesić's factor for a tilted base, with the chord for the angle. Soil gives way ahead of a body that travels,
        // and behind a rim that turns, where the two sides of one that is only pressed in confine each other.
        let tilt = normal + self.lie;
        let moving = if self.rim.dot(tilt.truncate()) > 0.0 { self.turning } else { self.travelling };
        let tilted = (1.0 - moving * tilt.length() * soil.friction).max(LEAST_FOR_TILT);
        let share = self.known.1 * tilted * tilted;
        if loose > 0.0 { share * raised(1.0 - (1.0 - SPOIL) * loose, exponent) } else { share }
    }
}
