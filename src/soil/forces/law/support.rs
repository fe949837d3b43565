//! The load that a body is working in, such as the sand in a tray. It is that body's ground, and it may move.

use glam::{DAffine3, DVec3, IVec2};

use super::spatial::Spatial;
use crate::soil::{
    base::{
        area::Area,
        frame::{floor, nearest},
    },
    shape::stamp::Span,
    store::Store,
};

#[derive(Clone, Copy)]
pub struct Support {
    /// The slots of the body that carries the load, and of that body's stamp.
    pub slot: u32,
    pub leader: u32,
    /// The slot of the body that works in it.
    pub guest: u32,
    /// For the carrier where its host has it, on the field's lattice.
    pub to_field: DAffine3,
    pub to_stamp: DAffine3,
    pub area: Area,
    pub top: i32,
    /// The height of the guest's underside. Soil that lies on anything higher, by over a cell, is not under it.
    pub level: f64,
    pub cell: i32,
    /// From the carrier's origin to the guest's, and the carrier's last move about that point.
    pub arm: DVec3,
    pub made: Spatial,
}

impl Support {
    /// The highest span at a cell of the field that is under the guest and passes `test`, and what to add to its heights.
    #[inline]
    pub fn span(&self, store: &Store, cell: IVec2, test: impl Fn(&Span) -> bool) -> Option<(Span, i32)> {
        let local = self.to_stamp.transform_point3(cell.as_dvec2().extend(self.level));
        let is_under = |it: &Span| u32::from(it.body) != self.guest && f64::from(it.top - self.cell) <= local.z;
        let span = store.carrier(self.leader).spans_at(nearest(local)).rfind(|it| is_under(it) && test(it))?;
        Some((span, floor(self.to_field.transform_point3(local.with_z(span.top.into())).z + 0.5) - span.top))
    }

    #[inline]
    pub fn soil(&self, store: &Store, cell: IVec2) -> Option<(Span, i32)> {
        self.area.contains(cell).then(|| self.span(store, cell, |span| span.soil > 0))?
    }
}
