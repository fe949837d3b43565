//! The controller agrees with the naive model, toggle for toggle, whatever the host does.

use glam::DVec3;
use proptest::{prelude::*, test_runner::RngSeed};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::sleep::{Controller, Grain, Options, Policy, Removal, Shape, UpAxis, WakeVolume};

use super::support::{Fault, Host, model::Model};

/// Makes the random parts of a run.
struct Dice {
    random: Xoshiro256PlusPlus,
    /// Half the side of the cube that things happen in.
    size: f64,
}

impl Dice {
    fn chance(&mut self, probability: f64) -> bool {
        self.random.random_bool(probability)
    }

    fn below(&mut self, limit: f64) -> f64 {
        self.random.random_range(0.0..limit)
    }

    fn zero_or_below(&mut self, limit: f64) -> f64 {
        if self.chance(0.4) { 0.0 } else { self.below(limit) }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.random_range(0..choices.len())]
    }

    fn vector(&mut self, scale: f64) -> [f64; 3] {
        [(); 3].map(|()| scale * (self.below(2.0) - 1.0))
    }

    fn options(&mut self) -> Options {
        let wake_upward = self.chance(0.5);
        options!(Options::default();
            policy: self.pick(&[Policy::Radius, Policy::Quiet, Policy::Quiet, Policy::WakeOnce]),
            // With no halo at all, rounding would decide whether a flat box sweeps through a point.
            halo: 1e-6 + self.zero_or_below(0.1),
            speed_threshold: self.below(0.05),
            angular_speed_threshold: self.below(5.0),
            quiet_steps: self.pick(&[0, 1, 2, 4]),
            extra_wake_distance: self.below(0.05),
            keep_above_z: self.chance(0.3).then(|| self.vector(self.size)[0]),
            up_axis: self.pick(&[UpAxis::X, UpAxis::Y, UpAxis::Z]),
            wake_upward: wake_upward,
            wedge_angle: if wake_upward { self.zero_or_below(0.8) } else { 0.0 },
            wedge_lean: if wake_upward { self.zero_or_below(1.4) } else { 0.0 },
            impact_speed: self.zero_or_below(0.5),
            support_shift: self.zero_or_below(1.0),
            guard_mid_air: self.chance(0.4),
            contact_margin: self.zero_or_below(1.0),
            guard_apex: self.chance(0.5),
            batch_updates: self.pick(&[0, 1, 1, 2, 5]),
        )
    }

    fn stir(&mut self, grain: &mut Grain) {
        let speed = self.pick(&[0.0, 0.0, 0.01, 0.01, 1.0]);
        grain.position = (DVec3::from(grain.position) + DVec3::from(self.vector(0.03 * speed))).into();
        (grain.velocity, grain.angular_velocity) = (self.vector(speed), self.vector(100.0 * speed));
        if self.chance(0.01) {
            let (part, value) = (self.pick(&[0, 1, 2]), self.pick(&[f64::NAN, f64::INFINITY]));
            [&mut grain.position, &mut grain.velocity, &mut grain.angular_velocity][part][self.pick(&[0, 1, 2])] =
                value;
        }
    }

    fn grain(&mut self) -> Grain {
        let spread = if self.chance(0.003) { 1e3 } else { self.size };
        let radius = 0.015 + self.below(0.02);
        let mut grain = Grain { position: self.vector(spread), radius, fixed: self.chance(0.05), ..Grain::default() };
        self.stir(&mut grain);
        grain
    }

    fn volume(&mut self) -> WakeVolume {
        let radius = self.zero_or_below(0.1);
        let capsule = Shape::Capsule { radius, half_length: self.zero_or_below(0.2) };
        let cuboid = Shape::Box { half_extents: [(); 3].map(|()| self.zero_or_below(0.1)) };
        let mut volume =
            WakeVolume::new(self.pick(&[Shape::Sphere { radius }, capsule, cuboid]), self.vector(1.5 * self.size));
        if self.chance(0.7) {
            let [x, y, z] = self.vector(2.0);
            volume.rotation = [self.below(2.0), x, y, z];
        }
        let speed = self.pick(&[0.0, 0.01, 10.0]);
        (volume.velocity, volume.angular_velocity) = (self.vector(speed), self.vector(speed));
        volume
    }

    fn fault(&mut self) -> Option<Fault> {
        let toggle = Fault::Toggle { fixed: self.chance(0.5), after: self.pick(&[0, 1, 5, 1000]) };
        self.chance(0.12).then(|| self.pick(&[Fault::Read, toggle, toggle]))
    }
}

