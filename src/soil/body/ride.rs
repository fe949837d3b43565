//! Relaxes the load of a body that touches nothing, on its own patch. What leaves the body falls.

use glam::{DVec3, IVec2};

use super::patch::{Patch, Span};
use crate::{
    Result,
    soil::{
        area::Area,
        palette::{Direction, Lump, Palette, each_way},
        relax::pair::{chosen, pass_over},
        rule::{self, LOWEST, Source, Surface},
    },
};

/// A bit for each column of a patch whose soil has changed since the last iteration began.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Unrest {
    #[serde(deserialize_with = "crate::snapshot::list")]
    pub bits: Vec<u64>,
    pub is_any: bool,
}

impl Unrest {
    /// Makes room for the columns of `patch`.
    pub fn reserve(&mut self, patch: &Patch) -> Result<()> {
        Ok(self.bits.try_reserve(patch.area().count().div_ceil(64))?)
    }

    /// Marks every loaded column.
    pub fn mark_all(&mut self, patch: &Patch) {
        self.bits.clear();
        self.bits.resize(patch.area().count().div_ceil(64), 0);
        self.is_any = false;
        patch.spans.iter().filter(|span| span.soil > 0).for_each(|span| self.mark(patch.area().index(span.cell)));
    }

    #[inline(always)]
    pub fn mark(&mut self, column: usize) {
        self.bits[column / 64] |= 1 << (column % 64);
        self.is_any = true;
    }

    /// The 64 bits that start at any column, on the patch or not.
    #[inline(always)]
    fn word_at(&self, column: isize) -> u64 {
        let word = |index: isize| u128::from(self.bits.get(index as usize).copied().unwrap_or(0));
        ((word(column >> 6) | word((column >> 6) + 1) << 64) >> (column & 63)) as u64
    }
}

/// One iteration on one patch.
pub struct Ride<'a> {
    pub patch: &'a mut Patch,
    pub unrest: &'a mut Unrest,
    pub palette: &'a mut Palette,
    pub directions: &'static [Direction],
    /// Soil that has left the body, at a point of the patch's lattice.
    pub spills: &'a mut Vec<(DVec3, Lump)>,
}

impl Ride<'_> {
    /// Gives the cells of the patch that soil moved from or to. `due` is scratch.
    pub fn iterate(&mut self, dice: u64, due: &mut Vec<u64>) -> Result<Area> {
        let width = self.patch.size.x;
        let stride = |offset: IVec2| (offset.y * width + offset.x) as isize;
        due.clear();
        due.try_reserve(self.unrest.bits.len())?;
        self.spills.try_reserve(self.patch.spans.len() * 2)?;
        due.extend(self.unrest.bits.iter().zip((0..).step_by(64)).map(|(&own, first)| {
            self.directions.iter().fold(own, |bits, way| bits | self.unrest.word_at(first + stride(way.offset)))
        }));
        self.unrest.bits.fill(0);
        self.unrest.is_any = false;

        let (mut moved, columns) = (Area::EMPTY, self.patch.area().count());
        for colour in [dice & 1, !dice & 1] {
            for (&word, first) in due.iter().zip((0..).step_by(64)) {
                let mut bits = word & 0x5555_5555_5555_5555 << colour;
                while bits != 0 {
                    let column = first + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    for from in if column < columns { self.patch.column(column) } else { 0..0 } {
                        for way in chosen(self.directions, self.steep_ways(from, column), dice, column as u32) {
                            if self.patch.spans[from].soil == 0 {
                                break;
                            }
                            let beside = column.wrapping_add_signed(stride(way.offset));
                            if self.relax(from, beside, way) {
                                let cell = self.patch.spans[from].cell;
                                moved = moved.union(Area::pair(cell, cell + way.offset));
                                self.unrest.mark(column);
                                self.unrest.mark(beside);
                            }
                        }
                    }
                }
            }
        }
        Ok(moved)
    }

    /// A bit for each direction in which soil on a span may avalanche. Most pairs are stable, and this shows it quickly.
    #[inline(always)]
    fn steep_ways(&self, from: usize, column: usize) -> u32 {
        let (patch, span) = (&*self.patch, &self.patch.spans[from]);
        if span.soil == 0 {
            return 0;
        }
        let stable = span.surface().top - self.palette.get(span.material).limits[0];
        each_way(self.directions, |way| {
            let spans = patch.column(column.wrapping_add_signed((way.offset.y * patch.size.x + way.offset.x) as isize));
            let lowest = &patch.spans[spans.start.min(patch.spans.len() - 1)];
            spans.is_empty() | (span.top < lowest.bottom) | (lowest.surface().top < stable)
        })
    }

    fn cross(&self, cell: IVec2, mut source: Source, way: Direction) -> Option<Source> {
        for offset in way.between() {
            let layers = self.patch.spans_at(cell + offset).iter().map(|span| (span.bottom, span.top));
            source.base = Some(pass_over(source, source.base?, layers)?);
        }
        Some(source)
    }

    #[inline(always)]
    fn relax(&mut self, from: usize, beside: usize, way: Direction) -> bool {
        let Span { cell, material, .. } = self.patch.spans[from];
        let source = self.patch.spans[from].source();
        let Some(source) = (if way.length > 0 { self.cross(cell, source, way) } else { Some(source) }) else {
            return false;
        };
        let indices = self.patch.column(beside);
        let spans = &self.patch.spans[indices.clone()];
        let far_below = Surface { top: LOWEST, ceiling: Patch::underside(spans) };
        let (to, surface) = rule::target(source, far_below, indices.zip(spans.iter().map(Span::surface)));
        if source.top - surface.top <= self.palette.get(material).limits[way.length] {
            return false;
        }
        let becomes =
            to.map(|to| &self.patch.spans[to]).filter(|span| span.soil > 0).map_or(material, |span| span.material);
        let steps = self.palette.avalanche(source, material, surface, becomes, way.length);
        if steps <= 0 {
            return false;
        }
        let mut lump = Lump { steps: steps.into(), material };
        self.patch.spans[from].soil -= steps;
        match to {
            Some(to) => self.patch.spans[to].catch(&mut lump, self.palette),
            None => self.spills.push(((cell + way.offset).as_dvec2().extend(source.top.into()), lump)),
        }
        true
    }
}
