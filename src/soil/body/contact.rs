//! Decides which bodies have to be docked. The tests may say yes too often, but never no wrongly.

use glam::{DAffine3, IVec2};

use super::{Body, patch::Span};
use crate::{
    Result,
    soil::{
        area::Area,
        frame::{Frame, Rigid, floor, nearest},
        ground::{Ground, HOST, tile::NO_DATA},
        palette::DIRECTIONS,
    },
};

/// A body where it is about to be.
#[derive(Clone, Copy)]
pub struct Placement {
    pub pose: Rigid,
    /// From its patch's lattice to the field's.
    pub transform: DAffine3,
    /// The cells near it, and the heights of it and its load.
    pub area: Area,
    pub lowest: f64,
    pub is_docked: bool,
}

/// Terrain this many cells from a body may avalanche against it within one iteration.
const NEAR: i32 = 2;

impl Placement {
    pub fn of(body: &Body, pose: Rigid, frame: &Frame) -> Self {
        let transform = body.patch.patch_to_field(pose, frame);
        let bounds = body.bounds().transformed(&transform);
        Self { pose, transform, area: bounds.area(NEAR + 1), lowest: bounds.min.z, is_docked: false }
    }

    /// The steps by which a span's corner may be lower than its middle, and two more for rounding.
    fn clearance(&self) -> f64 {
        2.0 + self.transform.matrix3.x_axis.z.abs() + self.transform.matrix3.y_axis.z.abs()
    }

    /// Whether terrain, or a layer that the host has set, is as high as the body anywhere near it.
    pub fn touches_ground(&self, body: &mut Body, ground: &Ground, heights: &mut Vec<i32>) -> Result<bool> {
        // Not `self.area`, which under a tall load that leans grows with the square of its height.
        let area = body.solid_bounds().transformed(&self.transform).area(NEAR + 1);
        let clearance = self.clearance();
        let underside = |span: &Span| {
            let point = self.transform.transform_point3(span.at(span.bottom));
            let corner = IVec2::new(floor(point.x), floor(point.y));
            (Area::sized(corner, IVec2::splat(2)).grown(NEAR - 1).clip(area), floor(point.z - clearance))
        };
        if let Some((near, level)) = body.patch.spans.get(body.witness).map(underside)
            && near.cells().any(|cell| ground.height(cell) >= level)
        {
            return Ok(true);
        }
        let mut highest = NO_DATA;
        ground.runs(area, |_, run| highest = run.iter().fold(highest, |high, &height| high.max(height)));
        if ground.host_layers == 0 && f64::from(highest) < self.lowest - clearance - 1.0 {
            return Ok(false);
        }

        heights.clear();
        heights.try_reserve(area.count())?;
        heights.resize(area.count(), NO_DATA);
        ground.runs(area, |start, run| heights[area.index(start)..][..run.len()].copy_from_slice(run));
        for piece in ground.pieces(if ground.host_layers > 0 { area } else { Area::EMPTY }) {
            for spot in
                piece.cells().map_while(|cell| ground.spot(cell).filter(|&spot| ground.tile(spot).cover.is_some()))
            {
                if let Some((_, layer)) = ground.stack(spot).filter(|(_, layer)| layer.owner == HOST).last() {
                    heights[area.index(spot.cell)] = layer.surface().top;
                    highest = highest.max(layer.surface().top);
                }
            }
        }
        let witness = body.patch.spans.iter().map(underside).position(|(near, level)| {
            let row = |y| &heights[area.index(near.min.with_y(y))..][..near.size().x as usize];
            level <= highest && (near.min.y..near.max.y).any(|y| row(y).iter().any(|&height| height >= level))
        });
        body.witness = witness.unwrap_or(body.witness);
        Ok(witness.is_some())
    }

    /// Whether the load of `body` meets `other`. A docked body's soil goes straight to the surface under it, so for one
    /// of those it is enough that `other` is below.
    pub fn load_meets(&self, body: &Body, other: &Body, there: &Placement) -> bool {
        let Some(load) = body.load.bounds.map(|load| load.transformed(&self.transform)) else { return false };
        let other_top = other.bounds().transformed(&there.transform).max.z;
        let slack = self.clearance() + there.clearance();
        let is_above = !self.is_docked && load.min.z > other_top + slack;
        if is_above || load.max.z < there.lowest - slack || load.area(0).clip(there.area).is_empty() {
            return false;
        }
        let to_other = there.transform.inverse() * self.transform;
        body.patch.spans.iter().filter(|span| span.soil > 0).any(|span| {
            let base = to_other.transform_point3(span.at(span.top));
            let (low, high) = (base.z - slack, base.z + f64::from(span.soil) + slack);
            let beside = DIRECTIONS[..4].iter().map(|way| nearest(base) + way.offset);
            let mut spans = beside.chain([nearest(base)]).flat_map(|cell| other.patch.spans_at(cell));
            spans.any(|it| f64::from(it.bottom) < high && (self.is_docked || f64::from(it.surface().top) > low))
        })
    }
}
