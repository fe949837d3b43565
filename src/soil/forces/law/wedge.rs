//! The fundamental earthmoving equation for one strip of a tool.
//!
//! It is solved in the form that it is derived from: the balance of a wedge of soil over a plane that rises from the
//! tip, for the plane that needs the least force. On level ground that is the equation exactly. Elsewhere the wedge takes
//! its outline from the terrain, so a heap is its surcharge and a pit ahead relieves it.

use glam::{DVec2, DVec3};

use super::{
    ground::{Layering, Surroundings},
    sides::{EarthPressure, uprightness},
};

/// The flattest and the steepest rake that the equation is used at, in radians.
const RAKES: [f64; 2] = [0.26, 1.75];
/// The most that the rake and the two friction angles may add up to. The equation diverges at π.
const JAM: f64 = 2.75;
/// The trial planes come out at these multiples of the depth ahead of the tip: the first, and the ratio to the next.
const TRIALS: (f64, f64) = (0.4, 1.2);
/// Enough trials to reach 18 depths ahead, past the flattest plane of any soil.
const MOST_TRIALS: usize = 22;
/// The cotangents of `RAKES`, steepest first.
const LEANS: [f64; 2] = [-0.18, 3.76];
/// A plane on which the tool has less leverage than this sine would need a force without bound.
const LEAST_LEVERAGE: f64 = 0.05;
/// The search ends at a plane that needs this many times the least force, since bumps in the ground give less.
const PAST_THE_LEAST: f64 = 1.02;
/// Soil that is lower where the wedge ends than this share of the depth at the tool is a heap, and not rounding.
const HEAPED: f64 = 0.99;

/// A strip of a tool in the soil.
#[derive(Clone, Copy)]
pub struct Face {
    /// Which strip of the tool it is.
    pub strip: usize,
    /// In local coordinates.
    pub tip: DVec3,
    /// The way that it advances and the way that it faces, of unit length.
    pub way: DVec2,
    pub normal: DVec2,
    /// The height of the soil ahead over the tip.
    pub depth: f64,
    /// The cotangent of the rake over that whole depth, and just above the tip.
    pub lean: f64,
    pub edge_lean: f64,
    /// How far ahead of the tip the terrain is as the tool found it.
    pub clearance: f64,
    /// How far it has gone since the soil last moved.
    pub lag: DVec2,
}

/// For one metre of width, in newtons.
#[derive(Clone, Copy, Default)]
pub struct Resistance {
    /// Against the way that the tool faces.
    pub draft: f64,
    pub lift: f64,
    /// The weight of the part of the wedge that lies over the tool.
    pub burden: f64,
    /// The part of the draft that the face meets even at rest.
    pub active: f64,
    /// The share of the depth, from the tip, at which it acts.
    pub lever: f64,
    /// The coefficient of friction on the face, if it is angled.
    pub friction: f64,
    /// Whether the soil is higher at the tool than where the wedge ends.
    pub is_heaped: bool,
}

impl Resistance {
    pub fn scale(&mut self, factor: f64) {
        (self.draft, self.lift, self.burden) = (self.draft * factor, self.lift * factor, self.burden * factor);
    }
}

