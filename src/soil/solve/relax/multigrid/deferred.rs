//! Relaxes the heights alone, and carries the materials afterwards. Moving each run as it is costs many times as much.

use std::ops::Range;

use glam::IVec2;

use super::{
    super::{block::Detail, dice::Dice, kernel::Sheet},
    board::{Board, Effort, Ground, Outcome, Rule},
    carry::carry,
    crew::Crew,
    prolong::Heir,
};
use crate::{
    Result, memory,
    soil::terrain::{LentTile, planes::Planes, tile::Plane},
};

impl Ground for Heir<LentTile<'_>> {
    const DETAIL: Detail = Detail::Heights;

    #[inline(always)]
    fn corner(&self) -> IVec2 {
        self.ground.corner()
    }

    #[inline(always)]
    fn planes(&self) -> &Planes {
        self.ground.planes()
    }

    #[inline(always)]
    fn ceiling(&self) -> Option<&Plane> {
        self.ground.ceiling()
    }

    #[inline(always)]
    fn open(&mut self) -> Result<&mut Planes> {
        let planes = self.ground.open()?;
        if self.before.is_none() {
            self.before = Some(planes.heights.try_clone()?);
        }
        Ok(planes)
    }

    #[inline(always)]
    fn margins<'a>(_: [Option<&Self>; 4], _: Range<usize>, _: &'a mut Vec<Sheet>) -> Result<Option<&'a Sheet>> {
        Ok(None)
    }
}

/// `outcomes` has room for one of each tile. The outer error comes before any soil has moved, and neither loses any.
pub fn relax(
    mut board: Board<Heir<LentTile>>,
    rule: Rule,
    effort: Effort,
    (crew, dice): (&mut Crew, &mut Dice),
    outcomes: &mut Vec<Outcome>,
) -> Result<Result<()>> {
    let mut heirs = memory::with_capacity(outcomes.capacity())?;
    let relaxed = board.relax(rule, effort, crew, dice);
    for (heir, Outcome { changed, pending }) in board.outcomes(rule.reach) {
        if !changed.is_empty() {
            heirs.push(Heir { changed, ..heir });
        }
        // Other materials will be on top.
        outcomes.push(Outcome { changed, pending: pending.union(changed.grown(rule.reach)) });
    }
    Ok(carry(&mut heirs, rule.palette.entries().len()).and(relaxed))
}
