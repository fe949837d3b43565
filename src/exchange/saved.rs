//! An exchange as bytes.

use glam::{DVec2, DVec3, IVec2};

use super::{
    Exchange, Grain, Options, format1, format2,
    layout::Grid,
    stats::Ledger,
    window::{Deposit, Plot, Survey, find_rim, in_order},
};
use crate::{
    Error, Result, memory,
    sleep::{Controller, MAX_GRAINS},
    snapshot::{self, Kind, List, bad},
    soil::MAX_SIDE,
};

fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(bad(format_args!("its {what} cannot be right"))) }
}

impl Exchange {
    /// Saves the exchange with its sleep controller. Save the field and the pool at the same moment.
    pub fn save(&self) -> Result<Vec<u8>> {
        let Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed, .. } = self.options;
        let Grid { size, cell, height_step, origin, is_y_up } = self.layout.grid;
        let Ledger { taken, moved, reshaped, window_cells, added, removed, thrown, restarts } = self.ledger;
        let plots = in_order(&self.plots)?.into_iter().map(|(key, plot)| {
            let Plot { survey: Survey { lowest, rock, is_whole }, bottom, wanted, .. } = *plot;
            let births = List(memory::collect(plot.births.iter().map(|birth| (birth.place.into(), birth.mass)))?);
            Ok(format1::Patch { key: key.into(), lowest, rock, is_whole, bottom, wanted, births })
        });
        let grains = self.grains.iter().map(|grain| format1::Grain {
            birthplace: grain.birthplace.into(),
            position: (grain.position != grain.birthplace).then_some(grain.position.into()),
            radius: grain.size.radius,
        });
        let window_cells = window_cells as u64;
        let base = format1::Exchange {
            options: format1::Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed },
            grid: format1::Grid { size: size.into(), cell, height_step, origin: origin.into(), is_y_up },
            soil_per_grain: self.soil_per_grain,
            sleep: List(self.sleep.save()?),
            patches: List(memory::try_collect(plots)?),
            grains: List(memory::collect(grains)?),
            leaving: List(memory::copy(&self.leaving)?),
            ledger: format1::Ledger { taken, moved, reshaped, window_cells, added, removed, thrown },
        };
        snapshot::seal(Kind::Exchange, &format2::Exchange { base, host_count: self.host_count, restarts })
    }

    /// An exchange that continues exactly as the saved one would, over the field that was saved with it.
    /// [`attach`](Self::attach) it to the restored pool, unless that has the same id and its grains are fixed as they were.
    pub fn restore(bytes: &[u8]) -> Result<Self> {
        let saved = match snapshot::unseal(Kind::Exchange, bytes)? {
            (1, payload) => format2::Exchange { base: snapshot::decode(payload)?, host_count: 0, restarts: 0 },
            (_, payload) => snapshot::decode(payload)?,
        };
        Self::build(saved).map_err(|error| match error {
            Error::InvalidArgument(why) => bad(why),
            other => other,
        })
    }

    fn build(format2::Exchange { base: saved, host_count, restarts }: format2::Exchange) -> Result<Self> {
        let format1::Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed } =
            saved.options;
        let format1::Grid { size, cell, height_step, origin, is_y_up } = saved.grid;
        let format1::Ledger { taken, moved, reshaped, window_cells, added, removed, thrown } = saved.ledger;
        let controller = Controller::restore(&saved.sleep.0)?;
        let (sleep, count) = (*controller.options(), saved.grains.0.len());
        require(size.iter().all(|samples| (1..=MAX_SIDE as i32).contains(samples)), "grid")?;
        require(controller.armed_pool().map_or(0, |(_, count)| count) == count, "count of grains")?;
        require(host_count as usize <= MAX_GRAINS, "count of the host's grains")?;
        require((1e-6..=1e6).contains(&saved.soil_per_grain), "densities")?;
        require([added, removed, thrown].iter().all(|&total| total <= u64::MAX / 2), "totals")?;
        let leaving = saved.leaving.0;
        require(leaving.is_sorted_by(|a, b| a > b) && leaving.iter().all(|&it| (it as usize) < count), "removals")?;

        let grid = Grid { size: size.into(), cell, height_step, origin: origin.into(), is_y_up };
        let options = Options { smallest_radius, largest_radius, density, margin, depth, max_grains, seed, sleep };
        let mut exchange = Self::empty(grid, options, controller)?;
        let window_cells = usize::try_from(window_cells).map_err(bad)?;
        exchange.ledger = Ledger { taken, moved, reshaped, window_cells, added, removed, thrown, restarts };
        (exchange.soil_per_grain, exchange.leaving, exchange.host_count) = (saved.soil_per_grain, leaving, host_count);
        exchange.grains = memory::try_collect(saved.grains.0.into_iter().map(|grain| {
            let [birthplace, position] =
                [grain.birthplace, grain.position.unwrap_or(grain.birthplace)].map(DVec3::from);
            let is_sized = (smallest_radius..=largest_radius).contains(&grain.radius);
            require(birthplace.is_finite() && position.is_finite() && is_sized, "grains")?;
            Ok(Grain { birthplace, position, size: exchange.sizes.of(grain.radius) })
        }))?;
        exchange.restore_plots(saved.patches.0).map(|()| exchange)
    }

    fn restore_plots(&mut self, saved: Vec<format1::Patch>) -> Result<()> {
        let keys = memory::collect(saved.iter().map(|plot| IVec2::from(plot.key)))?;
        let heaviest = self.sizes.of(self.sizes.largest).mass;
        self.plots.try_reserve(saved.len())?;
        for format1::Patch { key, lowest, rock, is_whole, bottom, wanted, births } in saved {
            let key = IVec2::from(key);
            let is_on_grid = key.min_element() >= 0 && key.cmple(self.layout.last_plot()).all();
            let has_levels = [lowest, bottom, wanted].iter().all(|&level| level > f64::NEG_INFINITY) && !rock.is_nan();
            let births =
                memory::collect(births.0.into_iter().map(|(at, mass)| Deposit { place: DVec2::from(at), mass }))?;
            let is_here = |birth: &Deposit| birth.place.is_finite() && self.layout.plot_at(birth.place) == key;
            let are_grains = births.iter().all(|birth| is_here(birth) && (1..=heaviest).contains(&birth.mass));
            let plot =
                Plot { survey: Survey { lowest, rock, is_whole }, bottom, wanted, free_from: f64::INFINITY, births };
            require(is_on_grid && has_levels && are_grains && self.plots.insert(key, plot).is_none(), "window")?;
        }
        find_rim(&mut self.plots, &self.layout, keys.into_iter());
        Ok(())
    }
}
