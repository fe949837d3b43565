//! One update: move the windows, run the sleep controller, and land the grains that have left.

use glam::DVec3;

use super::{
    Exchange, Pool,
    footprint::Footprint,
    host::positions,
    plan::{Goal, Slack},
    pool::Watched,
    window::{Plots, find_rim, is_outside},
};
use crate::{
    Error, Result, memory,
    sleep::{self, WakeVolume},
    soil::Field,
};

/// While no volume needs more, plots that are left behind are looked for once in this many updates.
const TIDYING_PERIOD: u64 = 64;

impl Exchange {
    /// Moves the windows to `volumes`, wakes and freezes grains as [`Controller::update`](sleep::Controller::update)
    /// does, and turns those that have left the windows into soil.
    ///
    /// Call it before every step of the host. `dt` is the time in seconds until the next update. After a failed callback
    /// or [`Error::PoolFull`] no soil is lost, the rest of the update has been tried, and the next one tries again.
    ///
    /// If the field's windows are no longer the exchange's, as after a reset, the field keeps all its soil, and the
    /// exchange removes its grains and begins anew.
    pub fn update(&mut self, field: &mut Field, pool: &mut dyn Pool, volumes: &[WakeVolume], dt: f64) -> Result<()> {
        sleep::rim::check_update(volumes, dt)?;
        self.check(field, pool)?;
        self.with_tail(pool, |exchange, pool| exchange.advance(field, pool, volumes, dt))
    }

    fn advance(&mut self, field: &mut Field, pool: &mut dyn Pool, volumes: &[WakeVolume], dt: f64) -> Result<()> {
        let footprints = memory::collect(volumes.iter().map(|volume| Footprint::new(volume, &self.layout.grid, dt)))?;
        let is_due = volumes.is_empty() || self.sleep.stats().updates.is_multiple_of(TIDYING_PERIOD);
        let mut moved = self.remove_leaving(pool);
        if moved.is_ok() && (is_due || !self.covers(&footprints)) {
            moved = self.move_windows(field, pool, &footprints);
        }
        self.strays.clear();
        self.strays.try_reserve(self.sleep.awake_count())?;
        let (layout, plots, grains, strays) = (&self.layout, &self.plots, &mut self.grains, &mut self.strays);
        let see = |index: u32, grain: &sleep::Grain| {
            let position = layout.grid.local(grain.position);
            grains[index as usize].moved_to(position);
            if is_outside(plots, layout, field, position) {
                strays.push((index, layout.grid.swap(grain.velocity)));
            }
        };
        let slept = self.sleep.update(&mut Watched { pool, see }, volumes, dt);
        let lands = self.leaving.is_empty() && !self.strays.is_empty();
        let landed = if lands { self.land_strays(field).and_then(|()| self.remove_leaving(pool)) } else { Ok(()) };
        moved.and(slept).and(landed)
    }

    /// Turns every grain back into soil, and closes the windows. A later update opens new ones.
    pub fn release(&mut self, field: &mut Field, pool: &mut dyn Pool) -> Result<()> {
        self.check(field, pool)?;
        self.with_tail(pool, |exchange, pool| {
            exchange.remove_leaving(pool)?;
            exchange.move_windows(field, pool, &[])
        })
    }

    fn move_windows(&mut self, field: &mut Field, pool: &mut dyn Pool, footprints: &[Footprint]) -> Result<()> {
        self.read_moving(pool)?;
        let mut fits = |exchange: &mut Self, slack, alone| match exchange
            .plan(field, footprints, slack, alone)
            .and_then(|goals| exchange.pursue(field, pool, &goals))
        {
            Err(Error::PoolFull { .. }) => Ok(false),
            outcome => outcome.map(|()| true),
        };
        if fits(self, Slack::USUAL, None)? || fits(self, Slack::NONE, None)? {
            return Ok(());
        }
        // One volume that does not fit must not stop the windows of the others.
        for index in (0..footprints.len()).filter(|_| footprints.len() > 1) {
            if !self.covers(&footprints[index..=index]) {
                fits(self, Slack::NONE, Some(index))?;
            }
        }
        Err(self.full())
    }

    /// Closing comes first, since it makes room in the pool.
    fn pursue(&mut self, field: &mut Field, pool: &mut dyn Pool, goals: &Plots<Goal>) -> Result<()> {
        if self.close(field, pool, goals)? {
            self.mark_rim(goals);
            self.remove_leaving(pool)?;
        }
        match self.open(field, pool, goals) {
            Ok(false) => {}
            Ok(true) => self.mark_rim(goals),
            Err(error) => return self.remove_leaving(pool).and(Err(error)),
        }
        self.plots.iter_mut().for_each(|(key, plot)| plot.wanted = goals[key].wanted);
        Ok(())
    }

    /// Every open plot has a goal.
    fn mark_rim(&mut self, goals: &Plots<Goal>) {
        find_rim(&mut self.plots, &self.layout, goals.keys().copied());
        self.sleep.set_rim(|index| {
            let position: DVec3 = self.grains[index].position;
            self.plots.get(&self.layout.plot_at(position.truncate())).is_none_or(|it| position.z < it.free_from)
        });
    }

    /// Learns where the grains are that may have moved in the host's last step.
    fn read_moving(&mut self, pool: &mut dyn Pool) -> Result<()> {
        let moving = (0..self.grains.len() as u32).filter(|&index| self.sleep.may_move(index as usize));
        let indices = memory::collect(moving)?;
        for (&index, position) in indices.iter().zip(positions(pool, &indices)?) {
            self.grains[index as usize].moved_to(self.layout.grid.local(position));
        }
        Ok(())
    }
}
