//! The cases that every test runs through, and the part of them that a run takes.

use std::{env, fmt, sync::LazyLock};

use glam::{DQuat, DVec3};
use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use talus::soil::{Material, Options, Preset};

use super::bodies::Body;

/// In Hz: from a game's to a robot simulator's.
pub const RATES: [u32; 4] = [60, 120, 240, 1000];
/// In degrees: along the grid, oblique to it, and on its diagonal.
const HEADINGS: [f64; 3] = [0.0, 107.0, 225.0];
/// As shares of a body's coarsest cell.
const CELL_SHARES: [f64; 3] = [1.0, 0.5, 0.25];
/// In cells, at a heading across the grid. So one heading starts on a sample, and the others between samples.
const GRID_SHIFT: [f64; 2] = [0.43, 0.19];

#[derive(Clone, Copy, PartialEq)]
enum Part {
    /// The fewest cases that have each soil, rate, cell and heading once, with small meshes.
    Quick {
        seed: u64,
    },
    /// The first and last soils, rates and cells in every combination, with the headings in turn.
    Extremes,
    Full,
}

static PART: LazyLock<Part> = LazyLock::new(|| match env::var("TALUS_SWEEP").as_deref() {
    Ok("full") => Part::Full,
    Ok("extremes") => Part::Extremes,
    Ok(seed) => Part::Quick { seed: seed.parse().expect("TALUS_SWEEP must be `full`, `extremes` or a seed") },
    Err(_) => Part::Quick { seed: 0 },
});

pub fn is_full() -> bool {
    *PART == Part::Full
}

pub fn has_real_meshes() -> bool {
    !matches!(*PART, Part::Quick { .. })
}

#[derive(Clone, Copy)]
pub struct Soil {
    pub name: &'static str,
    pub preset: Preset,
    pub is_bank: bool,
}

impl Soil {
    pub const SAND: Self = Self { name: "sand", preset: Preset::DrySand, is_bank: false };
    pub const LOAM: Self = Self { name: "loam", preset: Preset::Loam, is_bank: true };
    pub const CLAY: Self = Self { name: "clay", preset: Preset::StiffClay, is_bank: true };

    pub fn material(self) -> Material {
        self.preset.into()
    }
}

#[derive(Clone, Copy)]
pub struct Case {
    pub body: Body,
    pub soil: Soil,
    /// In Hz.
    pub rate: u32,
    /// In metres.
    pub cell: f64,
    /// In degrees.
    pub heading: f64,
}

impl Case {
    pub fn dt(&self) -> f64 {
        1.0 / f64::from(self.rate)
    }

    /// The time at the end of each step.
    pub fn times(&self, seconds: f64) -> impl Iterator<Item = f64> + use<> {
        let dt = self.dt();
        (1..=(seconds / dt).round() as u32).map(move |step| f64::from(step) * dt)
    }

    /// From the case's axes, in which x is ahead, to the field's.
    pub fn to_field(self) -> DQuat {
        DQuat::from_rotation_z(self.heading.to_radians())
    }

    /// Level ground for `reach` metres round the origin, with the default options.
    pub fn site(&self, reach: f64) -> Options {
        let cells = (reach / self.cell).ceil();
        let mut options = Options::new(2 * cells as u32 + 1, 2 * cells as u32 + 1, self.cell);
        options.origin = GRID_SHIFT.map(|shift| (shift * self.heading.to_radians().sin() - cells) * self.cell);
        (options.materials, options.bank) = (vec![self.soil.material()], self.soil.is_bank);
        options
    }

    /// How far ahead of the origin a sample of `site` lies.
    pub fn ahead(&self, site: &Options, column: u32, row: u32) -> f64 {
        let [x, y] = [(0, column), (1, row)].map(|(axis, index)| site.origin[axis] + f64::from(index) * self.cell);
        (self.to_field() * DVec3::X).dot(DVec3::new(x, y, 0.0))
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { body, soil, rate, cell, heading } = self;
        write!(out, "{}, {}, {rate} Hz, {} cm cells, heading {heading}°", body.name, soil.name, 100.0 * cell)
    }
}

