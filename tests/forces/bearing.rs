//! Plates, tracks and wheels on a set path meet Bekker and Janosi.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use talus::soil::{Geometry, Material, Preset};

use super::rig::{Rig, assert_near, feeling, mean, site, spread};

pub fn bekker(material: &Material, width: f64, sinkage: f64) -> f64 {
    (material.bekker_kc / width + material.bekker_kphi) * sinkage.powf(material.bekker_n)
}

fn strength(material: &Material, pressure: f64) -> f64 {
    material.traction_cohesion + pressure * material.traction_angle.tan()
}

const SOILS: [Preset; 4] = [Preset::DrySand, Preset::Loam, Preset::StiffClay, Preset::LunarRegolith];

/// A rough plate 0.2 m wide that has just come to the ground.
fn plate(soil: Preset, length: f64, cell: f64, heading: f64) -> Rig {
    let (shape, at) = (Geometry::Box { half_extents: [length / 2.0, 0.1, 0.01] }, DVec3::new(0.011, 0.017, 0.01));
    Rig::new(&site(soil, cell, 3.0), shape, at, DQuat::from_rotation_z(heading), feeling(|it| it.tool_friction = 1.2))
}

#[test]
fn a_pressed_plate_follows_bekker() {
    for (soil, (cell, heading)) in SOILS.into_iter().flat_map(|soil| [(soil, (0.02, 0.0)), (soil, (0.1, 0.5))]) {
        let forces = plate(soil, 0.4, cell, heading).drag(DVec3::Z * -0.08, 800);
        for step in [24, 103, 400, 799] {
            let sinkage = (step + 1) as f64 * 1e-4;
            let expected = bekker(&soil.into(), 0.2, sinkage) * 0.08;
            assert_near(format!("{soil:?} at {sinkage:.4} m"), forces[step].total.force[2], expected, 0.02);
            assert!((forces[step].contact.sinkage - sinkage).abs() < 1e-9);
            assert!((forces[step].contact.bearing_limit / expected - 1.0).abs() < 0.02);
        }
    }
}

#[test]
fn a_dragged_plate_follows_janosi() {
    for (soil, heading) in SOILS.into_iter().flat_map(|soil| [(soil, 0.0), (soil, 0.7)]) {
        let (mut rig, material) = (plate(soil, 0.4, 0.05, heading), Material::from(soil));
        rig.drag(DVec3::Z * -0.01, 20);
        let way = rig.rotation * DVec3::X;
        let forces = rig.drag(way * 0.3, 600);
        let most = |step: usize| strength(&material, forces[step].bearing.force[2] / 0.08) * 0.08;
        for step in [3, 19, 39, 199, 599] {
            let slip = (step + 1) as f64 * 5e-4;
            let expected = most(step) * (1.0 - (-slip / material.shear_modulus).exp());
            assert_near(
                format!("{soil:?} at {slip:.3} m"),
                -way.dot(forces[step].traction.force.into()),
                expected,
                0.01,
            );
        }
        assert_near("the limit", forces[3].contact.traction_limit, most(3), 0.01);
    }
}

#[test]
fn a_track_pulls_as_janosi_integrated_along_it() {
    for slip in [0.02, 0.1, 0.5] {
        let (mut rig, sand) = (plate(Preset::DrySand, 0.8, 0.05, 0.0), Material::from(Preset::DrySand));
        rig.drag(DVec3::Z * -0.003, 20);
        rig.belt = DVec3::X * -5.0;
        let last = rig.drag(DVec3::X * 2.4 * (1.0 - slip), 240).pop().unwrap();

        let run = slip * 0.8 / sand.shear_modulus;
        let expected = last.contact.traction_limit * (1.0 - (1.0 - (-run).exp()) / run);
        assert_near(format!("the thrust at slip {slip}"), last.traction.force[0], expected, 0.05);
    }
}

