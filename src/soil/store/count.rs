//! Counts the soil afresh.

use super::{
    Flier, Store,
    palette::{Lump, Palette},
};
use crate::Result;
use crate::soil::{
    base::{area::Area, options::MAX_MATERIALS, rule::LOWEST},
    terrain::{
        Spot,
        planes::Planes,
        runs::{BOTTOMLESS, Run, Runs},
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
    /// Pressed into the terrain and into loads, as the loose soil that it was.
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

/// The mass units of each material. They wrap at 64 bits, which keeps differences exact.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Masses(pub [i64; MAX_MATERIALS]);

impl Masses {
    #[inline]
    pub fn add(&mut self, material: u8, mass: i64) {
        let sum = &mut self.0[usize::from(material)];
        *sum = sum.wrapping_add(mass);
    }

    pub fn total(&self) -> i64 {
        self.0.into_iter().fold(0, i64::wrapping_add)
    }
}

impl Palette {
    /// Adds so many `times` the mass of a column over a `rock` level. With `LOWEST` for that, the run that has no bottom
    /// counts from height 0, up or down.
    #[inline]
    pub(super) fn add_column(&self, masses: &mut Masses, runs: Runs, [floor, rock]: [i32; 2], times: i64) {
        for Run { top, bottom, material } in runs.take_while(|run| run.top > rock || rock == LOWEST) {
            let entry = self.get(material);
            let start = if rock > LOWEST {
                bottom.max(rock)
            } else if bottom == BOTTOMLESS {
                0
            } else {
                bottom
            };
            let loose = if floor > LOWEST { (top - floor.max(bottom)).max(0) } else { top - start };
            let bank = top - start - loose;
            let mass = i64::from(bank) * entry.bank_density + i64::from(loose) * entry.loose_density;
            masses.add(material, mass.wrapping_mul(times));
        }
    }

    pub(super) fn add_tile(&self, masses: &mut Masses, tile: &Tile) {
        let planes = &tile.planes;
        planes.packed.iter().for_each(|(material, plane)| masses.add(*material, sum(plane.iter().copied())));
        if self.is_mixed() {
            for index in (0..CELLS).filter(|&index| planes.heights[index] != NO_DATA) {
                self.add_column(masses, planes.runs(index), [planes.floor(index), LOWEST], 1);
            }
            return;
        }
        let counted = |(&floor, &height)| if height == NO_DATA || floor == LOWEST { 0 } else { floor };
        let floors = planes.floor.as_ref().map_or(0, |floors| sum(floors.iter().zip(&*planes.heights).map(counted)));
        masses.add(0, floors * self.get(0).bank_density + (height_sum(tile) - floors) * self.get(0).loose_density);
    }

    /// The steps of loose soil that a column holds beyond its height.
    #[inline]
    pub fn packed_steps(&self, planes: &Planes, index: usize) -> i64 {
        planes.packed(index).map(|(material, mass)| mass / self.get(material).loose_density).sum()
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
        self.held.iter().chain(&self.stranded).map(|it| it.lump).chain(self.falling.iter().map(|it| it.lump))
    }

    /// The soil on layers and on spans. None is on both.
    fn loads(&self) -> impl Iterator<Item = Lump> {
        let on_spans = self.carriers.iter().flat_map(|it| &it.stamp.spans).map(|span| span.lump());
        self.all_layers().iter().map(|layer| layer.lump()).chain(on_spans).filter(|lump| lump.steps != 0)
    }

    /// All the soil that is off the terrain and on the field.
    pub(super) fn lumps(&self) -> impl Iterator<Item = Lump> {
        let (flying, packed) = (self.fliers().iter().map(Flier::lump), self.packed_loads.iter().map(|it| it.lump));
        self.loads().chain(self.parcels()).chain(flying).chain(packed)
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

    pub(super) fn masses_outside_tiles(&self) -> Masses {
        let (palette, flat, mut masses) = (&self.palette, self.whole_background(), Masses::default());
        palette.add_column(&mut masses, flat.column.runs(), [flat.profile.floor, LOWEST], self.background_cells());
        self.add_window(&mut masses);
        for (material, (entry, &steps)) in (0..).zip(palette.entries.iter().zip(&self.exported)) {
            masses.add(material, steps.wrapping_mul(entry.loose_density).wrapping_add(entry.remainder));
        }
        for lump in self.lumps() {
            lump.blend.material().into_iter().for_each(|material| masses.add(material, palette.mass(lump)));
        }
        for (part, is_bank) in (0..palette.mixtures.count()).flat_map(|id| palette.mixtures.parts(id)) {
            masses.add(part.material, part.steps.wrapping_mul(palette.get(part.material).density(is_bank)));
        }
        masses
    }

    /// Counts each material from the heights and loads themselves. The cost follows the tiles touched.
    pub fn masses(&self) -> Masses {
        let mut masses = self.masses_outside_tiles();
        self.edited_tiles().for_each(|(_, tile)| self.palette.add_tile(&mut masses, tile));
        masses
    }

    /// Adds to `sums` the mass units of each material in the ground of `area`.
    pub fn add_composition(&self, area: Area, sums: &mut [f64]) -> Result<()> {
        let (flat, mut masses, mut plain) = (self.whole_background(), Masses::default(), area.count() as i64);
        for (tile, piece) in self.made_pieces(area)? {
            plain -= piece.count() as i64;
            for spot in piece.cells().map(|cell| Spot { cell, tile }).filter(|&it| self.height_at(it) != NO_DATA) {
                let (planes, index) = (self.planes(spot), spot.index());
                let levels = [planes.floor(index), planes.bedrock(index)];
                self.palette.add_column(&mut masses, planes.runs(index), levels, 1);
                planes.packed(index).for_each(|(material, mass)| masses.add(material, mass));
            }
            sums.iter_mut().zip(std::mem::take(&mut masses).0).for_each(|(sum, mass)| *sum += mass as f64);
        }
        if flat.profile.height != NO_DATA {
            let levels = [flat.profile.floor, flat.profile.bedrock];
            self.palette.add_column(&mut masses, flat.column.runs(), levels, 1);
            sums.iter_mut().zip(masses.0).for_each(|(sum, mass)| *sum += mass as f64 * plain as f64);
        }
        Ok(())
    }

    /// Like [`masses`](Self::masses), by where the soil is.
    pub fn totals(&self, step_volume: f64) -> Totals {
        let tiles = || self.edited_tiles().map(|(_, tile)| tile);
        let packed = tiles().map(|tile| &tile.planes).filter(|planes| !planes.packed.is_empty());
        let packed = packed.flat_map(|it| (0..CELLS).map(|index| self.palette.packed_steps(it, index)));
        Totals {
            terrain: tiles().map(height_sum).sum::<i64>()
                + self.window_steps()
                + self.background_cells() * i64::from(self.background().height),
            loads: self.loads().map(|lump| lump.steps).sum(),
            held: self.held_steps(),
            exported: self.exported_steps(),
            flying: self.fliers().iter().map(|it| it.steps).sum(),
            compacted: packed.chain(self.packed_loads.iter().map(|it| it.lump.steps)).sum(),
            mass: self.masses().total(),
            remainders: self.remainders(),
            step_volume,
        }
    }
}
