//! A cancelled `settle` resumes to the bits of an unbroken one.

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use talus::{
    Error,
    soil::{BodyOptions, Field, ForceOptions, Geometry, InstructionSet, Options, Order, Preset, Rect, Write},
};

use super::{
    cases::{check_all, product},
    view::View,
};
use crate::soil_support::{BUCKET, player::Dice, pose};

#[derive(Clone, Copy, Debug)]
struct Work {
    bodies: usize,
    /// How far the first body goes, in metres. Each of the others goes less far.
    sweep: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Resume {
    InPlace,
    FromSnapshot,
}

/// A field with its bodies' moves still to sweep, and a block of loose soil whose fall takes longer than a short sweep does.
fn field_with(work: Work, seed: u64) -> Result<Field> {
    let (mut options, mut dice) = (Options::new(110, 70, 0.07), Dice::new(seed));
    (options.seed, options.neighbours, options.max_iterations) = (seed, 4 << (seed % 3), 1 + dice.below(4));
    (options.height_step, options.order) = (0.002, if seed % 5 == 4 { Order::Shuffled } else { Order::Sweep });
    if seed % 2 == 1 {
        (options.materials, options.bank) = (vec![Preset::Loam.into(), Preset::DrySand.into()], true);
    }
    let mut field = Field::new(&options)?;
    let mut goals = Vec::new();
    let tray = Geometry::Box { half_extents: [0.4, 0.4, 0.03] };
    for (index, (geometry, height)) in
        [(BUCKET, 0.35), (Geometry::Sphere { radius: 0.3 }, 0.2), (tray, 1.0)].into_iter().take(work.bodies).enumerate()
    {
        let from = DVec3::new(1.0, 1.5 + 0.8 * index as f64, height);
        let body = field.add_body(&[geometry.into()], pose(from.into(), [0.0; 3]), BodyOptions::default())?;
        field.set_force_options(body, ForceOptions::default())?;
        field.step(0.01)?;
        field.pour((from + DVec3::new(0.2, 0.0, 1.0)).into(), 0.01, 0)?;
        let way = DVec3::new(1.0, dice.between(-0.2, 0.2), dice.between(-0.02, 0.0));
        let (to, turn) = (from + way * work.sweep / (1.0 + 0.3 * index as f64), dice.vector(4.0) * work.sweep);
        goals.push((body, pose(to.into(), turn.into())));
    }
    field.write_heights(Rect::new(35, 25, 16, 16), Write::Edit, |_, _| 1.8)?;
    goals.into_iter().try_for_each(|(body, goal)| field.set_pose(body, goal))?;
    Ok(field)
}

/// Settles with a cancel at the first report and at random later ones, and gives their number.
pub fn settle_in_parts(field: &mut Field, resume: Resume, seed: u64) -> Result<u32> {
    let mut dice = Dice::new(seed);
    for cancels in 0..10_000 {
        // One run in four leaves the first report alone, to be cancelled only further on.
        let mut goes_on = if cancels == 0 { u32::from(seed % 4 == 3) } else { dice.below(3) };
        match field.settle(|_| goes_on.checked_sub(1).inspect(|&left| goes_on = left).is_some()) {
            Err(Error::Cancelled) if resume == Resume::InPlace => {}
            Err(Error::Cancelled) => *field = Field::restore(&field.save()?, InstructionSet::default())?,
            outcome => return Ok(outcome.map(|_| cancels)?),
        }
    }
    anyhow::bail!("it makes no progress between cancels")
}

#[track_caller]
fn check(work: Work) {
    check_all(product([Resume::InPlace, Resume::FromSnapshot], 0..5), |&(resume, seed)| {
        let [mut unbroken, mut broken] = [field_with(work, seed)?, field_with(work, seed)?];
        unbroken.settle(|_| true)?;
        let cancels = settle_in_parts(&mut broken, resume, seed)?;
        ensure!(cancels > 0, "there was too little work to cancel");
        View::of(&unbroken, seed)?
            .ensure_same(&View::of(&broken, seed)?)
            .with_context(|| format!("{cancels} cancels"))?;
        // What cannot be read, such as the random generator, shows in what comes next.
        for field in [&mut unbroken, &mut broken] {
            field.pour([2.0, 2.0, 2.0], 0.05, 0)?;
            (0..5).try_for_each(|_| field.step(0.01).map(drop))?;
        }
        View::of(&unbroken, seed)?.ensure_same(&View::of(&broken, seed)?).context("in the steps that follow")
    });
}

#[test]
fn an_avalanche_resumes_to_the_same_bits() {
    check(Work { bodies: 0, sweep: 0.0 });
}

#[test]
fn a_settle_cancelled_after_its_sweep_resumes_to_the_same_bits() {
    check(Work { bodies: 1, sweep: 0.2 });
    check(Work { bodies: 3, sweep: 0.2 });
}

#[test]
fn a_sweep_of_one_body_resumes_to_the_same_bits() {
    check(Work { bodies: 1, sweep: 5.0 });
}

#[test]
fn a_sweep_of_several_bodies_resumes_to_the_same_bits() {
    check(Work { bodies: 3, sweep: 5.0 });
}
