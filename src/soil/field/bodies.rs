//! Adds, moves and removes bodies, and reports their loads.

use glam::DVec3;

use super::{Field, Slot, bodies_mut};
use crate::{
    Error, Result,
    error::invalid,
    soil::{
        BodyId, BodyOptions, Pose, Shape,
        body::{Body, mesh::Mesh},
        frame::{Frame, Rigid, turn},
    },
};

/// The most bodies in one field.
pub const MAX_BODIES: usize = 4096;
/// The most cells that a point of a body may be swept through in one step.
pub const MAX_SUBSTEPS: u32 = 4096;

/// The soil on a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Load {
    /// In height steps of one cell, exactly.
    pub steps: i64,
    /// In cubic metres.
    pub volume: f64,
    /// In kilograms.
    pub mass: f64,
    /// Its centre of mass in the world, or the body's origin if there is none.
    pub center: [f64; 3],
    /// The direction of one side of its columns, which are squares one cell wide.
    pub axis: [f64; 3],
}

/// One layer of a body as the soil sees it: three points in the world, one over another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyColumn {
    /// The layer's underside.
    pub bottom: [f64; 3],
    /// Its upper side, which the soil rests on.
    pub top: [f64; 3],
    /// The top of the soil. It equals `top` where there is none.
    pub surface: [f64; 3],
    /// The soil's thickness in metres.
    pub soil: f64,
    /// The soil's material.
    pub material: u32,
}

/// The sub-steps that take a body to `target` with no point moving more than a cell.
pub(crate) fn substeps(body: &Body, target: Rigid, frame: &Frame) -> f64 {
    let travel =
        body.pose.position.distance(target.position) + turn(body.pose.rotation, target.rotation) * body.radius(frame);
    libm::ceil(travel / frame.unit.x)
}

impl Field {
    pub(super) fn id(&self, slot: u32) -> BodyId {
        BodyId(u64::from(self.slots[slot as usize].generation) << 32 | u64::from(slot))
    }

    fn slot(&self, id: BodyId) -> Result<u32> {
        let slot = id.0 as u32;
        let is_live = self.slots.get(slot as usize).is_some_and(|it| it.body.is_some()) && self.id(slot) == id;
        if is_live { Ok(slot) } else { Err(Error::StaleBody(id.0)) }
    }

    pub(super) fn body(&self, id: BodyId) -> Result<&Body> {
        self.slots[self.slot(id)? as usize].body.as_ref().ok_or(Error::StaleBody(id.0))
    }

    pub(super) fn body_mut(&mut self, id: BodyId) -> Result<&mut Body> {
        let slot = self.slot(id)?;
        self.slots[slot as usize].body.as_mut().ok_or(Error::StaleBody(id.0))
    }

    /// Adds a body made of `shapes`, with one load. It appears in the next step, at the last pose that it was given.
    pub fn add_body(&mut self, shapes: &[Shape], pose: Pose, options: BodyOptions) -> Result<BodyId> {
        let pose = self.frame.pose("pose", pose)?;
        let slot = self
            .slots
            .iter()
            .position(|slot| slot.body.is_none() && slot.generation < u32::MAX)
            .unwrap_or(self.slots.len());
        if slot == MAX_BODIES {
            return Err(invalid("the number of bodies", slot, "be lower to add one: remove another first"));
        }
        let body = Body::new(Mesh::of(shapes, &self.frame)?, pose, options, &self.frame, &mut self.workshop)?;
        if slot == self.slots.len() {
            crate::memory::push(&mut self.slots, Slot { generation: 0, body: None })?;
        }
        self.slots[slot] = Slot { generation: self.slots[slot].generation + 1, body: Some(body) };
        Ok(self.id(slot as u32))
    }

