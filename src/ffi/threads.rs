//! The threads of a batch: the library's, or those that a host lends.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::atomic::{AtomicBool, Ordering},
};

use libc::c_void;

use super::{guard::guard, pointers, status::talus_status};
use crate::{Error, Result, Threads, soil::Workers};

/// Threads for batches, which start when they are first needed and sleep between calls. Any number of batches may share
/// them: a call that finds them in use runs on its own thread alone. The child of a `fork` starts new ones.
pub struct talus_threads(pub(super) Threads);

/// Takes jobs of a batch until none is left.
pub type talus_task = Option<unsafe extern "C" fn(task_context: *mut c_void)>;

/// Lends a batch the host's threads. It calls `task(task_context)` once on each thread that it can spare, and returns 0
/// when all those calls have returned. More calls than `jobs` are of no use. With none, the batch does the jobs on its
/// own thread. Any other result ends the batch's call with `TALUS_ERROR_CALLBACK_FAILED`.
pub type talus_lend = Option<
    unsafe extern "C-unwind" fn(context: *mut c_void, task: talus_task, task_context: *mut c_void, jobs: usize) -> i32,
>;

/// A host's `talus_lend` and its context, which the ABI's contract covers.
pub(super) struct Lent(pub talus_lend, pub *mut c_void);

struct Task<'a> {
    run: &'a (dyn Fn() + Sync),
    has_panicked: AtomicBool,
}

unsafe extern "C" fn run_task(task: *mut c_void) {
    // SAFETY: the host passes on the `Task` that it was given, and only until its callback returns.
    let task = unsafe { &*task.cast::<Task>() };
    task.has_panicked.fetch_or(catch_unwind(AssertUnwindSafe(task.run)).is_err(), Ordering::Relaxed);
}

impl Workers for Lent {
    fn run(&self, jobs: usize, run: &(dyn Fn() + Sync)) -> Result<()> {
        let task = Task { run, has_panicked: AtomicBool::new(false) };
        let task_context = (&raw const task).cast_mut().cast();
        // SAFETY: the ABI's contract covers the callback, and `task` outlives it.
        let status = self.0.map_or(0, |lend| unsafe { lend(self.1, Some(run_task), task_context, jobs) });
        if task.has_panicked.into_inner() {
            return Err(Error::Poisoned("a panic on a lent thread".to_owned()));
        }
        if status == 0 { Ok(()) } else { Err(Error::CallbackFailed(format!("lend returned {status}"))) }
    }
}

/// Makes `count` threads, the caller's among them, or one for each core if that is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_threads_create(count: u32, threads: *mut *mut talus_threads) -> talus_status {
    guard(|| {
        // SAFETY: the ABI's contract.
        let out = unsafe { pointers::output("threads", threads) }?;
        out.write(super::guard::boxed(talus_threads(Threads::new(count)?))?);
        Ok(())
    })
}

/// Ends the threads. Null is accepted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_threads_destroy(threads: *mut talus_threads) -> talus_status {
    guard(|| {
        if !threads.is_null() {
            // SAFETY: `talus_threads_create` boxed it, and the ABI's contract ends its use here.
            drop(unsafe { Box::from_raw(threads) });
        }
        Ok(())
    })
}
