//! The same bits on any number of threads, and with any instructions.

use talus::soil::{Field, InstructionSet, Order, Preset};

use super::sites::{self, hills, mix, options};
use crate::soil_support::{fingerprint, settle};

/// Rough ground of enough tiles for sixteen threads to have a share.
fn large_site(threads: u32, is_mixed: bool) -> Field {
    let mut options = options(if is_mixed { [640, 420] } else { [1300, 1250] }, Order::Multigrid);
    options.threads = threads;
    if is_mixed {
        mix(&mut options, &[Preset::DrySand, Preset::Gravel]);
        options.neighbours = 8;
    }
    let ground = hills(1, 20);
    let mut field = Field::from_fn(&options, |x, y| if (x * y) % 9973 == 1 { f64::NAN } else { ground(x, y) }).unwrap();
    if is_mixed {
        field.write_materials(field.grid(), |x, y| (x / 70 + y / 90) % 2).unwrap();
    }
    field
}

#[test]
fn any_number_of_threads_gives_the_pinned_bits() {
    for threads in [1, 2, 3, 16] {
        let checksums = [false, true].map(|is_mixed| {
            let mut field = large_site(threads, is_mixed);
            let mass = field.totals().mass;
            (0..2).for_each(|_| assert!(!field.step(0.0).unwrap().equilibrium));
            let stepped = fingerprint(&field);
            settle(&mut field);
            assert_eq!(field.totals().mass, mass);
            [stepped, fingerprint(&field)]
        });
        assert_eq!(checksums, [[960867, 3945976392], [2046085137, 3158660109]], "{threads} threads");
    }
}

#[test]
fn any_instructions_give_the_pinned_bits() {
    for set in [InstructionSet::Baseline, InstructionSet::Avx2, InstructionSet::Avx512] {
        let checksum = [0, 3, 4, 14].into_iter().fold(0_u32, |sum, seed| {
            let mut field = Field::restore(&sites::random(seed, Order::Multigrid).save().unwrap(), set).unwrap();
            settle(&mut field);
            sum.rotate_left(7) ^ fingerprint(&field)
        });
        assert_eq!(checksum, 1743238824, "{set:?}");
    }
}

#[test]
fn the_number_of_threads_is_checked_and_is_no_part_of_a_snapshot() {
    let mut options = options([8, 8], Order::Multigrid);
    options.threads = 5000;
    assert!(Field::new(&options).err().unwrap().to_string().contains("threads"));
    options.threads = 0;
    let mut field = Field::new(&options).unwrap();
    let bytes = field.save().unwrap();
    assert!(field.set_threads(5000).is_err() && field.options().threads == 0);
    field.set_threads(3).unwrap();
    assert_eq!((field.try_clone().unwrap().options().threads, field.save().unwrap()), (3, bytes.clone()));
    let restored = Field::restore(&bytes, InstructionSet::default()).unwrap();
    assert_eq!((restored.options().order, restored.options().threads), (Order::Multigrid, 1));
}
