//! Gathers the ranges of heights that a body has over each cell, and makes spans of them.

use std::iter::successors;

use glam::IVec2;

use super::stamp::{MARGIN, Span, Stamp};
use crate::{
    Result, memory,
    soil::base::{NONE, direction::DIRECTIONS, frame::whole, rule::HIGHEST},
};

/// In cells or height steps. It absorbs rounding, so that a face on the line between two cells or steps always falls to the same side.
pub const SLACK: f64 = 1e-6;

/// A range of heights in a column's list.
#[derive(Clone, Copy)]
struct Run {
    bottom: i32,
    top: i32,
    next: u32,
    /// The slot of the body that `top` belongs to.
    body: u16,
    /// Whether the gap over it connects to the outside.
    is_open: bool,
}

impl Run {
    #[inline(always)]
    fn raise(&mut self, top: i32, body: u16) {
        (self.top, self.body) = if top > self.top { (top, body) } else { (self.top, self.body) };
    }
}

/// Memory that rasterising reuses.
#[derive(Default)]
pub struct Columns {
    first: Vec<u32>,
    runs: Vec<Run>,
    /// For each column, the lowest and the highest of its runs.
    outsides: Vec<[i32; 2]>,
    stack: Vec<(IVec2, u32)>,
    /// Gaps thinner than this are cracks, which soil does not enter.
    crack: i32,
    /// The slot of the body being drawn.
    pub body: u16,
}

/// The bottom and the top of the whole steps that hold a range of heights.
#[inline(always)]
pub fn in_steps((low, high): (f64, f64)) -> [i32; 2] {
    let bottom = whole(low);
    [bottom, whole(high + (1.0 - 2.0 * SLACK)).max(bottom + 1)]
}

impl Columns {
    pub fn start(&mut self, count: usize, crack: i32) -> Result<()> {
        self.crack = crack;
        self.runs.clear();
        memory::refill(&mut self.first, NONE, count)
    }

    /// Adds a range of heights to a column, joined with those that it nearly touches.
    #[inline(always)]
    pub fn insert(&mut self, column: usize, [bottom, top]: [i32; 2]) -> Result<()> {
        let (mut below, mut id) = (NONE, self.first[column]);
        while let Some(run) = self.runs.get(id as usize).filter(|run| run.top + self.crack <= bottom) {
            (below, id) = (id, run.next);
        }
        if let Some(mut run) = self.runs.get(id as usize).copied().filter(|run| run.bottom < top + self.crack) {
            run.bottom = run.bottom.min(bottom);
            run.raise(top, self.body);
            while let Some(above) = self.runs.get(run.next as usize).filter(|above| above.bottom < run.top + self.crack)
            {
                run.raise(above.top, above.body);
                run.next = above.next;
            }
            self.runs[id as usize] = run;
            return Ok(());
        }
        let new = self.runs.len() as u32;
        memory::push(&mut self.runs, Run { bottom, top, next: id, body: self.body, is_open: false })?;
        *self.runs.get_mut(below as usize).map_or(&mut self.first[column], |run| &mut run.next) = new;
        Ok(())
    }

    /// Gives the stamp its spans.
    pub fn finish(&mut self, stamp: &mut Stamp) -> Result<()> {
        self.open_gaps(stamp)?;
        self.collect(stamp)
    }

    fn ceiling(&self, run: u32) -> i32 {
        self.runs.get(run as usize).map_or(HIGHEST, |run| run.bottom)
    }

    /// Floods the gaps between runs from the outside. Those that stay dry are hollows, however leaky their skins are.
    fn open_gaps(&mut self, stamp: &Stamp) -> Result<()> {
        self.stack.clear();
        self.stack.try_reserve(self.runs.len())?;
        self.outsides.clear();
        self.outsides.try_reserve(self.first.len())?;
        if self.runs.iter().all(|run| run.next == NONE) {
            return Ok(());
        }
        self.outsides.extend(self.first.iter().map(|&first| {
            let runs = successors(self.runs.get(first as usize), |run| self.runs.get(run.next as usize));
            runs.fold([HIGHEST, 0], |[bottom, _], run| [bottom.min(run.bottom), run.top])
        }));
        let area = stamp.area();
        for cell in area.grown(-MARGIN).cells() {
            let beside = DIRECTIONS[..4].iter().map(|way| self.outsides[area.index(cell + way.offset)]);
            let [under, over] = beside.fold([0, HIGHEST], |[under, over], it| [under.max(it[0]), over.min(it[1])]);
            let mut id = self.first[area.index(cell)];
            while let Some(&Run { top, next, .. }) = self.runs.get(id as usize).filter(|run| run.next != NONE) {
                if under - top >= self.crack || self.ceiling(next) - over >= self.crack {
                    self.runs[id as usize].is_open = true;
                    self.stack.push((cell, id));
                }
                id = next;
            }
        }
        while let Some((cell, id)) = self.stack.pop() {
            let (floor, ceiling) = (self.runs[id as usize].top, self.ceiling(self.runs[id as usize].next));
            for beside in DIRECTIONS[..4].iter().map(|way| cell + way.offset) {
                let mut id = self.first[area.index(beside)];
                while let Some(&Run { top, next, is_open, .. }) = self.runs.get(id as usize) {
                    if next != NONE && !is_open && ceiling.min(self.ceiling(next)) - floor.max(top) >= self.crack {
                        self.runs[id as usize].is_open = true;
                        self.stack.push((beside, id));
                    }
                    id = next;
                }
            }
        }
        Ok(())
    }

    /// Writes the runs into the stamp, with the hollows filled.
    fn collect(&self, stamp: &mut Stamp) -> Result<()> {
        stamp.starts.clear();
        stamp.spans.clear();
        stamp.starts.try_reserve(self.first.len() + 1)?;
        stamp.spans.try_reserve(self.runs.len())?;
        stamp.height = 0;
        for (y, row) in (0..).zip(self.first.chunks(stamp.size.x as usize)) {
            for (x, &first) in (0..).zip(row) {
                stamp.starts.push(stamp.spans.len() as u32);
                let (mut id, mut bottom) = (first, self.ceiling(first));
                while let Some(&Run { top, next, is_open, body, .. }) = self.runs.get(id as usize) {
                    if is_open || next == NONE {
                        let (cell, ceiling) = (IVec2::new(x, y), self.ceiling(next));
                        stamp.spans.push(Span {
                            cell,
                            bottom,
                            top,
                            ceiling,
                            soil: 0,
                            fraction: Span::MIDWAY,
                            blend: Default::default(),
                            body,
                        });
                        (stamp.height, bottom) = (stamp.height.max(top), ceiling);
                    }
                    id = next;
                }
            }
        }
        stamp.starts.push(stamp.spans.len() as u32);
        Ok(())
    }
}
