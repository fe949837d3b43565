//! A material from the readings of a plate, or from how packed it is, bears as it was told to.

use std::f64::consts::FRAC_PI_4;

use glam::{DQuat, DVec3};
use talus::soil::{ForceOptions, Geometry, Material, PlateReading};

use crate::forces::rig::{Rig, assert_near, site};

/// The force on a round plate that has been pressed slowly to `depth`.
fn press(soil: Material, diameter: f64, depth: f64) -> f64 {
    let (disc, cell) = (Geometry::Cylinder { radius: diameter / 2.0, half_length: 0.2 }, diameter / 12.0);
    let options = site(soil, cell, diameter * 3.0);
    let mut rig = Rig::new(&options, disc, DVec3::Z * 0.2, DQuat::IDENTITY, ForceOptions::default());
    rig.dt = 0.1;
    rig.drag(DVec3::Z * -depth, 30)[29].bearing.force[2]
}

/// A quartz sand's published values, by which a wider plate bears more.
fn quartz() -> Material {
    let mut sand = Material::derive(1564.0, 0.6, 0.0, 9.81).unwrap();
    (sand.bekker_n, sand.bekker_kc, sand.bekker_kphi) = (0.82, -9800.0, 1.2e6);
    sand
}

fn reading(soil: &Material, diameter: f64, depth: f64) -> PlateReading {
    let area = FRAC_PI_4 * diameter * diameter;
    let force = area * (soil.bekker_kc / area.sqrt() + soil.bekker_kphi) * depth.powf(soil.bekker_n);
    PlateReading { diameter, force, depth }
}

#[test]
fn one_reading_is_met() {
    for (friction, cohesion) in [(0.5, 0.0), (0.7, 0.0), (0.45, 3e3), (0.1, 4e4)] {
        for (diameter, force, depth) in [(0.06, 52.6, 0.02), (0.3, 2e4, 0.005)] {
            let soil = Material::from_plate(1500.0, friction, cohesion, &[PlateReading { diameter, force, depth }]);
            assert_near("the force", press(soil.unwrap(), diameter, depth), force, 0.05);
        }
    }
}

#[test]
fn several_readings_give_the_curve_that_they_came_from() {
    let readings = [0.05, 0.1, 0.2].map(|diameter| [0.005, 0.02, 0.06].map(|it| reading(&quartz(), diameter, it)));
    let soil = Material::from_plate(1564.0, 0.6, 0.0, readings.as_flattened()).unwrap();
    assert_near("n", soil.bekker_n, 0.82, 0.01);
    assert_near("kφ", soil.bekker_kphi, 1.2e6, 0.03);
    assert_near("kc", soil.bekker_kc, -9800.0, 0.05);
}

#[test]
fn a_log_may_start_before_the_plate_touches() {
    let good = reading(&quartz(), 0.1, 0.02);
    let log = [PlateReading { force: 0.0, depth: 0.0, ..good }, PlateReading { force: 0.0, depth: 1e-3, ..good }, good];
    assert_eq!(Material::from_plate(1564.0, 0.6, 0.0, &log), Material::from_plate(1564.0, 0.6, 0.0, &[good]));
}

#[test]
fn a_negative_kc_follows_bekker_and_never_bears_nothing() {
    assert_near("a plate of 0.1 m", press(quartz(), 0.1, 0.02), reading(&quartz(), 0.1, 0.02).force, 0.05);
    let mut soil = quartz();
    soil.bekker_kc = -2e5;
    let pressures = [0.03, 0.1, 0.3, 1.0].map(|diameter| press(soil, diameter, 0.01) / (diameter * diameter));
    assert!(pressures[0] > 0.0 && pressures.is_sorted(), "{pressures:?}");
}

#[test]
fn packed_soil_bears_more() {
    let [loose, usual, dense] = [0.0, 0.5, 1.0].map(|it| Material::from_packing(1600.0, 0.6, 0.0, 9.81, it).unwrap());
    assert_eq!(usual, Material::derive(1600.0, 0.6, 0.0, 9.81).unwrap());
    let forces = [loose, usual, dense].map(|soil| press(soil, 0.1, 0.03));
    assert!(forces[1] > 1.5 * forces[0] && forces[2] > 1.5 * forces[1], "{forces:?}");
    let refusal = Material::from_packing(1600.0, 0.6, 0.0, 9.81, 80.0).unwrap_err().to_string();
    assert!(refusal.starts_with("packing is 80"), "{refusal}");
}

#[test]
fn readings_that_fit_no_soil_are_refused_by_name() {
    let good = PlateReading { diameter: 0.1, force: 300.0, depth: 0.02 };
    for (readings, name) in [
        (vec![], "the number of readings"),
        (vec![good, PlateReading { diameter: 100.0, ..good }], "diameter[1]"),
        (vec![PlateReading { depth: 20.0, ..good }], "depth[0]"),
        (vec![PlateReading { force: f64::NAN, ..good }], "force[0]"),
        (vec![good, PlateReading { force: 100.0, depth: 0.05, ..good }], "the power of the depth"),
        (vec![good, good, PlateReading { diameter: 0.2, force: 1.2, ..good }], "force[2] is"),
        (vec![PlateReading { force: 0.3, ..good }], "force is"),
        (vec![PlateReading { force: 0.0, ..good }], "the number of readings whose"),
    ] {
        let message = Material::from_plate(1500.0, 0.6, 0.0, &readings).unwrap_err().to_string();
        assert!(message.starts_with(name), "{message}");
    }
}
