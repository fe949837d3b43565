//! Reads the ground round one body, in metres: the terrain, the cover on other bodies, and the load that it works in.

use glam::{DVec2, DVec3, IVec2};

use super::support::Support;
use crate::soil::{
    base::{
        area::Area,
        bilinear::{Bilinear, CORNERS},
        frame::{Bounds, Frame, whole},
        rule::LOWEST,
        simd::InstructionSet,
    },
    store::{
        Store,
        palette::{Entry, Lump, place},
    },
    terrain::tile::{NO_DATA, SIDE, surface_between},
};

/// Terrain this many cells from a body's box may bear on it or be cut by it: the clearance, on a diagonal.
const NEAR: i32 = 4;
/// The cells ahead of a face at which the ground is read. The body has cleared the soil up to a cell beyond its true
/// shape, and a height is read from the next cell too.
const CLEARANCE: f64 = 2.01;
/// Where bedrock ends, its side is taken to fall this many cells in one, so that it has a normal.
const ROCK_SIDE: f64 = 16.0;
/// In m/s. No tool is faster, and a pose that jumps must not give a force without bound.
const FASTEST_TOOL: f64 = 100.0;
/// For the checksum: 2⁶⁴ over the golden ratio, and for each place in a row, the top of a power of that.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
const WEIGHTS: [u32; SIDE] = {
    let (mut weights, mut place) = ([0; SIDE], 0);
    while place < SIDE {
        weights[place] = (GOLDEN.wrapping_pow(place as u32 + 1) >> 32) as u32;
        place += 1;
    }
    weights
};

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub store: &'a Store,
    pub frame: &'a Frame,
    pub gravity: f64,
    /// The slots of the body, and of the owner of its layers.
    pub body: u32,
    pub slot: u32,
    pub support: Option<&'a Support>,
    /// The highest ground and the highest bedrock near the body.
    pub highest: f64,
    pub highest_rock: f64,
    /// Times a move, it gives a velocity. It is 0 in a step that takes no time.
    pub per_second: f64,
    pub instructions: InstructionSet,
}

/// The mean of some soil.
#[derive(Clone, Copy, Default)]
pub struct Soil {
    /// In metres.
    pub thickness: f64,
    pub density: f64,
    pub cohesion: f64,
    pub friction_angle: f64,
}

impl Soil {
    /// Takes in `thickness` more of a material, which has that share of its bank's cohesion.
    #[inline]
    fn add(&mut self, entry: &Entry, thickness: f64, is_bank: bool, cohesion: f64) {
        let own = [entry.density(is_bank) as f64, entry.material.cohesion * cohesion, entry.material.friction_angle];
        self.join(Self { thickness, density: own[0], cohesion: own[1], friction_angle: own[2] });
    }

    #[inline]
    pub fn join(&mut self, other: Self) {
        if other.thickness > 0.0 {
            self.thickness += other.thickness;
            let share = other.thickness / self.thickness;
            self.density += (other.density - self.density) * share;
            self.cohesion += (other.cohesion - self.cohesion) * share;
            self.friction_angle += (other.friction_angle - self.friction_angle) * share;
        }
    }
}

/// The soil of one column over some level.
#[derive(Clone, Copy)]
pub struct Layering {
    /// That level, or the top of what no tool cuts if that is higher.
    pub base: f64,
    pub bank: Soil,
    /// It has a thickness even if the column has none.
    pub loose: Soil,
}

/// Soil on another body, at the top of a column of ground.
#[derive(Clone, Copy)]
struct Carried {
    body: u32,
    base: i32,
    lump: Lump,
}

/// The sample before a point along both axes, and the shares of the way from there to the next.
#[inline(always)]
pub fn locate(point: DVec2, frame: &Frame) -> (IVec2, DVec2) {
    let point = point * frame.unit.x.recip();
    let corner = IVec2::new(whole(point.x), whole(point.y));
    (corner, point - corner.as_dvec2())
}

impl<'a> Surroundings<'a> {
    /// The pressure of the soil's inertia over its density, on a face that makes `advance` along a `path` of that length.
    #[inline(always)]
    pub fn ramming(&self, advance: f64, path: f64) -> f64 {
        (advance * self.per_second).clamp(0.0, FASTEST_TOOL) * (path * self.per_second).clamp(0.0, FASTEST_TOOL)
    }

    /// The cells that matter to a body within `bounds`.
    pub fn near(&self, Bounds { min, max }: Bounds) -> Area {
        Bounds { min: min / self.frame.unit, max: max / self.frame.unit }.area(NEAR)
    }

