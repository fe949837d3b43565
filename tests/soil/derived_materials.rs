//! A material made from density, friction and cohesion obeys bearing-capacity theory, and resembles the presets.

use std::f64::consts::PI;

use talus::soil::{Field, Material, Options, Preset};

const EARTH: f64 = 9.81;
const MOON: f64 = 1.62;
/// The presets whose Bekker values were measured, each with its gravity and the pressures in kPa of what drives on it.
const MEASURED: [(Preset, f64, [f64; 3]); 3] = [
    (Preset::DrySand, EARTH, [20.0, 50.0, 150.0]),
    (Preset::Loam, EARTH, [50.0, 100.0, 200.0]),
    (Preset::LunarRegolith, MOON, [3.0, 10.0, 30.0]),
];

fn derive(density: f64, degrees: f64, cohesion: f64, gravity: f64) -> Material {
    Material::derive(density, degrees.to_radians(), cohesion, gravity).unwrap()
}

fn like(soil: &Material, gravity: f64) -> Material {
    Material::derive(soil.density, soil.friction_angle, soil.cohesion, gravity).unwrap()
}

fn pressure(soil: &Material, width: f64, sinkage: f64) -> f64 {
    (soil.bekker_kc / width + soil.bekker_kphi) * sinkage.powf(soil.bekker_n)
}

fn sinkage(soil: &Material, width: f64, pressure: f64) -> f64 {
    (pressure / (soil.bekker_kc / width + soil.bekker_kphi)).powf(1.0 / soil.bekker_n)
}

/// The least and the most that plates sink in `derived`, over what they do in `measured`.
fn sinkage_ratios(derived: &Material, measured: &Material, kilopascals: [f64; 3]) -> [f64; 2] {
    let ratio = |width, load: f64| sinkage(derived, width, 1e3 * load) / sinkage(measured, width, 1e3 * load);
    let ratios = [0.05, 0.1, 0.2, 0.6].map(|width| kilopascals.map(|load| ratio(width, load)));
    [f64::min, f64::max].map(|pick| ratios.into_iter().flatten().reduce(pick).unwrap())
}

#[track_caller]
fn assert_near(value: f64, expected: f64, share: f64) {
    assert!((value / expected - 1.0).abs() <= share, "{value} is not {expected}");
}

#[test]
fn a_plate_meets_the_tabulated_bearing_capacity() {
    for (degrees, nc, nq, ngamma) in [(0.0, 5.14, 1.0, 0.0), (20.0, 14.83, 6.40, 5.39), (40.0, 75.31, 64.20, 109.41)] {
        for (cohesion, gravity) in [(0.0, EARTH), (500.0, MOON), (2e4, EARTH)] {
            let capacity = 1.2 * cohesion * nc + 1800.0 * gravity * 0.1 * (nq + ngamma);
            assert_near(pressure(&derive(1800.0, degrees, cohesion, gravity), 0.2, 0.1), capacity, 1e-3);
        }
    }
}

#[test]
fn soil_with_no_strength_is_a_heavy_liquid() {
    let liquid = derive(1200.0, 0.0, 0.0, EARTH);
    assert_near(pressure(&liquid, 0.05, 0.37), 1200.0 * EARTH * 0.37, 1e-12);
    assert_eq!([liquid.repose_angle, liquid.traction_angle, liquid.traction_cohesion], [0.0; 3]);
}

#[test]
fn clay_with_next_to_no_friction_bears_as_prandtl_found() {
    for friction in [0.0, 5e-324, 1e-17, 1e-12, 1e-8] {
        let clay = Material::derive(1900.0, friction, 4e4, 1e-6).unwrap();
        assert_near(pressure(&clay, f64::INFINITY, 0.1), (PI + 2.0) * 4e4, 1e-6);
        assert!(clay.repose_angle > 0.6 && clay.traction_cohesion > 1e4);
    }
}

