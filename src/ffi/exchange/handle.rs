//! The exchange's functions.

use super::{
    options::talus_exchange_options,
    pool::{GrowingPool, talus_exchange_pool},
    stats::{TALUS_STATE_ASLEEP, TALUS_STATE_AWAKE, TALUS_STATE_HOST, TALUS_STATE_RIM, talus_exchange_stats},
};
use crate::{
    Result,
    error::in_range,
    exchange::{Exchange, GrainState},
    ffi::{
        field::handle::talus_field,
        guard::{self, Handle, Opaque},
        pointers::{self, StructOut},
        sleep::{options::talus_sleep_options, pool::talus_grain, stats::talus_sleep_stats, volume::talus_wake_volume},
        status::talus_status,
    },
    memory,
    sleep::{self, MAX_VOLUMES},
    soil::Field,
};

/// Turns a field's soil into a pool's grains round moving objects, and back behind them. It has its own sleep controller.
pub struct talus_exchange(Handle<Buffered>);

/// An exchange, with the buffer that its pool's `read` fills.
pub(in crate::ffi) struct Buffered {
    exchange: Exchange,
    grains: Vec<talus_grain>,
}

impl From<Exchange> for Buffered {
    fn from(exchange: Exchange) -> Self {
        Self { exchange, grains: Vec::new() }
    }
}

impl Opaque for talus_exchange {
    type Value = Buffered;
    const NAME: &'static str = "exchange";

    fn wrap(handle: Handle<Buffered>) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle<Buffered> {
        &self.0
    }
}

/// The field is locked first, as it is when one of its own callbacks calls an exchange. Windows that it would close on
/// entry stay open, since this exchange may be a restored copy of the one that left them.
unsafe fn with_both(
    exchange: *mut talus_exchange,
    field: *mut talus_field,
    call: impl FnOnce(&mut Buffered, &mut Field) -> Result<()>,
) -> talus_status {
    guard::guard(|| {
        // SAFETY: the caller passes on the ABI's contract.
        let (field, exchange) = unsafe { (pointers::input("field", field)?, pointers::input("exchange", exchange)?) };
        field.handle().with(|field| exchange.enter(|it| call(it, field)))
    })
}

unsafe fn with_all(
    exchange: *mut talus_exchange,
    field: *mut talus_field,
    pool: *const talus_exchange_pool,
    call: impl FnOnce(&mut Exchange, &mut Field, &mut GrowingPool) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        with_both(exchange, field, |it, field| {
            call(&mut it.exchange, field, &mut GrowingPool::new(pool, &mut it.grains)?)
        })
    }
}

/// Writes what `value` finds in an exchange to a caller's struct.
unsafe fn get<T: pointers::Growable>(
    exchange: *const talus_exchange,
    name: &str,
    out: *mut T,
    value: impl FnOnce(&Exchange) -> T,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe { guard::with(exchange, |it| StructOut::new(name, out).map(|out| out.write(value(&it.exchange)))) }
}

/// Makes an exchange for `field`, with no window yet. It keeps no pointer to the field. `sleep_options` may be null for
/// the accurate preset; their up axis is taken from the field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_create(
    field: *const talus_field,
    options: *const talus_exchange_options,
    sleep_options: *const talus_sleep_options,
    exchange: *mut *mut talus_exchange,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::create(exchange, || {
            let sleep = match sleep_options.is_null() {
                true => sleep::Options::accurate(),
                false => pointers::read_struct("sleep_options", sleep_options)?.to_options()?,
            };
            let options = pointers::read_struct("options", options)?.with_sleep(sleep);
            pointers::input("field", field)?.handle().with(|field| Exchange::new(field, &options).map(Buffered::from))
        })
    }
}

/// Frees an exchange, or does nothing with null. Its field closes the windows with no soil lost, and may be freed before
/// or after it. It calls no callback, so release it first if the pool is to be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_destroy(exchange: *mut talus_exchange) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::destroy(exchange) }
}

