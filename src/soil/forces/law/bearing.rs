//! Finds the pads of a body that bear on soil or on bedrock, sets up the law of each, and sums what they have met.

use glam::{DMat3, DVec2, DVec3};

use super::{
    Contact,
    cutting::Tool,
    ground::{Surroundings, locate},
    low_pads::{Facing, LowPad, LowPads},
    motion::{Motion, SOIL_STIFFNESS},
    outcome::{PadOutcome, Sums},
    outline::Outline,
    pad::{Bed, Hold, OVERHANG, PadLaw, Setting, Touch},
    ploughing::{Digging, Footprint},
    reference::ReferenceSurface,
    spatial::Spatial,
    springs::Slider,
    weakness::of_layers,
};
use crate::{
    Result, memory,
    soil::{
        base::{
            area::Area,
            frame::Frame,
            lanes::{LANES, Laned, Table},
            simd::InstructionSet,
        },
        shape::{pads::Pad, skin::Skin},
        store::Press,
    },
};

/// The most places along one move at which a pad looks for bedrock, half a cell apart.
const ROCK_LOOKS: f64 = 16.0;
/// The least width in metres that Bekker's formula is used at. It grows without bound, and no plate was narrower.
const NARROWEST: f64 = 0.02;

/// The state of one pad that is in the soil, or on bedrock.
#[derive(Clone, Copy, Default)]
pub struct Grip {
    pub pad: u32,
    pub is_on_rock: bool,
    pub hold: Hold,
}

/// What bearing and traction remember of one body, and the law of each pad that it touches with.
#[derive(Default)]
pub struct Bearing {
    pub reference: ReferenceSurface,
    /// In the order of their pads, with soil before rock.
    pub grips: Vec<Grip>,
    pub digging: Digging,
    footprint: Footprint,
    pub low: LowPads,
    /// One of each for a touch. Ground of one material has a single block of beds.
    pub laws: Table<PadLaw>,
    touches: Table<Touch>,
    beds: Table<Bed>,
    pads: Vec<u32>,
}

/// Sums over the parts of a contact.
#[derive(Default)]
struct Spread {
    area: f64,
    first: DVec2,
    second: DVec3,
}

impl Spread {
    #[inline(always)]
    fn squares(at: DVec2) -> DVec3 {
        DVec3::new(at.x * at.x, at.y * at.y, at.x * at.y)
    }

    #[inline(always)]
    fn add(&mut self, at: DVec2, area: f64) {
        *self = Self {
            area: self.area + area,
            first: self.first + at * area,
            second: self.second + Self::squares(at) * area,
        };
    }

    /// Bekker's b: the width of a rectangle with the area and the largest second moment of the contact.
    fn width(&self) -> f64 {
        let area = self.area + 1e-18;
        let spread = self.second / area - Self::squares(self.first / area);
        let largest = (spread.x + spread.y) / 2.0 + DVec2::new((spread.x - spread.y) / 2.0, spread.z).length();
        (area / (12.0 * largest).max(area).sqrt()).max(NARROWEST)
    }
}

