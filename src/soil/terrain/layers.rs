//! The layers of each column: a list in the order of their tops, so that bodies may overlap.

use std::iter;

use super::{
    Spot, Terrain,
    tile::{Canopy, SIDE},
};
use crate::{
    Result,
    soil::base::{
        NONE,
        area::Area,
        blend::Blend,
        rule::{HIGHEST, Source, Surface},
    },
};

/// The most layers that the host may set in one column.
pub const MAX_LAYERS: usize = 256;
/// The owner of the layers that the host sets itself.
pub const HOST: u32 = NONE;

/// A surface of a column: a layer, or the terrain if `layer` is `NONE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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

/// A layer in the grid.
#[derive(Clone, Copy, Debug)]
pub struct GridLayer {
    pub bottom: i32,
    pub top: i32,
    pub soil: i32,
    /// How high its soil may reach. It is `top` where nothing can rest.
    pub ceiling: i32,
    pub next: u32,
    /// The slot of the body whose stamp it comes from, or `HOST`.
    pub owner: u32,
    /// The slot of the body that it is part of, which differs from `owner` in an assembly.
    pub body: u16,
    pub blend: Blend,
    pub carries: bool,
    /// Whether its soil may be cover.
    pub is_buried: bool,
    /// A bit for each axis along which its soil reaches from terrain to terrain, which makes that soil cover.
    pub spanned: u8,
}

impl GridLayer {
    pub fn new(bottom: i32, top: i32, soil: i32, blend: Blend, owner: u32, carries: bool) -> Self {
        Self {
            bottom,
            top,
            soil,
            ceiling: HIGHEST,
            next: NONE,
            owner,
            body: owner as u16,
            blend,
            carries,
            is_buried: false,
            spanned: 0,
        }
    }

    #[inline(always)]
    pub fn surface(&self) -> Surface {
        Surface { top: self.top + self.soil, ceiling: self.ceiling }
    }

    /// Its ceiling where the layers over it begin at `above`, and the bedrock is at `rock`.
    #[inline(always)]
    fn ceiling_under(&self, above: i32, rock: i32) -> i32 {
        if self.carries && self.top >= rock { above.max(self.top) } else { self.top }
    }

    #[inline(always)]
    pub fn is_cover(&self) -> bool {
        self.spanned != 0
    }

    #[inline(always)]
    pub fn source(&self) -> Source {
        Source::on_layer(self.top, self.soil)
    }
}

impl Terrain {
    /// The layer with an id, unless that is `NONE`.
    #[inline(always)]
    pub fn layer(&self, id: u32) -> Option<&GridLayer> {
        self.layers.get(id as usize)
    }

    #[inline(always)]
    pub fn layer_mut(&mut self, id: u32) -> Option<&mut GridLayer> {
        self.layers.get_mut(id as usize)
    }

    /// Every layer by its id, among them unused ones with no soil.
    pub fn all_layers(&self) -> &[GridLayer] {
        &self.layers
    }

    #[inline(always)]
    pub fn first_layer(&self, spot: Spot) -> u32 {
        self.tile(spot).canopy.as_ref().map_or(NONE, |canopy| canopy.first[spot.index()])
    }

    /// The layer `first` and those above it, with their ids.
    #[inline(always)]
    pub fn layers_from(&self, first: u32) -> impl Iterator<Item = (u32, &GridLayer)> + Clone {
        let mut next = first;
        iter::from_fn(move || {
            let (id, layer) = (next, self.layers.get(next as usize)?);
            next = layer.next;
            Some((id, layer))
        })
    }

    #[inline(always)]
    pub fn stack(&self, spot: Spot) -> impl Iterator<Item = (u32, &GridLayer)> + Clone {
        self.layers_from(self.first_layer(spot))
    }

    #[inline(always)]
    pub fn surface(&self, place: Place) -> Surface {
        match self.layer(place.layer) {
            Some(layer) => layer.surface(),
            None => Surface { top: self.height_at(place.spot), ceiling: self.ceiling(place.spot) },
        }
    }

