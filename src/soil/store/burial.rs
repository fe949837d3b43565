//! Tells a body that is buried from a tool at work. The load of a tool is what it has dug up, and is never cover.
//!
//! A body that appears under the ground takes the soil over it as it lies, so bank stays bank.
//!
//! The body is then *seated*. Once it moves off its seat, that bank counts as loose soil with its swell packed into it.

use glam::IVec3;

use super::{CarrierView, Store, mixtures::COMMON, palette::Lump};
use crate::soil::{
    base::{NONE, blend::Blend, parts::Part, rule::LOWEST},
    terrain::{Place, runs::MOST_RUNS},
};

/// The soil that such a body stands in is packed into so many times its own height of the ground under it.
const SPREAD: i32 = 4;

/// A body is under ground, however it got there, when at most this share of its columns are bare, and some soil lies higher.
const BARE: f64 = 0.05;

fn is_under_ground(view: CarrierView) -> bool {
    let stamp = view.stamp();
    let tops = || stamp.starts.windows(2).filter(|it| it[0] < it[1]).map(|it| it[1] as usize - 1);
    let has_bare = |share: f64, of: usize| {
        tops().filter(|&top| view.span(top).soil == 0).nth((share * of as f64) as usize).is_some()
    };
    // The first test ends early for a tool, and needs no count of the columns.
    !has_bare(BARE, stamp.spans.len())
        && !has_bare(BARE, tops().count())
        && view.summary().bounds.is_some_and(|it| it.max.z > stamp.height.into())
}

impl Store {
    /// Brings the cover up to date.
    #[inline]
    pub fn find_cover(&mut self) {
        let mut is_any_buried = false;
        for slot in 0..self.carriers.len() {
            let (view, scooped) = (self.carrier(slot as u32), self.carriers[slot].scooped);
            if !view.is_docked() && scooped == 0 {
                continue;
            }
            let (steps, area) = (view.steps(), view.footprint());
            let is_buried = view.is_docked() && steps > 0 && (scooped < steps / 2 || is_under_ground(view));
            let carrier = &mut self.carriers[slot];
            is_any_buried |= is_buried;
            if carrier.anchor.is_none() {
                carrier.scooped = scooped.min(steps);
            }
            if carrier.anchor.is_some() && std::mem::replace(&mut carrier.is_buried, is_buried) != is_buried {
                carrier
                    .layers
                    .iter()
                    .for_each(|&id| self.terrain.layer_mut(id).into_iter().for_each(|it| it.is_buried = is_buried));
                self.terrain.outdate_cover(area);
            }
        }
        self.terrain.find_cover(self.cell, is_any_buried);
    }

    /// Notes that the body of a layer has dug up so many steps.
    #[inline]
    pub fn note_scooped(&mut self, layer: u32, steps: i64) {
        let owner = self.layer(layer).map_or(usize::MAX, |it| it.owner as usize);
        self.carriers.get_mut(owner).into_iter().for_each(|it| it.scooped = it.scooped.saturating_add(steps));
    }

    /// Moves the soil of a place that is over a bare layer's top onto that layer, and tells whether it has.
    pub fn bury(&mut self, from: Place, onto: u32) -> bool {
        let Some(&layer) = self.layer(onto).filter(|it| it.soil == 0 && it.owner != NONE) else { return false };
        let (planes, index) = (self.planes(from.spot), from.spot.index());
        let level = layer.top.max(self.layer(from.layer).map_or(planes.bedrock(index), |under| under.top));
        let steps = self.surface(from).top - level;
        if steps <= 0 || self.layer(from.layer).is_some_and(|it| self.palette.bank_steps(it.lump()) == 0) {
            return false;
        }
        let id = self.palette.mixtures.make();
        if id == COMMON {
            return false;
        }
        // From the top down.
        let (mut parts, mut count) = ([(Part::default(), false); MOST_RUNS + 1], 0);
        if let Some(under) = self.terrain.layer_mut(from.layer) {
            let (old, mut left) = (under.blend.material().expect_err("bank is in a mixture"), i64::from(steps));
            while left > 0 {
                parts[count] = self.palette.mixtures.take_top(old, left);
                (left, count) = (left - parts[count].0.steps, count + 1);
            }
            under.soil -= steps;
            if under.soil > 0 {
                self.palette.refresh(old);
            }
            self.carriers[under.owner as usize].summary.take();
        } else {
            let planes = self.terrain.planes_mut(from.spot.tile);
            let floor = planes.floor(index).max(level);
            for run in planes.runs(index) {
                for (steps, is_bank) in [(run.within(floor, i32::MAX), false), (run.within(level, floor), true)] {
                    if steps > 0 {
                        parts[count] = (Part { steps: steps.into(), material: run.material }, is_bank);
                        count += 1;
                    }
                }
            }
            planes.heights[index] = level;
            planes.floor.iter_mut().for_each(|floors| floors[index] = floors[index].min(level));
            planes.shed_runs(index);
        }
        parts[..count].iter().rev().for_each(|&(part, is_bank)| self.palette.mixtures.add(id, part, is_bank));
        let blend = match parts[..count] {
            [(part, false)] => Blend::pure(self.palette.mixtures.take_top(id, part.steps).0.material),
            _ => self.palette.refresh(id).blend,
        };
        self.terrain.layer_mut(onto).into_iter().for_each(|layer| (layer.soil, layer.blend) = (steps, blend));
        let carrier = &mut self.carriers[layer.owner as usize];
        carrier.summary.take();
        carrier.seat = carrier.seat.or(carrier.anchor.filter(|_| parts[count - 1].1));
        true
    }

    /// Packs a `lump` that stood from `low` to `high` in a buried body's way into the ground under that.
    pub fn pack_away(&mut self, place: Place, [low, high]: [i32; 2], lump: &mut Lump) {
        let (spot, height) = (place.spot, self.height_at(place.spot));
        self.pack_under(spot, height.saturating_sub((high - low).saturating_mul(SPREAD)).max(LOWEST), lump, i64::MAX);
        self.terrain.planes_mut(spot.tile).pressed_to.iter_mut().for_each(|plane| plane[spot.index()] = height);
    }

    /// Whether an `anchor` is over a cell from a body's seat.
    pub(super) fn is_off_seat(&self, slot: u32, anchor: IVec3) -> bool {
        self.carriers[slot as usize]
            .seat
            .is_some_and(|seat| (anchor - seat).abs().cmpgt(IVec3::new(1, 1, self.cell)).any())
    }

    /// Ends the bank of a load that is on its stamp.
    #[inline]
    pub(super) fn unseat(&mut self, slot: u32) {
        let carrier = &mut self.carriers[slot as usize];
        if carrier.seat.take().is_none() {
            return;
        }
        for span in carrier.stamp.spans.iter().filter(|span| span.soil > 0) {
            let Err(id) = span.blend.material() else { continue };
            let packed = &mut self.packed_loads[usize::from(span.body)].lump;
            for at in 0..self.palette.mixtures.get(id).bank_count {
                let Some((Part { steps, material }, _)) = self.palette.mixtures.parts(id).nth(at) else { break };
                let entry = self.palette.get(material);
                let swell: Lump = self.palette.loosen(steps * (entry.bank_density - entry.loose_density), material);
                *packed = self.palette.merge(*packed, swell);
            }
            if self.palette.mixtures.loosen(id) {
                self.palette.refresh(id);
            }
        }
        carrier.summary.take();
    }
}
