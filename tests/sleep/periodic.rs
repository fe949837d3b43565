//! Reaches and guards wrap round a periodic box. `model.rs` also plays random hosts with seams through the pool.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::sleep::{Controller, Options, Removal, Shape, WakeVolume};

use super::support::{Host, RADIUS, grain_at};

#[test]
fn a_volume_wakes_what_its_copies_in_the_boxes_around_would() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut wrapped = 0;
    for _ in 0..200 {
        let mut vector = |scale: f64| [(); 3].map(|()| random.random_range(-scale..scale));
        let (corner, center, velocity, dice) = (vector(5.0), vector(0.5), vector(10.0), vector(1.0));
        let wedge = dice[0] > 0.0;
        let period = [0.8, if dice[1] > 0.0 { 0.16 } else { 0.0 }, if !wedge && dice[2] > 0.0 { 0.32 } else { 0.0 }];
        let placed = |point: [f64; 3]| [0, 1, 2].map(|axis| corner[axis] + point[axis]);
        let shape = if dice[2].abs() > 0.5 {
            Shape::Sphere { radius: 0.05 }
        } else {
            Shape::Box { half_extents: [0.1, 0.02, 0.05] }
        };
        let volume = WakeVolume {
            velocity,
            rotation: [1.0, dice[0], dice[1], dice[2]],
            ..WakeVolume::new(shape, placed(center))
        };
        let options = options!(if wedge { Options::accurate() } else { Options::specified() }; halo: 0.05);
        let woken = |period: [f64; 3], volumes: &[WakeVolume]| {
            let mut host = Host::block([20, 4, 8]);
            host.grains.iter_mut().for_each(|grain| grain.position = placed(grain.position));
            let mut sleep = host.armed(options!(options; period: period));
            sleep = Controller::restore(&sleep.save().unwrap()).unwrap();
            sleep.update(&mut host, volumes, 0.01).unwrap();
            host.dynamic()
        };
        let mut copies = vec![volume];
        for (axis, length) in period.into_iter().enumerate().filter(|&(_, length)| length > 0.0) {
            let most = (2.0 / length) as i32;
            let moved = |mut copy: WakeVolume, count: i32| {
                copy.center[axis] += length * f64::from(count);
                copy
            };
            copies = copies.iter().flat_map(|&copy| (-most..=most).map(move |count| moved(copy, count))).collect();
        }
        let found = woken(period, &[volume]);
        assert_eq!(found, woken([0.0; 3], &copies));
        wrapped += usize::from(found != woken([0.0; 3], &[volume]));
    }
    assert!(wrapped > 50);
}

#[test]
fn the_guards_reach_across_a_seam_on_any_axis() {
    for axis in 0..3 {
        let along = |length: f64| [0, 1, 2].map(|other| if other == axis { length } else { 0.0 });
        let pair = || Host::new([along(1.0 - RADIUS), along(RADIUS)].map(grain_at));
        let options = options!(Options::default(); period: along(1.0), impact_speed: 0.1, support_shift: 0.1);

        let mut host = pair();
        host.grains[0].velocity = along(1.0);
        host.armed(options).update(&mut host, &[], 0.001).unwrap();
        assert_eq!(host.dynamic(), [0, 1]);

        let mut host = pair();
        let mut sleep = host.armed(options);
        host.grains.remove(0);
        sleep.grains_removed(&[0], Removal::KeepOrder).unwrap();
        sleep.update(&mut host, &[], 0.001).unwrap();
        assert_eq!(host.dynamic(), [0]);
    }
}

#[test]
fn a_reach_over_countless_periods_wakes_everything() {
    let mut host = Host::block([3, 3, 3]);
    let mut sleep = host.armed(options!(Options::default(); period: [1e-9; 3]));
    sleep.update(&mut host, &[WakeVolume::sphere([1e9; 3], 1e12)], 0.001).unwrap();
    assert_eq!(host.dynamic().len(), 27);
}

#[test]
fn a_bad_period_is_refused_by_name() {
    for length in [-1.0, 1e-10, 1e13, f64::NAN] {
        let refusal = Controller::new(options!(Options::default(); period: [0.0, length, 0.0])).err().unwrap();
        assert!(refusal.to_string().contains("period[1]"));
    }
}
