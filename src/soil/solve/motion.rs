//! Adds and removes bodies, and moves those that touch nothing.

use std::{f64::consts::FRAC_PI_2, mem};

use glam::{DQuat, DVec2, DVec3};

use super::{Site, dynamic::sway::Sway, intrude::Move};
use crate::{
    Result,
    soil::{
        base::{
            frame::{Bounds, Frame, Rigid, most_turn, nearest, turn},
            simd::InstructionSet,
        },
        bodies::{Arrival, Body, BodyId, BodyOptions, Role},
        shape::{PreparedShape, raster::Raster, stamp::Stamp, wheel::Wheel},
        store::CarrierView,
    },
};

/// The most cells that a point of a body may be swept through in one step.
pub const MAX_SUBSTEPS: u32 = 4096;

/// A body is deep if it is more than this many cells under the terrain. That is far below any real dig, and each sub-step
/// there brings down walls whose work grows with the square of the depth.
pub const DEEP: u32 = 256;
/// The most sub-steps of one sweep that may be deep. A body that moves at any real speed takes fewer.
pub const MAX_DEEP_SUBSTEPS: u32 = 64;

/// A riding body is drawn again in steps of this many radians, so tipping at any rate passes through the same stamps.
const TILT_STEP: f64 = 0.0255;
/// A load follows a tilt that turns back, or aside, only once it is this far behind. Each drawing wears a heap a little,
/// and rocking by two degrees each way stays inside this.
const ROCKING: f64 = 3.0 * TILT_STEP;
/// The cosine between the axes of two tilts that go the same way.
pub(super) const SAME_WAY: f64 = 0.7;

/// The point of a body that keeps its place in a cell when the body is drawn again: the middle of its load, or its own.
pub fn pivot(carrier: CarrierView) -> DVec3 {
    let (bounds, load) = (carrier.stamp().bounds(), carrier.summary());
    if load.steps > 0 { load.center } else { (bounds.min + bounds.max) / 2.0 }
}

/// Where a body's origin is, in cells.
fn phase_on_grid(pose: Rigid, frame: &Frame) -> DVec2 {
    (pose.position / frame.unit).truncate()
}

/// The stamp of a body that appears at its target, in `slot`.
pub fn draw_new(
    raster: &mut Raster,
    body: &Body,
    slot: u32,
    (frame, instructions): (&Frame, InstructionSet),
) -> Result<Stamp> {
    let mut stamp = Stamp::default();
    raster.draw(
        [body.part(slot)].into_iter(),
        body.target.rotation,
        phase_on_grid(body.target, frame),
        (frame, instructions),
        &mut stamp,
    )?;
    Ok(stamp)
}

impl Site {
    pub fn add_body(&mut self, shape: PreparedShape, pose: Rigid, options: BodyOptions) -> Result<BodyId> {
        let (slot, id) = self.bodies.vacancy()?;
        let body = Body {
            id,
            options,
            shape,
            pose,
            target: pose,
            arrival: Arrival::Appear,
            velocity: None,
            tilt_axis: None,
            role: Role::ALONE,
        };
        self.sways.try_reserve(1)?;
        let grid = (&self.frame, self.relaxer.instruction_set());
        self.store.set_stamp(slot, draw_new(&mut self.scratch.raster, &body, slot, grid)?)?;
        self.bodies.add(slot, body);
        self.sways.resize(self.bodies.slots() as usize, Sway::default());
        Ok(id)
    }

    pub fn remove_body(&mut self, slot: u32) -> Result<()> {
        self.part(slot)?;
        self.drop_load(slot)?;
        self.store.remove_carrier(slot);
        self.forces.remove(slot);
        self.bodies.remove(slot);
        self.sways.get_mut(slot as usize).map(mem::take);
        Ok(())
    }

    pub fn set_body_options(&mut self, slot: u32, options: BodyOptions) -> Result<()> {
        self.part(slot)?;
        if self.bodies[slot].options.carries && !options.carries {
            self.drop_load(slot)?;
            self.store.forget_start_load(slot);
        }
        self.store.undock(slot);
        self.bodies[slot].options = options;
        self.phase("changing a body", Self::land_in_bulk)
    }

    /// Lets a body's whole load fall from where it lies, and land.
    pub(super) fn drop_load(&mut self, slot: u32) -> Result<()> {
        self.store.drop_load(slot, self.bodies[slot].pose, &self.frame)?;
        if self.store.packed_load(slot).lump.steps > 0 {
            // It falls through the body, as the rest does.
            self.store.drop_packed_load(slot, self.bodies[slot].pose.position / self.frame.unit)?;
        }
        self.phase("dropping a load", Self::land_in_bulk)
    }

    /// Has the next step take a body to `target`. One that has yet to appear is there at once.
    pub fn set_target(&mut self, slot: u32, target: Rigid, teleports: bool) -> Result<()> {
        let body = &mut self.bodies[slot];
        if body.arrival != Arrival::Appear {
            (body.target, body.arrival) = (target, if teleports { Arrival::Teleport } else { body.arrival });
        } else if body.target != target {
            self.teleport(slot, target)?;
            self.bodies[slot].target = target;
            self.dock_as_at_start(slot)?;
            self.phase("placing a new body", Self::land_in_bulk)?;
        }
        Ok(())
    }

