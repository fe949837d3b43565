//! Machines of links and joints. Their host has no solver: it applies the soil's wrenches and the joints' reactions.

use glam::{DQuat, DVec3};
use talus::{
    coupling::{Constraint, Coordinate, Coupling, Joint, Link, Machines, Mount, Mover},
    soil::{BodyId, BodyOptions, Field, ForceOptions, Geometry, Model, Up},
};

use super::free_body::{GRAVITY, pose, sand};
use crate::forces::rig::{assert_near, spread};

struct Host {
    field: Field,
    coupling: Coupling,
    links: Vec<Link>,
    rotations: Vec<DQuat>,
    /// Each with its link and its place on that.
    feet: Vec<(BodyId, u32, DVec3)>,
    up: DVec3,
}

impl Host {
    fn new(up: Up) -> Self {
        let mut options = sand(Model::Static, 0.04, 6.0);
        options.up = up;
        let (field, up) = (Field::new(&options).unwrap(), if up == Up::Y { DVec3::Y } else { DVec3::Z });
        Self { field, coupling: Coupling::new(), links: Vec::new(), rotations: Vec::new(), feet: Vec::new(), up }
    }

    /// A point with z up, in the host's axes.
    fn point(&self, x: f64, y: f64, z: f64) -> DVec3 {
        DVec3::X * x + self.up.cross(DVec3::X) * y + self.up * z
    }

    /// A link that turns alike about any axis.
    fn add(&mut self, at: DVec3, mass: f64, gyration: f64) -> u32 {
        let mut link = Link::default();
        (link.position, link.inverse_mass, link.wrench.force) =
            (at.into(), [1.0 / mass; 3], (self.up * -mass * GRAVITY).into());
        (0..3).for_each(|axis| link.inverse_inertia[axis][axis] = 1.0 / (mass * gyration * gyration));
        self.links.push(link);
        self.rotations.push(DQuat::IDENTITY);
        self.links.len() as u32 - 1
    }

    fn shoe(&mut self, link: u32, at: DVec3) {
        let shape = Geometry::Box { half_extents: [0.05; 3] }.into();
        let foot = self.field.add_body(&[shape], pose(at, DQuat::IDENTITY), BodyOptions::default()).unwrap();
        self.field.set_force_options(foot, ForceOptions::default()).unwrap();
        self.feet.push((foot, link, at - DVec3::from(self.links[link as usize].position)));
    }

    /// Gives the soil's whole lift.
    fn step(&mut self, joints: &[Joint], constraints: &[Constraint], dt: f64) -> f64 {
        let mount = |&(body, link, offset): &(BodyId, u32, DVec3)| {
            let (centre, rotation) = (DVec3::from(self.links[link as usize].position), self.rotations[link as usize]);
            Mount { body, pose: pose(centre + rotation * offset, rotation), mover: Mover::Link(link) }
        };
        let (mut machines, mounts) = (Machines::default(), self.feet.iter().map(mount).collect::<Vec<_>>());
        (machines.links, machines.joints, machines.constraints, machines.mounts) =
            (&self.links, joints, constraints, &mounts);
        self.coupling.step(&mut self.field, &machines, dt).unwrap();
        for (index, (link, reaction)) in (0..).zip(self.links.iter_mut().zip(self.coupling.reactions())) {
            let (mut force, mut torque) =
                (DVec3::from(link.wrench.force) + DVec3::from(reaction.force), DVec3::from(reaction.torque));
            let rotation = &mut self.rotations[index as usize];
            for (foot, wrench) in self.feet.iter().zip(self.coupling.wrenches()).filter(|it| it.0.1 == index) {
                force += DVec3::from(wrench.force);
                torque += DVec3::from(wrench.torque) + (*rotation * foot.2).cross(wrench.force.into());
            }
            let velocity = DVec3::from(link.velocity) + force * link.inverse_mass[0] * dt;
            let spin = DVec3::from(link.angular_velocity) + torque * link.inverse_inertia[0][0] * dt;
            (link.velocity, link.angular_velocity) = (velocity.into(), spin.into());
            link.position = (DVec3::from(link.position) + velocity * dt).into();
            *rotation = (DQuat::from_scaled_axis(spin * dt) * *rotation).normalize();
        }
        self.coupling.wrenches().iter().map(|wrench| self.up.dot(wrench.force.into())).sum()
    }
}

