//! Bodies: their shapes, their loads, and the soil that they push aside.
//!
//! A body that touches nothing *rides*: its load lies on its own patch and the grid knows nothing of it. One that touches
//! soil or another body's load is *docked*: its patch is lined up with the grid, and its spans are layers there.

pub(crate) mod contact;
mod displace;
pub(crate) mod dock;
mod intrude;
pub(crate) mod mesh;
mod motion;
pub(crate) mod patch;
mod raster;
mod resample;
mod revive;
pub(crate) mod ride;
pub(crate) mod shape;
mod spread;

use glam::{DAffine3, DVec3, IVec3};
use mesh::Mesh;
pub(crate) use motion::Site;
use patch::{Bounds, MARGIN, Patch};
use ride::Unrest;
use serde::{Deserialize, Serialize};

use super::{
    force::Feeler,
    frame::{Frame, Rigid},
    ground::Parcel,
    palette::Palette,
};
use crate::Result;

/// Names a body in one field. An id is never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BodyId(pub u64);

/// What a body does to soil.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BodyOptions {
    /// Whether it pushes soil aside. One that does not passes through the terrain, but still catches falling soil.
    pub displaces: bool,
    /// Whether soil can rest on it.
    pub carries: bool,
}

impl Default for BodyOptions {
    fn default() -> Self {
        Self { displaces: true, carries: true }
    }
}

/// Sums over a patch's load, on the patch's lattice.
#[derive(Clone, Copy, Default)]
pub(crate) struct Summary {
    pub steps: i64,
    /// In mass units.
    pub mass: i64,
    pub center: DVec3,
    /// `None` with no load.
    pub bounds: Option<Bounds>,
    /// Whether the spans have changed since.
    pub is_stale: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub options: BodyOptions,
    pub mesh: Mesh,
    /// Where it is, and where the next step takes it.
    pub pose: Rigid,
    pub target: Rigid,
    /// Whether the next step puts it at `target` without sweeping it there.
    pub teleports: bool,
    pub patch: Patch,
    /// While it is docked, where its patch is on the field's lattice.
    pub berth: Option<IVec3>,
    pub unrest: Unrest,
    /// Only a body that the host wants forces on has one.
    pub feeler: Option<Box<Feeler>>,
    /// While it is docked, each span's layer in the grid, or `NONE` where there is no ground. The layer has the soil,
    /// and the span a copy.
    #[serde(skip)]
    pub layers: Vec<u32>,
    #[serde(skip)]
    pub load: Summary,
    /// The span that last touched the terrain, which is the first to try.
    #[serde(skip)]
    pub witness: usize,
}

/// Memory that bodies share and reuse.
#[derive(Default)]
pub(crate) struct Workshop {
    raster: raster::Raster,
    resampler: resample::Resampler,
    search: displace::Search,
    /// A body's patch before it was last drawn.
    spare: Patch,
    intrusions: Vec<intrude::Intrusion>,
    pub heights: Vec<i32>,
    pub due: Vec<u64>,
    /// Soil that has left a body and not yet landed, and the slot of that body.
    pub falling: Vec<(Parcel, u32)>,
}

impl Body {
    pub fn new(mesh: Mesh, pose: Rigid, options: BodyOptions, frame: &Frame, workshop: &mut Workshop) -> Result<Self> {
        let (mut patch, mut unrest) = (Patch::default(), Unrest::default());
        workshop.raster.draw(&mesh, pose.rotation, (pose.position / frame.unit).truncate(), frame, &mut patch)?;
        unrest.reserve(&patch)?;
        unrest.mark_all(&patch);
        let (target, teleports, berth) = (pose, true, None);
        let (layers, load, witness) = (Vec::new(), Summary::default(), 0);
        Ok(Self { options, mesh, pose, target, teleports, patch, berth, unrest, feeler: None, layers, load, witness })
    }

    /// Empties the body, after the grid has forgotten its layers.
    pub fn restart(&mut self) {
        self.patch.spans.iter_mut().for_each(|span| span.soil = 0);
        self.unrest.mark_all(&self.patch);
        self.layers.clear();
        if let Some(feeler) = &mut self.feeler {
            feeler.release();
            feeler.velocity = None;
        }
        (self.berth, self.load, self.teleports) = (None, Summary::default(), true);
    }

    /// From the patch's lattice to the field's, for the patch where its soil is now.
    pub fn patch_to_field(&self, frame: &Frame) -> DAffine3 {
        match self.berth {
            Some(berth) => DAffine3::from_translation(berth.as_dvec3()),
            None => self.patch.patch_to_field(self.pose, frame),
        }
    }

    /// The box round the body alone, on the patch's lattice.
    pub fn solid_bounds(&self) -> Bounds {
        let (min, max) = (glam::IVec2::splat(MARGIN), self.patch.size - (MARGIN + 1));
        Bounds { min: min.as_dvec2().extend(0.0), max: max.as_dvec2().extend(self.patch.height.into()) }
    }

    /// The box round the body and its load, on the patch's lattice.
    pub fn bounds(&self) -> Bounds {
        let mut bounds = self.solid_bounds();
        bounds.max.z = self.load.bounds.map_or(0.0, |load| load.max.z).max(bounds.max.z);
        bounds
    }

    /// The farthest that any point of the body is from its origin, or a little more.
    pub fn radius(&self, frame: &Frame) -> f64 {
        let (min, max) =
            (DVec3::splat(1.0).with_z(0.0), (self.patch.size - 2).as_dvec2().extend(self.patch.height.into()));
        ((min - self.patch.origin).abs().max((max - self.patch.origin).abs()) * frame.unit).length()
    }

    /// Brings `load` up to date with the patch.
    pub fn summarise(&mut self, palette: &Palette) {
        let (mut steps, mut mass, mut moment) = (0, 0, DVec3::ZERO);
        let (mut min, mut max) = (IVec3::MAX, IVec3::MIN);
        for span in self.patch.spans.iter().filter(|span| span.soil > 0) {
            let own = i64::from(span.soil) * palette.get(span.material).loose_density;
            (steps, mass) = (steps + i64::from(span.soil), own.saturating_add(mass));
            moment += span.at(f64::from(span.top) + f64::from(span.soil) / 2.0) * own as f64;
            (min, max) = (min.min(span.cell.extend(span.top)), max.max(span.cell.extend(span.surface().top)));
        }
        let bounds = (steps > 0).then(|| Bounds { min: min.as_dvec3(), max: max.as_dvec3() });
        self.load = Summary { steps, mass, center: moment / mass.max(1) as f64, bounds, is_stale: false };
    }
}
