//! The top of each tile under the parcels, which shows at a glance that most of them are well over the ground.

use glam::{DVec2, IVec2};

use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            frame::{Bounds, Frame},
        },
        store::Store,
        terrain::tile::{CELLS, SIDE},
    },
};

/// The cells that can be scanned in the time that it takes to trace one parcel over the ground.
const CELLS_FOR_A_PARCEL: usize = 128;

#[derive(Default)]
pub struct Skyline {
    /// Counted from the first that has been surveyed. It is empty if nothing is known.
    tiles: Area,
    /// In metres: each tile's top, and the highest of those.
    tops: Vec<f64>,
    highest: f64,
    /// From local metres to `tiles`: a scale, and what is then added.
    scale: f64,
    shift: DVec2,
}

impl Skyline {
    /// Surveys `area`, unless that would cost more than it saves so many `parcels`.
    pub fn survey(&mut self, store: &Store, frame: &Frame, area: Area, parcels: usize) -> Result<()> {
        let tile = |cell: IVec2| cell >> SIDE.ilog2();
        let tiles = Area::pair(tile(area.min), tile(area.max - 1));
        (self.tiles, self.highest) = (Area::EMPTY, f64::MAX);
        let cost = area.count().min(store.tiles().len() * CELLS).max(tiles.count() * SIDE);
        if area.is_empty() || cost > CELLS_FOR_A_PARCEL * parcels || store.has_host_layers() {
            return Ok(());
        }
        let metres = |steps: i32| f64::from(steps) * frame.unit.z;
        memory::refill(&mut self.tops, metres(store.background().height), tiles.count())?;
        store.pieces(area).for_each(|it| self.tops[tiles.index(tile(it.min))] = metres(store.highest(it)));
        (self.scale, self.shift) = ((frame.unit.x * SIDE as f64).recip(), 0.5 / SIDE as f64 - tiles.min.as_dvec2());
        self.tiles = Area::sized(IVec2::ZERO, tiles.size());
        self.highest = self.tops.iter().copied().fold(f64::MIN, f64::max);
        Ok(())
    }

    /// Whether a `path` within the area that was surveyed is known to miss the ground.
    #[inline(always)]
    pub fn is_under(&self, path: Bounds) -> bool {
        if path.min.z > self.highest {
            return true;
        }
        // The few paths that leave their tile are left unknown.
        let [near, far] = [path.min, path.max].map(|point| point.truncate() * self.scale + self.shift);
        let tile = near.as_ivec2();
        let is_in_one = near.cmpge(DVec2::ZERO).all() && far.cmplt(tile.as_dvec2() + 1.0).all();
        is_in_one && self.tiles.contains(tile) && self.tops[self.tiles.index(tile)] < path.min.z
    }
}
