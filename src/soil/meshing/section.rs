//! Upright sections through a body's triangles. Spans cover up to a cell more than the body does, which would show.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::CLEARANCE;
use crate::{
    Result, memory,
    soil::base::{NONE, area::Area, frame::floor},
};

/// In cells: a shift of the body that cannot be seen, so that no wall of a lined-up box lies in the plane of a section.
const NUDGE: DVec3 = DVec3::new(1e-3, 0.618e-3, 0.0);
/// In cells: how far a section may reach out of the square that holds its middle.
const OVERHANG: f64 = 2.0 * CLEARANCE;

/// Triangles, filed by the squares between the cells' centres that they pass over.
pub struct Solid {
    triangles: Vec<[DVec3; 3]>,
    squares: Area,
    /// The first entry of each square's list.
    first: Vec<u32>,
    /// A triangle, and the next entry.
    entries: Vec<(u32, u32)>,
    lines: Vec<[DVec2; 2]>,
}

/// The lines in which a plane meets the triangles. A point's x is its distance along the section, and y its height.
pub struct Section<'a>(&'a [[DVec2; 2]]);

impl Solid {
    /// Files what lies over `squares`, each of which is named by its lowest corner.
    pub fn new(triangles: impl Iterator<Item = [DVec3; 3]>, squares: Area) -> Result<Self> {
        let first = memory::filled(NONE, squares.count())?;
        let mut solid = Self { triangles: Vec::new(), squares, first, entries: Vec::new(), lines: Vec::new() };
        for corners in triangles {
            solid.file(corners.map(|corner| corner + NUDGE))?;
        }
        Ok(solid)
    }

    fn file(&mut self, [a, b, c]: [DVec3; 3]) -> Result<()> {
        let (Area { min, max }, filed) = (self.squares, self.entries.len());
        let reached = |low: f64, high: f64, min: i32, max: i32| {
            floor(low - OVERHANG).max(min)..=floor(high + OVERHANG).min(max - 1)
        };
        for y in reached(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), min.y, max.y) {
            let row = [f64::from(y) - OVERHANG, f64::from(y + 1) + OVERHANG];
            let edges = [[a, b], [b, c], [c, a]].map(|edge| clipped(edge.map(DVec3::yx), row));
            let ends = edges.iter().flatten().flatten();
            let (left, right) = ends.fold((f64::MAX, f64::MIN), |(left, right), it| (left.min(it.y), right.max(it.y)));
            for x in reached(left, right, min.x, max.x) {
                let (first, entry) = (&mut self.first[self.squares.index(IVec2::new(x, y))], self.entries.len() as u32);
                memory::push(&mut self.entries, (self.triangles.len() as u32, std::mem::replace(first, entry)))?;
            }
        }
        if self.entries.len() > filed { memory::push(&mut self.triangles, [a, b, c]) } else { Ok(()) }
    }

    /// The section that runs `length` from `start` in the unit direction `way`, within one square.
    pub fn cut(&mut self, start: DVec2, way: DVec2, length: f64) -> Result<Section<'_>> {
        let middle = start + way * (length / 2.0);
        let square = IVec2::new(floor(middle.x), floor(middle.y));
        let mut entry = if self.squares.contains(square) { self.first[self.squares.index(square)] } else { NONE };
        self.lines.clear();
        while let Some(&(triangle, next)) = self.entries.get(entry as usize) {
            entry = next;
            let corners = &self.triangles[triangle as usize];
            let aside = corners.map(|corner| way.perp_dot(corner.xy() - start));
            let [a, b, c] = aside.map(|distance| distance > 0.0);
            if a == b && b == c {
                continue;
            }
            let lone = if a == b { 2 } else { usize::from(a == c) };
            let line = [(lone + 1) % 3, (lone + 2) % 3].map(|other| {
                let point =
                    corners[lone] + (corners[other] - corners[lone]) * (aside[lone] / (aside[lone] - aside[other]));
                DVec2::new(way.dot(point.xy() - start), point.z)
            });
            if let Some(line) = clipped(line, [0.0, length]) {
                memory::push(&mut self.lines, line)?;
            }
        }
        Ok(Section(&self.lines))
    }
}

/// The part of a line whose x is from `least` to `most`, with its lower x first.
fn clipped([a, b]: [DVec2; 2], [least, most]: [f64; 2]) -> Option<[DVec2; 2]> {
    let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
    let at = |x: f64| DVec2::new(x, height_at([a, b], x));
    (a.x <= most && b.x >= least)
        .then(|| [if a.x < least { at(least) } else { a }, if b.x > most { at(most) } else { b }])
}

fn height_at([a, b]: [DVec2; 2], x: f64) -> f64 {
    a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x))
}

impl Section<'_> {
    fn heights_at(&self, x: f64) -> impl Iterator<Item = f64> {
        self.0.iter().filter(move |[a, b]| a.x <= x && x < b.x).map(move |&line| height_at(line, x))
    }

    /// The height of the first surface under a point, if that is no lower than `lowest`.
    pub fn floor_under(&self, point: DVec2, lowest: f64) -> Option<f64> {
        self.heights_at(point.x).filter(|height| (lowest..=point.y).contains(height)).reduce(f64::max)
    }

    /// The height of the first surface over a point, or infinity.
    pub fn roof_over(&self, point: DVec2) -> f64 {
        self.heights_at(point.x).filter(|&height| height > point.y).fold(f64::INFINITY, f64::min)
    }

    /// Where the straight way from `from` to `to`, which is further along, first meets the body.
    pub fn first_hit(&self, from: DVec2, to: DVec2) -> Option<DVec2> {
        let hits = self.0.iter().filter_map(|&[a, b]| {
            let [over_a, over_b] = [a, b].map(|end| (to - from).perp_dot(end - from));
            ((over_a > 0.0) != (over_b > 0.0)).then(|| a + (b - a) * (over_a / (over_a - over_b)))
        });
        hits.filter(|hit| from.x < hit.x && hit.x <= to.x).min_by(|a, b| a.x.total_cmp(&b.x))
    }

    /// Where a rod from `from` to `to` meets the body, or else first touches it as it swings down about `from`, no lower
    /// than `lowest`. That is where a slope of soil ends: against a wall, on a lip or on a floor.
    pub fn landing(&self, from: DVec2, to: DVec2, lowest: f64) -> Option<DVec2> {
        let slope = |point: DVec2| (point.y - from.y) / (point.x - from.x);
        self.first_hit(from, to).or_else(|| {
            let ends = self.0.iter().flatten().copied();
            let under = ends.filter(|&end| end.x > from.x && end.y >= lowest && slope(end) <= slope(to));
            under.max_by(|&a, &b| slope(a).total_cmp(&slope(b)))
        })
    }
}
