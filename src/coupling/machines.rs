//! What a host tells a coupling in each step. Every vector is in the host's world axes.

use crate::soil::{self, BodyId, Mechanism, Pose, Wrench};

/// The most links in one step.
pub const MAX_LINKS: usize = 16_384;
/// The most of each other list in one step.
pub const MAX_ITEMS: usize = 1 << 20;

/// All the machines that touch one field, at one moment. Each is a [`Mechanism`] in joint coordinates, or is made of
/// links and joints. What the soil cannot affect may be left out.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Machines<'a> {
    /// Those in joint coordinates.
    pub mechanisms: &'a [Mechanism<'a>],
    /// The rigid bodies of the others.
    pub links: &'a [Link],
    /// What holds those together.
    pub joints: &'a [Joint],
    /// Motors, limits, springs and contacts, on either kind.
    pub constraints: &'a [Constraint<'a>],
    /// The field's bodies, and what moves each.
    pub mounts: &'a [Mount<'a>],
}

/// A rigid body of the host.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The host's name for it. What has been inferred about a link is dropped when another takes its place in the list.
    pub id: u32,
    /// Of its centre of mass.
    pub position: [f64; 3],
    /// There, in m/s.
    pub velocity: [f64; 3],
    /// In rad/s.
    pub angular_velocity: [f64; 3],
    /// One over its mass, along each axis. 0 locks that axis, and a link with no inverse at all is on a set path.
    pub inverse_mass: [f64; 3],
    /// The inverse of its inertia tensor about its centre of mass, as it is now turned.
    pub inverse_inertia: [[f64; 3]; 3],
    /// What acts on it in the next step, such as its weight, besides the soil, the joints and the constraints.
    pub wrench: Wrench,
}

impl Link {
    /// Whether any force moves it.
    pub(super) fn is_free(&self) -> bool {
        self.inverse_mass != [0.0; 3] || self.inverse_inertia != [[0.0; 3]; 3]
    }
}

/// Holds two links together. It has six axes: 0, 1 and 2 are along `axis`, `normal` and their cross product, and 3, 4 and
/// 5 are about those. The speed on each is that of the second link relative to the first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// Their indices. `None` is the world.
    pub links: [Option<u32>; 2],
    /// A bit for each axis that it locks.
    pub locked: u32,
    /// Where it is.
    pub anchor: [f64; 3],
    /// A direction.
    pub axis: [f64; 3],
    /// Another, which is made square to that. With 0 any is taken.
    pub normal: [f64; 3],
}

impl Joint {
    /// Every axis.
    pub const FIXED: u32 = 0b111_111;
    /// All but axis 3.
    pub const HINGE: u32 = 0b110_111;
    /// All but axis 0.
    pub const SLIDER: u32 = 0b111_110;
    /// Axes 0, 1 and 2.
    pub const BALL: u32 = 0b000_111;

    /// With any normal.
    pub fn new(locked: u32, links: [Option<u32>; 2], anchor: [f64; 3], axis: [f64; 3]) -> Self {
        Self { links, locked, anchor, axis, normal: [0.0; 3] }
    }
}

/// One speed of a machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Coordinate {
    /// That of a degree of freedom.
    Freedom { mechanism: u32, freedom: u32 },
    /// Axes 0, 1 and 2 are a link's velocity, and 3, 4 and 5 its angular velocity.
    Link { link: u32, axis: u32 },
    /// That on one of a joint's axes.
    Joint { joint: u32, axis: u32 },
}

/// A force that the host's solver finds, along one direction. If `s` is the speed along it at the end of the step, the
/// force is `damping · (speed − s) − stiffness · (position + s · dt)`, held from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Constraint<'a> {
    /// `s` is the sum of these coordinates, each times its weight.
    pub terms: &'a [(Coordinate, f64)],
    /// In m/s or rad/s.
    pub speed: f64,
    /// It may be infinite, which holds `s` at `speed` as far as the bounds allow.
    pub damping: f64,
    /// In metres or radians, from where the stiffness gives no force.
    pub position: f64,
    /// It may be infinite in place of the damping, which brings `position` to 0 in one step.
    pub stiffness: f64,
    /// In N or N·m. It may be −∞.
    pub least: f64,
    /// Likewise, and it may be +∞.
    pub most: f64,
}

impl<'a> Constraint<'a> {
    /// Holds a speed of 0, whatever that takes.
    pub fn lock(terms: &'a [(Coordinate, f64)]) -> Self {
        Self::motor(terms, 0.0, f64::INFINITY)
    }

    /// Holds `speed` with at most that force. With a speed of 0 it is a brake, or a joint's friction.
    pub fn motor(terms: &'a [(Coordinate, f64)], speed: f64, most: f64) -> Self {
        Self { terms, speed, damping: f64::INFINITY, position: 0.0, stiffness: 0.0, least: -most, most }
    }

    /// Stops a move backwards once it has closed `gap`. It is a joint's lower limit, or with weights of −1 its upper.
    pub fn limit(terms: &'a [(Coordinate, f64)], gap: f64) -> Self {
        Self { least: 0.0, ..Self::spring(terms, gap, f64::INFINITY, 0.0) }
    }

    /// A spring and damper that the host steps implicitly. One that it steps explicitly is just a force.
    pub fn spring(terms: &'a [(Coordinate, f64)], stretch: f64, stiffness: f64, damping: f64) -> Self {
        Self { damping, position: stretch, stiffness, ..Self::lock(terms) }
    }
}

/// What moves one of the field's bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Mover<'a> {
    /// The host, on a set path.
    Path,
    /// The link with that index, to which it is fixed.
    Link(u32),
    /// A mechanism that has `axes`.
    Axes { mechanism: u32, link: soil::Link },
    /// A mechanism, through six rows with an item for each of its freedoms: the velocity of the body's origin that a unit
    /// of that speed gives, and then the angular velocity.
    Jacobian { mechanism: u32, rows: &'a [f64] },
}

/// One of the field's bodies in one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Mount<'a> {
    pub body: BodyId,
    pub pose: Pose,
    pub mover: Mover<'a>,
}
