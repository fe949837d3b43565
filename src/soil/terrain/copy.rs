//! Clones of the terrain. One that replaces an older terrain takes from that the tiles that have not changed.

use std::mem;

use super::{
    Terrain,
    changes::join_by_tile,
    tile::{SIDE, Tile},
};
use crate::{Result, memory};

impl Terrain {
    /// A clone, less the tiles that `old` has too. With an `old` one, it needs [`complete`](Self::complete).
    pub fn try_clone(&self, old: Option<&Self>) -> Result<Self> {
        let kept = old.map_or(&[][..], |old| &old.tiles);
        let mut tiles = memory::with_capacity(self.tiles.len())?;
        for (id, tile) in self.tiles.iter().enumerate() {
            if !kept.get(id).is_some_and(|it| it.has_planes_of(tile)) {
                tiles.push(tile.try_clone()?);
            }
        }
        let mut removed = memory::copy(&self.removed)?;
        removed.try_reserve(old.map_or(0, |old| old.removed.len() + old.tiles.len() + tiles.len()))?;
        Ok(Self {
            directory: memory::try_collect(self.directory.iter().map(|row| memory::copy(row)))?,
            lists: self.lists.try_clone(self.tiles.len())?,
            start: self.start.try_clone()?,
            layers: memory::copy(&self.layers)?,
            spare_canopies: memory::with_capacity(super::SPARE_CANOPIES)?,
            tiles,
            removed,
            ..*self
        })
    }

    /// Takes the tiles that this clone of `source` lacks out of `old`, and notes what has changed since that.
    pub fn complete(&mut self, source: &Self, old: &mut Self) {
        let (grid, has_cover) =
            (self.grid, |tile: &Tile| tile.canopy.as_ref().is_some_and(|it| it.covered != [0; SIDE]));
        self.is_all_changed |= old.is_all_changed || old.background != self.background;
        self.removed.append(&mut old.removed);
        self.removed.extend(self.tiles.iter().map(|tile| tile.area().clip(grid)));
        let cloned = self.tiles.len();
        let mut next = 0;
        for (id, tile) in mem::take(&mut old.tiles).into_iter().enumerate() {
            let is_cloned =
                next < cloned && source.tiles.get(id).is_some_and(|it| it.corner == self.tiles[next].corner);
            next += usize::from(is_cloned);
            let kept = source.tiles.get(id).filter(|_| !is_cloned);
            if kept.is_none_or(|it| has_cover(it) || has_cover(&tile) || it.changed != tile.changed) {
                self.removed.push(tile.area().clip(grid));
            }
            self.tiles.extend(kept.map(|it| tile.into_clone_of(it)));
        }
        join_by_tile(&mut self.removed);
        // The directory is the source's, so it has each tile's place.
        for place in 0..self.tiles.len() {
            while let Some(id) =
                self.spot(self.tiles[place].corner).map(|it| it.tile as usize).filter(|&id| id != place)
            {
                self.tiles.swap(place, id);
            }
        }
    }
}
