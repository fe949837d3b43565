//! Makes, clones, saves, resets and frees a field.

use super::{
    arrays::{self, talus_array},
    options::{instruction_set, talus_field_options},
};
use crate::{
    Result,
    ffi::{
        guard::{self, Handle, Opaque},
        pointers,
        status::talus_status,
    },
    soil::{Field, Write},
};

/// A site: terrain, the bodies on it, and their loads. Any thread may use it, and calls from two take turns.
pub struct talus_field(Handle<Field>);

impl Opaque for talus_field {
    type Value = Field;
    const NAME: &'static str = "field";

    fn wrap(handle: Handle<Field>) -> Self {
        Self(handle)
    }

    fn handle(&self) -> &Handle<Field> {
        &self.0
    }

    fn enter<R>(&self, call: impl FnOnce(&mut Field) -> Result<R>) -> Result<R> {
        self.0.with(|field| {
            field.close_abandoned_windows();
            call(field)
        })
    }
}

/// Makes a field from `heights`, in metres with NaN for no data, or flat at `base_height` if that is null. Flat
/// ground takes no memory for its samples, and neither do `heights` whose strides are both 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_create(
    options: *const talus_field_options,
    heights: *const talus_array,
    field: *mut *mut talus_field,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::create(field, || {
            let options = talus_field_options::read(options)?;
            if heights.is_null() {
                Field::new(&options)
            } else if let Some(height) = arrays::repeated_value("heights", heights, options.size)? {
                let mut field = Field::new(&options)?;
                field.fill_heights(field.grid(), Write::Survey, height)?;
                field.mark_start().map(|()| field)
            } else {
                Field::from_fn(&options, arrays::reader("heights", heights, options.size)?)
            }
        })
    }
}

/// Makes an independent field that continues bit for bit as this one would, with the same body ids. Unlike a restored
/// one, it has the same `instructions`, and the same changes waiting for `talus_field_take_changes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_clone(field: *const talus_field, clone: *mut *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let out = pointers::output("clone", clone)?;
            out.write(guard::boxed(talus_field(Handle::new(field.try_clone()?)))?);
            Ok(())
        })
    }
}

/// Frees a field. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_destroy(field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::destroy(field) }
}

/// Makes the terrain as it is now, with its materials and bedrock, and the bodies' loads, what `talus_field_reset` returns to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_mark_start(field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, Field::mark_start) }
}

/// Turns every window of grains back into terrain with no exchange, and with exactly the soil that the field lent. It is
/// for a clone or a snapshot that was taken while windows were open, and goes on without their exchange. The ground comes
/// back as `TALUS_WINDOW_FILLED` shows it. Their exchange, if there is one, removes its grains in its next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_close_windows(field: *mut talus_field) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, Field::close_windows) }
}

/// Starts a new episode, at a cost that follows the area touched. The terrain and the loads return to what they were when
/// the field was made or last marked. The host's layers, and held and exported soil are gone. Bodies stay, as if each had
/// just been added at the last pose that it was given: they keep their options, and lose their dynamics.
/// `repose_angle` may be null; if not, it replaces that of the first material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_reset(
    field: *mut talus_field,
    seed: u64,
    repose_angle: *const f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let angle = (!repose_angle.is_null()).then(|| pointers::input("repose_angle", repose_angle));
            field.reset(seed, angle.transpose()?.copied())
        })
    }
}

/// Saves the whole field. `size` gets the number of bytes, and `bytes` as many as `capacity` allows, so call it with a
/// capacity of 0 to learn the size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_save(
    field: *const talus_field,
    bytes: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| pointers::write_list("bytes", field.save()?, bytes, capacity, size)) }
}

/// Makes a field that continues bit for bit as the saved one would, with the same body ids. `instructions` is a
/// `TALUS_INSTRUCTIONS_`. Export the whole grid afterwards, since the host's copy may be of a later time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_restore(
    bytes: *const u8,
    size: usize,
    instructions: u32,
    field: *mut *mut talus_field,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::create(field, || Field::restore(pointers::slice("bytes", bytes, size)?, instruction_set(instructions)?))
    }
}
