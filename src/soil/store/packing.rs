//! Compaction: soil that a body presses into the soil under it, until a tool digs that up.
//!
//! *Packed* soil is what a column or a load holds beyond its height. It counts in the totals like any other. Stress falls
//! with depth, and so does a column's packed soil, in a straight line from the surface that was pressed to nothing.

use glam::{DVec3, IVec2};

use super::{Falling, Store, palette::Lump};
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            material::Material,
            options::MAX_MATERIALS,
            rule::{HIGHEST, LOWEST},
        },
        terrain::{
            Place, Spot,
            planes::{HARDNESS_UNIT, Planes, packed_between},
            tile::Plane,
        },
    },
};

/// A soil packs by as much as it swells, and by at least this share, which is what loose sand does.
const LEAST_SWELL: f64 = 0.1;
/// The stress in Pa that brings about half of a soil's greatest strain. Under a plate, packing reaches as deep as the
/// plate is wide, and as much deeper again times the root of its stress over this.
const HALFWAY_STRESS: f64 = 50e3;
/// Bank packs by this share of what its loose soil does.
const BANK_SHARE: f64 = 0.75;
/// The facets of a round body miss its circle by less than a cell divided by this.
const FACETS: i32 = 16;
/// A load gives up its packed soil once it has shrunk to this share, which pressing and sliding to and fro do not reach.
const SHRUNK: f64 = 0.95;

/// The most that pressing shortens a material's loose soil by, as a share.
pub(super) fn greatest_strain(material: &Material) -> f64 {
    let swell = material.swell.max(LEAST_SWELL);
    swell / (1.0 + swell)
}

/// A body has borne on a cell: it has pressed it `to` a level, which is `by` steps under where it first was.
#[derive(Clone, Copy)]
pub struct Press {
    pub cell: IVec2,
    pub to: i32,
    pub by: i32,
    /// What it now bears beyond Bekker's pressure, in pascals.
    pub hardness: f64,
}

/// How hard a body presses.
#[derive(Clone, Copy)]
pub struct Tread {
    /// The share of a soil's greatest strain that it brings about at the surface.
    pub effort: f64,
    /// The steps down to where it packs nothing.
    pub reach: f64,
}

impl Tread {
    /// Under a `stress` in pascals on a contact of that `width`, in steps of `height_step`.
    pub fn new(stress: f64, width: f64, height_step: f64) -> Self {
        Self { effort: Self::effort(stress), reach: width * (1.0 + (stress / HALFWAY_STRESS).sqrt()) / height_step }
    }

    #[inline]
    pub fn effort(stress: f64) -> f64 {
        stress / (HALFWAY_STRESS + stress)
    }
}

/// The packed soil of one body's load.
#[derive(Clone, Copy, Default)]
pub struct PackedLoad {
    pub lump: Lump,
    /// The steps of load that hold it.
    pub within: i64,
}

impl Planes {
    /// The plane of one material's packed soil, made if there is none.
    fn packed_plane(&mut self, material: u8) -> Result<&mut Plane> {
        let at = self.packed.partition_point(|it| it.0 < material);
        if self.packed.get(at).is_none_or(|it| it.0 != material) {
            Plane::ensure(&mut self.pressed_to, 0)?;
            Plane::ensure(&mut self.pressed_by, 0)?;
            Plane::ensure(&mut self.packed_from, 0)?;
            self.packed.try_reserve(1)?;
            self.packed.insert(at, (material, Plane::filled(0)?));
        }
        Ok(&mut self.packed[at].1)
    }
}

impl Store {
    /// Notes in the ground that it has been pressed, for whatever comes next.
    pub fn press(&mut self, Press { cell, to, by, hardness }: Press) -> Result<()> {
        let spot = self.open_cell(cell)?;
        let planes = self.terrain.planes_mut(spot.tile);
        Plane::ensure(&mut planes.pressed_to, 0)?[spot.index()] = to;
        Plane::ensure(&mut planes.pressed_by, 0)?[spot.index()] = by;
        if hardness >= HARDNESS_UNIT || planes.hardness.is_some() {
            Plane::ensure(&mut planes.hardness, 0)?[spot.index()] = (hardness / HARDNESS_UNIT + 0.5) as u16;
        }
        Ok(())
    }

