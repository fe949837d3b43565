//! Takes soil from a place on the grid and puts it on one, with no mass gained or lost.

use glam::{DVec3, IVec2};

use super::{Clod, Falling, Store, palette::Lump};
use crate::{
    Result,
    soil::{
        base::{
            NONE,
            area::Area,
            options::MAX_MATERIALS,
            parts::Part,
            rule::{HIGHEST, Source, Surface},
        },
        terrain::{Place, Spot, Terrain, runs::Column, tile::NO_DATA},
    },
};

/// A part of a pour that is this close to a whole height step counts as one, so that rounding loses none.
const POUR_ROUNDING: f64 = 1e-6;

impl Store {
    /// Does every allocation that changing a tile's soil needs. The calls below work on open tiles.
    #[inline(always)]
    pub fn open(&mut self, tile: u32) -> Result<()> {
        self.terrain.open(tile)
    }

    /// Makes and opens the tile that holds a cell of the grid.
    #[inline]
    pub fn open_cell(&mut self, cell: IVec2) -> Result<Spot> {
        self.terrain.open_cell(cell)
    }

    /// Takes steps off the top of a place. With [`lay`](Self::lay), it is the only way in which a layer's soil changes.
    #[inline(always)]
    fn take(&mut self, place: Place, steps: i32) -> Lump {
        if let Some(layer) = self.terrain.layer_mut(place.layer) {
            self.carriers.get_mut(layer.owner as usize).map(|carrier| carrier.summary.take());
            return self.palette.take_from((&mut layer.soil, &mut layer.blend), steps.into());
        }
        let (planes, index) = (self.terrain.planes_mut(place.spot.tile), place.spot.index());
        let level = planes.heights[index] - steps;
        if planes.base(index) >= level {
            return self.take_runs(place.spot, level);
        }
        planes.heights[index] = level;
        Lump::pure(steps.into(), planes.material(index))
    }

    /// Takes the terrain over `level`, run by run. Bank swells.
    fn take_runs(&mut self, spot: Spot, level: i32) -> Lump {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        let (floor, mut lump) = (planes.floor(index), Lump::default());
        while planes.heights[index] > level {
            let (top, material) = (planes.heights[index], planes.material(index));
            let bottom = planes.base(index).max(level);
            let (entry, bank) = (self.palette.get(material), i64::from((floor.min(top) - bottom).max(0)));
            let mass = bank * entry.bank_density;
            let mut piece = if bank > 0 { self.palette.loosen(mass, material) } else { Lump::pure(0, material) };
            piece.steps += i64::from(top - bottom) - bank;
            lump = self.palette.merge(piece, lump);
            planes.heights[index] = bottom;
            planes.shed_runs(index);
        }
        planes.floor.iter_mut().for_each(|floors| floors[index] = floor.min(level));
        lump
    }

    /// Lays all of a lump on a place, room or not.
    #[inline(always)]
    fn lay(&mut self, place: Place, lump: Lump) {
        if let Some(layer) = self.terrain.layer_mut(place.layer) {
            self.carriers.get_mut(layer.owner as usize).map(|carrier| carrier.summary.take());
            return self.palette.lay_on((&mut layer.soil, &mut layer.blend), lump);
        }
        let (planes, index) = (self.terrain.planes_mut(place.spot.tile), place.spot.index());
        match lump.blend.material() {
            Ok(material) if material == planes.material(index) => planes.heights[index] += lump.steps as i32,
            _ => self.lay_runs(place.spot, lump),
        }
    }

    #[inline(never)]
    fn lay_runs(&mut self, spot: Spot, lump: Lump) {
        let (planes, mut refused) = (self.terrain.planes_mut(spot.tile), [0; MAX_MATERIALS]);
        let mut is_short = false;
        self.palette.drain(lump, |Part { steps, material }| {
            if planes.lay(spot.index(), steps as i32, material).is_err() {
                (refused[usize::from(material)], is_short) = (refused[usize::from(material)] + steps, true);
            }
        });
        for (material, steps) in (0..).zip(refused).take_while(|_| is_short) {
            self.was_short = true;
            self.strand(Clod { cell: spot.cell, level: self.height_at(spot), lump: Lump::pure(steps, material) });
        }
    }

    #[inline(always)]
    pub(super) fn place_changed(&mut self, place: Place) {
        if place.layer == NONE {
            self.terrain.height_changed(place.spot);
        } else {
            self.terrain.load_changed(place.spot.tile, Area::cell(place.spot.cell));
        }
    }

