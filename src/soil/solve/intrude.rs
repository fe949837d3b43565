//! What happens to the soil of a column that a layer has entered: some ends up on the layer, and the rest has to go.

use glam::{IVec2, IVec3};

use crate::{
    Result,
    soil::{
        base::{NONE, area::Area, frame::Frame},
        shape::patch::{Patch, Span},
        store::{Store, palette::Lump},
        terrain::{GridLayer, Place, Spot},
    },
};

/// A layer whose top is at most this many half cells over its underside is an edge, which lifts all that it meets.
const EDGE_HALF_CELLS: i32 = 3;
/// A plate's underside may have been this many cells over where its top now is: one for the move, and one for a turn.
const PLATE_TRAVEL: i32 = 2;

/// Where a body was docked before a move.
#[derive(Clone, Copy)]
pub struct Before {
    pub anchor: IVec3,
    /// The spare that holds its old patch, if it has been drawn again.
    pub spare: Option<usize>,
}

/// A body's move to an anchor, as the soil sees it.
#[derive(Clone, Copy)]
pub struct Move {
    pub slot: u32,
    pub anchor: IVec3,
    /// `None` if it has come out of nowhere.
    pub before: Option<Before>,
    /// The way that it travels, which at an angle to the grid no single shift shows.
    pub heading: IVec2,
}

impl Move {
    pub fn appearing(slot: u32, anchor: IVec3) -> Self {
        Self { slot, anchor, before: None, heading: IVec2::ZERO }
    }

    /// The cells by which it has moved without turning.
    #[inline]
    pub fn shift(&self) -> IVec2 {
        self.before.filter(|it| it.spare.is_none()).map_or(IVec2::ZERO, |it| (self.anchor - it.anchor).truncate())
    }
}

/// The moves that are made at once.
#[derive(Default)]
pub struct Moves {
    /// In the order of their slots.
    pub list: Vec<Move>,
    pub spares: Vec<Patch>,
    /// One cell's size in height steps.
    pub cell: i32,
}

impl Moves {
    /// Empties the list, and makes room for `count` moves.
    pub fn start(&mut self, frame: &Frame, count: usize) -> Result<()> {
        self.cell = frame.cell_in_steps();
        self.list.clear();
        Ok(self.list.try_reserve(count)?)
    }

    /// The bottoms and tops that a move's body had at a cell of the field.
    #[inline]
    pub fn spans_before<'a>(
        &'a self,
        store: &'a Store,
        of: &Move,
        cell: IVec2,
    ) -> impl Iterator<Item = (i32, i32)> + use<'a> {
        let (spans, rise): (&[Span], _) = of.before.map_or((&[], 0), |Before { anchor, spare }| {
            let patch = spare.map_or_else(|| store.carrier(of.slot).patch(), |spare| &self.spares[spare]);
            (patch.spans_at(cell - anchor.truncate()), anchor.z)
        });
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
    /// The index of the move that it makes way for, or `NONE` if soil has come to the layers instead.
    pub cause: u32,
    /// Whether it has been cut off, and lies at `high` on the layer that is `place`.
    pub is_scooped: bool,
}

/// Takes out of a column the soil that is over its ceilings, and gives the cells whose terrain changed.
#[inline(always)]
pub fn make_way(store: &mut Store, spot: Spot, moves: &Moves, cause: u32, intrusions: &mut Vec<Intrusion>) -> Area {
    let (mut place, mut next, mut cut) = (Place::terrain(spot), store.first_layer(spot), Area::EMPTY);
    loop {
        let surface = store.surface(place);
        if surface.room() < 0 {
            clear(store, place, next, moves, cause, intrusions);
            if place.layer == NONE && store.height_at(spot) != surface.top {
                cut = Area::cell(spot.cell);
            }
        }
        let Some(layer) = store.layer(next) else { return cut };
        (place.layer, next) = (next, layer.next);
    }
}

fn clear(store: &mut Store, place: Place, above: u32, moves: &Moves, cause: u32, intrusions: &mut Vec<Intrusion>) {
    let (surface, own) = (store.surface(place), &moves.list[cause as usize]);
    let (low, high) = (surface.ceiling, surface.top);
    // A thin plate may pass right through soil in one move, but soil that was just under it stays under it.
    let was_under = |top: i32| {
        let mut before = moves.spans_before(store, own, place.spot.cell);
        before.any(|(bottom, _)| (high..=top + PLATE_TRAVEL * moves.cell).contains(&bottom))
    };
    let scoops = |layer: &GridLayer| layer.ceiling > layer.top && !(layer.owner == own.slot && was_under(layer.top));
    let scoop = store.layers_from(above).take_while(|(_, layer)| layer.top <= high).find(|(_, layer)| scoops(layer));
    if let Some((id, &GridLayer { top, .. })) = scoop {
        // A thick part lifts only what is over it.
        let level = if top - low <= moves.cell * EDGE_HALF_CELLS / 2 { low } else { top };
        let (onto, mut lump) = (Place { layer: id, ..place }, store.cut(place, level));
        let pile = store.surface(onto).top.max(high);
        store.put_on_edge(onto, &mut lump);
        intrusions.push(Intrusion { place: onto, low: top, high: pile, lump, cause, is_scooped: true });
    }
    let high = store.surface(place).top;
    let lump = store.cut(place, low);
    if lump.steps > 0 {
        intrusions.push(Intrusion { place, low, high, lump, cause, is_scooped: false });
    }
}
