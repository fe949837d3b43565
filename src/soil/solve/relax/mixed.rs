//! A padded tile in which materials meet. Soil that stays in its own material's run takes the vector loop, with that
//! material's limit. The few pairs that start a run or end one are then picked out by vectors, and moved one at a time.

use std::ops::Range;

use glam::{IVec2, USizeVec2};

use super::{
    block::{Block, Detail, Part, Passes, gather, relax_class, rows_in},
    kernel::{Limits, PaddedTile, Row, Sheet, first_pair, is_wall},
};
use crate::{
    Error, Result,
    soil::{
        base::{
            area::Area,
            direction::Direction,
            options::MAX_MATERIALS,
            parts::FEW_PARTS,
            rule::{self, HIGHEST, LOWEST, Source, Surface},
            sets::each_bit,
            simd::{Vectorised, row_by_row},
        },
        terrain::{
            planes::Planes,
            runs::{BOTTOMLESS, Node},
            tile::{NO_DATA, SIDE},
        },
    },
};

/// A limit that no two heights exceed.
const NEVER: i32 = 2 * HIGHEST;
/// The columns of a padded tile that are in use, and as many more as fill a vector.
const COLUMNS: usize = SIDE + 16;
/// The most runs that one visit leaves on a column. The next move there waits for another.
const MOST_NEW_RUNS: usize = FEW_PARTS - 2;

/// What has become of the runs under a cell's top one.
#[derive(Clone, Copy)]
struct Under {
    /// The first of its tile's nodes that it still has.
    kept: u16,
    count: u8,
    /// The tops and the materials of those that it has gained, from the bottom up.
    materials: [u8; MOST_NEW_RUNS],
    tops: [i32; MOST_NEW_RUNS],
}

pub struct MixedTile {
    labels: Sheet,
    /// The bottom of each cell's top run.
    bases: Sheet,
    /// The limit of each cell's material, for each length of move.
    limits: [Sheet; 3],
    /// A bit for each cell whose runs have changed. Only those have an `Under`.
    touched: [u64; SIDE + 2],
    unders: [[Under; SIDE + 2]; SIDE + 2],
    /// For each part, at least the runs that it has gained.
    gained: [usize; 4],
    /// Each material's limits.
    table: [[i32; MAX_MATERIALS]; 3],
    /// A bit for each label.
    kinds: u32,
}

/// The limits along one direction, under which no pair of two materials moves and no cell goes under its top run.
#[derive(Clone, Copy)]
pub struct ByRun<'a> {
    labels: &'a Sheet,
    bases: &'a Sheet,
    limits: &'a Sheet,
}

impl Limits for ByRun<'_> {
    #[inline(always)]
    fn of_pairs(self, heights: &Sheet, pick: impl Fn(&Sheet) -> [Row; 2]) -> Row {
        let ([own, other], [mut limits, _]) = (pick(self.labels), pick(self.limits));
        let (bases, heights) = (pick(self.bases), pick(heights));
        for x in 0..SIDE {
            // The higher cell ends at half of the sum and the limit.
            let least =
                bases[0][x].max(bases[1][x]).wrapping_mul(2).wrapping_sub(heights[0][x].wrapping_add(heights[1][x]));
            limits[x] = if own[x] == other[x] { limits[x].max(least) } else { NEVER };
        }
        limits
    }
}

/// The limits along one direction of whichever cell of a pair is higher.
#[derive(Clone, Copy)]
struct BySource<'a>(&'a Sheet);

impl Limits for BySource<'_> {
    #[inline(always)]
    fn of_pairs(self, heights: &Sheet, pick: impl Fn(&Sheet) -> [Row; 2]) -> Row {
        let ([mut limits, others], [own, other]) = (pick(self.0), pick(heights));
        for x in 0..SIDE {
            limits[x] = if own[x] > other[x] { limits[x] } else { others[x] };
        }
        limits
    }
}

/// The top runs of a row of cells.
struct RunTops<'a> {
    heights: &'a Row,
    lowest: &'a Row,
    labels: &'a Row,
    bases: &'a Row,
    limits: &'a Row,
}

