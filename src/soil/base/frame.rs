//! The three systems of coordinates.
//!
//! The *host's* are whatever it uses. *Local* ones are metres with z up, from sample (0, 0). *Lattice* ones are local
//! ones counted in cells across and height steps up.

use glam::{BVec3, DAffine3, DQuat, DVec2, DVec3, IVec2, Vec3Swizzles};

use super::{
    area::Area,
    options::{Options, Up},
    rule::HIGHEST,
};
use crate::{
    Result,
    error::{finite, in_range, invalid},
};

/// Where a body is, in the host's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The place of the body's origin.
    pub position: [f64; 3],
    /// The rotation from the body into the world. It need not be of unit length.
    pub rotation: Quaternion,
}

/// A rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Quaternion {
    pub w: f64,
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl Pose {
    /// At `position`, not rotated.
    pub const fn at(position: [f64; 3]) -> Self {
        Self { position, rotation: Quaternion { w: 1.0, x: 0.0, y: 0.0, z: 0.0 } }
    }
}

/// A checked pose, with z up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rigid {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Rigid {
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, rotation: DQuat::IDENTITY };

    /// This pose in the frame of `other`.
    pub fn seen_from(self, other: Self) -> Self {
        let back = other.rotation.conjugate();
        Self { position: back * (self.position - other.position), rotation: (back * self.rotation).normalize() }
    }

    /// The pose that is at `offset` in this one's frame.
    pub fn then(self, offset: Self) -> Self {
        Self {
            position: self.position + self.rotation * offset.position,
            rotation: (self.rotation * offset.rotation).normalize(),
        }
    }

    #[inline]
    pub fn affine(self) -> DAffine3 {
        DAffine3::from_rotation_translation(self.rotation, self.position)
    }

    /// The pose a `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
        }
    }
}

/// The angle between two rotations, accurate when it is small.
pub(crate) fn turn(a: DQuat, b: DQuat) -> f64 {
    4.0 * libm::asin((a - b).length().min((a + b).length()) / 2.0)
}

/// No less than that angle, and at most 11% more, for far less work.
#[inline]
pub(crate) fn most_turn(a: DQuat, b: DQuat) -> f64 {
    (a - b).length_squared().min((a + b).length_squared()).sqrt() * (std::f64::consts::PI / std::f64::consts::SQRT_2)
}

/// The integer at or below `value`. The baseline x86-64 has no instruction for `floor`.
#[inline(always)]
pub(crate) fn floor(value: f64) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(f64::from(truncated) > value))
}

/// The floor of a lattice coordinate, after it has been rounded to a millionth. The sum's last 20 bits are the fraction,
/// which makes this several times quicker than a conversion that saturates. Beyond ±2³¹ it means nothing.
#[inline(always)]
pub(crate) fn whole(value: f64) -> i32 {
    ((value + (3_u64 << 31) as f64).to_bits() >> 20) as i32 ^ i32::MIN
}

/// The cell nearest to a lattice point.
#[inline(always)]
pub(crate) fn nearest(point: DVec3) -> IVec2 {
    IVec2::new(floor(point.x + 0.5), floor(point.y + 0.5))
}

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    /// The box round some points.
    pub fn round(points: impl Iterator<Item = DVec3>) -> Self {
        let empty = Self { min: DVec3::MAX, max: DVec3::MIN };
        points.fold(empty, |Self { min, max }, point| Self { min: min.min(point), max: max.max(point) })
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn corners(self) -> impl Iterator<Item = DVec3> {
        (0..8).map(move |corner| {
            DVec3::select(BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0), self.max, self.min)
        })
    }

    /// The box round this one after `transform`.
    #[inline]
    pub fn transformed(self, transform: &DAffine3) -> Self {
        let middle = transform.transform_point3((self.min + self.max) / 2.0);
        let half = transform.matrix3.abs() * ((self.max - self.min) / 2.0);
        Self { min: middle - half, max: middle + half }
    }

    /// The box with each axis multiplied by a positive number.
    #[inline]
    pub fn scaled(self, by: DVec3) -> Self {
        Self { min: self.min * by, max: self.max * by }
    }

    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The cells within `margin` of a box on a lattice.
    #[inline]
    pub fn area(self, margin: i32) -> Area {
        /// In cells: beyond any grid, and near enough that no side's length overflows. A parcel may fly further.
        const FAR: IVec2 = IVec2::splat(2 * HIGHEST);
        let [min, max] = [self.min, self.max].map(|corner| nearest(corner).clamp(-FAR, FAR));
        Area::pair(min, max).grown(margin)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    up: Up,
    origin: DVec3,
    /// The metres in one lattice unit along each axis.
    pub unit: DVec3,
}

