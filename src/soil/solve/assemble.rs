//! Joins bodies that hold one load between them into an assembly, and parts them again.
//!
//! Each on its own stamp, they would be drawn and moved one by one, and soil would leak through their seams. An assembly
//! is drawn on one stamp, its leader's, and carries soil exactly as one body would.

use glam::{DQuat, DVec2};

use super::Site;
use crate::{
    Result, memory,
    soil::{
        base::{
            direction::DIRECTIONS,
            frame::{Frame, Rigid, nearest},
            sets,
        },
        bodies::{Arrival, Body, MAX_MEMBERS},
        shape::{mesh::Mesh, stamp::Stamp},
    },
};

/// Two bodies in the air move together if one moves against the other by at most this share of its whole move. A solver's
/// jitter stays under it, and a jaw that closes or a scraper that sweeps does not.
const SLIP_IN_THE_AIR: f64 = 0.05;
/// The same near the ground, where joining and parting disturb the soil round them. It leaves room for the rounding
/// of poses in single precision.
const SLIP_ON_THE_GROUND: f64 = 2e-3;
/// The cells by which a member of a riding assembly may stray before it parts: too little to open a seam.
const STRAY: f64 = 0.25;

/// The farthest that any corner of a body's box is between two placings of it, in metres.
fn distance(body: &Body, a: Rigid, b: Rigid) -> f64 {
    let (a, b) = (a.affine(), b.affine());
    body.shape.bounds().corners().map(|it| a.transform_point3(it).distance(b.transform_point3(it))).fold(0.0, f64::max)
}

impl Site {
    /// Joins the bodies that touch, share a load and move together, and tells whether there were any.
    pub(super) fn join_assemblies(&mut self) -> Result<bool> {
        let mut groups = Vec::new();
        for index in 0..self.scratch.contacts.pairs.len() {
            let pair = self.scratch.contacts.pairs[index];
            if self.should_join(pair) {
                if groups.is_empty() {
                    groups = memory::collect(0..self.bodies.slots())?;
                }
                sets::join(&mut groups, pair[0], pair[1]);
            }
        }
        let mut members = memory::collect((0..groups.len() as u32).map(|slot| (sets::root(&mut groups, slot), slot)))?;
        members.sort_unstable();
        let mut has_joined = false;
        for group in members.chunk_by(|a, b| a.0 == b.0).filter(|group| (2..=MAX_MEMBERS).contains(&group.len())) {
            has_joined |= self.join(&memory::collect(group.iter().map(|&(_, slot)| slot))?)?;
        }
        Ok(has_joined)
    }

    fn should_join(&self, pair: [u32; 2]) -> bool {
        let (contacts, [a, b]) = (&self.scratch.contacts, [pair[0].min(pair[1]), pair[0].max(pair[1])]);
        let (leader, other) = (&self.bodies[a], &self.bodies[b]);
        let is_still = leader.pose == leader.target && other.pose == other.target;
        let is_docked = pair.into_iter().any(|slot| contacts.placements[slot as usize].is_some_and(|it| it.is_docked));
        if (is_docked && is_still)
            || !(contacts.load_is_near(&self.store, [a, b]) || contacts.load_is_near(&self.store, [b, a]))
        {
            return false;
        }
        let slip = distance(other, other.pose.seen_from(leader.pose), other.target.seen_from(leader.target));
        let allowed =
            distance(other, other.pose, other.target) * if is_docked { SLIP_ON_THE_GROUND } else { SLIP_IN_THE_AIR };
        slip <= allowed && self.touch(a, b)
    }

    /// Whether two bodies are within about a cell of each other.
    fn touch(&self, a: u32, b: u32) -> bool {
        let [(own, to_field), (other, other_to_field)] = [a, b].map(|slot| {
            let stamp = self.store.carrier(slot).stamp();
            (stamp, stamp.stamp_to_field(self.bodies[slot].pose, &self.frame))
        });
        let (to_other, slack) = (other_to_field.inverse() * to_field, f64::from(self.frame.cell_in_steps()) / 2.0);
        own.spans.iter().any(|span| {
            let bottom = to_other.transform_point3(span.at(span.bottom));
            let (low, high) = (bottom.z - slack, bottom.z + f64::from(span.top - span.bottom) + slack);
            let beside = DIRECTIONS[..4].iter().map(|way| nearest(bottom) + way.offset).chain([nearest(bottom)]);
            beside
                .flat_map(|cell| other.spans_at(cell))
                .any(|it| f64::from(it.bottom) < high && f64::from(it.top) > low)
        })
    }

