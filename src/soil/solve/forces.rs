//! Has the forces found, and does to the soil what they do.

use std::mem;

use glam::DMat3;

use super::{Site, dynamic::sway::Sway};
use crate::{
    Result,
    soil::{
        bodies::Arrival,
        forces::{
            ForceState, Forces,
            solver::{load::Mass, scene::Scene, system::System},
            spatial::Spatial,
        },
    },
};

impl Site {
    /// A body's load about its origin. Its covariance costs a pass over the load, so it is 0 unless that is asked for.
    fn load_mass(&self, slot: u32, with_covariance: bool) -> Mass {
        let Some(load) = Some(self.load(slot)).filter(|load| load.steps > 0) else { return Mass::NONE };
        let (to_field, unit, leader) = (self.to_field(slot), self.frame.unit, self.bodies.leader(slot));
        let (carrier, to_local) = (self.store.carrier(leader), DMat3::from_diagonal(unit) * to_field.matrix3);
        let covariance = match with_covariance {
            false => DMat3::ZERO,
            true if self.bodies[leader].followers().is_empty() => *carrier.covariance(),
            true => carrier.find_covariance(&load, |span| u32::from(span.body) == slot),
        };
        let arm = to_field.transform_point3(load.center) * unit - self.bodies[slot].pose.position;
        Mass::new(load.mass as f64 * self.frame.step_volume(), arm, to_local * covariance * to_local.transpose())
    }

    /// The soil's force on a body, as of the last step.
    pub fn forces_on(&self, slot: u32) -> Forces {
        let Some(state) = self.forces.get(slot) else { return Forces::default() };
        let weight = || {
            let impact = self.sways.get(slot as usize).map_or(Spatial::ZERO, |sway| sway.impact);
            self.load_mass(slot, false).weight(self.options.gravity) + impact
        };
        state.forces(|| if state.options.load { weight() } else { Spatial::ZERO }, &self.frame)
    }

    /// Works out the forces of a step before it moves anything. `machines` has the bodies of a coupling.
    pub fn find_forces(&mut self, dt: f64, machines: Option<&mut System>) -> Result<()> {
        self.scratch.blows.sort_unstable_by_key(|blow| (blow.slot, blow.parcel));
        let (mut solver, mut states) = (self.scratch.solver.take().unwrap_or_default(), mem::take(&mut self.forces));
        let (store, frame, bodies, gravity) = (&self.store, &self.frame, &self.bodies, self.options.gravity);
        let (blows, load) = (&self.scratch.blows, &|slot, with_covariance| self.load_mass(slot, with_covariance));
        let found = solver.run(
            machines,
            &mut states,
            &Scene {
                store,
                frame,
                bodies,
                gravity,
                dt,
                instructions: self.relaxer.instruction_set(),
                blows,
                supports: &[],
                load,
            },
        );
        self.forces = states;
        self.scratch.blows.clear();
        let effects = &self.scratch.solver.insert(solver).effects;
        found?;
        effects.rebounds.iter().for_each(|&(parcel, change)| self.store.nudge_flier(parcel, change));
        self.bodies.iter_mut().for_each(|(_, body)| body.velocity = None);
        effects.pressed.iter().try_for_each(|&press| self.store.press(press))
    }

    /// For a call that finds no forces. The bodies stand still in it, and those that are about to be teleported lose
    /// their contact.
    pub fn skip_forces(&mut self) {
        self.forces.weigh_loads();
        self.sways.fill(Sway::default());
        for (slot, _) in self.bodies.iter().filter(|(_, body)| body.arrival == Arrival::Teleport) {
            self.forces.get_mut(slot).map(ForceState::forget);
        }
    }
}
