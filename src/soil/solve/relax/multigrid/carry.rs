//! Carries the materials along with volumes that have been moved without them.
//!
//! The heights say only how much each cell has lost or gained. What was lost is gathered in small squares and runs
//! downhill from square to square, where the cells that have gained take it up. What then still has no place goes to the
//! nearest cells that still lack soil.

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::{board::Ground, prolong::Heir};
use crate::{
    Error, Result, memory,
    soil::{
        base::{area::Area, direction::DIRECTIONS, sets::each_bit},
        terrain::{
            LentTile,
            planes::Planes,
            tile::{self, NO_DATA, Plane, SIDE},
        },
    },
};

/// The cells along a side of a square.
const SQUARE: i32 = 8;

/// Soil on its way: the steps of each material.
pub struct Stream<'a>(pub &'a mut [i64]);

impl Stream<'_> {
    fn total(&self) -> i64 {
        self.0.iter().sum()
    }

    /// Moves `steps` of its `total` into another, from each material in proportion.
    fn pour(&mut self, into: &mut Stream, steps: i64, total: i64) {
        let (mut left, mut due, share) = (total, steps, steps as f64 / total as f64);
        for (own, other) in self.0.iter_mut().zip(&mut *into.0) {
            left -= *own;
            let moved = ((*own as f64 * share + 0.5) as i64).min(*own).min(due).max(due - left);
            (*own, *other, due) = (*own - moved, *other + moved, due - moved);
        }
    }

    /// Takes up what a column has over `level`, without changing the column.
    #[inline]
    fn gather(&mut self, planes: &Planes, index: usize, [level, height]: [i32; 2]) {
        if level >= planes.base(index) {
            return self.0[usize::from(planes.material(index))] += i64::from(height - level);
        }
        for run in planes.runs_under(index, height).take_while(|run| run.top > level) {
            self.0[usize::from(run.material)] += i64::from(run.within(level, height));
        }
    }

    /// Brings a column that has room for new runs to `level`, with its own material for as long as there is any.
    #[inline]
    pub fn pass(&mut self, planes: &mut Planes, index: usize, level: i32) {
        if level < planes.heights[index] {
            self.gather(planes, index, [level, planes.heights[index]]);
            planes.heights[index] = level;
            return planes.shed_runs(index);
        }
        while planes.heights[index] < level {
            let own = usize::from(planes.material(index));
            let any = || self.0.iter().position(|&steps| steps > 0).expect("it has all that the cells gain");
            let material = if self.0[own] > 0 { own } else { any() };
            let steps = self.0[material].min((level - planes.heights[index]).into());
            planes.lay(index, steps as i32, material as u8).expect("room has been reserved");
            self.0[material] -= steps;
        }
    }
}

/// A stream for each square.
struct Streams {
    steps: Vec<i64>,
    materials: usize,
}

impl Streams {
    fn new(count: usize, materials: usize) -> Result<Self> {
        memory::filled(0, count * materials).map(|steps| Self { steps, materials })
    }

    #[inline]
    fn of(&mut self, square: usize) -> Stream<'_> {
        Stream(&mut self.steps[square * self.materials..][..self.materials])
    }

    #[inline]
    fn pour(&mut self, from: usize, to: usize, steps: i64, total: i64) {
        let ranges = [from, to].map(|it| it * self.materials..(it + 1) * self.materials);
        let [from, to] = self.steps.get_disjoint_mut(ranges).expect("two squares");
        Stream(from).pour(&mut Stream(to), steps, total);
    }
}

#[derive(Clone, Copy)]
struct Square {
    /// Counted in squares.
    place: IVec2,
    heir: usize,
    /// Its mean height, midway through the correction.
    level: i64,
    /// The steps that are passing through it, and those that its cells still lack.
    passing: i64,
    lacking: i64,
}

impl Square {
    /// In a scattered order, so that the materials that they are given in turn make no stripes.
    #[inline]
    fn cells(&self) -> impl Iterator<Item = usize> + use<> {
        const SIZE: usize = SQUARE as usize;
        let (first, shift) = (tile::index(self.place * SQUARE), (self.place.x * 23 + self.place.y * 41) as usize);
        (0..SIZE * SIZE)
            .map(move |turn| turn.wrapping_mul(27).wrapping_add(shift))
            .map(move |it| first + it / SIZE % SIZE * SIDE + it % SIZE)
    }
}

/// The squares that have changed, the soil that is passing through each, and what its cells have been given.
struct Plan {
    squares: Vec<Square>,
    passing: Streams,
    given: Streams,
}

/// Gives tiles that have their new heights the runs to go with them. A failure gives them their old heights.
pub fn carry(heirs: &mut [Heir<LentTile>], materials: usize) -> Result<()> {
    let planned = Plan::new(heirs, materials).and_then(|mut plan| plan.reserve(heirs).map(|()| plan));
    for Heir { ground, before, .. } in &mut *heirs {
        if let Some(before) = before {
            std::mem::swap(&mut ground.open()?.heights, before);
        }
    }
    let Plan { squares, mut given, .. } = planned?;
    for (id, square) in squares.iter().enumerate() {
        let Heir { ground, before: Some(after), .. } = &mut heirs[square.heir] else { continue };
        let (planes, mut given) = (ground.open()?, given.of(id));
        for index in square.cells() {
            if after[index] > planes.heights[index] {
                given.pass(planes, index, after[index]);
            } else if after[index] < planes.heights[index] {
                planes.heights[index] = after[index];
                planes.shed_runs(index);
            }
        }
    }
    Ok(())
}

