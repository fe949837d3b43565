//! A body's dynamics are checked, saved, taken in the host's axes, and kept for as long as they should be.

use std::array::from_fn;

use anyhow::Result;
use glam::{DQuat, DVec3};
use talus::{
    Error,
    soil::{BodyId, BodyOptions, Dynamics, Field, ForceOptions, Geometry, Pose, Up, Velocity, Wrench},
};

use super::view::upright;
use crate::soil_support::{pose_of, site};

const MASS: f64 = 200.0;
const WEIGHT: f64 = MASS * 9.81;
const DT: f64 = 1.0 / 240.0;
const HALF_THICKNESS: f64 = 0.05;

/// A plate that just touches flat ground, and the host that moves it.
struct Plate {
    field: Field,
    body: BodyId,
    position: DVec3,
    rotation: DQuat,
    velocity: [f64; 6],
}

impl Plate {
    fn with_no_forces(up: Up) -> Result<Self> {
        let mut options = site(61, 0.6);
        options.up = up;
        let (mut field, position) = (Field::new(&options)?, upright(&options, [0.012, 0.031, HALF_THICKNESS]));
        let shape = Geometry::Box { half_extents: upright(&options, [0.15, 0.2, HALF_THICKNESS]) };
        let body = field.add_body(&[shape.into()], Pose::at(position), BodyOptions::default())?;
        Ok(Self { field, body, position: position.into(), rotation: DQuat::IDENTITY, velocity: [0.0; 6] })
    }

    fn new(up: Up, dynamics: Option<Dynamics>) -> Result<Self> {
        let mut plate = Self::with_no_forces(up)?;
        plate.set_mass(0.0)?;
        plate.field.set_dynamics(plate.body, dynamics)?;
        Ok(plate)
    }

    fn set_mass(&mut self, mass: f64) -> talus::Result<()> {
        let mut options = ForceOptions::default();
        options.mass = mass;
        self.field.set_force_options(self.body, options)
    }

    /// Takes a step in which the plate responds as `truth` says, and gives the soil's wrench.
    fn step(&mut self, truth: &Dynamics) -> Result<[f64; 6]> {
        let ([linear, angular], belt) = (halves(self.velocity), [0.0; 3]);
        self.field.set_pose(self.body, pose_of(self.position, self.rotation))?;
        self.field.set_velocity(self.body, Velocity { linear, angular, belt })?;
        self.field.step(DT)?;
        let (soil, others) = (six(self.field.forces(self.body)?.total), six(truth.other_forces));
        for ((speed, row), free) in self.velocity.iter_mut().zip(truth.mobility).zip(truth.free_acceleration) {
            *speed += DT * (free + (0..6).map(|axis| row[axis] * (soil[axis] + others[axis])).sum::<f64>());
        }
        let [linear, angular] = halves(self.velocity).map(DVec3::from);
        self.position += linear * DT;
        self.rotation = (DQuat::from_scaled_axis(angular * DT) * self.rotation).normalize();
        Ok(soil)
    }

    fn play(&mut self, truth: &Dynamics, steps: usize) -> Result<Vec<[f64; 6]>> {
        (0..steps).map(|_| self.step(truth)).collect()
    }

    /// The weight comes on slowly, so that the plate does not overshoot.
    fn resting_depth(&mut self) -> Result<f64> {
        for step in 0..720 {
            let mut truth = free();
            truth.other_forces.force[2] = -WEIGHT * (f64::from(step) * DT / 2.0).min(1.0);
            self.step(&truth)?;
        }
        Ok(HALF_THICKNESS - self.position.z)
    }
}

fn halves(six: [f64; 6]) -> [[f64; 3]; 2] {
    from_fn(|half| from_fn(|axis| six[3 * half + axis]))
}

fn six(Wrench { force, torque }: Wrench) -> [f64; 6] {
    from_fn(|axis| [force, torque][axis / 3][axis % 3])
}

fn free() -> Dynamics {
    let diagonal = [MASS, MASS, MASS, 2.8, 1.7, 4.2].map(f64::recip);
    Dynamics::new(from_fn(|row| from_fn(|column| if row == column { diagonal[row] } else { 0.0 })))
}

/// Every axis is coupled to every other and pushed, so that a wrong sign or order shows.
fn linked() -> Dynamics {
    let (joint, mut dynamics) = ([0.02, -0.03, 0.01, 0.1, 0.2, -0.15], free());
    dynamics.mobility = from_fn(|row| from_fn(|column| dynamics.mobility[row][column] + joint[row] * joint[column]));
    dynamics.other_forces = Wrench { force: [100.0, -60.0, -WEIGHT], torque: [10.0, -20.0, 5.0] };
    dynamics.free_acceleration = [0.2, 0.1, -1.0, 0.5, -0.3, 0.8];
    dynamics
}

#[test]
fn a_plate_given_its_mobility_rests_as_deep_as_one_given_its_mass() -> Result<()> {
    let mut weighed = Plate::new(Up::Z, None)?;
    weighed.set_mass(MASS)?;
    let (by_mass, by_mobility) = (weighed.resting_depth()?, Plate::new(Up::Z, Some(free()))?.resting_depth()?);
    assert!(by_mass > 0.01 && (by_mobility - by_mass).abs() < 1e-4, "{by_mobility} m against {by_mass} m");
    Ok(())
}

