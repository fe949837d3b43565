//! Ray casts against the terrain and the loads.

use glam::{DMat3, DVec2, DVec3, IVec2};

use super::{Field, query::Carried};
use crate::{
    Result,
    error::{in_range, invalid},
    soil::base::{area::Area, frame::floor},
};

/// A ray in the host's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: [f64; 3],
    /// Where it points. It need not be of unit length.
    pub direction: [f64; 3],
    /// How far it reaches, in metres. It may be infinite.
    pub reach: f64,
}

/// Where a ray first meets soil. One that starts inside soil meets it at distance 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// In metres from the origin.
    pub distance: f64,
    /// The surface's normal there.
    pub normal: [f64; 3],
}

/// A ray on a lattice, which moves by `along` for each metre.
#[derive(Clone, Copy)]
struct Line {
    start: DVec3,
    along: DVec3,
    reach: f64,
}

/// A distance, and a normal on the line's lattice.
type Meeting = (f64, DVec3);

impl Line {
    /// Hands `meet` each unit square of `squares` that the line passes over, in order, with the distances at which it
    /// enters and leaves and the normal of the side that it enters by.
    #[inline]
    fn walk(self, squares: Area, mut meet: impl FnMut(IVec2, Meeting, f64) -> Option<Meeting>) -> Option<Meeting> {
        let (mut entry, mut end) = ((0.0, DVec3::Z), self.reach);
        let side = |axis: usize| DVec3::AXES[axis] * -self.along[axis].signum();
        for axis in 0..2 {
            let [low, high] = [squares.min[axis], squares.max[axis]].map(|edge| f64::from(edge) - self.start[axis]);
            if self.along[axis] != 0.0 {
                let (a, b) = (low / self.along[axis], high / self.along[axis]);
                entry = if a.min(b) > entry.0 { (a.min(b), side(axis)) } else { entry };
                end = end.min(a.max(b));
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        if squares.is_empty() || entry.0 > end {
            return None;
        }
        let point = self.start + self.along * entry.0;
        let mut square = IVec2::new(floor(point.x), floor(point.y)).clamp(squares.min, squares.max - 1);
        while squares.contains(square) {
            let leaves = [0, 1].map(|axis| match self.along[axis] {
                0.0 => f64::INFINITY,
                along => (f64::from(square[axis] + i32::from(along > 0.0)) - self.start[axis]) / along,
            });
            let axis = usize::from(leaves[1] < leaves[0]);
            let found = meet(square, entry, leaves[axis].min(end));
            if found.is_some() || leaves[axis] >= end {
                return found;
            }
            square[axis] += self.along[axis].signum() as i32;
            entry = (leaves[axis].max(entry.0), side(axis));
        }
        None
    }

    /// The first meeting with square columns of soil, each from a bottom to a top, that are centred on `cells`.
    fn meet_columns<I: Iterator<Item = (i32, i32)>>(
        mut self,
        cells: Area,
        soil: impl Fn(IVec2) -> I,
    ) -> Option<Meeting> {
        self.start += DVec2::splat(0.5).extend(0.0);
        self.walk(cells, |cell, entry, exit| {
            let height = self.start.z + self.along.z * entry.0;
            let meetings = soil(cell).filter(|(bottom, top)| bottom < top).filter_map(|(bottom, top)| {
                let gap = height.clamp(bottom.into(), top.into()) - height;
                let further = gap / self.along.z;
                let face = (entry.0 + further, DVec3::Z * -gap.signum());
                if gap == 0.0 {
                    Some(entry)
                } else {
                    (further > 0.0 && further.is_finite() && face.0 <= exit).then_some(face)
                }
            });
            meetings.min_by(|a, b| a.0.total_cmp(&b.0))
        })
    }
}

impl Field {
    fn meet_terrain(&self, line: Line) -> Option<Meeting> {
        let squares = Area { min: IVec2::ZERO, max: (self.site.store().grid().max - 1).max(IVec2::ONE) };
        line.walk(squares, |corner, (entry, _), exit| {
            let (surface, point) =
                (self.square(corner)?, line.start + line.along * entry - corner.as_dvec2().extend(0.0));
            // The ray's height over the surface is a quadratic in the distance from where it enters the square.
            let (height, gradient) = surface.at(point.truncate());
            let (a, b) =
                (-surface.twist() * line.along.x * line.along.y, line.along.z - gradient.dot(line.along.truncate()));
            let above = point.z - height;
            let further = if above <= 0.0 { 0.0 } else { 2.0 * above / ((b * b - 4.0 * a * above).sqrt() - b) };
            let gradient = || surface.at((point + line.along * further).truncate()).1;
            (further >= 0.0 && further.is_finite() && entry + further <= exit)
                .then(|| (entry + further, (-gradient()).extend(1.0)))
        })
    }

    fn cast(&self, ray: &Ray, loads: Option<&[Carried]>) -> Option<Hit> {
        let along = self.site.frame().swap(ray.direction).normalize() / self.site.frame().unit;
        let mut line = Line { start: self.site.frame().to_lattice(ray.origin), along, reach: ray.reach };
        let mut best = None;
        let mut consider = |line: &mut Line, found: Option<Meeting>, to_local: DMat3| {
            if let Some((distance, normal)) = found {
                let normal =
                    self.site.frame().swap((to_local.transpose() * normal / self.site.frame().unit).normalize()).into();
                (line.reach, best) = (distance, Some(Hit { distance, normal }));
            }
        };
        let found = self.meet_terrain(line);
        consider(&mut line, found, DMat3::IDENTITY);
        if loads.is_some() && self.site.store().has_host_layers() {
            let found = line.meet_columns(self.site.store().grid(), |cell| {
                let layers =
                    self.site.store().spot(cell).into_iter().flat_map(|spot| self.site.store().host_stack(spot));
                layers.map(|layer| (layer.top, layer.surface().top))
            });
            consider(&mut line, found, DMat3::IDENTITY);
        }
        for Carried { carrier, to_stamp, .. } in loads.into_iter().flatten() {
            let local = Line {
                start: to_stamp.transform_point3(line.start),
                along: to_stamp.transform_vector3(line.along),
                ..line
            };
            let soil = |cell| carrier.spans_at(cell).map(|span| (span.top, span.surface().top));
            consider(&mut line, local.meet_columns(carrier.stamp().area(), soil), to_stamp.matrix3);
        }
        best
    }

    /// Where each ray first meets the terrain, or `with_loads` any soil. Bodies themselves stop no ray, and no-data is
    /// a hole. A load is met as the square columns that it is made of.
    pub fn cast_rays(&self, rays: &[Ray], with_loads: bool) -> Result<impl Iterator<Item = Option<Hit>>> {
        for (index, ray) in rays.iter().enumerate() {
            let origin = self.site.frame().vector(format_args!("rays[{index}].origin"), ray.origin)?;
            in_range(format_args!("the size of rays[{index}].origin"), origin.abs().max_element(), 0.0..=1e12)?;
            in_range(format_args!("rays[{index}].reach"), ray.reach, 0.0..=f64::INFINITY)?;
            if DVec3::from(ray.direction).try_normalize().is_none() {
                return Err(invalid(
                    format_args!("rays[{index}].direction"),
                    DVec3::from(ray.direction),
                    "be finite and not zero",
                ));
            }
        }
        let loads = self.carried(with_loads)?;
        Ok(rays.iter().map(move |ray| self.cast(ray, with_loads.then_some(&loads))))
    }
}
