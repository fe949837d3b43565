//! Soil over a buried body is ground, and holds that body down.

use glam::{DQuat, DVec3};
use talus::soil::{Field, Format, Geometry, InstructionSet, Material, Model, Preset, Ray, Shape, Write};

use super::{MODELS, drag, mean, rect, set_down, site, turned};
use crate::{
    motion::rig::{GRAVITY, Mover, assert_within, height, slab, wheel},
    soil_support::{BUCKET, settle},
};

/// The ground at the origin, by each way that a host has to read it.
fn readings(field: &mut Field) -> [f64; 6] {
    let (origin, mut exported) = (rect(field, [0.0; 2], [0.0; 2]), f64::NAN);
    let changes = field.take_changes(usize::MAX).unwrap();
    let mut keep = |x, y, value| exported = if [x, y] == [origin.x, origin.y] { value } else { exported };
    field.export(&changes, &Format::default(), &mut keep).unwrap();
    let ray = [Ray { origin: [0.001, 0.001, 5.0], direction: [0.0, 0.0, -1.0], reach: 20.0 }];
    let hit = field.cast_rays(&ray, false).unwrap().next().unwrap().unwrap();
    let mesh = field.terrain_mesh(rect(field, [0.0; 2], [0.1; 2])).unwrap();
    let restored = Field::restore(&field.save().unwrap(), InstructionSet::default()).unwrap();
    let [sampled, stored] = [&*field, &restored].map(|it| height(it, DVec3::ZERO));
    [field.heights(origin).unwrap()[0], sampled, stored, exported, 5.0 - hit.distance, mesh.vertices[0].position[2]]
}

#[test]
fn backfill_over_a_pipe_is_ground_to_every_reader_and_bears() {
    for model in MODELS {
        let mut field = Field::new(&site(&[Preset::Loam], true, 0.05, 2.0, model)).unwrap();
        field.fill_heights(rect(&field, [-0.5, -1.5], [0.5, 1.5]), Write::Edit, -1.0).unwrap();
        Mover::new(&mut field, &[wheel(0.2, 2.6)], DVec3::Z * -0.8, DQuat::IDENTITY, 0.0);
        field.take_changes(usize::MAX).unwrap();
        for turn in 0..30 {
            field.pour([0.0, 0.6 * f64::from(turn % 5 - 2), 1.0], 0.1, 0).unwrap();
            settle(&mut field);
        }
        let top = field.sample([0.0, 0.0, 3.0], true).unwrap().height;
        assert_within("the backfill", top, -0.1..=0.3);
        readings(&mut field).into_iter().for_each(|it| assert_within("a reading less that", it - top, -0.002..=0.002));
        let (shapes, start) = ([slab([0.15, 0.25, 0.05], [0.0; 3])], DVec3::Z * (top + 0.05));
        let mut plate = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, 100.0);
        set_down(&mut field, &mut plate, 100.0);
        assert_within("the sinkage of a plate", start.z - plate.position.z, 0.0..=0.08);
    }
}

#[test]
fn a_body_that_is_added_under_ground_leaves_the_ground_whole() {
    let shapes: [Shape; 4] =
        [Geometry::Sphere { radius: 0.4 }.into(), slab([0.5, 0.3, 0.1], [0.0; 3]), wheel(0.2, 2.0), BUCKET.into()];
    for (shape, heading) in shapes.into_iter().zip([0.0, 30.0, 45.0, 107.0]) {
        for (preset, is_bank) in [(Preset::DrySand, false), (Preset::Loam, true)] {
            let mut field = Field::new(&site(&[preset], is_bank, 0.1, 3.0, Model::Dynamic)).unwrap();
            let mass = field.totals().mass;
            Mover::new(&mut field, &[shape], DVec3::Z * -1.0, turned(heading), 0.0);
            (0..50).for_each(|_| _ = field.step(0.01).unwrap());
            settle(&mut field);
            let heights = field.heights(field.grid()).unwrap();
            assert!(heights.iter().all(|it| it.abs() < 0.02), "{preset:?} is not level over {:?}", shape.geometry);
            assert_eq!((field.totals().mass, field.totals().held), (mass, 0));
        }
    }
}

