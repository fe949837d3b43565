//! A collapse never raises the ground round it.

use anyhow::{Result, bail, ensure};
use talus::soil::{Field, Material, Options, Preset, Rect, Write};

use super::cases::{check_all, product};
use crate::soil_support::settle;

const PRESETS: [Preset; 5] = [Preset::DrySand, Preset::Gravel, Preset::Loam, Preset::StiffClay, Preset::LunarRegolith];
/// The cells in a hole's depth, and the neighbours.
const GRIDS: [(u32, u32); 3] = [(6, 16), (11, 8), (20, 4)];
/// A hole's width over its depth. In the narrowest, the swell of the whole wedge would not fit.
const WIDTHS: [f64; 3] = [0.24, 0.7, 2.5];
const MOST_STEPS: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Plan {
    Trench,
    Pit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cause {
    Cut,
    DisturbedSurvey,
}

/// A hole in ground that is level at height 0.
#[derive(Clone, Copy, Debug)]
struct Hole {
    preset: Preset,
    plan: Plan,
    depth: f64,
    width_over_depth: f64,
    cells_deep: u32,
    neighbours: u32,
}

fn tallest_cut(preset: Preset) -> f64 {
    Material::from(preset).critical_height(9.81)
}

/// Holes that are too deep to stand, some barely and some by far.
fn holes(plan: Plan) -> impl Iterator<Item = Hole> {
    (0..).zip(product(product(PRESETS, WIDTHS), GRIDS)).map(move |(index, ((preset, width_over_depth), grid))| {
        let depth = (tallest_cut(preset) * [1.15, 1.8][index % 2]).max(0.6);
        Hole { preset, plan, depth, width_over_depth, cells_deep: grid.0, neighbours: grid.1 }
    })
}

impl Hole {
    fn dig(self, cause: Cause, bank: bool) -> Result<(Field, Rect)> {
        let (width, margin) =
            ((f64::from(self.cells_deep) * self.width_over_depth).ceil() as u32, self.cells_deep * 3 / 2);
        let side = width + 2 * margin;
        let (rows, rect) = match self.plan {
            Plan::Trench => (8, Rect::new(margin, 0, width, 8)),
            Plan::Pit => (side, Rect::new(margin, margin, width, width)),
        };
        let mut options = Options::new(side, rows, self.depth / f64::from(self.cells_deep));
        (options.materials, options.bank, options.neighbours) = (vec![self.preset.into()], bank, self.neighbours);
        // One iteration a step shows every state on the way.
        (options.max_iterations, options.height_step) = (1, self.depth / 500.0);
        let mut field = Field::new(&options)?;
        field.write_heights(rect, if cause == Cause::Cut { Write::Edit } else { Write::Survey }, |_, _| -self.depth)?;
        if cause == Cause::DisturbedSurvey {
            field.disturb(field.grid())?;
        }
        Ok((field, rect))
    }
}

/// Steps to rest with exact mass, and gives the highest that the ground was on the way.
fn highest_on_the_way(field: &mut Field) -> Result<f64> {
    let (mass, mut highest) = (field.totals().mass, f64::MIN);
    for _ in 0..MOST_STEPS {
        let report = field.step(0.01)?;
        field.read_heights(field.grid(), |_, _, height| highest = highest.max(height))?;
        if report.equilibrium {
            let totals = field.totals();
            ensure!(totals.mass == mass, "the mass changed by {}", totals.mass - mass);
            ensure!(totals.held == 0 && totals.exported == 0, "soil left the ground: {totals:?}");
            return Ok(highest);
        }
    }
    bail!("it never came to rest")
}

#[track_caller]
fn check_never_rises(holes: impl Iterator<Item = Hole>, cause: Cause, bank: bool) {
    check_all(holes, |hole| {
        let (mut field, rect) = hole.dig(cause, bank)?;
        let highest = highest_on_the_way(&mut field)?;
        // Without this, walls that never fell would pass.
        let row = rect.y + rect.height / 2;
        let [left, right] = [rect.x - 1, rect.x + rect.width].map(|x| field.strata(x, row));
        let (rim, foot) = (left?.floor.min(right?.floor), field.strata(rect.x, row)?.height + hole.depth);
        ensure!(rim < 0.0 && foot > 0.05 * hole.depth, "the wall stood: bank to {rim:.3} m, {foot:.3} m at its foot");
        ensure!(
            highest <= 0.0,
            "the ground rose to {highest:.3} m, and ended at {:.3} m",
            highest_on_the_way(&mut field)?
        );
        Ok(())
    });
}

#[test]
fn a_hole_in_loose_ground_never_raises_it() {
    check_never_rises(holes(Plan::Trench).chain(holes(Plan::Pit)).step_by(4), Cause::Cut, false);
}

#[test]
fn a_cut_trench_caves_in_without_raising_the_ground() {
    check_never_rises(holes(Plan::Trench), Cause::Cut, true);
}

#[test]
fn a_cut_pit_caves_in_without_raising_the_ground() {
    check_never_rises(holes(Plan::Pit), Cause::Cut, true);
}

#[test]
fn a_disturbed_trench_caves_in_without_raising_the_ground() {
    check_never_rises(holes(Plan::Trench), Cause::DisturbedSurvey, true);
}

#[test]
fn a_disturbed_pit_caves_in_without_raising_the_ground() {
    check_never_rises(holes(Plan::Pit), Cause::DisturbedSurvey, true);
}

#[test]
fn walls_lower_than_the_tallest_cut_stand() {
    let cohesive = holes(Plan::Trench).chain(holes(Plan::Pit)).filter(|hole| tallest_cut(hole.preset) > 0.0);
    let shallow = cohesive.map(|hole| Hole { depth: 0.9 * tallest_cut(hole.preset), ..hole });
    check_all(product(shallow, [Cause::Cut, Cause::DisturbedSurvey]), |&(hole, cause)| {
        let (mut field, _) = hole.dig(cause, true)?;
        let before = field.heights(field.grid())?;
        highest_on_the_way(&mut field)?;
        ensure!(field.heights(field.grid())? == before, "a wall fell");
        Ok(())
    });
}

#[test]
fn a_straight_wall_falls_alike_along_its_length() {
    check_all(
        product([(Preset::StiffClay, 5.0), (Preset::Loam, 3.0)], [false, true]),
        |&((preset, depth), is_along_x)| {
            let mut options = Options::new(160, 160, 0.1);
            (options.materials, options.bank) = (vec![preset.into()], true);
            let mut field = Field::new(&options)?;
            let cut = if is_along_x { Rect::new(0, 0, 160, 80) } else { Rect::new(0, 0, 80, 160) };
            field.fill_heights(cut, Write::Edit, -depth)?;
            settle(&mut field);
            // Across the seams between tiles too, where the order of the checks changes.
            for across in 60..110 {
                let line = if is_along_x { Rect::new(20, across, 120, 1) } else { Rect::new(across, 20, 1, 120) };
                let heights = field.heights(line)?;
                let range =
                    heights.iter().fold(f64::MIN, |a, &b| a.max(b)) - heights.iter().fold(f64::MAX, |a, &b| a.min(b));
                ensure!(range < 0.05, "the heights along line {across} differ by {range} m");
            }
            ensure!(field.strata(79, 79)?.height > -0.7 * depth, "the wall stands");
            Ok(())
        },
    );
}
