//! Bekker's pressure and Janosi's shear, pad by pad.
//!
//! Each pad in the soil holds a spring that its own movement winds up, and that slips at what the soil can give. So a
//! pad that retreats is not pushed after, and one at rest holds its load without creeping.

use glam::{DVec2, DVec3};

use super::{
    Contact, Surroundings,
    motion::{DAMPING, LocalWrench, Motion},
    reference::{Footing, ReferenceSurface, locate},
    wedge::Layering,
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, material::Material},
        shape::pads::Pad,
        store::Press,
    },
};

/// The springiness of soil itself, in metres a pascal: half a millimetre under a heavy track.
const SOIL_COMPLIANCE: f64 = 5e-9;
/// What bedrock bears, in pascals: more than any machine puts on it.
const ROCK_STRENGTH: f64 = 1e8;
/// A face starts to bear once its normal points this far down, and bears fully at the second. Cutting has the rest.
pub const OVERHANG: [f64; 2] = [0.17, 0.57];
/// The fewest and the most cells remembered round the pads. A body clears soil a cell beyond its true shape and heaps it
/// beyond that, and would climb a heap whose foot lay outside what it remembers.
const MARGIN: [f64; 2] = [3.0, 16.0];
/// How far a heap's foot is taken to lie from its top, for each metre of its height: more than in any preset.
const HEAP_SPREAD: f64 = 2.0;
/// The most cohesion for each pascal of pressure, so that a pad that barely touches cannot chatter.
const COHESION_ONSET: f64 = 10.0;

/// The state of one pad that is in the soil.
#[derive(Clone, Copy, Default)]
pub struct Grip {
    pub pad: u32,
    pub pressure: f64,
    /// How far it has backed off the soil that it pressed.
    pub gap: f64,
    pub shear: DVec3,
    /// Janosi's shear displacement.
    pub slip: f64,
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
struct ContactPatch {
    /// Bekker's b.
    width: f64,
    /// In pascals a metre.
    normal_stiffness: f64,
    shear_stiffness: f64,
    /// The direction in which a belt runs, and where along that it meets the ground.
    run: DVec3,
    entry: f64,
}

/// What bearing and traction remember of one body.
#[derive(Default)]
pub struct Bearing {
    pub reference: ReferenceSurface,
    /// In the order of their pads.
    pub grips: Vec<Grip>,
    low: Vec<(u32, DVec3)>,
    touches: Vec<Touch>,
}

#[derive(Default)]
pub struct BearingWrenches {
    pub bearing: LocalWrench,
    pub traction: LocalWrench,
    pub contact: Contact,
}

impl Bearing {
    pub fn new(reference: ReferenceSurface, grips: Vec<Grip>) -> Self {
        Self { reference, grips, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.reference.clear();
        self.grips.clear();
    }

    /// Lists the pads that face down near the ground, and has the reference cover them.
    pub fn approach(&mut self, pads: &[Pad], around: &Surroundings, motion: &Motion) -> Result<()> {
        self.low.clear();
        self.low.try_reserve(pads.len())?;
        let (up, reach) = (motion.rotation.row(2), around.highest + around.frame.unit.x - motion.position.z);
        let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
        for (index, pad) in (0..).zip(pads) {
            if up.dot(pad.normal) < -OVERHANG[0] && up.dot(pad.point) < reach {
                let arm = motion.rotation * pad.point;
                (min, max) = (min.min(arm.truncate()), max.max(arm.truncate()));
                self.low.push((index, arm));
            }
        }
        let cell = |arm: DVec2| locate(motion.position.truncate() + arm, around.frame).0;
        let area = if self.low.is_empty() { Area::EMPTY } else { Area::pair(cell(min), cell(max) + 1) };
        let foot = HEAP_SPREAD * self.reference.heap() * around.frame.unit.z / around.frame.unit.x;
        let margin = (MARGIN[0] + foot).clamp(MARGIN[0], MARGIN[1]) as i32;
        self.reference.follow(area.grown(margin).clip(around.store.grid()), around.store, around.slot)
    }

    /// Finds which of those pads are in the soil.
    fn touch(&mut self, pads: &[Pad], around: &Surroundings, motion: &Motion) -> Result<ContactPatch> {
        self.touches.clear();
        let (mut old, run) = (self.grips.iter().peekable(), motion.travel.belt.normalize_or_zero());
        let (mut total, mut mobility, mut entry) = (0.0, DVec2::ZERO, f64::MAX);
        let (mut first_moment, mut second_moment) = (DVec2::ZERO, DVec3::ZERO);
        for &(index, arm) in &self.low {
            let Some(footing) = self.reference.footing(motion.position + arm, around.frame) else { continue };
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
        Ok(ContactPatch {
            width,
            normal_stiffness: stiffness(mobility.x),
            shear_stiffness: stiffness(mobility.y),
            run,
            entry,
        })
    }

    /// Winds up the pads that `approach` found, and sums them.
    pub fn bear(
        &mut self,
        pads: &[Pad],
        is_cutting: bool,
        around: &Surroundings,
        motion: &Motion,
        pressed: &mut Vec<Press>,
    ) -> Result<BearingWrenches> {
        if is_cutting {
            // An edge with no breadth does not ride on the soil that it is cutting through.
            self.low.retain(|&(index, _)| !pads[index as usize].is_edge);
        }
        let patch = self.touch(pads, around, motion)?;
        self.grips.clear();
        self.grips.try_reserve(self.touches.len())?;
        let BearingWrenches { mut bearing, mut traction, mut contact } = BearingWrenches::default();
        let (mut most, mut centre, mut weight) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        let mut friction = (usize::MAX, 0.0);
        for touch in &mut self.touches {
            let point = motion.position + touch.arm;
            let Layering { bedrock, uppermost: kind, .. } = around.layering(point.truncate());
            let material = around.store.palette().get(kind).material;
            if friction.0 != kind.into() {
                friction = (kind.into(), libm::tan(material.traction_angle));
            }
            let (pressure, limit) = touch.press(&material, bedrock, &patch, motion);
            if limit > 0.0 {
                let strength = material.traction_cohesion.min(COHESION_ONSET * pressure) + pressure * friction.1;
                bearing.add(touch.normal * (-pressure * touch.area), touch.arm);
                traction.add(touch.drag(strength, &material, &patch, motion) * -touch.area, touch.arm);
                most -= touch.normal * (limit * touch.area);
                (centre, weight) = (centre + touch.arm * (limit * touch.area), weight + limit * touch.area);
                contact.area += touch.area;
                contact.traction_limit += strength * touch.area;
                contact.sinkage = contact.sinkage.max(touch.footing.level + touch.footing.firmness - point.z);
                self.reference.press(point, around.frame, pressed)?;
            }
            self.grips.push(touch.grip);
        }
        if weight > 0.0 {
            contact.offset = around.frame.swap(centre / weight).into();
            (contact.normal, contact.bearing_limit) =
                (around.frame.swap(most.normalize_or_zero()).into(), most.length());
        }
        Ok(BearingWrenches { bearing, traction, contact })
    }
}

impl Touch {
    /// The pressure on the pad, and the most that it could be. Both are 0 if the pad has backed off.
    #[inline]
    fn press(&mut self, material: &Material, bedrock: f64, patch: &ContactPatch, motion: &Motion) -> (f64, f64) {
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
    fn drag(&mut self, strength: f64, material: &Material, patch: &ContactPatch, motion: &Motion) -> DVec3 {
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
