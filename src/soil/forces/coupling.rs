//! Follows a body that the host integrates, so that the force can be solved one step ahead.
//!
//! The soil sees the body at the *soil pose*, where the last solution put it. What the host does beyond that shows up as
//! an acceleration that nothing known explains, and as an offset between the two poses that is slowly given back. So an
//! overshoot neither presses the soil nor throws the body out.

use glam::{DMat3, DVec3};

use super::{
    Dynamics, ForceOptions,
    spatial::{Spatial, Symmetric},
};
use crate::soil::base::frame::{Bounds, Frame, Rigid};

/// The share of an unexplained acceleration that is believed in each step of contact. The loop is stable while the
/// mass given is under 4 / (2 + this) times the true one.
const BELIEF: f64 = 0.9;
/// The most of the offset that is given back in a step. The loop is stable while that is below the mass given over the
/// true one, so this allows a tenth.
const GIVE_BACK: f64 = 0.08;
/// A body that is loaded to many times its weight may be carrying that much mass, so it gives back at most this much
/// over that ratio.
const GIVE_BACK_UNDER_LOAD: f64 = 0.5;
/// The share of the spare energy that giving back may spend in a step, over the share of the offset that it gives back.
/// The sooner an overshoot is given back under a growing load, the less that costs.
const SPENDING: f64 = 3.0;
/// A turn is given back at this share of the rate, since moments of inertia are more often far too low.
const TURN_GIVE_BACK: f64 = 0.5;
/// Giving back slows while the host misses its expected move by more than this share of what would be given back. A body
/// whose mass is given too low answers late, and would be swung to and fro.
const TOLERATED_MISS: f64 = 0.5;
/// The most that the soil pose may lag by, in radians, and in radii of the body.
const LAG: (f64, f64) = (0.5, 2.0);
/// A moment of inertia that is not given is this share of that of a solid box round the body, as a solid ball's is.
const INERTIA_OF_BOX: f64 = 0.6;

/// What the host has told of how a body responds, in local axes.
#[derive(Clone, Copy)]
pub struct Inertial {
    pub mobility: Symmetric,
    /// The acceleration from what the host knows to act on it.
    pub acceleration: Spatial,
}

impl Inertial {
    pub fn of_dynamics(dynamics: &Dynamics, frame: &Frame) -> Self {
        let given = |row: usize, column: usize| (dynamics.mobility[row][column] + dynamics.mobility[column][row]) / 2.0;
        let in_host = Symmetric(std::array::from_fn(|row| std::array::from_fn(|column| given(row, column))));
        let forces =
            Spatial { linear: dynamics.other_forces.force.into(), angular: dynamics.other_forces.torque.into() };
        Self {
            mobility: Symmetric::of(|wrench| in_host.times(wrench.swapped(frame)).swapped(frame)),
            acceleration: (in_host.times(forces) + dynamics.free_acceleration.into()).swapped(frame),
        }
    }

    /// For a free body whose centre of mass is the middle of the box round it.
    pub fn of_mass(options: &ForceOptions, Bounds { min, max }: Bounds, pose: Rigid) -> Self {
        let (mass, given, sides) = (options.mass.max(1e-12), DVec3::from(options.inertia), (max - min) * (max - min));
        let of_box = (sides.element_sum() - sides) * (INERTIA_OF_BOX * mass / 12.0);
        let inertia = DVec3::select(given.cmpgt(DVec3::ZERO), given, of_box).max(DVec3::splat(1e-18));
        let rotation = DMat3::from_quat(pose.rotation);
        let inverse = rotation * DMat3::from_diagonal(inertia.recip()) * rotation.transpose();
        let centre = rotation * ((min + max) / 2.0);
        let mobility = Symmetric::of(|Spatial { linear: force, angular: torque }| {
            let angular = inverse * (torque - centre.cross(force));
            Spatial { linear: force / mass + centre.cross(angular), angular }
        });
        Self { mobility, acceleration: Spatial::ZERO }
    }

    /// The acceleration that a newton gives along the axis where that is most.
    pub fn lightness(&self) -> f64 {
        (0..3).map(|axis| self.mobility.0[axis][axis]).fold(0.0, f64::max)
    }
}

