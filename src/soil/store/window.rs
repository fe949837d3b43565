//! The columns that an exchange has turned into a host's grains.
//!
//! The terrain shows them as no-data, so nothing avalanches, digs or bears there. What they were is kept here, with the
//! soil that was taken from each, and is counted with the rest.

use glam::IVec2;

use super::{Masses, Store};
use crate::{
    Result,
    error::invalid,
    memory,
    soil::{
        base::{
            area::Area,
            parts::Part,
            rule::{HIGHEST, LOWEST},
        },
        terrain::{Spot, tile::NO_DATA},
    },
};

/// A column of the window. Its materials and its compaction stay in its tile.
#[derive(Clone, Copy)]
pub struct Lent {
    /// Its surface, if `taken` were put back.
    pub height: i32,
    pub floor: i32,
    pub bedrock: i32,
    pub taken: Part,
}

impl Lent {
    /// The top of the soil that is still there.
    pub fn left(&self) -> i32 {
        (i64::from(self.height) - self.taken.steps).max(LOWEST.into()) as i32
    }
}

impl Store {
    #[inline]
    pub fn lent(&self, cell: IVec2) -> Option<&Lent> {
        self.window.get(&cell)
    }

    pub fn window_cells(&self) -> usize {
        self.window.len()
    }

    /// The window's columns, by row and then by column.
    pub fn saved_window(&self) -> Result<Vec<(IVec2, Lent)>> {
        let mut columns = memory::collect(self.window.iter().map(|(&cell, &lent)| (cell, lent)))?;
        columns.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        Ok(columns)
    }

    /// Follows `restore_terrain`, which has made the cell no-data.
    pub fn restore_lent(&mut self, cell: IVec2, lent: Lent) -> Result<()> {
        self.window.try_reserve(1)?;
        self.window.insert(cell, lent);
        Ok(())
    }

    /// Refuses a call that would lose the window's columns in `area`.
    pub fn check_no_window(&self, area: Area) -> Result<()> {
        let first = self.window.keys().filter(|&&cell| area.contains(cell)).min_by_key(|cell| (cell.y, cell.x));
        let must = "be terrain for this call, so release the exchange first, or close the field's windows";
        first.map_or(Ok(()), |cell| Err(invalid(format_args!("the cell at {cell}"), "in a window of grains", must)))
    }

    pub fn reserve_window(&mut self, more: usize) -> Result<()> {
        Ok(self.window.try_reserve(more)?)
    }

    /// Makes a prepared cell part of the window, with nothing taken yet.
    pub fn lend(&mut self, cell: IVec2) {
        if let Some(spot) = self.spot(cell).filter(|&spot| self.height_at(spot) != NO_DATA) {
            let lent = self.hide(spot, Part { steps: 0, material: self.profile(cell).material });
            self.window.insert(cell, lent);
            self.terrain.heights_changed(Area::cell(cell));
        }
    }

    /// Takes as many whole steps from a column of the window as `mass` covers, and gives their mass.
    pub fn take_lent(&mut self, cell: IVec2, mass: i64) -> i64 {
        let Some(Lent { taken, .. }) = self.window.get_mut(&cell) else { return 0 };
        let steps = (mass / self.palette.get(taken.material).loose_density).clamp(0, i64::from(HIGHEST) - taken.steps);
        taken.steps += steps;
        let part = Part { steps, ..*taken };
        self.terrain.heights_changed(Area::cell(cell));
        -self.expect_more(part.material, -self.mass_of(part))
    }

    /// Makes a prepared column of the window terrain again, with all that was taken from it, and gives that mass.
    pub fn repay(&mut self, cell: IVec2) -> i64 {
        let Some((spot, lent)) = self.spot(cell).zip(self.window.remove(&cell)) else { return 0 };
        self.show(spot, lent);
        self.terrain.heights_changed(Area::cell(cell));
        self.expect_more(lent.taken.material, self.mass_of(lent.taken))
    }

