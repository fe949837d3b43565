//! The bilinear surface between four samples.

use glam::{DVec2, IVec2};

/// From a square's first sample to each of its four.
pub const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE];

/// The values at the corners of the unit square, x fastest.
#[derive(Clone, Copy)]
pub struct Bilinear(pub [f64; 4]);

impl Bilinear {
    #[inline]
    pub fn twist(self) -> f64 {
        self.0[0] - self.0[1] - self.0[2] + self.0[3]
    }

    #[inline]
    pub fn value(self, point: DVec2) -> f64 {
        let [a, b, c, d] = self.0;
        let (near, far) = (a + (b - a) * point.x, c + (d - c) * point.x);
        near + (far - near) * point.y
    }

    /// The value and the gradient.
    #[inline]
    pub fn at(self, point: DVec2) -> (f64, DVec2) {
        let along = DVec2::new(self.0[1], self.0[2]) - self.0[0];
        (self.value(point), along + self.twist() * DVec2::new(point.y, point.x))
    }
}
