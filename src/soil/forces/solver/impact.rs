//! How much farther the soil gives under an impact than one step shows.
//!
//! A step that is solved at its end takes more energy from a body than the soil absorbs: all of it, if the body stops
//! within the step. The soil gives until it has absorbed that too, so that a crater does not depend on the time step.

use super::problem::Problem;
use crate::{
    Result, memory,
    soil::forces::tolerances::{IMPACT_HALVINGS, IMPACT_SAMPLES},
};

#[derive(Default)]
pub struct Impact {
    /// For each freedom, how much shorter its move is than the last, and the force that this takes.
    lost: Vec<f64>,
    slowing: Vec<f64>,
}

impl Impact {
    /// The soil gives by the answer times each body's lost move. `work` sums the soil's force times that move, with the
    /// bodies that many times further on. `done` is the work that they do on the soil in the step.
    pub fn further(&mut self, problem: &Problem, moves: &[f64], done: f64, work: impl Fn(f64) -> f64) -> Result<f64> {
        memory::refill(&mut self.lost, 0.0, moves.len())?;
        memory::refill(&mut self.slowing, 0.0, moves.len())?;
        let each = || problem.freedoms.iter().zip(moves);
        self.lost.iter_mut().zip(each()).for_each(|(lost, (freedom, next))| *lost = freedom.made - next);
        problem.pattern.multiply(&problem.inertia, &self.lost, &mut self.slowing);
        let over_lost: f64 = self.lost.iter().zip(&self.slowing).map(|(lost, force)| lost * force).sum();
        let over_next: f64 = each().zip(&self.slowing).map(|((it, next), force)| (next - it.still) * force).sum();
        let at_end = work(0.0);
        if over_lost <= 0.0 || at_end <= 0.0 || over_next + over_lost <= 0.0 {
            return Ok(0.0);
        }
        // The work, beyond that of the force at the step's end, between there and so many `times` further on.
        let extra_work = |times: f64| {
            let places = (0..IMPACT_SAMPLES).map(|index| times * (f64::from(index) + 0.5) / f64::from(IMPACT_SAMPLES));
            places.map(|place| work(place) - at_end).sum::<f64>() * times / f64::from(IMPACT_SAMPLES)
        };
        // Motors and limits may have done some of the slowing.
        let energy = over_lost.min(at_end) / 2.0;
        // How many lost moves back the step began. A machine that drives along has come far, but not into the soil.
        let behind = (over_next / over_lost).min(done / at_end).max(0.0);
        let owed = energy + extra_work(-behind);
        if owed <= 0.0 {
            return Ok(0.0);
        }
        let (mut low, mut high) = (0.0, (owed / (2.0 * energy)).min(behind + 1.0));
        for _ in 0..IMPACT_HALVINGS {
            let middle = (low + high) / 2.0;
            *(if extra_work(middle) + 2.0 * energy * middle < owed { &mut low } else { &mut high }) = middle;
        }
        Ok(low)
    }
}