impl RunTops<'_> {
    /// Negative if the cell at `x` slides onto another material, or from under its top run. Signs vectorise better than
    /// tests do.
    #[inline(always)]
    fn gives<const BOUNDED: bool>(&self, to: &Self, x: usize) -> i32 {
        let top = self.heights[x];
        let is_unlike = (self.labels[x] ^ to.labels[x]).wrapping_neg();
        let is_steep = self.limits[x].wrapping_sub(top.wrapping_sub(to.heights[x]));
        let is_spent = top.wrapping_sub(self.bases[x]).wrapping_sub(1);
        let has_soil = if BOUNDED { self.lowest[x].wrapping_sub(top) } else { -1 };
        is_steep & (is_unlike | is_spent) & has_soil
    }
}

/// Reads a block's runs. If all the soil that can move is of one material it gives that, and the rest is of no use.
pub struct Labelling<'a> {
    pub mixed: &'a mut MixedTile,
    pub block: &'a Block<'a>,
    pub passes: Passes<'a>,
}

impl Vectorised for Labelling<'_> {
    type Output = Option<u8>;

    #[inline(always)]
    fn run(self) -> Option<u8> {
        self.mixed.gather(self.block, self.passes)
    }
}

/// Makes all the passes over a padded tile whose runs have been read.
pub struct Mixing<'a> {
    pub mixed: &'a mut MixedTile,
    pub padded: &'a mut PaddedTile,
    pub block: &'a Block<'a>,
    pub passes: Passes<'a>,
    pub is_bounded: bool,
}

impl Vectorised for Mixing<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self) {
        let Self { mixed, padded, block, passes, is_bounded } = self;
        if is_bounded {
            mixed.relax::<true>(padded, block, passes);
        } else {
            mixed.relax::<false>(padded, block, passes);
        }
    }
}

/// The part of a block that a cell of the padded tile is in, and its index there.
#[inline(always)]
fn locate(at: USizeVec2) -> (usize, usize) {
    (at.x / SIDE + at.y / SIDE * 2, at.y % SIDE * SIDE + at.x % SIDE)
}

impl MixedTile {
    pub fn new() -> Self {
        let under = Under { kept: 0, count: 0, materials: [0; MOST_NEW_RUNS], tops: [0; MOST_NEW_RUNS] };
        Self {
            labels: Sheet::ZERO,
            bases: Sheet::ZERO,
            limits: [Sheet::ZERO; 3],
            touched: [0; SIDE + 2],
            unders: [[under; SIDE + 2]; SIDE + 2],
            gained: [0; 4],
            table: [[0; MAX_MATERIALS]; 3],
            kinds: 0,
        }
    }

