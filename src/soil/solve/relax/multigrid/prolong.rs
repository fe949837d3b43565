//! Hands a coarse grid's changes down to the next finer one, with the exact volume of each coarse cell.

use glam::IVec2;

use super::{
    board::Ground,
    crew::{Desk, Task},
    level::{CoarseTile, Level, QUARTERS},
    restrict::{HALF, HalfRow, fours},
};
use crate::{
    Result,
    soil::{
        base::{area::Area, rule::LOWEST, sets::each_bit, simd::row_by_row},
        terrain::{
            planes::Planes,
            tile::{self, NO_DATA, Plane, SIDE},
        },
    },
};

/// A finer tile, and what has been handed down to it.
pub struct Heir<G> {
    pub ground: G,
    pub changed: Area,
    /// The largest change of a coarse cell over it.
    pub most: i32,
    /// Its old heights, if it is a tile of a field with several materials.
    pub before: Option<Plane>,
}

impl<G> Heir<G> {
    pub fn new(ground: G) -> Self {
        Self { ground, changed: Area::EMPTY, most: 0, before: None }
    }
}

/// The coarse tile over a finer one, and where its quarter starts.
fn parent(level: &Level, finer_corner: IVec2) -> (&CoarseTile, usize) {
    let first = finer_corner / 2;
    (level.get(first & !(SIDE as i32 - 1)).expect("only what has changed is handed down"), tile::index(first))
}

/// Finds the cells of each heir that will change, and opens it if there are any. This is all that can fail.
pub struct Opening<'a> {
    pub level: &'a Level,
    pub is_last: bool,
}

impl<G: Ground> Task<Heir<G>> for Opening<'_> {
    #[inline(always)]
    fn run(&self, heir: &mut Heir<G>, _: &mut Desk) -> Result<()> {
        let (tile, start) = parent(self.level, heir.ground.corner());
        let (new, old, mut columns, mut rows) = (&tile.cells().planes, tile.old(), 0_u32, 0_u32);
        let mut most = [0; HALF];
        for y in 0..HALF {
            let (at, mut bits) = (start + y * SIDE, 0);
            let (now, then) = (&new.heights[at..][..HALF], &old[at..][..HALF]);
            for x in 0..HALF {
                let change = now[x].wrapping_sub(then[x]).wrapping_abs();
                bits |= (change.wrapping_neg() >> 31) as u32 & (1 << x);
                most[x] = most[x].max(change);
            }
            (columns, rows) = (columns | bits, rows | u32::from(bits != 0) << y);
            row_by_row();
        }
        if rows != 0 {
            let cell = |x: u32, y: u32| heir.ground.corner() + 2 * IVec2::new(x as i32, y as i32);
            let (min, max) =
                (cell(columns.trailing_zeros(), rows.trailing_zeros()), cell(columns.ilog2(), rows.ilog2()));
            heir.changed = Area { min, max: max + 2 };
            heir.most = std::hint::black_box(most).into_iter().max().unwrap_or(0);
            let planes = heir.ground.open()?;
            heir.before = (self.is_last && planes.labels.is_some()).then(|| planes.heights.try_clone()).transpose()?;
        }
        Ok(())
    }
}

pub struct Prolongation<'a> {
    pub level: &'a Level,
    /// Whether the finer grid is the field's own, in whole steps.
    pub is_last: bool,
}

/// Values for the coarse cells over a finer tile, and for one more on each side.
type Bordered = [[i32; HALF + 2]; HALF + 2];

impl<G: Ground> Task<Heir<G>> for Prolongation<'_> {
    #[inline(always)]
    fn run(&self, heir: &mut Heir<G>, _: &mut Desk) -> Result<()> {
        if heir.changed.is_empty() {
            return Ok(());
        }
        let corner = heir.ground.corner();
        let ((tile, start), planes) = (parent(self.level, corner), heir.ground.open()?);
        let kinds = planes.kinds | tile.cells().planes.kinds;
        let (heights, changes) = self.surroundings(corner / 2);
        let limit = each_bit(kinds).map(|it| self.level.palette.get(it as u8).limits[0]).min().unwrap_or(0);
        for y in ((heir.changed.min.y - corner.y) / 2) as usize..((heir.changed.max.y - corner.y) / 2) as usize {
            self.share_out(planes, y, &heights, &changes, limit);
            row_by_row();
        }
        if !self.is_last && !kinds.is_power_of_two() {
            Self::label(planes, tile, start);
        }
        Ok(())
    }
}

