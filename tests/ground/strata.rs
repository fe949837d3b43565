//! A tool digs and feels each stratum that it is in, and a wall stands by those that it has.

use glam::{DQuat, DVec3};
use talus::soil::{Field, InstructionSet, Material, Model, Preset, Write};

use super::{MODELS, drag, mean, rect, set_down, site};
use crate::{
    motion::rig::{Mover, assert_within, height, slab},
    soil_support::{BUCKET, add, glide, play, pose, settle},
};

#[test]
fn each_of_many_strata_has_its_own_mass_and_shows_where_it_is_cut() {
    let mut options = site(&[], true, 0.1, 2.0, Model::Static);
    let soil = |index: u32| Material::derive(1500.0 + 50.0 * f64::from(index), 0.5, 5e4, 9.81).unwrap();
    options.materials = (0..12).map(soil).collect();
    let mut field = Field::new(&options).unwrap();
    field.fill_bedrock(field.grid(), -1.2).unwrap();
    (1..12).for_each(|index| field.fill_stratum(field.grid(), index, -0.1 * f64::from(index)).unwrap());
    let mut field = Field::restore(&field.save().unwrap(), InstructionSet::default()).unwrap();
    let square_metre = rect(&field, [0.0; 2], [0.9; 2]);
    for (index, kilograms) in (0..).zip(field.composition(square_metre).unwrap()) {
        assert_within(format!("stratum {index} over 0.1 m³"), kilograms / soil(index).density, 0.0999..=0.1001);
    }
    for index in 0..12 {
        field.fill_heights(square_metre, Write::Edit, -0.1 * f64::from(index) - 0.05).unwrap();
        assert_eq!(field.strata(22, 22).unwrap().bank_material, index);
    }
}

#[test]
fn a_bucket_brings_up_each_stratum_that_it_cuts() {
    for topsoil in [0.05, 0.1, 0.15] {
        let mut field = Field::new(&site(&[Preset::Loam, Preset::StiffClay], true, 0.05, 4.0, Model::Static)).unwrap();
        field.fill_stratum(field.grid(), 1, -topsoil).unwrap();
        let keys = [[-2.0, 0.6, 6.0], [-1.7, 0.3, 6.0], [-1.0, 0.3, 0.0], [-0.8, 0.4, -35.0], [-0.8, 1.5, -35.0]];
        let keys = keys.map(|[x, z, pitch]| pose([x, 0.0, z], [0.0, pitch, 0.0]));
        let (bucket, masses) = (add(&mut field, BUCKET, keys[0]), field.masses().collect::<Vec<_>>());
        let before = field.composition(field.grid()).unwrap();
        keys.windows(2).for_each(|leg| play(&mut field, bucket, glide(leg[0], leg[1], 60)));
        let (load, left) = (field.load_composition(bucket).unwrap(), field.composition(field.grid()).unwrap());
        assert!(field.masses().eq(masses));
        assert_within("the parts over the load", (load[0] + load[1]) / field.load(bucket).unwrap().mass, 0.999..=1.001);
        for material in 0..2 {
            assert_within("the kilograms astray", before[material] - left[material] - load[material], -0.1..=0.1);
        }
        // The cut is from 0.2 to 0.27 m deep.
        let clay = load[1] / (load[0] + load[1]);
        assert_within(format!("the clay under {topsoil} m"), clay, 0.8 - topsoil / 0.2..=1.1 - topsoil / 0.27);
    }
}

#[test]
fn a_blade_feels_the_strata_that_it_is_in_and_no_others() {
    for model in MODELS {
        let [weak, above, across, strong] = [-9.0, -0.25, -0.1, 1.0].map(|top| {
            let mut options = site(&[Preset::Loam; 2], true, 0.05, 4.0, model);
            options.materials[1].cohesion *= 4.0;
            let mut field = Field::new(&options).unwrap();
            field.fill_stratum(field.grid(), 1, top).unwrap();
            field.fill_heights(rect(&field, [-1.0, -1.5], [0.1, 1.5]), Write::Edit, -0.3).unwrap();
            let shapes = [slab([0.01, 1.0, 0.3], [0.0; 3])];
            let mut blade = Mover::new(&mut field, &shapes, DVec3::Z * 0.1, DQuat::IDENTITY, 0.0);
            let drafts: Vec<_> = drag(&mut field, &mut blade, DVec3::X * 0.2, 100).iter().map(|it| -it.x).collect();
            mean(&drafts[60..])
        });
        assert_within("the draft over a stratum that it does not reach", above / weak, 0.999..=1.001);
        assert_within("the share of the strong one, half in each", (across - weak) / (strong - weak), 0.3..=0.7);
    }
}

