//! What a snapshot needs to know of the soil, and the way back from it. The snapshot checks the values.

use glam::{IVec2, IVec3};

use super::{
    Clod, Falling, Flight, PackedLoad, StartLoad, Store, carrier::Carrier, palette::Lump, riding::ActiveColumns,
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, blend::Blend, parts::Part},
        shape::stamp::Stamp,
        terrain::{
            GridLayer, HOST,
            planes::{Background, Planes},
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

pub struct SavedMixture {
    /// From the bottom up, each with whether it is bank.
    pub parts: Vec<(Part, bool)>,
    pub density: f64,
    pub limits: [i32; 3],
}

/// A mixture's index, after the rank of a lump that holds it.
pub type Holding = (u32, u32);

/// Where a lump is.
#[derive(Clone, Copy)]
enum Holder {
    Span(u32, usize),
    Layer(u32),
    /// Among what is held, stranded and falling.
    Parcel(usize),
    Flier(usize),
    Packed(usize),
}

impl Store {
    /// Every lump that is not empty, in an order that a snapshot keeps.
    fn holders(&self) -> Result<Vec<(Holder, Lump)>> {
        let mut spots = memory::collect(self.host_spots(self.grid()))?;
        spots.sort_unstable_by_key(|spot| (spot.cell.y, spot.cell.x));
        let on_bodies = (0..self.carriers.len() as u32).flat_map(|slot| {
            let (carrier, spans) = (self.carrier(slot), self.carrier(slot).spans().enumerate());
            spans.map(move |(at, it)| (carrier.layer(at).map_or(Holder::Span(slot, at), Holder::Layer), it.lump()))
        });
        let layers = spots.iter().flat_map(|&spot| self.stack(spot)).filter(|it| it.1.owner == HOST);
        let all = (on_bodies.chain(layers.map(|(id, it)| (Holder::Layer(id), it.lump()))))
            .chain(self.parcels().enumerate().map(|(at, lump)| (Holder::Parcel(at), lump)))
            .chain(self.fliers().iter().enumerate().map(|(at, it)| (Holder::Flier(at), it.lump())))
            .chain(self.packed_loads.iter().enumerate().map(|(at, it)| (Holder::Packed(at), it.lump)));
        memory::collect(all.filter(|it| it.1.steps > 0))
    }

    /// The mixtures, in the order in which their holders come.
    pub fn saved_mixtures(&self) -> Result<(Vec<SavedMixture>, Vec<Holding>)> {
        let (mixtures, mut saved, mut holdings) = (&self.palette.mixtures, Vec::new(), Vec::new());
        let mut numbers = memory::filled(None, mixtures.count())?;
        for (rank, (_, lump)) in (0..).zip(self.holders()?) {
            let Err(id) = lump.blend.material() else { continue };
            if numbers[id].is_none() {
                numbers[id] = Some(saved.len() as u32);
                let (parts, own) = (memory::collect(mixtures.parts(id))?, mixtures.get(id));
                memory::push(&mut saved, SavedMixture { parts, density: own.density, limits: own.limits })?;
            }
            memory::push(&mut holdings, (rank, numbers[id].unwrap_or(0)))?;
        }
        Ok((saved, holdings))
    }

    /// The most parts of bank, and of loose soil, in one mixture.
    pub fn most_parts(&self) -> usize {
        self.palette.mixtures.most_parts()
    }

    /// Gives restored lumps their mixtures, and tells whether those are what their holders have.
    pub fn restore_mixtures(&mut self, saved: &[SavedMixture], holdings: &[Holding]) -> Result<bool> {
        let (holders, mut left) = (self.holders()?, memory::with_capacity(saved.len())?);
        for SavedMixture { parts, density, limits } in saved {
            let mixtures = &mut self.palette.mixtures;
            let id = mixtures.restore(parts)?;
            mixtures.set_means(id, *density, *limits);
            left.push((id, mixtures.get(id).steps));
        }
        for &(rank, number) in holdings {
            let Some((&(holder, lump), (id, left))) = holders.get(rank as usize).zip(left.get_mut(number as usize))
            else {
                return Ok(false);
            };
            let (mixture, blend) = (*self.palette.mixtures.get(*id), Blend::mixed(*id));
            let (carrier, held) = match holder {
                Holder::Span(slot, at) => (Some(slot), &mut self.carriers[slot as usize].stamp.spans[at].blend),
                Holder::Layer(id) => {
                    self.terrain.layer_mut(id).map(|it| (Some(it.owner), &mut it.blend)).expect("it is listed")
                }
                Holder::Parcel(at) => (None, &mut self.held[at].lump.blend),
                Holder::Flier(at) => (None, &mut self.flight.fliers[at].blend),
                Holder::Packed(at) => (None, &mut self.packed_loads[at].lump.blend),
            };
            (*held, *left) = (blend, *left - lump.steps);
            let carrier = carrier.and_then(|slot| self.carriers.get_mut(slot as usize));
            let is_seated = carrier.is_some_and(|it| {
                it.summary.take();
                it.seat.is_some()
            });
            if mixture.bank_count > 0 && !(is_seated && lump.steps == mixture.steps) {
                return Ok(false);
            }
        }
        Ok(holdings.is_sorted_by(|a, b| a.0 < b.0) && left.iter().all(|it| it.1 == 0))
    }

    /// Takes the slots in turn.
    pub fn restore_load(
        &mut self,
        slot: u32,
        packed: PackedLoad,
        (seat, scooped): (Option<IVec3>, i64),
        start: Option<StartLoad>,
    ) -> Result<()> {
        (self.packed_loads[slot as usize], self.carriers[slot as usize].seat) = (packed, seat);
        self.carriers[slot as usize].scooped = scooped;
        memory::push(&mut self.start_loads, start)
    }

    /// Follows all the rest.
    pub fn restore_cover(&mut self) {
        self.terrain.outdate_cover(self.grid());
        self.find_cover();
    }

    pub fn saved_soil(&self) -> Result<SavedSoil> {
        Ok(SavedSoil {
            held: memory::collect(
                self.held.iter().chain(&self.stranded).copied().chain(self.falling.iter().map(Falling::clod)),
            )?,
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
    pub fn restore_terrain(&mut self, backgrounds: [Background; 2], tiles: Vec<SavedTile<Planes>>) -> Result<()> {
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
        self.terrain.make_canopy(Area::cell(cell), 1)?;
        if let Some(spot) = self.spot(cell) {
            self.terrain.insert_layer(spot, layer);
            self.terrain.fit_ceilings(spot);
        }
        Ok(())
    }

    /// Fills the next slot. A docked stamp lies on edited tiles.
    pub fn restore_carrier(&mut self, saved: Option<SavedCarrier>, carries: bool) -> Result<()> {
        memory::push(&mut self.packed_loads, PackedLoad::default())?;
        let Some(SavedCarrier { stamp, anchor, active: mut bits }) = saved else {
            return memory::push(&mut self.carriers, Carrier::default());
        };
        let (is_any, slot, spans) = (!bits.is_empty(), self.carriers.len() as u32, stamp.spans.len());
        if !is_any {
            bits = memory::filled(0, stamp.area().count().div_ceil(64))?;
        }
        if let Some(anchor) = anchor {
            self.terrain.make_canopy(stamp.footprint(anchor), spans)?;
        }
        let (active, layers) = (ActiveColumns { bits, is_any }, memory::with_capacity(anchor.map_or(0, |_| spans))?);
        memory::push(&mut self.carriers, Carrier { stamp, active, layers, ..Carrier::default() })?;
        anchor.into_iter().for_each(|anchor| self.insert_layers(slot, anchor, carries, drop));
        Ok(())
    }
}
