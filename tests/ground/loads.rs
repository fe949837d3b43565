//! Soil on a body bears and resists as it does on the ground, and that body feels it.

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Field, Model, Preset, Shape};

use super::{MODELS, drag, mean, site, turned};
use crate::{
    motion::rig::{GRAVITY, Mover, assert_within, slab, truck},
    soil_support::{BUCKET, settle},
};

/// A heap on the ground, or on a bed that has a `floor` above it.
struct Heap {
    field: Field,
    bed: Option<Mover>,
    /// Of a true cone, since the grid may put the peak a cell aside.
    top: f64,
}

impl Heap {
    fn new(preset: Preset, model: Model, floor: Option<f64>) -> Self {
        let mut field = Field::new(&site(&[preset], false, 0.05, 3.0, model)).unwrap();
        let shapes = [slab([1.8, 1.8, 0.05], [0.0, 0.0, -0.05])];
        let bed = floor.map(|it| Mover::new(&mut field, &shapes, DVec3::Z * it, DQuat::IDENTITY, 0.0));
        for _ in 0..20 {
            field.pour([0.0, 0.0, 4.0], 0.1, 0).unwrap();
            settle(&mut field);
        }
        Self { field, bed, top: floor.unwrap_or(0.0) + 0.97 }
    }

    /// The mean force on a tool over the second half of its `travel`, from a `start` that counts from the heap's top.
    fn work(mut self, shape: Shape, start: DVec3, rotation: DQuat, travel: DVec3) -> DVec3 {
        let mut tool = Mover::new(&mut self.field, &[shape], start + DVec3::Z * self.top, rotation, 0.0);
        let mut options = BodyOptions::default();
        options.carries = false;
        self.field.set_body_options(tool.id, options).unwrap();
        let forces = (0..200).map(|_| {
            let load = self.bed.map(|bed| self.field.load(bed.id).unwrap().mass);
            let force = drag(&mut self.field, &mut tool, travel / 200.0, 1)[0];
            if let Some((bed, mass)) = self.bed.zip(load) {
                let astray = bed.force(&self.field) + DVec3::Z * (mass * GRAVITY) + force;
                assert!(astray.length() <= 0.01 * force.length() + 1.0, "the bed misses {astray} of {force}");
            }
            force
        });
        forces.skip(100).sum::<DVec3>() / 100.0
    }
}

#[test]
fn a_heap_on_a_body_bears_as_on_the_ground() {
    for (preset, model) in [(Preset::Loam, Model::Dynamic), (Preset::DrySand, Model::Static)] {
        let [ground, body] = [None, Some(1.5)].map(|floor| {
            let plate = slab([0.3, 0.3, 0.05], [0.0, 0.0, 0.05]);
            Heap::new(preset, model, floor).work(plate, DVec3::Z * 0.02, DQuat::IDENTITY, DVec3::Z * -0.3).z
        });
        assert_within(format!("the force in {preset:?} over {ground:.0} N"), body / ground, 0.85..=1.15);
    }
}

#[test]
fn a_heap_on_a_body_cuts_as_on_the_ground() {
    for (preset, model, heading) in [(Preset::Loam, Model::Static, 0.0), (Preset::DrySand, Model::Dynamic, 30.0)] {
        let [ground, body] = [None, Some(1.5)].map(|floor| {
            let (blade, way) = (slab([0.02, 0.25, 0.4], [0.0, 0.0, 0.4]), turned(heading) * DVec3::X);
            let start = way * -1.0 - DVec3::Z * 0.5;
            Heap::new(preset, model, floor).work(blade, start, turned(heading), way * 1.2).dot(way)
        });
        assert_within(format!("the draft in {preset:?} over {ground:.0} N"), body / ground, 0.85..=1.15);
    }
}

#[test]
fn a_spade_drags_alike_in_a_wide_tray_and_in_the_ground() {
    let [ground, tray] = [false, true].map(|has_tray| {
        let mut field = Field::new(&site(&[Preset::DrySand], false, 0.025, 2.0, Model::Static)).unwrap();
        let mut top = 0.0;
        if has_tray {
            Mover::new(&mut field, &truck(), DVec3::Z, DQuat::IDENTITY, 0.0);
            let places =
                || (-39..=39).flat_map(|x| (-19..=19).map(move |y| [0.025 * f64::from(x), 0.025 * f64::from(y), 2.0]));
            for _ in 0..10 {
                places().for_each(|it| _ = field.pour(it, 0.025 * 0.025 * 0.025, 0).unwrap());
                settle(&mut field);
            }
            let lane = places().filter(|it| it[0].abs() < 0.6 && it[1].abs() < 0.1);
            top = mean(&lane.map(|it| field.sample(it, true).unwrap().height).collect::<Vec<_>>());
        }
        let (shapes, start) = ([slab([0.005, 0.1, 0.2], [0.0, 0.0, 0.2])], DVec3::new(-0.7, 0.0, top + 0.05));
        let mut spade = Mover::new(&mut field, &shapes, start, DQuat::IDENTITY, 0.0);
        drag(&mut field, &mut spade, DVec3::new(0.1, 0.0, -0.17), 40);
        mean(&drag(&mut field, &mut spade, DVec3::X * 0.8, 160).iter().map(|it| -it.x).collect::<Vec<_>>())
    });
    assert_within(format!("the draft over {ground:.0} N"), tray / ground, 0.85..=1.15);
}

#[test]
fn a_load_is_dug_although_its_body_displaces_nothing() {
    for model in MODELS {
        let [solid, ghost] = [true, false].map(|displaces| {
            let Heap { mut field, bed, top } = Heap::new(Preset::DrySand, model, Some(1.5));
            let (bed, mut options) = (bed.unwrap(), BodyOptions::default());
            options.displaces = displaces;
            field.set_body_options(bed.id, options).unwrap();
            let start = DVec3::new(-2.0, 0.0, top - 0.1);
            let mut bucket = Mover::new(&mut field, &[BUCKET.into()], start, DQuat::IDENTITY, 0.0);
            drag(&mut field, &mut bucket, DVec3::X * 1.6, 160);
            let mut field = Field::restore(&field.save().unwrap(), Default::default()).unwrap();
            bucket.spin.y = -0.6;
            drag(&mut field, &mut bucket, DVec3::Z, 100);
            bucket.volume(&field)
        });
        assert_within(format!("the bucketful over {solid:.3} m³"), ghost / solid, 0.95..=1.05);
        assert!(solid > 0.05);
    }
}

#[test]
fn a_tray_that_is_full_at_the_start_resets_full() {
    for model in MODELS {
        let mut field = Field::new(&site(&[Preset::DrySand, Preset::Gravel], true, 0.1, 4.0, model)).unwrap();
        let mut tray = Mover::new(&mut field, &truck(), DVec3::Z * 2.0, DQuat::IDENTITY, 0.0);
        [0, 1].into_iter().for_each(|material| _ = field.pour([0.0, 0.0, 3.0], 0.1, material).unwrap());
        settle(&mut field);
        field.mark_start().unwrap();
        let (start, full) = (field.pose(tray.id).unwrap(), field.load_composition(tray.id).unwrap());
        tray.spin.y = 1.0;
        drag(&mut field, &mut tray, DVec3::ZERO, 300);
        assert_eq!(tray.volume(&field), 0.0);
        field.teleport(tray.id, start).unwrap();
        field.reset(0, None).unwrap();
        field.step(0.01).unwrap();
        assert!(full[1] > 100.0 && field.load_composition(tray.id).unwrap() == full);
        assert!(field.heights(field.grid()).unwrap().iter().all(|&it| it == 0.0));
    }
}
