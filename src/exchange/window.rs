//! The plots that are open, and which of their grains may wake.
//!
//! There is no list of windows. A plot is open while any volume needs it, so windows merge and part by themselves.

use glam::{DVec2, DVec3, IVec2};
use rustc_hash::FxHashMap;

use super::layout::{Layout, around, order};
use crate::{Result, memory, soil::Field};

/// Some mass at a place on the level.
#[derive(Clone, Copy)]
pub(super) struct Deposit {
    pub place: DVec2,
    pub mass: i64,
}

impl Deposit {
    pub fn undone(&self) -> Self {
        Self { mass: -self.mass, ..*self }
    }
}

/// The terrain of a plot, as it was when the plot was opened.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The lowest surface, or infinity if it has no ground.
    pub lowest: f64,
    /// The highest bedrock.
    pub rock: f64,
    /// Whether every cell has ground.
    pub is_whole: bool,
}

impl Survey {
    pub fn of(field: &Field, layout: &Layout, plot: IVec2) -> Self {
        let start = Self { lowest: f64::INFINITY, rock: f64::NEG_INFINITY, is_whole: true };
        layout.cells(plot).fold(start, |so_far, cell| match field.ground(cell) {
            Some(it) => Self { lowest: so_far.lowest.min(it.height), rock: so_far.rock.max(it.bedrock), ..so_far },
            None => Self { is_whole: false, ..so_far },
        })
    }
}

pub(super) struct Plot {
    pub survey: Survey,
    /// It has been filled with grains from this height up.
    pub bottom: f64,
    /// The height down to which a volume has asked for grains that may wake, or infinity if it is only rim.
    pub wanted: f64,
    /// Grains at or above this height may wake. It follows from the plots round it.
    pub free_from: f64,
    /// Every grain that it was filled with.
    pub births: Vec<Deposit>,
}

pub(super) type Plots<T> = FxHashMap<IVec2, T>;

/// The entries of `plots` in an order that does not depend on its history.
pub(super) fn in_order<T>(plots: &Plots<T>) -> Result<Vec<(IVec2, &T)>> {
    let mut entries = memory::collect(plots.iter().map(|(&key, value)| (key, value)))?;
    entries.sort_unstable_by_key(|&(key, _)| order(key));
    Ok(entries)
}

/// The height from which the grains of a plot have a rim all round and under them, among the plots that `stay`.
pub(super) fn free_from(plots: &Plots<Plot>, layout: &Layout, key: IVec2, stay: impl Fn(IVec2) -> bool) -> f64 {
    let floor = |key: IVec2| match plots.get(&key) {
        Some(plot) if plot.survey.is_whole && stay(key) => plot.bottom + layout.rim,
        _ => f64::INFINITY,
    };
    around(key).map(floor).fold(plots[&key].survey.rock, f64::max)
}

/// Works out `free_from` afresh. `keys` are those of all the plots.
pub(super) fn find_rim(plots: &mut Plots<Plot>, layout: &Layout, keys: impl Iterator<Item = IVec2>) {
    for key in keys {
        if plots.contains_key(&key) {
            let level = free_from(plots, layout, key, |_| true);
            plots.entry(key).and_modify(|plot| plot.free_from = level);
        }
    }
}

/// Whether a grain at `point` has no sleepers under it.
#[inline]
pub(super) fn is_outside(plots: &Plots<Plot>, layout: &Layout, field: &Field, point: DVec3) -> bool {
    let is_over = |plot: &Plot| {
        point.z >= plot.bottom && (plot.survey.is_whole || field.is_lent(layout.grid.cell_at(point.truncate())))
    };
    !(point.is_finite() && plots.get(&layout.plot_at(point.truncate())).is_some_and(is_over))
}
