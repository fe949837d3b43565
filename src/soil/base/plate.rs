//! A material from the readings of a pressed plate.

use std::f64::consts::FRAC_PI_4;

use super::{
    derived_material::{clods, mix},
    material::Material,
};
use crate::{
    Result,
    error::{in_range, invalid},
    memory,
};

/// The most readings: far more than a logger takes in one test.
pub const MAX_READINGS: usize = 100_000;

/// Bekker's n for grains at two friction angles, which is fitted. Loose grains pack under a plate, and so stiffen as it sinks. Those that
/// lock together fail at once.
const FRICTIONS: [f64; 2] = [29_f64.to_radians(), 40_f64.to_radians()];
const EXPONENTS: [f64; 2] = [1.2, 0.75];
/// The power of the width that the pressure on grains follows, which is fitted too.
const WIDTH_POWER: f64 = 0.4;
/// How much the usual exponents count against the readings, in squared logarithms. They decide only what those leave open.
const USUAL_WEIGHT: f64 = 2e-3;
/// The range of the power of the width that pressure follows near the plates' own, and the rounds of the search in it.
const WIDTH_POWERS: [f64; 2] = [-0.99, 1.0];
const SEARCH_ROUNDS: u32 = 40;

/// The most that the readings may miss their curve by, as the RMS of logarithms. Measured beds miss by up to 0.25.
const WORST_FIT: f64 = 0.4;
/// A soil that bears this many times less than its density, friction and cohesion say has been given in other units.
const WEAKEST: f64 = 100.0;

/// One reading of a flat, round plate that is pressed straight down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlateReading {
    /// In metres. For a square plate, give 1.13 times its side.
    pub diameter: f64,
    /// In newtons.
    pub force: f64,
    /// In metres under the surface.
    pub depth: f64,
}

/// A reading's width, and the logarithms of its depth and its pressure.
struct Point {
    index: usize,
    width: f64,
    depth: f64,
    pressure: f64,
}

impl PlateReading {
    fn point(&self, index: usize) -> Result<Point> {
        let diameter = in_range(format_args!("diameter[{index}], in metres,"), self.diameter, 5e-3..=10.0)?;
        let force = in_range(format_args!("force[{index}], in newtons,"), self.force, 1e-6..=1e9)?;
        let depth = in_range(format_args!("depth[{index}], in metres,"), self.depth, 1e-6..=2.0)?;
        let area = FRAC_PI_4 * diameter * diameter;
        Ok(Point { index, width: area.sqrt(), depth: libm::log(depth), pressure: libm::log(force / area) })
    }
}

impl Material {
    /// A soil that bears as a plate has found it to. Its other values are those of [`derive`](Self::derive).
    ///
    /// One reading sets how much it bears. Readings at several depths also set how that grows with depth, and those of
    /// several plates how it changes with width.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::Error::InvalidArgument) names a value that is out of its range, or tells why the
    /// readings fit no soil.
    pub fn from_plate(density: f64, friction_angle: f64, cohesion: f64, readings: &[PlateReading]) -> Result<Self> {
        // Only Bekker's values depend on gravity.
        let usual = Self::derive(density, friction_angle, cohesion, 9.81)?;
        in_range("the number of readings", readings.len(), 1..=MAX_READINGS)?;
        // A log starts before the plate touches.
        let pressed = readings.iter().enumerate().filter(|(_, it)| it.force != 0.0 && it.depth != 0.0);
        let points = memory::try_collect(pressed.map(|(index, reading)| reading.point(index)))?;
        in_range("the number of readings whose force and depth are not 0", points.len(), 1..=MAX_READINGS)?;
        let mean = |of: &dyn Fn(&Point) -> f64| points.iter().map(of).sum::<f64>() / points.len() as f64;
        let (width, depth) = (mean(&|it| it.width.recip()).recip(), mean(&|it| it.depth));

        let locking = ((friction_angle - FRICTIONS[0]) / (FRICTIONS[1] - FRICTIONS[0])).clamp(0.0, 1.5);
        let usual_n = mix([mix(EXPONENTS, locking), usual.bekker_n], clods(cohesion));
        let usual_power = mix([WIDTH_POWER, -usual.bekker_kc / width / usual.bekker_modulus(width)], clods(cohesion));
        let weight = USUAL_WEIGHT / points.len() as f64;
        // For one power of the width, the rest is a straight line through the logarithms.
        let fit = |power: f64| {
            let shape = Self { bekker_kc: -power * width, bekker_kphi: 1.0 + power, ..usual };
            let pressure = |it: &Point| it.pressure - libm::log(shape.bekker_modulus(it.width));
            let level = mean(&pressure);
            let n = (mean(&|it| (it.depth - depth) * (pressure(it) - level)) + weight * usual_n)
                / (mean(&|it| squared(it.depth - depth)) + weight);
            let misses = mean(&|it| squared(pressure(it) - level - n * (it.depth - depth)));
            let scale = libm::exp(level - n * depth);
            let soil = Self {
                bekker_n: n,
                bekker_kc: shape.bekker_kc * scale,
                bekker_kphi: shape.bekker_kphi * scale,
                ..usual
            };
            (misses + weight * (squared(n - usual_n) + squared(power - usual_power)), soil)
        };
        let [mut low, mut high] = WIDTH_POWERS;
        for _ in 0..SEARCH_ROUNDS {
            let [left, right] = [0.49, 0.51].map(|share| mix([low, high], share));
            (low, high) = if fit(left).0 < fit(right).0 { (low, right) } else { (left, high) };
        }
        let soil = fit(low.midpoint(high)).1;
        let miss =
            |of: &Self, it: &Point| it.pressure - libm::log(of.bekker_modulus(it.width)) - of.bekker_n * it.depth;
        if !(0.1..=3.0).contains(&soil.bekker_n) {
            let must = "be from 0.1 to 3: give a force for each depth, and leave out readings past a peak";
            return Err(invalid(
                "the power of the depth that the force follows",
                format_args!("{:.2}", soil.bekker_n),
                must,
            ));
        } else if mean(&|it| squared(miss(&soil, it))) > squared(WORST_FIT) {
            let worst = points
                .iter()
                .max_by(|a, b| miss(&soil, a).abs().total_cmp(&miss(&soil, b).abs()))
                .unwrap_or(&points[0]);
            let found = format_args!(
                "{:.2} times what the curve through all the readings gives",
                libm::exp(miss(&soil, worst))
            );
            return Err(invalid(
                format_args!("force[{}]", worst.index),
                found,
                "be of the same soil as the others, and in newtons",
            ));
        } else if mean(&|it| miss(&usual, it)) < -libm::log(WEAKEST) {
            let found =
                format_args!("{:.0} times less than such a soil bears", libm::exp(-mean(&|it| miss(&usual, it))));
            return Err(invalid("force", found, "be in newtons, or the friction angle and the cohesion must be lower"));
        }
        in_range(
            "the modulus kφ that the readings give",
            soil.bekker_kphi,
            Self::SOFTEST_KPHI..=Self::STIFFEST_BEKKER,
        )?;
        in_range(
            "the modulus kc that the readings give",
            soil.bekker_kc,
            -Self::STIFFEST_BEKKER..=Self::STIFFEST_BEKKER,
        )?;
        Ok(soil)
    }
}

fn squared(value: f64) -> f64 {
    value * value
}
