//! One update: who wakes, who sleeps, and the two toggles.

use glam::DVec3;

use super::{
    Grain, Options, Policy, Pool, Stats, WakeVolume, pool,
    reach::Reach,
    roster::{Record, Roster, State, merge},
};
use crate::Result;

/// A grain whose upward velocity dropped by more than this, in m/s, may be in free flight. Gravity takes more than
/// this in any step, while a grain that is held up soon has an update without such a drop.
const FALLING: f64 = 1e-9;

/// The `support_shift` of an undermined grain when that option is off, in radii. It is the preset's.
const UNDERMINED_SHIFT: f64 = 0.04;

/// What one update goes by.
pub(super) struct Update<'a> {
    pub options: &'a Options,
    pub volumes: &'a [WakeVolume],
    pub reaches: &'a [Reach],
    /// The awake grains, in the order of the roster's list.
    pub grains: &'a [Grain],
    pub dt: f64,
}

impl Update<'_> {
    pub(super) fn run(&self, roster: &mut Roster, pool: &mut dyn Pool, stats: &mut Stats) -> Result<()> {
        (stats.last_wakes, stats.last_sleeps) = (0, 0);
        let is_batch = self.is_batch(roster);
        if is_batch {
            self.choose_wakes(roster, stats);
        }
        // After a failure these stay on the waking list, for the next update.
        roster.waking.sort_unstable();
        pool::toggle(pool, &roster.waking, false)?;
        stats.last_wakes = roster.waking.len() as u32;
        stats.wake_transitions += u64::from(stats.last_wakes);
        self.choose_sleeps(roster, is_batch);
        admit_woken(roster);
        freeze(roster, pool)?;
        stats.last_sleeps = roster.chosen.len() as u32;
        stats.sleep_transitions += u64::from(stats.last_sleeps);
        let has_changed = stats.last_wakes > 0 || stats.last_sleeps > 0;
        roster.held_updates =
            if has_changed { self.options.held_updates() } else { roster.held_updates.saturating_sub(1) };
        Ok(())
    }

    /// Whether the sleepers may change now. A batch comes early if one of them cannot wait.
    fn is_batch(&self, roster: &mut Roster) -> bool {
        if roster.held_updates == 0 {
            return true;
        }
        self.volumes.iter().for_each(|volume| roster.wake_in_reach(&Reach::bare(volume, self.options, self.dt)));
        !roster.waking.is_empty()
    }

    fn choose_wakes(&self, roster: &mut Roster, stats: &mut Stats) {
        self.reaches.iter().for_each(|reach| roster.wake_in_reach(reach));
        if self.options.impact_speed > 0.0 {
            let until_next_batch = self.dt * f64::from(self.options.held_updates() + 1);
            for (k, grain) in self.grains.iter().enumerate() {
                stats.impact_wakes += roster.wake_hit(self.options, roster.awake[k], grain, until_next_batch);
            }
        }
        // Undermined grains go first, so a sleeper that leant on both kinds is undermined whatever their indices.
        let mut steady = 0;
        for (k, grain) in self.grains.iter().enumerate() {
            let (index, record) = (roster.awake[k], &mut roster.records[roster.awake[k] as usize]);
            if record.undermined {
                stats.support_wakes += self.follow_support(roster, index, grain);
            } else if self.options.support_shift > 0.0 {
                steady += 1;
            } else if self.options.policy != Policy::WakeOnce {
                // Others may fall asleep on it here, and have to be found if it is removed.
                record.position = grain.position.into();
            }
        }
        if steady > 0 {
            for (k, grain) in self.grains.iter().enumerate() {
                if !roster.records[roster.awake[k] as usize].undermined {
                    stats.support_wakes += self.follow_support(roster, roster.awake[k], grain);
                }
            }
        }
    }

    /// Wakes what leant on an awake grain, if that has moved.
    #[inline]
    fn follow_support(&self, roster: &mut Roster, index: u32, grain: &Grain) -> u64 {
        let (record, position) = (&roster.records[index as usize], DVec3::from(grain.position));
        let radii = if self.options.support_shift > 0.0 { self.options.support_shift } else { UNDERMINED_SHIFT };
        let shift = radii * roster.guess.radius_of(record);
        if record.position.distance_squared(roster.period.nearest(position, record.position)) <= shift * shift {
            return 0;
        }
        let woken = roster.wake_dependants(self.options, index);
        roster.records[index as usize].position = position;
        woken
    }

    fn choose_sleeps(&self, roster: &mut Roster, is_batch: bool) {
        roster.chosen.clear();
        if self.options.policy == Policy::WakeOnce {
            return;
        }
        for (&index, grain) in roster.awake.iter().zip(self.grains) {
            let record = &mut roster.records[index as usize];
            if self.is_ready_to_sleep(record, grain) && is_batch {
                (record.position, record.undermined) = (grain.position.into(), false);
                roster.chosen.push(index);
            }
        }
    }

    /// Also advances the grain's history.
    #[inline]
    fn is_ready_to_sleep(&self, record: &mut Record, grain: &Grain) -> bool {
        let options = self.options;
        let counts = options.policy == Policy::Quiet;
        let guarded = options.guard_mid_air || record.undermined;
        let idle = (!(counts || guarded) || options.is_quiet(grain))
            && !self.reaches.iter().any(|reach| reach.contains(grain.position.into()))
            && options.may_sleep(grain);
        record.quiet_updates = if idle { record.quiet_updates.saturating_add(1) } else { 0 };
        let climb = grain.velocity[options.up()];
        let held_up = climb >= std::mem::replace(&mut record.climb, climb) - FALLING;
        // In its first quiet update a grain may have just landed, which also takes upward velocity from it.
        let watches_apex = options.guard_apex && counts && record.quiet_updates > 1;
        idle && (!counts || record.quiet_updates >= options.quiet_steps) && (held_up || !(guarded || watches_apex))
    }
}

fn admit_woken(roster: &mut Roster) {
    for &index in &roster.waking {
        let record = &mut roster.records[index as usize];
        (record.state, record.quiet_updates, record.climb) = (State::Awake, 0, f64::INFINITY);
    }
    merge(&mut roster.awake, &roster.waking);
    roster.waking.clear();
}

/// After a failure nobody knows which of the chosen grains froze, so the next update wakes them all.
fn freeze(roster: &mut Roster, pool: &mut dyn Pool) -> Result<()> {
    let toggled = pool::toggle(pool, &roster.chosen, true);
    for &index in &roster.chosen {
        let record = &mut roster.records[index as usize];
        if toggled.is_ok() {
            record.state = State::Asleep;
            roster.sleepers.insert(index, record.position);
        } else {
            record.state = State::Waking;
            roster.waking.push(index);
        }
    }
    let mut chosen = roster.chosen.iter().peekable();
    roster.awake.retain(|index| chosen.next_if_eq(&index).is_none());
    toggled
}
