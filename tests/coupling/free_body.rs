//! A host with one free body, which it tells Talus of in each of the three ways.

use glam::{DMat3, DQuat, DVec3};
use talus::{
    coupling::{Coupling, Link, Machines, Mount, Mover},
    soil::{
        BodyId, BodyOptions, Dynamics, Field, ForceOptions, Material, Model, Options, Pose, Preset, Shape, Velocity,
    },
};

pub use crate::forces::rig::{GRAVITY, pose};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Telling {
    Mass,
    Dynamics,
    Coupling,
}

pub const TELLINGS: [Telling; 3] = [Telling::Mass, Telling::Dynamics, Telling::Coupling];
pub const MODELS: [Model; 2] = [Model::Static, Model::Dynamic];

/// A square of dry sand that reaches `half` metres from the origin.
pub fn sand(model: Model, cell: f64, half: f64) -> Options {
    let mut options = crate::forces::rig::site(Material::from(Preset::DrySand), cell, half);
    (options.model, options.bank) = (model, false);
    options
}

pub struct FreeBody {
    pub field: Field,
    pub body: BodyId,
    pub telling: Telling,
    pub mass: f64,
    /// About its own axes. With 0 it cannot turn.
    pub moments: DVec3,
    /// 1 for each axis along which it can move.
    pub slides: DVec3,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    coupling: Coupling,
}

impl FreeBody {
    pub fn new(mut field: Field, shapes: &[Shape], at: Pose, mass: f64, moments: DVec3, telling: Telling) -> Self {
        let (body, mut options) =
            (field.add_body(shapes, at, BodyOptions::default()).unwrap(), ForceOptions::default());
        if telling == Telling::Mass {
            (options.mass, options.inertia) =
                (mass, moments.to_array().map(|it| if it > 0.0 { it } else { 1e9 * mass }));
        }
        field.set_force_options(body, options).unwrap();
        let (position, rotation) =
            (at.position.into(), DQuat::from_xyzw(at.rotation.x, at.rotation.y, at.rotation.z, at.rotation.w));
        let ([velocity, spin], slides, coupling) = ([DVec3::ZERO; 2], DVec3::ONE, Coupling::new());
        Self { field, body, telling, mass, moments, slides, position, rotation, velocity, spin, coupling }
    }

    fn tensor(&self, moments: DVec3) -> DMat3 {
        let axes = DMat3::from_quat(self.rotation);
        axes * DMat3::from_diagonal(moments) * axes.transpose()
    }

    pub fn weight(&self) -> DVec3 {
        DVec3::NEG_Z * self.mass * GRAVITY
    }

    pub fn energy(&self) -> f64 {
        let turning = self.spin.dot(self.tensor(self.moments) * self.spin);
        (self.mass * self.velocity.length_squared() + turning) / 2.0 - self.weight().dot(self.position)
    }

    pub fn load(&self) -> f64 {
        self.field.load(self.body).unwrap().mass
    }

    /// One step of semi-implicit Euler under the soil's wrench and `push`, which includes any weight.
    pub fn step(&mut self, push: DVec3, dt: f64) {
        let (at, inverse_mass) = (pose(self.position, self.rotation), self.slides / self.mass);
        let inverse = self.tensor(DVec3::select(self.moments.cmpgt(DVec3::ZERO), self.moments.recip(), DVec3::ZERO));
        if self.telling == Telling::Coupling {
            let mut link = Link::default();
            (link.position, link.velocity, link.angular_velocity) =
                (at.position, self.velocity.into(), self.spin.into());
            (link.inverse_mass, link.inverse_inertia) = (inverse_mass.into(), inverse.to_cols_array_2d());
            link.wrench.force = push.into();
            let (mut machines, links) = (Machines::default(), [link]);
            let mounts = [Mount { body: self.body, pose: at, mover: Mover::Link(0) }];
            (machines.links, machines.mounts) = (&links, &mounts);
            self.coupling.step(&mut self.field, &machines, dt).unwrap();
        } else {
            let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
            for axis in 0..3 {
                dynamics.mobility[axis][axis] = inverse_mass[axis];
                dynamics.mobility[3 + axis][3..].copy_from_slice(&inverse.col(axis).to_array());
            }
            dynamics.other_forces.force = push.into();
            self.field.set_dynamics(self.body, (self.telling == Telling::Dynamics).then_some(dynamics)).unwrap();
            self.field.set_pose(self.body, at).unwrap();
            let velocity = Velocity { linear: self.velocity.into(), angular: self.spin.into(), belt: [0.0; 3] };
            self.field.set_velocity(self.body, velocity).unwrap();
            self.field.step(dt).unwrap();
        }
        let wrench = self.field.forces(self.body).unwrap().total;
        self.velocity += (DVec3::from(wrench.force) + push) * inverse_mass * dt;
        self.spin += inverse * DVec3::from(wrench.torque) * dt;
        self.position += self.velocity * dt;
        self.rotation = (DQuat::from_scaled_axis(self.spin * dt) * self.rotation).normalize();
    }
}
