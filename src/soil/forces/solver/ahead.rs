//! The forces on one island: those of the moves that the host will make next. It prepares, solves and commits.

use std::iter;

use super::{
    Effects,
    impact::Impact,
    islands::Island,
    load::Burden,
    newton::{Contact, Newton},
    problem::Problem,
    rest::Sleepers,
    scene::{BodyStep, Scene},
    system::System,
};
use crate::{
    Result, memory,
    soil::{
        base::frame::Rigid,
        forces::{ForceState, ForceStates, host::soil_pose::SoilPose, law::Motion, spatial::Spatial, tolerances::*},
    },
};

/// A body of the island.
struct Member {
    step: BodyStep,
    burden: Option<Burden>,
    /// The host's free move.
    free: Spatial,
    /// The soil pose, and what it gains on the host in this step.
    start: Rigid,
    give_back: Spatial,
    /// The problem's body that is its move over its ground, and that ground's free move.
    contact: usize,
    ground: Spatial,
    /// The soil pose's move over its ground: with no soil, and as it is guessed or solved.
    unhindered: Spatial,
    travel: Spatial,
    /// The move that its law is set up for. `None` far from the ground.
    motion: Option<Motion>,
    /// The move for which it was last found to be near the ground or not.
    surveyed: Option<Spatial>,
    /// How much shorter its move is than the last, if the soil has stopped it short.
    lost: Option<Spatial>,
}

#[derive(Default)]
pub struct Ahead {
    problem: Problem,
    newton: Newton,
    impact: Impact,
    sleepers: Sleepers,
    members: Vec<Member>,
    /// The members whose law has any force.
    touching: Vec<usize>,
}

fn state_of<'a>(states: &'a mut ForceStates, member: &Member) -> &'a mut ForceState {
    states.get_mut(member.step.slot).expect("a member feels forces")
}

impl Member {
    /// The soil pose's move over its ground, when every freedom makes its free one.
    fn drift(&self) -> Spatial {
        self.free + self.give_back - self.ground
    }

    /// Whether its law has yet to be set up for its `travel`.
    fn needs_law(&self, cell: f64) -> bool {
        self.surveyed.is_none_or(|guess| {
            let radius = self.step.radius;
            let starts_off = self.motion.is_some()
                && guess.reach(radius) < STANDING * radius
                && self.travel.linear.truncate().length() > STARTING * radius;
            self.travel.is_finite() && (starts_off || (self.travel - guess).reach(radius) > BAD_GUESS * cell)
        })
    }
}

impl Ahead {
    /// `step_of` gives the step of the body in a slot.
    pub fn run(
        &mut self,
        (system, island): (&mut System, Island),
        step_of: impl Fn(u32, &ForceState) -> BodyStep,
        states: &mut ForceStates,
        scene: &Scene,
        effects: &mut Effects,
    ) -> Result<()> {
        let is_sound = self.problem.read(system, island, scene.instructions)?;
        let solver = (&mut self.problem, &mut self.newton);
        if is_sound && !system.is_one_body && self.sleepers.solve((system, island), solver, &step_of, states, scene)? {
            self.report(system, island);
            return Ok(());
        }
        self.members.clear();
        self.touching.clear();
        self.touching.try_reserve(island.mounts.len())?;
        let mut contacts = island.mounts.len()..;
        for mount in island.mounts.iter().map(|it| &system.mounts[it.1 as usize]) {
            let state = states.get_mut(mount.slot).expect("a mounted body feels forces");
            let step = step_of(mount.slot, state);
            state.begin(&step, scene);
            let last_travel = state.soil_pose.and_then(|it| it.velocity).map(|velocity| velocity * scene.dt);
            let (start, give_back) = mount.start(&step, state, scene.gravity);
            let burden = scene.burden(&step, state);
            let (free, unhindered, travel) = (mount.free, Spatial::ZERO, last_travel.unwrap_or_default());
            let (motion, surveyed, lost) = (None, None, None);
            let ground = mount.ground.map_or(step.carried, |(carrier, arm)| system.mounts[carrier].free.about(arm));
            let contact = mount.ground.and_then(|_| contacts.next()).unwrap_or(self.members.len());
            if is_sound && state.borne != Spatial::ZERO {
                self.problem.push(self.members.len(), state.borne);
            }
            let member = Member {
                step,
                burden,
                free,
                start,
                give_back,
                contact,
                ground,
                unhindered,
                travel,
                motion,
                surveyed,
                lost,
            };
            memory::push(&mut self.members, member)?;
        }
        if is_sound {
            self.solve_without_soil(states, scene.dt)?;
            // The first solution may be far from the guess, and then the law is set up again for it.
            for round in 0..2 {
                if self.prepare(states, scene)? || round == 0 {
                    self.solve(states, scene);
                }
            }
        }
        let stillness = if system.is_one_body { FROZEN } else { RESTING };
        if is_sound
            && self.members.iter().all(|it| it.travel.is_finite())
            && self.commit(states, scene, stillness, effects)?
        {
            self.report(system, island);
        } else {
            self.members.iter().for_each(|member| state_of(states, member).forget());
        }
        Ok(())
    }

