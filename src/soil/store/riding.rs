//! Avalanches on the stamp of a body that touches nothing. What leaves the body falls.

use glam::{DAffine3, DVec3};

use super::{
    Falling, Store,
    palette::{Lump, Palette},
};
use crate::{
    Result, memory,
    soil::{base::frame::nearest, shape::stamp::Stamp, terrain::Terrain},
};

/// A bit for each column of a stamp whose soil has changed since the last iteration began.
#[derive(Default)]
pub(super) struct ActiveColumns {
    pub bits: Vec<u64>,
    pub is_any: bool,
}

impl ActiveColumns {
    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self { bits: memory::copy(&self.bits)?, ..*self })
    }

    /// Makes room for the columns of `stamp`.
    pub fn reserve(&mut self, stamp: &Stamp) -> Result<()> {
        Ok(self.bits.try_reserve(stamp.area().count().div_ceil(64))?)
    }

    /// Marks every loaded column, and no other.
    pub fn mark_loaded(&mut self, stamp: &Stamp) {
        self.bits.clear();
        self.bits.resize(stamp.area().count().div_ceil(64), 0);
        self.is_any = false;
        stamp.spans.iter().filter(|span| span.soil > 0).for_each(|span| self.mark(stamp.area().index(span.cell)));
    }

    #[inline(always)]
    pub fn mark(&mut self, column: usize) {
        self.bits[column / 64] |= 1 << (column % 64);
        self.is_any = true;
    }

    /// The 64 bits that start at any column, on the stamp or not.
    #[inline(always)]
    fn word_at(&self, column: isize) -> u64 {
        let word = |index: isize| u128::from(self.bits.get(index as usize).copied().unwrap_or(0));
        ((word(column >> 6) | word((column >> 6) + 1) << 64) >> (column & 63)) as u64
    }
}

/// One riding load, lent out for an iteration.
pub struct RidingLoad<'a> {
    slot: u32,
    stamp: &'a mut Stamp,
    active: &'a mut ActiveColumns,
    terrain: &'a Terrain,
    palette: &'a mut Palette,
    falling: &'a mut Vec<Falling>,
    to_field: DAffine3,
}

impl Store {
    /// Starts an iteration on a riding load. `due` gets a bit for each column that is active or next to one that is.
    pub fn relax_load(&mut self, slot: u32, to_field: DAffine3, due: &mut Vec<u64>) -> Result<RidingLoad<'_>> {
        self.unseat(slot);
        let (directions, carrier) = (self.terrain.directions(), &mut self.carriers[slot as usize]);
        let (stamp, active) = (&mut carrier.stamp, &mut carrier.active);
        debug_assert!(carrier.anchor.is_none(), "a docked load is not on its stamp");
        due.clear();
        due.try_reserve(active.bits.len())?;
        due.extend(active.bits.iter().zip((0..).step_by(64)).map(|(&own, first)| {
            directions.iter().fold(own, |bits, way| bits | active.word_at(first + stamp.stride(way.offset)))
        }));
        active.bits.fill(0);
        active.is_any = false;
        carrier.summary.take();
        let Self { terrain, palette, falling, .. } = self;
        Ok(RidingLoad { slot, stamp, active, terrain, palette, falling, to_field })
    }

    /// Has the next iteration check the whole of a load, if it rides.
    pub fn wake_load(&mut self, slot: u32) {
        let carrier = &mut self.carriers[slot as usize];
        if carrier.anchor.is_none() {
            carrier.active.mark_loaded(&carrier.stamp);
        }
    }
}

impl RidingLoad<'_> {
    #[inline(always)]
    pub fn stamp(&self) -> &Stamp {
        self.stamp
    }

    #[inline(always)]
    pub fn palette(&self) -> &Palette {
        self.palette
    }

    /// Avalanches the steps that the rule has found from one span to another, which are in `columns`.
    #[inline(always)]
    pub fn slide(&mut self, from: usize, to: usize, steps: i32, columns: [usize; 2]) {
        let (lump, span) = (self.take(from, steps, columns), &mut self.stamp.spans[to]);
        self.palette.lay_on((&mut span.soil, &mut span.blend), lump);
    }

    /// The steps by which a point of the stamp is over the terrain.
    pub fn over_terrain(&self, point: DVec3) -> i32 {
        let point = self.to_field.transform_point3(point);
        (point.z - f64::from(self.terrain.height(nearest(point)))) as i32
    }

    /// Like `slide`, for steps that leave the body at a point of the stamp.
    #[inline]
    pub fn spill(&mut self, from: usize, point: DVec3, steps: i32, columns: [usize; 2]) -> Result<()> {
        self.falling.try_reserve(1)?;
        let lump = self.take(from, steps, columns);
        let point = self.to_field.transform_point3(point);
        self.falling.extend((steps > 0).then_some(Falling { point, lump, source: self.slot }));
        Ok(())
    }

    #[inline(always)]
    fn take(&mut self, from: usize, steps: i32, columns: [usize; 2]) -> Lump {
        columns.into_iter().for_each(|column| self.active.mark(column));
        let span = &mut self.stamp.spans[from];
        self.palette.take_from((&mut span.soil, &mut span.blend), steps.into())
    }

    /// After a failure, has the next iteration check the whole load.
    pub fn keep_active(&mut self) {
        self.active.mark_loaded(self.stamp);
    }
}
