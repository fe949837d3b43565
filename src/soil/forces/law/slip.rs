//! Slip sinkage, in the dynamic model. Soil that is being sheared bears less, so a body that skids or spins sinks deeper
//! than one that rolls. One that spins also digs.

use glam::{DVec2, DVec3};

use super::spatial::Spatial;

/// The metres of ground that go from under a rim for each metre that it spins over it. The soil that moves with a rim
/// is about this share of the length of its contact thick.
pub const DIGGING: f64 = 0.02;
/// The metres of path over which slip takes effect: a few of Janosi's shear moduli, so that a tremor has none.
const MEMORY: f64 = 0.05;
/// How many times its rolling depth a body sinks beyond that: with its rim locked, and with it spinning freely. These and
/// the shapes of the curves up to them are fitted to a measured wheel that ran straight.
const LOCKED: f64 = 3.7;
const SPINNING: f64 = 1.3;
/// A wheel that ploughs by less than this share only rolls, which is far cheaper to work out.
const LEAST_PLOUGHING: f64 = 0.05;

/// What a body rolls about.
#[derive(Clone, Copy)]
pub struct Hub {
    /// From its origin to its middle.
    pub arm: DVec3,
    /// Of its middle over its lowest point.
    pub height: f64,
}

/// A move or a velocity over the ground.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rolling {
    /// Of the hub.
    pub travel: DVec2,
    /// Of the underside, as the hub sees it. It is the opposite of `travel` for a wheel that rolls.
    pub rim: DVec2,
}

impl Rolling {
    pub fn of(motion: Spatial, belt: DVec3, hub: Hub) -> Self {
        let rim = motion.angular.cross(DVec3::NEG_Z * hub.height) + belt;
        Self { travel: motion.at(hub.arm).truncate(), rim: rim.truncate() }
    }

    /// The share of the rim's move that rolling accounts for.
    pub fn rolled(&self) -> f64 {
        (-self.travel.dot(self.rim) / self.rim.length_squared().max(1e-30)).clamp(0.0, 1.0)
    }

    /// The part of the rim's move that goes beyond rolling.
    pub fn spin(&self) -> DVec2 {
        self.rim * (1.0 - self.rolled())
    }

    /// The part of the travel that the rim does not roll along, be it a skid or a sideways slide.
    fn plough(&self) -> DVec2 {
        self.travel + self.rim * self.rolled()
    }
}

/// A wheel that skids or slides sideways pushes a heap with its whole outline, like a blade.
#[derive(Clone, Copy)]
pub struct Ploughing {
    /// How far it has gone from riding on the soil to pushing it, from 0 to 1. It is the share of its sinkage that comes
    /// from the skid, and less as far as its rim spins.
    pub share: f64,
    /// The way that its hub has been going, and the way that it pushes, which its rim turns a little. One step's move
    /// would not do: a slow tow on a guide that the host has not told of would set it swinging.
    pub travel: DVec2,
    pub way: DVec2,
}

/// A body's last [`MEMORY`] of path on the ground, over that length.
#[derive(Clone, Copy, Default)]
pub struct Slip(pub Rolling);

impl Slip {
    /// With one more move, and the metres that this digs.
    pub fn after(self, motion: Spatial, belt: DVec3, hub: Hub) -> (Self, f64) {
        let Rolling { travel, rim } = Rolling::of(motion, belt, hub);
        let length = motion.at(hub.arm).length().max(rim.length());
        let blend = |old: DVec2, new: DVec2| (old * MEMORY + new) / (MEMORY + length);
        let recent = Rolling { travel: blend(self.0.travel, travel), rim: blend(self.0.rim, rim) };
        (Self(recent), DIGGING * recent.spin().length() * length)
    }

    /// How many times its rolling depth a skid or a sideways slide adds.
    fn skid(&self) -> f64 {
        let (travel, rim) = (self.0.travel.length(), self.0.rim.length());
        let share = self.0.plough().length() * travel.max(rim) / travel.max(1e-9);
        LOCKED * share * share
    }

    /// How a wheel ploughs, if it does.
    pub fn ploughing(&self) -> Option<Ploughing> {
        let Self(recent @ Rolling { travel, rim }) = *self;
        let (skid, plough, spin) = (self.skid(), recent.plough().length_squared(), recent.spin().length_squared());
        let share = skid / (1.0 + skid) * plough / (plough + spin).max(1e-30);
        (share >= LEAST_PLOUGHING).then(|| Ploughing { share, travel, way: travel + rim * (1.0 - share) })
    }

    /// The share of the soil's cohesion that is left under it. Spinning churns the soil, which then has friction alone.
    pub fn cohesion_left(&self) -> f64 {
        1.0 - self.0.spin().length_squared()
    }

    /// How many times deeper the body sinks than if it were only pressed.
    pub fn deepening(&self) -> f64 {
        let spin = self.0.spin().length();
        1.0 + self.skid().max(SPINNING * spin * (2.0 - spin))
    }
}