fn remove_some(dice: &mut Dice, host: &mut Host, sleep: &mut Controller, model: &mut Model) {
    let swap = dice.chance(0.5);
    let mut indices = Vec::new();
    for _ in 0..dice.pick(&[1, 3, 12]).min(host.grains.len()) {
        // Descending indices mean the same before the removal and during it.
        let limit = if swap { None } else { indices.last().map(|&last| last as usize) }.unwrap_or(host.grains.len());
        if limit == 0 {
            break;
        }
        let index = dice.random.random_range(0..limit);
        if swap {
            host.grains.swap_remove(index)
        } else {
            host.grains.remove(index)
        };
        model.remove(index, swap);
        indices.push(index as u32);
    }
    sleep.grains_removed(&indices, if swap { Removal::SwapWithLast } else { Removal::KeepOrder }).unwrap();
}

fn play(seed: u64) -> Result<(), TestCaseError> {
    let mut dice = Dice { random: Xoshiro256PlusPlus::seed_from_u64(seed), size: 0.0 };
    let count = dice.pick(&[0, 1, 20, 150, 150, 400]);
    dice.size = 0.03 * (count as f64 + 1.0).cbrt();
    let mut options = dice.options();
    let mut host = Host::new((0..count).map(|_| dice.grain()));
    // A box so large that nothing meets its own image, with seams through the pool. The model knows nothing of it.
    if dice.chance(0.4) {
        options.period = [0, 1, 2].map(|axis| if axis == options.up_axis as usize { 0.0 } else { 65_536.0 });
        host.period = options.period;
    }
    // Nothing but the controller may change which grains are fixed, and a mark on each tells the host's own.
    let mark = |grain: &mut Grain| grain.radius = if grain.fixed { 0.04 } else { grain.radius };
    host.grains.iter_mut().for_each(mark);
    let (mut sleep, mut model) = (Controller::new(options).unwrap(), Model::new(options));

    for _ in 0..30 {
        host.grains.iter_mut().filter(|grain| !grain.fixed).for_each(|grain| dice.stir(grain));
        host.fault = None;
        match dice.random.random_range(0..12) {
            0 if model.armed => remove_some(&mut dice, &mut host, &mut sleep, &mut model),
            1 if model.armed => {
                let added = dice.pick(&[0, 1, 30]);
                for mut grain in (0..added).map(|_| dice.grain()) {
                    mark(&mut grain);
                    host.grains.push(grain);
                    model.add(&grain);
                }
                sleep.grains_added(&mut host, added).unwrap();
            }
            2 => sleep = Controller::restore(&sleep.save().unwrap()).unwrap(),
            _ => {}
        }
        (host.fault, host.toggles, host.reads) = (dice.fault(), Vec::new(), Vec::new());
        let mut twin = host.clone();
        let (done, expected) = if dice.chance(if model.armed { 0.02 } else { 0.8 }) {
            (sleep.arm(&mut host), model.arm(&mut twin))
        } else if dice.chance(0.05) {
            (sleep.release(&mut host), model.release(&mut twin))
        } else {
            let volumes: Vec<_> = (0..dice.pick(&[0, 1, 1, 3])).map(|_| dice.volume()).collect();
            let (dt, awake) = (dice.zero_or_below(0.03), model.awake());
            let done = sleep.update(&mut host, &volumes, dt);
            prop_assert!(host.reads.is_empty() || host.reads == [awake], "one read, of the awake grains alone");
            (done, model.update(&mut twin, &volumes, dt))
        };
        prop_assert_eq!(&host.toggles, &twin.toggles, "{:?}", options);
        prop_assert_eq!(done.is_ok(), expected);
        prop_assert_eq!(sleep.sleeping_grains().collect::<Vec<_>>(), model.sleeping());
        prop_assert_eq!((sleep.sleeping_count(), sleep.awake_count()), (model.sleeping().len(), model.awake().len()));
        prop_assert_eq!((sleep.is_armed(), sleep.wake_transitions()), (model.armed, model.wake_transitions));
    }
    host.fault = None;
    sleep.release(&mut host).unwrap();
    prop_assert!(host.grains.iter().all(|grain| grain.fixed == (grain.radius == 0.04)));
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_controller_agrees_with_the_naive_model(seed: u64) {
        play(seed)?;
    }
}
