//! Random paths of several volumes over random sites, with a host that shoves grains about and sometimes fails.

use glam::{DVec2, DVec3};
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use rustc_hash::FxHashSet;
use talus::{
    Error,
    exchange::GrainState,
    sleep::{Policy, Shape, WakeVolume},
    soil::{Field, Options, Preset, Rect, Up, Window},
};

use super::{
    pool::Callback,
    rig::{DT, Neighbours, RADIUS, Rig, exported, options},
};

/// The side of every site, in metres.
const SIDE: f64 = 2.4;

#[derive(Clone)]
struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn one_in(&mut self, count: u64) -> bool {
        self.0.next_u64().is_multiple_of(count)
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.0.next_u64() % choices.len() as u64) as usize]
    }

    fn vector(&mut self, most: f64) -> DVec3 {
        [0; 3].map(|_| self.between(-most, most)).into()
    }
}

/// The host's side of one random case. Its positions have z up, and sample (0, 0) at the origin.
#[derive(Clone)]
struct Host {
    dice: Dice,
    origin: DVec3,
    base: f64,
    slope: DVec2,
    places: Vec<(DVec3, DVec3, Shape)>,
}

impl Host {
    fn start(seed: u64) -> (Self, Rig) {
        let mut dice = Dice(Xoshiro256PlusPlus::seed_from_u64(seed));
        let cell = dice.pick(&[0.02, 0.03, 0.06, 0.15]);
        let samples = (SIDE / cell) as u32 + 1;
        let mut site = Options::new(samples, samples, cell);
        (site.up, site.origin) = (dice.pick(&[Up::Z, Up::Y]), dice.pick(&[[0.0; 2], [-1.0, 5e5]]));
        if dice.one_in(2) {
            (site.bank, site.materials) = (dice.one_in(2), vec![Preset::DrySand.into(), Preset::Gravel.into()]);
        }
        let (base, slope) = (dice.between(-50.0, 50.0), dice.vector(0.2).truncate());
        let holes = [0; 2].map(|_| (dice.vector(SIDE).truncate().abs(), dice.between(0.0, 0.3)));
        let mut field = Field::from_fn(&site, |x, y| {
            let at = DVec2::new(x.into(), y.into()) * cell;
            let is_hole = holes.iter().any(|&(center, radius)| at.distance(center) < radius);
            if is_hole { f64::NAN } else { base + slope.dot(at) }
        })
        .unwrap();
        let strip = Rect::new(samples / 2, 0, samples / 4, samples);
        field.fill_materials(strip, site.materials.len() as u32 / 2).unwrap();
        field.fill_bedrock(strip, dice.pick(&[f64::NAN, base - 0.9])).unwrap();
        let mut options = options();
        (options.seed, options.density) = (seed, dice.pick(&[0.0, 1600.0]));
        options.sleep.policy = dice.pick(&[Policy::Quiet, Policy::Radius, Policy::WakeOnce]);
        options.max_grains = dice.pick(&[100_000, 100_000, 5000]);
        let shapes = [
            Shape::Sphere { radius: 0.1 },
            Shape::Capsule { radius: 0.04, half_length: 0.15 },
            Shape::Box { half_extents: [0.15, 0.05, 0.03] },
        ];
        let places =
            (0..dice.pick(&[1, 2, 3])).map(|_| (dice.vector(SIDE).abs().with_z(0.0), DVec3::ZERO, dice.pick(&shapes)));
        let (places, origin) = (places.collect(), DVec2::from(site.origin).extend(0.0));
        (Self { dice, origin, base, slope, places }, Rig::new(field, &options))
    }

    fn ground(&self, at: DVec3) -> f64 {
        self.base + self.slope.dot(at.truncate())
    }

    /// The volumes wander over the site and past its edges, and now and then jump or vanish.
    fn volumes(&mut self, rig: &Rig) -> Vec<WakeVolume> {
        let mut volumes = Vec::new();
        for k in 0..self.places.len() {
            let (mut at, mut velocity, shape) = self.places[k];
            velocity = (velocity + self.dice.vector(2.0)).clamp_length_max(6.0);
            at = if self.dice.one_in(25) { self.dice.vector(SIDE).abs() } else { at + velocity * DT };
            at = at.clamp(DVec3::splat(-0.3), DVec3::new(SIDE + 0.3, SIDE + 0.3, 0.2));
            self.places[k] = (at, velocity, shape);
            let mut volume = WakeVolume::new(shape, rig.swap(at + self.origin + DVec3::Z * self.ground(at)).into());
            (volume.velocity, volume.rotation) = (rig.swap(velocity).into(), self.dice.vector(1.0).extend(0.5).into());
            volumes.extend((!self.dice.one_in(30)).then_some(volume));
        }
        volumes
    }

    /// Moves some awake grains a little, and throws a few far or loses them.
    fn shove(&mut self, rig: &mut Rig) {
        for grain in rig.pool.grains.iter_mut().filter(|grain| !grain.fixed) {
            let most = if self.dice.one_in(300) { 0.8 } else { self.dice.pick(&[0.0, 0.0, 0.0, 0.0, 1e-4, 0.005]) };
            let step = if self.dice.one_in(5000) { DVec3::NAN } else { self.dice.vector(most) };
            (grain.position, grain.velocity) = ((DVec3::from(grain.position) + step).into(), (step / DT).into());
        }
    }

    fn fault(&mut self) -> Option<(Callback, f64)> {
        let callback = self.dice.pick(&[Callback::Read, Callback::SetFixed, Callback::Add, Callback::Remove]);
        self.dice.one_in(4).then(|| (callback, self.dice.pick(&[0.0, 0.4, 1.0])))
    }
}

