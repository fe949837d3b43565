//! Bekker's pressure and Janosi's shear on one pad: a spring along its normal, and a slider in its plane.
//!
//! All of this runs in the lanes of vectors, so it works out both sides of a choice, and a pad of zeros meets no force.

use glam::{DVec3, FloatExt};

use super::{
    ground::Surroundings,
    motion::Motion,
    ploughing::Footprint,
    shear::Shear,
    spatial::Spatial,
    springs::Slider,
    weakness::{of_spoil, of_tilt},
};
use crate::soil::{
    base::{
        lanes::laned,
        powers::{exp, raised},
    },
    store::palette::Entry,
};

/// What bedrock bears, in pascals: more than any machine puts on it.
const ROCK_STRENGTH: f64 = 1e8;
/// A face starts to bear once its normal points this far down, and bears fully at the second. Cutting has the rest.
pub const OVERHANG: [f64; 2] = [0.17, 0.57];

laned! {
    /// What a pad remembers from step to step.
    pub struct Hold {
        /// Its force over its whole area.
        pub pressure: f64,
        /// How far it has backed off what it pressed.
        pub gap: f64,
        /// Likewise over its whole area.
        pub shear: DVec3,
        /// Janosi's shear displacement.
        pub slip: f64,
        /// See [`Footprint::sliding`].
        pub sliding: f64,
    }
}

laned! {
    /// A pad that may bear in this step, in local axes.
    pub struct Touch {
        pub hold: Hold,
        pub arm: DVec3,
        /// The direction in which it presses.
        pub normal: DVec3,
        /// The whole pad's, and the part of that which bears when it is all in the soil.
        pub whole_area: f64,
        pub area: f64,
        /// Its lowest edge's at the end of the expected move, and from there to its highest.
        pub depth: f64,
        pub height: f64,
        pub firmness: f64,
        pub hardness: f64,
        /// The thickness of the loose soil that lies on bank there.
        pub spoil: f64,
        pub roughness: f64,
        /// 1 on bedrock, and 0 in soil.
        pub rock: f64,
        /// How far its belt slides.
        pub belt: DVec3,
    }
}

laned! {
    /// What a pad needs to know of the material under it.
    pub struct Bed {
        /// Bekker's, at the width of the contact.
        pub modulus: f64,
        exponent: f64,
        density: f64,
        /// As in [`Entry::capacity`].
        pub cohesive: f64,
        pub frictional: f64,
        pub traction_friction: f64,
        pub traction_cohesion: f64,
        pub shear_modulus: f64,
    }
}

impl Bed {
    pub fn of(soil: &Entry, width: f64) -> Self {
        Self {
            modulus: soil.material.bekker_modulus(width),
            exponent: soil.material.bekker_n,
            density: soil.loose_density as f64,
            cohesive: soil.capacity[0],
            frictional: soil.capacity[1],
            traction_friction: soil.traction_friction,
            traction_cohesion: soil.material.traction_cohesion,
            shear_modulus: soil.material.shear_modulus,
        }
    }
}

/// What all the pads of a body share.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub around: Surroundings<'a>,
    pub motion: Motion,
    pub footprint: Footprint,
    /// In pascals a metre.
    pub stiffness: f64,
    /// The normal of the land round the body.
    pub lie: DVec3,
    /// The coefficient of a smooth face.
    pub friction: f64,
    /// The way that a belt runs, how far, and the place along that way at which it comes down.
    pub run: DVec3,
    pub belt: f64,
    pub entry: f64,
}

laned! {
    /// Bekker's force on a pad, as the pad goes deeper.
    pub struct Sinkage {
        /// How deep the pad's lowest edge is at no advance, and how much deeper for each metre of advance.
        depth: f64,
        rate: f64,
        /// From the pad's lowest edge to its highest.
        height: f64,
        /// How far the soil had been pressed before.
        pub firmness: f64,
        /// Bekker's modulus times the pad's area, and his exponent.
        modulus: f64,
        exponent: f64,
        /// The force that the soil's hardness and its inertia add once all of the pad is in it.
        added: f64,
    }
}

