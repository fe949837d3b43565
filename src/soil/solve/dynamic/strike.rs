//! What a parcel does where it meets something: it lands, or it glances off.

use glam::{DVec2, DVec3, IVec2};

use super::trace::{Face, Relief, Strike};
use crate::soil::base::direction::DIRECTIONS;

/// The share of a cell that a parcel is put back from a face, so that rounding does not leave it inside.
const CLEAR: f64 = 0.02;
/// The coefficient of friction of a parcel on a face: that of soil on steel.
const FRICTION: f64 = 0.5;

pub enum Outcome {
    Lands,
    /// It goes on from this point of the lattice, along a face with this normal in metres.
    Glances(DVec3, DVec3),
}

/// The velocity with which a parcel goes on along a face. Soil does not bounce.
pub fn glance(velocity: DVec3, normal: DVec3) -> DVec3 {
    let into = (-velocity.dot(normal)).max(0.0);
    let along = velocity + normal * into;
    along * (1.0 - FRICTION * into / along.length().max(1e-18)).max(0.0)
}

impl Strike {
    /// `cell` is the height steps in one, and `stable` the largest drop to a neighbour on which the soil rests.
    pub fn outcome(&self, relief: &impl Relief, cell: f64, stable: f64) -> Outcome {
        let is_in_soil = self.slab.carries && self.point.z >= self.slab.base;
        match self.face {
            Face::Inside if is_in_soil => Outcome::Lands,
            Face::Inside => Self { face: self.way_out(relief, cell), ..*self }.outcome(relief, cell, stable),
            Face::Side(_) if is_in_soil && self.slab.surface - self.point.z <= cell.max(stable) => Outcome::Lands,
            Face::Side(way) => Outcome::Glances(self.beside(way, self.point.z), way.as_dvec2().extend(0.0)),
            Face::Bottom => Outcome::Glances(self.point.with_z(self.slab.bottom - CLEAR), DVec3::NEG_Z),
            Face::Top if self.slab.surface > self.slab.base => Outcome::Lands,
            Face::Top => self.on_bare_face(relief, cell, stable),
        }
    }

    /// The point just inside the next column along `way`.
    fn beside(&self, way: IVec2, level: f64) -> DVec3 {
        let edge = self.cell.as_dvec2() + way.as_dvec2() * (0.5 + CLEAR);
        DVec2::select(way.cmpeq(IVec2::ZERO), self.point.truncate(), edge).extend(level)
    }

    /// The nearest open face of a slab that the parcel is in, as it may be when its body has been drawn again.
    fn way_out(&self, relief: &impl Relief, cell: f64) -> Face {
        let Self { point, slab, .. } = *self;
        let sides = DIRECTIONS[..4].iter().map(|way| way.offset);
        let open = sides.filter(|&way| !relief.slabs(self.cell + way).any(|it| it.holds(point.z)));
        let distance = |way: IVec2| (0.5 - (point.truncate() - self.cell.as_dvec2()).dot(way.as_dvec2())) * cell;
        // A plate is as thin as a step, and soil that is in one was far more likely on it than under it.
        let faces = [(slab.surface - point.z, Face::Top), (point.z - slab.bottom + cell / 2.0, Face::Bottom)];
        let all = faces.into_iter().chain(open.map(|way| (distance(way), Face::Side(way))));
        all.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Face::Top, |nearest| nearest.1)
    }

    /// A steep face is a staircase of columns, so a parcel slides by being put on the next stair down.
    fn on_bare_face(&self, relief: &impl Relief, cell: f64, stable: f64) -> Outcome {
        let level = self.slab.surface;
        let drop = |way: IVec2| {
            relief.slabs(self.cell + way).filter(|it| it.bottom <= level).last().map(|it| level - it.surface)
        };
        // At an edge the face goes on as it came. A wall's rim so sends soil inwards, where there is a floor.
        let fall = |way: IVec2| drop(way).or_else(|| drop(-way).map(|it| -it)).unwrap_or(0.0).max(0.0);
        let downhill = DVec2::from(IVec2::AXES.map(|axis| {
            let (ahead, behind) = (fall(axis), fall(-axis));
            if ahead >= behind { ahead } else { -behind }
        }));
        if downhill.length() > stable {
            // It leaves the column straight downhill, or it would drift along the lattice's axes.
            let offset = (self.point.truncate() - self.cell.as_dvec2()) * downhill.signum();
            let share = ((0.5 + CLEAR - offset) / downhill.abs().max(DVec2::splat(1e-9))).min_element();
            let point = (self.point.truncate() + downhill * share).extend(level + CLEAR);
            return Outcome::Glances(point, downhill.extend(cell).normalize());
        }
        // Nothing rests on a body that carries nothing, so there it makes for the edge.
        let from_middle = 2 * self.cell + 1 - relief.area().size();
        let axis = from_middle.abs().max_position();
        let outwards = IVec2::AXES[axis] * if from_middle[axis] < 0 { -1 } else { 1 };
        if self.slab.carries || drop(outwards).is_some_and(|it| it < 0.0) {
            Outcome::Lands
        } else {
            Outcome::Glances(self.beside(outwards, level + CLEAR), DVec3::Z)
        }
    }
}
