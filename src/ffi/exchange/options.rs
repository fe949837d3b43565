//! An exchange's options in C.

use crate::{
    exchange::Options,
    ffi::{
        guard::guard,
        pointers::{self, Growable},
        status::talus_status,
    },
    sleep,
};

/// An exchange's settings. Fill it with `talus_exchange_options_init`, and set at least the two radii.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_exchange_options {
    /// The struct's sizeof.
    pub struct_size: u32,
    /// The most grains that the pool may have, up to 100,000,000. The default is 200,000.
    pub max_grains: u32,
    /// Radii are spread evenly from this to `largest_radius`, in metres.
    pub smallest_radius: f64,
    /// At most 3 times `smallest_radius`. The field's `cell_size` must be from an eighth of it to 64 times it.
    pub largest_radius: f64,
    /// Of a solid grain, in kg/m^3. With 0, the default, the bed is as dense as the field's first material when loose.
    pub density: f64,
    /// How far to the side of a wake volume grains may wake, in metres. Less takes fewer grains, and stiffens the bed.
    /// The default, 0, is the halo and two grains more.
    pub margin: f64,
    /// How far under a wake volume, or under the surface if that is lower, grains may wake, in metres. The default, 0,
    /// is the halo, and at least two grains.
    pub depth: f64,
    /// The same seed gives the same packing.
    pub seed: u64,
}

// SAFETY: it is `repr(C)`, starts with its size, and holds only numbers with no padding between them.
unsafe impl Growable for talus_exchange_options {
    const FIRST_SIZE: usize = 56;
}

impl Default for talus_exchange_options {
    fn default() -> Self {
        Options::new(0.0, 0.0).into()
    }
}

impl From<Options> for talus_exchange_options {
    fn from(
        Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed, .. }: Options,
    ) -> Self {
        let struct_size = size_of::<Self>() as u32;
        Self { struct_size, max_grains, smallest_radius, largest_radius, density, margin, depth, seed }
    }
}

impl talus_exchange_options {
    pub(super) fn with_sleep(self, sleep: sleep::Options) -> Options {
        let Self { max_grains, smallest_radius, largest_radius, density, margin, depth, seed, .. } = self;
        Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed, sleep }
    }
}

/// Fills `options` with the defaults. `size` is the caller's `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_exchange_options_init(
    options: *mut talus_exchange_options,
    size: usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("options", options, size) })
}