    /// The sub-steps that take a body to `target` with no point moving more than a cell.
    pub fn substeps(&self, slot: u32, target: Rigid) -> f64 {
        let body = &self.bodies[slot];
        let radius = match body.role {
            Role::Leader(_) => self.store.carrier(slot).stamp().radius(&self.frame),
            Role::Follower(_) => body.shape.bounds().corners().map(DVec3::length).fold(0.0, f64::max),
        };
        let (shift, rotations) = (body.pose.position.distance(target.position), [body.pose.rotation, target.rotation]);
        if shift > 0.0 && shift + most_turn(rotations[0], rotations[1]) * radius <= self.frame.unit.x {
            return 1.0;
        }
        let turn = turn(rotations[0], rotations[1]);
        let swing = self.spins_unseen(slot).map_or(turn * radius, |wheel| {
            turn * body.shape.centre().length() + wheel.wobble(rotations).length() * FRAC_PI_2
        });
        libm::ceil((shift + swing) / self.frame.unit.x)
    }

    /// How many of the `substeps` that take a body to `target` leave it [`DEEP`], in the terrain as it is now.
    pub fn deep_substeps(&self, slot: u32, target: Rigid, substeps: u32) -> u32 {
        let (body, unit) = (&self.bodies[slot], self.frame.unit);
        let is_deep = |&done: &u32| {
            let pose = body.pose.towards(target, f64::from(done) / f64::from(substeps));
            let Bounds { min, max } = body.shape.bounds().transformed(&pose.affine());
            let cell = nearest((min + max) / 2.0 / unit);
            let [height, rock] =
                [self.store.height(cell), self.store.profile(cell).bedrock].map(|it| f64::from(it) * unit.z);
            height - min.z.max(rock) > f64::from(DEEP) * unit.x
        };
        (1..=substeps).take_while(|_| body.options.displaces).filter(is_deep).count() as u32
    }

    pub fn count_substeps(&self) -> u32 {
        let moving = self.bodies.leaders().filter(|(_, body)| body.pose != body.target);
        moving.map(|(slot, body)| self.substeps(slot, body.target)).fold(1.0, f64::max) as u32
    }

