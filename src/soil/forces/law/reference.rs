//! The ground under a body as it was before the body came.
//!
//! The grid cannot say how far a body has sunk, since the body has cleared the soil out of its own way, by whole cells
//! and steps. So each body remembers the cells round its contact, from when they come near until they are left behind.

use glam::{DVec2, DVec3, IVec2};

use super::{
    ground::{Surroundings, locate},
    wedge::Face,
};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            bilinear::{Bilinear, CORNERS},
            frame::{Frame, floor},
            rule::{HIGHEST, LOWEST},
        },
        store::{Press, Tread},
        terrain::Terrain,
    },
};

/// The fewest, the usual most and the very most cells remembered round the pads. A body clears soil a cell beyond its true shape and heaps it
/// beyond that, and would climb a heap whose foot lay outside what it remembers.
const MARGIN: [f64; 3] = [3.0, 16.0, 64.0];
/// A contact gets more than the second of those if that is under so many of its widths. An edge bears too little to climb.
const HEAP_WIDTHS: f64 = 3.0;
/// How far a heap's foot is taken to lie from its top, for each metre of its height: more than in any preset.
const HEAP_SPREAD: f64 = 2.0;
/// How far a body may have moved off a column that it pressed in the last step: one cell as it shifts, and one as it turns.
const SHIFT_CELLS: i32 = 2;
/// The most cells from which soil is taken to have slumped into a pit that the body has pressed.
const SLUMP_CELLS: i32 = 8;
/// The most steps under itself from which a rim that spins takes soil.
const UNDERCUT: i32 = 3;
/// A gradient that no loose ground has.
const STEEPEST_LIE: f64 = 1.5;
/// The cells round an edge whose floor it cuts, beyond what it sweeps: those that a pad at the edge reads. The second
/// bounds the work for a tool that jumps.
const CUT_CELLS: [f64; 2] = [1.25, 32.0];
/// How far an edge advances to cut that floor in full, in metres. Cut at once, it would go from under a lugged wheel at
/// every tremor.
const CUT_RUN: f64 = 2.5e-3;

/// In cells or steps, which keeps the sums in range.
const FARTHEST_RIDE: f64 = 1e6;

/// Heights are in steps.
#[derive(Clone, Copy)]
pub struct ReferenceCell {
    /// Where contact begins.
    pub level: f64,
    /// How far the soil at `level` has already been pressed.
    pub firmness: f64,
    /// What it bears beyond Bekker's pressure, in pascals, since bodies have passed over it before.
    pub hardness: f32,
    /// The lowest that this body has pressed it.
    pub deepest: i32,
    /// The loose soil that lies on bank under `level`, and whether a pad has just borne on it.
    pub spoil: i32,
    pub is_borne: bool,
}

impl ReferenceCell {
    /// The steps of soil over it, where the terrain has that `height`.
    #[inline]
    fn heap(&self, height: i32) -> f64 {
        f64::from(height) - self.level
    }

    /// Takes so many steps off its top.
    #[inline]
    fn lower(&mut self, steps: f64) {
        let firmness = (self.firmness - steps).max(0.0);
        if self.hardness > 0.0 {
            let left = (firmness / self.firmness.max(1e-9)) as f32;
            self.hardness *= (left * left) * (left * left);
        }
        (self.level, self.firmness) = (self.level - steps, firmness);
    }
}

/// The remembered ground at a point, in metres.
#[derive(Clone, Copy)]
pub struct Footing {
    pub level: f64,
    pub slope: DVec2,
    pub firmness: f64,
    pub hardness: f64,
    pub spoil: f64,
}

#[derive(Default)]
pub struct ReferenceSurface {
    pub area: Area,
    pub columns: Vec<ReferenceCell>,
    /// For each column, the terrain at the last step. Every step reads all of it, and few of the columns.
    pub seen: Vec<i32>,
    /// The part of a cell, or of a step, by which the ground has moved and the columns have not.
    pub drift: DVec3,
    /// The most steps of soil that lie over where contact begins.
    heap: f64,
    /// No column's level is higher, and none outside `borne` is borne on.
    top: f64,
    borne: Area,
    spare: (Vec<ReferenceCell>, Vec<i32>),
}

