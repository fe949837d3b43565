//! Turns soil into triangles to draw. It only reads.
//!
//! A load is worked on in its stamp's axes, with a cell as the unit of all three. [`posts`] stands a post of soil on the
//! body's real triangles in each column, [`rim`] finds where the soil ends beside them, and [`sheet`] stitches a top and an
//! underside over both.

mod ground;
pub mod load;
mod posts;
mod rim;
mod section;
mod sheet;
pub mod terrain;

use glam::DVec3;

use super::base::frame::Frame;

/// In cells: how far a load stays from the body, so that it does not flicker through a wall that has no thickness.
const CLEARANCE: f64 = 0.03;
/// In cells: the most that one sheet of soil rises or falls from a column to the next. No soil rests at over 45°.
const STEEPEST: f64 = 1.0;

/// A point of a [`SurfaceMesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In the world.
    pub position: [f64; 3],
    /// Of unit length, and out of the soil.
    pub normal: [f64; 3],
    /// The material that shows there.
    pub material: u32,
    /// Whether the terrain has been worked there since the start. All of a load has.
    pub disturbed: bool,
}

/// Soil as triangles to draw, in the host's axes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SurfaceMesh {
    /// The points that the triangles share.
    pub vertices: Vec<Vertex>,
    /// Indices into `vertices`. For corners a, b and c, (b − a) × (c − a) points out of the soil.
    pub triangles: Vec<[u32; 3]>,
}

/// The host's form of a triangle. Swapping two axes is a mirror, which would turn it inside out.
fn wound([a, b, c]: [u32; 3], frame: &Frame) -> [u32; 3] {
    if frame.swap(DVec3::Z) == DVec3::Z { [a, b, c] } else { [a, c, b] }
}
