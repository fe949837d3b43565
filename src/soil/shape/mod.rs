//! Geometry that never changes, shared between bodies and fields, and what is derived from it.

pub mod geometry;
pub mod mesh;
pub mod pads;
pub mod patch;
pub mod raster;

use std::sync::{Arc, OnceLock};

use mesh::Mesh;
use pads::Pad;

use super::base::frame::{Bounds, Frame};
use crate::{Result, error::invalid};

/// The shapes of one body, checked and thinned for a grid. Cloning it copies a pointer.
///
/// [`Field::prepare_shape`](crate::soil::Field::prepare_shape) makes one. Any field with the same `cell_size`,
/// `height_step` and `up` can use it, on any thread.
#[derive(Clone)]
pub struct PreparedShape(Arc<Prepared>);

struct Prepared {
    mesh: Mesh,
    bounds: Bounds,
    frame: Frame,
    /// Tells most meshes apart without comparing them.
    checksum: u32,
    /// Made when a body first bears on soil with it.
    pads: OnceLock<Vec<Pad>>,
}

impl PreparedShape {
    /// Takes a mesh that has been checked against `frame`.
    pub(crate) fn new(mesh: Mesh, frame: &Frame) -> Self {
        let mut hasher = crc32fast::Hasher::new();
        mesh.vertices.iter().for_each(|it| hasher.update(it.to_array().map(f64::to_le_bytes).as_flattened()));
        let (bounds, checksum) = (Bounds::round(mesh.corners().flatten()), hasher.finalize());
        Self(Arc::new(Prepared { mesh, bounds, frame: *frame, checksum, pads: OnceLock::new() }))
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.0.mesh
    }

    /// The box round it, in the body's frame.
    pub(crate) fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    pub(crate) fn pads(&self) -> Result<&[Pad]> {
        if let Some(pads) = self.0.pads.get() {
            return Ok(pads);
        }
        let pads = pads::skin(&self.0.mesh, self.0.frame.unit.x)?;
        Ok(self.0.pads.get_or_init(|| pads))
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
