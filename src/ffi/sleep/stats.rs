//! The controller's statistics in C.

use crate::{ffi::pointers::Growable, sleep::Controller};

/// Where a controller stands, and what it has done since its last `arm`. Set `struct_size` before asking for it.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_sleep_stats {
    /// The struct's sizeof.
    pub struct_size: u32,
    /// 1 while armed.
    pub armed: u32,
    /// Grains that are neither asleep nor fixed by the host. 0 when not armed.
    pub awake_count: u32,
    /// Grains asleep.
    pub sleeping_count: u32,
    /// Grains woken by the last update.
    pub last_wakes: u32,
    /// Grains put to sleep by the last update.
    pub last_sleeps: u32,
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
    /// The awake grains' share of those that the host has not fixed, from 0 to 1.
    pub awake_share: f64,
    /// The mean, over the updates, of the awake share that each left.
    pub mean_awake_share: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers with no padding between them.
unsafe impl Growable for talus_sleep_stats {
    const FIRST_SIZE: usize = 80;
}

impl From<&Controller> for talus_sleep_stats {
    fn from(controller: &Controller) -> Self {
        let stats = controller.stats();
        Self {
            struct_size: size_of::<Self>() as u32,
            armed: controller.is_armed().into(),
            awake_count: controller.awake_count() as u32,
            sleeping_count: controller.sleeping_count() as u32,
            last_wakes: stats.last_wakes,
            last_sleeps: stats.last_sleeps,
            updates: stats.updates,
            wake_transitions: stats.wake_transitions,
            sleep_transitions: stats.sleep_transitions,
            impact_wakes: stats.impact_wakes,
            support_wakes: stats.support_wakes,
            awake_share: controller.awake_share(),
            mean_awake_share: stats.mean_awake_share,
        }
    }
}
