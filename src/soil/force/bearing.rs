//! Bekker's pressure and Janosi's shear, pad by pad.
//!
//! Each pad in the soil holds a spring that its own movement winds up, and that slips at what the soil can give. So a
//! pad that retreats is not pushed after, and one at rest holds its load without creeping.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    Contact, Scene,
    imprint::{Footing, Imprint, locate},
    motion::{DAMPING, Effort, Motion},
    pads::Pad,
    wedge::Layering,
};
use crate::{
    Result, memory,
    soil::{Material, area::Area},
};

/// The springiness of soil itself, in metres a pascal.
const SOIL_COMPLIANCE: f64 = 5e-9;
/// What bedrock bears, in pascals.
const ROCK_STRENGTH: f64 = 1e8;
/// A face starts to bear once its normal points this far down, and bears fully at the second. Cutting has the rest.
pub const OVERHANG: [f64; 2] = [0.17, 0.57];
/// The fewest and the most cells remembered round the pads. A body clears soil a cell beyond its true shape and heaps it
/// beyond that, and would climb a heap whose foot lay outside what it remembers.
const MARGIN: [f64; 2] = [3.0, 16.0];

/// The state of one pad that is in the soil.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Grip {
    pad: u32,
    pressure: f64,
    /// How far it has backed off the soil that it pressed.
    gap: f64,
    shear: DVec3,
    /// Janosi's shear displacement.
    slip: f64,
}

/// A pad in the soil in this step, in local axes.
struct Touch {
    grip: Grip,
    is_new: bool,
    arm: DVec3,
    normal: DVec3,
    area: f64,
    footing: Footing,
}

/// The whole of the contact, as each pad needs to know it.
struct Patch {
    /// Bekker's b.
    width: f64,
    /// In pascals a metre.
    normal_stiffness: f64,
    shear_stiffness: f64,
    /// The direction in which a belt runs, and where along that it meets the ground.
    run: DVec3,
    entry: f64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Sole {
    pub imprint: Imprint,
    /// In the order of their pads.
    #[serde(deserialize_with = "crate::snapshot::list")]
    grips: Vec<Grip>,
    #[serde(skip)]
    low: Vec<(u32, DVec3)>,
    #[serde(skip)]
    touches: Vec<Touch>,
}

#[derive(Default)]
pub struct Support {
    pub bearing: Effort,
    pub traction: Effort,
    pub contact: Contact,
}

impl Sole {
    pub fn clear(&mut self) {
        self.imprint.clear();
        self.grips.clear();
    }

    /// Lists the pads that face down near the ground, and has the imprint cover them.
    pub fn approach(&mut self, pads: &[Pad], scene: &Scene, motion: &Motion) -> Result<()> {
        self.low.clear();
        self.low.try_reserve(pads.len())?;
        let (up, reach) = (motion.rotation.row(2), scene.highest + scene.frame.unit.x - motion.position.z);
        let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
        for (index, pad) in (0..).zip(pads) {
            if up.dot(pad.normal) < -OVERHANG[0] && up.dot(pad.point) < reach {
                let arm = motion.rotation * pad.point;
                (min, max) = (min.min(arm.truncate()), max.max(arm.truncate()));
                self.low.push((index, arm));
            }
        }
        let cell = |arm: DVec2| locate(motion.position.truncate() + arm, scene.frame).0;
        let area = if self.low.is_empty() { Area::EMPTY } else { Area::pair(cell(min), cell(max) + 1) };
        let foot = 2.0 * self.imprint.heap() * scene.frame.unit.z / scene.frame.unit.x;
        let margin = (MARGIN[0] + foot).clamp(MARGIN[0], MARGIN[1]) as i32;
        self.imprint.follow(area.grown(margin).clip(scene.ground.grid), scene.ground, scene.slot)
    }

    /// Finds which of those pads are in the soil.
    fn touch(&mut self, pads: &[Pad], scene: &Scene, motion: &Motion) -> Result<Patch> {
        self.touches.clear();
        let (mut old, run) = (self.grips.iter().peekable(), motion.travel.belt.normalize_or_zero());
        let (mut total, mut mobility, mut entry) = (0.0, DVec2::ZERO, f64::MAX);
        let (mut first_moment, mut second_moment) = (DVec2::ZERO, DVec3::ZERO);
        for &(index, arm) in &self.low {
            let Some(footing) = self.imprint.footing(motion.position + arm, scene.frame) else { continue };
            while old.next_if(|grip| grip.pad < index).is_some() {}
            let (pad, known) = (&pads[index as usize], old.next_if(|grip| grip.pad == index).copied());
            let normal = motion.rotation * pad.normal;
            let area = pad.area * ((-normal.z - OVERHANG[0]) / (OVERHANG[1] - OVERHANG[0])).clamp(1e-9, 1.0);
            total += area;
            mobility += DVec2::new(motion.mobility_along(pad.point, pad.normal), motion.mobility(pad.point)) * area;
            first_moment += arm.truncate() * area;
            second_moment += DVec3::new(arm.x * arm.x, arm.y * arm.y, arm.x * arm.y) * area;
            entry = entry.min(arm.dot(run) - pad.area.sqrt() / 2.0);
            let grip = known.unwrap_or(Grip { pad: index, ..Grip::default() });
            memory::push(&mut self.touches, Touch { grip, is_new: known.is_none(), arm, normal, area, footing })?;
        }
        // The patch is taken for a rectangle with its area and its largest second moment.
        let (total, mean) = (total.max(1e-18), first_moment / total.max(1e-18));
        let spread = second_moment / total - DVec3::new(mean.x * mean.x, mean.y * mean.y, mean.x * mean.y);
        let largest = (spread.x + spread.y) / 2.0 + DVec2::new((spread.x - spread.y) / 2.0, spread.z).length();
        let width = total / (12.0 * largest).max(total).sqrt();
        let stiffness = |mobility: f64| motion.compliance(mobility).max(SOIL_COMPLIANCE).recip();
        Ok(Patch { width, normal_stiffness: stiffness(mobility.x), shear_stiffness: stiffness(mobility.y), run, entry })
    }

