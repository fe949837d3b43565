//! The one owner of all soil: in the terrain, on bodies, in the air, held and exported.
//!
//! Each grain is in exactly one of those places, and only this tier can write to any of them. The tiers above read the
//! terrain through the store, and move soil by taking a [`Lump`] from one place and putting it in another.

mod assembly;
mod audit;
mod carrier;
mod count;
mod dock;
mod edit;
mod flight;
mod loan;
mod packing;
pub mod palette;
mod resample;
mod riding;
mod saved;
mod swept;
mod transfer;
mod window;

use std::ops::Deref;

use carrier::Carrier;
pub use carrier::{CarrierView, Summary};
pub use count::Totals;
pub use edit::{Edit, Values};
pub use flight::{Course, Flier, Flight};
use glam::{DVec3, IVec2};
use loan::Loan;
pub use loan::{Lease, Shares};
use palette::{Lump, Palette};
use resample::Resampler;
pub use riding::RidingLoad;
use rustc_hash::FxHashMap;
pub use saved::{SavedCarrier, SavedSoil};
pub use swept::Leftover;
pub use transfer::Press;
pub use window::Lent;

use super::{
    base::{
        area::Area,
        frame::{floor, nearest},
        options::Options,
    },
    shape::stamp::Stamp,
    terrain::{Terrain, Work},
};
use crate::{Result, memory};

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
    falling: Vec<Falling>,
    flight: Flight,
    is_airborne: bool,
    /// Whether bodies compact the ground.
    packs: bool,
    /// Soil with nowhere to go.
    held: Vec<Clod>,
    /// The steps of each material dropped off the grid or on no-data.
    exported: Vec<i64>,
    /// The columns that an exchange has turned into grains.
    window: FxHashMap<IVec2, Lent>,
    loan: Loan,
    /// The part of a height step that has been poured and has not yet fallen.
    pour_credit: f64,
    /// The mass that the next audit has to find, unless the host has written soil since the last.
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
        Ok(Self {
            terrain: Terrain::new(options, height)?,
            limits_at_start: palette.get(0).limits,
            carriers: Vec::new(),
            falling: Vec::new(),
            flight: Flight::default(),
            is_airborne: options.is_dynamic(),
            packs: options.is_dynamic(),
            held: Vec::new(),
            exported: memory::filled(0, palette.entries.len())?,
            window: FxHashMap::default(),
            loan: Loan::NONE,
            palette,
            pour_credit: 0.0,
            expected_mass: None,
            resampler: Resampler::default(),
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        let mut window = FxHashMap::default();
        window.try_reserve(self.window.len())?;
        window.extend(&self.window);
        Ok(Self {
            window,
            loan: Loan { lease: None, ..self.loan },
            terrain: self.terrain.try_clone()?,
            palette: self.palette.try_clone()?,
            carriers: memory::try_collect(self.carriers.iter().map(Carrier::try_clone))?,
            falling: memory::copy(&self.falling)?,
            flight: self.flight.try_clone()?,
            held: memory::copy(&self.held)?,
            exported: memory::copy(&self.exported)?,
            resampler: Resampler::default(),
            ..*self
        })
    }

    #[inline(always)]
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Whether bodies compact the ground.
    #[inline(always)]
    pub fn packs(&self) -> bool {
        self.packs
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

    /// Has all ground that is not flat checked again, now and after each reset. It is for a start in other materials.
    pub fn recheck_start(&mut self) -> Result<()> {
        self.terrain.wake_edited();
        self.mark_start()
    }

    /// The box round the host's layers.
    pub fn host_layer_area(&mut self) -> Area {
        self.terrain.host_layer_area()
    }

    /// Whether every pair, on the grid and on bodies, is known to be stable.
    pub fn is_settled(&self) -> bool {
        self.terrain.is_at_rest() && self.carriers.iter().all(|carrier| !carrier.active.is_any)
    }

    /// Makes the terrain as it is now the start.
    pub fn mark_start(&mut self) -> Result<()> {
        self.check_no_window(self.grid())?;
        self.terrain.mark_start()?;
        self.limits_at_start = self.palette.get(0).limits;
        Ok(())
    }

    /// Returns the terrain to the start, with the materials of `options`, and forgets all other soil. The slots get
    /// `stamps`. A failure changes nothing.
    pub fn reset(&mut self, options: &Options, stamps: Vec<Stamp>) -> Result<()> {
        let carriers = memory::try_collect(stamps.into_iter().map(Carrier::new))?;
        let palette = Palette::new(options)?;
        self.terrain.reset()?;
        (self.carriers, self.palette) = (carriers, palette);
        // Slopes that stood at the start may not stand in a gentler soil.
        if self.palette.get(0).limits.iter().zip(self.limits_at_start).any(|(&now, then)| now < then) {
            self.terrain.wake_edited();
        }
        self.falling.clear();
        self.flight = Flight::default();
        self.held.clear();
        self.window.clear();
        self.loan = Loan::NONE;
        self.exported.fill(0);
        (self.pour_credit, self.expected_mass) = (0.0, None);
        Ok(())
    }
}
