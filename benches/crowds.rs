//! The soil's worst steps: many rocks that lie side by side, and a body that jumps deep into the ground.
//!
//! Arguments pick figures by a part of their names: `cargo bench --bench crowds -- sphere jump`.

use std::time::Instant;

use serde_json::{Map, Value, json};
use talus::soil::{BodyOptions, Field, Geometry, Options, Pose, Preset};

const RADIUS: f64 = 0.15;
/// From the middle of one rock to the next, in metres.
const PACKED: f64 = 0.31;
const SPACED: f64 = 1.0;
/// In metres a step.
const SINKING: f64 = 0.003;
const STEPS: u32 = 10;
const RUNS: usize = 3;
/// A case that has taken this many seconds takes no more steps or runs, so that a slow library still gives figures.
const PATIENCE: f64 = 5.0;

#[derive(Clone, Copy)]
enum Rates {
    Alike,
    /// No two neighbours move together, so they cannot be treated as one body.
    Own,
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}

/// The slowest step in milliseconds while `side` by `side` rocks sink, in the best of several runs.
fn worst_step(rock: Geometry, side: u32, pitch: f64, rates: Rates) -> f64 {
    let began = Instant::now();
    let is_patient = |done: usize| done == 0 || began.elapsed().as_secs_f64() < PATIENCE;
    let pose = |index: u32, step: u32| {
        let rate = match rates {
            Rates::Alike => 1.0,
            Rates::Own => 0.5 + (f64::from(index) * 0.618_034).fract(),
        };
        let [x, y] = [index % side, index / side].map(|place| f64::from(place) * pitch);
        Pose::at([x, y, RADIUS - SINKING * rate * f64::from(step)])
    };
    let run = |_| {
        let mut options = Options::new(801, 801, 0.05);
        (options.origin, options.materials) = ([-2.0; 2], vec![Preset::DrySand.into()]);
        let mut field = Field::new(&options).unwrap();
        let add = |index| field.add_body(&[rock.into()], pose(index, 0), BodyOptions::default()).unwrap();
        let rocks: Vec<_> = (0..side * side).map(add).collect();
        field.step(1.0 / 240.0).unwrap();
        let steps = (0..STEPS).take_while(|&done| is_patient(done as usize)).map(|done| {
            (0..).zip(&rocks).for_each(|(index, &rock)| field.set_pose(rock, pose(index, done + 1)).unwrap());
            timed(|| field.step(1.0 / 240.0).unwrap()).1
        });
        let times: Vec<_> = steps.collect();
        (times.len(), times.into_iter().fold(0.0, f64::max))
    };
    let runs: Vec<_> = (0..RUNS).take_while(|&done| is_patient(done)).map(run).collect();
    // A later run that was cut short may have missed its worst step.
    runs.iter().filter(|(steps, _)| *steps == runs[0].0).fold(f64::MAX, |best, run| best.min(run.1))
}

fn crowd(rock: Geometry, rates: Rates) -> Value {
    let [spaced, packed] = [SPACED, PACKED].map(|pitch| [20, 32].map(|side| worst_step(rock, side, pitch, rates)));
    json!({
        "spaced_400_ms": spaced[0],
        "spaced_1024_ms": spaced[1],
        "packed_400_ms": packed[0],
        "packed_1024_ms": packed[1],
        "packed_over_spaced_400": packed[0] / spaced[0],
        "packed_1024_over_400": packed[1] / packed[0],
    })
}

/// A dozer's blade goes `depth` metres down, as far forwards and half as far sideways, in one step.
fn jump(depth: f64) -> Value {
    let mut options = Options::new(4001, 4001, 0.05);
    (options.origin, options.materials, options.bank) = ([-100.0; 2], vec![Preset::Loam.into()], true);
    let mut field = Field::new(&options).unwrap();
    let blade = Geometry::Blade { joint: [0.0; 3], base: [0.1, 0.0, 0.65], teeth: [0.2, 0.0, -0.2], width: 2.7 };
    let blade = field.add_body(&[blade.into()], Pose::at([0.0, 0.0, 0.2]), BodyOptions::default()).unwrap();
    field.step(0.01).unwrap();
    let (outcome, ms) =
        timed(|| field.set_pose(blade, Pose::at([depth, depth / 2.0, -depth])).and_then(|()| field.step(0.01)));
    match outcome {
        Ok(report) => json!({"ms": ms, "substeps": report.substeps, "next_step_ms": timed(|| field.step(0.01)).1}),
        Err(refusal) => json!({"ms": ms, "refused": refusal.to_string()}),
    }
}

fn main() {
    let filters: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut figures = Map::new();
    let mut measure = |name: String, case: &dyn Fn() -> Value| {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            figures.insert(name, case());
        }
    };
    let rocks =
        [("spheres", Geometry::Sphere { radius: RADIUS }), ("boxes", Geometry::Box { half_extents: [RADIUS; 3] })];
    for (shape, rock) in rocks {
        measure(format!("{shape}_sinking_alike"), &|| crowd(rock, Rates::Alike));
        measure(format!("{shape}_at_own_rates"), &|| crowd(rock, Rates::Own));
    }
    for depth in [5.0, 10.0, 20.0, 40.0] {
        measure(format!("jump_{depth}_m"), &|| jump(depth));
    }
    println!("{}", Value::Object(figures));
}
