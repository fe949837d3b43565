//! Marks the start, and returns to it.

use super::Adapter;
use crate::{Error, Result, coupling::Coupling, memory, soil::Field};

impl Adapter {
    pub(super) fn state(&self, kind: i32) -> Result<Vec<f64>> {
        let mut state = memory::filled(0.0, self.engine.state_size(kind))?;
        self.engine.get_state(&mut state, kind);
        Ok(state)
    }

    /// Makes the soil and MuJoCo's state as they are now the start.
    pub fn mark_start(&mut self, field: &mut Field) -> Result<()> {
        let start = self.state(self.engine.constants.whole_state)?;
        self.start_afresh(field, Coupling::mark_start, Field::mark_start).map(|()| self.kept.start = start)
    }

    /// Returns the soil to the start, and `with_engine` MuJoCo's state too.
    pub fn reset(&mut self, field: &mut Field, seed: u64, repose_angle: Option<f64>, with_engine: bool) -> Result<()> {
        self.engine.check_options()?;
        self.start_afresh(
            field,
            |coupling, field| coupling.reset(field, seed, repose_angle),
            |field| field.reset(seed, repose_angle),
        )?;
        let kind = self.engine.constants.whole_state;
        if with_engine {
            self.engine.mj_resetData()?;
            if self.kept.start.len() == self.engine.state_size(kind) {
                self.engine.set_state(&self.kept.start, kind)?;
            }
        }
        Ok(())
    }

    fn start_afresh(
        &mut self,
        field: &mut Field,
        with_footing: impl FnOnce(&mut Coupling, &mut Field) -> Result<()>,
        without: impl FnOnce(&mut Field) -> Result<()>,
    ) -> Result<()> {
        if self.has_footing() {
            with_footing(&mut self.kept.coupling, field)?;
            self.copy_patches();
        } else {
            // The field's changes are then still the host's to take.
            without(field)?;
            self.kept.coupling = Coupling::new();
        }
        (self.kept.time, self.is_midway) = (None, false);
        self.kept.damping.clear();
        self.kept.belts.iter().try_for_each(|&(body, belt)| self.kept.coupling.set_belt(field, body, belt))
    }

    /// Resets the soil if MuJoCo's clock has gone back to a time at which episodes start, and refuses any other rewind.
    pub fn follow_clock(&mut self, field: &mut Field) -> Result<()> {
        let now = self.engine.time();
        let Some(last) = self.kept.time.filter(|&last| now < last) else { return Ok(()) };
        // A state starts with its time.
        if now == 0.0 || self.kept.start.first() == Some(&now) || self.engine.key_time().contains(&now) {
            return self.reset(field, field.options().seed, None, false);
        }
        Err(Error::InvalidArgument(format!(
            "MuJoCo's time has gone back from {:.4} s to {now:.4} s, and the soil cannot follow: go back with the coupling's `save` \
             and `restore`, or call its `reset` for a new episode",
            last + self.engine.timestep() / 2.0
        )))
    }
}
