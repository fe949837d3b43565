//! Lays displaced soil along the line of travel, as a push would, instead of leaving a spike for avalanches to spread.

use std::iter;

use glam::{DVec2, IVec2};

use super::intrude::{Intrusion, Push};
use crate::soil::{
    ground::{Ground, Place, Spot, tile::NONE},
    palette::Lump,
};

/// The longest wedge, in cells. Avalanches spread what a longer one would.
const LONGEST_WEDGE: usize = 96;

/// A direction of travel as small whole numbers.
pub fn heading(travel: DVec2) -> IVec2 {
    (travel.normalize_or_zero() * 64.0).as_ivec2()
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
/// that a blade has just pushed would spill over the blade.
pub fn heap_up(ground: &mut Ground, exit: Place, heading: IVec2, lump: &mut Lump) {
    let limit = i64::from(ground.palette.get(lump.material).limits[0]);
    let is_bare = |ground: &Ground, spot: Spot| ground.first_layer(spot) == NONE;
    // Each cell's height, as seen along the slope from the exit.
    let seen = |ground: &Ground, spot: Spot, cells: usize| i64::from(ground.terrain(spot)) + cells as i64 * limit;
    if !is_bare(ground, exit.spot) || lump.steps <= limit {
        return ground.put(exit, lump, i32::MAX);
    }
    let (mut wedge, mut count, mut sum) = ([exit.spot; LONGEST_WEDGE], 1, seen(ground, exit.spot, 0) + lump.steps);
    for step in steps(heading).take(LONGEST_WEDGE - 1) {
        let Some(next) = ground.beside(wedge[count - 1], step).filter(|&next| is_bare(ground, next)) else { break };
        if seen(ground, next, count) * count as i64 >= sum || ground.open(next.tile).is_err() {
            break;
        }
        (wedge[count], sum, count) = (next, sum + seen(ground, next, count), count + 1);
    }
    let apex = sum.div_euclid(count as i64);
    for (cells, &spot) in wedge[..count].iter().enumerate().skip(1).rev() {
        ground.put(Place::terrain(spot), lump, (apex - seen(ground, spot, cells)).clamp(0, i32::MAX.into()) as i32);
    }
    ground.put(exit, lump, i32::MAX);
}

/// Soil that an edge cuts off shoves the load behind it along the body, instead of piling up on the edge.
pub fn shove(ground: &mut Ground, scooped: &Intrusion, push: &Push) {
    let (source, material) = ground.source(scooped.place);
    let extra = (source.top - scooped.high).min(source.soil);
    let is_own =
        |ground: &Ground, place: Place| ground.layers.get(place.layer as usize).is_some_and(|it| it.owner == push.slot);
    if push.shift == IVec2::ZERO || push.heading == IVec2::ZERO || extra <= 0 || !is_own(ground, scooped.place) {
        return;
    }
    let (mut lump, mut spot, level) = (Lump { steps: extra.into(), material }, scooped.place.spot, scooped.high - 1);
    for step in steps(-push.heading) {
        let Some(place) = ground.beside(spot, step).map(|behind| ground.place_under(behind, level)) else { break };
        if lump.steps == 0 || !is_own(ground, place) || ground.surface(place).ceiling <= level {
            break;
        }
        ground.put(place, &mut lump, scooped.high - ground.surface(place).top);
        spot = place.spot;
    }
    ground.add(scooped.place, lump.steps as i32 - extra, material);
}
