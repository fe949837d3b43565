//! A load slides as a whole once its floor is steeper than their friction holds, unless a wall is in its way.

use glam::DVec2;

use super::{convey::STEEPEST, sway::FASTEST};
use crate::{
    Result,
    soil::{base::direction::DIRECTIONS, forces::ForceOptions, solve::Site},
};

/// Rankine's passive coefficient for 30°: how many times its own head of pressure soil pushes on a wall that stops it.
const PASSIVE: f64 = 3.0;

impl Site {
    /// The push of the walls round a leader's load on soil that moves `way` on its stamp, over the load's weight.
    fn walls_against(&self, leader: u32, way: DVec2) -> f64 {
        let (carrier, cell, mut push) = (self.store.carrier(leader), self.frame.cell_in_steps(), 0.0);
        for span in carrier.spans().filter(|span| span.soil > 0) {
            for side in &DIRECTIONS[..4] {
                let (next, surface) = (span.cell + side.offset, span.surface().top);
                let walls =
                    carrier.spans_at(next).filter(|it| it.bottom < surface && it.top > span.top + STEEPEST * cell);
                let ground = carrier.anchor().map(|anchor| self.store.height(next + anchor.truncate()) - anchor.z);
                let wall = walls.map(|it| it.top).chain(ground).max().unwrap_or(span.top);
                let depth = f64::from(wall.clamp(span.top, surface) - span.top);
                push += depth * depth * side.offset.as_dvec2().dot(way);
            }
        }
        PASSIVE * push.max(0.0) / (2.0 * f64::from(cell) * carrier.summary().steps as f64)
    }

    /// Has the load on a leader's stamp slide for `dt` seconds.
    pub(super) fn slide_load(&mut self, leader: u32, dt: f64) -> Result<()> {
        let (carrier, velocity) = (self.store.carrier(leader), self.sways[leader as usize].sliding);
        if carrier.summary().steps == 0 || carrier.seat().is_some() {
            self.sways[leader as usize].sliding = DVec2::ZERO;
            return Ok(());
        }
        let friction = self.forces.get(leader).map_or(ForceOptions::NONE, |state| state.options).tool_friction;
        // The mean normal of the floor leans downhill.
        let normal = carrier.floor_normal(self.frame.cell_in_steps());
        let (downhill, grip) = (normal.truncate(), libm::tan(friction) * normal.z);
        if velocity == DVec2::ZERO && downhill.length() <= grip {
            return Ok(());
        }
        let (axes, gain) = (self.to_field(leader).matrix3, self.options.gravity * normal.z * dt);
        let free = velocity + (axes * downhill.extend(0.0)).truncate() * gain;
        let way = (axes.transpose() * free.extend(0.0)).truncate().normalize_or_zero();
        let speed = (free.length() - (grip + self.walls_against(leader, way)) * gain).clamp(0.0, FASTEST);
        let velocity = free.normalize_or_zero() * speed;
        let blocked = self.shift_load(leader, None, (velocity * dt).extend(0.0))?;
        // What stops the load takes its speed.
        let lost = DVec2::select(blocked, (axes.transpose() * velocity.extend(0.0)).truncate(), DVec2::ZERO);
        self.sways[leader as usize].sliding = velocity - (axes * lost.extend(0.0)).truncate();
        Ok(())
    }
}
