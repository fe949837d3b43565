//! What a robot simulator asks each step.

use super::{flag, handle::talus_field, shapes::talus_pose};
use crate::{
    ffi::{guard, pointers, status::talus_status},
    memory,
    soil::Ray,
};

/// A ray in the host's coordinates.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_ray {
    /// Where it starts.
    pub origin: [f64; 3],
    /// Where it points. It need not be of unit length.
    pub direction: [f64; 3],
    /// How far it reaches, in metres. It may be infinite.
    pub reach: f64,
}

/// Where a ray first meets soil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_hit {
    /// In metres from the origin: 0 if the ray starts inside soil, and infinity if it meets none.
    pub distance: f64,
    /// The surface's unit normal there, or zeros.
    pub normal: [f64; 3],
}

/// Gives the terrain over or under `count` points, 3 doubles each, bilinear between samples, or if `with_loads` is 1
/// the highest soil of any kind. `heights` gets one double for each, and `normals`, unless it is null, 3. Both are NaN
/// off the grid and next to no-data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_sample(
    field: *const talus_field,
    points: *const f64,
    count: usize,
    with_loads: u32,
    heights: *mut f64,
    normals: *mut f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (points, heights) =
                (pointers::slice("points", points.cast(), count)?, pointers::slice_out("heights", heights, count)?);
            let mut normals =
                pointers::slice_out("normals", normals.cast(), if normals.is_null() { 0 } else { count })?.iter_mut();
            for (sample, height) in field.sample_many(points, flag("with_loads", with_loads)?)?.zip(heights) {
                height.write(sample.height);
                normals.next().map(|normal| normal.write(sample.normal));
            }
            Ok(())
        })
    }
}

/// Gives the heights on a level grid that is centred on a robot and turns with its heading, above the robot's own.
/// `heights` gets `columns` along the robot's x by `rows` across it, `spacing` metres apart, x fastest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_height_patch(
    field: *const talus_field,
    robot: *const talus_pose,
    columns: u32,
    rows: u32,
    spacing: f64,
    with_loads: u32,
    heights: *mut f64,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let robot = (*pointers::input("robot", robot)?).into();
            let found = field.height_patch(robot, [columns, rows], spacing, flag("with_loads", with_loads)?)?;
            let heights = pointers::slice_out("heights", heights, columns as usize * rows as usize)?;
            found.zip(heights).for_each(|(height, out)| _ = out.write(height));
            Ok(())
        })
    }
}

/// Finds where each of `count` rays first meets the terrain, or if `with_loads` is 1 any soil. Bodies themselves stop no
/// ray, and no-data is a hole. A load is met as the square columns that it is made of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_field_cast_rays(
    field: *const talus_field,
    rays: *const talus_ray,
    count: usize,
    with_loads: u32,
    hits: *mut talus_hit,
) -> talus_status {
    // SAFETY: the ABI's contract.
    unsafe {
        guard::with(field, |field| {
            let (given, hits) = (pointers::slice("rays", rays, count)?, pointers::slice_out("hits", hits, count)?);
            let mut rays = memory::with_capacity(count)?;
            rays.extend(given.iter().map(|&talus_ray { origin, direction, reach }| Ray { origin, direction, reach }));
            for (hit, out) in field.cast_rays(&rays, flag("with_loads", with_loads)?)?.zip(hits) {
                let (distance, normal) = hit.map_or((f64::INFINITY, [0.0; 3]), |hit| (hit.distance, hit.normal));
                out.write(talus_hit { distance, normal });
            }
            Ok(())
        })
    }
}
