//! A mechanism in joint coordinates, as a reduced-coordinate engine has worked it out anyway.

use std::iter;

use glam::DVec3;

use super::types::{Dynamics, FASTEST, LARGEST, Velocity, check_sizes};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    soil::base::simd::InstructionSet,
    soil::forces::{solver::sparse::Pattern, spatial::Spatial, tolerances::ROUNDED_MOBILITY},
};

/// The most degrees of freedom in a [`Mechanism`].
pub const MAX_FREEDOMS: usize = 65_536;

/// Joints at one moment. Each slice but `mass_matrix` has an item for each degree of freedom, or *freedom*.
///
/// ```
/// use talus::soil::{Link, Mechanism};
///
/// // An arm of 60 kg·m² that turns about z, seen 2 m from its hinge.
/// let arm = Mechanism {
///     parents: &[-1],
///     mass_matrix: &[60.0],
///     axes: &[[0.0, 0.0, 1.0, 0.0, 0.0, 0.0]],
///     speeds: &[0.5],
///     forces: &[120.0],
///     ..Mechanism::default()
/// };
/// let (velocity, dynamics) = arm.solve(&[Link { offset: [2.0, 0.0, 0.0], freedom: 0 }])?[0];
/// assert_eq!((velocity.linear[1], dynamics.free_acceleration[1]), (1.0, 4.0));
/// assert!((dynamics.mobility[1][1] - 1.0 / 15.0).abs() < 1e-12);
/// # Ok::<(), talus::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Mechanism<'a> {
    /// The next freedom towards the root, which has a lower index, or −1. It is empty if the mass matrix is dense.
    pub parents: &'a [i32],
    /// How many entries each row has in `mass_matrix`: from 1 to one more than the number of its ancestors. If it is
    /// empty, each row has them all.
    pub row_lengths: &'a [i32],
    /// With `parents`, row after row: the entries for its nearest ancestors, the farthest first, and then the diagonal
    /// one. Without, the whole square matrix.
    pub mass_matrix: &'a [f64],
    /// What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it counts as 0. It may
    /// be empty.
    pub damping: &'a [f64],
    /// The motion that a unit of its speed gives, in world axes: angular, and then linear at its tree's reference point.
    /// It needs `parents`, and may be empty if Jacobians are given instead.
    pub axes: &'a [[f64; 6]],
    /// Its speed.
    pub speeds: &'a [f64],
    /// The force on it in the next step, from all but the soil and the constraints.
    pub forces: &'a [f64],
}

/// Where a body is in a [`Mechanism`] that has `axes`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// From its tree's reference point to its origin, in world axes.
    pub offset: [f64; 3],
    /// The last degree of freedom that moves it.
    pub freedom: u32,
}

/// A mechanism's mass matrix with its damping, which has been checked, and its factors.
#[derive(Default)]
pub struct MassMatrix {
    /// Of the lower triangle, row after row: where each ends, and its columns and entries, the diagonal's last.
    ends: Vec<usize>,
    columns: Vec<u32>,
    entries: Vec<f64>,
    pattern: Pattern,
    factors: Vec<f64>,
}

impl MassMatrix {
    /// For a mechanism that has been validated.
    pub fn read(&mut self, mechanism: &Mechanism, instructions: InstructionSet) -> Result<()> {
        self.ends.clear();
        self.columns.clear();
        self.entries.clear();
        self.ends.try_reserve(mechanism.speeds.len())?;
        self.columns.try_reserve(mechanism.mass_matrix.len())?;
        self.entries.try_reserve(mechanism.mass_matrix.len())?;
        if mechanism.parents.is_empty() { self.read_dense(mechanism) } else { self.read_tree(mechanism) }?;
        for (end, damping) in self.ends.iter().zip(mechanism.damping) {
            self.entries[end - 1] += damping.max(0.0);
        }
        let Self { ends, columns, entries, pattern, factors } = self;
        let rows = || iter::once(&0).chain(&*ends).zip(&*ends).map(|(&start, &end)| start..end);
        pattern.lay_out(ends.len(), rows().map(|row| &columns[row]))?;
        memory::refill(factors, 0.0, pattern.entries())?;
        rows().for_each(|row| pattern.add(factors, &columns[row.clone()], |at| entries[row.start + at]));
        let fault = |row| {
            invalid(
                "mass_matrix",
                format_args!("singular or indefinite in its rows and columns from {row} on"),
                "be positive definite",
            )
        };
        pattern.factor(factors, instructions).map_err(fault)
    }

    fn read_dense(&mut self, &Mechanism { mass_matrix, speeds, .. }: &Mechanism) -> Result<()> {
        let count = speeds.len();
        in_range("the length of mass_matrix, with no parents,", mass_matrix.len(), count * count..=count * count)?;
        let at = |row: usize, column: usize| mass_matrix[row * count + column];
        for row in 0..count {
            for column in 0..=row {
                let (below, above) = (at(row, column), at(column, row));
                if (below - above).abs() > ROUNDED_MOBILITY * (at(row, row) * at(column, column)).abs().sqrt() {
                    let fault = format_args!("unlike its transpose at row {row}, column {column}");
                    return Err(invalid("mass_matrix", fault, "be symmetric"));
                } else if below != 0.0 || column == row {
                    self.columns.push(column as u32);
                    self.entries.push(below);
                }
            }
            self.ends.push(self.columns.len());
        }
        Ok(())
    }

