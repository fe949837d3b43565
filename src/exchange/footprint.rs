//! The ground that lies under a wake volume until the next update.

use glam::{DMat3, DQuat, DVec2, DVec3, IVec2};

use super::layout::{Grid, Layout};
use crate::sleep::{Shape, WakeVolume};

/// A level rectangle with a skin, round the volume's shadow.
pub(super) struct Footprint {
    center: DVec2,
    along: DVec2,
    half: DVec2,
    skin: f64,
    /// The height of the volume's lowest point.
    pub bottom: f64,
}

impl Footprint {
    pub fn new(volume: &WakeVolume, grid: &Grid, dt: f64) -> Self {
        let [w, x, y, z] = volume.rotation;
        let turned = || DMat3::from_quat(DQuat::from_xyzw(x, y, z, w).normalize());
        let (radius, half, axes) = match volume.shape {
            Shape::Sphere { radius } => (radius, DVec3::ZERO, DMat3::IDENTITY),
            Shape::Capsule { radius, half_length } => (radius, DVec3::Z * half_length, turned()),
            Shape::Box { half_extents } => (0.0, half_extents.into(), turned()),
        };
        let half_travel = grid.swap(volume.velocity) * (dt / 2.0);
        let [a, b, c] = [0, 1, 2].map(|axis| grid.swap(axes.col(axis) * half[axis]));
        let sides = [a, b, c, half_travel];
        let extent = |direction: DVec3| sides.iter().map(|side| side.dot(direction).abs()).sum::<f64>();
        let longest = sides.map(DVec3::truncate).into_iter().max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = longest.and_then(DVec2::try_normalize).unwrap_or(DVec2::X);
        // No turn moves a corner farther than across the box.
        let skin = radius + half.length() * (DVec3::from(volume.angular_velocity).length() * dt).min(2.0);
        let center = grid.local(volume.center) + half_travel;
        Self {
            center: center.truncate(),
            along,
            half: [along, along.perp()].map(|direction| extent(direction.extend(0.0))).into(),
            skin,
            bottom: center.z - extent(DVec3::Z) - skin,
        }
    }

    /// From the shadow to `point`, which is 0 or less under it.
    #[inline]
    pub fn distance(&self, point: DVec2) -> f64 {
        let offset = point - self.center;
        let own = DVec2::new(offset.dot(self.along), offset.dot(self.along.perp()));
        (own.abs() - self.half).max(DVec2::ZERO).length() - self.skin
    }

    /// The first and the last of the grid's plots in a box round all that lies within `reach`.
    pub fn plots(&self, layout: &Layout, reach: f64) -> [IVec2; 2] {
        let extent = self.along.abs() * self.half.x + self.along.perp().abs() * self.half.y + self.skin + reach;
        let [first, last] = [self.center - extent, self.center + extent].map(|corner| layout.plot_at(corner));
        [first.max(IVec2::ZERO), last.min(layout.last_plot())]
    }
}
