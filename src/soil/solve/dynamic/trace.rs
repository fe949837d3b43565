//! Follows a straight path through columns of solids, column by column, so that it passes through none however thin.

use glam::{DVec2, DVec3, IVec2};

use crate::soil::base::{area::Area, frame::nearest};

/// A slice of a column, with the soil on it.
#[derive(Clone, Copy)]
pub struct Slab {
    pub bottom: f64,
    /// Where the solid ends and the soil begins.
    pub base: f64,
    pub surface: f64,
    /// The slot of the body that it is part of, or `NONE`.
    pub body: u32,
    pub carries: bool,
}

impl Slab {
    #[inline]
    pub fn holds(&self, level: f64) -> bool {
        self.bottom < level && level < self.surface
    }
}

/// The ground, or a body, on a lattice.
pub trait Relief {
    /// The columns that may have slabs.
    fn area(&self) -> Area;
    /// Lowest first.
    fn slabs(&self, cell: IVec2) -> impl Iterator<Item = Slab>;
}

/// Where a path has met a slab.
#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Top,
    Bottom,
    /// With its outward normal.
    Side(IVec2),
    /// It started in the slab.
    Inside,
}

#[derive(Clone, Copy)]
pub struct Strike {
    /// Of the path.
    pub share: f64,
    pub point: DVec3,
    pub cell: IVec2,
    pub slab: Slab,
    pub face: Face,
}

/// The share of a path at which it enters `area`, the face that it comes in by, and the share at which it leaves.
#[inline]
fn clip(from: DVec2, way: DVec2, area: Area) -> Option<(f64, Face, f64)> {
    let (mut enters, mut face, mut leaves) = (0.0, Face::Inside, 1.0_f64);
    for axis in 0..2 {
        let [low, high] = [area.min[axis], area.max[axis]].map(|side| f64::from(side) - 0.5 - from[axis]);
        if way[axis] == 0.0 {
            leaves = if low <= 0.0 && 0.0 < high { leaves } else { -1.0 };
            continue;
        }
        let (near, far, sign) = if way[axis] > 0.0 { (low, high, -1) } else { (high, low, 1) };
        if near / way[axis] > enters {
            (enters, face) = (near / way[axis], Face::Side(IVec2::AXES[axis] * sign));
        }
        leaves = leaves.min(far / way[axis]);
    }
    (enters <= leaves).then_some((enters, face, leaves))
}

/// The first slab on the way between two points of the lattice.
#[inline]
pub fn trace(relief: &impl Relief, from: DVec3, to: DVec3) -> Option<Strike> {
    let (way, area) = (to - from, relief.area());
    let is_within = area.contains(nearest(from)) && area.contains(nearest(to));
    let (mut enters, mut face, end) =
        if is_within { (0.0, Face::Inside, 1.0) } else { clip(from.truncate(), way.truncate(), area)? };
    let (mut cell, last) = [enters, end].map(|at| nearest(from + way * at).clamp(area.min, area.max - 1)).into();
    loop {
        let step = (last - cell).signum();
        let leaves = |axis: usize| match step[axis] {
            0 => f64::INFINITY,
            sign => (f64::from(cell[axis]) + f64::from(sign) / 2.0 - from[axis]) / way[axis],
        };
        let exits = [leaves(0), leaves(1)];
        let axis = usize::from(step.x == 0 || exits[1] < exits[0]);
        let leaves = exits[axis].min(end).max(enters);
        let (first, second) = (from.z + way.z * enters, from.z + way.z * leaves);
        let mut found = None;
        for slab in relief.slabs(cell) {
            let crossing = |level: f64| ((level - from.z) / way.z).max(enters).min(leaves);
            if slab.holds(first) {
                found = Some((enters, slab, face));
                break;
            } else if second < slab.surface && slab.surface <= first {
                found = Some((crossing(slab.surface), slab, Face::Top));
            } else if first <= slab.bottom && slab.bottom < second && found.is_none() {
                found = Some((crossing(slab.bottom), slab, Face::Bottom));
            }
        }
        if let Some((share, slab, face)) = found {
            return Some(Strike { share, point: from + way * share, cell, slab, face });
        } else if cell == last {
            return None;
        }
        let step = IVec2::AXES[axis] * step;
        (cell, enters, face) = (cell + step, leaves, Face::Side(-step));
    }
}
