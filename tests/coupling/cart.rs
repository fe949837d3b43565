//! A cart in joint coordinates, whose host has a dense mass matrix and Jacobians. It moves in the plane of x and z.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec3};
use talus::{
    coupling::{Constraint, Coordinate, Coupling, HeightfieldOptions, Machines, Mount, Mover},
    soil::{BodyId, BodyOptions, Field, ForceOptions, Geometry, InstructionSet, Mechanism, Model, Shape},
};

use super::free_body::{GRAVITY, MODELS, pose, sand};
use crate::forces::rig::{assert_near, spread};

/// Ahead, up, and each wheel's spin.
const FREEDOMS: usize = 4;
const RADIUS: f64 = 0.3;
const AXLES: [f64; 2] = [-0.6, 0.6];
/// In rad/s.
const SPIN: f64 = 3.0;

struct Cart {
    field: Field,
    coupling: Coupling,
    wheels: [BodyId; 2],
    masses: [f64; FREEDOMS],
    places: [f64; FREEDOMS],
    speeds: [f64; FREEDOMS],
}

impl Cart {
    fn new(model: Model, wheel_mass: f64) -> Self {
        let (mut field, mut coupling) = (Field::new(&sand(model, 0.05, 5.0)).unwrap(), Coupling::new());
        let tyre = Geometry::Cylinder { radius: RADIUS, half_length: 0.15 };
        let shape = Shape { offset: pose(DVec3::ZERO, DQuat::from_rotation_x(FRAC_PI_2)), ..tyre.into() };
        let wheels =
            [0; 2].map(|_| field.add_body(&[shape], pose(DVec3::Z, DQuat::IDENTITY), BodyOptions::default()).unwrap());
        wheels.iter().for_each(|&wheel| field.set_force_options(wheel, ForceOptions::default()).unwrap());
        coupling.add_heightfield(&field, HeightfieldOptions::default()).unwrap();
        let moment = wheel_mass * RADIUS * RADIUS / 2.0;
        let (masses, places) = ([200.0, 200.0, moment, moment], [-3.0, RADIUS, 0.0, 0.0]);
        Self { field, coupling, wheels, masses, places, speeds: [0.0; FREEDOMS] }
    }

    fn step(&mut self, spin: f64, torque: f64, dt: f64) {
        let mass_matrix: [f64; 16] = std::array::from_fn(|at| if at % 5 == 0 { self.masses[at / 5] } else { 0.0 });
        let mut forces = [0.0, -self.masses[1] * GRAVITY, 0.0, 0.0];
        let mechanisms =
            [Mechanism { mass_matrix: &mass_matrix, speeds: &self.speeds, forces: &forces, ..Mechanism::default() }];
        let jacobians = [2, 3].map(|own| {
            let mut rows = [0.0; 6 * FREEDOMS];
            (rows[0], rows[2 * FREEDOMS + 1], rows[4 * FREEDOMS + own]) = (1.0, 1.0, 1.0);
            rows
        });
        let mounts = [0, 1].map(|index| {
            let place = DVec3::new(self.places[0] + AXLES[index], 0.0, self.places[1]);
            let mover = Mover::Jacobian { mechanism: 0, rows: &jacobians[index] };
            Mount { body: self.wheels[index], pose: pose(place, DQuat::from_rotation_y(self.places[2 + index])), mover }
        });
        let axles = [2, 3].map(|freedom| [(Coordinate::Freedom { mechanism: 0, freedom }, 1.0)]);
        let (mut machines, motors) =
            (Machines::default(), axles.each_ref().map(|it| Constraint::motor(it, spin, torque)));
        (machines.mechanisms, machines.constraints, machines.mounts) = (&mechanisms, &motors, &mounts);
        self.coupling.step(&mut self.field, &machines, dt).unwrap();
        self.coupling.update_ground(&mut self.field, &[]).unwrap();
        for (index, wrench) in self.coupling.wrenches().iter().enumerate() {
            let (own, moment) = (2 + index, self.masses[2]);
            (forces[0], forces[1]) = (forces[0] + wrench.force[0], forces[1] + wrench.force[2]);
            forces[own] =
                wrench.torque[1] + (moment * (spin - self.speeds[own]) / dt - wrench.torque[1]).clamp(-torque, torque);
        }
        for (freedom, force) in forces.into_iter().enumerate() {
            self.speeds[freedom] += force / self.masses[freedom] * dt;
            self.places[freedom] += self.speeds[freedom] * dt;
        }
    }

