//! Threads that last between calls. They are here since lending them a borrowed task takes `unsafe`.
//!
//! The locks are the standard ones: parking_lot's share a table with the whole process, which `fork` may copy
//! mid-change.

use std::{
    any::Any,
    mem,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    process,
    sync::{
        Condvar, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    thread,
};

use super::os_thread::{Thread, Work};
use crate::{
    Result, memory,
    soil::{Workers, workers::thread_count},
};

/// How often an eager thread yields and looks again before it sleeps: for about a millisecond. Waking one can take a
/// tenth of that, and a settle hands out hundreds of tasks.
const EAGER_POLLS: u32 = 2000;

/// Threads for batches, which start when they are first needed and sleep between calls.
///
/// A call that finds them in use runs on its own thread alone. The child of a `fork` starts new ones.
pub struct Threads {
    count: usize,
    polls: u32,
    crew: Mutex<Option<Crew>>,
}

struct Crew {
    /// The process that has the helpers.
    process: u32,
    /// One, which the helpers borrow. A `Box` could neither be refused nor be moved meanwhile.
    board: Vec<Board>,
    helpers: Vec<Thread>,
}

#[derive(Default)]
struct Board {
    notice: Mutex<Notice>,
    posted: Condvar,
    finished: Condvar,
    polls: u32,
    /// Counts the changes to the notice that someone may wait for, so that polling takes no lock.
    changes: AtomicU32,
}

#[derive(Default)]
struct Notice {
    task: Option<&'static (dyn Fn() + Sync)>,
    /// The helpers that may still join the task, and those that are in it.
    wanted: usize,
    working: usize,
    panic: Option<Box<dyn Any + Send>>,
    is_closed: bool,
}

impl Board {
    fn notice(&self) -> MutexGuard<'_, Notice> {
        self.notice.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait_while<'a>(
        &'a self,
        signal: &Condvar,
        mut notice: MutexGuard<'a, Notice>,
        waits: impl Fn(&mut Notice) -> bool,
    ) -> MutexGuard<'a, Notice> {
        let mut polls = 0..self.polls;
        while !polls.is_empty() && waits(&mut notice) {
            let seen = self.changes.load(Relaxed);
            drop(notice);
            while polls.next().is_some() && self.changes.load(Relaxed) == seen {
                thread::yield_now();
            }
            notice = self.notice();
        }
        signal.wait_while(notice, waits).unwrap_or_else(PoisonError::into_inner)
    }

    fn announce(&self, signal: &Condvar) {
        self.changes.fetch_add(1, Relaxed);
        signal.notify_all();
    }

    fn run(&self, helpers: usize, task: &(dyn Fn() + Sync)) {
        // SAFETY: the task is taken down, and every helper that took it is waited for, before this returns or unwinds.
        let lent = unsafe { mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(task) };
        let mut notice = self.notice();
        (notice.task, notice.wanted) = (Some(lent), helpers);
        drop(notice);
        self.announce(&self.posted);
        let outcome = catch_unwind(AssertUnwindSafe(task));
        let mut notice = self.notice();
        (notice.task, notice.wanted) = (None, 0);
        notice = self.wait_while(&self.finished, notice, |it| it.working > 0);
        let panic = notice.panic.take().or(outcome.err());
        drop(notice);
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Work for Board {
    fn work(&self) {
        let mut notice = self.notice();
        loop {
            notice = self.wait_while(&self.posted, notice, |it| it.wanted == 0 && !it.is_closed);
            let Some(task) = notice.task else { return };
            (notice.wanted, notice.working) = (notice.wanted - 1, notice.working + 1);
            drop(notice);
            let outcome = catch_unwind(AssertUnwindSafe(task));
            notice = self.notice();
            notice.working -= 1;
            notice.panic = notice.panic.take().or(outcome.err());
            self.announce(&self.finished);
        }
    }
}

impl Crew {
    fn new(polls: u32) -> Result<Self> {
        let board = memory::collect([Board { polls, ..Board::default() }])?;
        Ok(Self { process: process::id(), board, helpers: Vec::new() })
    }

    /// If the system refuses a thread, the others do its share.
    fn run(&mut self, helpers: usize, task: &(dyn Fn() + Sync)) {
        let board = &self.board[0];
        while self.helpers.len() < helpers && self.helpers.try_reserve(1).is_ok() {
            // SAFETY: the board is freed only after `drop` has joined the helpers.
            let Some(helper) = (unsafe { Thread::start(board) }) else { break };
            self.helpers.push(helper);
        }
        board.run(helpers, task);
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        // In the child of a `fork` the helpers do not exist, and one of them may have held the lock.
        if self.process == process::id() {
            let board = &self.board[0];
            board.notice().is_closed = true;
            board.announce(&board.posted);
            self.helpers.drain(..).for_each(Thread::join);
        }
    }
}

impl Threads {
    /// `count` threads, the caller's among them, or one for each core if that is 0.
    pub fn new(count: u32) -> Result<Self> {
        Ok(Self { count: thread_count(count)?, polls: 0, crew: Mutex::new(None) })
    }

    /// For tasks that follow each other closely.
    pub(crate) fn eager(count: usize) -> Self {
        Self { count, polls: EAGER_POLLS, crew: Mutex::new(None) }
    }
}

impl Workers for Threads {
    fn run(&self, jobs: usize, task: &(dyn Fn() + Sync)) -> Result<()> {
        let helpers = self.count.min(jobs).saturating_sub(1);
        let mut crew = if helpers > 0 { self.crew.try_lock().ok() } else { None };
        if let Some(crew) = crew.as_deref_mut().filter(|it| it.as_ref().is_none_or(|it| it.process != process::id())) {
            *crew = Crew::new(self.polls).ok();
        }
        match crew.as_deref_mut() {
            Some(Some(crew)) => crew.run(helpers, task),
            _ => task(),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, sync::Barrier};

    use super::*;

    #[test]
    fn the_same_threads_serve_every_call() {
        for threads in [Threads::new(3).unwrap(), Threads::eager(3)] {
            let (all_in, seen) = (Barrier::new(3), Mutex::new(HashSet::new()));
            let task = || {
                all_in.wait();
                seen.lock().unwrap().insert(thread::current().id());
            };
            (0..20).for_each(|_| threads.run(8, &task).unwrap());
            assert_eq!(seen.lock().unwrap().len(), 3);
        }
    }

    #[test]
    fn a_helpers_panic_reaches_the_caller() {
        let (threads, both_in, caller) = (Threads::new(2).unwrap(), Barrier::new(2), thread::current().id());
        let task = || {
            both_in.wait();
            assert_eq!(thread::current().id(), caller);
        };
        assert!(catch_unwind(AssertUnwindSafe(|| threads.run(2, &task))).is_err());
    }
}
