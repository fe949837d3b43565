//! What a multigrid settle does next.

/// The rounds after a small correction and before the next: bursts, with lines settled between them.
const CALM_ROUNDS: u32 = 11;
/// With several materials, a correction brings others to the top of a whole pile, and so stirs up what was nearly at rest.
const MIXED_CALM_ROUNDS: u32 = 71;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Round {
    /// A few iterations on the field's own grid.
    Burst,
    /// A correction from the coarse grids down to the one with this index.
    Correction {
        depth: usize,
    },
    Lines,
}

#[derive(Clone, Copy)]
pub struct Schedule {
    pub corrections: u32,
    /// The rounds before the next correction.
    pub rounds_left: u32,
}

impl Schedule {
    pub const START: Self = Self { corrections: 0, rounds_left: 1 };

    pub fn is_possible(self) -> bool {
        self.rounds_left <= MIXED_CALM_ROUNDS
    }

    /// Each correction goes one grid deeper than the last. So the finer grids keep up, and bury a low wall before the
    /// coarse ones, which cannot cross it, have led the soil another way.
    pub fn next(&mut self) -> Round {
        let left = self.rounds_left;
        self.rounds_left = left.saturating_sub(1);
        match left {
            0 => Round::Correction { depth: (self.corrections as usize).saturating_add(1) },
            _ if left % 2 == 1 => Round::Burst,
            _ => Round::Lines,
        }
    }

    /// The first is too shallow to tell whether much is left to move.
    pub fn note_correction(&mut self, is_small: bool, is_mixed: bool) {
        let calm = if is_mixed { MIXED_CALM_ROUNDS } else { CALM_ROUNDS };
        self.rounds_left = if is_small && self.corrections > 0 { calm } else { 1 };
        self.corrections = self.corrections.saturating_add(1);
    }
}
