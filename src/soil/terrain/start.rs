//! The state that a reset returns to. A tile saves its own when it is first written, so a reset costs what was touched.

use glam::IVec2;

use super::{
    Terrain,
    changes::join_by_tile,
    planes::{Background, Planes},
    tile::{Canopy, SIDE, Tile},
    work::note,
};
use crate::{
    Result, memory,
    soil::base::{NONE, area::Area},
};

pub(super) struct Start {
    pub background: Background,
    /// The number of tiles that existed. They come first.
    pub tiles: usize,
    /// The work that was unfinished, a piece for each tile.
    pub pending: Vec<Area>,
    pub undercut: Vec<Area>,
}

impl Start {
    pub fn new(background: Background) -> Self {
        Self { background, tiles: 0, pending: Vec::new(), undercut: Vec::new() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { pending: memory::copy(&self.pending)?, undercut: memory::copy(&self.undercut)?, ..*self })
    }
}

impl Terrain {
    /// Makes the terrain as it is now the start.
    pub fn mark_start(&mut self) -> Result<()> {
        // Terrain that leans on a layer will have to be checked without it.
        let layered = self.lists.layered.iter().map(|&id| &self.tiles[id as usize]);
        let layered = layered.filter(|tile| tile.canopy.as_ref().is_some_and(Canopy::has_layers));
        let leaning = layered.flat_map(|tile| self.pieces(tile.area().grown(self.reach)));
        let leaning = memory::collect(leaning)?;
        let work = |list: &[u32], area: fn(&Tile) -> Area, more: &[Area]| -> Result<Vec<Area>> {
            let unfinished = list.iter().map(|&id| area(&self.tiles[id as usize]));
            let mut pieces = memory::collect(unfinished.chain(more.iter().copied()))?;
            join_by_tile(&mut pieces);
            Ok(pieces)
        };
        self.start = Start {
            background: self.background,
            tiles: self.tiles.len(),
            pending: work(&self.lists.pending, |tile| tile.pending, &leaning)?,
            undercut: work(&self.lists.undercut, |tile| tile.undercut, if self.is_bank { &leaning } else { &[] })?,
        };
        for id in self.lists.open.drain(..) {
            let tile = &mut self.tiles[id as usize];
            (tile.is_open, tile.start) = (false, None);
        }
        self.forget_sweeps();
        Ok(())
    }

    /// Whether a reset would change the height, or the top of the bank, at a cell of the grid whose `ground` is that high.
    #[inline]
    pub fn differs_from_start(&self, cell: IVec2, ground: i32) -> bool {
        let of_flat = |flat: &Background| (flat.profile.height, flat.profile.floor);
        let (now, then) = match self.spot(cell).filter(|&spot| self.tile(spot).is_edited) {
            None => (of_flat(&self.background), of_flat(&self.start.background)),
            Some(spot) if !self.tile(spot).is_open => return false,
            Some(spot) => {
                let (tile, index) = (self.tile(spot), spot.index());
                let of = |planes: &Planes| (planes.heights[index], planes.floor(index));
                (of(&tile.planes), tile.start.as_ref().map_or(of_flat(&self.start.background), of))
            }
        };
        if ground != now.0 { ground != then.0 } else { now.0 != then.0 || (self.is_bank && now.1 != then.1) }
    }

    fn forget_sweeps(&mut self) {
        self.lists.swept.drain(..).for_each(|id| self.tiles[id as usize].has_flowed = None);
    }

    /// Returns to the start, with no layers. A failure changes nothing.
    pub fn reset(&mut self) -> Result<()> {
        let kept = self.start.tiles;
        let open = self.lists.open.iter().filter(|&&id| (id as usize) < kept).map(|&id| &self.tiles[id as usize]);
        let once_flat = open.filter(|tile| tile.start.is_none());
        let mut flat = memory::try_collect(once_flat.map(|tile| self.uniform(&self.start.background, tile.corner)))?;
        self.removed.try_reserve(self.tiles.len() - kept)?;
        if self.background != self.start.background {
            self.set_background(self.start.background)?;
        }

        self.clear_layers();
        self.forget_sweeps();
        self.avalanched = Area::EMPTY;
        for id in self.lists.pending.drain(..).chain(self.lists.undercut.drain(..)) {
            let Tile { pending, undercut, .. } = &mut self.tiles[id as usize];
            (*pending, *undercut) = (Area::EMPTY, Area::EMPTY);
        }
        self.remove_new_tiles();
        while let Some(id) = self.lists.open.pop() {
            let Some(tile) = self.tiles.get_mut(id as usize) else { continue };
            (tile.is_open, tile.is_edited, tile.audited_mass) = (false, tile.start.is_some(), None);
            tile.planes = tile.start.take().or_else(|| flat.pop()).expect("made above, in the reverse order");
            let area = tile.area().clip(self.grid);
            note(&mut tile.changed, area, &mut self.lists.changed, id);
        }
        (0..self.start.pending.len()).for_each(|index| self.note_pending(self.start.pending[index]));
        (0..self.start.undercut.len()).for_each(|index| self.note_undercut(self.start.undercut[index]));
        Ok(())
    }

    /// Removes the tiles made since the start, which only the lists of open and of changed tiles may still name.
    fn remove_new_tiles(&mut self) {
        self.lists.changed.retain(|&id| (id as usize) < self.start.tiles);
        for tile in self.tiles.drain(self.start.tiles..) {
            self.directory[tile.corner.y as usize / SIDE][tile.corner.x as usize / SIDE] = NONE;
            self.removed.extend(tile.is_edited.then(|| tile.area().clip(self.grid)));
        }
        join_by_tile(&mut self.removed);
    }
}
