//! What holds for any body on any path: the bits are the same everywhere, and each part keeps to its job.

use glam::{DQuat, DVec3};
use talus::{
    Error,
    soil::{Field, ForceOptions, Forces, Geometry, InstructionSet, Options, Preset, Up, Velocity, Wrench},
};

use super::rig::{Rig, assert_near, feeling, pose, site};

pub const BUCKET: Geometry =
    Geometry::Bucket { joint: [-0.1, 0.0, 0.3], base: [-0.3, 0.0, -0.1], teeth: [0.2, 0.0, -0.15], width: 0.5 };

/// A bucket's pose at each step of a stroke that presses its back in, cuts, turns and lifts. Only + − × ÷ make it.
fn stroke(step: u32) -> (DVec3, DQuat) {
    let t = f64::from(step) / 300.0;
    let position = DVec3::new(1.2 * t * t - 0.5, 0.2 * t, 0.2 - 1.1 * t * (1.0 - t));
    (position, DQuat::from_xyzw(0.03, -0.25 * t * t, 0.1 * t, 1.0))
}

fn digger(options: &Options, forces: ForceOptions) -> Rig {
    Rig::new(options, BUCKET, stroke(0).0, stroke(0).1, forces)
}

fn play(rig: &mut Rig, steps: std::ops::Range<u32>) -> Vec<Forces> {
    let step = |step| {
        rig.field.set_pose(rig.body, pose(stroke(step).0, stroke(step).1)).unwrap();
        rig.field.step(0.004).unwrap();
        rig.forces()
    };
    steps.map(step).collect()
}

fn parts(forces: &Forces) -> [Wrench; 4] {
    [forces.load, forces.cutting, forces.bearing, forces.traction]
}

#[test]
fn the_wrenches_have_a_pinned_hash_on_each_instruction_set_of_this_cpu() {
    for instruction_set in [InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512] {
        let mut options = site(Preset::Loam, 0.05, 2.0);
        options.instruction_set = instruction_set;
        let forces = play(&mut digger(&options, feeling(|it| it.mass = 150.0)), 0..300);
        assert!((0..4).all(|part| forces.iter().any(|it| DVec3::from(parts(it)[part].force).length() > 100.0)));
        let numbers = forces.iter().flat_map(parts).flat_map(|wrench| [wrench.force, wrench.torque]).flatten();
        let hash =
            numbers.fold(0_u64, |hash, number| (hash.rotate_left(5) ^ number.to_bits()).wrapping_mul(0x100_0000_01b3));
        assert_eq!(format!("{hash:016x}"), "3da9e68573f0d3af");
    }
}

#[test]
fn a_restored_field_gives_the_same_forces() {
    let options = site(Preset::Loam, 0.05, 2.0);
    let twice = |rig: &mut Rig, from: u32| [play(rig, from..300), play(rig, 0..100)].concat();
    for split in [40, 120, 299] {
        let mut rig = digger(&options, feeling(|it| it.mass = 150.0));
        play(&mut rig, 0..split);
        rig.field.set_velocity(rig.body, Velocity { linear: [0.3, 0.0, -0.1], ..Velocity::default() }).unwrap();
        let field = Field::restore(&rig.field.save().unwrap(), InstructionSet::default()).unwrap();
        let mut copy = Rig { field, ..rig };
        assert_eq!(copy.forces(), rig.forces());
        assert!(twice(&mut copy, split) == twice(&mut rig, split));
    }
}

