//! Draws a flat, convex face of four corners a row of cells at a time, with the cells of a row in the lanes of vectors.
//!
//! Over a cell, the face is highest and lowest where an edge enters or leaves the cell, or at a corner of the cell.

use std::array::from_fn;

use glam::{DVec2, DVec3, IVec2};

use super::columns::in_steps;
use crate::{
    Result,
    soil::base::{frame::whole, lanes::LANES},
};

/// In cells. An edge that is narrower is taken to be this wide, so that all of its height falls in one cell.
const NARROWEST: f64 = 1e-9;
/// In cells along a row. An edge counts in a cell that it comes this near, and a corner counts if it is half as far
/// inside the face. So a corner that lies on an edge is never lost between the two.
const TOUCH: f64 = 1e-8;
/// Beyond any stamp, in cells and in steps.
const FAR: f64 = 1e9;

/// `f64::min` and `max` spend instructions on NaN, which cannot come here.
#[inline(always)]
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A number for each edge.
type Each = [f64; 4];

/// The least of `lows` and the greatest of `highs`, among the edges whose `weights` are positive.
#[inline(always)]
fn extent(lows: Each, highs: Each, weights: Each) -> [f64; 2] {
    let [a, b, c, d] = from_fn(|edge| if weights[edge] > 0.0 { lows[edge] } else { FAR });
    let [e, f, g, h] = from_fn(|edge| if weights[edge] > 0.0 { highs[edge] } else { -FAR });
    [lesser(lesser(a, c), lesser(b, d)), greater(greater(e, g), greater(f, h))]
}

/// Where the face meets the line between two rows.
#[derive(Clone, Copy)]
struct Line {
    y: f64,
    /// The share of each edge's way that lies before it, and the x there.
    shares: Each,
    xs: Each,
    /// The x between which it is in the face.
    inside: [f64; 2],
}

pub struct Scan {
    /// Each edge's x, y and z at its end with the lesser y, and how far they go to the other.
    starts: [Each; 3],
    ways: [Each; 3],
    /// The share of each edge's way that it makes in a cell along x, and along y.
    paces: [Each; 2],
    /// A point of the face's plane, and its gradient, which means nothing if it is upright.
    point: DVec3,
    gradient: DVec2,
    /// Its lowest and its highest.
    heights: [f64; 2],
}

impl Scan {
    /// The cell at x covers x to x + 1.
    #[inline(always)]
    pub fn new([a, b, c, d]: [DVec3; 4]) -> Self {
        let (from, to): ([Each; 3], [Each; 3]) = (
            from_fn(|axis| [a[axis], b[axis], c[axis], d[axis]]),
            from_fn(|axis| [b[axis], c[axis], d[axis], a[axis]]),
        );
        let end = |from: &[Each; 3], to: &[Each; 3], first: &[Each; 3], second: &[Each; 3]| -> [Each; 3] {
            from_fn(|axis| {
                from_fn(|edge| if from[1][edge] <= to[1][edge] { first[axis][edge] } else { second[axis][edge] })
            })
        };
        let (starts, ends) = (end(&from, &to, &from, &to), end(&from, &to, &to, &from));
        let ways: [Each; 3] = from_fn(|axis| from_fn(|edge| ends[axis][edge] - starts[axis][edge]));
        let paces = from_fn(|axis| ways[axis].map(|way| greater(way.abs(), NARROWEST).recip().copysign(way)));
        let normal = (c - a).cross(d - b);
        Self {
            starts,
            ways,
            paces,
            point: a,
            gradient: normal.truncate() * -greater(normal.z.abs(), 1e-30).recip().copysign(normal.z),
            heights: extent(from[2], from[2], [1.0; 4]),
        }
    }

    #[inline(always)]
    fn line(&self, y: f64) -> Line {
        let crossings: Each = from_fn(|edge| (y - self.starts[1][edge]) * self.paces[1][edge]);
        let shares = crossings.map(|share| lesser(greater(share, 0.0), 1.0));
        let xs = from_fn(|edge| self.starts[0][edge] + self.ways[0][edge] * shares[edge]);
        // An edge that ends on the line meets it, whichever way its share has been rounded.
        let [left, right] = extent(xs, xs, crossings.map(|share| share * (1.0 - share) + 1e-14));
        Line { y, shares, xs, inside: [left + TOUCH / 2.0, right - TOUCH / 2.0] }
    }

