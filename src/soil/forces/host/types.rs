//! What a host tells the force model, and what it gets back.

use std::{fmt::Display, ops::Add};

use serde::{Deserialize, Serialize};

use crate::{
    Result,
    error::{in_range, invalid},
    soil::{
        base::material::Material,
        forces::{spatial::Symmetric, tolerances::ROUNDED_MOBILITY},
    },
};

/// The most that a mass, a force or the like may be, in SI units. A solver that gives more has blown up.
pub const LARGEST: f64 = 1e18;
/// Likewise for a speed, in m/s or rad/s.
pub const FASTEST: f64 = 1e6;

/// Passes values that are each within `most` of 0.
#[inline]
pub fn check_sizes(name: impl Display, values: &[f64], most: f64) -> Result<()> {
    let Some(at) = values.iter().position(|value| !(-most..=most).contains(value)) else { return Ok(()) };
    let place = if values.len() > 1 { format!(" at item {at}") } else { String::new() };
    let must = if most == f64::MAX { "be finite".into() } else { format!("be from {:?} to {most:?}", -most) };
    Err(invalid(name, format_args!("{:?}{place}", values[at]), must))
}

/// Which parts of the soil's force a body feels, and what keeps them stable. The default has every part on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ForceOptions {
    /// The weight and the inertia of the soil that it carries, and in the dynamic model the impacts of parcels.
    pub load: bool,
    /// The resistance of the soil ahead of a face that advances.
    pub cutting: bool,
    /// The pressure of the soil under it.
    pub bearing: bool,
    /// The shear under it. It follows the bearing pressure, whether or not that is switched on.
    pub traction: bool,
    /// The kilograms that the host's solver accelerates with the wrench. Too much makes it jitter, and too little lets
    /// it overshoot. The default of 0 is for a body that follows a set path, whatever the force.
    pub mass: f64,
    /// The moments of inertia about the body's axes, in kg·m². Each 0 stands for 0.6 of a solid box's round the body.
    /// Any other needs a `mass`.
    pub inertia: [f64; 3],
    /// The angle of friction between the tool and the soil in radians, from 0 to 1.2, and no more than the soil's own
    /// in effect. The default is a coefficient of 0.5.
    pub tool_friction: f64,
}

impl Default for ForceOptions {
    fn default() -> Self {
        Self { load: true, cutting: true, bearing: true, traction: true, ..Self::NONE }
    }
}

impl ForceOptions {
    /// Every part off, which is how a body starts, and costs nothing.
    pub const NONE: Self = Self {
        load: false,
        cutting: false,
        bearing: false,
        traction: false,
        mass: 0.0,
        inertia: [0.0; 3],
        tool_friction: 0.463_647_609_000_806_1,
    };

    pub(crate) fn validate(&self) -> Result<()> {
        in_range("mass", self.mass, 0.0..=1e12)?;
        self.inertia.iter().try_for_each(|&moment| in_range("inertia", moment, 0.0..=1e18).map(drop))?;
        in_range("tool_friction, in radians,", self.tool_friction, 0.0..=Material::STEEPEST_FRICTION).map(drop)
    }
}

/// How a body moves, in the host's world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// Of the body's origin, in m/s.
    pub linear: [f64; 3],
    /// In rad/s.
    pub angular: [f64; 3],
    /// Of a track's ground run relative to the body, in m/s: backwards when it drives forwards. 0 for anything else.
    pub belt: [f64; 3],
}

impl Velocity {
    pub(crate) fn validate(&self) -> Result<()> {
        let named = [("linear", self.linear), ("angular", self.angular), ("belt", self.belt)];
        named.iter().try_for_each(|(name, vector)| check_sizes(format_args!("velocity.{name}"), vector, FASTEST))
    }
}

