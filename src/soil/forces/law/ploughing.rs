//! What a face bears as it slides. A plate that is pressed in is confined all round. One that slides inclines its load and
//! leaves a trench, so the soil gives way sideways, and bears by its own weight and cohesion alone.
//!
//! The numbers here are fitted to the measurements of `docs/validation.md`, and hold for every soil and shape.

use glam::{DVec3, FloatExt};

use super::pad::Bed;

/// The slide, in widths of the contact, over which the soil comes to give way sideways.
const SLIDE: f64 = 0.55;
/// The depth, in widths of the contact, at which half of the soil's strength depends on its being confined.
const SHALLOW: f64 = 1.0 / 12.0;
/// What a face that ploughs keeps of `c Nc`, which is Green's half, and of `½ ρ g b Nγ`.
const KEPT: [f64; 2] = [0.5, 0.21];
/// Each metre of a pad's depth adds to that as so many metres of width do.
const DEPTH_AS_WIDTH: f64 = 1.9;
/// The [`Digging`] of a body that ploughs in full at the surface: by slip if it is smooth and if it has lugs, and by scraping.
const BY_SLIP: [f64; 2] = [0.06, 0.24];
const BY_SCRAPING: f64 = 0.5;
/// Between these burials scraping fades out. A wheel that is in to its axle can no longer throw soil out of its pit.
const BURIED: [f64; 2] = [1.0, 1.3];

/// The metres of ground that go from under a body for each metre that its rim or belt slips, and that its rim scrapes.
#[derive(Clone, Copy, Default)]
pub struct Digging {
    pub by_slip: f64,
    pub by_scraping: f64,
}

/// A body's whole contact with soil, in metres.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    pub width: f64,
    pub depth: f64,
    /// How far the body's underside is under the land round it, over how far it is under the body's middle.
    pub burial: f64,
    /// Of its roughest pad.
    pub roughness: f64,
}

impl Footprint {
    /// How far the soil under a pad has come to give way sideways, from 0 to 1, after the pad has made `travel`. Pressing
    /// down undoes that, and so does a belt that brings a share `renewal` of fresh links. `lie` is the ground's normal.
    #[inline(always)]
    pub fn sliding(self, before: f64, travel: DVec3, [normal, lie]: [DVec3; 2], renewal: f64) -> f64 {
        let (path, slide) = (travel.length_squared().sqrt(), SLIDE * self.width);
        let pressed = travel.dot(normal).min(-travel.dot(lie)).min(path).max(0.0);
        (before * slide + path - pressed) / ((1.0 + renewal) * slide + path)
    }

    /// How far a pad with that [`sliding`](Self::sliding) ploughs, from 0 to 1. A shallow contact only skims the ground.
    #[inline(always)]
    pub fn ploughing(self, sliding: f64) -> f64 {
        let (depth, shallow) = (self.depth * self.depth, (SHALLOW * self.width) * (SHALLOW * self.width));
        sliding * depth / (depth + shallow).max(1e-30)
    }

    /// How far the soil has closed over it, from 0 at a depth of one width to 1 at two. Soil then flows round a cone that the
    /// body carries ahead of it, whatever the tilt of its faces.
    #[inline(always)]
    pub fn enclosure(self) -> f64 {
        (self.depth / self.width - 1.0).clamp(0.0, 1.0)
    }

    /// The pressure on a pad that ploughs at that `depth`.
    #[inline(always)]
    pub fn pressure(self, soil: Bed, depth: f64, gravity: f64) -> f64 {
        KEPT[0] * soil.cohesive + KEPT[1] * soil.frictional * gravity * (self.width + DEPTH_AS_WIDTH * depth)
    }

    /// For a body whose pads have at most that `sliding`.
    pub fn digging(self, sliding: f64) -> Digging {
        let (share, left) = (self.ploughing(sliding), (BURIED[1] - self.burial).max(0.0));
        // The deeper the pit, the more of what the rim drags up its side slides back in.
        let lifted = (left / BURIED[1]) * (left / BURIED[1]) * (left / BURIED[1]);
        Digging {
            by_slip: share * lifted * BY_SLIP[0].lerp(BY_SLIP[1], self.roughness),
            by_scraping: share * (left / (BURIED[1] - BURIED[0])).min(1.0) * BY_SCRAPING,
        }
    }
}
