//! The state of the grid: tiles made on first write, the layers over them, and the lists of work to do.

pub(crate) mod saved;
mod stack;
mod start;
pub(crate) mod tile;
mod transfer;
mod wake;

use glam::IVec2;
pub(crate) use stack::{HOST, Stratum};
use tile::{NO_DATA, NONE, SIDE, Strata, Tile};
pub(crate) use transfer::{Parcel, Place};

use super::{
    Options, Order,
    area::Area,
    palette::{DIRECTIONS, Direction, Palette},
    rule::HIGHEST,
};
use crate::{Result, memory};

/// A cell of a tile that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Spot {
    pub cell: IVec2,
    pub tile: u32,
}

impl Spot {
    #[inline(always)]
    pub fn index(self) -> usize {
        tile::index(self.cell)
    }
}

/// Lists of tiles. Each has room for every tile, so that adding to one cannot fail.
#[derive(Default)]
pub(crate) struct Lists {
    pub pending: Vec<u32>,
    pub restless: Vec<u32>,
    pub changed: Vec<u32>,
    pub undercut: Vec<u32>,
    pub open: Vec<u32>,
    pub covered: Vec<u32>,
}

pub(crate) struct Ground {
    pub grid: Area,
    pub base: i32,
    pub is_bank: bool,
    pub order: Order,
    pub directions: &'static [Direction],
    /// How many cells the longest move spans.
    pub reach: i32,
    pub palette: Palette,
    /// A row of tile ids for each row of tiles, empty until one of them is made.
    directory: Vec<Vec<u32>>,
    pub tiles: Vec<Tile>,
    pub lists: Lists,
    /// The work that was pending at the start, which a reset restores.
    pub work_at_start: Vec<Area>,
    /// The first material's limits at the start, under which all other terrain was stable.
    pub limits_at_start: [i32; 3],
    pub layers: Vec<Stratum>,
    first_free_layer: u32,
    pub host_layers: usize,
    /// Soil with nowhere to go.
    pub held: Vec<Parcel>,
    /// The steps of each material dropped off the grid or on no-data.
    pub exported: Vec<i64>,
    /// The cells that soil has avalanched from or to since this was last taken.
    pub moved: Area,
}

impl Ground {
    pub fn new(options: &Options, base: i32) -> Result<Self> {
        let size = IVec2::new(options.size[0] as i32, options.size[1] as i32);
        let palette = Palette::new(options);
        Ok(Self {
            grid: Area::sized(IVec2::ZERO, size),
            base,
            is_bank: options.bank,
            order: options.order,
            directions: &DIRECTIONS[..options.neighbours as usize],
            reach: if options.neighbours == 16 { 2 } else { 1 },
            directory: memory::filled(Vec::new(), (size.y as usize).div_ceil(SIDE))?,
            tiles: Vec::new(),
            lists: Lists::default(),
            work_at_start: Vec::new(),
            limits_at_start: palette.get(0).limits,
            layers: Vec::new(),
            first_free_layer: NONE,
            host_layers: 0,
            held: Vec::new(),
            exported: vec![0; palette.entries.len()],
            palette,
            moved: Area::EMPTY,
        })
    }

    /// The tile that holds `cell`, if it has been made.
    #[inline(always)]
    pub fn spot(&self, cell: IVec2) -> Option<Spot> {
        let tile = *self.directory.get(cell.y as u32 as usize / SIDE)?.get(cell.x as u32 as usize / SIDE)?;
        (tile != NONE).then_some(Spot { cell, tile })
    }

    /// The neighbour at `offset`, unless it is a wall. Every cell near an open tile has been made.
    #[inline(always)]
    pub fn beside(&self, spot: Spot, offset: IVec2) -> Option<Spot> {
        let cell = spot.cell + offset;
        let same_tile = ((cell.x ^ spot.cell.x) | (cell.y ^ spot.cell.y)) as usize / SIDE == 0;
        let other = if same_tile { Spot { cell, ..spot } } else { self.spot(cell)? };
        (self.terrain(other) != NO_DATA).then_some(other)
    }

    #[inline(always)]
    pub fn tile(&self, spot: Spot) -> &Tile {
        &self.tiles[spot.tile as usize]
    }

    #[inline(always)]
    pub fn strata(&self, spot: Spot) -> &Strata {
        &self.tile(spot).strata
    }

    #[inline(always)]
    pub fn strata_mut(&mut self, spot: Spot) -> &mut Strata {
        &mut self.tiles[spot.tile as usize].strata
    }

    #[inline(always)]
    pub fn terrain(&self, spot: Spot) -> i32 {
        self.strata(spot).heights[spot.index()]
    }

