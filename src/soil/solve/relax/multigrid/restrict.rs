//! Sums a grid up on the next coarser one.

use glam::{IVec2, USizeVec2};

use super::{
    super::block::part_offset,
    board::tile_at,
    crew::{Desk, Task},
    level::{ALL_STEEP, Cells, CoarseTile, Level, QUARTERS, RANGE},
};
use crate::{
    Result,
    soil::{
        base::{
            area::Area,
            options::MAX_MATERIALS,
            rule::{HIGHEST, LOWEST},
            sets::each_bit,
            simd::row_by_row,
        },
        store::{Store, palette::Palette},
        terrain::{
            planes::{Background, Planes, Profile},
            tile::{NO_DATA, Plane, SIDE, index},
        },
    },
};

/// The coarse cells across one finer tile.
pub const HALF: usize = SIDE / 2;
/// Added to the rank of a cell that has no loose soil.
const FIRM: u16 = 1 << 15;
pub type HalfRow = [i32; HALF];

/// For each coarse cell of row `y` over a finer tile, its four values: left and right below, and left and right above.
#[inline(always)]
pub fn fours<T: Copy + Into<i32>>(plane: &Plane<T>, y: usize) -> [HalfRow; 4] {
    let (rows, mut fours) = (plane.rows(), [[0; HALF]; 4]);
    let (below, above) = (&rows[2 * y], &rows[2 * y + 1]);
    for x in 0..HALF {
        (fours[0][x], fours[1][x]) = (below[2 * x].into(), below[2 * x + 1].into());
        (fours[2][x], fours[3][x]) = (above[2 * x].into(), above[2 * x + 1].into());
    }
    fours
}

/// Fills coarse tiles from the grid under them.
pub struct Restriction<'a> {
    store: &'a Store,
    /// `None` stands for the field's own grid.
    finer: Option<&'a Level>,
    /// The finer grid's planes where it has no tile.
    flat: Planes,
    grid: Area,
    /// The coarse cells under bodies.
    shaded: Vec<Area>,
    /// For each material, a number that sorts as its limit does, and has the material in its low byte.
    ranks: [u16; MAX_MATERIALS],
}

/// A tile of the finer grid.
struct Finer<'a> {
    planes: &'a Planes,
    ceiling: Option<&'a Plane>,
    coarse: Option<&'a CoarseTile>,
}

impl<'a> Restriction<'a> {
    pub fn new(store: &'a Store, finer: Option<&'a Level>, grid: Area, shaded: Vec<Area>) -> Result<Self> {
        let mut flat = *store.background();
        if finer.is_some() {
            let is_in_range = flat.height.abs() <= RANGE / QUARTERS;
            let (height, floor) = (flat.height.wrapping_mul(QUARTERS), coarse_floor(flat.floor, QUARTERS));
            flat = Profile { height: if is_in_range { height } else { NO_DATA }, floor, ..flat };
        }
        let flat = Planes::uniform(
            &Background::plain(flat),
            USizeVec2::splat(SIDE),
            store.is_bank(),
            store.palette().is_mixed(),
        )?;
        let (entries, mut ranks) = (store.palette().entries(), [0; MAX_MATERIALS]);
        for ((material, rank), entry) in (0..).zip(&mut ranks).zip(entries) {
            *rank = (entries.iter().filter(|it| it.limits < entry.limits).count() as u16) << 8 | material;
        }
        Ok(Self { store, finer, flat, grid, shaded, ranks })
    }

    fn palette(&self) -> &Palette {
        self.finer.map_or(self.store.palette(), |level| &level.palette)
    }

    /// What a finer height is multiplied by.
    fn scale(&self) -> i32 {
        if self.finer.is_some() { 1 } else { QUARTERS }
    }

    fn finer_tile(&self, corner: IVec2) -> Finer<'_> {
        let flat = Finer { planes: &self.flat, ceiling: None, coarse: None };
        match self.finer {
            Some(level) => level.get(corner).filter(|tile| tile.is_fresh).map_or(flat, |tile| Finer {
                planes: &tile.cells().planes,
                ceiling: None,
                coarse: Some(tile),
            }),
            None => self.store.spot(corner).map(|spot| self.store.tile(spot)).map_or(flat, |tile| Finer {
                planes: &tile.planes,
                ceiling: tile.canopy.as_ref().map(|canopy| &canopy.ceiling),
                coarse: None,
            }),
        }
    }
}

