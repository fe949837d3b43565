//! Gives loads and terrain as meshes to draw.

use super::Field;
use crate::{
    Result,
    error::in_range,
    soil::{
        base::area::Rect,
        bodies::BodyId,
        meshing::{self, SurfaceMesh},
    },
};

/// The most samples in one terrain mesh, which then takes 1.4 GB.
pub const MAX_MESH_SAMPLES: usize = 1 << 24;

impl Field {
    /// The soil on a body as a closed, smooth mesh of about its volume, which lies against the body's triangles. With no
    /// load it is empty.
    ///
    /// ```
    /// use talus::soil::{BodyOptions, Field, Geometry, Options, Pose};
    ///
    /// let mut field = Field::new(&Options::new(64, 64, 0.05))?;
    /// let plate = Geometry::Box { half_extents: [0.5, 0.5, 0.02] };
    /// let body = field.add_body(&[plate.into()], Pose::at([1.6, 1.6, 1.0]), BodyOptions::default())?;
    /// field.pour([1.6, 1.6, 2.0], 0.03, 0)?;
    /// field.settle(|_| true)?;
    /// let heap = field.load_mesh(body)?;
    /// assert_eq!(heap.triangles.len(), 2 * heap.vertices.len() - 4); // as for any ball
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn load_mesh(&self, id: BodyId) -> Result<SurfaceMesh> {
        meshing::load::mesh(&self.site, self.slot(id)?)
    }

    /// The terrain in `rect` as a mesh, with a vertex on each sample, x fastest. No triangle uses a sample with no data,
    /// whose vertex is level with the lowest of the others.
    ///
    /// A vertex is disturbed if its height, or in bank ground the top of its bank, is not what [`reset`](Self::reset)
    /// would return it to, or if it lies between two such.
    pub fn terrain_mesh(&self, rect: Rect) -> Result<SurfaceMesh> {
        let area = self.area(rect)?;
        in_range("the number of samples in rect", area.count(), 0..=MAX_MESH_SAMPLES)?;
        meshing::terrain::mesh(self.site.store(), area, self.site.frame())
    }

    /// A number that changes when the [`terrain_mesh`](Self::terrain_mesh) of `rect` does, and costs far less. It may also
    /// change with the ground near that.
    pub fn terrain_checksum(&self, rect: Rect) -> Result<u64> {
        Ok(meshing::terrain::checksum(self.site.store(), self.area(rect)?))
    }
}
