//! Turns a host's machines into the solver's system, and takes in the solution.

use glam::DVec3;

use super::{
    link_order::LinkOrder,
    machines::{Link, Machines, Mount, Mover},
    past::Past,
    validate::{in_item, index},
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
    soil::{
        FASTEST, Field, Freedom, Inertial, Inference, LARGEST, MassMatrix, Mechanism, Mounted, RigidFreedoms, Spatial,
        System, check_sizes,
    },
};

/// A freedom of a mechanism.
#[derive(Clone, Copy)]
pub struct FreeMove {
    /// In the step, with no soil, load or constraint.
    pub travel: f64,
    inference: Inference<f64>,
}

/// Its memory is reused, and no result depends on what that held before.
#[derive(Default)]
pub struct Assembly {
    pub system: System,
    /// For each mount.
    pub mounted: Vec<Mounted>,
    /// The mechanisms' freedoms are the first of the system. These are they, and the first of each mechanism.
    pub freedoms: Vec<FreeMove>,
    pub firsts: Vec<u32>,
    /// For each link.
    pub rigids: Vec<Option<RigidFreedoms>>,
    /// A row that locks, a link that it acts on, and its direction there.
    pub reactions: Vec<(usize, u32, Spatial)>,
    link_order: LinkOrder,
    mass: MassMatrix,
    accelerations: Vec<f64>,
    /// Whether each mechanism has jumped, and then each link that is the root of a machine.
    has_jumped: Vec<bool>,
    /// The velocity that a unit of each freedom's speed gives the mount at hand.
    jacobian: Vec<(usize, Spatial)>,
    bodies: Vec<u64>,
}

impl Link {
    fn twist(&self) -> Spatial {
        Spatial { linear: self.velocity.into(), angular: self.angular_velocity.into() }
    }

    /// From a move or a velocity of its own to the same at `point`.
    fn shift(&self, point: [f64; 3]) -> impl Fn(Spatial) -> Spatial + use<> {
        let arm = DVec3::from(point) - DVec3::from(self.position);
        move |it| Spatial { linear: it.at(arm), ..it }
    }
}

impl Assembly {
    /// Checks everything, and changes neither the field nor the past.
    pub fn build(&mut self, machines: &Machines, field: &Field, past: &Past, dt: f64) -> Result<()> {
        machines.validate()?;
        for (index, mechanism) in machines.mechanisms.iter().enumerate() {
            mechanism.validate().map_err(in_item("mechanisms", index))?;
        }
        self.link_order.find(machines)?;
        self.system.clear();
        self.mounted.clear();
        self.check_bodies_differ(machines.mounts)?;
        memory::refill(&mut self.has_jumped, false, machines.mechanisms.len() + machines.links.len())?;
        for (index, mount) in machines.mounts.iter().enumerate() {
            self.look_at(mount, machines, field, past, dt).map_err(in_item("mounts", index))?;
        }
        self.freedoms.clear();
        self.firsts.clear();
        let is_alike =
            machines.mechanisms.iter().map(|it| it.speeds.len() as u32).eq(past.freedom_counts.iter().copied());
        for (index, mechanism) in machines.mechanisms.iter().enumerate() {
            let has_past = is_alike && !self.has_jumped[index];
            self.add_mechanism(mechanism, field, has_past.then_some(past), dt).map_err(in_item("mechanisms", index))?;
        }
        self.add_links(machines, past, dt)?;
        self.add_rows(machines, dt)
    }

    /// Adds the bodies, once the field has their poses. A machine of links keeps all of its own, for its reactions.
    pub fn mount(&mut self, machines: &Machines, field: &Field, dt: f64) -> Result<()> {
        let mut is_aloof = field.aloofness(dt);
        for (index, mount) in machines.mounts.iter().enumerate() {
            let mounted = self.mounted[index];
            match mounted.slot {
                Some(slot) if !matches!(mount.mover, Mover::Link(_)) && is_aloof(&mounted) => {
                    memory::push(&mut self.system.aloof, slot)?
                }
                _ => self.add_mount(index, machines, field)?,
            }
        }
        Ok(())
    }

