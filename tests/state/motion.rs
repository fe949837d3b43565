//! The dynamic model keeps the static one's promises while soil flies, is conveyed and is compacted.
//!
//! `TALUS_YARDS=1000` plays that many seeds in each test.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use talus::{
    Error,
    soil::{BodyOptions, Field, Geometry, InstructionSet, MAX_PARCELS, Model, Options, Pose, Velocity},
};

use super::{
    cancel::Resume,
    cancel::settle_in_parts,
    cases::check_all,
    sound::ensure_sound,
    view::{View, upright},
    yard::Yard,
};
use crate::allocation::refusing;

/// Enough for the machines to sink in and for what is poured to reach them.
const STEPS: u32 = 40;

fn seeds(block: u64) -> Range<u64> {
    let count = std::env::var("TALUS_YARDS").map_or(12, |count| count.parse().expect("a whole number"));
    block * 1_200_000..block * 1_200_000 + count
}

/// A yard at work, with soil in the air.
fn busy(seed: u64) -> Result<(Yard, Field)> {
    let (mut yard, mut field) = Yard::new(seed)?;
    yard.work(&mut field, STEPS / 2)?;
    while field.parcels().len() == 0 {
        yard.pour(&mut field)?;
    }
    Ok((yard, field))
}

fn ensure_same(a: &Field, b: &Field) -> Result<()> {
    View::of(a, 0)?.ensure_same(&View::of(b, 0)?)
}

#[test]
fn no_mass_drifts_and_a_settle_lands_everything() {
    check_all(seeds(0), |&seed| {
        let (mut yard, mut field) = Yard::new(seed)?;
        for step in 0..STEPS {
            let (steps, poured) = (field.totals().steps(), yard.pour(&mut field)?);
            ensure_sound(&field).with_context(|| format!("pour {step}"))?;
            let mass = field.totals().mass;
            yard.step(&mut field)?;
            ensure_sound(&field).with_context(|| format!("step {step}"))?;
            ensure!(field.totals().mass == mass, "step {step} changed the mass");
            let swells = !field.options().materials.is_empty();
            ensure!(swells || field.totals().steps() == steps + poured, "step {step} changed the volume");
        }
        let before = field.totals();
        ensure!(before.compacted > 0, "nothing was compacted");
        ensure!(field.settle(|progress| progress.iterations < 100_000)?.equilibrium, "it is not at rest");
        let (after, mut compaction) = (field.totals(), 0.0);
        ensure!(after.flying == 0 && after.mass == before.mass, "a settle made {after:?} of {before:?}");
        field.read_compaction(field.grid(), |_, _, metres| compaction += metres / field.options().height_step)?;
        ensure!(compaction.round() as i64 == after.compacted, "{compaction} steps are read, against {after:?}");
        ensure_sound(&field)
    });
}

#[test]
fn a_snapshot_and_a_clone_in_mid_air_continue_bit_for_bit() {
    check_all(seeds(1), |&seed| {
        let (mut yard, mut field) = busy(seed)?;
        let mut copy = field.try_clone()?;
        for turn in 0..STEPS / 2 {
            copy = match turn % 2 {
                0 => Field::restore(&copy.save()?, InstructionSet::default())?,
                _ => copy.try_clone()?,
            };
            yard.clone().work(&mut copy, 1)?;
            yard.work(&mut field, 1)?;
            ensure_same(&field, &copy).with_context(|| format!("after {turn} steps"))?;
        }
        Ok(())
    });
}

#[test]
fn a_reset_in_mid_air_gives_the_same_episode() {
    check_all(seeds(2), |&seed| {
        let ((yard, mut fresh), (_, mut used)) = (Yard::new(seed)?, busy(seed)?);
        fresh.bodies().try_for_each(|body| used.set_pose(body, fresh.pose(body)?))?;
        for field in [&mut fresh, &mut used] {
            field.reset(seed, None)?;
            yard.clone().work(field, STEPS / 2)?;
        }
        ensure_same(&fresh, &used)
    });
}

