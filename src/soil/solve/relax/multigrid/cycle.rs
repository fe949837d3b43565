//! One correction of the field from coarser grids: each is relaxed, corrected from the next in turn, and handed down.

use std::mem;

use glam::IVec2;

use super::{
    super::{block::part_offset, dice::Dice},
    board::{Board, Effort, Ground, PASSES, Rule, corners, tile_at, tiles_for},
    carry::carry,
    crew::Crew,
    level::Level,
    prolong::{Heir, Opening, Prolongation},
    restrict::Restriction,
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, workers::pick},
        store::Store,
        terrain::tile::SIDE,
    },
};

/// The visits to each tile before a grid's first correction, and after each.
const VISITS_BEFORE: usize = 1;
const VISITS_AFTER: usize = 3;
/// How often a grid is corrected for each time that it corrects the finer one. Two make a W-cycle.
const CORRECTIONS: usize = 2;
/// An avalanche of fewer cells would lose its shape on a coarser grid, and is relaxed where it is.
const FEWEST_CELLS: usize = 600;
/// That takes up to this many rounds of visits.
const LAST_ROUNDS: usize = 8;
/// The cells that an avalanche's front can advance while one board is laid: one in each visit.
const FRONT_RANGE: i32 = 4;

pub struct Cycle<'a> {
    pub store: &'a mut Store,
    pub crew: &'a mut Crew,
    /// The finest first.
    pub levels: &'a mut Vec<Level>,
    pub dice: &'a mut Dice,
    /// The index of the coarsest level to use.
    pub deepest: usize,
    /// The field's cells under the bodies that are taken for walls.
    pub walls: Vec<Area>,
}

/// The coarse cells over an area.
fn halved(area: Area) -> Area {
    Area { min: area.min >> 1, max: (area.max + 1) >> 1 }
}

fn doubled(area: Area) -> Area {
    Area { min: area.min * 2, max: area.max * 2 }
}

fn sorted(mut ids: Vec<u32>) -> Vec<u32> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

/// Hands a level's changes to `grounds`, all or none.
fn hand_down<G: Ground>(
    level: &Level,
    is_last: bool,
    grounds: impl Iterator<Item = G>,
    crew: &mut Crew,
) -> Result<Vec<Heir<G>>> {
    let mut heirs = memory::collect(grounds.map(Heir::new))?;
    let tiles = heirs.len();
    crew.share(&mut heirs, tiles, &Opening { level, is_last })?;
    crew.share(&mut heirs, tiles, &Prolongation { level, is_last })?;
    Ok(heirs)
}

/// The corners of the finer tiles under what a level has changed.
fn heirs_of(level: &Level) -> Result<Vec<IVec2>> {
    let changed = level.tiles.iter().filter(|tile| !tile.changed.is_empty());
    memory::collect(changed.flat_map(|tile| corners(doubled(tile.changed))))
}

