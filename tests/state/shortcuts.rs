//! What a step leaves out to save time must not show: bodies that are not drawn again, and those that are drawn exactly.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Field, ForceOptions, Geometry, Model, Options, PhaseTimes, Preset, Shape};

use crate::{
    allocation::allocations,
    forces::rig::{Rig, assert_near, mean, pose, site},
    soil_support::fingerprint,
};

fn loose_sand(model: Model, cell: f64) -> Options {
    let mut options = site(Preset::DrySand, cell, 1.5);
    (options.model, options.bank) = (model, false);
    options
}

#[test]
fn a_plate_that_has_turned_level_high_in_the_air_catches_soil() {
    for model in [Model::Static, Model::Dynamic] {
        let (plate, on_edge) = (Geometry::Box { half_extents: [0.5, 0.5, 0.01] }, DQuat::from_rotation_x(FRAC_PI_2));
        let mut rig = Rig::new(&loose_sand(model, 0.05), plate, DVec3::Z, on_edge, ForceOptions::default());
        rig.spin = DVec3::X * -FRAC_PI_2 / (50.0 * rig.dt);
        rig.drag(DVec3::ZERO, 50);
        rig.spin = DVec3::ZERO;
        let poured = rig.field.pour([0.0, 0.25, 1.3], 0.002, 0).unwrap();
        rig.drag(DVec3::ZERO, 200);
        assert_eq!(rig.field.load(rig.body).unwrap().steps, poured, "{model:?}");
    }
}

#[test]
fn a_smooth_body_that_turns_on_the_spot_takes_one_substep_and_moves_no_soil() {
    let lying = Shape {
        offset: pose(DVec3::ZERO, DQuat::from_rotation_x(FRAC_PI_2)),
        ..Geometry::Cylinder { radius: 0.8, half_length: 0.2 }.into()
    };
    for shape in [Geometry::Sphere { radius: 0.8 }.into(), lying] {
        let mut field = Field::new(&loose_sand(Model::Static, 0.02)).unwrap();
        let body = field.add_body(&[shape], pose(DVec3::Z * 0.76, DQuat::IDENTITY), BodyOptions::default()).unwrap();
        field.settle(|_| true).unwrap();
        let before = fingerprint(&field);
        field.set_pose(body, pose(DVec3::Z * 0.76, DQuat::from_rotation_y(1.5))).unwrap();
        assert_eq!((field.step(0.01).unwrap().substeps, fingerprint(&field)), (1, before));
    }
}

#[test]
fn a_wheel_leaves_the_same_rut_and_meets_the_same_force_in_any_frame() {
    let frames = [
        (DVec3::ZERO, DQuat::IDENTITY),
        (DVec3::new(0.3, -0.1, 0.2), DQuat::from_scaled_axis(DVec3::new(0.4, 0.9, -0.3))),
    ];
    let [(lift, rut), (other_lift, other_rut)] = frames.map(|(centre, turn)| {
        let mut field = Field::new(&loose_sand(Model::Static, 0.02)).unwrap();
        let tyre = Geometry::Cylinder { radius: 0.25, half_length: 0.1 };
        let shape = Shape { geometry: tyre, offset: pose(centre, turn * DQuat::from_rotation_x(FRAC_PI_2)) };
        let at = |step: u32| {
            let (travel, rotation) =
                (f64::from(step) / 1000.0, DQuat::from_rotation_y(f64::from(step) / 250.0) * turn.conjugate());
            pose(DVec3::new(travel - 0.5, 0.0, 0.22) - rotation * centre, rotation)
        };
        let body = field.add_body(&[shape], at(0), BodyOptions::default()).unwrap();
        field.set_force_options(body, ForceOptions::default()).unwrap();
        let lifts = (0..900).map(|step| {
            field.set_pose(body, at(step)).unwrap();
            field.step(0.002).unwrap();
            field.forces(body).unwrap().total.force[2]
        });
        let lift = mean(&lifts.collect::<Vec<_>>()[500..]);
        (lift, mean(&[-0.1, -0.05, 0.0, 0.05].map(|x| field.sample([x, 0.0, 0.0], false).unwrap().height)))
    });
    assert_near("the lift", other_lift, lift, 0.05);
    assert!(rut < -0.025 && (other_rut - rut).abs() < 0.002, "{rut} {other_rut}");
}

