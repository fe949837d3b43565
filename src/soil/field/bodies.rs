//! Adds, moves and removes bodies.

use super::Field;
use crate::{
    Result,
    error::invalid,
    soil::{
        base::frame::{Pose, Rigid},
        bodies::{Arrival, BodyId, BodyOptions},
        shape::{PreparedShape, geometry::Shape, mesh::Mesh},
        solve::{DEEP, MAX_DEEP_SUBSTEPS, MAX_SUBSTEPS},
    },
};

/// How many of the latest bodies a new one is compared with, so that adding bodies takes no longer as they grow many.
const LOOK_ALIKE: usize = 64;

impl Field {
    pub(super) fn slot(&self, id: BodyId) -> Result<u32> {
        self.site.bodies().slot(id)
    }

    /// Adds a body made of `shapes`, with one load. Until the next step it is at the last pose that it was given, and
    /// catches soil but moves none.
    pub fn add_body(&mut self, shapes: &[Shape], pose: Pose, options: BodyOptions) -> Result<BodyId> {
        self.site.frame().pose("pose", pose)?;
        let shape = self.prepare_shape(shapes)?;
        // Bodies that are alike, such as feet or rocks, share what is later derived from their shape.
        let recent =
            (0..self.site.bodies().slots()).rev().take(LOOK_ALIKE).filter_map(|slot| self.site.bodies().get(slot));
        let alike = recent.map(|body| &body.shape).find(|other| other.is_same(&shape)).cloned();
        self.add_prepared_body(&alike.unwrap_or(shape), pose, options)
    }

    /// Checks and thins the shapes of a body once, for many bodies or many fields.
    ///
    /// ```
    /// use talus::soil::{BodyOptions, Field, Geometry, Options, Pose};
    ///
    /// let mut fields = (0..100).map(|_| Field::new(&Options::new(64, 64, 0.05))).collect::<Result<Vec<_>, _>>()?;
    /// let rock = fields[0].prepare_shape(&[Geometry::Sphere { radius: 0.3 }.into()])?;
    /// for field in &mut fields {
    ///     field.add_prepared_body(&rock, Pose::at([1.6, 1.6, 0.3]), BodyOptions::default())?;
    /// }
    /// # Ok::<(), talus::Error>(())
    /// ```
    pub fn prepare_shape(&self, shapes: &[Shape]) -> Result<PreparedShape> {
        Ok(PreparedShape::new(Mesh::of(shapes, self.site.frame())?, self.site.frame()))
    }

    /// Like [`add_body`](Self::add_body), with a shape from any field of the same `cell_size`, `height_step` and `up`.
    pub fn add_prepared_body(&mut self, shape: &PreparedShape, pose: Pose, options: BodyOptions) -> Result<BodyId> {
        let pose = self.site.frame().pose("pose", pose)?;
        shape.check_frame(self.site.frame())?;
        let id = self.site.add_body(shape.clone(), pose, options)?;
        self.edit();
        Ok(id)
    }

    /// Removes a body. Its load falls where it is.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let slot = self.slot(id)?;
        self.edit().remove_body(slot)
    }

    /// The ids of all bodies, in the order in which a step takes them.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.site.bodies().iter().map(|(_, body)| body.id)
    }

    /// Where the last step left a body, with a rotation of unit length. One that has not been stepped since it was added,
    /// or since a reset, is at the last pose that it was given.
    pub fn pose(&self, id: BodyId) -> Result<Pose> {
        Ok(self.site.frame().host_pose(self.site.bodies()[self.slot(id)?].pose))
    }

    /// Has the next step sweep a body to `pose`, in sub-steps of at most a cell. More than [`MAX_SUBSTEPS`] are refused,
    /// and so are more than 64 that are over 256 cells under the terrain, as when a solver has blown up.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let (target, slot) = (self.check_pose(id, pose)?, self.slot(id)?);
        if target == self.site.bodies()[slot].target { Ok(()) } else { self.edit().set_target(slot, target, false) }
    }

    pub(crate) fn check_pose(&self, id: BodyId, pose: Pose) -> Result<Rigid> {
        let (target, slot) = (self.site.frame().pose("pose", pose)?, self.slot(id)?);
        if self.site.bodies()[slot].arrival != Arrival::Sweep {
            return Ok(target);
        }
        let cells = self.site.substeps(slot, target);
        if cells > MAX_SUBSTEPS.into() {
            let must = format_args!("be within {MAX_SUBSTEPS} cells to be swept: teleport the body instead");
            return Err(invalid("pose", format_args!("{cells} cells from the last"), must));
        }
        let deep =
            if cells > MAX_DEEP_SUBSTEPS.into() { self.site.deep_substeps(slot, target, cells as u32) } else { 0 };
        if deep > MAX_DEEP_SUBSTEPS {
            let metres = |cells: u32| f64::from(cells) * self.site.frame().unit.x;
            let (at, far, limit) = (pose.position, metres(deep), metres(MAX_DEEP_SUBSTEPS));
            let value = format_args!("{at:?}, a move of {far:.2} m while over {:.2} m under the terrain", metres(DEEP));
            let must = format_args!(
                "move at most {limit:.2} m in a step at that depth: check the units, and that the solver has not blown up"
            );
            return Err(invalid("pose", value, must));
        }
        Ok(target)
    }

    /// Has the next step put a body and its load at `pose`, and disturb nothing on the way.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let (target, slot) = (self.site.frame().pose("pose", pose)?, self.slot(id)?);
        self.edit().set_target(slot, target, true)
    }

    /// What a body does to soil.
    pub fn body_options(&self, id: BodyId) -> Result<BodyOptions> {
        Ok(self.site.bodies()[self.slot(id)?].options)
    }

    /// Changes what a body does to soil. One that stops carrying drops its load.
    pub fn set_body_options(&mut self, id: BodyId, options: BodyOptions) -> Result<()> {
        let slot = self.slot(id)?;
        if options == self.site.bodies()[slot].options { Ok(()) } else { self.edit().set_body_options(slot, options) }
    }

    /// A body's triangles in the world, after a mesh has been thinned to what the grid can show, to draw it.
    pub fn body_triangles(&self, id: BodyId) -> Result<impl Iterator<Item = [[f64; 3]; 3]>> {
        let (body, frame) = (&self.site.bodies()[self.slot(id)?], self.site.frame());
        let pose = body.pose.affine();
        let in_world = move |at| frame.host(pose.transform_point3(at) / frame.unit);
        Ok(body.shape.mesh().corners().map(move |corners| corners.map(in_world)))
    }
}
