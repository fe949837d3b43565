//! Saves and restores the bodies, with their shapes and loads.

use glam::{DQuat, DVec3};

use super::{
    forces, format, require,
    terrain::check_saved,
    values::{items, list},
};
use crate::{
    Result,
    error::in_range,
    memory,
    snapshot::{List, bad},
    soil::{
        base::{
            frame::{Bounds, Frame, Rigid},
            rule::HIGHEST,
        },
        bodies::{Arrival, Bodies, Body, BodyId, BodyOptions, MAX_BODIES},
        shape::{
            PreparedShape,
            mesh::Mesh,
            patch::{MARGIN, Patch, Span},
        },
        solve::{MAX_SUBSTEPS, Site},
        store::SavedCarrier,
    },
};

/// More sub-steps than a move that was accepted can come to need, as its body is drawn again.
pub const MOST_SUBSTEPS: u32 = 2 * MAX_SUBSTEPS;
/// The cells or steps by which a patch may differ from its mesh. Rounding out to whole cells, and then to an odd width,
/// adds up to 2.5.
const PATCH_ROUNDING: f64 = 3.0;
/// The cells or steps by which a docked patch may be from its body's pose, in the middle of a push.
const ANCHOR_LAG: f64 = 4.0;

fn save_carrier(SavedCarrier { patch, anchor, active }: SavedCarrier) -> Result<format::Carrier> {
    let spans = patch.spans.iter().map(|&Span { cell, bottom, top, ceiling, soil, fraction, material, .. }| {
        format::Span { cell: cell.into(), bottom, top, ceiling, soil, fraction, material }
    });
    let (rotation, origin, size) = (patch.rotation.into(), patch.origin.into(), patch.size.into());
    let patch = format::Patch { rotation, origin, size, height: patch.height, spans: list(spans)? };
    Ok(format::Carrier { patch, anchor: anchor.map(Into::into), active: List(active) })
}

pub fn save(site: &Site) -> Result<format::Bodies> {
    let mut shapes: Vec<&PreparedShape> = memory::with_capacity(site.bodies.slots() as usize)?;
    let slots = (0..site.bodies.slots()).map(|slot| {
        let Some(body) = site.bodies.get(slot) else { return Ok(None) };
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
            carrier: save_carrier(site.store.saved_carrier(slot)?)?,
            forces: site.forces.get(slot).map(forces::save).transpose()?,
        }))
    });
    let slots = List(memory::try_collect(slots)?);
    let meshes = shapes.into_iter().map(PreparedShape::mesh).map(|Mesh { vertices, triangles }| {
        Ok(format::Mesh { vertices: list(vertices.iter().copied())?, triangles: List(memory::copy(triangles)?) })
    });
    Ok(format::Bodies {
        generations: list(site.bodies.generations())?,
        meshes: List(memory::try_collect(meshes)?),
        slots,
    })
}

fn restore_shapes(List(meshes): List<format::Mesh>, frame: &Frame) -> Result<Vec<PreparedShape>> {
    let mut shapes: Vec<PreparedShape> =
        memory::with_capacity(in_range("the number of meshes", meshes.len(), 0..=MAX_BODIES)?)?;
    for format::Mesh { vertices, triangles: List(triangles) } in meshes {
        let mesh = Mesh { vertices: items(vertices)?, triangles };
        let is_indexed = mesh.triangles.iter().flatten().all(|&corner| (corner as usize) < mesh.vertices.len());
        require(is_indexed && !mesh.triangles.is_empty() && mesh.vertices.iter().all(|it| it.is_finite()), "mesh")?;
        mesh.validate(frame)?;
        let shape = PreparedShape::new(mesh, frame);
        shapes.push(shapes.iter().find(|other| other.is_same(&shape)).unwrap_or(&shape).clone());
    }
    Ok(shapes)
}

fn is_rotation(rotation: DQuat) -> bool {
    (rotation.length() - 1.0).abs() < 1e-9
}

fn restore_pose(saved: format::Pose, frame: &Frame) -> Result<Rigid> {
    let pose = Rigid::from(saved);
    require(is_rotation(pose.rotation), "rotations")?;
    require((pose.position / frame.unit).abs().cmple(DVec3::splat(Frame::BODY_RANGE + 1.0)).all(), "poses")?;
    Ok(pose)
}

