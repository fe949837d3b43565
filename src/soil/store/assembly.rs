//! Moves the loads of several riding bodies onto one patch, and back.

use std::mem;

use glam::DAffine3;

use super::{Falling, Store, carrier::Carrier, palette::Lump, resample::put_near};
use crate::{Result, memory, soil::shape::patch::Patch};

impl Store {
    /// Gives the first of the `old` slots `patch`, with all their loads on it, and leaves the others with none. Each comes
    /// with the transform to its own patch from the new one. Unless all the soil fits, nothing changes.
    pub fn join_carriers(&mut self, old: &[(u32, DAffine3)], patch: Patch) -> Result<bool> {
        let (Self { carriers, resampler, palette, .. }, leader) = (self, old[0].0);
        debug_assert!(old.iter().all(|&(slot, _)| carriers[slot as usize].anchor.is_none()), "a docked load is joined");
        let patches = memory::collect(old.iter().map(|&(slot, to_old)| (&carriers[slot as usize].patch, to_old)))?;
        let (mut whole, mut after) = (Carrier::new(patch)?, palette.try_clone()?);
        if !resampler.carry(&patches, &mut whole.patch, &mut after)?.is_empty() {
            return Ok(false);
        }
        *palette = after;
        whole.active.mark_loaded(&whole.patch);
        old.iter().for_each(|&(slot, _)| carriers[slot as usize] = Carrier::default());
        carriers[leader as usize] = whole;
        Ok(true)
    }

    /// Gives each slot of `parts` its patch, with the soil that lay on its spans of the leader's. Each comes with the
    /// transform to it from that, which keeps columns whole. What finds no place falls. A failure changes nothing.
    pub fn part_carrier(&mut self, leader: u32, parts: Vec<(u32, Patch, DAffine3)>, to_field: &DAffine3) -> Result<()> {
        debug_assert!(!self.carrier(leader).is_docked(), "a docked load is parted");
        self.falling.try_reserve(self.carrier(leader).patch().spans.len())?;
        let parts = parts.into_iter().map(|(slot, patch, to_new)| Ok((slot, Carrier::new(patch)?, to_new)));
        let parts = memory::try_collect(parts)?;
        let whole = mem::take(&mut self.carriers[leader as usize]).patch;
        for (slot, mut carrier, to_new) in parts {
            for span in whole.spans.iter().filter(|span| span.soil > 0 && u32::from(span.body) == slot) {
                let mut lump = Lump { steps: span.soil.into(), material: span.material };
                put_near(&mut carrier.patch, to_new.transform_point3(span.at(span.top)), &mut lump, &mut self.palette);
                let point = to_field.transform_point3(span.at(span.surface().top));
                self.falling.extend((lump.steps > 0).then_some(Falling { point, lump, source: slot }));
            }
            carrier.active.mark_loaded(&carrier.patch);
            self.carriers[slot as usize] = carrier;
        }
        Ok(())
    }
}
