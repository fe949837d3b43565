//! Soil pushes on what holds it back, and a burden on a brink brings the wall down.

use glam::{DQuat, DVec3};
use talus::soil::{Field, Material, Model, Preset, Write};

use super::{MODELS, drag, rect, set_down, site, turned};
use crate::{
    motion::rig::{GRAVITY, Mover, assert_within, height, slab},
    soil_support::settle,
};

#[test]
fn a_wall_that_holds_back_sand_feels_rankines_thrust_and_more_when_it_pushes() {
    const LENGTH: f64 = 4.0;
    let sand = Material::from(Preset::DrySand);
    let active = (std::f64::consts::FRAC_PI_4 - sand.friction_angle / 2.0).tan().powi(2);
    for (depth, cell, heading, model) in
        [(1.5, 0.1, 0.0, Model::Dynamic), (0.8, 0.05, 30.0, Model::Static), (1.5, 0.1, 135.0, Model::Static)]
    {
        let (mut options, way) = (site(&[Preset::DrySand], false, cell, 4.0, model), turned(heading) * DVec3::X);
        // It stays as it is written, or it would run round the wall's ends.
        options.max_iterations = 0;
        let mut field = Field::new(&options).unwrap();
        let shapes = [slab([0.1, LENGTH / 2.0, 1.0], [0.0, 0.0, 1.0])];
        let mut wall = Mover::new(&mut field, &shapes, DVec3::ZERO, turned(heading), 0.0);
        let is_behind = |x: u32, y: u32| (DVec3::new(x.into(), y.into(), 0.0) * cell - 4.0).dot(way) < -0.1 - cell;
        field.write_heights(field.grid(), Write::Survey, |x, y| if is_behind(x, y) { depth } else { 0.0 }).unwrap();
        let rankine = active * f64::from(sand.loose_density()) * GRAVITY * depth * depth / 2.0 * LENGTH;
        let at_rest = drag(&mut field, &mut wall, DVec3::ZERO, 3)[2].dot(way);
        assert_within(format!("the thrust at {heading}° over Rankine's"), at_rest / rankine, 0.85..=1.15);
        let pushing = drag(&mut field, &mut wall, way * -0.02, 20)[19].dot(way);
        assert!(pushing > 0.85 * rankine / active / active, "it pushes with {pushing} N");
    }
}

#[test]
fn a_blade_that_stands_still_feels_its_heap() {
    for model in MODELS {
        let mut field = Field::new(&site(&[Preset::DrySand], false, 0.05, 4.0, model)).unwrap();
        let (shapes, start) = ([slab([0.03, 1.0, 0.5], [0.0; 3])], DVec3::new(-2.0, 0.0, 0.35));
        let mut blade = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, 0.0);
        let pushing = drag(&mut field, &mut blade, DVec3::X * 3.0, 300)[299].x;
        drag(&mut field, &mut blade, DVec3::X * -0.01, 10);
        assert_within(
            "the share that is left",
            drag(&mut field, &mut blade, DVec3::ZERO, 50)[49].x / pushing,
            0.03..=0.5,
        );
    }
}

/// Loam, which stands to 2.13 m, with a cut that deep where x is over 0.
fn cut(depth: f64, model: Model) -> Field {
    let mut field = Field::new(&site(&[Preset::Loam], true, 0.1, 5.0, model)).unwrap();
    field.fill_heights(rect(&field, [0.1, -5.0], [5.0, 5.0]), Write::Edit, -depth).unwrap();
    settle(&mut field);
    field
}

#[test]
fn spoil_on_a_brink_lowers_the_wall_that_stands_by_twice_its_own_weight() {
    for depth in [1.8, 1.95] {
        // The spoil of that thickness has 0.8 of the bank's density.
        let failing = (2.13 - depth) / 2.0 / 0.8;
        for (share, stands) in [(0.8, true), (1.5, false)] {
            let mut field = cut(depth, Model::Static);
            let thickness = |x: u32, _| (0.069 * f64::from(50 - x)).min(share * failing);
            field.write_heights(rect(&field, [-5.0, -5.0], [0.0, 5.0]), Write::Edit, thickness).unwrap();
            settle(&mut field);
            let brink = field.strata(50, 50).unwrap().floor;
            assert_eq!(brink == 0.0, stands, "a cut of {depth} m under {share} of its load ends at {brink} m");
        }
    }
}

#[test]
fn a_track_fails_the_wall_under_it_unless_it_is_light_or_stands_back() {
    for model in MODELS {
        for (mass, back, stands) in [(30e3, 0.4, false), (300.0, 0.4, true), (30e3, 3.0, true)] {
            let mut field = cut(1.8, model);
            let (shapes, start) = ([slab([0.3, 1.7, 0.3], [0.0; 3])], DVec3::new(-back, 0.0, 0.3));
            let mut track = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, mass);
            set_down(&mut field, &mut track, mass);
            let foot = height(&field, DVec3::X * 0.3);
            assert_eq!(foot < -1.6, stands, "{mass} kg, {back} m back, leave the foot at {foot} m");
        }
    }
}
