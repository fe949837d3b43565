//! Turns grains back into soil.
//!
//! A plot that closes gets back all that was taken from it. The surface then sinks where each of its grains was born,
//! and rises where each removed grain lies. For a grain that has not moved the two cancel exactly, so the grains'
//! roughness never reaches the field, and only their moves do.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use super::{
    Exchange, Grain, Pool,
    layout::{between, order},
    plan::Goal,
    window::{Deposit, Plots, free_from, in_order},
};
use crate::{
    Error, Result, memory,
    sleep::Removal,
    soil::{Field, Shares},
};

/// A grain that has moved sideways by less than this share of its radius has only settled.
const SETTLING: f64 = 0.2;
/// A grain's soil is spread this many largest diameters to each side. Less would leave single grains as pimples.
const SPREAD: f64 = 2.0;
/// A thrown grain's flight is followed for at most this many plots.
const LONGEST_THROW: u32 = 1000;

impl Grain {
    /// Where its soil goes.
    fn resting_place(&self) -> DVec2 {
        let (born, now) = (self.birthplace.truncate(), self.position.truncate());
        if born.distance(now) < SETTLING * self.size.radius { born } else { now }
    }
}

impl Exchange {
    /// Closes the plots that have no goal, and tells whether there were any. The awake grains have just been read.
    pub(super) fn close(&mut self, field: &mut Field, pool: &mut dyn Pool, goals: &Plots<Goal>) -> Result<bool> {
        let stays = |key: IVec2| goals.contains_key(&key);
        let (mut closing, mut walls) = (Vec::new(), Plots::default());
        for (key, plot) in in_order(&self.plots)? {
            if !stays(key) {
                memory::push(&mut closing, key)?;
            } else if free_from(&self.plots, &self.layout, key, stays) > plot.free_from {
                walls.try_reserve(1)?;
                walls.insert(key, ());
            }
        }
        if closing.is_empty() {
            return Ok(false);
        }
        let (mut leaving, mut late) = (Vec::new(), Vec::new());
        for (index, grain) in self.grains.iter().enumerate() {
            let key = self.layout.plot_at(grain.resting_place());
            if !stays(key) {
                memory::push(&mut leaving, (index as u32, grain.resting_place()))?;
            } else if self.sleep.may_move(index) && walls.contains_key(&key) {
                memory::push(&mut late, index as u32)?;
            }
        }
        // Grains that still move where the wall now has to stand become part of it.
        self.sleep.freeze(pool, &late, |index| self.layout.grid.host(self.grains[index as usize].position))?;
        self.turn_to_soil(field, &closing, &leaving).map(|()| true)
    }

    /// Turns the awake grains that have left the window into soil, where they would land.
    pub(super) fn land_strays(&mut self, field: &mut Field) -> Result<()> {
        let landings = self.strays.iter().map(|&(index, velocity)| (index, self.landing(field, index, velocity)));
        let landings = memory::collect(landings)?;
        self.turn_to_soil(field, &[], &landings)?;
        self.ledger.thrown += landings.len() as u64;
        Ok(())
    }

    /// The last ground under a grain's flight.
    fn landing(&self, field: &Field, index: u32, mut velocity: DVec3) -> DVec2 {
        let grain = &self.grains[index as usize];
        let (mut position, mut place) = (grain.position, grain.resting_place());
        let gravity = DVec3::NEG_Z * field.options().gravity;
        for _ in 0..LONGEST_THROW {
            let stride = self.layout.side / 2.0;
            let dt = stride / (velocity.length() + (gravity.length() * stride).sqrt());
            (position, velocity) = (position + (velocity + gravity * (dt / 2.0)) * dt, velocity + gravity * dt);
            match field.ground(self.layout.grid.cell_at(position.truncate())) {
                Some(ground) if position.is_finite() && position.z > ground.height => place = position.truncate(),
                _ => break,
            }
        }
        place
    }

