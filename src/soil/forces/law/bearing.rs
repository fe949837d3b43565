//! Bekker's pressure and Janosi's shear, pad by pad: a spring and a slider for each pad on soil or on bedrock.

use glam::{DMat3, DVec2, DVec3, FloatExt};

use super::{
    Contact,
    cutting::Tool,
    ground::{Surroundings, locate},
    motion::{Motion, SOIL_STIFFNESS},
    outline::Outline,
    ploughing::{Digging, Footprint},
    reference::ReferenceSurface,
    shear::Shear,
    spatial::Spatial,
    springs::{Sinkage, Slider, Spring, Strength},
    underside::{HalfSpace, LowPads},
    weakness::{of_layers, of_spoil, of_tilt},
};
use crate::{
    Result, memory,
    soil::{
        base::{area::Area, frame::Frame},
        shape::{pads::Pad, skin::Skin},
        store::Press,
    },
};

/// What bedrock bears, in pascals: more than any machine puts on it.
const ROCK_STRENGTH: f64 = 1e8;
/// The most places along one move at which a pad looks for bedrock, half a cell apart.
const ROCK_LOOKS: f64 = 16.0;
/// A face starts to bear once its normal points this far down, and bears fully at the second. Cutting has the rest.
pub const OVERHANG: [f64; 2] = [0.17, 0.57];
/// The least width in metres that Bekker's formula is used at. It grows without bound, and no plate was narrower.
const NARROWEST: f64 = 0.02;

/// The state of one pad that is in the soil, or on bedrock.
#[derive(Clone, Copy, Default)]
pub struct Grip {
    pub pad: u32,
    pub is_on_rock: bool,
    /// Its force over its whole area.
    pub pressure: f64,
    /// How far it has backed off what it pressed.
    pub gap: f64,
    /// Likewise over its whole area.
    pub shear: DVec3,
    /// Janosi's shear displacement.
    pub slip: f64,
    /// See [`Footprint::sliding`].
    pub sliding: f64,
}

/// A pad that may bear in this step, in local axes.
#[derive(Default)]
struct Touch {
    grip: Grip,
    arm: DVec3,
    /// The direction in which it presses.
    normal: DVec3,
    /// The whole pad's, and the part of that which bears when it is all in the soil.
    whole_area: f64,
    area: f64,
    /// Its lowest edge's at the end of the expected move, and from there to its highest.
    depth: f64,
    height: f64,
    firmness: f64,
    hardness: f64,
    /// The thickness of the loose soil that lies on bank there.
    spoil: f64,
    material: u8,
    /// How far its belt slides, and the share of the belt on it that is new.
    belt: DVec2,
    renewal: f64,
    /// Its grip's `sliding` if the soil yields to the expected move.
    sliding: f64,
    shear: Shear,
}

/// What bearing and traction remember of one body, and their springs and sliders: one of each for a touch.
#[derive(Default)]
pub struct Bearing {
    pub reference: ReferenceSurface,
    /// In the order of their pads, with soil before rock.
    pub grips: Vec<Grip>,
    pub digging: Digging,
    footprint: Footprint,
    pub springs: Vec<Spring>,
    pub sliders: Vec<Slider>,
    /// The pads that are as low as the ground, each with its arm.
    pub low: Vec<(u32, DVec3)>,
    underside: LowPads,
    touches: Vec<Touch>,
}

/// The wrenches with which the body pushes the soil.
#[derive(Default)]
pub struct BearingWrenches {
    pub bearing: Spatial,
    pub traction: Spatial,
    pub contact: Contact,
}

/// Bekker's b: the width of a rectangle with the area and the largest second moment of the contact.
fn contact_width(parts: impl Iterator<Item = (DVec2, f64)>) -> f64 {
    let (mut total, mut first, mut second) = (1e-18, DVec2::ZERO, DVec3::ZERO);
    let squares = |at: DVec2| DVec3::new(at.x * at.x, at.y * at.y, at.x * at.y);
    for (at, area) in parts {
        (total, first, second) = (total + area, first + at * area, second + squares(at) * area);
    }
    let spread = second / total - squares(first / total);
    let largest = (spread.x + spread.y) / 2.0 + DVec2::new((spread.x - spread.y) / 2.0, spread.z).length();
    (total / (12.0 * largest).max(total).sqrt()).max(NARROWEST)
}