#[test]
fn a_capsule_presses_the_hollow_that_its_facets_would_and_cuts_alike() {
    for turn in [DVec3::ZERO, DVec3::X * FRAC_PI_2, DVec3::new(0.5, 0.7, 0.2)] {
        let capsule = Geometry::Capsule { radius: 0.08, half_length: 0.15 };
        // A body with any other shape in it is drawn from its triangles.
        let shapes = [capsule.into(), Geometry::Box { half_extents: [0.001; 3] }.into()];
        let [exact, faceted] = [&shapes[..1], &shapes].map(|shapes| {
            let (mut field, rotation) =
                (Field::new(&site(Preset::StiffClay, 0.02, 1.0)).unwrap(), DQuat::from_scaled_axis(turn));
            let underside = 0.08 + 0.15 * (rotation * DVec3::Z).z.abs();
            let place = DVec3::new(0.003, 0.007, underside);
            let body = field.add_body(shapes, pose(place, rotation), BodyOptions::default()).unwrap();
            field.set_force_options(body, ForceOptions::default()).unwrap();
            let (spin, belt) = (DVec3::ZERO, DVec3::ZERO);
            let mut rig = Rig { field, body, position: place, rotation, velocity: DVec3::ZERO, spin, belt, dt: 0.01 };
            rig.drag(DVec3::Z * -0.07, 70);
            let heights = rig.field.heights(talus::soil::Rect { x: 0, y: 0, width: 101, height: 101 }).unwrap();
            let drags: Vec<_> = rig.drag(DVec3::X * 0.3, 150)[50..].iter().map(|it| it.total.force[0]).collect();
            (heights.iter().map(|&it| f64::from(it).min(0.0)).sum::<f64>(), mean(&drags))
        });
        assert_near("the hollow", exact.0, faceted.0, 0.05);
        assert_near("the drag", exact.1, faceted.1, 0.1);
    }
}

/// A foot that paws at the same spot, and throws soil in the dynamic model.
fn paw(rig: &mut Rig) {
    for step in 0..200 {
        let (sin, cos) = libm::sincos(f64::from(step) * std::f64::consts::TAU / 200.0);
        (rig.velocity, rig.spin) = (DVec3::new(cos, 0.0, -sin) * 0.8, DVec3::Y * (4.0 * cos));
        rig.coast();
    }
}

fn foot(model: Model) -> Rig {
    let (foot, place) = (Geometry::Capsule { radius: 0.03, half_length: 0.08 }, DVec3::new(0.4, 0.4, 0.15));
    let mut options = ForceOptions::default();
    options.mass = 5.0;
    Rig::new(&loose_sand(model, 0.02), foot, place, DQuat::IDENTITY, options)
}

#[test]
fn a_warm_step_allocates_nothing() {
    for model in [Model::Static, Model::Dynamic] {
        let mut rig = foot(model);
        (0..4).for_each(|_| paw(&mut rig));
        let before = allocations();
        paw(&mut rig);
        assert_eq!(allocations() - before, 0, "{model:?}");
        assert!(rig.field.sample([0.4, 0.4, 0.0], false).unwrap().height < -0.02);
    }
}

#[test]
fn the_clocks_run_only_when_asked_and_change_no_result() {
    let [mut timed, mut plain] = [0; 2].map(|_| foot(Model::Dynamic));
    timed.field.time_phases(true);
    [&mut timed, &mut plain].into_iter().for_each(paw);
    let times = timed.field.phase_times();
    assert!([times.forces, times.contacts, times.displacement, times.avalanches].iter().all(|&it| it > 0.0));
    assert_eq!(
        (timed.field.save().unwrap(), plain.field.phase_times()),
        (plain.field.save().unwrap(), PhaseTimes::default())
    );
    timed.field.time_phases(false);
    assert_eq!(timed.field.phase_times(), PhaseTimes::default());
}
