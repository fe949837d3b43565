//! Copies a tile and its border into a padded tile, relaxes them there, and copies back what changed.

use std::ops::Range;

use glam::{IVec2, USizeVec2};

use super::{
    kernel::{Class, Limits, PaddedTile, Sheet, WithMargins},
    mixed::{Labelling, MixedTile, Mixing},
};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            rule::{HIGHEST, LOWEST},
            simd::{InstructionSet, row_by_row},
        },
        store::palette::Palette,
        terrain::{
            planes::{Planes, Profile},
            tile::{NO_DATA, Plane, SIDE},
        },
    },
};

/// One tile of a block.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// With the underside of the lowest layer, if it has any.
    Tile(&'a Planes, Option<&'a Plane>),
    Flat(&'a Profile),
    Wall,
}

impl Part<'_> {
    /// A bit for each label in a block.
    #[inline(always)]
    fn kinds(parts: [Self; 4]) -> u32 {
        let of = |part| match part {
            Self::Tile(planes, _) => planes.kinds,
            Self::Flat(flat) => 1 << flat.material,
            Self::Wall => 0,
        };
        of(parts[0]) | of(parts[1]) | of(parts[2]) | of(parts[3])
    }
}

/// A tile, and those right of it, above it, and both.
pub struct Block<'a> {
    pub corner: IVec2,
    pub parts: [Part<'a>; 4],
    /// The padded tile's rows that hold the lower ends of the pairs to relax.
    pub owned: Range<usize>,
    /// What each cell adds to the limits of its pairs.
    pub margins: Option<&'a Sheet>,
}

/// How closely materials are followed where they meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Each run moves as it is.
    Runs,
    /// Only heights move, under the limits of the labels as they are. The materials are carried later.
    Heights,
    /// The cells are coarse, and have no runs. Their labels follow the soil.
    Coarse,
}

/// What to do in every padded tile.
#[derive(Clone, Copy)]
pub struct Passes<'a> {
    pub palette: &'a Palette,
    /// The classes of one pass after another.
    pub classes: &'a [Class],
    pub classes_in_a_pass: usize,
    pub reach: usize,
    /// Whether pairs of two materials are taken from the top row down.
    pub is_backwards: bool,
    pub detail: Detail,
    pub set: InstructionSet,
}

/// A padded tile, and what the last block has left in it.
pub struct Workspace {
    padded: PaddedTile,
    /// Empty until two materials meet.
    mixed: Vec<MixedTile>,
    corner: IVec2,
    rows: Range<usize>,
    /// That of the passes, if the block has several materials that can move.
    detail: Option<Detail>,
}

/// From a block's corner to that of one of its parts.
#[inline(always)]
pub fn part_offset(part: usize) -> IVec2 {
    IVec2::new(part as i32 & 1, part as i32 >> 1) * SIDE as i32
}

/// The padded tile's `rows` that fall in a part.
#[inline(always)]
pub fn rows_in(part: usize, rows: &Range<usize>) -> Range<usize> {
    if part < 2 { rows.start..rows.end.min(SIDE) } else { SIDE..rows.end.clamp(SIDE, SIDE + 2) }
}

