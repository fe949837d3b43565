//! Loads under acceleration, noise and rocking, and on belts.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::soil::{Field, Model, Preset};

use super::rig::*;

/// A tray 0.8 m square at `height`, with as much sand as it holds, that has been at rest.
fn heaped(model: Model, cell: f64, height: f64, rotation: DQuat) -> (Field, Mover) {
    let mut options = site(Preset::DrySand, cell);
    options.model = model;
    let mut field = Field::new(&options).unwrap();
    let tray = Mover::new(&mut field, &[slab([0.4, 0.4, 0.02], [0.0; 3])], DVec3::Z * height, rotation, 0.0);
    field.pour([0.0, 0.0, height + 0.5], if height < 0.1 { 0.03 } else { 0.1 }, 0).unwrap();
    field.settle(|_| true).unwrap();
    (0..2).for_each(|_| _ = field.step(0.01).unwrap());
    assert!(tray.volume(&field) > 0.025);
    (field, tray)
}

/// The share of its load that a tray keeps when `drive` sets its velocities, by the time, for so many seconds.
fn kept((mut field, mut tray): (Field, Mover), seconds: f64, rate: f64, mut drive: impl FnMut(&mut Mover, f64)) -> f64 {
    let (volume, mass) = (tray.volume(&field), field.totals().mass);
    for step in 1..=(seconds * rate) as u32 {
        drive(&mut tray, f64::from(step) / rate);
        tray.step(&mut field, 1.0 / rate);
    }
    assert_eq!(field.totals().mass, mass);
    tray.volume(&field) / volume
}

fn aloft(cell: f64) -> (Field, Mover) {
    heaped(Model::Dynamic, cell, 3.0, DQuat::IDENTITY)
}

#[test]
fn a_tray_keeps_its_heap_at_a_tenth_of_gravity_and_loses_it_at_more_than_one() {
    for (rate, (cell, heading)) in RATES.into_iter().zip([(0.025, 0.0), (0.05, 0.6), (0.1, 2.4)]) {
        let way = DQuat::from_rotation_z(heading) * DVec3::X;
        let at = |share: f64| kept(aloft(cell), 1.0, rate, |tray, time| tray.velocity = way * (share * GRAVITY * time));
        assert_eq!(at(0.1), 1.0);
        assert_within(format!("kept at 0.4 g and {rate} Hz"), at(0.4), 0.3..=0.85);
        assert_within(format!("kept at 1.3 g and {rate} Hz"), at(1.3), 0.0..=0.02);
    }
}

#[test]
fn a_tray_on_the_ground_loses_its_heap_too() {
    let pushed = |share: f64| {
        let rig = heaped(Model::Dynamic, 0.05, 0.02, DQuat::IDENTITY);
        kept(rig, 1.0, 120.0, |tray, time| tray.velocity.x = share * GRAVITY * time)
    };
    assert_within("kept at 0.1 g", pushed(0.1), 0.99..=1.01);
    assert_within("kept at 1.3 g", pushed(1.3), 0.0..=0.05);
}

#[test]
fn a_hard_stop_spills_forwards_and_a_jolt_spills_little() {
    for rate in RATES {
        let stopped = |speed: f64| {
            let (mut field, mut tray) = aloft(0.05);
            let volume = tray.volume(&field);
            field.settle(|_| true).unwrap();
            for step in 0..(0.5 * rate) as u32 {
                tray.velocity.x = if f64::from(step) < 0.1 * rate { speed } else { 0.0 };
                tray.step(&mut field, 1.0 / rate);
            }
            assert!(field.parcels().all(|it| it.velocity[0] >= 0.0));
            tray.volume(&field) / volume
        };
        assert_within(format!("kept from 0.5 m/s at {rate} Hz"), stopped(0.5), 0.93..=1.0);
        assert_within(format!("kept from 4 m/s at {rate} Hz"), stopped(4.0), 0.0..=0.3);
    }
}

#[test]
fn a_fast_swing_spills_and_a_slow_one_does_not() {
    let swung = |most: f64| {
        kept(aloft(0.05), 4.0, 120.0, |tray, time| {
            tray.spin.z = most * (time / 3.0).min(1.0);
            tray.velocity = tray.spin.cross(tray.position + DVec3::X * 2.0);
        })
    };
    assert_eq!(swung(0.6), 1.0);
    assert_within("kept at 2.2 rad/s", swung(2.2), 0.0..=0.1);
}

#[test]
fn a_tray_that_leans_into_its_acceleration_keeps_more() {
    let leaning = |angle: f64| {
        kept(aloft(0.05), 1.5, 120.0, |tray, time| {
            let lean = 0.5 * ((time - 0.1) / 0.8).clamp(0.0, 1.0);
            tray.velocity.x += GRAVITY * (0.5 * (time / 0.8).min(1.0)).tan() / 120.0;
            tray.rotation = DQuat::from_rotation_y(lean * angle);
        })
    };
    assert_within("kept when it leans", leaning(1.0), 0.7..=1.0);
    assert_within("kept when it does not", leaning(0.0), 0.0..=0.45);
}