    /// Finds how the bodies would go if the ground were not there, and so a guess for those that it has not been pushing.
    fn solve_without_soil(&mut self, states: &mut ForceStates, dt: f64) -> Result<()> {
        let Self { problem, newton, members, .. } = self;
        for (index, member) in members.iter().enumerate() {
            problem.add_burden(index, member.burden.as_ref(), member.free, dt);
        }
        newton.begin(problem)?;
        let mut was_pushed =
            |member: &Member| state_of(states, member).soil_pose.is_some_and(|it| it.velocity.is_some());
        let was_any_pushed = members.iter().any(&mut was_pushed);
        newton.solve(
            problem,
            iter::empty(),
            if was_any_pushed { GUESSED } else { (ROUGHLY_BALANCED, MOST_NEWTON_ROUNDS) },
        );
        newton.find_absorbed(problem);
        for member in members.iter_mut() {
            member.unhindered = member.drift() + problem.travel(member.contact, &newton.moves);
            member.travel = if was_pushed(member) { member.travel } else { member.unhindered };
        }
        if was_any_pushed {
            newton.moves.iter_mut().zip(&problem.freedoms).for_each(|(it, freedom)| *it = freedom.expected);
        }
        Ok(())
    }

    /// Sets up the law of each body that needs that, and tells whether any has changed.
    fn prepare(&mut self, states: &mut ForceStates, scene: &Scene) -> Result<bool> {
        let (cell, mut has_changed) = (scene.frame.unit.x, false);
        for member in self.members.iter_mut().filter(|it| it.needs_law(cell)) {
            let (state, mut guess) = (state_of(states, member), member.travel);
            guess.linear = guess.linear.clamp_length_max(LONGEST_GUESS * cell);
            member.surveyed = Some(guess);
            if !state.options.touches() || !guess.is_finite() {
                continue;
            }
            let (pose, margin) = (guess.apply(member.start), (member.unhindered - guess).reach(member.step.radius));
            if !scene.survey(&mut member.step, pose, margin) && member.motion.is_none() {
                continue;
            }
            let stiffness = self.problem.contact_stiffness(member.contact);
            let (step, margin) = (&member.step, margin.min(WIDEST_MARGIN * cell));
            let (made, unseen) = (step.over_ground(), step.over_ground() + guess);
            let motion = Motion { made, unseen, margin, stiffness, ..Motion::new(pose, guess, step.belt) };
            let tool = scene.tool(step, state)?;
            state.parts.prepare(&state.options, &tool, &scene.around(step), &motion)?;
            (member.motion, member.travel, has_changed) = (Some(motion), guess, true);
        }
        Ok(has_changed)
    }

    /// Brings the moves into balance with the laws as they are set up.
    fn solve(&mut self, states: &mut ForceStates, scene: &Scene) {
        let Self { problem, newton, members, touching, .. } = self;
        let is_hasty = |it: &Member| it.travel.reach(it.step.radius) > HASTE * it.step.radius;
        let is_hasty = members.iter().any(|it| it.motion.is_some() && is_hasty(it));
        for _ in 0..SHEAR_ROUNDS {
            touching.clear();
            for (index, member) in members.iter().enumerate().filter(|(_, it)| it.motion.is_some()) {
                let state = state_of(states, member);
                state.parts.bearing.limit_shear(member.travel, scene.instructions);
                touching.extend((!state.law(scene).is_empty()).then_some(index));
            }
            let contact = |&index: &usize| -> Option<Contact> {
                let member = &members[index];
                Some((member.contact, states.get(member.step.slot)?.law(scene), member.drift()))
            };
            let tolerance = if is_hasty && !touching.is_empty() { ROUGHLY_BALANCED } else { BALANCED };
            newton.solve(problem, touching.iter().filter_map(contact), (tolerance, MOST_NEWTON_ROUNDS));
            let mut is_settled = true;
            for (index, member) in members.iter_mut().enumerate() {
                let (guess, radius) = (member.travel, member.step.radius);
                member.travel = member.drift() + problem.travel(member.contact, &newton.moves);
                let has_changed = (member.travel - guess).reach(radius) >= SETTLED_SHEAR * guess.reach(radius);
                is_settled &= !touching.contains(&index) || (is_hasty && !has_changed);
            }
            if is_settled {
                break;
            }
        }
    }

