//! What moves soil: displacement, avalanches, the failure of walls and falls. Each does so only through the store.

mod access;
mod airspace;
mod assemble;
mod brinks;
mod buckets;
mod collapse;
mod contact;
mod displace;
pub mod dynamic;
mod edit;
mod fall;
mod forces;
mod heap;
mod intrude;
mod motion;
mod pace;
mod push;
mod redraw;
pub mod relax;
mod spread;
mod start;
mod surfaces;
mod tread;
mod walls;

use std::time::Instant;

pub use brinks::Brinks;
use dynamic::sway::Sway;
use glam::{DAffine3, DVec3};
pub use motion::{DEEP, MAX_DEEP_SUBSTEPS, MAX_SUBSTEPS};
use relax::{Relaxer, multigrid::Schedule};

use super::{
    base::{
        area::Area,
        frame::Frame,
        options::Options,
        phase::{Phase, PhaseTimes},
    },
    bodies::{Bodies, Body},
    forces::{
        ForceStates,
        solver::{Solver, load::Blow},
        spatial::Spatial,
    },
    shape::raster::Raster,
    store::{Store, Summary},
    terrain::Spot,
};
use crate::{Result, memory};

/// What is left of a call: sub-steps, and the iterations that may come before the next of them.
#[derive(Clone, Copy)]
pub struct Unfinished {
    pub substeps: u32,
    pub iterations: u32,
    pub schedule: Schedule,
}

/// All of a field's state. Only this tier has its fields, and `access` has what the tiers above may do with them.
pub struct Site {
    options: Options,
    frame: Frame,
    bodies: Bodies,
    store: Store,
    forces: ForceStates,
    has_had_forces: bool,
    /// For each slot, in the dynamic model. The static one has none.
    sways: Vec<Sway>,
    relaxer: Relaxer,
    brinks: Brinks,
    /// Where a settle was cancelled, until something else is done to the field.
    paused: Option<Unfinished>,
    scratch: Scratch,
}

/// Memory that the phases reuse. No result depends on what it held before, and it holds no soil between phases.
#[derive(Default)]
struct Scratch {
    raster: Raster,
    contacts: contact::Contacts,
    pusher: push::Pusher,
    surfaces: surfaces::Surfaces,
    heaper: heap::Heaper,
    walls: walls::Walls,
    obstacles: Vec<dynamic::flight::Obstacle>,
    skyline: dynamic::skyline::Skyline,
    spots: Vec<Spot>,
    solver: Option<Solver>,
    /// From the parcels' flight until the forces are found.
    blows: Vec<Blow>,
    due: Vec<u64>,
    /// For each slot, from the start of a step or a settle to its end.
    motions: Vec<Option<(Spatial, DVec3)>>,
    pace: pace::Pace,
    weights: Vec<(glam::DVec2, f64)>,
    feet: Vec<([i32; 2], Area, i32)>,
    /// While the host asks for them.
    times: Option<PhaseTimes>,
}

impl Site {
    /// Flat ground, for options that have been checked.
    pub fn new(options: &Options) -> Result<Self> {
        let frame = Frame::new(options);
        Ok(Self {
            options: options.try_clone()?,
            frame,
            bodies: Bodies::default(),
            store: Store::new(options, frame.steps("base_height", options.base_height)?)?,
            forces: ForceStates::default(),
            has_had_forces: false,
            sways: Vec::new(),
            relaxer: Relaxer::new(options)?,
            brinks: Brinks::default(),
            paused: None,
            scratch: Scratch::default(),
        })
    }

    pub fn try_clone(&self) -> Result<Self> {
        self.clone_to_replace(None)
    }

    /// Becomes a clone of `source`, which has the same grid. A failure changes nothing.
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        let mut copy = source.clone_to_replace(Some(&self.store))?;
        copy.store.complete(&source.store, &mut self.store);
        copy.scratch = std::mem::take(&mut self.scratch);
        copy.scratch.walls.forget_materials();
        *self = copy;
        Ok(())
    }

    fn clone_to_replace(&self, old: Option<&Store>) -> Result<Self> {
        Ok(Self {
            options: self.options.try_clone()?,
            bodies: self.bodies.try_clone()?,
            store: self.store.try_clone(old)?,
            forces: self.forces.try_clone()?,
            sways: memory::copy(&self.sways)?,
            relaxer: self.relaxer.try_clone()?,
            scratch: Scratch::default(),
            ..*self
        })
    }

    /// Whether its soil is a real one, and not only the rule's.
    #[inline]
    pub fn is_real(&self) -> bool {
        !self.options.materials.is_empty() || self.has_had_forces
    }

    /// Runs one phase, and in a debug build audits the soil after it.
    #[inline]
    pub fn phase<T>(&mut self, name: &str, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let done = run(self)?;
        self.store.audit(name);
        self.store.check_memory().map(|()| done)
    }

    /// Likewise, and counts its time towards a phase of a step.
    #[inline]
    pub fn timed<T>(&mut self, phase: Phase, name: &str, run: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let began = self.scratch.times.is_some().then(Instant::now);
        let done = self.phase(name, run);
        if let Some((began, times)) = began.zip(self.scratch.times.as_mut()) {
            *times.of(phase) += began.elapsed().as_secs_f64();
        }
        done
    }

    pub fn times(&self) -> Option<PhaseTimes> {
        self.scratch.times
    }

    pub fn time_phases(&mut self, is_on: bool) {
        self.scratch.times = is_on.then(PhaseTimes::default);
    }

    /// The load of one body, on the lattice that [`to_field`](Self::to_field) leads from.
    pub fn load(&self, slot: u32) -> Summary {
        let leader = self.bodies.leader(slot);
        let (carrier, is_alone) = (self.store.carrier(leader), self.bodies[leader].followers().is_empty());
        let load = if is_alone { *carrier.summary() } else { carrier.summarise(|span| u32::from(span.body) == slot) };
        Summary { mass: load.mass.saturating_add(self.store.palette().mass(self.store.packed_load(slot).lump)), ..load }
    }

    /// From the lattice of the stamp that a body's load is on to the field's.
    pub fn to_field(&self, slot: u32) -> DAffine3 {
        let leader = self.bodies.leader(slot);
        self.store.carrier(leader).to_field(self.bodies[leader].pose, &self.frame)
    }

    /// The cells under the box round each body or assembly, and the height of its underside in steps.
    pub fn body_areas(&self) -> impl Iterator<Item = (Area, f64)> {
        let bounds = |(slot, body): (u32, &Body)| match self.is_out_of_date(slot) {
            true => body.shape.bounds_at(body.pose).scaled(self.frame.unit.recip()),
            false => self.store.carrier(slot).bounds().transformed(&self.to_field(slot)),
        };
        self.bodies.leaders().map(bounds).map(|bounds| (bounds.area(0).clip(self.store.grid()), bounds.min.z))
    }
}