#[inline(always)]
fn coarse_floor(floor: i32, scale: i32) -> i32 {
    floor.clamp(LOWEST / scale, HIGHEST / scale) * scale
}

impl Task<&mut CoarseTile> for Restriction<'_> {
    #[inline(always)]
    fn run(&self, tile: &mut &mut CoarseTile, _: &mut Desk) -> Result<()> {
        let finer = [0, 1, 2, 3].map(|part| self.finer_tile(2 * tile.corner + part_offset(part)));
        let is_mixed = self.palette().is_mixed();
        let cells = match &mut tile.cells {
            Some(cells) => cells,
            empty => {
                let blank = Background::flat(0, false);
                let planes = Planes::uniform(&blank, USizeVec2::splat(SIDE), false, is_mixed)?;
                empty.insert(Cells { planes, steep: Plane::filled(0)? })
            }
        };
        let kinds = finer.iter().fold(0, |kinds, it| kinds | it.planes.kinds);
        if finer.iter().any(|it| it.planes.floor.is_some()) {
            Plane::ensure(&mut cells.planes.floor, LOWEST)?;
        } else {
            cells.planes.floor = None;
        }
        (cells.planes.kinds, cells.planes.has_holes) = (kinds, false);
        for (part, finer) in finer.iter().enumerate() {
            let start = (part_offset(part) / 2).as_usizevec2();
            let inside = self.grid.max - tile.corner - start.as_ivec2();
            self.sum_up(finer, cells, start.y * SIDE + start.x, inside);
            self.label(finer.planes, &mut cells.planes, start.y * SIDE + start.x);
        }
        // Soil must not jump through a body that is still clear of it.
        for cell in self.shaded.iter().flat_map(|area| area.clip(tile_at(tile.corner)).cells()) {
            (cells.planes.heights[index(cell)], cells.planes.has_holes) = (NO_DATA, true);
        }
        (tile.is_fresh, tile.is_open) = (true, false);
        Ok(())
    }
}

