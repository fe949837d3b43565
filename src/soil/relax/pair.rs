//! The avalanche rule on the grid, one pair at a time: a check, and a move.

use super::kernel::is_wall;
use crate::{
    Result,
    soil::{
        area::Area,
        ground::{Ground, Place, Spot, tile::NONE},
        palette::{Direction, Lump},
        rule::{self, Source},
    },
};

/// A move that a check has found.
#[derive(Clone, Copy)]
pub struct Slide {
    pub from: Place,
    pub to: Place,
    pub lump: Lump,
}

/// The base with which soil on a layer leaves a column that a long move passes, or `None` if a layer there stops it.
/// The base rises with the floor, or the soil would pass under a floor that slopes up.
#[inline]
pub fn pass_over(source: Source, base: i32, layers: impl Iterator<Item = (i32, i32)>) -> Option<i32> {
    let mut below = layers.filter(|&(bottom, _)| bottom < source.top);
    below.try_fold(base, |base, (_, top)| (top < source.top).then_some(base.max(top)))
}

impl Ground {
    /// `source` as it arrives at the end of a long move, unless a wall stands in between.
    fn cross(&self, spot: Spot, mut source: Source, direction: Direction) -> Option<Source> {
        for offset in direction.between() {
            let between = self.beside(spot, offset)?;
            let floor = self.strata(between).floor(between.index());
            match source.base {
                None if is_wall(floor, self.ceiling(between).max(self.terrain(between)), source.top) => return None,
                None => {}
                Some(_) if floor >= source.top => return None,
                Some(base) => {
                    source.base = Some(pass_over(source, base, self.stack(between).map(|(_, l)| (l.bottom, l.top)))?);
                }
            }
        }
        Some(source)
    }

    /// What would avalanche from a place in one direction.
    #[inline(always)]
    pub fn check(&self, from: Place, direction: Direction) -> Option<Slide> {
        let spot = self.beside(from.spot, direction.offset)?;
        let (mut source, material) = self.source(from);
        if direction.length > 0 {
            source = self.cross(from.spot, source, direction)?;
        }
        let layers = self.stack(spot).map(|(id, layer)| (id, layer.surface()));
        let (layer, surface) = rule::target(source, self.surface(Place::terrain(spot)), layers);
        if source.top - surface.top <= self.palette.get(material).limits[direction.length] {
            return None;
        }
        let to = Place { spot, layer: layer.unwrap_or(NONE) };
        let steps = self.palette.avalanche(source, material, surface, self.blend(to, material), direction.length);
        (steps > 0).then_some(Slide { from, to, lump: Lump { steps: steps.into(), material } })
    }

    #[inline(always)]
    pub fn slide(&mut self, Slide { from, to, lump }: Slide) -> Result<()> {
        self.open(from.spot.tile)?;
        self.open(to.spot.tile)?;
        let landed = self.palette.convert(lump, self.blend(to, lump.material));
        self.add(from, -lump.steps as i32, lump.material);
        self.add(to, landed.steps as i32, landed.material);
        let both = Area::pair(from.spot.cell, to.spot.cell);
        self.moved = self.moved.union(both);
        if from.layer != NONE && to.layer != NONE {
            self.load_changed(from.spot.tile, both);
        } else {
            self.place_changed(from);
            self.place_changed(to);
        }
        Ok(())
    }

    /// Checks a place against each of `directions` in turn, moves what is unstable, and tells whether any was.
    #[inline(always)]
    pub fn relax_place(&mut self, from: Place, directions: impl Iterator<Item = Direction>) -> Result<bool> {
        let mut moved = false;
        for direction in directions {
            if let Some(slide) = self.check(from, direction) {
                self.slide(slide)?;
                moved = true;
            }
        }
        Ok(moved)
    }

    /// Relaxes the terrain of `area` pair by pair, where loose materials meet and vectors cannot.
    #[inline(never)]
    pub(super) fn relax_mixed(&mut self, area: Area, dice: u64) -> Result<bool> {
        let mut moved = false;
        for colour in [dice & 1, !dice & 1] {
            for cell in area.cells().filter(|cell| (cell.x + cell.y) as u64 & 1 == colour) {
                let Some(from) = self.spot(cell).map(Place::terrain) else { continue };
                if self.source(from).0.soil > 0 {
                    moved |=
                        self.relax_place(from, chosen(self.directions, u32::MAX, dice, (cell.x + 7 * cell.y) as u32))?;
                }
            }
        }
        Ok(moved)
    }
}

/// The directions whose bits are set in `ways`, in an order that differs from cell to cell and from one throw of `dice`
/// to the next.
#[inline(always)]
pub fn chosen(directions: &'static [Direction], ways: u32, dice: u64, cell: u32) -> impl Iterator<Item = Direction> {
    let (count, key) = (directions.len(), (dice ^ u64::from(cell)).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59);
    let (first, is_backwards, all) = (key as usize & (count - 1), key >= 16, (1_u32 << count) - 1);
    let mut left = ((ways & all) * (all + 2)) >> first & all;
    std::iter::from_fn(move || {
        let turn = if is_backwards { left.checked_ilog2()? } else { std::num::NonZero::new(left)?.trailing_zeros() };
        left ^= 1 << turn;
        Some(directions[(turn as usize + first) & (count - 1)])
    })
}
