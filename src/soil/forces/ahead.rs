//! The force on a body that the host integrates: that of the move which it will make next.

use glam::DVec3;

use super::{
    SoilWrenches,
    account::Account,
    coupling::{Forecast, Inertial, Observed},
    ground::Surroundings,
    motion::Motion,
    solver::Response,
    spatial::{Spatial, Symmetric},
    state::{ForceState, Step},
};
use crate::{
    Result,
    soil::{base::frame::Rigid, store::Press},
};

/// The contact is at least this many times as stiff as the body's mass over the square of the time step, so that it
/// acts as rigid. The second, in N/m, keeps that finite for a body that is locked.
const RIGID: (f64, f64) = (30.0, 1e13);
/// The law is set up for a move of at most this many cells, and for results within this many cells of that move.
const LONGEST_GUESS: f64 = 256.0;
const MOST_DOUBT: f64 = 2.0;
/// It is set up once more if the result is this many cells from the move.
const MISS: f64 = 0.25;
/// Likewise if the move was under the first, in metres, and the result goes sideways by the second, since it then cuts.
const CREEP: (f64, f64) = (1e-6, 1e-5);
/// How many times the shear's limits are taken from the pressures, and the move is solved with them.
const SHEAR_ROUNDS: u32 = 2;
/// Newton's method ends when the force is in balance to the first share. That takes two or three rounds, and ten at an
/// impact. The second is for a body in haste.
const TOLERANCES: [f64; 2] = [1e-6, 1e-2];
/// In the dynamic model a body is in haste if it moves by more than the first, in metres: the next step makes up for a
/// small error, which at rest would be a tremor. One round of shear then does if it changes the move by under the second share.
const HASTE: (f64, f64) = (1e-4, 0.05);
/// A move that shortens by fewer metres than this in a step is no impact.
const LEAST_IMPACT: f64 = 2e-4;
/// A change of load that moves the body by fewer metres than this in a step waits for the next.
const LEAST_LOADING: f64 = 1e-7;

/// What a step's force was solved from. It is kept until the end of the step, which may change the body's load.
#[derive(Clone, Copy)]
pub struct Plan {
    forecast: Forecast,
    response: Response,
    mobility: Symmetric,
    /// The move that the law has been set up for, and the one that is in balance with it. `None` far from the ground.
    found: Option<(Motion, Spatial)>,
    /// As it was before the step.
    account: Account,
    /// As in the step.
    pose: Rigid,
    travel: Spatial,
    belt: DVec3,
    radius: f64,
}

impl ForceState {
    /// Tells whether the body is near the ground.
    pub(super) fn solve_ahead(&mut self, step: &mut Step, dt: f64) -> Result<bool> {
        let &mut Step { pose, travel, belt, radius, around: Surroundings { frame, .. }, .. } = step;
        let inertial = match &self.dynamics {
            Some(dynamics) => Inertial::of_dynamics(dynamics, frame),
            None => Inertial::of_mass(&self.options, step.tool.shape.bounds(), pose),
        };
        let (mobility, SoilWrenches { cutting, bearing, traction, .. }) = (inertial.mobility, self.wrenches);
        let observed = Observed {
            pose,
            velocity: travel * dt.recip(),
            acceleration: inertial.acceleration + mobility.times(self.weight),
            pushed_by: Spatial::from_host(cutting + bearing + traction, frame),
            spare_energy: self.account.spare(),
            radius,
            gravity: step.around.gravity,
            dt,
        };
        let forecast = Forecast::new(self.coupling.as_ref(), &observed);
        let compliance = Symmetric(mobility.0.map(|row| row.map(|entry| entry * dt * dt))).factor();
        let response = Response { free: forecast.free + forecast.give_back, compliance };
        if !response.free.is_finite() {
            self.forget();
            return Ok(false);
        }
        let stiffness = (RIGID.0 / (dt * dt * inertial.lightness())).min(RIGID.1);
        let found = self.find_move(step, &forecast, &response, stiffness)?;
        let plan = Plan { forecast, response, mobility, found, account: self.account, pose, travel, belt, radius };
        let is_near = self.carry_out(&plan, &step.around, step.pressed)?;
        self.plan = self.coupling.is_some().then_some(plan);
        Ok(is_near)
    }

