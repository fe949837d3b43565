//! Finds the walls that fail under the spoil and the machines on their brinks.
//!
//! A pressure `q` on the wedge behind a wall lowers the height at which that stands by `2 q / (ρ g)`.

use glam::{DVec2, IVec2};

use super::{
    Site,
    walls::{Walls, spacing, support},
};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            direction::{DIRECTIONS, Direction},
            frame::nearest,
        },
        store::Store,
        terrain::{
            Spot,
            tile::{self, NO_DATA},
        },
    },
};

/// The seconds from one look at the brinks to the next. A step that takes no time counts as a sixth of that.
const INTERVAL: f64 = 0.1;
/// A wall that is lower than this share of its critical height is the side of a rut, whose failure is part of bearing.
const LOWEST_WALL: f64 = 0.25;
/// A burden that lowers a wall by less than this share of its critical height does not disturb it.
const LEAST_BURDEN: f64 = 0.02;

#[derive(Clone, Copy, Default)]
pub struct Brinks {
    /// The box round the ground that may have been given spoil since the last look, and the seconds since that.
    pub burdened: Area,
    pub waited: f64,
}

/// A pad's place in cells, and its force as the mass units that would weigh as much.
type Weight = (DVec2, f64);

impl Site {
    /// Has the next look take in the spoil of `area`.
    pub fn burden(&mut self, area: Area) {
        if self.store.is_bank() {
            self.brinks.burdened = self.brinks.burdened.union(area);
        }
    }

    /// Looks at the brinks if that is due at the end of a step of so many `seconds`, or of a settle, which has `None`.
    #[inline]
    pub fn fail_brinks(&mut self, seconds: Option<f64>) -> Result<()> {
        if !self.store.is_bank() {
            return Ok(());
        }
        self.burden(self.store.avalanched());
        self.brinks.waited += seconds.map_or(INTERVAL, |it| if it > 0.0 { it.min(INTERVAL) } else { INTERVAL / 6.0 });
        if self.brinks.waited < INTERVAL {
            return Ok(());
        }
        let found = self.find_brinks();
        self.brinks = Brinks::default();
        self.bring_down(found)
    }

    fn find_brinks(&mut self) -> Result<()> {
        self.scratch.walls.begin(&self.store, &self.options)?;
        let cohesive = || self.scratch.walls.strengths.iter().filter(|it| it.critical_height > 0.0);
        let Some(weakest) = cohesive().min_by(|a, b| a.critical_height.total_cmp(&b.critical_height)).copied() else {
            return Ok(());
        };
        let widest = cohesive().map(|it| it.critical_height / it.wedge_slope).fold(0.0, f64::max).min(256.0) as i32 + 2;
        let (height, cell) = (weakest.critical_height, self.frame.unit.x / self.frame.unit.z);
        let least_spoil = LEAST_BURDEN * height / 2.0;
        let least_weight = least_spoil * weakest.density * (height / weakest.wedge_slope) * (height / cell) / 2.0;

        let (mut weights, mut feet) =
            (std::mem::take(&mut self.scratch.weights), std::mem::take(&mut self.scratch.feet));
        self.list_weights(least_weight, &mut weights)?;
        feet.clear();
        let store = &self.store;
        // Each tile near a burden, with the level under which a cell of it may be the foot of a wall.
        let mut add = |area: Area, top: i32| {
            let tiles = store.pieces(area.grown(widest)).filter_map(|piece| Some((store.spot(piece.min)?, piece)));
            tiles.into_iter().try_for_each(|(spot, piece)| {
                memory::push(
                    &mut feet,
                    (store.tile(spot).corner.to_array(), piece, top - (LOWEST_WALL * height) as i32),
                )
            })
        };
        for pads in weights.chunk_by(|a, b| a.0.distance_squared(b.0) < f64::from(widest * widest)) {
            let area = pads.iter().fold(Area::EMPTY, |area, it| area.union(Area::cell(nearest(it.0.extend(0.0)))));
            add(area, store.highest(area.grown(2)))?;
        }
        for (tile, piece) in store.open_pieces(self.brinks.burdened) {
            let (planes, mut top) = (&store.tiles()[tile as usize].planes, NO_DATA);
            let Some(floors) = &planes.floor else { continue };
            for start in (piece.min.y..piece.max.y).map(|y| tile::index(piece.min.with_y(y))) {
                let columns = planes.heights[start..].iter().zip(&floors[start..]).take(piece.size().x as usize);
                top = columns
                    .map(|(height, &floor)| if height - floor > least_spoil as i32 { floor } else { NO_DATA })
                    .fold(top, i32::max);
            }
            if top != NO_DATA {
                add(piece, top)?;
            }
        }
        feet.sort_unstable_by_key(|it| it.0);
        for same in feet.chunk_by(|a, b| a.0 == b.0) {
            let (area, level) =
                same.iter().fold((Area::EMPTY, i32::MIN), |all, it| (all.0.union(it.1), all.1.max(it.2)));
            let Some(Spot { tile, .. }) = self.store.spot(area.min) else { continue };
            for foot in area.cells().map(|cell| Spot { cell, tile }) {
                if (NO_DATA + 1..level).contains(&self.store.height_at(foot)) {
                    self.scratch.walls.check_brinks(&mut self.store, foot, &weights, cell)?;
                }
            }
        }
        (self.scratch.weights, self.scratch.feet) = (weights, feet);
        Ok(())
    }

