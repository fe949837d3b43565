//! Decides when a settle reports, and estimates how far it has come.

use crate::soil::{base::options::Order, solve::relax::multigrid::BURST_ITERATIONS};

/// A settle reports after this many rounds, or this many cells, whichever is first. Either takes a few milliseconds at
/// most, so a cancel is prompt and the callback costs little.
const REPORT_ROUNDS: u64 = 64;
const REPORT_CELLS: u64 = 1 << 20;

/// The iterations that an active cell is expected to need still, as on piles and on surveys a few hundred cells across.
const ITERATIONS_TO_COME: f64 = 500.0;
const MULTIGRID_ITERATIONS_TO_COME: f64 = 16.0;

/// How far [`Field::settle`](super::Field::settle) has come.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The iterations so far.
    pub iterations: u64,
    /// The cells that are still being checked, and the parcels in flight. It ends at 0, but may rise first.
    pub active_cells: u64,
    /// An estimate of the share of this call's work that is done. It never falls, and is 1 at the end alone.
    pub share: f64,
}

// The share is never NaN.
impl Eq for Progress {}

pub(super) struct Meter {
    iterations_to_come: f64,
    iterations_in_a_round: u64,
    /// The rounds and the active cells since the last report.
    rounds: u64,
    cells: u64,
    /// The sum of the active cells over the iterations.
    work: f64,
    last: Progress,
}

impl Meter {
    pub fn new(order: Order) -> Self {
        let (iterations_to_come, iterations_in_a_round) = match order {
            Order::Multigrid => (MULTIGRID_ITERATIONS_TO_COME, BURST_ITERATIONS),
            Order::Sweep | Order::Shuffled => (ITERATIONS_TO_COME, 1),
        };
        let last = Progress { iterations: 0, active_cells: 0, share: 0.0 };
        Self { iterations_to_come, iterations_in_a_round, rounds: 0, cells: 0, work: 0.0, last }
    }

    /// Takes the counts before a round, and gives the progress if a report is due.
    pub fn read(&mut self, iterations: u64, active_cells: u64) -> Option<Progress> {
        let made = iterations - self.last.iterations;
        self.work += made as f64 * self.last.active_cells as f64;
        // A round of several materials may have made many more than it was counted for.
        let more = made.saturating_sub(self.iterations_in_a_round);
        (self.rounds, self.cells) = (self.rounds + more, self.cells + more * self.last.active_cells);
        let share = self.work / (self.work + (active_cells + 1) as f64 * self.iterations_to_come);
        self.last = Progress { iterations, active_cells, share: share.max(self.last.share) };
        let is_due = self.rounds >= REPORT_ROUNDS || self.cells >= REPORT_CELLS;
        if is_due {
            (self.rounds, self.cells) = (0, 0);
        }
        (self.rounds, self.cells) = (self.rounds + 1, self.cells + active_cells * self.iterations_in_a_round);
        is_due.then_some(self.last)
    }
}
