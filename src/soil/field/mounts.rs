//! What a coupling asks of a field about the bodies that its machines move.

use glam::DVec3;

use super::Field;
use crate::{
    Result,
    soil::{
        base::frame::{Pose, Rigid, most_turn},
        bodies::{Arrival, BodyId},
        forces::{Velocity, spatial::Spatial},
    },
};

/// A body is solved with its machine once it is within so many cells of soil, and so many of its strides.
const APPROACH: [f64; 2] = [1.5, 2.0];

/// A body that is about to be given a new pose.
#[derive(Clone, Copy)]
pub struct Mounted {
    /// `None` if it feels no force.
    pub slot: Option<u32>,
    /// Whether it comes there with no move.
    pub has_jumped: bool,
    /// In the host's axes. With `None` the step takes its change of pose.
    velocity: Option<Velocity>,
    /// Its slot in any case, and its new pose.
    body: u32,
    target: Rigid,
    /// The farthest that its velocity takes any point of it in a step, in metres.
    stride: f64,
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
        let (made, radius) = (velocity.map(|it| it.swapped(frame) * dt), body.shape.radius());
        let stride = made.map_or(0.0, |it| it.reach(radius));
        // Most moves are too short to have strayed or to be refused, whichever way they go.
        let is_short = body.pose.position.distance(target.position)
            + most_turn(body.pose.rotation, target.rotation) * radius
            < frame.unit.x;
        let has_strayed =
            |made: Spatial| Spatial::between(made.apply(body.pose), target).reach(radius) > frame.unit.x + stride;
        let has_jumped = is_sent || body.arrival != Arrival::Sweep || (!is_short && made.is_some_and(has_strayed));
        let moved = || if has_jumped { Spatial::ZERO } else { Spatial::between(body.pose, target).swapped(frame) };
        let has_belt = belt != [0.0; 3];
        let velocity =
            velocity.or_else(|| has_belt.then(|| moved() * dt.recip())).map(|Spatial { linear, angular }| {
                let belt = if has_belt { frame.swap(target.rotation * frame.swap(belt)) } else { DVec3::ZERO };
                Velocity { linear: linear.into(), angular: angular.into(), belt: belt.into() }
            });
        velocity.as_ref().map_or(Ok(()), Velocity::validate)?;
        if !has_jumped && !is_short {
            self.check_pose(id, pose)?;
        }
        Ok(Mounted {
            slot: self.site.forces().get(slot).map(|_| slot),
            has_jumped,
            velocity,
            body: slot,
            target,
            stride,
        })
    }

    /// Has the next step take a body to the pose that was checked.
    pub(crate) fn place(&mut self, &Mounted { body, target, has_jumped, velocity, .. }: &Mounted) -> Result<()> {
        if has_jumped || target != self.site.bodies()[body].target {
            self.edit().set_target(body, target, has_jumped)?;
        }
        velocity.into_iter().for_each(|it| self.site.set_velocity(body, [it.linear, it.angular, it.belt]));
        Ok(())
    }

    /// Tells of each body that has been placed whether no soil can reach it in the next step, of `dt` seconds.
    pub(crate) fn aloofness(&self, dt: f64) -> impl FnMut(&Mounted) -> bool {
        let (mut airspace, cell) = (self.site.airspace_ahead(dt), self.site.frame().unit.x);
        let fall = self.site.options().gravity * dt * dt;
        move |it| {
            self.site.is_aloof(&mut airspace, it.body, it.target, APPROACH[0] * cell + APPROACH[1] * (it.stride + fall))
        }
    }

    /// From the host's axes to the solver's.
    pub(crate) fn to_local(&self, vector: Spatial) -> Spatial {
        vector.swapped(self.site.frame())
    }
}