/// Checks a patch against the body that it is a drawing of, and indexes its columns.
fn restore_patch(site: &Site, slot: u32, saved: format::Patch) -> Result<Patch> {
    let spans =
        saved.spans.0.into_iter().map(|format::Span { cell, bottom, top, ceiling, soil, fraction, material }| Span {
            cell: cell.into(),
            bottom,
            top,
            ceiling,
            soil,
            fraction,
            material,
            body: slot as u16,
        });
    let (rotation, origin, size) = (DQuat::from_array(saved.rotation), saved.origin.into(), saved.size.into());
    let mut patch =
        Patch { rotation, origin, size, height: saved.height, spans: memory::collect(spans)?, starts: Vec::new() };
    require(is_rotation(rotation) && origin.is_finite(), "poses")?;

    let (body, to_patch) = (&site.bodies[slot], patch.body_to_patch(&site.frame));
    let Bounds { min, max } = Bounds::round(body.shape.mesh().vertices.iter().map(|&it| to_patch.transform_point3(it)));
    let (sides, far) = (DVec3::splat(MARGIN.into()).with_z(0.0), size.as_dvec2().extend(patch.height.into()));
    let is_near = |a: DVec3, b: DVec3| (a - b).abs().cmple(DVec3::splat(PATCH_ROUNDING)).all();
    let is_sized = is_near(min, sides) && is_near(max + sides, far) && size.min_element() > 2 * MARGIN;
    require(is_sized && size.x % 2 == 1 && !patch.spans.is_empty(), "body's size")?;

    let (area, materials) = (patch.area(), site.store.palette().entries().len());
    patch.starts = memory::with_capacity(area.count() + 1)?;
    for (index, span) in patch.spans.iter().enumerate() {
        let above =
            patch.spans.get(index + 1).filter(|next| next.cell == span.cell).map_or(HIGHEST, |next| next.bottom);
        let is_solid = 0 <= span.bottom && span.bottom < span.top && span.top <= patch.height.min(above);
        let room = if body.options.carries && is_solid { above - span.top } else { 0 };
        let fits = is_solid && span.ceiling == above && (0..=room).contains(&span.soil);
        let is_next = area.grown(-MARGIN).contains(span.cell) && area.index(span.cell) + 1 >= patch.starts.len();
        require(fits && is_next && usize::from(span.material) < materials, "body's layers")?;
        patch.starts.resize(area.index(span.cell) + 1, index as u32);
    }
    patch.starts.resize(area.count() + 1, patch.spans.len() as u32);
    Ok(patch)
}

fn restore_carrier(site: &Site, slot: u32, saved: format::Carrier) -> Result<SavedCarrier> {
    let (body, List(active), anchor) = (&site.bodies[slot], saved.active, saved.anchor.map(glam::IVec3::from));
    let patch = restore_patch(site, slot, saved.patch)?;
    require(active.is_empty() || active.len() == patch.area().count().div_ceil(64), "body's size")?;
    if let Some(anchor) = anchor {
        let lag = anchor.as_dvec3() + patch.origin - body.pose.position / site.frame.unit;
        require(lag.abs().max_element() < ANCHOR_LAG && body.options.displaces, "poses")?;
        // The grid relaxes a docked load. If the patch did too, what it spilled would be in both.
        require(active.is_empty() && body.arrival != Arrival::Appear, "loads")?;
        check_saved(&site.store, patch.footprint(anchor))?;
    }
    Ok(SavedCarrier { patch, anchor, active })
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
    })
}

/// Fills a site that has its terrain.
pub fn restore(site: &mut Site, saved: format::Bodies) -> Result<()> {
    let format::Bodies { generations: List(generations), meshes, slots: List(slots) } = saved;
    in_range("the number of bodies", slots.len().max(generations.len()), 0..=MAX_BODIES)?;
    let shapes = restore_shapes(meshes, &site.frame)?;
    let restore = |saved: &format::Body| restore_body(saved, &generations, &shapes, &site.frame);
    let bodies = memory::try_collect(slots.iter().map(|saved| saved.as_ref().map(restore).transpose()))?;
    site.bodies = Bodies::restore(bodies, &generations)?;
    require(site.bodies.iter().all(|(slot, body)| site.bodies.slot(body.id) == Ok(slot)), "ids")?;

    for (slot, saved) in (0..).zip(slots) {
        let Some(saved) = saved else {
            site.store.restore_carrier(None, false)?;
            continue;
        };
        site.store.restore_carrier(Some(restore_carrier(site, slot, saved.carrier)?), saved.carries)?;
        saved.forces.map_or(Ok(()), |state| site.forces.insert(slot, forces::restore(state)?))?;
    }
    let mut swept = site.bodies.iter().filter(|(_, body)| body.arrival == Arrival::Sweep);
    require(swept.all(|(slot, body)| site.substeps(slot, body.target) <= MOST_SUBSTEPS.into()), "poses")
}
