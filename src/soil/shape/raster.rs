//! Turns triangles into spans. A cell gets the whole range of heights that a triangle has over its square, so thin walls
//! have no holes, and a body that is up to half a cell from its true place still covers every sample that it should.

use glam::{DAffine3, DQuat, DVec2, DVec3, IVec2};

use super::{
    mesh::Mesh,
    stamp::{MARGIN, Span, Stamp},
};
use crate::{
    Result,
    memory::{self, refill},
    soil::base::{
        NONE,
        direction::DIRECTIONS,
        frame::{Frame, floor},
        rule::HIGHEST,
    },
};

/// In cells or height steps. It absorbs rounding, so that a face on the line between two cells or steps always falls to the same side.
const SLACK: f64 = 1e-6;

/// One body of those that are drawn on a stamp.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub mesh: &'a Mesh,
    pub slot: u32,
    /// From its frame to that of the body that the stamp belongs to, unless it is that body.
    pub offset: Option<DAffine3>,
    /// Whether its spans get room for soil.
    pub has_room: bool,
}

/// A range of heights in a column's list.
#[derive(Clone, Copy)]
struct Run {
    bottom: i32,
    top: i32,
    next: u32,
    /// The slot of the body that `top` belongs to.
    body: u16,
    /// Whether the gap over it connects to the outside.
    is_open: bool,
}

impl Run {
    #[inline(always)]
    fn raise(&mut self, top: i32, body: u16) {
        (self.top, self.body) = if top > self.top { (top, body) } else { (self.top, self.body) };
    }
}

/// Memory that rasterising reuses.
#[derive(Default)]
pub struct Raster {
    /// The vertices, where the cell at x covers x to x + 1.
    points: Vec<DVec3>,
    first: Vec<u32>,
    runs: Vec<Run>,
    /// For each cell of a row, the heights of the triangle being drawn.
    row: Vec<(f64, f64)>,
    stack: Vec<(IVec2, u32)>,
    width: usize,
    /// Gaps thinner than this are cracks, which soil does not enter.
    crack: i32,
    /// The slot of the body being drawn.
    body: u16,
}

const NOTHING: (f64, f64) = (f64::MAX, f64::MIN);

/// `f64::min` and `max` spend instructions on NaN, which cannot come here.
#[inline(always)]
fn widen(range: &mut (f64, f64), value: f64) {
    *range = (if value < range.0 { value } else { range.0 }, if value > range.1 { value } else { range.1 });
}

