//! The force on a tool that advances into soil: a spring for each strip, which yields when the wedge ahead of it fails.
//!
//! Strips are sliced afresh in each step, so their springs are wound up by one strain of the whole tool. A tool that
//! stalls is so held where it is, and one that backs off is let go.

use glam::{DVec2, DVec3};

use super::{
    ground::Surroundings,
    motion::Motion,
    outline::Outline,
    pad::OVERHANG,
    reference::ReferenceSurface,
    spatial::Spatial,
    springs::Spring,
    strips::{Slicer, Slicing},
    tolerances::{GIVE, HEADING},
    wedge::{Face, Resistance},
};
use crate::{
    Result,
    soil::shape::{PreparedShape, skin::Skin},
};

/// An edge with a rake whose cotangent is above this lifts the soil off the floor, where a blunter one rides over it.
const SHARP: f64 = 0.27;
/// The cells of travel over which the draft of a heap is averaged.
const AVERAGED: f64 = 2.0;
/// The least share of a new draft that the average takes up in a step, so that a tool at rest still follows the soil.
const LEAST_UPTAKE: f64 = 0.002;
/// The most that averaging may change a draft by, as a share of it. A heap's ripple is no larger.
const RIPPLE: f64 = 0.25;
/// The cotangents of the rake between which the force follows the face up. Beyond them it would leave the tool.
const LEVER_LEANS: [f64; 2] = [-1.0, 4.0];
/// Cutting fades out for a tool that dives or rises more steeply than this gradient.
const STEEPEST_CUT: f64 = 4.0;
/// The least speed at which soil climbs a face, over that face's. So a few degrees of yaw change little.
const LEAST_CLIMB: f64 = 0.25;
/// The width of each of a tine's side wedges, in depths. It is fitted.
const SIDE_WEDGE: f64 = 0.26;
/// The heap that a tool pushes ends within so many of its depths ahead.
const PAST_HEAP: f64 = 1.5;
/// A tine's side wedges stop growing at this many widths deep, where soil flows round it instead.
const CRITICAL_DEPTH: f64 = 6.0;
/// A wheel shows the soil none of its side while it is less round than the first about its way, which is a slip angle of
/// 3°, and rounder than the second across it, which is a camber of 13°.
const ROLLING: [f64; 2] = [0.003, 0.95];

/// What cutting remembers of one body.
#[derive(Clone, Copy, Default)]
pub struct CuttingState {
    /// How far the tool has pushed into the soil without the soil failing, over how far the soil gives.
    pub strain: Spatial,
    /// The last [`HEADING`] of its path, along which it is sliced.
    pub path: Spatial,
    /// What the springs hold, in joules. They never start a step with more, whatever has become of the soil.
    pub energy: f64,
    /// The whole draft of the last step.
    pub draft: f64,
}

/// A face that the soil resists.
struct Cut {
    /// Its index among the slicer's.
    face: usize,
    /// To where its force acts.
    arm: DVec3,
    wedge: Resistance,
    /// Its [`sliding_sine`].
    sine: f64,
}

impl Cut {
    /// The direction in which its face slides through the soil, and the share of the draft that resists that.
    fn rubbing(&self, face: &Face) -> (Spatial, f64) {
        let along = Spatial::of_force((face.normal.perp() * self.sine.signum()).extend(0.0), self.arm);
        (along, self.wedge.friction * self.sine.abs())
    }
}

#[derive(Default)]
pub struct Cutting {
    pub state: CuttingState,
    /// One of each for a cut. The slider rubs along the face.
    pub springs: Vec<Spring>,
    pub sliders: Vec<Spring>,
    slicer: Slicer,
    cuts: Vec<Cut>,
    /// This step's, in metres.
    give: f64,
    outline: Outline,
    strain: Spatial,
    path: Spatial,
    /// The tool's, or 0 while cutting is off.
    radius: f64,
}

/// What cutting needs to know of the body.
pub struct Tool<'a> {
    pub shape: &'a PreparedShape,
    pub skin: &'a Skin,
    pub friction: f64,
    /// The weight of its load, if the host is given that too.
    pub load: f64,
    /// Whether it has pads, for soil to bear and to lean on.
    pub bears: bool,
}

