//! A belt carries the soil that lies on it, a whole cell at a time, so that a heap keeps its shape.

use glam::{DVec3, IVec2};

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

/// Moves the soil on the spans of `body` to the next column along `way`, foremost first.
fn shift(load: &mut RidingLoad, body: u32, way: IVec2, cell: i32) -> Result<()> {
    let count = load.stamp().spans.len();
    for turn in 0..count {
        let (stamp, from) = (load.stamp(), if load.stamp().stride(way) < 0 { turn } else { count - 1 - turn });
        let span = stamp.spans[from];
        if span.soil == 0 || u32::from(span.body) != body {
            continue;
        }
        let (next, reach) = (span.cell + way, span.top + STEEPEST * cell);
        let columns = [span.cell, next].map(|cell| stamp.area().index(cell));
        let is_under = |it: &Span| it.bottom <= span.top || it.top <= reach.min(span.ceiling);
        match stamp.indices(next).rfind(|&index| is_under(&stamp.spans[index])).map(|to| (to, stamp.spans[to])) {
            Some((to, onto)) if onto.top + STEEPEST * cell >= span.top => {
                // Soil piles up against a wall, or against a heap that is not on the belt, only as high as it is itself.
                let is_belt = onto.body == span.body && onto.top <= reach && onto.soil == 0;
                let rise = if is_belt { span.soil } else { span.surface().top - onto.surface().top };
                let steps = span.soil.min(rise).min(onto.surface().room());
                if steps > 0 {
                    load.slide(from, to, steps, columns);
                }
            }
            _ => load.spill(from, next.extend(span.top + span.soil / 2).as_dvec3(), span.soil, columns)?,
        }
    }
    Ok(())
}

impl Site {
    /// Has a body's belt run for `dt` seconds.
    pub(super) fn convey(&mut self, slot: u32, dt: f64) -> Result<()> {
        let (belt, leader) = (self.sways[slot as usize].belt, self.bodies.leader(slot));
        if belt == DVec3::ZERO || !self.store.carrier(leader).is_loaded() {
            return Ok(());
        }
        self.shift_load(slot, belt * -dt)
    }

    /// Moves the soil on a body over it by `travel`, in local axes, as that adds up to whole cells.
    pub(super) fn shift_load(&mut self, slot: u32, travel: DVec3) -> Result<()> {
        let leader = self.bodies.leader(slot);
        let (to_field, carrier) = (self.to_field(leader), self.store.carrier(leader));
        let (anchor, longest) = (carrier.anchor(), carrier.stamp().size.as_dvec2());
        let conveyed = &mut self.sways[slot as usize].conveyed;
        let run = to_field.matrix3.inverse() * (travel / self.frame.unit);
        *conveyed = (*conveyed + run.truncate()).clamp(-longest, longest);
        let cells = conveyed.as_ivec2();
        *conveyed -= cells.as_dvec2();
        if cells == IVec2::ZERO {
            return Ok(());
        }
        self.store.undock(leader);
        let shifted = self.store.relax_load(leader, to_field, &mut self.scratch.due).and_then(|mut load| {
            let mut ways =
                (0..2).flat_map(|axis| (0..cells[axis].abs()).map(move |_| IVec2::AXES[axis] * cells.signum()));
            ways.try_for_each(|way| shift(&mut load, slot, way, self.frame.cell_in_steps()))
        });
        self.store.wake_load(leader);
        anchor.map_or(Ok(()), |anchor| self.enter_one(Move::standing(leader, anchor))).and(shifted)
    }
}