#[test]
fn pressed_ground_is_firmer_the_second_time_until_it_is_reset() {
    let mut rig = plate(Preset::StiffClay, 0.4, 0.05, 0.0);
    let first = rig.drag(DVec3::Z * -0.03, 30);
    rig.drag(DVec3::Z * 0.53, 10);
    rig.drag(DVec3::Z * -0.53, 530);
    let again = rig.drag(DVec3::Z * -0.003, 3)[2].total.force[2];
    assert!(again > 3.0 * first[2].total.force[2]);
    // It has packed, and bears up to twice the stress that it has borne.
    let hardening = again / (bekker(&Preset::StiffClay.into(), 0.2, 0.033) * 0.08);
    assert!((1.5..2.0).contains(&hardening), "{hardening}");

    rig.field.reset(0, None).unwrap();
    assert_eq!(rig.forces().total.force, [0.0; 3]);
    rig.drag(DVec3::Z * 0.033, 1);
    assert_near("after a reset", rig.drag(DVec3::Z * -0.03, 30)[29].total.force[2], first[29].total.force[2], 1e-6);
}

#[test]
fn a_plate_loses_its_support_when_the_ground_is_taken_from_under_it() {
    let mut rig = plate(Preset::Loam, 0.4, 0.05, 0.0);
    assert!(rig.drag(DVec3::Z * -0.01, 10)[9].total.force[2] > 1000.0);
    rig.field.write_heights(rig.field.grid(), talus::soil::Write::Edit, |_, _| -0.02).unwrap();
    assert_eq!(rig.drag(DVec3::ZERO, 1)[0].total.force, [0.0; 3]);
}

#[test]
fn bedrock_bears_more_than_soil() {
    let mut rig = plate(Preset::DrySand, 0.4, 0.05, 0.0);
    rig.field.write_bedrock(rig.field.grid(), |_, _| -0.01).unwrap();
    let forces = rig.drag(DVec3::Z * -0.012, 24);
    assert!(forces[23].total.force[2] > 20.0 * forces[18].total.force[2]);
}

#[test]
fn a_rolling_wheel_meets_the_compaction_resistance() {
    for cell in [0.02, 0.05] {
        let (wheel, axle) = (Geometry::Cylinder { radius: 0.4, half_length: 0.1 }, DQuat::from_rotation_x(FRAC_PI_2));
        let (sand, start) = (Material::from(Preset::DrySand), DVec3::new(-2.0, 0.0, 0.4));
        let mut rig = Rig::new(&site(sand, cell, 3.0), wheel, start, axle, feeling(|_| ()));
        rig.drag(DVec3::Z * -0.03, 10);
        rig.spin = DVec3::Y * 2.5;
        let forces = rig.drag(DVec3::X * 2.0, 1000).split_off(500);
        let part = |axis: usize| forces.iter().map(|it| it.bearing.force[axis]).collect::<Vec<_>>();
        println!("lift {:.0}, ripple {:.1}%", mean(&part(2)), 100.0 * spread(&part(2)) / mean(&part(2)));
        // The work of pressing a rut, with the rim's tilt at each depth.
        let pressure =
            |depth: f64| bekker(&sand, 0.15, depth) * (1.0 - 0.45 * (2.0 * (0.03 - depth) / 0.4).sqrt()).powi(2);
        let resistance = (0..100).map(|slice| 0.2 * pressure((f64::from(slice) + 0.5) * 3e-4) * 3e-4).sum::<f64>();
        assert_near(format!("the resistance on {cell} m cells"), -mean(&part(0)), resistance, 0.04);
        assert!(spread(&part(2)) < 0.12 * mean(&part(2)));
        assert!(forces.iter().all(|it| it.cutting.force[0].abs() < 0.05 * resistance));
    }
}

#[test]
fn each_column_bears_as_its_own_material() {
    let mut options = site(Preset::DrySand, 0.05, 1.0);
    options.materials.push(Preset::StiffClay.into());
    let (shape, at) = (Geometry::Box { half_extents: [0.2, 0.1, 0.1] }, DVec3::new(0.025, 0.0, 0.1));
    let mut rig = Rig::new(&options, shape, at, DQuat::IDENTITY, feeling(|_| ()));
    rig.field.write_materials(rig.field.grid(), |x, _| u32::from(x > 20)).unwrap();
    let bearing = rig.drag(DVec3::Z * -0.01, 10)[9].bearing;
    let [sand, clay] = [0, 1].map(|index| bekker(&options.materials[index], 0.2, 0.01) * 0.04);
    assert_near("the force", bearing.force[2], sand + clay, 0.01);
    assert_near("the torque", bearing.torque[1], 0.1 * (sand - clay), 0.01);
}
