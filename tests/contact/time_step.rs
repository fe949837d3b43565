//! A body comes to rest, and at one depth, whatever the host's rate. Depths are in millimetres.

use glam::{DQuat, DVec3};

use super::{
    bodies::{Body, bucket, cube, mesh_wheel, plate, real_bucket, round_foot},
    check::{Check, conclude, highest, range},
    host::{Freedom, GRAVITY, Host},
    sweep::{Case, Sweep, has_real_meshes},
    table::Table,
};

/// In metres: room for the largest body and its berms.
const REACH: f64 = 4.0;
/// In seconds: slow enough for a load to count as steady.
const RAMP: f64 = 2.0;
/// In seconds, for a body to come to rest once it is loaded or let go. An overshoot is given back step by step, so it
/// also gets the second's steps, over the share of its mass that is given.
const SETTLING: (f64, f64) = (1.0, 45.0);
/// In seconds: the end of a run, in which the body must be still.
const WATCHED: f64 = 0.5;
/// In mm, in that time: half of the least difference in depth that counts.
const STILL: f64 = 1.0;
/// In mm. Under this depth, 2 mm is more than 10%.
const SHALLOW: f64 = 20.0;
/// In metres: a fall that ends at 3.1 m/s.
const DROP: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
enum Loading {
    /// Let go from so many metres up, and free.
    Dropped(f64),
    /// Free, while its weight comes on slowly.
    Lowered,
    /// Guided straight down by so many newtons, which come on slowly.
    Pressed(f64),
}

struct Outcome {
    depth: f64,
    /// The range of its depth while it should be still.
    unrest: f64,
    /// Its fastest rise, in percent of its fastest fall.
    rebound: f64,
}

fn load(case: &Case, loading: Loading, given_share_of_mass: f64) -> Outcome {
    let weight = GRAVITY * case.body.mass;
    let (height, ramp, freedom, force) = match loading {
        Loading::Dropped(height) => (height, 0.0, Freedom::Free, weight),
        Loading::Lowered => (0.0, RAMP, Freedom::Free, weight),
        Loading::Pressed(force) => (0.0, RAMP, Freedom::Along(DVec3::Z), force),
    };
    let mut host = Host::on_level(case, REACH, height);
    host.field.set_force_options(host.body, case.body.force_options(given_share_of_mass)).unwrap();
    let (mut depths, mut rises) = (Vec::new(), Vec::new());
    // An overshoot is given back more slowly under many times the weight that was told of.
    let slowness = if matches!(loading, Loading::Pressed(_)) && given_share_of_mass < 1.0 { 2.0 } else { 1.0 };
    let settling = SETTLING.0 + SETTLING.1 * slowness * case.dt() / given_share_of_mass;
    for time in case.times(ramp + settling + WATCHED) {
        host.fly(freedom, DVec3::NEG_Z * force * (time / ramp).min(1.0));
        rises.push(host.velocity.z);
        depths.extend((time > ramp + settling).then(|| 1e3 * host.depth()));
    }
    let rebound = 100.0 * highest(rises.iter().copied()) / highest(rises.iter().map(|rise| -rise));
    Outcome { depth: 1e3 * host.depth(), unrest: range(&depths), rebound }
}

/// Runs each case of a group, and records that it comes to rest.
fn load_all(group: &[Case], loading: Loading, given_share_of_mass: f64, still: &mut Check) -> Vec<Outcome> {
    let run = |case| {
        let outcome = load(case, loading, given_share_of_mass);
        still.record(format_args!("{case}, {loading:?}, {:.1} mm deep", outcome.depth), outcome.unrest);
        outcome
    };
    group.iter().map(run).collect()
}

fn depths(outcomes: &[Outcome]) -> Vec<f64> {
    outcomes.iter().map(|outcome| outcome.depth).collect()
}

/// Records how far each depth exceeds twice that of the fastest rate and the one step for which a host is blind.
fn record_overrun(check: &mut Check, group: &[Case], loading: Loading, depths: &[f64], reference: f64) {
    let height = if let Loading::Dropped(height) = loading { height } else { 0.0 };
    for (case, depth) in group.iter().zip(depths) {
        let blind_fall = 1e3 * ((2.0 * GRAVITY * height).sqrt() + GRAVITY * case.dt()) * case.dt();
        let label = format_args!("{case}, {loading:?}: {depth:.1} mm against {reference:.1} mm");
        check.record(label, depth - 2.0 * reference.max(0.0) - blind_fall);
    }
}

