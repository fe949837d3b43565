//! Lays displaced soil along the line of travel, as a push would, instead of leaving a spike for avalanches to spread.

use std::iter;

use glam::{DVec2, IVec2};

use super::intrude::{Intrusion, Move};
use crate::soil::{
    base::direction::DIRECTIONS,
    store::{Store, palette::Lump},
    terrain::{Place, Spot},
};

/// The longest wedge, in cells. Avalanches spread what a longer one would.
const LONGEST_WEDGE: usize = 96;
/// Where soil is alike in all directions, a wedge is laid this many times as steep as it can stand at every heading. At
/// exactly that slope no avalanche would round it, and a heap that is pushed along the grid would grow a prow.
const OVERSTEEP: f64 = 1.2;
/// The cells of an edge that may be ahead of one that has just cut in, on a diagonal.
const EDGE_CELLS: usize = 3;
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

fn is_isotropic(store: &Store) -> bool {
    store.directions().len() > 4
}

/// The place in a column on which a wedge goes on from ground that stands at `level`: bare terrain, or where soil is real,
/// the open load of any body but the one that `pushes`.
#[inline]
fn open_ground(store: &Store, spot: Spot, level: i32, pushes: u32) -> Option<Place> {
    let Some((layer, top)) = store.stack(spot).last() else { return Some(Place::terrain(spot)) };
    (is_isotropic(store) && top.owner != pushes && top.soil > 0 && top.top <= level).then_some(Place { spot, layer })
}

/// Like [`open_ground`], for the next cell of a wedge. That ends at the rim of a load, where soil has to fall.
#[inline]
fn next_ground(store: &Store, last: Place, spot: Spot, pushes: u32) -> Option<Place> {
    let next = open_ground(store, spot, store.surface(last).top, pushes)?;
    store.layer(last.layer).is_none_or(|floor| floor.top <= store.surface(next).top).then_some(next)
}

/// The first open ground just ahead of an edge that has cut in under `level`. It is open to be written.
fn ground_ahead(store: &mut Store, mut spot: Spot, level: i32, cause: &Move) -> Option<Place> {
    for step in steps(cause.heading).take(EDGE_CELLS) {
        spot = store.beside(spot, step)?;
        if let Some(place) = open_ground(store, spot, level, cause.slot) {
            return store.open(spot.tile).is_ok().then_some(place);
        }
    }
    None
}

/// Lays soil on open ground as a wedge at its repose angle, from an exit along `heading`. Put on the exit alone, the heap
/// that a blade has just pushed would spill over the blade. It lays none where the wedge would touch the grid's edge or
/// no-data, since a line of cells that ends there would become a pillar. The body in the slot `pushes` gets none.
pub fn heap_up(store: &mut Store, exit: Place, heading: IVec2, pushes: u32, lump: &mut Lump) {
    let mut limit = i64::from(store.palette().limits(lump.blend)[0]);
    if is_isotropic(store) {
        let along = heading.as_dvec2().length() / f64::from(heading.abs().element_sum());
        limit = (limit as f64 * along * OVERSTEEP + 0.5) as i64;
    }
    // Each cell's height, as seen along the slope from the exit.
    let seen = |store: &Store, place: Place, cells: usize| i64::from(store.surface(place).top) + cells as i64 * limit;
    if lump.steps <= limit || open_ground(store, exit.spot, i32::MAX, pushes).is_none_or(|it| it.layer != exit.layer) {
        return store.put(exit, lump, i32::MAX);
    }
    let (mut wedge, mut count, mut sum) = ([exit; LONGEST_WEDGE], 1, seen(store, exit, 0) + lump.steps);
    if DIRECTIONS[..4].iter().any(|way| store.beside(exit.spot, way.offset).is_none()) {
        return;
    }
    for step in steps(heading).take(LONGEST_WEDGE - 1) {
        let Some(spot) = store.beside(wedge[count - 1].spot, step) else { return };
        let Some(next) = next_ground(store, wedge[count - 1], spot, pushes) else { break };
        if seen(store, next, count) * count as i64 >= sum || store.open(spot.tile).is_err() {
            break;
        }
        (wedge[count], sum, count) = (next, sum + seen(store, next, count), count + 1);
    }
    let apex = sum.div_euclid(count as i64);
    for (cells, &place) in wedge[..count].iter().enumerate().skip(1).rev() {
        store.put(place, lump, (apex - seen(store, place, cells)).clamp(0, i32::MAX.into()) as i32);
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
    // What a full edge cannot take is pushed on as a heap, which an avalanche would be too slow to keep at its angle.
    if lump.steps > 0
        && is_isotropic(store)
        && let Some(exit) = ground_ahead(store, scooped.place.spot, level, cause)
    {
        heap_up(store, exit, cause.heading, cause.slot, &mut lump);
    }
    store.put_on_edge(scooped.place, &mut lump);
}