/// How narrow a row of `faces` is: 1 for a tine, and 0 for a blade that is twice as wide as it is deep. It also gives the
/// width of the wedge that comes up on each side of it.
fn narrowness(faces: &[Face], strip_width: f64, around: &Surroundings) -> (f64, f64) {
    let (width, depth) = (strip_width * faces.len() as f64, faces.iter().map(|face| face.depth).fold(0.0, f64::max));
    // A blunt face pushes its heap out to both sides. A sharp one lifts it, and has only the ground beyond beside it.
    let middle = &faces[faces.len() / 2];
    let beyond = middle.tip.truncate() + middle.normal * (middle.clearance + PAST_HEAP * depth);
    let beyond = Some(around.ground(beyond)).filter(|&it| it > f64::MIN && !around.is_past_load(beyond));
    let heap = beyond.map_or(0.0, |ground| depth - (ground - middle.tip.z).clamp(depth * 1e-6, depth));
    let depth = depth - heap * middle.edge_lean.clamp(0.0, 1.0);
    let breadth = (width / (2.0 * depth)).min(1.0);
    let narrowness = 1.0 - breadth * breadth;
    (narrowness, SIDE_WEDGE * narrowness * depth.min(CRITICAL_DEPTH * width))
}

/// The sine between the way that soil slides over a face and straight up it. Soil climbs a blade about as fast as that
/// advances, and parts round a narrow body instead. `spin` is the move of the skin for each metre of the outline's.
fn sliding_sine(face: &Face, spin: DVec2, narrowness: f64) -> f64 {
    let (aside, breadth) = (face.normal.perp_dot(face.way + spin), (1.0 - narrowness) * (1.0 - narrowness));
    aside / DVec2::new(aside, face.normal.dot(face.way) * (breadth * breadth).max(LEAST_CLIMB)).length()
}

impl Cutting {
    pub fn new(state: CuttingState) -> Self {
        Self { state, ..Self::default() }
    }

    pub fn clear(&mut self) {
        (self.state, self.radius) = Default::default();
        self.cuts.clear();
        self.springs.clear();
        self.sliders.clear();
    }

    /// Works out the wedge ahead of each face, and gives their whole draft.
    fn weigh(&mut self, tool: &Tool, around: &Surroundings, motion: &Motion) -> Result<f64> {
        let Slicer { faces, width, .. } = &self.slicer;
        let (strip_width, travel) = (*width, self.outline.travel(motion.travel));
        self.cuts.try_reserve(faces.len())?;
        let (mut draft, mut burden, mut index) = (0.0, 0.0, 0);
        for row in faces.chunk_by(|face, next| face.strip + 1 == next.strip) {
            let room = |from: Option<&Face>, to: Option<&Face>| {
                from.zip(to).map_or(f64::MAX, |(from, to)| (to.strip - from.strip - 1) as f64 * width / 2.0)
            };
            let (before, after) = (faces[..index].last(), faces.get(index + row.len()));
            let (narrowness, side) = narrowness(row, strip_width, around);
            let width =
                width + (side.min(room(before, row.first())) + side.min(room(row.last(), after))) / row.len() as f64;
            for face in row {
                let overhang = (-face.lean).max(0.0) / (1.0 + face.lean * face.lean).sqrt();
                let share = ((OVERHANG[1] - overhang) / (OVERHANG[1] - OVERHANG[0])).clamp(0.0, 1.0);
                let [moved, spun] =
                    [travel, motion.travel - travel].map(|it| it.at(face.tip - motion.position).truncate());
                // A rim that outruns its body draws the soil under it.
                let share = share * (moved.dot(face.normal).max(1e-12) / (-spun.dot(face.normal)).max(1e-12)).min(1.0);
                let sine = sliding_sine(face, spun / moved.length().max(1e-12), narrowness);
                let (climbing, advance) = (share * (1.0 - sine * sine).max(0.0).sqrt(), share * moved.dot(face.normal));
                let mut wedge = if share > 0.0 {
                    around.resistance(face, [tool.friction, climbing], advance)
                } else {
                    Resistance::default()
                };
                if wedge.draft > 1e-12 {
                    wedge.scale(width * share / face.normal.dot(face.way));
                    if tool.bears {
                        // Its sides already have that much.
                        wedge.draft -=
                            (wedge.active * strip_width * share / face.normal.dot(face.way)).min(wedge.draft / 2.0);
                    }
                    // Half of the soil goes round a tine, and does not lift it.
                    wedge.lift = wedge.lift.min(wedge.lift * (1.0 - narrowness / 2.0));
                    let up_the_face = (face.normal * -face.lean.clamp(LEVER_LEANS[0], LEVER_LEANS[1])).extend(1.0);
                    let arm = face.tip + up_the_face * (face.depth * wedge.lever) - motion.position;
                    (draft, burden) = (draft + wedge.draft, burden + wedge.burden);
                    self.cuts.push(Cut { face: index, arm, wedge, sine });
                }
                index += 1;
            }
        }
        // Soil that lies on the tool is in the wedge and in the load, and must weigh on it once.
        let counted = (tool.load / burden.max(1e-18)).min(1.0);
        self.cuts.iter_mut().for_each(|cut| cut.wedge.lift += cut.wedge.burden * counted);
        Ok(draft)
    }

