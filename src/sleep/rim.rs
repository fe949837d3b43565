//! What an exchange needs beyond the public calls: a rim of sleepers that nothing wakes.
//!
//! To the controller a grain of the rim is one that the host has fixed.

use super::{Controller, MAX_VOLUMES, Pool, WakeVolume, pool, roster::State, volume::LARGEST};
use crate::{Error, Result, error::in_range};

/// Passes what [`Controller::update`] would accept.
pub(crate) fn check_update(volumes: &[WakeVolume], dt: f64) -> Result<()> {
    in_range("dt", dt, 0.0..=LARGEST)?;
    in_range("the count of volumes", volumes.len(), 0..=MAX_VOLUMES)?;
    volumes.iter().enumerate().try_for_each(|(index, volume)| volume.check(index))
}

impl Controller {
    fn state(&self, index: usize) -> Option<State> {
        Some(self.roster.as_ref()?.records.get(index)?.state)
    }

    /// The id of the armed pool, and the number of its grains.
    pub(crate) fn armed_pool(&self) -> Option<(u64, usize)> {
        self.roster.as_ref().map(|roster| (roster.pool_id, roster.records.len()))
    }

    pub(crate) fn is_in_rim(&self, index: usize) -> bool {
        self.state(index) == Some(State::Fixed)
    }

    pub(crate) fn is_awake(&self, index: usize) -> bool {
        self.state(index) == Some(State::Awake)
    }

    /// Whether it is awake, or may be after a failed toggle.
    pub(crate) fn may_move(&self, index: usize) -> bool {
        matches!(self.state(index), Some(State::Awake | State::Waking))
    }

    /// Freezes grains that may move, ascending, each at its position. After a failure the next update wakes them.
    pub(crate) fn freeze(&mut self, pool: &mut dyn Pool, indices: &[u32], at: impl Fn(u32) -> [f64; 3]) -> Result<()> {
        let roster = self.roster.as_mut().ok_or(Error::NotArmed)?;
        let toggled = pool::toggle(pool, indices, true);
        for &index in indices {
            let record = &mut roster.records[index as usize];
            (record.position, record.state) =
                (at(index).into(), if toggled.is_ok() { State::Asleep } else { State::Waking });
        }
        if !indices.is_empty() {
            roster.refile();
        }
        toggled
    }

    /// Makes the frozen grains that `belongs` names the rim, and the rest of them plain sleepers.
    pub(crate) fn set_rim(&mut self, belongs: impl Fn(usize) -> bool) {
        let Some(roster) = &mut self.roster else { return };
        for (index, record) in roster.records.iter_mut().enumerate() {
            if matches!(record.state, State::Asleep | State::Fixed) {
                record.state =
                    if belongs(index) || !record.position.is_finite() { State::Fixed } else { State::Asleep };
            }
        }
        roster.refile();
    }
}
