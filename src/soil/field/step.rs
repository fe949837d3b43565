//! A step: bodies move in sub-steps, and after each the soil relaxes.

use std::mem;

use rand::Rng;

use super::{
    Field, bodies,
    bodies::substeps,
    bodies_mut,
    progress::{Progress, Reporter},
};
use crate::{
    Result,
    error::in_range,
    soil::{
        MAX_ITERATIONS, Rect,
        area::Area,
        body::{Site, contact::Placement},
    },
};

/// What a step did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The iterations run, including a last one that finds nothing to move.
    pub iterations: u64,
    /// Whether every pair is known to be stable. If not, the next step carries on.
    pub equilibrium: bool,
    /// The parts into which the bodies' moves were split.
    pub substeps: u32,
    /// The box round the bodies and the host's layers, padded by `cell_buffer`.
    pub body_area: Rect,
    /// The box round the cells that soil avalanched from or to, padded by `cell_buffer`.
    pub relax_area: Rect,
    /// The box round both.
    pub impact_area: Rect,
    /// The soil that has nowhere to go, in m³.
    pub held: f64,
    /// The soil dropped off the grid or on no-data so far, in m³.
    pub exported: f64,
}

impl Field {
    /// Moves the bodies to their poses and relaxes the soil. `dt` is the time step in seconds, and may be 0 unless
    /// `iterations_per_second` is set.
    pub fn step(&mut self, dt: f64) -> Result<Report> {
        self.check_time_step(dt)?;
        let rate = self.options.iterations_per_second;
        self.feel(dt)?;
        let (iterations, substeps) =
            self.sweep_bodies((rate > 0.0).then_some(rate * dt), |_, _| Ok(())).inspect_err(|_| self.sync_loads())?;
        Ok(self.finish(iterations, substeps))
    }

    pub(crate) fn check_time_step(&self, dt: f64) -> Result<()> {
        let rate = self.options.iterations_per_second;
        in_range("dt", dt, if rate > 0.0 { 1e-9..=f64::from(MAX_ITERATIONS) / rate } else { 0.0..=1e9 }).map(drop)
    }

    /// Sweeps the bodies to their targets, and gives the iterations and sub-steps that it took. `earned` is the number of
    /// iterations that the rate allows, if there is a rate. `before_round` may stop it before an iteration or sub-step.
    fn sweep_bodies(
        &mut self,
        earned: Option<f64>,
        mut before_round: impl FnMut(&Self, u64) -> Result<()>,
    ) -> Result<(u64, u32)> {
        let count = self.begin()?;
        let mut iterations = 0;
        for done in 0..count {
            if done > 0 {
                before_round(self, iterations)?;
            }
            self.move_bodies(count - done)?;
            let mut budget = self.options.max_iterations;
            if let Some(earned) = earned {
                self.iteration_credit += earned / f64::from(count);
                budget = (self.iteration_credit + 1e-9) as u32;
                self.iteration_credit -= f64::from(budget);
            }
            while budget > 0 && !self.is_at_rest() {
                before_round(self, iterations)?;
                self.iterate()?;
                (budget, iterations) = (budget - 1, iterations + 1);
            }
            self.sync_loads();
        }
        Ok((iterations, count))
    }

    /// Moves the bodies to their poses and relaxes the soil until it is at rest, which it always comes to.
    ///
    /// `progress` is called every few milliseconds of work at most, and once at the end. If it returns `false` the call
    /// ends with [`crate::Error::Cancelled`], and the next one carries on from there.
    pub fn settle(&mut self, progress: impl FnMut(Progress) -> bool) -> Result<Report> {
        self.run_settle(progress).inspect_err(|_| self.sync_loads())
    }

    fn run_settle(&mut self, progress: impl FnMut(Progress) -> bool) -> Result<Report> {
        let mut reporter = Reporter::new(progress);
        let (mut iterations, substeps) = self.sweep_bodies(None, |field, done| reporter.before_round(field, done))?;
        while !self.is_at_rest() {
            reporter.before_round(self, iterations)?;
            self.iterate()?;
            iterations += 1;
        }
        self.sync_loads();
        reporter.finish(iterations);
        Ok(self.finish(iterations, substeps))
    }

    /// Teleports the bodies that asked for it, and gives the number of sub-steps that the others need.
    fn begin(&mut self) -> Result<u32> {
        self.ground.moved = Area::EMPTY;
        let (mut site, slots) = self.site();
        let mut count = 1.0_f64;
        for (slot, body) in bodies_mut(slots) {
            if body.teleports {
                site.teleport(body, slot)?;
            } else if body.pose != body.target {
                count = count.max(substeps(body, body.target, site.frame));
            }
        }
        Ok(count as u32)
    }

