//! A body's load as a closed mesh.

use glam::{DAffine3, DVec3};

use super::{SurfaceMesh, Vertex, ground::Ground, posts, section::Solid, sheet::Sheet, wound};
use crate::{Result, memory, soil::solve::Site};

/// In cells: posts stand one cell past the soil, and sections reach two more.
const BORDER: i32 = 3;

pub fn mesh(site: &Site, slot: u32) -> Result<SurfaceMesh> {
    let (leader, frame) = (site.bodies().leader(slot), site.frame());
    let carrier = site.store().carrier(leader);
    let Some(bounds) = carrier.summary().bounds.filter(|_| site.load(slot).steps > 0) else {
        return Ok(SurfaceMesh::default());
    };
    // A docked stamp is up to half a cell from its body. The load is shown on the body, as the host draws that.
    let step = frame.unit.z / frame.unit.x;
    let to_field = carrier.stamp().stamp_to_field(site.bodies()[leader].pose, frame)
        * DAffine3::from_scale(DVec3::new(1.0, 1.0, step.recip()));
    let to_metres = DAffine3::from_scale(frame.unit) * to_field;
    let followers = site.bodies()[leader].followers().iter().map(|&(member, _)| member);
    let triangles = followers.chain([leader]).map(|member| &site.bodies()[member]).flat_map(|body| {
        let to_stamp = to_metres.inverse() * body.pose.affine();
        body.shape.mesh().corners().map(move |corners| corners.map(|corner| to_stamp.transform_point3(corner)))
    });
    let mut solid = Solid::new(triangles, bounds.area(BORDER))?;
    let anchor = carrier.anchor().map(|anchor| anchor.truncate());
    let ground = Ground { terrain: site.store(), anchor, to_stamp: to_field.inverse() };
    let posts = posts::stand(carrier, &mut solid, ground, step)?;

    // An assembly's load is fitted as a whole, so that its members' meshes meet.
    let mut sheet = Sheet::new(&posts, solid, ground, step)?;
    sheet.fit(carrier.summary().steps as f64 * step)?;
    if posts.iter().any(|post| u32::from(post.body) != slot) {
        sheet.stitch(|post| u32::from(post.body) == slot)?;
    }
    let (triangles, normals) = sheet.close()?;
    let ends = sheet.stakes.iter().flat_map(|&(stake, material)| stake.ends().map(|end| (end, material)));
    let mut vertices = memory::with_capacity(normals.len())?;
    vertices.extend(ends.zip(normals).map(|((end, material), normal)| Vertex {
        position: frame.host(to_field.transform_point3(end)),
        normal: frame.swap(to_metres.transform_vector3(normal).normalize_or(DVec3::Z)).into(),
        material: material.into(),
        disturbed: true,
    }));
    Ok(SurfaceMesh { vertices, triangles: memory::collect(triangles.into_iter().map(|it| wound(it, frame)))? })
}