/// Moves the windows to the volumes, wakes and freezes grains as `talus_sleep_update` does, and turns those that have left
/// the windows into soil. Call it before every step of the host; `dt` is the time in seconds until the next update.
/// After a failed callback or `TALUS_ERROR_POOL_FULL` no soil is lost, the rest of the update has been tried, and the next
/// one tries again. A callback that calls the field or the exchange gets `TALUS_ERROR_BUSY`.
/// If the field's windows are no longer the exchange's, as after a reset, the field keeps all its soil, and the exchange
/// removes its grains and begins anew.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_update(
    exchange: *mut talus_exchange,
    field: *mut talus_field,
    pool: *const talus_exchange_pool,
    volumes: *const talus_wake_volume,
    volume_count: usize,
    dt: f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_all(exchange, field, pool, |exchange, field, pool| {
            let given = pointers::slice("volumes", volumes, in_range("volume_count", volume_count, 0..=MAX_VOLUMES)?)?;
            let volumes = memory::try_collect(given.iter().enumerate().map(|(index, volume)| volume.to_volume(index)))?;
            exchange.update(field, pool, &volumes, dt)
        })
    }
}

/// Turns every grain back into soil, and closes the windows. A later update opens new ones. Call it before the field's
/// start is marked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_release(
    exchange: *mut talus_exchange,
    field: *mut talus_field,
    pool: *const talus_exchange_pool,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_all(exchange, field, pool, |exchange, field, pool| exchange.release(field, pool)) }
}

/// Moves an exchange, usually a restored one, to a copy of its pool: takes its id, and fixes the sleepers and the rim.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_attach(
    exchange: *mut talus_exchange,
    pool: *const talus_exchange_pool,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(exchange, |it| it.exchange.attach(&mut GrowingPool::new(pool, &mut it.grains)?)) }
}

/// Tells a restored field that its windows are this restored exchange's, so that they close if the exchange is freed before
/// its first update. It does nothing if they are not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_claim(exchange: *mut talus_exchange, field: *mut talus_field) -> talus_status {
    let claim = |it: &mut Buffered, field: &mut Field| {
        it.exchange.claim(field);
        Ok(())
    };
    // SAFETY: the ABI's contract.
    unsafe { with_both(exchange, field, claim) }
}

/// Lists a `TALUS_STATE_` value for each grain of the pool.
/// `count` gets their number, and `states` as many as fit in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_list_states(
    exchange: *const talus_exchange,
    states: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    let number = |state| match state {
        GrainState::Awake => TALUS_STATE_AWAKE as u8,
        GrainState::Asleep => TALUS_STATE_ASLEEP as u8,
        GrainState::Rim => TALUS_STATE_RIM as u8,
        GrainState::Host => TALUS_STATE_HOST as u8,
    };
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(exchange, |it| {
            pointers::write_list("states", it.exchange.grain_states().map(number), states, capacity, count)
        })
    }
}

/// Gives the counts and masses, at a cost that follows the grains. Set `stats->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_get_stats(
    exchange: *const talus_exchange,
    stats: *mut talus_exchange_stats,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { get(exchange, "stats", stats, |it| it.stats().into()) }
}

/// Gives the figures of its sleep controller, which leave out the rim. Set `stats->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_get_sleep_stats(
    exchange: *const talus_exchange,
    stats: *mut talus_sleep_stats,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { get(exchange, "stats", stats, |it| it.sleep().into()) }
}

/// Gives its options, with the values that were chosen for those left at 0. Set `options->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_get_options(
    exchange: *const talus_exchange,
    options: *mut talus_exchange_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { get(exchange, "options", options, |it| (*it.options()).into()) }
}

/// Gives the options of its sleep controller. Set `options->struct_size` first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_get_sleep_options(
    exchange: *const talus_exchange,
    options: *mut talus_sleep_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { get(exchange, "options", options, |it| it.options().sleep.into()) }
}

/// Saves the exchange with its sleep controller. Save the field and the pool at the same moment.
/// `count` gets the snapshot's length, and `bytes` as much as fits in `capacity`; it may be null if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_save(
    exchange: *const talus_exchange,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(exchange, |it| pointers::write_list("bytes", it.exchange.save()?, bytes, capacity, count)) }
}

/// Makes an exchange that continues exactly as the saved one would, over the field that was saved with it. Follow it with
/// `talus_exchange_attach`, unless the restored pool has the same id and its grains are fixed as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_restore(
    bytes: *const u8,
    size: usize,
    exchange: *mut *mut talus_exchange,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::create(exchange, || Exchange::restore(pointers::slice("bytes", bytes, size)?).map(Buffered::from)) }
}
