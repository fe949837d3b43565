//! Loads and terrain as meshes to draw.

mod loads;
mod terrain;

use anyhow::{Result, ensure};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use talus::soil::SurfaceMesh;

fn corners(mesh: &SurfaceMesh) -> impl Iterator<Item = [DVec3; 3]> {
    mesh.triangles.iter().map(|triangle| triangle.map(|index| mesh.vertices[index as usize].position.into()))
}

/// The volume in a mesh. Fails unless each edge is used once in each direction, also if a tool welds equal points.
pub fn closed_volume(mesh: &SurfaceMesh) -> Result<f64> {
    let mut edges = FxHashSet::default();
    for &[a, b, c] in &mesh.triangles {
        for edge in [(a, b), (b, c), (c, a)] {
            ensure!(edge.0 != edge.1 && edges.insert(edge), "the edge {edge:?} is used twice in one direction");
        }
    }
    ensure!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "an edge has only one triangle");
    let used: FxHashSet<_> = edges.iter().map(|&(from, _)| from).collect();
    ensure!(used.len() == mesh.vertices.len(), "a vertex is in no triangle");
    let mut points = FxHashMap::default();
    for (index, vertex) in mesh.vertices.iter().enumerate() {
        ensure!(DVec3::from(vertex.position).is_finite() && DVec3::from(vertex.normal).is_normalized(), "{vertex:?}");
        let twin = points.insert(vertex.position.map(f64::to_bits), index);
        ensure!(twin.is_none(), "vertex {index} is at the same point as {twin:?}");
    }
    let origin = mesh.vertices.first().map_or(DVec3::ZERO, |vertex| vertex.position.into());
    let volume: f64 = corners(mesh).map(|[a, b, c]| (a - origin).dot((b - a).cross(c - a)) / 6.0).sum();
    ensure!(volume > 0.0 || mesh.vertices.is_empty(), "it is inside out, with a volume of {volume}");
    Ok(volume)
}
