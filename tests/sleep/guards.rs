//! What the wedge, the sweep and the guards promise.

use glam::DVec3;
use talus::sleep::{Controller, Grain, Options, Policy, Removal, Shape, UpAxis, WakeVolume};

use super::support::{Host, RADIUS, grain_at};

const GRAVITY: f64 = 9.81;

/// Tosses a grain off a block, arms at `arm_step`, and gives the height above the block at which the grain froze.
fn height_of_freezing(options: Options, dt: f64, arm_step: usize) -> Option<f64> {
    let mut host = Host::block([3, 3, 2]);
    let (tossed, rest) = (17, 2.0 * RADIUS);
    host.grains[tossed].velocity[2] = 0.1 * GRAVITY;
    let mut sleep = None;
    for step in 0..(0.4 / dt) as usize {
        if step >= arm_step {
            sleep.get_or_insert_with(|| host.armed(options)).update(&mut host, &[], dt).unwrap();
        }
        let grain = &mut host.grains[tossed];
        if grain.fixed {
            return Some(grain.position[2] - rest);
        }
        grain.velocity[2] -= GRAVITY * dt;
        grain.position[2] += grain.velocity[2] * dt;
        if grain.position[2] <= rest {
            (grain.position[2], grain.velocity[2]) = (rest, 0.0);
        }
    }
    None
}

#[test]
fn a_tossed_grain_never_sleeps_in_flight() {
    let dt = 1e-4;
    for policy in [Policy::Radius, Policy::Quiet, Policy::WakeOnce] {
        let (plain, guarded) =
            (options!(Options::default(); policy: policy), options!(Options::accurate(); policy: policy));
        let apex = (0.1 / dt) as usize;
        assert!(height_of_freezing(plain, dt, apex).unwrap() > 2.0 * RADIUS);
        for arm_step in [0, apex / 2, apex] {
            assert_eq!(height_of_freezing(guarded, dt, arm_step), (policy != Policy::WakeOnce).then_some(0.0));
        }
    }
}

#[test]
fn by_default_a_grain_does_not_sleep_at_the_top_of_its_bounce() {
    for dt in [1e-5, 1e-4, 1e-3] {
        assert_eq!(height_of_freezing(Options::default(), dt, 0), Some(0.0), "at a step of {dt} s");
    }
    assert!(height_of_freezing(Options::specified(), 1e-4, 0).unwrap() > 2.0 * RADIUS);
}

#[test]
fn by_default_no_sleeper_roofs_in_a_buried_sphere_though_radii_velocities_and_dt_are_missing() {
    let woken_on_top = |options| {
        let mut host = Host::block([61, 1, 26]);
        host.grains.iter_mut().for_each(|grain| grain.radius = 0.0);
        host.armed(options).update(&mut host, &[WakeVolume::sphere([1.2, 0.0, 0.3], 0.1)], 0.0).unwrap();
        assert!(host.grains[..61].iter().filter(|grain| grain.fixed).count() > 40, "the floor stays asleep");
        host.grains[25 * 61..].iter().filter(|grain| !grain.fixed).count()
    };
    // 0.8 m above the underside, the reach of 0.45 m has widened to 0.997 m, or 24 whole grains on each side.
    assert_eq!(woken_on_top(Options::default()), 49);
    assert_eq!(woken_on_top(Options::specified()), 0);
    assert_eq!(woken_on_top(options!(Options::default(); wake_upward: false)), 0);
}

/// Drives a sphere through a bed whose awake grains it stirs, and gives the share of updates that change the sleepers.
fn share_of_changes(options: Options, dt: f64, tells_motion: bool) -> f64 {
    const UPDATES: u32 = 200;
    let mut host = Host::block([50, 30, 6]);
    for (index, grain) in host.grains.iter_mut().enumerate() {
        grain.position[0] += 0.002 * (index as f64).sin();
    }
    let mut sleep = host.armed(options);
    let mut changes = 0;
    for update in 0..UPDATES {
        let center = [0.5 + 0.5 * dt * f64::from(update), 0.6, 0.1];
        let distance = |grain: &Grain| DVec3::from(grain.position).distance(center.into());
        for (index, grain) in (0..).zip(&mut host.grains).filter(|(_, grain)| !grain.fixed) {
            grain.velocity[0] = if distance(grain) < 0.6 && (index + update) % 97 == 0 { 0.1 } else { 0.0 };
        }
        let velocity = [if tells_motion { 0.5 } else { 0.0 }, 0.0, 0.0];
        let volume = WakeVolume { velocity, ..WakeVolume::sphere(center, 0.1) };
        host.toggles.clear();
        sleep.update(&mut host, &[volume], if tells_motion { dt } else { 0.0 }).unwrap();
        changes += u32::from(!host.toggles.is_empty());
        assert!(host.grains.iter().all(|grain| !grain.fixed || distance(grain) > 0.1 + options.halo));
    }
    f64::from(changes) / f64::from(UPDATES)
}

