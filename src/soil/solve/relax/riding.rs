//! Relaxes the load of a body that touches nothing, on its own stamp.

use glam::IVec2;

use super::{
    gate::Gate,
    lean::{Lean, limit},
    pair::{self, Columns, Slide, Solid, in_random_order},
};
use crate::{
    Result,
    soil::{
        base::{
            area::Area,
            direction::{Direction, each_way},
            rule::{LOWEST, Surface},
        },
        shape::stamp::Stamp,
        solve::Site,
        store::RidingLoad,
    },
};

/// A column is its index. The stamp's margin keeps every move on it, and the ground is far below.
impl Columns for RidingLoad<'_> {
    type Key = usize;

    #[inline(always)]
    fn beside(&self, column: usize, offset: IVec2) -> Option<usize> {
        Some(column.wrapping_add_signed(self.stamp().stride(offset)))
    }

    fn within(&self, column: usize, offset: IVec2) -> Option<usize> {
        let (area, width) = (self.stamp().area(), self.stamp().size.x as usize);
        let cell = IVec2::new((column % width) as i32, (column / width) as i32) + offset;
        area.contains(cell).then(|| area.index(cell))
    }

    #[inline(always)]
    fn ground(&self, column: usize) -> Surface {
        Surface { top: LOWEST, ceiling: Stamp::underside(&self.stamp().spans[self.stamp().column(column)]) }
    }

    #[inline(always)]
    fn floor(&self, _: usize) -> i32 {
        LOWEST
    }

    #[inline(always)]
    fn layers(&self, column: usize) -> impl Iterator<Item = Solid> + Clone {
        let indices = self.stamp().column(column);
        let spans = indices.clone().zip(&self.stamp().spans[indices]);
        spans.map(|(id, span)| Solid { id: id as u32, bottom: span.bottom, top: span.top, surface: span.surface() })
    }
}

/// A bit for each direction in which soil on a span may avalanche. Most pairs are stable, and this shows it quickly.
#[inline(always)]
fn steep_ways(load: &RidingLoad, directions: &[Direction], from: usize, column: usize) -> u32 {
    let (stamp, span) = (load.stamp(), &load.stamp().spans[from]);
    if span.soil == 0 {
        return 0;
    }
    let (top, limits) = (span.surface().top, load.palette().limits(span.blend));
    each_way(directions, |way| {
        let spans = stamp.column(column.wrapping_add_signed(stamp.stride(way.offset)));
        let lowest = &stamp.spans[spans.start.min(stamp.spans.len() - 1)];
        spans.is_empty() | (span.top < lowest.bottom) | (lowest.surface().top < top - limits[way.length])
    })
}

/// One iteration on the columns that are `due`. It gives the cells of the stamp that soil moved from or to.
#[inline(always)]
fn iterate(
    load: &mut RidingLoad,
    directions: &'static [Direction],
    due: &[u64],
    salt: u64,
    (lean, gate): (Option<&Lean>, Option<Gate>),
) -> Result<Area> {
    let (mut moved, columns) = (Area::EMPTY, load.stamp().area().count());
    for colour in [salt & 1, !salt & 1] {
        for (&word, first) in due.iter().zip((0..).step_by(64)) {
            let mut bits = word & 0x5555_5555_5555_5555 << colour;
            while bits != 0 {
                let column = first + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                for from in if column < columns { load.stamp().column(column) } else { 0..0 } {
                    let span = &load.stamp().spans[from];
                    let is_driven = lean.is_some_and(|lean| lean.drives) && span.soil > 0;
                    let ways = if is_driven { u32::MAX } else { steep_ways(load, directions, from, column) };
                    let gravity = lean.filter(|_| ways != 0).map(|lean| lean.at(span.cell));
                    for way in in_random_order(directions, ways, salt, column as u32) {
                        let span = load.stamp().spans[from];
                        if span.soil == 0 {
                            break;
                        }
                        let limit = limit(load.palette().limits(span.blend), way, gravity);
                        let found = pair::check(load, column, span.source(), way, limit);
                        let Some(slide @ Slide { column: beside, layer, .. }) = found else { continue };
                        let steps = gate
                            .map_or(slide.steps, |it| it.pass(load, span.source(), way, slide, salt ^ column as u64));
                        let cell = span.cell + way.offset;
                        match layer {
                            Some(to) => load.slide(from, to as usize, steps, [column, beside]),
                            None => {
                                load.spill(from, cell.extend(span.surface().top).as_dvec3(), steps, [column, beside])?
                            }
                        }
                        moved = moved.union(Area::pair(span.cell, cell));
                    }
                }
            }
        }
    }
    Ok(moved)
}

impl Site {
    pub fn relax_riding_loads(&mut self) -> Result<()> {
        let passes = self.scratch.pace.passes;
        for slot in 0..self.bodies.slots() {
            if self.store.carrier(slot).is_active() {
                self.relax_riding(slot, passes, self.lean(slot).as_ref())?;
            }
        }
        Ok(())
    }

    /// Makes up to so many `passes` over a riding load.
    pub(super) fn relax_riding(&mut self, slot: u32, passes: u32, lean: Option<&Lean>) -> Result<()> {
        for _ in 0..passes {
            if !self.store.carrier(slot).is_active() {
                break;
            }
            self.pass_over(slot, lean)?;
        }
        if lean.is_some() {
            // What is stable now may not be once the body has stopped accelerating.
            self.store.wake_load(slot);
        }
        Ok(())
    }

    fn pass_over(&mut self, slot: u32, lean: Option<&Lean>) -> Result<()> {
        let (salt, to_field, directions) = (self.relaxer.dice.salt(), self.to_field(slot), self.store.directions());
        let gate = self.scratch.pace.gate.filter(|_| lean.is_none_or(|it| !it.drives));
        let mut bounds = self.store.carrier(slot).stamp().bounds();
        let mut load = self.store.relax_load(slot, to_field, &mut self.scratch.due)?;
        // Each arm is compiled on its own, so the usual one pays nothing for the other.
        let moved = match lean {
            None => iterate(&mut load, directions, &self.scratch.due, salt, (None, gate)),
            Some(lean) => iterate(&mut load, directions, &self.scratch.due, salt, (Some(lean), gate)),
        };
        let moved = moved.inspect_err(|_| load.keep_active())?;
        if !moved.is_empty() {
            bounds.min = moved.min.as_dvec2().extend(bounds.min.z);
            bounds.max = (moved.max - 1).as_dvec2().extend(bounds.max.z);
            let cells = bounds.transformed(&to_field).area(0).clip(self.store.grid());
            self.store.work().note_avalanche(cells);
        }
        Ok(())
    }
}
