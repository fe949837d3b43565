//! Pours a bed one grain at a time. Each is dropped at random, and rolls over the others until three hold it.

use glam::{DMat3, DVec3};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::bins::{ACROSS, Bins, Sphere, floor};
use crate::{Result, memory};

/// A grain that has met this many others and not come to rest is dropped again elsewhere.
const MOST_CONTACTS: usize = 24;
/// How many grains compete for the next place. With this many they fill 58.3% of space. Under its own weight
/// that comes to the 59% of a bed that is poured in LAMMPS; a denser one resists a wheel too much.
const WAITING: usize = 16;
/// Lengths under this, in largest diameters, are rounding.
pub const ROUNDING: f64 = 1e-9;
/// A grain may lie bare only if each of three supports bears this share of its weight, so that a nudge does not tip it out.
const LEAST_SHARE: f64 = 0.03;

/// The share of its weight that each of three spheres bears of a grain at `center`. A negative one would have to pull.
fn shares(center: DVec3, supports: [DVec3; 3]) -> DVec3 {
    let normals = DMat3::from_cols_array_2d(&supports.map(|support| (center - support).normalize().into()));
    let [a, b, c] = [normals.x_axis, normals.y_axis, normals.z_axis];
    DVec3::new(b.cross(c).z, c.cross(a).z, a.cross(b).z) / normals.determinant()
}

pub fn holds(center: DVec3, supports: [DVec3; 3]) -> bool {
    shares(center, supports).cmpge(DVec3::splat(LEAST_SHARE)).all()
}

/// The circle on which a grain rolls over one or two others.
struct Arc {
    center: DVec3,
    /// From there to its top, and to its side on the grain's way down.
    up: DVec3,
    out: DVec3,
}

impl Arc {
    fn over(grain: &Sphere, first: DVec3, second: Option<DVec3>) -> Option<Self> {
        let axis = second.map_or(DVec3::Z.cross(grain.center - first), |second| second - first).try_normalize()?;
        let arm = (grain.center - first).reject_from_normalized(axis);
        let up = DVec3::Z.reject_from_normalized(axis).try_normalize()?;
        let out = axis.cross(up) * axis.cross(up).dot(arm).signum();
        Some(Self { center: grain.center - arm, up: up * arm.length(), out: out * arm.length() })
    }

    /// Rolls `grain` down until it meets a sphere, which it gives, or to the side of the circle, where it falls off.
    fn roll(&self, bed: &Bins, grain: &mut Sphere, supports: &[Sphere]) -> Option<Sphere> {
        let squared = self.up.length_squared();
        let (start, end) = ((grain.center - self.center).dot(self.out) / squared, self.center + self.out);
        if (grain.center - self.center).dot(self.up) <= 0.0 {
            return None;
        }
        // The sine and the cosine of the angle from the top.
        let (mut first, mut met) = ((1.0, 0.0), None);
        let reach = grain.radius + 0.5 + 0.3 * squared.sqrt();
        bed.within(grain.center.min(end) - reach, grain.center.max(end) + reach, |other| {
            let (offset, distance) = (other.center - self.center, grain.radius + other.radius);
            let (a, b) = (offset.dot(self.up), offset.dot(self.out));
            let c = (squared + offset.length_squared() - distance * distance) / 2.0;
            let (length, rest) = (a * a + b * b, a * a + b * b - c * c);
            if rest > 0.0 && supports.iter().all(|support| support.index != other.index) {
                let (sin, cos) = ((b * c - a * rest.sqrt()) / length, (a * c + b * rest.sqrt()) / length);
                if cos > 0.0 && sin > start - ROUNDING && sin < first.0 {
                    (first, met) = ((sin, cos), Some(other));
                }
            }
        });
        grain.center = self.center + self.out * first.0 + self.up * first.1;
        met
    }
}

/// Lowers `grain` onto the first sphere under it, if there is one within `most`.
fn fall(bed: &Bins, grain: &mut Sphere, most: f64) -> Option<Sphere> {
    let (reach, mut landing) = (grain.radius + 0.5, None::<(f64, Sphere)>);
    bed.within(grain.center - reach - DVec3::Z * most, grain.center + DVec3::new(reach, reach, 0.0), |other| {
        let distance = grain.radius + other.radius;
        let rise = distance * distance - (other.center - grain.center).truncate().length_squared();
        if rise > ROUNDING && landing.is_none_or(|(level, _)| other.center.z + rise.sqrt() > level) {
            landing = Some((other.center.z + rise.sqrt(), other));
        }
    });
    landing.map(|(level, other)| (grain.center.z = level, other).1)
}

