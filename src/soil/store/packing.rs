//! Compaction, in the dynamic model: soil that a body presses into the ground under it, until a tool digs that up.
//!
//! A column's *packed* mass is what it holds beyond its height. It counts in the totals like any other soil.

use super::{Store, palette::Lump};
use crate::{
    Result,
    soil::{
        base::{area::Area, rule::HIGHEST},
        terrain::{Spot, tile::Plane},
    },
};

/// Pressing makes the top so many metres denser: about the lift that a roller compacts.
const DEPTH: f64 = 0.2;
/// A soil packs by as much as it swells, and by at least this share, which is what loose sand does.
const LEAST_SWELL: f64 = 0.1;
/// Each step of packed soil lies within this many steps of the surface, so that is how deep a cut frees it.
const STEPS_FOR_ONE: i32 = 4;

/// The most mass units that a column of a soil with that `swell` and loose density takes in.
pub(super) fn capacity(swell: f64, loose_density: i64, height_step: f64) -> i64 {
    let swell = swell.max(LEAST_SWELL);
    ((DEPTH * swell / (1.0 + swell) / height_step) as i64 * loose_density).min(HIGHEST.into())
}

impl Store {
    /// Does every allocation that packing the open tiles of `area` needs.
    pub(super) fn prepare_packing(&mut self, area: Area) -> Result<()> {
        for piece in self.pieces(area) {
            let Some(spot) = self.spot(piece.min).filter(|&spot| self.planes(spot).packed.is_none()) else { continue };
            let planes = self.terrain.planes_mut(spot.tile);
            for plane in [&mut planes.pressed_to, &mut planes.pressed_by, &mut planes.packed] {
                Plane::ensure(plane, 0)?;
            }
        }
        Ok(())
    }

    /// Packs half of a `lump` into the column that it has just been pressed out of, which stood at `top`.
    #[inline]
    pub fn pack(&mut self, spot: Spot, top: i32, lump: &mut Lump) {
        let (planes, index, soil) = (self.terrain.planes_mut(spot.tile), spot.index(), self.palette.get(lump.material));
        let (to, thickness) = (planes.heights[index], planes.heights[index] - planes.bedrock(index));
        let by = planes.firmness_at(index, top) + (top - to);
        let (Some(packed), Some(pressed_to), Some(pressed_by)) =
            (&mut planes.packed, &mut planes.pressed_to, &mut planes.pressed_by)
        else {
            return;
        };
        (pressed_to[index], pressed_by[index]) = (to, by.min(HIGHEST));
        let most = soil.packing.min(i64::from(thickness / STEPS_FOR_ONE) * soil.loose_density);
        // Every second level counts, so that half is packed however thin the lumps are.
        let half = (lump.steps + i64::from(to & 1)) / 2;
        let steps = half.min((most - i64::from(packed[index])) / soil.loose_density).max(0);
        packed[index] += (steps * soil.loose_density) as i32;
        lump.steps -= steps;
    }

    /// Adds to a `lump` what was packed in the soil that it has just been cut from, which stood at `top`.
    #[inline]
    pub fn unpack(&mut self, spot: Spot, top: i32, lump: &mut Lump) {
        let (planes, index) = (self.planes(spot), spot.index());
        if planes.packed(index) == 0 {
            return;
        }
        let steps = (top - planes.heights[index] + STEPS_FOR_ONE - 1) / STEPS_FOR_ONE;
        let mass = (i64::from(steps) * self.palette.get(lump.material).loose_density).min(planes.packed(index).into());
        if let Some(packed) = &mut self.terrain.planes_mut(spot.tile).packed {
            packed[index] -= mass as i32;
            lump.steps += self.palette.loosen(mass, lump.material).steps;
        }
    }
}
