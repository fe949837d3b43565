//! The grid: tiles made on first write, the layers over them, and the lists of unfinished work.
//!
//! A tile exists if it has been edited or is next to one that has, and for no other reason. Work is listed by tile, so
//! that rule is what makes two fields with the same soil behave alike, whatever happened to them before.

mod changes;
mod layers;
pub mod planes;
pub mod saved;
mod start;
pub mod tile;
mod work;

use glam::{IVec2, USizeVec2};
pub use layers::{GridLayer, HOST, MAX_LAYERS, Place};
use planes::{Planes, Profile};
use start::Start;
use tile::{NO_DATA, SIDE, Tile};
pub use work::Work;

use super::base::{
    NONE,
    area::Area,
    direction::{DIRECTIONS, Direction},
    options::{Options, Order},
    rule::HIGHEST,
};
use crate::{Result, memory};

/// A cell of a tile that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub cell: IVec2,
    pub tile: u32,
}

impl Spot {
    #[inline(always)]
    pub fn index(self) -> usize {
        tile::index(self.cell)
    }
}

/// Lists of tiles, each named after what its tiles have. Each has room for every tile, so adding to one cannot fail.
#[derive(Default)]
struct Lists {
    pending: Vec<u32>,
    active: Vec<u32>,
    changed: Vec<u32>,
    undercut: Vec<u32>,
    swept: Vec<u32>,
    open: Vec<u32>,
    covered: Vec<u32>,
}

impl Lists {
    fn reserve(&mut self, tiles: usize) -> Result<()> {
        let Self { pending, active, changed, undercut, swept, open, covered } = self;
        let lists = [pending, active, changed, undercut, swept, open, covered];
        lists.into_iter().try_for_each(|list| Ok(list.try_reserve(tiles - list.len())?))
    }

    fn try_clone(&self, tiles: usize) -> Result<Self> {
        let copy = |list: &[u32]| -> Result<Vec<u32>> {
            let mut copy = memory::with_capacity(tiles)?;
            copy.extend(list);
            Ok(copy)
        };
        Ok(Self {
            pending: copy(&self.pending)?,
            active: copy(&self.active)?,
            changed: copy(&self.changed)?,
            undercut: copy(&self.undercut)?,
            swept: copy(&self.swept)?,
            open: copy(&self.open)?,
            covered: copy(&self.covered)?,
        })
    }
}

pub struct Terrain {
    grid: Area,
    /// The column that stands wherever no tile has been edited.
    background: Profile,
    is_bank: bool,
    is_mixed: bool,
    order: Order,
    directions: &'static [Direction],
    reach: i32,
    /// A row of tile ids for each row of tiles, empty until one of them is made.
    directory: Vec<Vec<u32>>,
    tiles: Vec<Tile>,
    lists: Lists,
    start: Start,
    layers: Vec<GridLayer>,
    first_free_layer: u32,
    host_layers: usize,
    /// The box round the host's layers, or `None` if it has to be found again.
    host_layer_area: Option<Area>,
    /// The cells that soil has avalanched from or to in this step.
    avalanched: Area,
    /// The tiles that a reset has removed since the host last asked for changes.
    removed: Vec<Area>,
    /// Whether the background's height has changed since then.
    is_all_changed: bool,
}

impl Terrain {
    pub fn new(options: &Options, height: i32) -> Result<Self> {
        let size = IVec2::new(options.size[0] as i32, options.size[1] as i32);
        let is_mixed = options.materials.len() > 1;
        let background = Profile::flat(height, options.bank, is_mixed);
        Ok(Self {
            grid: Area::sized(IVec2::ZERO, size),
            background,
            is_bank: options.bank,
            is_mixed,
            order: options.order,
            directions: &DIRECTIONS[..options.neighbours as usize],
            reach: if options.neighbours == 16 { 2 } else { 1 },
            directory: memory::filled(Vec::new(), (size.y as usize).div_ceil(SIDE))?,
            tiles: Vec::new(),
            lists: Lists::default(),
            start: Start::new(background),
            layers: Vec::new(),
            first_free_layer: NONE,
            host_layers: 0,
            host_layer_area: None,
            avalanched: Area::EMPTY,
            removed: Vec::new(),
            is_all_changed: false,
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            directory: memory::try_collect(self.directory.iter().map(|row| memory::copy(row)))?,
            tiles: memory::try_collect(self.tiles.iter().map(Tile::try_clone))?,
            lists: self.lists.try_clone(self.tiles.len())?,
            start: self.start.try_clone()?,
            layers: memory::copy(&self.layers)?,
            removed: memory::copy(&self.removed)?,
            ..*self
        })
    }

