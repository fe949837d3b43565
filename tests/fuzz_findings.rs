//! What the fuzzers have found, each widened to its whole kind.

use talus::{
    Error, Result,
    soil::{BodyOptions, Field, Geometry, InstructionSet, Model, Options, Pose, Preset, rule},
};

/// A loaded bucket in the ground, with soil still moving.
fn dig() -> Result<Field> {
    let mut options = Options::new(10, 8, 0.2);
    options.height_step = 0.02;
    let mut field = Field::from_fn(&options, |x, _| 0.05 * f64::from(x))?;
    let bucket = Geometry::Bucket { joint: [0.0; 3], base: [0.0, 0.0, -0.4], teeth: [0.5, 0.0, -0.4], width: 0.5 };
    let body = field.add_body(&[bucket.into()], Pose::at([0.4, 0.7, 0.45]), BodyOptions::default())?;
    for x in [0.4, 0.6, 0.8] {
        field.set_pose(body, Pose::at([x, 0.7, 0.45]))?;
        field.pour([x + 0.2, 0.7, 2.0], 0.02, 0)?;
        field.step(0.01)?;
    }
    Ok(field)
}

#[test]
fn no_flag_flipped_in_a_snapshot_makes_or_loses_soil() -> Result<()> {
    let saved = dig()?.save()?;
    let contents = &saved[..saved.len() - 4];
    for at in (0..contents.len()).filter(|&at| contents[at] <= 1) {
        let mut bytes = contents.to_vec();
        bytes[at] ^= 1;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let mut field = match Field::restore(&bytes, InstructionSet::default()) {
            Err(Error::BadSnapshot(_)) => continue,
            restored => restored?,
        };
        let mass = field.totals().mass;
        field.step(0.01)?;
        assert_eq!(field.totals().mass, mass, "with byte {at} flipped");
    }
    Ok(())
}

#[test]
fn a_body_whose_faces_lie_within_rounding_of_the_lines_between_cells_is_restored() -> Result<()> {
    for (cell, hair) in [0.125, 0.1, 0.03].into_iter().flat_map(|cell| [-1e-9, 0.0, 1e-9].map(|hair| (cell, hair))) {
        let quarters = |count: u32| f64::from(count) * cell / 4.0;
        for (half, at) in (1..=12).flat_map(|half| (24..32).map(move |at| (quarters(half), quarters(at) + hair))) {
            let mut field = Field::new(&Options::new(16, 16, cell))?;
            let cuboid = Geometry::Box { half_extents: [half; 3] };
            field.add_body(&[cuboid.into()], Pose::at([at, at, hair]), BodyOptions::default())?;
            for _ in 0..2 {
                Field::restore(&field.save()?, InstructionSet::default())?;
                field.step(0.01)?;
            }
        }
    }
    Ok(())
}

#[test]
fn soil_that_slides_onto_the_lowest_height_keeps_its_mass() {
    let mut options = Options::new(3, 1, 0.1);
    options.materials = vec![Preset::DrySand.into(), Preset::Gravel.into()];
    let lowest = f64::from(rule::LOWEST) * options.height_step;
    let mut field = Field::from_fn(&options, |x, _| lowest + f64::from(x)).unwrap();
    field.write_materials(field.grid(), |x, _| x.min(1)).unwrap();
    let mass = field.totals().mass;
    field.settle(|_| true).unwrap();
    assert!(field.strata(0, 0).unwrap().height > lowest && field.totals().mass == mass);
}

#[test]
fn a_parcel_that_flies_further_than_cells_can_be_counted_is_exported() -> Result<()> {
    let velocities = [[1e3, 0.0, 0.0], [0.0, -1e3, 0.0], [-500.0, 500.0, 700.0]];
    for (gravity, velocity) in [1e-6, 9.81].into_iter().flat_map(|it| velocities.map(|velocity| (it, velocity))) {
        let mut options = Options::new(8, 8, 1e-5);
        (options.model, options.gravity, options.height_step) = (Model::Dynamic, gravity, 1e-7);
        let mut field = Field::new(&options)?;
        let poured = field.pour_moving([0.0, 0.0, 1.0], velocity, 1e-16, 0)?;
        field.step(20.0)?;
        let mut field = Field::restore(&field.save()?, InstructionSet::default())?;
        field.settle(|_| true)?;
        assert_eq!((poured, field.totals().exported), (10, 10));
    }
    Ok(())
}