    /// Winds up the pads that `approach` found, and sums them.
    pub fn bear(&mut self, pads: &[Pad], is_cutting: bool, scene: &mut Scene, motion: &Motion) -> Result<Support> {
        if is_cutting {
            // An edge with no breadth does not ride on the soil that it is cutting through.
            self.low.retain(|&(index, _)| !pads[index as usize].is_edge);
        }
        let patch = self.touch(pads, scene, motion)?;
        self.grips.clear();
        self.grips.try_reserve(self.touches.len())?;
        let Support { mut bearing, mut traction, mut contact } = Support::default();
        let (mut most, mut centre, mut weight) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        let mut friction = (usize::MAX, 0.0);
        for touch in &mut self.touches {
            let point = motion.position + touch.arm;
            let Layering { bedrock, uppermost: kind, .. } = scene.layering(point.truncate());
            let material = scene.ground.palette.get(kind).material;
            if friction.0 != kind.into() {
                friction = (kind.into(), libm::tan(material.traction_angle));
            }
            let (pressure, limit) = touch.press(&material, bedrock, &patch, motion);
            if limit > 0.0 {
                // Cohesion comes in with the first of the pressure, so that a pad that barely touches cannot chatter.
                let strength = material.traction_cohesion.min(10.0 * pressure) + pressure * friction.1;
                bearing.add(touch.normal * (-pressure * touch.area), touch.arm);
                traction.add(touch.drag(strength, &material, &patch, motion) * -touch.area, touch.arm);
                most -= touch.normal * (limit * touch.area);
                (centre, weight) = (centre + touch.arm * (limit * touch.area), weight + limit * touch.area);
                contact.area += touch.area;
                contact.traction_limit += strength * touch.area;
                contact.sinkage = contact.sinkage.max(touch.footing.level + touch.footing.firmness - point.z);
                self.imprint.press(point, scene.ground, scene.frame)?;
            }
            self.grips.push(touch.grip);
        }
        if weight > 0.0 {
            contact.offset = scene.frame.swap(centre / weight).into();
            (contact.normal, contact.bearing_limit) =
                (scene.frame.swap(most.normalize_or_zero()).into(), most.length());
        }
        Ok(Support { bearing, traction, contact })
    }
}

impl Touch {
    /// The pressure on the pad, and the most that it could be. Both are 0 if the pad has backed off.
    #[inline]
    fn press(&mut self, material: &Material, bedrock: f64, patch: &Patch, motion: &Motion) -> (f64, f64) {
        let (grip, travel, height) = (&mut self.grip, motion.travel_at(self.arm), motion.position.z + self.arm.z);
        let (depth, mut advance) = (self.footing.level - height, travel.dot(self.normal));
        if self.is_new {
            advance = advance.clamp(0.0, depth);
        }
        // Sliding brings a pad to soil that it has not pressed, which closes the gap.
        let gap = grip.gap / (1.0 + (travel - self.normal * advance).length() / patch.width);
        let squeeze = grip.pressure / patch.normal_stiffness + advance - gap;
        if squeeze < 0.0 {
            *grip = Grip { pad: grip.pad, gap: -squeeze, ..Grip::default() };
            return (0.0, 0.0);
        }
        let modulus = material.bekker_kc / patch.width + material.bekker_kphi;
        let strength = if height < bedrock {
            ROCK_STRENGTH
        } else {
            modulus * libm::pow(depth + self.footing.firmness, material.bekker_n)
        };
        let limit = strength.min(depth / SOIL_COMPLIANCE);
        (grip.gap, grip.pressure) = (0.0, (squeeze * patch.normal_stiffness).min(limit));
        let damper = (DAMPING * advance * patch.normal_stiffness).min(DAMPING * grip.pressure);
        ((grip.pressure + damper).clamp(0.0, limit), limit)
    }

    /// The shear that the pad puts on the soil, whose `strength` it reaches with enough slip.
    #[inline]
    fn drag(&mut self, strength: f64, material: &Material, patch: &Patch, motion: &Motion) -> DVec3 {
        let grip = &mut self.grip;
        let slide = (motion.travel_at(self.arm) + motion.travel.belt).reject_from_normalized(self.normal);
        // A belt keeps bringing fresh links, so slip grows only with the distance from where they come down.
        let renewal = motion.travel.belt.length() / (self.arm.dot(patch.run) - patch.entry).max(1e-9);
        grip.slip = (grip.slip + slide.length()) / (1.0 + renewal);
        let limit = strength * -libm::expm1(-grip.slip / material.shear_modulus);
        let wound = slide * patch.shear_stiffness;
        grip.shear = (grip.shear.reject_from_normalized(self.normal) + wound).clamp_length_max(limit);
        (grip.shear + wound * DAMPING).clamp_length_max(limit)
    }
}
