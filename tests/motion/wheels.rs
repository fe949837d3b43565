//! Wheels and tracks that slip: how deep they go, what they pull, and where the soil ends up.

use glam::{DQuat, DVec3};
use talus::soil::{Field, Model, Options, Preset, Write};

use super::rig::*;

const RADIUS: f64 = 0.25;
const MASS: f64 = 50.0;
const DT: f64 = 0.004;

/// A wheel on a carriage, free to sink.
struct Carriage {
    field: Field,
    wheel: Mover,
    way: DVec3,
}

impl Carriage {
    fn new(options: &Options, heading: f64) -> Self {
        let (mut field, rotation) = (Field::new(options).unwrap(), DQuat::from_rotation_z(heading));
        let wheel = Mover::new(&mut field, &[wheel(RADIUS, 0.2)], DVec3::Z * RADIUS, rotation, MASS);
        let mut carriage = Self { field, wheel, way: rotation * DVec3::X };
        carriage.set_down();
        carriage
    }

    fn set_down(&mut self) {
        self.wheel.spin = DVec3::ZERO;
        (1..=125).for_each(|step| _ = self.step(0.0, (f64::from(step) / 100.0).min(1.0)));
    }

    fn step(&mut self, speed: f64, weight: f64) -> DVec3 {
        self.wheel.velocity = (self.way * speed).with_z(self.wheel.velocity.z);
        let force = self.wheel.step_with(&mut self.field, DVec3::ZERO, DT);
        self.wheel.velocity.z += DT * (force.z / MASS - GRAVITY * weight);
        force
    }

    /// Gives the pull over the load in the second half of the time, and the depth at the end.
    fn drive(&mut self, speed: f64, rim: f64, seconds: f64) -> (f64, f64) {
        self.wheel.spin = DVec3::Z.cross(self.way) * (rim / RADIUS);
        let (steps, way) = ((seconds / DT) as usize, self.way);
        let pulls: Vec<_> = (0..steps).map(|_| self.step(speed, 1.0).dot(way) / (MASS * GRAVITY)).collect();
        (pulls[steps / 2..].iter().sum::<f64>() / (steps - steps / 2) as f64, RADIUS - self.wheel.position.z)
    }
}

#[test]
fn a_wheel_that_spins_on_the_spot_digs_in_and_leaves_the_soil_behind() {
    for (cell, heading) in [(0.0125, 0.0), (0.025, 0.5), (0.05, 0.8), (0.1, 0.0)] {
        let options = site(Preset::DrySand, cell);
        let rolling = Carriage::new(&options, heading).drive(0.5, 0.5, 1.5).1;
        let mut carriage = Carriage::new(&options, heading);
        let spun = carriage.drive(0.0, 0.5, 6.0).1;
        assert_within(format!("the depth, from {rolling:.4} m, on {cell} m cells"), spun, 2.0 * rolling..=1.3 * RADIUS);
        assert_within("the middle of the spoil", raised(&carriage.field, 1.0).0.dot(carriage.way), -0.4..=-0.04);
    }
}

#[test]
fn a_smooth_wheel_sinks_as_it_slips_and_never_pulls_much() {
    let slips = [0.0, 0.2, 0.5, 0.8, 1.0];
    let runs = slips.map(|slip| Carriage::new(&site(Preset::DrySand, 0.025), 0.0).drive(0.5 * (1.0 - slip), 0.5, 4.0));
    assert!(runs.is_sorted_by(|less, more| less.1 < more.1 + 1e-3) && runs[4].1 > 1.5 * runs[0].1, "{runs:?}");
    slips.iter().zip(runs).for_each(|(slip, run)| assert_within(format!("the pull at {slip}"), run.0, -0.25..=0.6));
}

#[test]
fn a_wheel_that_skids_pushes_a_heap() {
    let [rolled, skidded] = [0.5, 0.0].map(|rim| {
        let mut carriage = Carriage::new(&site(Preset::DrySand, 0.025), 0.0);
        let pull = carriage.drive(0.5, rim, 3.0).0;
        (pull, height(&carriage.field, carriage.wheel.position + DVec3::X * (RADIUS + 0.03)))
    });
    assert_within("the heap ahead of one that rolls", rolled.1, 0.0..=0.01);
    assert_within("the heap ahead of one that skids", skidded.1, 0.02..=0.2);
    // It drags by more than friction alone. The measured wheel, which has 2.6 times the load for its size, drags 2.
    assert_within("its pull", skidded.0, -2.0..=-0.7);
}

#[test]
fn a_locked_wheel_stops_short_of_its_axle_and_one_that_spins_digs_in_either_model() {
    for model in [Model::Static, Model::Dynamic] {
        let mut options = site(Preset::DrySand, 0.025);
        options.model = model;
        let [locked, rolling, spun] = [(0.5, 0.0), (0.5, 0.5), (0.0, 0.5)]
            .map(|(speed, rim)| Carriage::new(&options, 0.3).drive(speed, rim, 6.0).1);
        assert_within("a locked wheel's depth", locked, rolling..=RADIUS);
        assert_within("a spinning one's", spun, 2.0 * rolling..=1.3 * RADIUS);
    }
}

#[test]
fn a_wheel_that_spins_still_ploughs_sideways() {
    let [locked, spun] = [0.0, 1.0].map(|rim| {
        let mut carriage = Carriage::new(&site(Preset::FineSand, 0.025), 0.0);
        (carriage.way, carriage.wheel.spin) = (DVec3::Y, DVec3::Y * (rim / RADIUS));
        (0..1500).map(|_| -carriage.step(0.1, 1.0).y).skip(1000).sum::<f64>() / (500.0 * MASS * GRAVITY)
    });
    assert_within("its side force over its load", spun, 0.5 * locked..=3.0);
}

