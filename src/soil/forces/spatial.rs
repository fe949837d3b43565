//! Vectors and matrices with six components: three of a shift or a force, and three of a turn or a torque.
//!
//! Everything here is in local axes and about the body's origin. An *arm* leads from that origin to a point.

use std::{
    array,
    ops::{Add, AddAssign, Mul, Sub},
};

use glam::{DQuat, DVec3};

use super::{Wrench, tolerances::LOCKED};
use crate::soil::{
    base::frame::{Frame, Rigid},
    bodies::Body,
};

/// A small move, a velocity, an acceleration or a wrench.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Spatial {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Spatial {
    pub const ZERO: Self = Self { linear: DVec3::ZERO, angular: DVec3::ZERO };

    /// The wrench of a force at the end of `arm`. Its product with a move is how far that point goes along the force.
    #[inline(always)]
    pub fn of_force(force: DVec3, arm: DVec3) -> Self {
        Self { linear: force, angular: arm.cross(force) }
    }

    /// The move that takes a body from one pose to another.
    pub fn between(from: Rigid, to: Rigid) -> Self {
        let linear = to.position - from.position;
        if from.rotation == to.rotation {
            return Self { linear, angular: DVec3::ZERO };
        }
        let turn = to.rotation * from.rotation.conjugate();
        let axis = turn.xyz() * turn.w.signum();
        Self { linear, angular: axis.normalize_or_zero() * (2.0 * libm::atan2(axis.length(), turn.w.abs())) }
    }

    /// What a body on a set path makes in this step. The centre of its shape goes straight, wherever its origin is.
    pub fn of_path(body: &Body) -> Self {
        let (made, arms) = (
            Self::between(body.pose, body.target),
            [body.pose, body.target].map(|it| it.rotation * body.shape.centre()),
        );
        Self { linear: made.linear + (arms[1] - arms[0]) - made.angular.cross(arms[1]), ..made }
    }

    /// Where this move takes a body from `pose`.
    pub fn apply(self, pose: Rigid) -> Rigid {
        let rotation = (DQuat::from_scaled_axis(self.angular) * pose.rotation).normalize();
        Rigid { position: pose.position + self.linear, rotation }
    }

    /// How far this move takes the point at the end of `arm`.
    #[inline(always)]
    pub fn at(self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }

    /// This move, about the point at the end of `arm`.
    #[inline(always)]
    pub fn about(self, arm: DVec3) -> Self {
        Self { linear: self.at(arm), ..self }
    }

    /// This wrench, about the point from which `arm` leads to the origin.
    #[inline(always)]
    pub fn acting_at(self, arm: DVec3) -> Self {
        Self { angular: self.angular + arm.cross(self.linear), ..self }
    }

    /// The farthest that this move takes a point within `radius` of the origin.
    #[inline]
    pub fn reach(self, radius: f64) -> f64 {
        self.linear.length() + self.angular.length() * radius
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }

    pub fn is_finite(self) -> bool {
        self.linear.is_finite() && self.angular.is_finite()
    }

    /// From the host's axes to the local ones, or back.
    pub fn swapped(self, frame: &Frame) -> Self {
        // Adding 0 turns the −0 that a mirror makes back into 0.
        Self { linear: frame.swap(self.linear) + 0.0, angular: frame.swap_axis(self.angular) + 0.0 }
    }

    pub fn to_host(self, frame: &Frame) -> Wrench {
        let Self { linear, angular } = self.swapped(frame);
        Wrench { force: linear.into(), torque: angular.into() }
    }
}

impl From<[f64; 6]> for Spatial {
    #[inline(always)]
    fn from([x, y, z, about_x, about_y, about_z]: [f64; 6]) -> Self {
        Self { linear: DVec3::new(x, y, z), angular: DVec3::new(about_x, about_y, about_z) }
    }
}

impl From<Spatial> for [f64; 6] {
    #[inline(always)]
    fn from(Spatial { linear, angular }: Spatial) -> Self {
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
    }
}

impl Add for Spatial {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl AddAssign for Spatial {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Spatial {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f64> for Spatial {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// A symmetric matrix, row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Symmetric(pub [[f64; 6]; 6]);

impl Symmetric {
    /// The matrix of a linear map.
    pub fn of(map: impl Fn(Spatial) -> Spatial) -> Self {
        Self(array::from_fn(|axis| map(array::from_fn(|other| f64::from(other == axis)).into()).into()))
    }

    #[inline(always)]
    pub fn times(&self, vector: Spatial) -> Spatial {
        self.0.map(|row| vector.dot(row.into())).into()
    }

    pub fn scaled(&self, factor: f64) -> Self {
        Self(self.0.map(|row| row.map(|entry| entry * factor)))
    }

    /// Cholesky's factor. A direction in which the matrix is 0, or negative, gets a column of zeros.
    pub fn factor(&self) -> Triangular {
        let mut lower = [[0.0; 6]; 6];
        for column in 0..6 {
            let left = |lower: &[[f64; 6]; 6], row: usize| {
                (0..column).fold(self.0[row][column], |left, done| left - lower[row][done] * lower[column][done])
            };
            let pivot = left(&lower, column);
            if pivot > LOCKED * self.0[column][column].abs() {
                let scale = pivot.sqrt().recip();
                (column..6).for_each(|row| lower[row][column] = left(&lower, row) * scale);
            }
        }
        Triangular(lower)
    }
}

/// A lower triangular matrix L, row by row.
#[derive(Clone, Copy)]
pub struct Triangular([[f64; 6]; 6]);

impl Triangular {
    /// Whether no direction is locked.
    pub fn is_regular(&self) -> bool {
        (0..6).all(|axis| self.0[axis][axis] > 0.0)
    }

    /// The columns that are not locked, each with its index.
    pub fn columns(&self) -> impl Iterator<Item = (usize, Spatial)> {
        (0..6).filter(|&axis| self.0[axis][axis] > 0.0).map(|axis| (axis, self.0.map(|row| row[axis]).into()))
    }

    /// The x for which L x is `vector`, in the directions that are not locked.
    pub fn solve(&self, vector: Spatial) -> Spatial {
        let mut x = <[f64; 6]>::from(vector);
        for (index, row) in self.0.iter().enumerate() {
            let left = (0..index).fold(x[index], |left, done| left - row[done] * x[done]);
            x[index] = if row[index] > 0.0 { left / row[index] } else { 0.0 };
        }
        x.into()
    }
}
