//! What happens to the soil of a column that a layer has entered: some ends up on the layer, and the rest has to go.

use glam::{IVec2, IVec3};

use crate::{
    Result,
    soil::{
        base::{NONE, area::Area, frame::Frame},
        shape::stamp::{Span, Stamp},
        store::{Store, Tread, palette::Lump},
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
    /// The spare that holds its old stamp, if it has been drawn again.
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

    /// The move of a body that has been there all along, so that soil has come to it.
    pub fn standing(slot: u32, anchor: IVec3) -> Self {
        Self { before: Some(Before { anchor, spare: None }), ..Self::appearing(slot, anchor) }
    }

    fn is_standing(&self) -> bool {
        self.before.is_some_and(|it| it.spare.is_none() && it.anchor == self.anchor)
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
    pub spares: Vec<Stamp>,
    /// One cell's size in height steps.
    pub cell: i32,
    /// How hard the body that is being docked packs the soil that it comes down on, if it does.
    pub tread: Option<Tread>,
    /// Whether a body that comes out of nowhere leaves the soil over it as it lies.
    pub buries: bool,
}

impl Moves {
    /// Empties the list, and makes room for `count` moves.
    pub fn start(&mut self, frame: &Frame, count: usize) -> Result<()> {
        self.cell = frame.cell_in_steps();
        self.list.clear();
        Ok(self.list.try_reserve(count)?)
    }

    /// The most steps by which the layers of an owner have risen in these moves.
    fn rise(&self, owner: u32) -> i32 {
        let Ok(index) = self.list.binary_search_by_key(&owner, |it| it.slot) else { return 0 };
        let Move { anchor, before, .. } = self.list[index];
        before.map_or(0, |before| if before.spare.is_some() { self.cell } else { (anchor.z - before.anchor.z).max(0) })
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
            let stamp = spare.map_or_else(|| store.carrier(of.slot).stamp(), |spare| &self.spares[spare]);
            (stamp.spans_at(cell - anchor.truncate()), anchor.z)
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
    pub fate: Fate,
}

/// What a body has done to the soil of an [`Intrusion`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    /// It has cut it off, and it lies at `high` on the layer that is `place`.
    Scooped,
    /// It has come down on it, and packed what it could.
    Pressed,
    Pushed,
}

/// Takes out of a column the soil that is over its ceilings, and gives the cells whose terrain changed.
#[inline(always)]
pub fn make_way(store: &mut Store, spot: Spot, moves: &Moves, cause: u32, intrusions: &mut Vec<Intrusion>) -> Area {
    let (height, mut above) = (store.height_at(spot), store.first_layer(spot));
    let mut column = Overfull { place: Place::terrain(spot), moves, cause, scooped_top: None };
    loop {
        if store.surface(column.place).room() < 0 {
            column.clear(store, above, intrusions);
        }
        let Some(layer) = store.layer(above) else { break };
        (column.place.layer, above) = (above, layer.next);
    }
    if store.height_at(spot) == height { Area::EMPTY } else { Area::cell(spot.cell) }
}

/// A surface whose soil may reach into the layers over it.
struct Overfull<'a> {
    place: Place,
    moves: &'a Moves,
    cause: u32,
    /// If some of that soil has just been lifted from lower in the same column, how high any of it really lay.
    scooped_top: Option<i32>,
}

impl Overfull<'_> {
    /// Whether the soil has been pressed up against a layer that stood over it already, and so has to stay under it.
    fn is_pressed_against(&self, store: &Store, layer: &GridLayer) -> bool {
        let own = &self.moves.list[self.cause as usize];
        if layer.owner == own.slot || own.is_standing() || own.before.is_none() {
            // What an edge lifts is stacked on its load, but that stack must not rise through the plate over it.
            return own.is_standing() || self.scooped_top.is_some_and(|top| top < layer.top);
        }
        let floor = store.layer(self.place.layer).filter(|it| it.owner == own.slot && self.scooped_top.is_none());
        let Some(floor) = floor else { return true };
        // A load that is carried sideways into the edge of something was not under it.
        let heights = floor.top - self.moves.rise(own.slot)..=layer.top + PLATE_TRAVEL * self.moves.cell;
        let mut came_from = store.spot(self.place.spot.cell - own.shift()).into_iter().flat_map(|it| store.stack(it));
        came_from.any(|(_, it)| it.owner == layer.owner && heights.contains(&it.bottom))
    }

    /// Whether a layer of the moving body has come down on soil that reaches up to `high`. A thin plate may pass right
    /// through soil in one move, but soil that was just under it stays under it.
    fn has_come_down(&self, store: &Store, layer: &GridLayer, high: i32) -> bool {
        let own = &self.moves.list[self.cause as usize];
        let rise =
            store.layer(self.place.layer).filter(|it| it.owner != own.slot).map_or(0, |it| self.moves.rise(it.owner));
        let heights = high - rise..=layer.top + PLATE_TRAVEL * self.moves.cell;
        let mut before = self.moves.spans_before(store, own, self.place.spot.cell);
        layer.owner == own.slot && before.any(|(bottom, _)| heights.contains(&bottom))
    }

    /// Whether the moving body was over soil that it has now taken from `top` to `low`. An overhang that is steeper
    /// than a wheel's deepest rut pushes, and does not press.
    fn has_borne_down(&self, store: &Store, low: i32, top: i32) -> bool {
        let own = &self.moves.list[self.cause as usize];
        let is_gentle = own.shift() == IVec2::ZERO || top - low <= PLATE_TRAVEL * self.moves.cell;
        is_gentle && self.moves.spans_before(store, own, self.place.spot.cell).any(|(bottom, _)| bottom >= top)
    }

    /// `above` is the first layer over the place.
    fn clear(&mut self, store: &mut Store, above: u32, intrusions: &mut Vec<Intrusion>) {
        let (place, cause, surface) = (self.place, self.cause, store.surface(self.place));
        let (mut low, high) = (surface.ceiling, surface.top);
        let (is_terrain, own) = (place.layer == NONE, &self.moves.list[cause as usize]);
        let entered = store.layers_from(above).filter(|(_, layer)| layer.bottom < high);
        let roofs = entered.filter(|(_, layer)| self.is_pressed_against(store, layer));
        let roof = roofs.map(|(_, layer)| layer.bottom).min().unwrap_or(i32::MAX);
        let scoops = |it: &GridLayer| it.ceiling > it.top && it.bottom < roof && !self.has_come_down(store, it, high);
        let scoop = store.layers_from(above).take_while(|(_, it)| it.top <= high).find(|(_, it)| scoops(it));
        let scoop = scoop.map(|(id, layer)| (id, layer.top));
        let is_buried = self.moves.buries && own.before.is_none() && scoop.is_some_and(|(_, top)| top < high);
        if let Some((id, top)) = scoop.filter(|&(id, _)| !(is_buried && store.bury(place, id))) {
            // A thick part lifts only what is over it.
            let level = if top - low <= self.moves.cell * EDGE_HALF_CELLS / 2 { low } else { top };
            let (onto, mut lump) = (Place { layer: id, ..place }, store.cut(place, level));
            if is_terrain {
                store.unpack(place.spot, high, &mut lump);
            }
            let pile = store.surface(onto).top.max(high);
            if own.before.is_some() && !own.is_standing() {
                store.note_scooped(id, lump.steps);
            }
            store.put_on_edge(onto, &mut lump);
            intrusions.push(Intrusion { place: onto, low: top, high: pile, lump, cause, fate: Fate::Scooped });
            self.scooped_top = Some(pile);
        }
        let (top, mut fate) = (store.surface(place).top, Fate::Pushed);
        let (mut high, mut lump) = (top.min(roof), store.cut(place, low));
        if is_buried {
            store.pack_away(place, [low, top], &mut lump);
        } else if let Some(tread) = self.moves.tread.filter(|_| lump.steps > 0 && self.has_borne_down(store, low, top))
        {
            store.pack(place, top, tread, &mut lump);
            fate = Fate::Pressed;
        } else if is_terrain {
            store.unpack(place.spot, top, &mut lump);
        }
        if high <= low {
            // It can leave only along the roof's underside.
            low = (low - 1).max(store.layer(place.layer).map_or(i32::MIN, |floor| floor.top));
            high = low + 1;
        }
        if lump.steps > 0 {
            intrusions.push(Intrusion { place, low, high, lump, cause, fate });
        }
    }
}