fn steady_loads() -> Vec<(Body, Loading)> {
    let mut loads = vec![
        (plate("1 kg plate", 1.0), Loading::Dropped(0.0)),
        (cube(), Loading::Lowered),
        (round_foot(), Loading::Pressed(31.0)),
        (bucket().weighing(300.0), Loading::Pressed(8e3)),
        (mesh_wheel(), Loading::Pressed(500.0)),
    ];
    // As it lies when it drags, on its floor.
    let dragging = DQuat::from_xyzw(0.777_146, 0.0, 0.629_320_4, 0.0).normalize();
    loads.extend(has_real_meshes().then(|| (real_bucket(dragging).weighing(300.0), Loading::Pressed(8e3))));
    loads
}

#[test]
fn a_steadily_loaded_body_rests_at_one_depth() {
    let mut spread = Check::at_most("steady depth over rates, % of it or of 20 mm", 8.0);
    let mut still = Check::at_most("unrest under a steady load, mm", STILL);
    let mut table = Table::default();
    for (body, loading) in steady_loads() {
        for group in Sweep::of(body).across_rates() {
            let depths = depths(&load_all(&group, loading, 1.0, &mut still));
            spread.record_spread(&group, &depths, SHALLOW, "mm");
            table.add(&group, &depths);
        }
    }
    table.save("steady_depth");
    conclude([spread, still]);
}

#[test]
fn a_dropped_body_rests_at_one_depth_and_hardly_rebounds() {
    let mut spread = Check::at_most("dropped depth over rates, %", 18.0);
    let mut rebound = Check::at_most("rebound, % of the impact speed", 2.5);
    let mut still = Check::at_most("unrest after a drop, mm", STILL);
    let mut table = Table::default();
    let rock = Body::ball("37 kg rock", 0.15, 37.0, 0.1);
    for body in [plate("1 kg plate", 1.0), plate("20 kg plate", 20.0), rock, mesh_wheel()] {
        for group in Sweep::of(body).starting_at(120).across_rates() {
            let outcomes = load_all(&group, Loading::Dropped(DROP), 1.0, &mut still);
            group.iter().zip(&outcomes).for_each(|(case, outcome)| rebound.record(case, outcome.rebound));
            spread.record_spread(&group, &depths(&outcomes), 0.0, "mm");
            table.add(&group, &depths(&outcomes));
        }
    }
    table.save("dropped_depth");
    conclude([spread, rebound, still]);
}

#[test]
fn nothing_falls_through() {
    let mut overrun = Check::at_most("depth beyond twice that at 1 kHz and a step's fall, mm", 0.0);
    let mut still = Check::at_most("unrest from 30 Hz up, mm", STILL);
    let bodies = [
        Body::cuboid("0.1 kg tile", [0.04, 0.04, 0.005], 0.1, 0.04),
        Body::ball("0.1 kg pebble", 0.02, 0.1, 0.02),
        plate("1 kg plate", 1.0),
        Body::cuboid("5 kg board", [0.3, 0.3, 0.01], 5.0, 0.08),
        mesh_wheel(),
        cube(),
        Body::cuboid("30 t block", [1.5, 1.0, 1.0], 30e3, 0.4),
    ];
    for body in bodies {
        let mut sweep = Sweep::of(body);
        sweep.rates.splice(..0, [30, 50]);
        for group in sweep.across_rates() {
            for loading in [0.0, DROP].map(Loading::Dropped) {
                let depths = depths(&load_all(&group, loading, 1.0, &mut still));
                record_overrun(&mut overrun, &group, loading, &depths, depths[depths.len() - 1]);
            }
        }
    }
    conclude([overrun, still]);
}

#[test]
fn a_mass_given_ten_times_too_low_is_stable() {
    /// In mm: ten times a step's fall from rest at 60 Hz, since an answer ten times too weak may take that long.
    const GIVE: f64 = 30.0;
    let mut overrun =
        Check::at_most("with a tenth of the mass, depth beyond twice the true one and a step's fall, mm", GIVE);
    let mut still = Check::at_most("unrest with a tenth of the mass, mm", STILL);
    let dropped = (plate("20 kg plate", 20.0), Loading::Dropped(DROP));
    for (body, loading) in steady_loads().into_iter().chain([dropped]) {
        for group in Sweep::of(body).across_rates() {
            let depths = depths(&load_all(&group, loading, 0.1, &mut still));
            record_overrun(&mut overrun, &group, loading, &depths, load(&group[group.len() - 1], loading, 1.0).depth);
        }
    }
    conclude([overrun, still]);
}

#[test]
fn a_mass_given_a_quarter_too_high_is_stable() {
    let mut still = Check::at_most("unrest with 1.25 times the mass, mm", STILL);
    for (body, loading) in steady_loads() {
        load_all(&Sweep::of(body).cases(), loading, 1.25, &mut still);
    }
    conclude([still]);
}
