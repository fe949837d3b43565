//! A padded tile in which loose materials meet. Pairs of one material take the vector loop, each with its own limit. The
//! few that join two are then picked out by vectors, and exchange their soil one at a time, by mass.

use std::ops::Range;

use glam::{IVec2, USizeVec2};

use super::{
    block::{Block, Part, Passes, gather, relax_class},
    kernel::{Limits, PaddedTile, Row, Sheet, first_pair, is_wall},
};
use crate::soil::{
    base::{
        area::Area,
        direction::Direction,
        rule::{HIGHEST, LOWEST, Source, Surface},
        sets::each_bit,
        simd::{Vectorised, row_by_row},
    },
    store::Leftover,
    terrain::{
        planes::Planes,
        tile::{NO_DATA, SIDE},
    },
};

/// A limit that no two heights exceed.
const NEVER: i32 = 2 * HIGHEST;
/// The columns of a padded tile that are in use, and as many more as fill a vector.
const COLUMNS: usize = SIDE + 16;

pub struct Mixture {
    labels: Sheet,
    /// The limit of each cell's material, for each length of move.
    limits: [Sheet; 3],
    /// A bit for each cell that was bare, and has taken the material of soil that landed on it.
    relabelled: [u64; SIDE + 2],
}

/// The limits along one direction, under which pairs of two materials are always stable.
#[derive(Clone, Copy)]
pub struct ByMaterial<'a> {
    labels: &'a Sheet,
    limits: &'a Sheet,
}

impl Limits for ByMaterial<'_> {
    #[inline(always)]
    fn of_pairs(self, pick: impl Fn(&Sheet) -> [Row; 2]) -> Row {
        let ([own, other], [mut limits, _]) = (pick(self.labels), pick(self.limits));
        for x in 0..SIDE {
            limits[x] = if own[x] == other[x] { limits[x] } else { NEVER };
        }
        limits
    }
}

/// Reads a block's labels. If those in the padded tile are all alike it gives that one, and the mixture is of no use.
pub struct Labelling<'a> {
    pub mixture: &'a mut Mixture,
    pub block: &'a Block<'a>,
    pub passes: Passes<'a>,
}

impl Vectorised for Labelling<'_> {
    type Output = Option<u8>;

    #[inline(always)]
    fn run(self) -> Option<u8> {
        self.mixture.gather(self.block, self.passes)
    }
}

/// Makes all the passes over a padded tile whose labels have been read.
pub struct Mixing<'a> {
    pub mixture: &'a mut Mixture,
    pub padded: &'a mut PaddedTile,
    pub block: &'a Block<'a>,
    pub passes: Passes<'a>,
    pub is_bounded: bool,
    pub leftover: &'a mut Leftover,
}

impl Vectorised for Mixing<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { mixture, padded, block, passes, is_bounded, leftover } = self;
        for pass in passes.classes.chunks(passes.classes_in_a_pass) {
            for &class in pass {
                if is_bounded {
                    relax_class::<true>(padded, block, class, mixture.limits(class.direction));
                } else {
                    relax_class::<false>(padded, block, class, mixture.limits(class.direction));
                }
            }
            for class in pass.iter().filter(|class| class.parity == 0) {
                mixture.exchange(padded, block, class.direction, passes, is_bounded, leftover);
            }
        }
    }
}

impl Mixture {
    pub fn new() -> Self {
        Self { labels: Sheet::ZERO, limits: [Sheet::ZERO; 3], relabelled: [0; SIDE + 2] }
    }

    #[inline(always)]
    fn gather(&mut self, block: &Block, passes: Passes) -> Option<u8> {
        let rows = &(block.owned.start..block.owned.end + passes.reach);
        let first = match block.parts[0] {
            Part::Tile(planes, _) => planes.loose_material(0),
            _ => 0,
        };
        gather(&mut self.labels, rows, |part| match block.parts[part] {
            Part::Tile(planes, _) => (planes.loose_material.as_ref(), first),
            Part::Flat(flat) => (None, flat.loose_material),
            Part::Wall => (None, first),
        });
        let mut lanes = [0_u32; COLUMNS];
        for labels in &self.labels.0[rows.clone()] {
            for x in 0..COLUMNS {
                lanes[x] |= 1 << (labels[x] & 31);
            }
            row_by_row();
        }
        let kinds = std::hint::black_box(&lanes)[..SIDE + 2].iter().fold(0, |kinds, lane| kinds | lane);
        if kinds.is_power_of_two() {
            return Some(kinds.ilog2() as u8);
        }
        self.relabelled.fill(0);
        // 4, 8 and 16 neighbours have one, two and three lengths of move.
        for (length, sheet) in self.limits.iter_mut().enumerate().take(passes.classes_in_a_pass.ilog2() as usize - 1) {
            let limit = |material: usize| passes.palette.get(material as u8).limits[length];
            let (base, other) = (limit(kinds.ilog2() as usize), kinds & !(1 << kinds.ilog2()));
            for (turn, material) in each_bit(other).enumerate() {
                let limit = limit(material);
                for y in rows.clone() {
                    let (labels, mut row) = (self.labels.0[y], if turn == 0 { [base; COLUMNS] } else { sheet.0[y] });
                    for x in 0..COLUMNS {
                        row[x] = if labels[x] == material as i32 { limit } else { row[x] };
                    }
                    sheet.0[y] = row;
                    row_by_row();
                }
            }
        }
        None
    }

