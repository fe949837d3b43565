//! Avalanches on a body that accelerates. Its load rests under gravity less that acceleration, which tips the slope that
//! is stable: it is gentler one way, and steeper the other.

use glam::{DMat3, DVec2, DVec3, IVec2};

use super::{
    grid::{Conditions, relax_place},
    pair::in_random_order,
};
use crate::{
    Result,
    soil::{
        base::{
            direction::Direction,
            frame::{Bounds, Frame, floor},
            rule::HIGHEST,
        },
        solve::Site,
        terrain::Place,
    },
};

/// A load feels no sideways acceleration under the first of these shares of gravity, and all of one over the second.
/// A millimetre of noise in a host's poses stays under the first, and so does gentle driving.
pub const FELT: [f64; 2] = [0.15, 0.3];
/// The steepest gradient that soil is driven up, so that a wall stops it.
const STEEPEST_CLIMB: f64 = 1.5;

/// The gravity that one column feels, as shares of the real one, along the axes of its lattice.
#[derive(Clone, Copy)]
pub struct Gravity {
    sideways: DVec2,
    down: f64,
    /// The height steps in one cell.
    cell: f64,
    drives: bool,
}

/// The gravity that a load feels, all over its stamp.
pub struct Lean {
    /// From a column, with 1 for its height, to its acceleration as a share of gravity, along the stamp's axes.
    acceleration: DMat3,
    cell: f64,
    /// The most that any of the load is accelerated sideways, as such a share.
    pub strongest: f64,
    /// Whether it makes soil slide, as well as holding it up. Only a shake does, since that takes time.
    pub(super) drives: bool,
}

impl Lean {
    /// For a load within `bounds`, if any of it feels more than gravity.
    pub fn new(acceleration: DMat3, bounds: Bounds, frame: &Frame) -> Option<Self> {
        let corners = || bounds.corners().take(4).map(|corner| acceleration * corner.with_z(1.0));
        let strongest = corners().map(|it| it.truncate().length()).fold(0.0, f64::max);
        let lean = Self { acceleration, cell: frame.unit.x / frame.unit.z, strongest, drives: false };
        (strongest > FELT[0] || corners().any(|it| it.z < -1.0)).then_some(lean)
    }

    #[inline]
    pub fn acceleration(&self, cell: DVec2) -> DVec3 {
        self.acceleration * cell.extend(1.0)
    }

    #[inline]
    pub fn at(&self, cell: IVec2) -> Gravity {
        let acceleration = self.acceleration(cell.as_dvec2());
        let share = ((acceleration.truncate().length() - FELT[0]) / (FELT[1] - FELT[0])).clamp(0.0, 1.0);
        Gravity {
            sideways: acceleration.truncate() * -share,
            down: (1.0 + acceleration.z).max(FELT[0]),
            cell: self.cell,
            drives: self.drives,
        }
    }
}

/// The largest difference in height that is stable in one direction. Under a strong lean it is negative.
#[inline(always)]
pub fn limit(limits: &[i32; 3], way: Direction, gravity: Option<Gravity>) -> i32 {
    let level = limits[way.length];
    let Some(Gravity { sideways, down, cell, drives }) = gravity else { return level };
    let length = way.offset.as_dvec2().length();
    let (friction, along) = (f64::from(level) / (length * cell), sideways.dot(way.offset.as_dvec2()) / length);
    // The tangent of the repose angle less the lean.
    let gradient = (friction * down - along) / (down + friction * along).max(1e-9);
    let least = if drives { -HIGHEST / 4 } else { level };
    floor(gradient.max(-STEEPEST_CLIMB) * length * cell + 0.5).min(HIGHEST).max(least)
}

impl Site {
    /// Has `lean` drive so many `passes` of avalanches over a load.
    pub fn shake(&mut self, slot: u32, lean: Lean, passes: u32) -> Result<()> {
        let lean = &Lean { drives: true, ..lean };
        let Some(anchor) = self.store.carrier(slot).anchor() else {
            self.store.wake_load(slot);
            return self.relax_riding(slot, passes, Some(lean));
        };
        for _ in 0..passes {
            let (salt, count) = (self.relaxer.dice.salt(), self.store.carrier(slot).stamp().spans.len());
            let mut has_moved = false;
            for turn in 0..count {
                let (carrier, index) = (self.store.carrier(slot), if salt & 1 == 0 { turn } else { count - 1 - turn });
                let span = carrier.span(index);
                let spot = self.store.spot(span.cell + anchor.truncate()).filter(|_| span.soil > 0);
                let Some((spot, layer)) = spot.zip(carrier.layer(index)) else { continue };
                let ways = in_random_order(self.store.directions(), u32::MAX, salt, index as u32);
                let conditions = Conditions { lean: Some(lean.at(span.cell)), gate: None };
                has_moved |= relax_place(&mut self.store, Place { spot, layer }, ways, conditions)?;
            }
            if !has_moved {
                break;
            }
        }
        Ok(())
    }
}
