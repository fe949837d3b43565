//! Counts the soil afresh.

use super::{
    Flier, Store,
    palette::{Lump, Palette},
};
use crate::soil::{
    base::rule::LOWEST,
    terrain::{
        planes::Planes,
        tile::{CELLS, NO_DATA, Tile},
    },
};

/// Where the soil is, exactly. Volumes are in height steps of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The sum of the terrain's heights, which is negative below height 0. A window counts up to its floor.
    pub terrain: i64,
    /// On bodies and on the host's layers.
    pub loads: i64,
    /// With nowhere to go. It returns where it was once there is room.
    pub held: i64,
    /// Dropped off the grid or on no-data.
    pub exported: i64,
    /// In the air, in the dynamic model.
    pub flying: i64,
    /// Pressed into the terrain in the dynamic model, as the loose soil that it was.
    pub compacted: i64,
    /// The mass of all six, with the remainders, in units of `step_volume` kilograms. It wraps at 64 bits, which keeps
    /// differences exact. Only the host's writes and pours, and an exchange, change it.
    pub mass: i64,
    /// The part of `mass` that is less than a height step of each material.
    pub remainders: i64,
    /// The cubic metres in one height step of one cell.
    pub step_volume: f64,
}

impl Totals {
    /// The whole volume. With one material and no swell, only the host's writes and pours change it.
    pub fn steps(&self) -> i64 {
        self.terrain + self.loads + self.held + self.exported + self.flying + self.compacted
    }
}

impl Palette {
    /// Masses wrap at 64 bits, and count from height 0 down or up.
    #[inline(always)]
    pub(super) fn column_mass(&self, height: i32, floor: i32, [bank, loose]: [u8; 2], is_bank: bool) -> i64 {
        let floor = if floor == LOWEST && !is_bank { 0 } else { floor };
        i64::from(floor) * self.get(bank).bank_density + i64::from(height - floor) * self.get(loose).loose_density
    }

    pub(super) fn tile_mass(&self, tile: &Tile, is_bank: bool) -> i64 {
        let planes = &tile.planes;
        let packed = planes.packed.as_ref().map_or(0, |plane| sum(plane.iter().copied()));
        if !self.is_mixed() {
            let counted =
                |(&floor, &height)| if height == NO_DATA || (floor == LOWEST && !is_bank) { 0 } else { floor };
            let floors =
                planes.floor.as_ref().map_or(0, |floors| sum(floors.iter().zip(&*planes.heights).map(counted)));
            return packed
                + floors * self.get(0).bank_density
                + (height_sum(tile) - floors) * self.get(0).loose_density;
        }
        let columns = planes.heights.iter().enumerate().filter(|&(_, &height)| height != NO_DATA);
        let mass = |(index, &height): (usize, &i32)| {
            let materials = [planes.bank_material(index), planes.loose_material(index)];
            self.column_mass(height, planes.floor(index), materials, is_bank)
        };
        packed + columns.map(mass).sum::<i64>()
    }

    /// The steps of loose soil that a column holds beyond its height.
    #[inline]
    pub fn packed_steps(&self, planes: &Planes, index: usize) -> i64 {
        let is_bare = planes.heights[index] <= planes.floor(index);
        let material = if is_bare { planes.bank_material(index) } else { planes.loose_material(index) };
        i64::from(planes.packed(index)) / self.get(material).loose_density
    }
}

/// A tile's values cannot overflow this, and a debug build's check of that would keep it from vectorising.
fn sum(values: impl Iterator<Item = i32>) -> i64 {
    values.map(i64::from).fold(0, i64::wrapping_add)
}

fn height_sum(tile: &Tile) -> i64 {
    sum(tile.planes.heights.iter().map(|&height| if height == NO_DATA { 0 } else { height }))
}

impl Store {
    /// The soil that is held, or still falling.
    pub(super) fn parcels(&self) -> impl Iterator<Item = Lump> {
        self.held.iter().map(|it| it.lump).chain(self.falling.iter().map(|it| it.lump))
    }

    /// The soil on layers and on spans. None is on both.
    fn loads(&self) -> impl Iterator<Item = Lump> {
        let on_layers = self.all_layers().iter().map(|layer| (layer.soil, layer.material));
        let on_spans = self.carriers.iter().flat_map(|it| &it.stamp.spans).map(|span| (span.soil, span.material));
        on_layers
            .chain(on_spans)
            .filter(|&(soil, _)| soil != 0)
            .map(|(soil, material)| Lump { steps: soil.into(), material })
    }

    pub fn held_steps(&self) -> i64 {
        self.parcels().map(|lump| lump.steps).sum()
    }

    pub fn exported_steps(&self) -> i64 {
        self.exported.iter().sum()
    }

    fn remainders(&self) -> i64 {
        self.palette.entries.iter().map(|entry| entry.remainder).sum()
    }

    /// The cells with data that no edited tile holds.
    fn background_cells(&self) -> i64 {
        let edited = self.edited_tiles().map(|(_, tile)| tile.area().clip(self.grid()).count() as i64).sum::<i64>();
        if self.background().height == NO_DATA {
            0
        } else {
            i64::from(self.grid().max.x) * i64::from(self.grid().max.y) - edited
        }
    }

    pub(super) fn mass_outside_tiles(&self) -> i64 {
        let flat = self.background();
        let materials = [flat.bank_material, flat.loose_material];
        let column = self.palette.column_mass(flat.height, flat.floor, materials, self.is_bank());
        let exports = (0..).zip(&self.exported).map(|(material, &steps)| Lump { steps, material });
        let flying = self.fliers().iter().map(Flier::lump);
        let lumps = self.loads().chain(self.parcels()).chain(flying).chain(exports).map(|lump| self.palette.mass(lump));
        let lumps = lumps.chain([self.window_mass()]);
        lumps.fold(column.wrapping_mul(self.background_cells()).wrapping_add(self.remainders()), i64::wrapping_add)
    }

    /// Counts all soil from the heights and loads themselves. The cost follows the tiles touched.
    pub fn totals(&self, step_volume: f64) -> Totals {
        let tiles = || self.edited_tiles().map(|(_, tile)| tile);
        let in_tiles = tiles().map(|tile| self.palette.tile_mass(tile, self.is_bank()));
        let packed = tiles().map(|tile| &tile.planes).filter(|planes| planes.packed.is_some());
        Totals {
            terrain: tiles().map(height_sum).sum::<i64>()
                + self.window_steps()
                + self.background_cells() * i64::from(self.background().height),
            loads: self.loads().map(|lump| lump.steps).sum(),
            held: self.held_steps(),
            exported: self.exported_steps(),
            flying: self.fliers().iter().map(|it| it.steps).sum(),
            compacted: packed.flat_map(|it| (0..CELLS).map(|index| self.palette.packed_steps(it, index))).sum(),
            mass: in_tiles.fold(self.mass_outside_tiles(), i64::wrapping_add),
            remainders: self.remainders(),
            step_volume,
        }
    }
}
