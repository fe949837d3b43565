//! What a sleep controller shows on opening.

use talus::{
    Result,
    sleep::{Controller, Grain, Pool, WakeVolume},
};

use super::{Record, checksum, describe, prefixed};

/// A block of touching grains, of which the host has fixed one.
struct Block {
    grains: Vec<Grain>,
}

impl Default for Block {
    fn default() -> Self {
        let grain = |index: u32| Grain {
            position: [index % 12, index / 12 % 2, index / 24].map(|count| 0.04 * f64::from(count)),
            radius: 0.02,
            fixed: index == 5,
            ..Grain::default()
        };
        Self { grains: (0..48).map(grain).collect() }
    }
}

impl Pool for Block {
    fn id(&self) -> u64 {
        0xfedc_ba98_7654_3210
    }

    fn count(&self) -> usize {
        self.grains.len()
    }

    fn read(&mut self, indices: &[u32], grains: &mut [Grain]) -> Result<()> {
        indices.iter().zip(grains).for_each(|(&index, grain)| *grain = self.grains[index as usize]);
        Ok(())
    }

    fn set_fixed(&mut self, indices: &[u32], fixed: bool) -> Result<()> {
        indices.iter().for_each(|&index| self.grains[index as usize].fixed = fixed);
        Ok(())
    }
}

impl Block {
    /// One update, with a ball that travels along the block. The awake grains near it move, to set off the guards.
    fn update(&mut self, sleep: &mut Controller, step: u32) -> Result<()> {
        let x = 0.02 * f64::from(step);
        for grain in &mut self.grains {
            let speed = if !grain.fixed && (grain.position[0] - x).abs() < 0.03 { 0.2 } else { 0.0 };
            grain.velocity = [speed, -speed, speed];
            grain.position[1] -= 0.03 * speed;
        }
        sleep.update(self, &[WakeVolume::sphere([x, 0.0, 0.0], 0.01)], 0.001)
    }
}

/// The whole record of a fixture. It is also run on, and then has to give back every grain that it froze.
pub fn record(mut sleep: Controller) -> Record {
    let record = prefixed("opened", observe(&sleep));
    let mut block = Block::default();
    if sleep.is_armed() {
        // Not `attach`, which would hide the saved id of the pool.
        block.set_fixed(&sleep.sleeping_grains().collect::<Vec<_>>(), true).unwrap();
    } else {
        sleep.arm(&mut block).unwrap();
    }
    for step in 9..25 {
        block.update(&mut sleep, step).unwrap();
    }
    assert!(sleep.awake_count() > 0);
    sleep.release(&mut block).unwrap();
    assert_eq!(block.grains.iter().filter(|grain| grain.fixed).count(), 1);
    record
}

fn observe(sleep: &Controller) -> Record {
    let options = describe!(sleep.options(); policy, halo, speed_threshold, angular_speed_threshold, quiet_steps,
        extra_wake_distance, keep_above_z, up_axis, wake_upward, wedge_angle, wedge_lean, impact_speed, support_shift,
        guard_mid_air, contact_margin);
    let stats = describe!(sleep.stats(); updates, wake_transitions, sleep_transitions, impact_wakes, support_wakes,
        last_wakes, last_sleeps, mean_awake_share);
    let (armed, awake, asleep) = (sleep.is_armed(), sleep.awake_count(), sleep.sleeping_count());
    Record::from([
        ("options".into(), options),
        ("stats".into(), stats),
        ("counts".into(), format!("armed {armed}, awake {awake}, asleep {asleep}")),
        ("sleepers".into(), checksum(sleep.sleeping_grains().map(f64::from))),
    ])
}
