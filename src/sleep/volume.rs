//! The volumes that hosts put round their moving objects.

use glam::DVec4;

use super::options::non_negative;
use crate::{
    Result,
    error::{finite, in_range, invalid},
};

/// The most wake volumes in one update.
pub const MAX_VOLUMES: usize = 65_536;

/// Keeps the products of lengths, speeds and times far from overflow.
pub(super) const LARGEST: f64 = 1e12;

/// A wake volume's shape, in its own frame and in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Shape {
    /// Everything within `radius` of the centre.
    Sphere { radius: f64 },
    /// Everything within `radius` of the z axis between `-half_length` and `half_length`.
    Capsule { radius: f64, half_length: f64 },
    /// A box round the centre.
    Box { half_extents: [f64; 3] },
}

/// A volume that holds the whole of one moving object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WakeVolume {
    /// Its shape.
    pub shape: Shape,
    /// Its centre, in metres.
    pub center: [f64; 3],
    /// The quaternion `[w, x, y, z]` that turns the shape into the world, of any length but 0. A sphere ignores it.
    pub rotation: [f64; 4],
    /// In m/s. The volume is swept along it over the step.
    pub velocity: [f64; 3],
    /// In rad/s. The volume grows by as much as the turn can move it in the step.
    pub angular_velocity: [f64; 3],
}

impl WakeVolume {
    /// A volume at rest and not turned.
    pub fn new(shape: Shape, center: [f64; 3]) -> Self {
        Self { shape, center, rotation: [1.0, 0.0, 0.0, 0.0], velocity: [0.0; 3], angular_velocity: [0.0; 3] }
    }

    /// A sphere at rest.
    pub fn sphere(center: [f64; 3], radius: f64) -> Self {
        Self::new(Shape::Sphere { radius }, center)
    }

    pub(super) fn check(&self, index: usize) -> Result<()> {
        let bounded = |field: &str, values: &[f64], least: f64| {
            let check = |&value| in_range(format_args!("volumes[{index}].{field}"), value, least..=LARGEST).map(drop);
            values.iter().try_for_each(check)
        };
        for value in self.center {
            finite(format_args!("volumes[{index}].center"), value)?;
        }
        bounded("velocity", &self.velocity, -LARGEST)?;
        bounded("angular_velocity", &self.angular_velocity, -LARGEST)?;
        match self.shape {
            Shape::Sphere { radius } => return non_negative(format_args!("volumes[{index}].radius"), radius),
            Shape::Capsule { radius, half_length } => {
                bounded("radius", &[radius], 0.0)?;
                bounded("half_length", &[half_length], 0.0)?;
            }
            Shape::Box { half_extents } => bounded("half_extents", &half_extents, 0.0)?,
        }
        if !DVec4::from(self.rotation).length_squared().is_normal() {
            let rotation = format_args!("{:?}", self.rotation);
            return Err(invalid(format_args!("volumes[{index}].rotation"), rotation, "be finite and not zero"));
        }
        Ok(())
    }
}