    /// The loose soil at a place, and what its top is made of.
    #[inline(always)]
    pub fn source(&self, place: Place) -> (Source, Blend) {
        if let Some(layer) = self.layer(place.layer) {
            return (layer.source(), layer.blend);
        }
        let (planes, index) = (self.planes(place.spot), place.spot.index());
        let top = planes.heights[index];
        (Source { top, soil: top - planes.floor(index), base: None }, Blend::pure(planes.material(index)))
    }

    /// The surface that soil at `level` falls to.
    #[inline]
    pub fn place_under(&self, spot: Spot, level: i32) -> Place {
        let under = self.stack(spot).take_while(|(_, layer)| layer.top <= level).last();
        Place { spot, layer: under.map_or(NONE, |(id, _)| id) }
    }

    /// Each column in `area` that has a layer.
    pub fn layered_spots(&self, area: Area) -> impl Iterator<Item = Spot> {
        let spots = self.lists.layered.iter().flat_map(move |&tile| {
            self.tiles[tile as usize].area().clip(area).cells().map(move |cell| Spot { cell, tile })
        });
        spots.filter(|&spot| self.first_layer(spot) != NONE)
    }

    pub fn has_host_layers(&self) -> bool {
        self.host_layers > 0
    }

    /// The host's layers in a column, lowest first.
    pub fn host_stack(&self, spot: Spot) -> impl Iterator<Item = &GridLayer> {
        self.stack(spot).map(|(_, layer)| layer).filter(|layer| layer.owner == HOST)
    }

    /// Each column in `area` that has a layer of the host's.
    pub fn host_spots(&self, area: Area) -> impl Iterator<Item = Spot> {
        let layered = self.has_host_layers().then(|| self.layered_spots(area));
        layered.into_iter().flatten().filter(|&spot| self.host_stack(spot).next().is_some())
    }

    /// The box round the host's layers.
    pub fn host_layer_area(&mut self) -> Area {
        let find = || self.host_spots(self.grid).fold(Area::EMPTY, |area, spot| area.union(Area::cell(spot.cell)));
        *self.host_layer_area.insert(self.host_layer_area.unwrap_or_else(find))
    }

    /// Replaces the host's layers in a prepared column.
    pub fn set_host_layers(&mut self, spot: Spot, layers: &[GridLayer]) {
        self.remove_layers(spot, HOST);
        layers.iter().for_each(|&layer| _ = self.insert_layer(spot, layer));
        self.fit_ceilings(spot);
        let known = self.host_layer_area.filter(|_| !layers.is_empty());
        self.host_layer_area = known.map(|area| area.union(Area::cell(spot.cell)));
    }

    /// Does every allocation that putting `count` layers in `area` needs.
    pub fn prepare_layers(&mut self, area: Area, count: usize) -> Result<()> {
        self.open_area(area)?;
        self.make_canopy(area, count)
    }

    /// The part of `prepare_layers` that is left if the tiles are edited ones.
    pub fn make_canopy(&mut self, area: Area, count: usize) -> Result<()> {
        for piece in self.pieces(area) {
            let id = self.make(piece.min)?.tile;
            let canopy = &mut self.tiles[id as usize].canopy;
            if canopy.is_none() {
                *canopy = Some(self.spare_canopies.pop().map_or_else(Canopy::new, Ok)?);
                self.lists.layered.push(id);
            }
        }
        Ok(self.layers.try_reserve(count)?)
    }

    fn link(&mut self, spot: Spot, below: u32) -> &mut u32 {
        match self.layers.get_mut(below as usize) {
            Some(layer) => &mut layer.next,
            None => {
                &mut self.tiles[spot.tile as usize].canopy.as_mut().expect("prepared for layers").first[spot.index()]
            }
        }
    }

    /// Adds a layer to a prepared column, which then needs `fit_ceilings`.
    #[inline]
    pub fn insert_layer(&mut self, spot: Spot, mut layer: GridLayer) -> u32 {
        let rank = |layer: &GridLayer| (layer.top, layer.bottom, layer.owner);
        let below = self.stack(spot).take_while(|(_, other)| rank(other) <= rank(&layer)).last();
        let below = below.map_or(NONE, |(id, _)| id);
        layer.next = *self.link(spot, below);
        let id = self.allocate(layer);
        *self.link(spot, below) = id;
        id
    }