#[test]
fn each_switch_silences_its_own_part_and_only_bearing_changes_the_soil() {
    let options = site(Preset::Loam, 0.05, 2.0);
    let mut numb = digger(&options, ForceOptions::NONE);
    assert!(play(&mut numb, 0..300).iter().all(|forces| *forces == Forces::default()));
    for off in 0..4 {
        let switches = feeling(|it| [it.load, it.cutting, it.bearing, it.traction] = [0, 1, 2, 3].map(|n| n != off));
        let mut rig = digger(&options, switches);
        let forces = play(&mut rig, 0..300);
        for part in 0..4 {
            assert_eq!(forces.iter().all(|it| parts(it)[part] == Wrench::default()), part == off);
        }
        assert!(forces.iter().all(|it| it.total == it.load + it.cutting + it.bearing + it.traction));
        let is_unchanged = rig.field.heights(rig.field.grid()) == numb.field.heights(numb.field.grid());
        assert_eq!((is_unchanged, rig.field.totals().mass), (!switches.bearing, numb.field.totals().mass));
    }
}

#[test]
fn the_load_weighs_at_its_centre_under_the_fields_gravity() {
    let mut options = site(Preset::LunarRegolith, 0.05, 2.0);
    options.gravity = 1.62;
    let mut rig = digger(&options, ForceOptions::default());
    let weight = play(&mut rig, 0..330).pop().unwrap().load;
    let load = rig.field.load(rig.body).unwrap();
    assert_near("the weight", -weight.force[2], 1.62 * load.mass, 1e-12);
    let torque = (DVec3::from(load.center) - stroke(329).0).cross(weight.force.into());
    assert!(load.mass > 10.0 && torque.distance(weight.torque.into()) < 1e-9);
}

#[test]
fn a_host_with_y_up_gets_the_same_forces_in_its_own_axes() {
    let mirror = |v: DVec3| DVec3::new(v.x, v.z, v.y);
    let run = |up: Up, map: &dyn Fn(DVec3) -> DVec3, sign: f64| {
        let (mut options, half_extents) = (site(Preset::Loam, 0.05, 2.0), map(DVec3::new(0.3, 0.2, 0.1)).into());
        options.up = up;
        let forces = feeling(|it| (it.mass, it.inertia) = (50.0, map(DVec3::new(1.0, 2.0, 3.0)).into()));
        let mut rig = Rig::new(&options, Geometry::Box { half_extents }, map(DVec3::Z * 0.1), DQuat::IDENTITY, forces);
        assert_eq!(rig.field.force_options(rig.body), Ok(forces));
        (rig.spin, rig.belt) = (map(DVec3::new(0.3, 0.2, 0.9)) * sign, map(DVec3::new(-0.5, 0.1, 0.0)));
        let Forces { total, contact, .. } = rig.drag(map(DVec3::new(0.1, 0.04, -0.03)), 60)[59];
        let vectors = [total.force, contact.normal, contact.offset].map(|vector| map(vector.into()));
        [vectors[0], vectors[1], vectors[2], map(total.torque.into()) * sign]
    };
    for (z_up, y_up) in run(Up::Z, &|v| v, 1.0).into_iter().zip(run(Up::Y, &mirror, -1.0)) {
        assert!(z_up.distance(y_up) < 1e-6 * z_up.length(), "{z_up} and {y_up}");
    }
}

#[test]
fn values_that_are_not_physical_are_refused_by_name() {
    let mut rig = digger(&site(Preset::Loam, 0.05, 2.0), ForceOptions::default());
    let before = rig.field.save().unwrap();
    let (field, body) = (&mut rig.field, rig.body);
    for (name, result) in [
        ("mass", field.set_force_options(body, feeling(|it| it.mass = -1.0))),
        ("inertia", field.set_force_options(body, feeling(|it| it.inertia[1] = f64::NAN))),
        ("tool_friction", field.set_force_options(body, feeling(|it| it.tool_friction = 26.6))),
        ("velocity.belt", field.set_velocity(body, Velocity { belt: [f64::INFINITY; 3], ..Velocity::default() })),
    ] {
        assert!(matches!(&result, Err(Error::InvalidArgument(why)) if why.starts_with(name)), "{result:?}");
    }
    assert_eq!(field.save().unwrap(), before);
    field.remove_body(body).unwrap();
    assert_eq!(field.forces(body), Err(Error::StaleBody(body.0)));
}
