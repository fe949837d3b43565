//! The grid: tiles made on first write, the layers over them, and the lists of unfinished work.
//!
//! A tile exists if it has been edited or is next to one that has, and for no other reason. Work is listed by tile, so
//! that rule is what makes two fields with the same soil behave alike, whatever happened to them before.

mod changes;
mod copy;
mod cover;
mod layers;
mod lend;
mod lists;
mod open;
pub mod planes;
mod read;
pub mod runs;
pub mod saved;
mod start;
pub mod tile;
mod work;

use glam::IVec2;
pub use layers::{GridLayer, HOST, MAX_LAYERS, Place};
pub use lend::LentTile;
use lists::Lists;
use planes::{Background, Planes, Profile};
use start::Start;
use tile::{Canopy, NO_DATA, SIDE, Tile};
pub use work::{ActiveTile, Work};

use super::base::{
    NONE,
    area::Area,
    direction::Direction,
    options::{Options, Order},
    rule::HIGHEST,
    simd::InstructionSet,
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

/// Enough for the feet of one robot, which come and go over the seams of tiles.
const SPARE_CANOPIES: usize = 8;

pub struct Terrain {
    grid: Area,
    background: Background,
    is_bank: bool,
    is_mixed: bool,
    order: Order,
    instructions: InstructionSet,
    directions: &'static [Direction],
    reach: i32,
    /// A row of tile ids for each row of tiles, empty until one of them is made.
    directory: Vec<Vec<u32>>,
    tiles: Vec<Tile>,
    lists: Lists,
    start: Start,
    layers: Vec<GridLayer>,
    /// Canopies with no layers, for the next tiles that need one. It never grows past the room that it starts with.
    spare_canopies: Vec<Canopy>,
    first_free_layer: u32,
    host_layers: usize,
    has_cover: bool,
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
        let background = Background::flat(height, options.bank);
        Ok(Self {
            grid: Area::sized(IVec2::ZERO, size),
            background,
            is_bank: options.bank,
            is_mixed,
            order: options.order,
            instructions: options.instruction_set,
            directions: options.directions(false),
            reach: if options.neighbours == 16 { 2 } else { 1 },
            directory: memory::filled(Vec::new(), (size.y as usize).div_ceil(SIDE))?,
            tiles: Vec::new(),
            lists: Lists::default(),
            start: Start::new(background),
            layers: Vec::new(),
            spare_canopies: memory::with_capacity(SPARE_CANOPIES)?,
            first_free_layer: NONE,
            host_layers: 0,
            has_cover: false,
            host_layer_area: None,
            avalanched: Area::EMPTY,
            removed: Vec::new(),
            is_all_changed: false,
        })
    }

    #[inline(always)]
    pub fn grid(&self) -> Area {
        self.grid
    }

    #[inline(always)]
    pub fn background(&self) -> &Profile {
        &self.background.profile
    }

    pub fn whole_background(&self) -> &Background {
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

    /// For as many as there are or more, with the same reach. All ground that is not flat is checked again.
    pub fn set_directions(&mut self, directions: &'static [Direction]) {
        if std::mem::replace(&mut self.directions, directions).len() != directions.len() {
            self.wake_edited();
        }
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
        self.tile(spot).canopy.as_ref().map_or(HIGHEST, |canopy| canopy.ceiling[spot.index()])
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