/// Lays `items` out for the `new` area, through a `spare` list that has room for that.
fn shift<T: Copy>(items: &mut Vec<T>, spare: &mut Vec<T>, [old, new]: [Area; 2], fresh: impl Fn(IVec2) -> T) {
    let (kept, fresh) = (old.clip(new), &fresh);
    for y in (new.min.y..new.max.y).filter(|_| !new.is_empty()) {
        let between = |from: i32, to: i32| (from..to).map(move |x| fresh(IVec2::new(x, y)));
        if kept.contains(kept.min.with_y(y)) {
            spare.extend(between(new.min.x, kept.min.x));
            spare.extend_from_slice(&items[old.index(kept.min.with_y(y))..][..kept.size().x as usize]);
            spare.extend(between(kept.max.x, new.max.x));
        } else {
            spare.extend(between(new.min.x, new.max.x));
        }
    }
    std::mem::swap(items, spare);
    spare.clear();
}

fn capture(around: &Surroundings, cell: IVec2) -> ReferenceCell {
    let (terrain, seen) = (around.store, around.height(cell));
    let spoil = if terrain.is_bank() { around.loose_steps(cell) } else { 0 };
    let Some(spot) = terrain.spot(cell) else {
        return ReferenceCell {
            level: seen.into(),
            firmness: 0.0,
            hardness: 0.0,
            deepest: i32::MAX,
            spoil,
            is_borne: false,
        };
    };
    // A rut's floor lies somewhere in the step over its level. Taken for that level, it would sink a step in every pass.
    let (planes, rut) = (terrain.planes(spot), terrain.rut_floor(spot, seen));
    let (top, level) = rut.map_or((seen, seen.into()), |floor| (floor, f64::from(floor) + (1.0 - 1e-3)));
    let (firmness, hardness) = (planes.firmness(spot.index(), top), planes.hardness(spot.index(), top) as f32);
    ReferenceCell { level, firmness: firmness.into(), hardness, deepest: i32::MAX, spoil, is_borne: false }
}

impl ReferenceSurface {
    /// Each list has one for each cell of `area`.
    pub fn new(area: Area, columns: Vec<ReferenceCell>, seen: Vec<i32>) -> Self {
        let mut surface = Self { area, columns, seen, borne: area, ..Self::default() };
        surface.measure();
        surface
    }

    fn measure(&mut self) {
        let higher = |a: f64, b: f64| if b > a { b } else { a };
        // Four at a time, so that no comparison waits for the last.
        let (mut heaps, mut tops) = ([0.0; 4], [f64::MIN; 4]);
        for (columns, seen) in self.columns.chunks(4).zip(self.seen.chunks(4)) {
            for (((heap, top), column), &seen) in heaps.iter_mut().zip(&mut tops).zip(columns).zip(seen) {
                (*heap, *top) = (higher(*heap, column.heap(seen)), higher(*top, column.level));
            }
        }
        (self.heap, self.top) = (heaps.into_iter().fold(0.0, higher), tops.into_iter().fold(f64::MIN, higher));
    }

    pub fn clear(&mut self) {
        (self.area, self.heap, self.drift) = (Area::EMPTY, 0.0, DVec3::ZERO);
        self.columns.clear();
        self.seen.clear();
    }

    /// Goes along with ground that has made `travel`, in metres.
    pub fn ride(&mut self, travel: DVec3, frame: &Frame) {
        if self.area.is_empty() {
            return;
        }
        let travel = (travel / frame.unit).clamp(DVec3::splat(-FARTHEST_RIDE), DVec3::splat(FARTHEST_RIDE));
        let whole = (self.drift + travel).round();
        (self.drift, self.area.min) = (self.drift + travel - whole, self.area.min + whole.truncate().as_ivec2());
        self.area.max += whole.truncate().as_ivec2();
        for (column, seen) in self.columns.iter_mut().zip(&mut self.seen) {
            let risen = |level: i32| level.saturating_add(whole.z as i32);
            (column.level, *seen) = (column.level + travel.z, risen(*seen));
            column.deepest = if column.deepest == i32::MAX { i32::MAX } else { risen(column.deepest) };
        }
        self.borne = self.area;
        self.measure();
    }

