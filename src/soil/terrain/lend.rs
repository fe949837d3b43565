//! Lends many tiles out at once, so that threads can write to them side by side.

use glam::IVec2;

use super::{Terrain, planes::Planes, tile::Tile};
use crate::{Result, memory, soil::base::workers::pick};

/// A tile that has been edited, so that opening it needs no other.
pub struct LentTile<'a>(&'a mut Tile);

impl LentTile<'_> {
    #[inline(always)]
    pub fn tile(&self) -> &Tile {
        self.0
    }

    /// Its planes, once it has saved its start. Only the first call can fail.
    #[inline(always)]
    pub fn open(&mut self) -> Result<&mut Planes> {
        if !self.0.is_open {
            (self.0.start, self.0.is_open) = (Some(self.0.planes.try_clone()?), true);
        }
        self.0.audited_mass = None;
        Ok(&mut self.0.planes)
    }
}

impl Terrain {
    /// Makes the tile that holds a cell of the grid fit to be lent, and gives its id.
    pub fn make_lendable(&mut self, cell: IVec2) -> Result<u32> {
        let spot = self.make(cell)?;
        if !self.tile(spot).is_edited {
            self.open(spot.tile)?;
        }
        Ok(spot.tile)
    }

    /// Hands `work` the lendable tiles with these rising `ids`.
    pub fn lend<T>(&mut self, ids: &[u32], work: impl FnOnce(Vec<LentTile>) -> Result<T>) -> Result<T> {
        let closed = memory::collect(ids.iter().copied().filter(|&id| !self.tiles[id as usize].is_open))?;
        let done = memory::collect(pick(&mut self.tiles, ids).map(LentTile)).and_then(work);
        self.lists.open.extend(closed.into_iter().filter(|&id| self.tiles[id as usize].is_open));
        done
    }
}
