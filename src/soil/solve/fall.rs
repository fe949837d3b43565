//! Soil that rests on nothing: what falls from a body, what the host lets go, and what is held for want of room.

use glam::{DVec2, DVec3};

use super::{
    Site,
    heap::is_in_the_open,
    surfaces::{Gap, Support},
};
use crate::{
    Result,
    soil::{
        base::{NONE, frame::nearest},
        store::{Clod, Falling},
        terrain::tile::NO_DATA,
    },
};

/// A parcel that has flown lands as a heap if it would stand this many times as tall as a stable step in one column:
/// near a solid, which it might spill over, and anywhere.
const BULKY: [i64; 2] = [4, 32];

/// The point that soil comes down from. What a body spills goes by whole cells, and what has flown has hit a very spot.
fn aim(falling: &Falling) -> DVec3 {
    let Clod { cell, level, .. } = falling.clod();
    if falling.source == NONE { falling.point } else { cell.extend(level).as_dvec3() }
}

impl Site {
    /// Lists the bodies that falling soil may meet, and tells whether any is falling. None lands on the body that it left.
    fn prepare_landing(&mut self) -> Result<bool> {
        let Some(&Falling { source: first_source, .. }) = self.store.falling().first() else { return Ok(false) };
        let is_from_one = self.store.falling().iter().all(|it| it.source == first_source);
        // No heap gets higher than all of it would stand on the highest place that it falls from.
        let (top, steps) = self
            .store
            .falling()
            .iter()
            .fold((f64::MIN, 0.0), |(top, steps), it| (top.max(it.point.z), steps + it.lump.steps as f64));
        let level =
            if self.store.is_airborne() { top + steps + f64::from(self.frame.cell_in_steps()) } else { f64::MAX };
        self.list_riders_under(if is_from_one { first_source } else { NONE }, level).map(|()| true)
    }

    /// Lands the soil that falls in a step, each parcel on the highest surface under it, and tells whether there was any.
    /// The parcels are small, and any body that one comes too near is docked next.
    pub fn land(&mut self) -> Result<bool> {
        self.launch_spills(true)?;
        if !self.prepare_landing()? {
            return Ok(false);
        }
        while let Some(falling @ Falling { source, .. }) = self.store.take_falling()? {
            let (mut clod, point) = (falling.clod(), aim(&falling));
            if source == NONE && self.is_bulky(&clod, BULKY[0]) {
                self.lay_or_hold(clod, point.truncate())?;
                continue;
            }
            let spot = self.store.spot(clod.cell).filter(|_| self.store.grid().contains(clod.cell));
            let place = spot.map(|spot| self.store.place_under(spot, clod.level));
            if let Some((rider, span)) =
                self.catcher(&clod, point, source, place.map_or(NO_DATA, |it| self.store.surface(it).top))
            {
                self.store.put_on_span(self.scratch.surfaces.riders()[rider].slot, span, &mut clod.lump, i32::MAX);
                if clod.lump.steps > 0 {
                    self.lay_or_hold(clod, point.truncate())?;
                }
            } else {
                self.store.export_if_void(clod.cell, &mut clod.lump);
                place.map_or(Ok(()), |place| self.deposit(place, clod.lump))?;
            }
        }
        Ok(true)
    }

    fn is_bulky(&self, Clod { lump, .. }: &Clod, stable_steps: i64) -> bool {
        lump.steps > stable_steps * i64::from(self.store.palette().limits(lump.blend)[0])
    }

