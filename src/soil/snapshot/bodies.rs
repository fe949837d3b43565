//! Saves and restores the bodies, with their shapes.

use glam::{DQuat, DVec3};

use super::{
    carriers, forces, format, format3, motion, require,
    values::{items, list},
};
use crate::{
    Result,
    error::in_range,
    memory,
    snapshot::{List, bad},
    soil::{
        base::frame::{Bounds, Frame, Rigid},
        bodies::{Arrival, Bodies, Body, BodyId, BodyOptions, MAX_BODIES, MAX_MEMBERS, Role},
        shape::{
            PreparedShape,
            capsule::{Capsule, MOST_CAPSULES},
            mesh::Mesh,
        },
        solve::{MAX_SUBSTEPS, Site},
    },
};

/// More sub-steps than a move that was accepted can come to need, as its body is drawn again or joins others.
pub const MOST_SUBSTEPS: u32 = 16 * MAX_SUBSTEPS;

/// With the capsules of each mesh.
pub fn save(site: &Site) -> Result<(format::Bodies, List<List<format3::Capsule>>)> {
    let mut shapes: Vec<&PreparedShape> = memory::with_capacity(site.bodies().slots() as usize)?;
    let slots = (0..site.bodies().slots()).map(|slot| {
        let Some(body) = site.bodies().get(slot) else { return Ok(None) };
        let mesh = shapes.iter().position(|shape| shape.is_same(&body.shape)).unwrap_or(shapes.len());
        shapes.extend((mesh == shapes.len()).then_some(&body.shape));
        Ok(Some(format::Body {
            index: body.id.index() as u32,
            displaces: body.options.displaces,
            carries: body.options.carries,
            mesh: mesh as u32,
            pose: body.pose.into(),
            target: body.target.into(),
            arrival: body.arrival.into(),
            velocity: body.velocity.map(Into::into),
            tilt_axis: body.tilt_axis.map(Into::into),
            carrier: (site.bodies().leader(slot) == slot).then(|| carriers::save(site, slot)).transpose()?,
            forces: site.forces().get(slot).map(forces::save).transpose()?,
        }))
    });
    let slots = List(memory::try_collect(slots)?);
    let capsules = shapes
        .iter()
        .map(|shape| list(shape.mesh().capsules.iter().map(|it| (it.ends.map(<[f64; 3]>::from), it.radius))));
    let capsules = List(memory::try_collect(capsules)?);
    let meshes = shapes.into_iter().map(PreparedShape::mesh).map(|Mesh { vertices, triangles, .. }| {
        Ok(format::Mesh { vertices: list(vertices.iter().copied())?, triangles: List(memory::copy(triangles)?) })
    });
    let bodies = format::Bodies {
        generations: list(site.bodies().generations())?,
        meshes: List(memory::try_collect(meshes)?),
        slots,
        sways: list(site.sways().iter().map(motion::save_sway))?,
    };
    Ok((bodies, capsules))
}

/// Whether its capsules, if it has any, fill the same box as its triangles.
fn has_its_capsules(mesh: &Mesh, frame: &Frame) -> bool {
    let Some(exact) = mesh.capsules.iter().map(|it| it.bounds()).reduce(Bounds::union) else { return true };
    let (drawn, gap) = (Bounds::round(mesh.corners().flatten()), carriers::facet_allowance(frame));
    let is_sound =
        |it: &Capsule| it.radius >= 1e-9 && it.radius.is_finite() && it.ends.iter().all(|end| end.is_finite());
    mesh.capsules.len() <= MOST_CAPSULES
        && mesh.capsules.iter().all(is_sound)
        && exact.min.abs_diff_eq(drawn.min, gap)
        && exact.max.abs_diff_eq(drawn.max, gap)
}

fn restore_shapes(
    List(meshes): List<format::Mesh>,
    capsules: &[List<format3::Capsule>],
    frame: &Frame,
) -> Result<Vec<PreparedShape>> {
    let mut shapes: Vec<PreparedShape> =
        memory::with_capacity(in_range("the number of meshes", meshes.len(), 0..=MAX_BODIES)?)?;
    for (index, format::Mesh { vertices, triangles: List(triangles) }) in meshes.into_iter().enumerate() {
        let capsules = capsules.get(index).into_iter().flat_map(|it| &it.0);
        let capsules =
            memory::collect(capsules.map(|&(ends, radius)| Capsule { ends: ends.map(DVec3::from), radius }))?;
        let mesh = Mesh { vertices: items(vertices)?, triangles, capsules };
        let is_indexed = mesh.triangles.iter().flatten().all(|&corner| (corner as usize) < mesh.vertices.len());
        require(is_indexed && !mesh.triangles.is_empty() && mesh.vertices.iter().all(|it| it.is_finite()), "mesh")?;
        mesh.validate(frame)?;
        require(has_its_capsules(&mesh, frame), "mesh")?;
        let shape = PreparedShape::new(mesh, frame);
        shapes.push(shapes.iter().find(|other| other.is_same(&shape)).unwrap_or(&shape).clone());
    }
    Ok(shapes)
}