impl Restriction<'_> {
    /// Fills the quarter of a tile from the index `start`, of which the `inside` columns and rows are on the grid.
    #[inline(always)]
    fn sum_up(&self, finer: &Finer, cells: &mut Cells, start: usize, inside: IVec2) {
        let materials = each_bit(finer.planes.kinds).map(|material| self.palette().get(material as u8).limits);
        let (limits, scale) = (materials.min().unwrap_or_default(), self.scale());
        let (shift, range, mut holes) = ((QUARTERS / scale).ilog2(), RANGE / scale, [0; HALF]);
        let wedge = limits[0] * scale / 2;
        for y in 0..HALF {
            let ([a, b, c, d], at) = (fours(&finer.planes.heights, y), start + y * SIDE);
            // A cell is left to finer grids if any of its margins is negative. Signs vectorise better than tests do.
            let (mut heights, mut least, mut room) = ([0; HALF], [0; HALF], [0; HALF]);
            let width = if (y as i32) < inside.y { inside.x } else { 0 };
            for x in 0..HALF {
                let most = a[x].max(b[x]).max(c[x].max(d[x]));
                least[x] = a[x].min(b[x]).min(c[x].min(d[x]));
                heights[x] = a[x].wrapping_add(b[x]).wrapping_add(c[x].wrapping_add(d[x])) >> shift;
                room[x] = least[x].wrapping_add(range) | range.wrapping_sub(most) | (width - 1 - x as i32);
            }
            if let Some(ceiling) = finer.ceiling {
                let [a, b, c, d] = fours(ceiling, y);
                for x in 0..HALF {
                    room[x] |= a[x].min(b[x]).min(c[x].min(d[x])).wrapping_sub(HIGHEST);
                }
            }
            if let Some(plane) = &mut cells.planes.floor {
                let mut floors = [LOWEST; HALF];
                if let Some([a, b, c, d]) = finer.planes.floor.as_ref().map(|plane| fours(plane, y)) {
                    for x in 0..HALF {
                        let highest = a[x].max(b[x]).max(c[x].max(d[x]));
                        let sill = highest.max(LOWEST / scale).wrapping_mul(scale);
                        // Rock that stands over a cell beside it is a wall. It passes on only the soil that tops it.
                        heights[x] = if highest.wrapping_sub(least[x]) > limits[0] { sill } else { heights[x] };
                        // Soil that slopes down to the edge of a ledge leaves a wedge on it.
                        floors[x] = sill.wrapping_add(wedge).min(heights[x]);
                    }
                }
                plane[at..][..HALF].copy_from_slice(&floors);
            }
            for x in 0..HALF {
                heights[x] = if room[x] < 0 { NO_DATA } else { heights[x] };
                holes[x] |= room[x];
            }
            cells.planes.heights[at..][..HALF].copy_from_slice(&heights);
            let shares = match finer.coarse {
                Some(tile) => steep_shares(tile, y),
                None => self.steepness([a, b, c, d], limits),
            };
            let mut bytes = [0; HALF];
            for x in 0..HALF {
                bytes[x] = shares[x] as u8;
            }
            cells.steep[at..][..HALF].copy_from_slice(&bytes);
            row_by_row();
        }
        cells.planes.has_holes |= std::hint::black_box(holes).iter().any(|&room| room < 0);
    }

    /// All or none of each coarse cell: whether its four heights slope about as steeply as `limits` allow.
    #[inline(always)]
    fn steepness(&self, [a, b, c, d]: [HalfRow; 4], limits: [i32; 3]) -> HalfRow {
        let lengths = self.store.directions().len().ilog2() as usize - 1;
        // Twice the limit, less an eighth, since soil that is flowing is often a step flatter.
        let enough =
            |length: usize| if length < lengths { 2 * limits[length] - (limits[length] + 3) / 4 } else { i32::MAX };
        let (enough, mut shares) = ([enough(0), enough(1), enough(2)], [0; HALF]);
        for x in 0..HALF {
            let (rising, falling) = (d[x].wrapping_sub(a[x]), b[x].wrapping_sub(c[x]));
            let (along, across) =
                (rising.wrapping_add(falling).wrapping_abs(), rising.wrapping_sub(falling).wrapping_abs());
            let (most, both) = (along.max(across), along.wrapping_add(across));
            let short = most.wrapping_sub(enough[0]) & both.wrapping_sub(enough[1]);
            shares[x] = !((short & most.wrapping_add(both).wrapping_sub(enough[2])) >> 31) & i32::from(ALL_STEEP);
        }
        shares
    }

    /// Gives each coarse cell the second gentlest of the loose materials under it. Soil finds its way through a gentle
    /// material that is common, and not through a trace.
    #[inline(never)]
    fn label(&self, finer: &Planes, planes: &mut Planes, start: usize) {
        let Some(labels) = &mut planes.labels else { return };
        if finer.kinds.is_power_of_two() {
            return (0..HALF).for_each(|y| labels[start + y * SIDE..][..HALF].fill(finer.kinds.ilog2() as u8));
        }
        let Some(materials) = &finer.labels else { return };
        for y in 0..HALF {
            let mut ranks = [0; 2 * SIDE];
            for (rank, &material) in ranks.iter_mut().zip(&materials[2 * y * SIDE..]) {
                *rank = self.ranks[usize::from(material) % MAX_MATERIALS];
            }
            if let Some(floors) = &finer.floor {
                let levels = finer.heights[2 * y * SIDE..].iter().zip(&floors[2 * y * SIDE..]);
                ranks
                    .iter_mut()
                    .zip(levels)
                    .for_each(|(rank, (top, floor))| *rank |= if top <= floor { FIRM } else { 0 });
            }
            for (x, label) in labels[start + y * SIDE..][..HALF].iter_mut().enumerate() {
                let [a, b, c, d] = [ranks[2 * x], ranks[2 * x + 1], ranks[SIDE + 2 * x], ranks[SIDE + 2 * x + 1]];
                let second = a.min(b).max(c.min(d)).min(a.max(b).min(c.max(d)));
                *label = if second < FIRM { second } else { a.min(b).min(c.min(d)) } as u8;
            }
        }
    }
}

/// The mean of the shares under each coarse cell of a row. A cell that has changed counts as steep.
#[inline(always)]
fn steep_shares(finer: &CoarseTile, y: usize) -> HalfRow {
    let Cells { planes, steep } = finer.cells();
    let (mut columns, mut means) = ([0; SIDE], [0; HALF]);
    for y in [2 * y, 2 * y + 1] {
        let (shares, heights, old) = (&steep.rows()[y], &planes.heights.rows()[y], &finer.old().rows()[y]);
        for x in 0..SIDE {
            let is_changed = ((heights[x] ^ old[x]) as u32).min(1) as i32;
            columns[x] += (i32::from(shares[x]) | -is_changed) & i32::from(ALL_STEEP);
        }
    }
    for x in 0..HALF {
        means[x] = (columns[2 * x] + columns[2 * x + 1]) >> 2;
    }
    means
}