/// Where a grain that is let go above the bed comes to rest.
fn settle(bed: &Bins, mut grain: Sphere) -> Option<Sphere> {
    /// In largest diameters: more than the depth of any hollow in the bed's surface.
    const LONGEST_FALL: f64 = 6.0;
    let (mut first, mut second) = (fall(bed, &mut grain, LONGEST_FALL)?, None::<Sphere>);
    for _ in 0..MOST_CONTACTS {
        let arc = Arc::over(&grain, first.center, second.map(|it| it.center))?;
        match (arc.roll(bed, &mut grain, &[first, second.unwrap_or(first)]), second) {
            (None, _) => (first, second) = (fall(bed, &mut grain, LONGEST_FALL)?, None),
            (Some(met), None) => second = Some(met),
            (Some(met), Some(other)) => {
                let shares = shares(grain.center, [first, other, met].map(|it| it.center));
                if shares.cmpge(DVec3::ZERO).all() {
                    let mut is_clear = true;
                    bed.near(grain, -ROUNDING, |_| is_clear = false);
                    return is_clear.then_some(grain);
                }
                (first, second) = (if shares.x < shares.y { other } else { first }, Some(met));
            }
        }
    }
    None
}

/// A bed that is full from height 0 to about `height`. `draw` gives a radius of at most a half for a number from 0 to 1,
/// and each sphere's index counts its calls.
pub fn pour(seed: u64, height: f64, mut draw: impl FnMut(f64) -> Result<f64>) -> Result<Bins> {
    /// The bed starts this far under 0 and ends half as far over `height`, since its first and last layers are not typical.
    const SPARE: f64 = 3.0;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut unit = || (random.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
    let (mut bed, side) = (Bins::new([])?, f64::from(ACROSS));
    // The floor's spheres overlap, so that nothing falls through, and stand at random heights, so that no crystal grows.
    for cell in 0..4 * ACROSS * ACROSS {
        let corner =
            DVec3::new(f64::from(cell % (2 * ACROSS)), f64::from(cell / (2 * ACROSS)), -2.0 * SPARE - 2.0) / 2.0;
        let center = corner + DVec3::new(unit() / 2.0, unit() / 2.0, unit());
        bed.insert(Sphere { center, radius: 0.5, index: u32::MAX - cell as u32 })?;
    }
    // Grains that have found a pocket wait there, and the lowest goes in. That keeps the bed level, and fills its deepest
    // pockets first, as the shaking of a real pour does.
    let (mut waiting, mut top, mut index) = (memory::with_capacity::<Sphere>(WAITING)?, -SPARE, 0);
    loop {
        while waiting.len() < WAITING {
            let grain = Sphere { center: DVec3::Z * (top + 1.0), radius: draw(unit())?, index };
            waiting.push(drop_anywhere(&bed, grain, &mut unit));
            index += 1;
        }
        let lower = |a: usize, b: usize| if waiting[b].center.z < waiting[a].center.z { b } else { a };
        let grain = waiting.swap_remove((0..WAITING).fold(0, lower));
        if grain.center.z > height + SPARE / 2.0 {
            return Ok(bed);
        }
        bed.insert(grain)?;
        top = top.max(grain.center.z);
        for other in &mut waiting {
            let apart = other.center - grain.center;
            let nearest = |along: f64| along - side * f64::from(floor(along / side + 0.5));
            let distance = grain.radius + other.radius;
            if DVec3::new(nearest(apart.x), nearest(apart.y), apart.z).length_squared() < distance * distance {
                *other = drop_anywhere(&bed, Sphere { center: DVec3::Z * (top + 1.0), ..*other }, &mut unit);
            }
        }
    }
}

/// Lets `grain` go from its height at random places, until it comes to rest.
fn drop_anywhere(bed: &Bins, grain: Sphere, unit: &mut impl FnMut() -> f64) -> Sphere {
    loop {
        let center = DVec3::new(unit() * f64::from(ACROSS), unit() * f64::from(ACROSS), grain.center.z);
        if let Some(rested) = settle(bed, Sphere { center, ..grain }) {
            return rested;
        }
    }
}
