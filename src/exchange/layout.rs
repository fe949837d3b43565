//! The field's grid as the exchange sees it: in square plots of cells, with z up and sample (0, 0) at the origin.

use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};

use super::{Options, block::floor, sizes::ball};
use crate::{
    Result,
    error::{in_range, invalid},
    sleep::MAX_GRAINS,
    soil::{Field, Up},
};

/// In largest radii: the least thickness of the rim, and so of a plot. No grain passes through two layers of others.
pub(super) const RIM: f64 = 4.5;
/// A grain weighs at least this many of the field's units of mass, so that rounding changes its mass by little.
const LEAST_UNITS: f64 = 16.0;

/// What an exchange needs to be the same in each field that it is given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid {
    pub size: IVec2,
    pub cell: f64,
    pub height_step: f64,
    pub origin: DVec2,
    pub is_y_up: bool,
}

impl Grid {
    pub fn of(field: &Field) -> Self {
        let options = field.options();
        Self {
            size: options.size.map(|samples| samples as i32).into(),
            cell: options.cell_size,
            height_step: options.height_step,
            origin: options.origin.into(),
            is_y_up: options.up == Up::Y,
        }
    }

    /// The kilograms in the field's unit of mass.
    pub fn mass_unit(&self) -> f64 {
        self.cell * self.cell * self.height_step
    }

    /// Turns a host's vector into a local one, and back.
    #[inline]
    pub fn swap(&self, vector: impl Into<DVec3>) -> DVec3 {
        if self.is_y_up { vector.into().xzy() } else { vector.into() }
    }

    #[inline]
    pub fn local(&self, position: [f64; 3]) -> DVec3 {
        self.swap(position) - self.origin.extend(0.0)
    }

    pub fn host(&self, local: DVec3) -> [f64; 3] {
        self.swap(local + self.origin.extend(0.0)).into()
    }

    #[inline]
    pub fn cell_at(&self, point: DVec2) -> IVec2 {
        (point / self.cell + 0.5).to_array().map(floor).into()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub grid: Grid,
    /// The cells along a side of a plot.
    pub across: i32,
    /// That side, in metres.
    pub side: f64,
    /// The least thickness of the rim, in metres.
    pub rim: f64,
    /// The largest grain's.
    pub diameter: f64,
}

impl Layout {
    /// Checks `options`, in which no default is left to fill in, against the grid.
    pub fn new(grid: Grid, options: &Options) -> Result<Self> {
        let smallest = in_range("smallest_radius", options.smallest_radius, 1e-6..=1e3)?;
        let largest = options.largest_radius;
        if !(smallest..=3.0 * smallest * (1.0 + 1e-12)).contains(&largest) {
            return Err(invalid(
                "largest_radius",
                largest,
                format_args!("be 1 to 3 times smallest_radius, {smallest}"),
            ));
        }
        let density = in_range("density", options.density, 1.0..=1e5)?;
        in_range("margin", options.margin, 0.0..=1e4 * largest)?;
        in_range("depth", options.depth, 0.0..=1e4 * largest)?;
        in_range("max_grains", options.max_grains as usize, 1..=MAX_GRAINS)?;
        let suits = largest / 8.0..=largest * 64.0;
        in_range("the field's cell_size, which has to suit largest_radius,", grid.cell, suits)?;
        let finest = ball(largest) * density / (grid.cell * grid.cell) / 1e11;
        let coarsest = (ball(smallest) * density / (grid.cell * grid.cell) / LEAST_UNITS).min(largest);
        if !(finest..=coarsest).contains(&grid.height_step) {
            let must = format_args!("be from {finest:e} to {coarsest:e} for these grains, or cell_size must change");
            return Err(invalid("the field's height_step", grid.height_step, must));
        }
        let across = libm::ceil(RIM * largest / grid.cell) as i32;
        Ok(Self { grid, across, side: f64::from(across) * grid.cell, rim: RIM * largest, diameter: 2.0 * largest })
    }

    #[inline]
    pub fn plot_at(&self, point: DVec2) -> IVec2 {
        self.grid.cell_at(point).div_euclid(IVec2::splat(self.across))
    }

    /// The last plot that has cells on the grid.
    pub fn last_plot(&self) -> IVec2 {
        (self.grid.size - 1) / self.across
    }

    /// The middle of a plot.
    pub fn center(&self, plot: IVec2) -> DVec2 {
        (plot.as_dvec2() + 0.5) * self.side - self.grid.cell / 2.0
    }

    pub fn cells(&self, plot: IVec2) -> impl Iterator<Item = IVec2> + Clone + use<> {
        between(plot * self.across, (plot + 1) * self.across - 1)
    }
}

/// The cells or plots from `first` to `last`, x fastest.
pub(super) fn between(first: IVec2, last: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    // Nested inclusive ranges compile to a branch that Valgrind takes for a read of unset memory.
    let end = last.saturating_add(IVec2::ONE);
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| IVec2::new(x, y)))
}

/// A plot and the eight round it.
pub(super) fn around(plot: IVec2) -> impl Iterator<Item = IVec2> + Clone {
    between(plot - 1, plot + 1)
}

/// Orders cells or plots by row, and then by column.
pub(super) fn order(place: IVec2) -> (i32, i32) {
    (place.y, place.x)
}
