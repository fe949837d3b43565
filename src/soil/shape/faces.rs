//! Pairs a mesh's triangles into flat faces of four corners. The two halves of a face cover mostly the same cells, so it
//! is drawn in about half of their time.

use super::mesh::Mesh;
use crate::{Result, memory};

/// Corners in their order round it. A triangle has its last twice.
pub type Face = [u32; 4];

/// Whether the diagonals `[from, to]` and `[one, other]` cross, to within `gap` metres.
fn is_flat_and_convex(mesh: &Mesh, corners: Face, gap: f64) -> bool {
    let [from, one, to, other] = corners.map(|corner| mesh.vertices[corner as usize]);
    let (normal, apart) = ((to - from).cross(other - one), one - from);
    let is_within =
        |along: glam::DVec3| (1e-6..1.0 - 1e-6).contains(&(apart.cross(along).dot(normal) / normal.length_squared()));
    apart.dot(normal).abs() < gap * normal.length() && is_within(other - one) && is_within(to - from)
}

/// A face's triangles are within `gap` metres of one plane.
pub fn of(mesh: &Mesh, gap: f64) -> Result<Vec<Face>> {
    // A rectangle's diagonal is the longest side of both its halves. Each has that side, its third corner and its index.
    let mut halves = memory::collect((0_u32..).zip(&mesh.triangles).map(|(index, &[a, b, c])| {
        let length =
            |&[from, to, _]: &[u32; 3]| mesh.vertices[from as usize].distance_squared(mesh.vertices[to as usize]);
        let sides = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let [from, to, apex] = sides.max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or([a, b, c]);
        [from.min(to), from.max(to), apex, index]
    }))?;
    halves.sort_unstable();
    let mut faces = memory::collect(mesh.triangles.iter().map(|&[a, b, c]| Some([a, b, c, c])))?;
    for sharing in halves.chunk_by(|a, b| a[..2] == b[..2]) {
        if let &[[from, to, one, first], [_, _, other, second]] = sharing
            && is_flat_and_convex(mesh, [from, one, to, other], gap)
        {
            (faces[first as usize], faces[second as usize]) = (Some([from, one, to, other]), None);
        }
    }
    memory::collect(faces.into_iter().flatten())
}
