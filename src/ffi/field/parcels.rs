//! Pours soil with a velocity, and lists what is in the air.

use super::handle::talus_field;
use crate::{
    ffi::{guard, pointers, status::talus_status},
    soil::Parcel,
};

/// Some loose soil in flight.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_parcel {
    /// It lasts until the parcel lands, or merges into an older one. Ids count up from 1 after each reset.
    pub id: u64,
    /// In the world.
    pub position: [f64; 3],
    /// In m/s.
    pub velocity: [f64; 3],
    /// In m^3.
    pub volume: f64,
    /// Of a ball with that volume, to draw it. It hits things as a point.
    pub radius: f64,
    /// An index into the field's materials.
    pub material: u32,
    /// 0.
    pub reserved: u32,
}

/// Like `talus_field_pour`, with a `velocity` of up to 1,000 m/s, which is x, y, z. The static model's soil drops
/// straight down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_pour_moving(
    field: *mut talus_field,
    point: *const f64,
    velocity: *const f64,
    volume: f64,
    material: u32,
    steps: *mut i64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let out = (!steps.is_null()).then(|| pointers::output("steps", steps)).transpose()?;
            let (point, velocity) =
                (*pointers::input("point", point.cast())?, *pointers::input("velocity", velocity.cast())?);
            let fell = field.pour_moving(point, velocity, volume, material)?;
            out.map(|out| out.write(fell));
            Ok(())
        })
    }
}

/// Lists the soil in flight, oldest first. `count` gets the number of parcels, which is at most the options'
/// `max_parcels`, and `parcels` as many as `capacity` allows. The static model has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_parcels(
    field: *const talus_field,
    parcels: *mut talus_parcel,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (slots, count) =
                (pointers::slice_out("parcels", parcels, capacity)?, pointers::output("count", count)?);
            // Unlike `write_list`, this works out only those that fit, so asking for the count costs nothing.
            count.write(field.parcels().len());
            for (slot, Parcel { id, position, velocity, volume, radius, material }) in
                slots.iter_mut().zip(field.parcels())
            {
                slot.write(talus_parcel { id, position, velocity, volume, radius, material, reserved: 0 });
            }
            Ok(())
        })
    }
}