/// Fills a sheet's `rows`. For each part, `source` gives a plane, or else one value for all its cells.
#[inline(always)]
pub fn gather<'a, T: Copy + Into<i32> + 'a>(
    sheet: &mut Sheet,
    rows: &Range<usize>,
    source: impl Fn(usize) -> (Option<&'a Plane<T>>, T),
) {
    for part in [0, 2] {
        load::<SIDE, T>(sheet, 0, source(part), rows_in(part, rows));
        load::<2, T>(sheet, SIDE, source(part + 1), rows_in(part, rows));
    }
}

/// Copies the first `WIDTH` columns of a tile's `rows` to the padded tile's from `left`, or fills those with `absent`.
#[inline(always)]
fn load<const WIDTH: usize, T: Copy + Into<i32>>(
    sheet: &mut Sheet,
    left: usize,
    (plane, absent): (Option<&Plane<T>>, T),
    rows: Range<usize>,
) {
    let (plane, flat) = (plane.map(Plane::rows), [absent; SIDE]);
    for y in rows {
        let row: &[T; WIDTH] = plane.map_or(&flat, |plane| &plane[y % SIDE]).first_chunk().expect("within a row");
        let mut wide = [0; WIDTH];
        for x in 0..WIDTH {
            wide[x] = row[x].into();
        }
        sheet.0[y][left..][..WIDTH].copy_from_slice(&wide);
        row_by_row();
    }
}

impl Workspace {
    pub fn new() -> Self {
        Self { padded: PaddedTile::new(), mixed: Vec::new(), corner: IVec2::ZERO, rows: 0..0, detail: None }
    }

    #[cold]
    fn make_mixed(&mut self) -> Result<()> {
        memory::collect([MixedTile::new()]).map(|mixed| self.mixed = mixed)
    }

    /// Relaxes a block in the padded tile.
    #[inline(always)]
    pub fn relax(&mut self, block: &Block, passes: Passes) -> Result<()> {
        let (kinds, mut has_holes, mut is_bounded) = (Part::kinds(block.parts), false, false);
        for part in block.parts {
            let (is_holed, has_bounds) = match part {
                Part::Tile(it, ceiling) => (it.has_holes, it.floor.is_some() || ceiling.is_some()),
                Part::Flat(flat) => (flat.height == NO_DATA, false),
                Part::Wall => (true, false),
            };
            (has_holes, is_bounded) = (has_holes | is_holed, is_bounded | has_bounds);
        }
        // A hole's margin keeps soil out of it, but does not stop a long move that passes it.
        is_bounded |= has_holes && (block.margins.is_none() || passes.classes_in_a_pass > 4);
        (self.corner, self.rows) = (block.corner, block.owned.start..block.owned.end + passes.reach);
        let has_runs = block.parts.iter().any(|part| matches!(part, Part::Tile(it, _) if it.buried.is_some()));
        let mut material = Some(kinds.max(1).ilog2() as u8);
        if (has_runs && passes.detail == Detail::Runs) || kinds.count_ones() > 1 {
            if self.mixed.is_empty() {
                self.make_mixed()?;
            }
            material = passes.set.run(Labelling { mixed: &mut self.mixed[0], block, passes });
        }
        self.detail = material.is_none().then_some(passes.detail);
        gather(&mut self.padded.heights, &self.rows, |part| match block.parts[part] {
            Part::Tile(planes, _) => (Some(&planes.heights), 0),
            Part::Flat(flat) => (None, flat.height),
            Part::Wall => (None, NO_DATA),
        });
        if is_bounded {
            self.gather_bounds(block);
            self.padded.is_coarse = passes.detail == Detail::Coarse;
        }
        let padded = &mut self.padded;
        if let Some(material) = material {
            let limits = passes.palette.get(material).limits;
            if is_bounded {
                for &class in passes.classes {
                    relax_class::<true>(padded, block, class, limits[class.direction.length]);
                }
            } else {
                for &class in passes.classes {
                    relax_class::<false>(padded, block, class, limits[class.direction.length]);
                }
            }
        } else if let [mixed] = &mut self.mixed[..] {
            passes.set.run(Mixing { mixed, padded, block, passes, is_bounded });
        }
        Ok(())
    }

    /// Leaves a cell with no data, or rock inside a body, no way to move.
    #[inline(always)]
    fn gather_bounds(&mut self, block: &Block) {
        let PaddedTile { heights, lowest, highest, .. } = &mut self.padded;
        gather(lowest, &self.rows, |part| match block.parts[part] {
            Part::Tile(planes, _) => (planes.floor.as_ref(), LOWEST),
            _ => (None, LOWEST),
        });
        gather(highest, &self.rows, |part| match block.parts[part] {
            Part::Tile(_, ceiling) => (ceiling, HIGHEST),
            _ => (None, HIGHEST),
        });
        for y in self.rows.clone() {
            let (heights, lowest, highest) = (&heights.0[y], &mut lowest.0[y], &mut highest.0[y]);
            for x in 0..SIDE + 8 {
                lowest[x] = lowest[x].min(heights[x]);
                highest[x] = if heights[x] == NO_DATA { NO_DATA } else { highest[x].max(heights[x]) };
            }
            row_by_row();
        }
    }

    /// The rows from the first to the last in which the padded tile differs from the planes of a part.
    #[inline(always)]
    pub fn changed_rows(&self, part: usize, planes: &Planes) -> Range<usize> {
        let (old, mut rows) = (planes.heights.rows(), rows_in(part, &self.rows));
        while rows.start < rows.end && self.is_same(part, old, rows.start) {
            rows.start += 1;
        }
        while rows.start < rows.end && self.is_same(part, old, rows.end - 1) {
            rows.end -= 1;
        }
        rows
    }

    #[inline(always)]
    fn is_same(&self, part: usize, old: &[[i32; SIDE]], y: usize) -> bool {
        let (old, new) = (&old[y % SIDE], &self.padded.heights.0[y]);
        let has_heights =
            if part.is_multiple_of(2) { is_equal::<SIDE>(old, new) } else { is_equal::<2>(old, &new[SIDE..]) };
        has_heights && (self.detail != Some(Detail::Runs) || self.mixed[0].touched(part, y) == 0)
    }

    /// Does every allocation that writing a part needs.
    #[inline(always)]
    pub fn prepare(&self, part: usize, planes: &mut Planes) -> Result<()> {
        if self.detail == Some(Detail::Runs) { self.mixed[0].prepare(part, planes) } else { Ok(()) }
    }

    /// Copies the padded tile's `rows` into the planes of a part, and gives the cells that changed.
    #[inline(always)]
    pub fn write(&self, part: usize, planes: &mut Planes, rows: Range<usize>) -> Area {
        let sheet = &self.padded.heights;
        let columns = if part.is_multiple_of(2) {
            store::<SIDE>(planes, sheet, 0, rows.clone())
        } else {
            store::<2>(planes, sheet, SIDE, rows.clone())
        };
        let mut relabelled = Area::EMPTY;
        match self.detail {
            Some(Detail::Runs) => relabelled = self.mixed[0].write(part, planes, rows.clone()),
            Some(Detail::Coarse) => self.mixed[0].write_labels(part, planes, rows.clone()),
            Some(Detail::Heights) | None => {}
        }
        let at = |x, y| USizeVec2::new(x, y).as_ivec2();
        let Area { min, max } =
            relabelled.union(Area { min: at(columns.start, rows.start), max: at(columns.end, rows.end) });
        Area { min: self.corner + min, max: self.corner + max }
    }
}

#[inline(always)]
pub fn relax_class<const BOUNDED: bool>(padded: &mut PaddedTile, block: &Block, class: Class, limits: impl Limits) {
    match block.margins {
        None => padded.relax::<BOUNDED>(class, block.owned.clone(), limits),
        Some(margins) => padded.relax::<BOUNDED>(class, block.owned.clone(), WithMargins(limits, margins)),
    }
}

#[inline(always)]
fn is_equal<const WIDTH: usize>(old: &[i32], new: &[i32]) -> bool {
    let mut difference = 0;
    for (old, new) in old[..WIDTH].iter().zip(&new[..WIDTH]) {
        difference |= old ^ new;
    }
    difference == 0
}

/// Copies `rows` into a tile, and gives the padded tile's columns from the first to the last that changed.
#[inline(always)]
fn store<const WIDTH: usize>(planes: &mut Planes, sheet: &Sheet, left: usize, rows: Range<usize>) -> Range<usize> {
    let (heights, mut differences) = (&mut *planes.heights, [0; WIDTH]);
    for y in rows {
        let new: [i32; WIDTH] = *sheet.0[y][left..].first_chunk().expect("rows are padded");
        let old: &mut [i32; WIDTH] = heights[y % SIDE * SIDE..].first_chunk_mut().expect("within a row");
        for x in 0..WIDTH {
            differences[x] |= old[x] ^ new[x];
        }
        *old = new;
        row_by_row();
    }
    // Hidden from the compiler, which otherwise takes some lanes of that loop out of their vectors.
    let differences = std::hint::black_box(differences);
    let unchanged_left = differences.iter().take_while(|&&difference| difference == 0).count();
    let unchanged_right = differences.iter().rev().take_while(|&&difference| difference == 0).count();
    left + unchanged_left..left + WIDTH - unchanged_right
}
