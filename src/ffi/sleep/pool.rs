//! A host's pool in C: callbacks, or strided arrays in place of the one that reads.

use std::{ffi::c_void, ptr};

use crate::{
    Error, Result,
    error::invalid,
    ffi::{
        guard::guard,
        pointers::{self, Growable},
        status::talus_status,
    },
    sleep::{Grain, Pool},
};

/// A grain array of `double`.
pub const TALUS_GRAIN_F64: u32 = 0;
/// A grain array of `float`.
pub const TALUS_GRAIN_F32: u32 = 1;

/// One grain, as the read callback reports it. It arrives zeroed.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_grain {
    /// Its centre, in metres.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In rad/s.
    pub angular_velocity: [f64; 3],
    /// In metres. It is taken once, when the controller first meets the grain. The guards need it. Without them it
    /// may be 0, and what leant on a removed grain is then found by the pool's spacing.
    pub radius: f64,
    /// Not 0 if the grain is fixed. One that is fixed when the controller first meets it is never changed.
    pub fixed: u32,
    /// Unused.
    pub reserved: u32,
}

/// Fills `grains[k]` with the state of grain `indices[k]`, and returns 0 on success. The indices ascend.
pub type talus_read_grains = Option<
    unsafe extern "C-unwind" fn(
        context: *mut c_void,
        indices: *const u32,
        count: usize,
        grains: *mut talus_grain,
    ) -> i32,
>;

/// Makes grains fixed (1), clearing their velocities and contact history, or dynamic (0), and returns 0 on success.
/// The indices ascend. After a failure, a grain may be asked to take the state that it already has.
pub type talus_set_fixed =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, indices: *const u32, count: usize, fixed: u32) -> i32>;

/// One number or one vector for each grain, in the host's memory. It need not be aligned.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_grain_array {
    /// The first number of grain 0, or null for no array.
    pub data: *const c_void,
    /// Bytes from one grain to the next, which may be negative. Only radii may have 0, for one radius that all share.
    pub stride: isize,
    /// Bytes from x to y and from y to z. 0 means that they are next to each other.
    pub component_stride: isize,
    /// A `TALUS_GRAIN_` value.
    pub scalar: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// A host's grains. It is passed to each call and never kept. Start from `talus_pool_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_pool {
    /// The struct's sizeof.
    pub struct_size: u32,
    /// How many grains it has, up to 100,000,000.
    pub count: u32,
    /// Any number that tells this pool from the host's others.
    pub id: u64,
    /// Passed to the callbacks.
    pub context: *mut c_void,
    /// Required.
    pub set_fixed: talus_set_fixed,
    /// Null to have the arrays below read instead.
    pub read: talus_read_grains,
    /// Required without `read`.
    pub positions: talus_grain_array,
    /// Required without `read`.
    pub velocities: talus_grain_array,
    /// May be left out for grains that do not spin.
    pub angular_velocities: talus_grain_array,
    /// May be left out unless a guard is on.
    pub radii: talus_grain_array,
    /// A byte for each grain, not 0 if it is fixed. May be null if none is.
    pub fixed: *const u8,
    /// Bytes from one of those to the next. 0 means 1.
    pub fixed_stride: isize,
    /// The direction of gravity, at any scale, or zeros if it is not told. While `up_axis` is left at Z, arming takes X
    /// or Y instead if gravity pulls mostly down that axis.
    pub gravity: [f64; 3],
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers and nullable pointers, with no padding.
unsafe impl Growable for talus_pool {
    const FIRST_SIZE: usize = 48 + 17 * size_of::<usize>();
}

impl Default for talus_pool {
    fn default() -> Self {
        let none = talus_grain_array { data: ptr::null(), stride: 0, component_stride: 0, scalar: 0, reserved: 0 };
        Self {
            struct_size: size_of::<Self>() as u32,
            count: 0,
            id: 0,
            context: ptr::null_mut(),
            set_fixed: None,
            read: None,
            positions: none,
            velocities: none,
            angular_velocities: none,
            radii: none,
            fixed: ptr::null(),
            fixed_stride: 0,
            gravity: [0.0; 3],
        }
    }
}

/// Fills `pool` with an empty pool that has no callbacks or arrays. `size` is the caller's `sizeof *pool`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_pool_init(pool: *mut talus_pool, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("pool", pool, size) })
}

/// Refuses a stride that `steps` of would leave the address space.
fn check_stride(name: impl std::fmt::Display, stride: isize, steps: u32) -> Result<()> {
    match stride.unsigned_abs().checked_mul(steps as usize) {
        Some(span) if span <= isize::MAX as usize / 2 => Ok(()),
        _ => Err(invalid(name, stride, "keep the array inside the address space")),
    }
}