    fn finish(&mut self, iterations: u64, substeps: u32) -> Report {
        self.ground.shed_covers();
        let layers = self.layer_area();
        let boxes = bodies(&self.slots).map(|(_, body)| body.bounds().transformed(&body.patch_to_field(&self.frame)));
        let on_grid = boxes.fold(layers, |all, bounds| all.union(bounds.area(0).clip(self.ground.grid)));
        let padded = |area: Area| area.grown(self.options.cell_buffer as i32).clip(self.ground.grid);
        let (body, relax) = (padded(on_grid), padded(self.ground.moved));
        let (held, exported) = self.astray();
        Report {
            iterations,
            equilibrium: self.is_at_rest(),
            substeps,
            body_area: body.rect(),
            relax_area: relax.rect(),
            impact_area: body.union(relax).rect(),
            held: held as f64 * self.frame.step_volume(),
            exported: exported as f64 * self.frame.step_volume(),
        }
    }

    fn is_at_rest(&self) -> bool {
        self.ground.is_at_rest() && bodies(&self.slots).all(|(_, body)| !body.unrest.is_any)
    }

    /// Takes every body one of its `remaining` sub-steps towards its target.
    fn move_bodies(&mut self, remaining: u32) -> Result<()> {
        self.find_contacts(Some(remaining))?;
        self.place_bodies()?;
        let has_fallen = !self.workshop.falling.is_empty();
        self.land()?;
        if self.release_held()? || has_fallen || self.placements.iter().flatten().any(|it| it.is_docked) {
            self.dock_touched()?;
        }
        Ok(())
    }

    fn place_bodies(&mut self) -> Result<()> {
        let Self { ground, frame, workshop, slots, placements, .. } = self;
        let mut site = Site { ground, frame, workshop };
        // Docking where they were comes first, so that the soil knows from which side each one arrives.
        for (slot, body) in bodies_mut(slots) {
            match placements[slot as usize] {
                Some(placement) if placement.is_docked => site.dock(body, slot)?,
                Some(placement) if placement.pose != body.pose => site.ride_to(body, slot, placement.pose)?,
                _ => {}
            }
        }
        for (slot, body) in bodies_mut(slots) {
            if let Some(placement) = placements[slot as usize].filter(|placement| placement.pose != body.pose) {
                site.push_to(body, slot, placement.pose)?;
            }
        }
        Ok(())
    }

    /// Works out where each body is after one of its `remaining` sub-steps, or is now, and whether it has to be docked.
    fn find_contacts(&mut self, remaining: Option<u32>) -> Result<()> {
        self.placements.clear();
        self.placements.try_reserve(self.slots.len())?;
        self.placements.resize(self.slots.len(), None);
        for (slot, body) in bodies_mut(&mut self.slots) {
            let pose = match remaining.filter(|_| body.pose != body.target) {
                None => body.pose,
                Some(1) => body.target,
                Some(remaining) => body.pose.towards(body.target, 1.0 / f64::from(remaining)),
            };
            let mut placement = Placement::of(body, pose, &self.frame);
            // A body that stands still stays docked, so that nothing can flicker for ever.
            placement.is_docked = (body.berth.is_some() && pose == body.pose)
                || body.options.displaces
                    && placement.touches_ground(body, &self.ground, &mut self.workshop.heights)?;
            self.placements[slot as usize] = Some(placement);
        }
        let solid = || bodies(&self.slots).filter(|(_, body)| body.options.displaces);
        let mut has_grown = self.slots.len() > 1;
        while mem::take(&mut has_grown) {
            for (a, loaded) in solid().filter(|(_, body)| body.load.steps > 0) {
                for (b, other) in solid().filter(|&(b, _)| b != a) {
                    let Ok([Some(here), Some(there)]) = self.placements.get_disjoint_mut([a as usize, b as usize])
                    else {
                        continue;
                    };
                    if !(here.is_docked && there.is_docked) && here.load_meets(loaded, other, there) {
                        (here.is_docked, there.is_docked, has_grown) = (true, true, true);
                    }
                }
            }
        }
        Ok(())
    }

    /// Docks the riding bodies that moving soil has come near.
    fn dock_touched(&mut self) -> Result<()> {
        if !bodies(&self.slots).any(|(_, body)| body.berth.is_none() && body.options.displaces) {
            return Ok(());
        } else if self.slots.len() > 1 {
            self.sync_loads();
        }
        self.find_contacts(None)?;
        self.place_bodies()?;
        self.land()
    }

    fn iterate(&mut self) -> Result<()> {
        let was_at_rest = self.ground.is_at_rest();
        self.relaxer.iterate(&mut self.ground)?;
        for slot in 0..self.slots.len() {
            if self.slots[slot].body.as_ref().is_some_and(|body| body.unrest.is_any) {
                let dice = self.relaxer.random.next_u64();
                let (mut site, slots) = self.site();
                slots[slot].body.iter_mut().try_for_each(|body| site.relax_riding(body, slot as u32, dice))?;
            }
        }
        self.land()?;
        self.release_held()?;
        if !was_at_rest || !self.ground.is_at_rest() || self.slots.len() > 1 {
            self.dock_touched()?;
        }
        Ok(())
    }
}
