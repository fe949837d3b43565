//! The specified rules, on pools small enough to work out on paper.

use talus::sleep::{Controller, Grain, Options, Policy, WakeVolume};

use super::support::{Host, grain_at};

const POLICIES: [Policy; 3] = [Policy::Radius, Policy::Quiet, Policy::WakeOnce];

fn row(count: usize) -> Host {
    Host::new((0..count).map(|x| grain_at([x as f64, 0.0, 0.0])))
}

fn with(policy: Policy) -> Options {
    options!(Options::default(); policy: policy)
}

fn point_at(x: f64) -> [WakeVolume; 1] {
    [WakeVolume::sphere([x, 0.0, 0.0], 0.0)]
}

/// How many updates with no volume it takes for grain 0 to sleep.
fn updates_until_asleep(sleep: &mut Controller, host: &mut Host) -> Option<usize> {
    (1..100).find(|_| sleep.update(host, &[], 0.0).is_ok() && host.grains[0].fixed)
}

#[test]
fn arm_freezes_what_is_strictly_below_both_thresholds_and_the_kept_height() {
    for policy in POLICIES {
        let mut host = Host::new([-2.0, -2.0, -2.0, -2.0, -1.0, -1.001].map(|z| grain_at([0.0, 0.0, z])));
        (host.grains[0].velocity[1], host.grains[1].velocity[1]) = (0.02, 0.0199);
        (host.grains[2].angular_velocity[2], host.grains[3].angular_velocity[2]) = (-2.0, -1.99);
        host.armed(options!(with(policy); keep_above_z: Some(-1.0)));
        assert_eq!(host.dynamic(), [0, 2, 4]);
    }
}

#[test]
fn the_reach_includes_its_boundary_and_grows_under_wake_once() {
    for (policy, woken) in POLICIES.into_iter().zip([3..=7, 3..=7, 2..=8]) {
        let mut host = row(11);
        let mut sleep = host.armed(options!(with(policy); halo: 0.5, extra_wake_distance: 1.0));
        sleep.update(&mut host, &[WakeVolume::sphere([5.0, 0.0, 0.0], 1.5)], 0.0).unwrap();
        assert_eq!(host.dynamic(), Vec::from_iter(woken));
    }
}

#[test]
fn each_policy_has_its_own_time_to_sleep() {
    let cases = [(with(Policy::Radius), Some(1)), (with(Policy::Quiet), Some(20)), (with(Policy::WakeOnce), None)];
    for (options, updates) in cases.into_iter().chain([(options!(Options::default(); quiet_steps: 0), Some(1))]) {
        let mut host = row(1);
        let mut sleep = host.armed(options);
        sleep.update(&mut host, &point_at(0.0), 0.0).unwrap();
        assert_eq!(updates_until_asleep(&mut sleep, &mut host), updates);
    }
}

#[test]
fn movement_or_a_reach_resets_the_quiet_counter() {
    for (speed, x) in [(1.0, 9.0), (0.0, 0.0)] {
        let mut host = row(1);
        let mut sleep = host.armed(Options::default());
        sleep.update(&mut host, &point_at(0.0), 0.0).unwrap();
        (0..19).for_each(|_| sleep.update(&mut host, &[], 0.0).unwrap());
        host.grains[0].velocity[0] = speed;
        sleep.update(&mut host, &point_at(x), 0.0).unwrap();
        host.grains[0].velocity[0] = 0.0;
        assert_eq!(updates_until_asleep(&mut sleep, &mut host), Some(20));
    }
}

#[test]
fn a_grain_that_is_not_finite_never_sleeps() {
    for policy in POLICIES {
        let mut host = row(3);
        host.grains[0].position[0] = f64::NAN;
        host.grains[1].velocity[2] = f64::INFINITY;
        let mut sleep = host.armed(with(policy));
        assert_eq!(updates_until_asleep(&mut sleep, &mut host), None);
        assert_eq!(host.dynamic(), [0, 1]);
    }
}

#[test]
fn a_grain_fixed_before_arm_is_never_toggled() {
    let mut host = Host::new([Grain { fixed: true, ..Grain::default() }]);
    let mut sleep = host.armed(Options::default());
    sleep.update(&mut host, &point_at(0.0), 0.0).unwrap();
    sleep.release(&mut host).unwrap();
    assert!(host.toggles.is_empty());
}

#[test]
fn wake_transitions_count_updates_alone_and_last_until_the_next_arm() {
    let mut host = row(5);
    let mut sleep = host.armed(with(Policy::Radius));
    for x in [0.0, 0.0, 1.0, 0.0] {
        sleep.update(&mut host, &point_at(x), 0.0).unwrap();
    }
    sleep.release(&mut host).unwrap();
    let stats = sleep.stats();
    assert_eq!((stats.wake_transitions, stats.sleep_transitions, stats.updates), (3, 2, 4));
    assert_eq!((stats.last_wakes, stats.last_sleeps, stats.mean_awake_share), (1, 1, 0.2));
    sleep.arm(&mut host).unwrap();
    assert_eq!(sleep.wake_transitions(), 0);
}

#[test]
fn extreme_places_and_sizes_are_handled() {
    let mut host = Host::new([0.0, 0.0, 1e-300, 1.0, -1e300, f64::MAX].map(|x| grain_at([x, 0.0, 0.0])));
    let mut sleep = host.armed(Options::default());
    sleep.update(&mut host, &point_at(-1e300), 0.0).unwrap();
    assert_eq!(host.dynamic(), [4]);
    sleep.update(&mut host, &[WakeVolume::sphere([0.0; 3], f64::MAX)], 0.0).unwrap();
    assert_eq!(sleep.sleeping_count(), 0);
}

#[test]
fn a_pool_larger_than_one_read_is_armed_whole() {
    let mut host = Host::block([50, 50, 30]);
    assert_eq!(host.armed(Options::accurate()).sleeping_count(), 75_000);
    assert_eq!(host.reads.concat(), Vec::from_iter(0..75_000));
}
