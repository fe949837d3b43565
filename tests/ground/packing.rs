//! Compaction follows stress and depth, and ends.

use glam::{DQuat, DVec3};
use talus::soil::{BodyOptions, Field, Model, Preset, Write};

use super::{MODELS, mean, rect, set_down, site};
use crate::motion::rig::{GRAVITY, Mover, assert_within, height, slab, wheel};

/// A drum that rolls to and fro along x, and is free to sink.
struct Roller {
    field: Field,
    drum: Mover,
    radius: f64,
    mass: f64,
}

impl Roller {
    /// It starts a metre before the origin, on ground that is `lift` high.
    fn new(preset: Preset, model: Model, lift: f64, [radius, width, mass]: [f64; 3]) -> Self {
        let mut field = Field::new(&site(&[preset], true, 0.1, 3.0, model)).unwrap();
        field.fill_heights(field.grid(), Write::Edit, lift).unwrap();
        let start = DVec3::new(-1.0, 0.0, lift + radius);
        let mut drum = Mover::new(&mut field, &[wheel(radius, width)], start, DQuat::IDENTITY, mass);
        let mut options = BodyOptions::default();
        options.carries = false;
        field.set_body_options(drum.id, options).unwrap();
        set_down(&mut field, &mut drum, mass);
        Self { field, drum, radius, mass }
    }

    /// Gives the resistance over the load, in the middle of the lane.
    fn pass(&mut self) -> f64 {
        const DT: f64 = 0.01;
        let sense = -self.drum.position.x.signum();
        let resistances: Vec<_> = (0..200)
            .map(|_| {
                (self.drum.velocity.x, self.drum.spin.y) = (sense, sense / self.radius);
                let force = self.drum.step_with(&mut self.field, DVec3::ZERO, DT);
                self.drum.velocity.z += DT * (force.z / self.mass - GRAVITY);
                // The power that it takes to keep the drum going, over its speed.
                let torque = self.field.forces(self.drum.id).unwrap().total.torque[1];
                -sense * (force.x + torque / self.radius) / (self.mass * GRAVITY)
            })
            .collect();
        mean(&resistances[60..140])
    }

    fn lane(&self) -> f64 {
        mean(&self.field.heights(rect(&self.field, [-0.4, 0.0], [0.4, 0.0])).unwrap())
    }
}

#[test]
fn a_roller_settles_a_lift_and_then_stops() {
    for model in MODELS {
        let mut roller = Roller::new(Preset::Loam, model, 0.3, [0.75, 2.1, 7000.0]);
        let settlements: Vec<_> = (0..40).map(|_| (roller.pass(), 0.3 - roller.lane()).1).collect();
        assert_within(format!("{model:?}: the metres after ten passes"), settlements[9], 0.03..=0.09);
        assert_within("the fortieth pass over the tenth", settlements[39] / settlements[9], 1.0..=1.1);
    }
}

#[test]
fn a_thick_lift_packs_less_at_its_base_than_a_thin_one() {
    for model in MODELS {
        let [thin, thick] = [0.2, 0.8].map(|lift| {
            let mut roller = Roller::new(Preset::Loam, model, lift, [0.75, 2.1, 7000.0]);
            (0..6).for_each(|_| _ = roller.pass());
            let (field, lane) = (&mut roller.field, [[-0.4, -0.2], [0.4, 0.2]]);
            field.remove_body(roller.drum.id).unwrap();
            // The lowest 0.1 m of the lift, less the bank under it.
            let [with_base, bank] = [0.1, 0.0].map(|level| {
                field.fill_heights(rect(field, lane[0], lane[1]), Write::Edit, level).unwrap();
                field.composition(rect(field, lane[0], lane[1])).unwrap()[0]
            });
            (with_base - bank) / (0.9 * 0.5 * 0.1) / 1360.0
        });
        assert!(thin > 1.05 && (1.0..thin - 0.03).contains(&thick), "they are {thin} and {thick} times as dense");
    }
}

#[test]
fn a_lane_gets_firm_and_a_road_is_so_from_the_start() {
    const LOADER: [f64; 3] = [0.94, 0.66, 6400.0];
    for model in MODELS {
        let mut roller = Roller::new(Preset::Loam, model, 0.0, LOADER);
        let passes: Vec<_> = (0..20).map(|_| roller.pass()).collect();
        assert_within(format!("{model:?}: the twentieth pass over the first"), passes[19] / passes[0], 0.0..=0.5);
        assert_within("a road's resistance", Roller::new(Preset::Road, model, 0.0, LOADER).pass(), 0.0..=0.05);
    }
}

#[test]
fn a_greater_stress_packs_more() {
    for model in MODELS {
        let packed = [100.0, 400.0, 1600.0].map(|mass| {
            let mut field = Field::new(&site(&[Preset::DrySand], false, 0.05, 2.0, model)).unwrap();
            let shapes = [slab([0.2, 0.2, 0.3], [0.0, 0.0, 0.3])];
            let mut plate = Mover::new(&mut field, &shapes, DVec3::ZERO, DQuat::IDENTITY, mass);
            set_down(&mut field, &mut plate, mass);
            assert!(height(&field, DVec3::ZERO) < 0.0);
            field.totals().compacted
        });
        assert!(packed[0] > 0 && 2 * packed[0] < packed[1] && 2 * packed[1] < packed[2], "{packed:?}");
    }
}
