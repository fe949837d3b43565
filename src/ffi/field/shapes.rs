//! Poses, and the shapes that bodies are made of.

use std::ptr;

use super::choice;
use crate::{
    Result,
    error::{in_range, invalid},
    ffi::{
        guard::guard,
        pointers::{self, Growable},
        status::talus_status,
    },
    memory,
    soil::{Geometry, MAX_SHAPES, MAX_TRIANGLES, Pose, Quaternion, Shape},
};

/// The plates from `joint` to `base` and from `base` to `teeth`, with two triangular sides, `width` apart.
pub const TALUS_SHAPE_BUCKET: u32 = 0;
/// The plates from `base` to `joint` and from `joint` to `teeth`, `width` wide.
pub const TALUS_SHAPE_BLADE: u32 = 1;
/// A solid box of `half_extents`.
pub const TALUS_SHAPE_BOX: u32 = 2;
/// A solid sphere of `radius`.
pub const TALUS_SHAPE_SPHERE: u32 = 3;
/// A solid cylinder of `radius` and `half_length`, along the up axis.
pub const TALUS_SHAPE_CYLINDER: u32 = 4;
/// Such a cylinder with a half sphere on each end.
pub const TALUS_SHAPE_CAPSULE: u32 = 5;
/// Any triangles, in any winding, closed or not: `vertices`, `indices` and `scale`.
pub const TALUS_SHAPE_MESH: u32 = 6;

/// A rotation. It need not be exactly of unit length.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct talus_quaternion {
    pub w: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// Where a body is, in the host's axes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_pose {
    /// The place of the body's origin.
    pub position: [f64; 3],
    /// From the body into the world.
    pub rotation: talus_quaternion,
}

impl From<talus_pose> for Pose {
    fn from(talus_pose { position, rotation: talus_quaternion { w, x, y, z } }: talus_pose) -> Self {
        Self { position, rotation: Quaternion { w, x, y, z } }
    }
}

impl From<Pose> for talus_pose {
    fn from(Pose { position, rotation: Quaternion { w, x, y, z } }: Pose) -> Self {
        Self { position, rotation: talus_quaternion { w, x, y, z } }
    }
}

/// A part of a body, in metres. Fill it with `talus_shape_init`, and set only what its kind names. Solids are centred
/// on their origin. A tool's width is centred too, along y if z is up and along z if y is up.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct talus_shape {
    /// `sizeof` this struct.
    pub struct_size: u32,
    /// A `TALUS_SHAPE_`.
    pub kind: u32,
    /// Where it is in the body.
    pub offset: talus_pose,
    /// A tool's joint.
    pub joint: [f64; 3],
    /// A tool's base.
    pub base: [f64; 3],
    /// A tool's cutting edge.
    pub teeth: [f64; 3],
    /// A tool's width.
    pub width: f64,
    /// Half of a box's sides.
    pub half_extents: [f64; 3],
    /// A round solid's radius.
    pub radius: f64,
    /// Half of a cylinder's length. A capsule's leaves its ends out.
    pub half_length: f64,
    /// The metres in one unit of `vertices`, along each axis. The default is 1.
    pub scale: [f64; 3],
    /// x, y and z for each vertex. They are copied.
    pub vertices: *const libc::c_void,
    /// The number of vertices.
    pub vertex_count: usize,
    /// Three vertex indices for each triangle. They are copied.
    pub indices: *const u32,
    /// The number of triangles, at most 2^24.
    pub triangle_count: usize,
    /// What `vertices` holds: `TALUS_F64`, the default, or `TALUS_F32`.
    pub vertex_scalar: u32,
    /// 0.
    pub reserved: u32,
}

// SAFETY: it is `repr(C)`, starts with its size, and is numbers and pointers with no gaps.
unsafe impl Growable for talus_shape {
    const FIRST_SIZE: usize = 216 + 4 * size_of::<usize>();
}

impl Default for talus_shape {
    fn default() -> Self {
        Self {
            struct_size: 0,
            kind: TALUS_SHAPE_BUCKET,
            offset: talus_pose { position: [0.0; 3], rotation: talus_quaternion { w: 1.0, x: 0.0, y: 0.0, z: 0.0 } },
            joint: [0.0; 3],
            base: [0.0; 3],
            teeth: [0.0; 3],
            width: 0.0,
            half_extents: [0.0; 3],
            radius: 0.0,
            half_length: 0.0,
            scale: [1.0; 3],
            vertices: ptr::null(),
            vertex_count: 0,
            indices: ptr::null(),
            triangle_count: 0,
            vertex_scalar: 0,
            reserved: 0,
        }
    }
}

