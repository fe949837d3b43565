//! One island's problem, with its freedoms numbered from 0. Its solution is the least of a convex function of them:
//!
//! ```text
//! ½ xᵀ A x  −  pull · x  +  Σ soil(free + J x)  +  Σ row(a · x)
//! ```
//!
//! `A` is the inertia of the mechanism and of its loads, and `pull` is the force of those loads on the free move.

use std::ops::Range;

use super::{
    islands::Island,
    load::Burden,
    sparse::Pattern,
    system::{Freedom, Row, System},
};
use crate::{
    Result, memory,
    soil::base::simd::InstructionSet,
    soil::forces::{
        spatial::{Spatial, Symmetric},
        tolerances::{RIGID_CONSTRAINT, RIGID_CONTACT, STIFFEST_CONTACT},
    },
};

/// Sparse vectors, one after another. Each has its freedoms in rising order.
#[derive(Default)]
pub struct Vectors<T> {
    pub freedoms: Vec<u32>,
    pub values: Vec<T>,
    sorted: Vec<(u32, u32)>,
}

impl<T: Copy + std::ops::AddAssign> Vectors<T> {
    fn clear(&mut self) {
        self.freedoms.clear();
        self.values.clear();
    }

    /// Adds one of the system's, whose freedoms have those `numbers` here.
    fn push(&mut self, entries: &[(u32, T)], numbers: &[u32]) -> Result<Range<usize>> {
        let start = self.values.len();
        self.freedoms.try_reserve(entries.len())?;
        self.values.try_reserve(entries.len())?;
        if entries.is_sorted_by(|a, b| a.0 < b.0) {
            self.freedoms.extend(entries.iter().map(|it| numbers[it.0 as usize]));
            self.values.extend(entries.iter().map(|it| it.1));
            return Ok(start..self.values.len());
        }
        self.sorted.clear();
        self.sorted.try_reserve(entries.len())?;
        self.sorted.extend(entries.iter().map(|it| numbers[it.0 as usize]).zip(0..));
        self.sorted.sort_unstable();
        for same in self.sorted.chunk_by(|a, b| a.0 == b.0) {
            let mut sum = entries[same[0].1 as usize].1;
            same[1..].iter().for_each(|it| sum += entries[it.1 as usize].1);
            self.freedoms.push(same[0].0);
            self.values.push(sum);
        }
        Ok(start..self.values.len())
    }

    #[inline]
    pub fn entries(&self, range: &Range<usize>) -> impl Iterator<Item = (usize, T)> {
        self.freedoms[range.clone()].iter().zip(&self.values[range.clone()]).map(|(&at, &value)| (at as usize, value))
    }
}

#[derive(Default)]
pub struct Problem {
    pub freedoms: Vec<Freedom>,
    pub pattern: Pattern,
    pub instructions: InstructionSet,
    /// The mechanism's own inertia, its factors, and the same with the loads'.
    pub own_inertia: Vec<f64>,
    pub own_factors: Vec<f64>,
    pub inertia: Vec<f64>,
    pub has_loads: bool,
    pub pull: Vec<f64>,
    pub rows: Vec<Row>,
    pub terms: Vectors<f64>,
    /// For each body, its place in `columns`. The same follows for each move of a body over the load of another.
    pub bodies: Vec<Range<usize>>,
    pub columns: Vectors<Spatial>,
    relative: Vec<(u32, Spatial)>,
    given_inertia: (Vec<Range<usize>>, Vectors<f64>),
    /// For each of the system's freedoms.
    numbers: Vec<u32>,
}

