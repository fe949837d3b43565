//! A block of poured grains that repeats in all three directions, so that it fills all space.
//!
//! It is made once. A window's grains are those of the block that lie under the terrain, so the parts of a window fit
//! each other in whatever order they were made, and each grain rests on three others from the start.

mod bins;
mod pour;
mod seam;

pub(super) use bins::floor;
use bins::{ACROSS, Bins, Sphere};
use glam::DVec3;

use super::sizes::{Size, Sizes};
use crate::{Result, memory};

/// The block's height before its seam is closed, in largest diameters: several times a window's depth.
const HEIGHT: f64 = 32.0;
/// Grains are packed as if they were larger by this share. The gaps outlast a host's rounding to single precision near
/// its origin, and let a bed sink by the same share of its depth.
const CLEARANCE: f64 = 3e-4;
/// A grain that is not well held by those that it touches may sink this far, in largest diameters, onto its supports.
const SUPPORT_GAP: f64 = 0.08;

/// One grain of the endless packing. Lengths are in metres.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub center: DVec3,
    index: u32,
}

pub(super) struct Block {
    bins: Bins,
    /// The metres in the bins' unit.
    unit: f64,
    /// The period upwards, in that unit.
    period: f64,
    /// By index.
    sizes: Vec<Size>,
    supports: Vec<Option<[Place; 3]>>,
    /// The share of space that the grains fill.
    pub solid_share: f64,
}

/// The three lowest spheres within `gap` that hold `sphere` up, each as the way to it.
fn supports_of(bins: &Bins, sphere: Sphere, gap: f64, unit: f64) -> Option<[Place; 3]> {
    let (mut near, mut count) = ([sphere; 16], 0);
    bins.near(sphere, gap, |other| {
        if let Some(slot) = near.get_mut(count) {
            (*slot, count) = (other, count + 1);
        }
    });
    near[..count].sort_by(|a, b| a.center.z.total_cmp(&b.center.z));
    let triples = (2..count).flat_map(|c| (1..c).flat_map(move |b| (0..b).map(move |a| [a, b, c])));
    let mut triples = triples.map(|triple| triple.map(|k| near[k]));
    let triple = triples.find(|triple| pour::holds(sphere.center, triple.map(|it| it.center)))?;
    Some(triple.map(|it| Place { center: (it.center - sphere.center) * unit, index: it.index }))
}

impl Block {
    pub fn new(range: &Sizes, seed: u64) -> Result<Self> {
        let (unit, mut sizes) = (2.0 * range.largest * (1.0 + CLEARANCE), Vec::new());
        let bed = pour::pour(seed, HEIGHT, |share| {
            let size = range.at(share);
            memory::push(&mut sizes, size).map(|()| size.radius / range.largest / 2.0)
        })?;
        let mut slab = memory::collect(bed.all().filter(|sphere| (0.0..HEIGHT).contains(&sphere.center.z)))?;
        let period = seam::close(&mut slab, HEIGHT, CLEARANCE / 2.0 * range.smallest / range.largest)?;
        slab.iter_mut().for_each(|it| it.center.z -= period * f64::from(floor(it.center.z / period)));

        let raised = |by: f64| slab.iter().map(move |it| Sphere { center: it.center + DVec3::Z * by, ..*it });
        let images = raised(-period).chain(raised(0.0)).chain(raised(period));
        let wrapped = Bins::new(images.filter(|it| (-2.0..period + 2.0).contains(&it.center.z)))?;
        let mut supports = memory::filled(None, sizes.len())?;
        for &sphere in &slab {
            let within = |gap| supports_of(&wrapped, sphere, gap, unit);
            let touching = within(CLEARANCE).filter(|ways| ways.iter().all(|way| way.center.z < 0.0));
            supports[sphere.index as usize] = touching.or_else(|| within(SUPPORT_GAP));
        }

        let solid = slab.iter().map(|sphere| sizes[sphere.index as usize].volume()).sum::<f64>();
        let solid_share = solid / (f64::from(ACROSS * ACROSS) * period * unit * unit * unit);
        Ok(Self { bins: Bins::new(slab)?, unit, period, sizes, supports, solid_share })
    }

    pub fn size(&self, place: Place) -> Size {
        self.sizes[place.index as usize]
    }

    /// The grains that hold one up. A few at the seam have none: they are only wedged in.
    pub fn supports(&self, place: Place) -> Option<[Place; 3]> {
        Some(self.supports[place.index as usize]?.map(|way| Place { center: place.center + way.center, ..way }))
    }

    /// Visits the grains whose centres are in a box, and some that are beside it.
    pub fn within(&self, low: DVec3, high: DVec3, mut visit: impl FnMut(Place)) {
        let (low, high) = (low / self.unit - 1e-6, high / self.unit + 1e-6);
        // Half a period up, so that level ground at height 0 is far from the seam.
        for storey in floor(low.z / self.period + 0.5)..=floor(high.z / self.period + 0.5) {
            let base = DVec3::Z * (f64::from(storey) - 0.5) * self.period;
            self.bins.within(low - base, high - base, |sphere| {
                visit(Place { center: (sphere.center + base) * self.unit, index: sphere.index });
            });
        }
    }
}
