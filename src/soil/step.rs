//! The phases of a step, in order. `docs/contributing/architecture.md` walks through them.

use super::{
    base::{options::Order, phase::Phase},
    forces::{solver::system::System, tolerances::NO_TIME},
    solve::{
        Site, Unfinished,
        relax::{
            Stride,
            multigrid::{self, Round, Schedule},
        },
    },
};
use crate::Result;

/// How far to relax the soil.
#[derive(Clone, Copy)]
pub enum Goal {
    /// One step of this many seconds.
    Step(f64),
    /// Until it is at rest.
    Settle,
}

/// What a call has done.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub iterations: u64,
    pub substeps: u32,
}

impl Site {
    /// Moves the bodies to their targets in sub-steps, and relaxes the soil after each. `may_go_on` is asked before each
    /// sub-step, iteration and multigrid round, and after an error from it the next `Goal::Settle` carries on as if there had been none.
    /// `machines` has the bodies of a coupling.
    pub fn advance(
        &mut self,
        goal: Goal,
        machines: Option<&mut System>,
        may_go_on: impl FnMut(&Self, Tally) -> Result<()>,
    ) -> Result<Tally> {
        let is_airborne = self.options().is_dynamic() && matches!(goal, Goal::Step(_));
        self.store_mut().set_airborne(is_airborne);
        let done = self.run_phases(goal, machines, may_go_on);
        self.end_call();
        done.inspect_err(|_| self.store_mut().find_cover())
    }

    fn run_phases(
        &mut self,
        goal: Goal,
        machines: Option<&mut System>,
        mut may_go_on: impl FnMut(&Self, Tally) -> Result<()>,
    ) -> Result<Tally> {
        let paused = self.set_paused(None).filter(|_| matches!(goal, Goal::Settle));
        self.store_mut().work().forget_avalanches();
        self.store_mut().audit("the host's calls");
        self.store_mut().find_cover();
        self.note_motions(matches!(goal, Goal::Step(_)))?;
        match goal {
            Goal::Step(dt) => {
                if dt >= NO_TIME {
                    self.track_sways(dt);
                }
                if self.options().is_dynamic() {
                    self.timed(Phase::Flight, "flying", |site| site.fly(dt))?;
                }
                self.timed(Phase::Forces, "finding forces", |site| site.find_forces(dt, machines))?;
                if dt >= NO_TIME {
                    self.timed(Phase::Loads, "agitating", |site| site.agitate(dt))?;
                }
            }
            Goal::Settle => {
                self.skip_forces();
                while !self.store().fliers().is_empty() {
                    may_go_on(self, Tally::default())?;
                    self.timed(Phase::Flight, "flying", Self::fly_past_still_bodies)?;
                }
            }
        }
        self.timed(Phase::Contacts, "parting assemblies", Self::part_assemblies)?;
        self.timed(Phase::Displacement, "teleporting", Self::teleport_bodies)?;
        let mut left = paused.unwrap_or_else(|| Unfinished {
            substeps: self.count_substeps(),
            iterations: 0,
            schedule: Schedule::START,
        });
        let mut tally = Tally { iterations: 0, substeps: left.substeps.max(1) };
        let seconds = if let Goal::Step(dt) = goal { Some(dt) } else { None };
        self.set_pace(seconds.unwrap_or(0.0) / f64::from(tally.substeps));
        loop {
            let may_iterate = left.iterations > 0 || (matches!(goal, Goal::Settle) && left.substeps == 0);
            let iterates = may_iterate && !self.store().is_settled();
            if !iterates && left.substeps == 0 {
                self.timed(Phase::Loads, "unpacking loads", Self::unpack_loads)?;
                self.timed(Phase::Walls, "failing brinks", |site| site.fail_brinks(seconds))?;
                if matches!(goal, Goal::Settle) && !self.store().is_settled() {
                    continue;
                }
                if let Goal::Step(_) = goal {
                    self.timed(Phase::Flight, "gathering parcels", Self::gather_parcels)?;
                }
                self.store_mut().find_cover();
                self.store_mut().work().shed_canopies();
                return Ok(tally);
            }
            may_go_on(self, tally).inspect_err(|_| {
                self.burden(self.store().avalanched());
                self.set_paused(Some(left));
            })?;
            if iterates && left.iterations == 0 && self.is_for_multigrid() {
                tally.iterations += self.multigrid_round(&mut left.schedule)?;
            } else if iterates && left.iterations == 0 && self.is_for_hauls() {
                self.iterate(Stride::Haul)?;
                tally.iterations += multigrid::HAUL_ITERATIONS;
            } else if iterates {
                self.iterate(Stride::One)?;
                (left.iterations, tally.iterations) = (left.iterations.saturating_sub(1), tally.iterations + 1);
            } else {
                self.substep(left.substeps)?;
                left = Unfinished { substeps: left.substeps - 1, iterations: self.earn_iterations(), ..left };
            }
        }
    }

