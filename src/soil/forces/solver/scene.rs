//! What a step's forces are found in, and what it knows of each body.

use glam::DVec3;

use super::load::{Blow, Burden, Mass};
use crate::soil::{
    base::{
        frame::{Frame, Rigid},
        simd::InstructionSet,
    },
    bodies::{Arrival, Bodies},
    forces::{
        ForceState,
        law::{Support, Surroundings, cutting::Tool},
        spatial::Spatial,
        state::Rest,
        tolerances::{NO_TIME, Stillness},
    },
    store::Store,
};

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub store: &'a Store,
    pub frame: &'a Frame,
    pub bodies: &'a Bodies,
    pub gravity: f64,
    pub dt: f64,
    pub instructions: InstructionSet,
    /// In the order of their slots.
    pub blows: &'a [Blow],
    /// In the order of their guests.
    pub supports: &'a [Support],
    /// A slot's load. Its covariance is left out unless that is asked for.
    pub load: &'a dyn Fn(u32, bool) -> Mass,
}

/// One body in one step.
#[derive(Clone, Copy)]
pub struct BodyStep {
    pub slot: u32,
    /// Where the host has it.
    pub pose: Rigid,
    /// The move that has brought it there, the part of that which its ground has made too, and its belt's.
    pub made: Spatial,
    pub carried: Spatial,
    pub belt: DVec3,
    /// From its origin to the farthest corner of its box.
    pub radius: f64,
    /// If it feels that.
    pub load: Mass,
    /// The highest terrain and bedrock near it, as last surveyed.
    highest: [f64; 2],
}

impl BodyStep {
    /// Its last move, over its ground.
    #[inline]
    pub fn over_ground(&self) -> Spatial {
        self.made - self.carried
    }
}

impl<'a> Scene<'a> {
    /// `is_solved` is for a body that the host integrates.
    pub fn body_step(&self, slot: u32, state: &ForceState, is_solved: bool) -> BodyStep {
        let (body, dt) = (&self.bodies[slot], self.dt);
        // A host that integrates a body moves its origin straight.
        let moved = || match body.arrival {
            Arrival::Sweep if is_solved => Spatial::between(body.pose, body.target),
            Arrival::Sweep => Spatial::of_path(body),
            _ => Spatial::ZERO,
        };
        let (made, belt) = match body.velocity.filter(|_| dt >= NO_TIME) {
            Some(given) => (Spatial { linear: given.linear, angular: given.angular } * dt, given.belt * dt),
            None => (moved(), DVec3::ZERO),
        };
        let bounds = body.shape.bounds();
        let radius = bounds.min.abs().max(bounds.max.abs()).length();
        let load = if state.options.load { (self.load)(slot, is_solved) } else { Mass::NONE };
        let carried = self.support(slot).map_or(Spatial::ZERO, |it| it.made);
        BodyStep { slot, pose: body.target, made, carried, belt, radius, load, highest: [f64::MIN; 2] }
    }

    #[inline]
    pub fn support(&self, slot: u32) -> Option<&'a Support> {
        self.supports.binary_search_by_key(&slot, |it| it.guest).ok().map(|at| &self.supports[at])
    }

    pub fn blows_on(&self, slot: u32) -> &'a [Blow] {
        let rest = &self.blows[self.blows.partition_point(|blow| blow.slot < slot)..];
        &rest[..rest.partition_point(|blow| blow.slot == slot)]
    }

    /// What is solved together with a body that feels its load.
    pub fn burden(&self, step: &BodyStep, state: &ForceState) -> Option<Burden> {
        let (velocity, blows) = (step.made * self.dt.recip(), self.blows_on(step.slot));
        state.options.load.then(|| Burden::new(step.load, state.load.as_ref(), velocity, blows, self.gravity, self.dt))
    }

    pub fn around(&self, step: &BodyStep) -> Surroundings<'a> {
        let (&Self { store, frame, gravity, .. }, [highest, highest_rock]) = (self, step.highest);
        let slot = self.bodies.leader(step.slot);
        Surroundings {
            store,
            frame,
            gravity,
            body: step.slot,
            slot,
            support: self.support(step.slot),
            highest,
            highest_rock,
            instructions: self.instructions,
            per_second: if self.dt >= NO_TIME { self.dt.recip() } else { 0.0 },
        }
    }

    pub fn tool(&self, step: &BodyStep, state: &ForceState) -> crate::Result<Tool<'a>> {
        Ok(Tool {
            shape: &self.bodies[step.slot].shape,
            bears: state.options.bears(),
            friction: state.options.tool_friction,
            load: step.load.kilograms * self.gravity,
            skin: self.bodies[step.slot].shape.skin()?,
        })
    }

    /// Whether a body may touch the ground within `margin` metres of `pose`.
    pub fn survey(&self, step: &mut BodyStep, pose: Rigid, margin: f64) -> bool {
        let (mut around, bounds) = (self.around(step), self.bodies[step.slot].shape.bounds_at(pose));
        let may_touch = around.survey(around.near(bounds), bounds.min.z - margin);
        step.highest = [around.highest, around.highest_rock];
        may_touch
    }

    pub fn is_slow(&self, step: &BodyStep, travel: Spatial, stillness: Stillness) -> bool {
        travel.reach(step.radius) <= stillness.speed * step.radius * self.dt
    }

    /// Whether neither it, its ground nor its belt has moved.
    pub fn is_still(&self, step: &BodyStep, stillness: Stillness) -> bool {
        [step.made, step.carried].into_iter().all(|it| self.is_slow(step, it, stillness)) && step.belt == DVec3::ZERO
    }

    /// A body's rest at `pose`, with what is `borne` on its load.
    pub fn rest(&self, step: &BodyStep, pose: Rigid, borne: Spatial) -> Rest {
        let (around, bounds) = (self.around(step), self.bodies[step.slot].shape.bounds_at(pose));
        // The load's arm has the pose's tremor in it, which single precision nearly always rounds away.
        let weight = (step.load.weight(self.gravity).reach(1.0) as f32, borne.reach(1.0));
        let loads = (f64::from(weight.0) + step.load.kilograms + weight.1).to_bits();
        Rest { pose, ground: around.checksum(around.near(bounds)) ^ loads, spring: Spatial::ZERO }
    }

    /// Whether a body that had come to rest is as it was then.
    pub fn still_rests(&self, step: &BodyStep, state: &ForceState, stillness: Stillness) -> bool {
        state.rest.is_some_and(|rest| {
            self.bodies[step.slot].arrival == Arrival::Sweep
                && self.is_still(step, stillness)
                && Spatial::between(rest.pose, step.pose).reach(step.radius) <= stillness.stray * step.radius
                && rest.ground == self.rest(step, rest.pose, state.borne).ground
                && self.blows_on(step.slot).is_empty()
        })
    }
}
