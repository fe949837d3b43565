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
        base::{area::Area, direction::DIRECTIONS, options::MAX_MATERIALS, sets::each_bit},
        terrain::{
            LentTile,
            planes::Planes,
            tile::{self, NO_DATA, SIDE},
        },
    },
};

/// The cells along a side of a square.
const SQUARE: i32 = 8;

/// Soil on its way: the steps of each material, and a bit for each that has any.
#[derive(Clone, Default)]
pub struct Stream {
    steps: [i64; MAX_MATERIALS],
    kinds: u32,
}

impl Stream {
    #[inline]
    fn add(&mut self, material: usize, steps: i64) {
        self.steps[material] += steps;
        self.kinds = self.kinds & !(1 << material) | u32::from(self.steps[material] > 0) << material;
    }

    fn total(&self) -> i64 {
        each_bit(self.kinds).map(|material| self.steps[material]).sum()
    }

    /// Takes `steps` out of it, from each material in proportion.
    fn split(&mut self, steps: i64) -> Self {
        let (mut left, mut due, mut part) = (self.total(), steps, Self::default());
        for material in each_bit(self.kinds) {
            let own = self.steps[material];
            let share = (own as f64 * (due as f64 / left as f64) + 0.5) as i64;
            left -= own;
            let share = share.min(own).min(due).max(due - left);
            self.add(material, -share);
            part.add(material, share);
            due -= share;
        }
        part
    }

    fn join(&mut self, other: &Self) {
        each_bit(other.kinds).for_each(|material| self.add(material, other.steps[material]));
    }

    /// Takes up what a column has over `level`, without changing the column.
    #[inline]
    fn gather(&mut self, planes: &Planes, index: usize, [level, height]: [i32; 2]) {
        if level >= planes.base(index) {
            return self.add(planes.material(index).into(), (height - level).into());
        }
        for run in planes.runs_under(index, height).take_while(|run| run.top > level) {
            self.add(run.material.into(), run.within(level, height).into());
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
            let own = planes.material(index);
            let material = if self.kinds >> own & 1 == 1 { own } else { self.kinds.trailing_zeros() as u8 };
            let steps = self.steps[usize::from(material)].min((level - planes.heights[index]).into());
            planes.lay(index, steps as i32, material).expect("room has been reserved");
            self.add(material.into(), -steps);
        }
    }
}

struct Square {
    /// Counted in squares.
    place: IVec2,
    heir: usize,
    /// Its mean height, midway through the correction.
    level: i64,
    /// The soil that is passing through, the steps that its cells still lack, and what they have been given.
    passing: Stream,
    lacking: i64,
    given: Stream,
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

    /// Gives its cells what they lack, as far as `stream` goes.
    fn fill_from(&mut self, stream: &mut Stream) {
        let steps = self.lacking.min(stream.total());
        if steps > 0 {
            self.given.join(&stream.split(steps));
            self.lacking -= steps;
        }
    }
}

/// Gives tiles that have their new heights the runs to go with them. A failure gives them their old heights.
pub fn carry(heirs: &mut [Heir<LentTile>], materials: usize) -> Result<()> {
    let planned = plan(heirs).and_then(|squares| reserve(heirs, &squares, materials).map(|()| squares));
    for Heir { ground, before, .. } in &mut *heirs {
        if let Some(before) = before {
            std::mem::swap(&mut ground.open()?.heights, before);
        }
    }
    for mut square in planned? {
        let Heir { ground, before: Some(after), .. } = &mut heirs[square.heir] else { continue };
        let planes = ground.open()?;
        for index in square.cells() {
            if after[index] > planes.heights[index] {
                square.given.pass(planes, index, after[index]);
            } else {
                planes.heights[index] = after[index];
                planes.shed_runs(index);
            }
        }
    }
    Ok(())
}