impl Surroundings<'_> {
    /// For a face that makes `advance` in the step. A share of its friction acts on the soil that is `climbing` it.
    pub fn resistance(&self, face: &Face, [tool_friction, climbing]: [f64; 2], advance: f64) -> Resistance {
        let ahead = |distance: f64| face.tip.truncate() + face.normal * distance.max(face.clearance);
        let Layering { base, bank, loose } = self.layering(ahead(0.0).extend(face.tip.z));
        let depth = face.tip.z + face.depth - base;
        if depth <= 1e-9 {
            return Resistance::default();
        }
        let (bank_depth, soil) = (bank.thickness.min(depth), if bank.thickness > 0.0 { bank } else { loose });
        let (loose_weight, bank_weight) = (loose.density * self.gravity, bank.density * self.gravity);

        let rake = libm::atan2(1.0, face.lean).clamp(RAKES[0], RAKES[1]);
        let lean = face.lean.clamp(LEANS[0], LEANS[1]);
        let rubbing = tool_friction.min(soil.friction_angle);
        let slant = (rake + rubbing * climbing).min(JAM - soil.friction_angle);
        let (slant, friction) = (DVec2::from_angle(slant), DVec2::from_angle(soil.friction_angle));
        let ramming = soil.density * self.ramming(advance, advance);
        // A heap lies against the tool as it is drawn, which is about a cell ahead of the true one.
        let is_heaped = self.ground(ahead(0.0)) - base < HEAPED * depth;
        let shift = if is_heaped { self.clearance(face.normal) / 2.0 } else { 0.0 };
        let over_tool = depth * depth * lean / 2.0;

        let (mut least, mut cohesive_share) = (f64::MAX, 0.0);
        let (mut last, mut under_surface, mut flattest) = (DVec2::new(0.0, depth), 0.0, f64::MAX);
        // The forces of the last plane, and of those on each side of the least.
        let (mut reach, mut previous, mut beside) = (TRIALS.0 * depth, f64::MAX, [f64::MAX; 2]);
        for _ in 0..MOST_TRIALS {
            let height = match ahead(reach + shift) {
                _ if reach + shift <= face.clearance => depth,
                // A wall of the vessel holds its load in.
                point if self.is_past_load(point) => last.y,
                point => match self.ground_ahead(point, face.lag) {
                    // So does the end of the data, which is no pit.
                    f64::MIN => last.y,
                    ground => (ground - base).max(0.0),
                },
            };
            let exit = DVec2::new(reach, height);
            under_surface += (last.y + exit.y) / 2.0 * (exit.x - last.x);
            (last, reach) = (exit, reach * TRIALS.1);
            // A plane that is steeper than an earlier one has come out of the ground on its way.
            if exit.y > flattest * exit.x {
                continue;
            }
            flattest = exit.y / exit.x;
            let length = exit.length();
            let reaction = friction.rotate(exit / length);
            let leverage = slant.rotate(reaction).y;
            if leverage < LEAST_LEVERAGE {
                continue;
            }
            let area = (over_tool + under_surface - exit.x * exit.y / 2.0).max(0.0);
            let in_bank = if bank_depth > 0.0 { bank_depth / height.max(bank_depth) } else { 0.0 };
            let bank_area = (bank_depth * (bank_depth * lean + in_bank * exit.x) / 2.0).clamp(0.0, area);
            let weight = (area - bank_area) * loose_weight + bank_area * bank_weight;
            let cohesion = (bank.cohesion * in_bank + loose.cohesion * (1.0 - in_bank)) * length * friction.x;
            // The soil that the wedge takes in is brought from rest to the speed at which it climbs the plane.
            let inertia = if ramming > 0.0 {
                ramming * height * length / (exit.x + exit.y * lean).max(0.1 * length)
            } else {
                0.0
            };
            let cohesion = cohesion + inertia * friction.x;
            let force = (weight * reaction.y + cohesion) / leverage;
            if force < least {
                (least, cohesive_share) = (force, cohesion / leverage / force.max(1e-18));
                beside = [previous, f64::MAX];
            } else if previous == least {
                beside[1] = force;
            }
            if force > PAST_THE_LEAST * least {
                break;
            }
            previous = force;
        }
        if least == f64::MAX {
            return Resistance::default();
        }
        // The true least lies between the trials, at the foot of a parabola through three.
        let [before, after] = beside.map(|force| force - least);
        if before + after > 0.0 && before + after < least {
            least -= (before - after) * (before - after) / (8.0 * (before + after));
        }
        let mut whole = bank;
        whole.join(loose);
        let (burden, upright) =
            (over_tool.max(0.0) * loose_weight, uprightness(face.lean / (1.0 + face.lean * face.lean).sqrt()));
        Resistance {
            draft: least * slant.y,
            lift: -least * slant.x,
            burden,
            active: if upright > 0.0 { EarthPressure::of(whole, self.gravity).thrust(depth) * upright } else { 0.0 },
            lever: (2.0 + cohesive_share) / 6.0,
            friction: if climbing == 1.0 { 0.0 } else { libm::tan(rubbing) },
            is_heaped: last.y < HEAPED * depth,
        }
    }
}
