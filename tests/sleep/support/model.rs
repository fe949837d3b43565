//! The rules of sleep, written naively: every grain and every pair is tried, and distances are found by search.

use glam::{DQuat, DVec3};
use talus::sleep::{Grain, Options, Policy, Pool, Shape, WakeVolume};

use super::{Fault, Host};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Fixed,
    Awake,
    Asleep,
    /// To be woken by the next update.
    Due,
}

#[derive(Clone, Copy)]
struct Known {
    state: State,
    quiet: u32,
    last_climb: Option<f64>,
    /// Where it fell asleep, or last held its neighbours up.
    anchor: DVec3,
    radius: f64,
    undermined: bool,
}

pub struct Model {
    options: Options,
    known: Vec<Known>,
    /// Updates since the sleepers last changed, if they have.
    unchanged: Option<u32>,
    pub armed: bool,
    pub wake_transitions: u64,
}

/// The least value between 0 and 1 of a convex function.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..60 {
        let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
        if function(a) < function(b) { high = b } else { low = a }
    }
    function(0.0).min(function(1.0)).min(function(low))
}

fn in_reach(options: &Options, volume: &WakeVolume, dt: f64, point: DVec3) -> bool {
    let [w, x, y, z] = volume.rotation;
    let turn = DQuat::from_xyzw(x, y, z, w).normalize();
    let (radius, half) = match volume.shape {
        Shape::Sphere { radius } => (radius, DVec3::ZERO),
        Shape::Capsule { radius, half_length } => (radius, DVec3::new(0.0, 0.0, half_length)),
        Shape::Box { half_extents } => (0.0, half_extents.into()),
        other => panic!("the model does not know {other:?}"),
    };
    let (offset, velocity) = (point - DVec3::from(volume.center), DVec3::from(volume.velocity));
    let reach = radius
        + options.halo
        + if options.policy == Policy::WakeOnce { options.extra_wake_distance } else { 0.0 }
        + half.length() * (DVec3::from(volume.angular_velocity).length() * dt).min(2.0);
    let from_box = |local: DVec3, half: DVec3| (local.abs() - half).max(DVec3::ZERO).length();
    if least(|time| from_box(turn.inverse() * (offset - velocity * dt * time), half)) <= reach {
        return true;
    }

    let up = DVec3::AXES[options.up_axis as usize];
    let level = |vector: DVec3| vector - up * vector.dot(up);
    let edges = DVec3::AXES.map(|axis| turn * (axis * half));
    let extent = |direction: DVec3| edges.iter().map(|edge| edge.dot(direction).abs()).sum::<f64>();
    let rise = offset.dot(up) + extent(up) + radius;
    let longest = edges.map(level).into_iter().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
    let along = longest.try_normalize().unwrap_or(up.any_orthonormal_vector());
    let across = up.cross(along);
    let heading = level(velocity) / velocity.length().max(options.speed_threshold).max(1e-300);
    let from_footprint = |share: f64| {
        let shifted = offset - heading * (share * rise * options.wedge_lean.tan());
        from_box(
            DVec3::new(shifted.dot(along), shifted.dot(across), 0.0),
            DVec3::new(extent(along), extent(across), 0.0),
        )
    };
    options.wake_upward && rise > radius && least(from_footprint) <= reach + rise * options.wedge_angle.tan()
}

impl Model {
    pub fn new(options: Options) -> Self {
        Self { options, known: Vec::new(), unchanged: None, armed: false, wake_transitions: 0 }
    }

    fn those(&self, wanted: impl Fn(usize, &Known) -> bool) -> Vec<u32> {
        (0..self.known.len()).filter(|&index| wanted(index, &self.known[index])).map(|index| index as u32).collect()
    }

    pub fn awake(&self) -> Vec<u32> {
        self.those(|_, known| known.state == State::Awake)
    }

    pub fn sleeping(&self) -> Vec<u32> {
        self.those(|_, known| matches!(known.state, State::Asleep | State::Due))
    }

    fn height(&self, point: impl Into<DVec3>) -> f64 {
        point.into()[self.options.up_axis as usize]
    }

