//! What the field sees of an exchange.

use glam::DVec3;
use talus::soil::{BodyOptions, Field, Geometry, Model, Options, Pose, Preset, Rect, Window, Write};

use super::rig::{RADIUS, Rig, ball, exported, field, options};

fn bits(heights: Vec<f64>) -> Vec<u64> {
    heights.into_iter().map(f64::to_bits).collect()
}

#[test]
fn an_untouched_surface_comes_back_exactly() {
    let mut site = Options::new(101, 101, 0.04);
    (site.bank, site.materials) = (true, vec![Preset::Loam.into(), Preset::Gravel.into()]);
    let rough = |x: u32, y: u32| if (x, y) == (50, 52) { f64::NAN } else { f64::from((x * 7 + y * y) % 23) * 0.002 };
    let mut field = Field::from_fn(&site, rough).unwrap();
    field.write_materials(field.grid(), |x, _| x / 60).unwrap();
    field.fill_bedrock(Rect::new(30, 0, 10, 101), -0.05).unwrap();
    field.pour([1.0, 2.0, 1.0], 0.002, 1).unwrap();
    let strata =
        |field: &Field| (0..101 * 101).map(|k| format!("{:?}", field.strata(k % 101, k / 101))).collect::<Vec<_>>();
    let (before, totals) = (strata(&field), field.totals());
    let mut rig = Rig::new(field, &options());
    for step in 0..80 {
        rig.update(&[ball(0.05 * f64::from(step), 2.0, 0.1)]).unwrap();
        // Grains that wake settle a little.
        let woken = rig.pool.grains.iter_mut().filter(|grain| !grain.fixed);
        woken.for_each(|grain| grain.position = (DVec3::from(grain.position) + DVec3::new(1e-4, 0.0, -2e-4)).into());
    }
    assert!(rig.exchange.sleep().wake_transitions() > 1000);
    rig.release();
    assert!(strata(&rig.field) == before && rig.field.totals() == totals);
}

#[test]
fn soil_goes_where_the_grains_went_whatever_their_density() {
    for density in [0.0, 1000.0, 7800.0] {
        let mut options = options();
        (options.density, options.margin) = (density, 0.7);
        let mut rig = Rig::new(field(|_, _| 0.0), &options);
        rig.update(&[ball(2.0, 2.0, -0.02)]).unwrap();
        let mut moved = 0.0;
        for grain in rig.pool.grains.iter_mut().filter(|grain| !grain.fixed) {
            (grain.position[0], grain.position[2]) = (grain.position[0] + 0.6, grain.position[2] + 0.3);
            moved += 4.19 * grain.radius.powi(3) / 0.583;
        }
        rig.release();
        let heights = rig.field.heights(rig.field.grid()).unwrap();
        let volume = |columns: std::ops::Range<usize>| {
            heights.chunks(101).flat_map(|row| &row[columns.clone()]).sum::<f64>() * 0.04 * 0.04
        };
        assert!((volume(0..58) / moved + 1.0).abs() < 0.03 && (volume(58..101) / moved - 1.0).abs() < 0.03);
        assert!((heights[50 * 101 + 50] + 0.19).abs() < RADIUS, "{}", heights[50 * 101 + 50]);
    }
}

#[test]
fn a_thrown_grain_becomes_soil_where_it_would_land() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    rig.update(&[ball(1.0, 2.0, 0.0)]).unwrap();
    for grain in rig.pool.grains.iter_mut().filter(|grain| !grain.fixed).take(20) {
        (grain.position, grain.velocity) = ([2.0, 2.0, 0.2], [5.0, 0.0, 0.0]);
    }
    rig.update(&[ball(1.0, 2.0, 0.0)]).unwrap();
    assert_eq!(rig.exchange.stats().grains_thrown, 20);
    let height = |x: f64| rig.field.sample([x, 2.0, 0.0], false).unwrap().height;
    assert!(height(2.98) > 0.05 && height(2.0) == 0.0);
}

#[test]
fn nothing_avalanches_into_or_out_of_a_window() {
    let mut rig = Rig::new(field(|x, _| if x < 2.0 { 0.5 } else { 0.0 }), &options());
    rig.update(&[ball(2.0, 2.0, 0.7)]).unwrap();
    let (hole, before) = (exported(&rig.field, Window::Hole), exported(&rig.field, Window::Filled));
    assert!(rig.field.settle(|_| true).unwrap().equilibrium);
    let after = exported(&rig.field, Window::Filled);
    assert!(before != after && (0..hole.len()).all(|k| !hole[k].is_nan() || before[k] == after[k]));
    assert_eq!((rig.drift(), rig.field.totals().exported), (0, 0));
    rig.release();
    rig.field.settle(|_| true).unwrap();
    assert!((rig.field.sample([2.0, 2.0, 0.0], false).unwrap().height - 0.25).abs() < 0.05);
}

