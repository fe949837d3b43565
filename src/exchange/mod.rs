//! Call [`update`](crate::exchange::Exchange::update) before every step of the host, with a pool that starts empty.
//! The soil round each wake volume becomes the host's grains, and what the volumes leave behind becomes soil again.
//! This is the only part that knows both [`soil`](crate::soil) and [`sleep`](crate::sleep).

mod block;
mod close;
mod fill;
mod footprint;
mod format1;
mod layout;
mod open;
mod options;
mod plan;
mod pool;
mod saved;
mod sizes;
mod stats;
mod update;
mod window;

use block::Block;
use glam::DVec3;
use layout::{Grid, Layout};
pub use options::Options;
pub use pool::{NewGrain, Pool};
use sizes::{Size, Sizes};
use stats::Ledger;
pub use stats::{GrainState, Stats};
use window::{Patch, Patches};

use crate::{
    Error, Result,
    error::invalid,
    memory,
    sleep::{Controller, UpAxis},
    soil::Field,
};

/// The share of space that poured grains fill, to within 4% for every range of radii.
const SOLID_SHARE: f64 = 0.583;
/// A bed whose density is within this share of the soil's is traded for it mass for mass.
const SAME_DENSITY: f64 = 0.03;

/// What the exchange knows of one grain of the pool. Positions are local.
#[derive(Clone, Copy)]
struct Grain {
    birthplace: DVec3,
    /// The last that was finite.
    position: DVec3,
    size: Size,
}

impl Grain {
    #[inline]
    fn moved_to(&mut self, position: DVec3) {
        if position.is_finite() {
            self.position = position;
        }
    }
}

/// Turns a field's soil into a pool's grains round moving objects, and back behind them.
///
/// Dropping it calls nothing, so [`release`](Self::release) it first, or the field keeps its window.
pub struct Exchange {
    options: Options,
    layout: Layout,
    sizes: Sizes,
    block: Block,
    /// The mass of the field's soil that fills the same space as a unit of grains does.
    soil_per_grain: f64,
    sleep: Controller,
    patches: Patches<Patch>,
    /// By the pool's index.
    grains: Vec<Grain>,
    /// Grains that stand for no soil, and that the host has yet to remove. The indices descend.
    leaving: Vec<u32>,
    ledger: Ledger,
    /// Scratch space for one update: the grains that are out of the window, with their velocities.
    strays: Vec<(u32, DVec3)>,
}

