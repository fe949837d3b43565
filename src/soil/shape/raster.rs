//! Turns a body into spans. A cell gets the whole range of heights that a triangle or a capsule has over its square, so thin walls
//! have no holes, and a body that is up to half a cell from its true place still covers every sample that it should.

use glam::{DAffine3, DQuat, DVec2, DVec3, IVec2, Vec3Swizzles};

use super::{
    capsule::Capsule,
    mesh::Mesh,
    stamp::{MARGIN, Span, Stamp},
};
use crate::{
    Result,
    memory::{self, refill},
    soil::base::{
        NONE,
        area::Area,
        bilinear::CORNERS,
        direction::DIRECTIONS,
        frame::{Bounds, Frame, floor},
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
    points: Vec<DVec3>,
    vertices: Vec<Vertex>,
    /// Those of the parts that have them, in cells along every axis.
    capsules: Vec<Capsule>,
    first: Vec<u32>,
    runs: Vec<Run>,
    /// The heights of the triangle being drawn for each cell of a row, and of the capsule for each cell of its box.
    row: Vec<(f64, f64)>,
    ranges: Vec<(f64, f64)>,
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

#[inline(always)]
fn sort<T>(a: &mut T, b: &mut T, c: &mut T, key: impl Fn(&T) -> f64) {
    let order = |low: &mut T, high: &mut T| {
        if key(low) > key(high) {
            std::mem::swap(low, high);
        }
    };
    order(a, b);
    order(b, c);
    order(a, b);
}

/// A corner of triangles, where the cell at x covers x to x + 1.
#[derive(Clone, Copy)]
struct Vertex {
    point: DVec3,
    cell: IVec2,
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
        self.capsules.clear();
        let (to_cells, rise) = (frame.unit.x.recip(), frame.unit.x / frame.unit.z);
        for Part { mesh, offset, .. } in parts.clone() {
            if !mesh.capsules.is_empty() {
                let place = |end| rotation * offset.map_or(end, |offset| offset.transform_point3(end)) * to_cells;
                self.capsules.try_reserve(mesh.capsules.len())?;
                self.capsules.extend(
                    mesh.capsules.iter().map(|it| Capsule { radius: it.radius * to_cells, ..it.mapped(place) }),
                );
                continue;
            }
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
        let bounds = Bounds { min: ranges.map(|range| range.0).into(), max: ranges.map(|range| range.1).into() };
        let boxes = self.capsules.iter().map(|it| it.bounds().scaled(DVec3::new(1.0, 1.0, rise)));
        let Bounds { min, max } = boxes.fold(bounds, Bounds::union);

        let centred = DVec2::splat(0.5 + SLACK);
        let whole_cells = (min.truncate() + phase + centred - SLACK / 2.0).floor() - f64::from(MARGIN);
        stamp.origin = (phase - whole_cells).extend(-min.z);
        let shift = stamp.origin + centred.extend(SLACK);
        self.vertices.clear();
        self.vertices.try_reserve(self.points.len())?;
        let points = self.points.iter().map(|&point| point + shift);
        self.vertices.extend(points.map(|point| Vertex { point, cell: point.truncate().as_ivec2() }));
        stamp.size = (max + shift + SLACK).truncate().as_ivec2() + (1 + MARGIN);
        stamp.size.x |= 1;

        (self.width, self.crack) = (stamp.size.x as usize, (frame.cell_in_steps() / 2).max(1));
        refill(&mut self.first, NONE, stamp.area().count())?;
        refill(&mut self.row, NOTHING, stamp.size.max_element() as usize)?;
        self.runs.clear();
        let (mut first_point, mut capsules) = (0, 0..0);
        for Part { mesh, slot, .. } in parts.clone() {
            (self.body, capsules) = (slot as u16, capsules.end..capsules.end + mesh.capsules.len());
            for index in capsules.clone() {
                self.capsule(self.capsules[index].mapped(|end| end + shift.with_z(0.0)), rise, shift.z)?;
            }
            if !capsules.is_empty() {
                continue;
            }
            for &[a, b, c] in &mesh.triangles {
                let vertices = &self.vertices[first_point..];
                self.triangle([vertices[a as usize], vertices[b as usize], vertices[c as usize]])?;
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

    /// Draws a capsule whose heights are `rise` times its own, plus `shift`. It is convex, so over a cell it is highest and
    /// lowest at a corner, at the crest of a section along a side, or at a pole.
    fn capsule(&mut self, capsule: Capsule, rise: f64, shift: f64) -> Result<()> {
        let Bounds { min, max } = capsule.bounds();
        let area = Area::pair(min.truncate().as_ivec2(), max.truncate().as_ivec2());
        let ranges = &mut self.ranges;
        refill(ranges, NOTHING, area.count())?;
        let mut note = |cell: IVec2, z: f64| widen(&mut ranges[area.index(cell.clamp(area.min, area.max - 1))], z);
        for sign in [-1.0, 1.0] {
            capsule.ends.into_iter().for_each(|end| note(end.truncate().as_ivec2(), end.z + sign * capsule.radius));
            let upright = capsule.mapped(|end| DVec3::new(end.z * sign, end.x, end.y));
            for y in area.min.y + 1..area.max.y {
                if let Some(crest) = capsule.farthest(y.into(), DVec2::Y * sign) {
                    [y - 1, y].into_iter().for_each(|y| note(IVec2::new(crest.x as i32, y), crest.y));
                }
                for corner in (area.min.x + 1..area.max.x).map(|x| IVec2::new(x, y)) {
                    if let Some(z) = upright.front(corner.as_dvec2()) {
                        CORNERS.into_iter().for_each(|step| note(corner - step, z * sign));
                    }
                }
            }
            for x in area.min.x + 1..area.max.x {
                if let Some(crest) = capsule.mapped(DVec3::yxz).farthest(x.into(), DVec2::Y * sign) {
                    [x - 1, x].into_iter().for_each(|x| note(IVec2::new(x, crest.x as i32), crest.y));
                }
            }
        }
        for (index, cell) in area.cells().enumerate() {
            let (low, high) = self.ranges[index];
            if low <= high {
                self.insert(cell.y as usize * self.width + cell.x as usize, (low * rise + shift, high * rise + shift))?;
            }
        }
        Ok(())
    }

    /// A triangle is flat, so over a cell it is highest and lowest at a corner of its own, where an edge crosses a side
    /// of the cell, or at a corner of the cell.
    #[inline(always)]
    fn triangle(&mut self, corners @ [a, b, c]: [Vertex; 3]) -> Result<()> {
        let (min, max) = (a.cell.min(b.cell).min(c.cell), a.cell.max(b.cell).max(c.cell));
        if min == max {
            let mut whole = (a.point.z, a.point.z);
            widen(&mut whole, b.point.z);
            widen(&mut whole, c.point.z);
            return self.insert(min.y as usize * self.width + min.x as usize, whole);
        } else if min.x != max.x && min.y != max.y {
            // Each strip costs far more than each cell of one, so the strips run the long way.
            let is_wide = max.x - min.x >= max.y - min.y;
            let strides = if is_wide { [1, self.width] } else { [self.width, 1] };
            return self.rows(corners.map(|it| if is_wide { it.point } else { it.point.yxz() }), strides);
        }
        // Most others lie along one row or column, and have no corner of a cell.
        let (axis, stride) = if min.y == max.y { (0, 1) } else { (1, self.width) };
        let [mut a, mut b, mut c] = corners.map(|it| (it.point[axis], it.point.z, it.cell[axis]));
        sort(&mut a, &mut b, &mut c, |it| it.0);
        let (mut column, mut range) = (min.y as usize * self.width + min.x as usize, (a.1, a.1));
        let slope = |from: (f64, f64, i32), to: (f64, f64, i32)| (to.1 - from.1) / (to.0 - from.0);
        let (long, short) = (slope(a, c), [slope(a, b), slope(b, c)]);
        for cell in a.2..c.2 {
            let (line, is_past) = (f64::from(cell + 1), cell >= b.2);
            let on_short = if is_past { b.1 + short[1] * (line - b.0) } else { a.1 + short[0] * (line - a.0) };
            let mut next = (on_short, on_short);
            widen(&mut next, a.1 + long * (line - a.0));
            [next.0, next.1, if cell == b.2 { b.1 } else { on_short }].into_iter().for_each(|z| widen(&mut range, z));
            self.insert(column, range)?;
            (column, range) = (column + stride, next);
        }
        widen(&mut range, c.1);
        widen(&mut range, if b.2 == c.2 { b.1 } else { c.1 });
        self.insert(column, range)
    }

    /// Draws a triangle a row at a time. `strides` lead from a column to the next along its x and its y.
    #[inline(always)]
    fn rows(&mut self, [mut a, mut b, mut c]: [DVec3; 3], strides: [usize; 2]) -> Result<()> {
        sort(&mut a, &mut b, &mut c, |it| it.y);
        let (first, middle, last) = (a.y as i32, b.y as i32, c.y as i32);
        let slope = |from: DVec3, to: DVec3| (to - from).xz() / (to.y - from.y);
        let slopes = [slope(a, c), slope(a, b), slope(b, c)];
        // Each row's part is a polygon: up the long edge on one side, and up the two short ones on the other.
        let (mut long, mut short) = (a.xz(), a.xz());
        let (left, right) = (a.x.min(b.x).min(c.x), a.x.max(b.x).max(c.x));
        for y in first..=last {
            let cut = |from: DVec3, slope: DVec2| {
                let point = from.xz() + slope * (f64::from(y + 1) - from.y);
                point.with_x(point.x.clamp(left, right))
            };
            let (next_long, next_short) = match y {
                _ if y == last => (c.xz(), c.xz()),
                _ if y >= middle => (cut(a, slopes[0]), cut(b, slopes[2])),
                _ => (cut(a, slopes[0]), cut(a, slopes[1])),
            };
            let corners = [long, short, if y == middle { b.xz() } else { short }, next_short, next_long];
            self.polygon(y as usize * strides[1], strides[0], corners)?;
            (long, short) = (next_long, next_short);
        }
        Ok(())
    }

    /// Draws a convex polygon that lies within one row, by the x and the z of its corners.
    #[inline(always)]
    fn polygon(&mut self, first: usize, stride: usize, corners: [DVec2; 5]) -> Result<()> {
        let cells = corners.map(|corner| corner.x as i32 as usize);
        let (left, right) = cells.iter().fold((usize::MAX, 0), |(left, right), &x| (left.min(x), right.max(x)));
        if left == right {
            let mut range = NOTHING;
            corners.iter().for_each(|corner| widen(&mut range, corner.y));
            return self.insert(first + left * stride, range);
        }
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0)] {
            widen(&mut self.row[cells[from]], corners[from].y);
            if cells[from] != cells[to] {
                let (start, along) = (corners[from], corners[to] - corners[from]);
                let slope = along.y / along.x;
                for x in cells[from].min(cells[to])..cells[from].max(cells[to]) {
                    let z = start.y + slope * (f64::from(x as i32 + 1) - start.x);
                    widen(&mut self.row[x], z);
                    widen(&mut self.row[x + 1], z);
                }
            }
        }
        for x in left..=right {
            let range = std::mem::replace(&mut self.row[x], NOTHING);
            self.insert(first + x * stride, range)?;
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