    /// Moves to cover the cells `under_pads`, for a body that makes a `stride` of so many metres in a step, and bears on
    /// a contact of that `width`.
    ///
    /// Soil that has since been heaped on a remembered cell is the body's own spoil and bears nothing, but soil that
    /// something else has taken from under it is gone.
    pub fn follow(
        &mut self,
        under_pads: Area,
        stride: f64,
        width: impl Fn() -> f64,
        around: &Surroundings,
    ) -> Result<()> {
        let (terrain, unit): (&Terrain, _) = (around.store, around.frame.unit);
        let mut margin = MARGIN[0] + HEAP_SPREAD * self.heap * unit.z / unit.x;
        if margin > MARGIN[1] {
            margin = margin.min((HEAP_WIDTHS * width() / unit.x).clamp(MARGIN[1], MARGIN[2]));
        }
        let area = under_pads.grown(margin as i32).clip(terrain.grid());
        let mut must_measure = area != self.area;
        if must_measure {
            self.spare.0.try_reserve(area.count())?;
            self.spare.1.try_reserve(area.count())?;
            shift(&mut self.columns, &mut self.spare.0, [self.area, area], |cell| capture(around, cell));
            shift(&mut self.seen, &mut self.spare.1, [self.area, area], |cell| around.height(cell));
            self.area = area;
        }
        let slack = ((stride / unit.z) as i32).saturating_add(UNDERCUT);
        let is_own_doing = |cell: IVec2, height: i32| {
            let cells = [cell].into_iter().chain(Area::cell(cell).grown(SHIFT_CELLS).cells());
            let mut layers = cells.filter_map(|it| terrain.spot(it)).flat_map(|spot| terrain.stack(spot));
            layers.any(|(_, layer)| layer.owner == around.slot && layer.bottom <= height.saturating_add(slack))
        };
        let rise = (unit.x / (HEAP_SPREAD * unit.z)) as i32;
        around.rows(area, |start, run| {
            let first = area.index(start);
            let mut done = if *run == self.seen[first..][..run.len()] { run.len() } else { 0 };
            while let Some(skipped) = run[done..].iter().zip(&self.seen[first + done..]).position(|(a, b)| a != b) {
                let at = done + skipped;
                let (cell, height, seen) = (start + IVec2::X * at as i32, run[at], self.seen[first + at]);
                let is_taken = f64::from(height) < f64::from(seen).min(self.columns[first + at].level)
                    && !self.has_slumped(cell, height + UNDERCUT, rise)
                    && !is_own_doing(cell, height);
                let column = &mut self.columns[first + at];
                let was_tallest = column.heap(seen) >= self.heap;
                if is_taken {
                    *column = ReferenceCell { deepest: column.deepest, ..capture(around, cell) };
                }
                (self.seen[first + at], done) = (height, at + 1);
                must_measure |= is_taken || (was_tallest && column.heap(height) < self.heap);
                self.heap = self.heap.max(column.heap(height));
            }
        });
        if must_measure {
            self.measure();
        }
        Ok(())
    }

