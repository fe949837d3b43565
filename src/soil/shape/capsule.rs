//! Spheres and capsules as they really are. A few square roots give what would take hundreds of their triangles.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::soil::base::frame::Bounds;

/// The most in a body that keeps its exact shape.
pub const MOST_CAPSULES: usize = 32;

/// The points within `radius` of a line. A sphere's two ends are the same.
#[derive(Clone, Copy, PartialEq)]
pub struct Capsule {
    pub ends: [DVec3; 2],
    pub radius: f64,
}

/// A circle of that `radius` slides along a line: out by `gain`, and by `drift` from `aside` of a ray that points out.
/// This gives the share of the way at which it reaches farthest along that ray, and by how much more than its centre.
#[inline(always)]
fn crest(radius: f64, gain: f64, aside: f64, drift: f64) -> Option<(f64, f64)> {
    let share = if drift.abs() > 1e-12 * radius {
        (radius * gain / (drift.abs() * (gain * gain + drift * drift).sqrt()) - aside / drift).clamp(0.0, 1.0)
    } else {
        f64::from(gain > 0.0)
    };
    let squared = radius * radius - (aside + drift * share) * (aside + drift * share);
    (squared >= 0.0).then(|| (share, squared.sqrt()))
}

impl Capsule {
    /// Through a map that keeps lengths.
    #[inline(always)]
    pub fn mapped(self, map: impl Fn(DVec3) -> DVec3) -> Self {
        Self { ends: [map(self.ends[0]), map(self.ends[1])], ..self }
    }

    #[inline(always)]
    pub fn bounds(self) -> Bounds {
        let [a, b] = self.ends;
        Bounds { min: a.min(b) - self.radius, max: a.max(b) + self.radius }
    }

    /// The x and z of the point of its section at that `y` which is farthest along a unit `way`.
    #[inline(always)]
    pub fn farthest(self, y: f64, way: DVec2) -> Option<DVec2> {
        let (start, along) = (self.ends[0], self.ends[1] - self.ends[0]);
        let (share, reach) = crest(self.radius, along.xz().dot(way), start.y - y, along.y)?;
        Some(start.xz() + along.xz() * share + way * reach)
    }

    /// The greatest x that it has on the line at that y and z.
    #[inline(always)]
    pub fn front(self, line: DVec2) -> Option<f64> {
        let (start, along) = (self.ends[0], self.ends[1] - self.ends[0]);
        let (from_line, drift) = (start.yz() - line, along.yz().length_squared().sqrt());
        let way = if drift > 1e-12 * self.radius { along.yz() / drift } else { DVec2::X };
        let squared = self.radius * self.radius - from_line.perp_dot(way) * from_line.perp_dot(way);
        if squared <= 0.0 {
            return None;
        }
        crest(squared.sqrt(), along.x, from_line.dot(way), drift)
            .map(|(share, reach)| start.x + along.x * share + reach)
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;

    #[test]
    fn sections_and_fronts_are_those_of_a_row_of_spheres() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut number = || f64::from(random.next_u32()) / f64::from(u32::MAX) - 0.5;
        for case in 0..400 {
            let [start, along, probe] = [(); 3].map(|()| DVec3::new(number(), number(), number()));
            let along = along * [DVec3::ONE, DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z][case % 5];
            let (capsule, way) = (Capsule { ends: [start, start + along], radius: 0.6 }, probe.xz().normalize());
            let best = |reach: &dyn Fn(DVec3) -> f64| {
                let reaches = (0..=2000).map(|step| reach(start + along * (f64::from(step) / 2000.0)));
                reaches.filter(|it| !it.is_nan()).reduce(f64::max)
            };
            let pairs = [
                (
                    capsule.farthest(probe.y, way).map(|it| it.dot(way)),
                    best(&|at| at.xz().dot(way) + (0.36 - (at.y - probe.y) * (at.y - probe.y)).sqrt()),
                ),
                (capsule.front(probe.yz()), best(&|at| at.x + (0.36 - at.yz().distance_squared(probe.yz())).sqrt())),
            ];
            for (exact, sampled) in pairs {
                assert!((exact.unwrap_or(9.0) - sampled.unwrap_or(9.0)).abs() < 1e-4, "{case}: {exact:?} {sampled:?}");
            }
        }
    }
}
