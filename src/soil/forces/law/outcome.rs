//! What a pad has come to once its move is made.

use glam::DVec3;

use super::{
    pad::{Hold, PadLaw, Touch},
    spatial::Spatial,
};
use crate::soil::base::lanes::laned;

laned! {
    /// What the pads add up to. The wrenches are those with which they push the soil.
    pub struct Sums {
        pub bearing: Spatial,
        pub traction: Spatial,
        /// Each pad's limit: as a force, times its arm, and by itself.
        pub most: DVec3,
        pub moment: DVec3,
        pub weight: f64,
        pub traction_limit: f64,
        pub area: f64,
    }
}

laned! {
    /// What one pad has come to.
    pub struct PadOutcome {
        pub hold: Hold,
        pub depth: f64,
        /// The pressure to which the soil has yielded, or 0.
        pub yielded: f64,
    }
}

impl Sums {
    #[inline(always)]
    pub fn of(law: PadLaw, travel: Spatial) -> Self {
        let answer = law.respond(travel);
        let limit = answer.if_loaded(answer.limit);
        Self {
            bearing: Spatial::of_force(law.normal * answer.force, law.arm),
            traction: Spatial::of_force(answer.shear * answer.if_loaded(1.0), law.arm),
            most: law.normal * -limit,
            moment: law.arm * limit,
            weight: limit,
            traction_limit: answer.if_loaded(law.slider.most),
            area: answer.if_loaded(law.area_on_soil * answer.immersion),
        }
    }
}

impl PadOutcome {
    #[inline(always)]
    pub fn of(law: PadLaw, touch: Touch, travel: Spatial) -> Self {
        let (answer, per_area) = (law.respond(travel), touch.whole_area.recip());
        let (is_loaded, has_yielded) = (answer.if_loaded(1.0) > 0.0, answer.elastic >= answer.limit);
        let hold = Hold {
            pressure: answer.force * per_area,
            gap: if is_loaded { 0.0 } else { -answer.elastic / law.stiffness },
            shear: answer.shear * answer.if_loaded(per_area),
            slip: answer.if_loaded(law.slip(&touch, &answer).1),
            // A tremor within the soil's give is no slide.
            sliding: if is_loaded & ((answer.stuck < 1.0) | has_yielded) { law.sliding } else { touch.hold.sliding },
        };
        let yielded = if has_yielded { answer.force / (touch.area * answer.immersion).max(1e-30) } else { 0.0 };
        Self { hold, depth: answer.depth, yielded }
    }
}