    /// The highest rider under a parcel at `point` that can catch it, and its span there, if that is above `floor`.
    #[inline]
    fn catcher(&self, clod: &Clod, point: DVec3, source: u32, floor: i32) -> Option<(usize, usize)> {
        let (mut best, mut highest, giver) = (None, f64::from(floor), self.bodies.get(source));
        let riders = self.scratch.surfaces.riders().iter().enumerate();
        for (index, rider) in riders.filter(|(_, it)| it.carries && it.slot != source && it.area.contains(clod.cell)) {
            let (body, stamp) = (&self.bodies[rider.slot], self.store.carrier(rider.slot).stamp());
            // The stamp may lean a little, so the column is looked up at about the height where the soil meets it.
            let point = rider.to_stamp.transform_point3(point.with_z(point.z.min(rider.top)));
            let is_under = |&index: &usize| f64::from(stamp.spans[index].bottom) <= point.z;
            let Some(span) = stamp.indices(nearest(point)).rfind(is_under) else { continue };
            let top = rider.to_field.transform_point3(stamp.spans[span].at(stamp.spans[span].surface().top)).z;
            // Bodies that never dock would pass soil to and fro for ever, so between those it has to really fall.
            let has_fallen = top < f64::from(clod.level) - clod.lump.steps as f64;
            if top >= highest && (has_fallen || giver.is_none_or(|it| it.options.displaces && body.options.displaces)) {
                (best, highest) = (Some((index, span)), top);
            }
        }
        best
    }

    /// Lands soil that the host has let go between steps, which may be any amount.
    pub fn land_in_bulk(&mut self) -> Result<()> {
        self.launch_spills(false)?;
        if self.prepare_landing()? {
            while let Some(falling) = self.store.take_falling()? {
                self.lay_or_hold(falling.clod(), aim(&falling).truncate())?;
            }
        }
        self.store.find_cover();
        self.gather_parcels()
    }

    /// Lays a parcel on the first surface under `point`. What has nowhere to go is held, for which room has been reserved.
    fn lay_or_hold(&mut self, mut clod: Clod, point: DVec2) -> Result<()> {
        let result = self.lay(&mut clod, point);
        self.store.hold(clod);
        // A heap may have run over the edge of a body.
        result.and_then(|()| self.launch_spills(true))
    }

    fn lay(&mut self, clod: &mut Clod, point: DVec2) -> Result<()> {
        // Other parcels would run into a spike in mid-air.
        let may_spike = !(self.store.is_airborne() && self.is_bulky(clod, BULKY[1]));
        let (store, surfaces, Clod { cell, level, lump }) = (&mut self.store, &mut self.scratch.surfaces, clod);
        let column = surfaces.column(store, point, None)?;
        // Soil that is let go inside a layer is under it, and inside a riding body is on it.
        let is_under =
            |gap: &&Gap| if matches!(gap.support, Support::Span(..)) { gap.bottom } else { gap.base } <= *level;
        let gap = *column.iter().rfind(is_under).unwrap_or(&column[0]);
        if matches!(gap.support, Support::Void(_)) {
            store.export_if_void(*cell, lump);
        } else if may_spike && is_in_the_open(store, surfaces, &gap, *lump) {
            surfaces.put(store, &gap, lump, i32::MAX)?;
        } else {
            self.scratch.heaper.lay(store, surfaces, gap, gap.ceiling, lump)?;
        }
        *level = gap.base.max(gap.top.min(*level));
        // Only soil over the grid can be held, and this would be exported as soon as it fell.
        if !store.grid().contains(*cell) {
            store.export_if_void(*cell, lump);
        }
        Ok(())
    }

    /// Returns held soil to where it was, as far as there is room, and tells whether any is or was held.
    pub fn release_held(&mut self) -> Result<bool> {
        if !self.store.has_held() {
            return Ok(false);
        }
        self.list_riders(NONE)?;
        let surfaces = &mut self.scratch.surfaces;
        self.store.release_held(self.frame.cell_in_steps(), |store, Clod { cell, level, lump }| {
            if store.lent(*cell).is_some() {
                return Ok(());
            }
            let column = surfaces.column(store, cell.as_dvec2(), None)?;
            let gap = *column.iter().rfind(|gap| gap.base <= *level).unwrap_or(&column[0]);
            if matches!(gap.support, Support::Void(_)) {
                store.export_if_void(*cell, lump);
            }
            surfaces.put(store, &gap, lump, i32::MAX)
        })?;
        Ok(true)
    }
}
