//! Times the phases of a field's steps.

use super::{flag, handle::talus_field};
use crate::{
    ffi::{
        guard,
        pointers::{Growable, StructOut},
        status::talus_status,
    },
    soil::PhaseTimes,
};

/// The seconds that a field has spent in each phase of its steps and settles, by the wall clock.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_phase_times {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// Flying parcels.
    pub flight: f64,
    /// Finding the forces, which includes solving the machines of a coupling.
    pub forces: f64,
    /// Finding which bodies touch soil or each other.
    pub contacts: f64,
    /// Moving the bodies, and the soil that they push aside.
    pub displacement: f64,
    /// Landing the soil that has fallen.
    pub landing: f64,
    /// Failing the walls of bank.
    pub walls: f64,
    /// Relaxing the terrain, and the soil on bodies that touch it.
    pub avalanches: f64,
    /// Shaking, conveying and relaxing the loads that bodies carry.
    pub loads: f64,
}

// SAFETY: plain numbers, starting with `struct_size`.
unsafe impl Growable for talus_phase_times {
    const FIRST_SIZE: usize = 72;
}

/// With 1, starts the clocks of `talus_field_get_phase_times` from 0. With 0, stops them. They cost about a microsecond a
/// step, and change no result. A clone or a snapshot has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_time_phases(field: *mut talus_field, on: u32) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| flag("on", on).map(|on| field.time_phases(on))) }
}

/// Where the time of the steps and settles has gone since the clocks were started. Without them it is all 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_phase_times(
    field: *const talus_field,
    times: *mut talus_phase_times,
) -> talus_status {
    let describe =
        |PhaseTimes { flight, forces, contacts, displacement, landing, walls, avalanches, loads }| talus_phase_times {
            flight,
            forces,
            contacts,
            displacement,
            landing,
            walls,
            avalanches,
            loads,
            ..Default::default()
        };
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| StructOut::new("times", times).map(|out| out.write(describe(field.phase_times()))))
    }
}
