//! The floors that the soil takes the place of.

use glam::DVec3;

use super::{
    Adapter,
    model::{PARTED, kind},
};
use crate::{Error, Result, coupling::floor_ray, memory, soil::Field};

/// A plane whose normal rises less than this is a wall.
const LEVEL: f64 = 0.9;

impl Adapter {
    /// Whether a geom lies at the soil's surface under a body.
    fn is_floor(&mut self, field: &Field, geom: usize, body: usize) -> Result<bool> {
        let engine = &mut self.engine;
        let Some([above, below]) = floor_ray(field, engine.xipos()[body])?.map(|it| it.map(DVec3::from)) else {
            return Ok(false);
        };
        let normal = DVec3::from([2, 5, 8].map(|at| engine.geom_xmat()[geom][at]));
        Ok(match engine.geom_type()[geom] {
            kind::HEIGHTFIELD | kind::SDF => self.kept.heightfields.iter().any(|it| it.geom == geom),
            // A plane is solid all the way down.
            kind::PLANE => normal.z > LEVEL && normal.dot(below - DVec3::from(engine.geom_xpos()[geom])) <= 0.0,
            kind => (0.0..=1.0).contains(&engine.ray_to(
                geom,
                kind == kind::MESH,
                [above, below - above].map(Into::into),
            )?),
        })
    }

    /// Lists the floors that would hold a body up as well as the soil does, or refuses the first unless it `may_replace` them.
    pub(super) fn find_floors(
        &mut self,
        field: &Field,
        body: usize,
        may_replace: bool,
        floors: &mut Vec<usize>,
    ) -> Result<()> {
        for floor in 0..if self.engine.body_treeid()[body] >= 0 { self.engine.ngeom() } else { 0 } {
            let engine = &self.engine;
            // A layer of soil on a floor is meant to take its place too.
            let is_covered =
                may_replace && engine.geom_type()[floor] == kind::PLANE && engine.geom_xmat()[floor][8] > LEVEL;
            if !engine.is_fixed(floor)
                || !engine.geoms(body).any(|geom| engine.collides(floor, geom))
                || !(is_covered || self.is_floor(field, floor, body)?)
            {
                continue;
            }
            let engine = &self.engine;
            if !may_replace || engine.is_scenery(floor) {
                let remedy = if engine.paired(floor).any(|it| engine.body_of(it.1) == body) {
                    "delete the contact pairs between them".into()
                } else {
                    format!("set the model's geom_contype[{floor}] and geom_conaffinity[{floor}] to 0")
                };
                return Err(Error::InvalidArgument(format!(
                    "{} collides with {}, which would hold it up as well as the soil does: remove that floor with the option \
                     `replace_floor`, or {remedy}, or make the body a carrier",
                    engine.body_label(body),
                    engine.geom_label(floor)
                )));
            } else if !floors.contains(&floor) {
                memory::push(floors, floor)?;
            }
        }
        Ok(())
    }

    /// The list of floors has room for it.
    pub(super) fn replace_floor(&mut self, floor: usize) {
        let engine = &mut self.engine;
        (engine.geom_contype_mut()[floor], engine.geom_conaffinity_mut()[floor]) = (0, 0);
        for pair in 0..engine.npair() {
            if [engine.pair_geom1()[pair], engine.pair_geom2()[pair]].contains(&(floor as i32)) {
                engine.pair_margin_mut()[pair] = PARTED;
            }
        }
        // It would hide the ruts.
        if engine.geom_type()[floor] != kind::HEIGHTFIELD && (0..engine.ngeom()).any(|geom| engine.is_scenery(geom)) {
            (engine.geom_matid_mut()[floor], engine.geom_rgba_mut()[floor][3]) = (-1, 0.0);
        }
        self.kept.floors.push(floor);
    }

    /// Finds the floor whose contact the host has taken off itself, or else takes a geom that shows the terrain.
    pub(super) fn find_stand_in(&mut self, field: &Field) -> Result<()> {
        let (Some(&(body, _)), true) = (self.kept.bodies.first(), self.kept.floors.is_empty()) else { return Ok(()) };
        let mut best = None;
        for geom in 0..self.engine.ngeom() {
            let (engine, constants) = (&self.engine, self.engine.constants);
            let mut attached =
                self.kept.bodies.iter().filter(|it| field.body_options(it.1).is_ok_and(|it| it.displaces));
            if !engine.is_fixed(geom) || attached.any(|it| engine.geoms(it.0).any(|own| engine.collides(geom, own))) {
                continue;
            }
            let names = |kinds: &[i32], ids: &[i32], sensor: usize| {
                (kinds[sensor], ids[sensor]) == (constants.geom, geom as i32)
            };
            let is_sensed =
                (0..engine.nsensor()).filter(|&it| engine.sensor_type()[it] == constants.contact_sensor).any(|it| {
                    names(engine.sensor_objtype(), engine.sensor_objid(), it)
                        || names(engine.sensor_reftype(), engine.sensor_refid(), it)
                });
            // A plane that collides with nothing is a floor, even if it has been moved down out of sight.
            let is_idle_plane = engine.geom_type()[geom] == kind::PLANE
                && engine.geom_xmat()[geom][8] > LEVEL
                && !engine.can_collide(geom);
            let is_scenery = engine.is_scenery(geom);
            if is_idle_plane || is_scenery || self.is_floor(field, geom, body)? {
                best = best.max(Some((is_sensed, !is_scenery, usize::MAX - geom)));
            }
        }
        self.kept.floors.extend(best.map(|it| usize::MAX - it.2));
        Ok(())
    }

    /// Whether a geom only stands for the soil.
    pub(super) fn is_ground(&self, geom: usize) -> bool {
        self.kept.floors.contains(&geom)
            || self.kept.heightfields.iter().any(|it| it.geom == geom)
            || self.engine.is_scenery(geom)
    }
}
