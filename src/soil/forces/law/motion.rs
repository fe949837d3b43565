//! The move for which the soil's springs and sliders are set up.

use glam::{DMat3, DVec3};

use super::spatial::Spatial;
use crate::soil::base::frame::Rigid;

/// The stiffness of soil itself, in pascals a metre: half a millimetre under a heavy track.
pub const SOIL_STIFFNESS: f64 = 2e8;

#[derive(Clone, Copy)]
pub struct Motion {
    /// The pose at the end of the move.
    pub position: DVec3,
    pub rotation: DMat3,
    pub travel: Spatial,
    /// The host's last move, which differs from `travel` where that is a forecast.
    pub made: Spatial,
    /// The move to that pose from where the soil last saw the body.
    pub unseen: Spatial,
    /// How far a belt's ground run goes.
    pub belt: DVec3,
    /// The most that a point may end up from where this move takes it, in metres.
    pub margin: f64,
    /// The least stiffness of the whole contact, in N/m.
    pub stiffness: f64,
}

impl Motion {
    /// A move that is known, and that ends at `pose`.
    pub fn new(pose: Rigid, travel: Spatial, belt: DVec3) -> Self {
        let (position, rotation) = (pose.position, DMat3::from_quat(pose.rotation));
        Self { position, rotation, travel, made: travel, unseen: travel, belt, margin: 0.0, stiffness: 0.0 }
    }

    /// How far a belt goes on a face with that normal. It runs round the body, so it goes down the nose.
    #[inline]
    pub fn belt_on(&self, normal: DVec3) -> DVec3 {
        if self.belt == DVec3::ZERO {
            return DVec3::ZERO;
        }
        let axle = self.belt.cross(DVec3::Z).normalize_or_zero();
        let (round, slant) = (axle.cross(normal), axle.dot(normal).abs());
        // On a face that is more side than run, the belt is hardly there.
        round.normalize_or_zero() * (self.belt.length() * (2.0 * (1.0 - slant)).min(1.0))
    }
}
