//! A host's pool in C, with the callbacks that add and remove grains.

use std::{ffi::c_void, ptr};

use crate::{
    Result,
    error::{in_range, invalid},
    exchange::{NewGrain, Pool},
    ffi::{
        guard::guard,
        pointers::{self, Growable},
        sleep::pool::{HostPool, outcome, talus_grain, talus_pool, talus_read_grains, talus_set_fixed},
        status::talus_status,
    },
    memory, sleep,
};

/// A grain for the host to make.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_new_grain {
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// In metres.
    pub radius: f64,
    /// In kilograms.
    pub mass: f64,
}

/// Appends the grains in order, at rest and fixed, and returns 0 on success. If it fails after it has added the first
/// few, it sets `*done` to their number. That arrives as 0.
pub type talus_add_grains = Option<
    unsafe extern "C-unwind" fn(
        context: *mut c_void,
        grains: *const talus_new_grain,
        count: usize,
        done: *mut usize,
    ) -> i32,
>;

/// Removes the grains in turn, each time moving the last grain into the gap, and returns 0 on success. The indices
/// descend. If it fails after it has removed the first few, it sets `*done` to their number. That arrives as 0.
pub type talus_remove_grains = Option<
    unsafe extern "C-unwind" fn(context: *mut c_void, indices: *const u32, count: usize, done: *mut usize) -> i32,
>;

/// A host's grains. Those that it has while the exchange has none are the host's own, and stay at its start. While the
/// exchange has grains, only that adds or removes any. The struct is passed to each call and never kept.
/// Start from `talus_exchange_pool_init`, and set all four callbacks. None of them gets an empty list.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_exchange_pool {
    /// The struct's sizeof.
    pub struct_size: u32,
    /// How many grains it has as the call starts.
    pub count: u32,
    /// Any number that tells this pool from the host's others.
    pub id: u64,
    /// Passed to the callbacks.
    pub context: *mut c_void,
    /// As for a sleep controller. The exchange knows the radii and what is fixed, so it needs only the motion.
    pub read: talus_read_grains,
    /// As for a sleep controller.
    pub set_fixed: talus_set_fixed,
    /// Adds grains.
    pub add: talus_add_grains,
    /// Removes grains.
    pub remove: talus_remove_grains,
    /// Must be null.
    pub reserved: *mut c_void,
    /// 0 if `add` gives each grain its mass. Otherwise the density that the pool gives its grains, in kg/m^3, unless the
    /// exchange's options say what it is. A field with materials refuses one that does not suit its soil.
    pub own_density: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers and nullable pointers, with no padding.
unsafe impl Growable for talus_exchange_pool {
    const FIRST_SIZE: usize = 16 + 6 * size_of::<usize>();
}

impl Default for talus_exchange_pool {
    fn default() -> Self {
        let (struct_size, context, reserved) = (size_of::<Self>() as u32, ptr::null_mut(), ptr::null_mut());
        Self {
            struct_size,
            count: 0,
            id: 0,
            context,
            read: None,
            set_fixed: None,
            add: None,
            remove: None,
            reserved,
            own_density: 0.0,
        }
    }
}

/// Fills `pool` with an empty pool that has no callbacks. `size` is the caller's `sizeof *pool`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_pool_init(pool: *mut talus_exchange_pool, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("pool", pool, size) })
}

/// A checked `talus_exchange_pool`, for the length of one call.
pub(super) struct GrowingPool<'a> {
    pool: talus_exchange_pool,
    count: usize,
    sleepers: HostPool<'a>,
}

impl<'a> GrowingPool<'a> {
    pub(super) unsafe fn new(pool: *const talus_exchange_pool, buffer: &'a mut Vec<talus_grain>) -> Result<Self> {
        // SAFETY: the caller passes on the ABI's contract.
        let pool = unsafe { pointers::read_struct("pool", pool) }?;
        let talus_exchange_pool { count, id, context, read, set_fixed, add, remove, .. } = pool;
        let callbacks = [("read", read.is_some()), ("add", add.is_some()), ("remove", remove.is_some())];
        if let Some((name, _)) = callbacks.into_iter().find(|&(_, is_set)| !is_set) {
            return Err(invalid(format_args!("pool.{name}"), "null", "be a function"));
        } else if !pool.reserved.is_null() {
            return Err(invalid("pool.reserved", "set", "be null"));
        }
        in_range("pool.own_density", pool.own_density, 0.0..=1e5)?;
        let plain = talus_pool { count, id, context, read, set_fixed, ..talus_pool::default() };
        // SAFETY: it is a whole struct, with the caller's callbacks and no arrays.
        Ok(Self { pool, count: count as usize, sleepers: unsafe { HostPool::new(&plain, buffer) }? })
    }
}

impl sleep::Pool for GrowingPool<'_> {
    fn id(&self) -> u64 {
        self.pool.id
    }

    fn count(&self) -> usize {
        self.count
    }

    fn read(&mut self, indices: &[u32], grains: &mut [sleep::Grain]) -> Result<()> {
        self.sleepers.read(indices, grains)
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        self.sleepers.set_fixed(indices, fixed)
    }
}

impl Pool for GrowingPool<'_> {
    fn add(&mut self, grains: &[NewGrain]) -> Result<()> {
        let to_c = |&NewGrain { position, radius, mass }| talus_new_grain { position, radius, mass };
        let (grains, mut done) = (memory::collect(grains.iter().map(to_c))?, 0);
        let add = self.pool.add.expect("checked in new");
        // SAFETY: the array is as long as the count, and the ABI's contract makes the callback callable.
        let status = unsafe { add(self.pool.context, grains.as_ptr(), grains.len(), &mut done) };
        self.count += if status == 0 { grains.len() } else { done.min(grains.len()) };
        outcome("add", status)
    }

    fn remove(&mut self, indices: &[u32]) -> Result<()> {
        let (remove, mut done) = (self.pool.remove.expect("checked in new"), 0);
        // SAFETY: the array is as long as the count, and the ABI's contract makes the callback callable.
        let status = unsafe { remove(self.pool.context, indices.as_ptr(), indices.len(), &mut done) };
        self.count -= if status == 0 { indices.len() } else { done.min(indices.len()) };
        outcome("remove", status)
    }

    fn own_density(&self) -> Option<f64> {
        Some(self.pool.own_density).filter(|&density| density != 0.0)
    }
}
