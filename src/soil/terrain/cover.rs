//! *Cover* is the soil on a buried body. It is that body's load, and it is also ground.
//!
//! Soil on such bodies is cover where it reaches without a break from terrain to terrain, along a row or a column of the
//! grid. So a pipe under backfill has cover, and a tray, whose walls part its load from the ground, has none.

use glam::IVec2;

use super::{
    GridLayer, Spot, Terrain,
    tile::{self, NO_DATA, SIDE},
    work::note,
};
use crate::soil::base::{NONE, area::Area, bilinear::CORNERS, sets::each_bit};

fn is_loaded(layer: &GridLayer) -> bool {
    layer.soil > 0 && layer.is_buried
}

impl Terrain {
    /// The highest layer with cover in a column, but for those of the body in the slot `except`.
    #[inline]
    pub fn cover_at(&self, spot: Spot, except: u32) -> Option<&GridLayer> {
        let (canopy, index) = (self.tile(spot).canopy.as_ref()?, spot.index());
        let layers = (canopy.covered[index / SIDE] >> (index % SIDE) & 1 == 1).then(|| self.stack(spot))?;
        layers.map(|(_, layer)| layer).filter(|it| it.is_cover() && u32::from(it.body) != except).last()
    }

    /// Whether any column has cover.
    #[inline(always)]
    pub fn has_cover(&self) -> bool {
        self.has_cover
    }

    /// The top of the terrain, or of the cover over it.
    #[inline]
    pub fn ground(&self, cell: IVec2) -> i32 {
        let cover = self.spot(cell).filter(|_| self.has_cover).and_then(|spot| self.cover_at(spot, NONE));
        cover.map_or_else(|| self.height(cell), |layer| layer.surface().top)
    }

    /// Like [`square`](Self::square), with the cover.
    #[inline]
    pub fn ground_square(&self, corner: IVec2) -> [i32; 4] {
        if self.has_cover { CORNERS.map(|step| self.ground(corner.saturating_add(step))) } else { self.square(corner) }
    }

    /// Like [`rows`](Self::rows), with the cover of all bodies but one.
    #[inline]
    pub fn ground_rows(&self, area: Area, except: u32, mut visit: impl FnMut(IVec2, &[i32])) {
        self.rows(area, |start, row| {
            let spot = self.spot(start).filter(|_| self.has_cover);
            let canopy = spot.and_then(|spot| self.tile(spot).canopy.as_ref());
            let bits = canopy.map_or(0, |it| it.covered[start.y as usize % SIDE] >> (start.x as usize % SIDE));
            let Some(spot) = spot.filter(|_| bits != 0) else { return visit(start, row) };
            let mut ground = [0; SIDE];
            ground[..row.len()].copy_from_slice(row);
            for x in each_bit(bits) {
                let cover = self.cover_at(Spot { cell: start + IVec2::X * x as i32, ..spot }, except);
                ground[x] = cover.map_or(ground[x], |layer| layer.surface().top);
            }
            visit(start, &ground[..row.len()]);
        });
    }

    /// Finds the cover again wherever soil or bodies have changed. Soil that lies `step` higher than its neighbour's
    /// surface still joins it. There is none to find unless some body `is_any_buried`.
    pub fn find_cover(&mut self, step: i32, is_any_buried: bool) {
        let mut has_looked = false;
        for turn in 0..self.lists.layered.len() {
            let id = self.lists.layered[turn];
            let Some(canopy) = &mut self.tiles[id as usize].canopy else { continue };
            let stale = std::mem::take(&mut canopy.stale);
            if stale.is_empty() || !(is_any_buried || self.has_cover) {
                continue;
            }
            has_looked = true;
            for axis in 0..2 {
                for across in stale.min[1 - axis]..stale.max[1 - axis] {
                    let first =
                        Spot { cell: stale.min + IVec2::AXES[1 - axis] * (across - stale.min[1 - axis]), tile: id };
                    if self.may_have_cover(first, axis, stale.size()[axis]) {
                        self.scan(first.cell, axis, stale.size()[axis], step);
                    }
                }
            }
        }
        if has_looked {
            let mut canopies = self.lists.layered.iter().filter_map(|&id| self.tiles[id as usize].canopy.as_ref());
            self.has_cover = canopies.any(|it| it.covered != [0; SIDE]);
        }
    }