    /// The level to which a column has been pressed hard, if its surface at `height` is that floor. A body as it is drawn
    /// clears a little more than the body itself has pressed.
    #[inline]
    pub fn rut_floor(&self, spot: Spot, height: i32) -> Option<i32> {
        let (planes, index) = (self.planes(spot), spot.index());
        let floor =
            planes.pressed_to.as_ref().filter(|_| planes.hardness.as_ref().is_some_and(|it| it[index] > 0))?[index];
        (0..=2 + self.cell / FACETS).contains(&floor.saturating_sub(height)).then_some(floor)
    }

    /// Packs as much of a `lump` as the place has room for. It has just been pressed out of that, which stood at `top`.
    #[inline]
    pub fn pack(&mut self, place: Place, top: i32, tread: Tread, lump: &mut Lump) {
        let (Place { spot, layer }, to) = (place, self.surface(place).top);
        let (planes, index) = (self.planes(spot), spot.index());
        let (firmness, from) = (planes.firmness(index, top), (f64::from(to) - tread.reach).max(LOWEST.into()) as i32);
        let (floor, bottom) =
            self.layer(layer).map_or((planes.floor(index), planes.bedrock(index)), |layer| (layer.top, layer.top));
        let hardness = planes.hardness(index, top);
        let strain = self.palette.get(self.palette.main_material(*lump)).packing;
        let depth = packed_between(from, floor, to) + BANK_SHARE * packed_between(from, bottom, floor);
        let used =
            if layer == NONE { self.palette.packed_steps(planes, index).min(firmness.into()) } else { firmness.into() };
        let room = tread.effort * strain * depth / (2.0 * tread.reach).max(1.0) - used as f64;
        // What has slid into a rut since is fresh soil.
        let fill =
            planes.pressed_to.as_ref().filter(|_| firmness > 0).map_or(0, |it| top.saturating_sub(it[index].max(to)));
        let room = room.max(tread.effort * strain * f64::from(fill));
        // The swell of bank is packed along with the steps that it came from.
        let steps = (lump.steps as f64 * (room / f64::from(top - to)).clamp(0.0, 1.0) + 0.5) as i64;
        if self.rut_floor(spot, to).is_none() {
            let by = (firmness + (top - to)).min(HIGHEST);
            self.was_short |= self.press(Press { cell: spot.cell, to, by, hardness }).is_err();
        }
        match self.layer(layer) {
            _ if steps == 0 => {}
            None => {
                let (planes, palette) = (self.planes(spot), &self.palette);
                let packed = palette.packed_steps(planes, index);
                let known = planes.packed_from.as_ref().filter(|_| packed > 0).map_or(from, |it| it[index]);
                let most = (strain * f64::from(to - from.min(known).max(bottom))) as i64 - packed;
                self.pack_under(spot, from, lump, steps.min(most));
            }
            Some(layer) if layer.owner != NONE => {
                let (slot, carrier) = (layer.body, self.carrier(layer.owner));
                let PackedLoad { lump: packed, mut within } = self.packed_loads[usize::from(slot)];
                if packed.steps == 0 {
                    within = carrier.summarise(|span| span.body == slot).steps;
                }
                let part = lump.take(steps.min((strain * within as f64) as i64 - packed.steps));
                let (lump, within) = (self.palette.merge(packed, part), within - part.steps);
                self.packed_loads[usize::from(slot)] = PackedLoad { lump, within };
            }
            Some(_) => {}
        }
    }

