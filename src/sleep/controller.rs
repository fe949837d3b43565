//! The controller's public face: its life cycle, and the checks that come before any change.

use super::{
    Grain, MAX_VOLUMES, Options, Pool, Removal, Stats, WakeVolume, pool,
    reach::Reach,
    roster::{RadiusGuess, Roster, State, read_records},
    update::Update,
    volume::LARGEST,
};
use crate::{Error, Result, error::in_range, memory};

/// Puts the quiet grains of one pool to sleep, and wakes those that moving objects disturb.
///
/// Dropping an armed controller calls nothing, since the pool may be gone: its sleepers stay fixed.
pub struct Controller {
    pub(super) options: Options,
    pub(super) stats: Stats,
    /// Present while armed.
    pub(super) roster: Option<Roster>,
    grains: Vec<Grain>,
    reaches: Vec<Reach>,
}

/// The roster, if `pool` is the armed one and has `added` more grains than the roster knows.
fn roster_of<'a>(roster: &'a mut Option<Roster>, pool: &dyn Pool, added: usize) -> Result<&'a mut Roster> {
    let roster = roster.as_mut().ok_or(Error::NotArmed)?;
    if pool.id() != roster.pool_id {
        return Err(Error::WrongPool { armed: roster.pool_id, given: pool.id() });
    }
    check_count(roster.records.len().saturating_add(added), pool)?;
    Ok(roster)
}

fn check_count(armed: usize, pool: &dyn Pool) -> Result<()> {
    if pool.count() == armed { Ok(()) } else { Err(Error::CountChanged { armed, now: pool.count() }) }
}

impl Controller {
    /// A controller that is not armed.
    pub fn new(options: Options) -> Result<Self> {
        options.check()?;
        Ok(Self { options, stats: Stats::default(), roster: None, grains: Vec::new(), reaches: Vec::new() })
    }

    /// Attaches to a settled pool, freezes the grains that are quiet now, and zeroes the statistics.
    ///
    /// If the toggle fails the controller is armed all the same, so that `release` can free what did freeze.
    pub fn arm(&mut self, pool: &mut dyn Pool) -> Result<()> {
        if self.is_armed() {
            return Err(Error::AlreadyArmed);
        }
        let (options, mut quiet) = (self.options.under(pool.gravity())?, Vec::new());
        let records = read_records(pool, &options, 0, |index| memory::push(&mut quiet, index))?;
        let guess = RadiusGuess::of(&records);
        let mut roster = Roster::new(pool.id(), &options, records, guess)?;
        if options.guard_mid_air {
            roster.keep_grounded(&options, &mut quiet)?;
        }
        quiet.iter().for_each(|&index| roster.records[index as usize].state = State::Asleep);
        roster.refile();
        (self.options, self.stats) = (options, Stats::default());
        self.roster.insert(roster).toggle_frozen(pool, true)
    }

    /// Wakes what `volumes` and the awake grains disturb, then puts grains to sleep by the policy.
    ///
    /// Call it before every step of the host. `dt` is the time in seconds until the next update, over which volumes and
    /// fast grains are swept; with 0 nothing is.
    /// Grains in a failed toggle count as asleep, and the next update wakes them.
    pub fn update(&mut self, pool: &mut dyn Pool, volumes: &[WakeVolume], dt: f64) -> Result<()> {
        let roster = roster_of(&mut self.roster, pool, 0)?;
        in_range("dt", dt, 0.0..=LARGEST)?;
        self.reaches.clear();
        self.reaches.try_reserve(in_range("the count of volumes", volumes.len(), 0..=MAX_VOLUMES)?)?;
        for (index, volume) in volumes.iter().enumerate() {
            volume.check(index)?;
            self.reaches.push(Reach::ahead(volume, &self.options, dt));
        }
        pool::read(pool, &roster.awake, &mut self.grains)?;
        let update = Update { options: &self.options, volumes, reaches: &self.reaches, grains: &self.grains, dt };
        let toggled = update.run(roster, pool, &mut self.stats);
        self.stats.updates += 1;
        self.stats.mean_awake_share += (self.awake_share() - self.stats.mean_awake_share) / self.stats.updates as f64;
        toggled
    }

    /// Wakes every sleeper and detaches. It does nothing when not armed, and stays armed if the toggle fails.
    pub fn release(&mut self, pool: &mut dyn Pool) -> Result<()> {
        if self.is_armed() {
            roster_of(&mut self.roster, pool, 0)?.toggle_frozen(pool, false)?;
            self.detach();
        }
        Ok(())
    }

    /// Forgets the pool without touching it, so the sleepers stay fixed. List them first.
    pub fn detach(&mut self) {
        (self.roster, self.grains) = (None, Vec::new());
    }

    /// Moves an armed controller, usually a restored one, to a copy of its pool, and freezes the sleepers there.
    pub fn attach(&mut self, pool: &mut dyn Pool) -> Result<()> {
        let roster = self.roster.as_mut().ok_or(Error::NotArmed)?;
        check_count(roster.records.len(), pool)?;
        roster.pool_id = pool.id();
        roster.toggle_frozen(pool, true)
    }

    /// Announces that the host has appended `count` grains to the pool. They start awake, unless they are fixed.
    pub fn grains_added(&mut self, pool: &mut dyn Pool, count: usize) -> Result<()> {
        let roster = roster_of(&mut self.roster, pool, count)?;
        roster.append(&read_records(pool, &self.options, roster.records.len(), |_| Ok(()))?)
    }

    /// Announces that the host has removed grains. The next update wakes what leant on them, and later ones what
    /// leant on that as it gives way, whatever the options are.
    pub fn grains_removed(&mut self, indices: &[u32], removal: Removal) -> Result<()> {
        self.roster.as_mut().ok_or(Error::NotArmed)?.remove(&self.options, indices, removal)
    }

    /// The fixed grains that are only asleep, ascending. A true checkpoint saves these as dynamic.
    pub fn sleeping_grains(&self) -> impl Iterator<Item = u32> {
        self.roster.iter().flat_map(Roster::frozen)
    }

    /// How many grains are asleep.
    pub fn sleeping_count(&self) -> usize {
        self.roster.as_ref().map_or(0, Roster::frozen_count)
    }

    /// How many grains are neither asleep nor fixed by the host, or 0 when not armed.
    pub fn awake_count(&self) -> usize {
        self.roster.as_ref().map_or(0, |roster| roster.awake.len())
    }

    /// The awake grains' share of those that the host has not fixed, or 0 if there are none.
    pub fn awake_share(&self) -> f64 {
        self.awake_count() as f64 / (self.awake_count() + self.sleeping_count()).max(1) as f64
    }

    /// How many times an update has woken a grain since the last `arm`.
    pub fn wake_transitions(&self) -> u64 {
        self.stats.wake_transitions
    }

    /// Figures to tune by.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// Whether it is attached to a pool.
    pub fn is_armed(&self) -> bool {
        self.roster.is_some()
    }

    /// The options that it was made with, and the up axis that `arm` took from a pool's gravity.
    pub fn options(&self) -> &Options {
        &self.options
    }
}
