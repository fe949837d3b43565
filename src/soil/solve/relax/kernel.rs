//! The avalanche rule between two terrain surfaces, a row of pairs at a time. Plain loops, for the compiler to vectorise.

use std::ops::{Index, IndexMut, Range};

use glam::{IVec2, USizeVec2};

use crate::soil::{
    base::{direction::Direction, simd::row_by_row},
    terrain::tile::SIDE,
};

/// A tile and the two rows and columns past it. Rows are padded to a whole number of cache lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct Sheet(pub [[i32; SIDE + 16]; SIDE + 2]);

/// The cells of every pair that a tile owns: those whose lower left corner is in it.
#[derive(Clone)]
pub struct PaddedTile {
    pub heights: Sheet,
    /// How low each cell may go. Only a bounded pass reads this and `highest`.
    pub lowest: Sheet,
    pub highest: Sheet,
    /// Whether its cells are wide. A long move over a ledge would then bare far too much of it, and is not made.
    pub is_coarse: bool,
}

/// Every second pair along one direction, so that no two share a cell and all can be relaxed at once.
#[derive(Clone, Copy)]
pub struct Class {
    pub direction: Direction,
    pub parity: usize,
}

pub type Row = [i32; SIDE];

/// The largest stable difference in height, which may differ from pair to pair.
pub trait Limits: Copy {
    /// The limits of a row of pairs. `pick` gives any sheet's values at their two ends.
    fn of_pairs(self, heights: &Sheet, pick: impl Fn(&Sheet) -> [Row; 2]) -> Row;
}

impl Limits for i32 {
    #[inline(always)]
    fn of_pairs(self, _: &Sheet, _: impl Fn(&Sheet) -> [Row; 2]) -> Row {
        [self; SIDE]
    }
}

/// Limits that are raised by the larger of the margins of a pair's cells.
#[derive(Clone, Copy)]
pub struct WithMargins<'a, L>(pub L, pub &'a Sheet);

impl<L: Limits> Limits for WithMargins<'_, L> {
    #[inline(always)]
    fn of_pairs(self, heights: &Sheet, pick: impl Fn(&Sheet) -> [Row; 2]) -> Row {
        let ([own, other], mut limits) = (pick(self.1), self.0.of_pairs(heights, pick));
        for x in 0..SIDE {
            limits[x] = limits[x].wrapping_add(own[x].max(other[x]));
        }
        limits
    }
}

impl Sheet {
    pub const ZERO: Self = Self([[0; SIDE + 16]; SIDE + 2]);

    #[inline(always)]
    pub fn row(&self, at: USizeVec2) -> &Row {
        self.0[at.y][at.x..].first_chunk().expect("rows are padded")
    }

    #[inline(always)]
    pub fn row_mut(&mut self, at: USizeVec2) -> &mut Row {
        self.0[at.y][at.x..].first_chunk_mut().expect("rows are padded")
    }
}

impl Index<USizeVec2> for Sheet {
    type Output = i32;

    #[inline(always)]
    fn index(&self, at: USizeVec2) -> &i32 {
        &self.0[at.y][at.x]
    }
}

impl IndexMut<USizeVec2> for Sheet {
    #[inline(always)]
    fn index_mut(&mut self, at: USizeVec2) -> &mut i32 {
        &mut self.0[at.y][at.x]
    }
}

/// A cell's height after it has settled against its partner, with whom it shares `sum`. It holds for either of the two.
#[inline(always)]
fn settled(own: i32, sum: i32, limit: i32) -> i32 {
    let highest = sum.wrapping_add(limit) >> 1;
    own.min(highest).max(sum.wrapping_sub(highest))
}

/// `height`, cut back so that neither cell goes under its floor or over its ceiling.
#[inline(always)]
fn bounded(height: i32, sum: i32, own: (i32, i32), other: (i32, i32)) -> i32 {
    height.max(own.0).max(sum.wrapping_sub(other.1)).min(own.1).min(sum.wrapping_sub(other.0))
}

/// A row with each even cell swapped for the odd one after it.
#[inline(always)]
fn partners(mut row: Row) -> Row {
    for pair in row.as_chunks_mut::<2>().0 {
        pair.swap(0, 1);
    }
    row
}

/// The two cells of the first pair that a tile owns along a direction, and the two that a long move passes.
#[inline(always)]
pub fn first_pair(direction: Direction) -> ([USizeVec2; 2], [USizeVec2; 2]) {
    let (start, between) = (IVec2::new((-direction.offset.x).max(0), 0), direction.between());
    let from_start = |offset: IVec2| (start + offset).as_usizevec2();
    ([from_start(IVec2::ZERO), from_start(direction.offset)], [from_start(between[0]), from_start(between[1])])
}

