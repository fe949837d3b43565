//! The velocity and the dynamics of a mechanism's links, from what a reduced-coordinate engine has worked out anyway.

use std::{array, iter, ops::Range};

use glam::DVec3;

use crate::{
    Result,
    error::{finite, in_range, invalid},
    memory,
    soil::forces::{Dynamics, Velocity},
};

/// Trees of joints at one moment. Each slice but `mass_matrix` has an item for each degree of freedom.
///
/// ```
/// use talus::soil::{Link, Mechanism};
///
/// // An arm of 60 kg·m² that turns about z, seen 2 m from its hinge.
/// let arm = Mechanism {
///     parents: &[-1],
///     row_lengths: &[1],
///     mass_matrix: &[60.0],
///     damping: &[0.0],
///     shares: &[1.0],
///     axes: &[[0.0, 0.0, 1.0, 0.0, 0.0, 0.0]],
///     speeds: &[0.5],
///     forces: &[120.0],
/// };
/// let (velocity, dynamics) = arm.solve(&[Link { offset: [2.0, 0.0, 0.0], freedom: 0 }])?[0];
/// assert_eq!((velocity.linear[1], dynamics.free_acceleration[1]), (1.0, 4.0));
/// assert!((dynamics.mobility[1][1] - 1.0 / 15.0).abs() < 1e-12);
/// # Ok::<(), talus::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Mechanism<'a> {
    /// The next degree of freedom towards the root, which has a lower index, or −1.
    pub parents: &'a [i32],
    /// How many entries each row has in `mass_matrix`: from 1 to one more than the number of its ancestors.
    pub row_lengths: &'a [i32],
    /// Row after row: the entries for its nearest ancestors, the farthest first, and then the diagonal one.
    pub mass_matrix: &'a [f64],
    /// What an implicit integrator adds to the diagonal: the time step times the damping. Below 0 it counts as 0.
    pub damping: &'a [f64],
    /// How many bodies may push on it at once, from 1 up. Each is told of that share of its inertia, so that together
    /// they never stop it more than once. With 1 throughout, a mobility is J M⁻¹ Jᵀ.
    pub shares: &'a [f64],
    /// The motion that a unit of its speed gives, in world axes: angular, and then linear at its tree's reference point.
    pub axes: &'a [[f64; 6]],
    /// Its speed.
    pub speeds: &'a [f64],
    /// The force on it in the next step, from all but the soil.
    pub forces: &'a [f64],
}

/// Where a body is in a [`Mechanism`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// From its tree's reference point to its origin, in world axes.
    pub offset: [f64; 3],
    /// The last degree of freedom that moves it.
    pub freedom: u32,
}

/// The mass matrix as Lᵀ D L. Each row runs from its root to its diagonal, which holds D. A tree has no fill-in.
struct Factors {
    entries: Vec<f64>,
    rows: Vec<Range<usize>>,
}

impl Factors {
    fn row(&self, freedom: usize) -> &[f64] {
        &self.entries[self.rows[freedom].clone()]
    }
}