    /// Solves again with a load that is heavier by `change`. Soil that lands on a light body would otherwise kick it.
    pub(super) fn revise(
        &mut self,
        mut plan: Plan,
        change: Spatial,
        dt: f64,
        around: &Surroundings,
        pressed: &mut Vec<Press>,
    ) -> Result<()> {
        let further = plan.mobility.times(change) * (dt * dt);
        if further.reach(plan.radius) < LEAST_LOADING {
            return Ok(());
        }
        plan.forecast.free += further;
        plan.response.free += further;
        if let Some((_, travel)) = &mut plan.found {
            *travel = self.balance(&plan.response, *travel, plan.radius, around);
        }
        (self.account, self.rest) = (plan.account, None);
        self.carry_out(&plan, around, pressed).map(drop)
    }

    /// Takes the move as made, and publishes its force. It tells whether the body is near the ground.
    fn carry_out(&mut self, plan: &Plan, around: &Surroundings, pressed: &mut Vec<Press>) -> Result<bool> {
        let (Plan { forecast, response, .. }, options) = (plan, self.options);
        let Some((motion, travel)) = plan.found else {
            self.release();
            self.coupling = Some(forecast.untouched(plan.pose, false));
            return Ok(false);
        };
        let mut outcome = self.parts.commit(travel, &options, (around, &motion), pressed)?;
        let (lost, mut further) = (plan.travel - (travel - forecast.give_back), Spatial::ZERO);
        if lost.reach(plan.radius) > LEAST_IMPACT {
            further = response.impact(self.parts.law(&options), travel, lost);
        }
        if further != Spatial::ZERO {
            self.parts.commit(travel + further, &options, (around, &motion), pressed)?;
        }
        if !(outcome.total() + travel + further).is_finite() {
            self.forget();
            return Ok(false);
        }
        let is_on = [options.cutting, options.bearing, options.traction];
        self.account.book(&mut outcome.wrenches, is_on, plan.travel, plan.belt);
        let total = outcome.total();
        self.coupling = Some(if total != Spatial::ZERO || self.parts.is_engaged() {
            forecast.pushed(travel, further, plan.mobility.times(total))
        } else {
            forecast.untouched(plan.pose, true)
        });
        self.publish(outcome, around.frame);
        Ok(true)
    }

    /// The move that is in balance with the law as it is set up, sought from `guess`.
    fn balance(&mut self, response: &Response, guess: Spatial, radius: f64, around: &Surroundings) -> Spatial {
        let is_hasty = around.dynamic.is_some() && guess.reach(radius) > HASTE.0;
        let mut travel = guess;
        for _ in 0..SHEAR_ROUNDS {
            self.parts.bearing.limit_shear(travel, around);
            travel = response.solve(self.parts.law(&self.options), travel, TOLERANCES[usize::from(is_hasty)]);
            if is_hasty && (travel - guess).reach(radius) < HASTE.1 * guess.reach(radius) {
                break;
            }
        }
        travel
    }

    /// Gives a plan's `found`.
    fn find_move(
        &mut self,
        step: &mut Step,
        forecast: &Forecast,
        response: &Response,
        stiffness: f64,
    ) -> Result<Option<(Motion, Spatial)>> {
        let (cell, mut guess, mut found) = (step.around.frame.unit.x, forecast.guess, None);
        for _ in 0..2 {
            guess.linear = guess.linear.clamp_length_max(LONGEST_GUESS * cell);
            let (pose, doubt) = (guess.apply(forecast.soil_pose), (response.free - guess).reach(step.radius));
            if !step.survey(pose, doubt) && found.is_none() {
                break;
            }
            let (made, doubt) = (step.travel, doubt.min(MOST_DOUBT * cell));
            let motion = Motion { made, doubt, stiffness, ..Motion::new(pose, guess, step.belt) };
            self.parts.prepare(&self.options, &step.tool, &step.around, &motion)?;
            let travel = self.balance(response, guess, step.radius, &step.around);
            found = Some((motion, travel));
            let starts_off = guess.reach(step.radius) < CREEP.0 && travel.linear.truncate().length() > CREEP.1;
            if !travel.is_finite() || ((travel - guess).reach(step.radius) <= MISS * cell && !starts_off) {
                break;
            }
            guess = travel;
        }
        Ok(found)
    }
}