/// The width of the contact that `grips` have borne on, for a body with that `rotation`.
pub fn borne_width(grips: &[Grip], pads: &[Pad], rotation: DMat3) -> f64 {
    let mut spread = Spread::default();
    for pad in grips.iter().filter(|it| it.hold.pressure > 0.0).filter_map(|it| pads.get(it.pad as usize)) {
        spread.add((rotation * pad.point).truncate(), pad.area);
    }
    spread.width()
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

/// What one pad holds, by sorted `grips`. They are left starting at its place.
///
/// `Peekable` would do, but its optimised code branches on its empty slot, which Valgrind reports in the host.
#[inline(always)]
fn find_hold(grips: &mut &[Grip], pad: u32, is_on_rock: bool) -> Hold {
    let key = |pad: u32, is_on_rock: bool| u64::from(pad) << 1 | u64::from(is_on_rock);
    while let [first, rest @ ..] = grips
        && key(first.pad, first.is_on_rock) <= key(pad, is_on_rock)
    {
        *grips = rest;
        if (first.pad, first.is_on_rock) == (pad, is_on_rock) {
            return first.hold;
        }
    }
    Hold::default()
}

impl Bearing {
    pub fn new(reference: ReferenceSurface, grips: Vec<Grip>) -> Self {
        Self { reference, grips, ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.reference.clear();
        self.grips.clear();
        self.digging = Digging::default();
    }

    /// Lists the pads near the ground, and has the reference cover those that face down.
    pub fn approach(&mut self, tool: &Tool, around: &Surroundings, motion: &Motion) -> Result<()> {
        if tool.bears {
            self.low.find(tool.skin, around, motion)?;
        } else {
            self.low.clear();
        }
        let [min, max] = self.low.extent(Facing::Down);
        let cell = |arm: DVec3| locate((motion.position + arm).truncate(), around.frame).0;
        let area = if min.x > max.x { Area::EMPTY } else { Area::pair(cell(min), cell(max) + 1) };
        let dug = self.digging.by_slip * (motion.travel.reach(tool.shape.radius()) + motion.belt.length());
        let width = || borne_width(&self.grips, &tool.skin.pads, motion.rotation);
        self.reference.follow(area, motion.travel.linear.length() + dug, width, around)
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
    fn touch(&mut self, tool: &Tool, is_cutting: bool, around: &Surroundings, motion: &Motion) -> Result<()> {
        let Self { touches, pads: touching, reference, low, grips, .. } = self;
        touches.clear();
        touching.clear();
        let (mut old, has_belt, frame) = (grips.as_slice(), motion.belt != DVec3::ZERO, *around.frame);
        let is_near_rock = around.highest_rock > motion.position.z - tool.shape.radius() - motion.margin;
        low.each(if is_near_rock { Facing::Any } else { Facing::Down }, |index, LowPad { arm, normal, half }| {
            let (pad, point, index) = (&tool.skin.pads[index], motion.position + arm, index as u32);
            // A belt has lugs.
            let roughness = if has_belt { 1.0 } else { pad.roughness };
            let touch = Touch { arm, whole_area: pad.area, area: pad.area, roughness, ..Touch::default() };
            if normal.z < -OVERHANG[0]
                && let Some(footing) = reference.footing(point - DVec3::Z * (half + motion.margin), &frame)
                && !(is_cutting && pad.is_edge)
            {
                let share = ((-normal.z - OVERHANG[0]) * (OVERHANG[1] - OVERHANG[0]).recip()).min(1.0);
                let normal = if has_belt { laid_on(footing.slope, normal, motion.travel.at(arm)) } else { normal };
                touches.push(Touch {
                    hold: find_hold(&mut old, index, false),
                    normal,
                    area: pad.area * share,
                    depth: footing.level - point.z + half,
                    height: 2.0 * half,
                    firmness: footing.firmness,
                    hardness: footing.hardness,
                    spoil: footing.spoil,
                    belt: motion.belt_on(normal),
                    ..touch
                })?;
                memory::push(touching, index)?;
            }
            if point.z - motion.margin < around.highest_rock
                && let Some((inwards, depth)) = rock_on_the_way(point, motion.travel.at(arm), motion.margin, around)
                && inwards.dot(normal) > -OVERHANG[0]
            {
                let (hold, belt) = (find_hold(&mut old, index, true), motion.belt_on(inwards));
                touches.push(Touch { hold, normal: inwards, depth, rock: 1.0, belt, ..touch })?;
                memory::push(touching, index)?;
            }
            Ok(())
        })
    }

    fn find_setting<'a>(&self, tool: &Tool, around: &Surroundings<'a>, motion: &Motion) -> Setting<'a> {
        let (run, belt) = (motion.belt.normalize_or_zero(), motion.belt.length());
        let (mut touching, mut smallest, mut entry, mut underside) = (0.0, f64::MAX, f64::MAX, f64::MAX);
        let (mut spread, mut footprint) = (Spread::default(), Footprint::default());
        for Touch { arm, whole_area, area, depth, height, roughness, rock, .. } in self.touches.iter() {
            smallest = smallest.min(whole_area);
            if depth <= 0.0 {
                continue;
            } else if belt > 0.0 {
                entry = entry.min(arm.dot(run) - whole_area.sqrt() / 2.0);
            }
            touching += whole_area;
            if rock == 0.0 {
                spread.add(arm.truncate(), area * (depth / height).min(1.0));
                (footprint.depth, footprint.roughness) =
                    (footprint.depth.max(depth), footprint.roughness.max(roughness));
                underside = underside.min(arm.z);
            }
        }
        let ((lie, land), middle) = (self.reference.lie(around.frame), motion.rotation.row(2).dot(tool.skin.centre));
        footprint.width = spread.width();
        footprint.burial = (land - motion.position.z - underside).max(0.0) / (middle - underside).max(1e-9);
        let (stiffness, friction) =
            (SOIL_STIFFNESS.max(motion.stiffness / smallest.max(touching)), libm::tan(tool.friction));
        Setting { around: *around, motion: *motion, footprint, stiffness, lie, friction, run, belt, entry }
    }

    fn find_beds(&mut self, around: &Surroundings, motion: &Motion) -> Result<()> {
        let (palette, width) = (around.store.palette(), self.footprint.width);
        if !palette.is_mixed() {
            let bed = Bed::of(palette.get(0), width);
            self.beds.resize(LANES)?;
            self.beds.blocks_mut()[0] = Bed::block(|_| bed);
            return Ok(());
        }
        let place = |touch: &Touch| (motion.position + touch.arm).truncate();
        let in_soil = self.touches.iter().filter(|touch| touch.depth > 0.0 && touch.rock == 0.0);
        let deepest = in_soil.max_by(|a, b| a.depth.total_cmp(&b.depth));
        let layers = deepest.map(|it| of_layers(around, place(&it), width, it.depth + it.firmness));
        self.beds.clear();
        self.touches.iter().map(|touch| around.uppermost(place(&touch))).try_for_each(|material| {
            let mut bed = Bed::of(palette.get(material), width);
            bed.modulus *= layers.filter(|it| it.0 == material).map_or(1.0, |it| it.1);
            self.beds.push(bed)
        })
    }

    /// Sets up the laws, whose sliders hold nothing until [`limit_shear`](Self::limit_shear).
    pub fn prepare(&mut self, tool: &Tool, is_cutting: bool, around: &Surroundings, motion: &Motion) -> Result<()> {
        self.touch(tool, is_cutting, around, motion)?;
        self.laws.resize(self.touches.len())?;
        if self.touches.len() == 0 {
            self.footprint = Footprint::default();
            return Ok(());
        }
        let setting = self.find_setting(tool, around, motion);
        self.footprint = setting.footprint;
        self.find_beds(around, motion)?;
        #[rustfmt::skip]
        around.instructions.run(#[inline(always)] || {
            let (setting, beds) = (setting, self.beds.blocks());
            for (index, (touches, laws)) in self.touches.blocks().iter().zip(self.laws.blocks_mut()).enumerate() {
                let beds = &beds[index.min(beds.len() - 1)];
                *laws = PadLaw::block(#[inline(always)] |lane| {
                    PadLaw::new(Touch::get(touches, lane), Bed::get(beds, lane), &setting)
                });
            }
        });
        Ok(())
    }

    /// See [`PadLaw::limit_shear`].
    #[rustfmt::skip]
    pub fn limit_shear(&mut self, travel: Spatial, instructions: InstructionSet) {
        instructions.run(#[inline(always)] || {
            for (touches, laws) in self.touches.blocks().iter().zip(self.laws.blocks_mut()) {
                laws.slider = Slider::block(#[inline(always)] |lane| {
                    PadLaw::get(laws, lane).limit_shear(Touch::get(touches, lane), travel)
                });
            }
        });
    }

    /// Takes `travel` as made. It gives the wrenches with which the pads press and shear the soil, and their contact. The
    /// cells that they press are added to `pressed`.
    pub fn commit(
        &mut self,
        travel: Spatial,
        around: &Surroundings,
        motion: &Motion,
        pressed: &mut Vec<Press>,
    ) -> Result<([Spatial; 2], Contact)> {
        let Self { grips, reference, touches, laws, pads, .. } = self;
        grips.clear();
        grips.try_reserve(pads.len())?;
        let (mut contact, mut most_sliding, frame) = (Contact::default(), 0.0_f64, *around.frame);
        #[rustfmt::skip]
        let Sums { bearing, traction, most, moment, weight, traction_limit, area } =
            laws.sum(around.instructions, #[inline(always)] move |law| Sums::of(law, travel));
        for ((touches, laws), pads) in touches.blocks().iter().zip(laws.blocks()).zip(pads.chunks(LANES)) {
            #[rustfmt::skip]
            let outcomes = around.instructions.run(#[inline(always)] || {
                PadOutcome::block(#[inline(always)] |lane| PadOutcome::of(PadLaw::get(laws, lane), Touch::get(touches, lane), travel))
            });
            for (lane, &pad) in (0..LANES).zip(pads) {
                let (PadOutcome { hold, depth, yielded }, touch) =
                    (PadOutcome::get(&outcomes, lane), Touch::get(touches, lane));
                if depth <= 0.0 {
                    continue;
                }
                grips.push(Grip { pad, is_on_rock: touch.rock > 0.0, hold });
                most_sliding = most_sliding.max(hold.sliding);
                if hold.gap == 0.0 && touch.rock == 0.0 {
                    contact.sinkage = contact.sinkage.max(depth + touch.firmness);
                    let point = motion.position + touch.arm + DVec3::Z * (touch.depth - depth);
                    reference.press(point, yielded, &frame, pressed)?;
                }
            }
        }
        self.digging = self.footprint.digging(most_sliding);
        (contact.traction_limit, contact.area) = (traction_limit, area);
        if weight > 0.0 {
            contact.offset = frame.swap(moment / weight).into();
            (contact.normal, contact.bearing_limit) = (frame.swap(most.normalize_or_zero()).into(), most.length());
        }
        Ok(([bearing, traction], contact))
    }
}
