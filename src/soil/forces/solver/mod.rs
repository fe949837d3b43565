//! Finds the forces of a step.
//!
//! A body on a set path feels the law of the move that it has just made. Bodies that the host integrates are solved one
//! step `ahead`, in one convex `problem` for each of the `islands` of a `system`. A body that is given only a mass or
//! its dynamics is a system by itself.

mod ahead;
mod impact;
mod islands;
pub mod load;
mod newton;
mod problem;
mod rest;
pub mod scene;
pub mod sparse;
mod supports;
pub mod system;

use ahead::Ahead;
use glam::DVec3;
use islands::Islands;
use scene::{BodyStep, Scene};
use system::System;

use super::{
    ForceState, ForceStates,
    host::inertial::Inertial,
    law::{Motion, Support},
    spatial::Spatial,
    tolerances::{FROZEN, NO_TIME},
};
use crate::{
    Result, memory,
    soil::{bodies::Arrival, store::Press},
};

/// What the forces of a step do to the soil.
#[derive(Default)]
pub struct Effects {
    pub pressed: Vec<Press>,
    /// A parcel that has glanced off a body, and what its velocity gains since the body gave way.
    pub rebounds: Vec<(u64, DVec3)>,
}

/// Its memory is reused, and no result depends on what that held before.
#[derive(Default)]
pub struct Solver {
    pub effects: Effects,
    ahead: Ahead,
    islands: Islands,
    alone: System,
    is_mounted: Vec<bool>,
    /// For each slot, whether forces move it.
    is_free: Vec<bool>,
    supports: Vec<Support>,
}

impl Solver {
    /// Works out the force on every body that is about to be moved to its target. `machines` has those of a coupling.
    pub fn run(&mut self, machines: Option<&mut System>, states: &mut ForceStates, scene: &Scene) -> Result<()> {
        let mut supports = std::mem::take(&mut self.supports);
        supports::find(&mut supports, states, scene)?;
        let scene = &Scene { supports: &supports, ..*scene };
        // A body that is solved apart from one that presses on it learns of that a step late, and is told what it was
        // solved with. Any other is told at once.
        (0..scene.bodies.slots())
            .for_each(|slot| states.get_mut(slot).into_iter().for_each(|it| it.borne = Spatial::ZERO));
        memory::refill(&mut self.is_free, false, scene.bodies.slots() as usize)?;
        for (slot, is_free) in (0..).zip(&mut self.is_free) {
            *is_free = states.get(slot).is_some_and(|it| it.options.mass > 0.0 || it.dynamics.is_some());
        }
        machines
            .iter()
            .flat_map(|it| &it.mounts)
            .for_each(|it| self.is_free[it.slot as usize] = !it.columns.is_empty());
        supports::gather(states, scene, |slot, is_joint| !is_joint && self.is_free[slot as usize]);
        self.run_bodies(machines, states, scene)?;
        supports::gather(states, scene, |slot, is_joint| is_joint || !self.is_free[slot as usize]);
        self.supports = supports;
        Ok(())
    }

    fn run_bodies(&mut self, machines: Option<&mut System>, states: &mut ForceStates, scene: &Scene) -> Result<()> {
        self.effects.pressed.clear();
        self.effects.rebounds.clear();
        memory::refill(&mut self.is_mounted, false, scene.bodies.slots() as usize)?;
        if let Some(system) = machines {
            for mount in &system.mounts {
                self.is_mounted[mount.slot as usize] = true;
                states.get_mut(mount.slot).into_iter().for_each(|state| state.expectation = None);
            }
            for &slot in &system.aloof {
                self.is_mounted[slot as usize] = true;
                states.get_mut(slot).into_iter().for_each(ForceState::forget);
            }
            for support in scene.supports {
                system.join(support.guest, support.slot, support.arm);
            }
            self.solve(system, |slot, state| scene.body_step(slot, state, true), states, scene)?;
        }
        for slot in 0..scene.bodies.slots() {
            if !self.is_mounted[slot as usize] {
                self.run_alone(slot, states, scene)?;
            }
        }
        Ok(())
    }

