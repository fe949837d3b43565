//! Bad input to a coupling is named, and changes nothing.

use talus::{
    coupling::{Constraint, Coordinate, Coupling, Joint, Link, Machines, Mount, Mover},
    soil::{self, BodyId, BodyOptions, Field, ForceOptions, Geometry, Mechanism, Options, Pose},
};

/// One of everything, which a flaw then spoils.
#[derive(Clone, Copy)]
struct Step {
    mechanism: Mechanism<'static>,
    link: Link,
    joint: Joint,
    constraint: Constraint<'static>,
    mounts: [Mount<'static>; 2],
    dt: f64,
}

impl Step {
    fn take(self, coupling: &mut Coupling, field: &mut Field) -> talus::Result<()> {
        let (mut machines, lists) =
            (Machines::default(), ([self.mechanism], [self.link], [self.joint], [self.constraint]));
        (machines.mechanisms, machines.links, machines.joints) = (&lists.0, &lists.1, &lists.2);
        (machines.constraints, machines.mounts) = (&lists.3, &self.mounts);
        coupling.step(field, &machines, self.dt).map(drop)
    }
}

#[test]
fn each_bad_value_is_named_and_changes_nothing() {
    let (mut field, mut coupling) = (Field::new(&Options::new(41, 41, 0.05)).unwrap(), Coupling::new());
    let by_axes = Mover::Axes { mechanism: 0, link: soil::Link { offset: [0.0; 3], freedom: 1 } };
    let mounts = [(0.5, by_axes), (1.5, Mover::Link(0))].map(|(x, mover)| {
        let pose = Pose::at([x, 1.0, 0.09]);
        let body = field.add_body(&[Geometry::Sphere { radius: 0.1 }.into()], pose, BodyOptions::default()).unwrap();
        field.set_force_options(body, ForceOptions::default()).unwrap();
        Mount { body, pose, mover }
    });
    let mechanism = Mechanism {
        parents: &[-1, 0],
        mass_matrix: &[3.0, 1.0, 1.0],
        axes: &[[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]; 2],
        speeds: &[0.0; 2],
        forces: &[-30.0, -10.0],
        ..Mechanism::default()
    };
    let mut link = Link::default();
    (link.inverse_mass, link.wrench.force[2]) = ([1.0; 3], -10.0);
    let joint = Joint::new(Joint::SLIDER, [None, Some(0)], [0.0; 3], [0.0, 0.0, 1.0]);
    let constraint = Constraint::motor(&[(Coordinate::Joint { joint: 0, axis: 0 }, 1.0)], -0.1, 5.0);
    let sound = Step { mechanism, link, joint, constraint, mounts, dt: 0.01 };
    sound.take(&mut coupling, &mut field).unwrap();
    assert!(coupling.wrenches().iter().all(|wrench| wrench.force[2] > 0.0));

    let before = (field.save().unwrap(), coupling.save().unwrap(), coupling.wrenches().to_vec());
    type Flaw = fn(&mut Step);
    let flaws: [(&str, Flaw); _] = [
        ("dt is 0", |it| it.dt = 0.0),
        ("parents[0] is 1: it must be -1 or a lower index, so that there is no loop", |it| {
            it.mechanism.parents = &[1, 0]
        }),
        ("mechanisms[0], mass_matrix is singular or indefinite", |it| it.mechanism.mass_matrix = &[1.0, 2.0, 1.0]),
        ("mass_matrix is NaN at item 0", |it| it.mechanism.mass_matrix = &[f64::NAN, 1.0, 1.0]),
        ("length of mass_matrix", |it| it.mechanism.mass_matrix = &[3.0, 1.0]),
        ("length of parents", |it| it.mechanism.parents = &[]),
        ("row_lengths[1]", |it| it.mechanism.row_lengths = &[1, 3]),
        ("speeds is 1e30", |it| it.mechanism.speeds = &[1e30, 0.0]),
        ("the forces and the mass give freedom 0", |it| it.mechanism.forces = &[1e17, 0.0]),
        ("be symmetric", |it| {
            (it.mechanism.parents, it.mechanism.axes, it.mechanism.mass_matrix) = (&[], &[], &[3.0, 1.0, 0.0, 1.0]);
            it.mounts[0].mover = Mover::Path;
        }),
        ("links[0], inverse_mass is -1", |it| it.link.inverse_mass[1] = -1.0),
        ("links[0], inverse_inertia", |it| it.link.inverse_inertia[2][2] = -1.0),
        ("links[0], wrench is inf", |it| it.link.wrench.torque[0] = f64::INFINITY),
        ("the wrench and the mass give", |it| it.link.wrench.force[0] = 1e17),
        ("joints[0], a link is 1", |it| it.joint.links[0] = Some(1)),
        ("joints[0], its first link", |it| it.joint.links[0] = Some(0)),
        ("joints[0], axis", |it| it.joint.normal = it.joint.axis),
        ("joints[0], locked", |it| it.joint.locked = 64),
        ("constraints[0], a joint is 3", |it| it.constraint.terms = &[(Coordinate::Joint { joint: 3, axis: 0 }, 1.0)]),
        ("constraints[0], an axis is 6", |it| it.constraint.terms = &[(Coordinate::Link { link: 0, axis: 6 }, 1.0)]),
        ("constraints[0], stiffness is infinite", |it| it.constraint.stiffness = f64::INFINITY),
        ("constraints[0], most is -6", |it| it.constraint.most = -6.0),
        ("constraints[0], speed is NaN", |it| it.constraint.speed = f64::NAN),
        ("constraints[0], the speed that it asks for", |it| {
            it.constraint = Constraint::limit(it.constraint.terms, -1e9)
        }),
        ("in two mounts", |it| it.mounts[1].body = it.mounts[0].body),
        ("body 77 does not exist", |it| it.mounts[1].body = BodyId(77)),
        ("mounts[1], link is 4", |it| it.mounts[1].mover = Mover::Link(4)),
        ("mounts[1], pose.position", |it| it.mounts[1].pose.position[0] = f64::NAN),
        ("mounts[1], the length of the Jacobian", |it| {
            it.mounts[1].mover = Mover::Jacobian { mechanism: 0, rows: &[1.0] }
        }),
    ];
    for (words, flaw) in flaws {
        let mut step = sound;
        step.mounts[0].pose.position[0] += 0.01;
        flaw(&mut step);
        let message = step.take(&mut coupling, &mut field).expect_err(words).to_string();
        assert!(message.contains(words), "{message}");
        assert!(before == (field.save().unwrap(), coupling.save().unwrap(), coupling.wrenches().to_vec()), "{words}");
    }
    assert!(Coupling::restore(&before.0).is_err() && Coupling::restore(&before.1[1..]).is_err());
}
