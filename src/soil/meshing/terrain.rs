//! A rectangle of terrain as a mesh, with a vertex on each sample.

use std::hash::{Hash, Hasher};

use glam::DVec3;
use rustc_hash::FxHasher;

use super::{SurfaceMesh, Vertex, wound};
use crate::{
    Result, memory,
    soil::{
        base::{NONE, area::Area, frame::Frame},
        store::Store,
        terrain::{
            planes::{Planes, Profile},
            tile::NO_DATA,
        },
    },
};

pub fn mesh(terrain: &Store, area: Area, frame: &Frame) -> Result<SurfaceMesh> {
    let mut mesh = SurfaceMesh::default();
    if area.is_empty() {
        return Ok(mesh);
    }
    // Normals and marks look one sample past the edge, so that rectangles that share an edge agree on it.
    let window = area.grown(1);
    let (mut heights, mut changed) = (memory::filled(NO_DATA, window.count())?, memory::filled(false, window.count())?);
    terrain.ground_rows(window, NONE, |start, run| heights[window.index(start)..][..run.len()].copy_from_slice(run));
    for cell in window.clip(terrain.grid()).cells() {
        changed[window.index(cell)] = terrain.differs_from_start(cell, heights[window.index(cell)]);
    }
    // A NaN would spoil the bounding box that an engine works out from all vertices.
    let lowest = area.cells().map(|cell| heights[window.index(cell)]).filter(|&it| it != NO_DATA).min().unwrap_or(0);

    mesh.vertices = memory::with_capacity(area.count())?;
    let strides = [1, window.size().x as usize];
    for cell in area.cells() {
        let at = window.index(cell);
        let [across, along] = strides.map(|stride| slope([at - stride, at, at + stride].map(|at| heights[at])));
        let normal = DVec3::new(-across * frame.unit.z, -along * frame.unit.z, frame.unit.x).normalize();
        // Where a cut meets its spoil, a line of samples is at its old height by chance.
        let is_between = strides.iter().any(|stride| changed[at - stride] && changed[at + stride]);
        mesh.vertices.push(Vertex {
            position: frame.host(cell.extend(if heights[at] == NO_DATA { lowest } else { heights[at] }).as_dvec3()),
            normal: frame.swap(normal).into(),
            material: terrain.surface_material(cell).into(),
            disturbed: heights[at] != NO_DATA && (changed[at] || is_between),
        });
    }

    let squares = Area { max: area.max - 1, ..area };
    mesh.triangles = memory::with_capacity(2 * squares.count())?;
    for cell in squares.cells() {
        let (at, first, row) = (window.index(cell), area.index(cell) as u32, area.size().x as u32);
        let [own, right, far, up] = [at, at + 1, at + strides[1] + 1, at + strides[1]].map(|at| heights[at] != NO_DATA);
        if own && far && right {
            mesh.triangles.push(wound([first, first + 1, first + row + 1], frame));
        }
        if own && far && up {
            mesh.triangles.push(wound([first, first + row + 1, first + row], frame));
        }
    }
    Ok(mesh)
}

/// Of all that the mesh of `area` is made from, a tile at a time.
pub fn checksum(terrain: &Store, area: Area) -> u64 {
    let (mut hasher, window) = (FxHasher::default(), area.grown(1).clip(terrain.grid()));
    let Profile { height, floor, material, .. } = *terrain.background();
    (height, floor, material).hash(&mut hasher);
    for piece in terrain.pieces(window) {
        let Some(tile) = terrain.spot(piece.min).map(|spot| terrain.tile(spot)) else { continue };
        if terrain.is_edited(piece.min) {
            let Planes { heights, floor, labels, .. } = &tile.planes;
            (
                tile.corner,
                tile.is_open(),
                &heights[..],
                floor.as_ref().map(|it| &it[..]),
                labels.as_ref().map(|it| &it[..]),
            )
                .hash(&mut hasher);
        }
        if tile.canopy.is_some() && terrain.has_cover() {
            terrain.ground_rows(piece, NONE, |_, run| run.hash(&mut hasher));
        }
    }
    hasher.finish()
}

/// The steps a cell by which three samples in a line rise at the middle one, from those that have data.
fn slope(heights: [i32; 3]) -> f64 {
    match heights.map(|height| (height != NO_DATA).then_some(f64::from(height))) {
        [Some(before), Some(_), Some(after)] => (after - before) / 2.0,
        [Some(low), Some(high), None] | [None, Some(low), Some(high)] => high - low,
        _ => 0.0,
    }
}
