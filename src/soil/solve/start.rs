//! Marks the start of an episode, and returns to it.

use super::{Brinks, Site, dynamic::sway::Sway, intrude::Move, motion::draw_new};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, options::Options},
        forces::ForceOptions,
    },
};

impl Site {
    /// Makes the terrain and the loads as they are now the start.
    pub fn mark_start(&mut self) -> Result<()> {
        self.store.check_no_window(self.store.grid())?;
        for slot in 0..self.bodies.slots() {
            if self.bodies.get(slot).is_some_and(|it| !it.followers().is_empty())
                && self.store.carrier(slot).is_loaded()
            {
                self.paused = None;
                self.part(slot)?;
                self.phase("parting an assembly", |site| site.land_in_bulk().and_then(|()| site.dock_touched()))?;
                self.store.find_cover();
            }
        }
        self.store.mark_start(|slot| self.bodies[slot].pose).map(|()| self.brinks.burdened = Area::EMPTY)
    }

    /// Starts a new episode with `options`, whose seed and materials may be new. A failure changes nothing.
    pub fn reset(&mut self, options: Options) -> Result<()> {
        let (raster, frame) = (&mut self.scratch.raster, &self.frame);
        let bodies = (0..).zip(self.bodies.iter()).map(|(slot, (old, body))| {
            Ok((old, draw_new(raster, body, slot, (frame, self.relaxer.instruction_set()))?))
        });
        self.store.reset(&options, memory::try_collect(bodies)?)?;
        self.forces.reset(|slot| self.bodies.get(slot).is_some());
        self.bodies.reset();
        self.sways.truncate(self.bodies.slots() as usize);
        self.sways.fill(Sway::default());
        self.relaxer.restart(options.seed);
        self.scratch.walls.forget_materials();
        (self.options, self.paused, self.brinks) = (options, None, Brinks::default());
        let has_forces = |slot| self.forces.get(slot).is_some_and(|state| state.options != ForceOptions::NONE);
        self.has_had_forces = self.bodies.iter().any(|(slot, _)| has_forces(slot));
        self.store.set_directions(self.options.directions(self.has_had_forces));
        // A body that has no memory to dock does so in the next step.
        (0..self.bodies.slots()).for_each(|slot| _ = self.dock_as_at_start(slot));
        self.store.find_cover();
        Ok(())
    }

    /// Docks a loaded body that has yet to appear, if it is where it was docked at the start. Its cover is then ground.
    pub(super) fn dock_as_at_start(&mut self, slot: u32) -> Result<()> {
        let (carrier, body) = (self.store.carrier(slot), &self.bodies[slot]);
        let is_as_then = carrier.is_loaded() && !carrier.is_docked() && body.options.displaces;
        let load = self
            .store
            .start_load(slot)
            .filter(|it| it.pose == body.pose && it.stamp.rotation == carrier.stamp().rotation);
        match load.and_then(|it| it.anchor).filter(|_| is_as_then) {
            Some(anchor) => self.enter_one(Move::standing(slot, anchor)),
            None => Ok(()),
        }
    }
}