#[test]
fn a_tray_that_stops_rising_tosses_its_load_and_catches_it() {
    let (mut field, mut tray) = aloft(0.05);
    let (steps, mut most_flying) = (field.load(tray.id).unwrap().steps, 0);
    for step in 0..240 {
        tray.velocity.z = if step < 60 { 3.0 } else { 0.0 };
        tray.step(&mut field, 1.0 / 120.0);
        most_flying = most_flying.max(field.totals().flying);
    }
    assert_eq!(most_flying, steps);
    assert_within("caught", field.load(tray.id).unwrap().steps as f64 / steps as f64, 0.95..=1.0);
}

#[test]
fn noise_in_the_poses_wears_nothing_away() {
    for rate in RATES {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut noise = move || DVec3::from([(); 3].map(|()| f64::from(random.next_u32()) / f64::from(u32::MAX) - 0.5));
        let shaken = kept(aloft(0.05), 3.0, rate, |tray, _| {
            (tray.position, tray.rotation) =
                (DVec3::Z * 3.0 + noise() * 0.002, DQuat::from_scaled_axis(noise() * 0.002));
        });
        assert_eq!(shaken, 1.0, "at {rate} Hz");
    }
}

#[test]
fn rocking_by_two_degrees_does_not_wear_a_heap_away_in_either_model() {
    for (model, round) in [(Model::Static, 0.0), (Model::Static, 1.0), (Model::Dynamic, 0.5)] {
        let [once, often] = [2.0, 24.0].map(|seconds| {
            kept(heaped(model, 0.05, 3.0, DQuat::IDENTITY), seconds, 60.0, |tray, time| {
                let (sin, cos) = (TAU * time / 2.0).sin_cos();
                let tilt = DVec3::new(round * cos * time.min(1.0), sin, 0.0);
                tray.rotation = DQuat::from_scaled_axis(tilt * 2_f64.to_radians());
            })
        });
        // A heap at its repose angle does shed a little when it is first tilted.
        assert_within("kept after one cycle", once, 0.98..=1.0);
        assert_eq!(often, once);
    }
}

#[test]
fn a_belt_carries_its_load_along_and_throws_it_off_the_end() {
    for (rate, heading, height) in [(60.0, 0.0, 2.0), (500.0, 0.9, 2.0), (120.0, 0.3, 0.05)] {
        let (mut field, rotation) =
            (Field::new(&site(Preset::DrySand, 0.05)).unwrap(), DQuat::from_rotation_z(heading));
        let way = rotation * DVec3::X;
        let mut belt = Mover::new(&mut field, &[slab([1.5, 0.4, 0.05], [0.0; 3])], DVec3::Z * height, rotation, 0.0);
        field.pour((DVec3::Z * 3.0 - way).into(), 0.005, 0).unwrap();
        field.settle(|_| true).unwrap();
        let before = field.load(belt.id).unwrap();
        (0..rate as u32).for_each(|_| _ = belt.step_with(&mut field, way * -1.5, 1.0 / rate));
        let after = field.load(belt.id).unwrap();
        assert_eq!(after.steps, before.steps);
        assert_within(
            "the miss",
            (DVec3::from(after.center) - DVec3::from(before.center)).distance(way * 1.5),
            0.0..=0.08,
        );
        // One that lies on the ground digs that up too.
        if height < 1.0 {
            continue;
        }
        (0..2 * rate as u32).for_each(|_| _ = belt.step_with(&mut field, way * -1.5, 1.0 / rate));
        let beyond = (raised(&field, 4.0).0.dot(way) - 1.5) / (1.5 * (2.0 * (height + 0.08) / GRAVITY).sqrt());
        assert_within("the throw, over a stone's", beyond, 0.6..=1.3);
    }
}

#[test]
fn what_falls_off_the_tail_of_a_rising_belt_reaches_the_ground() {
    let (mut field, rotation) = (Field::new(&site(Preset::DrySand, 0.1)).unwrap(), DQuat::from_rotation_y(-0.2));
    let mut belt = Mover::new(&mut field, &[slab([2.0, 0.4, 0.05], [0.0; 3])], DVec3::Z * 2.2, rotation, 0.0);
    field.pour([-1.9, 0.0, 2.3], 0.05, 0).unwrap();
    (0..300).for_each(|_| _ = belt.step_with(&mut field, rotation * DVec3::X * -2.0, 1.0 / 60.0));
    assert_eq!((field.totals().flying, field.totals().loads), (0, 0));
}
