//! Tells a field about many bodies at once.

use super::Field;
use crate::{
    Result,
    soil::{
        base::frame::Pose,
        bodies::BodyId,
        forces::{Dynamics, Velocity},
    },
};

/// What a host says of one body before a step. A part that is `None` is left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyInput {
    /// The body.
    pub body: BodyId,
    /// As for [`Field::set_pose`].
    pub pose: Option<Pose>,
    /// As for [`Field::set_velocity`].
    pub velocity: Option<Velocity>,
    /// As for [`Field::set_dynamics`].
    pub dynamics: Option<Dynamics>,
}

impl Field {
    /// Sets the poses, velocities and dynamics of many bodies. A bad row is named, and then no row is set.
    pub fn set_bodies(&mut self, rows: &[BodyInput]) -> Result<()> {
        for (row, input) in rows.iter().enumerate() {
            self.check_input(input).map_err(|error| error.in_row(row))?;
        }
        rows.iter().try_for_each(|input| self.set_input(input))
    }

    pub(crate) fn check_input(&self, input: &BodyInput) -> Result<()> {
        self.slot(input.body)?;
        input.pose.map(|pose| self.check_pose(input.body, pose)).transpose()?;
        input.velocity.as_ref().map_or(Ok(()), Velocity::validate)?;
        input.dynamics.as_ref().map_or(Ok(()), |dynamics| self.check_dynamics(input.body, dynamics))
    }

    pub(crate) fn set_input(&mut self, input: &BodyInput) -> Result<()> {
        input.pose.map(|pose| self.set_pose(input.body, pose)).transpose()?;
        input.velocity.map(|velocity| self.set_velocity(input.body, velocity)).transpose()?;
        input.dynamics.map_or(Ok(()), |dynamics| self.set_dynamics(input.body, Some(dynamics)))
    }
}
