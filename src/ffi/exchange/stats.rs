//! An exchange's statistics in C.

use crate::{exchange::Stats, ffi::pointers::Growable};

/// A grain that the host moves.
pub const TALUS_STATE_AWAKE: u32 = 0;
/// A grain that is fixed until something disturbs it.
pub const TALUS_STATE_ASLEEP: u32 = 1;
/// A grain of a window's wall or floor, which nothing wakes.
pub const TALUS_STATE_RIM: u32 = 2;
/// A grain that is the host's own, and no soil. The exchange never changes it.
pub const TALUS_STATE_HOST: u32 = 3;

/// An exchange's counts. The `mass` of the field's totals, `grain_mass` and `remainder` always have the same sum.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_exchange_stats {
    /// The struct's sizeof, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The grains that the exchange has made: awake, asleep and rim.
    pub grain_count: u32,
    /// Those that the host moves.
    pub awake_count: u32,
    /// Those that are fixed until something disturbs them.
    pub sleeping_count: u32,
    /// Those that are the windows' walls and floors.
    pub rim_count: u32,
    /// The field's cells that are in a window.
    pub window_cells: u64,
    /// Grains that the host has added since the exchange was made.
    pub grains_added: u64,
    /// Grains that the host has removed.
    pub grains_removed: u64,
    /// Those of them that left a window while awake.
    pub grains_thrown: u64,
    /// The sum over those of the exchange of each grain's mass, rounded to the nearest `mass_unit`.
    pub grain_mass: i64,
    /// What the field has lost less what the grains have, in the same units. With the default density it is only rounding:
    /// under one height step of a cell for each time that an open plot was filled, and one more.
    pub remainder: i64,
    /// The kilograms in a unit of mass. It is the field's: `step_volume` in `talus_totals`.
    pub mass_unit: f64,
    /// The density of a new bed with its voids, in kg/m^3.
    pub bulk_density: f64,
    /// The host's own grains, which come before the exchange's in the pool.
    pub host_count: u32,
    /// How often the field's windows were not the exchange's, as after a reset, so that it began anew.
    pub restarts: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers with no padding between them.
unsafe impl Growable for talus_exchange_stats {
    const FIRST_SIZE: usize = 88;
}

impl From<Stats> for talus_exchange_stats {
    fn from(stats: Stats) -> Self {
        Self {
            struct_size: size_of::<Self>() as u32,
            reserved: 0,
            grain_count: stats.grain_count,
            awake_count: stats.awake_count,
            sleeping_count: stats.sleeping_count,
            rim_count: stats.rim_count,
            window_cells: stats.window_cells,
            grains_added: stats.grains_added,
            grains_removed: stats.grains_removed,
            grains_thrown: stats.grains_thrown,
            grain_mass: stats.grain_mass,
            remainder: stats.remainder,
            mass_unit: stats.mass_unit,
            bulk_density: stats.bulk_density,
            host_count: stats.host_count,
            restarts: stats.restarts,
        }
    }
}