    fn check_bodies_differ(&mut self, mounts: &[Mount]) -> Result<()> {
        self.bodies.clear();
        self.bodies.try_reserve(mounts.len())?;
        self.bodies.extend(mounts.iter().map(|mount| mount.body.0));
        self.bodies.sort_unstable();
        let twice = self.bodies.windows(2).find(|pair| pair[0] == pair[1]);
        twice.map_or(Ok(()), |pair| Err(invalid(format_args!("body {}", pair[0]), "in two mounts", "be in one")))
    }

    /// Fills `jacobian` for a body that a mechanism moves, and gives the index of that.
    fn read_jacobian(&mut self, mover: Mover, mechanisms: &[Mechanism]) -> Result<Option<usize>> {
        let (Mover::Axes { mechanism, .. } | Mover::Jacobian { mechanism, .. }) = mover else { return Ok(None) };
        let mechanism = index("mechanism", mechanism, "mechanisms", mechanisms.len())?;
        let count = mechanisms[mechanism].speeds.len();
        self.jacobian.clear();
        self.jacobian.try_reserve(count)?;
        if let Mover::Axes { link, .. } = mover {
            self.jacobian.extend(mechanisms[mechanism].jacobian(&link)?);
            self.jacobian.reverse();
        } else if let Mover::Jacobian { rows, .. } = mover {
            in_range("the length of the Jacobian", rows.len(), 6 * count..=6 * count)?;
            check_sizes("jacobian", rows, LARGEST)?;
            let column = |freedom: usize| (freedom, std::array::from_fn(|row| rows[row * count + freedom]).into());
            self.jacobian.extend((0..count).map(column).filter(|it| it.1 != Spatial::ZERO));
        }
        Ok(Some(mechanism))
    }

    fn along_jacobian(&self, speed: impl Fn(usize) -> f64) -> Spatial {
        self.jacobian.iter().fold(Spatial::ZERO, |sum, &(freedom, column)| sum + column * speed(freedom))
    }

    /// Finds a body's velocity, and whether it has jumped. If it has, nothing is inferred from its machine's last step.
    fn look_at(&mut self, mount: &Mount, machines: &Machines, field: &Field, past: &Past, dt: f64) -> Result<()> {
        let (mut velocity, mut machine) = (None, self.read_jacobian(mount.mover, machines.mechanisms)?);
        if let Some(mechanism) = machine {
            velocity = Some(self.along_jacobian(|freedom| machines.mechanisms[mechanism].speeds[freedom]));
        } else if let Mover::Link(link) = mount.mover {
            let at = index("link", link, "links", machines.links.len())?;
            let link = &machines.links[at];
            // A host that places a body need not set its velocity.
            velocity = link.is_free().then(|| link.shift(mount.pose.position)(link.twist()));
            machine = Some(machines.mechanisms.len() + self.link_order.roots[at] as usize);
        }
        let elapsed = if velocity.is_some() && past.dt > 0.0 { past.dt } else { dt };
        let is_sent = past.jumpers.binary_search(&mount.body).is_ok();
        let mut mounted = field.mounted(mount.body, mount.pose, velocity, past.belt(mount.body), is_sent, elapsed)?;
        if let Some(machine) = machine {
            self.has_jumped[machine] |= mounted.has_jumped;
        }
        mounted.slot = mounted.slot.filter(|_| velocity.is_some());
        memory::push(&mut self.mounted, mounted)
    }

