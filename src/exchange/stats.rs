//! Where an exchange stands.

/// The exchange's running totals. Masses are in the field's units.
#[derive(Clone, Copy, Default)]
pub(super) struct Ledger {
    /// What the field has lost to the exchange.
    pub taken: i64,
    /// The grains that have become soil, less those born in the plots that have closed.
    pub moved: i64,
    /// What the field's surface has gained for those. Whole steps keep it within a step of their soil.
    pub reshaped: i64,
    pub window_cells: usize,
    pub added: u64,
    pub removed: u64,
    pub thrown: u64,
    pub restarts: u32,
}

/// What a grain of the pool is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GrainState {
    /// The host moves it.
    Awake,
    /// It is fixed until something disturbs it.
    Asleep,
    /// It is part of the window's wall or floor, and nothing wakes it.
    Rim,
    /// It is the host's own, and no soil. The exchange never changes it.
    Host,
}

/// An exchange's counts. The field's `Totals::mass`, `grain_mass` and `remainder` always have the same sum.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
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
    /// The kilograms in a unit of mass. It is the field's: its `Totals::step_volume`.
    pub mass_unit: f64,
    /// The density of a new bed with its voids, in kg/m³.
    pub bulk_density: f64,
    /// The host's own grains, which come before the exchange's in the pool.
    pub host_count: u32,
    /// How often the field's windows were not the exchange's, as after a reset, so that it began anew.
    pub restarts: u32,
}
