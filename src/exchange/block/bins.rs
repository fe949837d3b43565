//! Spheres in a box that repeats in x and y, filed by upright columns.

use glam::{DVec3, IVec2};

use crate::{Result, memory};

/// The columns along a side of the box. Each is as wide as the largest grain, which is the block's unit of length.
pub const ACROSS: i32 = 14;

#[derive(Clone, Copy)]
pub struct Sphere {
    pub center: DVec3,
    pub radius: f64,
    /// Its place in a list of the caller's.
    pub index: u32,
}

/// The integer at or below `value`.
#[inline]
pub fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}

/// Each column ascends.
pub struct Bins(Vec<Vec<Sphere>>);

impl Bins {
    pub fn new(spheres: impl IntoIterator<Item = Sphere>) -> Result<Self> {
        let mut bins = Self(memory::filled(Vec::new(), (ACROSS * ACROSS) as usize)?);
        spheres.into_iter().try_for_each(|sphere| bins.insert(sphere))?;
        Ok(bins)
    }

    /// The column that the unbounded `bin` repeats, and the way from it to there.
    #[inline]
    fn column(bin: IVec2) -> (usize, DVec3) {
        let home = bin.rem_euclid(IVec2::splat(ACROSS));
        ((home.x + ACROSS * home.y) as usize, (bin - home).as_dvec2().extend(0.0))
    }

    pub fn insert(&mut self, sphere: Sphere) -> Result<()> {
        let (column, shift) = Self::column(IVec2::new(floor(sphere.center.x), floor(sphere.center.y)));
        let column = &mut self.0[column];
        column.try_reserve(1)?;
        let place = column.partition_point(|other| other.center.z <= sphere.center.z);
        column.insert(place, Sphere { center: sphere.center - shift, ..sphere });
        Ok(())
    }

    pub fn all(&self) -> impl Iterator<Item = Sphere> {
        self.0.iter().flatten().copied()
    }

    /// Visits each image whose centre is in the box from `low` to `high`, and some that are beside it.
    #[inline]
    pub fn within(&self, low: DVec3, high: DVec3, mut visit: impl FnMut(Sphere)) {
        for y in floor(low.y)..=floor(high.y) {
            for x in floor(low.x)..=floor(high.x) {
                let (column, shift) = Self::column(IVec2::new(x, y));
                let column = &self.0[column];
                let first = column.partition_point(|sphere| sphere.center.z < low.z);
                for sphere in column[first..].iter().take_while(|sphere| sphere.center.z <= high.z) {
                    visit(Sphere { center: sphere.center + shift, ..*sphere });
                }
            }
        }
    }

    /// Visits each other sphere whose gap to `sphere` is under `gap`.
    #[inline]
    pub fn near(&self, sphere: Sphere, gap: f64, mut visit: impl FnMut(Sphere)) {
        let reach = sphere.radius + 0.5 + gap;
        self.within(sphere.center - reach, sphere.center + reach, |other| {
            let most = sphere.radius + other.radius + gap;
            if other.index != sphere.index && other.center.distance_squared(sphere.center) < most * most {
                visit(other);
            }
        });
    }
}