    /// Puts as much of `lump` as fits, and at most `most` steps, on a place.
    #[inline]
    pub fn put(&mut self, place: Place, lump: &mut Lump, most: i32) {
        let part = lump.take(self.surface(place).room().min(most).into());
        if part.steps > 0 {
            self.lay(place, part);
            self.place_changed(place);
        }
    }

    /// Puts `lump` on a layer that is being docked, room or not. What does not fit there has to be cut next.
    pub fn put_on_edge(&mut self, place: Place, lump: &mut Lump) {
        self.lay(place, lump.take((HIGHEST - self.surface(place).top).into()));
    }

    /// Takes away all soil above `level`, but no bedrock. Bank soil swells. Tell [`note_heights`](Self::note_heights) where.
    #[inline]
    pub fn cut(&mut self, place: Place, level: i32) -> Lump {
        let (source, _) = Terrain::source(self, place);
        if place.layer == NONE && self.is_bank() && level < source.top - source.soil {
            let level = level.max(self.planes(place.spot).bedrock(place.spot.index()));
            return self.take_runs(place.spot, level);
        }
        self.take(place, (source.top - level).clamp(0, source.soil))
    }

    /// Takes the bank above `level` out from under a column's loose soil. Tell [`note_heights`](Self::note_heights) where.
    /// A failure changes nothing.
    pub fn cut_bank(&mut self, spot: Spot, level: i32) -> Result<Lump> {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        let (floor, mut lump) = (planes.floor(index), Lump::default());
        let level = level.max(planes.bedrock(index)).min(floor);
        if planes.base(index) < level {
            let material = planes.material(index);
            planes.heights[index] -= floor - level;
            lump = self.palette.loosen(i64::from(floor - level) * self.palette.get(material).bank_density, material);
        } else {
            let column = Column::of(planes.runs(index));
            planes.set_runs(index, &column.without(level, floor))?;
            for run in column.runs().filter(|run| run.within(level, floor) > 0) {
                let mass = i64::from(run.within(level, floor)) * self.palette.get(run.material).bank_density;
                let piece = self.palette.loosen(mass, run.material);
                lump = self.palette.merge(piece, lump);
            }
        }
        planes.floor.iter_mut().for_each(|floors| floors[index] = level);
        Ok(lump)
    }

    /// The soil at a place that may avalanche, and its limits.
    #[inline(always)]
    pub fn movable(&self, place: Place) -> (Source, &[i32; 3]) {
        let (source, blend) = self.source(place);
        (self.palette.movable(source, blend), self.palette.limits(blend))
    }

    /// The terrain in `area` has been cut or overwritten. One note for many cells costs far less than one for each.
    #[inline]
    pub fn note_heights(&mut self, area: Area) {
        self.terrain.heights_changed(area);
    }

    /// One lump on another, as one.
    #[inline]
    pub fn merge(&mut self, below: Lump, above: Lump) -> Lump {
        self.palette.merge(below, above)
    }

    /// Avalanches the steps that the rule has found from one place to another.
    #[inline(always)]
    pub fn slide(&mut self, from: Place, to: Place, steps: i32) -> Result<()> {
        self.open(from.spot.tile)?;
        self.open(to.spot.tile)?;
        let mut lump = self.take(from, steps);
        if lump.steps > steps.into() {
            let Surface { top, ceiling } = self.surface(to);
            let swell = lump.take(lump.steps - i64::from(ceiling - top));
            self.strand(Clod { cell: to.spot.cell, level: top, lump: swell });
        }
        self.lay(to, lump);
        let both = Area::pair(from.spot.cell, to.spot.cell);
        self.work().note_avalanche(both);
        if from.layer != NONE && to.layer != NONE {
            self.terrain.load_changed(from.spot.tile, both);
        } else {
            self.place_changed(from);
            self.place_changed(to);
        }
        Ok(())
    }

    /// Notes the lowest level at which a cell is known to hold up the walls round it.
    pub fn set_stood(&mut self, spot: Spot, level: i32) {
        if let Some(stood) = &mut self.terrain.planes_mut(spot.tile).stood {
            stood[spot.index()] = level;
        }
    }

    /// Adds `steps` of new soil to what is falling, and gives the whole ones. The rest waits for the next pour.
    pub fn pour(&mut self, cell: IVec2, level: i32, steps: f64, material: u8) -> Result<i64> {
        self.terrain.open_area(Area::cell(cell))?;
        self.falling.try_reserve(1)?;
        let lump = self.new_soil(steps, material);
        self.falling.push(Falling { point: cell.extend(level).as_dvec3(), lump, source: NONE });
        Ok(lump.steps)
    }

