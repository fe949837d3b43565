//! A body's outer skin as small flat pads, which bear on the soil.
//!
//! The skin is what is seen of the triangles from the six directions of the body's axes. That needs no winding and no
//! closed mesh, and leaves out inner walls, so nothing bears twice.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{mesh::Mesh, ridges::sides};
use crate::{
    Result, memory,
    soil::base::{frame::Bounds, options::Model},
};

/// The samples along each side of a view, which give an area to about a hundredth.
const SAMPLES: usize = 128;
/// The samples along the side of the smallest pad, and how many of those a view has along a side.
const BLOCK: usize = 2;
const BLOCKS: usize = SAMPLES / BLOCK;
/// The fewest pads along a side of a view, so that even a small foot resists tipping.
const FEWEST: usize = 4;
/// The longest side of a pad, in cells. The ground under a longer one would not be flat.
const LONGEST: f64 = 3.0;
/// How many times more each facet of a bent surface is halved, so that a wheel does not run on a few rows of pads.
const EXTRA_SPLITS: u8 = 2;
/// The side in cells, and in samples, up to which a pad that bends one way is not split. The second leaves a wheel's
/// pads a thousandth of its radius from round.
const SHORTEST: (f64, usize) = (0.25, 4);
/// A pad is split if the normals of its halves differ by more than about this many radians, so that it is flat.
const BEND: f64 = 0.025;
/// The thickness in metres that the free edge of a plate with none is taken to have: that of a steel plate.
const EDGE: f64 = 0.01;

/// In the body's frame.
#[derive(Clone, Copy)]
pub struct Pad {
    pub point: DVec3,
    /// Outwards.
    pub normal: DVec3,
    pub area: f64,
    /// From its middle to two of its sides.
    pub half_sides: [DVec3; 2],
    /// Whether it stands for the edge of a plate with no thickness.
    pub is_edge: bool,
}

/// What is seen along one axis, in coordinates that make it z, from above.
struct View {
    min: DVec2,
    spacing: DVec2,
    /// For each sample, the depth and the normal of the nearest triangle. The normal is 0 if another view has that one.
    hits: Vec<(f64, DVec3)>,
    blocks: Vec<Sum>,
    cell: f64,
    /// How many times longer the sides of a pad may be where it bends both ways.
    coarseness: usize,
}

/// Sums over the samples of a rectangle.
#[derive(Clone, Copy, Default)]
struct Sum {
    area: f64,
    moment: DVec3,
    facing: DVec3,
}

impl Sum {
    fn add(&mut self, other: &Self) {
        *self = Self {
            area: self.area + other.area,
            moment: self.moment + other.moment,
            facing: self.facing + other.facing,
        };
    }
}

impl View {
    fn draw(&mut self, [a, b, c]: [DVec3; 3], normal: DVec3) {
        let [p, q, r] = [a, b, c].map(|corner| (corner.xy() - self.min) / self.spacing - 0.5);
        let twice_area = (q - p).perp_dot(r - p);
        if twice_area.abs() < 1e-12 {
            return;
        }
        let first = (p.min(q).min(r) + 0.999).as_usizevec2();
        let end = (p.max(q).max(r) + 1.001).as_usizevec2().min(glam::USizeVec2::splat(SAMPLES));
        let (to_u, to_v) = (-(r - p).perp() / twice_area, (q - p).perp() / twice_area);
        let is_wide = end.x > first.x + SAMPLES / 8;
        for y in first.y..end.y {
            // Each side of the triangle bounds the row, which a sample's margin keeps safe from rounding.
            let (start, mut from, mut to) = (DVec2::new(0.0, y as i32 as f64) - p, first.x, end.x);
            for (at_start, way) in [(0.0, to_u), (0.0, to_v), (1.0, -to_u - to_v)].into_iter().filter(|_| is_wide) {
                let crossing = -(at_start + start.dot(way) + 2e-9) / way.x;
                from = if way.x > 1e-6 { from.max(crossing as usize) } else { from };
                to = if way.x < -1e-6 { to.min((crossing + 2.0) as usize) } else { to };
            }
            for x in from..to {
                let at = DVec2::new(x as i32 as f64, y as i32 as f64) - p;
                let (u, v) = (at.dot(to_u), at.dot(to_v));
                let (depth, hit) = (a.z + u * (b.z - a.z) + v * (c.z - a.z), &mut self.hits[y * SAMPLES + x]);
                if (u > -1e-9) & (v > -1e-9) & (u + v < 1.0 + 1e-9) & (depth > hit.0) {
                    *hit = (depth, normal);
                }
            }
        }
    }

