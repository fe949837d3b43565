//! Finds the sleepers that something disturbs, and the grains that stand on the ground.

use glam::DVec3;

use super::{
    Grain, Options,
    grid::{Bounds, Grid},
    reach::{Reach, squared_distance_to_path},
    roster::{Record, Roster, State},
};
use crate::{Result, memory};

/// The greatest distance between the centres of two grains that touch.
fn touching_distance(options: &Options, radius: f64, other_radius: f64) -> f64 {
    (radius + other_radius) * (1.0 + options.contact_margin)
}

fn touch(options: &Options, a: &Record, b: &Record) -> bool {
    let distance = touching_distance(options, a.radius, b.radius);
    a.position.distance_squared(b.position) <= distance * distance
}

impl Roster {
    /// A box round the centre of every grain that could touch one of `radius` at `position`.
    fn surroundings(&self, options: &Options, position: DVec3, radius: f64) -> Bounds {
        Bounds::round(position, DVec3::splat(touching_distance(options, radius, self.largest_radius)))
    }

    /// Moves the sleepers in `bounds` that are `disturbed` to the waking list, and counts them.
    #[inline]
    fn disturb(
        &mut self,
        bounds: Bounds,
        may_matter: impl Fn(f64, DVec3) -> bool,
        disturbed: impl Fn(&Record) -> bool,
    ) -> u64 {
        let before = self.waking.len();
        self.sleepers.search(bounds, may_matter, |index| {
            let record = &mut self.records[index as usize];
            if disturbed(record) && record.state == State::Asleep {
                record.state = State::Waking;
                self.waking.push(index);
            }
        });
        for &index in &self.waking[before..] {
            self.sleepers.remove(index, self.records[index as usize].position);
        }
        (self.waking.len() - before) as u64
    }

    pub(super) fn wake_in_reach(&mut self, reach: &Reach) {
        let may_matter = |radius, center| reach.may_come_within(radius, center);
        self.disturb(reach.bounds(self.sleepers.bounds()), may_matter, |sleeper| reach.contains(sleeper.position));
    }

    /// Wakes what an awake grain will hit within the step, so that the blow lands on a grain that can move.
    pub(super) fn wake_hit(&mut self, options: &Options, index: u32, grain: &Grain, dt: f64) -> u64 {
        let (position, velocity) = (DVec3::from(grain.position), DVec3::from(grain.velocity));
        if !(velocity.length() > options.impact_speed && velocity.is_finite() && position.is_finite()) {
            return 0;
        }
        let (radius, travel) = (self.records[index as usize].radius, velocity * dt);
        let hit = |sleeper: &Record| {
            let (offset, distance) = (sleeper.position - position, touching_distance(options, radius, sleeper.radius));
            squared_distance_to_path(offset, travel) <= distance * distance
                && velocity.dot(offset) > options.impact_speed * offset.length()
        };
        self.disturb(self.surroundings(options, position, radius).swept(travel), |_, _| true, hit)
    }

    /// Wakes the sleepers that leant on a grain where it is recorded: all that touch it, but for those beneath it.
    pub(super) fn wake_dependants(&mut self, options: &Options, index: u32) -> u64 {
        let support = self.records[index as usize];
        if options.support_shift == 0.0 || !support.position.is_finite() {
            return 0;
        }
        let lowest = support.position[options.up()] - 0.5 * support.radius;
        let leant = |sleeper: &Record| sleeper.position[options.up()] >= lowest && touch(options, &support, sleeper);
        self.disturb(self.surroundings(options, support.position, support.radius), |_, _| true, leant)
    }

    /// Keeps those of the `quiet` grains that a chain of quiet, touching grains joins to a fixed grain or to one at the
    /// pool's lowest level. One look cannot tell a grain at rest from one at the top of its flight in any other way.
    pub(super) fn keep_grounded(&self, options: &Options, quiet: &mut Vec<u32>) -> Result<()> {
        let records = &self.records;
        let placed = || (0..).zip(records).filter(|(_, record)| record.position.is_finite());
        let underside = |record: &Record| record.position[options.up()] - record.radius;
        let floor = placed().map(|(_, record)| underside(record)).fold(f64::INFINITY, f64::min);
        let on_floor = |record: &Record| underside(record) <= floor + 2.0 * record.radius * options.contact_margin;

        let mut unreached = Grid::new(records, records.len())?;
        quiet.iter().for_each(|&index| unreached.insert(index, records[index as usize].position));
        let mut grounded = memory::filled(false, records.len())?;
        let mut frontier = memory::with_capacity(records.len())?;
        for (seed, _) in placed().filter(|(_, record)| record.state == State::Fixed || on_floor(record)) {
            if !grounded[seed as usize] {
                frontier.push(seed);
            }
            while let Some(from) = frontier.pop() {
                let (support, before) = (&records[from as usize], frontier.len());
                let near = self.surroundings(options, support.position, support.radius);
                let reach = |index: u32| {
                    if index != from && touch(options, support, &records[index as usize]) && !grounded[index as usize] {
                        grounded[index as usize] = true;
                        frontier.push(index);
                    }
                };
                unreached.search(near, |_, _| true, reach);
                frontier[before..].iter().for_each(|&index| unreached.remove(index, records[index as usize].position));
            }
        }
        quiet.retain(|&index| grounded[index as usize]);
        Ok(())
    }
}
