//! Finishes thin streams of soil, which coarse grids cannot see, and which would creep a cell or two in an iteration.
//!
//! Along one line of cells the rule has a direct solution. Add to each height the limits of the pairs above it: the line
//! is stable if those sums never fall. So runs that do fall are pooled to their mean, which is isotonic regression. The
//! rule's own moves along that line would end in the same place.

use glam::IVec2;

use super::{
    super::kernel::is_wall,
    board::Ground,
    carry::Stream,
    crew::{Crew, Desk, Task},
};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area, direction::Direction, options::MAX_MATERIALS, rule::HIGHEST, sets::each_bit, simd::row_by_row,
        },
        store::palette::Palette,
        terrain::{
            LentTile, Spot,
            planes::Planes,
            tile::{NO_DATA, SIDE},
        },
    },
};

/// With more tiles than this, the ground is cut into about [`STRIPS`] for threads to share.
const MOST_TILES_IN_ONE: usize = 1024;
const STRIPS: usize = 32;
/// In tiles. A slanting line near the edge of a strip is cut short, so most lines must be far from one.
const NARROWEST_STRIP: usize = 4;
/// A run that would change a cell by more limits than this is left alone, since soil should go sideways from it too.
const MOST_CHANGE: i64 = 2;
/// The most cells of a line on either side of where it was found, which keeps its sums within 64 bits.
const LONGEST: usize = 1 << 13;
/// The longest move, in cells along an axis.
const PADDING: usize = 2;

struct Plot<'a> {
    tile: LentTile<'a>,
    /// Its strip, and then the y and x of its corner.
    key: [i32; 3],
    is_pending: bool,
    changed: Area,
}

/// The tiles whose lines are to be settled.
pub struct Plots<'a>(Vec<Plot<'a>>);

impl<'a> Plots<'a> {
    /// Each of the `tiles` comes with whether it is pending.
    pub fn new(tiles: impl Iterator<Item = (bool, LentTile<'a>)>) -> Result<Self> {
        let plots = tiles.map(|(is_pending, tile)| {
            let (corner, changed) = (tile.corner(), Area::EMPTY);
            Plot { tile, key: [0, corner.y, corner.x], is_pending, changed }
        });
        memory::collect(plots).map(Self)
    }

    /// Settles the lines that run along `direction` or against it. Threads share strips of tiles that run the same way,
    /// whose edges `salt` places. After an error no soil is lost, and the outcomes hold.
    pub fn settle(&mut self, palette: &Palette, direction: Direction, salt: u64, crew: &mut Crew) -> Result<()> {
        let (tiles, offset) = (self.0.len(), direction.offset);
        let width = (tiles.isqrt() / STRIPS).max(NARROWEST_STRIP) as i32 * offset.abs().element_sum();
        for Plot { key: [strip, y, x], .. } in self.0.iter_mut().filter(|_| tiles > MOST_TILES_IN_ONE) {
            *strip = (offset.perp_dot(IVec2::new(*x, *y) / SIDE as i32) + i32::from(salt as u16)).div_euclid(width);
        }
        self.0.sort_unstable_by_key(|plot| plot.key);
        let lines = Lines { palette, directions: [direction, Direction { offset: -offset, ..direction }] };
        crew.share(&mut memory::collect(self.0.chunk_by_mut(|a, b| a.key[0] == b.key[0]))?, tiles, &lines)
    }

    pub fn outcomes(self) -> impl Iterator<Item = Area> {
        self.0.into_iter().map(|plot| plot.changed)
    }
}

/// Settles the lines of a strip, one way and then the other.
struct Lines<'a> {
    palette: &'a Palette,
    directions: [Direction; 2],
}