#[test]
fn bad_dynamics_are_refused_by_name_and_change_nothing() -> Result<()> {
    let mut plate = Plate::new(Up::Z, Some(linked()))?;
    plate.play(&linked(), 10)?;
    let Plate { mut field, body, .. } = plate;
    let removed = field.add_body(&[Geometry::Sphere { radius: 0.1 }.into()], Pose::at([1.0; 3]), Default::default())?;
    field.remove_body(removed)?;
    let before = field.save()?;
    let spoilt = |spoil: fn(&mut Dynamics)| {
        let mut dynamics = free();
        spoil(&mut dynamics);
        dynamics
    };
    for (cause, dynamics) in [
        ("mobility is NaN", spoilt(|it| it.mobility[5][5] = f64::NAN)),
        ("other_forces is NaN", spoilt(|it| it.other_forces.force[0] = f64::NAN)),
        ("other_forces is inf", spoilt(|it| it.other_forces.torque[2] = f64::INFINITY)),
        ("free_acceleration is NaN", spoilt(|it| it.free_acceleration[3] = f64::NAN)),
        ("row 4, column 1: it must be symmetric", spoilt(|it| it.mobility[1][4] = 0.01)),
        ("positive semi-definite", spoilt(|it| it.mobility[2][2] *= -1.0)),
        ("positive semi-definite", spoilt(|it| (it.mobility[0][3], it.mobility[3][0]) = (0.1, 0.1))),
    ] {
        let outcome = field.set_dynamics(body, Some(dynamics));
        assert!(matches!(&outcome, Err(Error::InvalidArgument(why)) if why.contains(cause)), "{cause}: {outcome:?}");
    }
    for dynamics in [Some(free()), None] {
        assert!(matches!(field.set_dynamics(removed, dynamics), Err(Error::StaleBody(_))));
    }
    assert!(field.save()? == before);
    Ok(())
}

#[test]
fn a_snapshot_and_a_clone_carry_the_dynamics() -> Result<()> {
    let played_on_after = |meddle: fn(&mut Plate) -> talus::Result<()>| {
        let mut plate = Plate::new(Up::Z, Some(linked()))?;
        plate.play(&linked(), 10)?;
        meddle(&mut plate)?;
        plate.play(&linked(), 20)
    };
    let expected = played_on_after(|_| Ok(()))?;
    let restored = played_on_after(|it| {
        Field::restore(&it.field.save()?, it.field.options().instruction_set).map(|copy| it.field = copy)
    });
    assert_eq!(restored?, expected);
    assert_eq!(played_on_after(|it| it.field.try_clone().map(|copy| it.field = copy))?, expected);
    assert_ne!(played_on_after(|it| it.field.set_dynamics(it.body, None))?, expected);
    Ok(())
}

#[test]
fn y_up_gives_the_forces_of_z_up() -> Result<()> {
    // Swapping two axes is a mirror, which reverses every turn.
    let mirrored = |[x, y, z, roll, pitch, yaw]: [f64; 6]| [x, z, y, -roll, -yaw, -pitch];
    let z_up = linked();
    let (rows, [force, torque]) = (z_up.mobility.map(mirrored), halves(mirrored(six(z_up.other_forces))));
    let mut y_up = Dynamics::new(from_fn(|column| mirrored(rows.map(|row| row[column]))));
    (y_up.other_forces, y_up.free_acceleration) = (Wrench { force, torque }, mirrored(z_up.free_acceleration));

    let expected = Plate::new(Up::Z, Some(z_up))?.play(&z_up, 60)?;
    assert!(expected.iter().any(|wrench| wrench[2] > WEIGHT));
    for (found, expected) in Plate::new(Up::Y, Some(y_up))?.play(&y_up, 60)?.into_iter().zip(expected) {
        let is_same = mirrored(found).iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6 * WEIGHT);
        assert!(is_same, "{:?} against {expected:?}", mirrored(found));
    }
    Ok(())
}

#[test]
fn a_body_with_no_forces_refuses_dynamics_but_may_clear_them() -> Result<()> {
    let Plate { mut field, body, .. } = Plate::with_no_forces(Up::Z)?;
    let before = field.save()?;
    let refusal = field.set_dynamics(body, Some(free())).unwrap_err().to_string();
    assert!(refusal.contains("forces enabled before it is given dynamics"), "{refusal}");
    field.set_dynamics(body, None)?;
    assert!(field.save()? == before);
    Ok(())
}

#[test]
fn dynamics_outlast_new_options_but_not_turning_the_forces_off() -> Result<()> {
    let play = |mut plate: Plate| plate.play(&linked(), 10);
    let mut weighed = Plate::new(Up::Z, Some(linked()))?;
    weighed.set_mass(1.0)?;
    assert_eq!(play(weighed)?, play(Plate::new(Up::Z, Some(linked()))?)?);

    let mut switched = Plate::new(Up::Z, Some(linked()))?;
    switched.field.set_force_options(switched.body, ForceOptions::NONE)?;
    switched.set_mass(0.0)?;
    assert_eq!(play(switched)?, play(Plate::new(Up::Z, None)?)?);
    Ok(())
}

#[test]
fn a_reset_forgets_the_dynamics_and_takes_new_ones_at_once() -> Result<()> {
    for dynamics in [None, Some(linked())] {
        let (mut used, mut fresh) = (Plate::new(Up::Z, Some(linked()))?, Plate::new(Up::Z, dynamics)?);
        used.play(&linked(), 20)?;
        used.field.teleport(used.body, Pose::at(fresh.position.into()))?;
        used.field.reset(fresh.field.options().seed, None)?;
        if dynamics.is_some() {
            used.field.set_dynamics(used.body, dynamics)?;
        }
        let mut used = Plate { field: used.field, ..fresh };
        assert_eq!(used.play(&linked(), 20)?, fresh.play(&linked(), 20)?);
    }
    Ok(())
}