    /// Removes a body. Its load falls where it is.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        self.drop_load(id)?;
        let slot = self.slot(id)?;
        self.slots[slot as usize].body = None;
        Ok(())
    }

    fn drop_load(&mut self, id: BodyId) -> Result<()> {
        let slot = self.slot(id)?;
        let (mut site, slots) = self.site();
        slots[slot as usize].body.iter_mut().try_for_each(|body| site.drop_load(body, slot))?;
        self.land()?;
        self.sync_loads();
        Ok(())
    }

    /// The ids of all bodies.
    pub fn bodies(&self) -> impl Iterator<Item = BodyId> {
        super::bodies(&self.slots).map(|(slot, _)| self.id(slot))
    }

    /// Has the next step sweep a body to `pose`, in sub-steps of at most a cell. More than [`MAX_SUBSTEPS`] are refused.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        self.body_mut(id)?.target = self.check_pose(id, pose)?;
        Ok(())
    }

    pub(crate) fn check_pose(&self, id: BodyId, pose: Pose) -> Result<Rigid> {
        let (target, body) = (self.frame.pose("pose", pose)?, self.body(id)?);
        let cells = if body.teleports { 0.0 } else { substeps(body, target, &self.frame) };
        if cells > MAX_SUBSTEPS.into() {
            let must = format_args!("be within {MAX_SUBSTEPS} cells to be swept: teleport the body instead");
            return Err(invalid("pose", format_args!("{cells} cells from the last"), must));
        }
        Ok(target)
    }

    /// Has the next step put a body and its load at `pose`, and disturb nothing on the way.
    pub fn teleport(&mut self, id: BodyId, pose: Pose) -> Result<()> {
        let target = self.frame.pose("pose", pose)?;
        let body = self.body_mut(id)?;
        (body.target, body.teleports) = (target, true);
        Ok(())
    }

    /// What a body does to soil.
    pub fn body_options(&self, id: BodyId) -> Result<BodyOptions> {
        Ok(self.body(id)?.options)
    }

    /// Changes what a body does to soil. One that stops carrying drops its load.
    pub fn set_body_options(&mut self, id: BodyId, options: BodyOptions) -> Result<()> {
        let (slot, old) = (self.slot(id)?, self.body_options(id)?);
        if old.carries && !options.carries {
            self.drop_load(id)?;
        }
        if let Some(body) = &mut self.slots[slot as usize].body {
            if (old.carries, old.displaces) != (options.carries, options.displaces) {
                body.undock(slot, &mut self.ground);
            }
            body.options = options;
        }
        Ok(())
    }

    /// The soil on a body, as of the last step.
    pub fn load(&self, id: BodyId) -> Result<Load> {
        let (body, frame) = (self.body(id)?, &self.frame);
        let (load, transform) = (body.load, body.patch_to_field(frame));
        let center =
            if load.steps > 0 { transform.transform_point3(load.center) } else { body.pose.position / frame.unit };
        Ok(Load {
            steps: load.steps,
            volume: load.steps as f64 * frame.step_volume(),
            mass: load.mass as f64 * frame.step_volume(),
            center: frame.host(center),
            axis: frame.swap((transform.transform_vector3(DVec3::X) * frame.unit).normalize()).into(),
        })
    }

    /// Every layer of a body, loaded or not. The surfaces of those with soil are the load's surface, to draw it.
    pub fn body_columns(&self, id: BodyId) -> Result<impl Iterator<Item = BodyColumn>> {
        let (body, frame) = (self.body(id)?, &self.frame);
        let transform = body.patch_to_field(frame);
        Ok(body.patch.spans.iter().map(move |span| {
            let at = |height: i32| frame.host(transform.transform_point3(span.at(height)));
            let (soil, material) = (self.metres(span.soil), span.material.into());
            BodyColumn { bottom: at(span.bottom), top: at(span.top), surface: at(span.surface().top), soil, material }
        }))
    }

    /// A body's triangles in the world, after a mesh has been thinned to what the grid can show, to draw it.
    pub fn body_triangles(&self, id: BodyId) -> Result<impl Iterator<Item = [[f64; 3]; 3]>> {
        let (body, frame) = (self.body(id)?, &self.frame);
        let pose = body.pose.affine();
        Ok(body.mesh.corners().map(move |corners| corners.map(|at| frame.host(pose.transform_point3(at) / frame.unit))))
    }

    /// Brings each body's own record of its load up to date, as every public call leaves it.
    pub(super) fn sync_loads(&mut self) {
        for (_, body) in bodies_mut(&mut self.slots) {
            if body.copy_load(&self.ground) | body.load.is_stale {
                body.summarise(&self.ground.palette);
            }
        }
    }
}
