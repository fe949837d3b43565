//! Takes soil from a place on the grid and puts it on one, with no mass gained or lost.

use glam::{DVec3, IVec2};

use super::{Clod, Falling, Store, palette::Lump};
use crate::{
    Result,
    soil::{
        base::{NONE, area::Area, rule::HIGHEST},
        terrain::{
            Place, Spot,
            tile::{NO_DATA, Plane},
        },
    },
};

/// A body has borne on a cell: it has pressed it `to` a level, which is `by` steps under where it first was.
#[derive(Clone, Copy)]
pub struct Press {
    pub cell: IVec2,
    pub to: i32,
    pub by: i32,
}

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

    /// Adds steps of loose soil to a place, or takes them away. It is the only way in which a layer's soil changes.
    #[inline(always)]
    fn add(&mut self, place: Place, steps: i32, material: u8) {
        if let Some(layer) = self.terrain.layer_mut(place.layer) {
            (layer.soil, layer.material) = (layer.soil + steps, material);
            if let Some(carrier) = self.carriers.get_mut(layer.owner as usize) {
                carrier.summary.take();
            }
        } else {
            let planes = self.terrain.planes_mut(place.spot.tile);
            planes.heights[place.spot.index()] += steps;
            planes.label(place.spot.index(), material);
        }
    }

    #[inline(always)]
    fn place_changed(&mut self, place: Place) {
        let cell = Area::cell(place.spot.cell);
        if place.layer == NONE {
            self.terrain.heights_changed(cell);
        } else {
            self.terrain.load_changed(place.spot.tile, cell);
        }
    }

    /// Puts as much of `lump` as fits, and at most `most` steps, on a place.
    #[inline]
    pub fn put(&mut self, place: Place, lump: &mut Lump, most: i32) {
        let (material, room) = (self.blend(place, lump.material), self.surface(place).room().min(most));
        let steps = self.palette.pour(lump, material, room);
        if steps > 0 {
            self.add(place, steps, material);
            self.place_changed(place);
        }
    }

    /// Puts `lump` on a layer that is being docked, room or not. What does not fit there has to be cut next.
    pub fn put_on_edge(&mut self, place: Place, lump: &mut Lump) {
        let (material, room) = (self.blend(place, lump.material), HIGHEST - self.surface(place).top);
        let steps = self.palette.pour(lump, material, room);
        self.add(place, steps, material);
    }

    /// Takes away all soil above `level`, but no bedrock. Bank soil swells. Tell [`note_heights`](Self::note_heights) where.
    pub fn cut(&mut self, place: Place, level: i32) -> Lump {
        let (source, material) = self.source(place);
        let steps = (source.top - level).clamp(0, source.soil);
        if steps > 0 {
            self.add(place, -steps, material);
        }
        let loose = Lump { steps: steps.into(), material };
        if place.layer != NONE || !self.is_bank() || level >= source.top - source.soil {
            return loose;
        }
        let bank = self.cut_bank(place.spot, level);
        self.palette.merge(loose, bank)
    }

    /// Takes the bank above `level` out from under a column's loose soil. Tell [`note_heights`](Self::note_heights) where.
    pub fn cut_bank(&mut self, spot: Spot, level: i32) -> Lump {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        let steps = (planes.floor(index) - level.max(planes.bedrock(index))).max(0);
        let material = planes.bank_material(index);
        planes.heights[index] -= steps;
        if let Some(floor) = &mut planes.floor {
            floor[index] -= steps;
        }
        self.palette.loosen(i64::from(steps) * self.palette.get(material).bank_density, material)
    }

    /// The terrain in `area` has been cut or overwritten. One note for many cells costs far less than one for each.
    #[inline]
    pub fn note_heights(&mut self, area: Area) {
        self.terrain.heights_changed(area);
    }

    /// Two lumps as one, of the larger one's material.
    #[inline]
    pub fn merge(&mut self, a: Lump, b: Lump) -> Lump {
        self.palette.merge(a, b)
    }

    /// Avalanches a lump that the rule has found from one place to another.
    #[inline(always)]
    pub fn slide(&mut self, from: Place, to: Place, lump: Lump) -> Result<()> {
        self.open(from.spot.tile)?;
        self.open(to.spot.tile)?;
        let landed = self.palette.convert(lump, self.blend(to, lump.material));
        self.add(from, -lump.steps as i32, lump.material);
        self.add(to, landed.steps as i32, landed.material);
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

    /// Notes in the ground that it has been pressed, for whatever comes next.
    pub fn press(&mut self, Press { cell, to, by }: Press) -> Result<()> {
        let spot = self.open_cell(cell)?;
        let planes = self.terrain.planes_mut(spot.tile);
        Plane::ensure(&mut planes.pressed_to, 0)?[spot.index()] = to;
        Plane::ensure(&mut planes.pressed_by, 0)?[spot.index()] = by;
        Ok(())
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
        let lump = Lump { steps: (exact + POUR_ROUNDING) as i64, material };
        self.pour_credit = exact - lump.steps as f64;
        self.expected_mass = self.expected_mass.map(|mass| mass.wrapping_add(self.palette.mass(lump)));
        lump
    }

    /// Like [`slide`](Self::slide), for a lump that leaves the body in the slot `source` over the next `cell`.
    pub fn spill(&mut self, from: Place, source: u32, cell: IVec2, lump: Lump) -> Result<()> {
        self.open(from.spot.tile)?;
        let point = cell.extend(self.surface(from).top).as_dvec3();
        self.let_go(point, &mut lump.clone(), source)?;
        self.add(from, -lump.steps as i32, lump.material);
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
        let gone = Lump { steps: std::mem::take(&mut lump.steps), ..*lump };
        // The caller may have reserved room for a parcel of its own.
        match self.lent(cell).map(|lent| lent.height).filter(|_| self.reserve_held(2).is_ok()) {
            Some(level) => self.hold(Clod { cell, level, lump: gone }),
            None => self.exported[gone.material as usize] += gone.steps,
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

    pub fn has_held(&self) -> bool {
        !self.held.is_empty()
    }

    /// Has `put` place what it can of each held parcel. Those left within one `band` of heights in
    /// a column become one, which bounds their number.
    pub fn release_held(&mut self, band: i32, mut put: impl FnMut(&mut Self, &mut Clod) -> Result<()>) -> Result<()> {
        let result = (0..self.held.len()).try_for_each(|index| {
            let mut clod = self.held[index];
            let result = put(self, &mut clod);
            self.held[index] = clod;
            result
        });
        self.held.retain(|clod| clod.lump.steps > 0);
        let place = |clod: &Clod| (clod.cell.y, clod.cell.x, clod.lump.material, clod.level.div_euclid(band));
        self.held.sort_unstable_by_key(|clod| (place(clod), clod.level));
        self.held.dedup_by(|later, kept| {
            let is_same = place(later) == place(kept);
            kept.lump.steps += if is_same { later.lump.steps } else { 0 };
            is_same
        });
        result
    }
}
