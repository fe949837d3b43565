//! Has rangefinders see the soil, in place of the geoms that stand for it.

use glam::{DVec2, DVec3};

use super::{Adapter, model::rotation};
use crate::{
    Result,
    ffi::mujoco::engine::Engine,
    soil::{Field, Ray},
};

/// The most faces of such geoms that a ray is followed through, and the metres past each from which it goes on.
const MOST_FACES: u32 = 64;
const PAST: f64 = 1e-6;
/// How many numbers each of `mjtRayDataField` has: the distance, the direction, the origin, the point, the normal and the depth.
const WIDTHS: [usize; 6] = [1, 3, 3, 3, 3, 1];

impl Engine {
    pub fn rangefinders(&self) -> impl Iterator<Item = usize> {
        (0..self.nsensor()).filter(|&sensor| self.sensor_type()[sensor] == self.constants.rangefinder)
    }

    /// Whether a rangefinder reports the present, along rays that start from one point.
    pub fn can_see_soil(&self, sensor: usize) -> bool {
        let is_site = self.sensor_objtype()[sensor] == self.constants.site;
        self.sensor_historyadr()[sensor] < 0
            && (is_site || self.cam_projection()[self.sensor_objid()[sensor] as usize] == self.constants.perspective)
    }

    /// The body that one of a rangefinder's rays leaves, its start, its direction, and the axis along which depth is measured.
    fn ray_of(&self, sensor: usize, index: usize) -> (i32, [DVec3; 3]) {
        let id = self.sensor_objid()[sensor] as usize;
        if self.sensor_objtype()[sensor] == self.constants.site {
            let axis = rotation(self.site_xmat()[id]).z_axis;
            return (self.site_bodyid()[id], [self.site_xpos()[id].into(), axis, axis]);
        }
        let (size, chip, turn) = (
            self.cam_resolution()[id].map(f64::from),
            self.cam_sensorsize()[id].map(f64::from),
            rotation(self.cam_xmat()[id]),
        );
        let ([fx, fy, cx, cy], size) = (self.cam_intrinsic()[id].map(f64::from), DVec2::from(size));
        let (focus, middle) = if chip[1] > 0.0 {
            (DVec2::new(fx, fy) / DVec2::from(chip) * size, DVec2::new(cx, cy) / DVec2::from(chip) * size)
        } else {
            (DVec2::splat(size.y / 2.0 / libm::tan(self.cam_fovy()[id].to_radians() / 2.0)), size / 2.0)
        };
        let pixel = DVec2::new((index % size.x as usize) as f64, (index / size.x as usize) as f64);
        let across = (pixel + 0.5 - middle) / focus;
        (
            self.cam_bodyid()[id],
            [self.cam_xpos()[id].into(), turn * DVec3::new(across.x, -across.y, -1.0).normalize(), -turn.z_axis],
        )
    }
}

impl Adapter {
    /// The distance to the first soil or geom, and its normal.
    fn cast(&mut self, field: &Field, body: i32, [origin, way]: [DVec3; 2]) -> Result<Option<(f64, [f64; 3])>> {
        let ray = [Ray { origin: origin.into(), direction: way.into(), reach: f64::INFINITY }];
        let soil = field.cast_rays(&ray, true)?.flatten().next().map(|hit| (hit.distance, hit.normal));
        let mut gone = 0.0;
        for _ in 0..MOST_FACES {
            let hit = self.engine.ray([origin + way * gone, way].map(Into::into), body)?;
            let Some((further, geom, normal)) = hit.filter(|hit| soil.is_none_or(|soil| gone + hit.0 < soil.0)) else {
                break;
            };
            if !self.is_ground(geom) {
                return Ok(Some((gone + further, normal)));
            }
            gone += further + PAST;
        }
        Ok(soil)
    }

    pub(super) fn sense_ranges(&mut self, field: &Field) -> Result<()> {
        for sensor in 0..self.engine.nsensor() {
            let engine = &self.engine;
            let is_on = engine.disableflags() & engine.constants.no_sensors == 0;
            if !is_on || engine.sensor_type()[sensor] != engine.constants.rangefinder || !engine.can_see_soil(sensor) {
                continue;
            }
            let (wanted, first, cutoff) = (
                engine.sensor_intprm()[sensor][0],
                engine.sensor_adr()[sensor] as usize,
                engine.sensor_cutoff()[sensor],
            );
            let parts = (0..WIDTHS.len()).filter(move |part| wanted >> part & 1 == 1);
            let (width, most) = (
                parts.clone().map(|part| WIDTHS[part]).sum::<usize>().max(1),
                if cutoff > 0.0 { cutoff } else { f64::INFINITY },
            );
            for index in 0..engine.sensor_dim()[sensor] as usize / width {
                let (body, [origin, way, axis]) = self.engine.ray_of(sensor, index);
                let values = match self.cast(field, body, [origin, way])? {
                    Some((far, normal)) => [
                        DVec3::X * far,
                        way,
                        origin,
                        origin + way * far,
                        normal.into(),
                        DVec3::X * (far * way.dot(axis)),
                    ],
                    None => [DVec3::NEG_X, DVec3::ZERO, origin, DVec3::ZERO, DVec3::ZERO, DVec3::NEG_X],
                };
                let values = parts.clone().flat_map(|part| values[part].to_array().into_iter().take(WIDTHS[part]));
                self.engine.sensordata_mut()[first + index * width..]
                    .iter_mut()
                    .zip(values)
                    .for_each(|(out, it)| *out = it.clamp(-most, most));
            }
        }
        Ok(())
    }
}
