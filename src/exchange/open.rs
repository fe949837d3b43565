//! Turns soil into grains: opens plots, and deepens those that are open.

use glam::IVec2;

use super::{
    Exchange, NewGrain, Pool,
    fill::Obstacles,
    layout::around,
    plan::Goal,
    pool::Foreseen,
    window::{Deposit, Plot, Plots, in_order},
};
use crate::{Error, Result, memory, sleep::Removal, soil::Field};

impl Exchange {
    /// Brings every plot down to its goal, or changes nothing. It tells whether there was anything to do.
    pub(super) fn open(&mut self, field: &mut Field, pool: &mut dyn Pool, goals: &Plots<Goal>) -> Result<bool> {
        let top = |key: IVec2| self.plots.get(&key).map_or(f64::INFINITY, |plot| plot.bottom);
        let mut work = in_order(goals)?;
        work.retain(|&(key, goal)| goal.bottom < top(key) || !self.plots.contains_key(&key));
        if work.is_empty() {
            return Ok(false);
        }
        let mut beside = Plots::default();
        beside.try_reserve(9 * work.len())?;
        beside.extend(work.iter().flat_map(|&(key, _)| around(key)).map(|key| (key, ())));
        let moved = self.grains.iter().filter(|grain| grain.position != grain.birthplace);
        let near = moved.filter(|grain| beside.contains_key(&self.layout.plot_at(grain.position.truncate())));
        let obstacles = Obstacles::new(near, self.layout.diameter)?;

        let room = (self.options.max_grains as usize).saturating_sub(self.grains.len());
        let (mut grains, mut cells, mut filled) = (Vec::new(), Vec::new(), memory::with_capacity(work.len())?);
        for &(key, goal) in &work {
            let start = grains.len();
            self.fill(field, (key, goal.bottom, top(key)), &obstacles, room, &mut grains)?;
            let born = grains[start..].iter().map(|it| Deposit { place: it.position.truncate(), mass: it.size.mass });
            let earlier = self.plots.get(&key).map_or(&[][..], |plot| &plot.births);
            filled.push((key, goal, earlier.len(), memory::collect(earlier.iter().copied().chain(born))?));
            if top(key) == f64::INFINITY && goal.bottom < f64::INFINITY {
                let lendable = |&cell: &IVec2| field.ground(cell).is_some() && !field.is_lent(cell);
                self.layout.cells(key).filter(lendable).try_for_each(|cell| memory::push(&mut cells, cell))?;
            }
        }
        self.plots.try_reserve(work.len())?;
        self.add(pool, &grains, || field.lend(&cells))?;

        self.ledger.window_cells += cells.len();
        for (key, &Goal { survey, bottom, .. }, earlier, births) in filled {
            self.take_soil(field, key, births[earlier..].iter().map(|birth| birth.mass).sum());
            let wanted = self.plots.get(&key).map_or(f64::INFINITY, |plot| plot.wanted);
            self.plots.insert(key, Plot { survey, bottom, wanted, free_from: f64::INFINITY, births });
        }
        Ok(true)
    }

    /// Has the host make `grains`, and then runs `pay`. If either fails, those that were made are left to be removed.
    fn add(&mut self, pool: &mut dyn Pool, grains: &[super::Grain], pay: impl FnOnce() -> Result<()>) -> Result<()> {
        let (before, grid) = (self.grains.len(), &self.layout.grid);
        let added = memory::collect(grains.iter().map(|grain| NewGrain {
            position: grid.host(grain.position),
            radius: grain.size.radius,
            mass: grain.size.volume() * self.options.density,
        }))?;
        self.grains.try_reserve(grains.len())?;
        self.leaving.try_reserve(before + grains.len())?;
        self.sleep.grains_added(&mut Foreseen { id: pool.id(), before, added: &added }, added.len())?;
        let outcome = if added.is_empty() { Ok(()) } else { pool.add(&added) };
        let made = pool.count().saturating_sub(before).min(grains.len());
        self.grains.extend(&grains[..made]);
        self.ledger.added += made as u64;
        let short = || Error::CallbackFailed(format!("add made {made} of {} grains", grains.len()));
        let outcome = outcome.and_then(|()| if made < grains.len() { Err(short()) } else { pay() });
        if outcome.is_err() {
            self.leaving.extend((before as u32..(before + grains.len()) as u32).rev());
            self.sleep.grains_removed(&self.leaving[..grains.len() - made], Removal::SwapWithLast)?;
            self.leaving.drain(..grains.len() - made);
        }
        outcome
    }

    /// Lowers the columns of a plot evenly by the soil that grains of `mass` stand for.
    fn take_soil(&mut self, field: &mut Field, key: IVec2, mass: i64) {
        let mut owed = (mass as f64 * self.soil_per_grain) as i64;
        let mut columns = self.layout.cells(key).filter(|&cell| field.is_lent(cell)).count() as i64;
        for cell in self.layout.cells(key) {
            if field.is_lent(cell) {
                let taken = field.take(cell, owed / columns);
                (owed, columns) = (owed - taken, columns - 1);
                self.ledger.taken = self.ledger.taken.wrapping_add(taken);
            }
        }
    }
}
