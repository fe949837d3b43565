//! Lays soil down as the heap that a slow stream of it would build.
//!
//! On open ground a lump is put in one column, and avalanches spread it. Near a solid that column would stand through a
//! roof, or spill over a wall that the finished heap never reaches.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::surfaces::{Gap, Support, Surfaces};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            direction::DIRECTIONS,
            rule::{HIGHEST, LOWEST},
        },
        store::{Store, palette::Lump},
    },
};

/// A heap is laid in about this many layers of single cells at most, which takes a fraction of a second. A larger one is
/// laid steeper than its repose angle, and avalanches flatten it.
const MOST_DEPOSITS: i64 = 1 << 20;
/// The stream starts again from its source this many times, so that it does not all run over the first edge that it finds.
const STREAMS: i64 = 64;
/// The most open columns that soil from under a roof is pressed on to. Under a very low roof it would cover the site.
const MOST_OPEN_COLUMNS: u32 = 1 << 14;
/// The cells beyond a heap's foot within which a solid counts as near, since a falling spike overshoots a little.
const NEAR: i32 = 2;

#[derive(Default)]
pub struct Heaper {
    /// The way down from the source.
    path: Vec<Gap>,
    /// The gaps that soil is pressed on to once those before them are full, nearest first.
    sources: VecDeque<Gap>,
    seen: FxHashSet<Support>,
}

/// What stays the same while one heap is laid.
#[derive(Clone, Copy)]
struct Stream {
    /// The largest difference between neighbours, in steps.
    slope: i32,
    /// The level over which none of it rises.
    cap: i32,
}

impl Stream {
    /// The steps that a gap can still take.
    fn room(self, gap: &Gap) -> i32 {
        gap.room.min(self.cap - gap.top).max(0)
    }
}

/// Whether all of `lump` may be put in one column.
pub fn is_in_the_open(store: &Store, surfaces: &Surfaces, gap: &Gap, lump: Lump) -> bool {
    let limit = store.palette().limits(lump.blend)[0];
    // Four neighbours make a pyramid, whose volume is two thirds of its radius squared times its height.
    let radius = libm::cbrt(1.5 * lump.steps as f64 / f64::from(limit)) as i32;
    let is_near_a_solid =
        || surfaces.has_solid_above(store, Area::cell(gap.cell()).grown(radius + NEAR), gap.top.saturating_add(limit));
    lump.steps <= gap.room.into() && (lump.steps <= limit.into() || !is_near_a_solid())
}

impl Heaper {
    /// Lays `lump` from `start`, and leaves in it what has nowhere to go. It rises over `cap` only once all the room
    /// under that level is full.
    pub fn lay(
        &mut self,
        store: &mut Store,
        surfaces: &mut Surfaces,
        start: Gap,
        cap: i32,
        lump: &mut Lump,
    ) -> Result<()> {
        self.lay_under(store, surfaces, start, cap, lump)?;
        if lump.steps > 0 && cap < HIGHEST {
            self.lay_under(store, surfaces, start, HIGHEST, lump)?;
        }
        Ok(())
    }

    fn lay_under(
        &mut self,
        store: &mut Store,
        surfaces: &mut Surfaces,
        start: Gap,
        cap: i32,
        lump: &mut Lump,
    ) -> Result<()> {
        let limit = store.palette().limits(lump.blend)[0];
        let slope = limit.max((lump.steps / MOST_DEPOSITS).min(i32::MAX.into()) as i32);
        let (stream, share) = (Stream { slope, cap }, lump.steps / STREAMS + 1);
        self.sources.clear();
        self.seen.clear();
        self.enqueue(start)?;
        let (mut turn, mut open_columns) = (0, 0);
        while let Some(source) = self.sources.front().filter(|_| lump.steps > 0) {
            let source = surfaces.again(store, source)?;
            if stream.room(&source) > 0 {
                let mut part = lump.take(share.max(slope.into()));
                let result = self.run_down(store, surfaces, stream, (source, turn), &mut part);
                (lump.steps, turn) = (lump.steps + part.steps, turn + 1);
                result?;
                continue;
            }
            self.sources.pop_front();
            if source.ceiling == HIGHEST && source.bottom == LOWEST {
                // Ground that stands above the cap is a wall.
                open_columns += 1;
                if source.top > cap || open_columns > MOST_OPEN_COLUMNS {
                    continue;
                }
            }
            for way in &DIRECTIONS[..4] {
                let level = source.top.max(source.ceiling.min(source.top + source.room.max(0)).min(stream.cap));
                surfaces
                    .beside(store, &source, way.offset)?
                    .filter(|gap| gap.base <= level)
                    .try_for_each(|gap| self.enqueue(gap))?;
            }
        }
        Ok(())
    }

    fn enqueue(&mut self, gap: Gap) -> Result<()> {
        self.seen.try_reserve(1)?;
        self.sources.try_reserve(1)?;
        self.sources.extend(self.seen.insert(gap.support).then_some(gap));
        Ok(())
    }

    /// Follows the steepest way down from a source that has room, and fills it from its foot upwards as far as each cell
    /// is stable. Ties go to the direction that `turn` names.
    fn run_down(
        &mut self,
        store: &mut Store,
        surfaces: &mut Surfaces,
        stream: Stream,
        (source, turn): (Gap, usize),
        lump: &mut Lump,
    ) -> Result<()> {
        self.path.clear();
        memory::push(&mut self.path, source)?;
        while let Some(&here) = self.path.last().filter(|_| lump.steps > 0) {
            let mut lowest: Option<Gap> = None;
            for way in
                (0..4).map(|way| DIRECTIONS[(way + turn) % 4]).filter(|_| !matches!(here.support, Support::Void(_)))
            {
                let next = surfaces.beside(store, &here, way.offset)?.find(|gap| gap.room > 0);
                lowest = next.filter(|next| lowest.is_none_or(|lowest| next.top < lowest.top)).or(lowest);
            }
            let edge =
                lowest.filter(|_| store.is_airborne()).and_then(|next| surfaces.edge(store, &here, &next, *lump));
            if let Some((next, source)) = lowest.zip(edge) {
                return store.let_go(next.point.extend(here.top.into()), lump, source);
            }
            match lowest {
                Some(next) if here.top - next.top >= stream.slope && stream.room(&next) > 0 => {
                    memory::push(&mut self.path, next)?;
                }
                _ => {
                    let stable = lowest.map_or(i32::MAX, |next| (next.top - here.top).saturating_add(stream.slope));
                    surfaces.put(store, &here, lump, stable.max(1).min(stream.room(&here)))?;
                    self.path.pop();
                }
            }
        }
        Ok(())
    }
}
