//! Shares work out between threads, whoever owns them.

use std::{
    hint,
    sync::{Mutex, PoisonError},
    thread,
};

use orx_concurrent_iter::{ConcurrentIter, IntoConcurrentIter};

use crate::{Result, error::in_range, memory};

/// The most threads that one call uses.
pub const MAX_THREADS: u32 = 1024;
/// A few times what `available_parallelism` takes.
const BYTES_TO_COUNT_CORES: usize = 32 << 10;

/// Threads for a [`Batch`](crate::soil::Batch): a [`Threads`](crate::Threads), or a host's own.
pub trait Workers {
    /// Calls `task` on any threads, and returns when those calls have. Each takes jobs until none is left, so more than
    /// `jobs` calls are of no use. With no call at all, the batch does the jobs on its own thread.
    fn run(&self, jobs: usize, task: &(dyn Fn() + Sync)) -> Result<()>;
}

/// The number that `threads` stands for, where 0 is one for each core.
pub(crate) fn thread_count(threads: u32) -> Result<usize> {
    Ok(match in_range("threads", threads, 0..=MAX_THREADS)? {
        0 => {
            // It reads the process's quota from files, and would abort if the memory for that were refused.
            drop(hint::black_box(memory::with_capacity::<u8>(BYTES_TO_COUNT_CORES)?));
            thread::available_parallelism().map_or(1, usize::from)
        }
        threads => threads as usize,
    })
}

/// Runs `work` on every item, and gives the error of the first that failed.
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    workers: &dyn Workers,
    work: impl Fn(&mut T) -> Result<()> + Sync,
) -> Result<()> {
    let (jobs, queue) = (items.len(), items.into_con_iter());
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
    if jobs > 1 {
        workers.run(jobs, &drain)?;
    }
    drain();
    first_failure.into_inner().unwrap_or_else(PoisonError::into_inner).1
}

/// Like [`for_each`], on a thread for each of `scratch`, which is that thread's alone.
pub(crate) fn for_each_with<T: Send, S: Send>(
    items: &mut [T],
    scratch: &mut [S],
    workers: &dyn Workers,
    work: impl Fn(&mut T, &mut S) -> Result<()> + Sync,
) -> Result<()> {
    let queue = items.into_con_iter();
    for_each(scratch, workers, |own| queue.item_puller().try_for_each(|item| work(item, own)))
}

/// The items at these rising `indices`, all borrowed at once.
pub(crate) fn pick<'a, T>(items: &'a mut [T], indices: &[u32]) -> impl Iterator<Item = &'a mut T> {
    let (mut rest, mut next) = (items.iter_mut(), 0);
    indices.iter().map(move |&index| {
        let skipped = index - std::mem::replace(&mut next, index + 1);
        rest.nth(skipped as usize).expect("the indices rise, and are in range")
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::{Error, Threads};

    #[test]
    fn every_item_is_worked_on_once_and_the_first_failure_is_given() {
        for threads in [0, 1, 2, 7, 200] {
            let mut items: Vec<_> = (0..100).map(|index| (index, 0)).collect();
            let result = for_each(&mut items, &Threads::new(threads).unwrap(), |(index, visits)| {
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
            let result = for_each(&mut [0, 1, 2, 3], &Threads::new(4).unwrap(), |&mut index| {
                all_started.wait();
                if index == 0 { Ok(()) } else { Err(Error::InvalidArgument(index.to_string())) }
            });
            assert_eq!(result, Err(Error::InvalidArgument("1".into())));
        }
    }
}
