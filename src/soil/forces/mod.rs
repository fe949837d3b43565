//! The force that soil puts on a body. This tier reads the terrain and the bodies, and changes neither.
//!
//! It has three parts. `host` is what a host tells of its bodies and machines, and what has to be inferred. `law` is what
//! the soil does against a move. `solver` finds the moves and the forces together, before the step moves any soil.

pub mod host;
pub mod law;
pub mod solver;
pub mod spatial;
pub mod state;
pub mod tolerances;

pub use host::types::{Contact, Dynamics, ForceOptions, Forces, Velocity, Wrench};
pub use state::{ForceState, SoilWrenches};

use super::shape::PreparedShape;
use crate::{Result, memory};

/// For each slot, the state of a body that the host wants forces on.
#[derive(Default)]
pub struct ForceStates(Vec<Option<ForceState>>);

impl ForceStates {
    pub fn try_clone(&self) -> Result<Self> {
        memory::try_collect(self.0.iter().map(|state| state.as_ref().map(ForceState::try_clone).transpose())).map(Self)
    }

    pub fn get(&self, slot: u32) -> Option<&ForceState> {
        self.0.get(slot as usize)?.as_ref()
    }

    pub fn get_mut(&mut self, slot: u32) -> Option<&mut ForceState> {
        self.0.get_mut(slot as usize)?.as_mut()
    }

    pub fn insert(&mut self, slot: u32, state: ForceState) -> Result<()> {
        let len = self.0.len().max(slot as usize + 1);
        self.0.try_reserve(len - self.0.len())?;
        self.0.resize_with(len, || None);
        self.0[slot as usize] = Some(state);
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        self.0.get_mut(slot as usize).map(Option::take);
        self.0.iter_mut().flatten().for_each(|state| state.parts.passed.retain(|it| it.to != slot));
    }

    /// Gives a body new options. What it has pressed stays pressed, so its mass may change in every step.
    pub fn configure(&mut self, slot: u32, shape: &PreparedShape, options: ForceOptions) -> Result<()> {
        if options.touches() {
            shape.skin()?;
        }
        match self.get_mut(slot) {
            _ if options == ForceOptions::NONE => self.remove(slot),
            Some(state) => state.configure(options),
            None => self.insert(slot, ForceState::new(options))?,
        }
        Ok(())
    }

    /// Has every body at rest look at the ground again, after an edit that changed no height.
    pub fn wake(&mut self) {
        self.0.iter_mut().flatten().for_each(|state| state.rest = None);
    }

    /// Gives each load its plain weight, after a call that may have changed it and has solved nothing.
    pub fn weigh_loads(&mut self) {
        self.0.iter_mut().flatten().for_each(ForceState::weigh_load);
    }

    /// Forgets all contact, and keeps only the slots that pass `is_kept`.
    pub fn reset(&mut self, is_kept: impl Fn(u32) -> bool) {
        let mut slots = 0..;
        self.0.retain(|_| slots.next().is_some_and(&is_kept));
        for state in self.0.iter_mut().flatten() {
            state.forget();
            (state.dynamics, state.borne) = Default::default();
        }
    }
}

impl ForceOptions {
    fn bears(&self) -> bool {
        self.bearing || self.traction
    }

    /// Whether a body feels the ground.
    pub(crate) fn touches(&self) -> bool {
        self.cutting || self.bears()
    }
}