impl talus_grain_array {
    fn check(&self, name: &str, count: u32, required: bool, shareable: bool) -> Result<()> {
        if self.data.is_null() {
            let missing = || invalid(format_args!("pool.{name}.data"), "null", "be set when pool.read is null");
            return if required && count > 0 { Err(missing()) } else { Ok(()) };
        }
        if self.scalar > TALUS_GRAIN_F32 {
            return Err(invalid(format_args!("pool.{name}.scalar"), self.scalar, "be a TALUS_GRAIN_ value"));
        }
        if self.reserved != 0 {
            return Err(invalid(format_args!("pool.{name}.reserved"), self.reserved, "be 0"));
        }
        if self.stride == 0 && count > 1 && !shareable {
            return Err(invalid(format_args!("pool.{name}.stride"), 0, "be the bytes from one grain to the next"));
        }
        check_stride(format_args!("pool.{name}.stride"), self.stride, count)?;
        check_stride(format_args!("pool.{name}.component_stride"), self.component_stride, 3)
    }

    #[inline]
    unsafe fn get<const N: usize>(&self, index: u32) -> [f64; N] {
        if self.data.is_null() {
            return [0.0; N];
        }
        let single = self.scalar == TALUS_GRAIN_F32;
        let packed = if single { 4 } else { 8 };
        let step = if self.component_stride == 0 { packed } else { self.component_stride };
        // SAFETY: the strides were checked against overflow, and the ABI's contract makes each grain readable.
        std::array::from_fn(|component| unsafe {
            let number = self.data.byte_offset(index as isize * self.stride + component as isize * step);
            if single { number.cast::<f32>().read_unaligned().into() } else { number.cast::<f64>().read_unaligned() }
        })
    }
}

/// A checked `talus_pool`, for the length of one call.
pub(in crate::ffi) struct HostPool<'a> {
    pool: talus_pool,
    /// What the read callback fills, kept between calls.
    buffer: &'a mut Vec<talus_grain>,
}

impl<'a> HostPool<'a> {
    pub(in crate::ffi) unsafe fn new(pool: *const talus_pool, buffer: &'a mut Vec<talus_grain>) -> Result<Self> {
        // SAFETY: the caller passes on the ABI's contract.
        let pool = unsafe { pointers::read_struct("pool", pool) }?;
        if pool.set_fixed.is_none() {
            return Err(invalid("pool.set_fixed", "null", "be a function"));
        }
        if pool.read.is_none() {
            pool.positions.check("positions", pool.count, true, false)?;
            pool.velocities.check("velocities", pool.count, true, false)?;
            pool.angular_velocities.check("angular_velocities", pool.count, false, false)?;
            pool.radii.check("radii", pool.count, false, true)?;
            check_stride("pool.fixed_stride", pool.fixed_stride, pool.count)?;
        }
        Ok(Self { pool, buffer })
    }

    fn read_arrays(&self, index: u32) -> Grain {
        let pool = &self.pool;
        let fixed_stride = if pool.fixed_stride == 0 { 1 } else { pool.fixed_stride };
        // SAFETY: `new` checked the arrays, and the controller asks only for indices below the count.
        unsafe {
            Grain {
                position: pool.positions.get(index),
                velocity: pool.velocities.get(index),
                angular_velocity: pool.angular_velocities.get(index),
                radius: pool.radii.get::<1>(index)[0],
                fixed: !pool.fixed.is_null() && pool.fixed.offset(index as isize * fixed_stride).read() != 0,
            }
        }
    }
}

pub(in crate::ffi) fn outcome(callback: &str, status: i32) -> Result<()> {
    if status == 0 { Ok(()) } else { Err(Error::CallbackFailed(format!("pool.{callback} returned {status}"))) }
}

impl Pool for HostPool<'_> {
    fn id(&self) -> u64 {
        self.pool.id
    }

    fn gravity(&self) -> [f64; 3] {
        self.pool.gravity
    }

    fn count(&self) -> usize {
        self.pool.count as usize
    }

    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()> {
        let Some(read) = self.pool.read else {
            indices.iter().zip(grains).for_each(|(&index, grain)| *grain = self.read_arrays(index));
            return Ok(());
        };
        self.buffer.clear();
        self.buffer.try_reserve(indices.len())?;
        self.buffer.resize(indices.len(), talus_grain::default());
        // SAFETY: both arrays are as long as the count, and the ABI's contract makes the callback callable.
        outcome("read", unsafe { read(self.pool.context, indices.as_ptr(), indices.len(), self.buffer.as_mut_ptr()) })?;
        for (grain, read) in grains.iter_mut().zip(self.buffer.iter()) {
            let talus_grain { position, velocity, angular_velocity, radius, fixed, .. } = *read;
            *grain = Grain { position, velocity, angular_velocity, radius, fixed: fixed != 0 };
        }
        Ok(())
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        let set_fixed = self.pool.set_fixed.expect("checked in new");
        // SAFETY: the array is as long as the count, and the ABI's contract makes the callback callable.
        outcome("set_fixed", unsafe { set_fixed(self.pool.context, indices.as_ptr(), indices.len(), fixed.into()) })
    }
}
