//! Upright sections through the part of a tool that is low enough to be in soil. This file knows nothing of the ground.
//!
//! A point of the tool is ahead of, across from and above the body's origin. One of a section is ahead and above.

use std::ops::Range;

use glam::{DMat3, DVec2, DVec3, Vec3Swizzles};

use super::underside::{HalfSpace, LowMesh};
use crate::{
    Result,
    soil::shape::{PreparedShape, capsule::Capsule},
};

/// Stands for no point. It is behind and above any real one.
pub const NOWHERE: DVec2 = DVec2::new(-1e30, 1e30);
/// Of two points that are about as low, the one ahead is the heel: a metre ahead counts as this much depth.
const TO_HEEL: DVec2 = DVec2::new(0.1, -1.0);
/// Likewise for the top, where being ahead only breaks a tie.
const TO_TOP: DVec2 = DVec2::new(1e-9, 1.0);
/// A corner beside a section is a tooth if it leads the section's tip by this much for each metre that it lies aside.
/// The edge of a blade that is angled by 60° leads by less.
const TOOTH_TAPER: f64 = 1.5;
/// A tooth is at most this many times as long as a tool's edge is high. What is longer is a tine, and cuts alone.
const LONGEST_TOOTH: f64 = 3.0;

#[derive(Clone, Copy)]
pub struct Strip {
    /// Where its section is.
    pub across: f64,
    /// 1 if it moves along the slicing direction, and −1 if against it.
    pub sense: f64,
    pub tip: DVec2,
    /// Its lowest point, which is the tip if the other is not in the soil.
    pub heel: DVec2,
    top: DVec2,
    /// How far ahead it reaches, of what may be in the soil.
    pub nose: f64,
    pub normal: DVec2,
    /// The height of the soil ahead.
    pub surface: f64,
    /// Its foremost points where it leaves the soil, and where its edge ends.
    pub fronts: [DVec2; 2],
    /// The tip of the section itself, and how far a tooth must reach to take the place of the tip.
    own_tip: DVec2,
    to_beat: f64,
    /// The sum of how far across its low corners are, and their number.
    corners: (f64, f64),
}

impl Strip {
    #[inline]
    pub fn is_engaged(&self) -> bool {
        self.surface > self.tip.y
    }
}

/// Which strip a place across is in.
#[derive(Clone, Copy, Default)]
struct Layout {
    left: f64,
    /// The strips in a metre, and the index of the last.
    density: f64,
    last: f64,
}

impl Layout {
    #[inline]
    fn index(self, across: f64) -> usize {
        ((across - self.left) * self.density).min(self.last) as u32 as usize
    }

    /// The strips that reach into a range across.
    #[inline]
    fn within(self, (low, high): (f64, f64)) -> Range<usize> {
        self.index(low)..self.index(high) + 1
    }
}

#[derive(Default)]
pub struct Sections {
    pub strips: Vec<Strip>,
    layout: Layout,
    low: LowMesh,
    /// For each of its vertices, where it is and how many sections lie to its left.
    points: Vec<DVec3>,
    ranks: Vec<u8>,
    /// No soil is higher.
    level: f64,
    /// Of a tool that is nothing else: the low ones, which stand in for its triangles.
    capsules: Vec<Capsule>,
    is_exact: bool,
}

/// `f64::min` and `max` spend instructions on NaN, which cannot come here.
#[inline(always)]
fn widened((low, high): (f64, f64), value: f64) -> (f64, f64) {
    (if value < low { value } else { low }, if value > high { value } else { high })
}

impl Sections {
    /// Like [`turn`](Self::turn), for a tool of capsules.
    fn turn_capsules(&mut self, capsules: &[Capsule], rotation: DMat3) -> Result<(f64, f64)> {
        let (level, mut range) = (self.level, (f64::MAX, f64::MIN));
        self.capsules.clear();
        self.capsules.try_reserve(capsules.len())?;
        self.points.try_reserve(2 * capsules.len())?;
        for capsule in capsules.iter().map(|it| it.mapped(|end| rotation * end)).filter(|it| it.bounds().min.z < level)
        {
            let at_level = [DVec2::X, DVec2::NEG_X].map(|way| capsule.mapped(DVec3::yzx).farthest(level, way));
            range = at_level.into_iter().flatten().fold(range, |range, side| widened(range, side.x));
            for end in capsule.ends.into_iter().filter(|end| end.z < level) {
                range = widened(widened(range, end.y - capsule.radius), end.y + capsule.radius);
            }
            self.points.extend(capsule.ends.map(|end| end - DVec3::Z * capsule.radius));
            self.capsules.push(capsule);
        }
        Ok(range)
    }

