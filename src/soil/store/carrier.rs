//! A body's stamp with its load.
//!
//! While the body *rides*, the load is on the stamp's spans. While it is *docked*, the spans are layers in the grid, the
//! load has moved to those, and the spans are empty. A [`CarrierView`] reads it wherever it is.

use std::{mem, sync::OnceLock};

use glam::{DAffine3, DMat3, DQuat, DVec3, IVec2, IVec3};

use super::{
    Falling, PackedLoad, Store,
    palette::{Lump, Palette},
    riding::ActiveColumns,
};
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            frame::{Bounds, Frame, Rigid},
        },
        shape::stamp::{Span, Stamp},
    },
};

/// Sums over a load, on its stamp's lattice.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub steps: i64,
    /// In mass units.
    pub mass: i64,
    pub center: DVec3,
    /// `None` with no load.
    pub bounds: Option<Bounds>,
}

type Sums = (Summary, OnceLock<DMat3>, OnceLock<DVec3>);

/// The default is that of an empty slot.
#[derive(Default)]
pub(super) struct Carrier {
    pub stamp: Stamp,
    /// While it is docked, where the stamp's first cell and height 0 are on the field's lattice.
    pub anchor: Option<IVec3>,
    /// While it is docked, each span's layer in the grid, or `NONE` where there is no ground and the span keeps its soil.
    pub layers: Vec<u32>,
    /// Where it was docked when it was buried, while its load may have bank.
    pub seat: Option<IVec3>,
    /// The steps that it has dug up itself. Once it rides, they are no more than its load.
    pub scooped: i64,
    /// Whether its load may be cover, as that was last found.
    pub is_buried: bool,
    pub active: ActiveColumns,
    /// With the covariance and the floor's normal. Each is worked out when it is read, and a change to the load empties all.
    pub summary: OnceLock<Sums>,
}

impl Carrier {
    pub fn new(stamp: Stamp) -> Result<Self> {
        let mut active = ActiveColumns::default();
        active.reserve(&stamp)?;
        active.mark_loaded(&stamp);
        Ok(Self { stamp, active, ..Self::default() })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let (stamp, layers, active) = (self.stamp.try_clone()?, memory::copy(&self.layers)?, self.active.try_clone()?);
        Ok(Self { stamp, layers, active, summary: self.summary.clone(), ..*self })
    }
}

#[derive(Clone, Copy)]
pub struct CarrierView<'a> {
    carrier: &'a Carrier,
    store: &'a Store,
}

