//! What an armed controller knows of each grain, and how that follows the host's additions and removals.

use glam::DVec3;

use super::{
    MAX_GRAINS, Options, Pool,
    grid::{Grid, spacing},
    period::Period,
    pool,
    volume::LARGEST,
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
};

/// New grains are read this many at a time, so that a large pool needs no large buffer.
const READ_BATCH: usize = 65_536;

/// How a host closes the gap that a removed grain leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Removal {
    /// The last grain takes its index. The indices are removed one after another, each as the pool then stands.
    SwapWithLast,
    /// Later grains move down and keep their order. The indices, all distinct, are those before the removal.
    KeepOrder,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    /// Fixed by the host, and never touched.
    Fixed,
    Awake,
    /// Frozen, and filed in the grid.
    Asleep,
    /// Frozen, or perhaps frozen if a toggle failed. The next update wakes it.
    Waking,
}

#[derive(Clone, Copy)]
pub(super) struct Record {
    /// Where it sleeps or is fixed. While awake, where it last held its neighbours up.
    pub position: DVec3,
    /// 0 if the host gave none.
    pub radius: f64,
    /// Its upward velocity at the last update, or infinity before the first.
    pub climb: f64,
    pub quiet_updates: u32,
    pub state: State,
    /// A removal took its support, directly or through grains that then moved. Until it sleeps again it is guarded
    /// whatever the options are, so that what it held up follows it down.
    pub undermined: bool,
}

/// Stands in for the radii that a host does not give.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RadiusGuess {
    pub radius: f64,
    /// The size of the pool that it was taken from.
    pub count: u32,
}

impl RadiusGuess {
    /// A grain's nearest neighbour is among the smallest, so half the spacing would miss the contacts of larger grains.
    const SHARE_OF_SPACING: f64 = 0.7;

    pub(super) fn of(records: &[Record]) -> Self {
        Self { radius: (Self::SHARE_OF_SPACING * spacing(records)).min(LARGEST), count: records.len() as u32 }
    }

    pub(super) fn radius_of(self, record: &Record) -> f64 {
        if record.radius > 0.0 { record.radius } else { self.radius }
    }
}

impl Record {
    pub(super) fn is_frozen(&self) -> bool {
        matches!(self.state, State::Asleep | State::Waking)
    }
}

pub(super) struct Roster {
    pub pool_id: u64,
    pub records: Vec<Record>,
    /// The lists have room for every grain, so nothing fails between a toggle and its bookkeeping.
    /// This one ascends.
    pub awake: Vec<u32>,
    pub waking: Vec<u32>,
    /// Scratch space for one call.
    pub chosen: Vec<u32>,
    pub sleepers: Grid,
    pub fixed_count: usize,
    pub largest_radius: f64,
    pub guess: RadiusGuess,
    pub period: Period,
    /// How many more updates wait for the next batch.
    pub held_updates: u32,
}

pub(super) fn check_radius(options: &Options, index: usize, radius: f64) -> Result<()> {
    if options.needs_radii() && !(radius > 0.0 && radius <= LARGEST) {
        let must = "be above 0 and at most 1e12, since impact_speed, support_shift or guard_mid_air is on";
        return Err(invalid(format_args!("the radius of grain {index}"), radius, must));
    }
    Ok(())
}

/// Reads the pool's grains from `first` on as awake or fixed. `on_quiet` hears of those that could sleep now.
pub(super) fn read_records(
    pool: &mut dyn Pool,
    options: &Options,
    first: usize,
    mut on_quiet: impl FnMut(u32) -> Result<()>,
) -> Result<Vec<Record>> {
    let count = in_range("the pool's count", pool.count(), 0..=MAX_GRAINS)?;
    let mut records = memory::with_capacity(count - first)?;
    let (mut indices, mut grains) = (memory::with_capacity(READ_BATCH.min(count - first))?, Vec::new());
    for start in (first..count).step_by(READ_BATCH) {
        indices.clear();
        indices.extend(start as u32..count.min(start + READ_BATCH) as u32);
        pool::read(pool, &indices, &mut grains)?;
        for (&index, grain) in indices.iter().zip(&grains) {
            check_radius(options, index as usize, grain.radius)?;
            records.push(Record {
                position: grain.position.into(),
                radius: if (0.0..=LARGEST).contains(&grain.radius) { grain.radius } else { 0.0 },
                climb: f64::INFINITY,
                quiet_updates: 0,
                state: if grain.fixed { State::Fixed } else { State::Awake },
                undermined: false,
            });
            if !grain.fixed && options.may_sleep(grain) && options.is_quiet(grain) {
                on_quiet(index)?;
            }
        }
    }
    Ok(records)
}

impl Roster {
    pub(super) fn new(pool_id: u64, options: &Options, records: Vec<Record>, guess: RadiusGuess) -> Result<Self> {
        let period = options.period();
        let list = || memory::with_capacity(records.len());
        let (awake, waking, chosen, sleepers) =
            (list()?, list()?, list()?, Grid::new(&records, records.len(), period)?);
        let mut roster = Self {
            pool_id,
            records,
            awake,
            waking,
            chosen,
            sleepers,
            fixed_count: 0,
            largest_radius: 0.0,
            guess,
            period,
            held_updates: 0,
        };
        roster.refile();
        Ok(roster)
    }

