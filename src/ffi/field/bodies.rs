//! Bodies and their loads.

use super::{
    flag,
    handle::talus_field,
    shapes::{self, talus_pose, talus_shape},
};
use crate::{
    Result,
    ffi::{
        guard::{self, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    soil::{BodyColumn, BodyId, BodyOptions, Load},
};

/// Names a body in one field. An id is never 0 and never used twice.
pub type talus_body = u64;

/// What a body does to soil. Fill it with `talus_body_options_init`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_body_options {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 1, the default, if it pushes soil aside. With 0 it passes through the terrain, but still catches falling soil.
    pub displaces: u32,
    /// 1, the default, if soil can rest on it.
    pub carries: u32,
    /// 0.
    pub reserved: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_body_options {
    const FIRST_SIZE: usize = 16;
}

impl Default for talus_body_options {
    fn default() -> Self {
        BodyOptions::default().into()
    }
}

impl From<BodyOptions> for talus_body_options {
    fn from(options: BodyOptions) -> Self {
        Self { struct_size: 0, displaces: options.displaces.into(), carries: options.carries.into(), reserved: 0 }
    }
}

impl talus_body_options {
    unsafe fn read(options: *const Self) -> Result<BodyOptions> {
        // SAFETY: the caller passes on the ABI's contract.
        let given = unsafe { pointers::read_struct("options", options) }?;
        super::reserved("options", given.reserved)?;
        Ok(BodyOptions { displaces: flag("displaces", given.displaces)?, carries: flag("carries", given.carries)? })
    }

    pub(super) unsafe fn read_or_default(options: *const Self) -> Result<BodyOptions> {
        // SAFETY: the caller passes on the ABI's contract.
        if options.is_null() { Ok(BodyOptions::default()) } else { unsafe { Self::read(options) } }
    }
}

/// The soil on a body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_load {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// In height steps of one cell, exactly.
    pub steps: i64,
    /// In cubic metres.
    pub volume: f64,
    /// In kilograms.
    pub mass: f64,
    /// Its centre of mass in the world, or the body's origin if there is none.
    pub center: [f64; 3],
    /// The direction of one side of its columns, which are squares one cell wide.
    pub axis: [f64; 3],
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_load {
    const FIRST_SIZE: usize = 80;
}

impl From<Load> for talus_load {
    fn from(Load { steps, volume, mass, center, axis }: Load) -> Self {
        Self { steps, volume, mass, center, axis, ..Self::default() }
    }
}

/// One layer of a body as the soil sees it: three points in the world, one over another.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_body_column {
    /// The layer's underside.
    pub bottom: [f64; 3],
    /// Its upper side, which the soil rests on.
    pub top: [f64; 3],
    /// The top of the soil. It equals `top` where there is none.
    pub surface: [f64; 3],
    /// The soil's thickness in metres.
    pub soil: f64,
    /// The soil's material.
    pub material: u32,
    /// 0.
    pub reserved: u32,
}

/// Fills the `size` bytes of `options`, which is its `sizeof`, with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_body_options_init(options: *mut talus_body_options, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("options", options, size) })
}

/// Adds a body made of `shape_count` shapes, with one load. `options` may be null for the defaults. Until the next step
/// the body is at the last pose that it was given, and catches soil but moves none. It may be 100 m and 4,096 cells
/// long, and a field may have 4,096. To use one mesh many times, see `talus_prepared_shape_create`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_add_body(
    field: *mut talus_field,
    shapes: *const talus_shape,
    shape_count: usize,
    pose: *const talus_pose,
    options: *const talus_body_options,
    body: *mut talus_body,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (pose, out) = (*pointers::input("pose", pose)?, pointers::output("body", body)?);
            let options = talus_body_options::read_or_default(options)?;
            out.write(
                shapes::with_shapes(shapes, shape_count, |shapes| field.add_body(shapes, pose.into(), options))?.0,
            );
            Ok(())
        })
    }
}

/// Removes a body. Its load falls where it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_remove_body(field: *mut talus_field, body: talus_body) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| field.remove_body(BodyId(body))) }
}

/// Lists the bodies. `count` gets their number, and `bodies` as many as `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_list_bodies(
    field: *const talus_field,
    bodies: *mut talus_body,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::write_list("bodies", field.bodies().map(|id| id.0), bodies, capacity, count)
        })
    }
}

/// Gives where the last step left a body, with a rotation of unit length. One that has not been stepped since it was
/// added, or since a reset, is at the last pose that it was given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_body_pose(
    field: *const talus_field,
    body: talus_body,
    pose: *mut talus_pose,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::output("pose", pose)?.write(field.pose(BodyId(body))?.into());
            Ok(())
        })
    }
}

/// Has the next step sweep a body to `pose`, in sub-steps of at most a cell. More than 4,096 of them are refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_pose(
    field: *mut talus_field,
    body: talus_body,
    pose: *const talus_pose,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| field.set_pose(BodyId(body), (*pointers::input("pose", pose)?).into())) }
}

/// Has the next step put a body and its load at `pose`, and disturb nothing on the way. That ends the body's contact
/// with the soil, in `talus_field_settle` as in a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_teleport(
    field: *mut talus_field,
    body: talus_body,
    pose: *const talus_pose,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| field.teleport(BodyId(body), (*pointers::input("pose", pose)?).into())) }
}

/// Gives a body's options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_body_options(
    field: *const talus_field,
    body: talus_body,
    options: *mut talus_body_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            StructOut::new("options", options)?.write(field.body_options(BodyId(body))?.into());
            Ok(())
        })
    }
}

/// Changes a body's options. One that stops carrying drops its load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_body_options(
    field: *mut talus_field,
    body: talus_body,
    options: *const talus_body_options,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| field.set_body_options(BodyId(body), talus_body_options::read(options)?)) }
}

/// Gives the soil on a body, as of the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_load(
    field: *const talus_field,
    body: talus_body,
    load: *mut talus_load,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let found = field.load(BodyId(body))?;
            StructOut::new("load", load).map(|out| out.write(found.into()))
        })
    }
}

/// Lists every layer of a body, loaded or not. To draw the load, see `talus_field_get_load_mesh`.
/// `count` gets their number, and `columns` as many as `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_body_columns(
    field: *const talus_field,
    body: talus_body,
    columns: *mut talus_body_column,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    let describe = |BodyColumn { bottom, top, surface, soil, material }| talus_body_column {
        bottom,
        top,
        surface,
        soil,
        material,
        reserved: 0,
    };
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::write_list("columns", field.body_columns(BodyId(body))?.map(describe), columns, capacity, count)
        })
    }
}

/// Lists a body's triangles in the world, as 9 doubles each, after a mesh has been thinned to what the grid can show.
/// `count` gets the number of triangles, and `corners` as many triangles as `capacity` allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_body_triangles(
    field: *const talus_field,
    body: talus_body,
    corners: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            pointers::write_list("corners", field.body_triangles(BodyId(body))?, corners.cast(), capacity, count)
        })
    }
}
