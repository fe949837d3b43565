//! Finds the sleepers that something disturbs, and the grains that stand on the ground.

use glam::DVec3;

use super::{
    Grain, Options,
    grid::{Bounds, Grid},
    reach::{Reach, squared_distance_to_path},
    roster::{Record, Roster, State},
};
use crate::{Result, memory};

/// A fast grain is swept over at most this many of its radii in an update, which bounds the cost of one that a failing
/// simulation has shot away. A 1 mm grain at 60 Hz reaches it at 60 m/s.
const FARTHEST_SWEEP: f64 = 1000.0;

/// How much higher than its support a grain's centre is at least, in the support's radii. `support_shift` also counts
/// the grains that lean on its side. A removal without that option counts only those that put weight on it.
const LEANING_RISE: f64 = -0.5;
const RESTING_RISE: f64 = 0.1;

/// The greatest distance between the centres of two grains that touch.
fn touching_distance(options: &Options, radius: f64, other_radius: f64) -> f64 {
    (radius + other_radius) * (1.0 + options.contact_margin)
}

fn touch(options: &Options, a: &Record, b: &Record) -> bool {
    let distance = touching_distance(options, a.radius, b.radius);
    a.position.distance_squared(options.period().nearest(b.position, a.position)) <= distance * distance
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
        let (radius, period) = (self.records[index as usize].radius, self.period);
        // The length of an absurd velocity overflows, so it is scaled first.
        let fastest = velocity.abs().max_element();
        let travel = velocity * dt.min(FARTHEST_SWEEP * radius / (velocity / fastest).length() / fastest);
        let hits = |sleeper: DVec3, sleepers_radius: f64| {
            let (offset, distance) = (sleeper - position, touching_distance(options, radius, sleepers_radius));
            squared_distance_to_path(offset, travel) <= distance * distance
                && velocity.dot(offset) > options.impact_speed * offset.length()
        };
        // One box round a long, slanting path would hold most of the pool, so the path is searched in short legs.
        let legs = (travel.length() / (2.0 * touching_distance(options, radius, self.largest_radius))) as u32 + 1;
        let leg = travel / f64::from(legs);
        let whole = |sleeper: &Record| {
            Bounds::round(position, DVec3::splat(touching_distance(options, radius, sleeper.radius))).swept(travel)
        };
        let mut woken = 0;
        for start in (0..legs).map(|k| position + leg * f64::from(k)) {
            let hit = |sleeper: &Record| {
                let hits = |image| hits(image, sleeper.radius);
                if period.repeats() {
                    period.any_image(sleeper.position, whole(sleeper), hits)
                } else {
                    hits(sleeper.position)
                }
            };
            woken += self.disturb(self.surroundings(options, start, radius).swept(leg), |_, _| true, hit);
        }
        woken
    }

    /// Wakes what leant on a grain that is about to be removed.
    pub(super) fn undermine(&mut self, options: &Options, index: u32) {
        self.records[index as usize].undermined = true;
        self.wake_dependants(options, index);
    }

    /// Wakes the sleepers that leant on a grain where it is recorded: those that touch it, and are high enough.
    /// If it is undermined, so are they.
    pub(super) fn wake_dependants(&mut self, options: &Options, index: u32) -> u64 {
        let (guess, up) = (self.guess, options.up());
        let sized = |record: &Record| Record { radius: guess.radius_of(record), ..*record };
        let support = sized(&self.records[index as usize]);
        if !support.position.is_finite() {
            return 0;
        }
        let rise = if options.support_shift > 0.0 { LEANING_RISE } else { RESTING_RISE };
        let lowest = support.position[up] + rise * support.radius;
        let leant = |sleeper: &Record| {
            options.period().nearest(sleeper.position, support.position)[up] >= lowest
                && touch(options, &support, &sized(sleeper))
        };
        let near = self.surroundings(options, support.position, support.radius);
        let before = self.waking.len();
        let woken = self.disturb(near, |_, _| true, leant);
        for &index in &self.waking[before..] {
            self.records[index as usize].undermined = support.undermined;
        }
        woken
    }

    /// Keeps those of the `quiet` grains that a chain of quiet, touching grains joins to a fixed grain or to one at the
    /// pool's lowest level. One look cannot tell a grain at rest from one at the top of its flight in any other way.
    pub(super) fn keep_grounded(&self, options: &Options, quiet: &mut Vec<u32>) -> Result<()> {
        let records = &self.records;
        let placed = || (0..).zip(records).filter(|(_, record)| record.position.is_finite());
        let underside = |record: &Record| record.position[options.up()] - record.radius;
        let floor = placed().map(|(_, record)| underside(record)).fold(f64::INFINITY, f64::min);
        let on_floor = |record: &Record| underside(record) <= floor + 2.0 * record.radius * options.contact_margin;

        let mut unreached = Grid::new(records, records.len(), self.period)?;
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