impl Cycle<'_> {
    /// Gives the most that four cells of the field have gained or lost together, in steps. An error moves no soil.
    pub fn run(mut self, bodies: &[(Area, f64)]) -> Result<i32> {
        if self.levels.is_empty() {
            while let Some(level) = Level::new(self.store, self.levels.len() as u32 + 1)? {
                memory::push(self.levels, level)?;
            }
        }
        if self.levels.is_empty() {
            return Ok(0);
        }
        // Soil passes under bodies that are clear of it. If it would reach one, it goes round them all.
        self.solve_afresh()?;
        if bodies.iter().any(|&(area, underside)| self.levels[0].reaches(halved(area), underside)) {
            self.walls = memory::collect(bodies.iter().map(|&(area, _)| area))?;
            self.solve_afresh()?;
        }
        self.change_field()
    }

    fn solve_afresh(&mut self) -> Result<()> {
        self.levels.iter_mut().for_each(Level::forget);
        let pending = self.store.pending_tiles().iter().map(|&id| halved(self.store.pending(id)));
        self.levels[0].pending = memory::collect(pending)?;
        self.solve(0)
    }

    fn solve(&mut self, depth: usize) -> Result<()> {
        self.relax(depth, VISITS_BEFORE)?;
        for _ in 0..if depth < self.deepest { CORRECTIONS } else { 0 } {
            let cells: usize = self.levels[depth].pending.iter().map(|area| area.count()).sum();
            if cells < FEWEST_CELLS || depth + 1 == self.levels.len() {
                return (0..LAST_ROUNDS).try_for_each(|_| self.relax(depth, FRONT_RANGE as usize));
            }
            self.correct(depth)?;
            self.relax(depth, VISITS_AFTER)?;
        }
        Ok(())
    }

    fn relax(&mut self, depth: usize, visits: usize) -> Result<()> {
        let (pending, reach) = (mem::take(&mut self.levels[depth].pending), self.store.reach());
        if pending.is_empty() {
            return Ok(());
        }
        let wanted = tiles_for(&pending, FRONT_RANGE, self.levels[depth].grid)?;
        let ids = self.freshen(depth, &memory::collect(wanted.keys().copied())?)?;
        let Level { tiles, palette, pending, news, grid, .. } = &mut self.levels[depth];
        let mut board = Board::new(pick(tiles, &ids), |corner| wanted[&corner])?;
        let rule = Rule { palette, neighbours: self.store.directions().len(), reach };
        let passes = if rule.neighbours == 4 { PASSES } else { 1 };
        board.relax(rule, Effort { visits, passes }, self.crew, self.dice)?;
        for (tile, outcome) in board.outcomes(reach) {
            tile.changed = tile.changed.union(outcome.changed);
            note(pending, outcome.pending.clip(*grid))?;
            note(news, outcome.changed)?;
        }
        Ok(())
    }

    /// Whether the ground under a tile is the field's background, on every grid.
    fn is_flat(&self, depth: usize, corner: IVec2) -> bool {
        let under = Area { min: corner << (depth as u32 + 1), max: tile_at(corner).max << (depth as u32 + 1) };
        self.levels[depth].get(corner).is_none() && self.store.pieces(under).all(|it| self.store.spot(it.min).is_none())
    }

    /// Brings the tiles at these corners up to date, and gives their rising ids.
    fn freshen(&mut self, depth: usize, corners: &[IVec2]) -> Result<Vec<u32>> {
        let level = &mut self.levels[depth];
        let ids = sorted(memory::try_collect(corners.iter().map(|&corner| level.id(corner)))?);
        let stale = memory::collect(ids.iter().copied().filter(|&id| !level.tiles[id as usize].is_fresh))?;
        if stale.is_empty() {
            return Ok(ids);
        }
        if depth > 0 {
            let corners = stale.iter().map(|&id| self.levels[depth].tiles[id as usize].corner);
            let under = corners.flat_map(|corner| (0..4).map(move |part| 2 * corner + part_offset(part)));
            let needed =
                |&corner: &IVec2| self.levels[depth - 1].grid.contains(corner) && !self.is_flat(depth - 1, corner);
            self.freshen(depth - 1, &memory::collect(under.filter(needed))?)?;
        }
        let (finer, rest) = self.levels.split_at_mut(depth);
        let shaded = self.walls.iter().filter(|area| !area.is_empty());
        let shaded = memory::collect(shaded.map(|&area| (0..=depth).fold(area, |area, _| halved(area))))?;
        let restriction = Restriction::new(self.store, finer.last(), rest[0].grid, shaded)?;
        self.crew.share(&mut memory::collect(pick(&mut rest[0].tiles, &stale))?, 2 * stale.len(), &restriction)?;
        Ok(ids)
    }

    /// Outdates all that lies over `areas` of a level, on the coarser ones.
    fn outdate_over(&mut self, depth: usize, mut areas: Vec<Area>) -> Result<()> {
        for level in &mut self.levels[depth + 1..] {
            let tiles =
                |area: Area| Area { min: area.min & !(SIDE as i32 - 1), max: ((area.max - 1) | (SIDE as i32 - 1)) + 1 };
            areas.iter_mut().for_each(|area| *area = tiles(halved(*area)));
            areas.dedup();
            areas.iter().try_for_each(|&area| level.outdate(area))?;
        }
        Ok(())
    }

    /// Corrects a level from the next coarser one.
    fn correct(&mut self, depth: usize) -> Result<()> {
        let news = mem::take(&mut self.levels[depth].news);
        self.outdate_over(depth, news)?;
        self.levels[depth + 1].pending = memory::collect(self.levels[depth].pending.iter().copied().map(halved))?;
        self.solve(depth + 1)?;

        let ids = self.freshen(depth, &heirs_of(&self.levels[depth + 1])?)?;
        let [level, coarser, ..] = &mut self.levels[depth..] else { return Ok(()) };
        let reach = self.store.reach();
        for Heir { ground, changed, .. } in hand_down(coarser, false, pick(&mut level.tiles, &ids), self.crew)? {
            ground.changed = ground.changed.union(changed);
            note(&mut level.pending, changed.grown(reach).clip(level.grid))?;
            note(&mut level.news, changed)?;
        }
        let spent = memory::collect(coarser.tiles.iter().filter(|tile| tile.is_open).map(|tile| tile_at(tile.corner)))?;
        spent.iter().try_for_each(|&area| coarser.outdate(area))?;
        coarser.news.clear();
        self.outdate_over(depth + 1, spent)
    }

    /// Hands the finest level down to the field.
    fn change_field(self) -> Result<i32> {
        let (store, level) = (self.store, &mut self.levels[0]);
        let ids = heirs_of(level)?.into_iter().map(|corner| store.make_lendable(corner));
        let ids = sorted(memory::try_collect(ids)?);
        let (palette, mut largest, mut areas) = (&level.palette, 0, memory::with_capacity(ids.len())?);
        store.lend_tiles(&ids, |tiles| {
            let mut heirs = hand_down(level, true, tiles.into_iter(), self.crew)?;
            if palette.is_mixed() {
                carry(&mut heirs, palette.entries().len())?;
            }
            largest = heirs.iter().map(|heir| heir.most).max().unwrap_or(0);
            areas.extend(heirs.iter().map(|heir| heir.changed).filter(|changed| !changed.is_empty()));
            Ok(())
        })?;
        areas.into_iter().for_each(|area| store.note_avalanched(area));
        Ok(largest)
    }
}

fn note(areas: &mut Vec<Area>, area: Area) -> Result<()> {
    if area.is_empty() { Ok(()) } else { memory::push(areas, area) }
}
