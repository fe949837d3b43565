//! What a body is made of, and its triangles.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use glam::DVec3;

use super::{capsule::Capsule, mesh::Mesh};
use crate::{
    Result,
    error::{in_range, invalid},
    soil::base::frame::{Frame, Pose},
};

/// The most triangles in one mesh, and three times as many vertices.
pub const MAX_TRIANGLES: usize = 1 << 24;
/// The most shapes in one body.
pub const MAX_SHAPES: usize = 4096;

/// A form, in metres and in the host's axes. Solids are centred on their origin. "Across" is the horizontal axis that
/// is not x: y if z is up, and z if y is up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// The plates from `joint` to `base` and from `base` to `teeth`, with two triangular sides.
    #[allow(missing_docs)]
    Bucket { joint: [f64; 3], base: [f64; 3], teeth: [f64; 3], width: f64 },
    /// The plates from `base` to `joint` and from `joint` to `teeth`. Like a bucket's, its width is centred, across.
    #[allow(missing_docs)]
    Blade { joint: [f64; 3], base: [f64; 3], teeth: [f64; 3], width: f64 },
    /// A solid box.
    #[allow(missing_docs)]
    Box { half_extents: [f64; 3] },
    /// A solid sphere.
    #[allow(missing_docs)]
    Sphere { radius: f64 },
    /// A solid cylinder along the up axis.
    #[allow(missing_docs)]
    Cylinder { radius: f64, half_length: f64 },
    /// A cylinder along the up axis with a half sphere on each end. `half_length` leaves those out.
    #[allow(missing_docs)]
    Capsule { radius: f64, half_length: f64 },
    /// Any triangles, in any winding. They need not be closed.
    Mesh {
        /// The corners.
        vertices: &'a [[f64; 3]],
        /// Three indices into `vertices` for each triangle.
        triangles: &'a [[u32; 3]],
        /// The metres in one unit of `vertices`, along each axis.
        scale: [f64; 3],
    },
}

/// A part of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape<'a> {
    /// Its form.
    pub geometry: Geometry<'a>,
    /// Where it is in the body.
    pub offset: Pose,
}

impl<'a> From<Geometry<'a>> for Shape<'a> {
    fn from(geometry: Geometry<'a>) -> Self {
        Self { geometry, offset: Pose::at([0.0; 3]) }
    }
}

fn length(name: &str, field: &str, value: f64) -> Result<f64> {
    in_range(format_args!("{name}.{field}"), value, 1e-9..=1e9)
}

impl Geometry<'_> {
    /// With z up, if it is one or a sphere.
    pub(super) fn capsule(&self) -> Option<Capsule> {
        match *self {
            Self::Sphere { radius } => Some(Capsule { ends: [DVec3::ZERO; 2], radius }),
            Self::Capsule { radius, half_length } => {
                Some(Capsule { ends: [DVec3::Z * -half_length, DVec3::Z * half_length], radius })
            }
            _ => None,
        }
    }

    /// Its triangles, with z up. `name` names it in messages.
    pub(super) fn triangulate(&self, name: &str, frame: &Frame) -> Result<Mesh> {
        let point = |field: &str, point| frame.vector(format_args!("{name}.{field}"), point);
        match *self {
            Self::Bucket { joint, base, teeth, width } | Self::Blade { joint, base, teeth, width } => {
                let [joint, base, teeth] = [point("joint", joint)?, point("base", base)?, point("teeth", teeth)?];
                let width = length(name, "width", width)?;
                if joint == base || joint == teeth || base == teeth {
                    return Err(invalid(name, "a tool with two equal points", "have three different ones"));
                }
                let is_bucket = matches!(self, Self::Bucket { .. });
                Ok(plates(if is_bucket { [joint, base, teeth] } else { [base, joint, teeth] }, width, is_bucket))
            }
            Self::Box { half_extents } => {
                half_extents.iter().try_for_each(|&half| length(name, "half_extents", half).map(drop))?;
                Ok(cuboid(frame.swap(half_extents)))
            }
            Self::Sphere { radius } => capsule(length(name, "radius", radius)?, 0.0, frame),
            Self::Capsule { radius, half_length } => {
                let half_length = in_range(format_args!("{name}.half_length"), half_length, 0.0..=1e9)?;
                capsule(length(name, "radius", radius)?, half_length, frame)
            }
            Self::Cylinder { radius, half_length } => {
                let (radius, half) = (length(name, "radius", radius)?, length(name, "half_length", half_length)?);
                revolve(&[(0.0, -half), (radius, -half), (radius, half), (0.0, half)], sides(radius, frame))
            }
            Self::Mesh { vertices, triangles, scale } => {
                in_range(format_args!("the number of {name}.triangles"), triangles.len(), 1..=MAX_TRIANGLES)?;
                in_range(format_args!("the number of {name}.vertices"), vertices.len(), 1..=3 * MAX_TRIANGLES)?;
                scale.iter().try_for_each(|&factor| length(name, "scale's size", factor.abs()).map(drop))?;
                let mut mesh = Mesh::with_capacity(vertices.len(), triangles.len())?;
                for (index, &vertex) in vertices.iter().enumerate() {
                    mesh.vertices
                        .push(frame.vector(format_args!("{name}.vertices[{index}]"), vertex)? * frame.swap(scale));
                }
                for (index, &triangle) in triangles.iter().enumerate() {
                    let highest = triangle.into_iter().fold(0, u32::max) as usize;
                    in_range(format_args!("an index of {name}.triangles[{index}]"), highest, 0..=vertices.len() - 1)?;
                    mesh.triangles.push(triangle);
                }
                Ok(mesh)
            }
        }
    }
}

