//! Steps many fields at once. Fields share nothing, so the number of threads changes no result.
//!
//! The threads last for one call, so that `fork` finds none. A rayon pool for each call would more than double the
//! time of a small batch, and its queues share a memory collector with the whole process.

use std::{
    sync::{Mutex, PoisonError},
    thread,
};

use orx_concurrent_iter::{ConcurrentIter, IntoConcurrentIter};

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
    let (helpers, queue) = (1..threads.min(items.len()), items.into_con_iter());
    // The standard mutex, since parking_lot's share a table with the whole process, which `fork` may copy mid-change.
    let first_failure = Mutex::new((usize::MAX, Ok(())));
    let drain = || {
        for (index, error) in queue.item_puller_with_idx().filter_map(|(index, item)| Some((index, work(item).err()?)))
        {
            let mut first = first_failure.lock().unwrap_or_else(PoisonError::into_inner);
            if index < first.0 {
                *first = (index, Err(error));
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share. Joining each one would add half to a small batch.
        helpers.for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, drain)));
        drain();
    });
    first_failure.into_inner().unwrap_or_else(PoisonError::into_inner).1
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

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::Error;

    #[test]
    fn every_item_is_worked_on_once_and_the_first_failure_is_given() {
        for threads in [0, 1, 2, 7, 200] {
            let mut items: Vec<_> = (0..100).map(|index| (index, 0)).collect();
            let result = for_each(&mut items, threads, |(index, visits)| {
                *visits += 1;
                if *index % 10 == 3 { Err(Error::InvalidArgument(index.to_string())) } else { Ok(()) }
            });
            assert_eq!(result, Err(Error::InvalidArgument("3".into())));
            assert!(items.iter().all(|&(_, visits)| visits == 1));
        }
    }

    #[test]
    fn the_first_failure_is_given_whichever_thread_meets_it() {
        // No thread can take two items, since each waits for all the others.
        let all_started = Barrier::new(4);
        for _ in 0..20 {
            let result = for_each(&mut [0, 1, 2, 3], 4, |&mut index| {
                all_started.wait();
                if index == 0 { Ok(()) } else { Err(Error::InvalidArgument(index.to_string())) }
            });
            assert_eq!(result, Err(Error::InvalidArgument("1".into())));
        }
    }
}
