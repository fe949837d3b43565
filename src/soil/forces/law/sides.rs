//! The soil beside upright faces: it leans on them, and rubs on those that slide through it, such as a bucket's sides.

use super::{
    ground::{Layering, Soil, Surroundings},
    low_pads::{Facing, LowPad, LowPads},
    motion::{Motion, SOIL_STIFFNESS},
    spatial::Spatial,
    springs::Rub,
    tolerances::TREMOR,
};
use crate::{
    Result,
    soil::{base::lanes::Table, shape::pads::Pad},
};

/// A face is a side while its normal is within the second of these sines of level, and soil leans on it in full within
/// the first. One that overhangs more has Janosi's shear, and one that leans back more carries its soil as a load.
pub const UPRIGHT: [f64; 2] = [0.25, 0.35];
/// A side's friction fades out as the sine between it and its move rises to this. It then cuts the soil, or leaves it.
const GLANCING: f64 = 0.25;

/// The share of the earth pressure that a face meets, whose normal is that sine from level.
#[inline]
pub fn uprightness(sine: f64) -> f64 {
    ((UPRIGHT[1] - sine.abs()) * (UPRIGHT[1] - UPRIGHT[0]).recip()).clamp(0.0, 1.0)
}

/// Rankine's active pressure.
#[derive(Clone, Copy)]
pub struct EarthPressure {
    /// In pascals for each metre under the depth down to which the soil stands by itself.
    gradient: f64,
    standing: f64,
}

impl EarthPressure {
    #[inline]
    pub fn of(soil: Soil, gravity: f64) -> Self {
        let (sine, weight) = (libm::sin(soil.friction_angle), soil.density * gravity);
        let coefficient = (1.0 - sine) / (1.0 + sine);
        Self { gradient: coefficient * weight, standing: 2.0 * soil.cohesion / (weight * coefficient.sqrt()) }
    }

    /// On a metre of a wall that holds back so many metres.
    #[inline]
    pub fn thrust(self, depth: f64) -> f64 {
        let sliding = (depth - self.standing).max(0.0);
        self.gradient * sliding * sliding / 2.0
    }

    /// The mean over a pad that reaches `half` its height each way from a `depth`.
    #[inline]
    fn mean(self, depth: f64, half: f64) -> f64 {
        (self.thrust(depth + half) - self.thrust(depth - half)) / (2.0 * half)
    }
}

#[derive(Default)]
pub struct Sides {
    pub rubs: Table<Rub>,
    /// With which the body holds the soil back.
    pub thrust: Spatial,
}

impl Sides {
    /// Takes those of the `low` pads that are sides. Their friction is that of soil at rest, by Jaky's coefficient.
    pub fn prepare(
        &mut self,
        (pads, low): (&[Pad], &LowPads),
        (tool_friction, has_traction): (f64, bool),
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        self.rubs.clear();
        let (level, deepest) = (around.highest - motion.position.z, low.extent(Facing::Level)[0].z);
        let (mut thrust, mut total, mut known) = (Spatial::ZERO, 0.0, None);
        low.each(Facing::Level, |index, LowPad { arm, normal, half }| {
            let (half, point) = (half.max(1e-6), motion.position + arm);
            if arm.z - half >= level {
                return Ok(());
            }
            // A face that leans back has cleared the soil as far as its foot.
            let to_foot = if normal.z > 0.0 { normal.z * (arm.z - deepest) } else { 0.0 };
            let beside = point.truncate() + normal.truncate() * (around.clearance(normal.truncate()) + to_foot);
            let depth = around.ground(beside) - point.z;
            if depth + half <= 0.0 {
                return Ok(());
            }
            // The soil beside the deepest side stands for all of it.
            let (pressure, rubbing) = *known.get_or_insert_with(|| {
                let Layering { bank: mut soil, loose, .. } =
                    around.layering(beside.extend(motion.position.z + deepest));
                soil.join(loose);
                let at_rest = (1.0 - libm::sin(soil.friction_angle)) * soil.density * around.gravity;
                (EarthPressure::of(soil, around.gravity), at_rest * libm::tan(tool_friction.min(soil.friction_angle)))
            });
            let (area, travel) = (pads[index].area, motion.travel.at(arm));
            thrust += Spatial::of_force(
                normal.with_z(0.0) * (pressure.mean(depth, half) * uprightness(normal.z) * area),
                arm,
            );
            let share = 1.0 - normal.dot(travel).abs() / (GLANCING * travel.length_squared().sqrt() + TREMOR);
            if share > 0.0 && depth > 0.0 && has_traction {
                self.rubs.push(Rub { arm, normal, stiffness: area, limit: rubbing * depth * area * share })?;
                total += area;
            }
            Ok(())
        })?;
        let stiffness = SOIL_STIFFNESS.max(motion.stiffness / total);
        self.rubs.blocks_mut().iter_mut().flat_map(|rubs| &mut rubs.stiffness.0).for_each(|it| *it *= stiffness);
        self.thrust = thrust;
        Ok(())
    }
}
