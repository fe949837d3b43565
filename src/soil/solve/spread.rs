//! Lays displaced soil along the line of travel, as a push would, instead of leaving a spike for avalanches to spread.

use std::iter;

use glam::{DVec2, IVec2};

use super::intrude::{Intrusion, Move};
use crate::soil::{
    base::{NONE, direction::DIRECTIONS},
    store::{Store, palette::Lump},
    terrain::{Place, Spot},
};

/// The longest wedge, in cells. Avalanches spread what a longer one would.
const LONGEST_WEDGE: usize = 96;
/// The length of a heading, which gives its direction to about a degree.
const HEADING_LENGTH: f64 = 64.0;

/// A direction of travel as small whole numbers.
pub fn heading(travel: DVec2) -> IVec2 {
    (travel.normalize_or_zero() * HEADING_LENGTH).as_ivec2()
}

/// The steps along a heading, one axis at a time, so that no wall is passed at a corner.
fn steps(heading: IVec2) -> impl Iterator<Item = IVec2> {
    let (mut gone, whole) = (IVec2::ZERO, heading.abs());
    iter::repeat_with(move || {
        let step = if (2 * gone.x + 1) * whole.y <= (2 * gone.y + 1) * whole.x { IVec2::X } else { IVec2::Y };
        gone += step;
        step * heading.signum()
    })
}

/// Lays soil on open ground as a wedge at its repose angle, from an exit along `heading`. Put on the exit alone, the heap
/// that a blade has just pushed would spill over the blade. It lays none where the wedge would touch the grid's edge or
/// no-data, since a line of cells that ends there would become a pillar.
pub fn heap_up(store: &mut Store, exit: Place, heading: IVec2, lump: &mut Lump) {
    let limit = i64::from(store.palette().get(lump.material).limits[0]);
    let is_bare = |store: &Store, spot: Spot| store.first_layer(spot) == NONE;
    // Each cell's height, as seen along the slope from the exit.
    let seen = |store: &Store, spot: Spot, cells: usize| i64::from(store.height_at(spot)) + cells as i64 * limit;
    if !is_bare(store, exit.spot) || lump.steps <= limit {
        return store.put(exit, lump, i32::MAX);
    }
    let (mut wedge, mut count, mut sum) = ([exit.spot; LONGEST_WEDGE], 1, seen(store, exit.spot, 0) + lump.steps);
    if DIRECTIONS[..4].iter().any(|way| store.beside(exit.spot, way.offset).is_none()) {
        return;
    }
    for step in steps(heading).take(LONGEST_WEDGE - 1) {
        let Some(next) = store.beside(wedge[count - 1], step) else { return };
        if !is_bare(store, next) || seen(store, next, count) * count as i64 >= sum || store.open(next.tile).is_err() {
            break;
        }
        (wedge[count], sum, count) = (next, sum + seen(store, next, count), count + 1);
    }
    let apex = sum.div_euclid(count as i64);
    for (cells, &spot) in wedge[..count].iter().enumerate().skip(1).rev() {
        store.put(Place::terrain(spot), lump, (apex - seen(store, spot, cells)).clamp(0, i32::MAX.into()) as i32);
    }
    store.put(exit, lump, i32::MAX);
}

/// Soil that an edge cuts off shoves the load behind it along the body, instead of piling up on the edge.
pub fn shove(store: &mut Store, scooped: &Intrusion, cause: &Move) {
    let (source, _) = store.source(scooped.place);
    let extra = (source.top - scooped.high).min(source.soil);
    let is_own = |store: &Store, place: Place| store.layer(place.layer).is_some_and(|it| it.owner == cause.slot);
    if cause.shift() == IVec2::ZERO || cause.heading == IVec2::ZERO || extra <= 0 || !is_own(store, scooped.place) {
        return;
    }
    let (mut lump, mut spot, level) =
        (store.cut(scooped.place, source.top - extra), scooped.place.spot, scooped.high - 1);
    for step in steps(-cause.heading) {
        let Some(place) = store.beside(spot, step).map(|behind| store.place_under(behind, level)) else { break };
        if lump.steps == 0 || !is_own(store, place) || store.surface(place).ceiling <= level {
            break;
        }
        store.put(place, &mut lump, scooped.high - store.surface(place).top);
        spot = place.spot;
    }
    store.put_on_edge(scooped.place, &mut lump);
}
