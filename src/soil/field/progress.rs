//! When a long call reports to the host, and lets it cancel.

use super::Field;
use crate::{Error, Result};

/// A report is due after this many iterations and sub-steps, or this many cells, whichever is first.
const REPORT_AFTER: (u64, u64) = (64, 1 << 20);

/// How far [`Field::settle`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations so far.
    pub iterations: u64,
    /// The cells that are still being checked. It ends at 0, but may rise first.
    pub active_cells: u64,
}

pub(super) struct Reporter<Callback> {
    callback: Callback,
    /// Since the last report.
    rounds: u64,
    cells: u64,
}

impl<Callback: FnMut(Progress) -> bool> Reporter<Callback> {
    pub fn new(callback: Callback) -> Self {
        Self { callback, rounds: 0, cells: 0 }
    }

    /// Call it before each iteration or sub-step, so that a call with nothing left to do is never cancelled.
    pub fn before_round(&mut self, field: &Field, iterations: u64) -> Result<()> {
        let pending = field.ground.lists.pending.iter().map(|&tile| field.ground.tiles[tile as usize].pending.count());
        let active_cells = pending.sum::<usize>() as u64;
        if self.rounds >= REPORT_AFTER.0 || self.cells >= REPORT_AFTER.1 {
            (self.rounds, self.cells) = (0, 0);
            if !(self.callback)(Progress { iterations, active_cells }) {
                return Err(Error::Cancelled);
            }
        }
        (self.rounds, self.cells) = (self.rounds + 1, self.cells + active_cells);
        Ok(())
    }

    pub fn finish(mut self, iterations: u64) {
        (self.callback)(Progress { iterations, active_cells: 0 });
    }
}