    /// Like [`trace`](Self::trace), for a tool of capsules.
    fn trace_capsules(&mut self, to_tip: DVec2) {
        let ways = [to_tip.normalize(), TO_HEEL.normalize(), DVec2::X];
        for strip in &mut self.strips {
            for capsule in self.capsules.iter().map(|it| it.mapped(|end| end.with_x(end.x * strip.sense))) {
                let Some(top) = capsule.farthest(strip.across, DVec2::Y) else { continue };
                let at_level = capsule.front(DVec2::new(strip.across, self.level)).map(|x| DVec2::new(x, self.level));
                let farthest = |way| capsule.farthest(strip.across, way).filter(|it| it.y < self.level).or(at_level);
                let [Some(tip), Some(heel), Some(nose)] = ways.map(farthest) else { continue };
                let farther = |own: DVec2, other: DVec2, way| if other.dot(way) > own.dot(way) { other } else { own };
                (strip.tip, strip.heel) = (farther(strip.tip, tip, to_tip), farther(strip.heel, heel, TO_HEEL));
                (strip.own_tip, strip.nose, strip.top) =
                    (strip.tip, strip.nose.max(nose.x), farther(strip.top, top, TO_TOP));
            }
        }
    }

    /// Takes the tool as `rotation` turns it, and gives how far across the part of it under `level` stretches.
    pub fn turn(&mut self, shape: &PreparedShape, rotation: DMat3, level: f64) -> Result<(f64, f64)> {
        (self.is_exact, self.level) = (!shape.mesh().capsules.is_empty(), level);
        self.points.clear();
        if self.is_exact {
            return self.turn_capsules(&shape.mesh().capsules, rotation);
        }
        self.low.cover(HalfSpace { up: rotation.row(2), level }, shape)?;
        let (vertices, mut range) = (&self.low.mesh.vertices, (f64::MAX, f64::MIN));
        self.ranks.clear();
        self.points.try_reserve(vertices.len())?;
        self.ranks.try_reserve(vertices.len())?;
        self.points.extend(vertices.iter().map(|&vertex| rotation * vertex));
        let mut whole = range;
        for point in &self.points {
            whole = widened(whole, point.y);
            if point.z < level {
                range = widened(range, point.y);
            }
        }
        for &[from, to] in if whole == range { &[] } else { &self.low.ridges[..] } {
            let (from, to) = (self.points[from as usize], self.points[to as usize]);
            if (from.z < level) != (to.z < level) {
                range = widened(range, from.y + (to.y - from.y) * ((level - from.z) / (to.z - from.z)));
            }
        }
        Ok(range)
    }

    /// Starts `count` strips from `left`, each with its section along its middle.
    pub fn lay_out(&mut self, left: f64, width: f64, count: usize, sense: impl Fn(f64) -> f64) -> Result<()> {
        self.layout = Layout { left, density: width.recip(), last: (count - 1) as f64 };
        self.strips.clear();
        self.strips.try_reserve(count)?;
        self.strips.extend((0..count).map(|index| left + (index as f64 + 0.5) * width).map(|across| Strip {
            across,
            sense: sense(across),
            tip: NOWHERE,
            heel: NOWHERE,
            top: NOWHERE.with_y(f64::MIN),
            nose: NOWHERE.x,
            normal: DVec2::ZERO,
            surface: f64::MIN,
            fronts: [NOWHERE; 2],
            own_tip: NOWHERE,
            to_beat: f64::MAX,
            corners: (0.0, 0.0),
        }));
        Ok(())
    }

    /// Finds the extremes of each section. A tip is the farthest point along `to_tip`.
    fn trace(&mut self, to_tip: DVec2) {
        let Self { strips, layout, low, points, ranks, level, .. } = self;
        let level = *level;
        ranks.clear();
        ranks.extend(points.iter().map(|point| {
            let index = layout.index(point.y);
            index as u8 + u8::from(strips[index].across <= point.y)
        }));
        for &[from, to] in &low.ridges {
            let (one, other) = (usize::from(ranks[from as usize]), usize::from(ranks[to as usize]));
            if one == other {
                continue;
            }
            let (from, to) = (points[from as usize], points[to as usize]);
            if from.z >= level && to.z >= level {
                continue;
            }
            let slope = (to - from).xz() / (to.y - from.y);
            for strip in &mut strips[one.min(other)..one.max(other)] {
                let point = (from.xz() + slope * (strip.across - from.y)) * DVec2::new(strip.sense, 1.0);
                if point.y < level && point.dot(to_tip) > strip.tip.dot(to_tip) {
                    strip.tip = point;
                }
                if point.y < level && point.dot(TO_HEEL) > strip.heel.dot(TO_HEEL) {
                    strip.heel = point;
                }
                if point.y < level && point.x > strip.nose {
                    strip.nose = point.x;
                }
                if point.dot(TO_TOP) > strip.top.dot(TO_TOP) {
                    strip.top = point;
                }
            }
        }
    }

    /// Finds the tips, whatever lies between the sections. `edge` is the height of the tool's edge.
    pub fn find_tips(&mut self, to_tip: DVec2, edge: f64) {
        let trace = if self.is_exact { Self::trace_capsules } else { Self::trace };
        trace(self, to_tip);
        if self.strips.iter().any(|strip| strip.tip == NOWHERE) && self.move_onto_tines() {
            trace(self, to_tip);
        }
        if !self.is_exact {
            self.join_teeth(to_tip, edge);
        }
    }

