//! What an exchange asks of a field: to lend it columns, and to take them back reshaped.

use glam::IVec2;

use super::Field;
use crate::{
    Result, memory,
    soil::{base::area::Area, store::Store, terrain::tile::NO_DATA},
};

/// What an export shows where an exchange has turned the soil into grains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Window {
    /// No data, as every other reading of the field does.
    #[default]
    Hole,
    /// The top of the soil that is left under the grains.
    Floor,
    /// The ground as if there were no window. It learns of the grains' moves only as they turn back into soil.
    Filled,
}

/// A column that can be turned into grains, or has been. Heights are in metres.
#[derive(Clone, Copy)]
pub(crate) struct Ground {
    pub height: f64,
    pub bedrock: f64,
}

fn area_round(cells: impl Iterator<Item = IVec2>) -> Area {
    cells.fold(Area::EMPTY, |area, cell| area.union(Area::cell(cell)))
}

impl Field {
    /// The height in steps that `window` shows for a cell whose terrain is at `height`.
    #[inline]
    pub(super) fn shown(&self, cell: IVec2, height: i32, window: Window) -> i32 {
        if height != NO_DATA || window == Window::Hole {
            return height;
        }
        self.site.store().lent(cell).map_or(height, |it| if window == Window::Floor { it.left() } else { it.height })
    }

    /// There is none off the grid, on no-data, or under a layer of the host's.
    pub(crate) fn ground(&self, cell: IVec2) -> Option<Ground> {
        let store = self.site.store();
        let (height, bedrock) = if store.height(cell) == NO_DATA {
            store.lent(cell).map(|lent| (lent.height, lent.bedrock))?
        } else if store.spot(cell).is_some_and(|spot| store.host_stack(spot).next().is_some()) {
            return None;
        } else {
            (store.height(cell), store.profile(cell).bedrock)
        };
        Some(Ground { height: self.metres(height), bedrock: self.metres(bedrock) })
    }

    pub(crate) fn is_lent(&self, cell: IVec2) -> bool {
        self.site.store().lent(cell).is_some()
    }

    pub(crate) fn window_cells(&self) -> usize {
        self.site.store().window_cells()
    }

    /// In kg/m³, of the first material.
    pub(crate) fn loose_density(&self) -> i64 {
        self.site.store().palette().get(0).loose_density
    }

    /// Makes `cells`, which have [`ground`](Self::ground), part of the window. A failure changes nothing.
    pub(crate) fn lend(&mut self, cells: &[IVec2]) -> Result<()> {
        self.site.store_mut().reserve_window(cells.len())?;
        self.rework(cells.iter().copied(), |store| cells.iter().for_each(|&cell| store.lend(cell)))
    }

    /// Takes up to `mass` from a column of the window, in whole steps, and gives what it took.
    pub(crate) fn take(&mut self, cell: IVec2, mass: i64) -> i64 {
        self.site.store_mut().take_lent(cell, mass)
    }

    /// Ends the loan of the `repaid` cells, and adds each of `shares` to its column, which has ground. What whole steps
    /// leave over goes on to the next, starting from `carry`. If no window is left, the field then has exactly its own
    /// mass again. It gives the mass that was repaid, and the mass that was added. A failure changes nothing.
    pub(crate) fn take_back(&mut self, repaid: &[IVec2], shares: &[(IVec2, f64)], mut carry: f64) -> Result<[i64; 2]> {
        let (before, mut repaid_mass) = (self.surplus(), 0);
        let cells = shares.iter().map(|&(cell, _)| cell).chain(repaid.iter().copied());
        self.rework(cells.clone(), |store| {
            repaid_mass = repaid.iter().map(|&cell| store.repay(cell)).sum();
            for &(cell, share) in shares {
                carry += share;
                carry -= store.reshape(cell, carry) as f64;
            }
            if store.window_cells() == 0 {
                store.balance(cells);
            }
        })?;
        if self.window_cells() == 0 && !self.site.store().is_balanced() {
            // Without the memory for it the surplus stays on the books, for the next window that closes.
            _ = self.balance_anywhere();
        }
        Ok([repaid_mass, self.surplus().wrapping_sub(before)])
    }

    /// Thin soil on bedrock may not cover what its grains have carried off, so the ground that has been worked pays.
    fn balance_anywhere(&mut self) -> Result<()> {
        for area in memory::collect(self.site.store().edited_tiles().map(|(_, tile)| tile.area()))? {
            if !self.site.store().is_balanced() {
                let cells = area.clip(self.site.store().grid()).cells().filter(|&cell| self.ground(cell).is_some());
                let cells = memory::collect(cells)?;
                self.rework(cells.iter().copied(), |store| store.balance(cells.iter().copied()))?;
            }
        }
        Ok(())
    }

    /// Runs a `change` of `cells`, with the bodies over them lifted out. A failure changes nothing.
    fn rework(&mut self, cells: impl Iterator<Item = IVec2> + Clone, change: impl FnOnce(&mut Store)) -> Result<()> {
        let site = self.edit();
        cells.clone().try_for_each(|cell| site.store_mut().open_cell(cell).map(drop))?;
        // A body that could not dock for want of memory does so in the next step, so only the outer failure counts.
        site.with_bodies_lifted(area_round(cells), change).map(drop)
    }
}