    fn solve(
        &mut self,
        system: &mut System,
        step_of: impl Fn(u32, &ForceState) -> BodyStep,
        states: &mut ForceStates,
        scene: &Scene,
    ) -> Result<()> {
        self.islands.split(system)?;
        self.islands.iter().try_for_each(|it| self.ahead.run((system, it), &step_of, states, scene, &mut self.effects))
    }

    /// A body that has come to rest keeps its force until it or the ground moves.
    fn run_alone(&mut self, slot: u32, states: &mut ForceStates, scene: &Scene) -> Result<()> {
        let Some(state) = states.get_mut(slot) else { return Ok(()) };
        let takes_time = scene.dt >= NO_TIME;
        let is_solved = takes_time && (state.options.mass > 0.0 || state.dynamics.is_some());
        let mut step = scene.body_step(slot, state, is_solved);
        let is_swept = scene.bodies[slot].arrival == Arrival::Sweep;
        if !takes_time {
            state.weigh_load();
        }
        let is_pause = !takes_time && state.expectation.is_some() && is_swept && scene.is_still(&step, FROZEN);
        if is_pause || scene.still_rests(&step, state, FROZEN) {
            return Ok(());
        } else if is_solved {
            return self.solve_alone(&step, states, scene);
        }
        let (is_still, borne) = (takes_time && scene.is_still(&step, FROZEN), state.borne);
        state.begin(&step, scene);
        // A body that has just been put here has made no move, whatever its velocity.
        step.made = if is_swept { step.made } else { step.carried };
        if follow_path(state, &mut step, scene, &mut self.effects.pressed)? && is_still {
            state.rest = Some(scene.rest(&step, step.pose, borne));
        }
        Ok(())
    }

    fn solve_alone(&mut self, step: &BodyStep, states: &mut ForceStates, scene: &Scene) -> Result<()> {
        let (Some(state), body) = (states.get(step.slot), &scene.bodies[step.slot]) else { return Ok(()) };
        let inertial = match &state.dynamics {
            Some(dynamics) => Inertial::of_dynamics(dynamics).swapped(scene.frame),
            None => Inertial::of_mass(&state.options, body.shape.bounds(), step.pose),
        };
        let (last, last_dt) = state.expectation.filter(|_| body.arrival == Arrival::Sweep).unzip();
        let (dts, mut system) = ([last_dt.unwrap_or(scene.dt), scene.dt], std::mem::take(&mut self.alone));
        system.clear();
        system.is_one_body = true;
        let rigid = system.add_rigid(&inertial, step.made * scene.dt.recip(), last.as_ref(), dts)?;
        system.add_mount(step.slot, [rigid.free, rigid.inference.acceleration], rigid.columns())?;
        self.solve(&mut system, |_, _| *step, states, scene)?;
        let expectation = rigid.expectation(&system, scene.dt).filter(|it| it.velocity.is_finite());
        self.alone = system;
        states
            .get_mut(step.slot)
            .into_iter()
            .for_each(|state| state.expectation = expectation.map(|it| (it, scene.dt)));
        Ok(())
    }
}

/// For a body on a set path: the force of the move just made. It tells whether the body is near the ground.
fn follow_path(state: &mut ForceState, step: &mut BodyStep, scene: &Scene, pressed: &mut Vec<Press>) -> Result<bool> {
    (state.soil_pose, state.expectation, state.load) = (None, None, None);
    if !state.options.touches() || !scene.survey(step, step.pose, 0.0) {
        state.release();
        return Ok(false);
    }
    let made = step.over_ground();
    let (motion, around, tool) =
        (Motion::new(step.pose, made, step.belt), scene.around(step), scene.tool(step, state)?);
    state.parts.prepare(&state.options, &tool, &around, &motion)?;
    state.parts.bearing.limit_shear(made, scene.instructions);
    let outcome = state.parts.commit(made, &state.options, (&around, &motion), pressed)?;
    state.publish(outcome, scene.frame);
    Ok(true)
}
