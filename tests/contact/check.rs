//! Holds each case's figure to a bound, and reports the worst and all that fail. NaN always fails.

use std::fmt::Display;

use super::sweep::Case;

/// Unlike `f64::max`, it keeps a NaN.
pub fn highest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .reduce(|most, value| if value > most || value.is_nan() { value } else { most })
        .unwrap_or(f64::NAN)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// From the lowest to the highest.
pub fn range(values: &[f64]) -> f64 {
    highest(values.iter().copied()) + highest(values.iter().map(|value| -value))
}

pub struct Check {
    /// What the figure is, with its unit.
    name: &'static str,
    bound: f64,
    /// 1 for an upper bound, and −1 for a lower one.
    sense: f64,
    figures: Vec<(f64, String)>,
}

impl Check {
    pub fn at_most(name: &'static str, bound: f64) -> Self {
        Self { name, bound, sense: 1.0, figures: Vec::new() }
    }

    pub fn at_least(name: &'static str, bound: f64) -> Self {
        Self { sense: -1.0, ..Self::at_most(name, bound) }
    }

    pub fn record(&mut self, case: impl Display, figure: f64) {
        self.figures.push((figure, case.to_string()));
    }

    /// Records the range of a group's values, in percent of their mean or of `floor` if that is more.
    pub fn record_spread(&mut self, group: &[Case], values: &[f64], floor: f64, what: impl Display) {
        let (first, last) = (group[0], group[group.len() - 1]);
        let end =
            if first.rate == last.rate { format!("{} cm", 100.0 * last.cell) } else { format!("{} Hz", last.rate) };
        let spread = 100.0 * range(values) / mean(values).max(floor);
        self.record(format_args!("{first}; from there to {end}: {values:.2?} {what}"), spread);
    }

    /// Prints the worst case and each that fails, and gives whether all hold.
    fn report(mut self) -> bool {
        let Self { name, bound, sense, .. } = self;
        let excess = |figure: f64| if figure.is_nan() { f64::INFINITY } else { sense * (figure - bound) };
        self.figures.sort_by(|a, b| excess(b.0).total_cmp(&excess(a.0)));
        let failures = self.figures.partition_point(|(figure, _)| excess(*figure) > 0.0);
        let ((worst, case), count) = (&self.figures[0], self.figures.len());
        let side = if sense > 0.0 { "at most" } else { "at least" };
        println!("{name}, {side} {bound}: {failures} of {count} fail; the worst is {worst:.3} ({case})");
        self.figures[..failures].iter().for_each(|(figure, case)| println!("    FAILS with {figure:.3}: {case}"));
        failures == 0
    }
}

#[track_caller]
pub fn conclude<const N: usize>(checks: [Check; N]) {
    let failed: Vec<_> =
        checks.into_iter().map(|check| (check.name, check.report())).filter(|it| !it.1).map(|it| it.0).collect();
    assert!(failed.is_empty(), "out of bounds: {failed:?}");
}