    /// Finds the highest ground in `area`, and tells whether a body that is no lower than `lowest` may touch it.
    pub fn survey(&mut self, area: Area, lowest: f64) -> bool {
        let mut highest = self.store.highest(area).max(self.support.map_or(NO_DATA, |it| it.top));
        if self.store.has_cover() {
            self.store.ground_rows(area, self.body, |_, row| highest = row.iter().copied().fold(highest, i32::max));
        }
        self.highest = f64::from(highest) * self.frame.unit.z;
        let may_touch = lowest < self.highest + self.frame.unit.x;
        if may_touch {
            self.highest_rock = f64::from(self.store.highest_bedrock(area)) * self.frame.unit.z;
        }
        may_touch
    }

    /// A number that changes when any height in `area` does.
    #[rustfmt::skip]
    pub fn checksum(&self, area: Area) -> u64 {
        self.instructions.run(#[inline(always)] || {
            let mut sum = 0_u64;
            self.rows(area, #[inline(always)] |_, run| {
                let weighed = run.iter().zip(&WEIGHTS).map(|(&height, &by)| u64::from(height as u32) * u64::from(by));
                sum = weighed.fold(sum, u64::wrapping_add).wrapping_mul(GOLDEN);
            });
            sum
        })
    }

    /// How far along `way` from a face the terrain is as the body found it.
    #[inline]
    pub fn clearance(&self, way: DVec2) -> f64 {
        CLEARANCE * self.frame.unit.x * way.abs().element_sum()
    }

    /// Whether the terrain is all the ground that there is.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.support.is_none() && !self.store.has_cover()
    }

    #[inline]
    fn carried(&self, cell: IVec2) -> Option<Carried> {
        if self.is_plain() {
            return None;
        } else if let Some((span, rise)) = self.support.and_then(|it| it.soil(self.store, cell)) {
            let is_on_top = span.surface().top + rise > self.store.height(cell);
            return is_on_top.then(|| Carried { body: span.body.into(), base: span.top + rise, lump: span.lump() });
        }
        let cover = self.store.cover_at(self.store.spot(cell)?, self.body)?;
        Some(Carried { body: cover.body.into(), base: cover.top, lump: cover.lump() })
    }

    /// The top of the ground in steps.
    #[inline]
    pub fn height(&self, cell: IVec2) -> i32 {
        self.carried(cell).map_or_else(|| self.store.height(cell), |it| it.base + it.lump.steps as i32)
    }

    /// The steps of loose soil that lie there.
    pub fn loose_steps(&self, cell: IVec2) -> i32 {
        let of_terrain = || (self.store.height(cell) - self.store.profile(cell).floor).max(0);
        self.carried(cell)
            .map_or_else(of_terrain, |it| (it.lump.steps - self.store.palette().bank_steps(it.lump)) as i32)
    }

    /// Hands `visit` the ground's heights in `area`, a part of a row at a time.
    #[inline(always)]
    pub fn rows(&self, area: Area, mut visit: impl FnMut(IVec2, &[i32])) {
        if self.is_plain() {
            return self.store.rows(area, visit);
        }
        self.store.ground_rows(area, self.body, |start, row| {
            if self.support.is_none() {
                return visit(start, row);
            }
            let heights: [i32; SIDE] =
                std::array::from_fn(|x| if x < row.len() { self.height(start + IVec2::X * x as i32) } else { 0 });
            visit(start, &heights[..row.len()]);
        });
    }

    /// The ground's height at a local point. Where there is none it is far below everything.
    #[inline]
    pub fn ground(&self, point: DVec2) -> f64 {
        let (corner, share) = locate(point, self.frame);
        let heights = if self.is_plain() { self.store.square(corner) } else { self.square(corner) };
        surface_between(heights).map_or(f64::MIN, |surface| surface.value(share) * self.frame.unit.z)
    }

    /// Like [`ground`](Self::ground), ahead of a face that has gone `lag` since the soil last moved. The heap that it
    /// pushes has come along, so that the force is the same at any time step.
    #[inline]
    pub fn ground_ahead(&self, point: DVec2, lag: DVec2) -> f64 {
        if lag == DVec2::ZERO { self.ground(point) } else { self.ground(point).max(self.ground(point - lag)) }
    }

    /// The top of the body's own load at a local point, if that lies on a floor under `level`. Else it is far below everything.
    #[inline]
    pub fn own_soil(&self, point: DVec2, level: f64) -> f64 {
        let Some(spot) = self.store.spot(self.nearest(point)) else { return f64::MIN };
        let (own, unit) = (self.store.stack(spot).find(|it| u32::from(it.1.body) == self.body), self.frame.unit.z);
        own.filter(|(_, it)| it.soil > 0 && f64::from(it.top) * unit < level)
            .map_or(f64::MIN, |(_, it)| f64::from(it.surface().top) * unit)
    }

    /// A load's surface goes on level to its walls and edges, and does not dive to the terrain in its last cell.
    #[inline(never)]
    fn square(&self, corner: IVec2) -> [i32; 4] {
        let cells = CORNERS.map(|step| corner.saturating_add(step));
        let on_load = cells.map(|cell| self.support?.soil(self.store, cell).map(|(it, rise)| it.surface().top + rise));
        let lowest = on_load.into_iter().flatten().min().unwrap_or(NO_DATA);
        cells.map(|cell| self.height(cell).max(lowest))
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> IVec2 {
        locate(point + self.frame.unit.x / 2.0, self.frame).0
    }

    /// The slot of the body whose load is the ground at a local point.
    #[inline]
    pub fn carrier(&self, point: DVec2) -> Option<u32> {
        self.support.map(|it| it.slot).or_else(|| self.carried(self.nearest(point)).map(|it| it.body))
    }

    /// Whether a point is beyond the load that the body works in.
    #[inline]
    pub fn is_past_load(&self, point: DVec2) -> bool {
        self.support.is_some_and(|it| it.soil(self.store, self.nearest(point)).is_none())
    }

    /// The soil of the column nearest to a local point, over that point.
    #[inline]
    pub fn layering(&self, point: DVec3) -> Layering {
        let (store, cell, unit) = (self.store, self.nearest(point.truncate()), self.frame.unit.z);
        let (palette, carried, profile) = (store.palette(), self.carried(cell), store.profile(cell));
        let base = point.z.max(f64::from(carried.map_or(profile.bedrock, |it| it.base)) * unit);
        let (mut bank, mut loose) = (Soil::default(), Soil::default());
        let over_base = |bottom: f64, top: f64| top * unit - base.max(bottom * unit);
        if let Some(Carried { body, base: bottom, lump }) = carried {
            let (mut level, packed) = (f64::from(bottom), store.packed_load(body));
            palette.each_part(lump, |material, steps, is_bank| {
                let (entry, soil) = (palette.get(material), if is_bank { &mut bank } else { &mut loose });
                let firm = if is_bank {
                    1.0
                } else {
                    packed.lump.steps as f64 / (entry.packing * packed.within.max(1) as f64)
                };
                soil.add(entry, over_base(level, level + steps), is_bank, firm.min(1.0));
                level += steps;
            });
        } else {
            let floor = if store.is_bank() { profile.floor } else { LOWEST };
            let middle = (base / unit).max(floor.into()).midpoint(profile.height.into()) as i32;
            let firm = store.spot(cell).map_or(0.0, |spot| store.packed_share(spot, middle));
            for run in store.runs(cell).take_while(|run| f64::from(run.top) * unit > base) {
                let entry = palette.get(run.material);
                loose.add(entry, over_base(run.bottom.max(floor).into(), run.top.into()), false, firm);
                bank.add(entry, over_base(run.bottom.into(), run.top.min(floor).into()), true, 1.0);
            }
        }
        if loose.thickness == 0.0 {
            loose.add(palette.get(self.uppermost(point.truncate())), f64::MIN_POSITIVE, false, 0.0);
        }
        Layering { base, bank, loose }
    }

    /// The material of the surface there.
    #[inline]
    pub fn uppermost(&self, point: DVec2) -> u8 {
        if !self.store.palette().is_mixed() {
            return 0;
        }
        let cell = self.nearest(point);
        let of_load = |it: Carried| self.store.palette().top_material(it.lump, place(cell));
        self.carried(cell).map_or_else(|| self.store.profile(cell).material, of_load)
    }

    /// The direction into the bedrock at a point, and how far the point is in it.
    pub fn rock(&self, point: DVec3) -> (DVec3, f64) {
        let ((corner, share), unit) = (locate(point.truncate(), self.frame), self.frame.unit);
        let tops = CORNERS.map(|step| f64::from(self.store.profile(corner + step).bedrock) * unit.z);
        let (top, rise) = Bilinear(tops.map(|top| top.max(point.z - ROCK_SIDE * unit.x))).at(share);
        let inwards = (rise / unit.x).extend(-1.0).normalize();
        (inwards, (point.z - top) * inwards.z)
    }
}
