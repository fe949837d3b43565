//! Counts the soil, in all and material by material.

use super::Field;
use crate::{
    Result, memory,
    soil::{
        base::{NONE, area::Rect},
        bodies::BodyId,
        store::{Totals, palette::Lump},
    },
};

impl Field {
    /// Counts all soil from the heights and loads themselves. The cost follows the tiles touched.
    pub fn totals(&self) -> Totals {
        let totals = self.site.store().totals(self.site.frame().step_volume());
        Totals { mass: totals.mass.wrapping_add(self.abandoned_mass()), ..totals }
    }

    /// Each material's part of [`Totals::mass`], wherever it is. Only the host's writes and pours change one, and an
    /// exchange until its windows are closed.
    pub fn masses(&self) -> impl ExactSizeIterator<Item = i64> + use<> {
        let (store, mut masses) = (self.site.store(), self.site.store().masses());
        if self.has_abandoned_windows() {
            store.add_loan(&mut masses);
        }
        masses.0.into_iter().take(self.materials().len())
    }

    /// The kilograms of each material in the ground of `rect`: its terrain, what has been packed into that, and the cover
    /// on buried bodies. Where there is no bedrock the lowest stratum has no bottom. It then counts from height 0, and is
    /// negative if its top is lower.
    pub fn composition(&self, rect: Rect) -> Result<Vec<f64>> {
        let (area, store) = (self.area(rect)?, self.site.store());
        let mut sums = memory::filled(0.0, self.materials().len())?;
        store.add_composition(area, &mut sums)?;
        for spot in store.layered_spots(area).filter(|&spot| store.cover_at(spot, NONE).is_some()) {
            store.stack(spot).filter(|(_, it)| it.is_cover()).for_each(|(_, it)| self.weigh(it.lump(), &mut sums));
        }
        Ok(self.in_kilograms(sums))
    }

    /// The kilograms of each material in a body's load.
    pub fn load_composition(&self, id: BodyId) -> Result<Vec<f64>> {
        let (slot, store) = (self.slot(id)?, self.site.store());
        let mut sums = memory::filled(0.0, self.materials().len())?;
        if let [only] = &mut sums[..] {
            *only = self.site.load(slot).mass as f64;
            return Ok(self.in_kilograms(sums));
        }
        let spans = store.carrier(self.site.bodies().leader(slot)).spans().filter(|it| u32::from(it.body) == slot);
        spans.map(|span| span.lump()).chain([store.packed_load(slot).lump]).for_each(|it| self.weigh(it, &mut sums));
        Ok(self.in_kilograms(sums))
    }

    fn weigh(&self, lump: Lump, sums: &mut [f64]) {
        let palette = self.site.store().palette();
        palette.each_part(lump, |material, steps, is_bank| {
            sums[usize::from(material)] += steps * palette.get(material).density(is_bank) as f64;
        });
    }

    fn in_kilograms(&self, mut sums: Vec<f64>) -> Vec<f64> {
        sums.iter_mut().for_each(|sum| *sum *= self.site.frame().step_volume());
        sums
    }
}
