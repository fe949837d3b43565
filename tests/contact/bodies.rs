//! The bodies that several tests share. Lengths are in metres and masses in kilograms.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use talus::soil::{ForceOptions, Geometry, Shape};

use super::{
    check::highest,
    host::pose,
    meshes::{LUGGED_WHEEL, Mesh, REAL_BUCKET, VIPER_WHEEL},
    sweep::has_real_meshes,
};

/// A body whose origin is its centre of mass.
#[derive(Clone, Copy)]
pub struct Body {
    pub name: &'static str,
    pub shape: Shape<'static>,
    /// The height of its origin when it just touches level ground.
    pub standing_height: f64,
    /// 0 for a body on a set path.
    pub mass: f64,
    /// The principal moments, about its own axes, over its mass.
    pub gyration: DVec3,
    pub coarsest_cell: f64,
}

impl Body {
    /// One that never turns freely, so that its inertia is left to the default.
    pub fn tool(name: &'static str, geometry: Geometry<'static>, standing_height: f64, coarsest_cell: f64) -> Self {
        Self { name, shape: geometry.into(), standing_height, mass: 0.0, gyration: DVec3::ZERO, coarsest_cell }
    }

    pub fn mesh(name: &'static str, mesh: &'static Mesh, rotation: DQuat, coarsest_cell: f64) -> Self {
        let standing_height = highest(mesh.vertices().iter().map(|&vertex| -(rotation * DVec3::from(vertex)).z));
        Self::tool(name, mesh.geometry(), standing_height, coarsest_cell).turned(rotation)
    }

    pub fn cuboid(name: &'static str, half_extents: [f64; 3], mass: f64, coarsest_cell: f64) -> Self {
        let [x, y, z] = half_extents.map(|half| half * half / 3.0);
        let shaped = Self::tool(name, Geometry::Box { half_extents }, half_extents[2], coarsest_cell);
        Self { mass, gyration: DVec3::new(y + z, x + z, x + y), ..shaped }
    }

    pub fn ball(name: &'static str, radius: f64, mass: f64, coarsest_cell: f64) -> Self {
        let shaped = Self::tool(name, Geometry::Sphere { radius }, radius, coarsest_cell);
        Self { mass, gyration: DVec3::splat(0.4 * radius * radius), ..shaped }
    }

    /// A cylinder or a capsule, lying across.
    pub fn roller(name: &'static str, geometry: Geometry<'static>, mass: f64, coarsest_cell: f64) -> Self {
        let (Geometry::Cylinder { radius, half_length } | Geometry::Capsule { radius, half_length }) = geometry else {
            panic!("{name} has no axle");
        };
        let shaped = Self::tool(name, geometry, radius, coarsest_cell).turned(DQuat::from_rotation_x(FRAC_PI_2));
        Self { mass, gyration: cylinder_gyration(radius, half_length), ..shaped }
    }

    pub fn weighing(self, mass: f64) -> Self {
        Self { mass, ..self }
    }

    fn turned(self, rotation: DQuat) -> Self {
        Self { shape: Shape { offset: pose(DVec3::ZERO, rotation), ..self.shape }, ..self }
    }

    pub fn inertia(&self) -> DVec3 {
        self.mass * self.gyration
    }

    /// The default forces, with `share` of the true mass and inertia.
    pub fn force_options(&self, share: f64) -> ForceOptions {
        let mut options = ForceOptions::default();
        (options.mass, options.inertia) = (share * self.mass, (share * self.inertia()).into());
        options
    }
}

/// Of a solid cylinder along y.
fn cylinder_gyration(radius: f64, half_length: f64) -> DVec3 {
    let across = radius * radius / 4.0 + half_length * half_length / 3.0;
    DVec3::new(across, radius * radius / 2.0, across)
}

pub fn plate(name: &'static str, mass: f64) -> Body {
    Body::cuboid(name, [0.1, 0.05, 0.02], mass, 0.04)
}

pub fn cube() -> Body {
    Body::cuboid("200 kg cube", [0.15; 3], 200.0, 0.1)
}

pub fn round_foot() -> Body {
    Body::ball("round foot", 0.023, 3.0, 0.02)
}

pub fn bucket() -> Body {
    let geometry = Geometry::Bucket { joint: [0.0; 3], base: [0.0, 0.0, -0.5], teeth: [0.7, 0.0, -0.5], width: 0.5 };
    Body::tool("bucket", geometry, 0.5, 0.1)
}

pub fn real_bucket(rotation: DQuat) -> Body {
    Body::mesh("real bucket", &REAL_BUCKET, rotation, 0.1)
}

/// The VIPER wheel, or in the quick part one like it.
pub fn mesh_wheel() -> Body {
    let (name, mesh) = if has_real_meshes() { ("VIPER wheel", &VIPER_WHEEL) } else { ("lugged wheel", &LUGGED_WHEEL) };
    Body { mass: 15.0, gyration: cylinder_gyration(0.25, 0.1), ..Body::mesh(name, mesh, DQuat::IDENTITY, 0.04) }
}
