//! Chooses the grains of the block that fill a plot: those under the terrain that are held up and have room.

use glam::{DVec2, DVec3, IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::{
    Exchange, Grain,
    block::{Place, floor},
    layout::between,
    sizes::Size,
};
use crate::{Result, memory, soil::Field};

/// How many layers of a grain's supports are checked. About one top grain in a thousand then lacks a support, and rolls
/// into its place on waking. More layers only move that gap up the chain, and pit the surface.
const SUPPORT_LAYERS: u32 = 3;
/// In largest diameters: a grain this far under the surface has all its supports, and one that has none is wedged in.
const BURIED: f64 = 1.5;
const WEDGED: f64 = 0.75;

/// The terrain in and round one plot. NaN stands for no ground.
struct Surface {
    first: IVec2,
    across: i32,
    cell: f64,
    heights: Vec<f64>,
}

impl Surface {
    fn sample(&self, cell: IVec2) -> f64 {
        let at = (cell - self.first).clamp(IVec2::ZERO, IVec2::splat(self.across - 1));
        self.heights[(at.x + self.across * at.y) as usize]
    }

    fn height(&self, point: DVec2) -> f64 {
        let point = point / self.cell;
        let corner = IVec2::new(floor(point.x), floor(point.y));
        let share = point - corner.as_dvec2();
        let mix = |a: f64, b: f64, share: f64| a + (b - a) * share;
        let row = |start: IVec2| mix(self.sample(start), self.sample(start + IVec2::X), share.x);
        let height = mix(row(corner), row(corner + IVec2::Y), share.y);
        if height.is_nan() { self.sample(corner + share.round().as_ivec2()) } else { height }
    }
}

/// The grains that have left their places in the block, and so may be in a new one's way.
pub(super) struct Obstacles {
    cell: f64,
    /// Each cell's last grain, and each grain's forerunner.
    last: FxHashMap<IVec3, usize>,
    grains: Vec<(DVec3, f64, Option<usize>)>,
}

impl Obstacles {
    pub fn new<'a>(grains: impl Iterator<Item = &'a Grain>, diameter: f64) -> Result<Self> {
        let mut all = Self { cell: 2.0 * diameter, last: FxHashMap::default(), grains: Vec::new() };
        for grain in grains {
            all.last.try_reserve(1)?;
            let before = all.last.insert(all.cell_at(grain.position), all.grains.len());
            memory::push(&mut all.grains, (grain.position, grain.size.radius, before))?;
        }
        Ok(all)
    }

    fn cell_at(&self, point: DVec3) -> IVec3 {
        (point / self.cell).to_array().map(floor).into()
    }

    /// From `point` to the nearest grain's skin, if that is within a radius.
    fn room(&self, point: DVec3) -> f64 {
        let (first, mut room) = (self.cell_at(point - self.cell / 2.0), f64::INFINITY);
        for corner in 0..if self.grains.is_empty() { 0 } else { 8 } {
            let mut next =
                self.last.get(&first.wrapping_add(IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2))).copied();
            while let Some((position, radius, before)) = next.map(|index| self.grains[index]) {
                (room, next) = (room.min(position.distance(point) - radius), before);
            }
        }
        room
    }
}

impl Exchange {
    fn stands(&self, surface: &Surface, place: Place, layers: u32) -> bool {
        let cover = (surface.height(place.center.truncate()) - place.center.z) / self.layout.diameter;
        if !(0.0..BURIED).contains(&cover) || layers == 0 {
            // A support beyond the ground's edge is one of the rim's, which need none.
            return cover.is_nan() || cover >= 0.0;
        }
        let supports = self.block.supports(place);
        supports.map_or(cover >= WEDGED, |all| all.into_iter().all(|it| self.stands(surface, it, layers - 1)))
    }

    /// Appends the grains of a plot from the height `bottom` up to `top`, unless the list would pass `most`.
    pub(super) fn fill(
        &self,
        field: &Field,
        (key, bottom, top): (IVec2, f64, f64),
        obstacles: &Obstacles,
        most: usize,
        grains: &mut Vec<Grain>,
    ) -> Result<()> {
        let (layout, grid) = (&self.layout, &self.layout.grid);
        let border = (f64::from(SUPPORT_LAYERS) * layout.diameter / grid.cell) as i32 + 2;
        let (first, across) = (key * layout.across - border, layout.across + 2 * border);
        let height = |cell| field.ground(cell).map_or(f64::NAN, |ground| ground.height);
        let heights = memory::collect(between(first, first + across - 1).map(height))?;
        let surface = Surface { first, across, cell: grid.cell, heights };
        let near = between(key * layout.across - 1, (key + 1) * layout.across);
        let highest = near.map(|cell| surface.sample(cell)).fold(f64::NEG_INFINITY, f64::max).min(top);
        if layout.cells(key).all(|cell| surface.sample(cell).is_nan()) || highest < bottom {
            return Ok(());
        }
        let layers = (highest - bottom) / layout.diameter;
        if layers > most as f64 + 1.0 || bottom.abs().max(highest.abs()) > 1e9 * layout.diameter {
            return Err(self.full());
        }
        let (center, mut outcome) = (layout.center(key), Ok(()));
        let [low, high] = [(center - layout.side / 2.0).extend(bottom), (center + layout.side / 2.0).extend(highest)];
        self.block.within(low, high, |place| {
            let (position, level) = (place.center, place.center.truncate());
            let is_here = layout.plot_at(level) == key && (bottom..top).contains(&position.z);
            // A cell that was not lent with its plot stays terrain.
            let has_ground = || match top {
                f64::INFINITY => !surface.sample(grid.cell_at(level)).is_nan(),
                _ => field.is_lent(grid.cell_at(level)),
            };
            if outcome.is_ok()
                && is_here
                && has_ground()
                && self.stands(&surface, place, SUPPORT_LAYERS)
                && let Some(size) = self.fitted(self.block.size(place), obstacles.room(position))
            {
                let grain = Grain { birthplace: position, position, size };
                outcome = if grains.len() < most { memory::push(grains, grain) } else { Err(self.full()) };
            }
        });
        outcome
    }

    /// A grain that an obstacle only grazes is made smaller, since a gap in its place would let others slump.
    fn fitted(&self, size: Size, room: f64) -> Option<Size> {
        let radius = room * (1.0 - 1e-3);
        if radius >= size.radius {
            Some(size)
        } else {
            (radius >= self.sizes.smallest).then(|| self.sizes.up_to(radius))
        }
    }
}
