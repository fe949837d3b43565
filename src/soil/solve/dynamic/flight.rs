//! Flies the parcels, past the terrain and the bodies.
//!
//! It comes first in a step, while each body is still at its old pose. A parcel's path is followed on that body's stamp,
//! from where the body sees it start to where the body will see it end, so a fast body does not pass through it.

use glam::{DAffine3, DVec3};

use super::{
    reliefs::{Ground, Solid},
    skyline::Skyline,
    strike::{Outcome, glance},
    sway::{FASTEST, Sway},
    trace::{Strike, trace},
};
use crate::{
    Result,
    soil::{
        base::{
            frame::{Bounds, Frame, nearest},
            rule::HIGHEST,
        },
        bodies::{Arrival, Bodies},
        forces::{solver::load::Blow, spatial::Spatial},
        solve::Site,
        store::{Course, Store, palette::Lump},
        terrain::tile::NO_DATA,
    },
};

/// A path is taken to be straight for as long as it takes to fall this many metres from rest: 20 ms on Earth.
const STRAIGHT: f64 = 0.002;
/// A parcel that has flown for as long as it takes to fall this many metres is stuck or lost, and drops where it is.
const LONGEST_FLIGHT: f64 = 5000.0;
/// One that has fallen this many metres, and has nothing under it, has left the field.
const LOST: f64 = 20.0;
/// The most faces that it meets in one straight piece: those of a corner.
const MOST_STRIKES: u32 = 3;
/// As far out on a lattice as anything is kept.
const FAR: DVec3 = DVec3::splat(HIGHEST as f64);

/// A body in one straight piece of a step. Each pair is for its start and its end.
pub struct Obstacle {
    slot: u32,
    /// Between local metres and its stamp's lattice.
    to_stamp: [DAffine3; 2],
    to_local: [DAffine3; 2],
    /// From that to the field's lattice, where its soil is now.
    to_field: DAffine3,
    /// Round all of its move.
    bounds: Bounds,
}

/// What every parcel meets in one straight piece of a step.
struct Scene<'a> {
    bodies: &'a Bodies,
    obstacles: &'a [Obstacle],
    skyline: &'a Skyline,
    frame: &'a Frame,
    sways: &'a mut [Sway],
    /// It has room for every strike.
    blows: &'a mut Vec<Blow>,
    gravity: f64,
    /// The piece's seconds, and the step's.
    dt: f64,
    whole_dt: f64,
    /// No body is lower, in metres.
    lowest_body: f64,
}

/// A point of a pair of transforms, a `share` of the way from the first to the second.
#[inline]
fn between(pair: &[DAffine3; 2], point: DVec3, share: f64) -> DVec3 {
    pair[0].transform_point3(point).lerp(pair[1].transform_point3(point), share)
}

fn seconds_to_fall(metres: f64, gravity: f64) -> f64 {
    (2.0 * metres / gravity).sqrt()
}

