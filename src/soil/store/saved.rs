//! What a snapshot needs to know of the soil, and the way back from it. The snapshot checks the values.

use glam::{IVec2, IVec3};

use super::{Clod, Falling, Flight, Store, carrier::Carrier, riding::ActiveColumns};
use crate::{
    Result, memory,
    soil::{
        base::area::Area,
        shape::stamp::Stamp,
        terrain::{
            GridLayer,
            planes::{Planes, Profile},
            saved::{SavedTile, SavedWork},
        },
    },
};

/// The soil that lies on nothing, and what else the store keeps for itself.
pub struct SavedSoil {
    /// With any that is still falling, which only a failed allocation leaves.
    pub held: Vec<Clod>,
    pub flight: Flight,
    /// For each material.
    pub exported: Vec<i64>,
    pub remainders: Vec<i64>,
    pub pour_credit: f64,
    pub limits_at_start: [i32; 3],
}

/// A stamp with its load on its spans, docked or not.
pub struct SavedCarrier {
    pub stamp: Stamp,
    pub anchor: Option<IVec3>,
    /// A bit for each column, or none at all if no column is active.
    pub active: Vec<u64>,
}

impl Store {
    pub fn saved_soil(&self) -> Result<SavedSoil> {
        Ok(SavedSoil {
            held: memory::collect(self.held.iter().copied().chain(self.falling.iter().map(Falling::clod)))?,
            flight: self.flight.try_clone()?,
            exported: memory::copy(&self.exported)?,
            remainders: memory::collect(self.palette.entries.iter().map(|entry| entry.remainder))?,
            pour_credit: self.pour_credit,
            limits_at_start: self.limits_at_start,
        })
    }

    pub fn saved_carrier(&self, slot: u32) -> Result<SavedCarrier> {
        let Carrier { stamp, anchor, active, .. } = &self.carriers[slot as usize];
        let stamp = Stamp { spans: memory::collect(self.carrier(slot).spans())?, starts: Vec::new(), ..*stamp };
        Ok(SavedCarrier {
            stamp,
            anchor: *anchor,
            active: memory::copy(if active.is_any { &active.bits } else { &[] })?,
        })
    }

    /// Fills a new store, before anything else does.
    pub fn restore_terrain(&mut self, backgrounds: [Profile; 2], tiles: Vec<SavedTile<Planes>>) -> Result<()> {
        self.terrain.restore_tiles(backgrounds, tiles)
    }

    pub fn restore_work(&mut self, work: SavedWork) -> Result<()> {
        self.terrain.restore_work(work)
    }

    pub fn restore_soil(&mut self, saved: SavedSoil) {
        self.palette.entries.iter_mut().zip(saved.remainders).for_each(|(entry, mass)| entry.remainder = mass);
        (self.held, self.flight, self.exported) = (saved.held, saved.flight, saved.exported);
        (self.pour_credit, self.limits_at_start) = (saved.pour_credit, saved.limits_at_start);
    }

    /// Adds one of the host's layers to a cell of an edited tile.
    pub fn restore_host_layer(&mut self, cell: IVec2, layer: GridLayer) -> Result<()> {
        self.terrain.cover(Area::cell(cell), 1)?;
        if let Some(spot) = self.spot(cell) {
            self.terrain.insert_layer(spot, layer);
            self.terrain.fit_ceilings(spot);
        }
        Ok(())
    }

    /// Fills the next slot. A docked stamp lies on edited tiles.
    pub fn restore_carrier(&mut self, saved: Option<SavedCarrier>, carries: bool) -> Result<()> {
        let Some(SavedCarrier { stamp, anchor, active: mut bits }) = saved else {
            return memory::push(&mut self.carriers, Carrier::default());
        };
        let (is_any, slot, spans) = (!bits.is_empty(), self.carriers.len() as u32, stamp.spans.len());
        if !is_any {
            bits = memory::filled(0, stamp.area().count().div_ceil(64))?;
        }
        if let Some(anchor) = anchor {
            self.terrain.cover(stamp.footprint(anchor), spans)?;
        }
        let (active, layers) = (ActiveColumns { bits, is_any }, memory::with_capacity(anchor.map_or(0, |_| spans))?);
        memory::push(&mut self.carriers, Carrier { stamp, active, layers, ..Carrier::default() })?;
        anchor.into_iter().for_each(|anchor| self.insert_layers(slot, anchor, carries, drop));
        Ok(())
    }
}
