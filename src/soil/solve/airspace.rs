//! Tells at a glance that a body is *aloof*: empty, and higher than any soil that could reach it.
//!
//! Most links of a robot are, and such a body costs next to nothing. It feels no force, is tested against no other, and
//! is not drawn again as it tilts.

use glam::DVec3;

use super::{Site, contact::NEAR};
use crate::soil::{
    base::{
        area::Area,
        frame::{Bounds, Rigid},
    },
    bodies::Body,
};

/// The cells round a body that are surveyed with it, since its machine's other links are likely to be there.
const NEIGHBOURHOOD: i32 = 12;

/// It holds until any soil moves.
pub struct Airspace {
    /// In steps: the top of every load and parcel, and that of the terrain in `area`.
    soil: f64,
    terrain: f64,
    area: Area,
}

impl Site {
    /// For bodies that are at `pose_of` each.
    pub fn airspace(&self, pose_of: impl Fn(&Body) -> Rigid) -> Airspace {
        let loads = self.bodies.leaders().filter_map(|(slot, body)| {
            let carrier = self.store.carrier(slot);
            let load = carrier.summary().bounds?;
            Some(load.transformed(&carrier.stamp().stamp_to_field(pose_of(body), &self.frame)).max.z)
        });
        let soil = if self.store.has_host_layers() { f64::MAX } else { loads.fold(f64::MIN, f64::max) };
        Airspace { soil, terrain: f64::MAX, area: Area::EMPTY }
    }

    /// Likewise for a step of `dt` seconds that is about to fly the parcels and take the bodies to their targets.
    pub fn airspace_ahead(&self, dt: f64) -> Airspace {
        let tops = self.store.fliers().iter().map(|it| it.course.point.z + it.course.velocity.length() * dt);
        let airspace = self.airspace(|body| body.target);
        Airspace { soil: airspace.soil.max(tops.fold(f64::MIN, f64::max) / self.frame.unit.z), ..airspace }
    }

    /// Whether a body is aloof at `pose`, and within `margin` metres of there.
    #[inline]
    pub fn is_aloof(&self, airspace: &mut Airspace, slot: u32, pose: Rigid, margin: f64) -> bool {
        let (body, carrier) = (&self.bodies[slot], self.store.carrier(slot));
        if carrier.is_docked() || !body.followers().is_empty() || self.bodies.leader(slot) != slot {
            return false;
        }
        let on_lattice = |Bounds { min, max }: Bounds| {
            Bounds { min: min - margin, max: max + margin }.scaled(self.frame.unit.recip())
        };
        let reach = DVec3::splat(body.shape.radius());
        let is_clear = |airspace: &Airspace, bounds: Bounds| {
            bounds.min.z > airspace.soil.max(airspace.terrain) && airspace.area.encloses(near(bounds))
        };
        if is_clear(airspace, on_lattice(Bounds { min: pose.position - reach, max: pose.position + reach })) {
            return true;
        }
        let bounds = on_lattice(body.shape.bounds_at(pose));
        if bounds.min.z <= airspace.soil {
            return false;
        } else if !airspace.area.encloses(near(bounds)) {
            airspace.area = near(bounds).grown(NEIGHBOURHOOD);
            airspace.terrain = self.store.highest(airspace.area).into();
        }
        is_clear(airspace, bounds) || bounds.min.z > f64::from(self.store.highest(near(bounds)))
    }
}

#[inline]
fn near(bounds: Bounds) -> Area {
    bounds.area(NEAR + 2)
}
