//! Soil in the air, in the dynamic model. The tiers above steer it, and only this one changes how much there is.

use std::mem;

use glam::{DVec3, IVec3};

use super::{
    Falling, Store,
    palette::{Lump, Palette},
};
use crate::{
    Result, memory,
    soil::base::{NONE, blend::Blend, frame::floor},
};

/// For so many seconds a spill takes in those that follow it in its cell. That makes the number of parcels the same at
/// any time step, and is short enough for a stream to look unbroken.
const GATHERING: f64 = 0.03;
/// Soil flies from an edge that is more than this many stable steps high. From a lower one it only slides off.
const LEAST_FALL: i32 = 3;

/// Where a parcel is going, in local axes.
#[derive(Clone, Copy)]
pub struct Course {
    pub point: DVec3,
    pub velocity: DVec3,
    /// The seconds for which it has flown.
    pub age: f64,
}

impl Course {
    /// Flies for `dt` seconds with nothing in the way. It is exact, so the time step does not matter.
    #[inline(always)]
    pub fn fall(&mut self, gravity: f64, dt: f64) {
        self.point += (self.velocity - DVec3::Z * (gravity * dt / 2.0)) * dt;
        self.velocity.z -= gravity * dt;
    }
}

#[derive(Clone, Copy)]
pub struct Flier {
    pub course: Course,
    pub steps: i64,
    pub id: u64,
    pub blend: Blend,
    /// Whether a body has let it go, and not the host.
    pub is_spill: bool,
}

impl Flier {
    pub fn lump(&self) -> Lump {
        Lump { steps: self.steps, blend: self.blend }
    }
}

#[derive(Default)]
pub struct Flight {
    /// In the order of their ids.
    pub fliers: Vec<Flier>,
    pub last_id: u64,
    /// Whether any has been added since they were last gathered, which every call that adds one ends with.
    has_grown: bool,
    /// A key that is the same for those that merge, and an index.
    bins: Vec<([i32; 4], u32)>,
}

impl Flight {
    pub fn new(fliers: Vec<Flier>, last_id: u64) -> Self {
        Self { fliers, last_id, ..Self::default() }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self { fliers: memory::copy(&self.fliers)?, bins: Vec::new(), ..*self })
    }

    /// Adds one, for which room has been reserved.
    pub(super) fn add(&mut self, point: DVec3, velocity: DVec3, Lump { steps, blend }: Lump, is_spill: bool) {
        if steps > 0 {
            (self.last_id, self.has_grown) = (self.last_id + 1, true);
            let course = Course { point, velocity, age: 0.0 };
            self.fliers.push(Flier { course, steps, id: self.last_id, blend, is_spill });
        }
    }

    /// Merges those from `first` on that have the same key, until `fewest` are left. The momentum is kept. So is the
    /// older one's place, since the middle of the two might be in a wall.
    fn merge(
        &mut self,
        palette: &mut Palette,
        first: usize,
        fewest: usize,
        key: impl Fn(&Flier) -> Option<[i32; 4]>,
    ) -> Result<()> {
        let Self { fliers, bins, .. } = self;
        bins.clear();
        bins.try_reserve(fliers.len() - first)?;
        bins.extend((first as u32..).zip(&fliers[first..]).filter_map(|(index, it)| Some((key(it)?, index))));
        bins.sort_unstable();
        let pairs = bins.chunk_by(|a, b| a.0 == b.0).flat_map(|bin| bin[1..].iter().map(|it| (bin[0].1, it.1)));
        let mut kept = fliers.len();
        for (older, younger) in pairs.take(fliers.len() - fewest) {
            let (added, into) = (fliers[younger as usize], &mut fliers[older as usize]);
            let [own, more] = [into.lump(), added.lump()].map(|lump| palette.mass(lump) as f64);
            into.course.velocity = into.course.velocity.lerp(added.course.velocity, more / (own + more));
            Lump { steps: into.steps, blend: into.blend } = palette.merge(into.lump(), added.lump());
            (fliers[younger as usize].steps, kept) = (0, kept - 1);
        }
        if kept < fliers.len() {
            fliers.retain(|it| it.steps > 0);
        }
        Ok(())
    }
}

impl Store {
    pub fn fliers(&self) -> &[Flier] {
        &self.flight.fliers
    }

