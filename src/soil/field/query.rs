//! Heights and normals at points in the world.

use glam::{DAffine3, DVec2, DVec3, IVec2};

use super::Field;
use crate::{
    Result,
    error::in_range,
    memory,
    soil::{
        base::{
            area::Area,
            bilinear::{Bilinear, CORNERS},
            frame::{Pose, floor, nearest},
        },
        store::CarrierView,
        terrain::tile::surface_between,
    },
};

/// The soil's surface at a point. Both parts are NaN off the grid and next to no-data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// In metres, along the up axis.
    pub height: f64,
    /// Of unit length, in the host's axes.
    pub normal: [f64; 3],
}

/// A body's load, placed on the field's lattice.
pub(super) struct Carried<'a> {
    pub carrier: CarrierView<'a>,
    pub area: Area,
    pub middle: f64,
    pub to_field: DAffine3,
    pub to_stamp: DAffine3,
}

/// The height and gradient at `point` of soil that covers only some cells, if it covers the nearest.
#[inline]
fn sample_load(point: DVec3, top: impl Fn(IVec2) -> Option<i32>) -> Option<(f64, DVec2)> {
    let (own, corner) = (top(nearest(point))?, IVec2::new(floor(point.x), floor(point.y)));
    Some(
        Bilinear(CORNERS.map(|step| top(corner + step).unwrap_or(own).into())).at(point.truncate() - corner.as_dvec2()),
    )
}

impl Field {
    pub(super) fn carried(&self, with_loads: bool) -> Result<Vec<Carried<'_>>> {
        let mut all = Vec::new();
        for (slot, _) in self.site.bodies().leaders().take_while(|_| with_loads) {
            let carrier = self.site.store().carrier(slot);
            let Some(bounds) = carrier.summary().bounds else { continue };
            let to_field = self.site.to_field(slot);
            let (area, middle) =
                (bounds.transformed(&to_field).area(1), to_field.transform_point3(carrier.summary().center).z);
            memory::push(&mut all, Carried { carrier, area, middle, to_field, to_stamp: to_field.inverse() })?;
        }
        Ok(all)
    }

    /// The terrain between the samples `corner` and `corner + 1`. On a grid one sample wide, that sample stands for both.
    #[inline]
    pub(super) fn square(&self, corner: IVec2) -> Option<Bilinear> {
        let (store, last) = (self.site.store(), self.site.store().grid().max - 1);
        let at_edge = || CORNERS.map(|step| store.ground((corner + step).min(last)));
        surface_between(if corner.cmplt(last).all() { store.ground_square(corner) } else { at_edge() })
    }

    /// The unit normal, in the host's axes, of a surface with a gradient on the lattice.
    #[inline]
    pub(super) fn normal(&self, gradient: DVec2) -> [f64; 3] {
        self.site.frame().swap(((-gradient).extend(1.0) / self.site.frame().unit).normalize()).into()
    }

    #[inline]
    fn sample_terrain(&self, point: DVec2) -> Option<(f64, DVec2)> {
        let last = self.site.store().grid().max - 1;
        let inside = point.clamp(DVec2::ZERO, last.as_dvec2());
        let corner = inside.as_ivec2().min(last - 1).max(IVec2::ZERO);
        // Rounding must not push a point on the grid's edge off it.
        ((inside - point).length_squared() < 1e-12)
            .then(|| Some(self.square(corner)?.at(inside - corner.as_dvec2())))?
    }

    #[inline]
    fn sample_lattice(&self, point: DVec3, loads: Option<&[Carried]>) -> Sample {
        let point = point.clamp(DVec3::splat(-1e9), DVec3::splat(1e9));
        let mut best = self.sample_terrain(point.truncate());
        let mut consider = |found: Option<(f64, DVec2)>| {
            best = found.filter(|found| best.is_none_or(|best| found.0 > best.0)).or(best);
        };
        if loads.is_some() && self.site.store().has_host_layers() {
            consider(sample_load(point, |cell| {
                let loaded = self.site.store().host_stack(self.site.store().spot(cell)?).filter(|layer| layer.soil > 0);
                loaded.last().map(|layer| layer.surface().top)
            }));
        }
        for load in loads.into_iter().flatten().filter(|load| load.area.contains(nearest(point))) {
            let local = load.to_stamp.transform_point3(point.with_z(load.middle));
            let top = |cell| load.carrier.spans_at(cell).rfind(|span| span.soil > 0).map(|span| span.surface().top);
            consider(sample_load(local, top).map(|(height, gradient)| {
                let normal = load.to_stamp.matrix3.transpose() * (-gradient).extend(1.0);
                (load.to_field.transform_point3(local.with_z(height)).z, -normal.truncate() / normal.z)
            }));
        }
        best.map_or(Sample { height: f64::NAN, normal: [f64::NAN; 3] }, |(height, gradient)| Sample {
            height: height * self.site.frame().unit.z,
            normal: self.normal(gradient),
        })
    }

    /// The height that [`sample`](Self::sample) gives with no loads, at a fraction of its cost.
    #[inline]
    pub(crate) fn ground_height(&self, point: [f64; 3]) -> f64 {
        let frame = self.site.frame();
        self.sample_terrain(frame.to_lattice(point).truncate()).map_or(f64::NAN, |(height, _)| height * frame.unit.z)
    }

    /// The surface over or under one point. See [`sample_many`](Self::sample_many).
    pub fn sample(&self, point: [f64; 3], with_loads: bool) -> Result<Sample> {
        let loads = self.carried(with_loads)?;
        Ok(self.sample_lattice(self.site.frame().lattice("point", point)?, with_loads.then_some(&loads)))
    }

    /// The terrain over or under each point, bilinear between samples, or `with_loads` the highest soil of any kind.
    pub fn sample_many(&self, points: &[[f64; 3]], with_loads: bool) -> Result<impl Iterator<Item = Sample>> {
        for (index, &point) in points.iter().enumerate() {
            self.site.frame().vector(format_args!("points[{index}]"), point)?;
        }
        let loads = self.carried(with_loads)?;
        Ok(points
            .iter()
            .map(move |&point| self.sample_lattice(self.site.frame().to_lattice(point), with_loads.then_some(&loads))))
    }

    /// The heights on a level grid that is centred on a robot and turns with its heading, above the robot's own.
    ///
    /// There are `counts` samples, `spacing` metres apart, along the robot's x and then across it, x fastest.
    pub fn height_patch(
        &self,
        robot: Pose,
        counts: [u32; 2],
        spacing: f64,
        with_loads: bool,
    ) -> Result<impl Iterator<Item = f64>> {
        let (pose, spacing) = (self.site.frame().pose("robot", robot)?, in_range("spacing", spacing, 1e-9..=1e6)?);
        let size = IVec2::new(
            in_range("columns", counts[0], 0..=1 << 14)? as i32,
            in_range("rows", counts[1], 0..=1 << 14)? as i32,
        );
        let heading = (pose.rotation * DVec3::X).truncate().try_normalize().unwrap_or(DVec2::X) * spacing;
        let (loads, middle) = (self.carried(with_loads)?, (size - 1).as_dvec2() / 2.0);
        Ok(Area::sized(IVec2::ZERO, size).cells().map(move |cell| {
            let point = (pose.position + heading.rotate(cell.as_dvec2() - middle).extend(0.0)) / self.site.frame().unit;
            self.sample_lattice(point, with_loads.then_some(&loads)).height - pose.position.z
        }))
    }
}
