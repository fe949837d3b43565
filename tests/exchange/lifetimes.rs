//! No soil is lost when a field and its exchange part, or are of different moments.

use talus::{
    exchange::Exchange,
    soil::{Episode, Field, Material, Options, Preset, Window},
};

use super::rig::{DT, Rig, ball, exported, field, options};

/// Loam and gravel, in a bank that slopes.
fn mixed_ground() -> Field {
    let mut site = Options::new(101, 101, 0.04);
    (site.bank, site.materials) = (true, vec![Preset::Loam.into(), Preset::Gravel.into()]);
    let mut field = Field::from_fn(&site, |_, y| 0.0004 * f64::from(y)).unwrap();
    field.write_materials(field.grid(), |x, _| x / 40 % 2).unwrap();
    field.mark_start().unwrap();
    field
}

/// With some grains thrown out of the window, and others carried on from patches that have closed.
fn ploughed() -> Rig {
    let mut rig = Rig::new(mixed_ground(), &options());
    (0..6).for_each(|step| rig.plough(1.0 + 0.12 * f64::from(step)));
    rig
}

fn restored(bytes: &[u8]) -> Field {
    Field::restore(bytes, Default::default()).unwrap()
}

fn holes(field: &Field) -> usize {
    exported(field, Window::Hole).iter().filter(|it| it.is_nan()).count()
}

#[test]
fn a_dropped_exchange_leaves_the_ground_that_a_release_would() {
    let (mut released, Rig { mut field, exchange, start, .. }) = (ploughed(), ploughed());
    let before = exported(&field, Window::Filled);
    released.release();
    drop(exchange);
    assert_eq!(field.totals().mass, start);
    field.take_changes(1).unwrap();
    assert_eq!((holes(&field), field.totals().mass), (0, start));
    let after = exported(&released.field, Window::Hole);
    let furthest = |heights: &[f64]| heights.iter().zip(&after).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    let [ended, begun] = [&exported(&field, Window::Hole), &before].map(|it| furthest(it));
    assert!(ended < 0.0035 && begun > 0.02, "they are {ended} m apart, and were {begun} m");
}

#[test]
fn each_change_of_a_field_first_closes_the_windows_of_a_dropped_exchange() {
    let rig = ploughed();
    let changes: [fn(&mut Field); 4] = [
        |field| _ = field.step(DT).unwrap(),
        |field| _ = field.settle(|_| true).unwrap(),
        |field| field.mark_start().unwrap(),
        |field| field.fill_bedrock(field.grid(), -1.0).unwrap(),
    ];
    for change in changes {
        let Rig { mut field, mut exchange, .. } = rig.restored();
        exchange.claim(&mut field);
        drop(exchange);
        change(&mut field);
        assert_eq!((holes(&field), field.totals().mass), (0, rig.start));
    }
}

#[test]
fn a_copy_keeps_its_windows_for_an_exchange_and_can_close_them_alone() {
    let Rig { field, exchange, start, .. } = ploughed();
    let (cells, copies) = (holes(&field), [field.try_clone().unwrap(), restored(&field.save().unwrap())]);
    drop(exchange);
    for mut copy in copies {
        copy.step(DT).unwrap();
        assert_eq!(holes(&copy), cells);
        let mut rig = Rig::new(copy.try_clone().unwrap(), &options());
        copy.close_windows().unwrap();
        assert_eq!((holes(&copy), copy.totals().mass), (0, start));
        // So does a new exchange.
        rig.start = start;
        rig.plough(3.0);
        rig.release();
    }
}

#[test]
fn snapshots_of_any_two_moments_leave_the_field_its_mass() {
    let mut rig = Rig::new(mixed_ground(), &options());
    let mut moments = vec![];
    // The second and third have the same window, and differ only by the grains that have been thrown.
    for x in [None, Some(1.0), Some(1.0), Some(2.0)] {
        x.into_iter().for_each(|x| rig.plough(x));
        moments.push((rig.field.save().unwrap(), rig.exchange.save().unwrap(), rig.pool.clone()));
    }
    for (early, (field, ..)) in moments.iter().enumerate() {
        for (late, (_, exchange, pool)) in moments.iter().enumerate() {
            (rig.field, rig.exchange, rig.pool) = (restored(field), Exchange::restore(exchange).unwrap(), pool.clone());
            rig.update(&[ball(2.0, 2.0, 0.1)]).unwrap();
            assert_eq!(rig.exchange.stats().restarts, u32::from(early != late));
            rig.release();
        }
    }
}

