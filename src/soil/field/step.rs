//! Steps and settles a field, and reports on it.

use super::{
    Field,
    progress::{Meter, Progress},
};
use crate::{
    Error, Result,
    error::in_range,
    soil::{
        base::{
            area::{Area, Rect},
            options::MAX_ITERATIONS,
            phase::PhaseTimes,
        },
        forces::solver::system::System,
        step::{Goal, Tally},
    },
};

/// What a step did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The iterations run, including a last one that finds nothing to move.
    pub iterations: u64,
    /// Whether every pair is known to be stable, and nothing is in flight. If not, the next step carries on.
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
    /// `iterations_per_second` is set or the model is dynamic.
    pub fn step(&mut self, dt: f64) -> Result<Report> {
        self.check_time_step(dt)?;
        self.step_with(dt, None)
    }

    /// Likewise, for a time step that has been checked, with the bodies of a coupling.
    pub(crate) fn step_with(&mut self, dt: f64, machines: Option<&mut System>) -> Result<Report> {
        self.close_abandoned_windows();
        let tally = self.site.advance(Goal::Step(dt), machines, |_, _| Ok(()))?;
        Ok(self.report(tally))
    }

    pub(crate) fn check_time_step(&self, dt: f64) -> Result<()> {
        let rate = self.site.options().iterations_per_second;
        if self.site.options().is_dynamic() && rate == 0.0 {
            return in_range("dt, which the dynamic model needs in seconds,", dt, 1e-9..=1e9).map(drop);
        }
        in_range("dt", dt, if rate > 0.0 { 1e-9..=f64::from(MAX_ITERATIONS) / rate } else { 0.0..=1e9 }).map(drop)
    }

    /// Moves the bodies to their poses and relaxes the soil until it is at rest, which it always comes to. Soil in
    /// flight lands first, and what the bodies spill lands at once.
    ///
    /// `progress` is called on the caller's thread every few milliseconds, or as often as a large site allows, and once
    /// at the end. If it returns `false` the call ends with [`Error::Cancelled`], and the next one carries on to the same bits as an unbroken one.
    pub fn settle(&mut self, mut progress: impl FnMut(Progress) -> bool) -> Result<Report> {
        self.close_abandoned_windows();
        let mut meter = Meter::new(self.site.options().order);
        let tally = self.site.advance(Goal::Settle, None, |site, Tally { iterations, .. }| {
            let active_cells = (site.store().pending_cells() + site.store().fliers().len()) as u64;
            if meter.read(iterations, active_cells).is_none_or(&mut progress) { Ok(()) } else { Err(Error::Cancelled) }
        })?;
        progress(Progress { iterations: tally.iterations, active_cells: 0, share: 1.0 });
        Ok(self.report(tally))
    }

    /// Starts the clocks of [`phase_times`](Self::phase_times) from 0, or stops them. They cost about a microsecond a
    /// step, and change no result. A copy or a snapshot has none.
    pub fn time_phases(&mut self, is_on: bool) {
        self.site.time_phases(is_on);
    }

    /// Where the time of the steps and settles has gone since the clocks were started. Without them it is all 0.
    pub fn phase_times(&self) -> PhaseTimes {
        self.site.times().unwrap_or_default()
    }

    fn report(&mut self, Tally { iterations, substeps }: Tally) -> Report {
        let (layers, site) = (self.site.store_mut().host_layer_area(), &self.site);
        let (store, step_volume) = (site.store(), site.frame().step_volume());
        let on_grid = site.body_areas().fold(layers, |all, (area, _)| all.union(area));
        let padded = |area: Area| area.grown(site.options().cell_buffer as i32).clip(store.grid());
        let (body, relax) = (padded(on_grid), padded(store.avalanched()));
        Report {
            iterations,
            equilibrium: store.is_settled() && store.fliers().is_empty(),
            substeps,
            body_area: body.rect(),
            relax_area: relax.rect(),
            impact_area: body.union(relax).rect(),
            held: store.held_steps() as f64 * step_volume,
            exported: store.exported_steps() as f64 * step_volume,
        }
    }
}