impl talus_shape {
    /// Refuses a member that is set and that its kind has no use for, such as the scale of a box.
    fn refuse_unused(&self, index: usize) -> Result<()> {
        let tools: &[u32] = &[TALUS_SHAPE_BUCKET, TALUS_SHAPE_BLADE];
        let members = [
            ("joint", self.joint != [0.0; 3], tools),
            ("base", self.base != [0.0; 3], tools),
            ("teeth", self.teeth != [0.0; 3], tools),
            ("width", self.width != 0.0, tools),
            ("half_extents", self.half_extents != [0.0; 3], &[TALUS_SHAPE_BOX]),
            ("radius", self.radius != 0.0, &[TALUS_SHAPE_SPHERE, TALUS_SHAPE_CYLINDER, TALUS_SHAPE_CAPSULE]),
            ("half_length", self.half_length != 0.0, &[TALUS_SHAPE_CYLINDER, TALUS_SHAPE_CAPSULE]),
            ("scale", self.scale != [1.0; 3] && self.scale != [0.0; 3], &[TALUS_SHAPE_MESH]),
            ("vertex_count", self.vertex_count != 0, &[TALUS_SHAPE_MESH]),
            ("triangle_count", self.triangle_count != 0, &[TALUS_SHAPE_MESH]),
        ];
        let unused = members.iter().find(|(_, is_set, kinds)| *is_set && !kinds.contains(&self.kind));
        unused.map_or(Ok(()), |(name, ..)| {
            let must = format_args!("keep its default, since a shape of kind {} does not use it", self.kind);
            Err(invalid(format_args!("shapes[{index}].{name}"), "set", must))
        })
    }

    /// `widened` keeps the vertices if they have to be made doubles.
    unsafe fn read<'a>(&self, index: usize, widened: &'a mut Vec<[f64; 3]>) -> Result<Shape<'a>> {
        let Self { joint, base, teeth, width, half_extents, radius, half_length, scale, .. } = *self;
        super::reserved(format_args!("shapes[{index}]"), self.reserved)?;
        let solids = [
            Some(Geometry::Bucket { joint, base, teeth, width }),
            Some(Geometry::Blade { joint, base, teeth, width }),
            Some(Geometry::Box { half_extents }),
            Some(Geometry::Sphere { radius }),
            Some(Geometry::Cylinder { radius, half_length }),
            Some(Geometry::Capsule { radius, half_length }),
            None,
        ];
        let offset = self.offset.into();
        let solid = choice(format_args!("shapes[{index}].kind"), self.kind, &solids, "TALUS_SHAPE_")?;
        self.refuse_unused(index)?;
        if let Some(geometry) = solid {
            return Ok(Shape { geometry, offset });
        }
        let count = in_range(format_args!("shapes[{index}].vertex_count"), self.vertex_count, 1..=3 * MAX_TRIANGLES)?;
        let faces = in_range(format_args!("shapes[{index}].triangle_count"), self.triangle_count, 1..=MAX_TRIANGLES)?;
        let is_f32 = choice(
            format_args!("shapes[{index}].vertex_scalar"),
            self.vertex_scalar,
            &[false, true],
            "TALUS_F64 and TALUS_F32",
        )?;
        // SAFETY: the caller passes on the ABI's contract.
        unsafe {
            let vertices = if is_f32 {
                *widened = memory::with_capacity(count)?;
                widened.extend(
                    pointers::slice::<[f32; 3]>("vertices", self.vertices.cast(), count)?
                        .iter()
                        .map(|it| it.map(f64::from)),
                );
                widened
            } else {
                pointers::slice("vertices", self.vertices.cast(), count)?
            };
            let triangles = pointers::slice("indices", self.indices.cast(), faces)?;
            Ok(Shape { geometry: Geometry::Mesh { vertices, triangles, scale }, offset })
        }
    }
}

/// Runs `call` on a host's array of shapes.
pub(in crate::ffi) unsafe fn with_shapes<R>(
    shapes: *const talus_shape,
    count: usize,
    call: impl FnOnce(&[Shape]) -> Result<R>,
) -> Result<R> {
    // SAFETY: the caller passes on the ABI's contract.
    unsafe {
        let given = pointers::read_structs("shapes", shapes, count, MAX_SHAPES)?;
        let mut widened = vec![Vec::new(); given.len()];
        let shapes =
            given.iter().zip(&mut widened).enumerate().map(|(index, (shape, widened))| shape.read(index, widened));
        call(&shapes.collect::<Result<Vec<_>>>()?)
    }
}

/// Fills the `size` bytes of `shape`, which is its `sizeof`, with no offset and a scale of 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_shape_init(shape: *mut talus_shape, size: usize) -> talus_status {
    // SAFETY: the ABI's contract.
    guard(|| unsafe { pointers::init_struct("shape", shape, size) })
}
