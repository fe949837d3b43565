//! Slices a tool into upright strips along the way that it moves, and finds the tip, depth and rake of each.

use glam::{DVec2, DVec3};

use super::{Surroundings, motion::Motion, wedge::Face};
use crate::{Result, memory, soil::shape::mesh::Mesh};

/// The width of a strip in cells, which is about the finest detail that the ground has.
const WIDTH: f64 = 1.5;
/// The fewest and the most strips: enough to give a narrow tool its shape, and few enough to bound a wide one's cost.
const FEWEST: usize = 8;
const MOST: usize = 512;
/// The cells ahead of a tip at which the ground is read. The body has cleared the soil up to a cell beyond its true
/// shape, and a height is read from the next cell too.
const CLEARANCE: f64 = 2.01;
/// How many times the search looks past a face that overhangs. Each finds a higher surface, and seldom needs a third.
const LOOKS: u32 = 2;
/// Of two points that are about as deep, the one ahead is the tip: a metre ahead counts as this much depth.
const LEAD: f64 = 0.1;

/// Points of a strip are how far ahead of the body's origin they are, and their height over it.
#[derive(Clone, Copy)]
struct Strip {
    /// 1 if it moves along the slicing direction, and −1 if against it.
    sense: f64,
    score: f64,
    tip: DVec2,
    /// The height of the soil ahead, and of the strip's own top.
    surface: f64,
    top: f64,
    /// How far ahead the tool is where it leaves the soil.
    front: f64,
}

/// Memory that slicing reuses.
#[derive(Default)]
pub struct Slicer {
    /// The vertices: ahead, across and up from the body's origin.
    points: Vec<DVec3>,
    low: Vec<[u32; 3]>,
    strips: Vec<Strip>,
    segments: Vec<(usize, [DVec2; 2])>,
    pub faces: Vec<Face>,
    /// Of each strip.
    pub width: f64,
}

/// The point of a line at which one coordinate has `value`, if the line gets there.
#[inline]
fn crossing(from: DVec3, to: DVec3, axis: usize, value: f64) -> Option<DVec3> {
    ((from[axis] < value) != (to[axis] < value))
        .then(|| from + (to - from) * ((value - from[axis]) / (to[axis] - from[axis])))
}

impl Slicer {
    /// Lists the triangles that reach under `level`, and gives how far across those parts of them stretch.
    fn find_low(&mut self, mesh: &Mesh, level: f64) -> Result<(f64, f64)> {
        self.low.clear();
        self.low.try_reserve(mesh.triangles.len())?;
        let mut range = (f64::MAX, f64::MIN);
        for &triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            if a.z < level || b.z < level || c.z < level {
                self.low.push(triangle);
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    for point in (from.z < level).then_some(from).into_iter().chain(crossing(from, to, 2, level)) {
                        range = (range.0.min(point.y), range.1.max(point.y));
                    }
                }
            }
        }
        Ok(range)
    }

    /// Fills `faces`. `advance` tells how the tool moves along `way` at an offset across it from the body's origin.
    pub fn slice(
        &mut self,
        mesh: &Mesh,
        way: DVec2,
        advance: impl Fn(f64) -> f64,
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        let axes = glam::DMat3::from_cols(way.extend(0.0), way.perp().extend(0.0), DVec3::Z);
        let (to_slices, level) = (axes.transpose() * motion.rotation, around.highest - motion.position.z);
        self.faces.clear();
        self.points.clear();
        self.points.try_reserve(mesh.vertices.len())?;
        self.points.extend(mesh.vertices.iter().map(|&vertex| to_slices * vertex));
        let (left, right) = self.find_low(mesh, level)?;
        if right < left + 1e-9 {
            return Ok(());
        }
        let count = (((right - left) / (WIDTH * around.frame.unit.x)) as usize + 1).clamp(FEWEST, MOST);
        let width = (right - left) / count as f64;
        let across = |index: usize| left + (index as f64 + 0.5) * width;
        let clearance = CLEARANCE * around.frame.unit.x * way.abs().element_sum();
        let place = |index: usize, ahead: f64| motion.position.truncate() + way * ahead + way.perp() * across(index);
        let surface = |index: usize, sense: f64, ahead: f64| {
            around.terrain(place(index, sense * (ahead + clearance))) - motion.position.z
        };

        self.width = width;
        self.segments.clear();
        self.strips.clear();
        self.strips.try_reserve(count)?;
        self.faces.try_reserve(count)?;
        self.strips.extend((0..count).map(|index| {
            let (sense, none) = (advance(across(index)).signum(), f64::MIN);
            Strip { sense, score: none, tip: DVec2::ZERO, surface: none, top: none, front: none }
        }));
        for triangle in &self.low {
            let [a, b, c] = triangle.map(|corner| self.points[corner as usize]);
            let strip_at = |y: f64| (((y - left) / width + 0.5) as usize).min(count);
            for index in strip_at(a.y.min(b.y).min(c.y))..strip_at(a.y.max(b.y).max(c.y)) {
                let strip = &mut self.strips[index];
                let mut ends =
                    [(a, b), (b, c), (c, a)].into_iter().filter_map(|(p, q)| crossing(p, q, 1, across(index)));
                let (Some(from), Some(to)) = (ends.next(), ends.next()) else { continue };
                let ends = [from, to].map(|end| DVec2::new(strip.sense * end.x, end.z));
                memory::push(&mut self.segments, (index, ends))?;
                for end in ends {
                    strip.top = strip.top.max(end.y);
                    if end.y < level && level - end.y + LEAD * end.x > strip.score {
                        let surface = surface(index, strip.sense, end.x);
                        let score = surface - end.y + LEAD * end.x;
                        if surface > end.y && score > strip.score {
                            (strip.score, strip.tip, strip.surface) = (score, end, surface);
                        }
                    }
                }
            }
        }

        // Under a face that overhangs, the soil just ahead of the tip has been cleared too, so look past the face.
        for round in 0..=LOOKS {
            self.find_fronts();
            let mut has_risen = false;
            for (index, strip) in self.strips.iter_mut().enumerate() {
                if round < LOOKS && strip.front > strip.tip.x + 1e-6 {
                    let beyond = surface(index, strip.sense, strip.front);
                    has_risen |= beyond > strip.surface;
                    strip.surface = strip.surface.max(beyond);
                }
            }
            if !has_risen {
                break;
            }
        }
        let engaged = self.strips.iter().enumerate().filter(|(_, strip)| strip.score > f64::MIN);
        self.faces.extend(engaged.map(|(index, strip)| {
            let (back, rise) = (strip.tip.x - strip.front, strip.surface.min(strip.top) - strip.tip.y);
            let is_flat = strip.front == f64::MIN || rise < 1e-9;
            Face {
                tip: place(index, strip.sense * strip.tip.x).extend(motion.position.z + strip.tip.y),
                way: way * strip.sense,
                depth: strip.surface - strip.tip.y,
                lean: if is_flat { f64::MAX } else { back / rise },
                clearance: clearance + (-back).max(0.0),
            }
        }));
        Ok(())
    }

    /// Finds where each strip leaves the soil, or where its top is if it is buried.
    fn find_fronts(&mut self) {
        self.strips.iter_mut().for_each(|strip| strip.front = f64::MIN);
        for &(index, [from, to]) in &self.segments {
            let strip = &mut self.strips[index];
            if let Some(point) = crossing(from.extend(0.0), to.extend(0.0), 1, strip.surface.min(strip.top)) {
                strip.front = strip.front.max(point.x);
            }
        }
    }
}
