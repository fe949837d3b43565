//! Relaxes many tiles of one grid side by side, to the same bits on any number of threads.
//!
//! A tile's padded tile reaches into the row of tiles above it. So every second row is relaxed at once, each by one thread
//! from end to end, and then the rows between them.

use std::ops::Range;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{
    super::{
        block::{Block, Detail, Part, Passes, part_offset},
        dice::Dice,
        kernel::{Class, Sheet},
    },
    crew::{Crew, Desk, Task},
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, direction::DIRECTIONS},
        store::palette::Palette,
        terrain::{
            planes::Planes,
            tile::{Plane, SIDE},
        },
    },
};

/// A tile that need not be exact has its rows relaxed this far from a change, which is about as far as a visit spreads it.
const NEAR_ROWS: i32 = 3;
/// The most passes in one visit to a tile. More would save copies, but hold soil back at the seams, so that a pile shifts
/// away from them. That shows most on coarse grids with long moves, which make only one.
pub const PASSES: usize = 2;

/// A tile of the field or of a coarse grid.
pub trait Ground: Send + Sized {
    const DETAIL: Detail;
    /// Whether no unstable pair may be missed. Soil can flow steadily through rows that it leaves unchanged, so all of
    /// such a tile's rows are relaxed, and of another only those near a change.
    const IS_EXACT: bool = !matches!(Self::DETAIL, Detail::Coarse);

    fn corner(&self) -> IVec2;
    fn planes(&self) -> &Planes;
    fn ceiling(&self) -> Option<&Plane>;
    /// Its planes, for writing. Only the first call can fail.
    fn open(&mut self) -> Result<&mut Planes>;
    /// What each cell of a block adds to the limits of its pairs, drawn on a sheet that is made if need be.
    fn margins<'a>(
        block: [Option<&Self>; 4],
        rows: Range<usize>,
        sheet: &'a mut Vec<Sheet>,
    ) -> Result<Option<&'a Sheet>>;
}

/// What is asked of a tile.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    pub pending: Area,
    /// Whether all the tiles round it are on the board too.
    is_surrounded: bool,
}

/// The corners of the tiles that a board needs to relax `pending`, if soil gets no further than `range` cells.
pub fn tiles_for(pending: &[Area], range: i32, grid: Area) -> Result<FxHashMap<IVec2, Wanted>> {
    let mut wanted: FxHashMap<IVec2, Wanted> = FxHashMap::default();
    wanted.try_reserve(pending.len())?;
    // Most areas follow their neighbour, which has listed most of the tiles round them.
    let mut listed = Area::EMPTY;
    for &area in pending {
        let reached = area.grown(range);
        let tiles = tiles_under(reached.clip(grid));
        wanted.try_reserve(tiles.count())?;
        for y in tiles.min.y..tiles.max.y {
            for place in (tiles.min.x..tiles.max.x).map(|x| IVec2::new(x, y)).filter(|&it| !listed.contains(it)) {
                wanted.entry(place << SIDE.ilog2()).or_default();
            }
        }
        listed = tiles;
        corners(area.clip(grid)).for_each(|corner| {
            let (tile, entry) = (tile_at(corner), wanted.entry(corner).or_default());
            entry.pending = entry.pending.union(tile.clip(area));
            entry.is_surrounded |= reached.encloses(tile.grown(1));
        });
    }
    Ok(wanted)
}

pub fn tile_at(corner: IVec2) -> Area {
    Area::sized(corner, IVec2::splat(SIDE as i32))
}

/// The tiles that an area touches, counted in tiles.
fn tiles_under(area: Area) -> Area {
    Area { min: area.min >> SIDE.ilog2(), max: ((area.max - 1) >> SIDE.ilog2()) + 1 }
}

/// The corners of the tiles that an area touches.
pub fn corners(area: Area) -> impl Iterator<Item = IVec2> {
    tiles_under(area).cells().map(|tile| tile << SIDE.ilog2())
}

struct Slot<G> {
    ground: G,
    corner: IVec2,
    is_surrounded: bool,
    /// A bit for each part that the tile is of a block that has to be relaxed again.
    due: u8,
    /// The cells that have changed since it was last not due, and since the board was laid.
    recent: Area,
    changed: Area,
}

/// What has become of a tile.
pub struct Outcome {
    pub changed: Area,
    /// The cells that may still be unstable, some of which are in the tiles round it.
    pub pending: Area,
}

/// The avalanche rule on one grid.
#[derive(Clone, Copy)]
pub struct Rule<'a> {
    pub palette: &'a Palette,
    pub neighbours: usize,
    pub reach: i32,
}

/// How long to relax.
#[derive(Clone, Copy)]
pub struct Effort {
    pub visits: usize,
    /// In each visit, between copying a tile into the padded tile and out of it. At most [`PASSES`].
    pub passes: usize,
}

pub struct Board<G> {
    /// By row, and then by column.
    slots: Vec<Slot<G>>,
}

impl<G: Ground> Board<G> {
    pub fn new(tiles: impl Iterator<Item = G>, wanted: impl Fn(IVec2) -> Wanted) -> Result<Self> {
        let tiles = tiles.map(|ground| (wanted(ground.corner()), ground));
        let mut slots = memory::collect(tiles.map(|(wanted, ground)| Slot {
            corner: ground.corner(),
            ground,
            is_surrounded: wanted.is_surrounded,
            due: u8::from(!wanted.pending.is_empty()),
            recent: if G::IS_EXACT { Area::EMPTY } else { wanted.pending },
            changed: Area::EMPTY,
        }))?;
        slots.sort_unstable_by_key(|slot| (slot.corner.y, slot.corner.x));
        Ok(Self { slots })
    }