/// The smaller of two differences if they agree in sign, and otherwise 0.
#[inline(always)]
fn minmod(a: i32, b: i32) -> i32 {
    a.min(b).max(0) + a.max(b).min(0)
}

/// The rise across a cell, from the heights on either side. Faces meet in sharp creases, so it is the steepest that they
/// allow: a blunt ridge would never be sharpened, since no soil flows up. Only at the foot of a face is it held back.
#[inline(always)]
fn slope([before, own, after]: [i32; 3], is_inside: bool) -> i32 {
    let (behind, ahead) = (own.wrapping_sub(before), after.wrapping_sub(own));
    let (behind, ahead) =
        (if before == NO_DATA { ahead } else { behind }, if after == NO_DATA { behind } else { ahead });
    let (both, steeper) = (behind.wrapping_add(ahead), behind.wrapping_abs().max(ahead.wrapping_abs()));
    let sharp = both.min(steeper).max(steeper.wrapping_neg());
    let blunt = minmod(minmod(behind, ahead).wrapping_mul(2), both >> 1);
    let rise = if is_inside { sharp } else { blunt };
    if (before == NO_DATA) & (after == NO_DATA) { 0 } else { rise }
}

/// Splits a sum in two parts that differ by about `rise`, neither under its floor. An odd step goes to the lower.
#[inline(always)]
fn split(sum: i32, rise: i32, floors: [i32; 2]) -> [i32; 2] {
    let second = sum.wrapping_add(rise).wrapping_add(i32::from(rise < 0)) >> 1;
    let second = second.max(floors[1]).min(sum.wrapping_sub(floors[0]));
    [sum.wrapping_sub(second), second]
}

