//! After `reset` nothing of the last episode shows, and a snapshot leaves nothing out.
//!
//! `TALUS_EPISODES=1000` plays that many seeds in each test, and `TALUS_EPISODE=7` just that one, printing its calls.

mod call;
mod coverage;
mod host;
mod start;

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use call::{Call, Picker, Values};
use host::Host;
use talus::soil::{Episode, Options, Preset, Write};

use crate::{
    soil_support::player::Dice,
    state::{
        cases::check_all,
        view::{SPARSE_SIZE, View},
    },
};

/// Twelve are static, and the rest dynamic.
const SEEDS: u64 = 18;
/// Before the reset, and after it.
const CALLS: u64 = 50;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a whole number"))
}

/// Each test has its own `block` of seeds.
fn seeds(block: u64) -> Range<u64> {
    let first = block * 1_200_000;
    setting("TALUS_EPISODE").map_or(first..first + setting("TALUS_EPISODES").unwrap_or(SEEDS), |seed| seed..seed + 1)
}

fn next_call(picker: &mut Picker, host: &Host, stage: &str) -> Call {
    let call = picker.call(&host.field, &host.poses());
    if setting("TALUS_EPISODE").is_some() {
        println!("{stage}: {call:?}");
    }
    call
}

/// Plays random calls, but keeps the start where it is.
fn play(host: &mut Host, seed: u64) -> Result<()> {
    let mut picker = Picker::new(seed, host.field.options());
    for _ in 0..CALLS {
        match next_call(&mut picker, host, "earlier") {
            Call::MarkStart => {}
            call => _ = host.call(&call).with_context(|| format!("in an earlier episode, at {call:?}"))?,
        }
    }
    Ok(())
}

/// Plays an episode on `host`, and resets it to the seed and the repose angle that it had.
fn use_and_reset(mut host: Host, seed: u64) -> Result<Host> {
    let before = host.field.options().clone();
    play(&mut host, !seed)?;
    let repose_angle = Some(before.repose_angle).filter(|&angle| angle != host.field.options().repose_angle);
    host.field.reset(seed, repose_angle)?;
    Ok(host)
}

fn used(seed: u64) -> Result<Host> {
    // It is made with another seed, which the reset has to replace.
    let mut options = start::options(seed);
    options.seed = !seed;
    use_and_reset(start::made(seed, &options)?, seed)
}

/// Gives both the same random calls, and compares all that can be seen after each. `meddle` has `rival` before each.
fn compare(seed: u64, mut used: Host, mut rival: Host, mut meddle: impl FnMut(&mut Host) -> Result<()>) -> Result<()> {
    let ensure_same = |a: &Host, b: &Host, turn| View::of(&a.field, turn)?.ensure_same(&View::of(&b.field, turn)?);
    ensure_same(&used, &rival, seed).context("before any call")?;
    let mut picker = Picker::new(seed.rotate_left(32) + 1, used.field.options());
    // What the last episode left behind shows best before this one has touched anything.
    let opens_with_disturb = picker.one_in(2);
    for turn in 0..=CALLS {
        let call = match turn {
            0 if opens_with_disturb => Call::Disturb(used.field.grid()),
            1 if opens_with_disturb => Call::Step(0.01),
            CALLS => Call::TakeChanges { most: 5 },
            _ => next_call(&mut picker, &used, "both"),
        };
        let mut play_both = || {
            meddle(&mut rival)?;
            let (ours, theirs) = (used.call(&call)?, rival.call(&call)?);
            ensure!(ours == theirs, "it gave {ours}\n    against {theirs}");
            ensure_same(&used, &rival, seed + turn)
        };
        play_both().with_context(|| format!("call {turn}, {call:?}\n    used against the other"))?;
    }
    Ok(())
}

#[test]
fn the_same_calls_give_the_same_bits() {
    check_all(seeds(0).step_by(3), |&seed| compare(seed, used(seed)?, used(seed)?, |_| Ok(())));
}

#[test]
fn a_restored_copy_continues_as_the_original_does() {
    check_all(seeds(1), |&seed| {
        let (mut copy, mut dice) = (used(seed)?, Dice::new(seed));
        copy.restore()?;
        compare(seed, used(seed)?, copy, |copy| if dice.below(5) == 0 { copy.restore() } else { Ok(()) })
    });
}

#[test]
fn a_clone_continues_as_the_original_does() {
    check_all(seeds(7), |&seed| compare(seed, used(seed)?, used(seed)?, Host::swap_for_clone));
}