/// The width of the contact that `grips` have borne on, for a body with that `rotation`.
pub fn borne_width(grips: &[Grip], pads: &[Pad], rotation: DMat3) -> f64 {
    let borne = grips.iter().filter(|it| it.pressure > 0.0).filter_map(|it| pads.get(it.pad as usize));
    contact_width(borne.map(|pad| ((rotation * pad.point).truncate(), pad.area)))
}

/// A belt lays its links on ground that rises ahead of a pad, so the pad presses as if it sloped like that ground.
fn laid_on(slope: DVec2, normal: DVec3, travel: DVec3) -> DVec3 {
    let way = travel.truncate().normalize_or_zero();
    let excess = slope.dot(way) * -normal.z - normal.truncate().dot(way);
    if excess > 0.0 { (normal + (way * excess).extend(0.0)).normalize() } else { normal }
}

/// The direction into the first bedrock that a pad meets as it makes `travel` to `end`, and how far in it ends.
fn rock_on_the_way(end: DVec3, travel: DVec3, margin: f64, around: &Surroundings) -> Option<(DVec3, f64)> {
    let looks = ((2.0 * travel.truncate().length() / around.frame.unit.x).min(ROCK_LOOKS) as u32 + 1) as f64;
    (0..=looks as u32).rev().find_map(|look| {
        let left = travel * (f64::from(look) / looks);
        let (inwards, depth) = around.rock(end - left);
        let at_end = depth + inwards.dot(left);
        (at_end > -margin && (look == 0 || depth + inwards.dot(travel) / looks > 0.0)).then_some((inwards, at_end))
    })
}

/// The grip of one pad, if sorted `grips` have it. They are left starting at its place.
///
/// `Peekable` would do, but its optimised code branches on its empty slot, which Valgrind reports in the host.
#[inline]
fn find_grip(grips: &mut &[Grip], pad: u32, is_on_rock: bool) -> Option<Grip> {
    let place = |grip: &Grip| (grip.pad, grip.is_on_rock).cmp(&(pad, is_on_rock));
    *grips = &grips[grips.iter().take_while(|grip| place(grip).is_lt()).count()..];
    grips.first().filter(|grip| place(grip).is_eq()).copied()
}

