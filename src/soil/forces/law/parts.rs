//! Cutting, bearing and traction together: one law for one move of a body.

use super::{
    Contact, ForceOptions,
    bearing::{Bearing, BearingWrenches},
    cutting::{Cutting, Tool},
    ground::Surroundings,
    motion::Motion,
    reference::ReferenceSurface,
    side_friction,
    spatial::Spatial,
    springs::{Law, Slider},
};
use crate::{Result, memory, soil::store::Press};

#[derive(Default)]
pub struct Parts {
    pub bearing: Bearing,
    pub cutting: Cutting,
    sides: Vec<Slider>,
}

/// What the soil does to the body in one move, in local axes.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// Cutting, bearing and traction.
    pub wrenches: [Spatial; 3],
    pub cutting_limit: Spatial,
    pub contact: Contact,
}

impl Outcome {
    pub fn total(&self) -> Spatial {
        self.wrenches.into_iter().fold(Spatial::ZERO, |sum, part| sum + part)
    }
}

impl Parts {
    pub fn new(bearing: Bearing, cutting: Cutting) -> Self {
        Self { bearing, cutting, sides: Vec::new() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        let Bearing { reference, grips, slip, .. } = &self.bearing;
        let reference = ReferenceSurface::new(reference.area, memory::copy(&reference.columns)?);
        Ok(Self::new(Bearing::new(reference, memory::copy(grips)?, *slip), Cutting::new(self.cutting.state)))
    }

    pub fn clear(&mut self) {
        self.bearing.clear();
        self.cutting.clear();
    }

    /// Whether any of the body is in soil.
    pub fn is_engaged(&self) -> bool {
        !self.bearing.grips.is_empty() || self.cutting.state.draft > 0.0
    }

    /// Sets up the law for moves near `motion`'s.
    pub fn prepare(
        &mut self,
        options: &ForceOptions,
        tool: &Tool,
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        let pads = options.pads(tool.shape, around.model())?;
        self.bearing.approach(pads, tool.shape.radius(), around, motion)?;
        if options.cutting {
            self.cutting.prepare(tool, around, motion)?;
        } else {
            self.cutting.clear();
        }
        let is_cutting = self.cutting.cut_floor(tool, &mut self.bearing.reference, around, motion);
        self.bearing.prepare(pads, is_cutting, around, motion)?;
        side_friction::prepare(&mut self.sides, (pads, &self.bearing.low), tool.friction, around, motion)
    }

    /// The parts that are switched on.
    pub fn law(&self, options: &ForceOptions) -> Law<'_> {
        let [shear, sides]: [&[Slider]; 2] =
            if options.traction { [&self.bearing.sliders, &self.sides] } else { [&[]; 2] };
        Law {
            springs: [&self.cutting.springs, if options.bearing { &self.bearing.springs } else { &[] }],
            sliders: [&self.cutting.sliders, shear, sides],
        }
    }

    /// Takes `travel` as made. It may be called again for another. The cells that it presses are added to `pressed`.
    pub fn commit(
        &mut self,
        travel: Spatial,
        options: &ForceOptions,
        (around, motion): (&Surroundings, &Motion),
        pressed: &mut Vec<Press>,
    ) -> Result<Outcome> {
        let [cutting, cutting_limit] = self.cutting.commit(travel);
        let BearingWrenches { bearing, traction, contact } = self.bearing.commit(travel, around, motion, pressed)?;
        let traction = self.sides.iter().fold(traction, |sum, side| sum + side.wrench(side.respond(travel).0));
        let on_body = |is_on: bool, on_soil: Spatial| if is_on { Spatial::ZERO - on_soil } else { Spatial::ZERO };
        Ok(Outcome {
            wrenches: [on_body(true, cutting), on_body(options.bearing, bearing), on_body(options.traction, traction)],
            cutting_limit: on_body(true, cutting_limit),
            contact,
        })
    }
}
