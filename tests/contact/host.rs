//! A host with one body, which it moves on a set path or integrates. It works in the case's axes: x is ahead.

use glam::{DMat3, DQuat, DVec3};
use talus::soil::{BodyId, BodyOptions, Dynamics, Field, Pose, Quaternion, Velocity};

use super::sweep::Case;

/// In m/s², as the field has it by default.
pub const GRAVITY: f64 = 9.81;
/// In metres. A body that strays so far up or down is lost, and is not worth the time to follow.
const LOST_BEYOND: f64 = 5.0;

pub fn pose(position: DVec3, rotation: DQuat) -> Pose {
    let [x, y, z, w] = rotation.to_array();
    Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
}

/// How a body may move.
#[derive(Clone, Copy)]
pub enum Freedom {
    Free,
    /// Ahead, up, and in pitch.
    InPlane,
    /// Along one axis, without turning.
    Along(DVec3),
}

pub struct Host {
    pub case: Case,
    pub field: Field,
    pub body: BodyId,
    /// NaN once the body is lost, which fails every check.
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    spin: DVec3,
    /// In m/s, at which a track drives.
    pub belt_speed: f64,
}

impl Host {
    /// With the body's lowest point `height` above level ground that extends for `reach` metres.
    pub fn on_level(case: &Case, reach: f64, height: f64) -> Self {
        let position = DVec3::Z * (case.body.standing_height + height);
        Self::new(case, Field::new(&case.site(reach)).unwrap(), position, DQuat::IDENTITY)
    }

    pub fn new(case: &Case, mut field: Field, position: DVec3, rotation: DQuat) -> Self {
        let start = pose(case.to_field() * position, case.to_field() * rotation);
        let body = field.add_body(&[case.body.shape], start, BodyOptions::default()).unwrap();
        field.set_force_options(body, case.body.force_options(1.0)).unwrap();
        Self { case: *case, field, body, position, rotation, velocity: DVec3::ZERO, spin: DVec3::ZERO, belt_speed: 0.0 }
    }

    pub fn fork(&self) -> Self {
        Self { field: self.field.try_clone().unwrap(), ..*self }
    }

    pub fn pose(&self) -> Pose {
        pose(self.case.to_field() * self.position, self.case.to_field() * self.rotation)
    }

    /// Of the body's lowest point under the ground as it was, while the body is level.
    pub fn depth(&self) -> f64 {
        self.case.body.standing_height - self.position.z
    }

    pub fn weight(&self) -> DVec3 {
        DVec3::NEG_Z * (GRAVITY * self.case.body.mass)
    }

    /// The soil's total force.
    pub fn force(&self) -> DVec3 {
        self.case.to_field().inverse() * DVec3::from(self.field.forces(self.body).unwrap().total.force)
    }

    /// One step along a set path, with no velocity given.
    pub fn place(&mut self, position: DVec3, rotation: DQuat) -> DVec3 {
        (self.position, self.rotation) = (position, rotation);
        self.field.set_pose(self.body, self.pose()).unwrap();
        self.field.step(self.case.dt()).unwrap();
        self.force()
    }

    /// Moves straight by `travel` at about `speed`, and gives the force of each step.
    pub fn drag(&mut self, travel: DVec3, speed: f64) -> Vec<DVec3> {
        let (start, steps) = (self.position, (travel.length() / speed / self.case.dt()).ceil() as u32);
        (1..=steps).map(|step| self.place(start + travel * f64::from(step) / f64::from(steps), self.rotation)).collect()
    }

    /// Tells the field exactly how a body that moves only up and down responds, and what else acts on it.
    pub fn declare_vertical(&mut self, push: f64) {
        let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
        (dynamics.mobility[2][2], dynamics.other_forces.force[2]) = (1.0 / self.case.body.mass, push);
        self.field.set_dynamics(self.body, Some(dynamics)).unwrap();
    }

    /// One step of semi-implicit Euler under the soil's wrench and `push`, which includes any weight.
    pub fn fly(&mut self, freedom: Freedom, push: DVec3) {
        if self.position.is_nan() {
            return;
        }
        if let Err(error) = self.step_field() {
            println!("{}: {error}", self.case);
            self.position = DVec3::NAN;
            return;
        }
        let dt = self.case.dt();
        let velocity = self.velocity + (self.force() + push) * (dt / self.case.body.mass);
        (self.velocity, self.spin) = match freedom {
            Freedom::Free => (velocity, self.next_spin()),
            Freedom::InPlane => (velocity.with_y(0.0), self.next_spin() * DVec3::Y),
            Freedom::Along(axis) => (velocity.project_onto(axis), DVec3::ZERO),
        };
        self.position += self.velocity * dt;
        self.rotation = (DQuat::from_scaled_axis(self.spin * dt) * self.rotation).normalize();
        if self.position.z.abs() > LOST_BEYOND {
            self.position = DVec3::NAN;
        }
    }

    fn step_field(&mut self) -> talus::Result<()> {
        let belt = self.rotation * DVec3::NEG_X * self.belt_speed;
        let [linear, angular, belt] = [self.velocity, self.spin, belt].map(|it| (self.case.to_field() * it).into());
        self.field.set_pose(self.body, self.pose())?;
        self.field.set_velocity(self.body, Velocity { linear, angular, belt })?;
        self.field.step(self.case.dt()).map(drop)
    }

    /// By Euler's equations, with the inertia tensor as the body is turned.
    fn next_spin(&self) -> DVec3 {
        let torque = self.case.to_field().inverse() * DVec3::from(self.field.forces(self.body).unwrap().total.torque);
        let axes = DMat3::from_quat(self.rotation);
        let tensor = axes * DMat3::from_diagonal(self.case.body.inertia()) * axes.transpose();
        self.spin + tensor.inverse() * (torque - self.spin.cross(tensor * self.spin)) * self.case.dt()
    }
}