#[test]
fn a_table_rests_alike_as_one_link_and_as_light_feet_welded_to_a_top() {
    const MASS: f64 = 60.0;
    const FOOT_MASS: f64 = 0.01;
    for (up, rate) in [(Up::Z, 60), (Up::Y, 240), (Up::Z, 1000)] {
        let depths = [false, true].map(|is_welded| {
            let (mut host, mut joints) = (Host::new(up), Vec::new());
            let top = host.add(host.point(0.0, 0.0, 0.2), MASS - f64::from(is_welded) * 4.0 * FOOT_MASS, 0.3);
            for (x, y) in [(0.4, 0.3), (0.4, -0.3), (-0.4, 0.3), (-0.4, -0.3)] {
                let at = host.point(x, y, 0.05);
                let link = if is_welded { host.add(at, FOOT_MASS, 0.04) } else { top };
                joints.extend(
                    is_welded.then(|| Joint::new(Joint::FIXED, [Some(top), Some(link)], at.into(), [1.0, 0.0, 0.0])),
                );
                host.shoe(link, at);
            }
            let lifts: Vec<_> = (0..2 * rate).map(|_| host.step(&joints, &[], 1.0 / f64::from(rate))).collect();
            assert!(spread(&lifts[rate as usize * 7 / 4..]) < 0.002 * MASS * GRAVITY);
            assert_near("the lift", lifts[lifts.len() - 1], MASS * GRAVITY, 0.002);
            0.2 - host.up.dot(host.links[0].position.into())
        });
        assert_near(format!("the depth at {rate} Hz"), depths[1], depths[0], 0.01);
    }
}

#[test]
fn a_chain_is_dragged_at_one_speed_in_whatever_order_its_links_are_listed() {
    const COUNT: usize = 40;
    const PITCH: f64 = 0.12;
    const SPEED: f64 = 0.5;
    let ends = [1, 17].map(|stride| {
        let (mut host, mut order) = (Host::new(Up::Z), [0; COUNT]);
        for place in (0..COUNT).map(|index| index * stride % COUNT) {
            let at = host.point(-PITCH * place as f64, 0.0, 0.05);
            order[place] = host.add(at, 2.0, 0.04);
            host.shoe(order[place], at);
        }
        let head = [(Coordinate::Link { link: order[0], axis: 0 }, 1.0)];
        for step in 0..120 {
            let pin = |pair: &[u32]| {
                let [a, b] = [pair[0], pair[1]].map(|link| DVec3::from(host.links[link as usize].position));
                Joint::new(Joint::HINGE, [Some(pair[0]), Some(pair[1])], a.midpoint(b).into(), [0.0, 1.0, 0.0])
            };
            let joints: Vec<_> = order.windows(2).map(pin).collect();
            host.step(
                &joints,
                &[Constraint::motor(&head, SPEED * (f64::from(step) / 30.0).min(1.0), f64::INFINITY)],
                1.0 / 120.0,
            );
        }
        let tail = host.links[order[COUNT - 1] as usize];
        assert_near("the tail's speed", tail.velocity[0], SPEED, 0.05);
        tail.position[0] + PITCH * (COUNT - 1) as f64
    });
    assert_near("the tail's travel", ends[1], ends[0], 0.01);
}

/// The soil's force on a foot of 10 kg that slides on a fixed post, and that a constraint on that slide acts on.
fn lift_under(constraint: impl for<'a> Fn(&'a [(Coordinate, f64)]) -> Constraint<'a>) -> f64 {
    let mut host = Host::new(Up::Z);
    let foot = host.add(DVec3::Z * 0.0499, 10.0, 0.1);
    host.shoe(foot, DVec3::Z * 0.0499);
    // On bedrock, the force is whatever stops the foot.
    host.field.write_bedrock(host.field.grid(), |_, _| 0.0).unwrap();
    let post = Joint::new(Joint::SLIDER, [None, Some(foot)], [0.0; 3], [0.0, 0.0, 1.0]);
    host.step(&[post], &[constraint(&[(Coordinate::Joint { joint: 0, axis: 0 }, 1.0)])], 0.1)
}

#[test]
fn motors_limits_and_springs_bear_their_share() {
    let weight = 10.0 * GRAVITY;
    assert_near("under a motor that pushes", lift_under(|it| Constraint::motor(it, -1.0, 50.0)), weight + 50.0, 0.01);
    assert_near("under a weak brake", lift_under(|it| Constraint::motor(it, 0.0, 30.0)), weight - 30.0, 0.01);
    assert_near("under a spring", lift_under(|it| Constraint::spring(it, 0.1, 400.0, 5.0)), weight + 40.0, 0.01);
    assert_near("over a limit", lift_under(|it| Constraint::limit(it, 0.01)), weight, 0.01);
    assert!(lift_under(|it| Constraint::limit(it, 0.0)) < 0.01 * weight);
}