    /// A heap moves ahead of a tool a whole cell at a time, so its draft is averaged as the tool travels so many `cells`.
    /// A larger change than that ripple gets through by degrees, or the average would start anew from a ripple's peak.
    fn smooth(&mut self, draft: f64, cells: f64) -> f64 {
        let is_heaped = self.state.draft > 0.0 && self.cuts.iter().any(|cut| cut.wedge.is_heaped);
        let share = if is_heaped { (cells / AVERAGED).clamp(LEAST_UPTAKE, 1.0) } else { 1.0 };
        let factor = share + (1.0 - share) * self.state.draft / draft;
        let most = (2.0 * RIPPLE - (factor - 1.0).abs()).max(0.0);
        let factor = factor.clamp(1.0 - most, 1.0 + most);
        self.cuts.iter_mut().for_each(|cut| cut.wedge.scale(factor));
        draft * factor
    }

    /// Whether it is a ball, or a wheel that goes the way that it rolls, and so shallow that all of its front overhangs.
    fn only_bears(&self, tool: &Tool, (push, way): (Spatial, DVec2), around: &Surroundings, motion: &Motion) -> bool {
        let heading = push.at(self.outline.centre).truncate().normalize_or_zero();
        let [along, across] = [heading, heading.perp()].map(|axis| self.outline.roundness(axis.extend(0.0)));
        motion.position.z + self.outline.centre.z - around.highest > OVERHANG[1] * tool.skin.radius
            && across.min(heading.dot(way)) > ROLLING[1]
            && !(ROLLING[0]..ROLLING[1]).contains(&along)
    }

    /// Sets up the springs.
    pub fn prepare(&mut self, tool: &Tool, around: &Surroundings, motion: &Motion) -> Result<()> {
        self.cuts.clear();
        self.springs.clear();
        self.sliders.clear();
        (self.path, self.radius) = (self.state.path, tool.shape.radius());
        self.outline = Outline::new(tool.skin, motion.rotation);
        let travel = self.outline.travel(motion.travel);
        let push =
            if travel.reach(self.radius) < self.path.reach(self.radius) { self.path } else { self.path + travel };
        let Some(slicing) = Slicing::along(push, tool.shape.bounds(), motion) else { return Ok(()) };
        if self.only_bears(tool, (push, slicing.way), around, motion) {
            return Ok(());
        }
        self.slicer.slice((tool, &self.outline), &slicing, around, motion)?;
        let draft = self.weigh(tool, around, motion)?;
        let Some(first) = self.cuts.first() else { return Ok(()) };
        let draft = self.smooth(draft, travel.at(first.arm).length() / around.frame.unit.x);

        self.give = self.give_for(draft, motion);
        self.strain = self.state.strain * self.give;
        self.springs.try_reserve(self.cuts.len())?;
        for Cut { face, arm, wedge, .. } in &self.cuts {
            let (normal, push) = (self.slicer.faces[*face].normal, push.at(*arm));
            let direction = self.outline.wrench(Spatial::of_force(normal.extend(-wedge.lift / wedge.draft), *arm));
            let advance = push.truncate().dot(normal);
            let limit = wedge.draft * (STEEPEST_CUT * advance / push.z.abs().max(1e-300)).clamp(0.0, 1.0);
            self.springs.push(Spring { direction, held: 0.0, stiffness: limit / self.give, least: 0.0, most: limit });
        }
        let energy = self.energy(self.strain, |index| self.rub_held(index, self.strain));
        if energy > self.state.energy {
            self.strain = self.strain * (self.state.energy / energy).sqrt();
        }
        self.springs.iter_mut().for_each(|spring| spring.held = spring.stiffness * spring.direction.dot(self.strain));
        self.rub(motion)
    }

    /// Sets up the sliders. Soil slides along a face that is angled, as well as up it, and the two share its friction.
    fn rub(&mut self, motion: &Motion) -> Result<()> {
        self.sliders.try_reserve(self.cuts.len())?;
        for (index, (cut, spring)) in self.cuts.iter().zip(&self.springs).enumerate() {
            let (along, friction) = cut.rubbing(&self.slicer.faces[cut.face]);
            let (held, most) = (self.rub_held(index, self.strain), friction * spring.force(motion.travel));
            self.sliders.push(Spring { direction: along, held, stiffness: spring.stiffness, least: -most, most });
        }
        Ok(())
    }

    fn give_for(&self, draft: f64, motion: &Motion) -> f64 {
        if draft < GIVE * motion.stiffness { draft / motion.stiffness } else { GIVE }
    }

