//! The bodies of a batch, moved by motors of limited force.

use super::{
    batch::{talus_batch, with_batch},
    forces::talus_velocity,
    reserved,
    shapes::talus_pose,
};
use crate::{
    ffi::{
        guard::guard,
        pointers::{self, Growable},
        status::talus_status,
    },
    memory,
    soil::{BodyId, Drive, DrivenBody, Velocity},
};

/// A motor for each of six axes: along the host's three world axes, and about them at the body's origin. The motors bear
/// the body's own weight for free, but not its load's. Fill it with `talus_drive_init`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_drive {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// What each motor moves, in kg or kg m^2. With 0 the axis keeps to its command, whatever the soil does.
    pub inertia: [f64; 6],
    /// The most that each gives, in N or N m.
    pub limit: [f64; 6],
    /// The velocity that each aims for, in m/s or rad/s.
    pub command: [f64; 6],
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_drive {
    const FIRST_SIZE: usize = 152;
}

/// Fills the `size` bytes of `drive`, which is its `sizeof`, with the defaults, which hold the body still.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_drive_init(drive: *mut talus_drive, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("drive", drive, size) })
}

/// Takes `steps` of `dt` in every field, with no engine: each body of the batch moves under its row of `drives` and the
/// soil. Its forces must be on, and its dynamics are replaced. `poses` and `velocities` are the bodies' state, which is
/// read and advanced: where the next step takes each, and how. A body that comes to move too far in one step ends its
/// own field's steps, and is named.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_batch_drive(
    batch: *const talus_batch,
    drives: *const talus_drive,
    poses: *mut talus_pose,
    velocities: *mut talus_velocity,
    dt: f64,
    steps: u32,
) -> talus_status {
    // SAFETY: the ABI's contract. The state is read before it is borrowed for writing.
    unsafe {
        with_batch(batch, |mut batch, bodies, _| {
            let count = bodies.len();
            let drives = pointers::read_structs("drives", drives, count, count)?;
            let states =
                pointers::slice("poses", poses, count)?.iter().zip(pointers::slice("velocities", velocities, count)?);
            let mut rows = memory::try_collect(states.enumerate().map(|(row, (&pose, &velocity))| {
                reserved(format_args!("drives[{row}]"), drives[row].reserved)?;
                let talus_drive { inertia, limit, command, .. } = drives[row];
                let (body, drive) = (BodyId(bodies[row].body), Drive { inertia, limit, command });
                Ok((bodies[row].index(), DrivenBody { body, drive, pose: pose.into(), velocity: velocity.into() }))
            }))?;
            let outcome = batch.drive(&mut rows, dt, steps);
            let outs = pointers::slice_out("poses", poses, count)?.iter_mut();
            for ((pose, velocity), (_, body)) in
                outs.zip(pointers::slice_out("velocities", velocities, count)?).zip(rows)
            {
                let Velocity { linear, angular, belt } = body.velocity;
                pose.write(body.pose.into());
                velocity.write(talus_velocity { linear, angular, belt });
            }
            outcome
        })
    }
}
