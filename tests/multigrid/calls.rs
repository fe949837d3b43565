//! Progress, cancelling, memory, and what the host is told.

use talus::{
    Error,
    soil::{Field, InstructionSet, Order, Preset},
};

use super::sites::{self, disc, heights, hills, options};
use crate::{
    allocation::{peak_bytes, refusing},
    soil_support::{assert_stable, fingerprint, settle},
};

fn rough_site(order: Order) -> Field {
    let ground = hills(2, 30);
    Field::from_fn(&options([500, 420], order), |x, y| 1.5 * ground(x, y)).unwrap()
}

#[test]
fn the_share_rises_to_one() {
    for order in [Order::Sweep, Order::Multigrid] {
        let mut shares = Vec::new();
        rough_site(order).settle(|progress| (shares.push(progress.share), true).1).unwrap();
        assert_eq!(shares.pop(), Some(1.0));
        assert!(shares.is_sorted() && shares.len() > 4 && shares[0] >= 0.0 && shares[0] < 0.3, "{shares:?}");
        assert!((0.5..1.0).contains(&shares[shares.len() - 1]), "{shares:?}");
    }
}

#[test]
fn a_settle_cancelled_at_every_report_resumes_to_the_same_bits() {
    check_resuming(&rough_site(Order::Multigrid));

    // A heap of two materials spreads over ground that has no tiles yet.
    let mut options = options([400, 400], Order::Multigrid);
    sites::mix(&mut options, &[Preset::Gravel, Preset::Loam]);
    let mut heap = Field::from_fn(&options, |x, y| 5.0 * disc([x, y], [200.0; 2], 90.0)).unwrap();
    heap.write_materials(heap.grid(), |x, _| (x > 160).into()).unwrap();
    check_resuming(&heap);
}

fn check_resuming(start: &Field) {
    let [mut unbroken, mut in_place, mut restored] = [(); 3].map(|()| start.try_clone().unwrap());
    settle(&mut unbroken);
    let mut cancels = 0;
    while in_place.settle(|_| false) == Err(Error::Cancelled) {
        assert_eq!(restored.settle(|_| false), Err(Error::Cancelled));
        restored = Field::restore(&restored.save().unwrap(), InstructionSet::default()).unwrap();
        cancels += 1;
    }
    settle(&mut restored);
    assert!(cancels > 4, "{cancels}");
    assert_eq!([&in_place, &restored].map(fingerprint), [fingerprint(&unbroken); 2]);
}

#[test]
fn a_reset_undoes_it_and_the_changes_cover_all_that_moved() {
    for seed in 0..8 {
        let mut field = sites::random(seed, Order::Multigrid);
        field.mark_start().unwrap();
        field.take_changes(1).unwrap();
        let (start, width) = (heights(&field), field.options().size[0]);
        let report = field.settle(|_| true).unwrap();
        let (end, changes) = (heights(&field), field.take_changes(1000).unwrap());
        for index in (0..).zip(start.iter().zip(&end)).filter(|(_, (a, b))| a.to_bits() != b.to_bits()).map(|it| it.0) {
            let (x, y): (u32, u32) = (index % width, index / width);
            let holds = |it: &talus::soil::Rect| x.wrapping_sub(it.x) < it.width && y.wrapping_sub(it.y) < it.height;
            assert!(changes.iter().any(holds) && (holds(&report.relax_area) || field.options().bank), "{x}, {y}");
        }
        let settled = fingerprint(&field);
        field.reset(seed, None).unwrap();
        assert!(heights(&field).iter().zip(&start).all(|(a, b)| a.to_bits() == b.to_bits()));
        settle(&mut field);
        assert_eq!(fingerprint(&field), settled);
    }
}

#[test]
fn a_refused_allocation_loses_no_soil_and_the_next_call_finishes() {
    for seed in [0, 6] {
        let start = sites::random(seed, Order::Multigrid);
        let mut refusals = 0;
        for granted in (0..40).map(|turn| turn * turn + turn % 7) {
            let mut field = start.try_clone().unwrap();
            refusals += usize::from(refusing(granted, || field.settle(|_| true)).is_err());
            assert_eq!(field.totals().mass, start.totals().mass);
            if granted % 5 == 0 {
                settle(&mut field);
                assert_stable(&field);
            }
        }
        assert!(refusals > 15, "{refusals}");
    }
}

#[test]
fn a_rough_sites_memory_is_within_half_again_of_the_sweeps() {
    let [sweep, multigrid] = [Order::Sweep, Order::Multigrid].map(|order| {
        let field = rough_site(order);
        peak_bytes(|| settle(&mut field.try_clone().unwrap()))
    });
    assert!(2 * multigrid <= 3 * sweep, "{multigrid} bytes against {sweep}");
}
