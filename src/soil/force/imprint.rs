//! The ground under a body as it was before the body came.
//!
//! The grid cannot say how far a body has sunk, since the body has cleared the soil out of its own way, by whole cells
//! and steps. So each body remembers the cells round its contact, from when they come near until they are left behind.

use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    soil::{
        area::Area,
        frame::{Frame, floor},
        ground::{Ground, tile::Plane},
        quad::{CORNERS, Quad},
        rule::{HIGHEST, LOWEST},
    },
};

/// Heights are in steps.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Column {
    /// Where contact begins.
    level: f64,
    /// How far the soil at `level` has already been pressed.
    firmness: f64,
    /// The terrain at the last step.
    seen: i32,
    /// The lowest that this body has pressed it.
    deepest: i32,
}

/// The remembered ground at a point, in metres.
#[derive(Clone, Copy)]
pub struct Footing {
    pub level: f64,
    pub firmness: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Imprint {
    area: Area,
    #[serde(deserialize_with = "crate::snapshot::list")]
    columns: Vec<Column>,
    #[serde(skip)]
    spare: Vec<Column>,
}

fn capture(ground: &Ground, cell: IVec2) -> Column {
    let seen = ground.height(cell);
    let firmness = ground.spot(cell).map_or(0, |spot| ground.strata(spot).firmness(spot.index()));
    Column { level: seen.into(), firmness: firmness.into(), seen, deepest: i32::MAX }
}

/// The sample before a point along both axes, and the shares of the way from there to the next.
#[inline]
pub fn locate(point: DVec2, frame: &Frame) -> (IVec2, DVec2) {
    let point = point / frame.unit.x;
    let corner = IVec2::new(floor(point.x), floor(point.y));
    (corner, point - corner.as_dvec2())
}

impl Imprint {
    pub fn clear(&mut self) {
        self.area = Area::EMPTY;
        self.columns.clear();
    }

    /// Whether it is one that the library could have made.
    pub fn is_sound(&self) -> bool {
        let is_near = |corner: IVec2| corner.cmpgt(IVec2::splat(-(1 << 30))).all() && corner.max_element() < 1 << 30;
        (self.area == Area::EMPTY || is_near(self.area.min) && is_near(self.area.max))
            && self.columns.len() == self.area.count()
    }

    /// The height in steps of the tallest heap that has grown on the remembered ground.
    pub fn heap(&self) -> f64 {
        self.columns.iter().map(|column| column.seen.saturating_sub(column.level as i32)).max().unwrap_or(0).into()
    }

    /// Moves to `area`. Soil that has since been heaped on a remembered cell is the body's own spoil and bears nothing,
    /// but soil that something else has taken from under it is gone.
    pub fn follow(&mut self, area: Area, ground: &Ground, slot: u32) -> Result<()> {
        if area != self.area {
            self.spare.clear();
            self.spare.try_reserve(area.count())?;
            let (old, columns) = (self.area, &self.columns);
            let column = |cell| if old.contains(cell) { columns[old.index(cell)] } else { capture(ground, cell) };
            self.spare.extend(area.cells().map(column));
            std::mem::swap(&mut self.columns, &mut self.spare);
            self.area = area;
        }
        ground.runs(area, |start, run| {
            let columns = &mut self.columns[area.index(start)..];
            for ((x, &height), column) in (start.x..).zip(run).zip(columns).filter(|((_, h), it)| **h != it.seen) {
                let loss = f64::from(column.seen).min(column.level) - f64::from(height);
                let is_own_doing = || {
                    let mut layers = ground.spot(start.with_x(x)).into_iter().flat_map(|spot| ground.stack(spot));
                    layers.any(|(_, layer)| layer.owner == slot && layer.bottom <= height)
                };
                if loss > 0.0 && !is_own_doing() {
                    (column.level, column.firmness) = (height.into(), capture(ground, start.with_x(x)).firmness);
                }
                column.seen = height;
            }
        });
        Ok(())
    }

    /// The indices of the four columns round `corner`, if all are remembered.
    #[inline]
    fn round(&self, corner: IVec2) -> Option<[usize; 4]> {
        (self.area.contains(corner) && self.area.contains(corner + 1)).then(|| {
            let (first, width) = (self.area.index(corner), (self.area.max.x - self.area.min.x) as usize);
            [first, first + 1, first + width, first + width + 1]
        })
    }

    /// The ground over a local point, if the point is in it.
    #[inline]
    pub fn footing(&self, point: glam::DVec3, frame: &Frame) -> Option<Footing> {
        let (corner, share) = locate(point.truncate(), frame);
        let columns = self.round(corner)?.map(|index| &self.columns[index]);
        let level = Quad(columns.map(|column| column.level)).value(share) * frame.unit.z;
        (level > point.z).then(|| Footing {
            level,
            firmness: Quad(columns.map(|column| column.firmness)).value(share) * frame.unit.z,
        })
    }

    /// Notes that an edge has cut the soil away down to a point, so that what follows it there has not sunk. Soil that
    /// already bears the body stays, or a box that rocks on a corner would cut away its own footing.
    pub fn cut(&mut self, point: glam::DVec3, frame: &Frame) {
        let level = point.z / frame.unit.z;
        for cell in Area::sized(locate(point.truncate(), frame).0 - 1, IVec2::splat(4)).clip(self.area).cells() {
            let column = &mut self.columns[self.area.index(cell)];
            if level < column.level && column.deepest == i32::MAX {
                (column.firmness, column.level) = ((column.firmness - (column.level - level)).max(0.0), level);
            }
        }
    }

    /// Notes in the ground that it has been pressed down to a point, for whatever comes next.
    #[inline]
    pub fn press(&mut self, point: glam::DVec3, ground: &mut Ground, frame: &Frame) -> Result<()> {
        let (corner, to) = (locate(point.truncate(), frame).0, floor(point.z / frame.unit.z).clamp(LOWEST, HIGHEST));
        for (index, step) in self.round(corner).into_iter().flatten().zip(CORNERS) {
            let column = &mut self.columns[index];
            if to < column.deepest && f64::from(to) < column.level {
                let spot = ground.make(corner + step)?;
                ground.open(spot.tile)?;
                let (strata, by) = (ground.strata_mut(spot), column.level + column.firmness - f64::from(to));
                Plane::ensure(&mut strata.pressed_to, 0)?[spot.index()] = to;
                Plane::ensure(&mut strata.pressed_by, 0)?[spot.index()] = (by as i32).clamp(0, HIGHEST);
                column.deepest = to;
            }
        }
        Ok(())
    }
}
