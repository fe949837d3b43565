//! Solves a problem by Newton's method, with a search along each step.

use super::problem::Problem;
use crate::{
    Result, memory,
    soil::forces::{
        law::Law,
        spatial::Spatial,
        tolerances::{FLAT_ENOUGH, MOST_LINE_TRIES, ROUNDED_FORCE},
    },
};

/// The law of a body that may touch the soil, and its soil pose's move when every freedom makes its free one.
pub type Contact<'a> = (usize, Law<'a>, Spatial);

#[derive(Default)]
pub struct Newton {
    /// The solution so far.
    pub moves: Vec<f64>,
    /// The force that is out of balance there.
    gradient: Vec<f64>,
    /// The square of what rounding leaves of that.
    rounding: f64,
    /// The moves' product with themselves through the mechanism's own inertia.
    effect: f64,
    /// The factors of the gradient's derivative, if `has_factors`.
    factors: Vec<f64>,
    has_factors: bool,
    /// For each row, the force that the last round foresaw, and the stiffness that this round gives it.
    foreseen: Vec<(f64, f64)>,
    start: Vec<f64>,
    step: Vec<f64>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Newton {
    /// Starts from the free move.
    pub fn begin(&mut self, problem: &Problem) -> Result<()> {
        for vector in [&mut self.moves, &mut self.gradient, &mut self.start, &mut self.step] {
            memory::refill(vector, 0.0, problem.freedoms.len())?;
        }
        memory::refill(&mut self.factors, 0.0, problem.pattern.entries())?;
        self.foreseen.clear();
        self.foreseen.try_reserve(problem.rows.len())?;
        self.foreseen.extend(problem.rows.iter().map(|row| (0.0_f64.clamp(row.least, row.most), 0.0)));
        self.has_factors = false;
        Ok(())
    }

    fn find_gradient<'a>(&mut self, problem: &Problem, contacts: impl Iterator<Item = Contact<'a>>) {
        let Self { moves, gradient, .. } = self;
        problem.pattern.multiply(&problem.own_inertia, moves, gradient);
        self.effect = dot(moves, gradient);
        if problem.has_loads {
            problem.pattern.multiply(&problem.inertia, moves, gradient);
        }
        gradient.iter_mut().zip(&problem.pull).for_each(|(sum, pull)| *sum -= pull);
        for row in &problem.rows {
            let force = problem.elastic(row, moves).clamp(row.least, row.most);
            problem.terms.entries(&row.terms).for_each(|(at, weight)| gradient[at] -= weight * force);
        }
        self.rounding = 0.0;
        for (body, law, free) in contacts {
            let resistance = law.resistance(free + problem.travel(body, moves));
            for (at, column) in problem.columns.entries(&problem.bodies[body]) {
                let force = column.dot(resistance);
                gradient[at] += force;
                self.rounding += force * force / problem.pattern.diagonal(&problem.own_factors, at as u32);
            }
        }
        self.rounding *= ROUNDED_FORCE * ROUNDED_FORCE;
    }

    /// Whether the host, given these forces, would make these moves to within that share.
    fn is_balanced(&mut self, problem: &Problem, tolerance: f64) -> bool {
        let allowed = tolerance * tolerance * self.effect + self.rounding;
        // No freedom's own share is more than the whole, and that is far quicker to find.
        let is_far =
            |(at, force): (u32, &f64)| force * force > allowed * problem.pattern.diagonal(&problem.own_inertia, at);
        if (0..).zip(&self.gradient).any(is_far) {
            return false;
        }
        self.step.copy_from_slice(&self.gradient);
        problem.pattern.eliminate(&problem.own_factors, &mut self.step) <= allowed
    }

    fn factor<'a>(&mut self, problem: &Problem, contacts: impl Iterator<Item = Contact<'a>>) {
        self.factors.copy_from_slice(&problem.inertia);
        for (row, (foreseen, stiffness)) in problem.rows.iter().zip(&mut self.foreseen) {
            // A row at its bound has no stiffness, and a step with none would leap over the narrow range in which a
            // rigid one holds. The chord from the force that was foreseen leads into that range.
            let elastic = problem.elastic(row, &self.moves);
            let force = elastic.clamp(row.least, row.most);
            *stiffness =
                row.stiffness * if force == elastic { 1.0 } else { (force - *foreseen) / (elastic - *foreseen) };
            *foreseen = force;
            if *stiffness > 0.0 {
                let (freedoms, weights) =
                    (&problem.terms.freedoms[row.terms.clone()], &problem.terms.values[row.terms.clone()]);
                for (place, weight) in weights.iter().enumerate() {
                    problem.pattern.add(&mut self.factors, &freedoms[..=place], |at| *stiffness * weight * weights[at]);
                }
            }
        }
        for (body, law, free) in contacts {
            problem.add_stiffness(&mut self.factors, body, &law.stiffness(free + problem.travel(body, &self.moves)));
        }
        self.has_factors = problem.pattern.factor(&mut self.factors, problem.instructions).is_ok();
    }

    /// Brings `moves` into balance, to within a share of the forces' effect, or as near as so many `rounds` do.
    pub fn solve<'a>(
        &mut self,
        problem: &Problem,
        contacts: impl Iterator<Item = Contact<'a>> + Clone,
        (tolerance, rounds): (f64, u32),
    ) {
        self.find_gradient(problem, contacts.clone());
        for _ in 0..rounds {
            if self.is_balanced(problem, tolerance) {
                return;
            }
            self.factor(problem, contacts.clone());
            if !self.has_factors {
                return;
            }
            self.step.iter_mut().zip(&self.gradient).for_each(|(step, gradient)| *step = -gradient);
            problem.pattern.solve(&self.factors, &mut self.step);
            for (row, (foreseen, stiffness)) in problem.rows.iter().zip(&mut self.foreseen) {
                let along: f64 = problem.terms.entries(&row.terms).map(|(at, weight)| weight * self.step[at]).sum();
                *foreseen = (*foreseen - *stiffness * along).clamp(row.least, row.most);
            }
            self.start.copy_from_slice(&self.moves);
            search(dot(&self.gradient, &self.step), |share| {
                let ends = self.start.iter().zip(&self.step).map(|(start, step)| start + step * share);
                self.moves.iter_mut().zip(ends).for_each(|(it, end)| *it = end);
                self.find_gradient(problem, contacts.clone());
                dot(&self.gradient, &self.step)
            });
            if self.moves == self.start {
                return;
            }
        }
    }

    /// For a problem whose inertia has changed.
    pub fn forget_factors(&mut self) {
        self.has_factors = false;
    }

    /// After a solve with no soil, replaces each freedom's inferred move with the part that the rows have absorbed.
    pub fn find_absorbed(&mut self, problem: &mut Problem) {
        self.start.iter_mut().zip(&problem.freedoms).for_each(|(it, freedom)| *it = freedom.inferred);
        self.step.copy_from_slice(&self.start);
        if !problem.rows.is_empty() && !self.has_factors {
            self.factor(problem, std::iter::empty());
        }
        if !problem.rows.is_empty() && self.has_factors {
            problem.pattern.multiply(&problem.inertia, &self.start, &mut self.step);
            problem.pattern.solve(&self.factors, &mut self.step);
        }
        problem.freedoms.iter_mut().zip(&self.step).for_each(|(freedom, passed)| freedom.inferred -= passed);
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
    for _ in 0..MOST_LINE_TRIES {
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
