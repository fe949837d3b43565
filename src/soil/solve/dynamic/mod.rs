//! What only the dynamic model does to soil. Compaction is in the store, and what speed does to forces is with those.

mod convey;
pub mod flight;
mod shear;
mod strike;
pub mod sway;
pub mod throw;
mod trace;

use super::{Site, relax::lean::FELT};
use crate::Result;

impl Site {
    /// Has each body's motion in a step of `dt` seconds act on its load, and on the ground under it.
    pub fn stir(&mut self, dt: f64) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            if self.bodies.get(slot).is_none() {
                continue;
            }
            self.convey(slot, dt)?;
            self.shear(slot, dt)?;
            let Some(lean) = (self.bodies.leader(slot) == slot).then(|| self.lean(slot)).flatten() else { continue };
            let carrier = self.store.carrier(slot);
            let weight = 1.0 + lean.acceleration(carrier.summary().center.truncate()).z;
            if weight < -FELT[0] && !carrier.is_docked() {
                // The body is dropping away from under it.
                self.store.drop_load(slot, self.bodies[slot].pose, &self.frame)?;
            } else {
                self.shake(slot, &lean, dt)?;
            }
        }
        self.launch_spills(true)
    }
}
