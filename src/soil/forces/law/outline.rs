//! A body's move in two parts. Its *outline* moves and has to make room, and its skin *spins* within that outline.

use glam::{DMat3, DVec2, DVec3};

use super::spatial::Spatial;
use crate::soil::shape::skin::Skin;

/// A rim that slides straight sideways leaves its pit as fast as one that rolls at this share of the speed. It is fitted.
const ESCAPE: f64 = 0.3;
/// A rim stops scraping as its own speed falls under about this share of its travel.
const CREEPING: f64 = 0.05;

/// In local axes.
#[derive(Clone, Copy)]
pub struct Outline {
    /// From the body's origin.
    pub centre: DVec3,
    spinning: DMat3,
}

impl Default for Outline {
    fn default() -> Self {
        Self { centre: DVec3::ZERO, spinning: DMat3::ZERO }
    }
}

impl Outline {
    #[inline]
    pub fn new(skin: &Skin, rotation: DMat3) -> Self {
        Self { centre: rotation * skin.centre, spinning: rotation * skin.spinning * rotation.transpose() }
    }

    /// The outline's part of a move.
    #[inline]
    pub fn travel(&self, travel: Spatial) -> Spatial {
        let spin = self.spinning * travel.angular;
        Spatial { linear: travel.linear + spin.cross(self.centre), angular: travel.angular - spin }
    }

    /// A wrench on the outline as one on the body. It does the same work in any move, and so none in a spin.
    #[inline]
    pub fn wrench(&self, wrench: Spatial) -> Spatial {
        Spatial {
            angular: wrench.angular - self.spinning * (wrench.angular - self.centre.cross(wrench.linear)),
            ..wrench
        }
    }

    /// How round it is about an axis, from 0 to 1.
    #[inline]
    pub fn roundness(&self, axis: DVec3) -> f64 {
        axis.dot(self.spinning * axis)
    }

    /// How it rolls in a move, with its underside so many metres over its origin.
    #[inline]
    pub fn rolling(&self, travel: Spatial, belt: DVec3, underside: f64) -> Rolling {
        let rim = (self.spinning * travel.angular).cross(DVec3::Z * (underside - self.centre.z)) + belt;
        Rolling { travel: self.travel(travel).at(self.centre.with_z(underside)).truncate(), rim: rim.truncate() }
    }
}

/// A move or a velocity over the ground.
#[derive(Clone, Copy)]
pub struct Rolling {
    /// Of the outline's underside.
    pub travel: DVec2,
    /// Of the skin there, within the outline. It is the opposite of `travel` for a wheel that rolls.
    pub rim: DVec2,
}

impl Rolling {
    /// The share of the rim's move that rolling accounts for.
    pub fn rolled(&self) -> f64 {
        (-self.travel.dot(self.rim) / self.rim.length_squared().max(1e-30)).clamp(0.0, 1.0)
    }

    /// The part of the rim's move that goes beyond rolling.
    pub fn slip(&self) -> DVec2 {
        self.rim * (1.0 - self.rolled())
    }

    /// How far the rim's edge scrapes sideways. It counts for more as less of the travel takes the rim out of its own pit.
    pub fn scraping(&self) -> f64 {
        let (travel, rim) = (self.travel.length(), self.rim.length());
        let onwards = self.rim.dot(self.travel).abs() + (ESCAPE * rim + CREEPING * travel) * travel;
        self.rim.perp_dot(self.travel).abs() * travel / onwards.max(1e-60)
    }
}
