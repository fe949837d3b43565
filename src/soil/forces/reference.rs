//! The ground under a body as it was before the body came.
//!
//! The grid cannot say how far a body has sunk, since the body has cleared the soil out of its own way, by whole cells
//! and steps. So each body remembers the cells round its contact, from when they come near until they are left behind.

use glam::{DVec2, IVec2};

use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            bilinear::{Bilinear, CORNERS},
            frame::{Frame, floor},
            rule::{HIGHEST, LOWEST},
        },
        store::Press,
        terrain::Terrain,
    },
};

/// The side in cells of the square that a point of an edge cuts: the four round it, and one more for the raster.
const CUT_CELLS: i32 = 4;

/// Heights are in steps.
#[derive(Clone, Copy)]
pub struct ReferenceCell {
    /// Where contact begins.
    pub level: f64,
    /// How far the soil at `level` has already been pressed.
    pub firmness: f64,
    /// The terrain at the last step.
    pub seen: i32,
    /// The lowest that this body has pressed it.
    pub deepest: i32,
}

/// The remembered ground at a point, in metres.
#[derive(Clone, Copy)]
pub struct Footing {
    pub level: f64,
    pub firmness: f64,
}

#[derive(Default)]
pub struct ReferenceSurface {
    pub area: Area,
    pub columns: Vec<ReferenceCell>,
    spare: Vec<ReferenceCell>,
}

fn capture(terrain: &Terrain, cell: IVec2) -> ReferenceCell {
    let seen = terrain.height(cell);
    let firmness = terrain.spot(cell).map_or(0, |spot| terrain.planes(spot).firmness(spot.index()));
    ReferenceCell { level: seen.into(), firmness: firmness.into(), seen, deepest: i32::MAX }
}

/// The sample before a point along both axes, and the shares of the way from there to the next.
#[inline]
pub fn locate(point: DVec2, frame: &Frame) -> (IVec2, DVec2) {
    let point = point / frame.unit.x;
    let corner = IVec2::new(floor(point.x), floor(point.y));
    (corner, point - corner.as_dvec2())
}

impl ReferenceSurface {
    /// `columns` has one for each cell of `area`.
    pub fn new(area: Area, columns: Vec<ReferenceCell>) -> Self {
        Self { area, columns, spare: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.area = Area::EMPTY;
        self.columns.clear();
    }

    /// The height in steps of the tallest heap that has grown on the remembered ground.
    pub fn heap(&self) -> f64 {
        self.columns.iter().map(|column| column.seen.saturating_sub(column.level as i32)).max().unwrap_or(0).into()
    }

    /// Moves to `area`. Soil that has since been heaped on a remembered cell is the body's own spoil and bears nothing,
    /// but soil that something else has taken from under it is gone.
    pub fn follow(&mut self, area: Area, terrain: &Terrain, slot: u32) -> Result<()> {
        if area != self.area {
            self.spare.clear();
            self.spare.try_reserve(area.count())?;
            let (old, columns) = (self.area, &self.columns);
            let column = |cell| if old.contains(cell) { columns[old.index(cell)] } else { capture(terrain, cell) };
            self.spare.extend(area.cells().map(column));
            std::mem::swap(&mut self.columns, &mut self.spare);
            self.area = area;
        }
        terrain.runs(area, |start, run| {
            let columns = &mut self.columns[area.index(start)..];
            for ((x, &height), column) in (start.x..).zip(run).zip(columns).filter(|((_, h), it)| **h != it.seen) {
                let loss = f64::from(column.seen).min(column.level) - f64::from(height);
                let is_own_doing = || {
                    let mut layers = terrain.spot(start.with_x(x)).into_iter().flat_map(|spot| terrain.stack(spot));
                    layers.any(|(_, layer)| layer.owner == slot && layer.bottom <= height)
                };
                if loss > 0.0 && !is_own_doing() {
                    (column.level, column.firmness) = (height.into(), capture(terrain, start.with_x(x)).firmness);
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
        let level = Bilinear(columns.map(|column| column.level)).value(share) * frame.unit.z;
        (level > point.z).then(|| Footing {
            level,
            firmness: Bilinear(columns.map(|column| column.firmness)).value(share) * frame.unit.z,
        })
    }

    /// Notes that an edge has cut the soil away down to a point, so that what follows it there has not sunk. Soil that
    /// already bears the body stays, or a box that rocks on a corner would cut away its own footing.
    pub fn cut(&mut self, point: glam::DVec3, frame: &Frame) {
        let level = point.z / frame.unit.z;
        for cell in Area::sized(locate(point.truncate(), frame).0 - 1, IVec2::splat(CUT_CELLS)).clip(self.area).cells()
        {
            let column = &mut self.columns[self.area.index(cell)];
            if level < column.level && column.deepest == i32::MAX {
                (column.firmness, column.level) = ((column.firmness - (column.level - level)).max(0.0), level);
            }
        }
    }

    /// Lists the cells that a point presses deeper than the body has pressed them before.
    #[inline]
    pub fn press(&mut self, point: glam::DVec3, frame: &Frame, pressed: &mut Vec<Press>) -> Result<()> {
        let (corner, to) = (locate(point.truncate(), frame).0, floor(point.z / frame.unit.z).clamp(LOWEST, HIGHEST));
        for (index, step) in self.round(corner).into_iter().flatten().zip(CORNERS) {
            let column = &mut self.columns[index];
            if to < column.deepest && f64::from(to) < column.level {
                let by = ((column.level + column.firmness - f64::from(to)) as i32).clamp(0, HIGHEST);
                memory::push(pressed, Press { cell: corner + step, to, by })?;
                column.deepest = to;
            }
        }
        Ok(())
    }
}
