//! Fields and bodies for the tests of the dynamic model.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use talus::soil::{
    BodyId, BodyOptions, Field, ForceOptions, Geometry, Material, Model, Options, Pose, Quaternion, Shape, Velocity,
};

pub const GRAVITY: f64 = 9.81;
pub const RATES: [f64; 3] = [60.0, 240.0, 1000.0];

pub fn pose(position: DVec3, rotation: DQuat) -> Pose {
    let DQuat { x, y, z, w } = rotation;
    Pose { position: position.into(), rotation: Quaternion { w, x, y, z } }
}

/// Level loose ground that reaches 20 m from the origin.
pub fn site(material: impl Into<Material>, cell: f64) -> Options {
    let cells = (20.0 / cell).round();
    let mut options = Options::new(2 * cells as u32 + 1, 2 * cells as u32 + 1, cell);
    (options.origin, options.materials) = ([-cells * cell; 2], vec![material.into()]);
    options.model = Model::Dynamic;
    options
}

pub fn slab(half_extents: [f64; 3], at: [f64; 3]) -> Shape<'static> {
    Shape { geometry: Geometry::Box { half_extents }, offset: Pose::at(at) }
}

/// A bed 2 m by 1 m inside, with a floor at its origin and thin walls.
pub fn truck() -> Vec<Shape<'static>> {
    let ends = [-1.0, 1.0].map(|x| slab([0.005, 0.5, 0.25], [x, 0.0, 0.25]));
    let sides = [-0.5, 0.5].map(|y| slab([1.0, 0.005, 0.25], [0.0, y, 0.25]));
    [slab([1.0, 0.5, 0.005], [0.0; 3])].into_iter().chain(ends).chain(sides).collect()
}

/// Its axle is y.
pub fn wheel(radius: f64, width: f64) -> Shape<'static> {
    let geometry = Geometry::Cylinder { radius, half_length: width / 2.0 };
    Shape { geometry, offset: pose(DVec3::ZERO, DQuat::from_rotation_x(FRAC_PI_2)) }
}

/// The middle of the terrain that is over height 0 within `reach` of the origin, and its volume.
pub fn raised(field: &Field, reach: f64) -> (DVec3, f64) {
    let (cell, count) = (field.options().cell_size, (reach / field.options().cell_size) as i32);
    let (mut moment, mut total) = (DVec3::ZERO, 0.0);
    for (x, y) in (-count..=count).flat_map(|y| (-count..=count).map(move |x| (x, y))) {
        let point = DVec3::new(x.into(), y.into(), 0.0) * cell;
        let height = height(field, point).max(0.0);
        (moment, total) = (moment + point * height, total + height);
    }
    (moment / total, total * cell * cell)
}

pub fn height(field: &Field, point: DVec3) -> f64 {
    field.sample(point.into(), false).unwrap().height
}

#[track_caller]
pub fn assert_within(what: impl std::fmt::Display, value: f64, range: std::ops::RangeInclusive<f64>) {
    println!("{what}: {value:.4}");
    assert!(range.contains(&value), "{what} is {value}, and not within {range:?}");
}

/// A body with forces, and the host's idea of it.
#[derive(Clone, Copy)]
pub struct Mover {
    pub id: BodyId,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
    pub spin: DVec3,
}

impl Mover {
    /// `mass` is 0 for one on a set path.
    pub fn new(field: &mut Field, shapes: &[Shape], position: DVec3, rotation: DQuat, mass: f64) -> Self {
        let id = field.add_body(shapes, pose(position, rotation), BodyOptions::default()).unwrap();
        let mut forces = ForceOptions::default();
        forces.mass = mass;
        field.set_force_options(id, forces).unwrap();
        Self { id, position, rotation, velocity: DVec3::ZERO, spin: DVec3::ZERO }
    }

    /// Gives the field the pose that it has after `dt` more seconds, and nothing else.
    pub fn advance(&mut self, field: &mut Field, dt: f64) {
        self.position += self.velocity * dt;
        self.rotation = (DQuat::from_scaled_axis(self.spin * dt) * self.rotation).normalize();
        field.set_pose(self.id, pose(self.position, self.rotation)).unwrap();
    }

    /// Advances with a `belt`, steps the field, and gives the force.
    pub fn step_with(&mut self, field: &mut Field, belt: DVec3, dt: f64) -> DVec3 {
        self.advance(field, dt);
        let velocity = Velocity { linear: self.velocity.into(), angular: self.spin.into(), belt: belt.into() };
        field.set_velocity(self.id, velocity).unwrap();
        field.step(dt).unwrap();
        self.force(field)
    }

    /// Advances, steps the field, and gives the force.
    pub fn step(&mut self, field: &mut Field, dt: f64) -> DVec3 {
        self.advance(field, dt);
        field.step(dt).unwrap();
        self.force(field)
    }

    pub fn force(&self, field: &Field) -> DVec3 {
        field.forces(self.id).unwrap().total.force.into()
    }

    pub fn volume(&self, field: &Field) -> f64 {
        field.load(self.id).unwrap().volume
    }
}
