//! A body's outer skin as small flat pads, which bear on the soil.
//!
//! The skin is what is seen of the triangles from the six directions of the body's axes. That needs no winding and no
//! closed mesh, and leaves out inner walls, so nothing bears twice.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::mesh::Mesh;
use crate::{Result, memory, soil::base::frame::Bounds};

/// The samples along each side of a view, which give an area to about a hundredth.
const SAMPLES: usize = 128;
/// The fewest pads along a side of a view, so that even a small foot resists tipping.
const FEWEST: usize = 4;
/// The longest side of a pad, in cells. The ground under a longer one would not be flat.
const LONGEST: f64 = 2.0;
/// How many times more each facet of a bent surface is halved, so that a wheel does not run on a few rows of pads.
const EXTRA_SPLITS: u8 = 2;
/// The side in cells below which a pad that bends one way is not split, to bound their number.
const SHORTEST: f64 = 0.25;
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
    /// Whether it stands for the edge of a plate with no thickness.
    pub is_edge: bool,
}

/// What is seen along one axis, in coordinates that make it z, from above.
struct View {
    min: DVec2,
    spacing: DVec2,
    /// For each sample, the depth and the normal of the nearest triangle. The normal is 0 if another view has that one.
    hits: Vec<(f64, DVec3)>,
    cell: f64,
}

/// Sums over the samples of a rectangle.
#[derive(Clone, Copy, Default)]
struct Sum {
    area: f64,
    moment: DVec3,
    facing: DVec3,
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
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let at = DVec2::new(x as f64, y as f64) - p;
            let (u, v) = (at.perp_dot(r - p) / twice_area, (q - p).perp_dot(at) / twice_area);
            let (depth, hit) = (a.z + u * (b.z - a.z) + v * (c.z - a.z), &mut self.hits[y * SAMPLES + x]);
            if u.min(v).min(1.0 - u - v) > -1e-9 && depth > hit.0 {
                *hit = (depth, normal);
            }
        }
    }

    fn sum(&self, corner: [usize; 2], size: [usize; 2]) -> Sum {
        let mut sum = Sum::default();
        for y in corner[1]..corner[1] + size[1] {
            for (x, &(depth, normal)) in (corner[0]..).zip(&self.hits[y * SAMPLES + corner[0]..][..size[0]]) {
                if normal.z > 0.0 {
                    let area = self.spacing.element_product() / normal.z;
                    sum.area += area;
                    sum.moment +=
                        (self.min + (DVec2::new(x as f64, y as f64) + 0.5) * self.spacing).extend(depth) * area;
                    sum.facing += normal * area;
                }
            }
        }
        sum
    }

    /// Halves a rectangle until each part is flat and short enough, and hands those to `keep`. `more` is the number of
    /// extra splits left along each axis.
    fn split(
        &self,
        corner: [usize; 2],
        size: [usize; 2],
        more: [u8; 2],
        keep: &mut impl FnMut(Sum) -> Result<()>,
    ) -> Result<()> {
        let whole = self.sum(corner, size);
        if whole.area == 0.0 {
            return Ok(());
        }
        for axis in (0..2).filter(|&axis| size[axis] > 2) {
            let (mut half, mut far, mut left) = (size, corner, more);
            half[axis] /= 2;
            far[axis] += half[axis];
            let (near, length) = (self.sum(corner, half).facing, size[axis] as f64 * self.spacing[axis]);
            let is_bent = near.normalize_or_zero().cross((whole.facing - near).normalize_or_zero()).length() > BEND;
            left[axis] = if is_bent { EXTRA_SPLITS } else { more[axis].saturating_sub(1) };
            let is_long = size[axis] > SAMPLES / FEWEST || length > LONGEST * self.cell;
            // What bends both ways has as many pads in its contact with fewer along each.
            let shortest = self.cell * if more[1 - axis] > 0 { 2.0 * SHORTEST } else { SHORTEST };
            if is_long || (length > shortest && (is_bent || more[axis] > 0)) {
                self.split(corner, half, left, keep)?;
                return self.split(far, half, left, keep);
            }
        }
        keep(whole)
    }
}

/// The pads of a mesh, for a grid of `cell` metres.
pub fn skin(mesh: &Mesh, cell: f64) -> Result<Vec<Pad>> {
    let (mut pads, Bounds { min, max }) = (Vec::new(), Bounds::round(mesh.corners().flatten()));
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let to_view = |v: DVec3| DVec3::new(v[(axis + 1) % 3], v[(axis + 2) % 3], v[axis] * sign);
        let to_body = |v: DVec3| DVec3::from([0, 1, 2].map(|own| v.with_z(v.z * sign)[(own + 5 - axis) % 3]));
        let spacing = to_view(max - min).xy() / SAMPLES as f64;
        if spacing.min_element() < 1e-12 {
            continue;
        }
        let hits = memory::filled((f64::MIN, DVec3::ZERO), SAMPLES * SAMPLES)?;
        let mut view = View { min: to_view(min).xy(), spacing, hits, cell };
        for [a, b, c] in mesh.corners() {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let facing = if normal.abs().max_position() == axis { to_view(normal) } else { DVec3::ZERO };
            view.draw([a, b, c].map(to_view), facing * facing.z.signum());
        }
        view.split([0; 2], [SAMPLES; 2], [0; 2], &mut |sum| {
            let (point, normal) = (to_body(sum.moment / sum.area), to_body(sum.facing.normalize()));
            memory::push(&mut pads, Pad { point, normal, area: sum.facing.length(), is_edge: false })
        })?;
    }
    add_edges(mesh, cell, &mut pads)?;
    Ok(pads)
}

/// Gives pads to the long edges that have one triangle only, which would otherwise slide into soil unresisted.
fn add_edges(mesh: &Mesh, cell: f64, pads: &mut Vec<Pad>) -> Result<()> {
    let mut edges = memory::with_capacity(3 * mesh.triangles.len())?;
    for &[a, b, c] in &mesh.triangles {
        edges.extend([[a, b, c], [b, c, a], [c, a, b]].map(|[from, to, apex]| [from.min(to), from.max(to), apex]));
    }
    edges.sort_unstable();
    for sharing in edges.chunk_by(|a, b| a[..2] == b[..2]).filter(|sharing| sharing.len() == 1) {
        let [from, to, apex] = sharing[0].map(|corner| mesh.vertices[corner as usize]);
        let length = from.distance(to);
        if length < LONGEST * cell {
            continue;
        }
        let Some(normal) = (from - apex).reject_from(to - from).try_normalize() else { continue };
        let count = ((length / (LONGEST * cell)) as usize + 1).max(FEWEST);
        for index in 0..count {
            let point = from.lerp(to, (index as f64 + 0.5) / count as f64);
            memory::push(pads, Pad { point, normal, area: EDGE * length / count as f64, is_edge: true })?;
        }
    }
    Ok(())
}
