//! The avalanche rule: how much soil slides from one column to the next, and which surface there it lands on.
//!
//! A *surface* is the top of the terrain, or of a layer and the soil on it. Its *room* is the free height up to the next
//! layer. All values are whole height steps.
//!
//! ```
//! use talus::soil::rule::{self, Column, Layer, Source};
//!
//! let mut neighbour = Column { terrain: 0, layers: vec![Layer { bottom: 0, top: 2, soil: 0 }] };
//! let mut source = Source::terrain(9);
//! let verdict = rule::check(source, &neighbour, 1);
//! assert_eq!(verdict.status, 14);
//! rule::apply(verdict, &mut source, &mut neighbour);
//! assert_eq!((source.top, neighbour.layers[0].soil), (6, 3));
//! ```

/// No height is above this. It is the ceiling of a surface under the open sky.
pub const HIGHEST: i32 = 1 << 28;
/// No height is below this.
pub const LOWEST: i32 = -HIGHEST;

/// The top of the terrain, or of a layer and the soil on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Surface {
    pub top: i32,
    pub ceiling: i32,
}

impl Surface {
    pub fn room(self) -> i32 {
        self.ceiling - self.top
    }
}

/// Soil that may avalanche.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The height of its surface.
    pub top: i32,
    /// How much of it can move.
    pub soil: i32,
    /// The top of the layer that it rests on, or `None` for terrain.
    pub base: Option<i32>,
}

impl Source {
    /// Terrain with no floor under it.
    pub fn terrain(top: i32) -> Self {
        Self { top, soil: top - LOWEST, base: None }
    }

    /// Soil on a layer whose top is `base`.
    pub fn on_layer(base: i32, soil: i32) -> Self {
        Self { top: base + soil, soil, base: Some(base) }
    }
}

/// The one surface of a neighbouring column that `source` avalanches to: a layer's id, or `None` for the terrain.
#[inline(always)]
pub(crate) fn target<Id>(
    source: Source,
    terrain: Surface,
    layers: impl Iterator<Item = (Id, Surface)> + Clone,
) -> (Option<Id>, Surface) {
    let takes_terrain = match source.base {
        None => terrain.room() > 0,
        Some(base) => base < terrain.ceiling && layers.clone().nth(1).is_none(),
    };
    let mut found = (None, terrain);
    if !takes_terrain {
        for (id, surface) in layers {
            found = (Some(id), surface);
            if surface.room() > 0 && source.base.is_none_or(|base| base < surface.ceiling) {
                break;
            }
        }
    }
    found
}

/// How much moves from `source` to `target`. The pair is stable if this is zero or less.
#[inline(always)]
pub(crate) fn amount(source: Source, target: Surface, limit: i32) -> i32 {
    ((source.top - target.top - limit + 1) >> 1).min(target.room()).min(source.soil)
}

/// The two digits for a move onto a column of `layers` layers. A layer comes as its rank and whether soil is on it.
pub(crate) fn status(layers: usize, landing: Option<(usize, bool)>) -> u8 {
    let neighbour = match layers {
        0 => 40,
        1 => 10,
        _ => 30,
    };
    neighbour + landing.map_or(0, |(rank, loaded)| if rank == 0 { 4 } else { 2 } - u8::from(loaded))
}

/// A body's slice of one column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    /// The height of its underside.
    pub bottom: i32,
    /// The height of its upper side.
    pub top: i32,
    /// The thickness of the soil on it.
    pub soil: i32,
}

/// Terrain with layers above it, lowest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Column {
    /// The terrain's height.
    pub terrain: i32,
    /// The layers.
    pub layers: Vec<Layer>,
}

/// What a check found. The default is a stable pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verdict {
    /// 0 if stable. Otherwise the first digit is 4, 1 or 3 for a neighbour with no, one or more layers. The second is 0
    /// for the terrain, 3 or 4 for the lowest layer with or without soil, and 1 or 2 likewise for a higher one.
    pub status: u8,
    /// How much soil would move.
    pub amount: i32,
    /// The layer that it would land on, or `None` for the terrain.
    pub layer: Option<usize>,
}

/// Checks one pair and changes nothing. `limit` is the largest stable difference in height.
pub fn check(source: Source, neighbour: &Column, limit: i32) -> Verdict {
    let layers = &neighbour.layers;
    let under =
        |rank: usize, top: i32| Surface { top, ceiling: layers.get(rank).map_or(HIGHEST, |layer| layer.bottom) };
    let surfaces = layers.iter().enumerate().map(|(rank, layer)| (rank, under(rank + 1, layer.top + layer.soil)));
    let (layer, surface) = target(source, under(0, neighbour.terrain), surfaces);
    match amount(source, surface, limit) {
        ..=0 => Verdict::default(),
        amount => {
            Verdict { status: status(layers.len(), layer.map(|rank| (rank, layers[rank].soil > 0))), amount, layer }
        }
    }
}

/// Makes the move that [`check`] found.
pub fn apply(verdict: Verdict, source: &mut Source, neighbour: &mut Column) {
    source.top -= verdict.amount;
    source.soil -= verdict.amount;
    match verdict.layer {
        Some(rank) => neighbour.layers[rank].soil += verdict.amount,
        None => neighbour.terrain += verdict.amount,
    }
}
