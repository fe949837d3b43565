//! What the windows owe the field, so that it can close them with no exchange and have exactly its own mass again.

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, Weak},
};

use glam::IVec2;
use parking_lot::Mutex;

use super::Store;

/// The mass that each of some columns gains, by row and then by column.
pub type Shares = Vec<(IVec2, f64)>;

/// Ties open windows to their exchange. The field owns it and exchanges point at it weakly, so each side can tell when
/// the other has gone. The last exchange to go leaves in it what its grains have done to the surface. That is one
/// assignment, which no panic can leave half done.
pub type Lease = AssertUnwindSafe<Mutex<Shares>>;

pub(super) struct Loan {
    /// The mass that the surface has gained from grains, less what it has lost to them. Putting back all that was taken
    /// from the windows would leave the field this much too heavy. Format 2 of a snapshot does not have it.
    pub surplus: Option<i64>,
    /// A copy of a field has none, and keeps its windows for the exchange that was copied with it.
    pub lease: Option<Arc<Lease>>,
}

impl Loan {
    pub const NONE: Self = Self { surplus: Some(0), lease: None };
}

impl Store {
    pub fn surplus(&self) -> Option<i64> {
        self.loan.surplus
    }

    pub fn set_surplus(&mut self, surplus: Option<i64>) {
        self.loan.surplus = surplus;
    }

    /// The mass that has been taken from the columns of the windows.
    pub fn taken_mass(&self) -> i64 {
        self.window.values().fold(0, |sum: i64, lent| sum.wrapping_add(self.palette.mass(lent.taken)))
    }

    #[inline]
    pub fn lease(&self) -> Option<&Arc<Lease>> {
        self.loan.lease.as_ref()
    }

    /// Ends the lease that there is, and gives it.
    pub fn replace_lease(&mut self, lease: Option<Arc<Lease>>) -> Option<Arc<Lease>> {
        std::mem::replace(&mut self.loan.lease, lease)
    }

    /// A share in the lease, which is made if there is none.
    pub fn share_lease(&mut self) -> Weak<Lease> {
        let lease = self.loan.lease.get_or_insert_default();
        // What an earlier exchange left would be out of date after the next update.
        lease.lock().clear();
        Arc::downgrade(lease)
    }

    /// Brings the surplus to 0 on prepared `cells` of terrain, as far as they have soil over their bedrock. Whole steps
    /// are spread evenly, and the part of a step joins its material's remainder.
    pub fn balance(&mut self, cells: impl Iterator<Item = IVec2> + Clone) {
        let surplus = |store: &Self| store.loan.surplus.unwrap_or(0);
        let (each, mut carry) = (-(surplus(self) as f64) / cells.clone().count() as f64, 0.0);
        for cell in cells.clone() {
            carry += each;
            carry -= self.reshape(cell, carry) as f64;
        }
        for cell in cells {
            if surplus(self) > 0 {
                let step = self.palette.get(self.top_material(cell)).loose_density;
                self.raise(cell, -1 - (surplus(self) - 1) / step);
            }
            if surplus(self) < 0 {
                // The bound keeps the sum with the remainder in range, whatever a snapshot has held.
                let (owed, material) = (-surplus(self).max(i64::MIN / 2), self.top_material(cell));
                let lump = self.palette.loosen(owed, material);
                self.gain(owed - self.palette.mass(lump));
                self.raise(cell, lump.steps);
            }
        }
    }

    /// Books mass that the surface has gained from grains, and passes it on.
    pub(super) fn gain(&mut self, mass: i64) -> i64 {
        self.loan.surplus = Some(self.loan.surplus.unwrap_or(0).wrapping_add(mass));
        self.expect_more(mass)
    }
}
