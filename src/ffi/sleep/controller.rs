//! The sleep controller's functions.

use super::{
    options::{choose, talus_sleep_options},
    pool::{HostPool, talus_grain, talus_pool},
    stats::talus_sleep_stats,
    volume::talus_wake_volume,
};
use crate::{
    Result,
    error::in_range,
    ffi::{
        guard::{self, Handle, Opaque},
        pointers::{self, StructOut},
        status::talus_status,
    },
    sleep::{Controller, MAX_VOLUMES, Removal, WakeVolume},
};

/// The last grain takes the removed one's index. The indices are removed in turn, each as the pool then stands.
pub const TALUS_REMOVAL_SWAP_WITH_LAST: u32 = 0;
/// Later grains move down and keep their order. The indices, all distinct, are those before the removal.
pub const TALUS_REMOVAL_KEEP_ORDER: u32 = 1;

/// Puts the quiet grains of one pool to sleep, and wakes those that moving objects disturb.
pub struct talus_sleep(Handle<Sleep>);

/// A controller, with the buffers that keep a warm update from allocating.
pub(in crate::ffi) struct Sleep {
    controller: Controller,
    grains: Vec<talus_grain>,
    volumes: Vec<WakeVolume>,
}

impl From<Controller> for Sleep {
    fn from(controller: Controller) -> Self {
        Self { controller, grains: Vec::new(), volumes: Vec::new() }
    }
}

impl Opaque for talus_sleep {
    type Value = Sleep;
    const NAME: &'static str = "sleep";

    fn wrap(handle: Handle<Sleep>) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle<Sleep> {
        &self.0
    }
}

unsafe fn with_pool(
    sleep: *mut talus_sleep,
    pool: *const talus_pool,
    call: impl FnOnce(&mut Controller, &mut HostPool) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe { guard::with(sleep, |sleep| call(&mut sleep.controller, &mut HostPool::new(pool, &mut sleep.grains)?)) }
}

/// Makes a controller that is not armed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_create(
    options: *const talus_sleep_options,
    sleep: *mut *mut talus_sleep,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::create(sleep, || {
            Controller::new(pointers::read_struct("options", options)?.to_options()?).map(Sleep::from)
        })
    }
}

/// Frees a controller, or does nothing with null. It calls no callback, so an armed one's sleepers stay fixed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_destroy(sleep: *mut talus_sleep) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::destroy(sleep) }
}

/// Attaches to a settled pool, freezes the grains that are quiet now, and zeroes the statistics.
/// If `set_fixed` fails the controller is armed all the same, so that `talus_sleep_release` can free what did freeze.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_arm(sleep: *mut talus_sleep, pool: *const talus_pool) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pool(sleep, pool, |controller, pool| controller.arm(pool)) }
}

/// Wakes what the volumes (up to 65,536) and the awake grains disturb, then puts grains to sleep by the policy.
/// Call it before every step of the host. It reads the awake grains once, and toggles at most once each way.
/// `dt` is the time in seconds until the next update, over which volumes and fast grains are swept; with 0 nothing is.
/// Grains in a failed toggle count as asleep, and the next update wakes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_update(
    sleep: *mut talus_sleep,
    pool: *const talus_pool,
    volumes: *const talus_wake_volume,
    volume_count: usize,
    dt: f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| {
            sleep.volumes.clear();
            sleep.volumes.try_reserve(in_range("volume_count", volume_count, 0..=MAX_VOLUMES)?)?;
            for (index, volume) in pointers::slice("volumes", volumes, volume_count)?.iter().enumerate() {
                sleep.volumes.push(volume.to_volume(index)?);
            }
            sleep.controller.update(&mut HostPool::new(pool, &mut sleep.grains)?, &sleep.volumes, dt)
        })
    }
}

/// Wakes every sleeper and detaches. It does nothing when not armed, and stays armed if `set_fixed` fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_release(sleep: *mut talus_sleep, pool: *const talus_pool) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pool(sleep, pool, |controller, pool| controller.release(pool)) }
}

/// Forgets the pool without any callback, so the sleepers stay fixed. List them first with `talus_sleep_list_sleeping`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_detach(sleep: *mut talus_sleep) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| {
            sleep.controller.detach();
            Ok(())
        })
    }
}

/// Moves an armed controller, usually a restored one, to a copy of its pool: takes its id and freezes the sleepers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_attach(sleep: *mut talus_sleep, pool: *const talus_pool) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pool(sleep, pool, |controller, pool| controller.attach(pool)) }
}

/// Announces that the host has appended `count` grains, which `pool` includes. They start awake, unless they are fixed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_grains_added(
    sleep: *mut talus_sleep,
    pool: *const talus_pool,
    count: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_pool(sleep, pool, |controller, pool| controller.grains_added(pool, count)) }
}

/// Announces that the host has removed grains, in the way that the `TALUS_REMOVAL_` value says.
/// The next update wakes the sleepers that leant on them, and later ones what leant on those as they give way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_grains_removed(
    sleep: *mut talus_sleep,
    indices: *const u32,
    count: usize,
    removal: u32,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| {
            let removal = choose("removal", removal, "TALUS_REMOVAL_", &[Removal::SwapWithLast, Removal::KeepOrder])?;
            sleep.controller.grains_removed(pointers::slice("indices", indices, count)?, removal)
        })
    }
}

/// Lists the fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic.
/// `count` gets their number, and `indices` as many as fit in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_list_sleeping(
    sleep: *const talus_sleep,
    indices: *mut u32,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| {
            pointers::write_list("indices", sleep.controller.sleeping_grains(), indices, capacity, count)
        })
    }
}

/// Gives the sleeping count, the wake transitions and the other figures. Set `stats->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_get_stats(
    sleep: *const talus_sleep,
    stats: *mut talus_sleep_stats,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| StructOut::new("stats", stats).map(|out| out.write((&sleep.controller).into())))
    }
}

/// Gives the options that the controller was made with. Set `options->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_get_options(
    sleep: *const talus_sleep,
    options: *mut talus_sleep_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| {
            StructOut::new("options", options).map(|out| out.write((*sleep.controller.options()).into()))
        })
    }
}

/// Saves the controller, armed or not; the host saves its own pool.
/// `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_save(
    sleep: *const talus_sleep,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(sleep, |sleep| pointers::write_list("bytes", sleep.controller.save()?, bytes, capacity, count))
    }
}

/// Makes a controller that continues exactly as the saved one would. Follow it with `talus_sleep_attach`, unless the
/// restored pool has the same id and its sleepers are still fixed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_sleep_restore(
    bytes: *const u8,
    size: usize,
    sleep: *mut *mut talus_sleep,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::create(sleep, || Controller::restore(pointers::slice("bytes", bytes, size)?).map(Sleep::from)) }
}
