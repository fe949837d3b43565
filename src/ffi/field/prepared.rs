//! Shapes that are prepared once, for many bodies and many fields.

use super::{
    bodies::{talus_body, talus_body_options},
    handle::talus_field,
    shapes::{self, talus_pose, talus_shape},
};
use crate::{
    ffi::{
        guard::{self, guard},
        pointers,
        status::talus_status,
    },
    soil::PreparedShape,
};

/// The shapes of one body, checked and thinned for a grid. It never changes and has no lock, so any number of threads
/// may use it at once. It may outlive the field that prepared it.
pub struct talus_prepared_shape(PreparedShape);

// With no lock round it, only this keeps the promise about threads.
const _: () = {
    const fn is_shared_safely<T: Send + Sync>() {}
    is_shared_safely::<talus_prepared_shape>();
};

/// Does the work that `talus_field_add_body` does on its shapes, once. The result suits every field with the
/// `cell_size`, `height_step` and `up` of `field`, which is not changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_prepared_shape_create(
    field: *const talus_field,
    shapes: *const talus_shape,
    shape_count: usize,
    prepared: *mut *mut talus_prepared_shape,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let out = pointers::output("prepared", prepared)?;
            let made = shapes::with_shapes(shapes, shape_count, |shapes| field.prepare_shape(shapes))?;
            out.write(guard::boxed(talus_prepared_shape(made))?);
            Ok(())
        })
    }
}

/// Frees a prepared shape. Bodies that were made from it are not affected. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_prepared_shape_destroy(prepared: *mut talus_prepared_shape) -> talus_status {
    guard(|| {
        if !prepared.is_null() {
            // SAFETY: `talus_prepared_shape_create` boxed it, and the ABI's contract ends its use here.
            drop(unsafe { Box::from_raw(prepared) });
        }
        Ok(())
    })
}

/// Like `talus_field_add_body`, with the same results, but the body shares the triangles of `prepared`. It is refused
/// if that was prepared for another `cell_size`, `height_step` or `up`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_add_prepared_body(
    field: *mut talus_field,
    prepared: *const talus_prepared_shape,
    pose: *const talus_pose,
    options: *const talus_body_options,
    body: *mut talus_body,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (pose, out) = (*pointers::input("pose", pose)?, pointers::output("body", body)?);
            let options = talus_body_options::read_or_default(options)?;
            out.write(field.add_prepared_body(&pointers::input("prepared", prepared)?.0, pose.into(), options)?.0);
            Ok(())
        })
    }
}
