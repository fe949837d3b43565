//! A field with one body in it, and a host that either drags the body or lets it move freely.

use glam::{DQuat, DVec3};
use talus::soil::{
    BodyId, BodyOptions, Field, ForceOptions, Forces, Geometry, Material, Model, Options, Pose, Quaternion, Velocity,
};

pub const GRAVITY: f64 = 9.81;

pub fn pose(position: DVec3, rotation: DQuat) -> Pose {
    let DQuat { x, y, z, w } = rotation;
    Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
}

/// A square of flat bank that reaches `half` metres from the origin.
pub fn site(material: impl Into<Material>, cell: f64, half: f64) -> Options {
    let cells = (half / cell).round();
    let mut options = Options::new(2 * cells as u32 + 1, 2 * cells as u32 + 1, cell);
    (options.origin, options.materials, options.bank) = ([-cells * cell; 2], vec![material.into()], true);
    options
}

/// The two triangles of a plate that rises from an edge along y, at `rake` to the ground behind it.
pub fn flat_blade(width: f64, height: f64, rake: f64) -> Geometry<'static> {
    let up = |share: f64| [-share * height / rake.tan(), 0.0, share * height];
    Geometry::Blade { teeth: up(0.0), joint: up(0.5), base: up(1.0), width }
}

pub fn feeling(change: impl FnOnce(&mut ForceOptions)) -> ForceOptions {
    let mut options = ForceOptions::default();
    change(&mut options);
    options
}

#[track_caller]
pub fn assert_near(what: impl std::fmt::Display, value: f64, expected: f64, share: f64) {
    let error = value / expected - 1.0;
    println!("{what}: {value:.5} against {expected:.5}, {:+.2}%", 100.0 * error);
    assert!(error.abs() <= share, "{what} is {value}, not within {share} of {expected}");
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// From the lowest to the highest.
pub fn spread(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max) - values.iter().copied().fold(f64::MAX, f64::min)
}

pub struct Rig {
    pub field: Field,
    pub body: BodyId,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
    pub belt: DVec3,
    pub dt: f64,
}

impl Rig {
    pub fn new(options: &Options, shape: Geometry, position: DVec3, rotation: DQuat, forces: ForceOptions) -> Self {
        let mut field = Field::new(options).unwrap();
        let body = field.add_body(&[shape.into()], pose(position, rotation), BodyOptions::default()).unwrap();
        field.set_force_options(body, forces).unwrap();
        field.step(if options.model == Model::Dynamic { 0.002 } else { 0.0 }).unwrap();
        let [velocity, spin, belt] = [DVec3::ZERO; 3];
        Self { field, body, position, rotation, velocity, spin, belt, dt: 0.002 }
    }

    pub fn forces(&self) -> Forces {
        self.field.forces(self.body).unwrap()
    }

    /// One step at the present velocities.
    pub fn coast(&mut self) -> Forces {
        self.position += self.velocity * self.dt;
        self.rotation = (DQuat::from_scaled_axis(self.spin * self.dt) * self.rotation).normalize();
        let velocity = Velocity { linear: self.velocity.into(), angular: self.spin.into(), belt: self.belt.into() };
        self.field.set_pose(self.body, pose(self.position, self.rotation)).unwrap();
        self.field.set_velocity(self.body, velocity).unwrap();
        self.field.step(self.dt).unwrap();
        self.forces()
    }

    /// Moves by `travel` in `steps` equal ones, and gives the forces of each.
    pub fn drag(&mut self, travel: DVec3, steps: usize) -> Vec<Forces> {
        self.velocity = travel / (steps as f64 * self.dt);
        (0..steps).map(|_| self.coast()).collect()
    }

    /// One step of semi-implicit Euler under the soil's wrench and `push`, for a body as round as a cube.
    pub fn fly(&mut self, push: DVec3) -> Forces {
        let (options, total) = (self.field.force_options(self.body).unwrap(), self.forces().total);
        self.velocity += (DVec3::from(total.force) + push) * (self.dt / options.mass);
        self.spin += DVec3::from(total.torque) * (self.dt / options.inertia[0]);
        self.coast()
    }
}