    /// Moves each section that has met nothing onto any tine in its strip, and tells whether there was one.
    fn move_onto_tines(&mut self) -> bool {
        for point in self.points.iter().filter(|point| point.z < self.level) {
            let corners = &mut self.strips[self.layout.index(point.y)].corners;
            *corners = (corners.0 + point.y, corners.1 + 1.0);
        }
        let missed = self.strips.iter_mut().filter(|strip| strip.tip == NOWHERE && strip.corners.1 > 0.0);
        missed.fold(false, |_, strip| {
            strip.across = strip.corners.0 / strip.corners.1;
            true
        })
    }

    /// Gives each strip beside a tooth the tip of that tooth. The soil between teeth breaks with them, as ahead of one edge.
    fn join_teeth(&mut self, to_tip: DVec2, edge: f64) {
        let mut least = [f64::MAX; 2];
        for strip in self.strips.iter_mut().filter(|strip| strip.tip != NOWHERE) {
            (strip.to_beat, strip.own_tip) = (strip.tip.dot(to_tip) + 1e-6, strip.tip);
            let least = &mut least[usize::from(strip.sense > 0.0)];
            *least = least.min(strip.to_beat);
        }
        let width = self.layout.density.recip();
        let reach = edge.max(width / 2.0);
        for point in &self.points {
            let (ahead, up) = (point.x * to_tip.x, point.z * to_tip.y);
            if (point.z >= self.level) | ((up - ahead <= least[0]) & (up + ahead <= least[1])) {
                continue;
            }
            let score = |strip: &Strip| up + strip.sense * ahead - TOOTH_TAPER * (point.y - strip.across).abs();
            let beside = &mut self.strips[self.layout.within((point.y - reach - width, point.y + reach + width))];
            // The flank of a ball leads the sections on one side too, but a tooth leads on both.
            let (left, right) = beside.split_at(beside.partition_point(|strip| strip.across < point.y));
            let leads = |side: &[Strip]| side.is_empty() || side.iter().any(|it| score(it) > it.own_tip.dot(to_tip));
            if !leads(left) || !leads(right) {
                continue;
            }
            for strip in beside.iter_mut().filter(|strip| (point.y - strip.across).abs() <= reach) {
                let tooth = DVec2::new(strip.sense * point.x, point.z);
                if score(strip) > strip.to_beat && tooth.distance(strip.own_tip) < LONGEST_TOOTH * edge {
                    (strip.to_beat, strip.tip) = (score(strip), tooth);
                }
            }
        }
    }

    /// Finds the fronts of the strips that are in soil.
    pub fn find_fronts(&mut self, edge: f64) {
        let mut heights = [(f64::MAX, f64::MIN); 2];
        for strip in self.strips.iter_mut().filter(|strip| strip.is_engaged()) {
            strip.fronts = [strip.surface, strip.surface.min(strip.tip.y + edge)].map(|height| NOWHERE.with_y(height));
            heights = [0, 1].map(|at| widened(heights[at], strip.fronts[at].y));
            for capsule in self.capsules.iter().filter(|_| self.is_exact) {
                let capsule = capsule.mapped(|end| end.with_x(end.x * strip.sense));
                for front in &mut strip.fronts {
                    front.x = capsule.front(DVec2::new(strip.across, front.y)).map_or(front.x, |x| x.max(front.x));
                }
            }
        }
        for &[a, b, c] in if self.is_exact { &[] } else { &self.low.mesh.triangles[..] } {
            let (a, b, c) = (self.points[a as usize], self.points[b as usize], self.points[c as usize]);
            let (low, high) = widened(widened((a.z, a.z), b.z), c.z);
            if heights.iter().all(|range| (high < range.0) | (low > range.1)) || low >= self.level {
                continue;
            }
            let (u, v) = (b - a, c - a);
            let twice_area = u.yz().perp_dot(v.yz());
            if twice_area.abs() < 1e-14 {
                continue;
            }
            let (to_u, to_v) = (-v.yz().perp() / twice_area, u.yz().perp() / twice_area);
            let crossed = self.layout.within(widened(widened((a.y, a.y), b.y), c.y));
            for strip in self.strips[crossed].iter_mut().filter(|it| it.is_engaged()) {
                for front in &mut strip.fronts {
                    let at = DVec2::new(strip.across, front.y) - a.yz();
                    let (s, t) = (at.dot(to_u), at.dot(to_v));
                    let ahead = strip.sense * (a.x + s * u.x + t * v.x);
                    if (s > -1e-9) & (t > -1e-9) & (s + t < 1.0 + 1e-9) & (ahead > front.x) {
                        front.x = ahead;
                    }
                }
            }
        }
        // A tool that is buried ends at its top, and a tooth rises to the tip of the section beside it.
        for strip in self.strips.iter_mut().filter(|strip| strip.is_engaged()) {
            for front in strip.fronts.iter_mut().filter(|front| front.x == NOWHERE.x) {
                *front = if front.y > strip.top.y { strip.top } else { strip.own_tip };
            }
        }
    }
}
