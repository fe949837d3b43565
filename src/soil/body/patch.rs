//! A body as layers on a small grid of its own, with its load. Moving or turning the body about the vertical moves the
//! grid, so a load rides without being touched.

use std::ops::Range;

use glam::{DAffine3, DQuat, DVec3, IVec2};
use serde::{Deserialize, Serialize};

use crate::soil::{
    area::Area,
    frame::{Frame, Rigid},
    rule::{HIGHEST, Source, Surface},
};

/// The empty columns round a patch, so that the longest move from any layer stays on it.
pub const MARGIN: i32 = 2;

/// One layer of one column. Heights are steps above the body's lowest point.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Span {
    pub cell: IVec2,
    pub bottom: i32,
    pub top: i32,
    /// The underside of the next span up.
    pub ceiling: i32,
    pub soil: i32,
    /// The 256ths of a step by which the soil's surface is really higher. Without it a slow tilt would round to none.
    pub fraction: u8,
    pub material: u8,
}

impl Span {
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

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Patch {
    /// From the body's axes to the patch's.
    pub rotation: DQuat,
    /// The body's origin on the patch's lattice.
    pub origin: DVec3,
    /// The width is odd, so that even and odd columns make a chessboard.
    pub size: IVec2,
    /// The highest top.
    pub height: i32,
    /// Column by column, and lowest first.
    #[serde(deserialize_with = "crate::snapshot::list")]
    pub spans: Vec<Span>,
    /// Each column's first span, and then the number of spans.
    #[serde(skip)]
    pub starts: Vec<u32>,
}

impl Patch {
    #[inline(always)]
    pub fn area(&self) -> Area {
        Area::sized(IVec2::ZERO, self.size)
    }

    #[inline(always)]
    pub fn column(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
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

    /// From the body's frame to the patch's lattice.
    pub fn body_to_patch(&self, frame: &Frame) -> DAffine3 {
        DAffine3::from_translation(self.origin)
            * DAffine3::from_scale(frame.unit.recip())
            * DAffine3::from_quat(self.rotation)
    }

    /// From the patch's lattice to the field's, for the body at `pose`.
    pub fn patch_to_field(&self, pose: Rigid, frame: &Frame) -> DAffine3 {
        let turned = Rigid { rotation: pose.rotation * self.rotation.conjugate(), ..pose };
        DAffine3::from_scale(frame.unit.recip())
            * turned.affine()
            * DAffine3::from_scale(frame.unit)
            * DAffine3::from_translation(-self.origin)
    }
}

/// A box on a lattice.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// The box round this one after `transform`.
    pub fn transformed(self, transform: &DAffine3) -> Self {
        let middle = transform.transform_point3((self.min + self.max) / 2.0);
        let half = transform.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: middle - half, max: middle + half }
    }

    /// The cells within `margin` of it.
    pub fn area(self, margin: i32) -> Area {
        use crate::soil::frame::nearest;
        Area::pair(nearest(self.min), nearest(self.max)).grown(margin)
    }
}