pub fn is_rotation(rotation: DQuat) -> bool {
    (rotation.length() - 1.0).abs() < 1e-9
}

pub fn restore_pose(saved: format::Pose, frame: &Frame) -> Result<Rigid> {
    let pose = Rigid::from(saved);
    require(is_rotation(pose.rotation), "rotations")?;
    require((pose.position / frame.unit).abs().cmple(DVec3::splat(Frame::BODY_RANGE + 1.0)).all(), "poses")?;
    Ok(pose)
}

fn restore_body(saved: &format::Body, generations: &[u32], shapes: &[PreparedShape], frame: &Frame) -> Result<Body> {
    let (index, arrival) = (saved.index as usize, saved.arrival.into());
    let (pose, target) = (restore_pose(saved.pose, frame)?, restore_pose(saved.target, frame)?);
    require(arrival != Arrival::Appear || pose == target, "poses")?;
    Ok(Body {
        id: BodyId::new(index, *generations.get(index).ok_or_else(|| bad("a body has no id"))?),
        options: BodyOptions { displaces: saved.displaces, carries: saved.carries },
        shape: shapes.get(saved.mesh as usize).ok_or_else(|| bad("a body has no mesh"))?.clone(),
        pose,
        target,
        arrival,
        velocity: saved.velocity.map(Into::into),
        tilt_axis: saved.tilt_axis.map(Into::into),
        role: Role::ALONE,
    })
}

/// Joins the assembly that a body leads. Its followers come after it, have no stamps, and follow no other.
fn restore_assembly(
    site: &mut Site,
    slots: &[Option<format::Body>],
    leader: u32,
    saved: &[(u32, format::Pose)],
) -> Result<()> {
    require(saved.len() < MAX_MEMBERS, "assemblies")?;
    let (mut followers, mut last) = (memory::with_capacity(saved.len())?, leader);
    for &(slot, offset) in saved {
        let has_no_stamp =
            slots.get(slot as usize).is_some_and(|it| it.as_ref().is_some_and(|it| it.carrier.is_none()));
        require(last < slot && has_no_stamp && site.bodies().leader(slot) == slot, "assemblies")?;
        let is_solid =
            |slot: u32| site.bodies()[slot].options.displaces && site.bodies()[slot].arrival != Arrival::Appear;
        require(is_solid(slot) && is_solid(leader), "assemblies")?;
        followers.push((slot, restore_pose(offset, site.frame())?));
        last = slot;
    }
    Mesh::check_size(site.bodies().bounds_with(leader, &followers), site.frame())?;
    site.unfilled().bodies.join(leader, followers);
    Ok(())
}

/// Fills a site that has its terrain.
pub fn restore(site: &mut Site, saved: format::Bodies, capsules: &[List<format3::Capsule>]) -> Result<()> {
    let format::Bodies { generations: List(generations), meshes, slots: List(slots), sways: List(sways) } = saved;
    require(sways.len() == slots.len(), "bodies' motion")?;
    *site.unfilled().sways = memory::try_collect(sways.into_iter().map(motion::restore_sway))?;
    in_range("the number of bodies", slots.len().max(generations.len()), 0..=MAX_BODIES)?;
    let shapes = restore_shapes(meshes, capsules, site.frame())?;
    let restore = |saved: &format::Body| restore_body(saved, &generations, &shapes, site.frame());
    let bodies = memory::try_collect(slots.iter().map(|saved| saved.as_ref().map(restore).transpose()))?;
    *site.unfilled().bodies = Bodies::restore(bodies, &generations)?;
    require(site.bodies().iter().all(|(slot, body)| site.bodies().slot(body.id) == Ok(slot)), "ids")?;

    for (slot, saved) in (0..).zip(&slots).filter_map(|(slot, saved)| Some((slot, saved.as_ref()?))) {
        match &saved.carrier {
            Some(carrier) => restore_assembly(site, &slots, slot, &carrier.followers.0)?,
            None => require(site.bodies().leader(slot) != slot, "assemblies")?,
        }
    }
    for (slot, saved) in (0..).zip(slots) {
        let (carrier, state) = saved.map_or((None, None), |saved| (saved.carrier, saved.forces));
        let carrier = carrier.map(|carrier| carriers::restore(site, slot, carrier)).transpose()?;
        let may_carry = site.bodies().get(slot).is_some_and(Body::may_carry);
        site.store_mut().restore_carrier(carrier, may_carry)?;
        let state = state.map(|state| forces::restore(state, site.frame())).transpose()?;
        state.map_or(Ok(()), |state| site.unfilled().forces.insert(slot, state))?;
    }
    let mut swept = site.bodies().iter().filter(|(_, body)| body.arrival == Arrival::Sweep);
    require(swept.all(|(slot, body)| site.substeps(slot, body.target) <= MOST_SUBSTEPS.into()), "poses")
}
