//! A coarse grid. Each of its cells stands for four of the next finer one, and holds their mean height in quarter steps.
//!
//! Its tiles are made where they are needed, and are summaries until the grid itself changes them.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    super::{
        block::{Detail, rows_in},
        kernel::Sheet,
    },
    board::{Ground, corners},
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, simd::row_by_row},
        store::{Store, palette::Palette},
        terrain::{
            planes::Planes,
            tile::{NO_DATA, Plane, SIDE, index},
        },
    },
};

/// A coarse height is this many for each height step, so that on the first coarse grid it is the sum of four.
pub const QUARTERS: i32 = 4;
/// Coarse heights and limits stay under this, so that no sum overflows. Ground beyond it is left to the field's own grid.
pub const RANGE: i32 = 1 << 27;
/// The steep share of a cell that is steep all over.
pub const ALL_STEEP: u8 = 255;

/// A cell with a smaller steep share than this is *resting*, until it changes.
const MOSTLY_STEEP: i32 = 200;
/// A resting cell's limits are raised by the fall of a stable slope over this many of its widths. So only an avalanche
/// that would run over all of it wakes it, whatever ridges and hollows it hides.
const MARGIN_WIDTHS: i32 = 2;
/// The margin of a cell with no data: more than it can differ from any other.
const CLOSED: i32 = -2 * NO_DATA;
/// A grid narrower than this, in cells, has too few to be of use.
const FEWEST_CELLS: i32 = 8;

pub struct Cells {
    /// A cell that has to be left to finer grids has no data.
    pub planes: Planes,
    /// The share of each cell's ground that is about as steep as it can be.
    pub steep: Plane<u8>,
}

pub struct CoarseTile {
    pub corner: IVec2,
    pub cells: Option<Cells>,
    /// Whether `cells` sums up the finer grid as it is now, apart from this grid's own changes.
    pub is_fresh: bool,
    /// The heights before those changes, if `is_open`.
    pub before: Option<Plane>,
    pub is_open: bool,
    pub changed: Area,
    margin: i32,
}

pub struct Level {
    pub grid: Area,
    pub palette: Palette,
    /// What a resting cell adds to the limits of its pairs.
    margin: i32,
    pub tiles: Vec<CoarseTile>,
    ids: FxHashMap<IVec2, u32>,
    /// The cells that may be unstable.
    pub pending: Vec<Area>,
    /// The cells that have changed since the coarser grids last learned of it.
    pub news: Vec<Area>,
}

impl Level {
    /// The grid whose cells are 2 to the power `depth` of the field's across, unless the field cannot have one.
    pub fn new(store: &Store, depth: u32) -> Result<Option<Self>> {
        let (grid, scale) = (Area::sized(IVec2::ZERO, store.grid().max >> depth), QUARTERS << depth);
        let limits = || store.palette().entries().iter().map(|entry| entry.limits);
        let steepest = limits().map(|limits| limits[0]).max().unwrap_or(0);
        if grid.max.max_element() < FEWEST_CELLS || grid.is_empty() || steepest > RANGE / scale / 4 {
            return Ok(None);
        }
        // The first coarse grid needs none, since it cannot misplace soil by more than a cell.
        let margin = MARGIN_WIDTHS * ((1 << depth) - 2) * steepest * QUARTERS;
        Ok(Some(Self {
            grid,
            palette: store.palette().with_limits(|limit| limit * scale)?,
            margin,
            tiles: Vec::new(),
            ids: FxHashMap::default(),
            pending: Vec::new(),
            news: Vec::new(),
        }))
    }

    /// Keeps nothing but memory.
    pub fn forget(&mut self) {
        self.tiles.iter_mut().for_each(CoarseTile::outdate);
        self.pending.clear();
        self.news.clear();
    }

    pub fn get(&self, corner: IVec2) -> Option<&CoarseTile> {
        self.ids.get(&corner).map(|&id| &self.tiles[id as usize])
    }

    /// Whether a cell of `area` has changed, and is within a limit of a `height` in steps.
    pub fn reaches(&self, area: Area, height: f64) -> bool {
        let limit = self.palette.entries().iter().map(|entry| entry.limits[0]).max().unwrap_or(0);
        let least = height * f64::from(QUARTERS) - f64::from(limit);
        corners(area).filter_map(|corner| self.get(corner).filter(|tile| tile.is_open)).any(|tile| {
            let (new, old) = (&tile.cells().planes.heights, tile.old());
            area.clip(tile.changed).cells().map(index).any(|at| new[at] != old[at] && f64::from(new[at]) >= least)
        })
    }