/// How a body responds in the host's next step, in place of [`ForceOptions::mass`] and [`ForceOptions::inertia`].
///
/// Six numbers are three along the host's world axes and three about them, at the body's origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dynamics {
    /// The acceleration that each unit of wrench gives: J M⁻¹ Jᵀ for a link with Jacobian J in a mechanism with mass
    /// matrix M. It is symmetric and positive semi-definite.
    pub mobility: [[f64; 6]; 6],
    /// What else acts on the body in that step, such as its weight. What is left out is inferred a step late.
    pub other_forces: Wrench,
    /// The same as an acceleration, for a host that has it so. The two are added.
    pub free_acceleration: [f64; 6],
}

impl Dynamics {
    /// With no other forces.
    pub fn new(mobility: [[f64; 6]; 6]) -> Self {
        Self { mobility, other_forces: Wrench::default(), free_acceleration: [0.0; 6] }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { mobility, other_forces: Wrench { force, torque }, free_acceleration } = self;
        let named: [(_, &[f64]); 4] = [
            ("mobility", mobility.as_flattened()),
            ("other_forces", force),
            ("other_forces", torque),
            ("free_acceleration", free_acceleration),
        ];
        for (name, values) in named {
            check_sizes(name, values, LARGEST)?;
        }
        // Each kind of axis has a floor, since a locked one may be rounded to either side of 0.
        let largest = |first: usize| (first..first + 3).fold(1e-100, |most: f64, axis| most.max(mobility[axis][axis]));
        let slack = [0, 0, 0, 3, 3, 3].map(|first| ROUNDED_MOBILITY * largest(first));
        let mut padded = Symmetric(*mobility);
        for (row, column) in (0..6).flat_map(|row| (0..=row).map(move |column| (row, column))) {
            if (mobility[row][column] - mobility[column][row]).abs() > (slack[row] * slack[column]).sqrt() {
                return Err(invalid(
                    "mobility",
                    format_args!("unlike its transpose at row {row}, column {column}"),
                    "be symmetric",
                ));
            }
            padded.0[row][column] += if row == column { slack[row] } else { 0.0 };
        }
        if !padded.factor().is_regular() {
            return Err(invalid("mobility", "negative in some direction", "be positive semi-definite"));
        }
        Ok(())
    }
}

/// A force in N, and a torque in N·m about the body's origin, in the host's world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Wrench {
    pub force: [f64; 3],
    pub torque: [f64; 3],
}

impl Add for Wrench {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let sum = |a: [f64; 3], b: [f64; 3]| [0, 1, 2].map(|axis| a[axis] + b[axis]);
        Self { force: sum(self.force, other.force), torque: sum(self.torque, other.torque) }
    }
}

/// Where a body bears on the soil, and the most that the soil there can give. All 0 out of contact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// In m².
    pub area: f64,
    /// The depth of its deepest part under the ground as it was before anything pressed it, in metres.
    pub sinkage: f64,
    /// From the body's origin to the centre of the pressure, in world axes.
    pub offset: [f64; 3],
    /// The direction in which the soil pushes.
    pub normal: [f64; 3],
    /// The force along `normal` beyond which the body sinks further, in N.
    pub bearing_limit: f64,
    /// The shear at full slip under the present pressure, in N.
    pub traction_limit: f64,
}

/// What the soil does to a body. A part that is switched off is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Forces {
    /// The sum of the four parts.
    pub total: Wrench,
    /// From the load and the parcels that hit the body in the last step. On a set path the load has only weight.
    /// [`Field::load`](crate::soil::Field::load) has the load's mass and centre.
    pub load: Wrench,
    /// The resistance of the soil ahead.
    pub cutting: Wrench,
    /// The pressure underneath.
    pub bearing: Wrench,
    /// The shear underneath.
    pub traction: Wrench,
    /// What `cutting` comes to if the body keeps going the way that it has been pushed.
    pub cutting_limit: Wrench,
    /// The contact that `bearing` and `traction` act on, with their limits.
    pub contact: Contact,
}
