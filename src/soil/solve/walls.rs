//! Finds the walls of bank soil that fail, where the ground at their foot has been taken lower than it has ever been.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{Site, collapse::Hollow, surfaces::Gap};
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            direction::{DIRECTIONS, Direction},
            options::Options,
            rule::HIGHEST,
        },
        store::{Store, palette::Palette},
        terrain::{
            Place, Spot,
            tile::{self, NO_DATA},
        },
    },
};

/// The most cells that one face is followed for, which bounds the work for a soil with no friction.
pub const LONGEST_FACE: i32 = 1024;

/// How many times too large the table of failures may be before it is freed.
const SPARE_CAPACITY: usize = 64;

/// How a material's bank stands, in height steps, and in steps for each cell of distance.
#[derive(Clone, Copy, Default)]
pub struct Strength {
    pub critical_height: f64,
    friction_slope: f64,
    pub wedge_slope: f64,
    pub density: f64,
}

impl Strength {
    fn of_each(palette: &Palette, options: &Options) -> Result<Vec<Self>> {
        let cell = options.cell_size / options.height_step;
        memory::collect(palette.entries().iter().map(|entry| Self {
            critical_height: entry.material.critical_height(options.gravity) / options.height_step,
            friction_slope: libm::tan(entry.material.friction_angle) * cell,
            wedge_slope: entry.material.wedge_slope() * cell,
            density: entry.bank_density as f64,
        }))
    }

    /// The tallest face that stands `cells` away from its foot. One cell is as near to vertical as the grid gets.
    pub fn tallest(&self, cells: f64, spacing: f64) -> f64 {
        let leaning = self.critical_height + (cells - spacing) * self.friction_slope;
        leaning.max(cells * self.friction_slope).max(1.0) + 0.5
    }

    /// How much of a face that fails is left there: what is under the failure plane, or else what friction holds.
    fn left_standing(&self, cells: f64, spacing: f64) -> f64 {
        let under_plane = self.tallest(cells, spacing).min((cells - spacing / 2.0) * self.wedge_slope + 0.5);
        under_plane.max(cells * self.friction_slope + 0.5)
    }
}

/// A column whose bank has failed above `level`.
#[derive(Clone, Copy)]
struct Failure {
    cell: IVec2,
    level: i32,
    /// The index of its face's hollow, and how many cells up the face it is.
    hollow: u32,
    rank: i32,
}

#[derive(Default)]
pub struct Walls {
    /// For each material. Only a reset changes what they follow from.
    pub strengths: Vec<Strength>,
    tiles: Vec<u32>,
    failures: Vec<Failure>,
    /// Where each failed column is in `failures`.
    failed: FxHashMap<IVec2, usize>,
    /// One for each face that has failed.
    hollows: Vec<Hollow>,
    gaps: Vec<Gap>,
}

/// In cells.
#[inline]
pub fn spacing(direction: Direction) -> f64 {
    direction.offset.as_dvec2().length()
}

/// The level up to which a column is filled with soil and bodies, and so holds up its neighbours.
pub fn support(store: &Store, spot: Spot) -> i32 {
    let mut surface = store.surface(Place::terrain(spot));
    for (_, layer) in store.stack(spot) {
        if surface.room() > 0 {
            break;
        }
        surface = layer.surface();
    }
    surface.top
}

impl Site {
    /// Checks the faces above every cell that has reached a new low, and loosens those that fail. All are found before
    /// any falls, since one that has fallen holds up the next, and the order would show in the result.
    pub fn fail_walls(&mut self) -> Result<()> {
        if !self.store.is_bank() {
            return Ok(());
        }
        let found = self.scratch.walls.find(&mut self.store, &self.options);
        self.bring_down(found)
    }

    /// Loosens the faces that have been `found` to fail.
    pub(super) fn bring_down(&mut self, found: Result<()>) -> Result<()> {
        let result = found.and_then(|()| self.collapse());
        let Walls { failures, hollows, .. } = &mut self.scratch.walls;
        // Only a failed allocation leaves any, and they have to be found again.
        for foot in failures.drain(..).map(|failure| hollows[failure.hollow as usize].foot) {
            self.store.set_stood(foot, HIGHEST);
            self.store.work().wake(Area::cell(foot.cell));
        }
        hollows.clear();
        result
    }

    /// Takes the columns from the faces backwards, so that walls that face each other share the room between them.
    fn collapse(&mut self) -> Result<()> {
        if self.scratch.walls.failures.is_empty() {
            return Ok(());
        }
        self.list_riders(NONE)?;
        let Walls { failures, hollows, gaps, .. } = &mut self.scratch.walls;
        failures.sort_unstable_by_key(|it| (-it.rank, it.cell.y, it.cell.x));
        while let Some(&Failure { cell, level, hollow, .. }) = failures.last() {
            hollows[hollow as usize].loosen(&mut self.store, &mut self.scratch.surfaces, cell, level, gaps)?;
            failures.pop();
        }
        Ok(())
    }
}

impl Walls {
    pub fn forget_materials(&mut self) {
        self.strengths.clear();
    }

    /// Readies a search.
    pub fn begin(&mut self, store: &Store, options: &Options) -> Result<()> {
        if self.strengths.is_empty() {
            self.strengths = Strength::of_each(store.palette(), options)?;
        }
        // Emptying it costs its capacity, which one large collapse must not leave high.
        let last = self.failed.len();
        self.failed.clear();
        if self.failed.capacity() > SPARE_CAPACITY * last && last > 0 {
            self.failed = FxHashMap::default();
        }
        Ok(())
    }

