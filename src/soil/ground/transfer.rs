//! Takes soil from a surface and puts it on one, with no mass gained or lost.

use glam::IVec2;

use super::{
    Ground, Spot,
    tile::{NO_DATA, NONE},
};
use crate::soil::{
    area::Area,
    palette::Lump,
    rule::{Source, Surface},
};

/// A surface of a column: a layer, or the terrain if `layer` is `NONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub spot: Spot,
    pub layer: u32,
}

impl Place {
    #[inline(always)]
    pub fn terrain(spot: Spot) -> Self {
        Self { spot, layer: NONE }
    }
}

/// Soil that rests on nothing, at a height in a column.
#[derive(Clone, Copy, Debug)]
pub struct Parcel {
    pub cell: IVec2,
    pub level: i32,
    pub lump: Lump,
}

impl Ground {
    #[inline(always)]
    pub fn surface(&self, place: Place) -> Surface {
        match self.layers.get(place.layer as usize) {
            Some(layer) => layer.surface(),
            None => Surface { top: self.terrain(place.spot), ceiling: self.ceiling(place.spot) },
        }
    }

    /// The loose soil at a place, and its material.
    #[inline(always)]
    pub fn source(&self, place: Place) -> (Source, u8) {
        if let Some(layer) = self.layers.get(place.layer as usize) {
            return (layer.source(), layer.material);
        }
        let (strata, index) = (self.strata(place.spot), place.spot.index());
        let top = strata.heights[index];
        (Source { top, soil: top - strata.floor(index), base: None }, strata.loose_material(index))
    }

    /// What `arriving` soil becomes at a place: the loose soil that is there, if there is any.
    #[inline(always)]
    pub fn blend(&self, place: Place, arriving: u8) -> u8 {
        if !self.palette.is_mixed() {
            return 0;
        }
        let (source, material) = self.source(place);
        if source.soil > 0 { material } else { arriving }
    }

    /// The surface that soil at `level` falls to.
    #[inline]
    pub fn place_under(&self, spot: Spot, level: i32) -> Place {
        let under = self.stack(spot).take_while(|(_, layer)| layer.top <= level).last();
        Place { spot, layer: under.map_or(NONE, |(id, _)| id) }
    }

    /// Adds steps of loose soil to a place in an open tile, or takes them away. The caller tells what changed.
    #[inline(always)]
    pub fn add(&mut self, place: Place, steps: i32, material: u8) {
        if let Some(layer) = self.layers.get_mut(place.layer as usize) {
            layer.soil += steps;
            layer.material = material;
        } else {
            let strata = self.strata_mut(place.spot);
            strata.heights[place.spot.index()] += steps;
            strata.label(place.spot.index(), material);
        }
    }

    #[inline(always)]
    pub fn place_changed(&mut self, place: Place) {
        let cell = Area::cell(place.spot.cell);
        if place.layer == NONE { self.terrain_changed(cell) } else { self.load_changed(place.spot.tile, cell) }
    }

    /// Puts as much of `lump` as fits, and at most `most` steps, on a place in an open tile.
    #[inline]
    pub fn put(&mut self, place: Place, lump: &mut Lump, most: i32) {
        let (material, room) = (self.blend(place, lump.material), self.surface(place).room().min(most));
        let steps = self.palette.pour(lump, material, room);
        if steps > 0 {
            self.add(place, steps, material);
            self.place_changed(place);
        }
    }

    /// Takes away all soil above `level`, but no bedrock, from a place in an open tile. Bank soil swells.
    pub fn cut(&mut self, place: Place, level: i32) -> Lump {
        let (source, material) = self.source(place);
        let steps = (source.top - level).clamp(0, source.soil);
        if steps > 0 {
            self.add(place, -steps, material);
        }
        let loose = Lump { steps: steps.into(), material };
        if place.layer != NONE || !self.is_bank || level >= source.top - source.soil {
            return loose;
        }
        let bank = self.cut_bank(place.spot, level);
        self.palette.merge(loose, bank)
    }

    /// Takes the bank above `level` out from under a column's loose soil.
    pub fn cut_bank(&mut self, spot: Spot, level: i32) -> Lump {
        let (strata, index) = (self.strata_mut(spot), spot.index());
        let steps = (strata.floor(index) - level.max(strata.bedrock(index))).max(0);
        let material = strata.bank_material(index);
        strata.heights[index] -= steps;
        if let Some(floor) = &mut strata.floor {
            floor[index] -= steps;
        }
        self.palette.loosen(i64::from(steps) * self.palette.get(material).bank_density, material)
    }

    /// Counts soil as having left the field if `cell` has no ground.
    pub fn export_if_void(&mut self, cell: IVec2, lump: Lump) -> bool {
        let is_void = self.height(cell) == NO_DATA;
        if is_void {
            self.exported[lump.material as usize] += lump.steps;
        }
        is_void
    }
}