    fn is_quiet(&self, grain: &Grain) -> bool {
        DVec3::from(grain.velocity).length() < self.options.speed_threshold
            && DVec3::from(grain.angular_velocity).length() < self.options.angular_speed_threshold
    }

    fn is_eligible(&self, grain: &Grain) -> bool {
        [grain.position, grain.velocity, grain.angular_velocity].iter().all(|&vector| DVec3::from(vector).is_finite())
            && self.height(grain.position) < self.options.keep_above_z.unwrap_or(f64::INFINITY)
    }

    fn touch(&self, a: &Known, b: &Known) -> bool {
        a.anchor.distance(b.anchor) <= (a.radius + b.radius) * (1.0 + self.options.contact_margin)
    }

    fn toggle(&mut self, host: &mut Host, indices: &[u32], fixed: bool) -> bool {
        let done = indices.is_empty() || host.set_fixed(indices, fixed).is_ok();
        for &index in indices {
            let known = &mut self.known[index as usize];
            known.state = if done { [State::Awake, State::Asleep][usize::from(fixed)] } else { State::Due };
            (known.quiet, known.last_climb) = (0, None);
            known.undermined &= !fixed;
        }
        done
    }

    pub fn add(&mut self, grain: &Grain) {
        let state = if grain.fixed { State::Fixed } else { State::Awake };
        self.known.push(Known {
            state,
            quiet: 0,
            last_climb: None,
            anchor: grain.position.into(),
            radius: grain.radius,
            undermined: false,
        });
    }

    pub fn remove(&mut self, index: usize, swap: bool) {
        self.known[index].undermined = true;
        self.lose_support(index);
        if swap {
            self.known.swap_remove(index)
        } else {
            self.known.remove(index)
        };
    }

    fn lose_support(&mut self, index: usize) {
        let support = self.known[index];
        let lowest =
            self.height(support.anchor) + support.radius * if self.options.support_shift > 0.0 { -0.5 } else { 0.1 };
        let leant = |sleeper: &Known| self.touch(&support, sleeper) && self.height(sleeper.anchor) >= lowest;
        for index in self.those(|_, known| known.state == State::Asleep && leant(known)) {
            let known = &mut self.known[index as usize];
            (known.state, known.undermined) = (State::Due, support.undermined);
        }
    }

    fn mark_due(&mut self, disturbed: impl Fn(&Self, &Known) -> bool) {
        for index in self.those(|_, known| known.state == State::Asleep && disturbed(self, known)) {
            self.known[index as usize].state = State::Due;
        }
    }

    pub fn arm(&mut self, host: &mut Host) -> bool {
        if self.armed || (host.fault == Some(Fault::Read) && !host.grains.is_empty()) {
            return false;
        }
        *self = Self { armed: true, ..Self::new(self.options) };
        host.grains.iter().for_each(|grain| self.add(grain));
        let grains = &host.grains;
        let mut quiet =
            self.those(|k, _| !grains[k].fixed && self.is_quiet(&grains[k]) && self.is_eligible(&grains[k]));
        if self.options.guard_mid_air {
            let underside = |known: &Known| self.height(known.anchor) - known.radius;
            let placed = self.known.iter().filter(|known| known.anchor.is_finite());
            let floor = placed.map(underside).fold(f64::INFINITY, f64::min);
            let mut firm = self.those(|_, known| {
                known.state == State::Fixed
                    || underside(known) <= floor + 2.0 * known.radius * self.options.contact_margin
            });
            let known = |index: u32| &self.known[index as usize];
            let held =
                |firm: &[u32], k: u32| firm.iter().any(|&other| other != k && self.touch(known(other), known(k)));
            while let Some(&next) = quiet.iter().find(|&&k| !firm.contains(&k) && held(&firm, k)) {
                firm.push(next);
            }
            quiet.retain(|&k| held(&firm, k));
        }
        self.toggle(host, &quiet, true)
    }

    pub fn release(&mut self, host: &mut Host) -> bool {
        if self.toggle(host, &self.sleeping(), false) {
            self.armed = false;
            self.known.clear();
        }
        !self.armed
    }

