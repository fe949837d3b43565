//! The step of an island whose bodies have all come to rest.
//!
//! Soil is elastic while a force hardly changes, so a stiff spring stands in for each body's law. A constant force would
//! not do, since a machine then drifts off under the least change of its motors.

use std::iter;

use glam::DVec3;

use super::{
    islands::Island,
    load::Burden,
    newton::Newton,
    problem::Problem,
    scene::{BodyStep, Scene},
    system::System,
};
use crate::{
    Result,
    soil::{
        base::frame::Rigid,
        forces::{
            ForceState, ForceStates, Wrench,
            spatial::{Spatial, Symmetric},
            tolerances::{BALANCED, FROZEN, MOST_NEWTON_ROUNDS, REST_FORCE, RESTING, Stillness},
        },
    },
};

struct Sleeper {
    step: BodyStep,
    burden: Option<Burden>,
    /// Its soil pose, and what that gains on the host in this step.
    start: Rigid,
    give_back: Spatial,
    /// The soil pose's move: the free one, and then the one that is solved.
    travel: Spatial,
    /// Of its spring, in N/m. It is 0 unless the soil holds it.
    stiffness: f64,
}

/// A body that the soil pushes but does not hold, as one that hangs in a cut, has a constant force and must be stiller.
fn stillness(state: &ForceState) -> Stillness {
    if state.is_held() || state.wrenches.total() == Wrench::default() { RESTING } else { FROZEN }
}

impl Sleeper {
    /// What its spring adds to the soil's wrench in a move.
    fn pull(&self, Spatial { linear, angular }: Spatial) -> Spatial {
        Spatial { linear, angular: angular * (self.step.radius * self.step.radius) } * -self.stiffness
    }

    fn stays(&self, state: &ForceState, scene: &Scene) -> bool {
        let spring = state.rest.map_or(Spatial::ZERO, |rest| rest.spring) + self.pull(self.travel);
        scene.is_slow(&self.step, self.travel, stillness(state))
            && spring.reach(self.step.radius.recip()) <= REST_FORCE * DVec3::from(state.wrenches.bearing.force).length()
    }
}

/// Memory that the steps reuse.
#[derive(Default)]
pub struct Sleepers(Vec<Sleeper>);

impl Sleepers {
    /// Tells whether the island stays at rest. If it does, `newton` has the solution, and the bodies have their forces.
    pub fn solve(
        &mut self,
        (system, island): (&System, Island),
        (problem, newton): (&mut Problem, &mut Newton),
        step_of: impl Fn(u32, &ForceState) -> BodyStep,
        states: &mut ForceStates,
        scene: &Scene,
    ) -> Result<bool> {
        let mounts = || island.mounts.iter().map(|it| &system.mounts[it.1 as usize]);
        self.0.clear();
        self.0.try_reserve(island.mounts.len())?;
        if !mounts().all(|it| it.ground.is_none() && states.get(it.slot).is_some_and(|state| state.rest.is_some())) {
            return Ok(false);
        }
        let each_state = || mounts().filter_map(|mount| states.get(mount.slot));
        for (index, (mount, state)) in mounts().zip(each_state()).enumerate() {
            let step = step_of(mount.slot, state);
            if !scene.still_rests(&step, state, stillness(state)) {
                return Ok(false);
            }
            let (start, give_back) = mount.start(&step, state, scene.gravity);
            let stiffness = if state.is_held() { problem.contact_stiffness(index) } else { 0.0 };
            let (burden, travel) = (scene.burden(&step, state), mount.free + give_back);
            self.0.push(Sleeper { step, burden, start, give_back, travel, stiffness });
        }
        for (index, (sleeper, state)) in self.0.iter().zip(each_state()).enumerate() {
            let Wrench { force, torque } = state.wrenches.total();
            let wrench = Spatial { linear: force.into(), angular: torque.into() }.swapped(scene.frame);
            problem.push(index, wrench + state.borne);
            problem.add_burden(index, sleeper.burden.as_ref(), sleeper.travel - sleeper.give_back, scene.dt);
            if sleeper.stiffness > 0.0 {
                problem.add_load(index, &Symmetric::of(|it| sleeper.pull(it * -1.0)), sleeper.pull(sleeper.travel));
            }
        }
        newton.begin(problem)?;
        newton.moves.iter_mut().zip(&problem.freedoms).for_each(|(it, freedom)| *it = freedom.expected);
        newton.solve(problem, iter::empty(), (BALANCED, MOST_NEWTON_ROUNDS));
        problem.unload();
        self.0.iter_mut().enumerate().for_each(|(index, it)| it.travel += problem.travel(index, &newton.moves));
        if !self.0.iter().zip(each_state()).all(|(sleeper, state)| sleeper.stays(state, scene)) {
            return Ok(false);
        }
        newton.forget_factors();
        newton.find_absorbed(problem);
        for sleeper in &self.0 {
            let Some(state) = states.get_mut(sleeper.step.slot) else { continue };
            let (pull, velocity) =
                (sleeper.pull(sleeper.travel), (sleeper.travel - sleeper.give_back) * scene.dt.recip());
            state.load = sleeper.burden.map(|burden| burden.motion(velocity, scene.dt));
            state.wrenches.bearing = state.wrenches.bearing + pull.to_host(scene.frame);
            state.rest.iter_mut().for_each(|rest| rest.spring += pull);
            state.soil_pose.iter_mut().for_each(|it| it.pose = sleeper.travel.apply(sleeper.start));
        }
        Ok(true)
    }
}