impl Prolongation<'_> {
    /// The heights and the changes of the coarse cells from `first` on, with their border.
    #[inline(always)]
    fn surroundings(&self, first: IVec2) -> (Bordered, Bordered) {
        let (mut heights, mut changes) = ([[NO_DATA; HALF + 2]; HALF + 2], [[0; HALF + 2]; HALF + 2]);
        let half = HALF as i32;
        let pieces = [(0, 0, half, half), (-1, 0, 1, half), (half, 0, 1, half), (0, -1, half, 1), (0, half, half, 1)];
        for (x, y, width, height) in pieces {
            let from = first + IVec2::new(x, y);
            let Some(tile) = self.level.get(from & !(SIDE as i32 - 1)).filter(|tile| tile.is_fresh) else { continue };
            let (new, old, left) = (&tile.cells().planes.heights, tile.old(), (x + 1) as usize);
            for row in 0..height as usize {
                let (at, to) = (tile::index(from) + row * SIDE, (y + 1) as usize + row);
                if width == 1 {
                    (heights[to][left], changes[to][left]) = (new[at], new[at] - old[at]);
                    continue;
                }
                let (new, old, mut change) = (&new[at..][..HALF], &old[at..][..HALF], [0; HALF]);
                for x in 0..HALF {
                    change[x] = new[x].wrapping_sub(old[x]);
                }
                heights[to][1..][..HALF].copy_from_slice(new);
                changes[to][1..][..HALF].copy_from_slice(&change);
                row_by_row();
            }
        }
        (heights, changes)
    }

    /// Gives the four cells under each coarse one of a row its change. They keep their shape, unless the change there
    /// or beside it is half the `limit` or more: then they take the coarse grid's slope, if no wall parts them.
    #[inline(always)]
    fn share_out(&self, planes: &mut Planes, y: usize, heights: &Bordered, changes: &Bordered, limit: i32) {
        let [a, b, c, d] = fours(&planes.heights, y);
        let floors = match &planes.floor {
            Some(plane) => fours(plane, y),
            None => [[LOWEST; HALF]; 4],
        };
        let (to_sum, from_rise) = if self.is_last { (0, QUARTERS.ilog2()) } else { (QUARTERS.ilog2(), 0) };
        let in_sums = |rise: i32| rise.wrapping_add(1 << from_rise >> 1) >> from_rise;
        let finer_limit = limit >> (1 + from_rise);
        let mut new: [HalfRow; 4] = [[0; HALF]; 4];
        for x in 0..HALF {
            let (height, change) = (heights[y + 1][x + 1], changes[y + 1][x + 1]);
            let [left, right, below, above] =
                [changes[y + 1][x], changes[y + 1][x + 2], changes[y][x + 1], changes[y + 2][x + 1]];
            let largest = change.abs().max(left.abs().max(right.abs())).max(below.abs().max(above.abs()));
            let (low, high) = (a[x].wrapping_add(b[x]), c[x].wrapping_add(d[x]));
            let mut along = in_sums(minmod(change - left, right - change));
            let mut across = in_sums(minmod(change - below, above - change)).wrapping_add(high.wrapping_sub(low));
            let mut rises = [b[x].wrapping_sub(a[x]), d[x].wrapping_sub(c[x])];
            let [floor_a, floor_b, floor_c, floor_d] = [floors[0][x], floors[1][x], floors[2][x], floors[3][x]];
            let rock = floor_a.max(floor_b).max(floor_c.max(floor_d));
            let has_wall = rock.wrapping_sub(a[x].min(b[x]).min(c[x].min(d[x]))) > finer_limit;
            if (if has_wall { -1 } else { largest }) >= limit / 2 {
                along = in_sums(
                    slope([heights[y + 1][x], height, heights[y + 1][x + 2]], (left != 0) & (right != 0))
                        .min(limit)
                        .max(-limit),
                );
                across = in_sums(
                    slope([heights[y][x + 1], height, heights[y + 2][x + 1]], (below != 0) & (above != 0))
                        .min(limit)
                        .max(-limit),
                );
                rises = [0; 2];
            }
            let sum = low.wrapping_add(high).wrapping_add(change << to_sum);
            let [low, high] = split(sum, across, [floor_a.wrapping_add(floor_b), floor_c.wrapping_add(floor_d)]);
            let [new_a, new_b] = split(low, rises[0].wrapping_add(along >> 1), [floor_a, floor_b]);
            let [new_c, new_d] = split(high, rises[1].wrapping_add(along.wrapping_sub(along >> 1)), [floor_c, floor_d]);
            let kept = |new, old| if change == 0 { old } else { new };
            (new[0][x], new[1][x]) = (kept(new_a, a[x]), kept(new_b, b[x]));
            (new[2][x], new[3][x]) = (kept(new_c, c[x]), kept(new_d, d[x]));
        }
        let (mut below, mut above) = ([0; SIDE], [0; SIDE]);
        for x in 0..HALF {
            (below[2 * x], below[2 * x + 1]) = (new[0][x], new[1][x]);
            (above[2 * x], above[2 * x + 1]) = (new[2][x], new[3][x]);
        }
        planes.heights[2 * y * SIDE..][..SIDE].copy_from_slice(&below);
        planes.heights[(2 * y + 1) * SIDE..][..SIDE].copy_from_slice(&above);
    }

    /// Gives each cell of a coarse grid that is under one that has risen that one's material.
    #[inline(always)]
    fn label(planes: &mut Planes, tile: &CoarseTile, start: usize) {
        let new = &tile.cells().planes;
        let (Some(labels), Some(coarse)) = (&mut planes.labels, &new.labels) else { return };
        for y in 0..SIDE {
            let at = start + y / 2 * SIDE;
            let (now, then, coarse) = (&new.heights[at..][..HALF], &tile.old()[at..][..HALF], &coarse[at..][..HALF]);
            for (x, pair) in labels[y * SIDE..][..SIDE].as_chunks_mut::<2>().0.iter_mut().enumerate() {
                *pair = if now[x] > then[x] { [coarse[x]; 2] } else { *pair };
            }
        }
        planes.kinds |= new.kinds;
    }
}