impl Exchange {
    /// An exchange for `field`, with no window yet.
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let (grid, soil_density, mut options) = (Grid::of(field), field.loose_density() as f64, *options);
        options.sleep.up_axis = if grid.is_y_up { UpAxis::Y } else { UpAxis::Z };
        let (sleep, two_grains) = (Controller::new(options.sleep)?, 4.0 * options.largest_radius);
        let is_matched = options.density == 0.0;
        for (value, default) in [
            (&mut options.density, soil_density / SOLID_SHARE),
            (&mut options.margin, options.sleep.halo + two_grains),
            (&mut options.depth, options.sleep.halo.max(two_grains)),
        ] {
            *value = if *value == 0.0 { default } else { *value };
        }
        let mut exchange = Self::empty(grid, options, sleep)?;
        let ratio = soil_density / exchange.bulk_density();
        exchange.soil_per_grain = if is_matched || (ratio - 1.0).abs() <= SAME_DENSITY { 1.0 } else { ratio };
        Ok(exchange)
    }

    fn empty(grid: Grid, options: Options, sleep: Controller) -> Result<Self> {
        let layout = Layout::new(grid, &options)?;
        if options.sleep.period != [0.0; 3] {
            return Err(invalid("the sleep options' period", "set", "be 0, since a field does not repeat"));
        }
        let units_per_volume = options.density / grid.mass_unit();
        let sizes = Sizes { smallest: options.smallest_radius, largest: options.largest_radius, units_per_volume };
        Ok(Self {
            options,
            layout,
            sizes,
            block: Block::new(&sizes, options.seed)?,
            soil_per_grain: 1.0,
            sleep,
            patches: Patches::default(),
            grains: Vec::new(),
            leaving: Vec::new(),
            ledger: Ledger::default(),
            strays: Vec::new(),
        })
    }

    /// Passes the field and the pool of the last call. An exchange with no grains takes any empty pool.
    fn check(&mut self, field: &Field, pool: &mut dyn Pool) -> Result<()> {
        if Grid::of(field) != self.layout.grid {
            let must = "have the size, cell_size, height_step, origin and up axis that the exchange was made for";
            return Err(invalid("the field", "another", must));
        }
        if field.window_cells() != self.ledger.window_cells {
            let must = format_args!(
                "be the exchange's, {}: give a field one exchange, restore their snapshots together, and release it \
                 before a reset, or else make a new one with an empty pool",
                self.ledger.window_cells
            );
            return Err(invalid("the number of cells in the field's window", field.window_cells(), must));
        }
        match self.sleep.armed_pool() {
            Some((armed, _)) if armed != pool.id() && !self.grains.is_empty() => {
                Err(Error::WrongPool { armed, given: pool.id() })
            }
            _ if pool.count() != self.grains.len() => Err(self.miscounted(pool)),
            Some((armed, _)) if armed == pool.id() => Ok(()),
            Some(_) => self.sleep.attach(pool),
            None => self.sleep.arm(pool),
        }
    }

    fn miscounted(&self, pool: &dyn Pool) -> Error {
        let must = format_args!("be {}, since only the exchange may add or remove its grains", self.grains.len());
        invalid("the pool's count", pool.count(), must)
    }

    /// Moves an exchange, usually a restored one, to a copy of its pool, and fixes the sleepers and the rim there.
    pub fn attach(&mut self, pool: &mut dyn Pool) -> Result<()> {
        if pool.count() != self.grains.len() {
            return Err(self.miscounted(pool));
        }
        let rim = memory::collect((0..pool.count() as u32).filter(|&index| self.sleep.is_in_rim(index as usize)))?;
        if !rim.is_empty() {
            pool.set_fixed(&rim, true)?;
        }
        if self.sleep.is_armed() { self.sleep.attach(pool) } else { Ok(()) }
    }

    /// What each grain of the pool is.
    pub fn grain_states(&self) -> impl ExactSizeIterator<Item = GrainState> {
        (0..self.grains.len()).map(|index| match (self.sleep.is_awake(index), self.sleep.is_in_rim(index)) {
            (true, _) => GrainState::Awake,
            (_, true) => GrainState::Rim,
            _ => GrainState::Asleep,
        })
    }

    fn bulk_density(&self) -> f64 {
        self.options.density * self.block.solid_share
    }

    /// Its counts and masses. The cost follows the grains.
    pub fn stats(&self) -> Stats {
        let [grain_count, awake_count, sleeping_count] =
            [self.grains.len(), self.sleep.awake_count(), self.sleep.sleeping_count()].map(|count| count as u32);
        let grain_mass = self.grains.iter().fold(0_i64, |sum, grain| sum.wrapping_add(grain.size.mass));
        Stats {
            grain_count,
            awake_count,
            sleeping_count,
            rim_count: grain_count - awake_count - sleeping_count,
            window_cells: self.ledger.window_cells as u64,
            grains_added: self.ledger.added,
            grains_removed: self.ledger.removed,
            grains_thrown: self.ledger.thrown,
            grain_mass,
            remainder: self.ledger.taken.wrapping_sub(grain_mass),
            mass_unit: self.layout.grid.mass_unit(),
            bulk_density: self.bulk_density(),
        }
    }

    /// Its sleep controller, to which the rim is grains that the host has fixed.
    pub fn sleep(&self) -> &Controller {
        &self.sleep
    }

    /// Its options, with the values that were chosen for those left at 0.
    pub fn options(&self) -> &Options {
        &self.options
    }
}
