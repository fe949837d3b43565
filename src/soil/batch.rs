//! Steps many fields at once. Fields share nothing, so the number of threads changes no result.

use std::thread;

use parking_lot::Mutex;

use super::{Field, Report};
use crate::{Result, error::in_range, memory};

/// The most threads that one call uses.
pub const MAX_THREADS: u32 = 1024;

/// Runs `work` on every item, on the calling thread and as many more as make `threads`, or one for each core if that
/// is 0. Gives the error of the first item that failed.
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    threads: u32,
    work: impl Fn(&mut T) -> Result<()> + Sync,
) -> Result<()> {
    let threads = match in_range("threads", threads, 0..=MAX_THREADS)? {
        0 => thread::available_parallelism().map_or(1, usize::from),
        threads => threads as usize,
    };
    let (count, queue, failure) =
        (items.len(), Mutex::new(items.iter_mut().enumerate()), Mutex::new((usize::MAX, Ok(()))));
    let take = || queue.lock().next();
    let run = || {
        while let Some((index, item)) = take() {
            if let Err(error) = work(item) {
                let mut first = failure.lock();
                if index < first.0 {
                    *first = (index, Err(error));
                }
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        (1..threads.min(count)).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, run)));
        run();
    });
    failure.into_inner().1
}

/// Steps every field on `threads` threads, or one for each core if that is 0.
///
/// ```
/// use talus::soil::{self, Field, Options};
///
/// let spike = |x, y| if (x, y) == (8, 8) { 1.0 } else { 0.0 };
/// let mut fields = (0..4).map(|_| Field::from_fn(&Options::new(17, 17, 0.1), spike)).collect::<Result<Vec<_>, _>>()?;
/// assert!(soil::step_all(&mut fields, 0.01, 2)?.iter().all(|report| report.iterations == 3));
/// # Ok::<(), talus::Error>(())
/// ```
pub fn step_all(fields: &mut [Field], dt: f64, threads: u32) -> Result<Vec<Report>> {
    fields.iter().try_for_each(|field| field.check_time_step(dt))?;
    let (mut reports, mut jobs) =
        (memory::filled(Report::default(), fields.len())?, memory::with_capacity(fields.len())?);
    jobs.extend(fields.iter_mut().zip(&mut reports));
    for_each(&mut jobs, threads, |(field, report)| field.step(dt).map(|done| **report = done))?;
    Ok(reports)
}