#[test]
fn a_plate_sinks_less_in_soil_that_is_denser_rougher_or_more_cohesive() {
    for degrees in [0.0, 15.0, 30.0, 45.0] {
        for cohesion in [0.0, 100.0, 2e3, 1e4, 1e5] {
            for (gravity, depth) in [MOON, EARTH].into_iter().flat_map(|it| [(it, 0.002), (it, 0.03), (it, 0.2)]) {
                let bears =
                    |density, degrees, cohesion| pressure(&derive(density, degrees, cohesion, gravity), 0.3, depth);
                let changed = [
                    bears(1700.0, degrees, cohesion),
                    bears(1600.0, degrees + 1.0, cohesion),
                    bears(1600.0, degrees, cohesion + 50.0),
                ];
                let before = bears(1600.0, degrees, cohesion);
                assert!(changed.iter().all(|&after| after > before), "{degrees}°, {cohesion} Pa at {depth} m");
            }
        }
    }
}

/// With `--nocapture` this prints the figures of `docs/reference/materials.md`.
#[test]
fn plates_sink_about_as_they_do_in_the_measured_presets() {
    for ((preset, gravity, loads), factor) in MEASURED.into_iter().zip([1.15, 5.0, 2.0]) {
        let measured = Material::from(preset);
        let [least, most] = sinkage_ratios(&like(&measured, gravity), &measured, loads);
        let sheared = Material::derive(measured.density, measured.traction_angle, measured.traction_cohesion, gravity);
        let from_traction = sinkage_ratios(&sheared.unwrap(), &measured, loads);
        let depths = [measured, like(&measured, gravity)].map(|soil| 1e3 * sinkage(&soil, 0.2, 1e3 * loads[1]));
        println!("{preset:?}: {depths:.1?} mm, {least:.2} to {most:.2}; from traction's values {from_traction:.2?}");
        assert!(least > 1.0 / factor && most < factor, "{preset:?} sinks {least} to {most} times as far");
    }
}

#[test]
fn repose_and_swell_are_near_the_presets() {
    for (preset, gravity) in MEASURED.map(|it| (it.0, it.1)).into_iter().chain([(Preset::StiffClay, EARTH)]) {
        let measured = Material::from(preset);
        let derived = like(&measured, gravity);
        assert!((derived.repose_angle - measured.repose_angle).abs() < 1.5_f64.to_radians(), "{preset:?}: {derived:?}");
        assert!((derived.swell - measured.swell).abs() < 0.025, "{preset:?}: {derived:?}");
    }
}

#[test]
fn a_field_accepts_whatever_is_derived() {
    let mut options = Options::new(4, 4, 0.1);
    for (density, gravity) in [10.0, 30_000.0].into_iter().flat_map(|it| [(it, 1e-6), (it, EARTH), (it, 1e3)]) {
        for (friction, cohesion) in [0.0, 0.6, 1.2].into_iter().flat_map(|it| [(it, 0.0), (it, 1e-300), (it, 1e9)]) {
            options.materials = vec![Material::derive(density, friction, cohesion, gravity).unwrap()];
            options.gravity = gravity;
            Field::new(&options).unwrap();
        }
    }
}

#[test]
fn a_value_that_is_not_physical_is_refused_by_name() {
    let too_large = [("density", 1e5), ("friction_angle", 30.0), ("cohesion", 1e10), ("gravity", 1e4)];
    for (index, (name, large)) in too_large.into_iter().enumerate() {
        for wrong in [large, -1.0, f64::NAN, f64::INFINITY] {
            let mut values = [1600.0, 0.5, 100.0, EARTH];
            values[index] = wrong;
            let message = Material::derive(values[0], values[1], values[2], values[3]).unwrap_err().to_string();
            assert!(message.starts_with(&format!("{name} is ")), "{message}");
        }
    }
}

#[test]
fn gravel_bears_and_grips_by_its_own_friction() {
    let (gravel, sand) = (Material::from(Preset::Gravel), Material::from(Preset::DrySand));
    let mut derived = like(&gravel, EARTH);
    derived.repose_angle = 38_f64.to_radians();
    assert_eq!(gravel, derived);
    assert!(sinkage(&gravel, 0.3, 1e5) < 0.5 * sinkage(&sand, 0.3, 1e5));
}