    /// The id of the newest parcel that there has been.
    pub fn last_parcel(&self) -> u64 {
        self.flight.last_id
    }

    /// Whether soil that leaves a body flies. Otherwise it lands at once, as it does in the static model and in a settle.
    #[inline(always)]
    pub fn is_airborne(&self) -> bool {
        self.is_airborne
    }

    pub fn set_airborne(&mut self, is_airborne: bool) {
        self.is_airborne = is_airborne;
    }

    /// Whether soil that has so many steps to `fall` does so as a parcel.
    #[inline]
    pub fn is_flight(&self, fall: i32, blend: Blend) -> bool {
        fall / LEAST_FALL > self.palette.limits(blend)[0]
    }

    /// Has all of a lump fall from the body in the slot `source`, at a point of the lattice.
    pub fn let_go(&mut self, point: DVec3, lump: &mut Lump, source: u32) -> Result<()> {
        memory::push(&mut self.falling, Falling { point, lump: *lump, source })?;
        lump.steps = 0;
        Ok(())
    }

    pub fn reserve_fliers(&mut self, more: usize) -> Result<()> {
        Ok(self.flight.fliers.try_reserve(more)?)
    }

    /// Has `steps` of `lump` fly from a local point, for which room has been reserved.
    pub fn throw(&mut self, lump: &mut Lump, steps: i64, point: DVec3, velocity: DVec3) {
        self.flight.add(point, velocity, lump.take(steps), true);
    }

    /// Has what is falling from bodies fly, from the local point and with the velocity that `start` gives.
    pub fn launch(&mut self, start: impl Fn(&Falling) -> (DVec3, DVec3)) -> Result<()> {
        self.reserve_fliers(self.falling.len())?;
        for spill in self.falling.extract_if(.., |it| it.source != NONE) {
            let (point, velocity) = start(&spill);
            self.flight.add(point, velocity, spill.lump, true);
        }
        Ok(())
    }

    /// Has `steer` move each parcel. One for which it gives a point of the lattice is falling from there.
    #[inline]
    pub fn fly(&mut self, mut steer: impl FnMut(&Self, &mut Course, Lump, u64) -> Option<DVec3>) -> Result<()> {
        self.falling.try_reserve(self.flight.fliers.len())?;
        let mut fliers = mem::take(&mut self.flight.fliers);
        fliers.retain_mut(|flier| {
            let lump = flier.lump();
            let Some(point) = steer(self, &mut flier.course, lump, flier.id) else { return true };
            self.falling.push(Falling { point, lump, source: NONE });
            false
        });
        self.flight.fliers = fliers;
        Ok(())
    }

    /// Adds to the velocity of a parcel, if it is still in the air.
    pub fn nudge_flier(&mut self, id: u64, change: DVec3) {
        if let Ok(index) = self.flight.fliers.binary_search_by_key(&id, |flier| flier.id) {
            self.flight.fliers[index].course.velocity += change;
        }
    }

    /// Merges new spills that share a cube of `cell` metres, and then neighbours if there are over `most` parcels.
    pub fn gather(&mut self, cell: f64, most: usize) -> Result<()> {
        let Self { flight, palette, .. } = self;
        if !mem::take(&mut flight.has_grown) && flight.fliers.len() <= most {
            return Ok(());
        }
        let kind = |it: &Flier| it.blend.material().map_or(-1, i32::from);
        let cube = |it: &Flier| IVec3::from((it.course.point / cell).to_array().map(floor));
        if flight.fliers.last().is_some_and(|it| it.is_spill) {
            let young = flight.fliers.iter().rposition(|it| it.course.age >= GATHERING).map_or(0, |old| old + 1);
            flight.merge(palette, young, 0, |it| it.is_spill.then(|| cube(it).extend(kind(it)).into()))?;
        }
        // A quarter of the room is freed, so that the next merge is a long way off.
        let fewest = if flight.fliers.len() > most { most - most / 4 } else { most };
        for doublings in 0..=i32::BITS {
            if flight.fliers.len() <= fewest {
                break;
            }
            let bin = |it: &Flier| (cube(it) >> doublings).extend(kind(it)).into();
            flight.merge(palette, 0, fewest, |it| Some(if doublings < i32::BITS { bin(it) } else { [0; 4] }))?;
        }
        Ok(())
    }
}
