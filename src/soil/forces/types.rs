//! What a host tells the force model, and what it gets back.

use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::{Result, error::in_range, soil::base::material::Material};

/// Which parts of the soil's force a body feels, and what keeps them stable. The default has every part on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ForceOptions {
    /// The weight of the soil that it carries.
    pub load: bool,
    /// The resistance of the soil ahead of a face that advances.
    pub cutting: bool,
    /// The pressure of the soil under it.
    pub bearing: bool,
    /// The shear under it. It follows the bearing pressure, whether or not that is switched on.
    pub traction: bool,
    /// The kilograms that the host's solver accelerates with the wrench. Too much makes it jitter, and too little makes
    /// the soil springy. The default of 0 is for a body that follows a set path, whatever the force.
    pub mass: f64,
    /// The moments of inertia about the body's axes, in kg·m². Each 0 stands for that of a solid box round the body.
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
    /// The weight of the load. [`Field::load`](crate::soil::Field::load) has its mass and centre.
    pub load: Wrench,
    /// The resistance of the soil ahead.
    pub cutting: Wrench,
    /// The pressure underneath.
    pub bearing: Wrench,
    /// The shear underneath.
    pub traction: Wrench,
    /// What `cutting` comes to if the body keeps going the way that it has been pushed.
    pub cutting_limit: Wrench,
    /// The patch that `bearing` and `traction` act on, with their limits.
    pub contact: Contact,
}
