//! The ways from a cell to its neighbours.

use glam::IVec2;

/// The way to a neighbouring cell.
#[derive(Clone, Copy)]
pub(crate) struct Direction {
    pub offset: IVec2,
    /// 0 along an axis, 1 on a diagonal, 2 for a knight's move.
    pub length: usize,
}

impl Direction {
    /// The two cells that a long move passes, from its start.
    #[inline]
    pub fn between(self) -> [IVec2; 2] {
        let IVec2 { x, y } = self.offset;
        match (x.abs(), y.abs()) {
            (2, _) => [IVec2::new(x / 2, 0), IVec2::new(x / 2, y)],
            (_, 2) => [IVec2::new(0, y / 2), IVec2::new(x, y / 2)],
            _ => [IVec2::new(x, 0), IVec2::new(0, y)],
        }
    }
}

/// The first 4, 8 or 16 are a neighbourhood. Each one with an even index points along or up, and the next is its opposite.
pub(crate) const DIRECTIONS: [Direction; 16] = {
    let forward = [(1, 0, 0), (0, 1, 0), (1, 1, 1), (-1, 1, 1), (2, 1, 2), (-2, 1, 2), (1, 2, 2), (-1, 2, 2)];
    let mut all = [Direction { offset: IVec2::ZERO, length: 0 }; 16];
    let mut index = 0;
    while index < 16 {
        let ((x, y, length), sign) = (forward[index / 2], 1 - 2 * (index as i32 % 2));
        all[index] = Direction { offset: IVec2::new(x * sign, y * sign), length };
        index += 1;
    }
    all
};

/// A bit for each of `directions` that passes `test`. The first eight are constants, so that their tests unroll.
#[inline(always)]
pub(crate) fn each_way(directions: &[Direction], test: impl Fn(Direction) -> bool) -> u32 {
    let mut ways = 0;
    for (index, &way) in DIRECTIONS[..4].iter().enumerate() {
        ways |= u32::from(test(way)) << index;
    }
    if directions.len() > 4 {
        for (index, &way) in (4..).zip(&DIRECTIONS[4..8]) {
            ways |= u32::from(test(way)) << index;
        }
        for (index, &way) in (8..).zip(&directions[8..]) {
            ways |= u32::from(test(way)) << index;
        }
    }
    ways
}