    #[inline(always)]
    fn gather(&mut self, block: &Block, passes: Passes) -> Option<u8> {
        let rows = &(block.owned.start..block.owned.end + passes.reach);
        let first = match block.parts[0] {
            Part::Tile(planes, _) => planes.material(0),
            _ => 0,
        };
        gather(&mut self.labels, rows, |part| match block.parts[part] {
            Part::Tile(planes, _) => (planes.labels.as_ref(), first),
            Part::Flat(flat) => (None, flat.material),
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
        let mut has_loose_runs = false;
        for part in [0, 2].into_iter().filter(|_| passes.detail == Detail::Runs) {
            has_loose_runs |= self.gather_bases::<SIDE>(block.parts[part], 0, rows_in(part, rows));
            has_loose_runs |= self.gather_bases::<2>(block.parts[part + 1], SIDE, rows_in(part, rows));
        }
        if kinds.is_power_of_two() && !has_loose_runs {
            return Some(kinds.ilog2() as u8);
        }
        (self.touched, self.gained, self.kinds) = ([0; SIDE + 2], [0; 4], kinds);
        for (material, entry) in passes.palette.entries().iter().enumerate() {
            (0..3).for_each(|length| self.table[length][material] = entry.limits[length]);
        }
        // 4, 8 and 16 neighbours have one, two and three lengths of move.
        for (sheet, table) in
            self.limits.iter_mut().zip(&self.table).take(passes.classes_in_a_pass.ilog2() as usize - 1)
        {
            for y in rows.clone() {
                let (labels, mut row) = (self.labels.0[y], [table[kinds.ilog2() as usize]; COLUMNS]);
                if kinds.count_ones() > 3 {
                    (0..SIDE + 2).for_each(|x| row[x] = table[labels[x] as usize % MAX_MATERIALS]);
                } else {
                    for material in each_bit(kinds & !(1 << kinds.ilog2())) {
                        for x in 0..COLUMNS {
                            row[x] = if labels[x] == material as i32 { table[material] } else { row[x] };
                        }
                    }
                }
                sheet.0[y] = row;
                row_by_row();
            }
        }
        None
    }

    /// Reads the first `WIDTH` columns of a part, and tells whether the top run of any could slide away.
    #[inline(always)]
    fn gather_bases<const WIDTH: usize>(&mut self, part: Part, left: usize, rows: Range<usize>) -> bool {
        let planes = if let Part::Tile(planes, _) = part { Some(planes) } else { None };
        let mut is_any = false;
        for y in rows {
            let (bases, start) = (&mut self.bases.0[y][left..][..WIDTH], y % SIDE * SIDE);
            let Some((planes, buried)) = planes.and_then(|it| Some((it, it.buried.as_ref()?))) else {
                bases.fill(BOTTOMLESS);
                continue;
            };
            let firsts = &buried.first[start..][..WIDTH];
            if firsts.iter().fold(0, |differences, first| differences | first ^ firsts[0]) == 0 {
                bases.fill(buried.under(start).top);
            } else {
                bases.iter_mut().zip(firsts).for_each(|(base, &first)| *base = buried.nodes[usize::from(first)].top);
            }
            let floors = planes.floor.as_ref().map_or(&[LOWEST; WIDTH][..], |floors| &floors[start..][..WIDTH]);
            is_any |= bases.iter().zip(floors).fold(false, |is_any, (base, floor)| is_any | (base >= floor));
            row_by_row();
        }
        is_any
    }

    #[inline(always)]
    fn relax<const BOUNDED: bool>(&mut self, padded: &mut PaddedTile, block: &Block, passes: Passes) {
        if passes.detail != Detail::Runs {
            let rows = block.owned.start..block.owned.end + passes.reach;
            if passes.detail == Detail::Coarse {
                self.bases.0[rows.clone()].copy_from_slice(&padded.heights.0[rows.clone()]);
            }
            for &class in passes.classes {
                relax_class::<BOUNDED>(padded, block, class, BySource(&self.limits[class.direction.length]));
            }
            if passes.detail == Detail::Coarse {
                self.pass_labels_down(&padded.heights, rows);
            }
            return;
        }
        for pass in passes.classes.chunks(passes.classes_in_a_pass) {
            for &class in pass {
                let (labels, bases, limits) = (&self.labels, &self.bases, &self.limits[class.direction.length]);
                relax_class::<BOUNDED>(padded, block, class, ByRun { labels, bases, limits });
            }
            for class in pass.iter().filter(|class| class.parity == 0) {
                self.exchange::<BOUNDED>(padded, block, class.direction, passes.is_backwards);
            }
        }
    }

    /// Gives each cell that has risen over its base the label of its highest neighbour, where its soil has come from.
    #[inline(always)]
    fn pass_labels_down(&mut self, heights: &Sheet, rows: Range<usize>) {
        const WIDTH: usize = SIDE + 8;
        let mut labels = self.labels.0[rows.start];
        for y in rows.clone() {
            // Each height has its label in its lowest bits. One with no data stays the lowest.
            let ranked = |y: usize, labels: &[i32; COLUMNS]| {
                let mut row = [i32::MIN; COLUMNS];
                for x in 0..WIDTH {
                    row[x + 1] = if x < SIDE + 2 { heights.0[y][x] & !31 | labels[x] & 31 } else { i32::MIN };
                }
                row
            };
            let (before, after) = (y.saturating_sub(1).max(rows.start), (y + 1).min(rows.end - 1));
            let (below, above) = (ranked(before, &labels), ranked(after, &self.labels.0[after]));
            labels = self.labels.0[y];
            let (beside, mut new) = (ranked(y, &labels), labels);
            for x in 0..WIDTH {
                let highest = beside[x].max(beside[x + 2]).max(below[x + 1].max(above[x + 1]));
                new[x] = if heights.0[y][x] > self.bases.0[y][x] { highest & 31 } else { labels[x] };
            }
            self.labels.0[y] = new;
            row_by_row();
        }
    }

    /// Gives the planes of a part of a coarse block their new labels.
    #[inline(always)]
    pub fn write_labels(&self, part: usize, planes: &mut Planes, rows: Range<usize>) {
        let Some(labels) = &mut planes.labels else { return };
        for y in rows {
            let (row, start) = (&self.labels.0[y], y % SIDE * SIDE);
            if part.is_multiple_of(2) {
                labels[start..][..SIDE].iter_mut().zip(row).for_each(|(label, &new)| *label = new as u8);
            } else {
                (labels[start], labels[start + 1]) = (row[SIDE] as u8, row[SIDE + 1] as u8);
            }
            row_by_row();
        }
        planes.kinds |= self.kinds;
    }

    #[inline(always)]
    fn run_tops<'a>(&'a self, padded: &'a PaddedTile, at: USizeVec2, way: Direction) -> RunTops<'a> {
        RunTops {
            heights: padded.heights.row(at),
            lowest: padded.lowest.row(at),
            labels: self.labels.row(at),
            bases: self.bases.row(at),
            limits: self.limits[way.length].row(at),
        }
    }

    /// Relaxes the pairs along a direction that join two materials, or whose source has given all of its top run.
    #[inline(always)]
    fn exchange<const BOUNDED: bool>(
        &mut self,
        padded: &mut PaddedTile,
        block: &Block,
        way: Direction,
        is_backwards: bool,
    ) {
        let ((ends, between), rows) = (first_pair(way), block.owned.start..block.owned.end.min(SIDE));
        // All are found before any moves, since a vector that is read just after one of its lanes is written stalls.
        let mut steep = [0; SIDE];
        for y in rows.clone() {
            let [a, b] = [ends[0] + USizeVec2::new(0, y), ends[1] + USizeVec2::new(0, y)];
            let ([own, other], mut bits) = ([self.run_tops(padded, a, way), self.run_tops(padded, b, way)], 0_u32);
            for x in 0..SIDE {
                let is_steep = own.gives::<BOUNDED>(&other, x) | other.gives::<BOUNDED>(&own, x);
                bits |= (is_steep >> 31) as u32 & (1 << x);
            }
            steep[y] = bits;
            row_by_row();
        }
        for turn in rows.clone() {
            let y = if is_backwards { rows.start + rows.end - 1 - turn } else { turn };
            for at in each_bit(steep[y]).map(|x| USizeVec2::new(x, y)) {
                let pair = Pair { ends: [ends[0] + at, ends[1] + at], between: [between[0] + at, between[1] + at] };
                self.slide::<BOUNDED>(padded, block, pair, way.length);
            }
        }
    }

    #[inline(always)]
    fn slide<const BOUNDED: bool>(&mut self, padded: &mut PaddedTile, block: &Block, pair: Pair, length: usize) {
        let Pair { ends: [a, b], between } = pair;
        let (from, to) = if padded.heights[a] > padded.heights[b] { (a, b) } else { (b, a) };
        let bounds = |at| if BOUNDED { (padded.lowest[at], padded.highest[at]) } else { (LOWEST, HIGHEST) };
        let (mut top, mut level) = (padded.heights[from], padded.heights[to]);
        if BOUNDED && length > 0 && between.iter().any(|&at| is_wall(bounds(at).0, bounds(at).1, top)) {
            return;
        }
        let (floor, ceiling) = (bounds(from).0, bounds(to).1);
        while level != NO_DATA {
            if top == self.bases[from] {
                self.pop(block, from);
            }
            let source = Source { top, soil: top - floor.max(self.bases[from]), base: None };
            let steps = rule::amount(source, Surface { top: level, ceiling }, self.limits[length][from]);
            if steps <= 0 || (self.labels[to] != self.labels[from] && !self.push(block, to, level, self.labels[from])) {
                break;
            }
            (top, level) = (top - steps, level + steps);
            if top > self.bases[from] {
                break;
            }
        }
        (padded.heights[from], padded.heights[to]) = (top, level);
    }

    #[inline(always)]
    fn label(&mut self, at: USizeVec2, material: i32) {
        self.labels[at] = material;
        (0..3).for_each(|length| self.limits[length][at] = self.table[length][material as usize % MAX_MATERIALS]);
    }

    /// A cell's runs, and the nodes of its tile.
    #[inline(always)]
    fn touch<'a>(&mut self, block: &Block<'a>, at: USizeVec2) -> (&mut Under, &'a [Node]) {
        let (part, index) = locate(at);
        let buried = if let Part::Tile(planes, _) = block.parts[part] { planes.buried.as_ref() } else { None };
        let under = &mut self.unders[at.y][at.x];
        if self.touched[at.y] >> at.x & 1 == 0 {
            self.touched[at.y] |= 1 << at.x;
            (under.kept, under.count) = (buried.map_or(0, |it| it.first[index]), 0);
        }
        (under, buried.map_or(&[Node::END], |it| &it.nodes))
    }

    /// Ends a cell's top run, which is empty.
    #[inline(always)]
    fn pop(&mut self, block: &Block, at: USizeVec2) {
        let (under, nodes) = self.touch(block, at);
        let material = if let Some(count) = under.count.checked_sub(1) {
            under.count = count;
            under.materials[usize::from(count)]
        } else {
            let node = &nodes[usize::from(under.kept)];
            under.kept = node.below;
            node.material
        };
        let last = usize::from(under.count).checked_sub(1);
        self.bases[at] = last.map_or(nodes[usize::from(under.kept)].top, |last| under.tops[last]);
        self.label(at, material.into());
    }

    /// Has a cell that stands at `level` go on in `material`, and tells whether it could.
    #[inline(always)]
    fn push(&mut self, block: &Block, at: USizeVec2, level: i32, material: i32) -> bool {
        if level == self.bases[at] {
            self.pop(block, at);
        }
        let buried = self.labels[at];
        if buried != material {
            let (under, _) = self.touch(block, at);
            let count = usize::from(under.count);
            if count == MOST_NEW_RUNS {
                return false;
            }
            (under.tops[count], under.materials[count], under.count) = (level, buried as u8, under.count + 1);
            (self.bases[at], self.gained[locate(at).0]) = (level, self.gained[locate(at).0] + 1);
            self.label(at, material);
        }
        true
    }

    /// A bit for each cell of a part whose runs have changed, in a row of the padded tile.
    #[inline(always)]
    pub fn touched(&self, part: usize, y: usize) -> u32 {
        (self.touched[y] >> (part % 2 * SIDE)) as u32
    }

    pub fn prepare(&self, part: usize, planes: &mut Planes) -> Result<()> {
        if self.gained[part] == 0 {
            return Ok(());
        }
        let buried = planes.reserve_runs(self.gained[part])?;
        let cells = |y: usize| each_bit(self.touched(part, y)).map(move |x| y % SIDE * SIDE + x);
        let has_room = rows_in(part, &(0..SIDE + 2)).flat_map(cells).all(|index| buried.has_room(index));
        if has_room { Ok(()) } else { Err(Error::OutOfMemory) }
    }

    /// Gives the prepared planes of a part, which have their new heights, their new runs. It gives the padded tile's cells
    /// whose runs have changed.
    #[inline(always)]
    pub fn write(&self, part: usize, planes: &mut Planes, rows: Range<usize>) -> Area {
        let (left, width) = if part.is_multiple_of(2) { (0, SIDE) } else { (SIDE, 2) };
        let mut area = Area::EMPTY;
        for y in rows {
            let (start, touched) = (y % SIDE * SIDE, self.touched(part, y));
            for x in each_bit(touched) {
                let (index, under, mut material) =
                    (start + x, &self.unders[y][left + x], self.labels.0[y][left + x] as u8);
                let levels = [planes.heights[index], planes.floor(index)];
                if let Some(buried) = &mut planes.buried {
                    while buried.first[index] != under.kept {
                        buried.pop(index);
                    }
                    for (&top, &material) in under.tops.iter().zip(&under.materials).take(under.count.into()) {
                        buried.push(index, top, material);
                    }
                    material = buried.tidy(index, under.count.into(), levels, material);
                }
                planes.label(index, material);
            }
            let (heights, bases, mut spent) = (&planes.heights[start..][..width], &self.bases.0[y][left..][..width], 0);
            for x in 0..width {
                spent |= u32::from(heights[x] == bases[x]) << x;
            }
            each_bit(spent).for_each(|x| planes.shed_runs(start + x));
            if touched != 0 {
                let cell = |x: u32| IVec2::new((left as u32 + x) as i32, y as i32);
                area = area.union(Area::pair(cell(touched.trailing_zeros()), cell(touched.ilog2())));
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
