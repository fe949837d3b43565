//! Tells whether a body is round about some axis. Spinning such a body leaves its outline where it was.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec2, DVec3};

use super::{
    geometry::facet_gap,
    mesh::Mesh,
    skin::{outer, principal_axes},
};
use crate::soil::base::frame::Frame;

/// The directions round an axis in which a body's reach is measured. It is prime, so that it matches no polygon.
const DIRECTIONS: usize = 17;
/// The least reach over the most, in a round body. Grousers and lugs pass, and a hexagon does not.
const ROUND: f64 = 0.9;
/// The cosine of the angle within which two axles are the same: 1°.
const ALIGNED: f64 = 0.99985;
/// A smooth body's facets miss their curve by at most so many times what a cylinder's may. A sphere's miss it both ways.
const SMOOTH: f64 = 2.5;
/// The cells by which a rim may spin before the grid shows it.
const SPIN: f64 = 2.0;
/// The most that it spins between drawings, in radians, so that a small drum still tips its load smoothly.
const MOST_SPIN: f64 = 0.2;

#[derive(Clone, Copy)]
pub struct Wheel {
    /// In the body's frame, through its shape's centre. A ball has none.
    axle: Option<DVec3>,
    /// From that centre to the farthest vertex.
    radius: f64,
    /// Whether it has no lug, spoke or corner that would show a spin.
    pub is_smooth: bool,
}

fn is_round_about(axis: DVec3, mesh: &Mesh, centre: DVec3) -> bool {
    let (along, across) = axis.any_orthonormal_pair();
    let reach = |index: usize| {
        let way = DVec2::from_angle(TAU * index as f64 / DIRECTIONS as f64);
        let way = along * way.x + across * way.y;
        let reaches = mesh.vertices.iter().map(|it| way.dot(*it));
        reaches.fold(f64::MIN, |far, it| if it > far { it } else { far }) - way.dot(centre)
    };
    let (least, most) =
        (0..DIRECTIONS).map(reach).fold((f64::MAX, 0.0), |(a, b): (f64, f64), it| (a.min(it), b.max(it)));
    least > ROUND * most
}

/// The first of some `axes` that a body is round about, if any. Within that, a ball has `None`.
fn axle_among(axes: DMat3, mesh: &Mesh, centre: DVec3) -> Option<Option<DVec3>> {
    let is_round = [0, 1, 2].map(|axis| is_round_about(axes.col(axis), mesh, centre));
    is_round.iter().position(|&it| it).map(|axis| (is_round != [true; 3]).then(|| axes.col(axis)))
}

impl Wheel {
    pub fn of(mesh: &Mesh, centre: DVec3, frame: &Frame) -> Option<Self> {
        let triangles = || mesh.corners().map(|corners| corners.map(|it| it - centre));
        let spread = triangles().fold(DMat3::ZERO, |sum, [a, b, c]| {
            sum + (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (b - a).cross(c - a).length()
        });
        let [own, principal] = [DMat3::IDENTITY, principal_axes(spread)].map(|axes| axle_among(axes, mesh, centre));
        // The body's own axes are exact, but a wheel also looks round about one that is well off its axle.
        let is_off = own.flatten().zip(principal.flatten()).is_some_and(|(own, other)| own.dot(other).abs() < ALIGNED);
        let axle = if is_off { principal } else { own.or(principal) }?;
        let is_smooth = triangles().all(|corners @ [a, b, c]| {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            corners.into_iter().all(|corner| {
                // A facet that leans by an angle at a corner sags by half its square, in radii.
                let (lever, radius) = (corner.cross(normal), axle.map_or(corner, |it| it.cross(corner)).length());
                axle.map_or(lever.length_squared(), |it| it.dot(lever) * it.dot(lever))
                    <= 2.0 * SMOOTH * facet_gap(frame) * radius
            })
        });
        Some(Self { axle, radius: triangles().flatten().map(DVec3::length).fold(0.0, f64::max), is_smooth })
    }

    /// The farthest that its outline goes as it turns from one rotation to the other, in metres.
    pub fn wobble(&self, [from, to]: [DQuat; 2]) -> DVec3 {
        self.axle.map_or(DVec3::ZERO, |axle| (to * axle - from * axle) * self.radius)
    }

    /// The radians by which it may spin before it is drawn again.
    pub fn unseen_spin(&self, frame: &Frame) -> f64 {
        MOST_SPIN.min(SPIN * frame.unit.x / self.radius)
    }

    /// The rotation nearest to `now` that differs from the one `drawn` only by a spin.
    pub fn spun(&self, [drawn, now]: [DQuat; 2]) -> DQuat {
        self.axle.map_or(now, |axle| {
            let spin = drawn.conjugate() * now;
            let spin = (axle * axle.dot(spin.xyz())).extend(spin.w).try_normalize();
            spin.map_or(drawn, |spin| (drawn * DQuat::from_vec4(spin)).normalize())
        })
    }
}
