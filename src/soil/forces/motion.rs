//! A body's move over one step, and how hard the soil may push back on it. Everything here is in local axes, and an
//! *arm* leads from the body's origin to a point.

use glam::{DMat3, DVec3};

use super::{ForceOptions, Wrench};
use crate::soil::{
    base::frame::{Bounds, Frame, Rigid},
    bodies::Twist,
};

/// A spring of stiffness `STIFFNESS × mass / dt²`, damped as below, settles in a few steps of an explicit solver, and
/// is stable with those of cutting and traction acting at once, if the host's mass is no more than a quarter too high.
const STIFFNESS: f64 = 0.1;
/// The damper beside each spring gives the force that the spring would gain in this many steps.
pub const DAMPING: f64 = 8.0;

/// A force, and its torque about the body's origin.
#[derive(Clone, Copy, Default)]
pub struct LocalWrench {
    pub force: DVec3,
    pub torque: DVec3,
}

impl LocalWrench {
    #[inline]
    pub fn add(&mut self, force: DVec3, arm: DVec3) {
        self.force += force;
        self.torque += arm.cross(force);
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { force: self.force * factor, torque: self.torque * factor }
    }

    pub fn to_host(self, frame: &Frame) -> Wrench {
        // Adding 0 turns the −0 that a mirror makes back into 0.
        Wrench { force: frame.swap(self.force).into(), torque: (frame.swap_axis(self.torque) + 0.0).into() }
    }
}

pub struct Motion {
    /// The pose at the end of the step.
    pub position: DVec3,
    pub rotation: DMat3,
    /// The velocities times the time step.
    pub travel: Twist,
    dt: f64,
    /// The reciprocals of the mass, which are 0 for a body on a set path, and of the moments of inertia.
    inverse_mass: f64,
    inverse_inertia: DVec3,
    /// The middle of the body, in its own frame.
    middle: DVec3,
}

impl Motion {
    pub fn new(pose: Rigid, twist: Twist, dt: f64, options: &ForceOptions, Bounds { min, max }: Bounds) -> Self {
        let travel = Twist { linear: twist.linear * dt, angular: twist.angular * dt, belt: twist.belt * dt };
        let (given, sides) = (DVec3::from(options.inertia), (max - min) * (max - min));
        let of_box = (sides.element_sum() - sides) * (options.mass / 12.0);
        let inertia = DVec3::select(given.cmpgt(DVec3::ZERO), given, of_box).max(DVec3::splat(1e-18));
        let (inverse_mass, inverse_inertia) =
            if options.mass > 0.0 { (options.mass.max(1e-12).recip(), inertia.recip()) } else { (0.0, DVec3::ZERO) };
        let (position, rotation, middle) = (pose.position, DMat3::from_quat(pose.rotation), (min + max) / 2.0);
        Self { position, rotation, travel, dt, inverse_mass, inverse_inertia, middle }
    }

    /// How far the point at the end of `arm` has moved.
    #[inline]
    pub fn travel_at(&self, arm: DVec3) -> DVec3 {
        self.travel.linear + self.travel.angular.cross(arm)
    }

    /// The work that `wrench` has done on the body.
    pub fn work(&self, wrench: LocalWrench) -> f64 {
        wrench.force.dot(self.travel.linear) + wrench.torque.dot(self.travel.angular)
    }

    /// The acceleration that one newton along `direction` gives to `point`. Both are in the body's frame.
    #[inline]
    pub fn mobility_along(&self, point: DVec3, direction: DVec3) -> f64 {
        let lever = (point - self.middle).cross(direction);
        self.inverse_mass + (lever * lever).dot(self.inverse_inertia)
    }

    /// The same for a force in any direction: at least half of the worst case.
    #[inline]
    pub fn mobility(&self, point: DVec3) -> f64 {
        let squares = (point - self.middle) * (point - self.middle);
        self.inverse_mass + (squares.element_sum() - squares).dot(self.inverse_inertia) / 2.0
    }

    /// The metres a newton of the stiffest spring that the host can integrate at a point of that mobility.
    pub fn compliance(&self, mobility: f64) -> f64 {
        mobility * self.dt * self.dt / STIFFNESS
    }
}