fn reserve(heirs: &mut [Heir<LentTile>], squares: &[Square], materials: usize) -> Result<()> {
    let mut runs = memory::filled(0, heirs.len())?;
    for square in squares.iter().filter(|square| square.given.kinds != 0) {
        let planes = heirs[square.heir].ground.planes();
        if square.given.kinds != planes.kinds || !planes.kinds.is_power_of_two() {
            runs[square.heir] += (SQUARE * SQUARE) as usize + materials;
        }
        if planes.buried.as_ref().is_some_and(|buried| !square.cells().all(|index| buried.has_room(index))) {
            return Err(Error::OutOfMemory);
        }
    }
    let mut needy = heirs.iter_mut().zip(runs).filter(|&(_, runs)| runs > 0);
    needy.try_for_each(|(heir, runs)| heir.ground.open()?.reserve_runs(runs).map(drop))
}

/// The squares that have changed, each with the soil that its cells gain.
fn plan(heirs: &[Heir<LentTile>]) -> Result<Vec<Square>> {
    let mut squares = Vec::new();
    for (heir, Heir { ground, before, changed, .. }) in heirs.iter().enumerate() {
        let (Some(before), planes) = (before, ground.planes()) else { continue };
        for place in (Area { min: changed.min / SQUARE, max: (changed.max - 1) / SQUARE + 1 }).cells() {
            let (passing, given) = Default::default();
            let (mut square, mut count) = (Square { place, heir, level: 0, passing, lacking: 0, given }, 0);
            for index in square.cells().filter(|&index| before[index] != NO_DATA) {
                let (old, new) = (before[index], planes.heights[index]);
                (square.level, count) = (square.level + i64::from(old + new), count + 1);
                square.lacking += i64::from((new - old).max(0));
                if new < old {
                    square.passing.gather(planes, index, [new, old]);
                }
            }
            square.level /= count.max(1);
            memory::push(&mut squares, square)?;
        }
    }
    let mut order = memory::collect(0..squares.len())?;
    order.sort_unstable_by_key(|&it| (-squares[it].level, squares[it].place.y, squares[it].place.x));
    run_downhill(&mut squares, &order)?;
    order.retain(|&it| squares[it].lacking > 0 || squares[it].passing.kinds != 0);
    for doublings in 1..i32::BITS {
        let group = |squares: &[Square], it: usize| (squares[it].place >> doublings).to_array();
        order.sort_unstable_by_key(|&it| (group(&squares, it), squares[it].place.to_array()));
        let mut first = 0;
        while first < order.len() {
            let count = order[first..].partition_point(|&it| group(&squares, it) == group(&squares, order[first]));
            let (near, mut pool) = (&order[first..][..count], Stream::default());
            near.iter().for_each(|&it| pool.join(&std::mem::take(&mut squares[it].passing)));
            near.iter().for_each(|&it| squares[it].fill_from(&mut pool));
            (squares[near[0]].passing, first) = (pool, first + count);
        }
        order.retain(|&it| squares[it].lacking > 0 || squares[it].passing.kinds != 0);
    }
    debug_assert!(order.is_empty(), "a correction has changed the volume");
    Ok(squares)
}

/// Takes the squares from the highest down. Each passes on what its own cells do not take, mostly the steepest way.
fn run_downhill(squares: &mut [Square], order: &[usize]) -> Result<()> {
    let mut ids = FxHashMap::default();
    ids.try_reserve(squares.len())?;
    ids.extend(squares.iter().enumerate().map(|(id, square)| (square.place, id)));
    for &id in order {
        let mut stream = std::mem::take(&mut squares[id].passing);
        squares[id].fill_from(&mut stream);
        let mut ways = [(0, 0.0); 4];
        for (way, direction) in ways.iter_mut().zip(&DIRECTIONS).take_while(|_| stream.kinds != 0) {
            let Some(&next) = ids.get(&(squares[id].place + direction.offset)) else { continue };
            *way = (next, (squares[id].level - squares[next].level).max(0) as f64);
        }
        let mut left: f64 = ways.iter().map(|way| way.1).sum();
        for (next, drop) in ways.into_iter().filter(|way| way.1 > 0.0) {
            let total = stream.total();
            squares[next].passing.join(&stream.split(((total as f64 * drop / left) as i64).min(total)));
            left -= drop;
        }
        squares[id].passing = stream;
    }
    Ok(())
}
