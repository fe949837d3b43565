//! Counts the soil afresh.

use super::{Field, bodies};
use crate::soil::{
    ground::{HOST, tile::NO_DATA},
    palette::Lump,
    rule::LOWEST,
};

/// Where the soil is, exactly. Volumes are in height steps of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The sum of the terrain's heights, which is negative below height 0.
    pub terrain: i64,
    /// On bodies and on the host's layers.
    pub loads: i64,
    /// With nowhere to go. It returns where it was once there is room.
    pub held: i64,
    /// Dropped off the grid or on no-data.
    pub exported: i64,
    /// The mass of all four, with the remainders, in units of `step_volume` kilograms. It wraps at 64 bits, which keeps
    /// differences exact. Only the host's writes and pours change it.
    pub mass: i64,
    /// The part of `mass` that is less than a height step of each material.
    pub remainders: i64,
    /// The cubic metres in one height step of one cell.
    pub step_volume: f64,
}

impl Totals {
    /// The whole volume. With one material and no swell, only the host's writes and pours change it.
    pub fn steps(&self) -> i64 {
        self.terrain + self.loads + self.held + self.exported
    }
}

impl Field {
    /// The held and the exported soil, in height steps.
    pub(super) fn astray(&self) -> (i64, i64) {
        (self.parcels().map(|lump| lump.steps).sum(), self.ground.exported.iter().sum())
    }

    fn parcels(&self) -> impl Iterator<Item = Lump> {
        self.ground.held.iter().chain(self.workshop.falling.iter().map(|(parcel, _)| parcel)).map(|parcel| parcel.lump)
    }

    /// Counts all soil from the heights and loads themselves. The cost follows the tiles touched.
    pub fn totals(&self) -> Totals {
        let (ground, palette) = (&self.ground, &self.ground.palette);
        let (mut terrain, mut mass, mut flat_cells) =
            (0, 0_i128, i64::from(ground.grid.max.x) * i64::from(ground.grid.max.y));
        let column_mass = |height: i32, floor: i32, bank: u8, loose: u8| {
            let floor = if floor == LOWEST && !ground.is_bank { 0 } else { floor };
            i128::from(
                i64::from(floor) * palette.get(bank).bank_density
                    + i64::from(height - floor) * palette.get(loose).loose_density,
            )
        };
        for tile in ground.tiles.iter().filter(|tile| tile.is_edited) {
            flat_cells -= tile.area().clip(ground.grid).count() as i64;
            let strata = &tile.strata;
            for (index, &height) in strata.heights.iter().enumerate().filter(|&(_, &height)| height != NO_DATA) {
                terrain += i64::from(height);
                mass +=
                    column_mass(height, strata.floor(index), strata.bank_material(index), strata.loose_material(index));
            }
        }
        terrain += flat_cells * i64::from(ground.base);
        mass +=
            i128::from(flat_cells) * column_mass(ground.base, if ground.is_bank { ground.base } else { LOWEST }, 0, 0);

        let on_layers =
            ground.layers.iter().filter(|layer| layer.owner == HOST).map(|layer| (layer.soil, layer.material));
        let on_bodies =
            bodies(&self.slots).flat_map(|(_, body)| &body.patch.spans).map(|span| (span.soil, span.material));
        let loads = on_layers.chain(on_bodies).map(|(soil, material)| Lump { steps: soil.into(), material });
        let exports = (0..).zip(&ground.exported).map(|(material, &steps)| Lump { steps, material });
        for lump in loads.clone().chain(self.parcels()).chain(exports) {
            mass += i128::from(lump.steps) * i128::from(palette.get(lump.material).loose_density);
        }
        let remainders = palette.entries.iter().map(|entry| entry.remainder).sum();
        let ((held, exported), loads) = (self.astray(), loads.map(|lump| lump.steps).sum());
        let mass = (mass + i128::from(remainders)) as i64;
        Totals { terrain, loads, held, exported, mass, remainders, step_volume: self.frame.step_volume() }
    }
}
