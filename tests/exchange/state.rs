//! Windows, batches, refusals and snapshots.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use talus::{
    Error,
    exchange::{Exchange, Options},
    sleep::WakeVolume,
    soil::Field,
};

use super::rig::{Rig, ball, field, options};

#[test]
fn windows_merge_and_part() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    let counts: Vec<_> = (-40..=40)
        .map(|step| {
            let apart = 0.03 * f64::from(step);
            rig.update(&[ball(2.0 - apart, 2.0, 0.1), ball(2.0 + apart, 2.0, 0.1)]).unwrap();
            rig.pool.grains.len() as f64
        })
        .collect();
    rig.check_no_overlap(|_| true);
    assert!(counts[40] < 0.75 * counts[0] && (counts[80] / counts[0] - 1.0).abs() < 0.3, "{counts:?}");
    assert!(rig.field.sample([2.0, 2.0, 0.0], false).unwrap().height == 0.0);
    rig.update(&[]).unwrap();
    assert!(rig.pool.grains.is_empty());
}

#[test]
fn grains_come_in_few_batches_and_not_for_a_volume_that_trembles() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    (0..1000).for_each(|step| rig.update(&[ball(1.0 + 0.001 * f64::from(step), 2.0, 0.1)]).unwrap());
    assert!(rig.pool.batches < 50, "{}", rig.pool.batches);
    let tremble =
        |rig: &mut Rig| (0..200).for_each(|k| rig.update(&[ball(2.0 + 0.005 * f64::from(k % 3), 2.0, 0.1)]).unwrap());
    tremble(&mut rig);
    rig.pool.batches = 0;
    tremble(&mut rig);
    assert_eq!(rig.pool.batches, 0);
}

#[test]
fn a_full_pool_is_reported_and_the_window_goes_on_afterwards() {
    let mut options = options();
    options.max_grains = 3000;
    let mut rig = Rig::new(field(|_, _| 0.0), &options);
    rig.update(&[ball(1.0, 1.0, 0.1)]).unwrap();
    let far_down = ball(1.0, 1.0, -1e9);
    for greedy in [WakeVolume::sphere([2.0, 2.0, 1.0], 1.0), WakeVolume::sphere([0.0; 3], 1e300), far_down] {
        assert_eq!(rig.update(&[ball(1.0, 1.0, 0.1), greedy]), Err(Error::PoolFull { most: 3000 }));
        assert!(rig.pool.grains.len() <= 3000 && rig.exchange.stats().awake_count > 0);
    }
    rig.update(&[ball(3.0, 3.0, 0.1)]).unwrap();
    rig.release();
}

#[test]
fn a_volume_that_does_not_fit_leaves_the_others_their_ground() {
    let mut options = options();
    options.max_grains = 3000;
    let (mut rig, greedy) = (Rig::new(field(|_, _| 0.0), &options), WakeVolume::sphere([3.0, 3.0, 0.5], 0.6));
    for step in 0..30 {
        let x = 0.6 + 0.05 * f64::from(step);
        assert_eq!(rig.update(&[greedy, ball(x, 1.0, 0.1)]), Err(Error::PoolFull { most: 3000 }));
        let is_under = |at: [f64; 3]| (at[0] - x).hypot(at[1] - 1.0) < 0.1;
        assert!(rig.pool.grains.iter().filter(|it| is_under(it.position)).count() > 20, "at {x}");
    }
    rig.release();
}

#[test]
fn bad_values_are_named() {
    let refusal = |change: fn(&mut Options)| {
        let mut options = options();
        change(&mut options);
        Exchange::new(&field(|_, _| 0.0), &options).err().unwrap().to_string()
    };
    assert!(refusal(|it| it.smallest_radius = 0.0).starts_with("smallest_radius"));
    assert!(refusal(|it| it.largest_radius = 0.1).starts_with("largest_radius"));
    assert!(refusal(|it| it.density = f64::NAN).starts_with("density"));
    assert!(refusal(|it| it.margin = -1.0).starts_with("margin"));
    assert!(refusal(|it| it.max_grains = 0).starts_with("max_grains"));
    assert!(refusal(|it| (it.smallest_radius, it.largest_radius) = (1.0, 1.0)).contains("cell_size"));
    assert!(refusal(|it| (it.smallest_radius, it.largest_radius) = (1e-3, 1e-3)).contains("height_step"));

    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    assert!(rig.update(&[ball(f64::NAN, 0.0, 0.0)]).is_err() && rig.pool.grains.is_empty());
    rig.update(&[ball(2.0, 2.0, 0.1)]).unwrap();
    rig.pool.id = 5;
    assert_eq!(rig.update(&[]), Err(Error::WrongPool { armed: 0, given: 5 }));
    rig.pool.id = 0;
    rig.pool.grains.pop();
    assert!(rig.exchange.release(&mut rig.field, &mut rig.pool).unwrap_err().to_string().contains("pool's count"));
}

#[test]
fn a_damaged_snapshot_is_refused() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    rig.update(&[ball(2.0, 2.0, 0.1)]).unwrap();
    let bytes = rig.exchange.save().unwrap();
    for damaged in [&bytes[..bytes.len() / 2], &rig.field.save().unwrap(), &[]] {
        assert!(matches!(Exchange::restore(damaged), Err(Error::BadSnapshot(_))));
    }
    assert_eq!(Exchange::restore(&bytes).unwrap().save().unwrap(), bytes);
}

/// Bytes that are altered behind a correct checksum are refused, or give an exchange that still loses no soil.
#[test]
fn an_altered_snapshot_is_refused_or_works() {
    let mut rig = Rig::new(field(|x, _| 0.1 * x), &options());
    rig.update(&[ball(2.0, 2.0, 0.2)]).unwrap();
    let originals = [rig.exchange.save().unwrap(), rig.field.save().unwrap()];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..std::env::var("TALUS_PATHS").map_or(9, |count| count.parse().unwrap()) {
        let mut saved = originals.clone();
        let bytes = &mut saved[round % 2];
        let end = bytes.len() - 4;
        for _ in 0..3 {
            // Options and totals lie at the ends, among thousands of grains and columns.
            let at = random.next_u64() as usize % [100, end - 12, 3000][round % 3];
            bytes[if round % 3 == 2 { end - 1 - at } else { 12 + at }] ^= 1 << (random.next_u64() % 7);
        }
        let checksum = crc32fast::hash(&bytes[..end]).to_le_bytes();
        bytes[end..].copy_from_slice(&checksum);
        match Field::restore(&saved[1], Default::default()).and_then(|field| Ok((field, Exchange::restore(&saved[0])?)))
        {
            Err(error) => assert!(matches!(error, Error::BadSnapshot(_)), "{error}"),
            Ok((mut field, mut exchange)) => {
                let (before, mut pool) = (Rig::mass_alone(&field), rig.pool.clone());
                _ = exchange.update(&mut field, &mut pool, &[ball(2.3, 2.0, 0.2)], 0.01);
                _ = exchange.release(&mut field, &mut pool);
                assert_eq!(Rig::mass_alone(&field), before);
            }
        }
    }
}
