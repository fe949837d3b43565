//! How many iterations a step makes, and how much time each stands for.

use super::{Site, relax::gate::Gate};
use crate::soil::base::options::{AUTOMATIC_ITERATIONS, MAX_ITERATIONS};

/// The iterations in a sub-step of the specified rule.
const SPECIFIED_ITERATIONS: u32 = 3;
/// An iteration moves soil by about a cell. At `√g L / cell^1.5` of them a second, with this `L` in metres, a heap of
/// any size that the grid resolves slumps in about the time that it takes to fall a few times.
const PACE_LENGTH: f64 = 0.7;
/// Where steps take no time, a load drains at least as fast as with so many passes in a sub-step, on cells of so many metres.
const LOAD_PACE: (f64, f64) = (3.0, 0.03);
/// It bounds the cost of such an iteration, and is reached on cells of 7.5 mm.
const MOST_PASSES: u32 = 16;

/// The pace of one call.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// The iterations that each sub-step earns.
    iterations: f64,
    is_timed: bool,
    /// Over a riding load, in one iteration.
    pub passes: u32,
    pub gate: Option<Gate>,
}

impl Site {
    /// The most iterations in a sub-step that takes no time.
    pub fn iteration_cap(&self) -> u32 {
        let given = self.options.max_iterations;
        if given == AUTOMATIC_ITERATIONS { SPECIFIED_ITERATIONS } else { given }
    }

    /// Sets the pace of a call whose sub-steps take so many `seconds`, which is 0 in a settle.
    #[inline]
    pub fn set_pace(&mut self, seconds: f64) {
        let (options, cell, cap) = (&self.options, self.frame.unit.x, f64::from(self.iteration_cap()));
        let rate = match options.iterations_per_second {
            0.0 if self.is_real() && options.max_iterations == AUTOMATIC_ITERATIONS => {
                (options.gravity / cell).sqrt() * PACE_LENGTH / cell
            }
            given => given,
        };
        let is_timed = rate > 0.0 && seconds > 0.0;
        let iterations = if is_timed { (rate * seconds).min(MAX_ITERATIONS.into()) } else { cap };
        // A heap drains as the square of the cell, so on a fine grid a bucket would lift soil that should have spilled.
        let wanted = LOAD_PACE.0 * (LOAD_PACE.1 / cell) * (LOAD_PACE.1 / cell) / cap.max(1.0);
        let passes = if is_timed { 1 } else { (wanted as u32).clamp(1, MOST_PASSES) };
        let is_gated = seconds > 0.0 && (self.is_real() || options.is_dynamic());
        let gate =
            is_gated.then(|| Gate::new(seconds / (iterations * f64::from(passes)), options.gravity, &self.frame));
        self.scratch.pace = Pace { iterations, is_timed, passes, gate };
    }

    /// The iterations that may follow a sub-step.
    #[inline]
    pub fn earn_iterations(&mut self) -> u32 {
        let Pace { iterations, is_timed, .. } = self.scratch.pace;
        if is_timed { self.relaxer.earn_iterations(iterations) } else { iterations as u32 }
    }
}
