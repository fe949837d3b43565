//! Checks the links, joints and constraints of a step. A mechanism checks itself.

use std::fmt::Display;

use glam::DVec3;

use super::machines::{Constraint, Coordinate, Joint, Link, MAX_ITEMS, MAX_LINKS, Machines};
use crate::{
    Error, Result,
    error::{in_range, invalid},
    soil::{Dynamics, FASTEST, LARGEST, check_sizes},
};

/// Names the item of a list that was refused.
pub fn in_item(list: &'static str, index: usize) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::InvalidArgument(why) => Error::InvalidArgument(format!("in {list}[{index}], {why}")),
        Error::StaleBody(body) => Error::StaleRow { row: index, body },
        other => other,
    }
}

/// Passes an index into a list of that length.
pub fn index(name: impl Display, index: u32, list: &str, length: usize) -> Result<usize> {
    let refusal = || invalid(name, index, format_args!("be under the number of {list}, {length}"));
    Some(index as usize).filter(|&index| index < length).ok_or_else(refusal)
}

impl Link {
    pub(super) fn dynamics(&self) -> Dynamics {
        let mut dynamics = Dynamics::new([[0.0; 6]; 6]);
        for axis in 0..3 {
            dynamics.mobility[axis][axis] = self.inverse_mass[axis];
            dynamics.mobility[3 + axis][3..].copy_from_slice(&self.inverse_inertia[axis]);
        }
        dynamics.other_forces = self.wrench;
        dynamics
    }

    fn validate(&self) -> Result<()> {
        check_sizes("position", &self.position, LARGEST)?;
        check_sizes("velocity", &self.velocity, FASTEST)?;
        check_sizes("angular_velocity", &self.angular_velocity, FASTEST)?;
        self.inverse_mass.iter().try_for_each(|&it| in_range("inverse_mass", it, 0.0..=LARGEST).map(drop))?;
        check_sizes("inverse_inertia", self.inverse_inertia.as_flattened(), LARGEST)?;
        check_sizes("wrench", [self.wrench.force, self.wrench.torque].as_flattened(), LARGEST)?;
        let value = format_args!("{:?}", self.inverse_inertia);
        self.dynamics()
            .validate()
            .map_err(|_| invalid("inverse_inertia", value, "be symmetric and positive semi-definite"))
    }
}

impl Joint {
    /// Its three directions, if it has them.
    pub(super) fn directions(&self) -> Option<[DVec3; 3]> {
        let (axis, normal) = (DVec3::from(self.axis).try_normalize()?, DVec3::from(self.normal));
        let normal = if normal == DVec3::ZERO { axis.any_orthonormal_vector() } else { normal };
        let third = axis.cross(normal).try_normalize()?;
        Some([axis, third.cross(axis), third])
    }

    fn validate(&self, links: usize) -> Result<()> {
        self.links.into_iter().flatten().try_for_each(|link| index("a link", link, "links", links).map(drop))?;
        if self.links[0] == self.links[1] {
            return Err(invalid("its first link", "also its second", "be another"));
        }
        in_range("locked", self.locked, 0..=Self::FIXED)?;
        check_sizes("anchor", &self.anchor, LARGEST)?;
        let value = format_args!("{:?}, with a normal of {:?}", self.axis, self.normal);
        self.directions().map(drop).ok_or_else(|| invalid("axis", value, "be a finite direction, and not the normal's"))
    }
}

impl Constraint<'_> {
    fn validate(&self, machines: &Machines) -> Result<()> {
        for &(coordinate, weight) in self.terms {
            check_sizes("a weight", &[weight], LARGEST)?;
            let axis = match coordinate {
                Coordinate::Freedom { mechanism, freedom } => {
                    let mechanism = index("a mechanism", mechanism, "mechanisms", machines.mechanisms.len())?;
                    index("a freedom", freedom, "its speeds", machines.mechanisms[mechanism].speeds.len()).map(|_| 0)
                }
                Coordinate::Link { link, axis } => index("a link", link, "links", machines.links.len()).map(|_| axis),
                Coordinate::Joint { joint, axis } => {
                    index("a joint", joint, "joints", machines.joints.len()).map(|_| axis)
                }
            };
            in_range("an axis", axis?, 0..=5)?;
        }
        check_sizes("speed", &[self.speed], LARGEST)?;
        check_sizes("position", &[self.position], LARGEST)?;
        in_range("damping", self.damping, 0.0..=f64::INFINITY)?;
        in_range("stiffness", self.stiffness, 0.0..=f64::INFINITY)?;
        if self.damping.min(self.stiffness) == f64::INFINITY {
            return Err(invalid("stiffness", "infinite", "be finite if the damping is infinite, as it is by default"));
        }
        in_range("least", self.least, f64::NEG_INFINITY..=LARGEST)?;
        in_range("most", self.most, self.least.max(-LARGEST)..=f64::INFINITY).map(drop)
    }
}

impl Machines<'_> {
    pub(super) fn validate(&self) -> Result<()> {
        in_range("the number of links", self.links.len(), 0..=MAX_LINKS)?;
        in_range("the number of joints", self.joints.len(), 0..=MAX_ITEMS)?;
        in_range("the number of constraints", self.constraints.len(), 0..=MAX_ITEMS)?;
        in_range("the number of mounts", self.mounts.len(), 0..=MAX_ITEMS)?;
        in_range("the number of freedoms", self.mechanisms.iter().map(|it| it.speeds.len()).sum(), 0..=MAX_ITEMS)?;
        for (index, link) in self.links.iter().enumerate() {
            link.validate().map_err(in_item("links", index))?;
        }
        for (index, joint) in self.joints.iter().enumerate() {
            joint.validate(self.links.len()).map_err(in_item("joints", index))?;
        }
        let mut constraints = self.constraints.iter().enumerate();
        constraints.try_for_each(|(index, it)| it.validate(self).map_err(in_item("constraints", index)))
    }
}