impl Sinkage {
    /// The share of a pad that is in the soil when its lowest edge is at a positive `depth`, and the sinkage of that share.
    #[inline(always)]
    fn immersion(&self, depth: f64) -> (f64, f64) {
        let share = (depth / self.height).min(1.0);
        (share, depth - share * self.height * 0.5 + self.firmness)
    }
}

laned! {
    pub struct PadLaw {
        pub arm: DVec3,
        pub normal: DVec3,
        /// Of both its spring and its slider.
        pub stiffness: f64,
        /// The spring's force before the move. It is negative while there is a gap to close.
        held: f64,
        pub sinkage: Sinkage,
        pub slider: Slider,
        shear: Shear,
        /// The area that can bear, or 0 on bedrock.
        pub area_on_soil: f64,
        /// The share of the belt on it that is new.
        renewal: f64,
        /// Its hold's `sliding` if the soil yields to the expected move.
        pub sliding: f64,
    }
}

/// What a pad meets in one move.
pub struct Answer {
    pub slide: DVec3,
    /// Of its lowest edge, and the share of it that is in the soil.
    pub depth: f64,
    pub immersion: f64,
    /// Along its normal: the force if it could neither yield nor let go, the one at which it yields, and the true one.
    pub elastic: f64,
    pub limit: f64,
    pub force: f64,
    /// The derivative of the force by the advance.
    pub slope: f64,
    pub shear: DVec3,
    /// The share of that which it would have if it stuck.
    pub stuck: f64,
}

impl Answer {
    /// `value` if the pad is in the ground and has not backed off it, or else 0.
    #[inline(always)]
    pub fn if_loaded(&self, value: f64) -> f64 {
        if (self.depth > 0.0) & (self.elastic >= 0.0) { value } else { 0.0 }
    }
}

impl PadLaw {
    /// Its slider holds nothing until it is given the one of [`limit_shear`](Self::limit_shear).
    #[inline(always)]
    pub fn new(touch: Touch, bed: Bed, setting: &Setting) -> Self {
        let Touch { hold, arm, normal, whole_area, area, height, firmness, .. } = touch;
        let Setting { around, motion, footprint, lie, .. } = setting;
        let (travel, made, stiffness) = (motion.travel.at(arm), motion.made.at(arm), setting.stiffness * whole_area);
        let advance = normal.dot(travel);
        // A belt keeps bringing fresh links, so slip grows only with the distance from where they come down.
        let renewal = setting.belt / (arm.dot(setting.run) - setting.entry).max(1e-9);
        let sliding = footprint.sliding(hold.sliding, travel + touch.belt, [normal, *lie], renewal);
        // A body that the soil stops within a step has met it at its last speed.
        let ramming = around.ramming(advance, travel.length_squared().sqrt())
            + around.ramming(normal.dot(made), made.length_squared().sqrt());
        // What has been pressed is as good as bank again, as far down as it was pressed.
        let weakness = of_tilt(normal, *lie).lerp(1.0, footprint.enclosure())
            * of_spoil(bed.exponent, (touch.spoil - firmness).max(0.0) / touch.depth.max(1e-9));
        // Where the move differs from the one expected, it does so mostly up or down.
        let in_soil = (1.0 / (-normal.z).max(OVERHANG[1]), bed.modulus * weakness, bed.exponent, sliding);
        let (rate, modulus, exponent, sliding) =
            if touch.rock > 0.0 { (1.0, ROCK_STRENGTH, 0.0, 0.0) } else { in_soil };
        let (depth, modulus) = (touch.depth - rate * advance, modulus * area);
        let added = (touch.hardness + (1.0 - touch.rock) * bed.density * ramming * 0.5) * area;
        let mut sinkage = Sinkage { depth, rate, height, firmness, modulus, exponent, added };

        // Sliding brings a pad to soil that it has not pressed, which closes the gap.
        let gap = hold.gap / (1.0 + ((travel - normal * advance).length_squared() / whole_area).sqrt());
        let held = if hold.gap > 0.0 { -stiffness * gap } else { hold.pressure * whole_area };
        // The force at the expected sinkage comes down towards that of ploughing.
        let ploughed = footprint.pressure(bed, touch.depth, around.gravity) * area
            / raised(sinkage.immersion(touch.depth).1, exponent);
        if (held + stiffness * advance >= 0.0) & (touch.depth > 0.0) & (modulus > ploughed) {
            sinkage.modulus += footprint.ploughing(sliding) * (ploughed - modulus);
        }
        let sheared = hold.shear.reject_from_normalized(normal) * whole_area + touch.belt * stiffness;
        let slider = Slider { held: sheared, limit: 0.0, hardening: 0.0, most: 0.0 };
        let shear = Shear::new(bed, setting.friction, touch.roughness, *footprint);
        Self {
            arm,
            normal,
            stiffness,
            held,
            sinkage,
            slider,
            shear,
            area_on_soil: area * (1.0 - touch.rock),
            renewal,
            sliding,
        }
    }

