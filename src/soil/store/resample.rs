//! Carries a load from one stamp to the next when its body tilts.
//!
//! The load's surface is turned and sampled afresh, which keeps a plane a plane, where moving each column's soil would
//! shake it. Each separate heap is then raised or lowered as a whole until it has exactly the volume that it had.

use std::{hint::select_unpredictable as select, ops::Range};

use glam::{DAffine3, DVec3, IVec2};

use super::palette::{Lump, Palette};
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            bilinear::CORNERS,
            direction::DIRECTIONS,
            frame::{nearest, whole},
            sets,
        },
        shape::stamp::{Span, Stamp},
    },
};

/// An old column that gives less than this share of a new one's surface is too far away to put soil on it.
const LEAST_WEIGHT: f64 = 1e-4;

/// A span of the new stamp that the load may cover.
#[derive(Clone, Copy)]
struct Share {
    heap: u32,
    span: u32,
    /// In 256ths of a step, and negative where the span stands above the surface.
    thickness: i64,
    room: i64,
}

impl Share {
    #[inline(always)]
    fn steps(&self, rise: i64) -> i64 {
        ((self.thickness + rise) >> 8).max(0).min(self.room)
    }
}

/// Memory that resampling reuses.
#[derive(Default)]
pub struct Resampler {
    /// For each old span with soil, an earlier one of its heap, or itself. The old stamps' spans are numbered in turn.
    heap: Vec<u32>,
    /// For each heap's first span, the heap's soil.
    lumps: Vec<Lump>,
    /// For each old column, whether soil lies on any of the four from it on. Most of a light load's stamp is bare.
    is_by_soil: Vec<bool>,
    shares: Vec<Share>,
    /// Soil that the new stamp has no place for, at a point of its lattice.
    spills: Vec<(DVec3, Lump)>,
}

impl Resampler {
    /// Fills `new` with the loads of the `old` stamps, each with the transform to it from `new`, and gives what has no
    /// place there. The caller empties the old ones. A failure comes before any soil has been counted.
    pub fn carry(
        &mut self,
        old: &[(&Stamp, DAffine3)],
        new: &mut Stamp,
        palette: &mut Palette,
    ) -> Result<&[(DVec3, Lump)]> {
        let old_spans = || old.iter().flat_map(|(stamp, to_old)| stamp.spans.iter().map(move |span| (span, to_old)));
        let count = old.iter().map(|(stamp, _)| stamp.spans.len()).sum();
        self.heap.clear();
        self.shares.clear();
        self.spills.clear();
        self.heap.try_reserve(count)?;
        self.spills.try_reserve(count)?;
        self.shares.try_reserve(new.spans.len())?;
        memory::refill(&mut self.lumps, Lump::default(), count)?;
        let columns = old.iter().map(|(stamp, _)| stamp.area().count()).sum();
        memory::refill(&mut self.is_by_soil, false, columns)?;
        old.iter().fold(0, |first_column, (stamp, _)| self.find_heaps(stamp, first_column));
        (0..).zip(&new.spans).for_each(|(index, span)| self.sample(old, index, span));

        for (index, (span, _)) in old_spans().enumerate().filter(|(_, (span, _))| span.soil > 0) {
            let heap = self.heap[self.heap[index] as usize];
            self.heap[index] = heap;
            let lump = &mut self.lumps[heap as usize];
            *lump = palette.merge(*lump, span.lump());
        }
        self.shares.iter_mut().for_each(|share| share.heap = self.heap[share.heap as usize]);
        self.shares.sort_unstable_by_key(|share| (share.heap, share.span));
        for shares in self.shares.chunk_by(|a, b| a.heap == b.heap) {
            fill(shares, &mut self.lumps[shares[0].heap as usize], &mut new.spans);
        }
        for ((span, to_old), &(mut lump)) in old_spans().zip(&self.lumps).filter(|(_, lump)| lump.steps > 0) {
            let point = to_old.inverse().transform_point3(span.at(span.surface().top));
            put_near(new, point, &mut lump, palette);
            if lump.steps > 0 {
                self.spills.push((point, lump));
            }
        }
        Ok(&self.spills)
    }

    /// Gives a new span its share of the highest old surface over it. Heaps that meet there become one.
    #[inline(always)]
    fn sample(&mut self, old: &[(&Stamp, DAffine3)], index: u32, span: &Span) {
        let (mut first, mut first_column, mut found) = (0, 0, None);
        for (stamp, to_old) in old {
            let base = to_old.transform_point3(span.at(span.top));
            let corner = cell_of(base);
            if stamp.area().contains(corner)
                && self.is_by_soil[first_column + stamp.area().index(corner)]
                && let Some((under, surface)) = turned_surface(stamp, span, base, to_old.matrix3.z_axis)
            {
                let heap = first + under as u32;
                found = Some(found.map_or((heap, surface), |(other, height): (u32, f64)| {
                    sets::join(&mut self.heap, heap, other);
                    (heap, surface.max(height))
                }));
            }
            (first, first_column) = (first + stamp.spans.len() as u32, first_column + stamp.area().count());
        }
        if let Some((heap, surface)) = found {
            let (thickness, room) = (((surface - f64::from(span.top)) * 256.0) as i64, span.ceiling - span.top);
            self.shares.push(Share { heap, span: index, thickness, room: room.into() });
        }
    }