    /// Makes the lists and the grid anew from the records.
    pub(super) fn refile(&mut self) {
        self.awake.clear();
        self.waking.clear();
        self.sleepers.clear();
        (self.fixed_count, self.largest_radius) = (0, 0.0);
        self.file_from(0);
    }

    fn file_from(&mut self, first: usize) {
        for (index, record) in (first as u32..).zip(&self.records[first..]) {
            self.largest_radius = self.largest_radius.max(self.guess.radius_of(record));
            match record.state {
                State::Fixed => self.fixed_count += 1,
                State::Awake => self.awake.push(index),
                State::Asleep => self.sleepers.insert(index, record.position),
                State::Waking => self.waking.push(index),
            }
        }
    }

    pub(super) fn frozen_count(&self) -> usize {
        self.records.len() - self.fixed_count - self.awake.len()
    }

    pub(super) fn frozen(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.records).filter_map(|(index, record)| record.is_frozen().then_some(index))
    }

    /// Toggles every frozen grain. If the host fails, any of them may be in either state.
    pub(super) fn toggle_frozen(&mut self, pool: &mut dyn Pool, fixed: bool) -> Result<()> {
        let mut frozen = std::mem::take(&mut self.chosen);
        frozen.clear();
        frozen.extend(self.frozen());
        let toggled = pool::toggle(pool, &frozen, fixed);
        if toggled.is_err() {
            frozen.iter().for_each(|&index| self.records[index as usize].state = State::Waking);
            self.refile();
        }
        self.chosen = frozen;
        toggled
    }

    pub(super) fn append(&mut self, added: &[Record]) -> Result<()> {
        let (first, count) = (self.records.len(), self.records.len() + added.len());
        self.records.try_reserve(added.len())?;
        for list in [&mut self.awake, &mut self.waking, &mut self.chosen] {
            list.try_reserve(count.saturating_sub(list.len()))?;
        }
        self.records.extend(added);
        let (is_full, has_doubled) = (count > self.sleepers.capacity(), count / 2 >= self.guess.count.max(1) as usize);
        if is_full {
            let grid = Grid::new(&self.records, count + count / 2, self.period);
            self.sleepers = grid.inspect_err(|_| self.records.truncate(first))?;
        }
        if has_doubled {
            self.guess = RadiusGuess::of(&self.records);
        }
        if is_full || has_doubled {
            self.refile()
        } else {
            self.file_from(first)
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, options: &Options, indices: &[u32], removal: Removal) -> Result<()> {
        let count = self.records.len();
        for (k, &index) in indices.iter().enumerate() {
            let left = if removal == Removal::SwapWithLast { count - k } else { count };
            if index as usize >= left {
                return Err(invalid(format_args!("indices[{k}]"), index, format_args!("be below the count, {left}")));
            }
        }
        match removal {
            Removal::SwapWithLast => self.swap_out(options, indices),
            Removal::KeepOrder => self.shift_out(options, indices)?,
        }
        Ok(())
    }

    fn swap_out(&mut self, options: &Options, indices: &[u32]) {
        for &index in indices {
            self.undermine(options, index);
            let last = self.records.len() as u32 - 1;
            let (gone, moved) = (self.records.swap_remove(index as usize), self.records.get(index as usize).copied());
            self.fixed_count -= usize::from(gone.state == State::Fixed);
            if gone.state == State::Asleep {
                self.sleepers.remove(index, gone.position);
            }
            if let Some(moved) = moved.filter(|moved| moved.state == State::Asleep) {
                self.sleepers.remove(last, moved.position);
                self.sleepers.insert(index, moved.position);
            }
        }
        // Only the indices that were named can hold another grain than before.
        for (list, state) in [(&mut self.awake, State::Awake), (&mut self.waking, State::Waking)] {
            let belongs = |index: &u32| self.records.get(*index as usize).is_some_and(|record| record.state == state);
            self.chosen.clear();
            self.chosen.extend(indices.iter().copied().filter(belongs));
            self.chosen.sort_unstable();
            self.chosen.dedup();
            list.retain(|index| belongs(index) && self.chosen.binary_search(index).is_err());
            list.sort_unstable();
            merge(list, &self.chosen);
        }
    }

    fn shift_out(&mut self, options: &Options, indices: &[u32]) -> Result<()> {
        let mut sorted = memory::with_capacity(indices.len())?;
        sorted.extend(indices);
        sorted.sort_unstable();
        if let Some(pair) = sorted.windows(2).find(|pair: &&[u32]| pair[0] == pair[1]) {
            return Err(invalid("indices", format_args!("naming grain {} twice", pair[0]), "name each grain once"));
        }
        for &index in &sorted {
            self.undermine(options, index);
        }
        let (mut gone, mut numbers) = (sorted.into_iter().peekable(), 0..);
        self.records.retain(|_| numbers.next().is_some_and(|index| gone.next_if_eq(&index).is_none()));
        self.refile();
        Ok(())
    }
}

/// Adds the ascending `extra` to the ascending `list`, in place.
pub(super) fn merge(list: &mut Vec<u32>, extra: &[u32]) {
    let mut end = list.len();
    list.extend(extra);
    for (before, &index) in extra.iter().enumerate().rev() {
        let start = list[..end].partition_point(|&other| other < index);
        list.copy_within(start..end, start + before + 1);
        list[start + before] = index;
        end = start;
    }
}
