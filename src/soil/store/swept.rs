//! Lends the terrain's planes to the sweeps, which rewrite whole rows. They must keep the steps of each material.

use glam::IVec2;

use super::Store;
use crate::{
    Result,
    soil::{
        base::area::Area,
        terrain::{LentTile, planes::Planes},
    },
};

impl Store {
    /// The planes of an open tile.
    #[inline(always)]
    pub fn lend_planes(&mut self, tile: u32) -> &mut Planes {
        self.terrain.planes_mut(tile)
    }

    /// See [`Terrain::make_lendable`](crate::soil::terrain::Terrain::make_lendable).
    pub fn make_lendable(&mut self, cell: IVec2) -> Result<u32> {
        self.terrain.make_lendable(cell)
    }

    /// See [`Terrain::lend`](crate::soil::terrain::Terrain::lend).
    pub fn lend_tiles<T>(&mut self, ids: &[u32], work: impl FnOnce(Vec<LentTile>) -> Result<T>) -> Result<T> {
        self.terrain.lend(ids, work)
    }

    /// Soil has avalanched in `area`.
    #[inline]
    pub fn note_avalanched(&mut self, area: Area) {
        self.terrain.heights_changed(area);
        self.work().note_avalanche(area);
    }

    /// Soil has avalanched in `area`, and the caller notes where it still may.
    pub fn note_relaxed(&mut self, area: Area) {
        self.terrain.heights_relaxed(area);
        self.work().note_avalanche(area);
    }
}