impl Task<&mut [Plot<'_>]> for Lines<'_> {
    #[inline(always)]
    fn run(&self, plots: &mut &mut [Plot], _: &mut Desk) -> Result<()> {
        let seen = memory::filled([0; SIDE], plots.len())?;
        let mut strip = Strip { plots, palette: self.palette, cells: Vec::new(), pools: Vec::new(), seen };
        for direction in self.directions {
            strip.seen.fill([0; SIDE]);
            for tile in 0..strip.plots.len() {
                let plot = &strip.plots[tile];
                let limits = each_bit(plot.tile.planes().kinds).map(|it| self.palette.get(it as u8).limits);
                let Some(limits) = limits.min().filter(|_| plot.is_pending) else { continue };
                let corner = plot.tile.corner();
                for (y, bits) in (0..).zip(steep_cells(plot.tile.planes(), direction.offset, limits[direction.length]))
                {
                    for x in each_bit(bits) {
                        if strip.seen[tile][y as usize] >> x & 1 == 0 {
                            strip.settle(
                                Spot { cell: corner + IVec2::new(x as i32, y), tile: tile as u32 },
                                direction,
                            )?;
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

/// A bit for each cell of a tile that is over `limit` above the cell at `offset`, if that is in the tile too.
#[inline(always)]
fn steep_cells(planes: &Planes, offset: IVec2, limit: i32) -> [u32; SIDE] {
    let (heights, mut rows) = (planes.heights.rows(), [0; SIDE]);
    // The heights again, between cells that are too high to take soil.
    let mut padded = [[HIGHEST; SIDE + 2 * PADDING]; SIDE + 2 * PADDING];
    for (padded, row) in padded[PADDING..].iter_mut().zip(heights) {
        padded[PADDING..][..SIDE].copy_from_slice(row);
    }
    let start = (offset + PADDING as i32).as_usizevec2();
    for y in 0..SIDE {
        let (from, to, mut steep) = (&heights[y], &padded[start.y + y][start.x..][..SIDE], 0);
        for x in 0..SIDE {
            steep |= (limit.wrapping_sub(from[x]).wrapping_add(to[x]) >> 31) as u32 & (1 << x);
        }
        rows[y] = steep;
        row_by_row();
    }
    rows
}

/// A cell under the open sky. Its spot's tile is an index of its strip's plots.
#[derive(Clone, Copy)]
struct Cell {
    spot: Spot,
    height: i32,
    floor: i32,
    material: u8,
    /// The sum of the limits from the top of its line down to it.
    fall: i64,
}

/// Cells in a row down a line, which end as one slope at the limit.
#[derive(Clone, Copy)]
struct Pool {
    cells: usize,
    /// Of their heights with their falls added.
    sum: i64,
    /// That height at its top and at its foot, where any steps left over go.
    first: i64,
    last: i64,
}

struct Strip<'a, 'b> {
    plots: &'a mut [Plot<'b>],
    palette: &'a Palette,
    /// The line in hand, from the top down.
    cells: Vec<Cell>,
    pools: Vec<Pool>,
    /// For each plot, a bit for each cell of the runs that were left alone. Each would walk its whole line again in vain.
    seen: Vec<[u32; SIDE]>,
}

impl Strip<'_, '_> {
    #[inline(always)]
    fn cell(&self, spot: Spot) -> Option<Cell> {
        let (tile, index) = (&self.plots[spot.tile as usize].tile, spot.index());
        let (planes, is_open) = (tile.planes(), tile.ceiling().is_none_or(|ceiling| ceiling[index] == HIGHEST));
        let (height, floor, material) = (planes.heights[index], planes.floor(index), planes.material(index));
        (is_open && height != NO_DATA).then_some(Cell { spot, height, floor, material, fall: 0 })
    }

    #[inline(always)]
    fn beside(&self, from: Spot, offset: IVec2) -> Option<Cell> {
        let (cell, mut tile) = (from.cell + offset, from.tile);
        if ((cell ^ from.cell) >> SIDE.ilog2()) != IVec2::ZERO {
            let corner = cell & !(SIDE as i32 - 1);
            tile = self.plots.binary_search_by_key(&[corner.y, corner.x], |it| [it.key[1], it.key[2]]).ok()? as u32;
        }
        self.cell(Spot { cell, tile })
    }

    /// The next cell of a line, unless a wall stands between.
    #[inline(always)]
    fn next(&self, from: Cell, direction: Direction) -> Option<Cell> {
        let to = self.beside(from.spot, direction.offset)?;
        let is_passable = |offset| {
            self.beside(from.spot, offset).is_some_and(|it| !is_wall(it.floor, HIGHEST, from.height.min(to.height)))
        };
        (direction.length == 0 || direction.between().into_iter().all(is_passable)).then_some(to)
    }

    /// Settles the line through a cell, if soil would slide from there.
    #[inline(never)]
    fn settle(&mut self, seed: Spot, direction: Direction) -> Result<()> {
        let limit = |cell: Cell| self.palette.get(cell.material).limits[direction.length];
        let Some(seed) = self.cell(seed).filter(|it| it.height > it.floor) else { return Ok(()) };
        if self.next(seed, direction).is_none_or(|below| seed.height - below.height <= limit(seed)) {
            return Ok(());
        }
        self.cells.clear();
        memory::push(&mut self.cells, seed)?;
        for is_up in [true, false] {
            let (mut last, offset) = (seed, if is_up { -direction.offset } else { direction.offset });
            for _ in 0..LONGEST {
                let Some(mut cell) = self.next(last, Direction { offset, ..direction }) else { break };
                let (high, low) = if is_up { (cell, last) } else { (last, cell) };
                let (drop, limit) = (high.height - low.height, limit(high));
                // Bare rock that stands over the next cell has nothing to give.
                if drop > limit && high.height == high.floor {
                    break;
                }
                cell.fall = last.fall + i64::from(if is_up { -limit } else { limit });
                memory::push(&mut self.cells, cell)?;
                // Where the slope eases, the soil stops.
                if drop < limit - limit / 2 {
                    break;
                }
                last = cell;
            }
            if is_up {
                self.cells.reverse();
            }
        }
        self.pool()?;
        let mut first = 0;
        for index in 0..self.pools.len() {
            let pool = self.pools[index];
            if pool.cells > 1 && !self.lay(first, pool)? {
                for Cell { spot, .. } in &self.cells[first..][..pool.cells] {
                    self.seen[spot.tile as usize][spot.index() / SIDE] |= 1 << (spot.index() % SIDE);
                }
            }
            first += pool.cells;
        }
        Ok(())
    }

    fn pool(&mut self) -> Result<()> {
        self.pools.clear();
        self.pools.try_reserve(self.cells.len())?;
        for cell in &self.cells {
            let level = i64::from(cell.height) + cell.fall;
            let mut pool = Pool { cells: 1, sum: level, first: level, last: level };
            while let Some(above) = self.pools.pop_if(|above| above.last > pool.first) {
                let (cells, sum) = (pool.cells + above.cells, pool.sum + above.sum);
                let first = sum.div_euclid(cells as i64);
                pool = Pool { cells, sum, first, last: first + i64::from(sum > first * cells as i64) };
            }
            self.pools.push(pool);
        }
        Ok(())
    }

    /// Gives the cells from `first` on their pool's slope, unless one would go under its floor or change too much.
    /// It tells whether it has.
    fn lay(&mut self, first: usize, pool: Pool) -> Result<bool> {
        let run = &self.cells[first..][..pool.cells];
        let lower = run.len() - (pool.sum - pool.first * run.len() as i64) as usize;
        let laid = run.iter().enumerate().map(|(at, cell)| (cell, pool.first + i64::from(at >= lower) - cell.fall));
        let (changes, most) =
            (laid.filter(|&(cell, new)| new != cell.height.into()), MOST_CHANGE * (run[1].fall - run[0].fall));
        for (cell, new) in changes.clone() {
            if new < cell.floor.into() || (new - i64::from(cell.height)).abs() > most {
                return Ok(false);
            }
            self.plots[cell.spot.tile as usize].tile.open()?;
        }
        // Soil that slides is taken from the top of the line and laid further down, as a stream passes over its bed.
        let mut is_pure = true;
        for (cell, new) in changes.clone() {
            let planes = self.plots[cell.spot.tile as usize].tile.planes();
            is_pure &= cell.material == run[0].material && new >= planes.base(cell.spot.index()).into();
        }
        if !is_pure {
            for (cell, _) in changes.clone().filter(|&(cell, new)| new > cell.height.into()) {
                let planes = self.plots[cell.spot.tile as usize].tile.open()?;
                if !planes.reserve_runs(SIDE + MAX_MATERIALS)?.has_room(cell.spot.index()) {
                    return Ok(false);
                }
            }
        }
        let mut stream = Stream(&mut [0; MAX_MATERIALS]);
        for (cell, new) in changes {
            let Plot { tile, changed, .. } = &mut self.plots[cell.spot.tile as usize];
            let (planes, index) = (tile.open()?, cell.spot.index());
            if is_pure {
                planes.heights[index] = new as i32;
                planes.shed_runs(index);
            } else {
                stream.pass(planes, index, new as i32);
            }
            *changed = changed.union(Area::cell(cell.spot.cell));
        }
        Ok(true)
    }
}
