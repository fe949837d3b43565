//! How one rigid body responds, from its dynamics or from its mass.

use glam::{DMat3, DVec3};

use crate::soil::{
    base::frame::{Bounds, Frame, Rigid},
    forces::{
        Dynamics, ForceOptions,
        spatial::{Spatial, Symmetric},
    },
};

/// A moment of inertia that is not given is this share of that of a solid box round the body, as a solid ball's is.
const INERTIA_OF_BOX: f64 = 0.6;

#[derive(Clone, Copy)]
pub struct Inertial {
    pub mobility: Symmetric,
    /// The acceleration from what the host knows to act on it.
    pub acceleration: Spatial,
}

impl Inertial {
    /// In the host's axes.
    pub fn of_dynamics(dynamics: &Dynamics) -> Self {
        let given = |row: usize, column: usize| (dynamics.mobility[row][column] + dynamics.mobility[column][row]) / 2.0;
        let mobility = Symmetric(std::array::from_fn(|row| std::array::from_fn(|column| given(row, column))));
        let forces =
            Spatial { linear: dynamics.other_forces.force.into(), angular: dynamics.other_forces.torque.into() };
        Self { mobility, acceleration: mobility.times(forces) + dynamics.free_acceleration.into() }
    }

    /// From the host's axes to the local ones.
    pub fn swapped(&self, frame: &Frame) -> Self {
        let mobility = Symmetric::of(|wrench| self.mobility.times(wrench.swapped(frame)).swapped(frame));
        Self { mobility, acceleration: self.acceleration.swapped(frame) }
    }

    /// In local axes, for a free body whose centre of mass is the middle of the box round it.
    pub fn of_mass(options: &ForceOptions, Bounds { min, max }: Bounds, pose: Rigid) -> Self {
        let (mass, given, sides) = (options.mass.max(1e-12), DVec3::from(options.inertia), (max - min) * (max - min));
        let of_box = (sides.element_sum() - sides) * (INERTIA_OF_BOX * mass / 12.0);
        let inertia = DVec3::select(given.cmpgt(DVec3::ZERO), given, of_box).max(DVec3::splat(1e-18));
        let rotation = DMat3::from_quat(pose.rotation);
        let inverse = rotation * DMat3::from_diagonal(inertia.recip()) * rotation.transpose();
        let centre = rotation * ((min + max) / 2.0);
        let mobility = Symmetric::of(|Spatial { linear: force, angular: torque }| {
            let angular = inverse * (torque - centre.cross(force));
            Spatial { linear: force / mass + centre.cross(angular), angular }
        });
        Self { mobility, acceleration: Spatial::ZERO }
    }
}