    /// After an error no soil is lost, and the outcomes hold.
    pub fn relax(&mut self, rule: Rule, effort: Effort, crew: &mut Crew, dice: &mut Dice) -> Result<()> {
        let Rule { palette, neighbours, reach } = rule;
        let mut classes = [Class { direction: DIRECTIONS[0], parity: 0 }; PASSES * DIRECTIONS.len()];
        let classes = &mut classes[..effort.passes * neighbours];
        for _ in 0..effort.visits {
            let due = self.slots.iter().filter(|slot| slot.due != 0).count();
            if due == 0 {
                break;
            }
            for pass in classes.chunks_mut(neighbours) {
                pass.copy_from_slice(&dice.classes(neighbours)[..neighbours]);
            }
            let (is_backwards, first_rows) = (dice.toss(), i32::from(dice.toss()));
            let passes = Passes {
                palette,
                classes,
                classes_in_a_pass: neighbours,
                reach: reach as usize,
                is_backwards,
                detail: G::DETAIL,
                set: crew.instruction_set(),
            };
            for parity in [first_rows, 1 - first_rows] {
                let band = |slot: &Slot<G>| (slot.corner.y / SIDE as i32 + parity) / 2;
                let mut bands = memory::collect(self.slots.chunk_by_mut(|a, b| band(a) == band(b)))?;
                crew.share(&mut bands, due, &Visit { passes, parity })?;
            }
        }
        Ok(())
    }

    pub fn outcomes(self, reach: i32) -> impl Iterator<Item = (G, Outcome)> {
        self.slots.into_iter().map(move |Slot { ground, corner, is_surrounded, due, recent, changed }| {
            let mut pending = if is_surrounded { Area::EMPTY } else { changed.grown(reach) };
            if due != 0 {
                pending = pending.union(if recent.is_empty() { tile_at(corner) } else { recent.grown(reach) });
            }
            (ground, Outcome { changed, pending })
        })
    }
}

/// One visit to each tile that is due, in the rows whose number has this `parity`.
struct Visit<'a> {
    passes: Passes<'a>,
    parity: i32,
}

impl<G: Ground> Task<&mut [Slot<G>]> for Visit<'_> {
    /// Takes one row of tiles and the row above it.
    #[inline(always)]
    fn run(&self, band: &mut &mut [Slot<G>], desk: &mut Desk) -> Result<()> {
        let length = band.partition_point(|slot| slot.corner.y / SIDE as i32 % 2 == self.parity);
        for turn in 0..length {
            let index = if self.passes.is_backwards { length - 1 - turn } else { turn };
            let corner = band[index].corner;
            let above = length + band[length..].partition_point(|slot| slot.corner.x < corner.x);
            let find = |index: usize, part| band.get(index).filter(|it| it.corner == corner + part_offset(part));
            let past_above = above + usize::from(find(above, 2).is_some());
            let mut indices = [index, index + 1, above, past_above];
            for (part, index) in indices.iter_mut().enumerate() {
                *index = if find(*index, part).is_some() { *index } else { usize::MAX };
            }
            if (0..4).any(|part| band.get(indices[part]).is_some_and(|slot| slot.due >> part & 1 == 1)) {
                self.visit(band, indices, desk)?;
            }
        }
        Ok(())
    }
}

impl Visit<'_> {
    /// Relaxes the block with these indices. A tile that is not on the board is a wall.
    #[inline(always)]
    fn visit<G: Ground>(&self, band: &mut [Slot<G>], indices: [usize; 4], desk: &mut Desk) -> Result<()> {
        let (Desk { workspace, margins }, corner) = (desk, band[indices[0]].corner);
        let (mut grounds, mut parts) = ([None; 4], [Part::Wall; 4]);
        let mut near = Area::EMPTY;
        for part in 0..4 {
            if let Some(Slot { ground, due, recent, .. }) = band.get(indices[part]) {
                near = if due >> part & 1 == 1 { near.union(*recent) } else { near };
                (grounds[part], parts[part]) = (Some(ground), Part::Tile(ground.planes(), ground.ceiling()));
            }
        }
        let near = near.grown(NEAR_ROWS).clip(tile_at(corner));
        let owned =
            if G::IS_EXACT { 0..SIDE } else { (near.min.y - corner.y) as usize..(near.max.y - corner.y) as usize };
        let margins = G::margins(grounds, owned.start..owned.end + self.passes.reach, margins)?;
        let block = Block { corner, parts, owned, margins };
        workspace.relax(&block, self.passes)?;

        let mut changed_rows = [0..0, 0..0, 0..0, 0..0];
        for (part, rows) in changed_rows.iter_mut().enumerate() {
            let Some(slot) = band.get_mut(indices[part]) else { continue };
            *rows = workspace.changed_rows(part, slot.ground.planes());
            if rows.start < rows.end {
                workspace.prepare(part, slot.ground.open()?)?;
            }
        }
        for (part, rows) in changed_rows.into_iter().enumerate() {
            let Some(slot) = band.get_mut(indices[part]) else { continue };
            slot.due &= !(1 << part);
            if rows.start < rows.end {
                let changed = workspace.write(part, slot.ground.open()?, rows);
                slot.note(changed, self.passes.reach as i32);
            }
        }
        Ok(())
    }
}

impl<G> Slot<G> {
    #[inline(always)]
    fn note(&mut self, changed: Area, reach: i32) {
        let is_seen = (changed.min - self.corner).cmplt(IVec2::splat(reach));
        let seen_by = 1 | u8::from(is_seen.x) << 1 | u8::from(is_seen.y) << 2 | u8::from(is_seen.all()) << 3;
        self.recent = if self.due == 0 { changed } else { self.recent.union(changed) };
        self.due |= seen_by;
        self.changed = self.changed.union(changed);
    }
}
