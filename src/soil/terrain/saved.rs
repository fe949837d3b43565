//! What a snapshot needs to know of the tiles, and the way back from it. The snapshot checks the values.

use glam::IVec2;

use super::{
    Terrain,
    changes::join_by_tile,
    planes::{Background, Planes},
    tile::{SIDE, Tile},
    work::note,
};
use crate::{Result, memory, soil::base::area::Area};

/// An edited tile, with planes that are borrowed to save it and owned to restore it.
pub struct SavedTile<P> {
    pub corner: IVec2,
    pub planes: P,
    /// Whether it has been written since the start.
    pub is_open: bool,
    /// What it was then, if it is open and was not the background.
    pub start: Option<P>,
}

/// The unfinished work, in the order of the tiles' places.
pub struct SavedWork {
    pub pending: Vec<Area>,
    pub undercut: Vec<Area>,
    /// A tile's corner, and a bit for each of its active columns.
    pub active: Vec<(IVec2, [u32; SIDE])>,
    /// The corners of the tiles whose last sweep moved nothing.
    pub calm: Vec<IVec2>,
    pub pending_at_start: Vec<Area>,
    pub undercut_at_start: Vec<Area>,
}

impl Terrain {
    fn tiles_in_order(&self) -> Result<impl Iterator<Item = &Tile>> {
        let mut order = memory::collect(0..self.tiles.len() as u32)?;
        self.sort(&mut order);
        Ok(order.into_iter().map(|id| &self.tiles[id as usize]))
    }

    pub fn background_at_start(&self) -> &Background {
        &self.start.background
    }

    pub fn saved_tiles(&self) -> Result<impl Iterator<Item = SavedTile<&Planes>>> {
        Ok(self.tiles_in_order()?.filter(|tile| tile.is_edited).map(|tile| SavedTile {
            corner: tile.corner,
            planes: &tile.planes,
            is_open: tile.is_open,
            start: tile.start.as_ref(),
        }))
    }

    pub fn saved_work(&self) -> Result<SavedWork> {
        let areas =
            |area: fn(&Tile) -> Area| memory::collect(self.tiles_in_order()?.map(area).filter(|it| !it.is_empty()));
        let active = |tile: &Tile| Some((tile.corner, tile.canopy.as_ref().filter(|canopy| canopy.is_listed)?.active));
        let calm = self.tiles_in_order()?.filter(|tile| tile.has_flowed == Some(false));
        Ok(SavedWork {
            pending: areas(|tile| tile.pending)?,
            undercut: areas(|tile| tile.undercut)?,
            active: memory::collect(self.tiles_in_order()?.filter_map(active))?,
            calm: memory::collect(calm.map(|tile| tile.corner))?,
            pending_at_start: memory::copy(&self.start.pending)?,
            undercut_at_start: memory::copy(&self.start.undercut)?,
        })
    }

    /// Fills a new terrain. The tiles are on the grid, and no two have one corner. All count as changed.
    pub fn restore_tiles(&mut self, [now, at_start]: [Background; 2], tiles: Vec<SavedTile<Planes>>) -> Result<()> {
        self.set_background(now)?;
        self.start.background = at_start;
        for tile in tiles.iter().filter(|tile| !tile.is_open || tile.start.is_some()) {
            let id = self.make(tile.corner)?.tile;
            self.surround(id)?;
        }
        self.start.tiles = self.tiles.len();
        for SavedTile { corner, planes, is_open, start } in tiles {
            let id = self.make(corner)?.tile;
            self.surround(id)?;
            let tile = &mut self.tiles[id as usize];
            (tile.planes, tile.start, tile.is_edited, tile.is_open) = (planes, start, true, is_open);
            self.lists.open.extend(is_open.then_some(id));
            let area = tile.area().clip(self.grid);
            note(&mut tile.changed, area, &mut self.lists.changed, id);
        }
        Ok(())
    }

    /// Follows `restore_tiles`. Each area is a piece of a tile, and each active tile is an edited one.
    pub fn restore_work(&mut self, mut work: SavedWork) -> Result<()> {
        work.pending.into_iter().for_each(|area| self.note_pending(area));
        work.undercut.into_iter().for_each(|area| self.note_undercut(area));
        for (corner, rows) in work.active {
            self.make_canopy(Area::cell(corner), 0)?;
            let id = self.make(corner)?.tile;
            if let Some(canopy) = self.tiles[id as usize].canopy.as_mut().filter(|canopy| !canopy.is_listed) {
                (canopy.active, canopy.is_listed) = (rows, true);
                self.lists.active.push(id);
            }
        }
        for corner in work.calm {
            self.spot(corner).into_iter().for_each(|spot| self.work().note_sweep(spot.tile, false));
        }
        [&mut work.pending_at_start, &mut work.undercut_at_start].into_iter().for_each(join_by_tile);
        (self.start.pending, self.start.undercut) = (work.pending_at_start, work.undercut_at_start);
        Ok(())
    }
}
