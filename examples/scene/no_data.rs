//! Finds values that mean no data in a grid that does not say so. As heights they would swallow or bury the site.
//!
//! `talus settle` has the same rule, and `tests/cases/ascii_grids.json` holds both to it.

use anyhow::{Result, bail, ensure};

const MARKS: [f64; 12] =
    [-999999.0, -99999.0, -32768.0, -32767.0, -9999.9, -9999.0, -999.9, -999.0, 9999.0, 32767.0, 65535.0, 99999.0];
/// A mark is a real height if other heights come within a metre, or within this share of their range.
const MARK_GAP: f64 = 0.01;
/// Metres from the datum. No ground of the Earth, the Moon or Mars is farther.
const FARTHEST: f64 = 25_000.0;
/// The metres of empty range under all other ground that give any value away.
const PIT: f64 = 100.0;
/// The same over it. Piles are poured as towers.
const TOWER: f64 = 1000.0;
/// In mountains the gap must also be this share of the relief, since a lone summit or sinkhole is real.
const RELIEF_GAP: f64 = 0.1;
/// The metres for 0, with which most tools fill the corners of a warped or clipped raster.
const PIT_AT_ZERO: f64 = 20.0;
/// A grid with fewer different values is drawn, and not surveyed.
const FEWEST_VALUES: usize = 16;

/// Tools round a no-data `mark` to 32 bits, and the limits of a float to a few digits.
pub fn is_mark(value: f64, mark: f64) -> bool {
    value == mark || (value / mark - 1.0).abs() <= if mark.abs() > 1e30 { 1e-3 } else { 1e-7 }
}

/// One of the different stored `values`, which are in the order of their `metres`, that looks like no-data.
fn suspect(values: &[f64], metres: impl Fn(f64) -> f64) -> Option<f64> {
    let is_far = |value: f64| metres(value).abs() > FARTHEST;
    let is_odd = |value: f64| is_far(value) || MARKS.iter().any(|&mark| is_mark(value, mark));
    let mut others = values.iter().copied().filter(|&value| !is_odd(value)).map(&metres);
    let Some(low) = others.next() else { return values.first().copied() };
    let high = others.next_back().unwrap_or(low);
    let margin = (MARK_GAP * (high - low)).max(1.0);
    let near = low - margin..=high + margin;
    let odd = values.iter().copied().find(|&value| is_far(value) || !near.contains(&metres(value)));
    match *values {
        [lowest, low, .., high, highest] if odd.is_none() && values.len() >= FEWEST_VALUES => {
            let least = RELIEF_GAP * (metres(high) - metres(low));
            let pit = if lowest == 0.0 { PIT_AT_ZERO } else { PIT.max(least) };
            let is_tower = metres(highest) - metres(high) > TOWER.max(least);
            (metres(low) - metres(lowest) > pit).then_some(lowest).or(is_tower.then_some(highest))
        }
        _ => odd,
    }
}

/// Turns the `named` values into NaN, and refuses any other that looks like no-data. Naming NaN says that none is.
pub fn clear(stored: &mut [f64], named: &[f64], metres: impl Fn(f64) -> f64) -> Result<()> {
    for value in stored.iter_mut().filter(|value| named.iter().any(|&mark| is_mark(**value, mark))) {
        *value = f64::NAN;
    }
    let mut values: Vec<f64> = stored.iter().copied().filter(|value| !value.is_nan()).collect();
    ensure!(!values.is_empty(), "every cell is no-data");
    if named.iter().any(|mark| mark.is_nan()) && values.iter().all(|&value| metres(value).is_finite()) {
        return Ok(());
    }
    values.sort_unstable_by(|&a, &b| metres(a).total_cmp(&metres(b)));
    values.dedup();
    let Some(value) = suspect(&values, &metres) else { return Ok(()) };
    if values.iter().filter(|&&value| metres(value).abs() > FARTHEST).count() >= FEWEST_VALUES {
        bail!("its heights reach {value:?}: give --z-unit if they are not metres, or else --nodata none");
    }
    bail!(
        "it holds {value:?}, which it does not call no-data: give --nodata={value:?}, or --nodata none if it is ground"
    )
}
