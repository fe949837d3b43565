//! Finds the loads that bodies work in, and passes their forces on to the bodies under those loads.

use glam::DVec3;

use super::scene::Scene;
use crate::{
    Result, memory,
    soil::{
        base::{
            NONE,
            area::Area,
            frame::{Bounds, floor, nearest},
        },
        bodies::Arrival,
        forces::{ForceStates, law::Support, spatial::Spatial, tolerances::NO_TIME},
    },
};

/// A load of fewer cubes of one cell is crumbs, which bear nothing.
const FEWEST_CELLS: i64 = 8;
/// A body is given its support when it is this many cells over it, beyond its last move, to see it as it was.
const APPROACH: f64 = 3.0;

/// Fills `supports` for each body that is clear of the terrain, with its middle over another's load.
pub fn find(supports: &mut Vec<Support>, states: &ForceStates, scene: &Scene) -> Result<()> {
    supports.clear();
    let Scene { store, bodies, frame, dt, .. } = *scene;
    let guests = || bodies.iter().filter(|&(slot, _)| states.get(slot).is_some_and(|state| state.options.touches()));
    let (cell, unit) = (frame.cell_in_steps(), frame.unit);
    for (leader, body) in bodies.leaders().filter(|&(slot, _)| guests().any(|it| it.0 != slot)) {
        let carrier = store.carrier(leader);
        let Some(load) = carrier.summary().bounds.filter(|_| carrier.summary().steps >= FEWEST_CELLS * i64::from(cell))
        else {
            continue;
        };
        let to_field = carrier.stamp().stamp_to_field(body.target, frame);
        let load = load.transformed(&to_field);
        for (guest, other) in guests() {
            let (reach, centre) = (other.shape.radius() / unit, other.target.position / unit);
            if (centre + reach).cmplt(load.min - 1.0).any()
                || (centre - reach).truncate().cmpgt(load.max.truncate() + 1.0).any()
            {
                continue;
            }
            let Bounds { min, max } = other.shape.bounds().transformed(&other.target.affine());
            let (bounds, fall) = (
                Bounds { min: min / unit, max: max / unit },
                (other.pose.position.z - other.target.position.z) / unit.z,
            );
            let (middle, level) = (nearest((bounds.min + bounds.max) / 2.0), bounds.min.z);
            if level > load.max.z + APPROACH * f64::from(cell) + fall.max(0.0) || !load.area(1).contains(middle) {
                continue;
            }
            let (to_stamp, area, top) = (to_field.inverse(), load.area(1), floor(load.max.z) + 1);
            let (arm, made) = (DVec3::ZERO, Spatial::ZERO);
            let mut support =
                Support { slot: leader, leader, guest, to_field, to_stamp, area, top, level, cell, arm, made };
            let Some((span, _)) = support.span(store, middle, |_| true) else { continue };
            let is_cover =
                store.spot(middle).and_then(|spot| store.cover_at(spot, NONE)).is_some_and(|it| it.owner == leader);
            if is_cover || f64::from(store.highest(bounds.area(0).union(Area::cell(middle)))) > level {
                continue;
            }
            let under = &bodies[span.body.into()];
            support.made = match under.velocity.filter(|_| dt >= NO_TIME) {
                Some(given) => Spatial { linear: given.linear, angular: given.angular } * dt,
                None if under.arrival == Arrival::Sweep => Spatial::between(under.pose, under.target),
                None => Spatial::ZERO,
            };
            (support.slot, support.arm) = (span.body.into(), other.target.position - under.target.position);
            support.made = support.made.about(support.arm);
            memory::push(supports, support)?;
        }
    }
    supports.sort_unstable_by_key(|it| (it.guest, -it.top, it.leader));
    supports.dedup_by_key(|it| it.guest);
    Ok(())
}

/// Adds to what each body bears the wrenches that have been passed to it and that `counts`, given its slot and whether
/// the two were solved together.
pub fn gather(states: &mut ForceStates, scene: &Scene, counts: impl Fn(u32, bool) -> bool) {
    for (slot, body) in scene.bodies.iter() {
        for index in 0..states.get(slot).map_or(0, |state| state.parts.passed.len()) {
            let Some(passed) = states.get(slot).map(|state| state.parts.passed[index]) else { break };
            let (under, state) = (scene.bodies.get(passed.to), states.get_mut(passed.to));
            if let Some((under, state)) =
                under.zip(state).filter(|it| it.1.options.load && counts(passed.to, passed.is_joint))
            {
                state.borne += passed.wrench.acting_at(body.target.position - under.target.position);
            }
        }
    }
}