    #[inline(always)]
    pub fn grid(&self) -> Area {
        self.grid
    }

    #[inline(always)]
    pub fn background(&self) -> &Profile {
        &self.background
    }

    #[inline(always)]
    pub fn is_bank(&self) -> bool {
        self.is_bank
    }

    #[inline(always)]
    pub fn order(&self) -> Order {
        self.order
    }

    /// The ways in which soil avalanches.
    #[inline(always)]
    pub fn directions(&self) -> &'static [Direction] {
        self.directions
    }

    /// How many cells the longest avalanche spans.
    #[inline(always)]
    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// Every tile, by its id.
    #[inline(always)]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tiles that may differ from the background, with their ids.
    pub fn edited_tiles(&self) -> impl Iterator<Item = (u32, &Tile)> {
        (0..).zip(&self.tiles).filter(|(_, tile)| tile.is_edited)
    }

    pub fn is_edited(&self, cell: IVec2) -> bool {
        self.spot(cell).is_some_and(|spot| self.tile(spot).is_edited)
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
        (self.height_at(other) != NO_DATA).then_some(other)
    }

    #[inline(always)]
    pub fn tile(&self, spot: Spot) -> &Tile {
        &self.tiles[spot.tile as usize]
    }

    #[inline(always)]
    pub fn planes(&self, spot: Spot) -> &Planes {
        &self.tile(spot).planes
    }

    /// The planes of an open tile.
    #[inline(always)]
    pub fn planes_mut(&mut self, tile: u32) -> &mut Planes {
        let tile = &mut self.tiles[tile as usize];
        debug_assert!(tile.is_open, "a tile is written before it has saved its start");
        if cfg!(debug_assertions) {
            tile.audited_mass = None;
        }
        &mut tile.planes
    }

    #[inline(always)]
    pub fn height_at(&self, spot: Spot) -> i32 {
        self.planes(spot).heights[spot.index()]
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
            Some(spot) => self.height_at(spot),
            None if self.grid.contains(cell) => self.background.height,
            None => NO_DATA,
        }
    }

    /// What the column at any cell of the grid is made of.
    #[inline]
    pub fn profile(&self, cell: IVec2) -> Profile {
        let Some(spot) = self.spot(cell) else { return self.background };
        let (planes, index) = (self.planes(spot), spot.index());
        Profile {
            height: planes.heights[index],
            floor: planes.floor(index),
            bedrock: planes.bedrock(index),
            stood: planes.stood.as_ref().map_or(planes.heights[index], |stood| stood[index]),
            bank_material: planes.bank_material(index),
            loose_material: planes.loose_material(index),
            kinds: planes.kinds,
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

    /// The parts of `area` in tiles that exist, with their ids, at a cost that follows the fewer of the two.
    pub fn made_pieces(&self, area: Area) -> Result<Vec<(u32, Area)>> {
        if area.count() / tile::CELLS < self.tiles.len() {
            return memory::collect(self.pieces(area).filter_map(|piece| Some((self.spot(piece.min)?.tile, piece))));
        }
        let pieces = self.tiles.iter().map(|tile| tile.area().clip(area).clip(self.grid));
        memory::collect((0..).zip(pieces).filter(|(_, piece)| !piece.is_empty()))
    }

    /// Hands `visit` each run of terrain heights in `area`, with the cell that starts it.
    #[inline]
    pub fn runs(&self, area: Area, mut visit: impl FnMut(IVec2, &[i32])) {
        let flat = [self.background.height; SIDE];
        for piece in self.pieces(area) {
            let (heights, width) =
                (self.spot(piece.min).map(|spot| &self.planes(spot).heights), piece.size().x as usize);
            for start in (piece.min.y..piece.max.y).map(|y| IVec2::new(piece.min.x, y)) {
                visit(start, &heights.map_or(&flat[..], |heights| &heights[tile::index(start)..])[..width]);
            }
        }
    }

    /// The highest terrain in `area`, or `NO_DATA` if there is none.
    #[inline]
    pub fn highest(&self, area: Area) -> i32 {
        let mut highest = NO_DATA;
        self.runs(area, |_, run| highest = run.iter().fold(highest, |high, &height| high.max(height)));
        highest
    }

    /// The planes that the tile at `corner` has where the ground is `background` all over.
    pub fn uniform(&self, background: &Profile, corner: IVec2) -> Result<Planes> {
        let inside = (self.grid.max - corner).as_usizevec2().min(USizeVec2::splat(SIDE));
        Planes::uniform(background, inside, self.is_bank, self.is_mixed)
    }

    /// The tile that holds a cell of the grid, made if need be.
    fn make(&mut self, cell: IVec2) -> Result<Spot> {
        if let Some(spot) = self.spot(cell) {
            return Ok(spot);
        }
        let corner = cell & !(SIDE as i32 - 1);
        let planes = self.uniform(&self.background, corner)?;
        let row = &mut self.directory[cell.y as usize / SIDE];
        if row.is_empty() {
            *row = memory::filled(NONE, (self.grid.max.x as usize).div_ceil(SIDE))?;
        }
        self.lists.reserve(self.tiles.len() + 1)?;
        memory::push(&mut self.tiles, Tile::new(corner, planes))?;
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
        tile.start = tile.is_edited.then(|| tile.planes.try_clone()).transpose()?;
        (tile.is_open, tile.is_edited) = (true, true);
        self.lists.open.push(id);
        Ok(())
    }

    /// Makes the tiles round one.
    fn surround(&mut self, tile: u32) -> Result<()> {
        self.pieces(self.tiles[tile as usize].area().grown(1)).try_for_each(|piece| self.make(piece.min).map(drop))
    }

    /// Makes and opens the tile that holds a cell of the grid.
    #[inline]
    pub fn open_cell(&mut self, cell: IVec2) -> Result<Spot> {
        let spot = self.make(cell)?;
        self.open(spot.tile).map(|()| spot)
    }

    /// Makes and opens every tile of `area`.
    pub fn open_area(&mut self, area: Area) -> Result<()> {
        self.pieces(area).try_for_each(|piece| self.open_cell(piece.min).map(drop))
    }

    /// Replaces the background, and with it the tiles that have not been edited. A failure changes nothing.
    pub fn set_background(&mut self, background: Profile) -> Result<()> {
        let unedited = self.tiles.iter().filter(|tile| !tile.is_edited);
        let planes = memory::try_collect(unedited.map(|tile| self.uniform(&background, tile.corner)))?;
        for (tile, planes) in self.tiles.iter_mut().filter(|tile| !tile.is_edited).zip(planes) {
            tile.planes = planes;
        }
        self.is_all_changed |= background.height != self.background.height;
        self.background = background;
        Ok(())
    }

    /// The sum of `weigh` over the edited tiles. It is asked only about those written since the last call.
    pub fn audit_tiles(&mut self, weigh: impl Fn(&Tile) -> i64) -> i64 {
        self.tiles.iter_mut().filter(|tile| tile.is_edited).fold(0, |sum, tile| {
            let mass = tile.audited_mass.unwrap_or_else(|| weigh(tile));
            tile.audited_mass = Some(mass);
            sum.wrapping_add(mass)
        })
    }

    /// Puts tiles in an order that does not depend on when they were made.
    fn sort(&self, tiles: &mut [u32]) {
        tiles.sort_unstable_by_key(|&id| tile_order(self.tiles[id as usize].corner));
    }
}

/// A key that orders the tiles that hold cells by row, and then by column.
#[inline]
fn tile_order(cell: IVec2) -> i64 {
    i64::from(cell.y >> SIDE.ilog2()) << 32 | i64::from(cell.x >> SIDE.ilog2())
}
