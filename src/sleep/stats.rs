//! Figures to tune by.

use serde::{Deserialize, Serialize};

/// What a controller has done since its last `arm`. The totals stay readable after `release`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stats {
    /// Updates that read the pool.
    pub updates: u64,
    /// Grains woken by updates.
    pub wake_transitions: u64,
    /// Grains put to sleep by updates.
    pub sleep_transitions: u64,
    /// Sleepers out of every reach that an impact disturbed.
    pub impact_wakes: u64,
    /// Sleepers out of every reach, and not hit, whose support moved.
    pub support_wakes: u64,
    /// Grains woken by the last update.
    pub last_wakes: u32,
    /// Grains put to sleep by the last update.
    pub last_sleeps: u32,
    /// The mean, over the updates, of the awake share that each left.
    pub mean_awake_share: f64,
}
