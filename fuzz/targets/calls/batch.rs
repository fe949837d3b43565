//! The calls for many bodies and many fields. A batch is the field and its clone, which must stay alike.

use std::ptr::{null, null_mut};

use arbitrary::Arbitrary;
use talus::ffi::{
    field::{batch::*, bodies::*, drive::*, episode::*, forces::*, handle::*, options::*, rows::*, shapes::*},
    status::*,
    threads::*,
};
use talus_fuzz::{Number, Place, Small, Vector, plain};

use crate::{field::Body, link::Link, saved, shapes::pose, sized, soil::Soil, succeeds};

#[derive(Arbitrary, Debug)]
pub struct Many {
    rows: [(Body, Place, [Vector; 3]); 2],
    is_one_row: bool,
    call: Call,
}

#[derive(Arbitrary, Debug)]
enum Call {
    Set(Option<Link>),
    Read,
    ResetTo(Ground),
    Step(Option<Link>, Number),
    Drive([[Number; 6]; 3], Number, u8),
    ReadPatches([Small<8>; 2], Small<2>, Number),
    Reset(Ground),
}

#[derive(Arbitrary, Debug)]
struct Ground {
    seed: u8,
    heights: Option<[Number; 3]>,
    is_level: bool,
    material_map: Option<Small<3>>,
    materials: [Option<Soil>; 2],
}

impl Ground {
    unsafe fn with_episode(&self, field: *mut talus_field, call: impl FnOnce(talus_episode) -> i32) -> talus_status {
        let mut options = sized!(talus_field_options);
        // SAFETY: the caller's field is live.
        succeeds(unsafe { talus_field_get_options(field, &mut options) });
        let samples = (options.width * options.height) as usize;
        let repeated = self.heights.iter().flatten().map(|it| it.0).cycle();
        let heights: Vec<_> = repeated.take(if self.is_level { 1 } else { samples }).collect();
        let map: Vec<_> = self.material_map.iter().flat_map(|it| [0, it.0 as u8]).cycle().take(samples).collect();
        let materials: Vec<_> = self.materials.iter().flatten().map(|soil| soil.material()).collect();
        call(talus_episode {
            seed: self.seed.into(),
            heights: heights.as_ptr(),
            height_count: heights.len(),
            material_map: map.as_ptr(),
            material_map_count: map.len(),
            materials: materials.as_ptr(),
            material_count: materials.len(),
            ..sized!(talus_episode)
        })
    }
}

impl Many {
    pub fn is_reset(&self) -> bool {
        matches!(self.call, Call::ResetTo(_) | Call::Reset(_))
    }

    pub fn only_reads(&self) -> bool {
        matches!(self.call, Call::Read | Call::ReadPatches(..))
    }

    pub unsafe fn make(&self, field: *mut talus_field, id: impl Fn(Body) -> u64) -> talus_status {
        let count = if self.is_one_row { 1 } else { 2 };
        let rows = || self.rows[..count].iter().cycle().take(2 * count);
        let ids: Vec<_> = rows().map(|row| id(row.0)).collect();
        let mut poses: Vec<talus_pose> = rows().map(|row| pose(row.1)).collect();
        let velocity = |[linear, angular, belt]: [[f64; 3]; 3]| talus_velocity { linear, angular, belt };
        let mut velocities: Vec<_> = rows().map(|row| velocity(row.2.map(plain))).collect();
        let dynamics = |link: &Option<Link>| link.as_ref().map(|link| [link.dynamics(); 4]);
        let start = |all: &Option<[talus_dynamics; 4]>| all.as_ref().map_or(null(), |all| all.as_ptr());
        let (mut forces, mut loads) = ([sized!(talus_forces); 4], [sized!(talus_load); 4]);
        let (poses, velocities): (*mut _, *mut _) = (poses.as_mut_ptr(), velocities.as_mut_ptr());
        let (forces, loads) = (forces.as_mut_ptr(), loads.as_mut_ptr());
        // SAFETY: the caller's field is live, and each array has a row for every body of both fields.
        unsafe {
            let twinned = |call: &dyn Fn(&talus_batch) -> talus_status| with_twin(field, &ids, call);
            match &self.call {
                Call::Set(link) => {
                    talus_field_set_bodies(field, ids.as_ptr(), count, poses, velocities, start(&dynamics(link)))
                }
                Call::Read => talus_field_read_bodies(field, ids.as_ptr(), count, forces, loads),
                Call::ResetTo(ground) => ground.with_episode(field, |episode| talus_field_reset_to(field, &episode)),
                Call::Step(link, dt) => twinned(&|batch| {
                    talus_batch_step(batch, poses, velocities, start(&dynamics(link)), dt.0.abs(), null_mut())
                }),
                Call::Drive([inertia, limit, command], dt, steps) => {
                    let [inertia, limit] = [inertia, limit].map(|six| six.map(|it| 500.0 * it.0.abs()));
                    let drives = [talus_drive { inertia, limit, command: plain(*command), ..sized!(talus_drive) }; 4];
                    let (dt, steps) = (dt.0.abs() / 20.0, u32::from(steps % 6));
                    let status =
                        twinned(&|batch| talus_batch_drive(batch, drives.as_ptr(), poses, velocities, dt, steps));
                    // A refusal may come after earlier steps have changed the field.
                    if status == TALUS_ERROR_INVALID_ARGUMENT { TALUS_OK } else { status }
                }
                Call::ReadPatches([columns, rows], with_loads, spacing) => {
                    let (columns, rows, with_loads) = (columns.0 % 8, rows.0 % 8, with_loads.0);
                    let patch = talus_patch { columns, rows, spacing: spacing.0, with_loads, reserved: 0 };
                    twinned(&|batch| talus_batch_read(batch, forces, loads, &patch, [0.0; 4 * 64].as_mut_ptr()))
                }
                Call::Reset(ground) => ground.with_episode(field, |episode| {
                    twinned(&|batch| talus_batch_reset(batch, [1, 2].as_ptr(), [episode; 2].as_ptr(), poses))
                }),
            }
        }
    }
}

/// The first half of `ids` are the field's rows, and the rest its clone's.
unsafe fn with_twin(field: *mut talus_field, ids: &[u64], call: &dyn Fn(&talus_batch) -> talus_status) -> talus_status {
    let (mut twin, mut threads) = (null_mut(), null_mut());
    let bodies: Vec<_> = ids
        .iter()
        .enumerate()
        .map(|(row, &body)| talus_batch_body { field: (2 * row / ids.len()) as u64, body })
        .collect();
    // SAFETY: the caller's field is live, and the batch points only at what outlives the call.
    unsafe {
        succeeds(talus_field_clone(field, &mut twin));
        succeeds(talus_threads_create(2, &mut threads));
        let fields = [field, twin];
        let status = call(&talus_batch {
            fields: fields.as_ptr(),
            field_count: fields.len(),
            bodies: bodies.as_ptr(),
            body_count: bodies.len(),
            threads,
            ..sized!(talus_batch)
        });
        if status != TALUS_ERROR_POISONED {
            let [ours, theirs] =
                fields.map(|it| saved(|bytes, capacity, size| talus_field_save(it, bytes, capacity, size)));
            assert!(ours == theirs, "the same rows have made two like fields differ");
        }
        succeeds(talus_threads_destroy(threads));
        succeeds(talus_field_destroy(twin));
        status
    }
}