#[test]
fn a_fast_wheel_throws_soil_backwards_and_a_slow_one_does_not() {
    for (rim, throws) in [(1.0, false), (8.0, true)] {
        let mut carriage = Carriage::new(&site(Preset::DrySand, 0.025), 0.0);
        carriage.drive(0.0, rim, 0.5);
        let far = carriage.field.parcels().filter(|it| it.position[0] < -0.6 && it.position[2] > 0.15).count();
        assert_eq!(far > 10, throws, "{far} parcels at {rim} m/s");
    }
}

#[test]
fn a_track_that_spins_digs_in() {
    let [driven, spun] = [0.5, 0.0].map(|speed| {
        let mut field = Field::new(&site(Preset::DrySand, 0.05)).unwrap();
        let mut track =
            Mover::new(&mut field, &[slab([0.6, 0.15, 0.15], [0.0; 3])], DVec3::Z * 0.15, DQuat::IDENTITY, 500.0);
        for step in 0..1500 {
            let moving = f64::from(u8::from(step > 125));
            track.velocity.x = speed * moving;
            let force = track.step_with(&mut field, DVec3::X * (-0.5 * moving), DT);
            track.velocity.z += DT * (force.z / 500.0 - GRAVITY * (f64::from(step) / 100.0).min(1.0));
        }
        (0.15 - track.position.z, height(&field, DVec3::X * -0.75))
    });
    assert_within("its depth over that of one that drives", spun.0 / driven.0, 2.0..=8.0);
    assert_within("the heap behind it", spun.1, 0.03..=0.3);
}

/// How far a rover of four driven wheels gets up a slope in each of 8 s, and how deep it is at the end.
fn climb(degrees: f64, rim: f64) -> (Vec<f64>, f64) {
    let (rise, mut options) = (degrees.to_radians().tan(), site(Preset::DrySand, 0.025));
    (options.size, options.origin) = ([480, 100], [-4.0, -1.25]);
    let mut field = Field::new(&options).unwrap();
    field.write_heights(field.grid(), Write::Survey, |x, _| (f64::from(x) * 0.025 - 4.0) * rise).unwrap();
    let (up, normal) = (DVec3::new(1.0, 0.0, rise).normalize(), DVec3::new(-rise, 0.0, 1.0).normalize());
    let mut wheels = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].map(|(ahead, across)| {
        let position = up * ahead + DVec3::Y * across + normal * RADIUS;
        Mover::new(&mut field, &[wheel(RADIUS, 0.2)], position, DQuat::IDENTITY, MASS)
    });
    // The wheels share their speed along the slope, and each is free across it.
    let (mut speed, mut gone, mut marks) = (0.0, 0.0, Vec::new());
    for step in 1..=2000 {
        let weight = DVec3::NEG_Z * (GRAVITY * (f64::from(step) / 100.0).min(1.0));
        let forces = wheels.map(|wheel| wheel.force(&field) / MASS + weight);
        speed += DT * forces.iter().map(|force| force.dot(up)).sum::<f64>() / 4.0;
        for (wheel, force) in wheels.iter_mut().zip(forces) {
            wheel.velocity = up * speed + normal * (wheel.velocity + force * DT).dot(normal);
            wheel.spin.y = rim / RADIUS;
            wheel.advance(&mut field, DT);
        }
        field.step(DT).unwrap();
        gone += speed * DT;
        marks.extend((step % 250 == 0).then_some(gone));
    }
    println!("{degrees}° at {rim} m/s: {marks:.2?}");
    (marks, RADIUS - wheels[0].position.dot(normal))
}

#[test]
fn a_rover_drives_up_ten_degrees_and_digs_in_on_thirty() {
    assert_within("the metres up 10°", climb(10.0, 0.5).0[7], 2.0..=4.0);
    for rim in [0.5, 2.0] {
        let (marks, depth) = climb(30.0, rim);
        assert_within("the metres up 30°", marks[7], -1.5..=0.3);
        assert_within("the metres in the last second", marks[7] - marks[6], -0.03..=0.03);
        assert_within("the depth", depth, 0.08..=0.5);
    }
}

#[test]
fn the_fifth_pass_in_a_rut_is_easier() {
    let (loam, sand) = (Preset::Loam, Preset::DrySand);
    // The walls of a rut in sand slump, so each pass there has some loose soil to press.
    for (soil, bank, most) in [(loam, false, 0.7), (loam, true, 0.7), (sand, false, 0.9)] {
        let mut options = site(soil, 0.025);
        (options.bank, options.height_step) = (bank, 0.0005);
        let mut carriage = Carriage::new(&options, 0.0);
        let resistances = [(); 5].map(|()| {
            carriage.wheel.position = DVec3::Z * RADIUS;
            carriage.field.teleport(carriage.wheel.id, pose(carriage.wheel.position, carriage.wheel.rotation)).unwrap();
            carriage.set_down();
            carriage.drive(0.5, 0.5, 0.6);
            let bearing = |_| {
                carriage.step(0.5, 1.0);
                -carriage.field.forces(carriage.wheel.id).unwrap().bearing.force[0]
            };
            let resistance = (0..250).map(bearing).sum::<f64>() / 250.0;
            carriage.drive(0.5, 0.5, 0.6);
            resistance
        });
        println!("{soil:?}: {resistances:.1?} N");
        assert_within(format!("the fifth over the first in {soil:?}"), resistances[4] / resistances[0], 0.0..=most);
    }
}
