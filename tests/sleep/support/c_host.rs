//! A settled pool behind the C ABI, with one wake sphere that circles in it.

use std::{ffi::c_void, ptr};

use talus::ffi::{
    sleep::{controller::*, options::*, pool::*, stats::*, volume::*},
    status::TALUS_OK,
};

/// Updates in one circle, at 240 a second.
pub const LAP: usize = 480;
const LAYERS: usize = 8;
const RADIUS: f64 = 0.02;

unsafe extern "C-unwind" fn read(
    context: *mut c_void,
    indices: *const u32,
    count: usize,
    out: *mut talus_grain,
) -> i32 {
    // SAFETY: the context is the pool's grains, and the library passes `count` valid indices and places.
    (0..count).for_each(|k| unsafe { *out.add(k) = *context.cast::<talus_grain>().add(*indices.add(k) as usize) });
    0
}

unsafe extern "C-unwind" fn set_fixed(context: *mut c_void, indices: *const u32, count: usize, fixed: u32) -> i32 {
    // SAFETY: as in `read`.
    (0..count).for_each(|k| unsafe { (*context.cast::<talus_grain>().add(*indices.add(k) as usize)).fixed = fixed });
    0
}

pub struct CHost {
    sleep: *mut talus_sleep,
    grains: Vec<talus_grain>,
}

impl CHost {
    /// A lattice of `nx` × `ny` × 8 touching grains, centred on the z axis.
    pub fn armed(nx: usize, ny: usize, preset: bool) -> Self {
        let grain = |k: usize| {
            let place =
                [(k % nx) as f64 - (nx / 2) as f64, (k / nx % ny) as f64 - (ny / 2) as f64, (k / nx / ny) as f64];
            talus_grain { position: place.map(|n| n * 2.0 * RADIUS), radius: RADIUS, ..talus_grain::default() }
        };
        let mut host = Self { sleep: ptr::null_mut(), grains: (0..nx * ny * LAYERS).map(grain).collect() };
        let mut options = talus_sleep_options::default();
        let init = if preset { talus_sleep_options_init_accurate } else { talus_sleep_options_init };
        // SAFETY: every pointer is to a live value.
        unsafe {
            assert_eq!(init(&mut options, size_of_val(&options)), TALUS_OK);
            assert_eq!(talus_sleep_create(&options, &mut host.sleep), TALUS_OK);
            assert_eq!(talus_sleep_arm(host.sleep, &host.pool()), TALUS_OK);
        }
        host
    }

    fn pool(&mut self) -> talus_pool {
        let (count, context) = (self.grains.len() as u32, self.grains.as_mut_ptr().cast());
        talus_pool { count, context, read: Some(read), set_fixed: Some(set_fixed), ..talus_pool::default() }
    }

    /// The circle keeps the whole reach inside a pool of 50 × 40 grains.
    pub fn lap(&mut self) {
        let (circle, turn) = (0.25, std::f64::consts::TAU / LAP as f64);
        for step in 0..LAP {
            let (sin, cos) = (turn * step as f64).sin_cos();
            let center = [circle * cos, circle * sin, 0.2];
            let velocity = [-sin, cos, 0.0].map(|direction| direction * circle * turn * 240.0);
            let sphere = talus_wake_volume { center, velocity, radius: 0.1, ..talus_wake_volume::default() };
            // SAFETY: every pointer is to a live value.
            assert_eq!(unsafe { talus_sleep_update(self.sleep, &self.pool(), &sphere, 1, 1.0 / 240.0) }, TALUS_OK);
        }
    }

    /// Shoots `count` grains from a corner through the pool at an absurd speed, and times the update that sees them.
    #[allow(dead_code, reason = "only the benchmark uses it")]
    pub fn time_strays(&mut self, count: usize) -> std::time::Duration {
        let corner = self.grains[0].position;
        let stray = talus_grain { position: corner, velocity: [2e9, 1e9, 4e7], radius: RADIUS, ..Default::default() };
        self.grains.resize(self.grains.len() + count, stray);
        // SAFETY: every pointer is to a live value.
        unsafe {
            assert_eq!(talus_sleep_grains_added(self.sleep, &self.pool(), count), TALUS_OK);
            let start = std::time::Instant::now();
            assert_eq!(talus_sleep_update(self.sleep, &self.pool(), ptr::null(), 0, 1.0 / 240.0), TALUS_OK);
            start.elapsed()
        }
    }

    pub fn stats(&self) -> talus_sleep_stats {
        let mut stats = talus_sleep_stats { struct_size: size_of::<talus_sleep_stats>() as u32, ..Default::default() };
        // SAFETY: every pointer is to a live value.
        assert_eq!(unsafe { talus_sleep_get_stats(self.sleep, &mut stats) }, TALUS_OK);
        stats
    }
}

impl Drop for CHost {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again.
        unsafe { talus_sleep_destroy(self.sleep) };
    }
}
