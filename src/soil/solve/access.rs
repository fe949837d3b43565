//! What the tiers above may read of a site, and the few ways in which they may change it.

use std::mem;

use glam::DVec3;

use super::{
    Brinks, Site, Unfinished,
    dynamic::sway::Sway,
    relax::{Relaxer, Stride},
};
use crate::{
    Result, memory,
    soil::{
        base::{frame::Frame, options::Options},
        bodies::{Bodies, Twist},
        forces::{Dynamics, ForceOptions, ForceStates},
        store::Store,
    },
};

/// The parts of a new site, for a snapshot to fill.
pub struct Unfilled<'a> {
    pub bodies: &'a mut Bodies,
    pub forces: &'a mut ForceStates,
    pub sways: &'a mut Vec<Sway>,
    pub relaxer: &'a mut Relaxer,
    pub brinks: &'a mut Brinks,
}

impl Site {
    #[inline(always)]
    pub fn options(&self) -> &Options {
        &self.options
    }

    #[inline(always)]
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    #[inline(always)]
    pub fn bodies(&self) -> &Bodies {
        &self.bodies
    }

    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn forces(&self) -> &ForceStates {
        &self.forces
    }

    pub fn sways(&self) -> &[Sway] {
        &self.sways
    }

    pub fn relaxer(&self) -> &Relaxer {
        &self.relaxer
    }

    pub fn paused(&self) -> Option<Unfinished> {
        self.paused
    }

    /// The store keeps its own invariants, whatever is asked of it.
    #[inline(always)]
    pub fn store_mut(&mut self) -> &mut Store {
        &mut self.store
    }

    pub fn unfilled(&mut self) -> Unfilled<'_> {
        Unfilled {
            bodies: &mut self.bodies,
            forces: &mut self.forces,
            sways: &mut self.sways,
            relaxer: &mut self.relaxer,
            brinks: &mut self.brinks,
        }
    }

    pub fn into_store(self) -> Store {
        self.store
    }

    /// Like [`reset`](Self::reset), in new ground.
    pub fn reset_in(&mut self, options: Options, mut ground: Store) -> Result<()> {
        ground.change_all();
        let old = mem::replace(&mut self.store, ground);
        self.reset(options).inspect_err(|_| self.store = old)
    }

    /// Notes where a settle was cancelled, and gives what was noted before.
    pub fn set_paused(&mut self, left: Option<Unfinished>) -> Option<Unfinished> {
        mem::replace(&mut self.paused, left)
    }

    pub fn set_threads(&mut self, threads: u32) -> Result<()> {
        self.relaxer.set_threads(threads).map(|()| self.options.threads = threads)
    }

    /// It is in the host's axes.
    pub fn set_velocity(&mut self, slot: u32, [linear, angular, belt]: [[f64; 3]; 3]) {
        let [linear, belt]: [DVec3; 2] = [linear, belt].map(|it| self.frame.swap(it));
        self.bodies[slot].velocity = Some(Twist { linear, angular: self.frame.swap_axis(angular), belt });
    }

    pub fn set_force_options(&mut self, slot: u32, options: ForceOptions) -> Result<()> {
        self.forces.configure(slot, &self.bodies[slot].shape, options)?;
        if options != ForceOptions::NONE && !self.has_had_forces {
            self.paused = None;
            self.note_forces();
        }
        Ok(())
    }

    pub fn has_had_forces(&self) -> bool {
        self.has_had_forces
    }

    /// From now on its soil is a real one.
    pub fn note_forces(&mut self) {
        self.has_had_forces = true;
        self.store.set_directions(self.options.directions(true));
    }

    pub fn brinks(&self) -> Brinks {
        self.brinks
    }

    pub fn set_dynamics(&mut self, slot: u32, dynamics: Option<Dynamics>) {
        self.forces.get_mut(slot).into_iter().for_each(|state| state.set_dynamics(dynamics));
    }

    /// Has every body at rest look at the ground again, after an edit that changed no height.
    pub fn wake_bodies(&mut self) {
        self.forces.wake();
    }

    pub fn relax_grid(&mut self, stride: Stride) -> Result<()> {
        self.relaxer.iterate(&mut self.store, stride, self.scratch.pace.gate)
    }

    pub fn settle_lines(&mut self) -> Result<()> {
        self.relaxer.settle_lines(&mut self.store)
    }

    /// Makes a multigrid correction, and tells whether it was small.
    pub fn correct(&mut self, depth: usize) -> Result<bool> {
        let bodies = memory::collect(self.body_areas())?;
        self.relaxer.correct(&mut self.store, depth, &bodies)
    }

    pub fn end_call(&mut self) {
        self.relaxer.end_call();
        self.store.set_airborne(self.options.is_dynamic());
    }
}
