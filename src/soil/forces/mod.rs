//! The force that soil puts on a body. This room reads the terrain and the bodies, and changes neither.
//!
//! The force is worked out before the step moves any soil, from the body's true triangles at its new pose, so it does not
//! depend on which cells the body has come to cover. It never changes where soil goes.

pub mod bearing;
pub mod cutting;
mod motion;
pub mod reference;
mod strips;
mod types;
mod wedge;

use bearing::{Bearing, BearingWrenches};
use cutting::{Cutting, Tool};
use glam::DVec3;
use motion::{LocalWrench, Motion};
use reference::ReferenceSurface;
pub use types::{Contact, ForceOptions, Forces, Velocity, Wrench};

use super::{
    base::frame::{Bounds, Frame},
    bodies::{Arrival, Body, Twist},
    shape::{PreparedShape, pads::Pad},
    store::{Press, Store},
    terrain::tile::NO_DATA,
};
use crate::{Result, memory};

/// Terrain this many cells from a body's box may bear on it or be cut by it: the strips' clearance, on a diagonal.
const NEAR: i32 = 4;

/// The ground round one body.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    store: &'a Store,
    frame: &'a Frame,
    gravity: f64,
    /// The owner of the body's layers.
    slot: u32,
    /// The highest terrain near the body, in metres.
    highest: f64,
}

impl<'a> Surroundings<'a> {
    pub fn new(store: &'a Store, frame: &'a Frame, gravity: f64, slot: u32) -> Self {
        Self { store, frame, gravity, slot, highest: f64::MIN }
    }
}

/// What the last step found, in the host's axes.
#[derive(Clone, Copy, Default)]
pub struct SoilWrenches {
    pub cutting: Wrench,
    pub bearing: Wrench,
    pub traction: Wrench,
    pub cutting_limit: Wrench,
    pub contact: Contact,
}

/// What the force model knows of one body.
pub struct ForceState {
    pub options: ForceOptions,
    pub wrenches: SoilWrenches,
    pub bearing: Bearing,
    pub cutting: Cutting,
    /// The work that cutting, bearing and traction have each done on the body since it came to the ground.
    pub work: [f64; 3],
}

/// For each slot, the state of a body that the host wants forces on.
#[derive(Default)]
pub struct ForceStates(Vec<Option<ForceState>>);

impl ForceStates {
    pub fn try_clone(&self) -> Result<Self> {
        memory::try_collect(self.0.iter().map(|state| state.as_ref().map(ForceState::try_clone).transpose())).map(Self)
    }

    pub fn get(&self, slot: u32) -> Option<&ForceState> {
        self.0.get(slot as usize)?.as_ref()
    }

    pub fn get_mut(&mut self, slot: u32) -> Option<&mut ForceState> {
        self.0.get_mut(slot as usize)?.as_mut()
    }

    pub fn insert(&mut self, slot: u32, state: ForceState) -> Result<()> {
        let len = self.0.len().max(slot as usize + 1);
        self.0.try_reserve(len - self.0.len())?;
        self.0.resize_with(len, || None);
        self.0[slot as usize] = Some(state);
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        self.0.get_mut(slot as usize).map(Option::take);
    }

    /// Gives a body new options. What it has pressed stays pressed, so its mass may change in every step.
    pub fn configure(&mut self, slot: u32, shape: &PreparedShape, options: ForceOptions) -> Result<()> {
        match self.get_mut(slot) {
            _ if options == ForceOptions::NONE => self.remove(slot),
            Some(state) if state.options.bears() == options.bears() => state.options = options,
            _ => {
                options.pads(shape)?;
                self.insert(slot, ForceState::new(options))?;
            }
        }
        Ok(())
    }

    /// Forgets all contact, and keeps only the slots that pass `is_kept`.
    pub fn reset(&mut self, is_kept: impl Fn(u32) -> bool) {
        let mut slots = 0..;
        self.0.retain(|_| slots.next().is_some_and(&is_kept));
        self.0.iter_mut().flatten().for_each(ForceState::release);
    }
}

impl ForceOptions {
    fn bears(&self) -> bool {
        self.bearing || self.traction
    }

    fn pads<'a>(&self, shape: &'a PreparedShape) -> Result<&'a [Pad]> {
        if self.bears() { shape.pads() } else { Ok(&[]) }
    }
}

