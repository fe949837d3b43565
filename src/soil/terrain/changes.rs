//! Tells the host which heights have changed since it last asked.

use std::mem;

use super::{Terrain, tile_order};
use crate::{Result, memory, soil::base::area::Area};

/// Sorts pieces of tiles by their places, and joins those of one tile.
pub(super) fn join_by_tile(pieces: &mut Vec<Area>) {
    pieces.sort_unstable_by_key(|piece| tile_order(piece.min));
    pieces.dedup_by(|later, kept| {
        let is_same = tile_order(later.min) == tile_order(kept.min);
        *kept = if is_same { kept.union(*later) } else { *kept };
        is_same
    });
}

impl Terrain {
    /// For terrain that takes the place of another, which is what the host has a copy of.
    pub fn change_all(&mut self) {
        self.is_all_changed = true;
    }

    /// The areas that have changed, which overlap only if some had to be joined to make them `most`.
    pub fn take_changes(&mut self, most: usize) -> Result<Vec<Area>> {
        let mut areas = memory::with_capacity(self.lists.changed.len() + self.removed.len() + 1)?;
        areas.extend(self.lists.changed.drain(..).map(|tile| mem::take(&mut self.tiles[tile as usize].changed)));
        areas.append(&mut self.removed);
        if mem::take(&mut self.is_all_changed) {
            areas.clear();
            areas.push(self.grid);
        }
        join_by_tile(&mut areas);
        let group = areas.len().div_ceil(most).max(1);
        let count = areas.len().div_ceil(group);
        for index in 0..count {
            areas[index] = areas[index * group..].iter().take(group).copied().fold(Area::EMPTY, Area::union);
        }
        areas.truncate(count);
        Ok(areas)
    }
}