    #[inline(always)]
    fn allocate(&mut self, layer: GridLayer) -> u32 {
        self.host_layers += usize::from(layer.owner == HOST);
        let id = self.first_free_layer;
        if let Some(free) = self.layers.get_mut(id as usize) {
            self.first_free_layer = std::mem::replace(free, layer).next;
            return id;
        }
        self.layers.push(layer);
        self.layers.len() as u32 - 1
    }

    /// Adds one body's layers to a prepared column, from the highest down, and writes each one's id beside it. It tells
    /// whether some soil there no longer fits.
    #[inline(always)]
    pub fn add_layers<'a>(&mut self, spot: Spot, layers: impl Iterator<Item = (GridLayer, &'a mut u32)>) -> bool {
        if self.first_layer(spot) != NONE {
            layers.for_each(|(layer, id)| *id = self.insert_layer(spot, layer));
            self.fit_ceilings(spot);
            return self.surface(Place::terrain(spot)).room() < 0
                || self.stack(spot).any(|(_, it)| it.surface().room() < 0);
        }
        let (rock, mut next, mut above, mut is_overfull) =
            (self.planes(spot).bedrock(spot.index()), NONE, HIGHEST, false);
        for (layer, id) in layers {
            let layer = GridLayer { next, ceiling: layer.ceiling_under(above, rock), ..layer };
            *id = self.allocate(layer);
            (next, above, is_overfull) = (*id, layer.bottom, is_overfull | (layer.surface().room() < 0));
        }
        self.set_lowest(spot, next, above);
        is_overfull | (self.height_at(spot) > above)
    }

    /// Takes an owner's layers out of a column, with their soil.
    #[inline(always)]
    pub fn remove_layers(&mut self, spot: Spot, owner: u32) {
        let (mut below, mut id) = (NONE, self.first_layer(spot));
        while let Some(layer) = self.layers.get_mut(id as usize) {
            let next = layer.next;
            if layer.owner == owner {
                (layer.next, layer.soil) = (self.first_free_layer, 0);
                self.first_free_layer = id;
                self.host_layers -= usize::from(owner == HOST);
                *self.link(spot, below) = next;
            } else {
                below = id;
            }
            id = next;
        }
        if below == NONE { self.set_lowest(spot, NONE, HIGHEST) } else { self.fit_ceilings(spot) }
    }

    #[inline(always)]
    fn set_lowest(&mut self, spot: Spot, first: u32, ceiling: i32) {
        if let Some(canopy) = &mut self.tiles[spot.tile as usize].canopy {
            let (row, column) = (spot.index() / SIDE, spot.index() % SIDE);
            (canopy.first[spot.index()], canopy.ceiling[spot.index()]) = (first, ceiling);
            canopy.layered[row] = canopy.layered[row] & !(1 << column) | u32::from(first != NONE) << column;
        }
    }

    /// Works out the room over each surface of a column whose layers have changed.
    #[inline]
    pub fn fit_ceilings(&mut self, spot: Spot) {
        let lowest_bottom =
            |terrain: &Self, first| terrain.layers_from(first).fold(HIGHEST, |low, (_, l)| low.min(l.bottom));
        let (first, rock) = (self.first_layer(spot), self.planes(spot).bedrock(spot.index()));
        let mut id = first;
        while let Some(&layer) = self.layers.get(id as usize) {
            self.layers[id as usize].ceiling = layer.ceiling_under(lowest_bottom(self, layer.next), rock);
            id = layer.next;
        }
        self.set_lowest(spot, first, lowest_bottom(self, first));
    }

    /// Forgets every layer and its soil.
    pub(super) fn clear_layers(&mut self) {
        for id in self.lists.layered.drain(..) {
            self.tiles[id as usize].canopy = None;
        }
        self.lists.active.clear();
        self.layers.clear();
        self.has_cover = false;
        (self.first_free_layer, self.host_layers, self.host_layer_area) = (NONE, 0, None);
    }
}
