//! Moves the loads of several riding bodies onto one stamp, and back.

use std::mem;

use glam::DAffine3;

use super::{Falling, Store, carrier::Carrier, resample::put_near};
use crate::{Result, memory, soil::shape::stamp::Stamp};

impl Store {
    /// Gives the first of the `old` slots `stamp`, with all their loads on it, and leaves the others with none. Each comes
    /// with the transform to its own stamp from the new one. Unless all the soil fits, nothing changes.
    pub fn join_carriers(&mut self, old: &[(u32, DAffine3)], stamp: Stamp) -> Result<bool> {
        old.iter().for_each(|&(slot, _)| self.unseat(slot));
        let (Self { carriers, resampler, palette, .. }, leader) = (self, old[0].0);
        debug_assert!(old.iter().all(|&(slot, _)| carriers[slot as usize].anchor.is_none()), "a docked load is joined");
        let stamps = memory::collect(old.iter().map(|&(slot, to_old)| (&carriers[slot as usize].stamp, to_old)))?;
        let (mut whole, mut after) = (Carrier::new(stamp)?, palette.try_clone()?);
        if !resampler.carry(&stamps, &mut whole.stamp, &mut after)?.is_empty() {
            return Ok(false);
        }
        *palette = after;
        whole.scooped = old.iter().fold(0, |sum: i64, it| sum.saturating_add(carriers[it.0 as usize].scooped));
        whole.active.mark_loaded(&whole.stamp);
        old.iter().for_each(|&(slot, _)| carriers[slot as usize] = Carrier::default());
        carriers[leader as usize] = whole;
        Ok(true)
    }

    /// Gives each slot of `parts` its stamp, with the soil that lay on its spans of the leader's. Each comes with the
    /// transform to it from that, which keeps columns whole. What finds no place falls. A failure changes nothing.
    pub fn part_carrier(&mut self, leader: u32, parts: Vec<(u32, Stamp, DAffine3)>, to_field: &DAffine3) -> Result<()> {
        debug_assert!(!self.carrier(leader).is_docked(), "a docked load is parted");
        self.falling.try_reserve(self.carrier(leader).stamp().spans.len())?;
        let parts = parts.into_iter().map(|(slot, stamp, to_new)| Ok((slot, Carrier::new(stamp)?, to_new)));
        let parts = memory::try_collect(parts)?;
        self.unseat(leader);
        let Carrier { stamp: whole, scooped, .. } = mem::take(&mut self.carriers[leader as usize]);
        for (slot, mut carrier, to_new) in parts {
            for span in whole.spans.iter().filter(|span| span.soil > 0 && u32::from(span.body) == slot) {
                let mut lump = span.lump();
                put_near(&mut carrier.stamp, to_new.transform_point3(span.at(span.top)), &mut lump, &mut self.palette);
                let point = to_field.transform_point3(span.at(span.surface().top));
                self.falling.extend((lump.steps > 0).then_some(Falling { point, lump, source: slot }));
            }
            carrier.active.mark_loaded(&carrier.stamp);
            self.carriers[slot as usize] = Carrier { scooped, ..carrier };
        }
        Ok(())
    }
}