    /// The id of the tile at a corner, which is listed if it is new.
    pub fn id(&mut self, corner: IVec2) -> Result<u32> {
        if let Some(&id) = self.ids.get(&corner) {
            return Ok(id);
        }
        let (id, margin, changed) = (self.tiles.len() as u32, self.margin, Area::EMPTY);
        self.ids.try_reserve(1)?;
        let tile = CoarseTile { corner, cells: None, is_fresh: false, before: None, is_open: false, changed, margin };
        memory::push(&mut self.tiles, tile)?;
        self.ids.insert(corner, id);
        Ok(id)
    }

    /// The finer grids have changed under `area`.
    pub fn outdate(&mut self, area: Area) -> Result<()> {
        corners(area.clip(self.grid)).try_for_each(|corner| {
            let id = self.id(corner)?;
            self.tiles[id as usize].outdate();
            Ok(())
        })
    }
}

impl CoarseTile {
    pub fn outdate(&mut self) {
        (self.is_fresh, self.is_open, self.changed) = (false, false, Area::EMPTY);
    }

    #[inline(always)]
    pub fn cells(&self) -> &Cells {
        self.cells.as_ref().expect("only fresh tiles are used")
    }

    /// Its heights as they were when it summed up the finer grid.
    #[inline(always)]
    pub fn old(&self) -> &Plane {
        self.before.as_ref().filter(|_| self.is_open).unwrap_or(&self.cells().planes.heights)
    }

    #[inline(always)]
    fn draw_margins<const WIDTH: usize>(&self, sheet: &mut Sheet, left: usize, rows: Range<usize>) {
        let Cells { planes, steep } = self.cells();
        let (heights, old, steep) = (planes.heights.rows(), self.old().rows(), steep.rows());
        for y in rows {
            let (heights, old, steep, mut margins) = (&heights[y % SIDE], &old[y % SIDE], &steep[y % SIDE], [0; WIDTH]);
            for x in 0..WIDTH {
                let change = heights[x].wrapping_sub(old[x]).wrapping_abs();
                let is_resting = ((i32::from(steep[x]) - MOSTLY_STEEP) & (change - 1)) >> 31;
                margins[x] = if heights[x] == NO_DATA { CLOSED } else { is_resting & self.margin };
            }
            sheet.0[y][left..][..WIDTH].copy_from_slice(&margins);
            row_by_row();
        }
    }
}

impl Ground for &mut CoarseTile {
    const DETAIL: Detail = Detail::Coarse;

    #[inline(always)]
    fn corner(&self) -> IVec2 {
        self.corner
    }

    #[inline(always)]
    fn planes(&self) -> &Planes {
        &self.cells().planes
    }

    #[inline(always)]
    fn ceiling(&self) -> Option<&Plane> {
        None
    }

    #[inline(always)]
    fn open(&mut self) -> Result<&mut Planes> {
        let planes = &mut self.cells.as_mut().expect("only fresh tiles are used").planes;
        if !self.is_open {
            match &mut self.before {
                Some(before) => **before = *planes.heights,
                None => self.before = Some(planes.heights.try_clone()?),
            }
            self.is_open = true;
        }
        Ok(planes)
    }

    #[inline(always)]
    fn margins<'a>(
        block: [Option<&Self>; 4],
        rows: Range<usize>,
        sheet: &'a mut Vec<Sheet>,
    ) -> Result<Option<&'a Sheet>> {
        if block[0].is_some_and(|tile| tile.margin == 0) {
            return Ok(None);
        } else if sheet.is_empty() {
            *sheet = memory::filled(Sheet::ZERO, 1)?;
        }
        for part in [0, 2] {
            let rows = rows_in(part, &rows);
            match block[part] {
                Some(tile) => tile.draw_margins::<SIDE>(&mut sheet[0], 0, rows.clone()),
                None => sheet[0].0[rows.clone()].iter_mut().for_each(|row| row[..SIDE].fill(CLOSED)),
            }
            match block[part + 1] {
                Some(tile) => tile.draw_margins::<2>(&mut sheet[0], SIDE, rows),
                None => sheet[0].0[rows].iter_mut().for_each(|row| row[SIDE..][..2].fill(CLOSED)),
            }
        }
        Ok(sheet.first())
    }
}
