//! Slices a tool into upright strips along the way that it moves, and finds the tip, depth and rake of each.

use glam::{DMat3, DVec2, DVec3};

use super::{
    cutting::Tool,
    ground::Surroundings,
    motion::Motion,
    outline::Outline,
    sections::{NOWHERE, Sections, Strip},
    spatial::Spatial,
    wedge::Face,
};
use crate::{Result, soil::base::frame::Bounds};

/// The width of a strip in cells, which is about the finest detail that the ground has.
const WIDTH: f64 = 1.5;
/// The fewest and the most strips: enough to give a narrow tool its shape, and few enough to bound a wide one's cost.
const FEWEST: usize = 4;
const MOST: usize = 128;
/// How many times the search looks past a face that overhangs. Each finds a higher surface, and seldom needs a third.
const LOOKS: u32 = 2;
/// An underside that rises ahead by less than this gradient, on a level path, is a sole: the tip is at its front.
const SOLE: f64 = 0.7;
/// The most that a path's climb adds to that, so that an upright face is never a sole.
const STEEPEST_CLIMB: f64 = 0.7;
/// The tangent of the most that a face is taken to be angled. Beyond it the face is a wall that slides.
const MOST_ANGLED: f64 = 1.73;
/// A face whose angle has a smaller tangent than this is square to its way, but for rounding.
const SQUARE: f64 = 1e-6;
/// The share of a tool's diagonal, up from the tip, that counts as its edge.
const EDGE: f64 = 0.05;
/// The share of that edge's height by which a thick lip may jut past the tip, and clear cells of its own.
const LIP: f64 = 0.25;
/// In cells. A heap is no higher to speak of for having come along by less.
const LEAST_LAG: f64 = 0.05;
/// The lean of a strip with no height, which lies flat.
const FLAT: f64 = 1e6;
/// A face that leans by more than this cuts as any such does.
const SHALLOW: f64 = 4.0;
/// A level push of fewer metres than this is rounding.
const LEAST_PUSH: f64 = 1e-12;

/// The direction of the strips.
pub struct Slicing {
    pub way: DVec2,
    /// How far the tool is pushed that way at its origin, and how much more for each metre across.
    advance: (f64, f64),
    /// The tip of a strip is its farthest point in this direction: ahead, and up.
    to_tip: DVec2,
}

impl Slicing {
    /// For a tool within `bounds` that is pushed so. `None` if it is pushed only up or down.
    pub fn along(push: Spatial, Bounds { min, max }: Bounds, motion: &Motion) -> Option<Self> {
        let half_axes = [0, 1, 2].map(|axis| motion.rotation.col(axis) * ((max - min)[axis] / 2.0));
        let bottom =
            motion.rotation * ((min + max) / 2.0) - DVec3::Z * half_axes.iter().map(|it| it.z.abs()).sum::<f64>();
        let farther =
            |a: DVec3, b: DVec3| if b.truncate().length_squared() > a.truncate().length_squared() { b } else { a };
        let to_end = half_axes.into_iter().fold(DVec3::ZERO, farther).with_z(0.0);
        let level = farther(push.at(bottom - to_end), push.at(bottom + to_end)).truncate();
        let (way, length) = (level.normalize_or_zero(), level.length());
        let climb = (push.at(bottom).z / length).clamp(0.0, STEEPEST_CLIMB);
        (length > LEAST_PUSH).then(|| Self {
            way,
            advance: (push.at(DVec3::Z * bottom.z).truncate().dot(way), -push.angular.z),
            to_tip: DVec2::new(1.0, climb).rotate(DVec2::new(SOLE, -1.0)),
        })
    }
}

/// Memory that slicing reuses.
#[derive(Default)]
pub struct Slicer {
    sections: Sections,
    pub faces: Vec<Face>,
    /// Of each strip.
    pub width: f64,
}

/// The gentler of two slopes, or 0 if they disagree, so that a step is not taken for a slope.
fn minmod(one: f64, other: f64) -> f64 {
    one.min(other).max(0.0) + one.max(other).min(0.0)
}

/// The direction that a strip faces, which is square to the line of the tips beside it.
fn facing(strips: &[Strip], index: usize, way: DVec2) -> DVec2 {
    let slope = |first: Option<usize>| {
        let [one, next] = strips.get(first?..)?.first_chunk()?;
        let is_row = one.sense == next.sense && one.tip != NOWHERE && next.tip != NOWHERE;
        is_row.then(|| (next.tip.x - one.tip.x) / (next.across - one.across))
    };
    let [outer, before, after, beyond] = [-2, -1, 0, 1].map(|step| slope(index.checked_add_signed(step)));
    let angled = match (outer, before, after, beyond) {
        (_, Some(one), Some(other), _) | (Some(one), Some(other), None, _) | (_, None, Some(one), Some(other)) => {
            minmod(one, other).clamp(-MOST_ANGLED, MOST_ANGLED)
        }
        _ => 0.0,
    };
    let ahead = way * strips[index].sense;
    if angled.abs() > SQUARE { (ahead - way.perp() * angled).normalize() } else { ahead }
}

