//! A body's outer skin as small flat pads, which bear on the soil.
//!
//! The skin is what is seen of the triangles from the six directions of the body's axes. That needs no winding and no
//! closed mesh, and leaves out inner walls, so nothing bears twice.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::{
    envelope::{self, Lugged, MISSED, SAMPLES},
    mesh::Mesh,
    ridges::sides,
};
use crate::{Result, memory, soil::base::frame::Bounds};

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
/// How many times longer the sides of a pad may be where it bends both ways.
const COARSENESS: usize = 4;
/// The longest gap between lugs, in diameters of the body: that of a wheel with 12.
const LONGEST_GAP: f64 = 0.27;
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
    /// The share of it that is lugs and the soil between them.
    pub roughness: f64,
    /// Whether it stands for the edge of a plate with no thickness.
    pub is_edge: bool,
}

/// What is seen along one axis, in coordinates that make it z, from above.
struct View {
    min: DVec2,
    spacing: DVec2,
    hits: Vec<Hit>,
    /// For each sample, the highest edge that passes near it. A thin lug may lie between samples.
    peaks: Vec<f64>,
    blocks: Vec<Sum>,
    cell: f64,
}

/// The nearest triangle at a sample.
#[derive(Clone, Copy)]
struct Hit {
    height: f64,
    normal: DVec3,
    is_rough: bool,
}

/// Sums over the samples of a rectangle.
#[derive(Clone, Copy, Default)]
struct Sum {
    area: f64,
    moment: DVec3,
    facing: DVec3,
    rough: f64,
}

impl Sum {
    fn add(&mut self, other: &Self) {
        *self = Self {
            area: self.area + other.area,
            moment: self.moment + other.moment,
            facing: self.facing + other.facing,
            rough: self.rough + other.rough,
        };
    }
}

