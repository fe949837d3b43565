//! The layers of each column: a list in the order of their tops, so that bodies may overlap.

use std::iter;

use super::{
    Ground, Spot,
    tile::{Cover, NONE, SIDE},
};
use crate::{
    Result,
    soil::{
        area::Area,
        rule::{HIGHEST, Source, Surface},
    },
};

/// The owner of the layers that the host sets itself.
pub const HOST: u32 = NONE;

/// A layer in the grid.
#[derive(Clone, Copy, Debug)]
pub struct Stratum {
    pub bottom: i32,
    pub top: i32,
    pub soil: i32,
    /// How high its soil may reach. It is `top` where nothing can rest.
    pub ceiling: i32,
    pub next: u32,
    /// The body's slot, or `HOST`.
    pub owner: u32,
    /// Scratch for the search for room.
    pub node: u32,
    pub material: u8,
    pub carries: bool,
}

impl Stratum {
    pub fn new(bottom: i32, top: i32, soil: i32, material: u8, owner: u32, carries: bool) -> Self {
        Self { bottom, top, soil, ceiling: HIGHEST, next: NONE, owner, node: NONE, material, carries }
    }

    #[inline(always)]
    pub fn surface(&self) -> Surface {
        Surface { top: self.top + self.soil, ceiling: self.ceiling }
    }

    #[inline(always)]
    pub fn source(&self) -> Source {
        Source::on_layer(self.top, self.soil)
    }
}

impl Ground {
    #[inline(always)]
    pub fn first_layer(&self, spot: Spot) -> u32 {
        self.tile(spot).cover.as_ref().map_or(NONE, |cover| cover.first[spot.index()])
    }

    /// The layer `first` and those above it, with their ids.
    #[inline(always)]
    pub fn layers_from(&self, first: u32) -> impl Iterator<Item = (u32, &Stratum)> + Clone {
        let mut next = first;
        iter::from_fn(move || {
            let (id, layer) = (next, self.layers.get(next as usize)?);
            next = layer.next;
            Some((id, layer))
        })
    }

    #[inline(always)]
    pub fn stack(&self, spot: Spot) -> impl Iterator<Item = (u32, &Stratum)> + Clone {
        self.layers_from(self.first_layer(spot))
    }

    /// Does every allocation that putting `count` layers in `area` needs.
    pub fn prepare_layers(&mut self, area: Area, count: usize) -> Result<()> {
        self.open_area(area)?;
        self.cover(area, count)
    }

    /// The part of `prepare_layers` that changes no terrain's start.
    pub fn cover(&mut self, area: Area, count: usize) -> Result<()> {
        for piece in self.pieces(area) {
            let id = self.make(piece.min)?.tile;
            let cover = &mut self.tiles[id as usize].cover;
            if cover.is_none() {
                *cover = Some(Cover::new()?);
                self.lists.covered.push(id);
            }
        }
        Ok(self.layers.try_reserve(count)?)
    }

    fn link(&mut self, spot: Spot, below: u32) -> &mut u32 {
        match self.layers.get_mut(below as usize) {
            Some(layer) => &mut layer.next,
            None => {
                &mut self.tiles[spot.tile as usize].cover.as_mut().expect("prepared for layers").first[spot.index()]
            }
        }
    }

    /// Adds a layer to a prepared column, which then needs `fit_ceilings`.
    #[inline]
    pub fn insert_layer(&mut self, spot: Spot, mut layer: Stratum) -> u32 {
        let rank = |layer: &Stratum| (layer.top, layer.bottom, layer.owner);
        let below = self.stack(spot).take_while(|(_, other)| rank(other) <= rank(&layer)).last();
        let below = below.map_or(NONE, |(id, _)| id);
        layer.next = *self.link(spot, below);
        let mut id = self.first_free_layer;
        if let Some(free) = self.layers.get_mut(id as usize) {
            self.first_free_layer = free.next;
            *free = layer;
        } else {
            id = self.layers.len() as u32;
            self.layers.push(layer);
        }
        *self.link(spot, below) = id;
        self.host_layers += usize::from(layer.owner == HOST);
        id
    }

    /// Takes an owner's layers out of a column, with their soil.
    #[inline]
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
        self.fit_ceilings(spot);
    }

    /// Works out the room over each surface of a column whose layers have changed.
    #[inline]
    pub fn fit_ceilings(&mut self, spot: Spot) {
        let lowest_bottom =
            |ground: &Self, first| ground.layers_from(first).fold(HIGHEST, |low, (_, l)| low.min(l.bottom));
        let (first, rock) = (self.first_layer(spot), self.strata(spot).bedrock(spot.index()));
        let mut id = first;
        while let Some(&Stratum { top, next, carries, .. }) = self.layers.get(id as usize) {
            self.layers[id as usize].ceiling =
                if carries && top >= rock { lowest_bottom(self, next).max(top) } else { top };
            id = next;
        }
        let ceiling = lowest_bottom(self, first);
        if let Some(cover) = &mut self.tiles[spot.tile as usize].cover {
            let (row, column) = (spot.index() / SIDE, spot.index() % SIDE);
            cover.ceiling[spot.index()] = ceiling;
            cover.covered[row] = cover.covered[row] & !(1 << column) | u32::from(first != NONE) << column;
        }
    }

    /// Frees the covers that have no layers left, which returns their tiles to the fastest path.
    pub fn shed_covers(&mut self) {
        self.lists.covered.retain(|&id| {
            let cover = &mut self.tiles[id as usize].cover;
            cover.take_if(|cover| !cover.is_listed && cover.covered == [0; SIDE]).is_none()
        });
    }

    /// Forgets every layer and its soil.
    pub(super) fn clear_layers(&mut self) {
        for id in self.lists.covered.drain(..) {
            self.tiles[id as usize].cover = None;
        }
        self.lists.restless.clear();
        self.layers.clear();
        (self.first_free_layer, self.host_layers) = (NONE, 0);
    }
}