impl Frame {
    /// Bodies stay this many lattice units inside the range of heights, so that no part of one leaves it.
    pub const BODY_RANGE: f64 = (HIGHEST / 2) as f64;

    pub fn new(options: &Options) -> Self {
        let unit = DVec3::new(options.cell_size, options.cell_size, options.height_step);
        Self { up: options.up, origin: DVec2::from(options.origin).extend(0.0), unit }
    }

    /// The height steps in one cell size, at least 1.
    pub fn cell_in_steps(&self) -> i32 {
        (self.unit.x / self.unit.z + 0.5).clamp(1.0, f64::from(HIGHEST / 16)) as i32
    }

    /// Turns a host's vector into a local one, and back.
    #[inline]
    pub fn swap(&self, vector: impl Into<DVec3>) -> DVec3 {
        let vector = vector.into();
        if self.up == Up::Y { vector.xzy() } else { vector }
    }

    /// Like `swap`, for an axis of rotation, which a mirror reverses.
    pub fn swap_axis(&self, axis: impl Into<DVec3>) -> DVec3 {
        if self.up == Up::Y { -self.swap(axis) } else { axis.into() }
    }

    /// A host's vector, checked and with z up.
    #[inline]
    pub fn vector(&self, name: impl std::fmt::Display, vector: [f64; 3]) -> Result<DVec3> {
        vector.iter().try_for_each(|&value| finite(&name, value).map(drop))?;
        Ok(self.swap(vector))
    }

    /// A host's point, checked and in lattice coordinates.
    #[inline]
    pub fn lattice(&self, name: impl std::fmt::Display, point: [f64; 3]) -> Result<DVec3> {
        self.vector(name, point).map(|_| self.to_lattice(point))
    }

    #[inline]
    pub fn to_lattice(self, point: [f64; 3]) -> DVec3 {
        (self.swap(point) - self.origin) / self.unit
    }

    /// The host's form of a lattice point.
    #[inline]
    pub fn host(&self, lattice: DVec3) -> [f64; 3] {
        self.swap(lattice * self.unit + self.origin).into()
    }

    /// A pose relative to something that shares the host's axes, such as a shape's offset in its body.
    pub fn relative(&self, name: &str, pose: Pose) -> Result<Rigid> {
        let position = self.vector(format_args!("{name}.position"), pose.position)?;
        let Quaternion { w, x, y, z } = pose.rotation;
        let axis = self.swap_axis([x, y, z]);
        let rotation = DQuat::from_xyzw(axis.x, axis.y, axis.z, w);
        if !(0.5..=2.0).contains(&rotation.length()) {
            let value = format_args!("(w {w}, x {x}, y {y}, z {z})");
            return Err(invalid(format_args!("{name}.rotation"), value, "be a finite quaternion of about unit length"));
        }
        Ok(Rigid { position, rotation: rotation.normalize() })
    }

    /// A pose in the world.
    pub fn pose(&self, name: &str, pose: Pose) -> Result<Rigid> {
        let mut rigid = self.relative(name, pose)?;
        rigid.position -= self.origin;
        let distance = (rigid.position / self.unit).abs().max_element();
        in_range(format_args!("{name}.position, in cells or height steps,"), distance, 0.0..=Self::BODY_RANGE)?;
        Ok(rigid)
    }

    /// The host's form of a pose in the world.
    pub fn host_pose(&self, pose: Rigid) -> Pose {
        // Adding 0 turns the −0 that a mirror makes back into 0.
        let DVec3 { x, y, z } = self.swap_axis(pose.rotation.xyz()) + 0.0;
        let rotation = Quaternion { w: pose.rotation.w, x, y, z };
        Pose { position: self.swap(pose.position + self.origin).into(), rotation }
    }

    /// Whether a shape that was prepared for `other` is the same as one prepared for this.
    pub fn shares_shapes_with(&self, other: &Self) -> bool {
        (self.up, self.unit) == (other.up, other.unit)
    }

    /// A height in whole steps.
    #[inline]
    pub fn steps(&self, name: impl std::fmt::Display, metres: f64) -> Result<i32> {
        let highest = f64::from(HIGHEST) * self.unit.z;
        if metres.abs() <= highest {
            return Ok(floor(metres / self.unit.z + 0.5));
        }
        Err(invalid(
            name,
            format_args!("{metres:?}"),
            format_args!("be within {highest} m of 0, or height_step must be larger"),
        ))
    }

    /// The cubic metres in one height step of one cell.
    pub fn step_volume(&self) -> f64 {
        self.unit.element_product()
    }
}
