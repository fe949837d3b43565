//! A body's triangles, thinned once to what the grid can show.

use glam::DVec3;

use super::{
    capsule::{Capsule, MOST_CAPSULES},
    geometry::{Geometry, MAX_SHAPES, Shape},
};
use crate::{
    Error, Result,
    error::{in_range, invalid},
    memory,
    soil::base::frame::{Bounds, Frame},
};

/// The longest side of a body, and its farthest point from its origin, in metres.
const LONGEST: f64 = 100.0;
/// The longest diagonal of a body, in cells.
const WIDEST: f64 = 4096.0;
/// The most cells that a body's triangles may cross, all told, which bounds the time to draw it.
const MOST_CROSSINGS: f64 = 1e8;
/// Vertices within this many cells of each other are welded, since the grid shows no finer detail.
const GRAIN: f64 = 0.5;

/// Triangles in the body's frame, with z up.
#[derive(Default, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    /// What the triangles stand for, if that is a few spheres and capsules and nothing else.
    pub capsules: Vec<Capsule>,
}

impl Mesh {
    pub fn with_capacity(vertices: usize, triangles: usize) -> Result<Self> {
        Ok(Self {
            vertices: memory::with_capacity(vertices)?,
            triangles: memory::with_capacity(triangles)?,
            capsules: Vec::new(),
        })
    }

    /// All the shapes of one body.
    pub fn of(shapes: &[Shape], frame: &Frame) -> Result<Self> {
        in_range("the number of shapes", shapes.len(), 1..=MAX_SHAPES)?;
        let mut body = Self::default();
        for (index, shape) in shapes.iter().enumerate() {
            let name = format!("shapes[{index}]");
            let offset = frame.relative(&format!("{name}.offset"), shape.offset)?.affine();
            let mut part = shape.geometry.triangulate(&name, frame)?;
            let bounds = Bounds::round(part.corners().flatten());
            Self::check_size(bounds, frame)?;
            if matches!(shape.geometry, Geometry::Mesh { .. }) {
                part = part.thinned(bounds, frame.unit.x * GRAIN)?;
            }
            let first = body.vertices.len() as u32;
            body.vertices.try_reserve(part.vertices.len())?;
            body.triangles.try_reserve(part.triangles.len())?;
            body.vertices.extend(part.vertices.iter().map(|&vertex| offset.transform_point3(vertex)));
            body.triangles.extend(part.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
            in_range("a body's vertices", body.vertices.len(), 0..=1 << 26)?;
            if let Some(capsule) = shape.geometry.capsule() {
                memory::push(&mut body.capsules, capsule.mapped(|end| offset.transform_point3(end)))?;
            }
        }
        if body.capsules.len() < shapes.len() || shapes.len() > MOST_CAPSULES {
            body.capsules = Vec::new();
        }
        body.validate(frame)?;
        Ok(body)
    }

    /// The corners of each triangle.
    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|corner| self.vertices[corner as usize]))
    }

    /// Passes a box that is no larger than a body may be.
    pub fn check_size(Bounds { min, max }: Bounds, frame: &Frame) -> Result<()> {
        let (side, diagonal) = ((max - min).max_element(), (max - min).length());
        if side <= LONGEST && diagonal <= WIDEST * frame.unit.x && diagonal <= Frame::BODY_RANGE / 8.0 * frame.unit.z {
            return Ok(());
        }
        Err(Error::InvalidArgument(format!(
            "the body is {side} m long, and the limits are {LONGEST} m, {WIDEST} cells and {} height steps: \
             if its mesh is in millimetres, set scale to 0.001",
            Frame::BODY_RANGE / 8.0
        )))
    }

    /// Checks a whole body against the limits.
    pub fn validate(&self, frame: &Frame) -> Result<()> {
        Self::check_size(Bounds::round(self.vertices.iter().copied()), frame)?;
        let farthest = self.vertices.iter().fold(0.0, |far: f64, vertex| far.max(vertex.length()));
        let allowed = (10.0 * LONGEST).min(Frame::BODY_RANGE / 4.0 * frame.unit.min_element());
        in_range("the distance from the body's origin to its farthest point, in metres,", farthest, 0.0..=allowed)?;
        let crossings = self.corners().map(|[a, b, c]| {
            let (u, v) = ((b - a) / frame.unit.x, (c - a) / frame.unit.x);
            u.cross(v).length() / 2.0 + u.length() + v.length()
        });
        match crossings.sum::<f64>() {
            ..=MOST_CROSSINGS => Ok(()),
            count => Err(invalid("the number of cells that the body's triangles cross", count, "be at most 1e8")),
        }
    }

    /// Welds the vertices in each cube of side `grain` to the outermost of them, which keeps teeth and cutting edges.
    fn thinned(mut self, Bounds { min, max }: Bounds, grain: f64) -> Result<Self> {
        let middle = (min + max) / 2.0;
        let mut is_used = memory::filled(false, self.vertices.len())?;
        self.triangles.iter().flatten().for_each(|&corner| is_used[corner as usize] = true);
        let mut by_cube = memory::with_capacity(self.vertices.len())?;
        by_cube.extend((0_u32..).zip(&self.vertices).filter(|&(index, _)| is_used[index as usize]).map(
            |(index, &vertex)| {
                let cube = ((vertex - min) / grain).as_u64vec3();
                (cube.z << 40 | cube.y << 20 | cube.x, index)
            },
        ));
        by_cube.sort_unstable();

        let mut welded = memory::filled(0, self.vertices.len())?;
        let mut vertices = Vec::new();
        for cube in by_cube.chunk_by(|a, b| a.0 == b.0) {
            cube.iter().for_each(|&(_, index)| welded[index as usize] = vertices.len() as u32);
            let points = cube.iter().map(|&(_, index)| self.vertices[index as usize]);
            let outermost = points.max_by(|a, b| a.distance_squared(middle).total_cmp(&b.distance_squared(middle)));
            memory::push(&mut vertices, outermost.unwrap_or(middle))?;
        }

        // A triangle that has collapsed stays as a line only if no other has that edge: it may be a thin rod.
        let mut edges = Vec::new();
        for triangle in &mut self.triangles {
            *triangle = triangle.map(|corner| welded[corner as usize]);
            triangle.sort_unstable();
            if triangle[0] == triangle[1] {
                triangle[1] = triangle[2];
            }
        }
        self.triangles.sort_unstable();
        self.triangles.dedup();
        edges.try_reserve_exact(3 * self.triangles.len())?;
        edges.extend(self.triangles.iter().filter(|[_, b, c]| b != c).flat_map(|&[a, b, c]| [[a, b], [b, c], [a, c]]));
        edges.sort_unstable();
        let mut is_joined = memory::filled(false, vertices.len())?;
        self.triangles
            .iter()
            .filter(|[a, _, c]| a != c)
            .flatten()
            .for_each(|&corner| is_joined[corner as usize] = true);
        self.triangles.retain(|&[a, b, c]| {
            b != c || if a == b { !is_joined[a as usize] } else { edges.binary_search(&[a, b]).is_err() }
        });
        self.triangles.shrink_to_fit();
        Ok(Self { vertices, ..self })
    }
}
