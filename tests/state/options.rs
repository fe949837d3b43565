//! An option that is given is used or refused.

use talus::soil::{Episode, Field, ForceOptions, Geometry, InstructionSet, Material, Options, Pose, Preset};

use crate::soil_support::{add, settle};

fn clay_and_gravel() -> Options {
    let mut options = Options::new(41, 41, 0.1);
    options.materials = vec![Preset::StiffClay.into(), Preset::Gravel.into()];
    options
}

/// The steepest slope of a heap of one material, in radians.
fn slope(field: &Field, material: u32) -> f64 {
    let mut field = field.try_clone().unwrap();
    field.fill_materials(field.grid(), material).unwrap();
    field.pour([2.0, 2.0, 5.0], 0.1, material).unwrap();
    settle(&mut field);
    let height = |x| field.strata(x, 20).unwrap().height;
    (0..40).map(|x| ((height(x + 1) - height(x)).abs() / 0.1).atan()).fold(0.0, f64::max)
}

#[track_caller]
fn assert_slopes(field: &Field, angles: [f64; 2]) {
    assert_eq!(field.materials().map(|it| it.repose_angle).collect::<Vec<_>>(), angles);
    let slopes = [0, 1].map(|material| slope(field, material));
    assert!((slopes[0] - angles[0]).abs() < 0.02 && (slopes[1] - angles[1]).abs() < 0.02, "{slopes:?} for {angles:?}");
}

#[test]
fn a_repose_angle_beside_materials_is_that_of_the_first() {
    let mut options = clay_and_gravel();
    let own = [0, 1].map(|index| options.materials[index].repose_angle);
    assert_slopes(&Field::new(&options).unwrap(), own);
    options.repose_angle = 0.3;
    let mut field = Field::new(&options).unwrap();
    assert_slopes(&field, [0.3, own[1]]);
    assert_slopes(&Field::new(field.options()).unwrap(), [0.3, own[1]]);
    assert_slopes(&Field::restore(&field.save().unwrap(), InstructionSet::default()).unwrap(), [0.3, own[1]]);
    let mut level = Episode::new(1);
    level.heights = &[0.5];
    field.reset_to(&level).unwrap();
    assert_slopes(&field, [0.3, own[1]]);
}

#[test]
fn an_episodes_materials_keep_their_own_repose_angles() {
    let (mut options, materials) = (clay_and_gravel(), [Preset::FineSand, Preset::Loam].map(Material::from));
    options.repose_angle = 0.3;
    for heights in [&[][..], &[0.5]] {
        let (mut field, mut episode) = (Field::new(&options).unwrap(), Episode::new(1));
        (episode.materials, episode.heights) = (&materials, heights);
        field.reset_to(&episode).unwrap();
        assert_slopes(&field, materials.map(|it| it.repose_angle));
        assert_slopes(&Field::new(field.options()).unwrap(), materials.map(|it| it.repose_angle));
    }
}

#[test]
fn an_inertia_with_no_mass_is_refused() {
    let (mut field, mut forces) = (Field::new(&clay_and_gravel()).unwrap(), ForceOptions::default());
    let ball = add(&mut field, Geometry::Sphere { radius: 0.2 }, Pose::at([2.0, 2.0, 1.0]));
    forces.inertia[1] = 3.0;
    let refusal = field.set_force_options(ball, forces).unwrap_err().to_string();
    assert!(refusal.contains("inertia") && refusal.contains("mass"), "{refusal}");
    assert_eq!(field.force_options(ball), Ok(ForceOptions::NONE));
}
