//! The work that the soil has done on a body that the host integrates.
//!
//! The law itself never adds energy, and a body on a set path needs no account. But a force that is solved a step ahead
//! meets whatever move the host really makes, and giving back an overshoot lifts the body. So the soil may spend on those
//! only what it has taken.

use glam::DVec3;

use super::spatial::Spatial;

/// The share of the most that the soil has taken which it never spends on giving back, so that tremors stay covered.
const RESERVE: f64 = 0.2;
/// The share of a credit that may be spent, which leaves room for the host's rounding.
const SPENDABLE: f64 = 1.0 - 1e-6;
/// The share of a sum's terms by which the host's sum may differ.
const ROUNDING: f64 = 1e-12;

/// In joules, since the body came to the ground.
#[derive(Clone, Copy, Default)]
pub struct Account {
    /// By cutting, bearing and traction, with the velocities given. None is ever above 0.
    pub work: [f64; 3],
    /// The most that they have together taken.
    pub peak: f64,
}

impl Account {
    /// What may be spent on giving back an overshoot.
    pub fn spare(&self) -> f64 {
        (-self.work.iter().sum::<f64>() - RESERVE * self.peak).max(0.0)
    }

    /// Books the work of `wrenches` over the `travel` just made. What a part cannot afford passes to the part that has
    /// taken most, so their sum changes only if that cannot afford it either.
    pub fn book(&mut self, wrenches: &mut [Spatial; 3], is_on: [bool; 3], travel: Spatial, belt: DVec3) {
        let done = |part: usize, wrench: Spatial| {
            let size = wrench.linear.abs().dot(travel.linear.abs()) + wrench.angular.abs().dot(travel.angular.abs());
            wrench.dot(travel) + ROUNDING * size + if part == 2 { wrench.linear.dot(belt) } else { 0.0 }
        };
        let affordable = |part: usize, wrench: Spatial| {
            let (allowed, done) = (self.work[part] * -SPENDABLE, done(part, wrench));
            if done > allowed { wrench * (allowed / done) } else { wrench }
        };
        let balance = |part: usize| self.work[part] + done(part, wrenches[part]);
        let on = (0..3).filter(|&part| is_on[part]);
        let Some(richest) = on.min_by(|&a, &b| balance(a).total_cmp(&balance(b))) else { return };
        for part in (0..3).filter(|&part| part != richest) {
            let kept = affordable(part, wrenches[part]);
            (wrenches[richest], wrenches[part]) = (wrenches[richest] + (wrenches[part] - kept), kept);
        }
        wrenches[richest] = affordable(richest, wrenches[richest]);
        self.work = [0, 1, 2].map(|part| (self.work[part] + done(part, wrenches[part])).min(0.0));
        self.peak = self.peak.max(-self.work.iter().sum::<f64>());
    }
}
