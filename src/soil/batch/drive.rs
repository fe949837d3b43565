//! Bodies that motors of limited force move, so that a batch can take many steps with no engine.
//!
//! A field takes all of its steps in a row, while its tiles are in the cache.

use std::array::from_fn;

use glam::{DQuat, DVec3};

use super::{Batch, Member, Row};
use crate::{
    Result,
    error::in_range,
    soil::{BodyId, BodyInput, Dynamics, Field, Pose, Quaternion, Velocity, Wrench},
};

/// In kg or kg m². A lighter body is a mistake of units, and its mobility would be refused.
const LIGHTEST: f64 = 1e-12;
/// In m/s or rad/s, as for a velocity.
const FASTEST: f64 = 1e6;
/// In N, N m, kg or kg m², as for dynamics.
const LARGEST: f64 = 1e18;

/// A motor for each of six axes: along the world's three, and about them at the body's origin. The motors bear the
/// body's own weight for free, but not its load's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drive {
    /// What each motor moves, in kg or kg m². With 0 the axis keeps to its command, whatever the soil does.
    pub inertia: [f64; 6],
    /// The most that each gives, in N or N m.
    pub limit: [f64; 6],
    /// The velocity that each aims for, in m/s or rad/s.
    pub command: [f64; 6],
}

/// A body with its forces on, its motors, and the state that [`Batch::drive`] advances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrivenBody {
    /// The body.
    pub body: BodyId,
    /// Its motors.
    pub drive: Drive,
    /// Where the next step takes it.
    pub pose: Pose,
    /// How it gets there. The motors leave `belt` alone.
    pub velocity: Velocity,
}

fn six(first: [f64; 3], last: [f64; 3]) -> [f64; 6] {
    from_fn(|axis| if axis < 3 { first[axis] } else { last[axis - 3] })
}

fn halves([a, b, c, d, e, f]: [f64; 6]) -> ([f64; 3], [f64; 3]) {
    ([a, b, c], [d, e, f])
}

impl Drive {
    fn validate(&self) -> Result<()> {
        for axis in 0..6 {
            if self.inertia[axis] != 0.0 {
                in_range(format_args!("drive.inertia[{axis}], unless 0,"), self.inertia[axis], LIGHTEST..=LARGEST)?;
            }
            in_range(format_args!("drive.limit[{axis}]"), self.limit[axis], 0.0..=LARGEST)?;
            in_range(format_args!("drive.command[{axis}]"), self.command[axis], -FASTEST..=FASTEST)?;
        }
        Ok(())
    }

    fn mobility(&self, axis: usize) -> f64 {
        if self.inertia[axis] > 0.0 { self.inertia[axis].recip() } else { 0.0 }
    }
}

impl DrivenBody {
    fn speeds(&self) -> [f64; 6] {
        six(self.velocity.linear, self.velocity.angular)
    }

    fn soil_wrench(&self, field: &Field) -> Result<[f64; 6]> {
        field.forces(self.body).map(|forces| six(forces.total.force, forces.total.torque))
    }

    /// What reaches the command in one step, if the soil pushes as it did in the last. It is chosen before the step, so
    /// that the soil's force can be solved for exactly the move that follows.
    fn effort(&self, field: &Field, dt: f64) -> Result<[f64; 6]> {
        let (Drive { inertia, limit, command }, speeds, soil) = (self.drive, self.speeds(), self.soil_wrench(field)?);
        let wanted = |axis: usize| inertia[axis] * (command[axis] - speeds[axis]) / dt - soil[axis];
        Ok(from_fn(|axis| if inertia[axis] > 0.0 { wanted(axis).clamp(-limit[axis], limit[axis]) } else { 0.0 }))
    }

    fn input(&self, effort: [f64; 6], dt: f64) -> BodyInput {
        let (drive, speeds, (force, torque)) = (&self.drive, self.speeds(), halves(effort));
        let is_rigid = |axis: usize| drive.inertia[axis] == 0.0;
        let dynamics = Dynamics {
            mobility: from_fn(|row| from_fn(|column| if row == column { drive.mobility(row) } else { 0.0 })),
            other_forces: Wrench { force, torque },
            free_acceleration: from_fn(
                |axis| if is_rigid(axis) { (drive.command[axis] - speeds[axis]) / dt } else { 0.0 },
            ),
        };
        BodyInput { body: self.body, pose: Some(self.pose), velocity: Some(self.velocity), dynamics: Some(dynamics) }
    }

    /// One step of semi-implicit Euler.
    fn integrate(&mut self, effort: [f64; 6], soil: [f64; 6], dt: f64) {
        let (drive, speeds) = (&self.drive, self.speeds());
        let (linear, angular) = halves(from_fn(|axis| match drive.mobility(axis) {
            0.0 => drive.command[axis],
            mobility => speeds[axis] + dt * mobility * (effort[axis] + soil[axis]),
        }));
        (self.velocity.linear, self.velocity.angular) = (linear, angular);
        self.pose.position = (DVec3::from(self.pose.position) + DVec3::from(linear) * dt).into();
        if angular != [0.0; 3] {
            let Quaternion { w, x, y, z } = self.pose.rotation;
            let turned = DQuat::from_scaled_axis(DVec3::from(angular) * dt) * DQuat::from_xyzw(x, y, z, w);
            let [x, y, z, w] = turned.normalize().to_array();
            self.pose.rotation = Quaternion { w, x, y, z };
        }
    }
}

impl<M: Member> Batch<'_, M> {
    /// Takes `steps` of `dt` in every field, and advances the pose and velocity of each of `rows` under its motors and
    /// the soil. A body that comes to move too far in one step ends its own field's steps, and is named.
    pub fn drive(&mut self, rows: &mut [(usize, DrivenBody)], dt: f64, steps: u32) -> Result<()> {
        self.check_time_step(in_range("dt", dt, 1e-9..=1e9)?)?;
        let rows = rows.iter_mut().map(|(field, body)| (*field, (body, [0.0; 6])));
        let mut rows = self.checked(rows, |field, (body, _)| {
            body.drive.validate()?;
            field.check_input(&body.input([0.0; 6], dt))
        })?;
        self.each_field(&mut rows, std::iter::repeat(()), |field, rows, ()| {
            for _ in 0..steps {
                for Row { index, item: (body, effort), .. } in rows.iter_mut() {
                    *effort = body.effort(field, dt)?;
                    field.set_input(&body.input(*effort, dt)).map_err(|error| error.in_row(*index))?;
                }
                field.step(dt)?;
                for Row { item: (body, effort), .. } in rows.iter_mut() {
                    body.integrate(*effort, body.soil_wrench(field)?, dt);
                }
            }
            Ok(())
        })
    }
}
