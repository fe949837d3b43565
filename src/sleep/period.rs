//! A box that repeats along some axes. A point's *images* are its copies, whole periods away.

use glam::DVec3;

use super::grid::Bounds;

/// The most images of one point that are tried. Past it, the point counts as found.
const MOST_IMAGES: f64 = 64.0;

/// The box's length along each axis, or 0 where it does not repeat.
#[derive(Clone, Copy)]
pub(super) struct Period(pub DVec3);

impl Period {
    #[inline]
    pub(super) fn repeats(self) -> bool {
        self.0 != DVec3::ZERO
    }

    pub(super) fn without(mut self, axis: usize) -> Self {
        self.0[axis] = 0.0;
        self
    }

    fn axes(self) -> impl Iterator<Item = (usize, f64)> {
        self.0.to_array().into_iter().enumerate().filter(|&(_, length)| length > 0.0)
    }

    /// The image between 0 and the period.
    #[inline]
    pub(super) fn wrap(self, mut point: DVec3) -> DVec3 {
        for (axis, length) in self.axes() {
            let rest = libm::fmod(point[axis], length);
            point[axis] = if rest < 0.0 { rest + length } else { rest };
        }
        point
    }

    /// The image of `point` that is nearest to `other`.
    #[inline]
    pub(super) fn nearest(self, mut point: DVec3, other: DVec3) -> DVec3 {
        for (axis, length) in self.axes() {
            point[axis] -= length * libm::round((point[axis] - other[axis]) / length);
        }
        point
    }

    /// Whether an image of `point` in `bounds` passes `test`.
    pub(super) fn any_image(self, point: DVec3, bounds: Bounds, test: impl Fn(DVec3) -> bool) -> bool {
        let (mut first, mut counts) = (DVec3::ZERO, DVec3::ONE);
        for axis in 0..3 {
            let (low, high, length) = (bounds.low[axis] - point[axis], bounds.high[axis] - point[axis], self.0[axis]);
            // Rounding must not lose an image that lies on the bounds.
            let slack = 1e-9 * (high - low + length);
            if length > 0.0 {
                first[axis] = libm::ceil((low - slack) / length);
                counts[axis] = libm::floor((high + slack) / length) - first[axis] + 1.0;
            } else if low > slack || high < -slack {
                return false;
            }
        }
        if !counts.cmpge(DVec3::ONE).all() {
            return false;
        }
        let [nx, ny, nz] = counts.as_uvec3().to_array();
        let image = |k: u32| point + (first + glam::uvec3(k % nx, k / nx % ny, k / nx / ny).as_dvec3()) * self.0;
        counts.element_product() > MOST_IMAGES || (0..nx * ny * nz).map(image).any(test)
    }

    /// Visits up to eight boxes that hold the wrapped image of every point in `bounds`.
    pub(super) fn for_each_piece(self, bounds: Bounds, mut visit: impl FnMut(Bounds)) {
        let (low, high) = (self.wrap(bounds.low), self.wrap(bounds.high));
        let (mut pieces, mut count) = ([Bounds { low, high }; 8], 1);
        for (axis, length) in self.axes() {
            // Near a whole period, rounding could swap the two ends.
            let is_short = bounds.high[axis] - bounds.low[axis] < 0.99 * length;
            if !is_short {
                pieces.iter_mut().for_each(|piece| (piece.low[axis], piece.high[axis]) = (0.0, length));
            } else if low[axis] > high[axis] {
                pieces.copy_within(..count, count);
                pieces[..count].iter_mut().for_each(|piece| piece.low[axis] = 0.0);
                pieces[count..2 * count].iter_mut().for_each(|piece| piece.high[axis] = length);
                count *= 2;
            }
        }
        pieces[..count].iter().copied().for_each(&mut visit);
    }
}
