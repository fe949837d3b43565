//! What holds a buried body down, beyond the weight of its cover: that cover has to shear off the ground round it.
//!
//! The block that comes up has sides that lean out, and cohesion acts on them where the cover is still bank.

use glam::{DVec2, DVec3};

use super::{ground::Surroundings, motion::Motion, spatial::Spatial, springs::Spring, tolerances::GIVE};
use crate::soil::{base::direction::DIRECTIONS, terrain::Spot};

/// The share of the friction angle by which the sides lean out. Tests of anchors give from a half to all of it.
const LEAN: f64 = 0.75;
/// The block's corners add this many times the cube of its depth times the square of that lean: between a cone and a pyramid.
const CORNERS: f64 = 1.2;
/// Deep clay flows round a plate at this many times its cohesion.
const BREAKOUT: f64 = 9.0;

/// A spring for each quarter of the cover's rim, so that a long body is held against tipping too.
#[derive(Default)]
pub struct Uplift {
    /// The force that each has come to, over the root of its stiffness. So it gains no energy when that changes.
    pub held: [f64; 4],
    springs: Option<[Spring; 4]>,
}

/// Sums along a quarter of the rim.
#[derive(Clone, Copy, Default)]
struct Quarter {
    friction: f64,
    cohesion: f64,
    /// Of each cell's arm times its two forces.
    moment: DVec2,
}

impl Uplift {
    pub fn new(held: [f64; 4]) -> Self {
        Self { held, springs: None }
    }

    pub fn springs(&self) -> &[Spring] {
        self.springs.as_ref().map_or(&[], |springs| springs)
    }

    #[inline]
    pub fn prepare(&mut self, is_on: bool, around: &Surroundings, motion: &Motion) {
        self.springs = (is_on && around.store.has_cover()).then(|| self.find_springs(around, motion)).flatten();
    }

    fn find_springs(&self, around: &Surroundings, motion: &Motion) -> Option<[Spring; 4]> {
        let (store, unit, carrier) = (around.store, around.frame.unit, around.store.carrier(around.slot));
        let (anchor, middle) = (carrier.anchor()?.truncate(), carrier.summary().center.truncate());
        let own_cover = |spot: Spot| {
            store.stack(spot).map(|it| it.1).filter(|it| it.is_cover() && u32::from(it.body) == around.body).last()
        };
        let (mut quarters, mut strongest, mut corners, mut rim) = ([Quarter::default(); 4], 0.0, 0.0, 0.0);
        // The last friction angle, and the tangent of its lean.
        let mut known = (0.0, 0.0);
        for span in carrier.spans().filter(|span| span.soil > 0 && u32::from(span.body) == around.body) {
            let spot = store.spot(span.cell + anchor)?;
            let Some(cover) = own_cover(spot).filter(|it| it.soil == span.soil) else { continue };
            let (mut weight, mut cohesion, mut angle) = (0.0, 0.0, 0.0);
            store.palette().each_part(cover.lump(), |material, steps, is_bank| {
                let (entry, share) = (store.palette().get(material), steps / f64::from(cover.soil));
                weight += share * entry.density(is_bank) as f64 * around.gravity;
                cohesion += if is_bank { share * entry.material.cohesion } else { 0.0 };
                angle += share * entry.material.friction_angle;
            });
            strongest += BREAKOUT * cohesion * unit.x * unit.x;
            let mut depths = DVec2::ZERO;
            for way in &DIRECTIONS[..4] {
                let next = spot.cell + way.offset;
                if store.spot(next).and_then(own_cover).is_none() {
                    let depth = f64::from((around.height(next).min(cover.surface().top) - cover.top).max(0)) * unit.z;
                    depths += way.offset.abs().as_dvec2() * depth;
                }
            }
            if depths == DVec2::ZERO {
                continue;
            } else if angle != known.0 {
                known = (angle, libm::tan(LEAN * angle));
            }
            // A cell with a side along each axis is on a diagonal.
            let (depth, side) = (depths.max_element().min(f64::from(cover.soil) * unit.z), depths.length() * unit.x);
            let (friction, cohesion) = (weight * depth * side * known.1 / 2.0, cohesion * side);
            (corners, rim) = (corners + side * weight * depth * depth * depth * known.1 * known.1, rim + side);
            let from_middle = span.cell.as_dvec2() - middle;
            let quarter = &mut quarters[usize::from(from_middle.x > 0.0) + 2 * usize::from(from_middle.y > 0.0)];
            (quarter.friction, quarter.cohesion) = (quarter.friction + friction, quarter.cohesion + cohesion);
            quarter.moment += (spot.cell.as_dvec2() * unit.x - motion.position.truncate()) * (friction + cohesion);
        }
        let [friction, cohesion] =
            quarters.iter().fold([0.0; 2], |sum, it| [sum[0] + it.friction, sum[1] + it.cohesion]);
        let scales =
            [1.0 + CORNERS * corners / (rim * friction).max(1e-30), (strongest / cohesion.max(1e-30)).min(1.0)];
        (rim > 0.0).then(|| {
            std::array::from_fn(|index| {
                let Quarter { friction, cohesion, moment } = quarters[index];
                let (limit, arm) =
                    (friction * scales[0] + cohesion * scales[1], moment / (friction + cohesion).max(1e-30));
                let stiffness = if limit > 0.0 { (limit / GIVE).max(motion.stiffness / 4.0) } else { 0.0 };
                let (direction, held) =
                    (Spatial::of_force(DVec3::Z, arm.extend(0.0)), (self.held[index] * stiffness.sqrt()).min(limit));
                Spring { direction, held, stiffness, least: 0.0, most: limit }
            })
        })
    }

    /// Takes `travel` as made, and gives the wrench with which the body pushes the soil.
    #[inline]
    pub fn commit(&mut self, travel: Spatial) -> Spatial {
        let held = |spring: Spring| spring.force(travel) / spring.stiffness.sqrt().max(1e-30);
        self.held = self.springs.map_or([0.0; 4], |springs| springs.map(held));
        self.springs().iter().fold(Spatial::ZERO, |sum, spring| sum + spring.wrench(travel))
    }
}