    /// Puts the bodies that asked for it at their targets.
    pub fn teleport_bodies(&mut self) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            let Some(&Body { arrival, pose, target, .. }) = self.bodies.get(slot) else { continue };
            // A reset has given it its load in whatever pose it had last.
            let has_start_load = arrival == Arrival::Appear && self.store.start_load(slot).is_some();
            let jumps = arrival == Arrival::Teleport || (has_start_load && !self.store.carrier(slot).is_docked());
            if self.bodies.leader(slot) == slot && jumps {
                self.teleport(slot, target)?;
            } else if pose == target {
                // A follower may stray a little while its leader stands still.
                self.bodies.move_to(slot, pose);
            }
            self.bodies[slot].arrival = Arrival::Sweep;
        }
        Ok(())
    }

    /// Puts a body at `pose`, through whatever lies between. An empty one forgets where it has been.
    fn teleport(&mut self, slot: u32, pose: Rigid) -> Result<()> {
        self.store.undock(slot);
        if !self.store.carrier(slot).is_loaded() {
            self.redraw_on_grid(slot, pose)?;
        }
        self.ride_to(slot, pose)
    }

    /// Draws a body with `rotation` into a spare stamp. `phase` places its origin, if the pivot is not to stay.
    pub(super) fn draw(&mut self, slot: u32, rotation: DQuat, phase: Option<DVec2>, spare: usize) -> Result<()> {
        let (carrier, unit) = (self.store.carrier(slot), self.frame.unit);
        let phase = phase.unwrap_or_else(|| {
            let (stamp, pivot) = (carrier.stamp(), pivot(carrier));
            (pivot - rotation * stamp.rotation.conjugate() * ((pivot - stamp.origin) * unit) / unit).truncate()
        });
        let parts = self.bodies.parts_with(slot, self.bodies[slot].followers());
        let grid = (&self.frame, self.relaxer.instruction_set());
        self.scratch.raster.draw(parts, rotation, phase, grid, self.scratch.pusher.spare(spare)?)
    }

    /// Moves a riding body's load onto a spare stamp, which the body's old stamp then replaces.
    pub(super) fn adopt(&mut self, slot: u32, spare: usize) -> Result<()> {
        self.store.swap_stamp(slot, self.scratch.pusher.spare(spare)?, self.bodies[slot].pose, &self.frame)?;
        self.bodies[slot].tilt_axis = None;
        Ok(())
    }

    /// Draws a riding body exactly as it is on the grid at `pose`.
    pub(super) fn redraw_on_grid(&mut self, slot: u32, pose: Rigid) -> Result<()> {
        self.draw(slot, pose.rotation, Some(phase_on_grid(pose, &self.frame)), 0)?;
        self.adopt(slot, 0)
    }

    /// Moves a body that touches nothing at `pose`, tilting its load with it.
    pub(super) fn ride_to(&mut self, slot: u32, pose: Rigid) -> Result<()> {
        if self.store.carrier(slot).is_docked() {
            self.bodies[slot].tilt_axis = None;
        }
        self.store.undock(slot);
        self.bodies.move_to(slot, pose);
        if self.store.carrier(slot).is_loaded() { self.follow_tilt(slot) } else { Ok(()) }
    }

    /// An empty body that rides is not drawn again as it tilts. This does so, before soil may meet it.
    pub(super) fn catch_up(&mut self, slot: u32) -> Result<()> {
        if self.is_out_of_date(slot) {
            self.spin_stamp(slot, self.bodies[slot].pose.rotation);
            self.follow_tilt(slot)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn is_out_of_date(&self, slot: u32) -> bool {
        let (carrier, rotation) = (self.store.carrier(slot), self.bodies[slot].pose.rotation);
        let up = || carrier.stamp().rotation * (rotation.conjugate() * DVec3::Z);
        !carrier.is_docked() && up().z < 1.0 - TILT_STEP * TILT_STEP / 2.0 && !carrier.is_loaded()
    }

    /// The wheel that a body is, if no soil would show that it has spun.
    fn spins_unseen(&self, slot: u32) -> Option<Wheel> {
        let body = &self.bodies[slot];
        let is_alone = matches!(&body.role, Role::Leader(followers) if followers.is_empty());
        body.shape.wheel().filter(|wheel| wheel.is_smooth && is_alone && !self.store.carrier(slot).is_loaded())
    }

    /// Has the stamp of such a wheel stand for it as it has spun to `rotation`, with no drawing.
    pub(super) fn spin_stamp(&mut self, slot: u32, rotation: DQuat) {
        if let Some(wheel) = self.spins_unseen(slot) {
            let (stamp, centre) = (self.store.carrier(slot).stamp(), self.bodies[slot].shape.centre());
            if most_turn(stamp.rotation, rotation) > TILT_STEP / 2.0 {
                let spun = wheel.spun([stamp.rotation, rotation]);
                let origin = stamp.origin + (stamp.rotation * centre - spun * centre) / self.frame.unit;
                let relabelled = spun.conjugate() * stamp.rotation;
                self.bodies[slot].tilt_axis.iter_mut().for_each(|axis| *axis = relabelled * *axis);
                self.store.relabel_stamp(slot, spun, origin);
            }
        }
    }

    /// Draws a riding body again, until its stamp is about level.
    fn follow_tilt(&mut self, slot: u32) -> Result<()> {
        loop {
            let (carrier, pose) = (self.store.carrier(slot), self.bodies[slot].pose);
            let drawn = carrier.stamp().rotation;
            let up = drawn * pose.rotation.conjugate() * DVec3::Z;
            let tilt = libm::atan2(up.truncate().length(), up.z);
            if tilt <= TILT_STEP {
                return Ok(());
            }
            let axis = up.cross(DVec3::Z).try_normalize().unwrap_or(DVec3::X);
            let (is_loaded, own_axis, last_axis) =
                (carrier.is_loaded(), drawn.conjugate() * axis, self.bodies[slot].tilt_axis);
            if is_loaded && tilt <= ROCKING && last_axis.is_some_and(|it| it.dot(own_axis) < SAME_WAY) {
                return Ok(());
            }
            let angle = if is_loaded { TILT_STEP } else { (tilt / TILT_STEP).floor() * TILT_STEP };
            self.draw(slot, (DQuat::from_axis_angle(axis, angle) * drawn).normalize(), None, 0)?;
            self.adopt(slot, 0)?;
            self.bodies[slot].tilt_axis = is_loaded.then_some(own_axis);
        }
    }

    /// Takes the bodies to the placements that were last found, and tells whether any is docked.
    pub fn move_bodies(&mut self) -> Result<bool> {
        let mut is_any_docked = false;
        self.scratch.contacts.aloof.iter().for_each(|&(slot, pose)| self.bodies.move_to(slot, pose));
        // Docking where they were comes first, so that the soil knows from which side each one arrives.
        for slot in 0..self.bodies.slots() {
            match self.scratch.contacts.placements[slot as usize] {
                Some(placement) if placement.is_docked => {
                    self.dock_in_place(slot, Move::appearing)?;
                    is_any_docked = true;
                }
                Some(placement) if placement.pose != self.bodies[slot].pose => self.ride_to(slot, placement.pose)?,
                _ => {}
            }
        }
        if is_any_docked {
            self.push_docked()?;
        }
        Ok(is_any_docked)
    }

    /// Docks the bodies whose placements ask for it, where they stand. Soil that is in one has risen into it.
    pub(super) fn dock_against_soil(&mut self) -> Result<()> {
        for slot in 0..self.bodies.slots() {
            if self.scratch.contacts.placements[slot as usize].is_some_and(|placement| placement.is_docked) {
                self.dock_in_place(slot, Move::standing)?;
            }
        }
        Ok(())
    }
}
