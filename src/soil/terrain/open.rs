//! Makes tiles from the background, and opens them for writing.

use glam::{IVec2, USizeVec2};

use super::{
    Spot, Terrain,
    planes::{Background, Planes},
    tile::{SIDE, Tile},
};
use crate::{
    Result, memory,
    soil::base::{NONE, area::Area},
};

impl Terrain {
    /// The planes that the tile at `corner` has where the ground is `background` all over.
    pub(super) fn uniform(&self, background: &Background, corner: IVec2) -> Result<Planes> {
        let inside = (self.grid.max - corner).as_usizevec2().min(USizeVec2::splat(SIDE));
        Planes::uniform(background, inside, self.is_bank, self.is_mixed)
    }

    /// The tile that holds a cell of the grid, made if need be.
    pub(super) fn make(&mut self, cell: IVec2) -> Result<Spot> {
        if let Some(spot) = self.spot(cell) {
            return Ok(spot);
        }
        let corner = cell & !(SIDE as i32 - 1);
        let planes = self.uniform(&self.background, corner)?;
        let row = &mut self.directory[cell.y as usize / SIDE];
        if row.is_empty() {
            *row = memory::filled(NONE, (self.grid.max.x as usize).div_ceil(SIDE))?;
        }
        self.lists.reserve(self.tiles.len() + 1)?;
        memory::push(&mut self.tiles, Tile::new(corner, planes))?;
        let tile = self.tiles.len() as u32 - 1;
        row[cell.x as usize / SIDE] = tile;
        Ok(Spot { cell, tile })
    }

    /// Does every allocation that writing to a tile needs, so that a failure comes before any soil has moved.
    #[inline(always)]
    pub fn open(&mut self, tile: u32) -> Result<()> {
        if self.tiles[tile as usize].is_open { Ok(()) } else { self.open_closed(tile) }
    }

    #[cold]
    fn open_closed(&mut self, id: u32) -> Result<()> {
        self.surround(id)?;
        let tile = &mut self.tiles[id as usize];
        tile.start = tile.is_edited.then(|| tile.planes.try_clone()).transpose()?;
        (tile.is_open, tile.is_edited) = (true, true);
        self.lists.open.push(id);
        Ok(())
    }

    /// Makes the tiles round one.
    pub(super) fn surround(&mut self, tile: u32) -> Result<()> {
        self.pieces(self.tiles[tile as usize].area().grown(1)).try_for_each(|piece| self.make(piece.min).map(drop))
    }

    /// Makes and opens the tile that holds a cell of the grid.
    #[inline]
    pub fn open_cell(&mut self, cell: IVec2) -> Result<Spot> {
        let spot = self.make(cell)?;
        self.open(spot.tile).map(|()| spot)
    }

    /// Makes and opens every tile of `area`.
    pub fn open_area(&mut self, area: Area) -> Result<()> {
        self.pieces(area).try_for_each(|piece| self.open_cell(piece.min).map(drop))
    }

    /// Replaces the background, and with it the tiles that have not been edited. A failure changes nothing.
    pub fn set_background(&mut self, background: Background) -> Result<()> {
        let unedited = self.tiles.iter().filter(|tile| !tile.is_edited);
        let planes = memory::try_collect(unedited.map(|tile| self.uniform(&background, tile.corner)))?;
        for (tile, planes) in self.tiles.iter_mut().filter(|tile| !tile.is_edited).zip(planes) {
            tile.planes = planes;
        }
        self.is_all_changed |= background.profile.height != self.background().height;
        self.background = background;
        Ok(())
    }
}
