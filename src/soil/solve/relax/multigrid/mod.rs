//! The `MULTIGRID` order on the terrain. `docs/contributing/architecture.md` walks through a settle.

mod board;
mod carry;
mod crew;
mod cycle;
mod deferred;
mod level;
mod lines;
mod prolong;
mod restrict;
mod schedule;

use std::{mem, ops::Range};

use board::{Board, Effort, Ground, PASSES, Rule, Wanted, tiles_for};
pub use crew::Crew;
use cycle::Cycle;
use glam::IVec2;
use level::QUARTERS;
use lines::Plots;
use prolong::Heir;
use rustc_hash::FxHashMap;
pub use schedule::{Round, Schedule};

use super::{Stride, block::Detail, dice::Dice, kernel::Sheet};
use crate::{
    Result, memory,
    soil::{
        base::area::Area,
        store::{Store, palette::Palette},
        terrain::{LentTile, planes::Planes, tile::Plane},
    },
};

/// An iteration with fewer tiles pending is that of `SWEEP`, since no second thread could help.
pub const TILES_TO_SHARE: usize = 2 * crew::TILES_FOR_A_THREAD;
/// A settle with fewer cells pending goes on as `SWEEP` does, which is quicker on so few.
pub const FEWEST_CELLS: usize = 200;
/// Enough to smooth what a correction leaves rough.
const BURST: Effort = Effort { visits: 4, passes: PASSES };
/// The `SWEEP` order's, for several materials. Carrying them then costs less than the sweeps do.
const HAUL: Effort = Effort { visits: 16, passes: PASSES };
pub const HAUL_ITERATIONS: u64 = (HAUL.visits * HAUL.passes) as u64;
/// An avalanche of fewer cells moves each run as it is, which keeps the borders between materials sharp.
pub const FEWEST_DEFERRED: usize = 2000;
pub const BURST_ITERATIONS: u64 = (BURST.visits * BURST.passes) as u64;

impl Ground for LentTile<'_> {
    const DETAIL: Detail = Detail::Runs;

    #[inline(always)]
    fn corner(&self) -> IVec2 {
        self.tile().corner
    }

    #[inline(always)]
    fn planes(&self) -> &Planes {
        &self.tile().planes
    }

    #[inline(always)]
    fn ceiling(&self) -> Option<&Plane> {
        self.tile().canopy.as_ref().map(|canopy| &canopy.ceiling)
    }

    #[inline(always)]
    fn open(&mut self) -> Result<&mut Planes> {
        LentTile::open(self)
    }

    #[inline(always)]
    fn margins<'a>(_: [Option<&Self>; 4], _: Range<usize>, _: &'a mut Vec<Sheet>) -> Result<Option<&'a Sheet>> {
        Ok(None)
    }
}

/// Some pending tiles and those round them, ready to be lent.
struct Loan {
    pending: Vec<Area>,
    wanted: FxHashMap<IVec2, Wanted>,
    ids: Vec<u32>,
    /// A copy, since the store is borrowed while its tiles are out.
    palette: Palette,
}

impl Loan {
    fn new(store: &mut Store, pending: Vec<Area>) -> Result<Self> {
        let wanted = tiles_for(&pending, 1, store.grid())?;
        let mut ids = memory::try_collect(wanted.keys().map(|&corner| store.make_lendable(corner)))?;
        ids.sort_unstable();
        Ok(Self { pending, wanted, ids, palette: store.palette().with_limits(|limit| limit)? })
    }
}

fn whole_areas(store: &Store, tiles: &[u32]) -> Result<Vec<Area>> {
    memory::collect(tiles.iter().map(|&id| store.tiles()[id as usize].area()))
}

/// Relaxes the pending `tiles` side by side. They are left in their list if it fails before any soil has moved.
pub fn relax(store: &mut Store, tiles: &mut Vec<u32>, crew: &mut Crew, dice: &mut Dice, stride: Stride) -> Result<()> {
    let Loan { pending, wanted, ids, palette } = Loan::new(store, whole_areas(store, tiles)?)?;
    let rule = Rule { palette: &palette, neighbours: store.directions().len(), reach: store.reach() };
    let effort = match stride {
        Stride::One => Effort { visits: 1, passes: 1 },
        Stride::Burst => BURST,
        Stride::Haul => HAUL,
    };
    // Carrying would mix the soil on the two sides of a thin body.
    let is_deferred = stride != Stride::One
        && palette.is_mixed()
        && tiles.iter().map(|&id| store.pending(id).count()).sum::<usize>() >= FEWEST_DEFERRED
        && tiles.iter().all(|&id| store.tiles()[id as usize].canopy.is_none());
    let mut outcomes = memory::with_capacity(ids.len())?;
    let relaxed = store.lend_tiles(&ids, |lent| {
        if is_deferred {
            let board = Board::new(lent.into_iter().map(Heir::new), |corner| wanted[&corner])?;
            return deferred::relax(board, rule, effort, (crew, dice), &mut outcomes);
        }
        let mut board = Board::new(lent.into_iter(), |corner| wanted[&corner])?;
        let relaxed = board.relax(rule, effort, crew, dice);
        outcomes.extend(board.outcomes(rule.reach).map(|(_, outcome)| outcome));
        Ok(relaxed)
    })?;
    for id in tiles.drain(..) {
        store.work().take_pending(id);
    }
    for outcome in outcomes {
        store.note_relaxed(outcome.changed);
        store.work().keep_flowing(outcome.pending);
    }
    relaxed.inspect_err(|_| pending.iter().for_each(|&area| store.work().keep_flowing(area)))
}

/// Moves wide avalanches on the coarse grids down to the one with the index `depth`, but not into `bodies`, each of
/// which is its cells and the height of its underside. It tells whether that changed no cell by more than about a
/// limit. An error moves no soil.
pub fn correct(
    store: &mut Store,
    crew: &mut Crew,
    dice: &mut Dice,
    depth: usize,
    bodies: &[(Area, f64)],
) -> Result<bool> {
    let mut levels = mem::take(&mut crew.coarse_grids);
    let largest = Cycle { store, crew, levels: &mut levels, dice, deepest: depth, walls: Vec::new() }.run(bodies)?;
    crew.coarse_grids = levels;
    Ok(store.palette().entries().iter().any(|entry| largest / QUARTERS <= entry.limits[0]))
}

/// Settles the lines of cells that have an unstable pair in a pending tile, each on its own.
pub fn settle_lines(store: &mut Store, crew: &mut Crew, dice: &mut Dice) -> Result<()> {
    let Loan { wanted, ids, palette, .. } = Loan::new(store, whole_areas(store, store.pending_tiles())?)?;
    // Each stands for its opposite too.
    let mut directions = dice.directions(store.directions().len()).filter(|it| (it.offset.y, it.offset.x) > (0, 0));
    let mut outcomes = memory::with_capacity(ids.len())?;
    let settled = store.lend_tiles(&ids, |lent| {
        let tiles = lent.into_iter().map(|tile| (!wanted[&tile.corner()].pending.is_empty(), tile));
        let mut plots = Plots::new(tiles)?;
        let settled = directions.try_for_each(|direction| plots.settle(&palette, direction, dice.salt(), crew));
        outcomes.extend(plots.outcomes());
        Ok(settled)
    })?;
    outcomes.into_iter().for_each(|changed| store.note_avalanched(changed));
    settled
}
