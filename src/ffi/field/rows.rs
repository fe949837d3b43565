//! Many bodies of one field in one call. Each array has a row for each body.

use super::{
    bodies::{talus_body, talus_load},
    forces::{talus_dynamics, talus_forces, talus_velocity},
    handle::talus_field,
    reserved,
    shapes::talus_pose,
};
use crate::{
    Result,
    ffi::{
        guard,
        pointers::{self, StructOut},
        status::talus_status,
    },
    memory,
    soil::{BodyId, BodyInput, Field, Forces, Load},
};

/// The rows of an array that the caller may decline with null.
pub(super) fn rows_of<T>(array: *const T, count: usize) -> usize {
    if array.is_null() { 0 } else { count }
}

/// Joins a host's arrays, any of which may be null, into one input for each of `bodies`.
pub(super) unsafe fn read_inputs(
    bodies: impl ExactSizeIterator<Item = talus_body>,
    poses: *const talus_pose,
    velocities: *const talus_velocity,
    dynamics: *const talus_dynamics,
) -> Result<Vec<BodyInput>> {
    let count = bodies.len();
    // SAFETY: the caller passes on the ABI's contract.
    let (poses, velocities, dynamics) = unsafe {
        (
            pointers::slice("poses", poses, rows_of(poses, count))?,
            pointers::slice("velocities", velocities, rows_of(velocities, count))?,
            pointers::read_structs("dynamics", dynamics, rows_of(dynamics, count), count)?,
        )
    };
    memory::try_collect(bodies.enumerate().map(|(row, body)| {
        dynamics.get(row).map(|given| reserved(format_args!("dynamics[{row}]"), given.reserved)).transpose()?;
        Ok(BodyInput {
            body: BodyId(body),
            pose: poses.get(row).map(|&pose| pose.into()),
            velocity: velocities.get(row).map(|&velocity| velocity.into()),
            dynamics: dynamics.get(row).map(|&dynamics| dynamics.into()),
        })
    }))
}

/// Checks a host's arrays of forces and loads, either of which may be null, and gives what fills their next row.
pub(super) unsafe fn row_writer(
    forces: *mut talus_forces,
    loads: *mut talus_load,
    count: usize,
) -> Result<impl FnMut(Forces, Load)> {
    // SAFETY: the caller passes on the ABI's contract.
    let (mut forces_out, mut loads_out) = unsafe {
        (
            StructOut::array("forces", forces, rows_of(forces, count))?,
            StructOut::array("loads", loads, rows_of(loads, count))?,
        )
    };
    Ok(move |forces: Forces, load: Load| {
        forces_out.next().into_iter().for_each(|out| out.write(forces.into()));
        loads_out.next().into_iter().for_each(|out| out.write(load.into()));
    })
}

/// Does what `talus_field_set_pose`, `talus_field_set_velocity` and `talus_field_set_dynamics` do, for `count` bodies.
/// Each of the last three arrays may be null, which leaves that part as it is. A bad row is named, and then no row is set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_bodies(
    field: *mut talus_field,
    bodies: *const talus_body,
    count: usize,
    poses: *const talus_pose,
    velocities: *const talus_velocity,
    dynamics: *const talus_dynamics,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let bodies = pointers::slice("bodies", bodies, count)?.iter().copied();
            field.set_bodies(&read_inputs(bodies, poses, velocities, dynamics)?)
        })
    }
}

/// Does what `talus_field_get_forces` and `talus_field_get_load` do, for `count` bodies. `forces` and `loads` may each be
/// null, or have the `struct_size` of the first row set. A bad row is named, and then no row is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_read_bodies(
    field: *const talus_field,
    bodies: *const talus_body,
    count: usize,
    forces: *mut talus_forces,
    loads: *mut talus_load,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field: &mut Field| {
            let (bodies, mut write) = (pointers::slice("bodies", bodies, count)?, row_writer(forces, loads, count)?);
            for (row, &body) in bodies.iter().enumerate() {
                field.body_options(BodyId(body)).map_err(|error| error.in_row(row))?;
            }
            for &body in bodies {
                write(field.forces(BodyId(body))?, field.load(BodyId(body))?);
            }
            Ok(())
        })
    }
}