#[test]
fn after_any_reset_the_exchange_removes_its_grains_and_begins_anew() {
    let resets: [fn(&mut Field); 4] = [
        |field| field.reset_to(&Episode::new(1)).unwrap(),
        |field| field.close_windows().unwrap(),
        |field| field.reset(1, None).unwrap(),
        |field| {
            let (mut episode, mut light) = (Episode::new(1), [Material::from(Preset::DrySand)]);
            light[0].density = 800.0;
            (episode.heights, episode.materials) = (&[0.0], &light);
            field.reset_to(&episode).unwrap();
        },
    ];
    let mut rig = ploughed();
    for (count, reset) in (1..).zip(resets) {
        reset(&mut rig.field);
        rig.start = rig.field.totals().mass;
        let ground = exported(&rig.field, Window::Hole);
        rig.update(&[ball(3.0, 2.0, 0.0)]).unwrap();
        assert!(exported(&rig.field, Window::Filled) == ground && rig.exchange.stats().restarts == count);
        // The hole under the grains is as large as their bed, in the new soil too.
        let dug = ground.iter().zip(exported(&rig.field, Window::Floor)).map(|(top, floor)| top - floor).sum::<f64>();
        let bed = rig.pool.grains.iter().map(|grain| 4.19 * grain.radius.powi(3) / 0.583).sum::<f64>();
        assert!((dug * 0.04 * 0.04 / bed - 1.0).abs() < 0.15, "{dug} {bed}");
        rig.plough(3.0);
    }
    rig.release();
}

#[test]
fn a_field_that_is_not_the_exchange_s_is_refused_and_nothing_changes() {
    let (mut rig, mut twin, mut idle) = (ploughed(), ploughed(), Rig::new(mixed_ground(), &options()));
    let saved = |rig: &Rig| (rig.field.save().unwrap(), rig.exchange.save().unwrap(), rig.pool.grains.clone());
    let before = [&rig, &twin, &idle].map(saved);
    for other in [&mut twin.field, &mut idle.field] {
        let refusal = rig.exchange.release(other, &mut rig.pool).unwrap_err().to_string();
        assert!(refusal.contains("the one in which the exchange has open windows"), "{refusal}");
    }
    let refusal = idle.exchange.update(&mut rig.field, &mut idle.pool, &[], DT).unwrap_err().to_string();
    assert!(refusal.contains("in use by another exchange"), "{refusal}");
    assert!([&rig, &twin, &idle].map(saved) == before);
}

#[test]
fn an_exchange_can_move_to_a_copy_of_its_field_which_then_closes_its_windows() {
    let mut rig = ploughed();
    let copy = rig.field.try_clone().unwrap();
    let mut left = std::mem::replace(&mut rig.field, copy);
    rig.plough(2.0);
    left.step(DT).unwrap();
    assert_eq!((holes(&left), left.totals().mass, rig.exchange.stats().restarts), (0, rig.start, 0));
    rig.release();
}

#[test]
fn grains_that_outweigh_the_thin_soil_under_them_make_no_mass() {
    let mut ground = field(|_, _| 0.0);
    ground.fill_bedrock(ground.grid(), -0.06).unwrap();
    let mut rig = Rig::new(ground, &options());
    rig.update(&[ball(1.0, 2.0, 0.0)]).unwrap();
    for grain in rig.pool.grains.iter_mut().filter(|grain| !grain.fixed) {
        grain.position[0] += 2.0;
    }
    rig.update(&[ball(1.0, 2.0, 0.0)]).unwrap();
    assert_eq!(Rig::mass_alone(&rig.field), rig.start);
    rig.release();
}