    /// Whether a cell's `height` is on the side of a pit that the body has pressed, which climbs by `rise` in each cell.
    /// How much of such a side there is depends on the grid, so it must not count as ground lost.
    fn has_slumped(&self, cell: IVec2, height: i32, rise: i32) -> bool {
        (1..=SLUMP_CELLS).any(|distance| {
            let floor = height.saturating_sub(rise.saturating_mul(distance - 1));
            let others = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| cell + way * distance);
            others.into_iter().any(|it| self.area.contains(it) && self.columns[self.area.index(it)].deepest <= floor)
        })
    }

    /// The indices of the four columns round `corner`, if all are remembered.
    #[inline(always)]
    fn round(&self, corner: IVec2) -> Option<[usize; 4]> {
        (self.area.contains(corner) && self.area.contains(corner + 1)).then(|| {
            let (first, width) = (self.area.index(corner), (self.area.max.x - self.area.min.x) as usize);
            [first, first + 1, first + width, first + width + 1]
        })
    }

    /// The plane through its corners, which is the lie of the land round the body: its normal, and its level in the middle.
    pub fn lie(&self, frame: &Frame) -> (DVec3, f64) {
        let size = self.area.size();
        if size.min_element() < 2 {
            return (DVec3::Z, f64::MIN);
        }
        let levels = CORNERS.map(|corner| self.columns[self.area.index(self.area.min + corner * (size - 1))].level);
        let (level, rise) = Bilinear(levels).at(DVec2::splat(0.5));
        let rise = rise / (size - 1).as_dvec2() * (frame.unit.z / frame.unit.x);
        // A corner with no data, or over a cliff, tells nothing.
        (if rise.length() < STEEPEST_LIE { (-rise).extend(1.0).normalize() } else { DVec3::Z }, level * frame.unit.z)
    }

    /// The ground over a local point, if the point is in it.
    #[inline(always)]
    pub fn footing(&self, point: DVec3, frame: &Frame) -> Option<Footing> {
        if point.z > (self.top + 1.0) * frame.unit.z {
            return None;
        }
        let (corner, share) = locate(point.truncate(), frame);
        let [a, b, c, d] = self.round(corner)?;
        let (a, b, c, d) = (&self.columns[a], &self.columns[b], &self.columns[c], &self.columns[d]);
        let levels = Bilinear([a.level, b.level, c.level, d.level]);
        let level = levels.value(share) * frame.unit.z;
        (level > point.z).then(|| Footing {
            level,
            slope: levels.at(share).1 * (frame.unit.z / frame.unit.x),
            firmness: Bilinear([a.firmness, b.firmness, c.firmness, d.firmness]).value(share) * frame.unit.z,
            hardness: Bilinear([a.hardness.into(), b.hardness.into(), c.hardness.into(), d.hardness.into()])
                .value(share),
            spoil: f64::from(a.spoil.min(d.spoil)) * frame.unit.z,
        })
    }

    /// Notes that the edge of a `face` has cut the soil away as it made `travel`, so that what follows it there has not
    /// sunk. The floor has the slope of that travel, which makes it the same on any grid.
    pub fn cut(&mut self, face: &Face, width: f64, travel: DVec3, frame: &Frame) {
        let advance = travel.truncate().length();
        let slope = travel.truncate() * ((travel.z / advance).clamp(-1.0, 1.0) / advance);
        let (tip, slope) = (face.tip / frame.unit, slope * (frame.unit.x / frame.unit.z));
        let reach = (CUT_CELLS[0] + advance.max(width / 2.0) / frame.unit.x).min(CUT_CELLS[1]);
        let (share, depth) = (advance / CUT_RUN, face.depth / frame.unit.z);
        let corner = |side: f64| IVec2::new(floor(tip.x + side), floor(tip.y + side));
        let square = Area { min: corner(1.0 - reach), max: corner(1.0 + reach) }.clip(self.area);
        for y in (square.min.y..square.max.y).filter(|_| !square.is_empty()) {
            let first = square.min.with_y(y);
            let mut level = tip.z + slope.dot(first.as_dvec2() - tip.truncate());
            let row = self.area.index(first)..self.area.index(first) + square.size().x as usize;
            for (column, &seen) in self.columns[row.clone()].iter_mut().zip(&self.seen[row]) {
                if level < column.level {
                    let floor = level.max(column.level - share * depth.max(column.level - level));
                    column.lower(column.level - floor);
                    self.heap = self.heap.max(f64::from(seen) - floor);
                }
                level += slope.x;
            }
        }
    }

    /// Takes so many `metres` off the cells that pads have borne on since the last call.
    pub fn dig(&mut self, metres: f64, frame: &Frame) {
        let steps = metres.min(frame.unit.x) / frame.unit.z;
        let borne = std::mem::take(&mut self.borne).clip(self.area);
        for y in (borne.min.y..borne.max.y).filter(|_| !borne.is_empty()) {
            let first = self.area.index(borne.min.with_y(y));
            let row = &mut self.columns[first..][..borne.size().x as usize];
            for (column, &seen) in row.iter_mut().zip(&self.seen[first..]).filter(|it| it.0.is_borne) {
                column.lower(steps);
                (column.is_borne, self.heap) = (false, self.heap.max(column.heap(seen)));
            }
        }
    }

    /// Lists the cells that a point presses deeper than the body has pressed them before. Ground that has yielded to a
    /// `stress` packs, and bears more than that the next time, so each pass sinks less than the last.
    #[inline(always)]
    pub fn press(&mut self, point: DVec3, stress: f64, frame: &Frame, pressed: &mut Vec<Press>) -> Result<()> {
        let (corner, to) = (locate(point.truncate(), frame).0, floor(point.z / frame.unit.z).clamp(LOWEST, HIGHEST));
        let Some(indices) = self.round(corner) else { return Ok(()) };
        self.borne = self.borne.union(Area { min: corner, max: corner + 2 });
        for (index, step) in indices.into_iter().zip(CORNERS) {
            let column = &mut self.columns[index];
            column.is_borne = true;
            if to < column.deepest && f64::from(to) < column.level {
                let by = ((column.level + column.firmness - f64::from(to)) as i32).clamp(0, HIGHEST);
                let hardness = f64::from(column.hardness) + Tread::effort(stress) * stress;
                if stress > 0.0 || column.hardness == 0.0 {
                    memory::push(pressed, Press { cell: corner + step, to, by, hardness })?;
                }
                column.deepest = to;
            }
        }
        Ok(())
    }
}
