//! The check that debug builds run after each phase of a step, and after each call that moves soil.

use super::{Masses, Store};
use crate::soil::{
    base::{NONE, rule::LOWEST},
    terrain::tile::{CELLS, NO_DATA, Tile},
};

/// What a unit of a material adds to a checksum. It is odd, so no change is lost.
fn weight(material: u8) -> i64 {
    0x2545_F491_4F6C_DD1D_i64.wrapping_pow(material.into())
}

fn checksum(masses: &Masses) -> i64 {
    let there = (0..).zip(masses.0).filter(|&(_, mass)| mass != 0);
    there.map(|(material, mass)| mass.wrapping_mul(weight(material))).fold(0, i64::wrapping_add)
}

impl Store {
    /// Tells the audit of soil that has come from outside, and passes its mass on.
    pub(super) fn expect_more(&mut self, material: u8, mass: i64) -> i64 {
        self.expected_mass = self.expected_mass.map(|sum| sum.wrapping_add(mass.wrapping_mul(weight(material))));
        mass
    }

    /// Compares two checksums, since the audit must not allocate.
    fn are_mixtures_held(&self) -> bool {
        let mixtures = &self.palette.mixtures;
        let weighed = |id: usize, steps: i64| steps.wrapping_mul((id as i64 * 2 + 1).wrapping_pow(5));
        let held = self.lumps().filter_map(|lump| Some(weighed(lump.blend.material().err()?, lump.steps)));
        let kept = (0..mixtures.count()).map(|id| weighed(id, mixtures.get(id).steps));
        held.fold(0, i64::wrapping_add) == kept.fold(0, i64::wrapping_add)
    }

    /// Panics in a debug build if `phase` has changed the mass or broken an invariant. Does nothing in a release build.
    #[inline]
    pub fn audit(&mut self, phase: &str) {
        if cfg!(debug_assertions) {
            let palette = &self.palette;
            let in_tiles = self.terrain.audit_tiles(|tile| {
                check_tile(tile, phase);
                let mut masses = Masses::default();
                palette.add_tile(&mut masses, tile);
                checksum(&masses)
            });
            let mass = in_tiles.wrapping_add(checksum(&self.masses_outside_tiles()));
            let expected = self.expected_mass.replace(mass);
            assert_eq!(expected.unwrap_or(mass), mass, "{phase} changed the mass of a material");
            assert!(self.are_mixtures_held(), "{phase} left a mixture with more or less than its holders have");
            self.check_loads(phase);
        }
    }

    fn check_loads(&self, phase: &str) {
        for layer in self.all_layers().iter().filter(|layer| layer.soil != 0) {
            assert!(layer.soil > 0 && layer.surface().room() >= 0, "{phase} left soil inside a layer: {layer:?}");
        }
        for (slot, carrier) in (0..).zip(&self.carriers) {
            let spans = &carrier.stamp.spans;
            assert_eq!(carrier.layers.len(), if carrier.anchor.is_some() { spans.len() } else { 0 }, "after {phase}");
            assert!(carrier.anchor.is_none() || !carrier.active.is_any, "{phase} left a load with two relaxers");
            let mut steps = 0;
            for span in spans {
                assert!(span.soil >= 0 && span.surface().room() >= 0, "{phase} overfilled a span");
                steps += i64::from(span.soil);
            }
            for (span, &id) in spans.iter().zip(&carrier.layers).filter(|(_, id)| **id != NONE) {
                assert!(span.soil == 0, "{phase} left a load in two places");
                let layer = self.layer(id).filter(|layer| layer.owner == slot);
                steps += i64::from(layer.unwrap_or_else(|| panic!("{phase} lost a span's layer")).soil);
            }
            if let Some((summary, ..)) = carrier.summary.get() {
                assert_eq!(summary.steps, steps, "{phase} changed a load and kept its summary");
            }
        }
        assert!(self.parcels().all(|lump| lump.steps >= 0), "{phase} left a negative parcel");
        assert!(self.fliers().iter().all(|it| it.steps > 0), "{phase} left an empty parcel in flight");
    }
}

/// Loose soil lies on bank, and bank on bedrock.
fn check_tile(Tile { planes, corner, .. }: &Tile, phase: &str) {
    for index in (0..CELLS).take_while(|_| planes.buried.is_some()).filter(|&it| planes.heights[it] != NO_DATA) {
        assert!(
            planes.runs(index).all(|run| run.bottom < run.top),
            "{phase} left an empty run in the tile at {corner}"
        );
    }
    if planes.floor.is_some() {
        let is_layered = |(index, &height): (usize, &i32)| {
            (height == NO_DATA) | (planes.bedrock(index) <= planes.floor(index)) & (planes.floor(index) <= height)
        };
        let all = planes.heights.iter().enumerate().fold(true, |all, column| all & is_layered(column));
        assert!(all, "{phase} left the strata of the tile at {corner} out of order");
    } else {
        let all = planes.heights.iter().fold(true, |all, &height| all & ((height == NO_DATA) | (height >= LOWEST)));
        assert!(all, "{phase} left a height of the tile at {corner} out of range");
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use glam::IVec2;

    use super::*;
    use crate::soil::{base::options::Options, terrain::Place};

    #[test]
    #[should_panic(expected = "cutting changed the mass")]
    fn a_lump_that_is_taken_and_never_put_back_is_noticed() {
        let mut store = Store::new(&Options::new(40, 40, 0.1), 0).unwrap();
        let spot = store.open_cell(IVec2::splat(35)).unwrap();
        store.audit("opening");
        store.cut(Place::terrain(spot), -1);
        store.audit("cutting");
    }
}
