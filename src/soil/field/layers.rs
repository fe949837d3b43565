//! Layers that the host sets column by column, and the rule's check and move for one pair.

use super::Field;
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    soil::{
        base::{
            NONE,
            blend::Blend,
            rule::{self, HIGHEST},
        },
        bodies::BodyId,
        solve::relax::grid,
        terrain::{GridLayer, HOST, MAX_LAYERS, Place, tile::NO_DATA},
    },
};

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
        let mut free_from = self.site.store().height(cell);
        for (index, layer) in layers.iter().enumerate() {
            let steps = |field: &str, metres| self.site.frame().steps(format_args!("layers[{index}].{field}"), metres);
            let (bottom, top, soil) =
                (steps("bottom", layer.bottom)?, steps("top", layer.top)?, steps("soil", layer.soil)?);
            let material = self.material(format_args!("layers[{index}].material"), layer.material)?;
            let refuse = |field: &str, value: f64, must: &str| {
                Err(invalid(format_args!("layers[{index}].{field}"), value, must))
            };
            let mut others = self.site.store().spot(cell).into_iter().flat_map(|spot| self.site.store().stack(spot));
            // The soil on the lower of two layers, in the order of a column, must end under the upper one.
            let overlaps = |other: &GridLayer| {
                if (top, bottom) >= (other.top, other.bottom) {
                    other.soil > 0 && bottom < other.surface().top
                } else {
                    soil > 0 && other.bottom < top + soil
                }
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
            new.push(GridLayer::new(bottom, top, soil, Blend::pure(material), HOST, true));
            free_from = top + soil;
        }
        self.edit().phase("setting layers", |site| site.store_mut().set_host_layers(cell, &new))
    }

    /// The layers of one column, lowest first: the host's, and those of the bodies that touch soil, with their ids.
    pub fn layers(&self, x: u32, y: u32) -> Result<impl Iterator<Item = (Layer, Option<BodyId>)>> {
        let stack = self.site.store().spot(self.cell(x, y)?).into_iter().flat_map(|spot| self.site.store().stack(spot));
        Ok(stack.map(|(_, layer)| {
            let [bottom, top, soil] = [layer.bottom, layer.top, layer.soil].map(|steps| self.metres(steps));
            (
                Layer { bottom, top, soil, material: self.site.store().palette().main_material(layer.lump()).into() },
                (layer.owner != HOST).then(|| self.site.bodies()[layer.body.into()].id),
            )
        }))
    }

    /// From where to where soil would avalanche, and how much.
    fn find_slide(&self, pair: Pair) -> Result<Option<(Place, Place, i32)>> {
        let (from, to) = (self.cell(pair.from[0], pair.from[1])?, self.cell(pair.to[0], pair.to[1])?);
        let Some(&direction) = self.site.store().directions().iter().find(|way| from + way.offset == to) else {
            return Err(invalid("the pair's neighbour", to, format_args!("be one of the neighbours of {from}")));
        };
        let spot = self.site.store().spot(from);
        let mut layers = spot.into_iter().flat_map(|spot| self.site.store().stack(spot));
        let layer = match pair.layer {
            None => NONE,
            Some(rank) => {
                layers.nth(rank).ok_or_else(|| invalid("layer", rank, format_args!("be one that {from} has")))?.0
            }
        };
        let from = spot.map(|spot| Place { spot, layer });
        Ok(from.and_then(|from| grid::check(self.site.store(), from, direction).map(|(to, steps)| (from, to, steps))))
    }

    fn status(&self, slide: Option<(Place, Place, i32)>) -> u8 {
        slide.map_or(0, |(_, to, _)| {
            let landing = self.site.store().stack(to.spot).enumerate().find(|(_, (id, _))| *id == to.layer);
            rule::status(
                self.site.store().stack(to.spot).count(),
                landing.map(|(rank, (_, layer))| (rank, layer.soil > 0)),
            )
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
        if let Some((from, to, steps)) = slide {
            self.edit().phase("moving a pair", |site| site.store_mut().slide(from, to, steps))?;
            self.site.store_mut().find_cover();
        }
        Ok(status)
    }
}