impl Scene<'_> {
    /// The first thing on a path that starts after `done` of the piece, with its obstacle unless it is the ground.
    #[inline]
    fn first_strike(&self, store: &Store, [from, to]: [DVec3; 2], done: f64) -> Option<(Strike, Option<&Obstacle>)> {
        let (path, to_lattice) = (Bounds { min: from.min(to), max: from.max(to) }, self.frame.unit.recip());
        let mut first = trace(&Ground(store), from * to_lattice, to * to_lattice).map(|strike| (strike, None));
        for obstacle in self.obstacles.iter().filter(|it| it.bounds.overlaps(path)) {
            let (start, end) = (between(&obstacle.to_stamp, from, done), obstacle.to_stamp[1].transform_point3(to));
            let strike = trace(&Solid(store.carrier(obstacle.slot), self.bodies), start, end);
            if let Some(strike) = strike.filter(|it| first.is_none_or(|(first, _)| it.share < first.share)) {
                first = Some((strike, Some(obstacle)));
            }
        }
        first
    }

    /// Takes a parcel through the piece, and gives the point of the field's lattice at which it lands, if it does.
    #[inline(never)]
    fn collide(&mut self, store: &Store, course: &mut Course, lump: Lump, parcel: u64) -> Option<DVec3> {
        let (unit, mut done) = (self.frame.unit, 0.0);
        let (cell, stable) = (unit.x / unit.z, f64::from(store.palette().limits(lump.blend)[0]));
        let mass = store.palette().mass(lump) as f64 * self.frame.step_volume();
        for turn in 1..=MOST_STRIKES {
            let (left, start) = ((1.0 - done) * self.dt, *course);
            course.fall(self.gravity, left);
            let (strike, obstacle) = self.first_strike(store, [start.point, course.point], done)?;
            let velocity = start.velocity.lerp(course.velocity, strike.share);
            done += (1.0 - done) * strike.share;
            let top = strike.cell.as_dvec2().extend(strike.slab.surface + 0.5);
            let Some(obstacle) = obstacle else {
                let Outcome::Glances(point, normal) = strike.outcome(&Ground(store), cell, stable) else {
                    return Some(top);
                };
                (course.point, course.velocity) = (point * unit, glance(velocity, normal));
                continue;
            };
            let outcome = strike.outcome(&Solid(store.carrier(obstacle.slot), self.bodies), cell, stable);
            let [from, to] = obstacle.to_local.map(|it| it.transform_point3(strike.point));
            let own = ((to - from) / self.dt).clamp_length_max(FASTEST);
            let mut landing = None;
            match outcome {
                Outcome::Lands => (course.velocity, landing) = (own, Some(obstacle.to_field.transform_point3(top))),
                Outcome::Glances(point, normal) => {
                    let normal = obstacle.to_local[1].transform_vector3(normal / unit);
                    course.velocity = (own + glance(velocity - own, normal)).clamp_length_max(FASTEST);
                    // After its last strike it goes with the body.
                    course.point = between(&obstacle.to_local, point, if turn < MOST_STRIKES { done } else { 1.0 });
                }
            }
            let (impulse, slot) = ((velocity - course.velocity) * mass, strike.slab.body);
            let (arm, has_landed) = (from - self.bodies[slot].pose.position, landing.is_some());
            self.sways[slot as usize].impact += Spatial::of_force(impulse / self.whole_dt, arm);
            // A parcel's mass counts once, however often it hits a body.
            let earlier = self.blows.pop_if(|it| (it.parcel, it.slot) == (parcel, slot));
            let impulse = earlier.map_or(impulse, |it| it.impulse + impulse);
            self.blows.push(Blow { slot, parcel, has_landed, kilograms: mass, arm, surface_velocity: own, impulse });
            if landing.is_some() {
                return landing;
            }
        }
        None
    }

    /// Like [`collide`](Self::collide), with a short cut for the many parcels that are near nothing.
    #[inline(always)]
    fn steer(&mut self, store: &Store, course: &mut Course, lump: Lump, parcel: u64) -> Option<DVec3> {
        let (mut end, to_lattice) = (*course, self.frame.unit.recip());
        end.fall(self.gravity, self.dt);
        let path = Bounds { min: course.point.min(end.point), max: course.point.max(end.point) };
        if self.skyline.is_under(path) && !self.obstacles.iter().any(|it| it.bounds.overlaps(path)) {
            *course = end;
        } else if let Some(landing) = self.collide(store, course, lump, parcel) {
            return Some(landing);
        }
        course.age += self.dt;
        let (point, sinking) = (course.point * to_lattice, course.velocity.z.min(0.0));
        let is_lost = sinking * sinking > 2.0 * self.gravity * LOST
            && course.point.z < self.lowest_body
            && store.height(nearest(point.clamp(-FAR, FAR))) == NO_DATA;
        (is_lost || self.gravity * course.age * course.age > 2.0 * LONGEST_FLIGHT).then(|| point.clamp(-FAR, FAR))
    }
}

impl Site {
    /// Flies the parcels for a step of `dt` seconds.
    pub fn fly(&mut self, dt: f64) -> Result<()> {
        self.scratch.blows.clear();
        let longest = seconds_to_fall(STRAIGHT, self.options.gravity);
        let (pieces, mut done) = (libm::ceil(dt / longest), 0.0);
        while done < pieces && !self.store.fliers().is_empty() {
            self.fly_straight([done / pieces, (done + 1.0) / pieces], dt / pieces, dt)?;
            done += 1.0;
        }
        Ok(())
    }

