//! Relaxes the grid one pair at a time, where vectors cannot.

use glam::IVec2;

use super::{
    gate::Gate,
    lean::{Gravity, limit},
    pair::{self, Columns, Slide, Solid},
};
use crate::{
    Result,
    soil::{
        base::{NONE, area::Area, direction::Direction, rule::Surface},
        store::Store,
        terrain::{HOST, Place, Spot, Terrain},
    },
};

impl Columns for Store {
    type Key = Spot;

    #[inline(always)]
    fn beside(&self, spot: Spot, offset: IVec2) -> Option<Spot> {
        Terrain::beside(self, spot, offset)
    }

    fn within(&self, spot: Spot, offset: IVec2) -> Option<Spot> {
        self.spot(spot.cell + offset)
    }

    #[inline(always)]
    fn ground(&self, spot: Spot) -> Surface {
        self.surface(Place::terrain(spot))
    }

    #[inline(always)]
    fn floor(&self, spot: Spot) -> i32 {
        self.planes(spot).floor(spot.index())
    }

    #[inline(always)]
    fn layers(&self, spot: Spot) -> impl Iterator<Item = Solid> + Clone {
        self.stack(spot).map(|(id, layer)| Solid { id, bottom: layer.bottom, top: layer.top, surface: layer.surface() })
    }
}

/// What would avalanche from a place in one direction, and where to.
#[inline(always)]
pub fn check(store: &Store, from: Place, direction: Direction) -> Option<(Place, i32)> {
    let (source, limits) = store.movable(from);
    pair::check(store, from.spot, source, direction, limits[direction.length]).map(|it| (target(it), it.steps))
}

#[inline(always)]
fn target(slide: Slide<Spot>) -> Place {
    Place { spot: slide.column, layer: slide.layer.unwrap_or(NONE) }
}

/// What changes the rule for the soil on a body.
#[derive(Clone, Copy, Default)]
pub struct Conditions {
    pub lean: Option<Gravity>,
    /// With a random number.
    pub gate: Option<(Gate, u64)>,
}

/// Checks a place against each of `directions` in turn, moves what is unstable, and tells whether any was.
#[inline(always)]
pub fn relax_place(
    store: &mut Store,
    from: Place,
    directions: impl Iterator<Item = Direction>,
    Conditions { lean, gate }: Conditions,
) -> Result<bool> {
    let mut moved = false;
    for direction in directions {
        let (source, limits) = store.movable(from);
        let Some(slide) = pair::check(store, from.spot, source, direction, limit(limits, direction, lean)) else {
            continue;
        };
        let through =
            |(gate, salt): (Gate, u64)| gate.pass(store, source, direction, slide, salt ^ from.spot.index() as u64);
        let (to, steps) = (target(slide), gate.map_or(slide.steps, through));
        match store.is_airborne().then(|| leaves(store, from, to)).flatten() {
            _ if steps == 0 => store.work().wake(Area::cell(from.spot.cell)),
            Some(source) => store.spill(from, source, to.spot.cell, steps)?,
            None => store.slide(from, to, steps)?,
        }
        moved = true;
    }
    Ok(moved)
}

/// The slot of the body that soil leaves in a slide, if it then has far enough to fall to fly.
#[inline]
fn leaves(store: &Store, from: Place, to: Place) -> Option<u32> {
    let layer = store.layer(from.layer).filter(|it| it.owner != HOST)?;
    let is_off = store.layer(to.layer).is_none_or(|it| it.owner != layer.owner);
    (is_off && store.is_flight(layer.top - store.surface(to).top, layer.blend)).then_some(layer.owner)
}