#[test]
fn exports_show_the_window_as_a_hole_as_its_floor_or_not_at_all() {
    let mut rig = Rig::new(field(|x, _| 0.1 * x), &options());
    let before = exported(&rig.field, Window::Hole);
    rig.field.take_changes(1).unwrap();
    rig.update(&[ball(2.0, 2.0, 0.3)]).unwrap();
    let [hole, floor, filled] = [Window::Hole, Window::Floor, Window::Filled].map(|it| exported(&rig.field, it));
    assert_eq!(filled, before);
    let (stats, changed) = (rig.exchange.stats(), rig.field.take_changes(1).unwrap()[0]);
    assert_eq!(hole.iter().filter(|it| it.is_nan()).count() as u64, stats.window_cells);
    assert!(changed.samples() as u64 >= stats.window_cells);
    assert!((0..hole.len()).all(|k| if hole[k].is_nan() { floor[k] < before[k] - 0.1 } else { floor[k] == before[k] }));
    let dug = before.iter().zip(&floor).map(|(top, floor)| (top - floor) * 0.04 * 0.04 * 1600.0).sum::<f64>();
    assert!((dug / (stats.grain_mass as f64 * stats.mass_unit) - 1.0).abs() < 1e-3);
    assert!((0..1600 * stats.window_cells as i64 / 9).contains(&stats.remainder.abs()), "{stats:?}");
}

#[test]
fn a_window_cannot_be_written_over_or_taken_for_the_start() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    let before = bits(exported(&rig.field, Window::Hole));
    rig.update(&[ball(2.0, 2.0, 0.1)]).unwrap();
    let (field, all) = (&mut rig.field, Rect::new(0, 0, 101, 101));
    for refused in [field.fill_heights(all, Write::Edit, 1.0), field.fill_bedrock(all, -1.0), field.mark_start()] {
        assert!(refused.unwrap_err().to_string().contains("release the exchange"));
    }
    field.reset(0, None).unwrap();
    assert_eq!(bits(exported(field, Window::Floor)), before);
}

#[test]
fn a_window_passes_a_blade_that_is_digging() {
    let mut rig = Rig::new(field(|_, _| 0.0), &options());
    let blade = Geometry::Box { half_extents: [0.05, 0.4, 0.2] };
    let body = rig.field.add_body(&[blade.into()], Pose::at([1.0, 2.0, 0.1]), BodyOptions::default()).unwrap();
    for step in (0..60).map(f64::from) {
        rig.field.set_pose(body, Pose::at([1.0 + 0.02 * step, 2.0, 0.1])).unwrap();
        rig.field.step(0.01).unwrap();
        rig.update(&[ball(3.0 - 0.04 * step, 2.3, 0.1)]).unwrap();
    }
    rig.restored().release();
}

#[test]
fn soil_that_falls_on_a_window_is_held_and_lands_when_it_closes() {
    for model in [Model::Static, Model::Dynamic] {
        let mut site = Options::new(101, 101, 0.04);
        site.model = model;
        let mut rig = Rig::new(Field::new(&site).unwrap(), &options());
        let tray = Geometry::Box { half_extents: [0.08, 0.08, 0.02] };
        rig.field.add_body(&[tray.into()], Pose::at([2.0, 2.0, 0.3]), BodyOptions::default()).unwrap();
        rig.update(&[ball(2.0, 2.0, 0.1)]).unwrap();
        // One pour is straight onto the window, and the other spills from the tray.
        for x in [1.8, 2.0] {
            rig.start += 1600 * rig.field.pour([x, 2.0, 0.6], 0.004, 0).unwrap();
        }
        (0..100).for_each(|_| _ = rig.field.step(0.02).unwrap());
        assert!(rig.field.settle(|_| true).unwrap().held > 0.006);
        let mut rig = rig.restored();
        rig.release();
        assert!(rig.field.settle(|_| true).unwrap().equilibrium);
        let totals = rig.field.totals();
        assert_eq!((totals.held, totals.exported, totals.mass), (0, 0, rig.start));
        assert!(rig.field.sample([1.8, 2.0, 0.0], false).unwrap().height > 0.05);
    }
}
