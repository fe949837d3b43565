//! The radii that grains may have, and their masses in the field's whole units.

use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub radius: f64,
    pub mass: i64,
}

impl Size {
    pub fn volume(self) -> f64 {
        ball(self.radius)
    }
}

pub(super) fn ball(radius: f64) -> f64 {
    4.0 / 3.0 * PI * radius * radius * radius
}

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub smallest: f64,
    pub largest: f64,
    /// The units of mass in a cubic metre of solid grain.
    pub units_per_volume: f64,
}

impl Sizes {
    /// The size that is a `share` of the way through the range.
    pub fn at(&self, share: f64) -> Size {
        self.up_to(self.smallest + (self.largest - self.smallest) * share)
    }

    /// The largest size up to `radius` that weighs a whole number of units, or else the smallest size. A host that
    /// weighs its own grains then rounds each to the same number as we do.
    pub fn up_to(&self, radius: f64) -> Size {
        let units = libm::floor(ball(radius) * self.units_per_volume);
        self.of(libm::cbrt(units / self.units_per_volume / ball(1.0)).min(radius).max(self.smallest))
    }

    pub fn of(&self, radius: f64) -> Size {
        Size { radius, mass: libm::round(ball(radius) * self.units_per_volume) as i64 }
    }
}