    fn add_mechanism(&mut self, mechanism: &Mechanism, field: &Field, past: Option<&Past>, dt: f64) -> Result<()> {
        let Self { mass, accelerations, system, freedoms, .. } = self;
        let first = freedoms.len();
        memory::push(&mut self.firsts, first as u32)?;
        mass.read(mechanism, field.instruction_set())?;
        memory::refill(accelerations, 0.0, mechanism.forces.len())?;
        accelerations.copy_from_slice(mechanism.forces);
        mass.solve(accelerations);
        for (index, (&speed, known)) in mechanism.speeds.iter().zip(accelerations).enumerate() {
            let next = speed + *known * dt;
            check_sizes(format_args!("the speed that the forces and the mass give freedom {index}"), &[next], FASTEST)?;
            let last = past.and_then(|past| past.freedoms[first + index].as_ref());
            let inference = Inference::new(last, speed, past.map_or(dt, |past| past.dt));
            let inferred = inference.acceleration * dt * dt;
            let travel = next * dt + inferred;
            let (made, expected) = (speed * dt - travel, last.map_or(speed, |last| last.velocity) * dt - travel);
            let inertia = mass.row(index).map(|(column, entry)| (first as u32 + column, entry / (dt * dt)));
            system.add_freedom(Freedom { still: -travel, made, expected, inferred, solved: None }, inertia)?;
            memory::push(freedoms, FreeMove { travel, inference })?;
        }
        Ok(())
    }

    fn add_links(&mut self, machines: &Machines, past: &Past, dt: f64) -> Result<()> {
        memory::refill(&mut self.rigids, None, machines.links.len())?;
        for &index in &self.link_order.order {
            let (index, link) = (index as usize, &machines.links[index as usize]);
            let has_jumped = self.has_jumped[machines.mechanisms.len() + self.link_order.roots[index] as usize];
            let last = past.links.get(index).filter(|it| it.0 == link.id && link.is_free() && !has_jumped);
            let inertial = Inertial::of_dynamics(&link.dynamics());
            let next = <[f64; 6]>::from(link.twist() + inertial.acceleration * dt);
            check_sizes("the speed that the wrench and the mass give", &next, FASTEST)
                .map_err(in_item("links", index))?;
            let last = last.and_then(|it| it.1.as_ref());
            self.rigids[index] = Some(self.system.add_rigid(&inertial, link.twist(), last, [past.dt, dt])?);
        }
        Ok(())
    }

    fn add_mount(&mut self, index: usize, machines: &Machines, field: &Field) -> Result<()> {
        let (Some(slot), mount) = (self.mounted[index].slot, &machines.mounts[index]) else { return Ok(()) };
        if let Some(mechanism) = self.read_jacobian(mount.mover, machines.mechanisms)? {
            let first = self.firsts[mechanism] as usize;
            let free = self.along_jacobian(|freedom| self.freedoms[first + freedom].travel);
            let inferred = self.along_jacobian(|freedom| self.freedoms[first + freedom].inference.acceleration);
            let columns =
                self.jacobian.iter().map(|&(freedom, column)| ((first + freedom) as u32, field.to_local(column)));
            self.system.add_mount(slot, [free, inferred].map(|it| field.to_local(it)), columns)
        } else if let Mover::Link(link) = mount.mover
            && let Some(rigid) = &self.rigids[link as usize]
        {
            let shift = machines.links[link as usize].shift(mount.pose.position);
            let moves = [rigid.free, rigid.inference.acceleration].map(|it| field.to_local(shift(it)));
            self.system.add_mount(slot, moves, rigid.columns().map(|(at, column)| (at, field.to_local(shift(column)))))
        } else {
            Ok(())
        }
    }

    /// Notes what the solved system expects of the host's next step.
    pub fn remember(&self, machines: &Machines, past: &mut Past, dt: f64) -> Result<()> {
        let Past { links, freedoms, freedom_counts, jumpers, .. } = past;
        links.clear();
        freedoms.clear();
        freedom_counts.clear();
        jumpers.clear();
        past.dt = dt;
        links.try_reserve(self.rigids.len())?;
        freedoms.try_reserve(self.freedoms.len())?;
        freedom_counts.try_reserve(self.firsts.len())?;
        let expectations = self.rigids.iter().map(|rigid| rigid.as_ref()?.expectation(&self.system, dt));
        links.extend(machines.links.iter().map(|link| link.id).zip(expectations));
        freedoms.extend(self.freedoms.iter().zip(&self.system.freedoms).map(|(free, freedom)| {
            Some(free.inference.expect((free.travel + freedom.solved?) / dt, freedom.inferred / (dt * dt)))
        }));
        freedom_counts.extend(machines.mechanisms.iter().map(|it| it.speeds.len() as u32));
        Ok(())
    }
}
