//! Who has a field's windows, and how the field closes them when nobody does.

use std::sync::{Arc, Weak};

use super::Field;
use crate::{
    Result, memory,
    soil::store::{Lease, Shares},
};

impl Field {
    /// Turns every window of grains back into terrain with no exchange, and with exactly the soil that the field lent.
    ///
    /// It is for a clone or a snapshot that was taken while windows were open, and goes on without their exchange. The
    /// ground comes back as [`Window::Filled`](crate::soil::Window::Filled) shows it. An exchange that still has
    /// grains for these windows removes them in its next call.
    pub fn close_windows(&mut self) -> Result<()> {
        // Closing is an edit, which would find an abandoned lease again.
        let lease = self.site.store_mut().replace_lease(None);
        let closed = self.take_all_back(lease.as_ref().map(|it| it.lock()).as_deref().unwrap_or(&Shares::new()));
        closed.inspect_err(|_| drop(self.site.store_mut().replace_lease(lease)))
    }

    fn take_all_back(&mut self, shares: &Shares) -> Result<()> {
        if self.window_cells() == 0 {
            return Ok(());
        }
        let cells = memory::collect(self.site.store().saved_window()?.into_iter().map(|(cell, _)| cell))?;
        let shares = memory::collect(shares.iter().copied().filter(|&(cell, _)| self.ground(cell).is_some()))?;
        self.take_back(&cells, &shares, 0.0).map(drop)
    }

    #[inline]
    fn is_abandoned(&self) -> bool {
        self.site.store().lease().is_some_and(|lease| Arc::weak_count(lease) == 0)
    }

    /// Closes the windows of an exchange that has been dropped. If memory is short, a later call does.
    #[inline]
    pub(crate) fn close_abandoned_windows(&mut self) {
        if self.is_abandoned() {
            _ = self.close_windows();
        }
    }

    pub(super) fn has_abandoned_windows(&self) -> bool {
        self.is_abandoned() && self.window_cells() > 0
    }

    /// What [`close_abandoned_windows`](Self::close_abandoned_windows) will add to the mass.
    pub(super) fn abandoned_mass(&self) -> i64 {
        if self.has_abandoned_windows() { self.site.store().taken_mass().wrapping_sub(self.surplus()) } else { 0 }
    }

    pub(super) fn surplus(&self) -> i64 {
        self.site.store().surplus().unwrap_or(0)
    }

    /// Whether `taken` has been taken from the windows' columns, and the surface has gained `surplus` from their grains.
    pub(crate) fn has_lent(&self, taken: i64, surplus: i64) -> bool {
        let store = self.site.store();
        store.taken_mass() == taken && (self.window_cells() == 0 || store.surplus().is_none_or(|it| it == surplus))
    }

    /// Whether `lease` is that of its windows.
    pub(crate) fn is_leased_by(&self, lease: &Weak<Lease>) -> bool {
        self.site.store().lease().is_some_and(|own| Arc::as_ptr(own) == lease.as_ptr())
    }

    /// Whether it has windows that a living exchange holds.
    pub(crate) fn is_leased(&self) -> bool {
        self.window_cells() > 0 && self.site.store().lease().is_some() && !self.is_abandoned()
    }

    /// A share in the lease of its windows, for an exchange with which it [agrees](Self::has_lent) on `surplus`.
    pub(crate) fn share_lease(&mut self, surplus: i64) -> Weak<Lease> {
        self.site.store_mut().set_surplus(Some(surplus));
        self.site.store_mut().share_lease()
    }

    /// Like [`share_lease`](Self::share_lease), and ends every other share.
    pub(crate) fn new_lease(&mut self, surplus: i64) -> Weak<Lease> {
        self.site.store_mut().replace_lease(None);
        self.share_lease(surplus)
    }
}