    #[inline(always)]
    pub fn respond(&self, travel: Spatial) -> Answer {
        let (moved, Self { sinkage: law, stiffness, .. }) = (travel.at(self.arm), *self);
        let advance = self.normal.dot(moved);
        let (depth, slide) = (law.depth + law.rate * advance, moved - self.normal * advance);
        let (immersion, sinkage) = law.immersion(depth);
        let bekker = immersion * (law.modulus * raised(sinkage, law.exponent) + law.added);
        let (steepness, part) = (law.exponent / sinkage, immersion < 1.0);
        let rise = bekker * if part { 1.0 / depth + steepness * 0.5 } else { steepness };
        let (limit, rise) = if bekker > stiffness * depth { (stiffness * depth, stiffness) } else { (bekker, rise) };
        let (limit, rise) = if depth > 0.0 { (limit, rise * law.rate) } else { (0.0, 0.0) };
        let elastic = self.held + stiffness * advance;
        let (force, slope) = if elastic < limit { (elastic, stiffness) } else { (limit, rise) };
        let (force, slope) = if elastic < 0.0 { (0.0, 0.0) } else { (force, slope) };
        let (shear, stuck) = self.slider.respond(slide, stiffness);
        Answer { slide, depth, immersion, elastic, limit, force, slope, shear, stuck }
    }

    /// How far it slides over the soil, and Janosi's displacement after that.
    #[inline(always)]
    pub fn slip(&self, touch: &Touch, answer: &Answer) -> (f64, f64) {
        let slide = (answer.slide + touch.belt).length_squared().sqrt();
        (slide, (touch.hold.slip + slide) / (1.0 + self.renewal))
    }

    /// Its slider with the tangent to Janosi's curve, at the pressure and the slip that it comes to after `travel`. With
    /// only the curve's value, a light wheel would stick and spin by turns in long steps.
    #[inline(always)]
    pub fn limit_shear(&self, touch: Touch, travel: Spatial) -> Slider {
        let answer = self.respond(travel);
        let (most, (slide, slip)) =
            (self.shear.most(answer.force, touch.area * answer.immersion), self.slip(&touch, &answer));
        let left = most * exp(-slip / self.shear.modulus);
        let slope = left / (self.shear.modulus * (1.0 + self.renewal));
        let tangent = ((most - left - slope * slide).max(0.0), slope / (slope + self.stiffness), most);
        let (limit, hardening, most) = if answer.force > 0.0 { tangent } else { (0.0, 0.0, 0.0) };
        Slider { held: self.slider.held, limit, hardening, most }
    }
}