    pub fn update(&mut self, host: &mut Host, volumes: &[WakeVolume], dt: f64) -> bool {
        let (options, awake, grains) = (self.options, self.awake(), host.grains.clone());
        if !self.armed || (host.fault == Some(Fault::Read) && !awake.is_empty()) {
            return false;
        }
        let batch = options.batch_updates.max(1);
        let (mut bare, mut ahead, until_next_batch) = (options, options, dt * f64::from(batch));
        bare.wake_upward = false;
        ahead.halo *= if batch > 1 { 1.03 } else { 1.0 };
        let reached = |point: DVec3| volumes.iter().any(|volume| in_reach(&ahead, volume, until_next_batch, point));
        self.mark_due(|_, sleeper| volumes.iter().any(|volume| in_reach(&bare, volume, dt, sleeper.anchor)));
        let is_batch = self.unchanged.is_none_or(|updates| updates + 1 >= batch)
            || self.known.iter().any(|known| known.state == State::Due);
        if is_batch {
            self.mark_due(|_, sleeper| reached(sleeper.anchor));
            self.guard(&awake, &grains, until_next_batch);
        }
        let due = self.those(|_, known| known.state == State::Due);
        if !self.toggle(host, &due, false) {
            return false;
        }
        self.wake_transitions += due.len() as u64;

        let mut tired = Vec::new();
        for index in awake {
            let grain = &grains[index as usize];
            let (free, quiet) = (self.is_eligible(grain) && !reached(grain.position.into()), self.is_quiet(grain));
            let climb = self.height(grain.velocity);
            let known = &mut self.known[index as usize];
            known.quiet = if free && quiet { known.quiet + 1 } else { 0 };
            let held_up = quiet && known.last_climb.is_some_and(|last| climb >= last - 1e-9);
            known.last_climb = Some(climb);
            let by_policy = match options.policy {
                Policy::Radius => free,
                Policy::Quiet => {
                    let is_at_apex = options.guard_apex && known.quiet >= 2 && !held_up;
                    known.quiet >= options.quiet_steps.max(1) && !is_at_apex
                }
                Policy::WakeOnce => false,
                other => panic!("the model does not know {other:?}"),
            };
            if is_batch && by_policy && (held_up || !(options.guard_mid_air || known.undermined)) {
                known.anchor = grain.position.into();
                tired.push(index);
            }
        }
        let done = self.toggle(host, &tired, true);
        if done {
            let is_same = due.is_empty() && tired.is_empty();
            self.unchanged = if is_same { self.unchanged.map(|updates| updates + 1) } else { Some(0) };
        }
        done
    }

    fn guard(&mut self, awake: &[u32], grains: &[Grain], dt: f64) {
        let options = self.options;
        for index in awake.iter().map(|&index| index as usize) {
            let (position, velocity) = (DVec3::from(grains[index].position), DVec3::from(grains[index].velocity));
            let radius = self.known[index].radius;
            self.mark_due(|_, sleeper| {
                let near = (radius + sleeper.radius) * (1.0 + options.contact_margin);
                options.impact_speed > 0.0
                    && velocity.is_finite()
                    && velocity.dot((sleeper.anchor - position).normalize()) > options.impact_speed
                    && least(|time| sleeper.anchor.distance(position + velocity * dt * time)) <= near
            });
        }
        let mut undermined_first = awake.to_vec();
        undermined_first.sort_by_key(|&index| !self.known[index as usize].undermined);
        for index in undermined_first.into_iter().map(|index| index as usize) {
            let (Known { anchor, radius, undermined, .. }, position) =
                (self.known[index], grains[index].position.into());
            let guarded = options.support_shift > 0.0;
            let moved = anchor.distance(position);
            if !(guarded || undermined) {
                self.known[index].anchor = if options.policy == Policy::WakeOnce { anchor } else { position };
            } else if moved > radius * if guarded { options.support_shift } else { 0.04 } || moved.is_nan() {
                self.lose_support(index);
                self.known[index].anchor = position;
            }
        }
    }
}
