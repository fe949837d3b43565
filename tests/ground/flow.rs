//! Soil flows in real time: through a gate, off a bed, and down a heap.

use glam::{DQuat, DVec3};
use talus::soil::{Field, ForceOptions, Model, Options, Preset, Shape};

use super::{MODELS, site};
use crate::{
    motion::rig::{GRAVITY, Mover, assert_within, height, slab},
    soil_support::settle,
};

/// A bin 2.4 m square, with a square gate in its floor.
fn hopper(gate: f64) -> Vec<Shape<'static>> {
    let (half, middle) = ((1.2 - gate / 2.0) / 2.0, (1.2 + gate / 2.0) / 2.0);
    let parts = |side: f64| {
        [
            slab([half, 1.2, 0.05], [side * middle, 0.0, 0.0]),
            slab([1.2, half, 0.05], [0.0, side * middle, 0.0]),
            slab([0.05, 1.2, 1.5], [side * 1.2, 0.0, 1.5]),
            slab([1.2, 0.05, 1.5], [0.0, side * 1.2, 1.5]),
        ]
    };
    [parts(1.0), parts(-1.0)].concat()
}

/// In m³/s, once the gate has been open for a while.
fn discharge(gate: f64, cell: f64, volume: u32, rate: u32, model: Model) -> f64 {
    let mut field = Field::new(&site(&[Preset::DrySand], false, cell, 3.0, model)).unwrap();
    let bin = Mover::new(&mut field, &hopper(gate), DVec3::Z * 4.0, DQuat::IDENTITY, 0.0);
    let mut slide = Mover::new(&mut field, &[slab([gate, gate, 0.05], [0.0; 3])], DVec3::Z * 3.9, DQuat::IDENTITY, 0.0);
    for _ in 0..volume {
        field.pour([0.0, 0.0, 7.5], 1.0, 0).unwrap();
        settle(&mut field);
    }
    slide.velocity.x = 6.0 * gate;
    let dt = 1.0 / f64::from(rate);
    (0..rate / 2).for_each(|_| _ = slide.step(&mut field, dt));
    let full = bin.volume(&field);
    (0..rate).for_each(|_| _ = field.step(dt).unwrap());
    full - bin.volume(&field)
}

#[test]
fn a_hopper_runs_at_beverloos_rate_whatever_the_step_and_the_head() {
    for (gate, cell, model) in [(0.4, 0.1, Model::Dynamic), (0.4, 0.1, Model::Static), (0.6, 0.075, Model::Dynamic)] {
        let beverloo = 0.58 * GRAVITY.sqrt() * f64::powf(gate, 2.5) * 4.0 / std::f64::consts::PI;
        let rates = [(12, 60), (12, 240), (12, 1000), (7, 60)].map(|(volume, rate)| {
            let found = discharge(gate, cell, volume, rate, model);
            assert_within(format!("{gate} m at {rate} Hz over Beverloo's"), found / beverloo, 1.0 / 1.5..=1.5);
            found
        });
        let [least, most] = [f64::min, f64::max].map(|pick| rates.into_iter().reduce(pick).unwrap());
        assert_within("the most over the least", most / least, 1.0..=1.15);
    }
}

#[test]
fn a_load_slides_off_as_a_whole_once_the_tilt_passes_the_beds_friction() {
    for (friction, tilt, rate) in [(11.0, 9.0, 50), (11.0, 16.0, 50), (20.0, 17.0, 200), (20.0, 25.0, 200_u32)] {
        let mut field = Field::new(&site(&[Preset::Gravel], false, 0.1, 5.0, Model::Dynamic)).unwrap();
        let walls = [-1.1, 1.1].map(|y| slab([2.0, 0.05, 0.5], [0.0, y, 0.5]));
        let shapes = [slab([2.0, 1.1, 0.05], [0.0; 3]), walls[0], walls[1]];
        let mut bed = Mover::new(&mut field, &shapes, DVec3::Z * 3.0, DQuat::IDENTITY, 0.0);
        let mut options = ForceOptions::default();
        options.tool_friction = f64::to_radians(friction);
        field.set_force_options(bed.id, options).unwrap();
        field.pour([0.5, 0.0, 4.5], 0.6, 0).unwrap();
        settle(&mut field);
        let (full, dt) = (bed.volume(&field), 1.0 / f64::from(rate));
        for step in 0..10 * rate {
            bed.spin.y = if step < 4 * rate { -f64::to_radians(tilt) / 4.0 } else { 0.0 };
            bed.step(&mut field, dt);
        }
        let expected = if tilt < friction { 0.99..=1.0 } else { 0.0..=0.05 };
        assert_within(format!("what stays at {tilt}° on {friction}°"), bed.volume(&field) / full, expected);
    }
}

/// A column of sand, a tenth of a second after it is let go.
fn slumped(rate: u32, model: Model, change: impl FnOnce(&mut Options)) -> Field {
    let mut options = site(&[Preset::DrySand], false, 0.05, 3.0, model);
    change(&mut options);
    let mut field =
        Field::from_fn(&options, |x, y| if x.abs_diff(60).max(y.abs_diff(60)) < 10 { 2.0 } else { 0.0 }).unwrap();
    field.disturb(field.grid()).unwrap();
    (0..rate / 10).for_each(|_| _ = field.step(1.0 / f64::from(rate)).unwrap());
    field
}

#[test]
fn real_soil_slumps_in_real_time_unless_the_host_sets_its_pace() {
    let peak = |field: Field| height(&field, DVec3::ZERO);
    for model in MODELS {
        let [slow, fast] = [60, 1000].map(|rate| peak(slumped(rate, model, |_| ())));
        assert_within("the peak at 60 Hz over that at 1 kHz", slow / fast, 0.95..=1.05);
        assert_within("the peak", slow, 1.0..=1.9);
        assert_eq!(peak(slumped(60, model, |it| it.max_iterations = 0)), 2.0);
    }
}

#[test]
fn soil_with_only_a_repose_angle_keeps_the_specified_rule() {
    let heights = |field: Field| field.heights(field.grid()).unwrap();
    let plain = slumped(60, Model::Static, |it| it.materials.clear());
    let given = slumped(60, Model::Static, |it| (it.materials, it.neighbours, it.max_iterations) = (Vec::new(), 4, 3));
    assert!(heights(plain) == heights(given));
}