impl<'a> CarrierView<'a> {
    pub fn palette(self) -> &'a Palette {
        &self.store.palette
    }

    /// The geometry. For the soil, use [`span`](Self::span).
    #[inline(always)]
    pub fn stamp(self) -> &'a Stamp {
        &self.carrier.stamp
    }

    #[inline(always)]
    pub fn anchor(self) -> Option<IVec3> {
        self.carrier.anchor
    }

    #[inline(always)]
    pub fn is_docked(self) -> bool {
        self.carrier.anchor.is_some()
    }

    pub fn scooped(self) -> i64 {
        self.carrier.scooped
    }

    pub fn seat(self) -> Option<IVec3> {
        self.carrier.seat
    }

    /// The cells of the field under a docked stamp.
    pub fn footprint(self) -> Area {
        self.anchor().map_or(Area::EMPTY, |anchor| self.stamp().footprint(anchor))
    }

    /// Whether a riding load has columns that may avalanche.
    pub fn is_active(self) -> bool {
        self.carrier.active.is_any
    }

    /// The layer in the grid that a docked span is.
    pub fn layer(self, index: usize) -> Option<u32> {
        self.carrier.layers.get(index).copied().filter(|&id| id != NONE)
    }

    /// A span with the soil that is on it.
    #[inline(always)]
    pub fn span(self, index: usize) -> Span {
        let span = &self.carrier.stamp.spans[index];
        let layer = self.carrier.layers.get(index).and_then(|&id| self.store.layer(id));
        // A choice between two whole spans goes through memory, and stalls the processor.
        let (soil, blend) = layer.map_or((span.soil, span.blend), |layer| (layer.soil, layer.blend));
        Span { soil, blend, ..*span }
    }

    #[inline]
    pub fn spans(self) -> impl Iterator<Item = Span> + Clone + use<'a> {
        (0..self.carrier.stamp.spans.len()).map(move |index| self.span(index))
    }

    /// The spans at any cell of the stamp, lowest first.
    #[inline]
    pub fn spans_at(self, cell: IVec2) -> impl DoubleEndedIterator<Item = Span> + use<'a> {
        self.carrier.stamp.indices(cell).map(move |index| self.span(index))
    }

    #[inline]
    pub fn summary(self) -> &'a Summary {
        &self.sums().0
    }

    /// Those of its summary, which this does not work out.
    #[inline]
    pub fn steps(self) -> i64 {
        self.carrier.summary.get().map_or_else(|| self.spans().map(|span| i64::from(span.soil)).sum(), |it| it.0.steps)
    }

    #[inline]
    fn sums(self) -> &'a Sums {
        self.carrier.summary.get_or_init(|| (self.summarise(|_| true), OnceLock::new(), OnceLock::new()))
    }

    /// Of the load's mass round its centre, on the stamp's lattice.
    pub fn covariance(self) -> &'a DMat3 {
        self.sums().1.get_or_init(|| self.find_covariance(self.summary(), |_| true))
    }

    /// The mean of the unit normals of the floor under the load, by its depth, along the stamp's axes. One cell is so many
    /// height steps.
    pub fn floor_normal(self, cell: i32) -> DVec3 {
        *self.sums().2.get_or_init(|| {
            let normals = self.spans().filter(|span| span.soil > 0).map(|span| {
                // The gentler of the two sides, so that a wall or an edge is no slope.
                let rise = |way: IVec2| {
                    let to = |side: i32| {
                        self.stamp().spans_at(span.cell + way * side).iter().map(move |it| (it.top - span.top) * side)
                    };
                    to(1).chain(to(-1)).min_by_key(|rise| rise.abs()).map_or(0.0, f64::from)
                };
                DVec3::new(-rise(IVec2::X), -rise(IVec2::Y), cell.into()).normalize() * f64::from(span.soil)
            });
            normals.sum::<DVec3>() / self.summary().steps.max(1) as f64
        })
    }

    /// Like [`covariance`](Self::covariance) for the soil on the spans that pass `counts`, which has that summary.
    pub fn find_covariance(self, summary: &Summary, counts: impl Fn(&Span) -> bool) -> DMat3 {
        let mut sum = DMat3::ZERO;
        for span in self.spans().filter(|span| span.soil > 0 && counts(span)) {
            let height = f64::from(span.soil);
            let arm = span.at(f64::from(span.top) + height / 2.0) - summary.center;
            let own = DMat3::from_diagonal(DVec3::new(1.0, 1.0, height * height) / 12.0);
            let mass = self.store.palette.mass(span.lump()) as f64;
            sum += (DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z) + own) * mass;
        }
        sum / summary.mass.max(1) as f64
    }

    /// The summary of the soil on the spans that pass `counts`.
    #[inline]
    pub fn summarise(self, counts: impl Fn(&Span) -> bool) -> Summary {
        let (mut steps, mut mass, mut moment) = (0, 0, DVec3::ZERO);
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        for span in self.spans().filter(|span| span.soil > 0 && counts(span)) {
            let own = self.store.palette.mass(span.lump());
            (steps, mass) = (steps + i64::from(span.soil), own.saturating_add(mass));
            moment += span.at(f64::from(span.top) + f64::from(span.soil) / 2.0) * own as f64;
            (min, max) = (min.min(span.cell.extend(span.top)), max.max(span.cell.extend(span.surface().top)));
        }
        let bounds = (steps > 0).then(|| Bounds { min: min.as_dvec3(), max: max.as_dvec3() });
        Summary { steps, mass, center: moment / mass.max(1) as f64, bounds }
    }

    #[inline]
    pub fn is_loaded(self) -> bool {
        self.carrier.summary.get().map_or_else(|| self.spans().any(|span| span.soil > 0), |sums| sums.0.steps > 0)
    }

    /// The box round the body and its load, on the stamp's lattice.
    pub fn bounds(self) -> Bounds {
        let mut bounds = self.stamp().bounds();
        bounds.max.z = self.summary().bounds.map_or(0.0, |load| load.max.z).max(bounds.max.z);
        bounds
    }

    /// From the stamp's lattice to the field's, for the stamp where its soil is while its body is at `pose`.
    pub fn to_field(self, pose: Rigid, frame: &Frame) -> DAffine3 {
        match self.carrier.anchor {
            Some(anchor) => DAffine3::from_translation(anchor.as_dvec3()),
            None => self.stamp().stamp_to_field(pose, frame),
        }
    }
}

