//! The threads of a field, and the memory that each works in.

use super::{super::block::Workspace, level::Level};
use crate::{
    Result, Threads, memory,
    soil::{
        base::{
            options::Options,
            simd::{InstructionSet, Vectorised},
            workers::{for_each_with, thread_count},
        },
        solve::relax::kernel::Sheet,
    },
};

/// A thread is used for this many tiles or more, which take longer to relax than it does to start.
pub const TILES_FOR_A_THREAD: usize = 96;

/// What one thread works in.
pub struct Desk {
    pub workspace: Workspace,
    /// Empty until a coarse grid needs it.
    pub margins: Vec<Sheet>,
}

/// Work on one item, whose `run` is `#[inline(always)]` like that of [`Vectorised`].
pub trait Task<Item>: Sync {
    fn run(&self, item: &mut Item, desk: &mut Desk) -> Result<()>;
}

struct Call<'a, T, Item>(&'a T, &'a mut Item, &'a mut Desk);

impl<T: Task<Item>, Item> Vectorised for Call<'_, T, Item> {
    type Output = Result<()>;

    #[inline(always)]
    fn run(self) -> Result<()> {
        self.0.run(self.1, self.2)
    }
}

pub struct Crew {
    instruction_set: InstructionSet,
    threads: usize,
    /// The caller's, and one for each other thread that has been needed.
    desks: Vec<Desk>,
    /// They last until the end of the call that first needs them.
    helpers: Option<Threads>,
    /// Kept through a settle for their memory alone.
    pub(super) coarse_grids: Vec<Level>,
}

impl Crew {
    pub fn new(options: &Options) -> Result<Self> {
        Self::of(options.instruction_set.available(), thread_count(options.threads)?)
    }

    fn of(instruction_set: InstructionSet, threads: usize) -> Result<Self> {
        let mut crew = Self { instruction_set, threads, desks: Vec::new(), helpers: None, coarse_grids: Vec::new() };
        crew.furnish(1).map(|()| crew)
    }

    pub fn try_clone(&self) -> Result<Self> {
        Self::of(self.instruction_set, self.threads)
    }

    pub fn instruction_set(&self) -> InstructionSet {
        self.instruction_set
    }

    pub fn set_threads(&mut self, threads: u32) -> Result<()> {
        self.threads = thread_count(threads)?;
        self.desks.truncate(self.threads);
        Ok(())
    }

    pub fn own_workspace(&mut self) -> &mut Workspace {
        &mut self.desks[0].workspace
    }

    pub fn end_call(&mut self) {
        (self.helpers, self.coarse_grids) = (None, Vec::new());
    }

    fn furnish(&mut self, threads: usize) -> Result<()> {
        self.desks.try_reserve_exact(threads.saturating_sub(self.desks.len()))?;
        while self.desks.len() < threads {
            memory::push(&mut self.desks, Desk { workspace: Workspace::new(), margins: Vec::new() })?;
        }
        Ok(())
    }

    /// Runs a task on every item, which hold so many `tiles` in all. Only the task itself can fail.
    pub fn share<Item: Send>(&mut self, items: &mut [Item], tiles: usize, task: &impl Task<Item>) -> Result<()> {
        let wanted = self.threads.min(tiles / TILES_FOR_A_THREAD).min(items.len()).max(1);
        // With no memory for another thread, those that have some do its share.
        let threads = self.furnish(wanted).map_or(self.desks.len(), |()| wanted);
        let set = self.instruction_set;
        let work = |item: &mut Item, desk: &mut Desk| set.run(Call(task, item, desk));
        if threads == 1 {
            return items.iter_mut().try_for_each(|item| work(item, &mut self.desks[0]));
        }
        let helpers = self.helpers.get_or_insert_with(|| Threads::eager(self.threads));
        for_each_with(items, &mut self.desks[..threads], helpers, work)
    }
}
