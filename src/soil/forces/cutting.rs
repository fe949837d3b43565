//! The force on a tool that advances into soil.
//!
//! The wedge ahead of each strip gives the most that the soil can resist with. The tool meets that through one spring,
//! which its movement winds up, so that a tool that stalls is held where it is and one that backs off is let go.

use glam::{DVec2, DVec3};

use super::{
    Surroundings,
    bearing::OVERHANG,
    motion::{DAMPING, LocalWrench, Motion},
    reference::ReferenceSurface,
    strips::Slicer,
    wedge::Resistance,
};
use crate::{Result, soil::shape::mesh::Mesh};

/// How far soil gives before it fails, in metres, unless the host's solver needs it to give more.
const GIVE: f64 = 2e-4;
/// A face with a rake whose cotangent is above this lifts the soil off the floor, where a blunter one rides over it.
const SHARP: f64 = 0.27;

/// The share of `CuttingState::flow` that is left after a step in which the soil holds, so that no force jumps.
const SETTLING: f64 = 0.9;
/// The least share of a new draft that the average takes up in a step, so that a tool at rest still follows the soil.
const LEAST_UPTAKE: f64 = 0.002;
/// The most that averaging may change a draft by, as a share of it. A heap's ripple is no larger.
const RIPPLE: f64 = 0.25;
/// Two springs this far out, as a share of half an edge, have the second moment of the whole edge: about 1 / √3.
const SPRING_OFFSET: f64 = 0.58;
/// The cotangents of the rake between which the force follows the face up. Beyond them it would leave the tool.
const LEVER_LEANS: [f64; 2] = [-1.0, 4.0];
/// A tool that dives more steeply than this gradient presses the soil, and does not cut it.
const STEEPEST_CUT: f64 = 4.0;

/// How far the tool has pushed into the soil without the soil failing.
#[derive(Clone, Copy, Default)]
pub struct Strain {
    pub shift: DVec3,
    /// About the vertical.
    pub yaw: f64,
}

impl Strain {
    /// At a level offset from the anchor.
    fn at(self, offset: DVec2) -> DVec3 {
        self.shift + (offset.perp() * self.yaw).extend(0.0)
    }

    /// At whichever of `offset` and its opposite it is larger.
    fn peak(self, offset: DVec2) -> DVec3 {
        let (one, other) = (self.at(offset), self.at(-offset));
        if one.length_squared() > other.length_squared() { one } else { other }
    }

    fn plus(self, other: Self, times: f64) -> Self {
        Self { shift: self.shift + other.shift * times, yaw: self.yaw + other.yaw * times }
    }
}

/// What cutting remembers of one body.
#[derive(Clone, Copy, Default)]
pub struct CuttingState {
    /// The middle of the resistance, in the body's frame.
    pub anchor: Option<DVec3>,
    /// From there to the farthest strip.
    pub reach: DVec2,
    pub strain: Strain,
    /// From 0 in soil that holds to 1 in soil that is failing.
    pub flow: f64,
    /// The whole draft of the last step.
    pub draft: f64,
}

#[derive(Default)]
pub struct Cutting {
    pub state: CuttingState,
    /// Whether the soil ahead has failed in this step.
    pub is_cutting: bool,
    slicer: Slicer,
    /// For each face, where its force acts and what it can be.
    wedges: Vec<(DVec3, Resistance)>,
}

/// What cutting needs to know of the body.
pub struct Tool<'a> {
    pub mesh: &'a Mesh,
    pub friction: f64,
    /// The weight of its load, if the host is given that too.
    pub load: f64,
}

impl Cutting {
    pub fn new(state: CuttingState) -> Self {
        Self { state, ..Self::default() }
    }

    pub fn clear(&mut self) {
        (self.state, self.is_cutting) = (CuttingState::default(), false);
    }

    /// Works out the wedge ahead of each face, and gives their whole draft and the arm to the middle of it.
    fn weigh(&mut self, tool: &Tool, around: &Surroundings, motion: &Motion) -> Result<(f64, DVec3)> {
        self.wedges.clear();
        self.wedges.try_reserve(self.slicer.faces.len())?;
        let (mut draft, mut moment, mut burden) = (0.0, DVec3::ZERO, 0.0);
        for face in &self.slicer.faces {
            let overhang = (-face.lean).max(0.0) / (1.0 + face.lean * face.lean).sqrt();
            let width = self.slicer.width * ((OVERHANG[1] - overhang) / (OVERHANG[1] - OVERHANG[0])).clamp(0.0, 1.0);
            let mut wedge = if width > 0.0 { around.resistance(face, tool.friction) } else { Resistance::default() };
            wedge.scale(width);
            let up_the_face =
                (face.way * -face.lean.clamp(LEVER_LEANS[0], LEVER_LEANS[1])).extend(1.0) * (face.depth * wedge.lever);
            let arm = face.tip + up_the_face - motion.position;
            (draft, moment, burden) = (draft + wedge.draft, moment + arm * wedge.draft, burden + wedge.burden);
            self.wedges.push((arm, wedge));
        }
        // Soil that lies on the tool is in the wedge and in the load, and must weigh on it once.
        let counted = (tool.load / burden.max(1e-18)).min(1.0);
        self.wedges.iter_mut().for_each(|(_, wedge)| wedge.lift += wedge.burden * counted);
        Ok((draft, moment / draft.max(1e-18)))
    }