#[test]
fn a_blade_cuts_the_cover_on_a_duct_as_it_does_plain_ground() {
    for (preset, is_bank) in [(Preset::DrySand, false), (Preset::Loam, true)] {
        let [plain, covered] = [false, true].map(|has_duct| {
            let mut field = Field::new(&site(&[preset], is_bank, 0.05, 3.0, Model::Static)).unwrap();
            if has_duct {
                Mover::new(&mut field, &[slab([2.5, 1.5, 0.05], [0.0; 3])], DVec3::Z * -1.3, DQuat::IDENTITY, 0.0);
            }
            settle(&mut field);
            let (shapes, start) = ([slab([0.02, 0.4, 0.4], [0.0; 3])], DVec3::new(-1.5, 0.0, 0.45));
            let mut blade = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, 0.0);
            drag(&mut field, &mut blade, DVec3::new(0.5, 0.0, -0.25), 50);
            mean(&drag(&mut field, &mut blade, DVec3::X * 1.5, 150).iter().map(|it| -it.x).collect::<Vec<_>>())
        });
        assert_within(format!("the draft in {preset:?} over that with no duct"), covered / plain, 0.85..=1.15);
    }
}

#[test]
fn a_plate_is_pulled_out_against_the_strength_of_the_soil() {
    for (side, cells, heading, model) in [(0.1, 10.0, 0.0, Model::Dynamic), (0.4, 16.0, 35.0, Model::Static)] {
        let pull = |preset: Preset, is_bank| {
            let mut field = Field::new(&site(&[preset], is_bank, side / cells, 5.0 * side, model)).unwrap();
            let (shapes, start) = ([slab([side / 2.0, side / 2.0, 0.005], [0.0; 3])], DVec3::Z * -2.0 * side);
            let mut plate = Mover::new(&mut field, &shapes, start, turned(heading), 0.0);
            drag(&mut field, &mut plate, DVec3::ZERO, 5);
            let most = drag(&mut field, &mut plate, DVec3::Z * side / 2.0, 100).iter().fold(0.0, |a, it| -it.z.min(-a));
            drag(&mut field, &mut plate, DVec3::Z * 3.0 * side, 100);
            assert!(height(&field, DVec3::ZERO) < 0.0, "it has left no hole");
            (most, f64::from(Material::from(preset).loose_density()) * GRAVITY * 2.0 * side.powi(3))
        };
        let ((in_sand, weight), (in_clay, clay_weight)) = (pull(Preset::DrySand, false), pull(Preset::StiffClay, true));
        assert_within("the pull in sand over the weight on it", in_sand / weight, 2.7..=6.1);
        assert_within("the pull in clay over c B²", (in_clay - clay_weight) / (25e3 * side * side), 5.0..=10.0);
    }
}

#[test]
fn a_boulder_is_dug_out_and_its_cover_comes_back_with_a_reset() {
    let mut field = Field::new(&site(&[Preset::Loam], true, 0.05, 3.0, Model::Static)).unwrap();
    let shapes = [Geometry::Sphere { radius: 0.3 }.into()];
    let boulder = Mover::new(&mut field, &shapes, DVec3::Z * -0.6, DQuat::IDENTITY, 0.0);
    settle(&mut field);
    field.mark_start().unwrap();
    let (cover, mass) = (boulder.volume(&field), field.totals().mass);
    let (shapes, start) = ([slab([0.02, 0.6, 0.6], [0.0; 3])], DVec3::new(-1.0, 0.0, 0.32));
    let mut blade = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, 0.0);
    drag(&mut field, &mut blade, DVec3::X * 2.8, 280);
    assert_within("the ground over it", height(&field, DVec3::ZERO), -0.3..=-0.25);
    assert_eq!(field.totals().mass, mass);
    field.remove_body(blade.id).unwrap();
    field.reset(0, None).unwrap();
    field.step(0.01).unwrap();
    assert_eq!((height(&field, DVec3::ZERO), boulder.volume(&field), field.totals().mass), (0.0, cover, mass));
}
