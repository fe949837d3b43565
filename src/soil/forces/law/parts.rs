//! Cutting, bearing and traction together: one law for one move of a body.

use super::{
    Contact, ForceOptions,
    bearing::Bearing,
    cutting::{Cutting, Tool},
    ground::Surroundings,
    motion::Motion,
    reference::ReferenceSurface,
    sides::Sides,
    spatial::Spatial,
    springs::{Law, Spring},
    uplift::Uplift,
};
use crate::{
    Result, memory,
    soil::{
        base::{lanes::Table, simd::InstructionSet},
        store::Press,
    },
};

#[derive(Default)]
pub struct Parts {
    pub bearing: Bearing,
    pub cutting: Cutting,
    pub uplift: Uplift,
    sides: Sides,
    /// Those of cutting and of uplift.
    springs: Table<Spring>,
    pub passed: Vec<Passed>,
}

/// What the body's last move did to another, through the soil on that one.
#[derive(Clone, Copy)]
pub struct Passed {
    pub to: u32,
    /// About the origin of the body that it comes from.
    pub wrench: Spatial,
    /// Whether the two were solved together.
    pub is_joint: bool,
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

fn pass(passed: &mut Vec<Passed>, to: u32, wrench: Spatial) -> Result<()> {
    match passed.iter_mut().find(|it| it.to == to) {
        Some(known) => known.wrench += wrench,
        None if wrench != Spatial::ZERO => memory::push(passed, Passed { to, wrench, is_joint: false })?,
        None => {}
    }
    Ok(())
}

impl Parts {
    pub fn new(bearing: Bearing, cutting: Cutting) -> Self {
        Self { bearing, cutting, ..Self::default() }
    }

    pub fn try_clone(&self) -> Result<Self> {
        let Bearing { reference, grips, .. } = &self.bearing;
        let mut copy =
            ReferenceSurface::new(reference.area, memory::copy(&reference.columns)?, memory::copy(&reference.seen)?);
        copy.drift = reference.drift;
        let mut parts = Self::new(Bearing::new(copy, memory::copy(grips)?), Cutting::new(self.cutting.state));
        parts.bearing.digging = self.bearing.digging;
        Ok(Self { uplift: Uplift::new(self.uplift.held), passed: memory::copy(&self.passed)?, ..parts })
    }

    pub fn clear(&mut self) {
        self.bearing.clear();
        self.cutting.clear();
        self.uplift = Uplift::default();
        self.passed.clear();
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
        self.bearing.approach(tool, around, motion)?;
        if options.cutting {
            self.cutting.prepare(tool, around, motion)?;
        } else {
            self.cutting.clear();
        }
        let is_cutting = self.cutting.cut_floor(&mut self.bearing.reference, around, motion);
        self.bearing.prepare(tool, is_cutting, around, motion)?;
        self.uplift.prepare(options.cutting, around, motion);
        self.springs.clear();
        let springs = self.cutting.springs.iter().chain(&self.cutting.sliders).chain(self.uplift.springs());
        springs.filter(|spring| spring.most > 0.0).try_for_each(|&spring| self.springs.push(spring))?;
        self.sides.prepare((&tool.skin.pads, &self.bearing.low), (tool.friction, options.traction), around, motion)
    }

    /// The parts that are switched on.
    pub fn law(&self, options: &ForceOptions, instructions: InstructionSet) -> Law<'_> {
        Law {
            pads: &self.bearing.laws,
            rubs: &self.sides.rubs,
            springs: &self.springs,
            thrust: if options.cutting { self.sides.thrust } else { Spatial::ZERO },
            acts: [options.bearing, options.traction],
            instructions,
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
        let ([bearing, traction], contact) = self.bearing.commit(travel, around, motion, pressed)?;
        let law = self.law(options, around.instructions);
        let traction = traction + law.rubbing(travel);
        let on_body = |is_on: bool, on_soil: Spatial| if is_on { Spatial::ZERO - on_soil } else { Spatial::ZERO };
        let (thrust, uplift) = (law.thrust, self.uplift.commit(travel));
        let outcome = Outcome {
            wrenches: [
                on_body(true, cutting + thrust + uplift),
                on_body(options.bearing, bearing),
                on_body(options.traction, traction),
            ],
            cutting_limit: on_body(true, cutting_limit + thrust),
            contact,
        };
        self.passed.clear();
        match around.support {
            Some(support) => pass(&mut self.passed, support.slot, Spatial::ZERO - outcome.total())?,
            None if around.is_plain() => {}
            None => self.pass_through_cover(travel, options, around, motion)?,
        }
        Ok(outcome)
    }

    /// Gives each buried body what the pads and the cuts over it push with.
    fn pass_through_cover(
        &mut self,
        travel: Spatial,
        options: &ForceOptions,
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        let Self { bearing, cutting, passed, .. } = self;
        let on = |is_on: bool| f64::from(u8::from(is_on));
        let pads = bearing.laws.iter().map(|pad| {
            let answer = pad.respond(travel);
            let force = pad.normal * (answer.force * on(options.bearing)) + answer.shear * on(options.traction);
            (pad.arm, Spatial::of_force(force, pad.arm))
        });
        pads.chain(cutting.each_wrench(travel, around, motion)).try_for_each(|(arm, wrench)| {
            around.carrier((motion.position + arm).truncate()).map_or(Ok(()), |to| pass(passed, to, wrench))
        })
    }
}