#[test]
fn the_preset_changes_the_sleepers_in_at_most_a_quarter_of_the_updates_and_leaves_none_near_a_volume() {
    for (dt, tells_motion) in [(1e-3, true), (1e-3, false), (1.0 / 240.0, false), (1.0 / 60.0, true)] {
        let share = share_of_changes(Options::accurate(), dt, tells_motion);
        assert!(share <= 0.25, "{share} at a step of {dt} s");
    }
    assert!(share_of_changes(options!(Options::accurate(); batch_updates: 1), 1e-3, true) > 0.5);
}

#[test]
fn a_volume_that_jumps_and_a_removal_do_not_wait_for_a_batch() {
    let mut host = Host::block([40, 1, 2]);
    let mut sleep = host.armed(options!(Options::accurate(); halo: 0.01, batch_updates: 1000));
    for index in [0, 20] {
        let volume = WakeVolume::sphere(host.grains[index].position, 0.0);
        sleep.update(&mut host, &[volume], 0.001).unwrap();
        assert!(!host.grains[index].fixed);
    }
    host.grains.remove(30);
    sleep.grains_removed(&[30], Removal::KeepOrder).unwrap();
    sleep.update(&mut host, &[], 0.001).unwrap();
    assert!(!host.grains[69].fixed);
}

#[test]
fn a_clump_in_the_air_is_not_frozen_by_arm() {
    let mut host = Host::block([2, 2, 2]);
    host.grains.extend([[0.0, 0.0, 1.0], [0.0, 2.0 * RADIUS, 1.0]].map(grain_at));
    host.armed(Options::accurate());
    assert_eq!(host.dynamic(), [8, 9]);
}

#[test]
fn an_object_that_moves_three_halos_a_step_touches_no_sleeper() {
    let (halo, dt, radius) = (0.1, 0.01, 0.05);
    let sleepers_touched = |shape, speed| {
        let mut host = Host::block([60, 5, 5]);
        let mut sleep = host.armed(options!(Options::default(); halo: halo));
        let mut touched = 0;
        for start in (0..7).map(|step| f64::from(step) * 3.0 * halo) {
            let volume = WakeVolume { velocity: [speed, 0.0, 0.0], ..WakeVolume::new(shape, [start, 0.08, 0.08]) };
            sleep.update(&mut host, &[volume], dt).unwrap();
            let near = |value: f64, low: f64, high: f64| (value - value.clamp(low, high)).abs() <= radius + RADIUS;
            let swept =
                |[x, y, z]: [f64; 3]| near(x, start, start + 3.0 * halo) && near(y, 0.08, 0.08) && near(z, 0.08, 0.08);
            touched += host.grains.iter().filter(|grain| grain.fixed && swept(grain.position)).count();
        }
        touched
    };
    let capsule = Shape::Capsule { radius, half_length: 0.001 };
    for shape in [Shape::Sphere { radius }, capsule, Shape::Box { half_extents: [radius; 3] }] {
        assert_eq!(sleepers_touched(shape, 3.0 * halo / dt), 0);
        assert!(sleepers_touched(shape, 0.0) > 0);
    }
}

#[test]
fn the_wedge_opens_upward_and_ahead_along_any_up_axis() {
    let eighth_turn = std::f64::consts::FRAC_PI_4;
    for up_axis in [UpAxis::X, UpAxis::Y, UpAxis::Z] {
        let turned = |mut point: [f64; 3]| {
            point.rotate_right((up_axis as usize + 1) % 3);
            point
        };
        let inside = [[0.0, 0.0, 9.0], [-1.05, 0.0, 1.0], [2.05, 0.0, 1.0], [0.5, 1.05, 1.0]];
        let outside = [[0.0, 0.0, -0.15], [-1.15, 0.0, 1.0], [2.15, 0.0, 1.0], [0.5, 1.15, 1.0]];
        let mut host = Host::new(inside.into_iter().chain(outside).map(turned).map(grain_at));
        let wedge = options!(Options::default(); wake_upward: true, wedge_angle: eighth_turn, wedge_lean: eighth_turn);
        let mut sleep = host.armed(options!(wedge; halo: 0.1, up_axis: up_axis));
        let volume = WakeVolume { velocity: turned([1.0, 0.0, 0.0]), ..WakeVolume::sphere([0.0; 3], 0.0) };
        sleep.update(&mut host, &[volume], 0.0).unwrap();
        assert_eq!(host.dynamic(), [0, 1, 2, 3]);
    }
}

