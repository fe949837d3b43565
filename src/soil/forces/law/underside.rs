//! The triangles of a body that may be low enough to touch soil. They are listed with a margin, and listed again only when
//! the body has turned or sunk past it. No result depends on when that was, so a snapshot has none of this.

use glam::DVec3;

use crate::{
    Result, memory,
    soil::{
        base::NONE,
        shape::{PreparedShape, mesh::Mesh},
    },
};

/// The margin, in radii of the body: a wheel rolls on one list for 5°.
const MARGIN: f64 = 0.09;
/// A list is also made again when it has so many margins to spare, to keep it short.
const MOST_SPARE: f64 = 3.0;

/// The points of a body whose product with `up` is below `level`.
#[derive(Clone, Copy, Default)]
pub struct HalfSpace {
    pub up: DVec3,
    pub level: f64,
}

impl HalfSpace {
    #[inline]
    pub fn contains(self, point: DVec3) -> bool {
        self.up.dot(point) < self.level
    }

    /// A half-space with room round `needed`, unless `listed` will still do.
    fn renewed(listed: Option<Self>, needed: Self, radius: f64) -> Option<Self> {
        let (level, margin) = (needed.level.min(radius), MARGIN * radius);
        let will_do = |it: Self| {
            (1e-9 * radius..MOST_SPARE * margin).contains(&(it.level - level - it.up.distance(needed.up) * radius))
        };
        (!listed.is_some_and(will_do)).then_some(Self { level: level + margin, ..needed })
    }
}

/// The triangles and ridges that have a low corner, with vertices of their own. All keep their order.
#[derive(Default)]
pub struct LowMesh {
    listed: Option<HalfSpace>,
    pub mesh: Mesh,
    pub ridges: Vec<[u32; 2]>,
    /// For each vertex of the body, whether it is low, and its index here.
    is_low: Vec<bool>,
    indices: Vec<u32>,
}

/// Fills `low` with those of `all` that have a low corner. It does so without a branch, which would often miss.
fn keep_low<const N: usize>(low: &mut Vec<[u32; N]>, all: &[[u32; N]], is_low: &[bool]) -> Result<()> {
    memory::refill(low, [0; N], all.len())?;
    let mut count = 0;
    for corners in all {
        low[count] = *corners;
        count += usize::from(corners.iter().fold(false, |is_any, &it| is_any | is_low[it as usize]));
    }
    low.truncate(count);
    Ok(())
}

impl LowMesh {
    pub fn cover(&mut self, needed: HalfSpace, shape: &PreparedShape) -> Result<()> {
        let Some(half) = HalfSpace::renewed(self.listed, needed, shape.radius()) else { return Ok(()) };
        let (Self { listed, mesh, ridges, is_low, indices }, whole) = (self, shape.mesh());
        *listed = None;
        is_low.clear();
        is_low.try_reserve(whole.vertices.len())?;
        is_low.extend(whole.vertices.iter().map(|&vertex| half.contains(vertex)));
        keep_low(&mut mesh.triangles, &whole.triangles, is_low)?;
        keep_low(ridges, shape.ridges()?, is_low)?;

        memory::refill(indices, NONE, whole.vertices.len())?;
        mesh.triangles.iter().flatten().for_each(|&corner| indices[corner as usize] = 0);
        mesh.vertices.clear();
        mesh.vertices.try_reserve(whole.vertices.len())?;
        for (index, &vertex) in indices.iter_mut().zip(&whole.vertices).filter(|it| *it.0 != NONE) {
            *index = mesh.vertices.len() as u32;
            mesh.vertices.push(vertex);
        }
        for corner in mesh.triangles.as_flattened_mut().iter_mut().chain(ridges.as_flattened_mut()) {
            *corner = indices[*corner as usize];
        }
        *listed = Some(half);
        Ok(())
    }
}
