//! Tells whether a body is round about one of its axes. Spinning such a body leaves its outline where it was.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::mesh::Mesh;
use crate::soil::base::frame::{Frame, turn};

/// The directions round an axis in which a body's reach is measured. It is prime, so that it matches no polygon.
const DIRECTIONS: usize = 17;
/// The least reach over the most, in a round body. Grousers and lugs pass, and a hexagon does not.
const ROUND: f64 = 0.9;
/// The least share of the radius at which the middle of a smooth ball's triangle lies. A sphere of 12 sides passes.
const SMOOTH: f64 = 0.93;
/// The cells by which a rim may spin, and by which it may be steered, before the grid shows it.
const SPIN: f64 = 2.0;
const STEER: f64 = 0.25;
/// The most that it spins between drawings, in radians, so that a small drum still tips its load smoothly.
const MOST_SPIN: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Wheel {
    /// In the body's frame, through its origin. A ball has none.
    axle: Option<DVec3>,
    /// From the origin to the farthest vertex.
    radius: f64,
    /// Whether every triangle is about that far.
    is_smooth: bool,
}

fn is_round_about(axis: usize, mesh: &Mesh) -> bool {
    let reach = |index: usize| {
        let way = DVec2::from_angle(TAU * index as f64 / DIRECTIONS as f64);
        let way = DVec3::AXES[(axis + 1) % 3] * way.x + DVec3::AXES[(axis + 2) % 3] * way.y;
        mesh.vertices.iter().map(|it| way.dot(*it)).fold(f64::MIN, |far, it| if it > far { it } else { far })
    };
    let (least, most) =
        (0..DIRECTIONS).map(reach).fold((f64::MAX, 0.0), |(a, b): (f64, f64), it| (a.min(it), b.max(it)));
    least > ROUND * most
}

impl Wheel {
    pub fn of(mesh: &Mesh, radius: f64) -> Option<Self> {
        let is_round = [0, 1, 2].map(|axis| is_round_about(axis, mesh));
        let axle = DVec3::AXES[is_round.iter().position(|&it| it)?];
        let is_smooth = mesh.corners().all(|[a, b, c]| (a + b + c).length() > 3.0 * SMOOTH * radius);
        Some(Self { axle: (is_round != [true; 3]).then_some(axle), radius, is_smooth })
    }

    /// Its radius, if it is a whole ball with nothing on it or in it.
    pub fn ball(&self) -> Option<f64> {
        (self.axle.is_none() && self.is_smooth).then_some(self.radius)
    }

    /// Whether a drawing at one rotation will do for the other. A change of camber lowers one rim, so it shows at once.
    pub fn looks_alike(&self, [drawn, now]: [DQuat; 2], frame: &Frame) -> bool {
        let wobble = self.axle.map_or(DVec3::ZERO, |axle| (now * axle - drawn * axle) * self.radius / frame.unit);
        wobble.z.abs() <= 0.5
            && wobble.truncate().length() <= STEER
            && turn(drawn, now) <= MOST_SPIN.min(SPIN * frame.unit.x / self.radius)
    }
}
