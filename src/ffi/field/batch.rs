//! Steps and reads the bodies of many fields in one call.

use std::ptr;

use libc::c_void;

use super::{
    bodies::{talus_body, talus_load},
    flag,
    forces::{talus_dynamics, talus_forces, talus_velocity},
    handle::talus_field,
    reserved,
    rows::{read_inputs, row_writer, rows_of},
    shapes::talus_pose,
    step::talus_report,
};
use crate::{
    Result,
    error::invalid,
    ffi::{
        guard::{Opaque, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
        threads::{Lent, talus_lend, talus_threads},
    },
    memory,
    soil::{Batch, BodyId, Field, Member, PatchOptions, Workers},
};

/// One body of a batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_batch_body {
    /// The index of its field in the batch.
    pub field: u64,
    /// The body.
    pub body: talus_body,
}

impl talus_batch_body {
    /// One that does not fit is past the end of any batch.
    pub(super) fn index(&self) -> usize {
        self.field.try_into().unwrap_or(usize::MAX)
    }
}

/// Fields, the bodies that the rows of a call stand for, and the threads that do the work. Fill it with
/// `talus_batch_init`. The library keeps none of it. Results are the same for any threads. A bad row is named, and then
/// no field changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_batch {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// Different fields.
    pub fields: *const *mut talus_field,
    /// The number of `fields`.
    pub field_count: usize,
    /// The body of each row, in any order.
    pub bodies: *const talus_batch_body,
    /// The number of `bodies`.
    pub body_count: usize,
    /// The library's threads, or null. With neither these nor `lend`, the caller's thread does all the work.
    pub threads: *mut talus_threads,
    /// The host's threads in place of those, or null.
    pub lend: talus_lend,
    /// What `lend` is given.
    pub context: *mut c_void,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and nullable pointers with no gaps.
unsafe impl Growable for talus_batch {
    const FIRST_SIZE: usize = 8 + 7 * size_of::<usize>();
}

impl Default for talus_batch {
    fn default() -> Self {
        let (fields, bodies, threads, context) = (ptr::null(), ptr::null(), ptr::null_mut(), ptr::null_mut());
        Self {
            struct_size: 0,
            reserved: 0,
            fields,
            field_count: 0,
            bodies,
            body_count: 0,
            threads,
            lend: None,
            context,
        }
    }
}

/// The arguments of `talus_field_height_patch`, for a patch round each body of a batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_patch {
    /// The samples along the body's x.
    pub columns: u32,
    /// The samples across it.
    pub rows: u32,
    /// In metres.
    pub spacing: f64,
    /// 1 if soil on bodies counts.
    pub with_loads: u32,
    /// 0.
    pub reserved: u32,
}

impl talus_patch {
    fn read(&self) -> Result<PatchOptions> {
        reserved("patch", self.reserved)?;
        let with_loads = flag("with_loads", self.with_loads)?;
        Ok(PatchOptions { counts: [self.columns, self.rows], spacing: self.spacing, with_loads })
    }
}

impl Member for &talus_field {
    fn with<R>(&mut self, call: impl FnOnce(&mut Field) -> Result<R>) -> Result<R> {
        self.enter(call)
    }
}

/// Reads a host's list of fields, in which none may come twice.
pub(in crate::ffi) unsafe fn distinct_fields<'a>(
    fields: *const *mut talus_field,
    count: usize,
) -> Result<Vec<&'a talus_field>> {
    // SAFETY: the caller passes on the ABI's contract.
    let given = unsafe { pointers::slice("fields", fields, count) }?;
    // SAFETY: likewise.
    let fields = memory::try_collect(given.iter().map(|&it| unsafe { pointers::input("an item of fields", it) }))?;
    let mut addresses = memory::copy(given)?;
    addresses.sort_unstable();
    if addresses.windows(2).any(|pair| pair[0] == pair[1]) {
        return Err(invalid("fields", "naming one field twice", "name each once"));
    }
    Ok(fields)
}

/// Runs the body of an export on a host's batch, with the bodies of its rows and the number of its fields.
pub(super) unsafe fn with_batch(
    batch: *const talus_batch,
    call: impl FnOnce(Batch<&talus_field>, &[talus_batch_body], usize) -> Result<()>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    guard(|| unsafe {
        let given: talus_batch = pointers::read_struct("batch", batch)?;
        reserved("batch", given.reserved)?;
        let mut fields = distinct_fields(given.fields, given.field_count)?;
        // Only this thread can tell that it is inside a field's callback. Any other would wait for ever.
        fields.iter_mut().try_for_each(|field| field.with(|_| Ok(())))?;
        let workers: &dyn Workers = match (given.threads.is_null(), given.lend) {
            (true, lend) => &Lent(lend, given.context),
            (false, None) => &pointers::input("threads", given.threads)?.0,
            (false, Some(_)) => return Err(invalid("batch.lend", "given along with threads", "be null, or they must")),
        };
        let bodies = pointers::slice("bodies", given.bodies, given.body_count)?;
        call(Batch::new(&mut fields, workers), bodies, given.field_count)
    })
}

/// Fills the `size` bytes of `batch`, which is its `sizeof`, with an empty batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_batch_init(batch: *mut talus_batch, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("batch", batch, size) })
}

/// Does what `talus_field_set_bodies` does, with a row for each body of the batch, and then steps every field. `reports`
/// may be null, or has one for each field, with the `struct_size` of the first set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_batch_step(
    batch: *const talus_batch,
    poses: *const talus_pose,
    velocities: *const talus_velocity,
    dynamics: *const talus_dynamics,
    dt: f64,
    reports: *mut talus_report,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_batch(batch, |mut batch, bodies, field_count| {
            let outs = StructOut::array("reports", reports, rows_of(reports, field_count))?;
            let is_idle = poses.is_null() && velocities.is_null() && dynamics.is_null();
            let bodies = if is_idle { &[] } else { bodies };
            let inputs = read_inputs(bodies.iter().map(|it| it.body), poses, velocities, dynamics)?;
            let rows = memory::collect(bodies.iter().map(talus_batch_body::index).zip(inputs))?;
            outs.zip(batch.step(&rows, dt)?).for_each(|(out, report)| out.write(report.into()));
            Ok(())
        })
    }
}

/// Does what `talus_field_read_bodies` does, with a row for each body of the batch. Unless `patch` is null, `heights`
/// gets what `talus_field_height_patch` gives at each body's pose, one patch after another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_batch_read(
    batch: *const talus_batch,
    forces: *mut talus_forces,
    loads: *mut talus_load,
    patch: *const talus_patch,
    heights: *mut f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        with_batch(batch, |mut batch, bodies, _| {
            let mut write = row_writer(forces, loads, bodies.len())?;
            let patch =
                pointers::slice("patch", patch, rows_of(patch, 1))?.first().map(talus_patch::read).transpose()?;
            let rows = memory::collect(bodies.iter().map(|it| (it.index(), BodyId(it.body))))?;
            let found = batch.read(&rows, patch)?;
            let outs = pointers::slice_out("heights", heights, found.heights.len())?;
            outs.iter_mut().zip(found.heights).for_each(|(out, height)| _ = out.write(height));
            found.bodies.into_iter().for_each(|(forces, load)| write(forces, load));
            Ok(())
        })
    }
}
