//! Reads the ground round one body, in metres.

use glam::{DVec2, DVec3, IVec2};

use super::slip::Hub;
use crate::soil::{
    base::{
        area::Area,
        bilinear::{Bilinear, CORNERS},
        frame::{Bounds, Frame, floor},
        options::Model,
    },
    shape::wheel::Wheel,
    store::Store,
    terrain::{planes::Profile, tile::NO_DATA},
};

/// Terrain this many cells from a body's box may bear on it or be cut by it: the clearance, on a diagonal.
const NEAR: i32 = 4;
/// The cells ahead of a face at which the ground is read. The body has cleared the soil up to a cell beyond its true
/// shape, and a height is read from the next cell too.
const CLEARANCE: f64 = 2.01;
/// Where bedrock ends, its side is taken to fall this many cells in one, so that it has a normal.
const ROCK_SIDE: f64 = 16.0;
/// In m/s. No tool is faster, and a pose that jumps must not give a force without bound.
const FASTEST_TOOL: f64 = 100.0;

/// What only the dynamic model needs.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Times a move, it gives a velocity.
    pub per_second: f64,
    pub hub: Hub,
    pub wheel: Option<Wheel>,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub store: &'a Store,
    pub frame: &'a Frame,
    pub gravity: f64,
    /// The owner of the body's layers.
    pub slot: u32,
    /// The highest terrain and the highest bedrock near the body.
    pub highest: f64,
    pub highest_rock: f64,
    pub dynamic: Option<Pace>,
}

/// The tops of the bank and of the bedrock, and the materials of the bank and of the surface.
pub struct Layering {
    pub floor: f64,
    pub bedrock: f64,
    pub bank: u8,
    pub uppermost: u8,
}

/// The sample before a point along both axes, and the shares of the way from there to the next.
#[inline]
pub fn locate(point: DVec2, frame: &Frame) -> (IVec2, DVec2) {
    let point = point * frame.unit.x.recip();
    let corner = IVec2::new(floor(point.x), floor(point.y));
    (corner, point - corner.as_dvec2())
}

impl<'a> Surroundings<'a> {
    pub fn model(&self) -> Model {
        if self.dynamic.is_some() { Model::Dynamic } else { Model::Static }
    }

    /// The body as a wheel, in the dynamic model.
    #[inline]
    pub fn wheel(&self) -> Option<Wheel> {
        self.dynamic?.wheel
    }

    /// The square of the speed of an `advance`, which the soil's inertia follows. It is 0 in the static model.
    #[inline]
    pub fn speed_squared(&self, advance: f64) -> f64 {
        let speed = self.dynamic.map_or(0.0, |pace| (advance * pace.per_second).clamp(0.0, FASTEST_TOOL));
        speed * speed
    }

    /// The cells that matter to a body within `bounds`.
    pub fn near(&self, Bounds { min, max }: Bounds) -> Area {
        Bounds { min: min / self.frame.unit, max: max / self.frame.unit }.area(NEAR)
    }

    /// Finds the highest terrain in `area`, and tells whether a body that is no lower than `lowest` may touch it.
    pub fn survey(&mut self, area: Area, lowest: f64) -> bool {
        self.highest = f64::from(self.store.highest(area)) * self.frame.unit.z;
        let may_touch = lowest < self.highest + self.frame.unit.x;
        if may_touch {
            self.highest_rock = f64::from(self.store.highest_bedrock(area)) * self.frame.unit.z;
        }
        may_touch
    }

    /// A number that changes when any height in `area` does.
    pub fn checksum(&self, area: Area) -> u64 {
        let mut sum = 0_u64;
        let mix = |sum: u64, &height: &i32| sum.rotate_left(11).wrapping_add(u64::from(height as u32));
        self.store.runs(area, |_, run| sum = run.iter().fold(sum, mix).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        sum
    }

    /// How far along `way` from a face the terrain is as the body found it.
    #[inline]
    pub fn clearance(&self, way: DVec2) -> f64 {
        CLEARANCE * self.frame.unit.x * way.abs().element_sum()
    }

    /// The terrain's height at a local point. Where there is none it is far below everything.
    #[inline]
    pub fn terrain(&self, point: DVec2) -> f64 {
        let (corner, share) = locate(point, self.frame);
        let heights = self.store.square(corner);
        if heights.contains(&NO_DATA) {
            f64::MIN
        } else {
            Bilinear(heights.map(f64::from)).value(share) * self.frame.unit.z
        }
    }

    /// The layers of the column nearest to a local point.
    #[inline]
    pub fn layering(&self, point: DVec2) -> Layering {
        let metres = |steps: i32| f64::from(steps) * self.frame.unit.z;
        let Profile { height, floor, bedrock, bank_material: bank, loose_material, .. } =
            self.store.profile(locate(point + self.frame.unit.x / 2.0, self.frame).0);
        let uppermost = if height > floor { loose_material } else { bank };
        Layering { floor: metres(floor), bedrock: metres(bedrock), bank, uppermost }
    }

    /// The material of the surface there.
    #[inline]
    pub fn uppermost(&self, point: DVec2) -> u8 {
        if self.store.palette().is_mixed() { self.layering(point).uppermost } else { 0 }
    }

    /// The direction into the bedrock at a point, and how far the point is in it.
    pub fn rock(&self, point: DVec3) -> (DVec3, f64) {
        let ((corner, share), unit) = (locate(point.truncate(), self.frame), self.frame.unit);
        let tops = CORNERS.map(|step| f64::from(self.store.profile(corner + step).bedrock) * unit.z);
        let (top, rise) = Bilinear(tops.map(|top| top.max(point.z - ROCK_SIDE * unit.x))).at(share);
        let inwards = (rise / unit.x).extend(-1.0).normalize();
        (inwards, (point.z - top) * inwards.z)
    }
}
