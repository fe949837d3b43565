//! A wheel or a track that spins takes soil from under itself, and leaves it behind.

use glam::{DVec2, DVec3, IVec2};

use super::{
    sway::FASTEST,
    throw::{ELEVATION, scatter, thrown_share},
};
use crate::{
    Result,
    soil::{
        base::{area::Area, frame::nearest},
        solve::{
            Site,
            spread::{heading, heap_up},
        },
        store::{Clod, Store},
        terrain::{Place, Spot},
    },
};

/// The metres of ground that a body whose forces are not known digs for each metre of slip.
const UNWEIGHED_DIGGING: f64 = 0.02;
/// The share of the rim's speed that thrown soil has: the least, and the most.
const FLUNG: [f64; 2] = [0.3, 0.7];

/// The first cell from `start` along `way` that has `room` over its terrain, within so many `cells`.
fn way_out(store: &Store, start: DVec2, way: DVec2, cells: i32, room: i32) -> Option<Spot> {
    let line = (0..cells).map(|cells| nearest((start + way * f64::from(cells)).extend(0.0)));
    let mut spots = line.map_while(|cell| store.beside(store.spot(cell)?, IVec2::ZERO));
    spots.find(|&spot| store.surface(Place::terrain(spot)).room() >= room)
}

impl Site {
    /// Has a body's rim or belt drag the ground along for `dt` seconds.
    pub(super) fn shear(&mut self, slot: u32, dt: f64) -> Result<()> {
        let (leader, unit) = (self.bodies.leader(slot), self.frame.unit);
        let Some(anchor) = self.store.carrier(leader).anchor() else { return Ok(()) };
        let rolling = self.rolling(slot, self.sways[slot as usize].velocity, self.sways[slot as usize].belt)?;
        let sway = &mut self.sways[slot as usize];
        let digging = self
            .forces
            .get(slot)
            .filter(|it| it.options.bearing)
            .map_or(UNWEIGHED_DIGGING, |it| it.parts.bearing.digging.by_slip);
        sway.sheared += rolling.slip() * (digging * dt);
        let (way, due) = (sway.sheared.normalize_or_zero(), sway.sheared.length() / unit.z);
        if due < 1.0 {
            return Ok(());
        }
        sway.sheared = way * ((due - libm::floor(due)) * unit.z);
        let (depth, cell) = ((due as i32).min(self.frame.cell_in_steps()), self.frame.cell_in_steps());

        let (store, spots) = (&mut self.store, &mut self.scratch.spots);
        let stamp = store.carrier(leader).stamp();
        spots.clear();
        spots.try_reserve(stamp.spans.len())?;
        spots.extend(stamp.spans.iter().filter(|span| u32::from(span.body) == slot).filter_map(|span| {
            let spot = store.spot(span.cell + anchor.truncate())?;
            (0..=depth).contains(&(span.bottom + anchor.z - store.height_at(spot))).then_some(spot)
        }));
        let (longest, along) = (stamp.size.element_sum(), |spot: &Spot| spot.cell.as_dvec2().dot(way));
        let (front, rear) = spots.iter().map(along).fold((f64::MAX, f64::MIN), |(a, b), it| (a.min(it), b.max(it)));
        let thrown =
            if store.is_airborne() { thrown_share(rolling.slip().length(), self.options.gravity) } else { 0.0 };
        store.reserve_fliers(if thrown > 0.0 { spots.len() } else { 0 })?;
        for &spot in &*spots {
            // One that rolls on lays the soil as a layer, where a line of it would be a ridge across the rut.
            let beyond = 1.0 + (along(&spot) - front) * rolling.rolled();
            let start = spot.cell.as_dvec2() + way * (rear + beyond - along(&spot));
            let Some(exit) = way_out(store, start, way, longest, 2 * cell) else { continue };
            store.open(exit.tile)?;
            store.open(spot.tile)?;
            store.reserve_held(1)?;
            let top = store.height_at(spot);
            let mut lump = store.cut(Place::terrain(spot), top - depth);
            store.unpack(spot, top, &mut lump);
            store.note_heights(Area::cell(spot.cell));
            let share = scatter(store);
            let velocity = (rolling.rim.extend(0.0) + DVec3::Z * (rolling.rim.length() * ELEVATION))
                * (FLUNG[0] + share * (FLUNG[1] - FLUNG[0]));
            let point = exit.cell.extend(store.height_at(exit) + cell).as_dvec3() * unit;
            // Lumps of a step or two are thrown whole or not at all, by the column.
            let dither = f64::from((spot.cell.x + 3 * spot.cell.y) & 7) / 8.0;
            let steps = (lump.steps as f64 * thrown + dither) as i64;
            store.throw(&mut lump, steps, point, (velocity + rolling.travel.extend(0.0)).clamp_length_max(FASTEST));
            heap_up(store, Place::terrain(exit), heading(way), slot, &mut lump);
            store.hold(Clod { cell: exit.cell, level: store.height_at(exit), lump });
        }
        Ok(())
    }
}