#[test]
fn a_settle_cancelled_in_mid_air_resumes_to_the_same_bits() {
    check_all(seeds(3), |&seed| {
        let (mut yard, mut unbroken) = busy(seed)?;
        // It stays up for longer than a settle goes without a report.
        unbroken.pour_moving([1.0; 3], upright(unbroken.options(), [0.0, 0.0, 20.0]), 0.001, 0)?;
        let mut broken = unbroken.try_clone()?;
        unbroken.settle(|_| true)?;
        settle_in_parts(&mut broken, [Resume::InPlace, Resume::FromSnapshot][seed as usize % 2], seed)?;
        ensure_same(&unbroken, &broken)?;
        yard.clone().work(&mut broken, 5)?;
        yard.work(&mut unbroken, 5)?;
        ensure_same(&unbroken, &broken).context("in the steps that follow")
    });
}

#[test]
fn a_refused_allocation_loses_no_soil() {
    check_all(seeds(4).step_by(5), |&seed| {
        let (mut yard, mut field) = Yard::new(seed)?;
        // The first step makes the most, and a later one has loads and parcels.
        for _ in 0..2 {
            yard.pour(&mut field)?;
            for granted in 0.. {
                // A clone has no spare room, so each list that grows has to ask.
                let (mut yard, mut copy) = (yard.clone(), field.try_clone()?);
                let outcome = refusing(granted, || yard.step(&mut copy));
                if outcome.is_ok() {
                    ensure!(granted > 0, "nothing was refused");
                    break;
                }
                ensure!(outcome == Err(Error::OutOfMemory), "allocation {granted} gave {outcome:?}");
                ensure!(copy.totals().mass == field.totals().mass, "allocation {granted} changed the mass");
                let mut copy = Field::restore(&copy.save()?, InstructionSet::default())
                    .with_context(|| format!("after allocation {granted}"))?;
                yard.step(&mut copy)?;
                ensure!(copy.totals().mass == field.totals().mass, "after allocation {granted} the mass changed");
                ensure_sound(&copy)?;
            }
            yard.work(&mut field, STEPS / 2)?;
        }
        Ok(())
    });
}

#[test]
fn a_value_that_is_not_physical_is_refused_by_name_and_changes_nothing() -> Result<()> {
    let is_named = |name: &str, error| matches!(error, Some(Error::InvalidArgument(why)) if why.contains(name));
    let mut options = Options::new(20, 20, 0.1);
    options.model = Model::Dynamic;
    let mut field = Field::new(&options)?;
    let ball = [Geometry::Sphere { radius: 0.2 }.into()];
    let ball = field.add_body(&ball, Pose::at([1.0; 3]), BodyOptions::default())?;
    field.pour([1.0, 1.0, 2.0], 0.001, 0)?;
    let before = field.save()?;
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 1e300, -1e300] {
        let (vector, still) = ([0.0, bad, 0.0], Velocity::default());
        let refusals = [
            ("velocity", field.pour_moving([1.0; 3], vector, 0.001, 0).err()),
            ("volume", field.pour_moving([1.0; 3], [0.0; 3], bad, 0).err()),
            ("belt", field.set_velocity(ball, Velocity { belt: vector, ..still }).err()),
            ("angular", field.set_velocity(ball, Velocity { angular: vector, ..still }).err()),
            ("dt", field.step(bad).err()),
        ];
        refusals.into_iter().for_each(|(name, error)| assert!(is_named(name, error), "{name} of {bad}"));
    }
    assert!(is_named("velocity", field.pour_moving([1.0; 3], [600.0; 3], 0.001, 0).err()));
    assert!(is_named("point", field.pour_moving([f64::NAN; 3], [0.0; 3], 0.001, 0).err()));
    assert!(is_named("material", field.pour_moving([1.0; 3], [0.0; 3], 0.001, 1).err()));
    assert!(is_named("dt", field.step(0.0).err()));
    assert!(field.save()? == before);
    for most in [0, MAX_PARCELS + 1] {
        options.max_parcels = most;
        assert!(is_named("max_parcels", Field::new(&options).err()));
    }
    Ok(())
}
