//! Lends the terrain's planes to the sweeps, which rewrite whole rows. What they write must weigh what it replaces.

use glam::IVec2;

use super::{Clod, Store};
use crate::{
    Result,
    soil::{
        base::{area::Area, rule::HIGHEST},
        terrain::{LentTile, Place, planes::Planes},
    },
};

/// Mass that a sweep has taken from one material, and that was too little to make a whole step of another.
#[derive(Clone, Copy, Default)]
pub struct Leftover {
    /// Where the last of it was to land.
    pub cell: IVec2,
    pub mass: i64,
}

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

    /// Adds a leftover to its material's remainder, and any whole step that they make to its cell. That cell's tile has
    /// to be open, and room reserved to hold a parcel.
    #[inline]
    pub fn return_leftover(&mut self, Leftover { cell, mass }: Leftover) {
        let Some(spot) = (mass != 0).then(|| self.spot(cell)).flatten() else { return };
        let mut lump = self.palette.loosen(mass, self.planes(spot).loose_material(spot.index()));
        self.put(Place::terrain(spot), &mut lump, HIGHEST);
        self.hold(Clod { cell, level: self.height_at(spot), lump });
    }
}
