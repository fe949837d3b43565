//! Quick tests that rule out most pairs under a body before the rule sees them. They may pass a stable pair, but never
//! miss an unstable one.

use crate::soil::{
    base::{
        NONE,
        direction::{Direction, each_way},
    },
    store::Store,
    terrain::{
        Place, Spot,
        tile::{self, CELLS, Canopy, Plane, SIDE},
    },
};

/// Where the neighbour of the cell at `index` is, for one that is not near its tile's edge.
#[inline(always)]
fn beside(index: usize, way: Direction) -> usize {
    index.wrapping_add_signed((way.offset.y * SIDE as i32 + way.offset.x) as isize) % CELLS
}

/// A bit for each direction whose neighbour, at `sign` times its offset, passes `test`. That is given the
/// neighbour's heights, canopy and index.
#[inline(always)]
fn screen(store: &Store, spot: Spot, sign: i32, test: impl Fn(&Plane, Option<&Canopy>, usize) -> bool) -> u32 {
    let tile = store.tile(spot);
    let inner =
        (spot.cell - tile.corner - store.reach()).as_uvec2().max_element() < SIDE as u32 - 2 * store.reach() as u32;
    if let (true, Some(canopy)) = (inner, &tile.canopy) {
        let index = |way: Direction| beside(spot.index(), Direction { offset: way.offset * sign, ..way });
        return each_way(store.directions(), |way| test(&tile.planes.heights, Some(canopy), index(way)));
    }
    each_way(store.directions(), |way| {
        store.spot(spot.cell + way.offset * sign).is_some_and(|other| {
            test(&store.planes(other).heights, store.tile(other).canopy.as_ref(), tile::index(other.cell))
        })
    })
}

/// The directions in which the soil on a layer may avalanche.
#[inline(always)]
pub fn steep_ways(store: &Store, from: Place) -> u32 {
    let layer = &store.all_layers()[from.layer as usize];
    let stable = layer.surface().top - store.palette().limits(layer.blend)[0];
    screen(store, from.spot, 1, |heights, canopy, index| {
        let Some(canopy) = canopy else { return heights[index] < stable };
        let lowest = store.layer(canopy.first[index]).unwrap_or(layer).surface().top;
        (if layer.top < canopy.ceiling[index] { heights[index] } else { lowest }) < stable
    })
}

/// The directions along which terrain may avalanche onto a column's layers.
#[inline(always)]
pub fn ways_onto(store: &Store, spot: Spot) -> u32 {
    match store.layer(store.first_layer(spot)) {
        // Nothing lands on a foot or a wheel that carries nothing.
        Some(only) if only.next == NONE && only.surface().room() <= 0 => 0,
        Some(lowest) if store.surface(Place::terrain(spot)).room() <= 0 => {
            let stable =
                lowest.surface().top + if store.palette().is_mixed() { 0 } else { store.palette().get(0).limits[0] };
            screen(store, spot, -1, |heights, _, index| heights[index] > stable)
        }
        _ => 0,
    }
}
