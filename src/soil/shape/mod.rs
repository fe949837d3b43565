//! Geometry that never changes, shared between bodies and fields, and what is derived from it.

pub mod capsule;
mod columns;
mod envelope;
mod faces;
pub mod geometry;
pub mod mesh;
pub mod pads;
pub mod raster;
mod ridges;
mod scan;
pub mod skin;
pub mod stamp;
pub mod wheel;

use std::sync::{Arc, OnceLock};

use faces::Face;
use glam::{DVec3, DVec4};
use mesh::Mesh;
use skin::Skin;
use wheel::Wheel;

use super::base::frame::{Bounds, Frame, Rigid};
use crate::{Result, error::invalid};

/// Two triangles are drawn as one face if they are within this share of a height step, and of a cell, of one plane.
const FLAT: f64 = 1e-4;

/// The shapes of one body, checked and thinned for a grid. Cloning it copies a pointer.
///
/// [`Field::prepare_shape`](crate::soil::Field::prepare_shape) makes one. Any field with the same `cell_size`,
/// `height_step` and `up` can use it, on any thread.
#[derive(Clone)]
pub struct PreparedShape(Arc<Prepared>);

struct Prepared {
    mesh: Mesh,
    bounds: Bounds,
    centre: DVec3,
    radius: f64,
    frame: Frame,
    wheel: Option<Wheel>,
    /// Tells most meshes apart without comparing them.
    checksum: u32,
    /// Made when a body first needs them: to be drawn, and for its forces.
    faces: OnceLock<Vec<Face>>,
    skin: OnceLock<Skin>,
    ridges: OnceLock<Vec<[u32; 2]>>,
}

/// What is in `cell`, which `make` fills if it is empty.
fn made_once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}

impl PreparedShape {
    /// Takes a mesh that has been checked against `frame`.
    pub(crate) fn new(mesh: Mesh, frame: &Frame) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        mesh.vertices.iter().for_each(|it| hasher.update(it.to_array().map(f64::to_le_bytes).as_flattened()));
        let (bounds, checksum) = (Bounds::round(mesh.corners().flatten()), hasher.finalize());
        let reaches = mesh.capsules.iter().flat_map(|it| it.ends.map(|end| end.length() + it.radius));
        let radius = mesh.corners().flatten().map(DVec3::length).chain(reaches).fold(0.0, f64::max);
        let weighted =
            |[a, b, c]: [DVec3; 3]| ((a + b + c) / 3.0).extend(1.0) * ((b - a).cross(c - a).length() + 1e-30);
        let centre = mesh.corners().map(weighted).sum::<DVec4>().project();
        let (wheel, (faces, skin, ridges)) = (Wheel::of(&mesh, centre, frame), Default::default());
        Self(Arc::new(Prepared { mesh, bounds, centre, radius, frame: *frame, wheel, checksum, faces, skin, ridges }))
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.0.mesh
    }

    /// The box round it, in the body's frame.
    pub(crate) fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// A box round it at `pose`.
    #[inline]
    pub(crate) fn bounds_at(&self, pose: Rigid) -> Bounds {
        let affine = pose.affine();
        let boxes = self.0.mesh.capsules.iter().map(|it| it.mapped(|end| affine.transform_point3(end)).bounds());
        boxes.reduce(Bounds::union).unwrap_or_else(|| self.0.bounds.transformed(&affine))
    }

    /// The centroid of its triangles, which is the same point of it in any frame.
    pub(crate) fn centre(&self) -> DVec3 {
        self.0.centre
    }

    /// From the body's origin to its farthest point.
    pub(crate) fn radius(&self) -> f64 {
        self.0.radius
    }

    pub(crate) fn wheel(&self) -> Option<Wheel> {
        self.0.wheel
    }

    fn faces(&self) -> Result<&[Face]> {
        made_once(&self.0.faces, || faces::of(&self.0.mesh, FLAT * self.0.frame.unit.min_element())).map(Vec::as_slice)
    }

    pub(crate) fn skin(&self) -> Result<&Skin> {
        made_once(&self.0.skin, || Skin::of(&self.0.mesh, self.0.centre, self.0.frame.unit.x))
    }

    pub(crate) fn ridges(&self) -> Result<&[[u32; 2]]> {
        made_once(&self.0.ridges, || ridges::ridges(&self.0.mesh)).map(Vec::as_slice)
    }

    /// Whether the two have the same triangles.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.checksum == other.0.checksum && self.0.mesh == other.0.mesh)
    }

    /// Passes a shape that was prepared for a grid like `frame`'s.
    pub(crate) fn check_frame(&self, frame: &Frame) -> Result<()> {
        if self.0.frame.shares_shapes_with(frame) {
            return Ok(());
        }
        let unit = self.0.frame.unit;
        let made_for = format_args!("prepared for a cell_size of {} and a height_step of {}", unit.x, unit.z);
        Err(invalid("shape", made_for, "be prepared by a field with this one's cell_size, height_step and up"))
    }
}