    /// Flies them a little further in a settle, whose bodies have yet to move.
    pub fn fly_past_still_bodies(&mut self) -> Result<()> {
        let dt = seconds_to_fall(STRAIGHT, self.options.gravity);
        let flown = self.fly_straight([0.0; 2], dt, dt);
        self.sways.fill(Sway::default());
        self.scratch.blows.clear();
        flown
    }

    /// Flies and lands them for `dt` seconds of a step, in which the bodies go between those `shares` of their moves.
    fn fly_straight(&mut self, shares: [f64; 2], dt: f64, whole_dt: f64) -> Result<()> {
        let (gravity, fliers) = (self.options.gravity, self.store.fliers());
        let ends = fliers.iter().flat_map(|it| [it.course.point, it.course.point + it.course.velocity * dt]);
        let mut reach = Bounds::round(ends);
        // A parcel that glances off a body may be turned, or carried, a little way out of that.
        let margin = DVec3::splat(self.frame.unit.x + gravity * dt * dt);
        (reach.min, reach.max) = (reach.min - margin, reach.max + margin);
        let area = reach.scaled(self.frame.unit.recip()).area(0).clip(self.store.grid());
        self.scratch.skyline.survey(&self.store, &self.frame, area, fliers.len())?;
        let lowest_body = self.list_obstacles(shares, reach)?;

        let Self { bodies, frame, sways, store, scratch, .. } = self;
        let (obstacles, skyline, blows) = (&scratch.obstacles, &scratch.skyline, &mut scratch.blows);
        blows.try_reserve(store.fliers().len() * obstacles.len().min(MOST_STRIKES as usize))?;
        let mut scene = Scene { bodies, obstacles, frame, sways, blows, gravity, dt, whole_dt, skyline, lowest_body };
        store.fly(|store, course, lump, id| scene.steer(store, course, lump, id))?;
        self.land().map(drop)
    }

    /// Lists the bodies that come within `reach`, and gives the lowest point of any body.
    fn list_obstacles(&mut self, shares: [f64; 2], reach: Bounds) -> Result<f64> {
        let (frame, mut lowest) = (&{ self.frame }, f64::MAX);
        self.scratch.obstacles.clear();
        self.scratch.obstacles.try_reserve(self.bodies.slots() as usize)?;
        for slot in 0..self.bodies.slots() {
            let Some(body) = self.bodies.leading(slot).filter(|it| it.options.displaces || it.may_carry()) else {
                continue;
            };
            let (radius, ends) =
                (body.shape.radius() + 3.0 * frame.unit.max_element(), [body.pose, body.target].map(|it| it.position));
            let round = Bounds { min: ends[0].min(ends[1]) - radius, max: ends[0].max(ends[1]) + radius };
            if !round.overlaps(reach) && body.followers().is_empty() && !self.store.carrier(slot).is_loaded() {
                lowest = lowest.min(round.min.z);
                continue;
            }
            self.catch_up(slot)?;
            let (body, obstacles) = (&self.bodies[slot], &mut self.scratch.obstacles);
            let (carrier, moves) =
                (self.store.carrier(slot), body.arrival == Arrival::Sweep && body.pose != body.target);
            let to_local = shares.map(|share| {
                let pose = if moves && share > 0.0 { body.pose.towards(body.target, share) } else { body.pose };
                DAffine3::from_scale(frame.unit) * carrier.stamp().stamp_to_field(pose, frame)
            });
            let Bounds { min, max } = carrier.bounds();
            let ends = to_local.map(|it| Bounds { min: min - 1.0, max: max + 1.0 }.transformed(&it));
            let bounds = Bounds { min: ends[0].min.min(ends[1].min), max: ends[0].max.max(ends[1].max) };
            lowest = lowest.min(bounds.min.z);
            if bounds.overlaps(reach) {
                let (to_stamp, to_field) = (to_local.map(|it| it.inverse()), carrier.to_field(body.pose, frame));
                obstacles.push(Obstacle { slot, to_stamp, to_local, to_field, bounds });
            }
        }
        Ok(lowest)
    }
}
