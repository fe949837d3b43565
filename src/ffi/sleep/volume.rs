//! Wake volumes in C.

use crate::{
    Result,
    error::{in_range, invalid},
    sleep::{Shape, WakeVolume},
};

/// Everything within `radius` of the centre.
pub const TALUS_WAKE_SPHERE: u32 = 0;
/// Everything within `radius` of the volume's own z axis, between `-half_length` and `half_length`.
pub const TALUS_WAKE_CAPSULE: u32 = 1;
/// A box of `half_extents` round the centre.
pub const TALUS_WAKE_BOX: u32 = 2;

/// A volume that holds the whole of one moving object. Zero it first: a sphere then needs only `center` and `radius`.
/// Fields that the shape does not use are ignored.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct talus_wake_volume {
    /// A `TALUS_WAKE_` value.
    pub shape: u32,
    /// Must be 0.
    pub reserved: u32,
    /// In metres.
    pub center: [f64; 3],
    /// Of a sphere or capsule, in metres.
    pub radius: f64,
    /// Of a capsule's axis, without the caps, in metres.
    pub half_length: f64,
    /// Of a box, in metres.
    pub half_extents: [f64; 3],
    /// With `qx`, `qy` and `qz`, the quaternion that turns a capsule or box into the world, of any length but 0.
    pub qw: f64,
    /// See `qw`.
    pub qx: f64,
    /// See `qw`.
    pub qy: f64,
    /// See `qw`.
    pub qz: f64,
    /// In m/s. The volume is swept along it over the step.
    pub velocity: [f64; 3],
    /// In rad/s. The volume grows by as much as the turn can move it in the step.
    pub angular_velocity: [f64; 3],
}

impl talus_wake_volume {
    pub(in crate::ffi) fn to_volume(self, index: usize) -> Result<WakeVolume> {
        in_range(format_args!("volumes[{index}].reserved"), self.reserved, 0..=0)?;
        let Self { center, radius, half_length, half_extents, velocity, angular_velocity, .. } = self;
        let shape = match self.shape {
            TALUS_WAKE_SPHERE => Shape::Sphere { radius },
            TALUS_WAKE_CAPSULE => Shape::Capsule { radius, half_length },
            TALUS_WAKE_BOX => Shape::Box { half_extents },
            other => return Err(invalid(format_args!("volumes[{index}].shape"), other, "be a TALUS_WAKE_ value")),
        };
        Ok(WakeVolume { shape, center, rotation: [self.qw, self.qx, self.qy, self.qz], velocity, angular_velocity })
    }
}