    /// Takes every body one of its `remaining` sub-steps towards its target.
    fn substep(&mut self, remaining: u32) -> Result<()> {
        self.timed(Phase::Contacts, "finding contacts", |site| site.find_contacts(Some(remaining)))?;
        let has_pushed = self.timed(Phase::Displacement, "moving bodies", Self::move_bodies)?;
        let has_landed = self.timed(Phase::Landing, "landing", Self::land)?;
        let has_held = self.timed(Phase::Landing, "releasing held soil", Self::release_held)?;
        if has_pushed || has_landed || has_held {
            self.timed(Phase::Contacts, "docking", Self::dock_touched)?;
        }
        Ok(())
    }

    /// Coarse grids take a body for a wall, so they wait while soil may be flowing over one.
    fn is_for_multigrid(&self) -> bool {
        self.options().order == Order::Multigrid
            && self.store().pending_cells() >= multigrid::FEWEST_CELLS
            && !self.store().has_active_loads()
    }

    /// Whether a wide avalanche of several materials is to be swept many times at once, so that they are carried only once.
    fn is_for_hauls(&self) -> bool {
        self.options().order == Order::Sweep
            && self.store().palette().is_mixed()
            && self.store().pending_cells() >= multigrid::FEWEST_DEFERRED
            && !self.store().has_active_loads()
    }

    /// Does what is next in a multigrid settle, and gives the iterations that this counts as.
    fn multigrid_round(&mut self, schedule: &mut Schedule) -> Result<u64> {
        let round = schedule.next();
        match round {
            Round::Burst => self.iterate(Stride::Burst)?,
            Round::Lines => self.timed(Phase::Avalanches, "settling lines", Self::settle_lines)?,
            Round::Correction { depth } => {
                let is_small = self.timed(Phase::Avalanches, "correcting", |site| site.correct(depth))?;
                schedule.note_correction(is_small, self.store().palette().is_mixed());
            }
        }
        Ok(if round == Round::Burst { multigrid::BURST_ITERATIONS } else { 0 })
    }

    /// Lets all the soil avalanche by about a cell, or the terrain by a few in a burst.
    fn iterate(&mut self, stride: Stride) -> Result<()> {
        let was_at_rest = self.store().is_at_rest();
        self.timed(Phase::Walls, "failing walls", Self::fail_walls)?;
        self.timed(Phase::Avalanches, "relaxing the grid", |site| site.relax_grid(stride))?;
        self.timed(Phase::Loads, "relaxing riding loads", Self::relax_riding_loads)?;
        self.timed(Phase::Landing, "landing", Self::land)?;
        self.timed(Phase::Landing, "releasing held soil", Self::release_held)?;
        if !was_at_rest || !self.store().is_at_rest() || self.bodies().slots() > 1 {
            self.timed(Phase::Contacts, "docking", Self::dock_touched)?;
        }
        Ok(())
    }
}
