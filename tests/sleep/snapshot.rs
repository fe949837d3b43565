//! An armed controller's snapshot: the committed one still opens, and damaged ones are refused.

use talus::{
    Error,
    sleep::{Controller, Options, Removal, WakeVolume},
};

use super::support::Host;

/// `first_part` as format 1 saved it. Never make it again: every later version has to open these bytes.
const FIXTURE: &[u8] = include_bytes!("../fixtures/sleep_v1.snapshot");

fn advance(sleep: &mut Controller, host: &mut Host, steps: std::ops::Range<u32>) {
    for step in steps {
        sleep.update(host, &[WakeVolume::sphere([0.02 * f64::from(step), 0.0, 0.0], 0.01)], 0.001).unwrap();
    }
}

fn first_part() -> (Controller, Host) {
    let mut host = Host::block([12, 2, 2]);
    host.grains[5].fixed = true;
    let guards = options!(Options::specified(); impact_speed: 0.1, support_shift: 0.2, guard_mid_air: true);
    let mut sleep =
        host.armed(options!(guards; halo: 0.035, quiet_steps: 4, keep_above_z: Some(1.0), wake_upward: true));
    advance(&mut sleep, &mut host, 0..9);
    (sleep, host)
}

#[test]
fn the_committed_snapshot_continues_on_a_true_checkpoint_as_the_original_does() {
    let (mut sleep, mut host) = first_part();
    let mut checkpoint = host.clone();
    sleep.sleeping_grains().for_each(|index| checkpoint.grains[index as usize].fixed = false);
    assert_eq!(checkpoint.dynamic().len(), 47);

    let mut restored = Controller::restore(FIXTURE).unwrap();
    restored.attach(&mut checkpoint).unwrap();
    assert_eq!(checkpoint.grains, host.grains);
    (host.toggles, checkpoint.toggles) = (Vec::new(), Vec::new());
    advance(&mut sleep, &mut host, 9..25);
    advance(&mut restored, &mut checkpoint, 9..25);
    assert!(host.toggles.len() > 10);
    assert_eq!(checkpoint.toggles, host.toggles);
    assert_eq!(restored.save(), sleep.save());
}

#[test]
fn truncated_or_altered_bytes_are_refused() {
    for at in 0..FIXTURE.len() {
        let mut altered = FIXTURE.to_vec();
        altered[at] ^= 0x10;
        for bytes in [&FIXTURE[..at], &altered] {
            assert!(matches!(Controller::restore(bytes), Err(Error::BadSnapshot(_))));
        }
    }
}

#[test]
fn altered_bytes_with_a_right_checksum_are_refused_or_usable() {
    // Today's format, with a period and a grain that has lost its support.
    let mut host = Host::block([7, 7, 1]);
    let mut sleep = host.armed(options!(Options::accurate(); period: [0.28, 0.0, 0.0]));
    sleep.grains_removed(&[0], Removal::SwapWithLast).unwrap();
    [FIXTURE, &sleep.save().unwrap()].into_iter().for_each(alter_each_byte);
}

fn alter_each_byte(saved: &[u8]) {
    let (_, host) = first_part();
    let mut refused = 0;
    for (at, value) in (12..saved.len() - 4).flat_map(|at| [0, 2, 0x7f, 0xff].map(|value| (at, value))) {
        let mut bytes = saved[..saved.len() - 4].to_vec();
        bytes[at] = value;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let (Ok(mut sleep), mut host) = (Controller::restore(&bytes), host.clone()) else {
            refused += 1;
            continue;
        };
        sleep.attach(&mut host).unwrap();
        advance(&mut sleep, &mut host, 9..12);
        sleep.release(&mut host).unwrap();
    }
    assert!(refused > 100);
}

#[test]
fn attach_refuses_a_pool_of_another_size() {
    let attached = Controller::restore(FIXTURE).unwrap().attach(&mut Host::block([1, 1, 1]));
    assert_eq!(attached, Err(Error::CountChanged { armed: 48, now: 1 }));
}
