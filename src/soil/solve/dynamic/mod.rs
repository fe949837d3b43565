//! What the motion of bodies does to soil. Rims and belts move it in both models. In the dynamic one it also flies, and
//! loads feel acceleration.

mod convey;
pub mod flight;
mod launch;
mod reliefs;
mod shear;
pub mod skyline;
mod slide;
mod strike;
pub mod sway;
pub mod throw;
mod trace;

use super::{Site, relax::lean::FELT};
use crate::Result;

impl Site {
    /// Has each body's motion in a step of `dt` seconds act on its load, and on the ground under it.
    pub fn agitate(&mut self, dt: f64) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            if self.bodies.get(slot).is_none() {
                continue;
            }
            self.convey(slot, dt)?;
            if self.may_pack(slot) {
                self.shear(slot, dt)?;
            }
            if self.options.is_dynamic() && self.bodies.leader(slot) == slot {
                self.slide_load(slot, dt)?;
                self.jolt(slot, dt)?;
            }
        }
        if self.options.is_dynamic() {
            self.launch_spills(true)
        } else if self.store.falling().is_empty() {
            Ok(())
        } else {
            self.land().and_then(|_| self.dock_touched())
        }
    }

    /// Has the load on a leader's stamp feel its acceleration for `dt` seconds.
    fn jolt(&mut self, slot: u32, dt: f64) -> Result<()> {
        let (lean, sway) = (self.lean(slot), &mut self.sways[slot as usize]);
        let Some(lean) = lean else {
            (sway.gained, sway.pass_credit) = (0.0, 0.0);
            return Ok(());
        };
        let carrier = self.store.carrier(slot);
        if 1.0 + lean.acceleration(carrier.summary().center.truncate()).z < -FELT[0] && !carrier.is_docked() {
            // The body is dropping away from under it.
            return self.store.drop_load(slot, self.bodies[slot].pose, &self.frame);
        }
        let passes = sway.earn_passes(lean.strongest * self.options.gravity, self.frame.unit.x, dt);
        self.shake(slot, lean, passes)
    }
}