#[test]
fn a_plate_bears_on_the_strata_under_it_and_on_loose_fill_less_than_on_bank() {
    for model in MODELS {
        let sinkage = |soils: [Preset; 2], skin: f64, fill: f64| {
            let mut field = Field::new(&site(&soils, true, 0.05, 2.0, model)).unwrap();
            field.fill_stratum(field.grid(), 1, -skin).unwrap();
            field.fill_heights(field.grid(), Write::Edit, fill).unwrap();
            let shapes = [slab([0.2, 0.2, 0.3], [0.0, 0.0, 0.3])];
            let mut plate = Mover::new(&mut field, &shapes, DVec3::Z * fill, DQuat::IDENTITY, 1000.0);
            set_down(&mut field, &mut plate, 1000.0);
            fill - plate.position.z
        };
        let depths = [0.0, 0.005, 0.2, 0.5].map(|skin| sinkage([Preset::Road, Preset::DrySand], skin, 0.0));
        assert!(depths[1] > 0.9 * depths[0] && depths[2] < 0.7 * depths[0] && depths[3] < 0.001, "{depths:?}");
        assert_within(
            "the sinkage in a dusting on a road",
            sinkage([Preset::DrySand, Preset::Road], 0.005, 0.0),
            0.0..=0.006,
        );
        let [bank, fill] = [0.0, 1.0].map(|fill| sinkage([Preset::DrySand; 2], 0.0, fill));
        assert_within("that in fill over that in bank", fill / bank, 1.5..=3.0);
    }
}

#[test]
fn a_wall_stands_by_the_strata_that_it_has() {
    // Loam stands to 2.13 m, clay to 4.67 m, and sand not at all.
    let cases = [
        ([Preset::Loam, Preset::StiffClay], -0.5, true),
        ([Preset::Loam, Preset::StiffClay], -2.9, false),
        ([Preset::StiffClay, Preset::DrySand], -3.5, true),
        ([Preset::StiffClay, Preset::DrySand], -0.5, false),
        ([Preset::DrySand, Preset::StiffClay], -0.5, false),
    ];
    for (soils, top, stands) in cases {
        let mut field = Field::new(&site(&soils, true, 0.1, 6.0, Model::Static)).unwrap();
        field.fill_stratum(field.grid(), 1, top).unwrap();
        field.fill_heights(rect(&field, [0.0, -6.0], [6.0, 6.0]), Write::Edit, -3.0).unwrap();
        settle(&mut field);
        let brink = height(&field, DVec3::X * -0.1);
        assert_eq!(brink == 0.0, stands, "{soils:?} that meet at {top} m leave the brink at {brink} m");
        // Sand runs off the clay under it, which stays.
        assert!(soils[0] != Preset::DrySand || (-0.5..-0.35).contains(&brink), "the brink is at {brink} m");
    }
}

#[test]
fn a_stratum_that_cannot_be_written_changes_nothing() {
    let mut field = Field::new(&site(&[Preset::Loam, Preset::Gravel], true, 0.1, 2.0, Model::Static)).unwrap();
    let grid = field.grid();
    (1..32).for_each(|index| field.fill_stratum(grid, index % 2, -0.1 * f64::from(index)).unwrap());
    let before = field.save().unwrap();
    for (material, top, cause) in [(0, -9.0, "strata"), (2, -1.0, "material"), (1, 1e12, "top")] {
        let message = field.fill_stratum(grid, material, top).unwrap_err().to_string();
        assert!(message.contains(cause) && field.save().unwrap() == before, "{message}");
    }
}
