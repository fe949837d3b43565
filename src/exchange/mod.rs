//! Call [`update`](crate::exchange::Exchange::update) before every step of the host.
//! The soil round each wake volume becomes the host's grains, and what the volumes leave behind becomes soil again.
//! This is the only part that knows both [`soil`](crate::soil) and [`sleep`](crate::sleep).

mod block;
mod close;
mod fill;
mod footprint;
mod format1;
mod format2;
mod host;
mod layout;
mod lease;
mod open;
mod options;
mod plan;
mod pool;
mod saved;
mod sizes;
mod stats;
mod update;
mod window;

use std::sync::Weak;

use block::Block;
use glam::DVec3;
use layout::{Grid, Layout};
pub use options::Options;
pub use pool::{NewGrain, Pool};
use sizes::{Size, Sizes};
use stats::Ledger;
pub use stats::{GrainState, Stats};
use window::{Plot, Plots};

use crate::{
    Result,
    error::invalid,
    sleep::{Controller, UpAxis},
    soil::{Field, Lease},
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
/// Dropping it loses no soil: its field closes the windows in its next step, edit or `take_changes`. It cannot reach the
/// pool then, so [`release`](Self::release) it first if the pool is to be used again.
pub struct Exchange {
    options: Options,
    layout: Layout,
    sizes: Sizes,
    block: Block,
    /// The mass of the field's soil that fills the same space as a unit of grains does.
    soil_per_grain: f64,
    /// Whether the options left the density to the exchange.
    is_density_open: bool,
    /// Of the windows of the field that it last met.
    lease: Weak<Lease>,
    sleep: Controller,
    plots: Plots<Plot>,
    /// The host's own grains, which come first in the pool. Every other index here counts from the end of them.
    host_count: u32,
    /// Whether it has looked at a pool since it was made or restored.
    has_seen_pool: bool,
    grains: Vec<Grain>,
    /// Grains that stand for no soil, and that the host has yet to remove. The indices descend.
    leaving: Vec<u32>,
    ledger: Ledger,
    /// Scratch space for one update: the grains that are out of the window, with their velocities.
    strays: Vec<(u32, DVec3)>,
    /// Scratch space for the indices of one callback.
    shifted: Vec<u32>,
}

impl Exchange {
    /// An exchange for `field`, with no window yet.
    pub fn new(field: &Field, options: &Options) -> Result<Self> {
        let (grid, soil_density, mut options) = (Grid::of(field), field.loose_density() as f64, *options);
        options.sleep.up_axis = if grid.is_y_up { UpAxis::Y } else { UpAxis::Z };
        let (sleep, two_grains) = (Controller::new(options.sleep)?, 4.0 * options.largest_radius);
        let is_density_open = options.density == 0.0;
        for (value, default) in [
            (&mut options.density, soil_density / SOLID_SHARE),
            (&mut options.margin, options.sleep.halo + two_grains),
            (&mut options.depth, options.sleep.halo.max(two_grains)),
        ] {
            *value = if *value == 0.0 { default } else { *value };
        }
        let mut exchange = Self::empty(grid, options, sleep)?;
        (exchange.soil_per_grain, exchange.is_density_open) = (exchange.soil_per_grain_in(field), is_density_open);
        Ok(exchange)
    }

    fn soil_per_grain_in(&self, field: &Field) -> f64 {
        let soil_density = field.loose_density() as f64;
        let (ratio, is_default) =
            (soil_density / self.bulk_density(), self.options.density == soil_density / SOLID_SHARE);
        if is_default || (ratio - 1.0).abs() <= SAME_DENSITY { 1.0 } else { ratio }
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
            is_density_open: false,
            lease: Weak::new(),
            sleep,
            plots: Plots::default(),
            host_count: 0,
            has_seen_pool: false,
            grains: Vec::new(),
            leaving: Vec::new(),
            ledger: Ledger::default(),
            strays: Vec::new(),
            shifted: Vec::new(),
        })
    }

    /// Passes the field and the pool of a call, and takes them on if they are new.
    fn check(&mut self, field: &mut Field, pool: &mut dyn Pool) -> Result<()> {
        self.standing(field)?;
        self.suit_density(field, pool)?;
        self.check_pool(pool)?;
        self.take_over(field, self.standing(field)?)
    }

    /// What each grain of the pool is.
    pub fn grain_states(&self) -> impl ExactSizeIterator<Item = GrainState> {
        (0..self.pool_count()).map(|index| match index.checked_sub(self.host_count as usize) {
            None => GrainState::Host,
            Some(own) if self.sleep.is_awake(own) => GrainState::Awake,
            Some(own) if self.sleep.is_in_rim(own) => GrainState::Rim,
            Some(_) => GrainState::Asleep,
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
            host_count: self.host_count,
            restarts: self.ledger.restarts,
        }
    }

    /// Its sleep controller, to which the rim is grains that the host has fixed. It does not see the host's own grains.
    pub fn sleep(&self) -> &Controller {
        &self.sleep
    }

    /// Its options, with the values that were chosen for those left at 0.
    pub fn options(&self) -> &Options {
        &self.options
    }
}