    /// The lowest and the highest of the face over the cell at `x` between two lines. With none they are the wrong way round.
    #[inline(always)]
    fn range(&self, x: f64, [near, far]: [&Line; 2], [low, high]: [&Line; 2]) -> (f64, f64) {
        let mut range = (FAR, -1.0);
        for edge in 0..4 {
            let (pace, left) = (self.paces[0][edge], x - self.starts[0][edge]);
            let (one, other) = ((left - TOUCH) * pace, (left + (1.0 + TOUCH)) * pace);
            let (from, to) =
                (greater(lesser(one, other), near.shares[edge]), lesser(greater(one, other), far.shares[edge]));
            let (first, last) =
                (self.starts[2][edge] + self.ways[2][edge] * from, self.starts[2][edge] + self.ways[2][edge] * to);
            range = if from < to {
                (lesser(range.0, lesser(first, last)), greater(range.1, greater(first, last)))
            } else {
                range
            };
        }
        for (line, x) in [(low, x + f64::from(self.gradient.x < 0.0)), (high, x + f64::from(self.gradient.x >= 0.0))] {
            let z = self.point.z + self.gradient.y * (line.y - self.point.y) + self.gradient.x * (x - self.point.x);
            let is_inside = (x > line.inside[0]) & (x < line.inside[1]);
            range = if is_inside { (lesser(range.0, z), greater(range.1, z)) } else { range };
        }
        (greater(range.0, self.heights[0]), lesser(range.1, self.heights[1]))
    }

    /// It reaches from the cell `min` to `max`. `put` is given each cell under it, with its bottom and top there.
    #[inline(always)]
    pub fn draw(&self, [min, max]: [IVec2; 2], mut put: impl FnMut(IVec2, [i32; 2]) -> Result<()>) -> Result<()> {
        let mut near = Line { y: min.y.into(), shares: [0.0; 4], xs: self.starts[0], inside: [FAR, -FAR] };
        for y in min.y..max.y + 1 {
            let far = self.line(near.y + 1.0);
            let [left, right] = extent(
                from_fn(|edge| lesser(near.xs[edge], far.xs[edge])),
                from_fn(|edge| greater(near.xs[edge], far.xs[edge])),
                from_fn(|edge| far.shares[edge] - near.shares[edge]),
            );
            let by_height = if self.gradient.y < 0.0 { [&far, &near] } else { [&near, &far] };
            let (mut x, last) = (whole(left - 1e-6).max(min.x), whole(right).min(max.x));
            while x <= last {
                let mut steps = [[0; LANES]; 2];
                let [bottoms, tops] = &mut steps;
                for lane in 0..LANES {
                    let range = self.range(f64::from(x + lane as i32), [&near, &far], by_height);
                    let [bottom, top] = in_steps(range);
                    (bottoms[lane], tops[lane]) = (bottom, if range.0 <= range.1 { top } else { 0 });
                }
                // A loop this short is unrolled, and then vectorised only if its results are stored side by side.
                std::hint::black_box(&mut steps);
                let [bottoms, tops] = &steps;
                for lane in 0..LANES.min((last - x) as usize + 1) {
                    if tops[lane] > 0 {
                        put(IVec2::new(x + lane as i32, y), [bottoms[lane], tops[lane]])?;
                    }
                }
                x += LANES as i32;
            }
            near = far;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use glam::DQuat;
    use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::soil::base::{area::Area, frame::Bounds};

    /// The part of a polygon where `side` is not negative.
    fn clipped(polygon: Vec<DVec3>, side: impl Fn(DVec3) -> f64) -> Vec<DVec3> {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&from, &to)| {
            let crossing = from.lerp(to, side(from) / (side(from) - side(to)));
            [(side(from) >= 0.0).then_some(from), (side(from) * side(to) < 0.0).then_some(crossing)]
        });
        kept.flatten().collect()
    }

