//! Makes a slab of poured grains repeat upwards, by pressing its top against its own underside.
//!
//! The grains near that seam push each other apart while the period grows, until they only just touch.

use glam::DVec3;

use super::bins::{Bins, Sphere};
use crate::{Result, memory};

/// Lengths are in largest diameters. Grains this near the seam may move.
const BAND: f64 = 1.5;
/// The slab starts this much shorter than it was poured, so that the band is jammed.
const SQUEEZE: f64 = 0.35;
/// Pairs are listed while their gap is under this.
const SKIN: f64 = 0.2;
/// The share of its last move that a grain repeats, and the share of an overlap that it gives way by.
const MOMENTUM: f64 = 0.9;
const YIELD: f64 = 0.25;
/// The period grows by this share of the mean overlap in each pass, and by a little more, so that it ends.
const EASING: f64 = 0.1;
const LEAST_EASING: f64 = 2e-5;
/// A grain can be squeezed into a hole that it never leaves. Once only this share of the pairs overlap, or after this many
/// passes, which is several times the usual, the grains that overlap are taken out.
const TRAPPED: f64 = 0.003;
const MOST_PASSES: u32 = 5000;

struct Pair {
    ends: [usize; 2],
    /// From the second's place to its image beside the first, sideways.
    shift: DVec3,
    distance: f64,
}

fn pairs(spheres: &[Sphere], moves: &[f64]) -> Result<Vec<Pair>> {
    let bins = Bins::new((0..).zip(spheres).map(|(index, sphere)| Sphere { index, ..*sphere }))?;
    let (mut pairs, mut listed) = (Vec::new(), Ok(()));
    for (index, sphere) in spheres.iter().enumerate().filter(|&(index, _)| moves[index] > 0.0) {
        bins.near(Sphere { index: index as u32, ..*sphere }, SKIN, |image| {
            let other = image.index as usize;
            if listed.is_ok() && (other > index || moves[other] == 0.0) {
                let (shift, distance) = (image.center - spheres[other].center, sphere.radius + image.radius);
                listed = memory::push(&mut pairs, Pair { ends: [index, other], shift, distance });
            }
        });
    }
    listed.map(|()| pairs)
}

/// Mends `slab`, whose centres are from 0 to `height`, until no overlap is over `allowed`. It gives the period.
pub fn close(slab: &mut Vec<Sphere>, height: f64, allowed: f64) -> Result<f64> {
    let is_near = |sphere: &Sphere| sphere.center.z.min(height - sphere.center.z) < BAND + 1.5;
    let places = memory::collect((0..slab.len()).filter(|&place| is_near(&slab[place])))?;
    let mut spheres = memory::collect(places.iter().map(|&place| slab[place]))?;
    let is_top = memory::collect(spheres.iter().map(|sphere| sphere.center.z > height / 2.0))?;
    let is_free = |sphere: &Sphere| sphere.center.z.min(height - sphere.center.z) < BAND;
    let moves = memory::collect(spheres.iter().map(|sphere| if is_free(sphere) { YIELD } else { 0.0 }))?;
    let lower_top = |spheres: &mut [Sphere], by: f64| {
        spheres.iter_mut().zip(&is_top).filter(|(_, is_top)| **is_top).for_each(|(it, _)| it.center.z -= by);
    };
    let mut period = height - SQUEEZE;
    lower_top(&mut spheres, period);
    let (mut steps, mut listed_at) = (memory::filled(DVec3::ZERO, spheres.len())?, memory::copy(&spheres)?);
    let mut near = pairs(&spheres, &moves)?;
    for _ in 0..MOST_PASSES {
        let (mut deep, mut sum) = (0, 0.0);
        for &Pair { ends: [a, b], shift, distance } in &near {
            let apart = spheres[a].center - spheres[b].center - shift;
            if apart.length_squared() < distance * distance {
                let overlap = distance - apart.length();
                let push = apart * (overlap / apart.length().max(allowed));
                (steps[a], steps[b]) = (steps[a] + push * moves[a], steps[b] - push * moves[b]);
                (deep, sum) = (deep + usize::from(overlap > allowed), sum + overlap);
            }
        }
        if deep as f64 <= TRAPPED * near.len() as f64 {
            break;
        }
        let easing = LEAST_EASING + EASING * sum / near.len() as f64;
        period += easing;
        lower_top(&mut spheres, easing);
        let mut drift = 0.0_f64;
        for ((sphere, step), listed) in spheres.iter_mut().zip(&mut steps).zip(&listed_at) {
            (sphere.center, *step) = (sphere.center + *step, *step * MOMENTUM);
            drift = drift.max(sphere.center.distance_squared(listed.center));
        }
        if drift.sqrt() > SKIN / 2.0 {
            listed_at.copy_from_slice(&spheres);
            near = pairs(&spheres, &moves)?;
        }
    }
    for Pair { ends: [a, b], shift, distance } in pairs(&spheres, &moves)? {
        let is_clear = spheres[a].center.distance(spheres[b].center + shift) >= distance - allowed;
        if !is_clear && spheres[b].radius > 0.0 {
            spheres[a].radius = 0.0;
        }
    }
    lower_top(&mut spheres, -period);
    places.into_iter().zip(spheres).for_each(|(place, sphere)| slab[place] = sphere);
    slab.retain(|sphere| sphere.radius > 0.0);
    Ok(period)
}
