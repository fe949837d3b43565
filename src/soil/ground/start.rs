//! The state that a reset returns to. A tile saves its own when it is first written, so a reset costs what was touched.

use super::{Ground, tile::Tile};
use crate::{
    Result, memory,
    soil::{area::Area, palette::Palette},
};

impl Ground {
    /// Makes the terrain as it is now the start.
    pub fn mark_start(&mut self) -> Result<()> {
        let mut work = Vec::new();
        for tile in &self.tiles {
            // Terrain that leans on a layer will have to be checked without it.
            let area =
                if tile.cover.is_some() { tile.area().clip(self.grid) } else { tile.pending.union(tile.undercut) };
            if !area.is_empty() {
                memory::push(&mut work, area)?;
            }
        }
        (self.work_at_start, self.limits_at_start) = (work, self.palette.get(0).limits);
        for id in self.lists.open.drain(..) {
            let tile = &mut self.tiles[id as usize];
            (tile.is_open, tile.start) = (false, None);
        }
        Ok(())
    }

    /// Returns the terrain to the start, with `palette`, no layers, and no held or exported soil.
    pub fn reset(&mut self, palette: Palette) -> Result<()> {
        let mut pristine = memory::with_capacity(self.lists.open.len())?;
        for tile in self.lists.open.iter().map(|&id| &self.tiles[id as usize]).filter(|tile| tile.start.is_none()) {
            pristine.push(self.pristine(tile.corner)?);
        }
        self.clear_layers();
        self.held.clear();
        self.exported.fill(0);
        self.moved = Area::EMPTY;
        while let Some(id) = self.lists.open.pop() {
            let tile = &mut self.tiles[id as usize];
            (tile.is_open, tile.is_edited) = (false, tile.start.is_some());
            tile.strata = tile.start.take().or_else(|| pristine.pop()).expect("made above, in the reverse order");
            let area = tile.area().clip(self.grid);
            super::wake::note(&mut tile.changed, area, &mut self.lists.changed, id);
        }
        for id in self.lists.pending.drain(..).chain(self.lists.undercut.drain(..)) {
            let Tile { pending, undercut, .. } = &mut self.tiles[id as usize];
            (*pending, *undercut) = (Area::EMPTY, Area::EMPTY);
        }
        (0..self.work_at_start.len()).for_each(|index| self.wake(self.work_at_start[index]));
        // Slopes that stood at the start may not stand in a gentler soil.
        if palette.get(0).limits.iter().zip(self.limits_at_start).any(|(&now, then)| now < then) {
            for id in 0..self.tiles.len() {
                if self.tiles[id].is_edited {
                    self.wake(self.tiles[id].area());
                }
            }
        }
        self.palette = palette;
        Ok(())
    }
}