#[test]
fn only_a_hard_approach_wakes_a_sleeper() {
    for (velocity, woken) in [([-1.1, 0.0, 0.0], 1), ([-0.9, 0.0, 0.0], 0), ([5.0, 0.0, 0.0], 0), ([0.0, 5.0, 0.0], 0)]
    {
        let mut host = Host::block([3, 1, 1]);
        host.grains[2].velocity = velocity;
        let mut sleep = host.armed(options!(Options::default(); impact_speed: 1.0));
        sleep.update(&mut host, &[], 0.001).unwrap();
        assert_eq!((sleep.stats().impact_wakes, host.grains[1].fixed), (woken, woken == 0));
    }
}

#[test]
fn a_sleeper_wakes_when_the_grain_under_it_leaves_or_is_removed() {
    let options = options!(Options::default(); support_shift: 0.25);
    let mut host = Host::block([1, 1, 4]);
    host.grains[1].velocity[0] = 1.0;
    let mut sleep = host.armed(options);
    for (x, dynamic) in [(0.2 * RADIUS, vec![1]), (0.3 * RADIUS, vec![1, 2])] {
        host.grains[1].position[0] = x;
        sleep.update(&mut host, &[], 0.001).unwrap();
        assert_eq!(host.dynamic(), dynamic);
    }
    assert_eq!(sleep.stats().support_wakes, 1);

    let mut host = Host::block([1, 1, 4]);
    let mut sleep = host.armed(options);
    host.grains.remove(1);
    sleep.grains_removed(&[1], Removal::KeepOrder).unwrap();
    sleep.update(&mut host, &[], 0.001).unwrap();
    assert_eq!(host.dynamic(), [1]);
}

/// Steps a stack of grains, lowest first, that fall until they meet the floor or each other.
fn let_stack_fall(stack: &mut [Grain], dt: f64) {
    let mut lowest = 0.0;
    for grain in stack {
        if !grain.fixed {
            grain.velocity[2] -= GRAVITY * dt;
            grain.position[2] += grain.velocity[2] * dt;
            if grain.position[2] <= lowest {
                (grain.position[2], grain.velocity[2]) = (lowest, 0.0);
            }
        }
        lowest = grain.position[2] + 2.0 * RADIUS;
    }
}

#[test]
fn a_stack_comes_down_and_sleeps_again_when_its_foot_is_removed_whatever_the_options() {
    for policy in [Policy::Radius, Policy::Quiet, Policy::WakeOnce] {
        for (radius, dt) in [(RADIUS, 1e-3), (RADIUS, 2e-5), (0.0, 1e-3), (f64::NAN, 1e-3)] {
            let mut host = Host::block([1, 1, 5]);
            host.grains.push(grain_at([1.0, 0.0, 0.0]));
            host.grains.iter_mut().for_each(|grain| grain.radius = radius);
            let mut sleep = host.armed(options!(Options::default(); policy: policy));
            host.grains.remove(0);
            sleep.grains_removed(&[0], Removal::KeepOrder).unwrap();
            for step in 0..(0.5 / dt) as usize {
                if step % 7 == 0 {
                    sleep = Controller::restore(&sleep.save().unwrap()).unwrap();
                }
                sleep.update(&mut host, &[], dt).unwrap();
                let_stack_fall(&mut host.grains[..4], dt);
            }
            let top = host.grains[3].position[2];
            assert!((top - 6.0 * RADIUS).abs() < 0.1 * RADIUS, "{policy:?}, radius {radius}, dt {dt}: top at {top}");
            assert_eq!(host.dynamic().len(), if policy == Policy::WakeOnce { 4 } else { 0 });
        }
    }
}

#[test]
fn removing_an_awake_grain_wakes_what_fell_asleep_on_it_where_it_lies_now() {
    let mut host = Host::new([[1.0, 0.0, 0.0], [0.0, 0.0, 2.0 * RADIUS]].map(grain_at));
    host.grains[0].angular_velocity[0] = 9.0;
    let mut sleep = host.armed(Options::default());
    host.grains[0].position[0] = 0.0;
    sleep.update(&mut host, &[], 0.001).unwrap();
    host.grains.swap_remove(0);
    sleep.grains_removed(&[0], Removal::SwapWithLast).unwrap();
    sleep.update(&mut host, &[], 0.001).unwrap();
    assert_eq!(host.dynamic(), [0]);
}

#[test]
fn a_grain_at_an_absurd_speed_is_swept_over_a_thousand_radii_and_no_further() {
    for speed in [1e6, 1e150, 1e308] {
        let mut host = Host::new([0.0, 1.0, 999.0, 1010.0].map(|radii| grain_at([radii * RADIUS / 3f64.sqrt(); 3])));
        host.grains[0].velocity = [speed; 3];
        let mut sleep = host.armed(options!(Options::default(); impact_speed: 0.025));
        sleep.update(&mut host, &[], 0.01).unwrap();
        assert_eq!(host.dynamic(), [0, 1, 2], "at {speed} m/s");
    }
}
