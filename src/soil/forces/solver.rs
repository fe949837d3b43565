//! Finds the move that a body will make in the host's next step, together with the soil's force against it.
//!
//! The move is the free one less the compliance times the resistance. With the compliance factored as L Lᵀ and the move
//! written as the free one plus L y, that is the least of a convex function of y, which Newton's method finds.

use super::{
    law::Law,
    spatial::{Spatial, Symmetric, Triangular},
};

const MOST_ROUNDS: u32 = 60;
/// A search along a line ends when the slope has fallen to this share, or after this many tries.
const FLAT_ENOUGH: f64 = 0.1;
const MOST_TRIES: u32 = 30;
/// The points at which a force is summed along an impact, and the halvings that find its depth to a thousandth.
const IMPACT_SAMPLES: u32 = 4;
const IMPACT_HALVINGS: u32 = 10;

/// How a body moves in the next step.
#[derive(Clone, Copy)]
pub struct Response {
    /// Its move if the soil did nothing.
    pub free: Spatial,
    /// The factor of its mobility times the square of the time step.
    pub compliance: Triangular,
}

impl Response {
    fn travel(&self, y: Spatial) -> Spatial {
        self.free + self.compliance.times(y)
    }

    /// The move that is in balance with `law`, to within a share of the force, sought from `guess`.
    pub fn solve(&self, law: Law, guess: Spatial, tolerance: f64) -> Spatial {
        let imbalance = |y: Spatial| y + self.compliance.transpose_times(law.resistance(self.travel(y)));
        let mut y = self.compliance.solve(guess - self.free);
        let mut error = imbalance(y);
        for _ in 0..MOST_ROUNDS {
            if error.dot(error) <= tolerance * tolerance * y.dot(y) {
                break;
            }
            let stiffness = law.stiffness(self.travel(y));
            let curvature =
                Symmetric::of(|it| it + self.compliance.transpose_times(stiffness.times(self.compliance.times(it))));
            let factor = curvature.factor();
            let step = factor.solve_transpose(factor.solve(error)) * -1.0;
            let start = y;
            search(error.dot(step), |share| {
                y = start + step * share;
                error = imbalance(y);
                error.dot(step)
            });
            if y == start {
                break;
            }
        }
        self.travel(y)
    }

    /// How much farther the soil gives when it slows a body's move by `lost`, to `travel`.
    ///
    /// A step that is solved at its end takes more energy from a body than the soil absorbs: all of it, if the body stops
    /// within the step. The soil gives until it has absorbed that too, so that a crater does not depend on the time step.
    pub fn impact(&self, law: Law, travel: Spatial, lost: Spatial) -> Spatial {
        let (slowing, made) = (self.compliance.solve(lost), self.compliance.solve(travel));
        let (energy, at_end) = (slowing.dot(slowing) / 2.0, law.resistance(travel).dot(lost));
        if energy <= 0.0 || at_end <= 0.0 || (made + slowing).dot(slowing) <= 0.0 {
            return Spatial::ZERO;
        }
        // The work, beyond that of the force at the step's end, between there and `times` the lost move further on.
        let extra_work = |times: f64| {
            let places = (0..IMPACT_SAMPLES).map(|index| times * (f64::from(index) + 0.5) / f64::from(IMPACT_SAMPLES));
            let forces = places.map(|place| law.resistance(travel + lost * place).dot(lost) - at_end);
            forces.sum::<f64>() * times / f64::from(IMPACT_SAMPLES)
        };
        let behind = (made.dot(slowing) / (2.0 * energy)).max(0.0);
        let owed = energy + extra_work(-behind);
        let (mut low, mut high) = (0.0, (owed / (2.0 * energy)).min(behind + 1.0));
        for _ in 0..IMPACT_HALVINGS {
            let middle = (low + high) / 2.0;
            *(if extra_work(middle) + 2.0 * energy * middle < owed { &mut low } else { &mut high }) = middle;
        }
        lost * low
    }
}

/// Tries shares of a step, from 1 down, until the `slope` along it is nearly flat. It rises from `at_start`, which is
/// below 0, in sharp bends, so each try replaces one end of a bracket and discounts the other.
fn search(at_start: f64, mut slope: impl FnMut(f64) -> f64) {
    let (mut low, mut high) = ((0.0, at_start), (1.0, slope(1.0)));
    if high.1 <= -FLAT_ENOUGH * at_start {
        return;
    }
    let mut was_low = None;
    for _ in 0..MOST_TRIES {
        let share = (low.0 * high.1 - high.0 * low.1) / (high.1 - low.1);
        let tried = (share, slope(share));
        if tried.1.abs() <= -FLAT_ENOUGH * at_start {
            return;
        }
        let is_low = tried.1 < 0.0;
        let (replaced, kept) = if is_low { (&mut low, &mut high) } else { (&mut high, &mut low) };
        *replaced = tried;
        kept.1 /= if was_low.replace(is_low) == Some(is_low) { 4.0 } else { 1.0 };
    }
}