    /// The underside of the lowest layer.
    #[inline(always)]
    pub fn ceiling(&self, spot: Spot) -> i32 {
        self.tile(spot).cover.as_ref().map_or(HIGHEST, |cover| cover.ceiling[spot.index()])
    }

    /// The terrain at any cell, which is `NO_DATA` off the grid.
    #[inline]
    pub fn height(&self, cell: IVec2) -> i32 {
        match self.spot(cell) {
            Some(spot) => self.terrain(spot),
            None if self.grid.contains(cell) => self.base,
            None => NO_DATA,
        }
    }

    /// The parts of `area` that are on the grid, one for each tile, whether made or not.
    #[inline]
    pub fn pieces(&self, area: Area) -> impl Iterator<Item = Area> + use<> {
        let area = area.clip(self.grid);
        let side = SIDE as i32;
        let tiles = Area { min: area.min >> SIDE.ilog2(), max: ((area.max - 1) >> SIDE.ilog2()) + 1 };
        tiles.cells().map(move |tile| Area::sized(tile * side, IVec2::splat(side)).clip(area))
    }

    /// Hands `visit` each run of terrain heights in `area`, with the cell that starts it.
    #[inline]
    pub fn runs(&self, area: Area, mut visit: impl FnMut(IVec2, &[i32])) {
        let flat = [self.base; SIDE];
        for piece in self.pieces(area) {
            let (heights, width) =
                (self.spot(piece.min).map(|spot| &self.strata(spot).heights), piece.size().x as usize);
            for start in (piece.min.y..piece.max.y).map(|y| IVec2::new(piece.min.x, y)) {
                visit(start, &heights.map_or(&flat[..], |heights| &heights[tile::index(start)..])[..width]);
            }
        }
    }

    pub fn pristine(&self, corner: IVec2) -> Result<Strata> {
        Strata::pristine(corner, self.grid, self.base, self.is_bank, self.palette.is_mixed())
    }

    /// The tile that holds a cell of the grid, made if need be.
    pub fn make(&mut self, cell: IVec2) -> Result<Spot> {
        if let Some(spot) = self.spot(cell) {
            return Ok(spot);
        }
        let corner = cell & !(SIDE as i32 - 1);
        let strata = self.pristine(corner)?;
        let row = &mut self.directory[cell.y as usize / SIDE];
        if row.is_empty() {
            *row = memory::filled(NONE, (self.grid.max.x as usize).div_ceil(SIDE))?;
        }
        let Lists { pending, restless, changed, undercut, open, covered } = &mut self.lists;
        for list in [pending, restless, changed, undercut, open, covered] {
            list.try_reserve(self.tiles.len() + 1 - list.len())?;
        }
        let [pending, changed, undercut] = [Area::EMPTY; 3];
        let (is_edited, is_open, start, cover) = (false, false, None, None);
        memory::push(
            &mut self.tiles,
            Tile { corner, strata, is_edited, is_open, start, cover, pending, has_flowed: true, changed, undercut },
        )?;
        let tile = self.tiles.len() as u32 - 1;
        row[cell.x as usize / SIDE] = tile;
        Ok(Spot { cell, tile })
    }

    /// Does every allocation that writing to a tile needs, so that a failure comes before any soil has moved.
    #[inline(always)]
    pub fn open(&mut self, tile: u32) -> Result<()> {
        if self.tiles[tile as usize].is_open { Ok(()) } else { self.open_closed(tile) }
    }

    #[cold]
    fn open_closed(&mut self, id: u32) -> Result<()> {
        self.surround(id)?;
        let tile = &mut self.tiles[id as usize];
        tile.start = tile.is_edited.then(|| tile.strata.try_clone()).transpose()?;
        (tile.is_open, tile.is_edited) = (true, true);
        self.lists.open.push(id);
        Ok(())
    }

    /// Makes the tiles round one.
    pub fn surround(&mut self, tile: u32) -> Result<()> {
        self.pieces(self.tiles[tile as usize].area().grown(1)).try_for_each(|piece| self.make(piece.min).map(drop))
    }

    /// Makes and opens every tile of `area`.
    pub fn open_area(&mut self, area: Area) -> Result<()> {
        self.pieces(area).try_for_each(|piece| self.make(piece.min).and_then(|spot| self.open(spot.tile)))
    }

    /// Puts tiles in an order that does not depend on when they were made.
    pub fn sort(&self, tiles: &mut [u32]) {
        tiles.sort_unstable_by_key(|&id| {
            let corner = self.tiles[id as usize].corner;
            i64::from(corner.y) << 32 | i64::from(corner.x)
        });
    }
}
