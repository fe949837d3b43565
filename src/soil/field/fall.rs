//! Soil that rests on nothing: what falls from a body, and what is held for want of room.

use glam::DAffine3;

use super::{Field, bodies_mut};
use crate::{
    Result,
    soil::{
        area::Area,
        frame::nearest,
        ground::{Parcel, tile::NO_DATA},
    },
};

/// A riding body that soil may fall on, with the transforms to and from the field's lattice.
pub(super) struct Catcher {
    slot: u32,
    area: Area,
    /// The height of its highest point.
    top: f64,
    to_field: DAffine3,
    to_patch: DAffine3,
}

impl Field {
    /// Lands all falling soil, each parcel on the highest surface under it.
    pub(super) fn land(&mut self) -> Result<()> {
        let Some(&(_, first_source)) = self.workshop.falling.first() else { return Ok(()) };
        let is_from_one = self.workshop.falling.iter().all(|&(_, source)| source == first_source);
        self.catchers.clear();
        self.catchers.try_reserve(self.slots.len())?;
        for (slot, body) in bodies_mut(&mut self.slots) {
            if body.berth.is_none() && body.options.carries && !(is_from_one && slot == first_source) {
                let to_field = body.patch_to_field(&self.frame);
                let bounds = body.bounds().transformed(&to_field);
                let (area, top) = (bounds.area(1), bounds.max.z);
                self.catchers.push(Catcher { slot, area, top, to_field, to_patch: to_field.inverse() });
            }
        }
        while let Some(&(mut parcel, source)) = self.workshop.falling.last() {
            self.ground.held.try_reserve(1)?;
            let spot = self.ground.grid.contains(parcel.cell).then(|| self.ground.make(parcel.cell)).transpose()?;
            spot.map_or(Ok(()), |spot| self.ground.open(spot.tile))?;
            self.workshop.falling.pop();
            let place = spot.map(|spot| self.ground.place_under(spot, parcel.level));
            self.catch(&mut parcel, source, place.map_or(NO_DATA, |place| self.ground.surface(place).top));
            if let (false, Some(place)) = (self.ground.export_if_void(parcel.cell, parcel.lump), place) {
                self.site().0.deposit(place, parcel.lump)?;
            }
        }
        Ok(())
    }

    /// Gives a parcel to the highest riding body under it, if one is above `floor`.
    #[inline]
    fn catch(&mut self, parcel: &mut Parcel, source: u32, floor: i32) {
        let (mut best, mut highest) = (None, f64::from(floor));
        let giver = self.slots.get(source as usize).and_then(|slot| slot.body.as_ref());
        for catcher in self.catchers.iter().filter(|it| it.slot != source && it.area.contains(parcel.cell)) {
            let Some(body) = &self.slots[catcher.slot as usize].body else { continue };
            // The patch may lean a little, so the column is looked up at about the height where the soil meets it.
            let level = f64::from(parcel.level).min(catcher.top);
            let point = catcher.to_patch.transform_point3(parcel.cell.as_dvec2().extend(level));
            let is_under = |&index: &usize| f64::from(body.patch.spans[index].bottom) <= point.z;
            let Some(index) = body.patch.indices(nearest(point)).rfind(is_under) else { continue };
            let span = &body.patch.spans[index];
            let top = catcher.to_field.transform_point3(span.at(span.surface().top)).z;
            // Bodies that never dock would pass soil to and fro for ever, so between those it has to really fall.
            let has_fallen = top < f64::from(parcel.level) - parcel.lump.steps as f64;
            if top >= highest && (has_fallen || giver.is_none_or(|it| it.options.displaces && body.options.displaces)) {
                (best, highest) = (Some((catcher.slot, index)), top);
            }
        }
        let Some((slot, index)) = best else { return };
        if let Some(body) = &mut self.slots[slot as usize].body {
            body.patch.spans[index].catch(&mut parcel.lump, &mut self.ground.palette);
            body.unrest.mark(body.patch.area().index(body.patch.spans[index].cell));
            body.load.is_stale = true;
        }
    }

    /// Returns held soil to where it was, as far as there is room, and tells whether any is or was held.
    pub(super) fn release_held(&mut self) -> Result<bool> {
        let ground = &mut self.ground;
        if ground.held.is_empty() {
            return Ok(false);
        }
        for index in 0..ground.held.len() {
            let Parcel { cell, level, mut lump } = ground.held[index];
            let spot = ground.make(cell)?;
            ground.open(spot.tile)?;
            if ground.export_if_void(cell, lump) {
                lump.steps = 0;
            }
            ground.put(ground.place_under(spot, level), &mut lump, i32::MAX);
            ground.held[index].lump = lump;
        }
        ground.held.retain(|parcel| parcel.lump.steps > 0);
        // Parcels that are as good as in one place become one, which bounds their number.
        let band = self.frame.cell_in_steps();
        let place =
            |parcel: &Parcel| (parcel.cell.y, parcel.cell.x, parcel.lump.material, parcel.level.div_euclid(band));
        ground.held.sort_unstable_by_key(|parcel| (place(parcel), parcel.level));
        ground.held.dedup_by(|later, kept| {
            let is_same = place(later) == place(kept);
            kept.lump.steps += if is_same { later.lump.steps } else { 0 };
            is_same
        });
        Ok(true)
    }
}
