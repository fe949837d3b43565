//! A belt carries the soil that lies on it, a whole cell at a time, so that a heap keeps its shape.

use glam::{BVec2, DVec3, IVec2};

use crate::{
    Result,
    soil::{
        shape::stamp::Span,
        solve::{Site, intrude::Move},
        store::RidingLoad,
    },
};

/// A belt climbs by at most this many cells in one. A span that is higher than that is a wall.
pub(super) const STEEPEST: i32 = 2;

/// Moves the soil on the body with the `belt`, or else all of it, to the next column along `way`, foremost first. It tells
/// whether any has gone. Only a belt lifts soil: what is lifted for nothing slides back, and would go round for ever.
fn shift(load: &mut RidingLoad, belt: Option<u32>, way: IVec2, cell: i32) -> Result<bool> {
    let (count, mut has_moved) = (load.stamp().spans.len(), false);
    for turn in 0..count {
        let (stamp, from) = (load.stamp(), if load.stamp().stride(way) < 0 { turn } else { count - 1 - turn });
        let span = stamp.spans[from];
        if span.soil == 0 || belt.is_some_and(|body| body != u32::from(span.body)) {
            continue;
        }
        let (next, reach, top) = (span.cell + way, span.top + STEEPEST * cell, span.surface().top);
        let columns = [span.cell, next].map(|cell| stamp.area().index(cell));
        let is_under = |it: &Span| it.bottom <= span.top || it.top <= reach.min(span.ceiling);
        let to = stamp.indices(next).rfind(|&index| is_under(&stamp.spans[index]));
        let to = to.filter(|&to| stamp.spans[to].surface().top + STEEPEST * cell >= span.top);
        // Soil piles up against a wall or a heap only as high as it is itself. So does sliding soil against a bank.
        let steps = span.soil.min(match to.map(|to| stamp.spans[to]) {
            Some(onto) => {
                let is_belt = belt == Some(onto.body.into()) && onto.top <= reach && onto.soil == 0;
                (if is_belt { span.soil } else { top - onto.surface().top }).min(onto.surface().room())
            }
            None if belt.is_some() => span.soil,
            None => load.over_terrain(next.extend(top).as_dvec3()),
        });
        match to {
            _ if steps <= 0 => continue,
            Some(to) => load.slide(from, to, steps, columns),
            None => load.spill(from, next.extend(span.top + span.soil / 2).as_dvec3(), steps, columns)?,
        }
        has_moved = true;
    }
    Ok(has_moved)
}

impl Site {
    /// Has a body's belt run for `dt` seconds.
    pub(super) fn convey(&mut self, slot: u32, dt: f64) -> Result<()> {
        let (belt, leader) = (self.sways[slot as usize].belt, self.bodies.leader(slot));
        if belt == DVec3::ZERO || !self.store.carrier(leader).is_loaded() {
            return Ok(());
        }
        self.shift_load(slot, Some(slot), belt * -dt).map(drop)
    }

    /// Moves the soil on a body over it by `travel`, in local axes, as that adds up to whole cells. It gives the axes of the
    /// stamp along which the last such move took no soil.
    pub(super) fn shift_load(&mut self, slot: u32, belt: Option<u32>, travel: DVec3) -> Result<BVec2> {
        let leader = self.bodies.leader(slot);
        let (to_field, carrier) = (self.to_field(leader), self.store.carrier(leader));
        let (anchor, longest) = (carrier.anchor(), carrier.stamp().size.as_dvec2());
        let conveyed = &mut self.sways[slot as usize].conveyed;
        let run = to_field.matrix3.inverse() * (travel / self.frame.unit);
        *conveyed = (*conveyed + run.truncate()).clamp(-longest, longest);
        let cells = conveyed.as_ivec2();
        *conveyed -= cells.as_dvec2();
        if cells == IVec2::ZERO {
            return Ok(BVec2::FALSE);
        }
        self.store.undock(leader);
        let shifted = self.store.relax_load(leader, to_field, &mut self.scratch.due).and_then(|mut load| {
            let mut blocked = BVec2::FALSE;
            for axis in (0..2).flat_map(|axis| (0..cells[axis].abs()).map(move |_| axis)) {
                let way = IVec2::AXES[axis] * cells.signum();
                blocked.set(axis, !shift(&mut load, belt, way, self.frame.cell_in_steps())?);
            }
            Ok(blocked)
        });
        self.store.wake_load(leader);
        anchor.map_or(Ok(()), |anchor| self.enter_one(Move::standing(leader, anchor))).and(shifted)
    }
}
