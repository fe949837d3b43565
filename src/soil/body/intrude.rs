//! What happens to the soil of a column that a layer has entered: some ends up on the layer, and the rest has to go.

use glam::{IVec2, IVec3};

use super::patch::{Patch, Span};
use crate::soil::{
    area::Area,
    ground::{Ground, Place, Spot, Stratum, tile::NONE},
    palette::Lump,
    rule::HIGHEST,
};

/// A body's move, as the soil sees it.
#[derive(Clone, Copy)]
pub struct Push<'a> {
    /// The body's slot, or `NONE` if soil has come to the layers instead.
    pub slot: u32,
    /// Where the body was, if it has not come out of nowhere.
    pub before: Option<(&'a Patch, IVec3)>,
    /// The cells by which it has moved.
    pub shift: IVec2,
    /// The way that it travels, which at an angle to the grid no single shift shows.
    pub heading: IVec2,
    /// One cell's size in height steps.
    pub cell: i32,
}

impl Push<'_> {
    /// The bottoms and tops that the body had at a cell of the field.
    #[inline]
    pub fn spans_before(&self, cell: IVec2) -> impl Iterator<Item = (i32, i32)> {
        let (spans, rise): (&[Span], _) =
            self.before.map_or((&[], 0), |(patch, at)| (patch.spans_at(cell - at.truncate()), at.z));
        spans.iter().map(move |span| (span.bottom + rise, span.top + rise))
    }
}

/// Soil that was between the heights `low` and `high` over a place, and no longer fits there.
#[derive(Clone, Copy)]
pub struct Intrusion {
    pub place: Place,
    pub low: i32,
    pub high: i32,
    pub lump: Lump,
    /// Whether it has been cut off, and lies at `high` on the layer that is `place`.
    pub is_scooped: bool,
}

/// Takes out of a column the soil that is over its ceilings, and gives the cells whose terrain changed.
#[inline(always)]
pub fn make_way(ground: &mut Ground, spot: Spot, push: &Push, intrusions: &mut Vec<Intrusion>) -> Area {
    let (mut place, mut next, mut cut) = (Place::terrain(spot), ground.first_layer(spot), Area::EMPTY);
    loop {
        let surface = ground.surface(place);
        if surface.room() < 0 {
            clear(ground, place, next, push, intrusions);
            if place.layer == NONE && ground.terrain(spot) != surface.top {
                cut = Area::cell(spot.cell);
            }
        }
        let Some(layer) = ground.layers.get(next as usize) else { return cut };
        (place.layer, next) = (next, layer.next);
    }
}

fn clear(ground: &mut Ground, place: Place, above: u32, push: &Push, intrusions: &mut Vec<Intrusion>) {
    let surface = ground.surface(place);
    let (low, high) = (surface.ceiling, surface.top);
    // A thin plate may pass right through soil in one move, but soil that was just under it stays under it.
    let was_under =
        |top: i32| push.spans_before(place.spot.cell).any(|(bottom, _)| (high..=top + 2 * push.cell).contains(&bottom));
    let scoops = |layer: &Stratum| layer.ceiling > layer.top && !(layer.owner == push.slot && was_under(layer.top));
    let scoop = ground.layers_from(above).take_while(|(_, layer)| layer.top <= high).find(|(_, layer)| scoops(layer));
    if let Some((id, &Stratum { top, .. })) = scoop {
        // An edge lifts all that it meets, and a thick part only what is over it.
        let level = if top - low <= push.cell + push.cell / 2 { low } else { top };
        let (onto, mut lump) = (Place { layer: id, ..place }, ground.cut(place, level));
        let pile = ground.surface(onto).top.max(high);
        let material = ground.blend(onto, lump.material);
        let steps = ground.palette.pour(&mut lump, material, HIGHEST - ground.surface(onto).top);
        ground.add(onto, steps, material);
        intrusions.push(Intrusion { place: onto, low: top, high: pile, lump, is_scooped: true });
    }
    let high = ground.surface(place).top;
    let lump = ground.cut(place, low);
    if lump.steps > 0 {
        intrusions.push(Intrusion { place, low, high, lump, is_scooped: false });
    }
}