    /// Joins the bodies in `slots`, lowest first, with those that follow them, unless the whole would be too large
    /// or has no room for their loads.
    fn join(&mut self, slots: &[u32]) -> Result<bool> {
        let (leader, frame) = (slots[0], self.frame);
        let offset = |slot: u32| self.bodies[slot].pose.seen_from(self.bodies[leader].pose);
        let all = slots.iter().flat_map(|&slot| self.bodies.members(slot)).filter(|&slot| slot != leader);
        let mut followers = memory::collect(all.map(|slot| (slot, offset(slot))))?;
        followers.sort_unstable_by_key(|&(slot, _)| slot);
        let bounds = self.bodies.bounds_with(leader, &followers);
        if followers.len() >= MAX_MEMBERS || Mesh::check_size(bounds, &frame).is_err() {
            return Ok(false);
        }

        // The heaviest load keeps its lattice, and so its shape.
        let heaviest =
            slots.iter().copied().max_by_key(|&slot| self.store.carrier(slot).summary().mass).unwrap_or(leader);
        let leader_in_heaviest = self.bodies[leader].pose.seen_from(self.bodies[heaviest].pose);
        let (rotation, phase) = on_lattice_of(self.store.carrier(heaviest).stamp(), leader_in_heaviest, &frame);
        let mut stamp = Stamp::default();
        let grid = (&frame, self.relaxer.instruction_set());
        self.scratch.raster.draw(self.bodies.parts_with(leader, &followers), rotation, phase, grid, &mut stamp)?;
        let from_stamp = stamp.body_to_stamp(&frame).inverse();
        let to_old =
            |slot: u32| self.store.carrier(slot).stamp().body_to_stamp(&frame) * offset(slot).affine().inverse();
        let old = memory::collect(slots.iter().map(|&slot| (slot, to_old(slot) * from_stamp)))?;
        slots.iter().for_each(|&slot| self.store.undock(slot));
        let has_joined = self.store.join_carriers(&old, stamp)?;
        if has_joined {
            self.bodies.join(leader, followers);
        }
        Ok(has_joined)
    }

    /// Parts the assemblies whose members are about to move against each other, and those that have nothing left to carry.
    pub fn part_assemblies(&mut self) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            if self.bodies.get(slot).is_some_and(|body| !body.followers().is_empty()) && self.should_part(slot) {
                self.part(slot)?;
            }
        }
        Ok(())
    }

    fn should_part(&self, slot: u32) -> bool {
        let (leader, carrier, unit) = (&self.bodies[slot], self.store.carrier(slot), self.frame.unit);
        let allowed = if carrier.is_docked() { unit.min_element() / 2.0 } else { STRAY * unit.x };
        let strays = |&(slot, offset): &(u32, Rigid)| {
            let body = &self.bodies[slot];
            let is_alike = (body.arrival == Arrival::Sweep) == (leader.arrival == Arrival::Sweep);
            !is_alike || distance(body, offset, body.target.seen_from(leader.target)) > allowed
        };
        leader.followers().iter().any(strays) || !(carrier.is_docked() || carrier.is_loaded())
    }

    /// Gives each member of the assembly that a body is in, if it is in one, a stamp of its own with its part of the load.
    pub(super) fn part(&mut self, member: u32) -> Result<()> {
        let (leader, frame) = (self.bodies.leader(member), self.frame);
        if self.bodies[leader].followers().is_empty() {
            return Ok(());
        }
        let (whole, followers) = (self.store.carrier(leader).stamp(), self.bodies[leader].followers());
        let mut parts = memory::with_capacity(followers.len() + 1)?;
        for &(slot, offset) in [(leader, Rigid::IDENTITY)].iter().chain(followers) {
            let ((rotation, phase), mut stamp) = (on_lattice_of(whole, offset, &frame), Stamp::default());
            self.scratch.raster.draw(
                [self.bodies[slot].part(slot)].into_iter(),
                rotation,
                phase,
                (&frame, self.relaxer.instruction_set()),
                &mut stamp,
            )?;
            let to_new =
                stamp.body_to_stamp(&frame) * offset.affine().inverse() * whole.body_to_stamp(&frame).inverse();
            parts.push((slot, stamp, to_new));
        }
        let to_field = self.to_field(leader);
        self.store.undock(leader);
        self.store.part_carrier(leader, parts, &to_field)?;
        self.bodies.part(leader);
        Ok(())
    }
}

/// The rotation and the phase with which a body is drawn on the lattice of a stamp, in whose body's frame it is at `offset`.
fn on_lattice_of(stamp: &Stamp, offset: Rigid, frame: &Frame) -> (DQuat, DVec2) {
    (
        (stamp.rotation * offset.rotation).normalize(),
        stamp.body_to_stamp(frame).transform_point3(offset.position).truncate(),
    )
}