#[test]
fn calls_that_are_taken_back_leave_no_trace() {
    check_all(seeds(8), |&seed| {
        let mut picker = Picker::new(seed + 77, used(seed)?.field.options());
        let mut stray =
            |host: &mut Host| (0..2).try_for_each(|_| host.call(&next_call(&mut picker, host, "aside")).map(drop));
        compare(seed, used(seed)?, used(seed)?, |host| host.try_out(&mut stray))
    });
}

#[test]
fn a_used_field_resets_as_a_fresh_one_does() {
    check_all(seeds(2), |&seed| {
        let (used, mut fresh) = (used(seed)?, start::made(seed, &start::options(seed))?);
        fresh.add_bodies_of(&used)?;
        fresh.field.reset(seed, None)?;
        compare(seed, used, fresh, |_| Ok(()))
    });
}

#[test]
fn a_reset_field_is_as_one_made_with_that_seed() {
    check_all(seeds(3), |&seed| {
        let (used, mut fresh) = (used(seed)?, start::made(seed, &start::options(seed))?);
        fresh.add_bodies_of(&used)?;
        compare(seed, used, fresh, |_| Ok(()))
    });
}

#[test]
fn a_field_reset_to_new_ground_is_as_one_made_with_it() {
    check_all(seeds(8), |&seed| {
        let mut options = start::options(seed);
        let [width, height] = options.size;
        let is_vast = options.size == SPARSE_SIZE;
        let rough = Values::Terraces { lowest: -0.1, rise: 0.07, has_holes: true };
        let heights: Vec<_> =
            (0..if is_vast { 1 } else { width * height }).map(|at| rough.at(at % width, at / width)).collect();
        let soils = [Preset::Loam.into(), Preset::Gravel.into()];
        options.materials = soils[..1 + seed as usize % 2].to_vec();
        // New materials bring their own angles.
        options.repose_angle = Options::new(1, 1, 1.0).repose_angle;
        let (mut used, mut episode) = (used(seed)?, Episode::new(seed));
        (episode.heights, episode.materials) = (&heights, &options.materials);
        used.field.reset_to(&episode)?;

        let mut fresh = Host::new(&options, (!is_vast).then_some(|x, y| rough.at(x, y)))?;
        if is_vast {
            fresh.call(&Call::WriteHeights(fresh.field.grid(), Write::Survey, Values::One(heights[0])))?;
            fresh.call(&Call::MarkStart)?;
        }
        fresh.add_bodies_of(&used)?;
        compare(seed, used, fresh, |_| Ok(()))
    });
}

#[test]
fn the_ground_alone_keeps_nothing_of_the_last_episode() {
    check_all(seeds(6), |&seed| {
        let mut used = used(seed)?;
        used.remove_bodies()?;
        used.field.reset(seed, None)?;
        compare(seed, used, start::made(seed, &start::options(seed))?, |_| Ok(()))
    });
}

#[test]
fn a_start_marked_in_the_middle_of_work_is_kept_whatever_follows() {
    check_all(seeds(4), |&seed| {
        let marked = || -> Result<Host> {
            let mut host = start::made(seed, &start::options(seed))?;
            play(&mut host, seed)?;
            host.field.mark_start()?;
            Ok(host)
        };
        let (mut used, mut fresh) = (marked()?, marked()?);
        let (poses, mut picker) = (used.poses(), Picker::new(!seed, used.field.options()));
        for _ in 0..CALLS {
            use Call::*;
            match next_call(&mut picker, &used, "later") {
                MarkStart | AddBody(..) | RemoveBody(_) | SetBodyOptions(..) | SetForceOptions(..) => {}
                Reset { repose_angle: Some(_), .. } => {}
                call => _ = used.call(&call)?,
            }
        }
        let loads = |host: &Host| host.field.bodies().map(|id| host.field.load(id).unwrap().steps).collect::<Vec<_>>();
        let (marked_loads, compaction) = (loads(&fresh), fresh.field.totals().compacted);
        for host in [&mut used, &mut fresh] {
            poses.iter().enumerate().try_for_each(|(body, &pose)| host.call(&Call::Teleport(body, pose)).map(drop))?;
            host.field.reset(seed, None)?;
            ensure!(loads(host) == marked_loads && host.field.totals().compacted == compaction, "a load is not kept");
        }
        compare(seed, used, fresh, |_| Ok(()))
    });
}

#[test]
fn take_changes_keeps_a_hosts_heights_true() {
    check_all(seeds(5), |&seed| {
        let mut host = used(seed)?;
        let mut picker = Picker::new(seed, host.field.options());
        for turn in 0..CALLS {
            let call = next_call(&mut picker, &host, "played");
            host.call(&call)?;
            if picker.one_in(20) {
                host.restore()?;
            }
            host.call(&Call::TakeChanges { most: usize::MAX }).with_context(|| format!("call {turn}, {call:?}"))?;
        }
        Ok(())
    });
}
