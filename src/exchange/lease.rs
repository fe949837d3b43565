//! Keeps an exchange and its field in step.
//!
//! The field owns all the soil, and can close its windows alone. So when the two part, or no longer agree, nothing has to
//! be reconciled: the field closes its windows, the grains stand for no soil, and the exchange has the host remove them.

use super::{Exchange, layout::Grid, stats::Ledger};
use crate::{Result, error::invalid, soil::Field};

/// How an exchange stands to the field that it is given.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// It alone has had the windows since its last call.
    Holds,
    /// The windows are its own, in a field that is new to it or that it shares with a copy of itself.
    Agrees,
    /// They are not: the field has been reset or has closed them, or the two are of different moments.
    Differs,
}

impl Exchange {
    /// Refuses a field that is of another site, or would be taken from another exchange.
    pub(super) fn standing(&self, field: &Field) -> Result<Standing> {
        if Grid::of(field) != self.layout.grid {
            let must = "have the size, cell_size, height_step, origin and up axis that the exchange was made for";
            return Err(invalid("the field", "another", must));
        } else if field.is_leased_by(&self.lease) {
            return Ok(if self.lease.weak_count() == 1 { Standing::Holds } else { Standing::Agrees });
        }
        let (agrees, is_away) =
            (self.agrees_with(field), self.ledger.window_cells > 0 && self.lease.strong_count() > 0);
        if is_away && (!agrees || field.is_leased()) {
            let must = "be the one in which the exchange has open windows, or a copy of that as it is now";
            Err(invalid("the field", "another", must))
        } else if !agrees && field.is_leased() {
            let must = "have one exchange at a time, so release the other or close the field's windows first";
            Err(invalid("the field", "in use by another exchange", must))
        } else {
            Ok(if agrees { Standing::Agrees } else { Standing::Differs })
        }
    }

    /// Whether the field has the same columns in its windows, and has lent the same mass.
    fn agrees_with(&self, field: &Field) -> bool {
        let Ledger { taken, reshaped, window_cells, .. } = self.ledger;
        let cells = self.plots.keys().flat_map(|&key| self.layout.cells(key));
        Grid::of(field) == self.layout.grid
            && field.window_cells() == window_cells
            && cells.filter(|&cell| field.is_lent(cell)).count() == window_cells
            && field.has_lent(taken.wrapping_add(reshaped), reshaped)
    }

    /// Becomes the only holder of the field's windows. A failure changes nothing.
    pub(super) fn take_over(&mut self, field: &mut Field, standing: Standing) -> Result<()> {
        match standing {
            Standing::Holds => return Ok(()),
            Standing::Agrees => self.leave_field(),
            Standing::Differs => self.restart(field)?,
        }
        if self.plots.is_empty() {
            // A reset may have changed the soil.
            self.soil_per_grain = self.soil_per_grain_in(field);
        }
        self.lease = field.new_lease(self.ledger.reshaped);
        Ok(())
    }

    fn restart(&mut self, field: &mut Field) -> Result<()> {
        self.leaving.try_reserve(self.grains.len())?;
        field.close_windows()?;
        self.plots.clear();
        self.leaving.clear();
        self.leaving.extend((0..self.grains.len() as u32).rev());
        let Ledger { added, removed, thrown, restarts, .. } = self.ledger;
        self.ledger = Ledger { added, removed, thrown, restarts: restarts.saturating_add(1), ..Ledger::default() };
        Ok(())
    }

    /// Tells a restored field that its windows are this restored exchange's, so that they close if the exchange is
    /// dropped before its first update. It does nothing if they are not.
    pub fn claim(&mut self, field: &mut Field) {
        if self.lease.strong_count() == 0 && self.agrees_with(field) {
            self.lease = field.share_lease(self.ledger.reshaped);
        }
    }

    /// Leaves the field what the grains have done to its surface, if no other exchange shares its windows.
    fn leave_field(&self) {
        if let Some(lease) = self.lease.upgrade().filter(|_| self.lease.weak_count() == 1) {
            // Without the memory for them the windows still close, and with all their soil.
            *lease.lock() = self.final_shares().unwrap_or_default();
        }
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.leave_field();
    }
}
