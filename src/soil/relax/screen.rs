//! Quick tests that rule out most pairs under a body before the rule sees them. They may pass a stable pair, but never
//! miss an unstable one.

use crate::soil::{
    ground::{
        Ground, Place, Spot,
        tile::{self, CELLS, Cover, Plane, SIDE},
    },
    palette::{Direction, each_way},
};

/// Where the neighbour of the cell at `index` is, for one that is not near its tile's edge.
#[inline(always)]
fn beside(index: usize, way: Direction) -> usize {
    index.wrapping_add_signed((way.offset.y * SIDE as i32 + way.offset.x) as isize) % CELLS
}

impl Ground {
    /// A bit for each direction whose neighbour, at `sign` times its offset, passes `test`. That is given the
    /// neighbour's heights, cover and index.
    #[inline(always)]
    fn screen(&self, spot: Spot, sign: i32, test: impl Fn(&Plane, Option<&Cover>, usize) -> bool) -> u32 {
        let tile = self.tile(spot);
        let inner =
            (spot.cell - tile.corner - self.reach).as_uvec2().max_element() < SIDE as u32 - 2 * self.reach as u32;
        if let (true, Some(cover)) = (inner, &tile.cover) {
            let index = |way: Direction| beside(spot.index(), Direction { offset: way.offset * sign, ..way });
            return each_way(self.directions, |way| test(&tile.strata.heights, Some(cover), index(way)));
        }
        each_way(self.directions, |way| {
            self.spot(spot.cell + way.offset * sign).is_some_and(|other| {
                test(&self.strata(other).heights, self.tile(other).cover.as_ref(), tile::index(other.cell))
            })
        })
    }

    /// The directions in which the soil on a layer may avalanche.
    #[inline(always)]
    pub(super) fn steep_ways(&self, from: Place) -> u32 {
        let layer = &self.layers[from.layer as usize];
        let stable = layer.surface().top - self.palette.get(layer.material).limits[0];
        self.screen(from.spot, 1, |heights, cover, index| {
            let Some(cover) = cover else { return heights[index] < stable };
            let lowest = self.layers.get(cover.first[index] as usize).unwrap_or(layer).surface().top;
            (if layer.top < cover.ceiling[index] { heights[index] } else { lowest }) < stable
        })
    }

    /// The directions along which terrain may avalanche onto a column's layers.
    #[inline(always)]
    pub(super) fn ways_onto(&self, spot: Spot) -> u32 {
        match self.layers.get(self.first_layer(spot) as usize) {
            Some(lowest) if self.surface(Place::terrain(spot)).room() <= 0 => {
                let stable =
                    lowest.surface().top + if self.palette.is_mixed() { 0 } else { self.palette.get(0).limits[0] };
                self.screen(spot, -1, |heights, _, index| heights[index] > stable)
            }
            _ => 0,
        }
    }
}
