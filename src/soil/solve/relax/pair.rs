//! The check of one pair of columns, written once for the grid and for a riding body's stamp.

use super::kernel::is_wall;
use crate::soil::base::{
    direction::Direction,
    rule::{self, Source, Surface},
};

/// A solid layer of a column.
#[derive(Clone, Copy)]
pub struct Solid {
    /// Names it within its set of columns.
    pub id: u32,
    pub bottom: i32,
    pub top: i32,
    pub surface: Surface,
}

/// Columns of ground with layers over it.
pub trait Columns {
    /// Names one column.
    type Key: Copy;

    /// The column at `offset` from another, unless it is a wall.
    fn beside(&self, column: Self::Key, offset: glam::IVec2) -> Option<Self::Key>;
    /// Likewise, for an offset of any length.
    fn within(&self, column: Self::Key, offset: glam::IVec2) -> Option<Self::Key>;
    /// The surface under all the layers.
    fn ground(&self, column: Self::Key) -> Surface;
    /// The top of what does not avalanche there.
    fn floor(&self, column: Self::Key) -> i32;
    /// Lowest first.
    fn layers(&self, column: Self::Key) -> impl Iterator<Item = Solid> + Clone;
}

/// A move that a check has found: to a column, and to one of its layers or its ground.
#[derive(Clone, Copy)]
pub struct Slide<Key> {
    pub column: Key,
    pub layer: Option<u32>,
    /// The top of the soil there.
    pub level: i32,
    pub steps: i32,
}

/// `source` as it arrives at the end of a long move, unless a wall stands in between.
fn cross<C: Columns>(columns: &C, from: C::Key, mut source: Source, direction: Direction) -> Option<Source> {
    for offset in direction.between() {
        let between = columns.beside(from, offset)?;
        let (floor, ground) = (columns.floor(between), columns.ground(between));
        match source.base {
            None if is_wall(floor, ground.ceiling.max(ground.top), source.top) => return None,
            None => {}
            Some(_) if floor >= source.top => return None,
            // The base rises with the layers that it passes over, or the soil would pass under a floor that slopes up.
            Some(base) => {
                let mut below = columns.layers(between).filter(|layer| layer.bottom < source.top);
                let risen = below.try_fold(base, |base, layer| (layer.top < source.top).then_some(base.max(layer.top)));
                source.base = Some(risen?);
            }
        }
    }
    Some(source)
}

/// What would avalanche in one direction from a source in the column `from`, where a difference of
/// `limit` is stable.
#[inline(always)]
pub fn check<C: Columns>(
    columns: &C,
    from: C::Key,
    mut source: Source,
    direction: Direction,
    limit: i32,
) -> Option<Slide<C::Key>> {
    let column = columns.beside(from, direction.offset)?;
    if direction.length > 0 {
        source = cross(columns, from, source, direction)?;
    }
    let layers = columns.layers(column).map(|layer| (layer.id, layer.surface));
    let (layer, surface) = rule::target(source, columns.ground(column), layers);
    let steps = rule::amount(source, surface, limit);
    (steps > 0).then_some(Slide { column, layer, level: surface.top, steps })
}

/// 2⁶⁴ over the golden ratio. Multiplying by it spreads numbers that are close together over the top bits.
pub const FIBONACCI_HASH: u64 = 0x9E37_79B9_7F4A_7C15;

/// The directions whose bits are set in `ways`, in an order that differs from cell to cell and from one random `salt` to
/// the next.
#[inline(always)]
pub fn in_random_order(
    directions: &'static [Direction],
    ways: u32,
    salt: u64,
    cell: u32,
) -> impl Iterator<Item = Direction> {
    let (count, key) = (directions.len(), (salt ^ u64::from(cell)).wrapping_mul(FIBONACCI_HASH) >> 59);
    let (first, is_backwards, all) = (key as usize & (count - 1), key >= 16, (1_u32 << count) - 1);
    let mut left = ((ways & all) * (all + 2)) >> first & all;
    std::iter::from_fn(move || {
        let turn = if is_backwards { left.checked_ilog2()? } else { std::num::NonZero::new(left)?.trailing_zeros() };
        left ^= 1 << turn;
        Some(directions[(turn as usize + first) & (count - 1)])
    })
}