    fn is_loaded_at(&self, cell: IVec2) -> bool {
        self.spot(cell).is_some_and(|spot| self.stack(spot).any(|(_, layer)| is_loaded(layer)))
    }

    /// A quick test of so many cells in a line of one tile: for cover that was there, starts there or leads in.
    #[inline]
    fn may_have_cover(&self, first: Spot, axis: usize, cells: i32) -> bool {
        let (tile, way) = (self.tile(first), IVec2::AXES[axis]);
        let Some(canopy) = &tile.canopy else { return false };
        let mut before = self.height(first.cell - way);
        (0..cells as usize).map(|along| first.index() + along * [1, SIDE][axis]).any(|index| {
            let bank = std::mem::replace(&mut before, tile.planes.heights[index]);
            let starts = || self.layers_from(canopy.first[index]).any(|(_, it)| is_loaded(it) && it.top < bank);
            canopy.covered[index / SIDE] >> (index % SIDE) & 1 == 1 || (bank > canopy.ceiling[index] && starts())
        }) || self.is_loaded_at(first.cell - way)
    }

    /// The highest loaded layer of a column whose soil starts at or under `level`.
    fn joining(&self, cell: IVec2, level: i32) -> Option<u32> {
        self.stack(self.spot(cell)?).filter(|(_, it)| is_loaded(it) && it.top <= level).last().map(|(id, _)| id)
    }

    /// Marks the cover along so many cells of a line, and as far beyond them as there are loads.
    fn scan(&mut self, first: IVec2, axis: usize, cells: i32, step: i32) {
        let (way, bit) = (IVec2::AXES[axis], 1 << axis);
        let at = |along: i32| first + way * along;
        let start = -(1..).take_while(|&back| self.is_loaded_at(at(-back))).count().try_into().unwrap_or(0);
        let end = (cells..).find(|&along| !self.is_loaded_at(at(along))).unwrap_or(cells);
        let mut along = start;
        while along < end {
            // Follows the soil from the terrain before it, and then again to mark it if it ends on terrain.
            let bank = self.height(at(along - 1)).max(NO_DATA + 1) - 1;
            let (mut level, mut base, mut past) = (bank, i32::MAX, along);
            while let Some(layer) = self.joining(at(past), level).and_then(|id| self.layer(id)) {
                (level, base, past) = (layer.surface().top + step, layer.top, past + 1);
            }
            let is_spanned = self.height(at(past)) > base;
            level = bank;
            for along in along..past.max(along + 1) {
                let joining = self.joining(at(along), level).filter(|_| is_spanned);
                level = joining.and_then(|id| self.layer(id)).map_or(level, |it| it.surface().top + step);
                self.mark(at(along), bit, joining, (0..cells).contains(&along));
            }
            along = past.max(along + 1);
        }
    }

    /// Gives `bit` to one layer of a column at most, and tells the host if the ground there may have changed.
    fn mark(&mut self, cell: IVec2, bit: u8, spanned: Option<u32>, is_stale: bool) {
        let Some(spot) = self.spot(cell) else { return };
        let (mut id, mut is_covered, mut has_changed) = (self.first_layer(spot), false, false);
        while let Some(layer) = self.layers.get_mut(id as usize) {
            let was_cover = layer.is_cover();
            layer.spanned = if spanned == Some(id) { layer.spanned | bit } else { layer.spanned & !bit };
            has_changed |= was_cover != layer.is_cover();
            (id, is_covered) = (layer.next, is_covered | layer.is_cover());
        }
        let (tile, index) = (&mut self.tiles[spot.tile as usize], tile::index(cell));
        let Some(row) = tile.canopy.as_mut().map(|it| &mut it.covered[index / SIDE]) else { return };
        let was_covered = *row >> (index % SIDE) & 1 == 1;
        *row = *row & !(1 << (index % SIDE)) | u32::from(is_covered) << (index % SIDE);
        if has_changed || (is_stale && (was_covered || is_covered)) {
            note(&mut tile.changed, Area::cell(cell), &mut self.lists.changed, spot.tile);
        }
    }

    /// Has the cover of `area` found again.
    pub fn outdate_cover(&mut self, area: Area) {
        for &id in &self.lists.layered {
            let tile = &mut self.tiles[id as usize];
            let piece = tile.area().clip(area).clip(self.grid);
            tile.canopy.iter_mut().filter(|_| !piece.is_empty()).for_each(|it| it.stale = it.stale.union(piece));
        }
    }
}