impl View {
    fn draw(&mut self, [a, b, c]: [DVec3; 3], normal: DVec3) {
        let [p, q, r] = [a, b, c].map(|corner| (corner.xy() - self.min) / self.spacing - 0.5);
        for [from, to] in
            [[p.extend(a.z), q.extend(b.z)], [q.extend(b.z), r.extend(c.z)], [r.extend(c.z), p.extend(a.z)]]
        {
            let count = (to - from).xy().abs().max_element() as u32 + 1;
            for point in (0..count).map(|step| from + (to - from) * (f64::from(step) / f64::from(count))) {
                let at = (point.xy() + 0.5).as_uvec2().min(glam::UVec2::splat(SAMPLES as u32 - 1));
                let peak = &mut self.peaks[at.y as usize * SAMPLES + at.x as usize];
                *peak = if point.z > *peak { point.z } else { *peak };
            }
        }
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
                let (height, hit) = (a.z + u * (b.z - a.z) + v * (c.z - a.z), &mut self.hits[y * SAMPLES + x]);
                if (u > -1e-9) & (v > -1e-9) & (u + v < 1.0 + 1e-9) & (height > hit.height) {
                    *hit = Hit { height, normal, is_rough: false };
                }
            }
        }
    }

    /// Gives the samples that are drawn the heights and the normals of their envelope.
    fn envelop(&mut self, longest_gap: f64) {
        let (mut heights, mut slopes) = ([MISSED; SAMPLES], [f64::NAN; SAMPLES]);
        let lines = || (0..2).flat_map(|axis| (0..SAMPLES).map(move |line| (axis, line)));
        let index =
            |(axis, line): (usize, usize), at: usize| if axis == 0 { line * SAMPLES + at } else { at * SAMPLES + line };
        for line in lines() {
            for (at, height) in heights.iter_mut().enumerate() {
                let (own, peak) = (self.hits[index(line, at)].height, self.peaks[index(line, at)]);
                *height = if own != MISSED && peak > own + self.spacing[line.0] / 2.0 { peak } else { own };
            }
            envelope::bridge(&heights, self.spacing[line.0], longest_gap, |at, lugged| {
                let hit = &mut self.hits[index(line, at)];
                match lugged {
                    Lugged::Surface(height) => (hit.height, hit.is_rough) = (height, true),
                    Lugged::Flank => hit.normal = DVec3::ZERO,
                }
            });
        }
        for line in lines() {
            // Along a cylinder or a blade, each line is like the last.
            let mut is_new = line.1 == 0;
            for (at, height) in heights.iter_mut().enumerate() {
                let own = self.hits[index(line, at)].height;
                if (own - *height).abs() > 1e-9 * self.spacing[line.0] {
                    (*height, is_new) = (own, true);
                }
            }
            if is_new {
                slopes.fill(f64::NAN);
                envelope::find_slopes(&heights, self.spacing[line.0], |at, slope| slopes[at] = slope);
            }
            for (at, slope) in slopes.iter().enumerate() {
                let normal = &mut self.hits[index(line, at)].normal;
                // A flat face keeps its own, to the last bit.
                if (normal[line.0] + slope * normal.z).abs() > 1e-7 {
                    normal[line.0] = -slope * normal.z;
                }
            }
        }
    }

    /// Sums in blocks the samples whose normals pass `is_own`. Another view has each of the rest.
    fn gather(&mut self, is_own: impl Fn(DVec3) -> bool) {
        self.blocks.fill(Sum::default());
        for (index, hit) in self.hits.iter().enumerate().filter(|(_, hit)| hit.normal.z > 0.0 && is_own(hit.normal)) {
            let (x, y) = (index % SAMPLES, index / SAMPLES);
            let facing = hit.normal * (self.spacing.element_product() / hit.normal.z);
            let (area, point) = (facing.length(), self.min + (DVec2::new(x as f64, y as f64) + 0.5) * self.spacing);
            let (moment, rough) = (point.extend(hit.height) * area, if hit.is_rough { area } else { 0.0 });
            self.blocks[y / BLOCK * BLOCKS + x / BLOCK].add(&Sum { area, moment, facing, rough });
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
    /// extra splits left along each axis.
    fn split(
        &self,
        corner: [usize; 2],
        size: [usize; 2],
        more: [u8; 2],
        keep: &mut impl FnMut(Sum, [usize; 2]) -> Result<()>,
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
        let coarseness = if bends(0) && bends(1) { COARSENESS } else { 1 };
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
        // A pad lets go all at once as a wheel rolls off it, so those side by side are staggered, alike on all sides.
        let staggered = (0..2).find(|&axis| bends(axis) && !bends(1 - axis)).map(|axis| {
            let (row, mut start) =
                ((2 * corner[1 - axis] + size[1 - axis]).abs_diff(SAMPLES) / (2 * size[1 - axis]), corner);
            start[axis] += (row + corner[axis] / (SAMPLES / 2)) % 2 * halves[axis][axis];
            self.sum(start, halves[axis])
        });
        let place = staggered.filter(|half| half.area > 0.0).unwrap_or(whole);
        let (moment, facing) =
            (place.moment * (whole.area / place.area), place.facing.normalize() * whole.facing.length());
        keep(Sum { moment, facing, ..whole }, size)
    }
}

/// The pads of a mesh, for a grid of `cell` metres.
pub fn of(mesh: &Mesh, cell: f64) -> Result<Vec<Pad>> {
    let (mut pads, Bounds { min, max }) = (Vec::new(), Bounds::round(mesh.corners().flatten()));
    let normals = memory::collect(mesh.corners().map(|[a, b, c]| (b - a).cross(c - a).normalize_or_zero()))?;
    let blocks = memory::filled(Sum::default(), BLOCKS * BLOCKS)?;
    let diameter = 2.0 * mesh.vertices.iter().map(|it| it.distance((min + max) / 2.0)).fold(0.0, f64::max);
    let mut view = View { min: DVec2::ZERO, spacing: DVec2::ZERO, hits: Vec::new(), peaks: Vec::new(), blocks, cell };
    for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let to_view = |v: DVec3| DVec3::new(v[(axis + 1) % 3], v[(axis + 2) % 3], v[axis] * sign);
        let to_body = |v: DVec3| DVec3::from([0, 1, 2].map(|own| v.with_z(v.z * sign)[(own + 5 - axis) % 3]));
        let spacing = to_view(max - min).xy() / SAMPLES as f64;
        if spacing.min_element() < 1e-12 {
            continue;
        }
        memory::refill(
            &mut view.hits,
            Hit { height: MISSED, normal: DVec3::ZERO, is_rough: false },
            SAMPLES * SAMPLES,
        )?;
        memory::refill(&mut view.peaks, MISSED, SAMPLES * SAMPLES)?;
        (view.min, view.spacing) = (to_view(min).xy(), spacing);
        for ([a, b, c], &normal) in mesh.corners().zip(&normals) {
            view.draw([a, b, c].map(to_view), to_view(normal) * to_view(normal).z.signum());
        }
        view.envelop(LONGEST_GAP * diameter);
        view.gather(|normal| to_body(normal).abs().max_position() == axis);
        view.split([0; 2], [SAMPLES; 2], [0; 2], &mut |Sum { area, moment, facing, rough }, size| {
            // A pad that does not fill its rectangle is taken to be a smaller one.
            let sides = spacing * DVec2::new(size[0] as f64, size[1] as f64);
            let half = sides / 2.0 * (facing.z / sides.element_product()).sqrt();
            let half_sides =
                [DVec2::X, DVec2::Y].map(|way| (way * half).extend(-(way * half).dot(facing.xy()) / facing.z));
            let (point, normal, half_sides) =
                (to_body(moment / area), to_body(facing.normalize()), half_sides.map(to_body));
            let (area, roughness) = (facing.length(), rough / area);
            memory::push(&mut pads, Pad { point, normal, area, half_sides, roughness, is_edge: false })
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
            memory::push(
                pads,
                Pad { point, normal, area: EDGE * length / count as f64, half_sides, roughness: 0.0, is_edge: true },
            )?;
        }
    }
    Ok(())
}
