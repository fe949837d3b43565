//! Loads and terrain as meshes to draw.

use super::{arrays::talus_rect, bodies::talus_body, handle::talus_field};
use crate::{
    Result,
    ffi::{guard, pointers, status::talus_status},
    soil::{BodyId, Field, MAX_MESH_SAMPLES, SurfaceMesh, Vertex},
};

/// The most samples in one terrain mesh.
pub const TALUS_MAX_MESH_SAMPLES: u32 = 16777216;
const _: () = assert!(TALUS_MAX_MESH_SAMPLES as usize == MAX_MESH_SAMPLES);

/// A point of a mesh of soil.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_vertex {
    /// In the world.
    pub position: [f64; 3],
    /// Of unit length, and out of the soil.
    pub normal: [f64; 3],
    /// The material that shows there.
    pub material: u32,
    /// 1 if the terrain has been worked there since the start, and all over a load. Otherwise 0.
    pub disturbed: u32,
}

/// Where a host wants a list: its array, capacity and count.
type List<T> = (*mut T, usize, *mut usize);

unsafe fn write_mesh(
    field: *const talus_field,
    (vertices, vertex_capacity, vertex_count): List<talus_vertex>,
    (triangles, triangle_capacity, triangle_count): List<[u32; 3]>,
    make: impl FnOnce(&Field) -> Result<SurfaceMesh>,
) -> talus_status {
    let describe = |Vertex { position, normal, material, disturbed }| talus_vertex {
        position,
        normal,
        material,
        disturbed: disturbed.into(),
    };
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            // Both lists are checked first, so that a refused call writes neither.
            pointers::slice_out("vertices", vertices, vertex_capacity)?;
            pointers::output("vertex_count", vertex_count)?;
            pointers::slice_out("triangles", triangles, triangle_capacity)?;
            pointers::output("triangle_count", triangle_count)?;
            let mesh = make(field)?;
            let described = mesh.vertices.into_iter().map(describe);
            pointers::write_list("vertices", described, vertices, vertex_capacity, vertex_count)?;
            pointers::write_list("triangles", mesh.triangles, triangles, triangle_capacity, triangle_count)
        })
    }
}

/// Gives the soil on a body as a closed, smooth mesh of about its volume, which lies against the body's triangles. With
/// no load it is empty. A triangle is 3 indices into `vertices`, and for its corners a, b and c the cross product of
/// b - a and c - a points out of the soil. Each count gets the full number, and each array as many vertices or triangles
/// as its capacity allows. Every call makes the mesh afresh, so keep the arrays, and ask again only if they were too short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_load_mesh(
    field: *const talus_field,
    body: talus_body,
    vertices: *mut talus_vertex,
    vertex_capacity: usize,
    vertex_count: *mut usize,
    triangles: *mut u32,
    triangle_capacity: usize,
    triangle_count: *mut usize,
) -> talus_status {
    let triangles = (triangles.cast(), triangle_capacity, triangle_count);
    // SAFETY: the ABI's contract.
    unsafe { write_mesh(field, (vertices, vertex_capacity, vertex_count), triangles, |it| it.load_mesh(BodyId(body))) }
}

/// Gives the terrain in `rect`, or all of it if that is null, in the form of `talus_field_get_load_mesh`. Each sample
/// has a vertex, x fastest, and each square between them two triangles. No triangle uses a sample with no data, whose
/// vertex is level with the lowest of the others. A vertex is disturbed if its height, or in bank ground the top of its
/// bank, is not what `talus_field_reset` would return it to, or if it lies between two such.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_terrain_mesh(
    field: *const talus_field,
    rect: *const talus_rect,
    vertices: *mut talus_vertex,
    vertex_capacity: usize,
    vertex_count: *mut usize,
    triangles: *mut u32,
    triangle_capacity: usize,
    triangle_count: *mut usize,
) -> talus_status {
    let triangles = (triangles.cast(), triangle_capacity, triangle_count);
    // SAFETY: the ABI's contract.
    unsafe {
        write_mesh(field, (vertices, vertex_capacity, vertex_count), triangles, |field| {
            field.terrain_mesh(if rect.is_null() { field.grid() } else { (*pointers::input("rect", rect)?).into() })
        })
    }
}

/// Gives a number that changes when the mesh of the terrain in `rect` does, and costs far less. It may also change with
/// the ground near that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_get_terrain_checksum(
    field: *const talus_field,
    rect: *const talus_rect,
    checksum: *mut u64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let found = field.terrain_checksum((*pointers::input("rect", rect)?).into())?;
            pointers::output("checksum", checksum)?.write(found);
            Ok(())
        })
    }
}
