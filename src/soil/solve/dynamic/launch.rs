//! Turns what the bodies spill into parcels.

use glam::DVec3;

use super::sway::FASTEST;
use crate::{
    Result,
    soil::{bodies::Body, solve::Site},
};

/// Whether a point is within `margin` of a body's rear end, along `way`, or beyond it.
fn is_behind(point: DVec3, body: &Body, way: DVec3, margin: f64) -> bool {
    let (back, bounds) = (body.pose.rotation.conjugate(), body.shape.bounds());
    let way = back * way.normalize();
    let rear = bounds.corners().map(|corner| corner.dot(way)).fold(f64::MAX, f64::min);
    (back * (point - body.pose.position)).dot(way) < rear + margin
}

impl Site {
    /// Has what the bodies have spilled fly, if soil does. `is_in_step` has it start where its body ends the step.
    #[inline]
    pub fn launch_spills(&mut self, is_in_step: bool) -> Result<()> {
        if !self.store.is_airborne() || self.store.falling().is_empty() {
            return Ok(());
        }
        let Self { store, bodies, sways, frame, options, forces, .. } = self;
        store.launch(|spill| {
            let point = spill.point * frame.unit;
            let Some(body) = bodies.get(spill.source) else { return (point, DVec3::ZERO) };
            // The top of a belt runs against its ground run, and what falls off its tail was not going with it.
            let carried = |slot: u32| {
                let run = -sways[slot as usize].belt;
                (run != DVec3::ZERO && !is_behind(point, &bodies[slot], run, frame.unit.x)).then_some(run)
            };
            let run = bodies.members(spill.source).find_map(carried).unwrap_or_default();
            let (arm, end) = (point - body.pose.position, if is_in_step { body.target } else { body.pose });
            let arm = end.rotation * (body.pose.rotation.conjugate() * arm);
            // A load whose momentum is solved for must not leave with more or less than it has.
            let solved = forces.get(spill.source).and_then(|state| state.load).map(|load| load.velocity.at(arm));
            let velocity =
                solved.unwrap_or_else(|| sways[spill.source as usize].letting_go(arm, options.gravity)) + run;
            (end.position + arm, velocity.clamp_length_max(FASTEST))
        })
    }

    /// Merges the parcels that have just been let go together, and any that are too many.
    #[inline]
    pub fn gather_parcels(&mut self) -> Result<()> {
        self.store.gather(self.frame.unit.x, self.options.max_parcels as usize)
    }
}