impl Mechanism<'_> {
    /// What to tell a field about each link, for its next step.
    pub fn solve(&self, links: &[Link]) -> Result<Vec<(Velocity, Dynamics)>> {
        self.validate()?;
        let factors = self.factor()?;
        let mut forces = memory::copy(self.forces)?;
        for freedom in (0..forces.len()).rev() {
            for (above, factor) in self.chain(freedom).zip(factors.row(freedom).iter().rev()).skip(1) {
                forces[above] -= factor * forces[freedom];
            }
        }
        let mut columns = Vec::new();
        memory::try_collect(links.iter().enumerate().map(|(row, link)| {
            self.solve_link(link, &factors, &forces, &mut columns).map_err(|error| error.in_row(row))
        }))
    }

    fn validate(&self) -> Result<()> {
        let count = self.parents.len();
        for (name, values) in
            [("damping", self.damping), ("shares", self.shares), ("speeds", self.speeds), ("forces", self.forces)]
        {
            in_range(format_args!("the length of {name}"), values.len(), count..=count)?;
            values.iter().try_for_each(|&value| finite(name, value).map(drop))?;
        }
        in_range("the length of row_lengths", self.row_lengths.len(), count..=count)?;
        in_range("the length of axes", self.axes.len(), count..=count)?;
        self.axes.as_flattened().iter().try_for_each(|&value| finite("axes", value).map(drop))?;
        for (index, (&parent, &share)) in self.parents.iter().zip(self.shares).enumerate() {
            in_range(format_args!("parents[{index}]"), i64::from(parent), -1..=index as i64 - 1)?;
            in_range(format_args!("shares[{index}]"), share, 1.0..=f64::MAX)?;
        }
        Ok(())
    }

    /// A degree of freedom and then its ancestors.
    fn chain(&self, freedom: usize) -> impl Iterator<Item = usize> {
        iter::successors(Some(freedom), |&below| usize::try_from(self.parents[below]).ok())
    }

    fn unpack(&self) -> Result<Factors> {
        let (mut rows, mut end) = (memory::with_capacity::<Range<usize>>(self.parents.len())?, 0);
        for (index, (&parent, &given)) in self.parents.iter().zip(self.row_lengths).enumerate() {
            let length = 1 + usize::try_from(parent).map_or(0, |parent| rows[parent].len());
            in_range(format_args!("row_lengths[{index}]"), i64::from(given), 1..=length as i64)?;
            rows.push(end..end + length);
            end += length;
        }
        let total = self.row_lengths.iter().map(|&length| length as usize).sum();
        in_range("the length of mass_matrix", self.mass_matrix.len(), total..=total)?;
        let (mut entries, mut rest) = (memory::filled(0.0, end)?, self.mass_matrix);
        for ((row, &length), damping) in rows.iter().zip(self.row_lengths).zip(self.damping) {
            let given;
            (given, rest) = rest.split_at(length as usize);
            entries[row.end - given.len()..row.end].copy_from_slice(given);
            entries[row.end - 1] += damping.max(0.0);
        }
        Ok(Factors { entries, rows })
    }

    fn factor(&self) -> Result<Factors> {
        let Factors { mut entries, rows } = self.unpack()?;
        for (freedom, range) in rows.iter().enumerate().rev() {
            let (earlier, row) = entries[..range.end].split_at_mut(range.start);
            let pivot = row[row.len() - 1];
            if !(pivot.is_finite() && pivot > 0.0) {
                let fault = format_args!("not so at row {freedom}");
                return Err(invalid("mass_matrix", fault, "be finite and positive definite"));
            }
            for above in self.chain(freedom).skip(1) {
                let depth = rows[above].len() - 1;
                let factor = row[depth] / pivot;
                earlier[rows[above].clone()].iter_mut().zip(&*row).for_each(|(entry, own)| *entry -= factor * own);
                row[depth] = factor;
            }
        }
        Ok(Factors { entries, rows })
    }

    /// `forces` have been multiplied by L⁻ᵀ. `columns` is room for those of the Jacobian, the root's first.
    fn solve_link(
        &self,
        link: &Link,
        factors: &Factors,
        forces: &[f64],
        columns: &mut Vec<[f64; 6]>,
    ) -> Result<(Velocity, Dynamics)> {
        let last = link.freedom as usize;
        if last >= self.parents.len() {
            return Err(invalid("freedom", last, format_args!("be under {}", self.parents.len())));
        }
        link.offset.iter().try_for_each(|&value| finite("offset", value).map(drop))?;
        memory::refill(columns, [0.0; 6], factors.row(last).len())?;
        let mut twist = [0.0; 6];
        for (freedom, column) in self.chain(last).zip(columns.iter_mut().rev()) {
            let axis = &self.axes[freedom];
            let angular = DVec3::from_slice(axis);
            let linear = DVec3::from_slice(&axis[3..]) + angular.cross(link.offset.into());
            *column = [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z];
            add_multiple(&mut twist, column, self.speeds[freedom]);
        }
        let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
        for (freedom, depth) in self.chain(last).zip((0..columns.len()).rev()) {
            let (column, row) = (columns[depth], factors.row(freedom));
            columns[..depth].iter_mut().zip(row).for_each(|(above, factor)| add_multiple(above, &column, -factor));
            add_multiple(&mut dynamics.free_acceleration, &column, forces[freedom] / row[depth]);
            let lightness = self.shares[freedom] / row[depth];
            for (sums, entry) in dynamics.mobility.iter_mut().zip(column) {
                add_multiple(sums, &column, entry * lightness);
            }
        }
        let [linear, angular] = [0, 3].map(|first| array::from_fn(|axis| twist[first + axis]));
        Ok((Velocity { linear, angular, belt: [0.0; 3] }, dynamics))
    }
}

fn add_multiple(sums: &mut [f64; 6], values: &[f64; 6], factor: f64) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * factor);
}
