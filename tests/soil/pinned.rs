//! Results that are the same bits on every CPU and in every release, and snapshots that every release opens.

use std::{env, fs, path::Path};

use talus::{
    Error,
    soil::{Field, ForceOptions, Geometry, InstructionSet, Model, Options, Order},
};

use crate::soil_support::{
    fingerprint,
    player::{self, Player, Soil},
    pose, settle, site,
};

const SETS: [InstructionSet; 3] = [InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512];

/// One checksum over several seeds, for each order and each kind of ground, which every instruction set must give.
fn checksums(run: impl Fn(&mut Field, u64)) -> [u32; 4] {
    [
        (Order::Sweep, Soil::Plain),
        (Order::Shuffled, Soil::Plain),
        (Order::Shuffled, Soil::Mixed),
        (Order::Sweep, Soil::Mixed),
    ]
    .map(|(order, soil)| {
        let by_set = SETS.map(|set| {
            (0..4).fold(0_u32, |sum, seed| {
                let mut field = player::field(seed, order, soil, set);
                run(&mut field, seed);
                sum.rotate_left(7) ^ fingerprint(&field)
            })
        });
        assert_eq!(by_set, [by_set[0]; 3]);
        by_set[0]
    })
}

#[test]
fn settling_gives_the_pinned_bits() {
    assert_eq!(checksums(|field, _| settle(field)), [2785081055, 3749864454, 846082630, 1963508102]);
}

#[test]
fn digging_gives_the_pinned_bits() {
    let dig = |field: &mut Field, seed| {
        let mut player = Player::new(seed, 2.5);
        (0..80).for_each(|_| player.step(field));
    };
    assert_eq!(checksums(dig), [4125156125, 1250349244, 1709795731, 1147130896]);
}

/// A wheel that spins, throws soil and slides sideways, under a tray that is shaken while a stream falls on it.
#[test]
fn the_dynamic_model_gives_the_pinned_bits() {
    let by_set = SETS.map(|set| {
        let (mut options, mut hasher) = (site(81, 0.6), crc32fast::Hasher::new());
        (options.model, options.instruction_set, options.height_step) = (Model::Dynamic, set, 0.001);
        let poses = |time: f64| {
            let sway = (time - 0.5).abs();
            [
                pose([time - 1.0, 0.4 * time, 0.2], [0.0, 900.0 * time * time, 0.0]),
                pose([2.0 * sway, 1.0, 1.0], [0.0; 3]),
            ]
        };
        let mut field = Field::new(&options).unwrap();
        let shapes = [Geometry::Sphere { radius: 0.25 }, Geometry::Box { half_extents: [0.6, 0.3, 0.02] }];
        let bodies = [0, 1].map(|it| field.add_body(&[shapes[it].into()], poses(0.0)[it], Default::default()).unwrap());
        bodies.iter().for_each(|&body| field.set_force_options(body, ForceOptions::default()).unwrap());
        for step in 0..100 {
            bodies.iter().zip(poses(f64::from(step) / 100.0)).for_each(|(&body, it)| field.set_pose(body, it).unwrap());
            field.pour_moving([0.8, 1.0, 1.2], [-1.0, 0.0, 0.0], 2e-4, 0).unwrap();
            field.step(0.01).unwrap();
            let forces = bodies.iter().flat_map(|&body| field.forces(body).unwrap().total.force);
            forces.chain(field.parcels().flat_map(|it| it.position)).for_each(|it| hasher.update(&it.to_le_bytes()));
        }
        assert!(field.totals().flying > 0 && field.totals().compacted > 0);
        hasher.finalize() ^ fingerprint(&field)
    });
    assert_eq!(by_set, [420879628; 3]);
}

/// Bank ground of three materials in the middle of a dig with forces. `TALUS_BLESS_FIXTURE=1` writes it, for a new format alone.
fn fixture() -> Vec<u8> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/field-1.bin");
    if env::var_os("TALUS_BLESS_FIXTURE").is_some() {
        let is_rich = |field: &Field| {
            field.options().bank && field.bodies().filter(|&body| field.load(body).unwrap().steps > 0).count() > 1
        };
        let mut digs = (0..).map(|seed| {
            let (mut field, mut player) =
                (player::field(seed, Order::Sweep, Soil::Mixed, SETS[0]), Player::new(seed, 2.5));
            for _ in 0..60 {
                player.step(&mut field);
                player.actors.iter().for_each(|it| field.set_force_options(it.body, ForceOptions::default()).unwrap());
            }
            field
        });
        let bytes = digs.find(is_rich).unwrap().save().unwrap();
        fs::write(&path, &bytes).unwrap();
        return bytes;
    }
    fs::read(path).unwrap()
}

#[test]
fn the_first_format_opens_and_continues() {
    let mut field = Field::restore(&fixture(), InstructionSet::default()).unwrap();
    assert!(field.bodies().any(|body| field.forces(body).unwrap().contact.area > 0.0));
    assert_eq!((fingerprint(&field), field.totals().mass), (3189002256, 26267140));
    settle(&mut field);
    assert_eq!(field.totals().mass, 26267140);
}

#[test]
fn damaged_bytes_are_refused_with_their_cause() {
    let bytes = fixture();
    let cause = |bytes: &[u8]| match Field::restore(bytes, InstructionSet::default()) {
        Err(Error::BadSnapshot(why)) => why,
        other => panic!("{:?}", other.err()),
    };
    for place in (0..bytes.len()).step_by(397) {
        let mut altered = bytes.clone();
        altered[place] ^= 4;
        assert!(!cause(&altered).is_empty() && cause(&bytes[..place]).contains("truncated"));
    }
    let mut newer = bytes.clone();
    newer[8] = 200;
    assert!(cause(&newer).contains("newer"));
}

#[test]
fn a_snapshots_size_follows_the_tiles_touched() {
    let mut field = Field::new(&Options::new(65_536, 65_536, 0.05)).unwrap();
    assert!(field.save().unwrap().len() < 300);
    for place in [0.8, 3000.0] {
        field.pour([place, place, 0.0], 0.01, 0).unwrap();
    }
    settle(&mut field);
    assert!(field.save().unwrap().len() < 12_000 && field.totals().steps() == 8000);
}
