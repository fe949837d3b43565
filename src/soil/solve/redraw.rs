//! Tells when a docked body has turned enough to be drawn again, and at which rotation.
//!
//! A stamp may be as far ahead of its body as behind it. So one that turns steadily is drawn ahead, and half as often.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Site, motion::SAME_WAY};
use crate::soil::{
    base::frame::{Bounds, Rigid, nearest, turn},
    shape::wheel::Wheel,
};

/// How far any point of a body may stick out of its stamp, in height steps.
const STRAY: f64 = 0.5;
/// The same in cells: sideways for a wheel that is steered, and any way for a body under bank, which a drawing loosens.
const STEERED: f64 = 0.25;
const SEATED: f64 = 0.5;
/// The share of that by which it is drawn ahead.
const LEAD: f64 = 0.85;

/// A small rotation as a vector, in local axes, and its size over what is allowed.
#[derive(Clone, Copy)]
struct Misfit {
    turn: DVec3,
    share: f64,
}

/// The chord of the turn from one rotation to another, along its axis.
fn chord(from: DQuat, to: DQuat) -> DVec3 {
    let turn = to * from.conjugate();
    turn.xyz() * 2.0_f64.copysign(turn.w)
}

impl Site {
    fn wheel(&self, slot: u32) -> Option<Wheel> {
        self.bodies[slot].shape.wheel().filter(|_| self.bodies[slot].followers().is_empty())
    }

    /// The box round the points whose moves a stamp would show, from its body's centre, and how far they may stray.
    fn outline(&self, slot: u32) -> (Bounds, DVec3) {
        let (body, stamp, unit) = (&self.bodies[slot], self.store.carrier(slot).stamp(), self.frame.unit);
        let (capsules, centre) = (&body.shape.mesh().capsules, body.shape.centre());
        let allowed = DVec3::splat(STRAY * unit.min_element());
        if !capsules.is_empty() && body.followers().is_empty() {
            let ends = capsules.iter().flat_map(|it| it.ends);
            return (Bounds::round(ends.map(|end| stamp.rotation * (end - centre))), allowed);
        }
        let (Bounds { min, max }, centre) = (stamp.bounds(), stamp.origin * unit + stamp.rotation * centre);
        let steered = self.wheel(slot).map_or(DVec3::ZERO, |_| (unit * STEERED).with_z(0.0));
        (Bounds { min: (min - 0.5) * unit - centre, max: (max + 0.5) * unit - centre }, allowed.max(steered))
    }

    /// The turn between two rotations, as the part that moves a body's outline by more than `slack` metres, and the part
    /// that is a wheel's spin.
    fn misfits(&self, slot: u32, [from, to]: [DQuat; 2], slack: DVec3) -> [Misfit; 2] {
        let (wheel, (arms, allowed)) = (self.wheel(slot), self.outline(slot));
        let spun = wheel.map_or(from, |wheel| wheel.spun([from, to]));
        let (turn, spin) = (chord(spun, to), chord(from, spun));
        let moves = DMat3::from_cols(turn.cross(DVec3::X), turn.cross(DVec3::Y), turn.cross(DVec3::Z));
        let Bounds { min, max } = arms.transformed(&DAffine3::from_mat3(moves));
        [
            Misfit { turn, share: ((max.max(-min) - slack).max(DVec3::ZERO) / allowed).length() },
            Misfit { turn: spin, share: wheel.map_or(0.0, |wheel| spin.length() / wheel.unseen_spin(&self.frame)) },
        ]
    }

    /// Whether a body's stamp will do for it at `pose`. It covers the body from half a cell away, and docking may leave
    /// some of that to spare.
    pub(super) fn is_drawn_at(&self, slot: u32, pose: Rigid) -> bool {
        let (carrier, stamp) = (self.store.carrier(slot), self.store.carrier(slot).stamp());
        let swing = || turn(stamp.rotation, pose.rotation) * stamp.radius(&self.frame);
        stamp.rotation == pose.rotation || (carrier.seat().is_some() && swing() <= SEATED * self.frame.unit.x) || {
            let corner = stamp.corner(pose, self.bodies[slot].shape.centre(), &self.frame);
            let slack = (0.5 - (corner.truncate() - nearest(corner).as_dvec2()).abs()) * self.frame.unit.x;
            self.misfits(slot, [stamp.rotation, pose.rotation], slack.extend(0.0)).iter().all(|it| it.share <= 1.0)
        }
    }

    /// The rotation at which to draw a body that is about to reach `rotation`, and its `tilt_axis` after that.
    pub(super) fn next_drawing(&self, slot: u32, rotation: DQuat) -> (DQuat, Option<DVec3>) {
        let (body, carrier) = (&self.bodies[slot], self.store.carrier(slot));
        let [[lag, _], [turn, spin]] = [carrier.stamp().rotation, body.pose.rotation]
            .map(|from| self.misfits(slot, [from, rotation], DVec3::ZERO));
        let axis = lag.turn.try_normalize().filter(|_| lag.share > 1.0);
        let last_axis = body.tilt_axis.map(|it| carrier.stamp().rotation * it);
        // A body that shakes would have its stamp thrown from one end of its range to the other.
        let is_steady = axis.zip(last_axis).is_some_and(|(axis, last)| axis.dot(last) >= SAME_WAY);
        // One that wobbles far more than it spins may not be round about its axle.
        let spins_on = (1e-9..LEAD).contains(&spin.share) && turn.share < 2.0 * spin.share && !carrier.is_loaded();
        let leads = [(spins_on, spin), (is_steady && turn.share < 1.0 + LEAD, lag)].into_iter().filter(|it| it.0);
        let lead = |it: Misfit| DQuat::from_scaled_axis(it.turn * (LEAD / it.share));
        let ahead = leads.fold(rotation, |ahead, (_, it)| (lead(it) * ahead).normalize());
        (ahead, axis.map(|axis| ahead.conjugate() * axis))
    }
}
