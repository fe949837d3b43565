//! What a coupling asks of a field about the bodies that its machines move.

use glam::DVec3;

use super::Field;
use crate::{
    Result,
    soil::{
        base::frame::Pose,
        bodies::{Arrival, BodyId},
        forces::{Velocity, spatial::Spatial},
    },
};

/// A body that is about to be given a new pose.
#[derive(Clone, Copy)]
pub struct Mounted {
    /// `None` if it feels no force.
    pub slot: Option<u32>,
    /// Whether it comes there with no move.
    pub has_jumped: bool,
    /// In the host's axes. With `None` the step takes its change of pose.
    pub velocity: Option<Velocity>,
}

impl Field {
    /// Checks a body that has come to `pose` in `dt` seconds. `belt` is in its own axes. It has jumped if it `is_sent`
    /// there, or is farther from where its velocity has taken it than any solver strays.
    pub(crate) fn mounted(
        &self,
        id: BodyId,
        pose: Pose,
        velocity: Option<Spatial>,
        belt: [f64; 3],
        is_sent: bool,
        dt: f64,
    ) -> Result<Mounted> {
        let (slot, frame) = (self.slot(id)?, self.site.frame());
        let (body, target) = (&self.site.bodies()[slot], frame.pose("pose", pose)?);
        let has_strayed = |velocity: Spatial| {
            let (made, radius) = (velocity.swapped(frame) * dt, body.shape.radius());
            Spatial::between(made.apply(body.pose), target).reach(radius) > frame.unit.x + made.reach(radius)
        };
        let has_jumped = is_sent || body.arrival != Arrival::Sweep || velocity.is_some_and(has_strayed);
        let moved = || if has_jumped { Spatial::ZERO } else { Spatial::between(body.pose, target).swapped(frame) };
        let has_belt = belt != [0.0; 3];
        let velocity =
            velocity.or_else(|| has_belt.then(|| moved() * dt.recip())).map(|Spatial { linear, angular }| {
                let belt = if has_belt { frame.swap(target.rotation * frame.swap(belt)) } else { DVec3::ZERO };
                Velocity { linear: linear.into(), angular: angular.into(), belt: belt.into() }
            });
        velocity.as_ref().map_or(Ok(()), Velocity::validate)?;
        if !has_jumped {
            self.check_pose(id, pose)?;
        }
        Ok(Mounted { slot: self.site.forces().get(slot).map(|_| slot), has_jumped, velocity })
    }

    /// Has the next step take a body to the pose that was checked.
    pub(crate) fn place(&mut self, id: BodyId, pose: Pose, mounted: &Mounted) -> Result<()> {
        if mounted.has_jumped { self.teleport(id, pose) } else { self.set_pose(id, pose) }?;
        mounted.velocity.map_or(Ok(()), |velocity| self.set_velocity(id, velocity))
    }

    /// From the host's axes to the solver's.
    pub(crate) fn to_local(&self, vector: Spatial) -> Spatial {
        vector.swapped(self.site.frame())
    }
}
