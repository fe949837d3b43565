//! What the force model knows of one body, and how one step changes that.

use glam::DVec3;

use super::{
    Contact, Dynamics, ForceOptions, Forces, Wrench,
    account::Account,
    ahead::Plan,
    coupling::Coupling,
    cutting::Tool,
    ground::Surroundings,
    motion::Motion,
    parts::{Outcome, Parts},
    spatial::Spatial,
};
use crate::{
    Result,
    soil::{
        base::frame::{Bounds, Frame, Rigid},
        bodies::{Arrival, Body},
        store::Press,
    },
};

/// A step of fewer seconds than this takes no time.
const NO_TIME: f64 = 1e-9;
/// A body is at rest while it goes no faster than this many m/s, and strays no more than this many metres.
const REST: (f64, f64) = (1e-6, 1e-7);

/// What the last step found, in the host's axes.
#[derive(Clone, Copy, Default)]
pub struct SoilWrenches {
    pub cutting: Wrench,
    pub bearing: Wrench,
    pub traction: Wrench,
    pub cutting_limit: Wrench,
    pub contact: Contact,
}

/// Where a body has come to rest. Its force stays as it is until it or the ground moves.
#[derive(Clone, Copy)]
pub struct Rest {
    pub pose: Rigid,
    /// The checksum of the heights round it, and of its load's weight.
    pub ground: u64,
}

pub struct ForceState {
    pub options: ForceOptions,
    pub dynamics: Option<Dynamics>,
    pub wrenches: SoilWrenches,
    pub parts: Parts,
    pub coupling: Option<Coupling>,
    pub account: Account,
    pub rest: Option<Rest>,
    /// The wrench of its load, and how the force was solved. They last for one step, so a snapshot has neither.
    pub weight: Spatial,
    pub plan: Option<Plan>,
}

/// What one step is given.
pub(super) struct Step<'a, 'b> {
    pub tool: Tool<'a>,
    pub around: Surroundings<'a>,
    pub pose: Rigid,
    /// The move that has brought the body to `pose`, and its belt's.
    pub travel: Spatial,
    pub belt: DVec3,
    /// From the body's origin to the farthest corner of its box.
    pub radius: f64,
    pub pressed: &'b mut Vec<Press>,
}

impl Step<'_, '_> {
    fn bounds_at(&self, pose: Rigid) -> Bounds {
        self.tool.shape.bounds().transformed(&pose.affine())
    }

    /// Whether the body may touch the ground within `doubt` metres of `pose`.
    pub fn survey(&mut self, pose: Rigid, doubt: f64) -> bool {
        let bounds = self.bounds_at(pose);
        self.around.survey(self.around.near(bounds), bounds.min.z - doubt)
    }

    fn ground_at(&self, pose: Rigid) -> u64 {
        self.around.checksum(self.around.near(self.bounds_at(pose))) ^ self.tool.load.abs().to_bits()
    }
}