/// What the last step expected of the host.
#[derive(Clone, Copy)]
pub struct Coupling {
    /// `None` if the soil did not touch the body, which is then wherever the host says.
    pub soil_pose: Option<Rigid>,
    /// The velocity of the soil pose.
    pub soil_velocity: Spatial,
    pub expected_velocity: Spatial,
    pub unexplained: Spatial,
    pub dt: f64,
    /// Whether the soil's force was above 0.
    pub was_pushed: bool,
}

/// A body at the start of the step that the host is about to take.
#[derive(Clone, Copy)]
pub struct Forecast {
    pub soil_pose: Rigid,
    /// The part of the offset that is given back in this step.
    pub give_back: Spatial,
    /// The host's move if the soil did nothing.
    pub free: Spatial,
    /// The soil pose's move, if it goes on as it did.
    pub guess: Spatial,
    unexplained: Spatial,
    dt: f64,
}

/// A body as the host has just given it.
pub struct Observed {
    pub pose: Rigid,
    pub velocity: Spatial,
    /// From what the host knows to act on it, and from its load.
    pub acceleration: Spatial,
    /// The soil's last wrench, and the joules that it may spend on giving back.
    pub pushed_by: Spatial,
    pub spare_energy: f64,
    pub radius: f64,
    pub gravity: f64,
    pub dt: f64,
}

impl Forecast {
    pub fn new(last: Option<&Coupling>, observed: &Observed) -> Self {
        let &Observed { pose, velocity, acceleration, pushed_by, spare_energy, radius, gravity, dt } = observed;
        let unexplained = last.map_or(Spatial::ZERO, |last| {
            let belief = if last.was_pushed { BELIEF } else { 1.0 };
            let surprise = (velocity - last.expected_velocity) * last.dt.recip();
            last.unexplained + surprise * belief
        });
        let acceleration = acceleration + unexplained;
        let free = (velocity + acceleration * dt) * dt;
        let guess = last.filter(|last| last.was_pushed).map_or(free, |last| last.soil_velocity * dt);

        let mut soil_pose = last.and_then(|last| last.soil_pose).unwrap_or(pose);
        let lag = Spatial::between(soil_pose, pose);
        let offset = Spatial {
            linear: lag.linear.clamp_length_max(LAG.1 * radius),
            angular: lag.angular.clamp_length_max(LAG.0),
        };
        if offset != lag {
            soil_pose = (offset * -1.0).apply(pose);
        }
        let rate = (GIVE_BACK_UNDER_LOAD * gravity / unexplained.linear.length().max(1e-18)).min(GIVE_BACK);
        let miss = last.map_or(0.0, |last| (velocity - last.expected_velocity).linear.length() * dt);
        let tolerated = TOLERATED_MISS * offset.linear.length() * rate;
        let rate = if miss > tolerated { rate * tolerated / miss } else { rate };
        let give_back = Spatial { linear: offset.linear * rate, angular: offset.angular * (rate * TURN_GIVE_BACK) };
        let (cost, budget) = (-pushed_by.dot(give_back), spare_energy * rate * SPENDING);
        let give_back = if cost > budget { give_back * (budget / cost) } else { give_back };
        Self { soil_pose, give_back, free, guess, unexplained, dt }
    }

    /// What to expect of a body that the soil does not touch, and that is `near` enough to touch it next.
    pub fn untouched(&self, pose: Rigid, is_near: bool) -> Coupling {
        let velocity = self.free * self.dt.recip();
        Coupling {
            soil_pose: is_near.then(|| self.free.apply(pose)),
            soil_velocity: velocity,
            expected_velocity: velocity,
            unexplained: self.unexplained,
            dt: self.dt,
            was_pushed: false,
        }
    }

    /// What to expect once the soil pose has made `travel`, and the soil has given `further` than that.
    pub fn pushed(&self, travel: Spatial, further: Spatial, acceleration: Spatial) -> Coupling {
        Coupling {
            soil_pose: Some((travel + further).apply(self.soil_pose)),
            soil_velocity: travel * self.dt.recip(),
            expected_velocity: self.free * self.dt.recip() + acceleration * self.dt,
            unexplained: self.unexplained,
            dt: self.dt,
            was_pushed: acceleration != Spatial::ZERO,
        }
    }
}
