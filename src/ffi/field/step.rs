//! Steps one field or many, and settles one.

use libc::c_void;

use super::{arrays::talus_rect, batch::distinct_fields, bodies::talus_body, handle::talus_field, shapes::talus_pose};
use crate::{
    Error, Result, Threads,
    error::invalid,
    ffi::{
        guard::{self, Opaque, guard},
        pointers::{self, Growable, StructOut},
        status::talus_status,
    },
    memory,
    soil::{BodyId, Field, Progress, Report, workers},
};

/// What a step did.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_report {
    /// `sizeof` this struct, set by the caller.
    pub struct_size: u32,
    /// 1 if every pair is known to be stable, and nothing is in flight. If not, the next step carries on.
    pub equilibrium: u32,
    /// The iterations run, including a last one that finds nothing to move.
    pub iterations: u64,
    /// The box round the bodies and the host's layers, padded by `cell_buffer`.
    pub body_area: talus_rect,
    /// The box round the cells that soil avalanched from or to, padded by `cell_buffer`.
    pub relax_area: talus_rect,
    /// The box round both.
    pub impact_area: talus_rect,
    /// The soil that has nowhere to go, in m^3.
    pub held: f64,
    /// The soil dropped off the grid or on no-data so far, in m^3.
    pub exported: f64,
    /// The parts into which the bodies' moves were split.
    pub substeps: u32,
    /// 0.
    pub reserved: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_report {
    const FIRST_SIZE: usize = 88;
}

impl From<Report> for talus_report {
    fn from(report: Report) -> Self {
        Self {
            equilibrium: report.equilibrium.into(),
            iterations: report.iterations,
            body_area: report.body_area.into(),
            relax_area: report.relax_area.into(),
            impact_area: report.impact_area.into(),
            held: report.held,
            exported: report.exported,
            substeps: report.substeps,
            ..Self::default()
        }
    }
}

/// A new pose for one body of a batch.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_move {
    /// The index of its field in the batch.
    pub field: u64,
    /// The body.
    pub body: talus_body,
    /// Where to sweep it.
    pub pose: talus_pose,
}

/// Is told the iterations so far and the cells still being checked, with the parcels in flight, which end at 0 but may
/// rise first. It returns 0 to go on, and anything else to cancel.
pub type talus_progress =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, iterations: u64, active_cells: u64) -> i32>;

/// How far a settle has come.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_settle_progress {
    /// `sizeof` this struct, set by the library.
    pub struct_size: u32,
    /// 0.
    pub reserved: u32,
    /// The iterations so far.
    pub iterations: u64,
    /// The cells that are still being checked, and the parcels in flight. It ends at 0, but may rise first.
    pub active_cells: u64,
    /// An estimate of the share of this call's work that is done. It never falls, and is 1 at the end alone.
    pub share: f64,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers with no gaps.
unsafe impl Growable for talus_settle_progress {
    const FIRST_SIZE: usize = 32;
}

/// Is told how far a settle has come, on the thread that called it. It returns 0 to go on, and anything else to cancel.
pub type talus_settle_watcher =
    Option<unsafe extern "C-unwind" fn(context: *mut c_void, progress: *const talus_settle_progress) -> i32>;

unsafe fn with_report(
    field: *mut talus_field,
    report: *mut talus_report,
    call: impl FnOnce(&mut Field) -> Result<Report>,
) -> talus_status {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (out, done) = (StructOut::optional("report", report)?, call(field)?);
            out.into_iter().for_each(|out| out.write(done.into()));
            Ok(())
        })
    }
}

/// Moves the bodies to their poses and relaxes the soil. `dt` is the time step in seconds, and may be 0 unless
/// `iterations_per_second` is set or the model is dynamic. With 0, a body that has moved gets the force of a slow move.
/// `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_step(field: *mut talus_field, dt: f64, report: *mut talus_report) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { with_report(field, report, |field| field.step(dt)) }
}

/// Moves the bodies to their poses and relaxes the soil until it is at rest, which it always comes to. Soil in flight
/// lands first, and what the bodies spill lands at once. `progress` and `report` may be null. After
/// `TALUS_ERROR_CANCELLED`, the next call carries on to the same bits as an unbroken one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_settle(
    field: *mut talus_field,
    progress: talus_progress,
    context: *mut c_void,
    report: *mut talus_report,
) -> talus_status {
    // SAFETY: the ABI's contract, which covers the callback too.
    unsafe {
        let goes_on = |now: Progress| progress.is_none_or(|tell| tell(context, now.iterations, now.active_cells) == 0);
        with_report(field, report, |field| field.settle(goes_on))
    }
}

/// Like `talus_field_settle`, with a callback that is also told the share done. `watcher` and `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_settle_watched(
    field: *mut talus_field,
    watcher: talus_settle_watcher,
    context: *mut c_void,
    report: *mut talus_report,
) -> talus_status {
    let goes_on = |Progress { iterations, active_cells, share }| {
        let struct_size = size_of::<talus_settle_progress>() as u32;
        let progress = talus_settle_progress { struct_size, reserved: 0, iterations, active_cells, share };
        // SAFETY: the ABI's contract, which covers the callback.
        watcher.is_none_or(|tell| unsafe { tell(context, &raw const progress) } == 0)
    };
    // SAFETY: the ABI's contract.
    unsafe { with_report(field, report, |field| field.settle(goes_on)) }
}

/// Changes the option `threads`, which snapshots leave out: a restored field has 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_set_threads(field: *mut talus_field, threads: u32) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe { guard::with(field, |field| field.set_threads(threads)) }
}

/// Checks a whole batch, so that a bad part changes no field.
fn check_batch(fields: &[&talus_field], moves: &[talus_move], dt: f64) -> Result<()> {
    fields.iter().try_for_each(|field| field.handle().with(|field| field.check_time_step(dt)))?;
    for (index, it) in moves.iter().enumerate() {
        let field = usize::try_from(it.field).ok().and_then(|field| fields.get(field));
        let field =
            field.ok_or_else(|| invalid(format_args!("moves[{index}].field"), it.field, "be an index into fields"))?;
        field.handle().with(|field| field.check_pose(BodyId(it.body), it.pose.into())).map_err(
            |error| match error {
                Error::InvalidArgument(why) => Error::InvalidArgument(format!("in moves[{index}], {why}")),
                other => other,
            },
        )?;
    }
    Ok(())
}

/// Sets the poses in `moves`, and then steps `count` different fields on `threads` threads, or one for each core if
/// that is 0. The results are those of one thread. `reports` may be null, or has one for each field, with the
/// `struct_size` of the first set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_step_batch(
    fields: *const *mut talus_field,
    count: usize,
    moves: *const talus_move,
    move_count: usize,
    dt: f64,
    threads: u32,
    reports: *mut talus_report,
) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe {
        let threads = Threads::new(threads)?;
        let (fields, moves) = (distinct_fields(fields, count)?, pointers::slice("moves", moves, move_count)?);
        let outs = StructOut::array("reports", reports, if reports.is_null() { 0 } else { count })?;
        let mut jobs = memory::with_capacity(count)?;
        check_batch(&fields, moves, dt)?;
        for it in moves {
            fields[it.field as usize].handle().with(|field| field.set_pose(BodyId(it.body), it.pose.into()))?;
        }
        jobs.extend(fields.iter().map(|field| (field.handle(), Report::default())));
        workers::for_each(&mut jobs, &threads, |(field, report)| {
            field.with(|field| field.step(dt)).map(|done| *report = done)
        })?;
        outs.zip(jobs).for_each(|(out, (_, report))| out.write(report.into()));
        Ok(())
    })
}