    /// A heap moves ahead of a tool a whole cell at a time, so its draft is averaged over the `cells` that the tool travels.
    /// A change that is too large to be that ripple gets through.
    fn smooth(&mut self, draft: f64, cells: f64) -> f64 {
        let is_heaped = self.state.draft > 0.0 && self.wedges.iter().any(|(_, wedge)| wedge.is_heaped);
        let share = if is_heaped { cells.clamp(LEAST_UPTAKE, 1.0) } else { 1.0 };
        let factor = (share + (1.0 - share) * self.state.draft / draft).clamp(1.0 - RIPPLE, 1.0 + RIPPLE);
        self.wedges.iter_mut().for_each(|(_, wedge)| wedge.scale(factor));
        self.state.draft = draft * factor;
        self.state.draft
    }

    /// The force on the tool, and its limit.
    pub fn cut(
        &mut self,
        tool: &Tool,
        reference: &mut ReferenceSurface,
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<[LocalWrench; 2]> {
        let lowest = || {
            let height = |vertex: &DVec3| motion.rotation.row(2).dot(*vertex);
            tool.mesh.vertices.iter().copied().min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_default()
        };
        let anchor = motion.rotation * self.state.anchor.unwrap_or_else(lowest);
        let mut step = Strain { shift: motion.travel_at(anchor), yaw: motion.travel.angular.z };
        let mut strain = self.state.strain.plus(step, 1.0);
        let way = strain.peak(self.state.reach).truncate().normalize_or(DVec2::X);
        let advance = |across: f64| strain.at(way.perp() * across - anchor.truncate()).truncate().dot(way);
        self.slicer.slice(tool.mesh, way, advance, around, motion)?;
        let (draft, middle) = self.weigh(tool, around, motion)?;
        if draft <= 1e-12 {
            self.clear();
            return Ok([LocalWrench::default(); 2]);
        }

        let draft = self.smooth(draft, step.shift.length() / around.frame.unit.x);
        let engaged = self.wedges.iter().filter(|(_, wedge)| wedge.draft > 0.0);
        let offsets = engaged.map(|&(arm, _)| (arm - middle).truncate());
        let reach = offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let share = if self.state.anchor.is_some() { self.state.flow } else { 1.0 };
        let (middle, reach) =
            (anchor.lerp(middle, share), self.state.reach.lerp(reach * reach.dot(self.state.reach).signum(), share));
        let (to_body, moved) = (motion.rotation.transpose(), (middle - anchor).truncate());
        (strain.shift, step.shift) = (strain.at(moved), step.at(moved));
        let springs =
            [reach * SPRING_OFFSET, reach * -SPRING_OFFSET].map(|offset| (offset, middle + offset.extend(0.0)));
        let mobility = springs.iter().map(|&(_, arm)| motion.mobility(to_body * arm)).sum::<f64>() / 2.0;
        let give = motion.compliance(mobility * draft).max(GIVE);
        let excess = strain.peak(reach).length() / give;
        strain = Strain::default().plus(strain, excess.max(1.0).recip());
        (self.state.anchor, self.state.reach, self.state.strain, self.is_cutting) =
            (Some(to_body * middle), reach, strain, false);
        self.state.flow =
            if excess > 1.0 { (self.state.flow + excess - 1.0).min(1.0) } else { self.state.flow * SETTLING };

        // The wedges' forces shift with every tremor of the tool and would keep it trembling, so soil that holds answers
        // as plain springs instead.
        let (mut wrench, mut limit, damped) =
            (LocalWrench::default(), LocalWrench::default(), strain.plus(step, DAMPING));
        for (offset, arm) in springs {
            let push = damped.at(offset);
            wrench.add(push.with_z(0.0) * ((self.state.flow - 1.0) * draft / 2.0 / give.max(push.length())), arm);
        }
        for (face, &(arm, wedge)) in self.slicer.faces.iter().zip(&self.wedges) {
            let push = damped.at((arm - middle).truncate());
            let advance = push.truncate().dot(face.way).max(0.0);
            // The lift may give back half of the draft's work at most, or a tool that dives steeply would be sucked in.
            let allowed = wedge.draft * advance / 2.0;
            let lift = if wedge.lift * push.z > allowed { allowed / push.z } else { wedge.lift };
            let draft = face.way * -wedge.draft;
            wrench.add(draft.extend(lift) * (self.state.flow * advance / give.max(push.length())), arm);
            limit.add(draft.extend(wedge.lift), arm);
            let has_failed = excess > 1.0 && wedge.draft > 0.0 && advance > push.z.abs() / STEEPEST_CUT;
            self.is_cutting |= has_failed;
            if has_failed && face.lean > SHARP {
                reference.cut(face.tip, around.frame);
            }
        }
        Ok([wrench, limit])
    }
}
