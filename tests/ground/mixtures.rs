//! Soil stays what it is wherever it goes, and a mixture behaves as its parts do.

use glam::{DQuat, DVec3};
use talus::soil::{Field, Material, Model, Order, Preset};

use super::{MODELS, drag, rect, site};
use crate::{
    motion::rig::{Mover, assert_within, height, truck},
    soil_support::settle,
};

fn kilograms(preset: Preset, volume: f64) -> f64 {
    volume * f64::from(Material::from(preset).loose_density())
}

#[test]
fn gravel_that_is_tipped_on_a_trace_of_sand_is_still_gravel() {
    for order in [Order::Sweep, Order::Shuffled, Order::Multigrid] {
        let mut options = site(&[Preset::DrySand, Preset::Gravel], true, 0.1, 4.0, Model::Static);
        options.order = order;
        let mut field = Field::new(&options).unwrap();
        for (volume, material) in [(0.02, 0)].into_iter().chain([(0.5, 1); 10]) {
            field.pour([0.0, 0.0, 3.0], volume, material).unwrap();
            settle(&mut field);
        }
        let found = field.composition(field.grid()).unwrap();
        assert_within("the sand", found[0] / kilograms(Preset::DrySand, 0.02), 0.999..=1.001);
        assert_within("the gravel", found[1] / kilograms(Preset::Gravel, 5.0), 0.999..=1.001);
        let slope = (height(&field, DVec3::X * 0.4) - height(&field, DVec3::X * 1.4)).atan().to_degrees();
        assert_within("the flank's angle", slope, 37.0..=38.5);
    }
}

#[test]
fn each_material_comes_through_a_truck_and_the_air_to_a_stockpile() {
    const SOILS: [Preset; 3] = [Preset::Loam, Preset::Gravel, Preset::DrySand];
    for model in MODELS {
        let mut field = Field::new(&site(&SOILS, true, 0.1, 6.0, model)).unwrap();
        let mut bed = Mover::new(&mut field, &truck(), DVec3::new(-3.0, 0.0, 2.0), DQuat::IDENTITY, 0.0);
        for turn in 0..12 {
            field.pour([-3.4 + 0.07 * f64::from(turn), 0.0, 3.0], 0.01 * f64::from(1 + turn % 3), turn % 3).unwrap();
            (0..20).for_each(|_| _ = field.step(0.02).unwrap());
        }
        settle(&mut field);
        let (masses, load) = (field.masses().collect::<Vec<_>>(), field.load_composition(bed.id).unwrap());
        drag(&mut field, &mut bed, DVec3::X * 3.0, 300);
        bed.spin.y = 1.0;
        drag(&mut field, &mut bed, DVec3::ZERO, 280);
        settle(&mut field);
        let pile = field.composition(rect(&field, [-2.0, -3.0], [4.0, 3.0])).unwrap();
        for (index, preset) in SOILS.into_iter().enumerate() {
            let poured = kilograms(preset, 0.04 * (1.0 + index as f64));
            assert_within(format!("{preset:?} in the truck"), load[index] / poured, 0.995..=1.005);
            assert_within(format!("{preset:?} in the pile"), pile[index] / poured, 0.995..=1.005);
        }
        assert!(field.masses().eq(masses));
    }
}

#[test]
fn a_mixture_stands_between_the_angles_of_its_parts() {
    let angles = [0, 3, 5, 7, 10].map(|tenths| {
        let mut options = site(&[Preset::FineSand, Preset::Gravel], true, 0.05, 3.0, Model::Static);
        options.materials[0].repose_angle = 25_f64.to_radians();
        let mut field = Field::new(&options).unwrap();
        for turn in 0..200 {
            field.pour([0.0, 0.0, 3.0], 0.005, u32::from(turn * tenths % 10 < tenths)).unwrap();
            settle(&mut field);
        }
        // That of a cone of this height and volume, since the soil that runs more freely gathers at the foot.
        (std::f64::consts::PI / 3.0 * height(&field, DVec3::ZERO).powi(3)).sqrt().atan().to_degrees()
    });
    assert!(angles.is_sorted() && angles[0] > 24.0 && angles[4] < 40.0, "{angles:?}");
    assert_within("the angle of half and half", angles[2], angles[0] + 2.0..=angles[4] - 2.0);
}
