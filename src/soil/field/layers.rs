//! Layers that the host sets column by column, and the rule's check and move for one pair.

use super::Field;
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    soil::{
        BodyId,
        area::Area,
        ground::{
            HOST, Place, Spot, Stratum,
            tile::{NO_DATA, NONE},
        },
        relax::pair::Slide,
        rule::{self, HIGHEST},
    },
};

/// The most layers that the host may set in one column.
pub const MAX_LAYERS: usize = 256;

/// A solid slice of one column, in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer {
    /// The height of its underside.
    pub bottom: f64,
    /// The height of its upper side.
    pub top: f64,
    /// The thickness of the soil on it.
    pub soil: f64,
    /// The material of that soil.
    pub material: u32,
}

/// A source of soil, and one of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    /// The source's column and row.
    pub from: [u32; 2],
    /// The source's layer, counted from the lowest, or `None` for the terrain.
    pub layer: Option<usize>,
    /// The neighbour's column and row.
    pub to: [u32; 2],
}

impl Field {
    /// Replaces the host's layers in one column, and the soil on them. They come lowest first, and are refused if they
    /// overlap soil or one another.
    pub fn set_layers(&mut self, x: u32, y: u32, layers: &[Layer]) -> Result<()> {
        let cell = self.cell(x, y)?;
        let mut new = memory::with_capacity(in_range("the number of layers", layers.len(), 0..=MAX_LAYERS)?)?;
        let mut free_from = self.ground.height(cell);
        for (index, layer) in layers.iter().enumerate() {
            let steps = |field: &str, metres| self.frame.steps(format_args!("layers[{index}].{field}"), metres);
            let (bottom, top, soil) =
                (steps("bottom", layer.bottom)?, steps("top", layer.top)?, steps("soil", layer.soil)?);
            let material = self.material(format_args!("layers[{index}].material"), layer.material)?;
            let refuse = |field: &str, value: f64, must: &str| {
                Err(invalid(format_args!("layers[{index}].{field}"), value, must))
            };
            let mut others = self.ground.spot(cell).into_iter().flat_map(|spot| self.ground.stack(spot));
            let overlaps = |other: &Stratum| {
                (other.soil > 0 && bottom < other.surface().top && other.top < top + soil)
                    || (soil > 0 && other.bottom < top + soil && top < other.top)
            };
            if free_from == NO_DATA {
                return Err(invalid(format_args!("the terrain at {cell}"), "no-data", "have a height to have layers"));
            } else if bottom < free_from {
                return refuse("bottom", layer.bottom, "not overlap the soil or the layer under it");
            } else if top < bottom {
                return refuse("top", layer.top, "not be below bottom");
            } else if soil < 0 || top + soil > HIGHEST {
                return refuse("soil", layer.soil, "be at least 0, and end within the range of heights");
            } else if others.any(|(_, other)| other.owner != HOST && overlaps(other)) {
                return refuse("bottom", layer.bottom, "not make soil overlap a body or its load");
            }
            new.push(Stratum::new(bottom, top, soil, material, HOST, true));
            free_from = top + soil;
        }
        self.ground.prepare_layers(Area::cell(cell), new.len())?;
        let spot = self.ground.make(cell)?;
        self.ground.remove_layers(spot, HOST);
        new.into_iter().for_each(|layer| _ = self.ground.insert_layer(spot, layer));
        self.ground.fit_ceilings(spot);
        self.ground.wake(Area::cell(cell));
        self.layer_area = self.layer_area.filter(|_| !layers.is_empty()).map(|area| area.union(Area::cell(cell)));
        Ok(())
    }

    /// The layers of one column, lowest first: the host's, and those of the bodies that touch soil, with their ids.
    pub fn layers(&self, x: u32, y: u32) -> Result<impl Iterator<Item = (Layer, Option<BodyId>)>> {
        let stack = self.ground.spot(self.cell(x, y)?).into_iter().flat_map(|spot| self.ground.stack(spot));
        Ok(stack.map(|(_, layer)| {
            let [bottom, top, soil] = [layer.bottom, layer.top, layer.soil].map(|steps| self.metres(steps));
            (
                Layer { bottom, top, soil, material: layer.material.into() },
                (layer.owner != HOST).then(|| self.id(layer.owner)),
            )
        }))
    }

    /// Each column that has a layer of the host's.
    pub(super) fn layer_spots(&self) -> impl Iterator<Item = Spot> {
        let tiles = if self.ground.host_layers > 0 { &self.ground.lists.covered[..] } else { &[] };
        let spots = tiles
            .iter()
            .flat_map(|&tile| self.ground.tiles[tile as usize].area().cells().map(move |cell| Spot { cell, tile }));
        spots.filter(|&spot| self.ground.stack(spot).any(|(_, layer)| layer.owner == HOST))
    }

    /// The box round the host's layers.
    pub(super) fn layer_area(&mut self) -> Area {
        let find = || self.layer_spots().fold(Area::EMPTY, |area, spot| area.union(Area::cell(spot.cell)));
        *self.layer_area.insert(self.layer_area.unwrap_or_else(find))
    }

    fn find_slide(&self, pair: Pair) -> Result<Option<Slide>> {
        let (from, to) = (self.cell(pair.from[0], pair.from[1])?, self.cell(pair.to[0], pair.to[1])?);
        let Some(&direction) = self.ground.directions.iter().find(|way| from + way.offset == to) else {
            return Err(invalid("the pair's neighbour", to, format_args!("be one of the neighbours of {from}")));
        };
        let spot = self.ground.spot(from);
        let mut layers = spot.into_iter().flat_map(|spot| self.ground.stack(spot));
        let layer = match pair.layer {
            None => NONE,
            Some(rank) => {
                layers.nth(rank).ok_or_else(|| invalid("layer", rank, format_args!("be one that {from} has")))?.0
            }
        };
        Ok(spot.and_then(|spot| self.ground.check(Place { spot, layer }, direction)))
    }

    fn status(&self, slide: Option<Slide>) -> u8 {
        slide.map_or(0, |Slide { to, .. }| {
            let landing = self.ground.stack(to.spot).enumerate().find(|(_, (id, _))| *id == to.layer);
            rule::status(self.ground.stack(to.spot).count(), landing.map(|(rank, (_, layer))| (rank, layer.soil > 0)))
        })
    }

    /// The rule's check: the two-digit status of [`rule::Verdict`], which is 0 for a stable pair.
    pub fn check_pair(&self, pair: Pair) -> Result<u8> {
        Ok(self.status(self.find_slide(pair)?))
    }

    /// The rule's move: relaxes one pair once, and gives the status that it had.
    pub fn move_pair(&mut self, pair: Pair) -> Result<u8> {
        let slide = self.find_slide(pair)?;
        let status = self.status(slide);
        slide.map_or(Ok(()), |slide| self.ground.slide(slide))?;
        self.sync_loads();
        Ok(status)
    }
}
