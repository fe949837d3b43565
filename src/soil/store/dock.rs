//! Moves a body's spans and load into the grid as layers, and out again.

use std::{mem, ops::Range};

use glam::IVec3;

use super::{Store, carrier::Carrier};
use crate::{
    Result,
    soil::{
        base::NONE,
        shape::stamp::Span,
        terrain::{GridLayer, Spot, Terrain, tile::NO_DATA},
    },
};

/// The column of the grid under the span `first`, if it has ground, and the indices of all the spans over it.
#[inline(always)]
fn column_from(spans: &[Span], first: usize, anchor: IVec3, terrain: &Terrain) -> (Option<Spot>, Range<usize>) {
    let cell = spans[first].cell;
    let count = 1 + spans[first + 1..].iter().take_while(|span| span.cell == cell).count();
    (terrain.spot(cell + anchor.truncate()).filter(|&spot| terrain.height_at(spot) != NO_DATA), first..first + count)
}

impl Store {
    /// Does every allocation that docking a body at `anchor` needs.
    pub fn prepare_dock(&mut self, slot: u32, anchor: IVec3) -> Result<()> {
        let Carrier { stamp, layers, .. } = &mut self.carriers[slot as usize];
        layers.try_reserve(stamp.spans.len())?;
        let area = stamp.footprint(anchor);
        self.terrain.prepare_layers(area, stamp.spans.len())
    }

    /// Docks a riding body at a prepared anchor. `overfull` is told of each column in which soil no longer fits.
    #[inline]
    pub fn dock(&mut self, slot: u32, anchor: IVec3, carries: bool, overfull: impl FnMut(Spot)) {
        if self.is_off_seat(slot, anchor) {
            self.unseat(slot);
        }
        self.insert_layers(slot, anchor, carries, overfull);
        self.terrain.wake(self.carriers[slot as usize].stamp.footprint(anchor));
    }

    #[inline]
    pub(super) fn insert_layers(&mut self, slot: u32, anchor: IVec3, carries: bool, mut overfull: impl FnMut(Spot)) {
        let (terrain, carrier) = (&mut self.terrain, &mut self.carriers[slot as usize]);
        debug_assert!(carrier.anchor.is_none() && carrier.layers.is_empty(), "a body is docked twice");
        // The grid relaxes a docked load.
        (carrier.anchor, carrier.active.is_any) = (Some(anchor), false);
        let (spans, layers, mut first) = (&mut carrier.stamp.spans[..], &mut carrier.layers, 0);
        layers.resize(spans.len(), NONE);
        while first < spans.len() {
            let (spot, indices) = column_from(spans, first, anchor, terrain);
            first = indices.end;
            let Some(spot) = spot else { continue };
            let column = spans[indices.clone()].iter_mut().zip(&mut layers[indices]).rev().map(|(span, id)| {
                let (bottom, top, soil) = (span.bottom + anchor.z, span.top + anchor.z, mem::take(&mut span.soil));
                let layer = GridLayer::new(bottom, top, soil, span.blend, slot, carries && span.ceiling > span.top);
                (GridLayer { body: span.body, is_buried: carrier.is_buried, ..layer }, id)
            });
            if terrain.add_layers(spot, column) {
                overfull(spot);
            }
        }
    }

    /// Takes a body and its load out of the grid, if it is in.
    pub fn undock(&mut self, slot: u32) {
        let (terrain, carrier) = (&mut self.terrain, &mut self.carriers[slot as usize]);
        let Some(anchor) = carrier.anchor.take() else { return };
        let (spans, mut first) = (&mut carrier.stamp.spans[..], 0);
        for (span, &id) in spans.iter_mut().zip(&carrier.layers) {
            if let Some(layer) = terrain.layer(id) {
                (span.soil, span.blend) = (layer.soil, layer.blend);
            }
        }
        while first < spans.len() {
            let (spot, indices) = column_from(spans, first, anchor, terrain);
            first = indices.end;
            spot.into_iter().for_each(|spot| terrain.remove_layers(spot, slot));
        }
        carrier.layers.clear();
        carrier.active.mark_loaded(&carrier.stamp);
        terrain.wake(carrier.stamp.footprint(anchor));
    }
}
