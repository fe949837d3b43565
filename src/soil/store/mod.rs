//! The one owner of all soil: in the terrain, on bodies, in the air, held and exported.
//!
//! Each grain is in exactly one of those places, and only this tier can write to any of them. The tiers above read the
//! terrain through the store, and move soil by taking a [`Lump`] from one place and putting it in another.

mod assembly;
mod audit;
mod burial;
mod carrier;
mod count;
mod dock;
mod edit;
mod flight;
mod loan;
mod mixtures;
mod packing;
pub mod palette;
mod resample;
mod riding;
mod saved;
mod start;
mod strata;
mod swept;
mod transfer;
mod window;

use std::{mem, ops::Deref};

use carrier::Carrier;
pub use carrier::{CarrierView, Summary};
pub use count::{Masses, Totals};
pub use edit::{Edit, Values};
pub use flight::{Course, Flier, Flight};
use glam::{DVec3, IVec2};
use loan::Loan;
pub use loan::{Lease, Shares};
pub use packing::{PackedLoad, Press, Tread};
use palette::{Lump, Palette};
use resample::Resampler;
pub use riding::RidingLoad;
use rustc_hash::FxHashMap;
pub use saved::{SavedCarrier, SavedMixture, SavedSoil};
pub use start::StartLoad;
pub use strata::Stratum;
pub use window::Lent;

use super::{
    base::{
        NONE,
        area::Area,
        direction::Direction,
        frame::{Frame, floor, nearest},
        options::Options,
    },
    terrain::{Terrain, Work},
};
use crate::{Error, Result, memory};

/// Soil that rests on nothing, at a height in a column.
#[derive(Clone, Copy, Debug)]
pub struct Clod {
    pub cell: IVec2,
    pub level: i32,
    pub lump: Lump,
}

/// Soil that is about to land, or to fly.
#[derive(Clone, Copy)]
pub struct Falling {
    /// On the field's lattice.
    pub point: DVec3,
    pub lump: Lump,
    /// The slot that it has left, or `NONE`.
    pub source: u32,
}

impl Falling {
    #[inline]
    pub fn clod(&self) -> Clod {
        Clod { cell: nearest(self.point), level: floor(self.point.z), lump: self.lump }
    }
}

pub struct Store {
    terrain: Terrain,
    palette: Palette,
    /// The first material's limits at the start, under which all terrain with no work pending was stable.
    limits_at_start: [i32; 3],
    /// For each slot, the stamp of its body with the load on it.
    carriers: Vec<Carrier>,
    packed_loads: Vec<PackedLoad>,
    /// For the slots that there were then.
    start_loads: Vec<Option<StartLoad>>,
    falling: Vec<Falling>,
    flight: Flight,
    is_airborne: bool,
    /// One cell's size in height steps.
    cell: i32,
    /// Soil with nowhere to go.
    held: Vec<Clod>,
    stranded: Option<Clod>,
    was_short: bool,
    /// The steps of each material dropped off the grid or on no-data.
    exported: Vec<i64>,
    /// The columns that an exchange has turned into grains.
    window: FxHashMap<IVec2, Lent>,
    loan: Loan,
    /// The part of a height step that has been poured and has not yet fallen.
    pour_credit: f64,
    /// The checksum of the masses that the next audit has to find, unless the host has written soil since the last.
    expected_mass: Option<i64>,
    resampler: Resampler,
}

/// For reading only: there is no `DerefMut`.
impl Deref for Store {
    type Target = Terrain;

    #[inline(always)]
    fn deref(&self) -> &Terrain {
        &self.terrain
    }
}

impl Store {
    /// Flat ground at `height`.
    pub fn new(options: &Options, height: i32) -> Result<Self> {
        let palette = Palette::new(options)?;
        let mut store = Self {
            terrain: Terrain::new(options, height)?,
            limits_at_start: [0; 3],
            carriers: Vec::new(),
            falling: Vec::new(),
            flight: Flight::default(),
            is_airborne: options.is_dynamic(),
            cell: Frame::new(options).cell_in_steps(),
            packed_loads: Vec::new(),
            start_loads: Vec::new(),
            stranded: None,
            was_short: false,
            held: Vec::new(),
            exported: memory::filled(0, palette.entries.len())?,
            window: FxHashMap::default(),
            loan: Loan::NONE,
            palette,
            pour_credit: 0.0,
            expected_mass: None,
            resampler: Resampler::default(),
        };
        store.limits_at_start = store.limits_in_force();
        Ok(store)
    }

    /// With an `old` one, it needs [`complete`](Self::complete).
    pub fn try_clone(&self, old: Option<&Self>) -> Result<Self> {
        let mut window = FxHashMap::default();
        window.try_reserve(self.window.len())?;
        window.extend(&self.window);
        Ok(Self {
            window,
            loan: Loan { lease: None, ..self.loan },
            terrain: self.terrain.try_clone(old.map(|it| &it.terrain))?,
            palette: self.palette.try_clone()?,
            carriers: memory::try_collect(self.carriers.iter().map(Carrier::try_clone))?,
            packed_loads: memory::copy(&self.packed_loads)?,
            start_loads: memory::try_collect(
                self.start_loads.iter().map(|load| load.as_ref().map(StartLoad::try_clone).transpose()),
            )?,
            falling: memory::copy(&self.falling)?,
            flight: self.flight.try_clone()?,
            held: memory::copy(&self.held)?,
            exported: memory::copy(&self.exported)?,
            resampler: Resampler::default(),
            ..*self
        })
    }

    /// Takes what this clone of `source` lacks out of `old`.
    pub fn complete(&mut self, source: &Self, old: &mut Self) {
        self.terrain.complete(&source.terrain, &mut old.terrain);
        mem::swap(&mut self.resampler, &mut old.resampler);
    }

    #[inline(always)]
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The terrain's lists of unfinished work.
    #[inline(always)]
    pub fn work(&mut self) -> Work<'_> {
        self.terrain.work()
    }

    /// See [`Terrain::take_changes`].
    pub fn take_changes(&mut self, most: usize) -> Result<Vec<Area>> {
        self.terrain.take_changes(most)
    }

    /// See [`Terrain::change_all`].
    pub fn change_all(&mut self) {
        self.terrain.change_all();
    }

    /// The box round the host's layers.
    pub fn host_layer_area(&mut self) -> Area {
        self.terrain.host_layer_area()
    }

    /// Whether every pair, on the grid and on bodies, is known to be stable.
    pub fn is_settled(&self) -> bool {
        self.terrain.is_at_rest() && self.carriers.iter().all(|carrier| !carrier.active.is_any)
    }

    /// See [`Terrain::set_directions`].
    pub fn set_directions(&mut self, directions: &'static [Direction]) {
        if directions.len() != self.directions().len() {
            self.terrain.set_directions(directions);
            (0..self.carriers.len() as u32).for_each(|slot| self.wake_load(slot));
        }
    }

    /// The material that shows at a cell of the grid, on cover or on the terrain.
    pub fn surface_material(&self, cell: IVec2) -> u8 {
        let cover = self.spot(cell).and_then(|spot| self.cover_at(spot, NONE));
        cover.map_or_else(
            || self.profile(cell).material,
            |it| self.palette.top_material(it.lump(), palette::place(cell)),
        )
    }

    /// Fails if soil has been held or mixed up for want of memory since the last call.
    #[inline]
    pub fn check_memory(&mut self) -> Result<()> {
        let was_short = mem::take(&mut self.was_short) | mem::take(&mut self.palette.mixtures.was_short);
        if was_short { Err(Error::OutOfMemory) } else { Ok(()) }
    }
}