impl Plan {
    fn new(heirs: &[Heir<LentTile>], materials: usize) -> Result<Self> {
        let places = |changed: Area| Area { min: changed.min / SQUARE, max: (changed.max - 1) / SQUARE + 1 };
        let count = heirs.iter().filter(|it| it.before.is_some()).map(|it| places(it.changed).count()).sum();
        let (passing, given) = (Streams::new(count, materials)?, Streams::new(count, materials)?);
        let mut plan = Self { squares: memory::with_capacity(count)?, passing, given };
        for (heir, Heir { ground, before, changed, .. }) in heirs.iter().enumerate() {
            let Some(before) = before else { continue };
            places(*changed).cells().for_each(|place| plan.add(heir, place, before, ground.planes()));
        }
        let mut order = memory::collect(plan.squares.iter().enumerate().map(|(id, it)| (-it.level, id)))?;
        order.sort_unstable();
        plan.run_downhill(order.iter().map(|it| it.1))?;
        plan.fill_nearest(&mut order);
        Ok(plan)
    }

    fn add(&mut self, heir: usize, place: IVec2, before: &Plane, planes: &Planes) {
        let (mut level, mut lacking, mut count, mut lost) = (0, 0, 0, self.passing.of(self.squares.len()));
        for start in (0..SQUARE as usize).map(|row| tile::index(place * SQUARE) + row * SIDE) {
            let (old, new) = (&before[start..][..SQUARE as usize], &planes.heights[start..][..SQUARE as usize]);
            let mut fallen = 0_u32;
            for (x, (&old, &new)) in old.iter().zip(new).enumerate() {
                level += if old == NO_DATA { 0 } else { i64::from(old + new) };
                (count, lacking) = (count + i64::from(old != NO_DATA), lacking + i64::from((new - old).max(0)));
                fallen |= u32::from(new < old) << x;
            }
            each_bit(fallen).for_each(|x| lost.gather(planes, start + x, [new[x], old[x]]));
        }
        self.squares.push(Square { place, heir, level: level / count.max(1), passing: lost.total(), lacking });
    }

    /// Gives a square's cells what they lack, as far as the soil that passes through `source` goes.
    fn fill(&mut self, id: usize, source: usize) {
        let steps = self.squares[id].lacking.min(self.squares[source].passing);
        if steps > 0 {
            self.passing.of(source).pour(&mut self.given.of(id), steps, self.squares[source].passing);
            self.squares[source].passing -= steps;
            self.squares[id].lacking -= steps;
        }
    }

    fn hand_on(&mut self, from: usize, to: usize, steps: i64) {
        if steps > 0 {
            self.passing.pour(from, to, steps, self.squares[from].passing);
            self.squares[from].passing -= steps;
            self.squares[to].passing += steps;
        }
    }

    /// Takes the squares from the highest down. Each passes on what its own cells do not take, mostly the steepest way.
    fn run_downhill(&mut self, order: impl Iterator<Item = usize>) -> Result<()> {
        let mut ids = FxHashMap::default();
        ids.try_reserve(self.squares.len())?;
        ids.extend(self.squares.iter().enumerate().map(|(id, square)| (square.place, id)));
        for id in order {
            self.fill(id, id);
            let (mut ways, Square { place, level, passing, .. }) = ([(0, 0.0); 4], self.squares[id]);
            for (way, direction) in ways.iter_mut().zip(&DIRECTIONS).take_while(|_| passing > 0) {
                let Some(&next) = ids.get(&(place + direction.offset)) else { continue };
                *way = (next, (level - self.squares[next].level).max(0) as f64);
            }
            let mut left: f64 = ways.iter().map(|way| way.1).sum();
            for (next, drop) in ways.into_iter().filter(|way| way.1 > 0.0) {
                let total = self.squares[id].passing;
                self.hand_on(id, next, ((total as f64 * drop / left) as i64).min(total));
                left -= drop;
            }
        }
        Ok(())
    }

    /// Pools what is still passing in ever larger groups of squares, whose cells take it. `open` lists every square.
    fn fill_nearest(&mut self, open: &mut Vec<(i64, usize)>) {
        for doublings in 1..=i32::BITS - 1 {
            open.retain(|&(_, id)| self.squares[id].lacking > 0 || self.squares[id].passing > 0);
            for (group, id) in &mut *open {
                let place = self.squares[*id].place >> doublings;
                *group = i64::from(place.y) << i32::BITS | i64::from(place.x);
            }
            open.sort_unstable();
            for near in open.chunk_by(|a, b| a.0 == b.0) {
                near[1..].iter().for_each(|&(_, id)| self.hand_on(id, near[0].1, self.squares[id].passing));
                near.iter().for_each(|&(_, id)| self.fill(id, near[0].1));
            }
        }
        debug_assert!(open.is_empty(), "a correction has changed the volume");
    }

    fn reserve(&mut self, heirs: &mut [Heir<LentTile>]) -> Result<()> {
        let (mut runs, materials) = (memory::filled(0, heirs.len())?, self.given.materials);
        for (id, square) in self.squares.iter().enumerate() {
            let kinds = self.given.of(id).0.iter().rev().fold(0, |kinds, &steps| kinds << 1 | u32::from(steps > 0));
            let planes = heirs[square.heir].ground.planes();
            if kinds == 0 || (kinds == planes.kinds && kinds.is_power_of_two()) {
                continue;
            }
            runs[square.heir] += (SQUARE * SQUARE) as usize + materials;
            if planes.buried.as_ref().is_some_and(|it| it.may_be_full() && !square.cells().all(|at| it.has_room(at))) {
                return Err(Error::OutOfMemory);
            }
        }
        let mut needy = heirs.iter_mut().zip(runs).filter(|&(_, runs)| runs > 0);
        needy.try_for_each(|(heir, runs)| heir.ground.open()?.reserve_runs(runs).map(drop))
    }
}
