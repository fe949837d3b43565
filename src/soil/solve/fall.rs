//! Soil that rests on nothing: what falls from a body, and what is held for want of room.

use glam::DAffine3;

use super::Site;
use crate::{
    Result,
    soil::{
        base::{area::Area, frame::nearest},
        store::Parcel,
        terrain::tile::NO_DATA,
    },
};

/// A riding body that soil may fall on, with the transforms to and from the field's lattice.
pub struct Catcher {
    slot: u32,
    area: Area,
    /// The height of its highest point.
    top: f64,
    to_field: DAffine3,
    to_patch: DAffine3,
}

impl Site {
    /// Lands all falling soil, each parcel on the highest surface under it, and tells whether there was any.
    pub fn land(&mut self) -> Result<bool> {
        let Some(&(_, first_source)) = self.store.falling().first() else { return Ok(false) };
        let is_from_one = self.store.falling().iter().all(|&(_, source)| source == first_source);
        self.scratch.catchers.clear();
        self.scratch.catchers.try_reserve(self.bodies.slots() as usize)?;
        for (slot, body) in self.bodies.iter() {
            let carrier = self.store.carrier(slot);
            if !carrier.is_docked() && body.options.carries && !(is_from_one && slot == first_source) {
                let to_field = self.to_field(slot);
                let bounds = carrier.bounds().transformed(&to_field);
                let (area, top) = (bounds.area(1), bounds.max.z);
                self.scratch.catchers.push(Catcher { slot, area, top, to_field, to_patch: to_field.inverse() });
            }
        }
        while let Some((mut parcel, source)) = self.store.take_falling()? {
            let spot = self.store.spot(parcel.cell).filter(|_| self.store.grid().contains(parcel.cell));
            let place = spot.map(|spot| self.store.place_under(spot, parcel.level));
            self.catch(&mut parcel, source, place.map_or(NO_DATA, |place| self.store.surface(place).top));
            self.store.export_if_void(parcel.cell, &mut parcel.lump);
            place.map_or(Ok(()), |place| self.deposit(place, parcel.lump))?;
        }
        Ok(true)
    }

    /// Gives a parcel to the highest riding body under it, if one is above `floor`.
    #[inline]
    fn catch(&mut self, parcel: &mut Parcel, source: u32, floor: i32) {
        let (mut best, mut highest) = (None, f64::from(floor));
        let giver = self.bodies.get(source);
        for catcher in self.scratch.catchers.iter().filter(|it| it.slot != source && it.area.contains(parcel.cell)) {
            let (body, patch) = (&self.bodies[catcher.slot], self.store.carrier(catcher.slot).patch());
            // The patch may lean a little, so the column is looked up at about the height where the soil meets it.
            let level = f64::from(parcel.level).min(catcher.top);
            let point = catcher.to_patch.transform_point3(parcel.cell.as_dvec2().extend(level));
            let is_under = |&index: &usize| f64::from(patch.spans[index].bottom) <= point.z;
            let Some(index) = patch.indices(nearest(point)).rfind(is_under) else { continue };
            let span = &patch.spans[index];
            let top = catcher.to_field.transform_point3(span.at(span.surface().top)).z;
            // Bodies that never dock would pass soil to and fro for ever, so between those it has to really fall.
            let has_fallen = top < f64::from(parcel.level) - parcel.lump.steps as f64;
            if top >= highest && (has_fallen || giver.is_none_or(|it| it.options.displaces && body.options.displaces)) {
                (best, highest) = (Some((catcher.slot, index)), top);
            }
        }
        if let Some((slot, index)) = best {
            self.store.put_on_span(slot, index, &mut parcel.lump, i32::MAX);
        }
    }

    /// Returns held soil to where it was, as far as there is room, and tells whether any is or was held.
    pub fn release_held(&mut self) -> Result<bool> {
        if !self.store.has_held() {
            return Ok(false);
        }
        self.store.release_held(self.frame.cell_in_steps(), |store, Parcel { cell, level, lump }| {
            store.export_if_void(*cell, lump);
            if let Some(spot) = store.spot(*cell) {
                store.put(store.place_under(spot, *level), lump, i32::MAX);
            }
        })?;
        Ok(true)
    }
}