impl Store {
    #[inline(always)]
    pub fn carrier(&self, slot: u32) -> CarrierView<'_> {
        CarrierView { carrier: &self.carriers[slot as usize], store: self }
    }

    /// Gives a slot that has no load a new stamp with none.
    pub fn set_stamp(&mut self, slot: u32, stamp: Stamp) -> Result<()> {
        if slot as usize == self.carriers.len() {
            self.packed_loads.try_reserve(1)?;
            memory::push(&mut self.carriers, Carrier::default())?;
            self.packed_loads.push(PackedLoad::default());
        }
        debug_assert!(!self.carrier(slot).is_docked() && !self.carrier(slot).is_loaded());
        self.carriers[slot as usize] = Carrier::new(stamp)?;
        Ok(())
    }

    /// Moves a riding load onto `stamp`, a new drawing of its body, and leaves the old one there, empty. What finds no
    /// place falls from the body at `pose`. A failure changes nothing.
    pub fn swap_stamp(&mut self, slot: u32, stamp: &mut Stamp, pose: Rigid, frame: &Frame) -> Result<()> {
        self.unseat(slot);
        let is_loaded = self.carrier(slot).is_loaded();
        let Self { carriers, falling, resampler, palette, .. } = self;
        let carrier = &mut carriers[slot as usize];
        debug_assert!(carrier.anchor.is_none(), "a docked load is not on its stamp");
        carrier.active.reserve(stamp)?;
        if is_loaded {
            falling.try_reserve(carrier.stamp.spans.len())?;
            let to_old = carrier.stamp.body_to_stamp(frame) * stamp.body_to_stamp(frame).inverse();
            let spills = resampler.carry(&[(&carrier.stamp, to_old)], stamp, palette)?;
            if !spills.is_empty() {
                let to_field = stamp.stamp_to_field(pose, frame);
                let spills = spills.iter().map(|&(point, lump)| (to_field.transform_point3(point), lump));
                falling.extend(spills.map(|(point, lump)| Falling { point, lump, source: slot }));
            }
            carrier.stamp.spans.iter_mut().for_each(|span| span.soil = 0);
            carrier.summary.take();
        }
        mem::swap(&mut carrier.stamp, stamp);
        carrier.active.mark_loaded(&carrier.stamp);
        Ok(())
    }

    /// Has an empty stamp stand for its body at another rotation, at which that looks the same.
    pub fn relabel_stamp(&mut self, slot: u32, rotation: DQuat, origin: DVec3) {
        let stamp = &mut self.carriers[slot as usize].stamp;
        (stamp.rotation, stamp.origin) = (rotation, origin);
    }

    /// Undocks a body at `pose`, and lets its whole load fall from where it lies.
    pub fn drop_load(&mut self, slot: u32, pose: Rigid, frame: &Frame) -> Result<()> {
        self.falling.try_reserve(self.carriers[slot as usize].stamp.spans.len())?;
        let to_field = self.carrier(slot).to_field(pose, frame);
        self.undock(slot);
        self.unseat(slot);
        let carrier = &mut self.carriers[slot as usize];
        for span in carrier.stamp.spans.iter_mut().filter(|span| span.soil > 0) {
            let point = to_field.transform_point3(span.at(span.surface().top));
            let lump = Lump { steps: mem::take(&mut span.soil).into(), blend: span.blend };
            self.falling.push(Falling { point, lump, source: slot });
        }
        carrier.summary.take();
        Ok(())
    }

    /// Frees the stamp of a body that has dropped its load.
    pub fn remove_carrier(&mut self, slot: u32) {
        debug_assert!(!self.carrier(slot).is_docked() && !self.carrier(slot).is_loaded());
        debug_assert!(self.packed_load(slot).lump.steps == 0);
        self.carriers[slot as usize] = Carrier::default();
        self.forget_start_load(slot);
    }

    /// Puts as much of `lump` as fits, and at most `most` steps, on a span of a riding body.
    pub fn put_on_span(&mut self, slot: u32, index: usize, lump: &mut Lump, most: i32) {
        let Carrier { stamp, active, summary, anchor, .. } = &mut self.carriers[slot as usize];
        debug_assert!(anchor.is_none(), "a docked load is not on its stamp");
        let before = stamp.spans[index];
        self.palette.put_on_span(&mut stamp.spans[index], lump, most);
        if stamp.spans[index].soil != before.soil {
            active.mark(stamp.area().index(before.cell));
            summary.take();
        }
    }
}