    /// The lowest and the highest of a face over a cell that is grown by `margin`.
    fn heights_over(corners: [DVec3; 4], cell: IVec2, margin: f64) -> Option<(f64, f64)> {
        let part = (0..2).fold(corners.to_vec(), |polygon, axis| {
            let start = f64::from(cell[axis]);
            clipped(clipped(polygon, |it| it[axis] - start + margin), |it| start + 1.0 + margin - it[axis])
        });
        let Bounds { min, max } = Bounds::round(part.iter().copied());
        (!part.is_empty()).then_some((min.z, max.z))
    }

    /// Each cell of a face's box, with what is drawn there.
    fn drawn(corners: [DVec3; 4]) -> HashMap<IVec2, Option<[i32; 2]>> {
        let Bounds { min, max } = Bounds::round(corners.into_iter());
        let [min, max] = [min, max].map(|it| it.truncate().as_ivec2());
        let mut cells: HashMap<_, _> = Area::pair(min, max).cells().map(|cell| (cell, None)).collect();
        let put = |cell, steps| {
            assert_eq!(cells.insert(cell, Some(steps)), Some(None));
            Ok(())
        };
        Scan::new(corners).draw([min, max], put).unwrap();
        cells
    }

    #[test]
    fn each_cell_gets_the_heights_of_the_face_cut_to_its_square() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut number = || f64::from(random.next_u32()) / f64::from(u32::MAX);
        for case in 0..1500 {
            // Any way up, upright, upright along a row, upright across the rows, and level.
            let (upright, any) =
                (DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2), DVec3::new(number(), number(), number()));
            let turn = [
                DQuat::from_scaled_axis(any * 6.0),
                DQuat::from_rotation_z(any.x * 6.0) * upright,
                upright,
                DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2),
                DQuat::IDENTITY,
            ][case % 5];
            let ways = [DVec3::X, DVec3::Y, DVec3::NEG_X, DVec3::NEG_Y];
            let mut corners = ways.map(|way| (turn * way * (14.0 * number()) + any + 15.0) * DVec3::new(1.0, 1.0, 9.0));
            corners[3] = corners[3 - case % 2];
            for (cell, steps) in drawn(corners) {
                assert_eq!(steps, heights_over(corners, cell, 0.0).map(in_steps), "{case}: {cell}");
            }
        }
    }

    #[test]
    fn a_face_whose_edges_and_corners_lie_on_the_lattice_has_no_gap() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut half = |most: u32| f64::from(random.next_u32() % (4 * most + 1)) / 2.0 - f64::from(most);
        for case in 0..20_000 {
            let [one, other] = [0; 2].map(|_| DVec3::new(half(4), half(4), 10.0 * half(9)));
            let first = DVec3::new(half(1) + 12.0, half(1) + 12.0, 200.25) + [0.0, 1e-6][case % 2];
            let mut corners = [first, first + one, first + one + other, first + other];
            corners[3] = corners[3 - case / 2 % 2];
            let corners = corners.map(|it| it + DVec3::new(half(1), half(1), 0.0) * [0.0, 2e-15][case / 4 % 2]);
            let whole = Bounds::round(corners.into_iter());
            let is_along_a_line = whole.max.y - whole.min.y < 1e-9 && (whole.max.y - whole.max.y.round()).abs() < 1e-9;
            for (cell, steps) in drawn(corners) {
                let holds = |outer: Option<(f64, f64)>, inner: Option<(f64, f64)>, slack: f64| {
                    inner.is_none_or(|it| outer.is_some_and(|outer| outer.0 - slack < it.0 && it.1 < outer.1 + slack))
                };
                let [least, most] = [-1e-7, 1e-7].map(|margin| heights_over(corners, cell, margin));
                let most = most.map(|it| if is_along_a_line { (whole.min.z, whole.max.z) } else { it });
                let range = steps.map(|[bottom, top]| (bottom.into(), top.into()));
                assert!(holds(range, least, 0.001) && holds(most, range, 1.001), "{case}: {cell} has {steps:?}");
            }
        }
    }
}
