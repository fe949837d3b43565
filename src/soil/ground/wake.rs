//! Notes where something changed, so that a step looks only there.

use std::mem;

use super::{
    Ground,
    tile::{SIDE, Tile},
};
use crate::soil::{Order, area::Area};

/// Adds `more` to an area of a tile, and lists the tile when that area stops being empty.
#[inline(always)]
pub fn note(area: &mut Area, more: Area, list: &mut Vec<u32>, tile: u32) {
    if area.is_empty() {
        list.push(tile);
    }
    *area = area.union(more);
}

#[inline(always)]
fn stir(tile: &mut Tile, piece: Area, list: &mut Vec<u32>, id: u32) {
    let Some(cover) = &mut tile.cover else { return };
    let (min, max) = (piece.min - tile.corner, piece.max - tile.corner);
    let columns = (u32::MAX >> (SIDE as i32 - (max.x - min.x))) << min.x;
    let mut any = 0;
    for y in min.y as usize..max.y as usize {
        let bits = cover.covered[y % SIDE] & columns;
        cover.restless[y % SIDE] |= bits;
        any |= bits;
    }
    if any != 0 && !mem::replace(&mut cover.is_listed, true) {
        list.push(id);
    }
}

impl Ground {
    /// Hands `visit` each tile that exists in `area`, with its piece of the area.
    #[inline(always)]
    fn each_tile(&mut self, area: Area, mut visit: impl FnMut(&mut Tile, Area, &mut super::Lists, u32)) {
        let (side, area) = (SIDE as i32, area.clip(self.grid));
        let mut y = area.min.y;
        while y < area.max.y {
            let mut x = area.min.x;
            while x < area.max.x {
                if let Some(spot) = self.spot((x, y).into()) {
                    let tile = &mut self.tiles[spot.tile as usize];
                    let piece = Area { min: spot.cell, max: area.max.min(tile.corner + side) };
                    visit(tile, piece, &mut self.lists, spot.tile);
                }
                x = (x | (side - 1)) + 1;
            }
            y = (y | (side - 1)) + 1;
        }
    }

    /// The terrain in `area` has changed.
    #[inline]
    pub fn terrain_changed(&mut self, area: Area) {
        let is_bank = self.is_bank;
        self.each_tile(
            area.grown(self.reach),
            #[inline(always)]
            |tile, piece, lists, id| {
                note(&mut tile.pending, piece, &mut lists.pending, id);
                stir(tile, piece, &mut lists.restless, id);
                let inner = Area { min: piece.min.max(area.min), max: piece.max.min(area.max) };
                if !inner.is_empty() {
                    note(&mut tile.changed, inner, &mut lists.changed, id);
                    if is_bank {
                        note(&mut tile.undercut, inner, &mut lists.undercut, id);
                    }
                }
            },
        );
    }

    /// Something that the stability of `area` depends on has changed, such as its layers, but no terrain has.
    pub fn wake(&mut self, area: Area) {
        let is_bank = self.is_bank;
        self.each_tile(area.grown(self.reach), |tile, piece, lists, id| {
            note(&mut tile.pending, piece, &mut lists.pending, id);
            stir(tile, piece, &mut lists.restless, id);
            if is_bank {
                note(&mut tile.undercut, piece, &mut lists.undercut, id);
            }
        });
    }

    /// The soil on layers in `area`, which is mostly in the tile `near`, has changed.
    #[inline(always)]
    pub fn load_changed(&mut self, near: u32, area: Area) {
        let (tile, around) =
            (&mut self.tiles[near as usize], Area { min: area.min - self.reach, max: area.max + self.reach });
        if self.order == Order::Sweep && tile.area().contains(around.min) && tile.area().contains(around.max - 1) {
            stir(tile, around, &mut self.lists.restless, near);
        } else {
            self.load_changed_anywhere(area);
        }
    }

    fn load_changed_anywhere(&mut self, area: Area) {
        // A sweep finds terrain that can reach a layer from the layer's side, and a shuffle from the terrain's.
        if self.order == Order::Shuffled {
            return self.wake(area);
        }
        self.each_tile(area.grown(self.reach), |tile, piece, lists, id| stir(tile, piece, &mut lists.restless, id));
    }

    /// Has the next iteration check the terrain in `area`, which lies in one tile.
    pub fn keep_pending(&mut self, tile: u32, area: Area) {
        note(&mut self.tiles[tile as usize].pending, area, &mut self.lists.pending, tile);
    }

    /// Whether every pair is known to be stable.
    pub fn is_at_rest(&self) -> bool {
        self.lists.pending.is_empty() && self.lists.restless.is_empty() && self.lists.undercut.is_empty()
    }
}
