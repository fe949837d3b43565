//! Plates, to build vessels, roofs and walls from.

use glam::DVec3;
use talus::soil::{Geometry, Pose, Shape};

/// The box between two opposite corners.
#[derive(Clone, Copy, Debug)]
pub struct Plate(pub [f64; 3], pub [f64; 3]);

impl Plate {
    /// A level square that is centred over the origin.
    pub fn level(half_width: f64, bottom: f64, thickness: f64) -> Self {
        Self([-half_width, -half_width, bottom], [half_width, half_width, bottom + thickness])
    }

    /// Four walls that stand round the space of this box.
    pub fn walls(self, thickness: f64) -> [Self; 4] {
        let Self([left, front, bottom], [right, back, top]) = self;
        [
            Self([left - thickness, front - thickness, bottom], [left, back + thickness, top]),
            Self([right, front - thickness, bottom], [right + thickness, back + thickness, top]),
            Self([left, front - thickness, bottom], [right, front, top]),
            Self([left, back, bottom], [right, back + thickness, top]),
        ]
    }

    pub fn shape(self) -> Shape<'static> {
        let (low, high) = (DVec3::from(self.0), DVec3::from(self.1));
        let geometry = Geometry::Box { half_extents: ((high - low) / 2.0).into() };
        Shape { geometry, offset: Pose::at(low.midpoint(high).into()) }
    }
}
