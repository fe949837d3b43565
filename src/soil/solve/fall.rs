//! Soil that rests on nothing: what falls from a body, what the host lets go, and what is held for want of room.

use super::{
    Site,
    heap::is_in_the_open,
    surfaces::{Gap, Support},
};
use crate::{
    Result,
    soil::{
        base::{NONE, frame::nearest},
        store::Parcel,
        terrain::tile::NO_DATA,
    },
};

impl Site {
    /// Lists the bodies that falling soil may meet, and tells whether any is falling. None lands on the body that it left.
    fn prepare_landing(&mut self) -> Result<bool> {
        let Some(&(_, first_source)) = self.store.falling().first() else { return Ok(false) };
        let is_from_one = self.store.falling().iter().all(|&(_, source)| source == first_source);
        self.list_riders(if is_from_one { first_source } else { NONE }).map(|()| true)
    }

    /// Lands the soil that falls in a step, each parcel on the highest surface under it, and tells whether there was any.
    /// The parcels are small, and any body that one comes too near is docked next.
    pub fn land(&mut self) -> Result<bool> {
        if !self.prepare_landing()? {
            return Ok(false);
        }
        while let Some((mut parcel, source)) = self.store.take_falling()? {
            let spot = self.store.spot(parcel.cell).filter(|_| self.store.grid().contains(parcel.cell));
            let place = spot.map(|spot| self.store.place_under(spot, parcel.level));
            if let Some((rider, span)) =
                self.catcher(&parcel, source, place.map_or(NO_DATA, |it| self.store.surface(it).top))
            {
                self.store.put_on_span(self.scratch.surfaces.riders()[rider].slot, span, &mut parcel.lump, i32::MAX);
                if parcel.lump.steps > 0 {
                    self.lay_or_hold(parcel)?;
                }
            } else {
                self.store.export_if_void(parcel.cell, &mut parcel.lump);
                place.map_or(Ok(()), |place| self.deposit(place, parcel.lump))?;
            }
        }
        Ok(true)
    }

    /// The highest rider under a parcel that can catch it, and its span there, if that is above `floor`.
    #[inline]
    fn catcher(&self, parcel: &Parcel, source: u32, floor: i32) -> Option<(usize, usize)> {
        let (mut best, mut highest, giver) = (None, f64::from(floor), self.bodies.get(source));
        let riders = self.scratch.surfaces.riders().iter().enumerate();
        for (index, rider) in riders.filter(|(_, it)| it.carries && it.slot != source && it.area.contains(parcel.cell))
        {
            let (body, patch) = (&self.bodies[rider.slot], self.store.carrier(rider.slot).patch());
            // The patch may lean a little, so the column is looked up at about the height where the soil meets it.
            let level = f64::from(parcel.level).min(rider.top);
            let point = rider.to_patch.transform_point3(parcel.cell.as_dvec2().extend(level));
            let is_under = |&index: &usize| f64::from(patch.spans[index].bottom) <= point.z;
            let Some(span) = patch.indices(nearest(point)).rfind(is_under) else { continue };
            let top = rider.to_field.transform_point3(patch.spans[span].at(patch.spans[span].surface().top)).z;
            // Bodies that never dock would pass soil to and fro for ever, so between those it has to really fall.
            let has_fallen = top < f64::from(parcel.level) - parcel.lump.steps as f64;
            if top >= highest && (has_fallen || giver.is_none_or(|it| it.options.displaces && body.options.displaces)) {
                (best, highest) = (Some((index, span)), top);
            }
        }
        best
    }

    /// Lands soil that the host has let go between steps, which may be any amount.
    pub fn land_in_bulk(&mut self) -> Result<()> {
        if self.prepare_landing()? {
            while let Some((parcel, _)) = self.store.take_falling()? {
                self.lay_or_hold(parcel)?;
            }
        }
        Ok(())
    }

    /// Lays a parcel on the first surface under it. What has nowhere to go is held, for which room has been reserved.
    fn lay_or_hold(&mut self, mut parcel: Parcel) -> Result<()> {
        let result = self.lay(&mut parcel);
        self.store.hold(parcel);
        result
    }

    fn lay(&mut self, Parcel { cell, level, lump }: &mut Parcel) -> Result<()> {
        let (store, surfaces) = (&mut self.store, &mut self.scratch.surfaces);
        let column = surfaces.column(store, cell.as_dvec2(), None)?;
        // Soil that is let go inside a layer is under it, and inside a riding body is on it.
        let is_under =
            |gap: &&Gap| if matches!(gap.support, Support::Span(..)) { gap.bottom } else { gap.base } <= *level;
        let gap = *column.iter().rfind(is_under).unwrap_or(&column[0]);
        if matches!(gap.support, Support::Void(_)) {
            store.export_if_void(*cell, lump);
        } else if is_in_the_open(store, surfaces, &gap, *lump) {
            surfaces.put(store, &gap, lump, i32::MAX)?;
        } else {
            self.scratch.heaper.lay(store, surfaces, gap, lump)?;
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
        self.store.release_held(self.frame.cell_in_steps(), |store, Parcel { cell, level, lump }| {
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