    /// The force that `strain` gives the slider of a cut, as far as its spring's force allows.
    fn rub_held(&self, index: usize, strain: Spatial) -> f64 {
        let (cut, spring) = (&self.cuts[index], &self.springs[index]);
        let (along, friction) = cut.rubbing(&self.slicer.faces[cut.face]);
        let most = friction * spring.direction.dot(strain).clamp(0.0, self.give);
        spring.stiffness * along.dot(strain).clamp(-most, most)
    }

    /// In the springs at `strain`, and in the sliders at the force that `rubbing` gives for each.
    fn energy(&self, strain: Spatial, rubbing: impl Fn(usize) -> f64) -> f64 {
        let stiff = self.springs.iter().enumerate().filter(|(_, spring)| spring.stiffness > 0.0);
        let stored = |(index, spring): (usize, &Spring)| {
            let (squeeze, rub) = (spring.direction.dot(strain).max(0.0), rubbing(index));
            (spring.stiffness * squeeze * squeeze + rub * rub / spring.stiffness) / 2.0
        };
        stiff.map(stored).sum()
    }

    /// Notes the floor that the sharp edges leave in the expected move, and tells whether any soil fails in it.
    pub fn cut_floor(&self, reference: &mut ReferenceSurface, around: &Surroundings, motion: &Motion) -> bool {
        let mut has_failed = false;
        for (cut, spring) in self.cuts.iter().zip(&self.springs) {
            if spring.elastic(motion.travel) < cut.wedge.draft {
                continue;
            }
            let face = &self.slicer.faces[cut.face];
            let travel = self.outline.travel(motion.travel).at(face.tip - motion.position);
            let advance = travel.truncate().length();
            if advance * STEEPEST_CUT <= travel.z.abs() {
                continue;
            }
            has_failed = true;
            // An upright face that climbs leans back, but is no sharper for it.
            let climb = (travel.z / advance).max(0.0);
            let is_sharp =
                motion.belt == DVec3::ZERO && face.edge_lean - climb > SHARP * (1.0 + face.edge_lean * climb);
            // A guide that the host has not told of makes the forecast wobble, and that must not saw the body in.
            if is_sharp && motion.made.at(face.tip - motion.position).truncate().dot(travel.truncate()) > 0.0 {
                reference.cut(face, self.slicer.width, travel, around.frame);
            }
        }
        has_failed
    }

    /// For each cut, the arm of the soil ahead of it, and the wrench with which it pushes that in `travel`.
    pub fn each_wrench(
        &self,
        travel: Spatial,
        around: &Surroundings,
        motion: &Motion,
    ) -> impl Iterator<Item = (DVec3, Spatial)> {
        let (cell, position) = (around.frame.unit.x, motion.position);
        self.cuts.iter().zip(self.springs.iter().zip(&self.sliders)).map(move |(cut, (spring, slider))| {
            let face = &self.slicer.faces[cut.face];
            let wrench = spring.wrench(travel) + slider.wrench(travel);
            (face.tip + (face.normal * cell).extend(0.0) - position, wrench)
        })
    }

    /// Takes `travel` as made. It gives the wrench with which the tool pushes the soil, and the limit of that.
    pub fn commit(&mut self, travel: Spatial) -> [Spatial; 2] {
        let moved = self.outline.travel(travel);
        let path = self.path + moved;
        let path = path * (HEADING / path.reach(self.radius)).min(1.0);
        if self.cuts.is_empty() {
            self.state =
                CuttingState { path: if self.radius > 0.0 { path } else { Spatial::ZERO }, ..Default::default() };
            return [Spatial::ZERO; 2];
        }
        let (strain, mut peak) = (self.strain + moved, self.give);
        let (mut wrench, mut limit, mut draft) = (Spatial::ZERO, Spatial::ZERO, 0.0);
        for ((cut, spring), slider) in self.cuts.iter().zip(&self.springs).zip(&self.sliders) {
            let (along, friction) = cut.rubbing(&self.slicer.faces[cut.face]);
            wrench += spring.wrench(travel) + slider.wrench(travel);
            (limit, draft) = (limit + (spring.direction + along * friction) * cut.wedge.draft, draft + cut.wedge.draft);
            peak = peak.max(spring.direction.dot(strain)).max(strain.at(cut.arm).length() / STEEPEST_CUT);
        }
        // A tool that the soil holds has gone nowhere, however it shakes.
        let is_held = peak == self.give && wrench != Spatial::ZERO && self.path != Spatial::ZERO;
        let (strain, path) = (strain * peak.recip(), if is_held { self.path } else { path });
        let energy = self.energy(strain * self.give, |index| self.sliders[index].force(travel));
        self.state = CuttingState { strain, path, energy, draft };
        [wrench, limit]
    }
}
