//! How each body moves and accelerates, as its load and the soil that it lets go feel it.

use glam::{DMat3, DVec2, DVec3};

use crate::Result;
use crate::soil::{
    bodies::Arrival,
    forces::{
        law::outline::{Outline, Rolling},
        spatial::Spatial,
    },
    solve::{
        Site,
        relax::lean::{FELT, Lean},
    },
};

/// The time constant of each of three filters in a row, in seconds. Two differences turn noise in a host's poses into
/// many g, and it takes a third filter to get that out again. A hard stop is still felt within a tenth of a second.
const SMOOTHING: f64 = 0.03;
/// The passes for each cell that a body gains on its load. A pass moves only the top of a heap, and with this a heap
/// leaves a tray in about the time that it would take to slide off.
const PASSES_FOR_A_CELL: f64 = 6.0;
/// It bounds the cost of a step.
const MOST_PASSES: f64 = 64.0;
/// In m/s or rad/s. No soil is let go faster, so that a solver that has blown up does not send it out of range.
pub const FASTEST: f64 = 1e3;

/// One body's motion, in local axes and about its origin.
#[derive(Clone, Copy, Default)]
pub struct Sway {
    /// In the last step.
    pub velocity: Spatial,
    pub belt: DVec3,
    /// The velocity after each filter. `None` until the body has made a move, so that it may start at any speed.
    pub lagged: Option<[Spatial; 3]>,
    /// The speed in m/s that it has gained on its load since that began to lean, and the part of a pass that is due.
    pub gained: f64,
    pub pass_credit: f64,
    /// The velocity with which its load slides over it as a whole.
    pub sliding: DVec2,
    /// The cells by which its belt has run or its load has slid, and that has not yet moved, along the stamp's axes.
    pub conveyed: DVec2,
    /// The metres of ground that it has dug and not yet carried away, along the way that they go.
    pub sheared: DVec2,
    /// The mean wrench of the parcels that hit it in the last step, if nothing could have moved it.
    pub impact: Spatial,
}

impl Sway {
    /// From an arm to the acceleration at its end, as a matrix and what is added to its product.
    fn acceleration(&self) -> Option<(DMat3, DVec3)> {
        let [_, earlier, later] = self.lagged?;
        let (Spatial { linear, angular }, spin) = ((earlier - later) * SMOOTHING.recip(), later.angular);
        let [x, y, z] = DVec3::AXES.map(|arm| angular.cross(arm) + spin.cross(spin.cross(arm)));
        Some((DMat3::from_cols(x, y, z), linear))
    }

    /// The passes over its load, on cells of so many metres, that `dt` more seconds of an `acceleration` earn. Soil takes
    /// time to get going, so a jolt moves little of it, and a long push moves it ever faster.
    pub fn earn_passes(&mut self, acceleration: f64, cell: f64, dt: f64) -> u32 {
        self.gained = (self.gained + acceleration * dt).min(FASTEST);
        let passes = (self.pass_credit + PASSES_FOR_A_CELL * self.gained * dt / cell).min(MOST_PASSES);
        self.pass_credit = passes - libm::floor(passes);
        passes as u32
    }

    /// The velocity of soil that leaves a body on a set path, at the end of `arm`. What an acceleration shakes off has not kept up
    /// with the body.
    pub fn letting_go(&self, arm: DVec3, gravity: f64) -> DVec3 {
        let felt = self.acceleration().map_or(0.0, |(matrix, offset)| (matrix * arm + offset).length() / gravity);
        let lag = ((felt - FELT[0]) / (FELT[1] - FELT[0])).clamp(0.0, 1.0);
        let slow = self.lagged.map_or(self.velocity, |lagged| lagged[2]);
        let velocity = Spatial { linear: self.velocity.linear.lerp(slow.linear, lag), ..self.velocity };
        velocity.at(arm)
    }
}

impl Site {
    /// Notes how each body moves in a step of `dt` seconds that is about to take it to its target.
    pub fn track_sways(&mut self, dt: f64) {
        for (slot, body) in self.bodies.iter() {
            let sway = &mut self.sways[slot as usize];
            if !self.options.is_dynamic() && body.velocity.is_none() && self.forces.get(slot).is_none() {
                (sway.velocity, sway.belt) = Default::default();
                continue;
            }
            let given = body.velocity.map(|it| Spatial { linear: it.linear, angular: it.angular });
            if body.arrival != Arrival::Sweep {
                *sway = Sway::default();
            }
            let moved = || (body.arrival == Arrival::Sweep).then(|| Spatial::of_path(body) * dt.recip());
            let Some(Spatial { linear, angular }) = given.or_else(moved) else { continue };
            let [linear, angular, belt] = [linear, angular, body.velocity.unwrap_or_default().belt]
                .map(|vector| vector.clamp_length_max(FASTEST));
            (sway.velocity, sway.belt, sway.impact) = (Spatial { linear, angular }, belt, Spatial::ZERO);
            if !self.options.is_dynamic() {
                continue;
            }
            let (mut input, uptake) = (sway.velocity, dt / (SMOOTHING + dt));
            for stage in sway.lagged.get_or_insert([input; 3]) {
                *stage += (input - *stage) * uptake;
                input = *stage;
            }
        }
    }

    /// What the load on a leader's stamp feels, if there is one and that is more than gravity.
    pub fn lean(&self, slot: u32) -> Option<Lean> {
        let (carrier, unit, gravity) = (self.store.carrier(slot), self.frame.unit, self.options.gravity);
        let sway = self.sways.get(slot as usize).filter(|it| it.lagged.is_some() && carrier.is_loaded())?;
        let (matrix, offset) = sway.acceleration()?;
        let most = offset.length() + (matrix.abs() * DVec3::ONE).length() * carrier.stamp().radius(&self.frame);
        if most <= FELT[0] * gravity {
            return None;
        }
        let (load, to_field) = (carrier.summary(), self.to_field(slot));
        let bounds = load.bounds?;
        let arm = to_field.transform_point3(DVec3::Z * load.center.z) * unit - self.bodies[slot].pose.position;
        let [x, y] = [to_field.matrix3.x_axis, to_field.matrix3.y_axis].map(|axis| axis * unit);
        let along = |it: DVec3| DVec3::new(it.dot(x) / unit.x, it.dot(y) / unit.x, it.z) / gravity;
        let acceleration = DMat3::from_cols(along(matrix * x), along(matrix * y), along(matrix * arm + offset));
        Lean::new(acceleration, bounds, &self.frame)
    }

    /// How a body rolls over the ground in a move or at a velocity.
    pub fn rolling(&self, slot: u32, motion: Spatial, belt: DVec3) -> Result<Rolling> {
        let (body, leader) = (&self.bodies[slot], self.bodies.leader(slot));
        let (stamp, under) = (self.store.carrier(leader).stamp(), &self.bodies[leader]);
        let underside = stamp.corner(under.pose, under.shape.centre(), &self.frame).z * self.frame.unit.z;
        let skin = (motion.angular != DVec3::ZERO).then(|| body.shape.skin()).transpose()?;
        let outline = skin.map_or_else(Outline::default, |it| Outline::new(it, DMat3::from_quat(body.pose.rotation)));
        Ok(outline.rolling(motion, belt, underside - body.pose.position.z))
    }
}
