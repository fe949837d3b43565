//! Decides which plots should be open, and how deep.

use glam::IVec2;

use super::{
    Exchange,
    footprint::Footprint,
    layout::{around, between},
    window::{Plots, Survey},
};
use crate::{Error, Result, memory, soil::Field};

/// How far beyond the margin a plan reaches, in sides of a plot.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    /// Plots open this far ahead, so that grains come in a few large batches.
    open: f64,
    /// They stay open this far, so that a trembling volume does not open and close them.
    keep: f64,
    /// Whether those with awake grains stay for another margin, so that the grains can come to rest.
    lingers: bool,
}

impl Slack {
    pub const USUAL: Self = Self { open: 0.5, keep: 0.75, lingers: true };
    /// For a pool that is nearly full.
    pub const NONE: Self = Self { open: 0.0, keep: 0.0, lingers: false };
}

/// What a plot should be. The fields are those of a `Plot`.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub survey: Survey,
    pub bottom: f64,
    pub wanted: f64,
}

impl Exchange {
    /// A plot is needed when its middle is within this of a footprint.
    fn reach(&self) -> f64 {
        (self.options.margin + self.layout.side / 2.0).max(0.75 * self.layout.side)
    }

    /// The height down to which a volume needs grains that may wake, in whole layers so that it seldom changes.
    fn level(&self, footprint: &Footprint, survey: &Survey) -> f64 {
        if survey.lowest == f64::INFINITY {
            return f64::INFINITY;
        }
        let level = (survey.lowest.min(footprint.bottom) - self.options.depth).max(survey.rock.min(survey.lowest));
        libm::floor(level / self.layout.diameter) * self.layout.diameter
    }

    /// The plots within `reach` of a footprint, with their distances.
    fn under(&self, footprint: &Footprint, reach: f64) -> Result<impl Iterator<Item = (IVec2, f64)>> {
        let [first, last] = footprint.plots(&self.layout, reach);
        // A plot holds dozens of grains, which leaves room for the corners of the box.
        if (last.as_dvec2() - first.as_dvec2() + 1.0).max(glam::DVec2::ZERO).element_product()
            > f64::from(self.options.max_grains) + 1e3
        {
            return Err(self.full());
        }
        let distances = between(first, last).map(|key| (key, footprint.distance(self.layout.center(key))));
        Ok(distances.filter(move |&(_, distance)| distance <= reach))
    }

    pub(super) fn full(&self) -> Error {
        Error::PoolFull { most: self.options.max_grains }
    }

    /// Whether every volume has all that it needs.
    pub(super) fn covers(&self, footprints: &[Footprint]) -> bool {
        footprints.iter().all(|footprint| {
            let is_ready = |key| self.plots.get(&key).is_some_and(|it| it.wanted <= self.level(footprint, &it.survey));
            self.under(footprint, self.reach()).is_ok_and(|mut plots| plots.all(|(key, _)| is_ready(key)))
        })
    }

    /// With `alone`, the footprint with that index gets what it needs, and the others keep what they have.
    pub(super) fn plan(
        &self,
        field: &Field,
        footprints: &[Footprint],
        slack: Slack,
        alone: Option<usize>,
    ) -> Result<Plots<Goal>> {
        let [open, keep] = [slack.open, slack.keep].map(|sides| self.reach() + sides * self.layout.side);
        let linger = if slack.lingers { keep + self.options.margin } else { keep };
        let mut busy = Plots::default();
        for index in (0..self.grains.len()).filter(|&index| self.sleep.may_move(index)) {
            busy.try_reserve(1)?;
            busy.insert(self.layout.plot_at(self.grains[index].position.truncate()), ());
        }
        let mut goals = Plots::<Goal>::default();
        for (index, footprint) in footprints.iter().enumerate() {
            let grows = alone.is_none_or(|it| it == index);
            let plots = if grows {
                memory::collect(self.under(footprint, linger)?)?
            } else {
                memory::collect(self.plots.keys().map(|&key| (key, footprint.distance(self.layout.center(key)))))?
            };
            for (key, distance) in plots {
                let is_needed = grows && distance <= open;
                let before = self.plots.get(&key).map_or(f64::INFINITY, |plot| plot.wanted);
                let stays = before < f64::INFINITY && (distance <= keep || grows && busy.contains_key(&key));
                if is_needed || stays {
                    let goal = self.goal(&mut goals, field, key)?;
                    let level = if is_needed { self.level(footprint, &goal.survey) } else { before };
                    goal.wanted = goal.wanted.min(before).min(level);
                }
            }
        }
        let wanted = memory::collect(goals.iter().map(|(&key, goal)| (key, goal.wanted)))?;
        for (key, level) in wanted.into_iter().filter(|&(_, level)| level < f64::INFINITY) {
            for key in around(key).filter(|key| key.min_element() >= 0 && key.cmple(self.layout.last_plot()).all()) {
                let goal = self.goal(&mut goals, field, key)?;
                // Where the ground falls away, the wall still needs a footing.
                goal.bottom = goal.bottom.min(level.min(goal.survey.lowest) - self.layout.rim);
            }
        }
        Ok(goals)
    }

    fn goal<'a>(&self, goals: &'a mut Plots<Goal>, field: &Field, key: IVec2) -> Result<&'a mut Goal> {
        if goals.len() > self.options.max_grains as usize {
            return Err(self.full());
        }
        goals.try_reserve(1)?;
        Ok(goals.entry(key).or_insert_with(|| match self.plots.get(&key) {
            Some(plot) => Goal { survey: plot.survey, bottom: plot.bottom, wanted: f64::INFINITY },
            None => Goal { survey: Survey::of(field, &self.layout, key), bottom: f64::INFINITY, wanted: f64::INFINITY },
        }))
    }
}