    /// Lists the pads of each body that bears on the ground with over `least` mass units.
    fn list_weights(&self, least: f64, weights: &mut Vec<Weight>) -> Result<()> {
        weights.clear();
        let unit_weight = self.frame.step_volume() * self.options.gravity;
        for (slot, body) in self.bodies.iter() {
            let Some(state) = self.forces.get(slot) else { continue };
            if self.frame.swap(state.wrenches.bearing.force).z < least * unit_weight {
                continue;
            }
            let (pads, pose) = (&body.shape.skin()?.pads, body.pose.affine());
            for grip in state.parts.bearing.grips.iter().filter(|grip| grip.hold.pressure > 0.0 && !grip.is_on_rock) {
                let Some(pad) = pads.get(grip.pad as usize) else { continue };
                let point = pose.transform_point3(pad.point) / self.frame.unit;
                let down = -pose.transform_vector3(pad.normal).z * grip.hold.pressure * pad.area;
                // Not one on another body's load, high over the ground.
                if point.z < f64::from(self.store.ground(nearest(point)).saturating_add(2 * self.frame.cell_in_steps()))
                {
                    memory::push(weights, (point.truncate(), down / unit_weight))?;
                }
            }
        }
        Ok(())
    }
}

impl Walls {
    fn check_brinks(&mut self, store: &mut Store, foot: Spot, weights: &[Weight], cell: f64) -> Result<()> {
        let toe = (foot, support(store, foot));
        for &direction in &DIRECTIONS[..8] {
            if self.is_overburdened(store, toe, direction, weights, cell) {
                store.open(foot.tile)?;
                self.fail(store, toe, toe.1, direction)?;
            }
        }
        Ok(())
    }

    /// One cell is so many height steps.
    #[inline]
    fn is_overburdened(&self, store: &Store, toe: (Spot, i32), way: Direction, weights: &[Weight], cell: f64) -> bool {
        let spacing = spacing(way);
        // The top of the part of the face that is steeper than the plane on which it would fail.
        let face = (1..).map_while(|rank| Some((f64::from(rank) * spacing, self.face(store, toe, way, rank)?)));
        let over_plane = face.map(|(cells, (strength, rise))| {
            (rise - (cells - spacing / 2.0) * strength.wedge_slope, cells, strength, rise)
        });
        let Some((excess, cells, strength, rise)) = over_plane.max_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        if excess < 1.0 || rise < LOWEST_WALL * strength.critical_height || strength.critical_height == 0.0 {
            return false;
        }
        let (width, along) = (rise / strength.wedge_slope, way.offset.as_dvec2() / spacing);
        let (first, last) = ((cells / spacing + 0.5) as i32, ((width / spacing + 0.5) as i32).max(1));
        let spoil = |cell: IVec2| {
            let floor = store.profile(cell).floor;
            let runs = store.runs(cell).take_while(|run| run.top > floor);
            runs.map(|run| i64::from(run.within(floor, i32::MAX)) * store.palette().get(run.material).loose_density)
                .sum::<i64>()
        };
        let spoil =
            (first..=last).map(|rank| spoil(toe.0.cell + way.offset * rank)).sum::<i64>() as f64 / f64::from(last);
        // A machine's weight spreads along the wall by as much as that is high.
        let (length, start) = (rise / cell, toe.0.cell.as_dvec2() + along * (cells - spacing / 2.0));
        let is_on_wedge = |it: &&Weight| {
            (0.0..width + spacing - cells).contains(&(it.0 - start).dot(along))
                && (it.0 - start).perp_dot(along).abs() < length / 2.0
        };
        let machines = weights.iter().filter(is_on_wedge).map(|it| it.1).sum::<f64>() / (width * length);
        let lowering = 2.0 * (spoil + machines) / strength.density;
        lowering > LEAST_BURDEN * strength.critical_height && rise > strength.tallest(cells, spacing) - lowering
    }
}
