//! Calls on a sleep controller.

use std::{ffi::c_void, ptr::null_mut};

use arbitrary::Arbitrary;
use talus::ffi::{
    sleep::{controller::*, options::*, pool::*, volume::*},
    status::*,
};
use talus_fuzz::{Number, Small, Vector, plain};

use crate::{last_error, saved, sized, succeeds};

#[derive(Arbitrary, Debug)]
pub struct Setup {
    is_accurate: bool,
    choices: [Small<3>; 3],
    lengths: Option<[Number; 4]>,
}

#[derive(Arbitrary, Debug)]
pub enum Call {
    Add(Vector, Number),
    Remove(Small<8>, Small<2>),
    Move(Small<8>, Vector, Vector),
    FailNextToggle,
    Arm,
    Update(Small<3>, [Vector; 4], Number),
    Release,
    Restore,
}

#[derive(Default)]
struct Host {
    grains: Vec<talus_grain>,
    fails: bool,
}

unsafe extern "C-unwind" fn read(host: *mut c_void, indices: *const u32, count: usize, out: *mut talus_grain) -> i32 {
    // SAFETY: the context is the host, and the library passes `count` indices and places.
    (0..count).for_each(|k| unsafe { *out.add(k) = (&*host.cast::<Host>()).grains[*indices.add(k) as usize] });
    0
}

unsafe extern "C-unwind" fn set_fixed(host: *mut c_void, indices: *const u32, count: usize, fixed: u32) -> i32 {
    // SAFETY: as in `read`.
    let (host, indices) = unsafe { (&mut *host.cast::<Host>(), std::slice::from_raw_parts(indices, count)) };
    indices.iter().for_each(|&index| host.grains[index as usize].fixed = fixed);
    std::mem::take(&mut host.fails).into()
}

impl Host {
    fn pool(&mut self) -> talus_pool {
        let (count, context) = (self.grains.len() as u32, (&raw mut *self).cast());
        talus_pool { count, context, read: Some(read), set_fixed: Some(set_fixed), ..sized!(talus_pool) }
    }
}

pub fn run(setup: &Setup, calls: &[Call]) {
    let (mut options, mut sleep, mut host) = (sized!(talus_sleep_options), null_mut(), Host::default());
    // SAFETY: every pointer is to a live value, and every array is as long as the call is told.
    unsafe {
        if setup.is_accurate {
            succeeds(talus_sleep_options_init_accurate(&mut options, size_of_val(&options)));
        }
        [options.policy, options.quiet_steps, options.up_axis] = setup.choices.map(|choice| choice.0);
        if let Some(lengths) = setup.lengths {
            [options.halo, options.wedge_angle, options.impact_speed, options.support_shift] =
                plain(lengths).map(f64::abs);
        }
        if talus_sleep_create(&options, &mut sleep) != TALUS_OK {
            return;
        }
        for call in calls {
            assert_ne!(make(call, &mut sleep, &mut host), TALUS_ERROR_POISONED, "{call:?}: {}", last_error());
        }
        host.fails = false;
        if talus_sleep_release(sleep, &host.pool()) == TALUS_OK {
            assert!(host.grains.iter().all(|grain| grain.fixed == 0), "release left a grain fixed");
        }
        succeeds(talus_sleep_destroy(sleep));
    }
}

unsafe fn make(call: &Call, handle: &mut *mut talus_sleep, host: &mut Host) -> talus_status {
    let sleep = *handle;
    let is_heeded = |status| [TALUS_OK, TALUS_ERROR_NOT_ARMED].contains(&status);
    // SAFETY: as in `run`.
    unsafe {
        match *call {
            Call::Add(position, radius) => {
                host.grains.push(talus_grain {
                    position: plain(position),
                    radius: radius.0.abs(),
                    ..Default::default()
                });
                let status = talus_sleep_grains_added(sleep, &host.pool(), 1);
                host.grains.truncate(host.grains.len() - usize::from(!is_heeded(status)));
                status
            }
            Call::Remove(Small(index), Small(removal)) => {
                let status = talus_sleep_grains_removed(sleep, &index, 1, removal);
                if status == TALUS_OK {
                    let remove = if removal == TALUS_REMOVAL_KEEP_ORDER { Vec::remove } else { Vec::swap_remove };
                    remove(&mut host.grains, index as usize);
                }
                status
            }
            Call::Move(index, position, velocity) => {
                if let Some(grain) = host.grains.get_mut(index.0 as usize).filter(|grain| grain.fixed == 0) {
                    (grain.position, grain.velocity) = (plain(position), plain(velocity));
                }
                TALUS_OK
            }
            Call::FailNextToggle => {
                host.fails = true;
                TALUS_OK
            }
            Call::Arm => talus_sleep_arm(sleep, &host.pool()),
            Call::Update(shape, vectors, dt) => {
                let [center, size, velocity, angular_velocity] = vectors.map(plain);
                let mut volume = talus_wake_volume { center, velocity, angular_velocity, ..Default::default() };
                (volume.shape, volume.half_extents, volume.qw, volume.qx) = (shape.0, size.map(f64::abs), 1.0, size[2]);
                (volume.radius, volume.half_length) = (size[0].abs(), size[1]);
                talus_sleep_update(sleep, &host.pool(), &volume, 1, dt.0.abs())
            }
            Call::Release => talus_sleep_release(sleep, &host.pool()),
            Call::Restore => {
                let bytes = saved(|bytes, capacity, size| talus_sleep_save(sleep, bytes, capacity, size));
                succeeds(talus_sleep_restore(bytes.as_ptr(), bytes.len(), handle));
                talus_sleep_destroy(sleep)
            }
        }
    }
}
