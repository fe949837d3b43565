//! A quick test that rules out most pairs under a body before the rule sees them. It may pass a stable pair, but never
//! misses an unstable one.

use std::hint::select_unpredictable;

use glam::IVec2;

use crate::soil::{
    base::{NONE, direction::DIRECTIONS, rule::HIGHEST},
    store::Store,
    terrain::{
        ActiveTile, GridLayer, Place, Spot,
        tile::{self, CELLS, SIDE, Tile},
    },
};

static OPEN_SKY: [i32; CELLS] = [HIGHEST; CELLS];
static NO_LAYERS: [u32; CELLS] = [NONE; CELLS];

/// A layer that soil may leave or reach, with a bit for each direction in which the soil would move.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub place: Place,
    pub off: u16,
    /// From terrain, when there is no room under the layer. Only a column's lowest layer has any.
    pub onto: u16,
}

/// The planes of a tile that the test reads.
#[derive(Clone, Copy)]
struct View<'a> {
    heights: &'a [i32; CELLS],
    ceiling: &'a [i32; CELLS],
    first: &'a [u32; CELLS],
}

impl<'a> View<'a> {
    const BARE: Self = Self { heights: &OPEN_SKY, ceiling: &OPEN_SKY, first: &NO_LAYERS };

    #[inline(always)]
    fn of(tile: &'a Tile) -> Self {
        let heights = &*tile.planes.heights;
        tile.canopy.as_ref().map_or(Self { heights, ..Self::BARE }, |it| Self {
            heights,
            ceiling: &it.ceiling,
            first: &it.first,
        })
    }
}

/// Tests the layers of a tile's active columns on one `colour` of a chessboard, and gives the start of `found` with those
/// that pass. That has to be longer than there are layers.
#[inline]
pub fn screen<'a>(store: &Store, tile: &ActiveTile, colour: u64, found: &'a mut [Suspect]) -> &'a [Suspect] {
    let count = match store.directions().len() {
        4 => screen_tile::<4>(store, tile, colour, found),
        8 => screen_tile::<8>(store, tile, colour, found),
        _ => screen_tile::<16>(store, tile, colour, found),
    };
    &found[..count]
}

/// Each layer is written down and then counted or not, since no processor foresees which pass.
#[inline(never)]
fn screen_tile<const WAYS: usize>(store: &Store, active: &ActiveTile, colour: u64, found: &mut [Suspect]) -> usize {
    let (tile, reach, mut count) = (&store.tiles()[active.id as usize], if WAYS > 8 { 2 } else { 1 }, 0);
    let own = View::of(tile);
    for at in active.columns(colour) {
        let (spot, index) = (Spot { cell: tile.corner + at, tile: active.id }, tile::index(at));
        let mut place = Place { spot, layer: own.first[index] };
        let Some(mut layer) = store.layer(place.layer) else { continue };
        // Nothing lands on a foot or a wheel that carries nothing.
        let takes = own.heights[index] >= own.ceiling[index] && (layer.next != NONE || layer.surface().room() > 0);
        let is_inner = (at - reach).as_uvec2().max_element() < SIDE as u32 - 2 * reach as u32;
        let mut ways = if is_inner {
            steep_ways::<WAYS>(store, layer, takes, |by| {
                (own, (index as i32 + by.y * SIDE as i32 + by.x) as usize % CELLS)
            })
        } else {
            steep_ways_anywhere::<WAYS>(store, spot, layer, takes)
        };
        loop {
            found[count] = Suspect { place, off: ways[0], onto: ways[1] };
            count += usize::from(ways != [0; 2]);
            let Some(above) = store.layer(layer.next) else { break };
            (place.layer, layer) = (layer.next, above);
            ways = if layer.soil > 0 { steep_ways_anywhere::<WAYS>(store, spot, layer, false) } else { [0; 2] };
        }
    }
    count
}

#[inline(never)]
fn steep_ways_anywhere<const WAYS: usize>(store: &Store, spot: Spot, layer: &GridLayer, takes: bool) -> [u16; 2] {
    steep_ways::<WAYS>(
        store,
        layer,
        takes,
        #[inline(always)]
        |by| {
            let cell = spot.cell + by;
            (store.spot(cell).map_or(View::BARE, |it| View::of(store.tile(it))), tile::index(cell))
        },
    )
}

/// The directions off a layer, and those onto it if it `takes` the terrain's soil. `beside` finds the column at an offset.
#[inline(always)]
fn steep_ways<'a, const WAYS: usize>(
    store: &Store,
    layer: &GridLayer,
    takes: bool,
    beside: impl Fn(IVec2) -> (View<'a>, usize),
) -> [u16; 2] {
    let (palette, top, [mut off, mut onto]) = (store.palette(), layer.surface().top, [0; 2]);
    if takes {
        let limits = if palette.is_mixed() { [0; 3] } else { palette.get(0).limits };
        for (bit, way) in DIRECTIONS[..WAYS].iter().enumerate() {
            let (view, index) = beside(-way.offset);
            onto |= u16::from(view.heights[index] > top + limits[way.length]) << bit;
        }
    }
    if layer.soil > 0 {
        let limits = palette.limits(layer.blend);
        for (bit, way) in DIRECTIONS[..WAYS].iter().enumerate() {
            let (view, index) = beside(way.offset);
            let lowest = store.layer(view.first[index]).unwrap_or(layer).surface().top;
            let level = select_unpredictable(layer.top < view.ceiling[index], view.heights[index], lowest);
            off |= u16::from(level < top - limits[way.length]) << bit;
        }
    }
    [off, onto]
}
