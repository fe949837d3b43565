//! The edges of a mesh at which a section through it has a corner. A tool's tip always lies on one.

use super::mesh::Mesh;
use crate::{Result, memory};

/// Two triangles are one face if the cosine of the fold between them is above this: 11°.
const FLAT: f64 = 0.98;

/// Every edge of every triangle, as its two ends and the third corner, with those that are the same edge together.
pub fn sides(mesh: &Mesh) -> Result<Vec<[u32; 3]>> {
    let mut sides = memory::with_capacity(3 * mesh.triangles.len())?;
    for &[a, b, c] in &mesh.triangles {
        sides.extend([[a, b, c], [b, c, a], [c, a, b]].map(|[from, to, apex]| [from.min(to), from.max(to), apex]));
    }
    sides.sort_unstable();
    Ok(sides)
}

/// All edges but the diagonals of flat faces.
pub fn ridges(mesh: &Mesh) -> Result<Vec<[u32; 2]>> {
    let is_diagonal = |sharing: &[[u32; 3]]| {
        let &[[from, to, one], [_, _, other]] = sharing else { return false };
        let [from, to, one, other] = [from, to, one, other].map(|corner| mesh.vertices[corner as usize]);
        let [left, right] = [one, other].map(|apex| (to - from).cross(apex - from).normalize_or_zero());
        let is_longest = |apex| from.distance(apex).max(to.distance(apex)) < from.distance(to);
        left.dot(right) < -FLAT && is_longest(one) && is_longest(other)
    };
    let sides = sides(mesh)?;
    let edges = sides.chunk_by(|a, b| a[..2] == b[..2]).filter(|sharing| !is_diagonal(sharing));
    let mut ridges = memory::collect(edges.map(|sharing| [sharing[0][0], sharing[0][1]]))?;
    // Short ones seldom cross a section, and the processor foresees that if they come together.
    let length = |&[from, to]: &[u32; 2]| mesh.vertices[from as usize].distance_squared(mesh.vertices[to as usize]);
    ridges.sort_unstable_by_key(|ends| (length(ends).to_bits(), *ends));
    Ok(ridges)
}