/// Scales down a wrench that would take its `work` so far above 0. The springs hardly ever need it, since they give
/// back only what was put in, but one whose stiffness has changed on the way could.
fn spend(work: &mut f64, wrench: LocalWrench, done: f64) -> LocalWrench {
    let allowed = *work * -(1.0 - 1e-6);
    let factor = if done > allowed { allowed / done } else { 1.0 };
    *work += done * factor;
    wrench.scaled(factor)
}

impl ForceState {
    fn new(options: ForceOptions) -> Self {
        let (bearing, cutting) = (Bearing::default(), Cutting::default());
        Self { options, wrenches: SoilWrenches::default(), bearing, cutting, work: [0.0; 3] }
    }

    fn try_clone(&self) -> Result<Self> {
        let Bearing { reference, grips, .. } = &self.bearing;
        let reference = ReferenceSurface::new(reference.area, memory::copy(&reference.columns)?);
        Ok(Self {
            bearing: Bearing::new(reference, memory::copy(grips)?),
            cutting: Cutting::new(self.cutting.state),
            ..*self
        })
    }

    /// Forgets all contact.
    fn release(&mut self) {
        self.bearing.clear();
        self.cutting.clear();
        (self.wrenches, self.work) = (SoilWrenches::default(), [0.0; 3]);
    }

    /// The whole of the soil's force, with a load of so many newtons at the end of an arm.
    pub fn forces(&self, load: Option<(f64, DVec3)>, frame: &Frame) -> Forces {
        let mut weight = LocalWrench::default();
        if let Some((newtons, arm)) = load {
            weight.add(DVec3::new(0.0, 0.0, -newtons), arm);
        }
        let (load, SoilWrenches { cutting, bearing, traction, cutting_limit, contact }) =
            (weight.to_host(frame), self.wrenches);
        Forces { total: load + cutting + bearing + traction, load, cutting, bearing, traction, cutting_limit, contact }
    }

    /// Works out the force on a body that is about to be moved to its target, with a load of `weight` newtons. The cells
    /// that it presses are added to `pressed`.
    pub fn update(
        &mut self,
        body: &Body,
        weight: f64,
        dt: f64,
        mut around: Surroundings,
        pressed: &mut Vec<Press>,
    ) -> Result<()> {
        let (options, frame, is_swept) = (self.options, around.frame, body.arrival == Arrival::Sweep);
        let touches = options.cutting || options.bears();
        if !is_swept || !touches {
            self.release();
        }
        let Bounds { min, max } = body.shape.bounds().transformed(&body.target.affine());
        let near = Bounds { min: min / frame.unit, max: max / frame.unit }.area(NEAR);
        around.highest = f64::from(if touches { around.store.highest(near) } else { NO_DATA }) * frame.unit.z;
        if min.z >= around.highest + frame.unit.x {
            self.release();
            return Ok(());
        }
        let from = if is_swept { body.pose } else { body.target };
        let twist = body.velocity.unwrap_or_else(|| Twist::between(from, body.target, dt));
        let motion = Motion::new(body.target, twist, dt, &options, body.shape.bounds());
        let load = if options.load { weight } else { 0.0 };
        let tool = Tool { mesh: body.shape.mesh(), friction: options.tool_friction, load };
        self.touch(&tool, options.pads(&body.shape)?, &around, &motion, pressed)
    }

    fn touch(
        &mut self,
        tool: &Tool,
        pads: &[Pad],
        around: &Surroundings,
        motion: &Motion,
        pressed: &mut Vec<Press>,
    ) -> Result<()> {
        self.bearing.approach(pads, around, motion)?;
        let [cutting, limit] = if self.options.cutting {
            self.cutting.cut(tool, &mut self.bearing.reference, around, motion)?
        } else {
            self.cutting.clear();
            [LocalWrench::default(); 2]
        };
        let BearingWrenches { bearing, traction, contact } =
            self.bearing.bear(pads, self.cutting.is_cutting, around, motion, pressed)?;
        let on = |is_on: bool, wrench: LocalWrench| if is_on { wrench } else { LocalWrench::default() };
        let (bearing, traction) = (on(self.options.bearing, bearing), on(self.options.traction, traction));
        let by_belt = traction.force.dot(motion.travel.belt);
        let [cutting_work, bearing_work, traction_work] = &mut self.work;
        self.wrenches = SoilWrenches {
            cutting: spend(cutting_work, cutting, motion.work(cutting)).to_host(around.frame),
            bearing: spend(bearing_work, bearing, motion.work(bearing)).to_host(around.frame),
            traction: spend(traction_work, traction, motion.work(traction) + by_belt).to_host(around.frame),
            cutting_limit: limit.to_host(around.frame),
            contact,
        };
        Ok(())
    }
}
