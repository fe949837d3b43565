//! The friction on upright faces that slide through soil, such as a bucket's sides.

use glam::{DVec2, DVec3};

use super::{
    ground::Surroundings,
    motion::{Motion, SOIL_STIFFNESS},
    spatial::Spatial,
    springs::Slider,
    tolerances::TREMOR,
};
use crate::{Result, memory, soil::shape::pads::Pad};

/// A face is a side while its normal is within this sine of level. One that overhangs more has Janosi's shear.
const UPRIGHT: f64 = 0.35;
/// A side's friction fades out as the sine between it and its move rises to this. It then cuts the soil, or leaves it.
const GLANCING: f64 = 0.25;

/// Fills `sliders` for those of the `low` pads that are sides. Soil at rest presses on them, by Jaky's coefficient.
pub fn prepare(
    sliders: &mut Vec<Slider>,
    (pads, low): (&[Pad], &[(u32, DVec3)]),
    tool_friction: f64,
    around: &Surroundings,
    motion: &Motion,
) -> Result<()> {
    sliders.clear();
    let (up, level) = (motion.rotation.row(2), around.highest - motion.position.z);
    let (mut total, mut soil) = (0.0, None);
    for &(index, arm) in low {
        let pad = &pads[index as usize];
        if arm.z >= level || up.dot(pad.normal).abs() > UPRIGHT {
            continue;
        }
        let (normal, travel) = (motion.rotation * pad.normal, motion.travel.at(arm));
        let share = 1.0 - normal.dot(travel).abs() / (GLANCING * travel.length() + TREMOR);
        if share <= 0.0 {
            continue;
        }
        let point = motion.position + arm;
        let beside = point.truncate() + normal.truncate() * around.clearance(normal.truncate());
        let depth = around.terrain(beside) - point.z;
        if depth > 0.0 {
            // One soil for the whole body is enough for so small a force.
            let stress = *soil.get_or_insert_with(|| {
                let material = &around.store.palette().get(around.uppermost(beside)).material;
                let at_rest = (1.0 - libm::sin(material.friction_angle)) * material.density * around.gravity;
                at_rest * libm::tan(tool_friction.min(material.friction_angle))
            });
            let (along, across) = normal.any_orthonormal_pair();
            let directions = [along, across].map(|direction| Spatial::of_force(direction, arm));
            let limit = stress * depth * pad.area * share;
            memory::push(sliders, Slider::new(directions, DVec2::ZERO, pad.area, limit))?;
            total += pad.area;
        }
    }
    let stiffness = SOIL_STIFFNESS.max(motion.stiffness / total);
    sliders.iter_mut().for_each(|slider| slider.stiffness *= stiffness);
    Ok(())
}
