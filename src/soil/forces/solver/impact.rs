//! How much farther the soil gives under an impact than one step shows.
//!
//! A step that is solved at its end takes more energy from a body than the soil absorbs: all of it, if the body stops
//! within the step. The soil gives until it has absorbed that too, so that a crater does not depend on the time step.

use super::problem::Problem;
use crate::{
    Result, memory,
    soil::forces::tolerances::{IMPACT_SAMPLES, IMPACT_TRIES},
};

#[derive(Default)]
pub struct Impact {
    /// For each freedom, how much shorter its move is than the last, and the force that this takes.
    lost: Vec<f64>,
    slowing: Vec<f64>,
}

impl Impact {
    /// Takes the memory for so many freedoms. Every step does, so that a first impact late in a run allocates nothing.
    pub fn begin(&mut self, freedoms: usize) -> Result<()> {
        memory::refill(&mut self.lost, 0.0, freedoms)?;
        memory::refill(&mut self.slowing, 0.0, freedoms)
    }

    /// The soil gives by the answer times each body's lost move. `work` sums the soil's force times that move, with the
    /// bodies that many times further on, and is `at_end` for none. `done` is the work that they do on the soil in the step.
    pub fn further(
        &mut self,
        problem: &Problem,
        moves: &[f64],
        [done, at_end]: [f64; 2],
        work: impl Fn(f64) -> f64,
    ) -> f64 {
        let each = || problem.freedoms.iter().zip(moves);
        self.lost.iter_mut().zip(each()).for_each(|(lost, (freedom, next))| *lost = freedom.made - next);
        problem.pattern.multiply(&problem.inertia, &self.lost, &mut self.slowing);
        let over_lost: f64 = self.lost.iter().zip(&self.slowing).map(|(lost, force)| lost * force).sum();
        let over_next: f64 = each().zip(&self.slowing).map(|((it, next), force)| (next - it.still) * force).sum();
        if over_lost <= 0.0 || at_end <= 0.0 || over_next + over_lost <= 0.0 {
            return 0.0;
        }
        // Motors and limits may have done some of the slowing.
        let energy = over_lost.min(at_end) / 2.0;
        // How many lost moves back the step began. A machine that drives along has come far, but not into the soil.
        let behind = (over_next / over_lost).min(done / at_end).max(0.0);
        // The work, beyond that of the force at the step's end, in one of the parts of the way to so many `times` further on.
        let in_part = |times: f64, part: u32| {
            let length = times / f64::from(IMPACT_SAMPLES);
            (work(length * (f64::from(part) + 0.5)) - at_end) * length
        };
        let owed = energy + (0..IMPACT_SAMPLES).map(|part| in_part(-behind, part)).sum::<f64>();
        if owed <= 0.0 {
            return 0.0;
        }
        // It goes on a part at a time until that is paid. If the first part pays it, the parts were too long.
        let mut farthest = (owed / (2.0 * energy)).min(behind + 1.0);
        'shorter: for tries_left in (0..IMPACT_TRIES).rev() {
            let (length, mut left) = (farthest / f64::from(IMPACT_SAMPLES), owed);
            for part in 0..IMPACT_SAMPLES {
                let paid = in_part(farthest, part) + 2.0 * energy * length;
                if paid >= left && part == 0 && tries_left > 0 {
                    farthest = length;
                    continue 'shorter;
                } else if paid >= left {
                    return length * (f64::from(part) + left / paid);
                }
                left -= paid;
            }
            break;
        }
        farthest
    }
}
