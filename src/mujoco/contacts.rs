//! Shares the soil's wrench on a body out among the points at which it would touch a floor.

use glam::{DMat3, DVec3};

use super::model::{kind, rotation};
use crate::{
    Result,
    ffi::mujoco::{contacts::Contact, engine::Engine},
    memory,
    soil::{Field, Forces, Spatial},
};

/// The share of a contact's area that counts as the square of its points' own spread, so that close ones make no lever.
const SPREAD: f64 = 1.0 / 400.0;
/// In metres. MuJoCo makes no rows for a contact that has no depth.
const LEAST_DEPTH: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Point {
    geom: usize,
    place: DVec3,
    /// At first its height over the ground, and then its share of the force.
    weight: f64,
}

/// Hands `visit` the points of a geom that could touch a plane with that `normal`. A mesh has the centre of `pressure`.
fn each_point(
    engine: &Engine,
    geom: usize,
    normal: DVec3,
    pressure: DVec3,
    mut visit: impl FnMut(DVec3) -> Result<()>,
) -> Result<()> {
    let ((centre, sides), [radius, half_length, _]) = (engine.box_round(geom), engine.geom_size()[geom]);
    let axis = rotation(engine.geom_xmat()[geom]).z_axis;
    let ends = [-half_length, half_length].map(|along| centre + axis * along);
    match engine.geom_type()[geom] {
        kind::SPHERE => visit(centre - normal * radius),
        kind::CAPSULE => ends.into_iter().try_for_each(|end| visit(end - normal * radius)),
        kind::CYLINDER => {
            let down = (axis * axis.dot(normal) - normal).normalize_or(sides[0].normalize()) * radius;
            let aside = axis.cross(down) * 0.75_f64.sqrt();
            ends.into_iter()
                .flat_map(|end| [down, aside - down / 2.0, -aside - down / 2.0].map(|it| end + it))
                .try_for_each(visit)
        }
        kind::BOX => (0..8)
            .map(|corner| (0..3).fold(centre, |at, side| at + sides[side] * f64::from((corner >> side & 1) * 2 - 1)))
            .try_for_each(visit),
        _ => visit(sides.into_iter().fold(centre, |at, side| {
            at + side * (side.dot(pressure - centre) / side.length_squared().max(1e-30)).clamp(-1.0, 1.0)
        })),
    }
}

/// The wrench of the ground on a body, which is all but its load's.
pub fn of_ground(forces: &Forces) -> Spatial {
    let wrench = forces.cutting + forces.bearing + forces.traction;
    Spatial { linear: wrench.force.into(), angular: wrench.torque.into() }
}

/// Adds the contacts of one body with the geom `floor`. `points` is memory to reuse.
pub fn share(
    engine: &Engine,
    field: &Field,
    (body, forces): (usize, &Forces),
    floor: i32,
    points: &mut Vec<Point>,
    contacts: &mut Vec<Contact>,
) -> Result<()> {
    let (wrench, origin, bearing) =
        (of_ground(forces), DVec3::from(engine.xipos()[body]), DVec3::from(forces.contact.normal));
    let normal = if bearing.dot(wrench.linear) > 0.0 { bearing } else { wrench.linear.normalize_or(DVec3::Z) };
    points.clear();
    for geom in engine.solid_geoms(body) {
        each_point(engine, geom, normal, origin + DVec3::from(forces.contact.offset), |place| {
            let gap = (place.z - field.ground_height(place.into())).min(f64::from(f32::MAX));
            memory::push(points, Point { geom, place, weight: gap })
        })?;
    }
    let depth = forces.contact.sinkage.max(LEAST_DEPTH);
    let touching =
        points.iter().fold(f64::MAX, |least, it| least.min(it.weight)) + depth.max(field.options().height_step);
    points.retain_mut(|it| {
        it.weight = (touching - it.weight).max(0.0);
        it.weight > 0.0
    });
    let along = normal.any_orthonormal_vector();
    let frame = DMat3::from_cols(normal, along, normal.cross(along));
    // They share it as equal springs would, and those that would then pull let go.
    while !points.is_empty() {
        let total = points.iter().map(|it| it.weight).sum::<f64>();
        let middle = points.iter().map(|it| it.place * (it.weight / total)).sum::<DVec3>();
        let spread = (forces.contact.area * SPREAD).max(1e-12);
        let moments = points.iter().fold(DMat3::IDENTITY * spread, |sum, it| {
            let arm = it.place - middle;
            sum + (DMat3::IDENTITY * arm.length_squared() - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z))
                * (it.weight / total)
        });
        let turn = moments.inverse() * wrench.acting_at(origin - middle).angular;
        let force = |it: &Point| (wrench.linear + turn.cross(it.place - middle)) * (it.weight / total);
        if let Some(pulling) = points.iter().position(|it| force(it).dot(normal) < 0.0).filter(|_| points.len() > 1) {
            points.remove(pulling);
            continue;
        }
        contacts.try_reserve(points.len())?;
        contacts.extend(points.iter().map(|it| {
            let [linear, angular] = [force(it), turn * (spread * it.weight / total)].map(|it| frame.transpose() * it);
            let (geoms, wrench) = ([floor, it.geom as i32], Spatial { linear, angular }.into());
            Contact { geoms, position: it.place.into(), frame: frame.to_cols_array(), depth, wrench }
        }));
        break;
    }
    Ok(())
}