    fn find(&mut self, store: &mut Store, options: &Options) -> Result<()> {
        self.begin(store, options)?;
        store.work().take_undercut_tiles(&mut self.tiles)?;
        while let Some(tile) = self.tiles.pop() {
            let area = store.work().take_undercut(tile);
            self.find_in(store, tile, area).inspect_err(|_| {
                store.work().give_back_undercut_tiles(&mut self.tiles);
                store.work().wake(area);
            })?;
        }
        Ok(())
    }

    fn find_in(&mut self, store: &mut Store, tile: u32, area: Area) -> Result<()> {
        for y in area.min.y..area.max.y {
            let (planes, start) = (&store.tiles()[tile as usize].planes, tile::index(IVec2::new(area.min.x, y)));
            let Some(stood) = &planes.stood else { continue };
            let row = planes.heights[start..][..area.size().x as usize].iter().zip(&stood[start..]);
            let mut lows = row.enumerate().fold(0_u32, |lows, (x, (now, stood))| lows | u32::from(now < stood) << x);
            while lows != 0 {
                let foot = Spot { cell: IVec2::new(area.min.x + lows.trailing_zeros() as i32, y), tile };
                lows &= lows - 1;
                let level = support(store, foot);
                if level != NO_DATA && store.planes(foot).stood.as_ref().is_some_and(|it| level < it[foot.index()]) {
                    store.open(tile)?;
                    DIRECTIONS[..8]
                        .iter()
                        .try_for_each(|&direction| self.check_faces(store, foot, level, direction))?;
                    store.set_stood(foot, level);
                }
            }
        }
        Ok(())
    }

    /// The mean strength of a column's strata between two levels.
    #[inline]
    fn strength(&self, store: &Store, cell: IVec2, [low, high]: [i32; 2]) -> Strength {
        if let [only] = self.strengths[..] {
            return only;
        }
        store.runs(cell).take_while(|run| run.top > low).fold(Strength::default(), |sum, run| {
            let (own, share) =
                (&self.strengths[usize::from(run.material)], f64::from(run.within(low, high)) / f64::from(high - low));
            Strength {
                critical_height: sum.critical_height + own.critical_height * share,
                friction_slope: sum.friction_slope + own.friction_slope * share,
                wedge_slope: sum.wedge_slope + own.wedge_slope * share,
                density: sum.density + own.density * share,
            }
        })
    }

    /// The bank `rank` cells up the face from `foot`, if that is steeper than friction holds: its strength, and its height
    /// over `level`.
    #[inline]
    pub fn face(
        &self,
        store: &Store,
        (foot, level): (Spot, i32),
        direction: Direction,
        rank: i32,
    ) -> Option<(Strength, f64)> {
        let cell = foot.cell + direction.offset * rank;
        let top = store.spot(cell).map_or(store.background().floor, |spot| store.planes(spot).floor(spot.index()));
        let strength = (top > level).then(|| self.strength(store, cell, [level, top]))?;
        let rise = f64::from(top - level);
        let is_steep = rise > f64::from(rank) * spacing(direction) * strength.friction_slope;
        (is_steep && store.height(cell) != NO_DATA && rank <= LONGEST_FACE).then_some((strength, rise))
    }

    /// Checks the face that rises from `foot` as a whole, and over each stratum, since a weak one fails on a strong one.
    #[inline]
    fn check_faces(&mut self, store: &Store, foot: Spot, level: i32, direction: Direction) -> Result<()> {
        self.check_face(store, (foot, level), level, direction)?;
        if self.strengths.len() > 1 {
            let cell = foot.cell + direction.offset;
            let floor = store.profile(cell).floor;
            for run in store.runs(cell).take_while(|run| run.bottom > level).filter(|run| run.bottom < floor) {
                self.check_face(store, (foot, run.bottom), level, direction)?;
            }
        }
        Ok(())
    }

    /// Climbs a face from its `toe`, which is a foot and a level there. If it is too tall, it fails.
    #[inline]
    fn check_face(&mut self, store: &Store, toe: (Spot, i32), filled: i32, direction: Direction) -> Result<()> {
        let spacing = spacing(direction);
        let mut face = (1..).map_while(|rank| Some((rank, self.face(store, toe, direction, rank)?)));
        if !face.any(|(rank, (strength, rise))| rise > strength.tallest(f64::from(rank) * spacing, spacing)) {
            return Ok(());
        }
        self.fail(store, toe, filled, direction)
    }

    /// Has the wedge above the failure plane from a toe fail, into a hollow that is `filled` up to a level.
    pub fn fail(
        &mut self,
        store: &Store,
        (foot, foot_level): (Spot, i32),
        filled: i32,
        direction: Direction,
    ) -> Result<()> {
        let spacing = spacing(direction);
        let hollow = self.hollows.len() as u32;
        memory::push(&mut self.hollows, Hollow::new(foot, filled, -direction.offset))?;
        for rank in 1.. {
            let Some((strength, rise)) = self.face(store, (foot, foot_level), direction, rank) else { break };
            let left = strength.left_standing(f64::from(rank) * spacing, spacing);
            let (cell, level) = (foot.cell + direction.offset * rank, foot_level + left as i32);
            match self.failed.get(&cell).map(|&index| self.failures[index]).filter(|known| known.level <= level) {
                // The same face has failed from lower down, and so on a plane that stays under this one.
                Some(known) if self.hollows[known.hollow as usize].outwards == -direction.offset => break,
                None if rise > left => self.note(Failure { cell, level, hollow, rank })?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Replaces any shallower failure of the same column.
    fn note(&mut self, failure: Failure) -> Result<()> {
        self.failed.try_reserve(1)?;
        self.failures.try_reserve(1)?;
        let index = *self.failed.entry(failure.cell).or_insert(self.failures.len());
        self.failures.resize(self.failures.len().max(index + 1), failure);
        self.failures[index] = failure;
        Ok(())
    }
}