    /// Sums the samples in blocks, once they are drawn.
    fn gather(&mut self) {
        self.blocks.fill(Sum::default());
        for (index, &(depth, normal)) in self.hits.iter().enumerate().filter(|(_, hit)| hit.1.z > 0.0) {
            let (x, y, area) = (index % SAMPLES, index / SAMPLES, self.spacing.element_product() / normal.z);
            let point = (self.min + (DVec2::new(x as f64, y as f64) + 0.5) * self.spacing).extend(depth);
            self.blocks[y / BLOCK * BLOCKS + x / BLOCK].add(&Sum { area, moment: point * area, facing: normal * area });
        }
    }

    fn sum(&self, corner: [usize; 2], size: [usize; 2]) -> Sum {
        let mut sum = Sum::default();
        for row in self.blocks.chunks(BLOCKS).skip(corner[1] / BLOCK).take(size[1] / BLOCK) {
            row[corner[0] / BLOCK..][..size[0] / BLOCK].iter().for_each(|block| sum.add(block));
        }
        sum
    }

    /// Halves a rectangle until each part is flat and short enough, and hands those to `keep`. `more` is the number of
    /// extra splits left along each axis. `keep` is also told how far to move the pad, in halves of its sides.
    fn split(
        &self,
        corner: [usize; 2],
        size: [usize; 2],
        more: [u8; 2],
        keep: &mut impl FnMut(Sum, [usize; 2], DVec2) -> Result<()>,
    ) -> Result<()> {
        let whole = self.sum(corner, size);
        if whole.area == 0.0 {
            return Ok(());
        }
        let halves = [[size[0] / 2, size[1]], [size[0], size[1] / 2]];
        let is_bent = halves.map(|half| {
            let near = self.sum(corner, half).facing;
            near.normalize_or_zero().cross((whole.facing - near).normalize_or_zero()).length() > BEND
        });
        let bends = |axis: usize| is_bent[axis] || more[axis] > 0;
        // What bends both ways has as many pads in its contact with fewer along each, and fewer still along a short side.
        let coarseness = if bends(0) && bends(1) { self.coarseness } else { 1 };
        let is_narrow = |axis: usize| coarseness > 1 && 2.0 * self.spacing[axis] <= self.spacing[1 - axis];
        let length = |axis: usize| size[axis] as f64 * self.spacing[axis] / self.cell;
        let needs_halving = |&axis: &usize| {
            let is_long = size[axis] > SAMPLES / FEWEST || (size[axis] > BLOCK && length(axis) > LONGEST);
            let samples = (coarseness * SHORTEST.1) << usize::from(is_narrow(axis));
            let is_short = length(axis) <= coarseness as f64 * SHORTEST.0 || size[axis] <= samples;
            is_long || (bends(axis) && !is_short)
        };
        if let Some(axis) = (0..2).filter(needs_halving).max_by_key(|&axis| size[axis]) {
            let (mut far, mut left) = (corner, more);
            far[axis] += halves[axis][axis];
            left[axis] = if is_bent[axis] { EXTRA_SPLITS } else { more[axis].saturating_sub(1) };
            self.split(corner, halves[axis], left, keep)?;
            return self.split(far, halves[axis], left, keep);
        }
        // A pad lets go all at once as a wheel rolls off it, so those side by side are staggered, alike on both sides.
        let stagger = |axis: usize| {
            let row = (2 * corner[1 - axis] + size[1 - axis]).abs_diff(SAMPLES) / (2 * size[1 - axis]);
            if bends(axis) && !bends(1 - axis) { (row % 2) as f64 - 0.5 } else { 0.0 }
        };
        keep(whole, size, DVec2::new(stagger(0), stagger(1)))
    }
}