    /// It stands for half a second and speeds up for as long. It gives its speeds from a second later.
    fn drive(&mut self, torque: f64, seconds: f64, rate: u32) -> Vec<f64> {
        let dt = 1.0 / f64::from(rate);
        let speeds = (0..(seconds / dt).round() as u32).map(|step| {
            self.step(SPIN * (2.0 * f64::from(step) * dt - 1.0).clamp(0.0, 1.0), torque, dt);
            self.speeds[0]
        });
        speeds.collect::<Vec<_>>().split_off(2 * rate as usize)
    }
}

#[test]
fn a_motor_holds_one_speed_at_any_rate_and_any_ratio_of_masses() {
    for model in MODELS {
        let distances = [(60, 0.67), (60, 20.0), (240, 3.0), (1000, 0.67)].map(|(rate, wheel_mass)| {
            let mut cart = Cart::new(model, wheel_mass);
            let speeds = cart.drive(500.0, 4.0, rate);
            println!("{model:?} at {rate} Hz: {:.3} m/s, within {:.3}", speeds[0], spread(&speeds));
            assert!(speeds[0] > 0.6 * SPIN * RADIUS && spread(&speeds) < 0.06 * speeds[0]);
            cart.places[0] + 3.0
        });
        distances.into_iter().for_each(|distance| assert_near("the distance", distance, distances[3], 0.05));
    }
}

#[test]
fn a_motor_that_is_too_weak_stalls() {
    for (model, rate) in MODELS.into_iter().flat_map(|model| [(model, 60), (model, 1000)]) {
        let speeds = Cart::new(model, 0.67).drive(10.0, 2.5, rate);
        assert!(speeds.iter().all(|speed| speed.abs() < 1e-4), "{model:?} at {rate} Hz: {speeds:?}");
    }
}

#[test]
fn a_restored_coupling_continues_bit_for_bit() {
    for model in MODELS {
        let mut cart = Cart::new(model, 5.0);
        cart.coupling.set_belt(&cart.field, cart.wheels[0], [-0.1, 0.0, 0.0]).unwrap();
        cart.drive(500.0, 2.0, 100);
        // Talus is not told of this kick, so it has something to infer.
        cart.speeds[0] += 0.2;
        cart.step(SPIN, 500.0, 0.01);
        cart.coupling.teleport(&cart.field, cart.wheels[1]).unwrap();
        let field = Field::restore(&cart.field.save().unwrap(), InstructionSet::default()).unwrap();
        let mut copy = Cart { field, coupling: Coupling::restore(&cart.coupling.save().unwrap()).unwrap(), ..cart };
        assert!(copy.coupling.heightfields()[0].is_new());
        for _ in 0..50 {
            cart.step(SPIN, 500.0, 0.01);
            copy.step(SPIN, 500.0, 0.01);
            assert_eq!(copy.coupling.wrenches(), cart.coupling.wrenches());
        }
        assert_eq!(copy.coupling.save().unwrap(), cart.coupling.save().unwrap());
    }
}

#[test]
fn a_cart_that_is_restored_at_rest_continues_bit_for_bit() {
    let mut cart = Cart::new(Model::Static, 5.0);
    (0..200).for_each(|_| cart.step(0.0, 500.0, 0.01));
    let field = Field::restore(&cart.field.save().unwrap(), InstructionSet::default()).unwrap();
    let mut copy = Cart { field, coupling: Coupling::restore(&cart.coupling.save().unwrap()).unwrap(), ..cart };
    for cart in [&mut cart, &mut copy] {
        (0..20).for_each(|_| cart.step(0.0, 500.0, 0.01));
    }
    assert!(copy.field.save().unwrap() == cart.field.save().unwrap());
}

#[test]
fn a_parked_cart_keeps_its_contacts_and_drives_off_as_one_that_has_only_just_stopped() {
    let contacts =
        |cart: &Cart| cart.wheels.map(|it| cart.field.forces(it).unwrap()).map(|it| (it.contact, it.traction));
    for model in MODELS {
        let [brief, long] = [150, 600].map(|steps| {
            let (mut cart, mut unchanged) = (Cart::new(model, 5.0), 0);
            for _ in 0..steps {
                let last = contacts(&cart);
                cart.step(0.0, 500.0, 0.01);
                unchanged += u32::from(contacts(&cart) == last);
            }
            let depth = cart.places[1];
            let speeds = [0; 2].map(|_| {
                cart.step(SPIN, 500.0, 0.01);
                cart.speeds[0]
            });
            (unchanged, depth, speeds)
        });
        assert!(long.0 > 300 && (long.1 - brief.1).abs() < 1e-4, "{long:?} {brief:?}");
        (0..2).for_each(|step| assert_near("the speed", long.2[step], brief.2[step], 0.02));
    }
}
