//! A body as layers on a small level grid of its own, with a place on each for soil. Moving the body, or turning it about
//! the vertical, moves the grid, so a load rides without being touched.

use std::ops::Range;

use glam::{DAffine3, DMat3, DQuat, DVec3, IVec2, IVec3};

use crate::{
    Result, memory,
    soil::base::{
        area::Area,
        blend::Blend,
        frame::{Bounds, Frame, Rigid},
        rule::{HIGHEST, Source, Surface},
    },
};

/// The empty columns round a stamp, so that the longest move from any layer stays on it.
pub const MARGIN: i32 = 2;

/// One layer of one column. Heights are steps above the body's lowest point.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub cell: IVec2,
    pub bottom: i32,
    pub top: i32,
    /// The underside of the next span up, or `top` on a part of an assembly that carries nothing.
    pub ceiling: i32,
    pub soil: i32,
    /// The 256ths of a step by which the soil's surface is really higher. Without it a slow tilt would round to none.
    pub fraction: u8,
    pub blend: Blend,
    /// The slot of the body that its top belongs to.
    pub body: u16,
}

impl Span {
    /// The `fraction` of a surface about which nothing finer than a step is known.
    pub const MIDWAY: u8 = 128;

    #[inline(always)]
    pub fn surface(&self) -> Surface {
        Surface { top: self.top + self.soil, ceiling: self.ceiling }
    }

    #[inline(always)]
    pub fn source(&self) -> Source {
        Source::on_layer(self.top, self.soil)
    }

    /// The lattice point at `height` in its column.
    #[inline(always)]
    pub fn at(&self, height: impl Into<f64>) -> DVec3 {
        self.cell.as_dvec2().extend(height.into())
    }
}

#[derive(Default)]
pub struct Stamp {
    /// From the body's axes to the stamp's.
    pub rotation: DQuat,
    /// The body's origin on the stamp's lattice.
    pub origin: DVec3,
    /// The width is odd, so that even and odd columns make a chessboard.
    pub size: IVec2,
    /// The highest top.
    pub height: i32,
    /// Column by column, and lowest first.
    pub spans: Vec<Span>,
    /// Each column's first span, and then the number of spans.
    pub starts: Vec<u32>,
}

impl Stamp {
    #[inline(always)]
    pub fn area(&self) -> Area {
        Area::sized(IVec2::ZERO, self.size)
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    /// From the index of a column to that of the one at `offset` from it.
    #[inline(always)]
    pub fn stride(&self, offset: IVec2) -> isize {
        (offset.y * self.size.x + offset.x) as isize
    }

    /// The cells of the field under it when it is docked at `anchor`.
    pub fn footprint(&self, anchor: IVec3) -> Area {
        Area::sized(anchor.truncate(), self.size)
    }

    /// The indices of the spans at any cell.
    #[inline(always)]
    pub fn indices(&self, cell: IVec2) -> Range<usize> {
        if self.area().contains(cell) { self.column(self.area().index(cell)) } else { 0..0 }
    }

    #[inline(always)]
    pub fn spans_at(&self, cell: IVec2) -> &[Span] {
        &self.spans[self.indices(cell)]
    }

    /// The underside of a column's lowest span.
    #[inline(always)]
    pub fn underside(spans: &[Span]) -> i32 {
        spans.first().map_or(HIGHEST, |span| span.bottom)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { spans: memory::copy(&self.spans)?, starts: memory::copy(&self.starts)?, ..*self })
    }

    /// The box round the body, on the stamp's lattice.
    pub fn bounds(&self) -> Bounds {
        let (min, max) = (IVec2::splat(MARGIN), self.size - (MARGIN + 1));
        Bounds { min: min.as_dvec2().extend(0.0), max: max.as_dvec2().extend(self.height.into()) }
    }

    /// The farthest that any point of the body is from its origin, or a little more, in metres.
    pub fn radius(&self, frame: &Frame) -> f64 {
        let (min, max) = (DVec3::new(1.0, 1.0, 0.0), (self.size - 2).as_dvec2().extend(self.height.into()));
        ((min - self.origin).abs().max((max - self.origin).abs()) * frame.unit).length()
    }

    /// Where its first cell and height 0 are on the field's lattice, for a body at `pose` that looks as it was drawn. It
    /// may have turned since, so they follow its `centre`.
    pub fn corner(&self, pose: Rigid, centre: DVec3, frame: &Frame) -> DVec3 {
        (pose.position + (pose.rotation * centre - self.rotation * centre)) / frame.unit - self.origin
    }

    /// From the body's frame to the stamp's lattice.
    pub fn body_to_stamp(&self, frame: &Frame) -> DAffine3 {
        DAffine3::from_translation(self.origin)
            * DAffine3::from_scale(frame.unit.recip())
            * DAffine3::from_quat(self.rotation)
    }

    /// From the stamp's lattice to the field's, for the body at `pose`.
    pub fn stamp_to_field(&self, pose: Rigid, frame: &Frame) -> DAffine3 {
        let turned = Rigid { rotation: pose.rotation * self.rotation.conjugate(), ..pose };
        let (DAffine3 { matrix3, translation }, unit, per_unit) = (turned.affine(), frame.unit, frame.unit.recip());
        let matrix3 = DMat3::from_cols(
            matrix3.x_axis * per_unit * unit.x,
            matrix3.y_axis * per_unit * unit.y,
            matrix3.z_axis * per_unit * unit.z,
        );
        DAffine3 { matrix3, translation: translation * per_unit - matrix3 * self.origin }
    }
}
