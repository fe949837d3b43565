//! What the fuzzers have found, each widened to its whole kind.

use talus::{
    Error, Result,
    soil::{BodyOptions, Field, Geometry, InstructionSet, Options, Pose},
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