impl Problem {
    /// Tells whether rounding has left the inertia positive.
    pub fn read(&mut self, system: &System, island: Island, instructions: InstructionSet) -> Result<bool> {
        self.instructions = instructions;
        let Self { freedoms, pattern, rows, terms, bodies, columns, numbers, .. } = self;
        let (given_rows, given) = &mut self.given_inertia;
        numbers.try_reserve(system.freedoms.len().saturating_sub(numbers.len()))?;
        numbers.resize(system.freedoms.len(), 0);
        (0..).zip(island.freedoms).for_each(|(number, it)| numbers[it.1 as usize] = number);
        freedoms.clear();
        rows.clear();
        terms.clear();
        bodies.clear();
        columns.clear();
        given_rows.clear();
        given.clear();
        for &(_, index) in island.freedoms {
            memory::push(freedoms, system.freedoms[index as usize])?;
            memory::push(
                given_rows,
                given.push(&system.inertia[system.inertia_rows[index as usize].clone()], numbers)?,
            )?;
        }
        for row in island.rows.iter().map(|it| &system.rows[it.1 as usize]) {
            memory::push(rows, Row { terms: terms.push(&system.terms[row.terms.clone()], numbers)?, ..*row })?;
        }
        for mount in island.mounts.iter().map(|it| &system.mounts[it.1 as usize]) {
            memory::push(bodies, columns.push(&system.columns[mount.columns.clone()], numbers)?)?;
        }
        for mount in island.mounts.iter().map(|it| &system.mounts[it.1 as usize]) {
            let Some((_, arm)) = mount.ground else { continue };
            let (own, ground) = (&system.columns[mount.columns.clone()], system.ground_columns(mount));
            self.relative.clear();
            self.relative.try_reserve(own.len() + ground.len())?;
            self.relative.extend(own.iter().copied().chain(ground.iter().map(|&(at, it)| (at, it.about(arm) * -1.0))));
            memory::push(bodies, columns.push(&self.relative, numbers)?)?;
        }
        let blocks = (given_rows.iter().map(|it| &given.freedoms[it.clone()]))
            .chain(rows.iter().map(|it| &terms.freedoms[it.terms.clone()]))
            .chain(bodies.iter().map(|it| &columns.freedoms[it.clone()]));
        pattern.lay_out(freedoms.len(), blocks)?;

        self.has_loads = false;
        memory::refill(&mut self.pull, 0.0, freedoms.len())?;
        memory::refill(&mut self.own_inertia, 0.0, pattern.entries())?;
        for row in &*given_rows {
            pattern.add(&mut self.own_inertia, &given.freedoms[row.clone()], |at| given.values[row.start + at]);
        }
        for copy in [&mut self.own_factors, &mut self.inertia] {
            memory::refill(copy, 0.0, pattern.entries())?;
            copy.copy_from_slice(&self.own_inertia);
        }
        if pattern.factor(&mut self.own_factors, instructions).is_err() {
            return Ok(false);
        }
        for row in rows {
            let own = |(at, weight): (usize, f64)| weight * weight / pattern.diagonal(&self.own_factors, at as u32);
            let compliance: f64 = terms.entries(&row.terms).map(own).sum();
            row.stiffness = if compliance > 0.0 { row.stiffness.min(RIGID_CONSTRAINT / compliance) } else { 0.0 };
        }
        Ok(true)
    }

    /// About how far a newton moves a body in the step, along the axis where that is most, with no constraint.
    fn compliance(&self, body: usize) -> f64 {
        let pivot = |at: usize| self.pattern.diagonal(&self.own_factors, at as u32);
        let parts = self.columns.entries(&self.bodies[body]).map(|(at, it)| it.linear * it.linear / pivot(at));
        parts.sum::<glam::DVec3>().max_element()
    }

    /// Has a body carry that inertia, which pushes it with `wrench` if it makes its free move.
    pub fn add_load(&mut self, body: usize, inertia: &Symmetric, wrench: Spatial) {
        let mut sum = std::mem::take(&mut self.inertia);
        self.add_stiffness(&mut sum, body, inertia);
        (self.inertia, self.has_loads) = (sum, true);
        self.push(body, wrench);
    }

    /// Likewise for a `burden`, on a body with that `free` move in `dt` seconds.
    pub fn add_burden(&mut self, body: usize, burden: Option<&Burden>, free: Spatial, dt: f64) {
        if let Some(burden) = burden.filter(|it| !it.is_empty()) {
            self.add_load(body, &burden.inertia(dt), burden.wrench(free * dt.recip(), dt));
        }
    }

    /// Takes off every load and wrench.
    pub fn unload(&mut self) {
        self.inertia.copy_from_slice(&self.own_inertia);
        self.pull.fill(0.0);
        self.has_loads = false;
    }

    /// The least stiffness of a body's contact, in N/m.
    pub fn contact_stiffness(&self, body: usize) -> f64 {
        (RIGID_CONTACT / self.compliance(body)).min(STIFFEST_CONTACT)
    }

    /// Has a wrench push a body, whatever its move.
    pub fn push(&mut self, body: usize, wrench: Spatial) {
        self.columns.entries(&self.bodies[body]).for_each(|(at, column)| self.pull[at] += column.dot(wrench));
    }

    /// Adds Jᵀ K J to a matrix.
    #[inline]
    pub fn add_stiffness(&self, entries: &mut [f64], body: usize, stiffness: &Symmetric) {
        let range = self.bodies[body].clone();
        let (freedoms, columns) = (&self.columns.freedoms[range.clone()], &self.columns.values[range]);
        for (place, &column) in columns.iter().enumerate() {
            let wrench = stiffness.times(column);
            self.pattern.add(entries, &freedoms[..=place], |at| columns[at].dot(wrench));
        }
    }

    /// The move that those of the freedoms give a body.
    #[inline]
    pub fn travel(&self, body: usize, moves: &[f64]) -> Spatial {
        self.columns.entries(&self.bodies[body]).fold(Spatial::ZERO, |sum, (at, column)| sum + column * moves[at])
    }

    /// The force of a row, if it had no bounds.
    #[inline]
    pub fn elastic(&self, row: &Row, moves: &[f64]) -> f64 {
        row.stiffness * self.terms.entries(&row.terms).fold(row.target, |left, (at, weight)| left - weight * moves[at])
    }
}
