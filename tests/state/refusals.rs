//! Every allocation of a call that shares out work may be refused. One that may not would abort these tests.

use talus::{
    Error, Result, Threads,
    soil::{
        self, Batch, BodyId, Drive, DrivenBody, Episode, Field, ForceOptions, Geometry, Model, Options, Order,
        PatchOptions, Pose, Preset, Velocity,
    },
};

use crate::allocation::refusing;

const POSE: Pose = Pose::at([0.5, 0.5, 0.07]);

/// A ball that is about to press the ground, under a heap of another material.
fn site(model: Model) -> (Field, BodyId) {
    let mut options = Options::new(20, 20, 0.05);
    (options.materials, options.bank, options.model) = (vec![Preset::Loam.into(), Preset::Gravel.into()], true, model);
    let mut field = Field::new(&options).unwrap();
    let ball = field.add_body(&[Geometry::Sphere { radius: 0.1 }.into()], POSE, Default::default()).unwrap();
    field.set_force_options(ball, ForceOptions::default()).unwrap();
    field.pour([0.5, 0.5, 0.3], 0.001, 1).unwrap();
    (field, ball)
}

/// Refuses each allocation of `call` in turn, until it has gone past the last.
fn refuse_each(call: impl Fn(&mut [Field], BodyId) -> Result<()>) {
    for model in [Model::Static, Model::Dynamic] {
        let (start, ball) = site(model);
        let (mut granted, mut successes) = (0, 0);
        // A refused thread is no error, so one success is not the end.
        while successes < 4 {
            let mut fields = [start.try_clone().unwrap(), Field::new(start.options()).unwrap()];
            match refusing(granted, || call(&mut fields, ball)) {
                Ok(()) => successes += 1,
                Err(error) => (successes, ()) = (0, assert_eq!(error, Error::OutOfMemory)),
            }
            granted += 1;
        }
        assert!(granted > successes, "nothing was refused");
    }
}

/// On one thread the caller makes every allocation, and on two it also starts the other.
fn refuse_each_in_a_batch(call: impl Fn(&mut Batch, BodyId) -> Result<()>) {
    for threads in [1, 2] {
        refuse_each(|fields, ball| call(&mut Batch::new(fields, &Threads::new(threads)?), ball));
    }
}

#[test]
fn stepping_many_fields_survives_any_refusal() {
    refuse_each(|fields, _| soil::step_all(fields, 0.01, 2).map(drop));
}

#[test]
fn driving_and_reading_a_batch_survive_any_refusal() {
    refuse_each_in_a_batch(|batch, body| {
        let drive = Drive { inertia: [5.0; 6], limit: [100.0; 6], command: [1.0, 0.0, -0.5, 0.0, 9.0, 0.0] };
        batch.drive(&mut [(0, DrivenBody { body, drive, pose: POSE, velocity: Velocity::default() })], 0.02, 2)?;
        batch.read(&[(0, body)], Some(PatchOptions { counts: [3, 3], spacing: 0.1, with_loads: true })).map(drop)
    });
}

#[test]
fn resetting_a_batch_survives_any_refusal() {
    let (materials, heights) = ([Preset::DrySand.into(); 2], [0.0, 0.1].repeat(200));
    let [mut new_soil, mut new_ground] = [Episode::new(1); 2];
    (new_soil.materials, new_ground.heights, new_ground.material_map) = (&materials, &heights, &[1; 400]);
    refuse_each_in_a_batch(|batch, ball| batch.reset(&[Some(new_soil), Some(new_ground)], &[(0, ball, POSE)]));
}

#[test]
fn the_multigrid_survives_the_refusal_of_its_threads() {
    let mut options = Options::new(512, 400, 0.05);
    (options.order, options.threads, options.max_iterations) = (Order::Multigrid, 2, 1);
    let mut start = Field::from_fn(&options, |x, _| f64::from(x % 2)).unwrap();
    // After this no tile has to be made or saved, so the threads' allocations are among the first few.
    start.step(0.01).unwrap();
    let mut unrefused = start.try_clone().unwrap();
    unrefused.step(0.01).unwrap();
    let mut successes = 0;
    for granted in 0..24 {
        let mut field = start.try_clone().unwrap();
        match refusing(granted, || field.step(0.01)) {
            Ok(_) => (successes, ()) = (successes + 1, assert!(field.save() == unrefused.save(), "after {granted}")),
            Err(error) => assert_eq!((error, field.totals().mass), (Error::OutOfMemory, start.totals().mass)),
        }
    }
    assert!(successes >= 3, "the others do the share of a thread that has no desk, no board or no place");
}
