//! The force on a tool that advances into soil.
//!
//! The wedge ahead of each strip gives the most that the soil can resist with. The tool meets that through one spring,
//! which its movement winds up, so that a tool that stalls is held where it is and one that backs off is let go.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    Scene,
    bearing::OVERHANG,
    imprint::Imprint,
    motion::{DAMPING, Effort, Motion},
    strips::Slicer,
    wedge::Resistance,
};
use crate::{Result, soil::body::mesh::Mesh};

/// How far soil gives before it fails, in metres, unless the host's solver needs it to give more.
const GIVE: f64 = 2e-4;
/// A face with a rake whose cotangent is above this lifts the soil off the floor, where a blunter one rides over it.
const SHARP: f64 = 0.27;

/// The share of `Edge::flow` that is left after a step in which the soil holds.
const SETTLING: f64 = 0.9;

/// How far the tool has pushed into the soil without the soil failing.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Strain {
    shift: DVec3,
    /// About the vertical.
    yaw: f64,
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

#[derive(Default, Serialize, Deserialize)]
pub struct Edge {
    /// The middle of the resistance, in the body's frame.
    anchor: Option<DVec3>,
    /// From there to the farthest strip.
    reach: DVec2,
    strain: Strain,
    /// From 0 in soil that holds to 1 in soil that is failing.
    flow: f64,
    /// The whole draft of the last step.
    draft: f64,
    /// Whether the soil ahead has failed in this step.
    #[serde(skip)]
    pub is_cutting: bool,
    #[serde(skip)]
    slicer: Slicer,
    /// For each face, where its force acts and what it can be.
    #[serde(skip)]
    wedges: Vec<(DVec3, Resistance)>,
}

/// What cutting needs to know of the body.
pub struct Tool<'a> {
    pub mesh: &'a Mesh,
    pub friction: f64,
    /// The weight of its load, if the host is given that too.
    pub load: f64,
}

impl Edge {
    pub fn clear(&mut self) {
        (self.anchor, self.strain, self.is_cutting) = (None, Strain::default(), false);
        (self.reach, self.flow, self.draft) = (DVec2::ZERO, 0.0, 0.0);
    }

    /// Works out the wedge ahead of each face, and gives their whole draft and the arm to the middle of it.
    fn weigh(&mut self, tool: &Tool, scene: &Scene, motion: &Motion) -> Result<(f64, DVec3)> {
        self.wedges.clear();
        self.wedges.try_reserve(self.slicer.faces.len())?;
        let (mut draft, mut moment, mut burden) = (0.0, DVec3::ZERO, 0.0);
        for face in &self.slicer.faces {
            let overhang = (-face.lean).max(0.0) / (1.0 + face.lean * face.lean).sqrt();
            let width = self.slicer.width * ((OVERHANG[1] - overhang) / (OVERHANG[1] - OVERHANG[0])).clamp(0.0, 1.0);
            let mut wedge = if width > 0.0 { scene.resistance(face, tool.friction) } else { Resistance::default() };
            wedge.scale(width);
            let up_the_face = (face.way * -face.lean.clamp(-1.0, 4.0)).extend(1.0) * (face.depth * wedge.lever);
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
        let is_heaped = self.draft > 0.0 && self.wedges.iter().any(|(_, wedge)| wedge.is_heaped);
        let share = if is_heaped { cells.clamp(0.002, 1.0) } else { 1.0 };
        let factor = (share + (1.0 - share) * self.draft / draft).clamp(0.75, 1.25);
        self.wedges.iter_mut().for_each(|(_, wedge)| wedge.scale(factor));
        self.draft = draft * factor;
        self.draft
    }

    /// The force on the tool, and its limit.
    pub fn cut(&mut self, tool: &Tool, imprint: &mut Imprint, scene: &Scene, motion: &Motion) -> Result<[Effort; 2]> {
        let lowest = || {
            let height = |vertex: &DVec3| motion.rotation.row(2).dot(*vertex);
            tool.mesh.vertices.iter().copied().min_by(|a, b| height(a).total_cmp(&height(b))).unwrap_or_default()
        };
        let anchor = motion.rotation * self.anchor.unwrap_or_else(lowest);
        let mut step = Strain { shift: motion.travel_at(anchor), yaw: motion.travel.angular.z };
        let mut strain = self.strain.plus(step, 1.0);
        let way = strain.peak(self.reach).truncate().normalize_or(DVec2::X);
        let advance = |across: f64| strain.at(way.perp() * across - anchor.truncate()).truncate().dot(way);
        self.slicer.slice(tool.mesh, way, advance, scene, motion)?;
        let (draft, middle) = self.weigh(tool, scene, motion)?;
        if draft <= 1e-12 {
            self.clear();
            return Ok([Effort::default(); 2]);
        }

        let draft = self.smooth(draft, step.shift.length() / scene.frame.unit.x);
        let engaged = self.wedges.iter().filter(|(_, wedge)| wedge.draft > 0.0);
        let offsets = engaged.map(|&(arm, _)| (arm - middle).truncate());
        let reach = offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default();
        let share = if self.anchor.is_some() { self.flow } else { 1.0 };
        let (middle, reach) =
            (anchor.lerp(middle, share), self.reach.lerp(reach * reach.dot(self.reach).signum(), share));
        let (to_body, moved) = (motion.rotation.transpose(), (middle - anchor).truncate());
        (strain.shift, step.shift) = (strain.at(moved), step.at(moved));
        // Two springs here have the second moment of an edge that runs from one end of `reach` to the other.
        let springs = [reach * 0.58, reach * -0.58].map(|offset| (offset, middle + offset.extend(0.0)));
        let mobility = springs.iter().map(|&(_, arm)| motion.mobility(to_body * arm)).sum::<f64>() / 2.0;
        let give = motion.compliance(mobility * draft).max(GIVE);
        let excess = strain.peak(reach).length() / give;
        strain = Strain::default().plus(strain, excess.max(1.0).recip());
        (self.anchor, self.reach, self.strain, self.is_cutting) = (Some(to_body * middle), reach, strain, false);
        self.flow = if excess > 1.0 { (self.flow + excess - 1.0).min(1.0) } else { self.flow * SETTLING };

        // The wedges' forces shift with every tremor of the tool and would keep it trembling, so soil that holds answers
        // as plain springs instead.
        let (mut effort, mut limit, damped) = (Effort::default(), Effort::default(), strain.plus(step, DAMPING));
        for (offset, arm) in springs {
            let push = damped.at(offset);
            effort.add(push.with_z(0.0) * ((self.flow - 1.0) * draft / 2.0 / give.max(push.length())), arm);
        }
        for (face, &(arm, wedge)) in self.slicer.faces.iter().zip(&self.wedges) {
            let push = damped.at((arm - middle).truncate());
            let advance = push.truncate().dot(face.way).max(0.0);
            // The lift may give back half of the draft's work at most, or a tool that dives steeply would be sucked in.
            let allowed = wedge.draft * advance / 2.0;
            let lift = if wedge.lift * push.z > allowed { allowed / push.z } else { wedge.lift };
            let draft = face.way * -wedge.draft;
            effort.add(draft.extend(lift) * (self.flow * advance / give.max(push.length())), arm);
            limit.add(draft.extend(wedge.lift), arm);
            let has_failed = excess > 1.0 && wedge.draft > 0.0 && advance > push.z.abs() / 4.0;
            self.is_cutting |= has_failed;
            if has_failed && face.lean > SHARP {
                imprint.cut(face.tip, scene.frame);
            }
        }
        Ok([effort, limit])
    }
}
