//! Reads and writes the terrain: heights, materials and bedrock.

use glam::IVec2;

use super::{Field, bodies_mut};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    soil::{
        Rect,
        area::Area,
        body::dock::footprint,
        frame::{floor, nearest},
        ground::{
            HOST, Parcel, Spot,
            tile::{NO_DATA, NONE, Plane},
        },
        palette::Lump,
        rule::{HIGHEST, LOWEST},
    },
};

/// What written heights mean in bank ground. In loose ground the two are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Write {
    /// Work on the site: a lower height is a cut, whose walls may fail, and a higher one is loose soil.
    #[default]
    Edit,
    /// The site as found: all bank, which stays as it is until something disturbs it.
    Survey,
}

/// What a column of terrain is made of. Heights are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Strata {
    /// The top of the loose soil, or NaN for no data.
    pub height: f64,
    /// The top of what does not avalanche: the bank, or else the bedrock, or else −∞.
    pub floor: f64,
    /// The top of the bedrock, or −∞.
    pub bedrock: f64,
    /// The material between `bedrock` and `floor`.
    pub bank_material: u32,
    /// The material between `floor` and `height`.
    pub loose_material: u32,
}

impl Field {
    #[inline]
    pub(super) fn metres(&self, steps: i32) -> f64 {
        if steps == NO_DATA { f64::NAN } else { f64::from(steps) * self.frame.unit.z }
    }

    /// Hands `put` the terrain's height in metres, or NaN for no data, for each column and row counted from the corner
    /// of `rect`.
    pub fn read_heights(&self, rect: Rect, mut put: impl FnMut(u32, u32, f64)) -> Result<()> {
        let area = self.area(rect)?;
        self.ground.runs(area, |start, run| {
            let start = (start - area.min).as_uvec2();
            (start.x..).zip(run).for_each(|(x, &steps)| put(x, start.y, self.metres(steps)));
        });
        Ok(())
    }

    /// The terrain's heights in `rect`, in metres, x fastest.
    pub fn heights(&self, rect: Rect) -> Result<Vec<f64>> {
        let mut heights = memory::filled(0.0, self.area(rect)?.count())?;
        self.read_heights(rect, |x, y, height| heights[y as usize * rect.width as usize + x as usize] = height)?;
        Ok(heights)
    }

    /// What one column of terrain is made of.
    pub fn strata(&self, x: u32, y: u32) -> Result<Strata> {
        let ground = &self.ground;
        let flat = (ground.base, if ground.is_bank { ground.base } else { LOWEST }, LOWEST, 0, 0);
        let (height, floor, bedrock, bank, loose) = ground.spot(self.cell(x, y)?).map_or(flat, |spot| {
            let (strata, at) = (ground.strata(spot), spot.index());
            (
                strata.heights[at],
                strata.floor(at),
                strata.bedrock(at),
                strata.bank_material(at),
                strata.loose_material(at),
            )
        });
        let level = |steps| if steps <= LOWEST { f64::NEG_INFINITY } else { self.metres(steps) };
        let (bank_material, loose_material) = (bank.into(), loose.into());
        Ok(Strata {
            height: self.metres(height),
            floor: level(floor),
            bedrock: level(bedrock),
            bank_material,
            loose_material,
        })
    }

    /// Reads and checks all of a host's values, x fastest, so that a bad one changes nothing.
    fn collect<T>(area: Area, mut value: impl FnMut(u32, u32) -> Result<T>) -> Result<Vec<T>> {
        let mut values = memory::with_capacity(area.count())?;
        for y in 0..area.size().y as u32 {
            for x in 0..area.size().x as u32 {
                values.push(value(x, y)?);
            }
        }
        Ok(values)
    }

    fn collect_steps(&self, name: &str, area: Area, mut height: impl FnMut(u32, u32) -> f64) -> Result<Vec<i32>> {
        Self::collect(area, |x, y| match height(x, y) {
            metres if metres.is_nan() => Ok(NO_DATA),
            metres => self.frame.steps(format_args!("{name} at column {x}, row {y}"), metres),
        })
    }

    /// Runs `edit` on the terrain of `area` with the bodies there lifted out, and puts them back.
    fn under_bodies(&mut self, area: Area, edit: impl FnOnce(&mut Self)) -> Result<()> {
        let mut lifted = memory::with_capacity(self.slots.len())?;
        for (slot, body) in bodies_mut(&mut self.slots) {
            if let Some(berth) = body.berth.filter(|&berth| !footprint(&body.patch, berth).clip(area).is_empty()) {
                body.undock(slot, &mut self.ground);
                lifted.push((slot, berth));
            }
        }
        edit(self);
        let (mut site, slots) = self.site();
        for (slot, berth) in lifted {
            if let Some(body) = &mut slots[slot as usize].body {
                site.enter(body, slot, berth, None, IVec2::ZERO)?;
            }
        }
        self.sync_loads();
        Ok(())
    }

