//! Reads meshes, and checks what is promised of every one.

use std::{collections::HashSet, ptr::null_mut};

use talus::ffi::{
    field::{arrays::talus_rect, handle::talus_field, meshes::*},
    status::*,
};

use crate::succeeds;

/// A call's vertices and triangles: each an array, a capacity and a count.
type Lists = (*mut talus_vertex, usize, *mut usize, *mut u32, usize, *mut usize);

fn read(call: impl Fn(Lists) -> talus_status, is_closed: bool) -> talus_status {
    let (mut vertex_count, mut triangle_count) = (0, 0);
    let status = call((null_mut(), 0, &mut vertex_count, null_mut(), 0, &mut triangle_count));
    if status != TALUS_OK {
        return status;
    }
    let (mut vertices, mut triangles) = (vec![talus_vertex::default(); vertex_count], vec![[0; 3]; triangle_count]);
    let indices = triangles.as_mut_ptr().cast();
    succeeds(call((
        vertices.as_mut_ptr(),
        vertex_count,
        &mut vertex_count,
        indices,
        triangle_count,
        &mut triangle_count,
    )));
    assert!(vertices.iter().flat_map(|it| it.position.into_iter().chain(it.normal)).all(f64::is_finite));
    assert!(triangles.as_flattened().iter().all(|&index: &u32| (index as usize) < vertices.len()));
    let edges: HashSet<_> = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert_eq!(edges.len(), 3 * triangles.len(), "an edge is used twice in one direction");
    assert!(!is_closed || edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "a load's mesh is open");
    status
}

pub unsafe fn read_load(field: *const talus_field, body: u64) -> talus_status {
    // SAFETY: the caller's field is live, and `read` gives arrays as long as it says.
    read(|it| unsafe { talus_field_get_load_mesh(field, body, it.0, it.1, it.2, it.3, it.4, it.5) }, true)
}

pub unsafe fn read_terrain(field: *const talus_field, rect: *const talus_rect) -> talus_status {
    // SAFETY: as in `read_load`, and the caller's rectangle is live or null.
    read(|it| unsafe { talus_field_get_terrain_mesh(field, rect, it.0, it.1, it.2, it.3, it.4, it.5) }, false)
}
