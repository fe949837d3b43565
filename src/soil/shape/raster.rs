//! Turns a body into spans. A cell gets the whole range of heights that a face or a capsule has over its square, so thin walls
//! have no holes, and a body that is up to half a cell from its true place still covers every sample that it should.

use glam::{DAffine3, DQuat, DVec2, DVec3, IVec2, Vec2Swizzles, Vec3Swizzles};

use super::{
    PreparedShape,
    capsule::Capsule,
    columns::{Columns, SLACK, in_steps},
    scan::Scan,
    stamp::{MARGIN, Stamp},
};
use crate::{
    Result,
    memory::refill,
    soil::base::{
        area::Area,
        bilinear::CORNERS,
        frame::{Bounds, Frame, floor},
        simd::InstructionSet,
    },
};

/// One body of those that are drawn on a stamp.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub shape: &'a PreparedShape,
    pub slot: u32,
    /// From its frame to that of the body that the stamp belongs to, unless it is that body.
    pub offset: Option<DAffine3>,
    /// Whether its spans get room for soil.
    pub has_room: bool,
}

/// Memory that rasterising reuses.
#[derive(Default)]
pub struct Raster {
    points: Vec<DVec3>,
    vertices: Vec<Vertex>,
    /// Those of the parts that have them, in cells along every axis.
    capsules: Vec<Capsule>,
    /// The heights of the capsule being drawn, for each cell of its box.
    ranges: Vec<(f64, f64)>,
    columns: Columns,
    width: usize,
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

/// A corner of faces, where the cell at x covers x to x + 1.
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
        (frame, instructions): (&Frame, InstructionSet),
        stamp: &mut Stamp,
    ) -> Result<()> {
        (stamp.rotation, stamp.origin) = (rotation, DVec3::ZERO);
        let matrix = stamp.body_to_stamp(frame).matrix3;
        self.points.clear();
        self.capsules.clear();
        let (to_cells, rise) = (frame.unit.x.recip(), frame.unit.x / frame.unit.z);
        for Part { shape, offset, .. } in parts.clone() {
            let mesh = shape.mesh();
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

        self.width = stamp.size.x as usize;
        self.columns.start(stamp.area().count(), (frame.cell_in_steps() / 2).max(1))?;
        let (mut first_point, mut capsules) = (0, 0..0);
        for Part { shape, slot, .. } in parts.clone() {
            let mesh = shape.mesh();
            (self.columns.body, capsules) = (slot as u16, capsules.end..capsules.end + mesh.capsules.len());
            for index in capsules.clone() {
                self.capsule(self.capsules[index].mapped(|end| end + shift.with_z(0.0)), rise, shift.z)?;
            }
            if !capsules.is_empty() {
                continue;
            }
            let (vertices, faces, columns) = (&self.vertices[first_point..], shape.faces()?, &mut self.columns);
            #[rustfmt::skip]
            instructions.run(#[inline(always)] || {
                for &[a, b, c, d] in faces {
                    let at = |corner: u32| vertices[corner as usize];
                    face(columns, self.width, [at(a), at(b), at(c), at(d)], c == d)?;
                }
                Result::<()>::Ok(())
            })?;
            first_point += mesh.vertices.len();
        }
        self.columns.finish(stamp)?;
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
                let steps = in_steps((low * rise + shift, high * rise + shift));
                self.columns.insert(cell.y as usize * self.width + cell.x as usize, steps)?;
            }
        }
        Ok(())
    }
}

/// A face is flat, so over a cell it is highest and lowest at a corner of its own, where an edge crosses a side of the
/// cell, or at a corner of the cell.
#[inline(always)]
fn face(columns: &mut Columns, width: usize, [a, b, c, d]: [Vertex; 4], is_triangle: bool) -> Result<()> {
    let (min, max) = (a.cell.min(b.cell).min(c.cell.min(d.cell)), a.cell.max(b.cell).max(c.cell.max(d.cell)));
    let (size, first) = (max - min, min.y as usize * width + min.x as usize);
    if min == max {
        let mut range = (a.point.z, a.point.z);
        [b, c, d].into_iter().for_each(|it| widen(&mut range, it.point.z));
        return columns.insert(first, in_steps(range));
    }
    // Each row costs far more than each cell of one, so the rows run the long way.
    let is_wide = size.x >= size.y;
    let strides = if is_wide { [1, width] } else { [width, 1] };
    let turned = |it: Vertex| if is_wide { it } else { Vertex { point: it.point.yxz(), cell: it.cell.yx() } };
    let [a, b, c, d] = [turned(a), turned(b), turned(c), turned(d)];
    if is_triangle && size.min_element() == 0 {
        return sliver(columns, first, strides[0], [a, b, c]);
    }
    let [min, max] = if is_wide { [min, max] } else { [min.yx(), max.yx()] };
    #[rustfmt::skip]
    let drawn = Scan::new([a.point, b.point, c.point, d.point]).draw([min, max], #[inline(always)] |cell, steps| {
        columns.insert(cell.x as usize * strides[0] + cell.y as usize * strides[1], steps)
    });
    drawn
}

/// Draws a triangle that lies within one row, from its first `column` on. Most of a fine mesh's do.
#[inline(always)]
fn sliver(columns: &mut Columns, mut column: usize, stride: usize, [a, b, c]: [Vertex; 3]) -> Result<()> {
    let flat = |it: Vertex| (it.point.x, it.point.z, it.cell.x);
    let [mut a, mut b, mut c] = [flat(a), flat(b), flat(c)];
    sort(&mut a, &mut b, &mut c, |it| it.0);
    let mut range = (a.1, a.1);
    let slope = |from: (f64, f64, i32), to: (f64, f64, i32)| (to.1 - from.1) / (to.0 - from.0);
    let (long, short) = (slope(a, c), [slope(a, b), slope(b, c)]);
    for cell in a.2..c.2 {
        let (line, is_past) = (f64::from(cell + 1), cell >= b.2);
        let on_short = if is_past { b.1 + short[1] * (line - b.0) } else { a.1 + short[0] * (line - a.0) };
        let mut next = (on_short, on_short);
        widen(&mut next, a.1 + long * (line - a.0));
        [next.0, next.1, if cell == b.2 { b.1 } else { on_short }].into_iter().for_each(|z| widen(&mut range, z));
        columns.insert(column, in_steps(range))?;
        (column, range) = (column + stride, next);
    }
    widen(&mut range, c.1);
    widen(&mut range, if b.2 == c.2 { b.1 } else { c.1 });
    columns.insert(column, in_steps(range))
}

/// The whole steps by which a stamp is raised when its height 0 is at `height` on the field.
pub fn whole_steps(height: f64) -> i32 {
    floor(height + 1e3 * SLACK)
}