    /// Joins the loaded spans of the next old stamp that see each other. It gives the first column of the stamp after.
    fn find_heaps(&mut self, old: &Stamp, first_column: usize) -> usize {
        let first = self.heap.len() as u32;
        for (index, span) in (first..).zip(&old.spans) {
            self.heap.push(if span.soil > 0 { index } else { NONE });
            if span.soil == 0 {
                continue;
            }
            let column = old.area().index(span.cell);
            for step in CORNERS {
                self.is_by_soil[first_column + old.area().index(span.cell - step)] = true;
            }
            for other in old.column(column - 1).chain(old.column(column - old.size.x as usize)) {
                let beside = &old.spans[other];
                if beside.soil > 0 && beside.top < span.ceiling && span.top < beside.ceiling {
                    sets::join(&mut self.heap, index, first + other as u32);
                }
            }
        }
        first_column + old.area().count()
    }
}

#[inline(always)]
fn cell_of(point: DVec3) -> IVec2 {
    IVec2::new(whole(point.x), whole(point.y))
}

/// The old span in a column that is the same floor as a new one, if there is one, and else any span. The new one's top is
/// at most a step under the old height `over`, and its ceiling at `ceiling`.
#[inline(always)]
fn same_floor(old: &Stamp, column: usize, [over, ceiling]: [i32; 2]) -> (usize, bool) {
    let Range { start, end } = old.column(column);
    let mut index = end.max(1) - 1;
    while index > start && old.spans[index].bottom > over {
        index -= 1;
    }
    (index, (start < end) & (old.spans[index].bottom <= over) & (old.spans[index].top < ceiling))
}

/// The height of the old load's surface over a new span, and the old span that gave the most to it. The new span's top is
/// at `base` in the old stamp, within a cell of its soil, and its column runs along `up`.
#[inline(always)]
fn turned_surface(old: &Stamp, span: &Span, base: DVec3, up: DVec3) -> Option<(usize, f64)> {
    let ceiling = base.z + f64::from(span.ceiling - span.top) * up.z;
    let heights = [whole(base.z + 1.0), whole(-ceiling).wrapping_neg()];
    // The column leans in the old stamp, so it is sampled about where it meets the surface.
    let (under, is_floor) = same_floor(old, old.area().index(cell_of(base + 0.5)), heights);
    let depth = old.spans[under].soil * i32::from(is_floor);
    let point = base + up * f64::from(depth);
    let corner = cell_of(point);
    let share = point.truncate() - corner.as_dvec2();
    if !Area::sized(IVec2::ZERO, old.size - 1).contains(corner) {
        return None;
    }

    // Selects stand in for branches, which no processor foresees along the edge of a heap.
    let mut around = [(0.0, 0.0); 4];
    let (mut most, mut heaviest, mut highest) = (LEAST_WEIGHT, usize::MAX, f64::MIN);
    for (slot, step) in around.iter_mut().zip(CORNERS) {
        let (index, is_floor) = same_floor(old, old.area().index(corner + step), heights);
        let (weight, under) = ((1.0 - step.as_dvec2() - share).abs().element_product(), &old.spans[index]);
        let (height, is_soil) =
            (f64::from(under.surface().top) + f64::from(under.fraction) / 256.0, is_floor & (under.soil > 0));
        *slot = (weight, select(is_floor, height, f64::MAX));
        highest = select(is_soil & (height > highest), height, highest);
        (most, heaviest) = select(is_soil & (weight > most), (weight, index), (most, heaviest));
    }
    // A bare span above the soil is a wall, and no part of the surface.
    let (weight, sum) = around.iter().fold((0.0, 0.0), |(total, sum), &(weight, height)| {
        let weight = select(height <= highest, weight, 0.0);
        (total + weight, sum + weight * height)
    });
    (heaviest != usize::MAX)
        .then(|| (heaviest, f64::from(span.top + depth) + (sum - weight * point.z) / (weight * up.z)))
}

/// Shares out as much of `lump` as fits, by raising or lowering the whole surface.
fn fill(shares: &[Share], lump: &mut Lump, spans: &mut [Span]) {
    // In 256ths of a step, and more than any room.
    const FARTHEST: i64 = 1 << 40;
    let volume = |rise: i64| shares.iter().map(|share| share.steps(rise)).sum::<i64>();
    let guess = (lump.steps - volume(0)).saturating_mul(256) / shares.len() as i64;
    let (mut low, mut high, mut stride) = (guess, guess + 1, 4);
    while volume(low) > lump.steps {
        (low, high, stride) = (low - stride, low, stride * 4);
    }
    while high < FARTHEST && volume(high) <= lump.steps {
        (low, high, stride) = (high, high + stride, stride * 4);
    }
    while high - low > 1 {
        let middle = (low + high) >> 1;
        *if volume(middle) <= lump.steps { &mut low } else { &mut high } = middle;
    }
    lump.steps -= volume(low);
    for share in shares {
        let extra = (share.steps(high) - share.steps(low)).min(lump.steps);
        lump.steps -= extra;
        let span = &mut spans[share.span as usize];
        (span.soil, span.blend) = ((share.steps(low) + extra) as i32, lump.blend);
        if span.soil > 0 {
            span.fraction = (share.thickness + low + extra) as u8;
        }
    }
}

/// Puts as much of `lump` as fits on whatever is under `point` or next to it.
pub fn put_near(new: &mut Stamp, point: DVec3, lump: &mut Lump, palette: &mut Palette) {
    for offset in [IVec2::ZERO].into_iter().chain(DIRECTIONS[..8].iter().map(|way| way.offset)) {
        let indices = new.indices(nearest(point) + offset);
        if let Some(span) = new.spans[indices].iter_mut().rfind(|span| f64::from(span.bottom) <= point.z) {
            palette.put_on_span(span, lump, i32::MAX);
        }
    }
}