impl Slicer {
    /// Fills `faces`.
    pub fn slice(
        &mut self,
        (&Tool { shape, skin, .. }, outline): (&Tool, &Outline),
        slicing: &Slicing,
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        let (way, sections) = (slicing.way, &mut self.sections);
        let axes = DMat3::from_cols(way.extend(0.0), way.perp().extend(0.0), DVec3::Z);
        self.faces.clear();
        let level = around.highest - motion.position.z;
        let (left, right) = sections.turn(shape, axes.transpose() * motion.rotation, level)?;
        if right < left + 1e-9 {
            return Ok(());
        }
        let count = (((right - left) / (WIDTH * around.frame.unit.x)) as usize + 1).clamp(FEWEST, MOST);
        self.width = (right - left) / count as f64;
        self.faces.try_reserve(count)?;
        sections
            .lay_out(left, self.width, count, |across| (slicing.advance.0 + slicing.advance.1 * across).signum())?;
        let edge = EDGE * 2.0 * skin.radius;
        sections.find_tips(slicing.to_tip, edge);
        for index in 0..count {
            sections.strips[index].normal = facing(&sections.strips, index, way);
        }

        let place = |strip: &Strip, ahead: f64| {
            motion.position.truncate() + way * (strip.sense * ahead) + way.perp() * strip.across
        };
        // The heap ahead of a round body lies beyond all its overhang.
        let roundness = |strip: &Strip| outline.roundness(strip.normal.perp().extend(0.0));
        let past_lip = |strip: &Strip, ahead: f64| {
            ahead.max(strip.nose.min(strip.tip.x + LIP * edge + 2.0 * skin.radius * roundness(strip)))
        };
        let unseen = outline.travel(motion.unseen);
        let lag = |strip: &Strip| {
            let arm = place(strip, strip.tip.x) - motion.position.truncate();
            let lag = unseen.linear.truncate() + arm.perp() * unseen.angular.z;
            if lag.dot(strip.normal) > LEAST_LAG * around.frame.unit.x { lag } else { DVec2::ZERO }
        };
        // The ground is read past the cells that the tool has cleared, and a slope that goes on from there is followed back.
        let surface = |strip: &Strip, point: DVec2| {
            let (start, step) = (place(strip, past_lip(strip, point.x)), strip.normal * around.clearance(strip.normal));
            let height = |steps: f64| around.ground_ahead(start + step * steps, lag(strip)) - motion.position.z;
            let near = height(1.0);
            if near <= point.y {
                return near;
            }
            let next = height(1.5);
            let rise = if next == near { 0.0 } else { 2.0 * minmod(next - near, height(2.0) - next) };
            if next >= near {
                return near - rise;
            }
            // A heap may be too short for that, but it goes on in the soil that lies on the edge.
            let on_edge =
                around.own_soil(place(strip, strip.tip.x) - lag(strip), near + motion.position.z) - motion.position.z;
            (near - rise).max(on_edge.min(near + step.length()))
        };
        for strip in sections.strips.iter_mut().filter(|strip| strip.tip != NOWHERE) {
            strip.surface = surface(strip, strip.tip);
            if !strip.is_engaged() && strip.heel != strip.tip && strip.heel != NOWHERE {
                (strip.tip, strip.surface) = (strip.heel, surface(strip, strip.heel));
            }
        }
        if !sections.strips.iter().any(Strip::is_engaged) {
            return Ok(());
        }

        // Under a face that overhangs, the soil just ahead of the tip has been cleared too, so look past the face.
        for round in 0..=LOOKS {
            sections.find_fronts(edge);
            let mut has_risen = false;
            for strip in sections.strips.iter_mut().filter(|strip| round < LOOKS && strip.is_engaged()) {
                if strip.fronts[0].x > strip.tip.x + 1e-6 {
                    let beyond = surface(strip, strip.tip.with_x(strip.fronts[0].x));
                    has_risen |= beyond > strip.surface;
                    strip.surface = strip.surface.max(beyond);
                }
            }
            if !has_risen {
                break;
            }
        }
        let engaged = sections.strips.iter().enumerate().filter(|(_, strip)| strip.is_engaged());
        self.faces.extend(engaged.map(|(index, strip)| {
            let (way, normal) = (way * strip.sense, strip.normal);
            let roundness = roundness(strip);
            let [lean, edge_lean] = strip.fronts.map(|front| {
                let (back, rise) = (strip.tip.x - front.x, front.y - strip.tip.y);
                let lean = if rise < 1e-9 { FLAT } else { back * way.dot(normal) / rise };
                if roundness <= 0.0 {
                    return lean;
                }
                // The lugs of a round body are in the soil that they trap, and no blades.
                let middle = strip.tip.midpoint(front);
                let out = (place(strip, middle.x) - (motion.position + outline.centre).truncate()).dot(normal);
                let leans = [lean, (middle.y - outline.centre.z) / out.max(1e-9)].map(|it| it.clamp(-SHALLOW, SHALLOW));
                leans[0] + roundness * (leans[1] - leans[0])
            });
            Face {
                strip: index,
                tip: place(strip, strip.tip.x).extend(motion.position.z + strip.tip.y),
                way,
                normal,
                depth: strip.surface - strip.tip.y,
                lean,
                edge_lean,
                lag: lag(strip),
                clearance: around.clearance(normal)
                    + (past_lip(strip, strip.fronts[0].x) - strip.tip.x).max(0.0) * way.dot(normal),
            }
        }));
        Ok(())
    }
}