impl Bearing {
    pub fn new(reference: ReferenceSurface, grips: Vec<Grip>) -> Self {
        Self { reference, grips, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.reference.clear();
        self.underside.pads.clear();
        self.grips.clear();
        self.digging = Digging::default();
    }

    /// Lists the pads near the ground, and has the reference cover those that face down.
    pub fn approach(&mut self, pads: &[Pad], radius: f64, around: &Surroundings, motion: &Motion) -> Result<()> {
        self.low.clear();
        let (up, level) = (motion.rotation.row(2), around.highest + around.frame.unit.x + motion.margin);
        let half = HalfSpace { up, level: level - motion.position.z };
        self.underside.cover(half, pads, radius)?;
        self.low.try_reserve(self.underside.pads.len())?;
        let (mut min, mut max) = (DVec2::MAX, DVec2::MIN);
        for &(index, point) in self.underside.pads.iter().filter(|it| half.contains(it.1)) {
            let arm = motion.rotation * point;
            if up.dot(pads[index as usize].normal) < -OVERHANG[0] {
                (min, max) = (min.min(arm.truncate()), max.max(arm.truncate()));
            }
            self.low.push((index, arm));
        }
        let cell = |arm: DVec2| locate(motion.position.truncate() + arm, around.frame).0;
        let area = if min.x > max.x { Area::EMPTY } else { Area::pair(cell(min), cell(max) + 1) };
        let dug = self.digging.by_slip * (motion.travel.reach(radius) + motion.belt.length());
        let grips = &self.grips;
        self.reference.follow(
            area,
            motion.travel.linear.length() + dug,
            || borne_width(grips, pads, motion.rotation),
            around,
        )
    }

    /// Lowers the ground that a rim or a belt has dug away in the move just `made`.
    pub fn dig(&mut self, skin: &Skin, rotation: DMat3, (made, belt): (Spatial, DVec3), frame: &Frame) {
        let (mut dug, up) = (0.0, rotation.row(2));
        if self.digging.by_slip > 0.0 && (belt != DVec3::ZERO || skin.spinning != DMat3::ZERO) {
            let levels = self.grips.iter().filter_map(|it| skin.pads.get(it.pad as usize)).map(|pad| up.dot(pad.point));
            let rolling = Outline::new(skin, rotation).rolling(made, belt, levels.reduce(f64::min).unwrap_or(0.0));
            let scraping = if belt == DVec3::ZERO { rolling.scraping() } else { 0.0 };
            dug = self.digging.by_slip * rolling.slip().length() + self.digging.by_scraping * scraping;
        }
        self.reference.dig(dug, frame);
    }

    /// Finds which of those pads may bear. An edge with no breadth does not ride on soil that it `is_cutting` through.
    fn touch(&mut self, pads: &[Pad], is_cutting: bool, around: &Surroundings, motion: &Motion) -> Result<()> {
        self.touches.clear();
        let (mut old, up) = (self.grips.as_slice(), motion.rotation.row(2));
        for &(index, arm) in &self.low {
            let (pad, point) = (&pads[index as usize], motion.position + arm);
            let mut add = |is_on_rock: bool,
                           normal: DVec3,
                           share: f64,
                           [depth, height, firmness, hardness, spoil]: [f64; 5]| {
                let known = find_grip(&mut old, index, is_on_rock);
                let grip = known.unwrap_or(Grip { pad: index, is_on_rock, ..Grip::default() });
                let (whole_area, area, material) = (pad.area, pad.area * share, around.uppermost(point.truncate()));
                #[rustfmt::skip]
                let touch = Touch {
                    grip, arm, normal, whole_area, area, depth, height, firmness, hardness, spoil, material, ..Touch::default()
                };
                memory::push(&mut self.touches, touch)
            };
            let share = (-up.dot(pad.normal) - OVERHANG[0]) / (OVERHANG[1] - OVERHANG[0]);
            if share > 0.0 && !(is_cutting && pad.is_edge) {
                let half = DVec2::from(pad.half_sides.map(|side| up.dot(side))).length();
                if let Some(footing) = self.reference.footing(point - DVec3::Z * (half + motion.margin), around.frame) {
                    let mut normal = motion.rotation * pad.normal;
                    if motion.belt != DVec3::ZERO {
                        normal = laid_on(footing.slope, normal, motion.travel.at(arm));
                    }
                    let depth = footing.level - point.z + half;
                    add(
                        false,
                        normal,
                        share.min(1.0),
                        [depth, 2.0 * half, footing.firmness, footing.hardness, footing.spoil],
                    )?;
                }
            }
            if point.z - motion.margin < around.highest_rock
                && let Some((inwards, depth)) = rock_on_the_way(point, motion.travel.at(arm), motion.margin, around)
                && inwards.dot(motion.rotation * pad.normal) > -OVERHANG[0]
            {
                add(true, inwards, 1.0, [depth, 0.0, 0.0, 0.0, 0.0])?;
            }
        }
        Ok(())
    }

    /// Sets up the springs and the sliders, which hold nothing until [`limit_shear`](Self::limit_shear).
    pub fn prepare(
        &mut self,
        pads: &[Pad],
        (tool, is_cutting): (&Tool, bool),
        around: &Surroundings,
        motion: &Motion,
    ) -> Result<()> {
        self.touch(pads, is_cutting, around, motion)?;
        self.springs.clear();
        self.sliders.clear();
        self.springs.try_reserve(self.touches.len())?;
        self.sliders.try_reserve(self.touches.len())?;
        let in_soil = || self.touches.iter().filter(|touch| touch.depth > 0.0 && !touch.grip.is_on_rock);
        let width = contact_width(in_soil().map(|it| (it.arm.truncate(), it.area * (it.depth / it.height).min(1.0))));
        let deepest = around.store.palette().is_mixed().then(|| in_soil().max_by(|a, b| a.depth.total_cmp(&b.depth)));
        let layers = deepest
            .flatten()
            .map(|it| of_layers(around, (motion.position + it.arm).truncate(), width, it.depth + it.firmness));
        let (run, belt) = (motion.belt.normalize_or_zero(), motion.belt.length());
        let (mut touching, mut smallest, mut entry) = (0.0, f64::MAX, f64::MAX);
        for touch in &self.touches {
            smallest = smallest.min(touch.whole_area);
            if touch.depth > 0.0 {
                touching += touch.whole_area;
                entry = entry.min(touch.arm.dot(run) - touch.whole_area.sqrt() / 2.0);
            }
        }
        let stiffness = SOIL_STIFFNESS.max(motion.stiffness / smallest.max(touching));
        let ((lie, land), friction) = (self.reference.lie(around.frame), libm::tan(tool.friction));
        let (depth, underside) =
            in_soil().fold((0.0, f64::MAX), |(depth, low), it| (it.depth.max(depth), it.arm.z.min(low)));
        let middle = motion.rotation.row(2).dot(tool.skin.centre);
        let burial = (land - motion.position.z - underside).max(0.0) / (middle - underside).max(1e-9);
        // A belt has lugs.
        let roughness_of = |grip: Grip| if belt > 0.0 { 1.0 } else { pads[grip.pad as usize].roughness };
        let footprint = Footprint {
            width,
            depth,
            burial,
            roughness: in_soil().fold(0.0, |most, it| roughness_of(it.grip).max(most)),
        };
        self.footprint = footprint;
        for touch in &mut self.touches {
            let Touch { grip, arm, normal, whole_area, area, height, firmness, .. } = *touch;
            let (soil, direction) = (around.store.palette().get(touch.material), Spatial::of_force(normal, arm));
            let material = &soil.material;
            let (advance, stiffness) = (direction.dot(motion.travel), stiffness * whole_area);
            let (rate, modulus, exponent) = if grip.is_on_rock {
                (1.0, ROCK_STRENGTH, 0.0)
            } else {
                // Where the move differs from the one expected, it does so mostly up or down.
                (1.0 / (-normal.z).max(OVERHANG[1]), material.bekker_modulus(width), material.bekker_n)
            };
            let (depth, mut modulus, mut added) = (touch.depth - rate * advance, modulus * area, touch.hardness * area);
            let run_on = motion.belt_on(normal);
            if belt > 0.0 {
                // A belt keeps bringing fresh links, so slip grows only with the distance from where they come down.
                touch.renewal = belt / (arm.dot(run) - entry).max(1e-9);
            }
            touch.shear = Shear::new(soil, friction, roughness_of(grip), footprint);
            if !grip.is_on_rock {
                touch.sliding =
                    footprint.sliding(grip.sliding, motion.travel.at(arm) + run_on, [normal, lie], touch.renewal);
                modulus *= of_tilt(normal, lie).lerp(1.0, footprint.enclosure());
                // A body that the soil stops within a step has met it at its last speed.
                let speeds =
                    [motion.travel, motion.made].map(|it| around.ramming(direction.dot(it), it.at(arm).length()));
                added += soil.loose_density as f64 * speeds[0].midpoint(speeds[1]) * area;
            }
            // What has been pressed is as good as bank again, as far down as it was pressed.
            if touch.spoil > firmness {
                modulus *= of_spoil(soil, (touch.spoil - firmness) / touch.depth.max(1e-9));
            }
            if let Some((_, share)) = layers.filter(|it| it.0 == touch.material && !grip.is_on_rock) {
                modulus *= share;
            }
            let mut sinkage = Sinkage { depth, rate, height, firmness, modulus, exponent, added, known: (0.0, 0.0) };

            let (along, across) = normal.any_orthonormal_pair();
            let in_plane = |vector: DVec3| DVec2::new(vector.dot(along), vector.dot(across));
            let directions = [along, across].map(|direction| Spatial::of_force(direction, arm));
            touch.belt = in_plane(run_on);
            let held = in_plane(grip.shear) * whole_area + touch.belt * stiffness;
            let slider = Slider::new(directions, held, stiffness, 0.0);

            let mut held = grip.pressure * whole_area;
            if grip.gap > 0.0 {
                // Sliding brings a pad to soil that it has not pressed, which closes the gap.
                held = -stiffness * grip.gap / (1.0 + slider.slide(motion.travel).length() / whole_area.sqrt());
            }
            if held + stiffness * advance >= 0.0 {
                sinkage.expect(advance);
                sinkage.weaken(
                    footprint.ploughing(touch.sliding),
                    footprint.pressure(soil, touch.depth, around.gravity) * area,
                );
            }
            self.springs.push(Spring { direction, held, stiffness, strength: Strength::Sinking(sinkage) });
            self.sliders.push(slider);
        }
        Ok(())
    }

    /// Gives each slider the tangent to Janosi's curve at the pressure and the slip that its pad comes to after `travel`.
    /// With only the curve's value, a light wheel would stick and spin by turns in long steps.
    pub fn limit_shear(&mut self, travel: Spatial) {
        for ((touch, spring), slider) in self.touches.iter().zip(&self.springs).zip(&mut self.sliders) {
            let force = spring.respond(travel).0;
            (slider.most, slider.limit, slider.hardening) = (0.0, 0.0, 0.0);
            if force > 0.0 {
                slider.most = touch.shear.most(force, touch.area_in(spring, travel).0);
                let (modulus, (slide, slip)) = (touch.shear.modulus, touch.slip(slider, travel));
                let shear = slider.most * -libm::expm1(-slip / modulus);
                let slope = (slider.most - shear) / (modulus * (1.0 + touch.renewal));
                (slider.limit, slider.hardening) =
                    ((shear - slope * slide).max(0.0), slope / (slope + slider.stiffness));
            }
        }
    }

    /// Each pad's arm, and the wrenches with which it presses and shears the soil in `travel`.
    pub fn each_wrench(&self, travel: Spatial) -> impl Iterator<Item = (DVec3, [Spatial; 2])> {
        let pads = self.touches.iter().zip(self.springs.iter().zip(&self.sliders));
        pads.map(move |(touch, (spring, slider))| {
            (touch.arm, [spring.direction * spring.respond(travel).0, slider.wrench(slider.respond(travel).0)])
        })
    }

    /// Takes `travel` as made, and sums the pads. The cells that they press are added to `pressed`.
    pub fn commit(
        &mut self,
        travel: Spatial,
        around: &Surroundings,
        motion: &Motion,
        pressed: &mut Vec<Press>,
    ) -> Result<BearingWrenches> {
        self.grips.clear();
        self.grips.try_reserve(self.touches.len())?;
        let BearingWrenches { mut bearing, mut traction, mut contact } = BearingWrenches::default();
        let (mut most, mut centre, mut weight) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for ((touch, spring), slider) in self.touches.iter().zip(&self.springs).zip(&self.sliders) {
            let advance = spring.direction.dot(travel);
            let (elastic, (area, depth)) = (spring.elastic(advance), touch.area_in(spring, travel));
            let unloaded = Grip { pad: touch.grip.pad, is_on_rock: touch.grip.is_on_rock, ..Grip::default() };
            if depth <= 0.0 {
                continue;
            } else if elastic < 0.0 {
                self.grips.push(Grip { gap: -elastic / spring.stiffness, sliding: touch.grip.sliding, ..unloaded });
                continue;
            }
            let limit = spring.limit(advance).0;
            let (rubbed, stuck) = slider.respond(travel);
            let (force, shear) = (elastic.min(limit), slider.wrench(rubbed));
            (bearing, traction) = (bearing + spring.direction * force, traction + shear);
            let (pressure, shear) = (force / touch.whole_area, shear.linear / touch.whole_area);
            // A tremor within the soil's give is no slide.
            let sliding = if stuck < 1.0 || elastic >= limit { touch.sliding } else { touch.grip.sliding };
            self.grips.push(Grip { pressure, shear, slip: touch.slip(slider, travel).1, sliding, ..unloaded });

            most -= touch.normal * limit;
            (centre, weight) = (centre + touch.arm * limit, weight + limit);
            contact.traction_limit += slider.most;
            if !unloaded.is_on_rock {
                contact.area += area;
                contact.sinkage = contact.sinkage.max(depth + touch.firmness);
                let yielded = if elastic >= limit { force / area.max(1e-30) } else { 0.0 };
                let point = motion.position + touch.arm + DVec3::Z * (touch.depth - depth);
                self.reference.press(point, yielded, around.frame, pressed)?;
            }
        }
        let most_sliding = self.grips.iter().fold(0.0, |most: f64, it| most.max(it.sliding));
        self.digging = self.footprint.digging(most_sliding);
        if weight > 0.0 {
            contact.offset = around.frame.swap(centre / weight).into();
            (contact.normal, contact.bearing_limit) =
                (around.frame.swap(most.normalize_or_zero()).into(), most.length());
        }
        Ok(BearingWrenches { bearing, traction, contact })
    }
}

impl Touch {
    /// How far it slides in `travel`, and Janosi's displacement after that.
    #[inline]
    fn slip(&self, slider: &Slider, travel: Spatial) -> (f64, f64) {
        let slide = (slider.slide(travel) + self.belt).length();
        (slide, (self.grip.slip + slide) / (1.0 + self.renewal))
    }

    /// The area that is in the soil after `travel`, and the depth of the pad's lowest edge.
    #[inline]
    fn area_in(&self, spring: &Spring, travel: Spatial) -> (f64, f64) {
        let Strength::Sinking(sinkage) = &spring.strength else { return (self.area, self.depth) };
        let depth = sinkage.depth + sinkage.rate * spring.direction.dot(travel);
        (self.area * sinkage.immersion(depth).0, depth)
    }
}