pub struct Sweep {
    body: Body,
    pub soils: Vec<Soil>,
    pub rates: Vec<u32>,
    pub cells: Vec<f64>,
}

impl Sweep {
    pub fn of(body: Body) -> Self {
        let cells = CELL_SHARES.map(|share| share * body.coarsest_cell).into();
        Self { body, soils: vec![Soil::SAND, Soil::LOAM, Soil::CLAY], rates: RATES.into(), cells }
    }

    pub fn starting_at(mut self, slowest: u32) -> Self {
        self.rates.retain(|&rate| rate >= slowest);
        self
    }

    pub fn cases(&self) -> Vec<Case> {
        self.pick(&self.rates, &self.cells)
    }

    /// Groups of cases that differ only in their rate, slowest first.
    pub fn across_rates(&self) -> Vec<Vec<Case>> {
        let group = |case: Case| self.rates.iter().map(|&rate| Case { rate, ..case }).collect();
        self.pick(&self.rates[..1], &self.cells).into_iter().map(group).collect()
    }

    /// Groups of cases that differ only in their cell, coarsest first.
    pub fn across_cells(&self) -> Vec<Vec<Case>> {
        let group = |case: Case| self.cells.iter().map(|&cell| Case { cell, ..case }).collect();
        self.pick(&self.rates, &self.cells[..1]).into_iter().map(group).collect()
    }

    /// Groups of cases that differ in their heading and their rate. Only the full part has every pair of those.
    pub fn across_headings_and_rates(&self) -> Vec<Vec<Case>> {
        let (slowest, fastest) = (self.rates[0], self.rates[self.rates.len() - 1]);
        let pairs: Vec<_> = if is_full() {
            HEADINGS.into_iter().flat_map(|heading| self.rates.iter().map(move |&rate| (heading, rate))).collect()
        } else {
            HEADINGS.into_iter().zip([slowest, fastest, slowest]).chain([(HEADINGS[0], fastest)]).collect()
        };
        let group = |case: Case| pairs.iter().map(|&(heading, rate)| Case { heading, rate, ..case }).collect();
        let each = self.soils.iter().flat_map(|&soil| self.cells.iter().map(move |&cell| (soil, cell)));
        each.map(|(soil, cell)| group(Case { body: self.body, soil, rate: slowest, cell, heading: 0.0 })).collect()
    }

    /// The cases of this run's part.
    fn pick(&self, rates: &[u32], cells: &[f64]) -> Vec<Case> {
        let counts = [self.soils.len(), rates.len(), cells.len(), HEADINGS.len()];
        let case = |[soil, rate, cell, heading]: [usize; 4]| Case {
            body: self.body,
            soil: self.soils[soil],
            rate: rates[rate],
            cell: cells[cell],
            heading: HEADINGS[heading],
        };
        let digits =
            |index: usize| [0, 1, 2, 3].map(|at| index / counts[at + 1..].iter().product::<usize>() % counts[at]);
        let all = (0..counts.iter().product()).map(digits);
        match *PART {
            Part::Full => all.map(case).collect(),
            Part::Extremes => {
                let is_corner = |it: &[usize; 4]| it[3] == 0 && (0..3).all(|at| [0, counts[at] - 1].contains(&it[at]));
                let corners = all.filter(is_corner).zip((0..HEADINGS.len()).cycle());
                corners.map(|([soil, rate, cell, _], heading)| case([soil, rate, cell, heading])).collect()
            }
            Part::Quick { seed } => {
                let mut random =
                    Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(crc32fast::hash(self.body.name.as_bytes())));
                let orders = counts.map(|count| {
                    let mut order: Vec<_> = (0..count).collect();
                    order.shuffle(&mut random);
                    order
                });
                let most = counts.into_iter().fold(0, usize::max);
                (0..most).map(|index| case(orders.each_ref().map(|order| order[index % order.len()]))).collect()
            }
        }
    }
}
