//! What an exchange asks of a field: to lend it columns, and to take them back reshaped.

use glam::IVec2;

use super::Field;
use crate::{
    Result,
    soil::{base::area::Area, terrain::tile::NO_DATA},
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
        self.site.store.lent(cell).map_or(height, |it| if window == Window::Floor { it.left() } else { it.height })
    }

    /// There is none off the grid, on no-data, or under a layer of the host's.
    pub(crate) fn ground(&self, cell: IVec2) -> Option<Ground> {
        let store = &self.site.store;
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
        self.site.store.lent(cell).is_some()
    }

    pub(crate) fn window_cells(&self) -> usize {
        self.site.store.window_cells()
    }

    /// In kg/m³, of the first material.
    pub(crate) fn loose_density(&self) -> i64 {
        self.site.store.palette().get(0).loose_density
    }

    /// Makes `cells`, which have [`ground`](Self::ground), part of the window. A failure changes nothing.
    pub(crate) fn lend(&mut self, cells: &[IVec2]) -> Result<()> {
        let site = self.edit();
        site.store.prepare_window(cells.iter().copied(), cells.len())?;
        let area = area_round(cells.iter().copied());
        // A body that could not dock for want of memory does so in the next step, so only the outer failure counts.
        site.with_bodies_lifted(area, |store| cells.iter().for_each(|&cell| store.lend(cell))).map(drop)
    }

    /// Takes up to `mass` from a column of the window, in whole steps, and gives what it took.
    pub(crate) fn take(&mut self, cell: IVec2, mass: i64) -> i64 {
        self.site.store.take(cell, mass)
    }

    /// Ends the loan of the `repaid` cells, and adds each of `shares` to its column, which has ground. What whole steps
    /// leave over goes on to the next, starting from `carry`. It gives the mass that was repaid, and the mass that was
    /// added. A failure changes nothing.
    pub(crate) fn take_back(&mut self, repaid: &[IVec2], shares: &[(IVec2, f64)], mut carry: f64) -> Result<[i64; 2]> {
        let (site, mut gained) = (self.edit(), [0; 2]);
        let cells = || repaid.iter().copied().chain(shares.iter().map(|&(cell, _)| cell));
        site.store.prepare_window(cells(), 0)?;
        let docked = site.with_bodies_lifted(area_round(cells()), |store| {
            gained[0] = repaid.iter().map(|&cell| store.repay(cell)).sum();
            for &(cell, share) in shares {
                let added = store.reshape(cell, carry + share);
                (carry, gained[1]) = (carry + share - added as f64, gained[1] + added);
            }
        });
        docked.map(|_| gained)
    }
}