    #[inline(always)]
    fn limits(&self, direction: Direction) -> ByMaterial<'_> {
        ByMaterial { labels: &self.labels, limits: &self.limits[direction.length] }
    }

    /// Relaxes the pairs along a direction that join two materials.
    #[inline(always)]
    fn exchange(
        &mut self,
        padded: &mut PaddedTile,
        block: &Block,
        direction: Direction,
        passes: Passes,
        is_bounded: bool,
        leftover: &mut Leftover,
    ) {
        let ((ends, between), rows) = (first_pair(direction), block.owned.start..block.owned.end.min(SIDE));
        // All are found before any moves, since a vector that is read just after one of its lanes is written stalls.
        let mut steep = [0; SIDE];
        for y in rows.clone() {
            let [a, b] = [ends[0] + USizeVec2::new(0, y), ends[1] + USizeVec2::new(0, y)];
            let (heights, limits) = (&padded.heights, &self.limits[direction.length]);
            let mut bits = 0_u32;
            for x in 0..SIDE {
                let drop = heights.row(a)[x].wrapping_sub(heights.row(b)[x]);
                // Each is negative if it holds. Signs vectorise better than tests do.
                let is_steep = limits.row(a)[x].wrapping_sub(drop) | limits.row(b)[x].wrapping_add(drop);
                let is_unlike = (self.labels.row(a)[x] ^ self.labels.row(b)[x]).wrapping_neg();
                bits |= ((is_steep & is_unlike) >> 31) as u32 & (1 << x);
            }
            steep[y] = bits;
            row_by_row();
        }
        for turn in rows.clone() {
            let y = if passes.is_backwards { rows.start + rows.end - 1 - turn } else { turn };
            for at in each_bit(steep[y]).map(|x| USizeVec2::new(x, y)) {
                let pair = Pair { ends: [ends[0] + at, ends[1] + at], between: [between[0] + at, between[1] + at] };
                if is_bounded {
                    self.slide::<true>(padded, block, pair, direction.length, passes, leftover);
                } else {
                    self.slide::<false>(padded, block, pair, direction.length, passes, leftover);
                }
            }
        }
    }

    #[inline(always)]
    fn slide<const BOUNDED: bool>(
        &mut self,
        padded: &mut PaddedTile,
        block: &Block,
        Pair { ends: [a, b], between }: Pair,
        length: usize,
        Passes { palette, .. }: Passes,
        leftover: &mut Leftover,
    ) {
        let (from, to) = if padded.heights[a] > padded.heights[b] { (a, b) } else { (b, a) };
        let bounds = |at| if BOUNDED { (padded.lowest[at], padded.highest[at]) } else { (LOWEST, HIGHEST) };
        let (top, material) = (padded.heights[from], self.labels[from] as u8);
        let is_ledge = |at| padded.is_coarse && bounds(at).0 - self.limits[length][from] > padded.heights[to];
        if BOUNDED && length > 0 && between.iter().any(|&at| is_wall(bounds(at).0, bounds(at).1, top) || is_ledge(at)) {
            return;
        }
        let source = Source { top, soil: top - bounds(from).0, base: None };
        let target = Surface { top: padded.heights[to], ceiling: bounds(to).1 };
        // Loose ground with no bedrock has no bottom, even where it has been dug to the lowest height.
        let is_bare = target.top == bounds(to).0 && target.top > LOWEST;
        let becomes = if is_bare { material } else { self.labels[to] as u8 };
        let limit = (self.limits[length][from] + block.margins.map_or(0, |it| it[from].max(it[to]))).min(NEVER);
        let steps = palette.avalanche(source, material, target, becomes, limit);
        if steps <= 0 || target.top == NO_DATA {
            return;
        }
        let mut landed = steps;
        if becomes != material {
            let (lost, gained) = (palette.get(material).loose_density, palette.get(becomes).loose_density);
            let mass = i64::from(steps) * lost + leftover.mass;
            landed = (mass / gained).min(target.room().into()) as i32;
            *leftover = Leftover { cell: block.corner + to.as_ivec2(), mass: mass - i64::from(landed) * gained };
        } else if self.labels[to] != material.into() {
            self.labels[to] = material.into();
            self.limits.iter_mut().for_each(|limits| limits[to] = limits[from]);
            self.relabelled[to.y] |= 1 << to.x;
        }
        padded.heights[from] -= steps;
        padded.heights[to] += landed;
    }

    /// A bit for each cell of a part that has been relabelled in a row of the padded tile.
    #[inline(always)]
    pub fn relabelled(&self, part: usize, y: usize) -> u32 {
        (self.relabelled[y] >> (part % 2 * SIDE)) as u32
    }

    /// Labels the cells of a part for the `heights` that it is about to get, and gives the padded tile's that it has labelled.
    #[inline(always)]
    pub fn write_labels(&self, part: usize, planes: &mut Planes, heights: &Sheet, rows: Range<usize>) -> Area {
        let (left, width) = if part.is_multiple_of(2) { (0, SIDE) } else { (SIDE, 2) };
        // The labels of a tile that has never had loose soil mean nothing.
        let (was_bare, mut area) = (planes.kinds == 0, Area::EMPTY);
        for y in rows {
            let (start, mut cells) = (y % SIDE * SIDE, self.relabelled(part, y));
            for x in 0..if was_bare { width } else { 0 } {
                cells |= u32::from(heights.0[y][left + x] > planes.heights[start + x]) << x;
            }
            for x in each_bit(cells) {
                planes.label(start + x, self.labels.0[y][left + x] as u8);
                area = area.union(Area::cell(IVec2::new((left + x) as i32, y as i32)));
            }
        }
        area
    }
}

/// Two cells of a padded tile, and those that a long move between them passes.
#[derive(Clone, Copy)]
struct Pair {
    ends: [USizeVec2; 2],
    between: [USizeVec2; 2],
}