    /// Gives the field the `closing` plots and the `leaving` grains, which ascend. A failure changes nothing.
    fn turn_to_soil(&mut self, field: &mut Field, closing: &[IVec2], leaving: &[(u32, DVec2)]) -> Result<()> {
        let has_ground = |cell| field.ground(cell).is_some();
        let births = closing.iter().flat_map(|key| &self.plots[key].births);
        let deaths = leaving.iter().map(|&(index, place)| {
            let grain = &self.grains[index as usize];
            let lands = self.spread(place, has_ground).next().is_some();
            Deposit { place: if lands { place } else { grain.birthplace.truncate() }, mass: grain.size.mass }
        });
        let mut deposits = memory::collect(births.map(Deposit::undone).chain(deaths))?;
        let moved = deposits.iter().fold(0_i64, |sum, deposit| sum.wrapping_add(deposit.mass));
        let shares = self.shares(&mut deposits, has_ground)?;
        let cells = closing.iter().flat_map(|&key| self.layout.cells(key)).filter(|&cell| field.is_lent(cell));
        let cells = memory::collect(cells)?;
        self.leaving.try_reserve(leaving.len())?;

        let ledger = &mut self.ledger;
        let carry = ledger.moved as f64 * self.soil_per_grain - ledger.reshaped as f64;
        let [repaid, reshaped] = field.take_back(&cells, &shares, carry)?;
        (ledger.moved, ledger.reshaped) = (ledger.moved.wrapping_add(moved), ledger.reshaped.wrapping_add(reshaped));
        ledger.taken = ledger.taken.wrapping_sub(repaid).wrapping_sub(reshaped);
        ledger.window_cells = field.window_cells();
        closing.iter().for_each(|key| drop(self.plots.remove(key)));
        self.leaving.extend(leaving.iter().rev().map(|&(index, _)| index));
        Ok(())
    }

    /// What closing every plot would do to the surface, by where the grains were last seen. The field is out of reach,
    /// so it has to pass over the cells with no ground itself.
    pub(super) fn final_shares(&self) -> Result<Shares> {
        let births = self.plots.values().flat_map(|plot| &plot.births).map(Deposit::undone);
        let is_soil = |&(index, _): &(u32, &Grain)| self.leaving.binary_search_by(|it| index.cmp(it)).is_err();
        let grains = (0..).zip(&self.grains).filter(is_soil);
        let deaths = grains.map(|(_, grain)| Deposit { place: grain.resting_place(), mass: grain.size.mass });
        self.shares(&mut memory::collect(births.chain(deaths))?, |_| true)
    }

    /// The cells with ground round `place`, each with its weight.
    fn spread(&self, place: DVec2, has_ground: impl Fn(IVec2) -> bool) -> impl Iterator<Item = (IVec2, f64)> {
        let grid = &self.layout.grid;
        let reach = (SPREAD * self.layout.diameter).max(grid.cell);
        let [first, last] = [place - reach, place + reach].map(|corner| grid.cell_at(corner));
        let weight = move |cell: IVec2| (reach - (cell.as_dvec2() * grid.cell - place).abs()).max(DVec2::ZERO);
        let cells = between(first.max(IVec2::ZERO), last.min(grid.size - 1));
        let weighed = cells.map(move |cell| (cell, weight(cell).element_product()));
        weighed.filter(move |&(cell, weight)| weight > 0.0 && has_ground(cell))
    }

    /// The soil that each column gains from `deposits`.
    fn shares(&self, deposits: &mut [Deposit], has_ground: impl Fn(IVec2) -> bool) -> Result<Shares> {
        deposits.sort_unstable_by_key(|deposit| deposit.place.to_array().map(f64::to_bits));
        let (mut shares, mut cells) = (FxHashMap::<IVec2, f64>::default(), Vec::new());
        for together in deposits.chunk_by(|a, b| a.place == b.place) {
            let mass = together.iter().fold(0_i64, |sum, deposit| sum.wrapping_add(deposit.mass));
            if mass != 0 {
                cells.clear();
                self.spread(together[0].place, &has_ground).try_for_each(|cell| memory::push(&mut cells, cell))?;
                let each = mass as f64 * self.soil_per_grain / cells.iter().map(|(_, weight)| weight).sum::<f64>();
                shares.try_reserve(cells.len())?;
                cells.iter().for_each(|&(cell, weight)| *shares.entry(cell).or_default() += each * weight);
            }
        }
        let mut shares = memory::collect(shares)?;
        shares.sort_unstable_by_key(|&(cell, _)| order(cell));
        Ok(shares)
    }

    /// Has the host remove the grains whose soil is already the field's. Any that it fails on wait for the next call.
    pub(super) fn remove_leaving(&mut self, pool: &mut dyn Pool) -> Result<()> {
        if self.leaving.is_empty() {
            return Ok(());
        }
        let outcome = pool.remove(&self.leaving);
        let (asked, done) =
            (self.leaving.len(), self.grains.len().saturating_sub(pool.count()).min(self.leaving.len()));
        self.sleep.grains_removed(&self.leaving[..done], Removal::SwapWithLast)?;
        for index in self.leaving.drain(..done) {
            self.grains.swap_remove(index as usize);
        }
        self.ledger.removed += done as u64;
        let short = || Error::CallbackFailed(format!("remove took {done} of {asked} grains"));
        outcome.and_then(|()| if done < asked { Err(short()) } else { Ok(()) })
    }
}