    /// How many times its lost move the soil gives further under each body that it has stopped short.
    fn find_impact(&mut self, states: &ForceStates, scene: &Scene) -> f64 {
        let resistance = |member: &Member, travel: Spatial| {
            states.get(member.step.slot).map_or(Spatial::ZERO, |state| state.law(scene).resistance(travel))
        };
        let (mut done, mut at_end) = (0.0, 0.0);
        for &index in &self.touching {
            let member = &mut self.members[index];
            let (lost, radius) = (member.step.over_ground() - (member.travel - member.give_back), member.step.radius);
            let wrench = (lost.reach(radius) > LEAST_IMPACT * radius).then(|| resistance(member, member.travel));
            if let Some(wrench) = wrench.filter(|it| it.dot(lost) > 0.0) {
                (member.lost, done, at_end) = (Some(lost), done + wrench.dot(member.travel), at_end + wrench.dot(lost));
            }
        }
        let stopped = self.touching.iter().filter_map(|&index| Some((&self.members[index], self.members[index].lost?)));
        if stopped.clone().next().is_none() {
            return 0.0;
        }
        self.impact.further(&self.problem, &self.newton.moves, [done, at_end], |times| {
            stopped.clone().map(|(member, lost)| resistance(member, member.travel + lost * times).dot(lost)).sum()
        })
    }

    /// Takes the moves as made, and publishes their forces. It tells whether those are finite.
    fn commit(
        &mut self,
        states: &mut ForceStates,
        scene: &Scene,
        stillness: Stillness,
        effects: &mut Effects,
    ) -> Result<bool> {
        self.impact.begin(self.newton.moves.len())?;
        let (times, per_second) = (self.find_impact(states, scene), scene.dt.recip());
        for (index, member) in self.members.iter().enumerate() {
            let (state, travel, step) = (state_of(states, member), member.travel, &member.step);
            let (is_joint, mut carried) = (member.contact != index, member.ground);
            if is_joint {
                carried += self.problem.travel(index, &self.newton.moves)
                    - self.problem.travel(member.contact, &self.newton.moves);
            }
            let host_travel = travel + carried - member.give_back;
            state.load = member.burden.map(|burden| burden.motion(host_travel * per_second, scene.dt));
            for blow in scene.blows_on(step.slot).iter().filter(|it| state.options.load && !it.has_landed) {
                let change = host_travel.at(blow.arm) * per_second - blow.surface_velocity;
                memory::push(&mut effects.rebounds, (blow.parcel, change))?;
            }
            let is_still = scene.is_still(step, stillness)
                && [host_travel, travel].iter().all(|&it| scene.is_slow(step, it, stillness));
            let is_still = is_still && scene.blows_on(step.slot).is_empty();
            let rest = is_still.then(|| scene.rest(step, step.pose, state.borne));
            let Some(motion) = &member.motion else {
                state.release();
                state.rest = rest;
                continue;
            };
            let (around, further) = (scene.around(step), member.lost.unwrap_or_default() * times);
            let outcome = state.parts.commit(travel, &state.options, (&around, motion), &mut effects.pressed)?;
            if !(outcome.total() + further).is_finite() {
                return Ok(false);
            } else if further != Spatial::ZERO {
                state.parts.commit(travel + further, &state.options, (&around, motion), &mut effects.pressed)?;
            }
            for passed in &mut state.parts.passed {
                // The other body is told what this one is, and not what an impact goes on to.
                passed.wrench = if around.support.is_some() { Spatial::ZERO - outcome.total() } else { passed.wrench };
                passed.is_joint = is_joint;
            }
            let is_pushed = outcome.total() != Spatial::ZERO;
            let is_in_soil = is_pushed || state.parts.is_engaged();
            let pose = if is_in_soil {
                (travel + carried + further).apply(member.start)
            } else {
                host_travel.apply(step.pose)
            };
            state.soil_pose = Some(SoilPose { pose, velocity: is_pushed.then(|| travel * per_second) });
            state.publish(outcome, scene.frame);
            state.rest = rest;
        }
        Ok(true)
    }

    /// Writes the solution into the system.
    fn report(&self, system: &mut System, island: Island) {
        let Self { problem, newton, .. } = self;
        for ((item, freedom), &solved) in island.freedoms.iter().zip(&problem.freedoms).zip(&newton.moves) {
            system.freedoms[item.1 as usize] = super::system::Freedom { solved: Some(solved), ..*freedom };
        }
        for (item, row) in island.rows.iter().zip(&problem.rows) {
            system.rows[item.1 as usize].force = problem.elastic(row, &newton.moves).clamp(row.least, row.most);
        }
    }
}