/// The pads of a mesh, for a grid of `cell` metres. The dynamic model takes a ball's facets as round, so it needs fewer.
pub fn skin(mesh: &Mesh, cell: f64, model: Model) -> Result<Vec<Pad>> {
    let (mut pads, Bounds { min, max }) = (Vec::new(), Bounds::round(mesh.corners().flatten()));
    let normals = memory::collect(mesh.corners().map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero()))?;
    let blocks = memory::filled(Sum::default(), BLOCKS * BLOCKS)?;
    let coarseness = if model == Model::Dynamic { 4 } else { 2 };
    let mut view = View { min: DVec2::ZERO, spacing: DVec2::ZERO, hits: Vec::new(), blocks, cell, coarseness };
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let to_view = |v: DVec3| DVec3::new(v[(axis + 1) % 3], v[(axis + 2) % 3], v[axis] * sign);
        let to_body = |v: DVec3| DVec3::from([0, 1, 2].map(|own| v.with_z(v.z * sign)[(own + 5 - axis) % 3]));
        let spacing = to_view(max - min).xy() / SAMPLES as f64;
        if spacing.min_element() < 1e-12 {
            continue;
        }
        memory::refill(&mut view.hits, (f64::MIN, DVec3::ZERO), SAMPLES * SAMPLES)?;
        (view.min, view.spacing) = (to_view(min).xy(), spacing);
        for ([a, b, c], &normal) in mesh.corners().zip(&normals) {
            let facing = if normal.abs().max_position() == axis { to_view(normal) } else { DVec3::ZERO };
            view.draw([a, b, c].map(to_view), facing * facing.z.signum());
        }
        view.gather();
        view.split([0; 2], [SAMPLES; 2], [0; 2], &mut |Sum { area, moment, facing }, size, stagger| {
            // A pad that does not fill its rectangle is taken to be a smaller one.
            let sides = spacing * DVec2::new(size[0] as f64, size[1] as f64);
            let half = sides / 2.0 * (facing.z / sides.element_product()).sqrt();
            let half_sides =
                [DVec2::X, DVec2::Y].map(|way| (way * half).extend(-(way * half).dot(facing.xy()) / facing.z));
            let point = moment / area + half_sides[0] * stagger.x + half_sides[1] * stagger.y;
            let (point, normal, half_sides) = (to_body(point), to_body(facing.normalize()), half_sides.map(to_body));
            memory::push(&mut pads, Pad { point, normal, area: facing.length(), half_sides, is_edge: false })
        })?;
    }
    add_edges(mesh, cell, &mut pads)?;
    Ok(pads)
}

/// Gives pads to the long edges that have one triangle only, which would otherwise slide into soil unresisted.
fn add_edges(mesh: &Mesh, cell: f64, pads: &mut Vec<Pad>) -> Result<()> {
    for sharing in sides(mesh)?.chunk_by(|a, b| a[..2] == b[..2]).filter(|sharing| sharing.len() == 1) {
        let [from, to, apex] = sharing[0].map(|corner| mesh.vertices[corner as usize]);
        let length = from.distance(to);
        if length < LONGEST * cell {
            continue;
        }
        let Some(normal) = (from - apex).reject_from(to - from).try_normalize() else { continue };
        let count = ((length / (LONGEST * cell)) as usize + 1).max(FEWEST);
        let half_sides = [(to - from) / (2 * count) as f64, DVec3::ZERO];
        for index in 0..count {
            let point = from.lerp(to, (index as f64 + 0.5) / count as f64);
            memory::push(pads, Pad { point, normal, area: EDGE * length / count as f64, half_sides, is_edge: true })?;
        }
    }
    Ok(())
}
