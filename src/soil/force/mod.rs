//! The force that soil puts on a body.
//!
//! It is worked out before the step moves any soil, from the body's true triangles at its new pose, so it does not
//! depend on which cells the body has come to cover. It never changes where soil goes.

mod bearing;
mod cutting;
mod imprint;
mod motion;
mod pads;
mod strips;
mod types;
mod wedge;

use bearing::{Sole, Support};
use cutting::{Edge, Tool};
use glam::DVec3;
use motion::Motion;
pub(crate) use motion::{Effort, Twist};
use pads::Pad;
use serde::{Deserialize, Serialize};
pub use types::{Contact, ForceOptions, Forces, Velocity, Wrench};

use super::{
    body::{
        Body,
        mesh::{Mesh, box_round},
        patch::Bounds,
    },
    frame::Frame,
    ground::{Ground, tile::NO_DATA},
};
use crate::Result;

/// The ground round one body.
pub(crate) struct Scene<'a> {
    pub ground: &'a mut Ground,
    pub frame: &'a Frame,
    pub gravity: f64,
    pub slot: u32,
    /// The highest terrain near the body, in metres.
    pub highest: f64,
}

/// What the last step found.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Felt {
    pub cutting: Wrench,
    pub bearing: Wrench,
    pub traction: Wrench,
    pub cutting_limit: Wrench,
    pub contact: Contact,
}

/// What is made once from a body's mesh.
struct Outline {
    bounds: (DVec3, DVec3),
    /// Empty unless the body bears.
    pads: Vec<Pad>,
}

/// The force model's part of a body.
#[derive(Serialize, Deserialize)]
pub(crate) struct Feeler {
    pub options: ForceOptions,
    /// For the next step, if the host has given it.
    pub velocity: Option<Twist>,
    pub felt: Felt,
    sole: Sole,
    edge: Edge,
    /// The work that cutting, bearing and traction have each done on the body since it came to the ground.
    work: [f64; 3],
    #[serde(skip)]
    outline: Option<Outline>,
}

impl Outline {
    fn of(mesh: &Mesh, options: &ForceOptions, frame: &Frame) -> Result<Self> {
        let pads = if options.bears() { pads::skin(mesh, frame.unit.x)? } else { Vec::new() };
        Ok(Self { bounds: box_round(mesh.corners().flatten()), pads })
    }
}

impl ForceOptions {
    fn bears(&self) -> bool {
        self.bearing || self.traction
    }
}

/// Scales down an effort that would take its `work` so far above 0. The springs hardly ever need it, since they give
/// back only what was put in, but one whose stiffness has changed on the way could.
fn spend(work: &mut f64, effort: Effort, done: f64) -> Effort {
    let allowed = *work * -(1.0 - 1e-6);
    let factor = if done > allowed { allowed / done } else { 1.0 };
    *work += done * factor;
    effort.scaled(factor)
}

impl Feeler {
    /// Gives a body new options. What it has pressed stays pressed, so its mass may change in every step.
    pub fn configure(body: &mut Body, options: ForceOptions, frame: &Frame) -> Result<()> {
        match &mut body.feeler {
            _ if options == ForceOptions::NONE => body.feeler = None,
            Some(feeler) if feeler.options.bears() == options.bears() => feeler.options = options,
            feeler => {
                let outline = Some(Outline::of(&body.mesh, &options, frame)?);
                let (velocity, felt, work) = (feeler.as_ref().and_then(|old| old.velocity), Felt::default(), [0.0; 3]);
                let (sole, edge) = (Sole::default(), Edge::default());
                *feeler = Some(Box::new(Self { options, velocity, felt, sole, edge, work, outline }));
            }
        }
        Ok(())
    }

    /// Checks one that has come from a snapshot.
    pub fn is_sound(&self) -> bool {
        self.options.validate().is_ok() && self.sole.imprint.is_sound()
    }

    /// Forgets all contact.
    pub fn release(&mut self) {
        self.sole.clear();
        self.edge.clear();
        (self.felt, self.work) = (Felt::default(), [0.0; 3]);
    }

    /// Works out the force on a body that is about to be moved to its target.
    pub fn feel(body: &mut Body, dt: f64, mut scene: Scene) -> Result<()> {
        let Some(feeler) = body.feeler.as_deref_mut() else { return Ok(()) };
        let (options, frame) = (feeler.options, scene.frame);
        let from = if body.teleports { body.target } else { body.pose };
        let twist = feeler.velocity.take().unwrap_or_else(|| Twist::between(from, body.target, dt));
        if body.teleports || !(options.cutting || options.bears()) {
            feeler.release();
        }
        let outline = match feeler.outline.take() {
            Some(outline) => outline,
            None => Outline::of(&body.mesh, &options, frame)?,
        };
        let motion = Motion::new(body.target, twist, dt, &options, outline.bounds);
        let Bounds { min, max } =
            Bounds { min: outline.bounds.0, max: outline.bounds.1 }.transformed(&body.target.affine());
        let mut highest = NO_DATA;
        if options.cutting || options.bears() {
            let near = Bounds { min: min / frame.unit, max: max / frame.unit }.area(4);
            scene.ground.runs(near, |_, run| highest = run.iter().fold(highest, |high, &height| high.max(height)));
        }
        scene.highest = f64::from(highest) * frame.unit.z;
        let load = if options.load { body.load.mass as f64 * frame.step_volume() * scene.gravity } else { 0.0 };
        let tool = Tool { mesh: &body.mesh, friction: options.tool_friction, load };
        let result = if min.z < scene.highest + frame.unit.x {
            feeler.touch(&tool, &outline.pads, &mut scene, &motion)
        } else {
            feeler.release();
            Ok(())
        };
        feeler.outline = Some(outline);
        result
    }

    fn touch(&mut self, tool: &Tool, pads: &[Pad], scene: &mut Scene, motion: &Motion) -> Result<()> {
        self.sole.approach(pads, scene, motion)?;
        let [cutting, limit] = if self.options.cutting {
            self.edge.cut(tool, &mut self.sole.imprint, scene, motion)?
        } else {
            self.edge.clear();
            [Effort::default(); 2]
        };
        let Support { bearing, traction, contact } = self.sole.bear(pads, self.edge.is_cutting, scene, motion)?;
        let on = |is_on: bool, effort: Effort| if is_on { effort } else { Effort::default() };
        let (bearing, traction) = (on(self.options.bearing, bearing), on(self.options.traction, traction));
        let by_belt = traction.force.dot(motion.travel.belt);
        let [cutting_work, bearing_work, traction_work] = &mut self.work;
        self.felt = Felt {
            cutting: spend(cutting_work, cutting, motion.work(cutting)).to_host(scene.frame),
            bearing: spend(bearing_work, bearing, motion.work(bearing)).to_host(scene.frame),
            traction: spend(traction_work, traction, motion.work(traction) + by_belt).to_host(scene.frame),
            cutting_limit: limit.to_host(scene.frame),
            contact,
        };
        Ok(())
    }
}
