//! How hard each body packs the soil that it comes down on.

use glam::{DMat3, DVec3};

use super::Site;
use crate::{
    Result, memory,
    soil::{
        bodies::Arrival,
        forces::{
            law::{bearing::borne_width, outline::Rolling},
            spatial::Spatial,
        },
        store::Tread,
    },
};

/// A body whose stress is not known packs all that it can, down to so many metres.
const UNWEIGHED_REACH: f64 = 0.4;

impl Site {
    /// Notes how each body that may pack soil is about to move, and its belt.
    pub fn note_motions(&mut self, is_timed: bool) -> Result<()> {
        let mut motions = std::mem::take(&mut self.scratch.motions);
        memory::refill(&mut motions, None, self.bodies.slots() as usize)?;
        for (slot, body) in self.bodies.iter().filter(|&(slot, _)| is_timed && self.may_pack(slot)) {
            motions[slot as usize] = match body.velocity {
                Some(it) => Some((Spatial { linear: it.linear, angular: it.angular }, it.belt)),
                None => (body.arrival == Arrival::Sweep).then(|| (Spatial::of_path(body), DVec3::ZERO)),
            };
        }
        self.scratch.motions = motions;
        Ok(())
    }

    /// Whether a body slides more than it presses or rolls. Sliding loosens soil.
    fn is_sliding(&self, slot: u32) -> Result<bool> {
        let Some(&Some((motion, belt))) = self.scratch.motions.get(slot as usize) else { return Ok(false) };
        let (Rolling { travel, rim }, body) = (self.rolling(slot, motion, belt)?, &self.bodies[slot]);
        let path = travel.extend(motion.at(body.pose.rotation * body.shape.centre()).z).length().max(rim.length());
        Ok(2.0 * (travel + rim).length() > path)
    }

    pub(super) fn may_pack(&self, slot: u32) -> bool {
        self.options.is_dynamic() || self.forces.get(slot).is_some_and(|state| state.options.bearing)
    }

    #[inline]
    pub(super) fn tread(&self, slot: u32) -> Result<Option<Tread>> {
        if !self.may_pack(slot) || self.is_sliding(slot)? {
            return Ok(None);
        }
        let Some(state) = self.forces.get(slot).filter(|state| state.options.bearing) else {
            return Ok(Some(Tread { effort: 1.0, reach: UNWEIGHED_REACH / self.frame.unit.z }));
        };
        let (body, force) = (&self.bodies[slot], DVec3::from(state.wrenches.bearing.force).length());
        let width =
            borne_width(&state.parts.bearing.grips, &body.shape.skin()?.pads, DMat3::from_quat(body.pose.rotation));
        Ok(Some(Tread::new(force / state.wrenches.contact.area.max(1e-12), width, self.frame.unit.z)))
    }

    /// Has each load that has shrunk give up its share of what was packed in it.
    pub fn unpack_loads(&mut self) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            if self.store.packed_load(slot).lump.steps > 0 {
                self.unpack_load(slot)?;
            }
        }
        if self.store.falling().is_empty() { Ok(()) } else { self.land().and_then(|_| self.dock_touched()) }
    }

    pub(super) fn unpack_load(&mut self, slot: u32) -> Result<()> {
        let (load, carrier) = (self.load(slot), self.store.carrier(self.bodies.leader(slot)));
        let whole = carrier.stamp().bounds();
        let top =
            load.bounds.map_or(((whole.min + whole.max) / 2.0).with_z(whole.max.z), |it| load.center.with_z(it.max.z));
        self.store.unpack_load(slot, load.steps, self.to_field(slot).transform_point3(top))
    }
}