    /// Like [`pour`](Self::pour), for soil that flies from a local point.
    pub fn pour_flying(&mut self, point: DVec3, velocity: DVec3, steps: f64, material: u8) -> Result<i64> {
        self.reserve_fliers(1)?;
        let lump = self.new_soil(steps, material);
        self.flight.add(point, velocity, lump, false);
        Ok(lump.steps)
    }

    fn new_soil(&mut self, steps: f64, material: u8) -> Lump {
        let exact = steps + self.pour_credit;
        let lump = Lump::pure((exact + POUR_ROUNDING) as i64, material);
        self.pour_credit = exact - lump.steps as f64;
        self.expect_more(material, self.palette.mass(lump));
        lump
    }

    /// Like [`slide`](Self::slide), for steps that leave the body in the slot `source` over the next `cell`.
    pub fn spill(&mut self, from: Place, source: u32, cell: IVec2, steps: i32) -> Result<()> {
        self.open(from.spot.tile)?;
        let point = cell.extend(self.surface(from).top).as_dvec3();
        self.falling.try_reserve(1)?;
        let lump = self.take(from, steps);
        self.falling.push(Falling { point, lump, source });
        self.work().note_avalanche(Area::pair(from.spot.cell, cell));
        self.place_changed(from);
        Ok(())
    }

    /// The soil that has not yet landed.
    pub fn falling(&self) -> &[Falling] {
        &self.falling
    }

    /// Takes the last falling parcel, after every allocation that putting it in its own column or holding it needs.
    pub fn take_falling(&mut self) -> Result<Option<Falling>> {
        let Some(Clod { cell, .. }) = self.falling.last().map(Falling::clod) else { return Ok(None) };
        self.reserve_held(1)?;
        if self.grid().contains(cell) {
            self.open_cell(cell)?;
        }
        Ok(self.falling.pop())
    }

    /// Counts a lump as having left the field if `cell` has no ground. Over a window it is held until that closes.
    pub fn export_if_void(&mut self, cell: IVec2, lump: &mut Lump) {
        if self.height(cell) != NO_DATA {
            return;
        }
        let gone = lump.take(i64::MAX);
        // The caller may have reserved room for a parcel of its own.
        match self.lent(cell).map(|lent| lent.height).filter(|_| self.reserve_held(2).is_ok()) {
            Some(level) => self.hold(Clod { cell, level, lump: gone }),
            None => self.palette.drain(gone, |part| self.exported[usize::from(part.material)] += part.steps),
        }
    }

    pub fn reserve_held(&mut self, more: usize) -> Result<()> {
        Ok(self.held.try_reserve(more)?)
    }

    /// Keeps soil that has nowhere to go, for which room has been reserved.
    pub fn hold(&mut self, clod: Clod) {
        if clod.lump.steps > 0 {
            debug_assert!(self.held.len() < self.held.capacity(), "holding soil must not be able to fail");
            self.held.push(clod);
        }
    }

    /// Like [`hold`](Self::hold), where no room has been reserved. All such soil waits in one place.
    pub(super) fn strand(&mut self, clod: Clod) {
        if clod.lump.steps > 0 {
            let earlier = self.stranded.map(|it| it.lump).unwrap_or_default();
            self.stranded = Some(Clod { lump: self.palette.merge(earlier, clod.lump), ..clod });
        }
    }

    pub fn has_held(&self) -> bool {
        !self.held.is_empty() || self.stranded.is_some()
    }

    /// Has `put` place what it can of each held parcel. Those left within one `band` of heights in
    /// a column become one, which bounds their number.
    pub fn release_held(&mut self, band: i32, mut put: impl FnMut(&mut Self, &mut Clod) -> Result<()>) -> Result<()> {
        self.reserve_held(self.stranded.iter().len())?;
        self.held.extend(self.stranded.take());
        let result = (0..self.held.len()).try_for_each(|index| {
            let mut clod = self.held[index];
            let result = put(self, &mut clod);
            self.held[index] = clod;
            result
        });
        self.held.retain(|clod| clod.lump.steps > 0);
        let place = |clod: &Clod| (clod.cell.y, clod.cell.x, clod.level.div_euclid(band));
        let material = |clod: &Clod| self.palette.main_material(clod.lump);
        self.held.sort_unstable_by_key(|clod| (place(clod), clod.level, clod.lump.steps, material(clod)));
        self.held.dedup_by(|later, kept| {
            let is_same = place(later) == place(kept);
            if is_same {
                kept.lump = self.palette.merge(kept.lump, later.lump);
            }
            is_same
        });
        result
    }
}