impl Raster {
    /// Draws `parts`, turned by `rotation`, into `stamp`, with no load. The body's origin gets the fractions of a cell
    /// that `phase` has, and the body's lowest point is at height 0.
    pub fn draw<'a>(
        &mut self,
        parts: impl Iterator<Item = Part<'a>> + Clone,
        rotation: DQuat,
        phase: DVec2,
        frame: &Frame,
        stamp: &mut Stamp,
    ) -> Result<()> {
        (stamp.rotation, stamp.origin) = (rotation, DVec3::ZERO);
        let matrix = stamp.body_to_stamp(frame).matrix3;
        self.points.clear();
        for Part { mesh, offset, .. } in parts.clone() {
            self.points.try_reserve(mesh.vertices.len())?;
            match offset {
                None => self.points.extend(mesh.vertices.iter().map(|&vertex| matrix * vertex)),
                Some(offset) => {
                    self.points.extend(mesh.vertices.iter().map(|&it| matrix * offset.transform_point3(it)))
                }
            }
        }
        let mut ranges = [NOTHING; 3];
        self.points.iter().for_each(|point| (0..3).for_each(|axis| widen(&mut ranges[axis], point[axis])));
        let (min, max) = (DVec3::from(ranges.map(|range| range.0)), DVec3::from(ranges.map(|range| range.1)));

        let centred = DVec2::splat(0.5 + SLACK);
        let whole_cells = (min.truncate() + phase + centred - SLACK / 2.0).floor() - f64::from(MARGIN);
        stamp.origin = (phase - whole_cells).extend(-min.z);
        let shift = stamp.origin + centred.extend(SLACK);
        self.points.iter_mut().for_each(|point| *point += shift);
        stamp.size = (max + shift + SLACK).truncate().as_ivec2() + (1 + MARGIN);
        stamp.size.x |= 1;

        (self.width, self.crack) = (stamp.size.x as usize, (frame.cell_in_steps() / 2).max(1));
        refill(&mut self.first, NONE, stamp.area().count())?;
        refill(&mut self.row, NOTHING, self.width)?;
        self.runs.clear();
        let mut first_point = 0;
        for Part { mesh, slot, .. } in parts.clone() {
            self.body = slot as u16;
            for triangle in &mesh.triangles {
                self.triangle(triangle.map(|corner| self.points[first_point + corner as usize]))?;
            }
            first_point += mesh.vertices.len();
        }
        self.open_gaps(stamp)?;
        self.collect(stamp)?;
        for Part { slot, .. } in parts.filter(|part| !part.has_room) {
            stamp.spans.iter_mut().filter(|span| u32::from(span.body) == slot).for_each(|span| span.ceiling = span.top);
        }
        Ok(())
    }

    #[inline(always)]
    fn triangle(&mut self, [mut a, mut b, mut c]: [DVec3; 3]) -> Result<()> {
        // Most triangles of a small round body lie within one cell.
        let cell = a.truncate().as_ivec2();
        if cell == b.truncate().as_ivec2() && cell == c.truncate().as_ivec2() {
            let mut range = (a.z, a.z);
            widen(&mut range, b.z);
            widen(&mut range, c.z);
            return self.insert(cell.y as usize * self.width + cell.x as usize, range);
        }
        if a.y > b.y {
            (a, b) = (b, a);
        }
        if b.y > c.y {
            (b, c) = (c, b);
        }
        if a.y > b.y {
            (a, b) = (b, a);
        }
        let (first, last) = (a.y as i32, c.y as i32);
        // Each row's part is a polygon: up the long edge on one side, and up the two short ones on the other.
        let (mut long, mut short) = (a, a);
        for y in first..=last {
            let line = f64::from(y + 1);
            let cut = |from: DVec3, to: DVec3| from + (to - from) * ((line - from.y) / (to.y - from.y));
            let (next_long, next_short) =
                if y == last { (c, c) } else { (cut(a, c), if b.y < line { cut(b, c) } else { cut(a, b) }) };
            let bend = if b.y as i32 == y { b } else { short };
            self.polygon(y as usize, [long, short, bend, next_short, next_long])?;
            (long, short) = (next_long, next_short);
        }
        Ok(())
    }

    /// Draws a convex polygon that lies within one row.
    #[inline(always)]
    fn polygon(&mut self, y: usize, corners: [DVec3; 5]) -> Result<()> {
        let cells = corners.map(|corner| corner.x as i32 as usize);
        let (left, right) = cells.iter().fold((usize::MAX, 0), |(left, right), &x| (left.min(x), right.max(x)));
        if left == right {
            let mut range = NOTHING;
            corners.iter().for_each(|corner| widen(&mut range, corner.z));
            return self.insert(y * self.width + left, range);
        }
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)] {
            widen(&mut self.row[cells[from]], corners[from].z);
            if cells[from] != cells[to] {
                let (start, along) = (corners[from], corners[to] - corners[from]);
                for x in cells[from].min(cells[to])..cells[from].max(cells[to]) {
                    let z = start.z + along.z * ((f64::from(x as i32 + 1) - start.x) / along.x);
                    widen(&mut self.row[x], z);
                    widen(&mut self.row[x + 1], z);
                }
            }
        }
        for x in left..=right {
            let range = std::mem::replace(&mut self.row[x], NOTHING);
            self.insert(y * self.width + x, range)?;
        }
        Ok(())
    }

    /// Adds a range of heights to a column, joined with those that it nearly touches.
    #[inline(always)]
    fn insert(&mut self, column: usize, (low, high): (f64, f64)) -> Result<()> {
        let bottom = low as i32;
        let top = ((high + (1.0 - 2.0 * SLACK)) as i32).max(bottom + 1);
        let (mut below, mut id) = (NONE, self.first[column]);
        while let Some(run) = self.runs.get(id as usize).filter(|run| run.top + self.crack <= bottom) {
            (below, id) = (id, run.next);
        }
        if let Some(mut run) = self.runs.get(id as usize).copied().filter(|run| run.bottom < top + self.crack) {
            run.bottom = run.bottom.min(bottom);
            run.raise(top, self.body);
            while let Some(above) = self.runs.get(run.next as usize).filter(|above| above.bottom < run.top + self.crack)
            {
                run.raise(above.top, above.body);
                run.next = above.next;
            }
            self.runs[id as usize] = run;
            return Ok(());
        }
        let new = self.runs.len() as u32;
        memory::push(&mut self.runs, Run { bottom, top, next: id, body: self.body, is_open: false })?;
        *self.runs.get_mut(below as usize).map_or(&mut self.first[column], |run| &mut run.next) = new;
        Ok(())
    }

    fn ceiling(&self, run: u32) -> i32 {
        self.runs.get(run as usize).map_or(HIGHEST, |run| run.bottom)
    }

    /// Floods the gaps between runs from the outside. Those that stay dry are hollows, however leaky their skins are.
    fn open_gaps(&mut self, stamp: &Stamp) -> Result<()> {
        self.stack.clear();
        self.stack.try_reserve(self.runs.len())?;
        let area = stamp.area();
        for cell in area.grown(-MARGIN).cells() {
            let mut id = self.first[area.index(cell)];
            while let Some(&Run { top, next, .. }) = self.runs.get(id as usize).filter(|run| run.next != NONE) {
                let ceiling = self.ceiling(next);
                let sees_outside = DIRECTIONS[..4].iter().any(|way| {
                    let mut run = self.first[area.index(cell + way.offset)];
                    let is_under = self.ceiling(run) - top >= self.crack;
                    while let Some(lower) = self.runs.get(run as usize).filter(|run| run.next != NONE) {
                        run = lower.next;
                    }
                    is_under || ceiling - self.runs[run as usize].top >= self.crack
                });
                if sees_outside {
                    self.runs[id as usize].is_open = true;
                    self.stack.push((cell, id));
                }
                id = next;
            }
        }
        while let Some((cell, id)) = self.stack.pop() {
            let (floor, ceiling) = (self.runs[id as usize].top, self.ceiling(self.runs[id as usize].next));
            for beside in DIRECTIONS[..4].iter().map(|way| cell + way.offset) {
                let mut id = self.first[area.index(beside)];
                while let Some(&Run { top, next, is_open, .. }) = self.runs.get(id as usize) {
                    if next != NONE && !is_open && ceiling.min(self.ceiling(next)) - floor.max(top) >= self.crack {
                        self.runs[id as usize].is_open = true;
                        self.stack.push((beside, id));
                    }
                    id = next;
                }
            }
        }
        Ok(())
    }

    /// Writes the runs into the stamp, with the hollows filled.
    fn collect(&self, stamp: &mut Stamp) -> Result<()> {
        stamp.starts.clear();
        stamp.spans.clear();
        stamp.starts.try_reserve(self.first.len() + 1)?;
        stamp.spans.try_reserve(self.runs.len())?;
        stamp.height = 0;
        for (y, row) in (0..).zip(self.first.chunks(self.width)) {
            for (x, &first) in (0..).zip(row) {
                stamp.starts.push(stamp.spans.len() as u32);
                let (mut id, mut bottom) = (first, self.ceiling(first));
                while let Some(&Run { top, next, is_open, body, .. }) = self.runs.get(id as usize) {
                    if is_open || next == NONE {
                        let (cell, ceiling) = (IVec2::new(x, y), self.ceiling(next));
                        stamp.spans.push(Span {
                            cell,
                            bottom,
                            top,
                            ceiling,
                            soil: 0,
                            fraction: Span::MIDWAY,
                            blend: Default::default(),
                            body,
                        });
                        (stamp.height, bottom) = (stamp.height.max(top), ceiling);
                    }
                    id = next;
                }
            }
        }
        stamp.starts.push(stamp.spans.len() as u32);
        Ok(())
    }
}

/// The whole steps by which a stamp is raised when its height 0 is at `height` on the field.
pub fn whole_steps(height: f64) -> i32 {
    floor(height + 1e3 * SLACK)
}