fn quad([a, b, c, d]: [u32; 4]) -> [[u32; 3]; 2] {
    [[a, b, c], [a, c, d]]
}

/// Two plates through three points, with or without their triangular sides.
fn plates(profile: [DVec3; 3], width: f64, has_sides: bool) -> Mesh {
    let vertices = [-0.5, 0.5].into_iter().flat_map(|side| profile.map(|point| point + DVec3::Y * (side * width)));
    let sides = has_sides.then_some([[0, 1, 2], [5, 4, 3]]);
    let triangles = [quad([0, 3, 4, 1]), quad([1, 4, 5, 2])].into_iter().chain(sides).flatten();
    Mesh { vertices: vertices.collect(), triangles: triangles.collect(), ..Mesh::default() }
}

fn cuboid(half: DVec3) -> Mesh {
    let sign = |corner: u32, axis: u32| f64::from(corner >> axis & 1) * 2.0 - 1.0;
    let vertices = (0..8).map(|corner| half * DVec3::new(sign(corner, 0), sign(corner, 1), sign(corner, 2)));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    Mesh { vertices: vertices.collect(), triangles: faces.into_iter().flat_map(quad).collect(), ..Mesh::default() }
}

/// A polygon may always miss its circle by a cell divided by this, which the grid cannot show.
const ROUNDNESS: f64 = 50.0;
/// The fewest and the most sides in a quarter of a circle: enough to roll, and few enough to draw quickly.
const QUARTER_SIDES: (u32, u32) = (3, 128);

/// The metres by which a polygon may miss its circle: half a height step, or as much as [`ROUNDNESS`] allows.
pub fn facet_gap(frame: &Frame) -> f64 {
    (frame.unit.z / 2.0).max(frame.unit.x / ROUNDNESS)
}

/// Enough sides for that, in fours.
fn sides(radius: f64, frame: &Frame) -> u32 {
    let gap = facet_gap(frame);
    4 * ((PI * (radius / (2.0 * gap)).sqrt() / 4.0) as u32 + 1).clamp(QUARTER_SIDES.0, QUARTER_SIDES.1)
}

fn capsule(radius: f64, half_length: f64, frame: &Frame) -> Result<Mesh> {
    let sides = sides(radius, frame);
    let rings = sides / 4;
    let ring = |index: u32, sign: f64| {
        let (sin, cos) = libm::sincos(FRAC_PI_2 * f64::from(index) / f64::from(rings));
        (radius * sin, sign * (half_length + radius * cos))
    };
    let upper = (0..=rings).rev().skip(usize::from(half_length == 0.0)).map(|index| ring(index, 1.0));
    revolve(&(0..=rings).map(|index| ring(index, -1.0)).chain(upper).collect::<Vec<_>>(), sides)
}

/// The surface that a profile of radii and heights sweeps round the z axis. The profile starts and ends on the axis.
fn revolve(profile: &[(f64, f64)], sides: u32) -> Result<Mesh> {
    let count = profile.len() * sides as usize;
    let mut mesh = Mesh::with_capacity(count, 2 * count)?;
    for (ring, &(radius, z)) in (0..).zip(profile) {
        for side in 0..sides {
            let (sin, cos) = libm::sincos(TAU * f64::from(side) / f64::from(sides));
            mesh.vertices.push(DVec3::new(radius * cos, radius * sin, z));
            if ring > 0 {
                let (below, here, next) = ((ring - 1) * sides, ring * sides, (side + 1) % sides);
                // The triangles at a pole share one vertex, or their edges would count as free.
                let at = |start: u32, side: u32| start + if mesh.vertices[start as usize].x == 0.0 { 0 } else { side };
                let [lower, upper] = quad([at(below, side), at(below, next), at(here, next), at(here, side)]);
                mesh.triangles.extend((ring > 1).then_some(lower));
                mesh.triangles.extend((ring as usize + 1 < profile.len()).then_some(upper));
            }
        }
    }
    Ok(mesh)
}