    /// Raises or lowers the surface of a prepared column, in the window or not, by the whole steps that are nearest to
    /// `mass`. It gives the mass that the column gained.
    pub fn reshape(&mut self, cell: IVec2, mass: f64) -> i64 {
        let Some(spot) = self.spot(cell) else { return 0 };
        let lent = self.lent(cell).copied();
        lent.into_iter().for_each(|lent| self.show(spot, lent));
        let (was, top) = (self.profile(cell), self.palette.get(self.profile(cell).material));
        let cuts_bank = self.is_bank() && was.height <= was.floor && mass < 0.0;
        let density = if cuts_bank { top.bank_density } else { top.loose_density };
        let gained = self.raise(cell, libm::round(mass / density as f64) as i64);
        if let Some(lent) = lent.map(|lent| self.hide(spot, lent.taken)) {
            self.window.entry(cell).and_modify(|kept| *kept = lent);
        }
        gained
    }

    /// Moves the surface of a prepared column of terrain by `steps`, down to its bedrock at most, and gives its gain.
    pub(super) fn raise(&mut self, cell: IVec2, steps: i64) -> i64 {
        let Some(spot) = self.spot(cell) else { return 0 };
        let (was, before) = (self.profile(cell), self.masses_at(spot));
        let height = steps.saturating_add(was.height.into()).clamp(was.bedrock.into(), HIGHEST.into()) as i32;
        if self.terrain.planes_mut(spot.tile).set_height(spot.index(), height, false) {
            self.terrain.heights_changed(Area::cell(cell));
        }
        self.gain_since(spot, &before)
    }

    /// Books what a column has gained since it had those masses, and gives their sum.
    pub(super) fn gain_since(&mut self, spot: Spot, before: &Masses) -> i64 {
        let after = self.masses_at(spot);
        (0..self.palette.entries.len()).map(|it| self.gain(it as u8, after.0[it] - before.0[it])).sum()
    }

    pub(super) fn mass_of(&self, part: Part) -> i64 {
        part.steps.wrapping_mul(self.palette.get(part.material).loose_density)
    }

    /// Adds the soil that is left in the window's columns.
    pub(super) fn add_window(&self, masses: &mut Masses) {
        for (spot, lent) in self.window.iter().filter_map(|(&cell, lent)| Some((self.spot(cell)?, lent))) {
            let runs = self.planes(spot).runs_under(spot.index(), lent.height);
            self.palette.add_column(masses, runs, [lent.floor, LOWEST], 1);
            masses.add(lent.taken.material, -self.mass_of(lent.taken));
        }
    }

    pub(super) fn window_steps(&self) -> i64 {
        self.window.values().map(|lent| i64::from(lent.height) - lent.taken.steps).sum()
    }

    pub(super) fn masses_at(&self, spot: Spot) -> Masses {
        let (planes, index, mut masses) = (self.planes(spot), spot.index(), Masses::default());
        self.palette.add_column(&mut masses, planes.runs(index), [planes.floor(index), LOWEST], 1);
        planes.packed(index).for_each(|(material, mass)| masses.add(material, mass));
        masses
    }

    fn hide(&mut self, spot: Spot, taken: Part) -> Lent {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        let (height, floor, bedrock) = (planes.heights[index], planes.floor(index), planes.bedrock(index));
        (planes.heights[index], planes.has_holes) = (NO_DATA, true);
        [&mut planes.floor, &mut planes.bedrock].into_iter().flatten().for_each(|plane| plane[index] = NO_DATA);
        Lent { height, floor, bedrock, taken }
    }

    fn show(&mut self, spot: Spot, lent: Lent) {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        planes.heights[index] = lent.height;
        planes.floor.iter_mut().for_each(|plane| plane[index] = lent.floor);
        planes.bedrock.iter_mut().for_each(|plane| plane[index] = lent.bedrock);
    }
}