    fn read_tree(&mut self, mechanism: &Mechanism) -> Result<()> {
        let wrong_length = |must| invalid("the length of mass_matrix", mechanism.mass_matrix.len(), must);
        for row in 0..mechanism.speeds.len() {
            let (start, given) = (self.columns.len(), mechanism.row_lengths.get(row));
            let most = given.map_or(usize::MAX, |&length| length.max(1) as usize);
            mechanism.chain(row).take(most).try_for_each(|column| memory::push(&mut self.columns, column as u32))?;
            self.columns[start..].reverse();
            if let Some(&length) = given.filter(|&&length| length as usize != self.columns.len() - start) {
                in_range(format_args!("row_lengths[{row}]"), length, 1..=mechanism.chain(row).count() as i32)?;
            } else if self.columns.len() > mechanism.mass_matrix.len() {
                return Err(wrong_length(format_args!("be more, since row {row} needs {}", self.columns.len())));
            }
            self.ends.push(self.columns.len());
        }
        in_range("the length of mass_matrix", mechanism.mass_matrix.len(), self.columns.len()..=self.columns.len())?;
        self.entries.extend_from_slice(mechanism.mass_matrix);
        Ok(())
    }

    /// The columns and the entries of one row, up to the diagonal.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (u32, f64)> {
        let range = row.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[row];
        range.map(|at| (self.columns[at], self.entries[at]))
    }

    /// Turns forces into accelerations.
    pub fn solve(&self, forces: &mut [f64]) {
        self.pattern.solve(&self.factors, forces);
    }
}

impl Mechanism<'_> {
    /// The velocity and the dynamics of each link, to give a field for its next step. A field solves such bodies apart,
    /// so where two of them can touch the soil at once, use a [`Coupling`](crate::coupling::Coupling) instead.
    pub fn solve(&self, links: &[Link]) -> Result<Vec<(Velocity, Dynamics)>> {
        self.validate()?;
        let (mut mass, mut accelerations) = (MassMatrix::default(), memory::copy(self.forces)?);
        mass.read(self, InstructionSet::Baseline)?;
        mass.solve(&mut accelerations);
        let mut response = Vec::new();
        let mut solve = |link: &Link| {
            let columns = memory::collect(self.jacobian(link)?)?;
            let along = |speeds: &[f64]| columns.iter().fold(Spatial::ZERO, |sum, &(at, it)| sum + it * speeds[at]);
            let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
            for (axis, row) in dynamics.mobility.iter_mut().enumerate() {
                memory::refill(&mut response, 0.0, self.speeds.len())?;
                columns.iter().for_each(|&(at, column)| response[at] = <[f64; 6]>::from(column)[axis]);
                mass.solve(&mut response);
                *row = along(&response).into();
            }
            dynamics.free_acceleration = along(&accelerations).into();
            let Spatial { linear, angular } = along(self.speeds);
            Ok((Velocity { linear: linear.into(), angular: angular.into(), belt: [0.0; 3] }, dynamics))
        };
        let in_row = |(row, link)| solve(link).map_err(|error: crate::Error| error.in_row(row));
        memory::try_collect(links.iter().enumerate().map(in_row))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let count = in_range("the length of speeds", self.speeds.len(), 0..=MAX_FREEDOMS)?;
        let lengths = [
            ("forces", self.forces.len(), true),
            ("parents", self.parents.len(), !self.row_lengths.is_empty() || !self.axes.is_empty()),
            ("row_lengths", self.row_lengths.len(), false),
            ("damping", self.damping.len(), false),
            ("axes", self.axes.len(), false),
        ];
        if let Some((name, length, _)) = lengths.into_iter().find(|&(_, it, needed)| it != count && (needed || it > 0))
        {
            let must = format_args!("be the length of speeds, {count}");
            return Err(invalid(format_args!("the length of {name}"), length, must));
        }
        check_sizes("speeds", self.speeds, FASTEST)?;
        let axes = self.axes.as_flattened();
        [("mass_matrix", self.mass_matrix), ("damping", self.damping), ("axes", axes), ("forces", self.forces)]
            .iter()
            .try_for_each(|(name, values)| check_sizes(name, values, LARGEST))?;
        let stray = (0..).zip(self.parents).find(|&(index, parent)| !(-1..index).contains(parent));
        stray.map_or(Ok(()), |(index, parent)| {
            Err(invalid(format_args!("parents[{index}]"), parent, "be -1 or a lower index, so that there is no loop"))
        })
    }

    /// A freedom and then its ancestors.
    fn chain(&self, freedom: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(freedom), |&below| usize::try_from(self.parents[below]).ok())
    }

    /// Each freedom that moves a link, the last first, with the velocity that a unit of its speed gives.
    pub(crate) fn jacobian(&self, link: &Link) -> Result<impl Iterator<Item = (usize, Spatial)>> {
        let (last, offset) = (link.freedom as usize, DVec3::from(link.offset));
        if last >= self.axes.len() {
            return Err(invalid("freedom", last, format_args!("be under the number of axes, {}", self.axes.len())));
        }
        check_sizes("offset", &link.offset, LARGEST)?;
        Ok(self.chain(last).map(move |freedom| {
            let [angular, linear] = [0, 3].map(|first| DVec3::from_slice(&self.axes[freedom][first..]));
            (freedom, Spatial { linear: linear + angular.cross(offset), angular })
        }))
    }
}