impl PaddedTile {
    pub fn new() -> Self {
        Self { heights: Sheet::ZERO, lowest: Sheet::ZERO, highest: Sheet::ZERO, is_coarse: false }
    }

    /// Relaxes the pairs of `class` whose lower cell is in `rows`.
    #[inline(always)]
    pub fn relax<const BOUNDED: bool>(&mut self, class: Class, rows: Range<usize>, limit: impl Limits) {
        let (offset, rows) = (class.direction.offset, rows.start..rows.end.min(SIDE));
        if offset.y == 0 {
            for y in rows {
                self.along_row::<BOUNDED>(USizeVec2::new(class.parity & 1, y), limit);
                row_by_row();
            }
            return;
        }
        if class.direction.length == 0 {
            let mut y = rows.start + ((rows.start ^ class.parity) & 1);
            while y < rows.end {
                self.across_rows::<BOUNDED>(USizeVec2::new(0, y), USizeVec2::new(0, y + 1), None, limit);
                row_by_row();
                y += 2;
            }
            return;
        }
        let ([near, far], between) = first_pair(class.direction);
        for y in rows {
            if (y >> (far.y - 1)) & 1 == class.parity {
                let up = USizeVec2::new(0, y);
                self.across_rows::<BOUNDED>(near + up, far + up, Some([between[0] + up, between[1] + up]), limit);
            }
        }
    }

    #[inline(always)]
    fn along_row<const BOUNDED: bool>(&mut self, at: USizeVec2, limit: impl Limits) {
        let limits = limit.of_pairs(
            &self.heights,
            #[inline(always)]
            |sheet| [*sheet.row(at), partners(*sheet.row(at))],
        );
        let (old, lowest, highest) = (*self.heights.row(at), self.lowest.row(at), self.highest.row(at));
        let (other, other_lowest, other_highest) = (partners(old), partners(*lowest), partners(*highest));
        let mut new = [0; SIDE];
        for x in 0..SIDE {
            let sum = old[x].wrapping_add(other[x]);
            new[x] = settled(old[x], sum, limits[x]);
            if BOUNDED {
                new[x] = bounded(new[x], sum, (lowest[x], highest[x]), (other_lowest[x], other_highest[x]));
            }
        }
        *self.heights.row_mut(at) = new;
    }

    #[inline(always)]
    fn across_rows<const BOUNDED: bool>(
        &mut self,
        a: USizeVec2,
        b: USizeVec2,
        between: Option<[USizeVec2; 2]>,
        limit: impl Limits,
    ) {
        let limits = limit.of_pairs(
            &self.heights,
            #[inline(always)]
            |sheet| [*sheet.row(a), *sheet.row(b)],
        );
        let Self { heights, lowest, highest, is_coarse } = self;
        let (old_a, old_b) = (*heights.row(a), *heights.row(b));
        let (mut new_a, mut new_b) = ([0; SIDE], [0; SIDE]);
        for x in 0..SIDE {
            let sum = old_a[x].wrapping_add(old_b[x]);
            new_a[x] = settled(old_a[x], sum, limits[x]);
            if BOUNDED {
                let (own, other) = ((lowest.row(a)[x], highest.row(a)[x]), (lowest.row(b)[x], highest.row(b)[x]));
                new_a[x] = bounded(new_a[x], sum, own, other);
            }
        }
        if let (true, Some([c, d])) = (BOUNDED, between) {
            if *is_coarse {
                for x in 0..SIDE {
                    let is_ledge =
                        lowest.row(c)[x].max(lowest.row(d)[x]).wrapping_sub(limits[x]) > old_a[x].min(old_b[x]);
                    new_a[x] = if is_ledge { old_a[x] } else { new_a[x] };
                }
            }
            for x in 0..SIDE {
                let (floor, ceiling) =
                    (lowest.row(c)[x].max(lowest.row(d)[x]), highest.row(c)[x].min(highest.row(d)[x]));
                new_a[x] = if is_wall(floor, ceiling, old_a[x].max(old_b[x])) { old_a[x] } else { new_a[x] };
            }
        }
        for x in 0..SIDE {
            new_b[x] = old_a[x].wrapping_add(old_b[x]).wrapping_sub(new_a[x]);
        }
        *heights.row_mut(a) = new_a;
        *heights.row_mut(b) = new_b;
    }
}

/// Whether a cell with this floor and ceiling stops a long move from terrain as high as `top`.
#[inline(always)]
pub fn is_wall(floor: i32, ceiling: i32, top: i32) -> bool {
    (floor >= top) | (ceiling < top)
}