/// Every awake grain is over the window. One that has just woken has the rim under it and on every side.
fn check_rim(host: &Host, rig: &Rig, has_just_woken: impl Fn(&[f64; 3]) -> bool) -> usize {
    let (states, neighbours) = (rig.exchange.grain_states().collect::<Vec<_>>(), Neighbours::of(&rig.pool.grains));
    let (mut checked, cell) = (0, rig.field.options().cell_size);
    for (index, (grain, state)) in rig.pool.grains.iter().zip(&states).enumerate() {
        assert_eq!(grain.fixed, *state != GrainState::Awake);
        if !grain.fixed {
            let local = rig.swap(grain.position) - host.origin;
            let [x, y] = (local.truncate() / cell).round().as_uvec2().into();
            assert!(rig.field.strata(x, y).unwrap().height.is_nan(), "{grain:?} is awake over the terrain");
            if index % 16 == 0 && has_just_woken(&grain.position) {
                // Downwards at a slant, so that a line stays under ground that falls away.
                let slants = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y, DVec2::ZERO];
                for way in slants.map(|it| it.extend(host.slope.dot(it) - 0.4).normalize()) {
                    let is_held = rig.meets_rim(&neighbours, &states, grain.position.into(), way, 2.0 * SIDE);
                    assert!(is_held, "{grain:?} can leave along {way}");
                }
                checked += 1;
            }
        }
    }
    checked
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("TALUS_PATHS").map_or(9, |count| count.parse().unwrap())
}

#[test]
fn no_soil_is_lost_no_new_grain_overlaps_and_no_awake_grain_lacks_a_rim() {
    let (mut failures, mut full, mut walled, mut thrown) = (0, 0, 0, 0);
    for seed in seeds() {
        println!("seed {seed}");
        let (mut host, mut rig) = Host::start(seed);
        let mut was_clean = true;
        for _ in 0..50 {
            let key = |position: &[f64; 3]| position.map(f64::to_bits);
            let before: FxHashSet<_> = rig.pool.grains.iter().map(|it| (key(&it.position), it.fixed)).collect();
            let volumes = host.volumes(&rig);
            rig.pool.fault = host.fault();
            let outcome = rig.update(&volumes);
            let is_clean = !matches!(outcome, Err(Error::CallbackFailed(_))) && rig.pool.fault.is_none();
            match outcome {
                Err(Error::CallbackFailed(_)) => failures += 1,
                Err(Error::PoolFull { .. }) => full += 1,
                other => other.unwrap(),
            }
            assert!(rig.pool.grains.len() <= rig.exchange.options().max_grains as usize);
            if is_clean {
                rig.check_no_overlap(|it| {
                    [true, false].iter().all(|&fixed| !before.contains(&(key(&it.position), fixed)))
                });
                let is_buried =
                    |at: &[f64; 3]| rig.swap(*at).z < host.ground(rig.swap(*at) - host.origin) - 2.0 * RADIUS;
                walled +=
                    check_rim(&host, &rig, |at| was_clean && !before.contains(&(key(at), false)) && is_buried(at));
                host.shove(&mut rig);
            }
            assert_eq!(Rig::mass_alone(&rig.field), rig.start);
            was_clean = is_clean;
            rig.field.step(DT).unwrap();
        }
        rig.pool.fault = None;
        thrown += rig.exchange.stats().grains_thrown;
        rig.release();
    }
    println!("{failures} failures, {full} full pools, {walled} walled grains, {thrown} thrown");
    assert!(failures > 20 && full > 0 && walled > 200 && thrown > 20);
}

#[test]
fn a_restored_exchange_goes_on_with_the_same_bits() {
    for seed in seeds().step_by(3) {
        let play = |host: &mut Host, rig: &mut Rig, fails: bool| {
            for step in 0..20 {
                let volumes = host.volumes(rig);
                rig.pool.fault = host.fault().filter(|fault| fails || fault.0 == Callback::Remove);
                rig.pool.fault = if fails && step == 19 { Some((Callback::Remove, 0.5)) } else { rig.pool.fault };
                _ = rig.update(&volumes);
                host.shove(rig);
            }
            (format!("{:?} {:?}", rig.pool.grains, rig.exchange.stats()), rig.field.save().unwrap())
        };
        let (mut host, mut rig) = Host::start(seed);
        play(&mut host, &mut rig, true);
        let (mut other_host, mut other) = (host.clone(), rig.restored());
        assert!(play(&mut host, &mut rig, false) == play(&mut other_host, &mut other, false), "seed {seed}");
    }
}

/// A snapshot does not hold the block, so a change to the grains of a seed also needs a new format.
#[test]
fn the_grains_and_the_ground_have_the_pinned_bits() {
    let mut checksum = crc32fast::Hasher::new();
    for seed in 0..3 {
        let (mut host, mut rig) = Host::start(seed);
        for _ in 0..10 {
            let volumes = host.volumes(&rig);
            _ = rig.update(&volumes);
            let grains: Vec<_> =
                rig.pool.grains.iter().step_by(16).map(|it| (it.position, it.radius, it.fixed)).collect();
            checksum.update(format!("{grains:?}").as_bytes());
            host.shove(&mut rig);
        }
        rig.release();
        assert!(rig.exchange.stats().grains_added > 1000);
        checksum.update(format!("{:?}", exported(&rig.field, Window::Hole)).as_bytes());
    }
    assert_eq!(checksum.finalize(), 1782453187);
}
