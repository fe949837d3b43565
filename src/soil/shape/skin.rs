//! A body as the soil meets it: its pads, and the turns that leave its outline where it was.

use glam::{DMat3, DVec3};

use super::{
    mesh::Mesh,
    pads::{self, Pad},
};
use crate::{
    Result, memory,
    soil::base::{
        frame::Bounds,
        lanes::{LANES, Table, laned},
    },
};

/// A pad is round about an axis if the sine between its normal and its radius is under this.
const ROUND: f64 = 0.2;
/// A turn about an axis is no spin while under the first share of the skin is round, and all spin over the second. An
/// octagon has half, and a wheel with spokes and holes nine tenths.
const ROUND_SHARES: [f64; 2] = [0.6, 0.8];
/// Each round of Jacobi's method about squares what is left off the diagonal.
const JACOBI_ROUNDS: usize = 6;

laned! {
    /// Where a pad is, and its half sides.
    pub struct Patch {
        pub point: DVec3,
        pub normal: DVec3,
        pub along: DVec3,
        pub across: DVec3,
    }
}

/// In the body's frame.
pub struct Skin {
    pub pads: Vec<Pad>,
    /// One for each pad, and for each block of them the middle and the half sides of the box round their points.
    pub patches: Table<Patch>,
    pub boxes: Vec<[DVec3; 2]>,
    /// The centroid of its triangles, and the farthest that a corner is from there.
    pub centre: DVec3,
    pub radius: f64,
    /// Gives the *spin* in a turn: the part that only slides the skin along itself, as a wheel's turn about its axle does.
    pub spinning: DMat3,
}

pub(super) fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// The eigenvectors of a symmetric matrix, as columns.
pub(super) fn principal_axes(matrix: DMat3) -> DMat3 {
    let mut axes = DMat3::IDENTITY;
    for (one, other) in [(0, 1), (1, 2), (2, 0)].into_iter().cycle().take(3 * JACOBI_ROUNDS) {
        let (a, b) = (axes.col(one), axes.col(other));
        let (sin, cos) =
            libm::sincos(libm::atan2(2.0 * a.dot(matrix * b), a.dot(matrix * a) - b.dot(matrix * b)) / 2.0);
        (*axes.col_mut(one), *axes.col_mut(other)) = (a * cos + b * sin, b * cos - a * sin);
    }
    axes
}

impl Skin {
    /// For a grid of `cell` metres.
    pub fn of(mesh: &Mesh, centre: DVec3, cell: f64) -> Result<Self> {
        let mut pads = pads::of(mesh, cell)?;
        let radius = mesh.vertices.iter().map(|it| it.distance(centre)).fold(0.0, f64::max);
        // Times a turn, it gives how far a pad advances.
        let lever = |pad: &Pad| (pad.point - centre).cross(pad.normal);
        let axes = principal_axes(pads.iter().fold(DMat3::ZERO, |sum, pad| sum + outer(lever(pad)) * pad.area));
        let roundness = |axis: DVec3| {
            let (mut round, mut whole) = (0.0, 1e-300);
            for pad in &pads {
                // A pad counts by how far it would advance if it faced its own way.
                let most = axis.cross(pad.normal).length_squared() * axis.cross(pad.point - centre).length_squared();
                whole += pad.area * most;
                round += if lever(pad).dot(axis).abs() < ROUND * most.sqrt() { pad.area * most } else { 0.0 };
            }
            ((round / whole - ROUND_SHARES[0]) / (ROUND_SHARES[1] - ROUND_SHARES[0])).clamp(0.0, 1.0)
        };
        let axes = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| (axis, roundness(axis)));
        let spinning = axes.iter().fold(DMat3::ZERO, |sum, &(axis, roundness)| sum + outer(axis) * roundness);
        for pad in pads.iter_mut().filter(|_| spinning != DMat3::ZERO) {
            // The last degree by which a normal is off would start a log rolling on hard ground.
            for (axis, roundness) in axes.into_iter().cycle().take(2 * axes.len()) {
                let way = axis.cross(pad.point - centre).normalize_or_zero();
                if way.dot(pad.normal).abs() < ROUND {
                    pad.normal = (pad.normal - way * (roundness * way.dot(pad.normal))).normalize();
                }
            }
        }
        let mut patches = Table::default();
        for &Pad { point, normal, half_sides: [along, across], .. } in &pads {
            patches.push(Patch { point, normal, along, across })?;
        }
        let boxes = pads.chunks(LANES).map(|pads| Bounds::round(pads.iter().map(|pad| pad.point)));
        let boxes = memory::collect(boxes.map(|Bounds { min, max }| [(min + max) / 2.0, (max - min) / 2.0]))?;
        Ok(Self { pads, patches, boxes, centre, radius, spinning })
    }
}