impl ForceState {
    pub(super) fn new(options: ForceOptions) -> Self {
        let (wrenches, parts, account, weight) = Default::default();
        Self { options, dynamics: None, wrenches, parts, coupling: None, account, rest: None, weight, plan: None }
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self { parts: self.parts.try_clone()?, ..*self })
    }

    pub(super) fn configure(&mut self, options: ForceOptions) {
        if options.bears() != self.options.bears() {
            self.forget();
        }
        self.rest = self.rest.filter(|_| options == self.options);
        self.options = options;
    }

    pub fn set_dynamics(&mut self, dynamics: Option<Dynamics>) {
        self.rest = self.rest.filter(|_| dynamics == self.dynamics);
        self.dynamics = dynamics;
    }

    /// The most acceleration that a newton gives it along an axis, which is 0 on a set path.
    pub fn lightness(&self) -> f64 {
        match self.dynamics {
            Some(dynamics) => (0..3).map(|axis| dynamics.mobility[axis][axis]).fold(0.0, f64::max),
            None if self.options.mass > 0.0 => self.options.mass.recip(),
            None => 0.0,
        }
    }

    /// Forgets all contact, and how the body has been moving.
    pub fn forget(&mut self) {
        self.release();
        self.coupling = None;
    }

    pub(super) fn release(&mut self) {
        self.parts.clear();
        (self.wrenches, self.account, self.rest) = Default::default();
    }

    /// The whole of the soil's force, with the wrench of the load's `weight`.
    pub fn forces(&self, weight: Spatial, frame: &Frame) -> Forces {
        let (load, SoilWrenches { cutting, bearing, traction, cutting_limit, contact }) =
            (weight.to_host(frame), self.wrenches);
        Forces { total: load + cutting + bearing + traction, load, cutting, bearing, traction, cutting_limit, contact }
    }

    /// Works out the force on a body that is about to be moved to its target. `weight` is the wrench of its load, if the
    /// host is given that. The cells that it presses are added to `pressed`.
    pub fn update(
        &mut self,
        body: &Body,
        weight: Spatial,
        dt: f64,
        around: Surroundings,
        pressed: &mut Vec<Press>,
    ) -> Result<()> {
        (self.weight, self.plan) = (weight, None);
        let (is_swept, touches) = (body.arrival == Arrival::Sweep, self.options.cutting || self.options.bears());
        if !is_swept || !touches {
            self.forget();
        }
        let moved = if is_swept { Spatial::between(body.pose, body.target) } else { Spatial::ZERO };
        let (travel, belt) = body.velocity.filter(|_| dt >= NO_TIME).map_or((moved, DVec3::ZERO), |given| {
            (Spatial { linear: given.linear, angular: given.angular } * dt, given.belt * dt)
        });
        let Bounds { min, max } = body.shape.bounds();
        let tool =
            Tool { shape: &body.shape, friction: self.options.tool_friction, load: -weight.linear.z, ploughing: None };
        let radius = min.abs().max(max.abs()).length();
        let mut step = Step { tool, around, pose: body.target, travel, belt, radius, pressed };

        let is_slow = |travel: Spatial| travel.reach(radius) <= REST.0 * dt;
        let is_still = is_slow(travel) && belt == DVec3::ZERO;
        let holds = |rest: Rest| {
            Spatial::between(rest.pose, step.pose).reach(radius) <= REST.1 && rest.ground == step.ground_at(rest.pose)
        };
        let is_pause = dt < NO_TIME && self.coupling.is_some();
        if !touches || (is_still && (is_pause || self.rest.is_some_and(holds))) {
            return Ok(());
        }
        self.rest = None;
        self.parts.bearing.note_slip(&step.around, travel, belt);
        if step.around.wheel().is_some() {
            step.tool.ploughing = self.parts.bearing.slip.ploughing();
        }
        let is_near = if dt >= NO_TIME && (self.options.mass > 0.0 || self.dynamics.is_some()) {
            self.solve_ahead(&mut step, dt)?
        } else {
            // A body that has just been put here has made no move, whatever its velocity.
            step.travel = if is_swept { travel } else { Spatial::ZERO };
            self.follow_path(&mut step)?
        };
        let is_settled =
            self.coupling.is_none_or(|it| is_slow(it.expected_velocity * dt) && is_slow(it.soil_velocity * dt));
        if is_near && is_still && is_settled && dt >= NO_TIME {
            self.rest = Some(Rest { pose: step.pose, ground: step.ground_at(step.pose) });
        }
        Ok(())
    }

    /// Ends the step that [`update`](Self::update) began, now that the body has been moved and its load has that `weight`.
    pub fn conclude(
        &mut self,
        body: &Body,
        weight: Spatial,
        dt: f64,
        around: Surroundings,
        pressed: &mut Vec<Press>,
    ) -> Result<()> {
        match self.plan.take() {
            Some(plan) => self.revise(plan, weight - self.weight, dt, &around, pressed),
            None if self.rest.is_some() && weight.linear != self.weight.linear => {
                self.update(body, weight, dt, around, pressed)
            }
            None => Ok(()),
        }
    }

    pub(super) fn publish(&mut self, Outcome { wrenches, cutting_limit, contact }: Outcome, frame: &Frame) {
        let [cutting, bearing, traction] = wrenches.map(|wrench| wrench.to_host(frame));
        self.wrenches =
            SoilWrenches { cutting, bearing, traction, cutting_limit: cutting_limit.to_host(frame), contact };
    }

    /// For a body on a set path: the force of the move just made. It tells whether the body is near the ground.
    fn follow_path(&mut self, step: &mut Step) -> Result<bool> {
        self.coupling = None;
        if !step.survey(step.pose, 0.0) {
            self.release();
            return Ok(false);
        }
        let (motion, around) = (Motion::new(step.pose, step.travel, step.belt), &step.around);
        self.parts.prepare(&self.options, &step.tool, around, &motion)?;
        self.parts.bearing.limit_shear(step.travel, around);
        let outcome = self.parts.commit(step.travel, &self.options, (around, &motion), step.pressed)?;
        self.publish(outcome, around.frame);
        Ok(true)
    }
}