    /// Sets the terrain to what `height` gives for each column and row counted from the corner of `rect`: metres, or NaN
    /// for no data. Soil written into a body is displaced, and soil written into one of the host's layers is refused.
    pub fn write_heights(&mut self, rect: Rect, write: Write, height: impl FnMut(u32, u32) -> f64) -> Result<()> {
        let area = self.area(rect)?;
        let steps = self.collect_steps("the height", area, height)?;
        for spot in area.clip(self.layer_area()).cells().filter_map(|cell| self.ground.spot(cell)) {
            let new = steps[area.index(spot.cell)];
            if self.ground.stack(spot).any(|(_, layer)| layer.owner == HOST && (new > layer.bottom || new == NO_DATA)) {
                let name = format_args!("the height at {}", spot.cell);
                return Err(invalid(name, self.metres(new), "not be above the bottom of the layer there, nor no-data"));
            }
        }
        for piece in self.ground.pieces(area) {
            let is_flat = || piece.cells().all(|cell| steps[area.index(cell)] == self.ground.base);
            if self.ground.spot(piece.min).is_some_and(|spot| self.ground.tile(spot).is_edited) || !is_flat() {
                self.ground.open_area(piece)?;
            }
        }
        self.under_bodies(area, |Self { ground, .. }| {
            for piece in ground.pieces(area) {
                let Some(spot) = ground.spot(piece.min).filter(|&spot| ground.tile(spot).is_open) else { continue };
                let (strata, mut changed) = (ground.strata_mut(spot), Area::EMPTY);
                for cell in piece.cells() {
                    if strata.set_height(Spot { cell, ..spot }.index(), steps[area.index(cell)], write == Write::Survey)
                    {
                        changed = changed.union(Area::cell(cell));
                    }
                }
                ground.terrain_changed(changed);
            }
        })
    }

    /// Gives each column of `rect` the material that `material` names for it, by its index in the options. That is the
    /// bank's material in bank ground, and the loose soil's otherwise.
    pub fn write_materials(&mut self, rect: Rect, mut material: impl FnMut(u32, u32) -> u32) -> Result<()> {
        let area = self.area(rect)?;
        let labels = Self::collect(area, |x, y| {
            self.material(format_args!("the material at column {x}, row {y}"), material(x, y))
        })?;
        self.ground.open_area(area)?;
        for piece in self.ground.pieces(area) {
            let (spot, is_bank) = (self.ground.make(piece.min)?, self.ground.is_bank);
            let strata = self.ground.strata_mut(spot);
            if let Some(plane) = if is_bank { &mut strata.bank_material } else { &mut strata.loose_material } {
                piece.cells().for_each(|cell| plane[Spot { cell, ..spot }.index()] = labels[area.index(cell)]);
                if !is_bank {
                    strata.kinds = plane.iter().fold(0, |kinds, label| kinds | 1 << label);
                }
            }
        }
        self.ground.wake(area);
        Ok(())
    }

    /// Sets the height under which nothing avalanches or is dug: metres, or NaN for no bedrock. One above the terrain
    /// makes the column bare rock as it stands.
    pub fn write_bedrock(&mut self, rect: Rect, height: impl FnMut(u32, u32) -> f64) -> Result<()> {
        let area = self.area(rect)?;
        let steps = self.collect_steps("the bedrock", area, height)?;
        self.ground.open_area(area)?;
        for piece in self.ground.pieces(area) {
            let spot = self.ground.make(piece.min)?;
            Plane::ensure(&mut self.ground.strata_mut(spot).floor, LOWEST)?;
            Plane::ensure(&mut self.ground.strata_mut(spot).bedrock, LOWEST)?;
        }
        self.under_bodies(area, |Self { ground, .. }| {
            for cell in area.cells() {
                let (Some(spot), is_bank) = (ground.spot(cell), ground.is_bank) else { continue };
                let (strata, index) = (ground.strata_mut(spot), spot.index());
                if let (Some(floor), Some(bedrock)) = (&mut strata.floor, &mut strata.bedrock) {
                    bedrock[index] = steps[area.index(cell)].max(LOWEST).min(strata.heights[index]);
                    floor[index] = if is_bank { floor[index].max(bedrock[index]) } else { bedrock[index] };
                }
            }
            ground.wake(area);
        })
    }

    /// Has the bank in `rect` checked as if it had just been cut, so that surveyed walls that are too tall fail.
    pub fn disturb(&mut self, rect: Rect) -> Result<()> {
        let area = self.area(rect)?;
        for piece in self.ground.pieces(area) {
            // Ground that is flat, and has flat ground all round, has no walls.
            let Some(spot) = self.ground.spot(piece.min) else { continue };
            self.ground.open(spot.tile)?;
            if let Some(stood) = &mut self.ground.strata_mut(spot).stood {
                piece.cells().for_each(|cell| stood[Spot { cell, ..spot }.index()] = HIGHEST);
            }
            self.ground.wake(piece);
        }
        Ok(())
    }

    /// Drops `volume` m³ of loose soil at a point. It lands on the first surface under the point, or on the terrain if
    /// that is higher. Gives the whole height steps that fell: what is less than one waits for the next pour.
    pub fn pour(&mut self, point: [f64; 3], volume: f64, material: u32) -> Result<i64> {
        let (point, material) = (self.frame.lattice("point", point)?, self.material("material", material)?);
        let point = point.clamp(glam::DVec3::splat(LOWEST.into()), glam::DVec3::splat(HIGHEST.into()));
        let (cell, level) = (nearest(point), floor(point.z));
        let place = self.ground.spot(cell).map(|spot| self.ground.place_under(spot, level));
        let top = place.map_or(self.ground.base, |place| self.ground.surface(place).top);
        let room = f64::from(HIGHEST - top.max(0)) * self.frame.step_volume();
        let exact = in_range("volume", volume, 0.0..=room)? / self.frame.step_volume() + self.pour_credit;
        let steps = (exact + 1e-6) as i64;
        self.ground.open_area(Area::cell(cell))?;
        memory::push(&mut self.workshop.falling, (Parcel { cell, level, lump: Lump { steps, material } }, NONE))?;
        self.pour_credit = exact - steps as f64;
        self.land()?;
        self.sync_loads();
        Ok(steps)
    }
}