    /// Packs up to `steps` of a lump into a column of terrain, down to the level `from`.
    pub(super) fn pack_under(&mut self, spot: Spot, from: i32, lump: &mut Lump, steps: i64) {
        let (planes, index, entries) = (self.terrain.planes_mut(spot.tile), spot.index(), &self.palette.entries);
        let (held, mut densest) = (planes.packed(index).map(|it| it.1).sum::<i64>(), 1);
        let mut is_ready = true;
        self.palette.each_part(*lump, |material, _, _| {
            densest = densest.max(entries[usize::from(material)].loose_density);
            is_ready &= planes.packed_plane(material).is_ok();
        });
        self.was_short |= !is_ready;
        let part = lump.take(if is_ready { steps.min((i64::from(HIGHEST) - held) / densest) } else { 0 });
        let mut densities = [0; MAX_MATERIALS];
        densities.iter_mut().zip(entries).for_each(|(density, entry)| *density = entry.loose_density);
        self.palette.drain(part, |part| {
            let plane = planes.packed_plane(part.material).expect("it was made above");
            plane[index] += (part.steps * densities[usize::from(part.material)]) as i32;
        });
        if let Some(plane) = planes.packed_from.as_mut().filter(|_| part.steps > 0) {
            plane[index] = if held > 0 { plane[index].min(from) } else { from };
        }
    }

    /// Adds to a `lump` what was packed in the terrain that it has just been cut from, which stood at `top`.
    #[inline]
    pub fn unpack(&mut self, spot: Spot, top: i32, lump: &mut Lump) {
        if !self.planes(spot).packed.is_empty() {
            self.unpack_column(spot, top, lump);
        }
    }

    fn unpack_column(&mut self, spot: Spot, top: i32, lump: &mut Lump) {
        let (planes, index) = (self.terrain.planes_mut(spot.tile), spot.index());
        let left = planes.packed_left(index, top);
        for (material, plane) in planes.packed.iter_mut().filter(|(_, plane)| plane[index] > 0) {
            let step = self.palette.get(*material).loose_density as i32;
            let kept = (f64::from(plane[index] / step) * left + 0.5) as i32 * step;
            let freed = self.palette.loosen((std::mem::replace(&mut plane[index], kept) - kept).into(), *material);
            *lump = self.palette.merge(*lump, freed);
        }
    }

    /// The share of its greatest strain by which the terrain of a column has been packed at `level`.
    pub fn packed_share(&self, spot: Spot, level: i32) -> f64 {
        let (planes, index) = (self.planes(spot), spot.index());
        let (Some(from), Some(to)) = (&planes.packed_from, &planes.pressed_to) else { return 0.0 };
        let (from, top) = (from[index], planes.heights[index].min(to[index]));
        if level <= from || level > top {
            return 0.0;
        }
        let each =
            self.palette.packed_steps(planes, index) as f64 / packed_between(from, planes.bedrock(index), top).max(1.0);
        (each * 2.0 * f64::from(level - from) / self.palette.get(planes.material(index)).packing).min(1.0)
    }

    #[inline]
    pub fn packed_load(&self, slot: u32) -> PackedLoad {
        self.packed_loads[slot as usize]
    }

    /// Has all the packed soil of a body's load fall from it, at a point of the lattice.
    pub fn drop_packed_load(&mut self, slot: u32, point: DVec3) -> Result<()> {
        let mut lump = self.packed_load(slot).lump;
        self.let_go(point, &mut lump, slot).map(|()| self.packed_loads[slot as usize] = PackedLoad::default())
    }

    /// Has a body's load, which now has so many `steps`, give up the packed soil that it no longer holds, at a point of
    /// the lattice.
    pub fn unpack_load(&mut self, slot: u32, steps: i64, point: DVec3) -> Result<()> {
        let PackedLoad { mut lump, within } = self.packed_loads[slot as usize];
        if steps > 0 && steps as f64 >= SHRUNK * within as f64 {
            self.packed_loads[slot as usize].within = within.max(steps);
            return Ok(());
        }
        let freed = lump.take(lump.steps - (lump.steps as f64 * steps as f64 / within.max(1) as f64) as i64);
        if freed.steps > 0 {
            memory::push(&mut self.falling, Falling { point, lump: freed, source: NONE })?;
        }
        self.packed_loads[slot as usize] = PackedLoad { lump, within: steps };
        Ok(())
    }
}
